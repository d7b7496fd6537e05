//! `kerascreen test` and `kerascreen compare`: finished packs on new labelled photos or eyes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use kerascreen_learn::evaluation::Outcome;
use kerascreen_learn::lesion::Backbone;
use kerascreen_learn::teach::Lesson;
use kerascreen_learn::testing::{Analysed, Answers, PackFinding, Tested, plan, to_analyse};
use kerascreen_screen::card::Card;
use kerascreen_screen::library::PackRole;
use kerascreen_screen::pack::Pack;
use kerascreen_screen::{Refusal, own, photo, signs};
use rayon::prelude::*;

use crate::files::{self, EXTENDED_PACK, PAPER_PACK};
use crate::own::Own;
use crate::teach::Labelled;

#[derive(clap::Args)]
pub struct Options {
    /// A .kspack file, or a built-in model: lesion, keratoconus, keratoconus-extended or
    /// fungal-signs
    pack: PathBuf,
    #[command(flatten)]
    data: Labelled,
    #[command(flatten)]
    export: Export,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Rival {
    /// Another pack or built-in model
    #[arg(long, value_name = "PACK")]
    with: Option<PathBuf>,
    /// A reader's answers, with the columns file (or id) and answer
    #[arg(long, value_name = "CSV")]
    reader: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Export {
    /// Write the results, their figures as SVG and the predictions as CSV into this folder
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Put file names or ids, which may identify patients, in the predictions
    #[arg(long, requires = "results")]
    with_names: bool,
}

pub fn run(options: &Options, rival: Option<&Rival>) -> Result<()> {
    let Options { pack, data, export } = options;
    let pack = open(pack)?;
    let other = rival
        .and_then(|it| it.with.as_deref())
        .map(open)
        .transpose()?;
    let reader = rival
        .and_then(|it| it.reader.as_deref())
        .map(files::read_table)
        .transpose()?;
    let role = |pack: &Option<Arc<Pack>>| pack.as_ref().map_or(PackRole::Signs, |it| it.role());
    let task = plan(role(&pack), other.as_ref().map(role), reader.as_deref())?;
    export.prepare()?;

    let gate = Arc::new(files::read_pack(None)?);
    let lesson = task.map(|task| data.read(task, &gate)).transpose()?;
    let test = |pack: &Option<Arc<Pack>>| match (&lesson, pack) {
        (Some(lesson), Some(pack)) => on_photos(pack, &gate, lesson, data),
        _ => Ok(Tested::on_table(
            pack.as_deref(),
            &files::read_table(&data.folder)?,
        )?),
    };
    let first = test(&pack)?;
    let second = match (other, reader) {
        (Some(other), _) => test(&other)?,
        (_, Some(table)) => first.reader(&Answers::read(first.role, &table)?)?,
        _ => {
            let card = first.card();
            export.write("", &card, Some(&first.outcome))?;
            return print(&card);
        }
    };
    let comparison = first.compared_with(&second)?;
    export.write("", &comparison, None)?;
    for (prefix, tested) in [("a-", first), ("b-", second)] {
        export.write(prefix, &tested.card(), Some(&tested.outcome))?;
    }
    print(&comparison)
}

fn print(card: &Card) -> Result<()> {
    Ok(write!(io::stdout(), "{}", card.to_markdown())?)
}

/// The published signs score has no pack.
fn open(name: &Path) -> Result<Option<Arc<Pack>>> {
    Ok(Some(Arc::new(match name.to_str() {
        Some(signs::PUBLISHED) => return Ok(None),
        Some("lesion") => files::read_pack(None)?,
        Some("keratoconus") => Pack::from_bytes(PAPER_PACK)?,
        Some("keratoconus-extended") => Pack::from_bytes(EXTENDED_PACK)?,
        _ => files::read_pack(Some(name))?,
    })))
}

fn on_photos(
    pack: &Arc<Pack>,
    gate: &Arc<Pack>,
    lesson: &Lesson,
    data: &Labelled,
) -> Result<Tested> {
    let choices = data.choices();
    let (wanted, mut analysed) = (
        to_analyse(pack, gate, &lesson.cohort(&choices)?),
        Analysed::new(),
    );
    if !wanted.is_empty() {
        eprintln!("Analysing {} photos with {}", wanted.len(), pack.card.title);
        let is_lesion = pack.role() == PackRole::Lesion;
        let reader = if is_lesion { pack } else { gate };
        let (networks, paths) = (data.backbone.load_for(reader)?, data.paths());
        let network = Own::load(pack)?;
        let analyse = |file: usize| -> Result<PackFinding, Refusal> {
            let picture = files::read_photo(&paths[file])?;
            let reading = photo::read(reader, picture, |index, input| networks.run(index, input))?;
            Ok(if is_lesion {
                PackFinding::Lesion(reading.finding.lesion)
            } else {
                PackFinding::Cause(
                    own::assess(pack, (&reading, &network.outputs(&reading)?))?.into(),
                )
            })
        };
        analysed = wanted.par_iter().map(|&it| (it, analyse(it))).collect();
    }
    Ok(Tested::on_photos(pack, gate, lesson, &choices, &analysed)?)
}

impl Export {
    /// Before the long part, so that its work is not lost to a slip in the name.
    pub fn prepare(&self) -> Result<()> {
        let Some(folder) = &self.results else {
            return Ok(());
        };
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
    }

    pub fn write(&self, prefix: &str, card: &Card, outcome: Option<&Outcome>) -> Result<()> {
        let Some(folder) = &self.results else {
            return Ok(());
        };
        let figures = card
            .figures()
            .map(|it| it.draw())
            .map(|it| (it.file_name, it.svg));
        let predictions = outcome.map(|it| ("predictions.csv".into(), it.to_csv(self.with_names)));
        for (name, text) in figures
            .chain(predictions)
            .chain([("results.md".into(), card.to_markdown())])
        {
            files::write(&folder.join(format!("{prefix}{name}")), text)?;
        }
        Ok(())
    }
}

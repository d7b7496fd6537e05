//! `kerascreen teach`: from a folder of labelled photos to a tested pack.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use kerascreen_formats::Picture;
use kerascreen_learn::lesion::Backbone;
use kerascreen_learn::tables::TableTask;
use kerascreen_learn::teach::{Choices, Lesson, PhotoTask, Taught, tables_among};
use kerascreen_screen::Refusal;
use kerascreen_screen::pack::Pack;
use kerascreen_screen::photo::sample::{self, Sample};
use rayon::prelude::*;

use crate::backbone::{BackboneFile, Networks};
use crate::testing::Export;
use crate::{files, own, review};

const REPORT_EVERY: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, clap::ValueEnum)]
enum Task {
    /// A lesion or a clear cornea
    Lesion,
    /// The cause of an active keratitis
    Cause,
    /// Bacterial or fungal, from two visits and the first prescription
    FollowUp,
    /// The fungal signs score, from a table
    Signs,
    /// The keratoconus network, from a table of Corvis ST values
    Keratoconus,
}

#[derive(clap::Args)]
pub struct Options {
    task: Task,
    #[command(flatten)]
    photos: Labelled,
    /// Where the pack goes. Its card goes beside it, as Markdown.
    #[arg(long, value_name = "FILE", required_unless_present = "review")]
    out: Option<PathBuf>,
    #[command(flatten)]
    export: Export,
    /// For keratoconus: use all ten values, and not the paper's four
    #[arg(long)]
    all_values: bool,
    /// Read the photos and print what was found, without fitting
    #[arg(long)]
    review: bool,
    #[command(flatten)]
    card: CardOptions,
}

#[derive(clap::Args)]
pub struct CardOptions {
    /// The pack's name in lists
    #[arg(long)]
    title: Option<String>,
    /// Whose data it is, and under what terms. It goes on the card.
    #[arg(long)]
    source: Option<String>,
    #[arg(long, default_value_t = 0)]
    seed: u32,
}

/// A labelled folder, and what it takes to read it.
#[derive(clap::Args)]
pub struct Labelled {
    /// A folder for each class inside it, the Figshare set as it unzips, or photos with a CSV table.
    /// For signs and keratoconus, one CSV table
    #[arg(value_name = "FOLDER|TABLE")]
    pub folder: PathBuf,
    /// Give a label a class, or leave it out with `LABEL=`. May be repeated.
    #[arg(long, value_name = "LABEL=CLASS", value_parser = parse_mapping)]
    map: Vec<(String, Option<String>)>,
    #[command(flatten)]
    pub backbone: BackboneFile,
}

fn parse_mapping(text: &str) -> Result<(String, Option<String>), &'static str> {
    let (label, class) = text.rsplit_once('=').ok_or("write it as LABEL=CLASS")?;
    Ok((label.into(), (!class.is_empty()).then(|| class.into())))
}

pub fn run(options: &Options) -> Result<()> {
    let task = match options.task {
        Task::Lesion => PhotoTask::Lesion,
        Task::Cause => PhotoTask::Cause,
        Task::FollowUp => PhotoTask::FollowUp,
        Task::Signs => return from_table(TableTask::Signs, options),
        Task::Keratoconus => return from_table(TableTask::Keratoconus, options),
    };
    let choices = options.choices();
    let out = options.out.as_ref().filter(|_| !options.review);
    if let Some(out) = out {
        check_writable(out)?;
        options.export.prepare()?;
    }
    let gate = Arc::new(files::read_pack(None)?);
    let lesson = options.photos.read(task, &gate)?;
    let Some(out) = out else {
        return Ok(());
    };

    eprintln!("Fitting and testing");
    options.finish(&lesson.fit(&choices, &gate, &|_| ())?, out)
}

fn from_table(task: TableTask, options: &Options) -> Result<()> {
    let out = (options.out.as_ref().filter(|_| !options.review))
        .context("a table needs no review. Leave out --review, and name the pack with --out.")?;
    check_writable(out)?;
    options.export.prepare()?;
    let table = files::read_table(&options.photos.folder)?;
    options.finish(&task.teach(&table, &options.choices(), &|_| ())?, out)
}

impl Options {
    fn choices(&self) -> Choices {
        Choices {
            all_values: self.all_values,
            ..self.card.choices(&self.photos)
        }
    }

    fn finish(&self, Taught { pack, outcome }: &Taught, out: &Path) -> Result<()> {
        save(pack, out)?;
        self.export.write("", &pack.card, Some(outcome))
    }
}

pub fn save(pack: &Pack, out: &Path) -> Result<()> {
    let card = out.with_extension("card.md");
    files::write(out, pack.to_bytes())?;
    files::write(&card, pack.card.to_markdown())?;
    eprintln!("Wrote {} and {}", out.display(), card.display());
    Ok(writeln!(io::stdout(), "{}", pack.evidence.line)?)
}

/// Before the long part, so that its work is not lost to a slip in the name.
pub fn check_writable(out: &Path) -> Result<()> {
    let folder = out.parent().filter(|it| !it.as_os_str().is_empty());
    ensure!(
        folder.is_none_or(Path::is_dir) && !out.is_dir(),
        "cannot write {}. Name a file in a folder that exists.",
        out.display()
    );
    Ok(())
}

impl CardOptions {
    pub fn choices(&self, photos: &Labelled) -> Choices {
        Choices {
            title: self.title.clone(),
            source: self.source.clone(),
            seed: self.seed,
            ..photos.choices()
        }
    }
}

/// Takes the sample of the file with this index, given its picture and the gate's networks.
type Take<'a> = &'a (dyn Fn(usize, Picture, &Networks) -> Result<Sample, Refusal> + Sync);

impl Labelled {
    /// In the order in which a lesson numbers them.
    pub fn paths(&self) -> Vec<PathBuf> {
        files::list(&self.folder)
    }

    pub fn choices(&self) -> Choices {
        Choices {
            mapping: self.map.iter().cloned().collect(),
            ..Choices::default()
        }
    }

    /// Reads every photo through `gate`, and prints what was found.
    pub fn read(&self, task: PhotoTask, gate: &Arc<Pack>) -> Result<Lesson> {
        let bert = (task == PhotoTask::FollowUp).then(|| own::encoder(self.backbone.encoder()?));
        let (bert, paths) = (bert.transpose()?, self.paths());
        let mut lesson = self.read_by(task, gate, &|file, picture, networks| {
            let seed = paths[file].metadata().map_err(files::unreadable)?.len();
            sample::take(gate, picture, seed, |index, input| {
                networks.run(index, input)
            })
        })?;
        if let Some(bert) = bert {
            lesson.use_encoder(bert);
        }
        Ok(lesson)
    }

    pub fn read_by(&self, task: PhotoTask, gate: &Pack, take: Take) -> Result<Lesson> {
        ensure!(
            self.folder.is_dir(),
            "{} is not a folder. Name the folder that holds the photos.",
            self.folder.display()
        );
        let paths = self.paths();
        let name = |path: &PathBuf| {
            let inside = path.strip_prefix(&self.folder).unwrap_or(path);
            inside.to_string_lossy().into_owned()
        };
        let names: Vec<String> = paths.iter().map(name).collect();
        let table = |file: usize| Ok((file, files::read_table(&paths[file])?));
        let tables: Vec<_> =
            (tables_among(&names).into_iter().map(table)).collect::<Result<_>>()?;
        let mut lesson = Lesson::new(task, names.clone(), &tables)?;
        // A slip in the mapping is refused here, before the photos are read.
        let mapping = review::mapping(&lesson.review(&self.choices())?);
        write!(io::stdout(), "{mapping}")?;

        let networks = self.backbone.load_for(gate)?;
        let take = |&file: &usize| take(file, files::read_photo(&paths[file])?, &networks);
        let (unread, start) = (lesson.unread(), Instant::now());
        let (mut done, mut reported) = (0, start);
        for batch in unread.chunks(8 * rayon::current_num_threads()) {
            let samples: Vec<_> = batch.par_iter().map(take).collect();
            (batch.iter().zip(samples)).for_each(|(&file, sample)| lesson.add(file, sample));
            done += batch.len();
            if reported.elapsed() > REPORT_EVERY {
                reported = Instant::now();
                let left = start.elapsed().as_secs() as usize * (unread.len() - done) / done;
                eprintln!("Read {done} of {} photos, {left} s left", unread.len());
            }
        }
        let findings = review::findings(&lesson.review(&self.choices())?, &names);
        write!(io::stdout(), "{findings}")?;
        Ok(lesson)
    }
}

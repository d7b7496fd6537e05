//! `kerascreen pack`: fits the built-in pack, and shows any pack's card.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use kerascreen_formats::Picture;
use kerascreen_learn::lesion::labels::{self, LABELLED_FOLDER};
use kerascreen_learn::lesion::{self, Inputs, Photo};

use crate::backbone::BackboneFile;
use crate::{drawn, files, keratoconus, own};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Fit and test the lesion pack, and write it with its card
    Lesion(LesionOptions),
    /// Fit and test the two keratoconus packs, and write them with their cards
    Keratoconus(keratoconus::Options),
    /// Draw eyes with five kinds of planted lesion, to try teaching on
    Drawn(drawn::SetOptions),
    /// Fit the demonstration packs, and write them with their examples
    Demonstration(drawn::DemonstrationOptions),
    /// Test a network of your own on held-out photos, and pack it
    Onnx(own::Options),
    /// Check a pack and print its card as Markdown
    Card {
        /// The built-in pack if left out
        pack: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct LesionOptions {
    /// The folder that holds photos/
    #[arg(long, env = "KERASCREEN_DATA", value_name = "DIR")]
    data: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The folder that holds outlines.csv and provenance.json
    #[arg(long, value_name = "DIR", default_value = "models/lesion")]
    recipe: PathBuf,
    /// Where lesion.kspack and card.md go [default: the recipe's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    backbone: BackboneFile,
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Lesion(options) => fit_lesion(&options),
        Command::Keratoconus(options) => keratoconus::fit(&options),
        Command::Drawn(options) => drawn::write_set(&options),
        Command::Demonstration(options) => drawn::write_demonstration(&options),
        Command::Onnx(options) => own::pack(&options),
        Command::Card { pack } => {
            let card = files::read_pack(pack.as_deref())?.card;
            Ok(write!(io::stdout(), "{}", card.to_markdown())?)
        }
    }
}

fn fit_lesion(options: &LesionOptions) -> Result<()> {
    let inputs = read_inputs(options)?;
    let backbone = options.backbone.load(&lesion::cuts())?;
    let out = options.out.as_ref().unwrap_or(&options.recipe);
    fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;

    let start = Instant::now();
    let progress = |step: &str| eprintln!("{:>4} s  {step}", start.elapsed().as_secs());
    let pack = lesion::fit(&inputs, &backbone, &progress)?;
    for (name, bytes) in [
        ("lesion.kspack", pack.to_bytes()),
        ("card.md", pack.card.to_markdown().into()),
    ] {
        let path = out.join(name);
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        progress(&format!("Wrote {}", path.display()));
    }
    Ok(writeln!(io::stdout(), "{}", pack.evidence.line)?)
}

/// Unlike a batch, a fit stops at a bad file: without it the pack would be a different one.
fn read_inputs(
    LesionOptions {
        data, recipe, seed, ..
    }: &LesionOptions,
) -> Result<Inputs> {
    let folder = data.join("photos");
    ensure!(
        folder.is_dir(),
        "{} has no photos/ folder. Name the data folder with --data.",
        data.display()
    );
    let labels = labels::parse(
        &files::read(&recipe.join("outlines.csv"))?,
        &files::read(&folder.join(LABELLED_FOLDER).join("labels.csv"))?,
    )?;
    let provenance = serde_json::from_slice(&files::read(&recipe.join("provenance.json"))?)
        .context("provenance.json is not as docs/lesion-model.md describes it")?;
    let photos = (labels.into_iter())
        .map(|label| {
            Ok(Photo {
                picture: picture(&folder.join(&label.file))?,
                label,
            })
        })
        .collect::<Result<_>>()?;
    let wrong_kind = (files::list(&folder.join("wrong-kind")).iter())
        .map(|path| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            Ok((
                name.split('-').next().unwrap_or_default().to_owned(),
                picture(path)?,
            ))
        })
        .collect::<Result<_>>()?;
    Ok(Inputs {
        photos,
        wrong_kind,
        provenance,
        seed: *seed,
    })
}

fn picture(path: &Path) -> Result<Picture> {
    files::read_photo(path).with_context(|| path.display().to_string())
}

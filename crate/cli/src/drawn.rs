//! `kerascreen pack drawn` and `pack demonstration`: drawn eyes, and the pack that they teach.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use kerascreen_learn::drawn::cause::{self, Drawing};
use kerascreen_learn::drawn::follow_up::{self, EXAMPLE, Signal};
use kerascreen_learn::lesion::Backbone;
use rayon::prelude::*;

use crate::backbone::BackboneFile;
use crate::{files, own, teach};

#[derive(clap::Args)]
pub struct SetOptions {
    /// The folder to fill
    out: PathBuf,
    /// For each class. Each has two photos.
    #[arg(long, default_value_t = 12)]
    patients: u32,
    /// Of a photo, in pixels
    #[arg(long, default_value_t = 320, value_parser = clap::value_parser!(u16).range(128..=4096))]
    side: u16,
    /// Draw two visits of bacterial and fungal keratitis, which differ in this
    #[arg(long)]
    visits: Option<Planted>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Planted {
    Lesion,
    Change,
    Text,
}

#[derive(clap::Args)]
pub struct DemonstrationOptions {
    #[arg(long, value_name = "DIR", default_value = "models/demonstration")]
    out: PathBuf,
    #[command(flatten)]
    backbone: BackboneFile,
}

pub fn write_set(options: &SetOptions) -> Result<()> {
    if let Some(planted) = options.visits {
        let signal = [Signal::Lesion, Signal::Change, Signal::Text][planted as usize];
        return write_visits(options, signal);
    }
    (cause::set(options.patients).par_iter())
        .try_for_each(|drawing| write(&options.out, drawing, options.side.into()))
}

fn write_visits(
    SetOptions {
        out,
        patients,
        side,
        ..
    }: &SetOptions,
    signal: Signal,
) -> Result<()> {
    fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;
    let cases = follow_up::set(2 * patients);
    files::write(
        &out.join(follow_up::TABLE),
        follow_up::labels(&cases, |it| it.shows(signal)),
    )?;
    follow_up::photos(&cases)
        .par_iter()
        .try_for_each(|&(case, visit)| {
            files::write(
                &out.join(case.path(visit)),
                case.draw(visit, (*side).into()).picture.to_png(),
            )
        })
}

pub fn write_demonstration(options: &DemonstrationOptions) -> Result<()> {
    let gate = Arc::new(files::read_pack(None)?);
    let networks = options.backbone.load_for(&gate)?;
    let run = |network, input: &[f32]| networks.run(network, input);
    let pack = cause::demonstration(&gate, &run)?;
    for example in cause::examples() {
        write(&options.out, &example, cause::SIDE)?;
    }
    teach::save(&pack, &options.out.join("cause.kspack"))?;

    let pack = follow_up::demonstration(&gate, &run, own::encoder(options.backbone.encoder()?)?)?;
    let path = |ending: &str| options.out.join(format!("follow-up{ending}"));
    for (visit, ending) in ["-first.png", "-second.png"].into_iter().enumerate() {
        files::write(
            &path(ending),
            EXAMPLE.draw(visit, cause::SIDE).picture.to_png(),
        )?;
    }
    let rest = serde_json::json!({ "medication": EXAMPLE.medication(), "days": EXAMPLE.days() });
    files::write(&path(".json"), format!("{rest:#}\n"))?;
    teach::save(&pack, &path(".kspack"))
}

fn write(folder: &Path, drawing: &Drawing, side: usize) -> Result<()> {
    let path = folder.join(&drawing.path);
    fs::create_dir_all(path.parent().unwrap_or(folder))
        .with_context(|| format!("cannot create {}", folder.display()))?;
    files::write(&path, drawing.draw(side).picture.to_png())
}

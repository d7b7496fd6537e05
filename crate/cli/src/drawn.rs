//! `kerascreen pack drawn` and `pack demonstration`: drawn eyes, and the pack that they teach.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use kerascreen_learn::drawn::cause::{self, Drawing};
use kerascreen_learn::lesion::Backbone;
use rayon::prelude::*;

use crate::backbone::BackboneFile;
use crate::{files, teach};

#[derive(clap::Args)]
pub struct SetOptions {
    /// The folder to fill
    out: PathBuf,
    /// For each of the five causes. Each has two photos.
    #[arg(long, default_value_t = 12)]
    patients: u32,
    /// Of a photo, in pixels
    #[arg(long, default_value_t = 320, value_parser = clap::value_parser!(u16).range(128..=4096))]
    side: u16,
}

#[derive(clap::Args)]
pub struct DemonstrationOptions {
    #[arg(long, value_name = "DIR", default_value = "models/demonstration")]
    out: PathBuf,
    #[command(flatten)]
    backbone: BackboneFile,
}

pub fn write_set(options: &SetOptions) -> Result<()> {
    (cause::set(options.patients).par_iter())
        .try_for_each(|drawing| write(&options.out, drawing, options.side.into()))
}

pub fn write_demonstration(options: &DemonstrationOptions) -> Result<()> {
    let gate = Arc::new(files::read_pack(None)?);
    let networks = options.backbone.load_for(&gate)?;
    let pack = cause::demonstration(&gate, &|network, input| networks.run(network, input))?;
    for example in cause::examples() {
        write(&options.out, &example, cause::SIDE)?;
    }
    teach::save(&pack, &options.out.join("cause.kspack"))
}

fn write(folder: &Path, drawing: &Drawing, side: usize) -> Result<()> {
    let path = folder.join(&drawing.path);
    fs::create_dir_all(path.parent().unwrap_or(folder))
        .with_context(|| format!("cannot create {}", folder.display()))?;
    files::write(&path, drawing.draw(side).picture.to_png())
}

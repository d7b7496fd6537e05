//! `kerascreen split`: a labelled folder as three, for scripts/train.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use kerascreen_learn::evaluation::MIN_PATIENTS;
use kerascreen_learn::teach::{Choices, PhotoTask};

use crate::files;
use crate::teach::Labelled;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    photos: Labelled,
    /// Pair two visits of each patient, for KTBMC
    #[arg(long)]
    follow_up: bool,
    /// A new folder for train/, validation/ and test/
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, default_value_t = 0)]
    seed: u32,
}

pub fn run(options: &Options) -> Result<()> {
    // Photos left from another split could be on both sides of this one.
    ensure!(
        files::list(&options.out).iter().all(|it| !it.exists()),
        "{} is not empty. Name a new folder.",
        options.out.display()
    );
    let task = if options.follow_up {
        PhotoTask::FollowUp
    } else {
        PhotoTask::Cause
    };
    let choices = Choices {
        seed: options.seed,
        ..options.photos.choices()
    };
    let paths = options.photos.paths();
    let lesson = options
        .photos
        .read(task, &Arc::new(files::read_pack(None)?))?;
    for part in lesson.split(&choices)? {
        let folder = options.out.join(part.name);
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        files::write(&folder.join("labels.csv"), part.table)?;
        for (file, name) in part.files {
            files::write(&folder.join(name), files::read(&paths[file])?)?;
        }
        for (class, patients) in part.patients {
            let is_short = part.name == "test" && patients < MIN_PATIENTS;
            let warning = if is_short {
                "\ttoo few for the class to be reported"
            } else {
                ""
            };
            writeln!(
                io::stdout(),
                "{}\t{class}\t{patients} patients{warning}",
                part.name
            )?;
        }
    }
    Ok(())
}

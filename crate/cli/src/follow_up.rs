//! `kerascreen follow-up`: bacterial against fungal, from two visits of one eye.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use kerascreen_learn::lesion::Backbone;
use kerascreen_screen::follow_up::{self, model};
use kerascreen_screen::{Refusal, RefusalCode, photo};

use crate::backbone::BackboneFile;
use crate::own::{Own, encoder};
use crate::{analyze, files};

#[derive(clap::Args)]
pub struct Options {
    /// The first visit's photo
    first: PathBuf,
    /// The second visit's photo
    second: PathBuf,
    /// A follow-up pack. Naming one confirms that the keratitis is bacterial or fungal, not mixed,
    /// and not perforated.
    #[arg(long, value_name = "FILE")]
    pack: PathBuf,
    /// What was prescribed at the first visit
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    medication: String,
    /// From the first visit to the second
    #[arg(long, allow_negative_numbers = true)]
    days: f64,
    /// Print the whole finding as JSON, with its heat maps
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    backbone: BackboneFile,
}

/// Fails with status 1 if a photo was refused.
pub fn run(options: &Options) -> Result<ExitCode> {
    let mut finding = follow_up::analyze(
        false,
        &options.medication,
        options.days,
        &Default::default(),
    )?;
    let (gate, pack) = (
        Arc::new(files::read_pack(None)?),
        files::read_pack(Some(&options.pack))?,
    );
    pack.check_tested()?;
    let encode = encoder(match pack.follow_up_model()?.networks.own_encoder() {
        Some(own) => own.into(),
        None => options.backbone.encoder()?,
    })?;
    let (networks, own) = (options.backbone.load_for(&gate)?, Own::load(&pack)?);
    let read = |path: &PathBuf| {
        let read = || -> Result<_, Refusal> {
            let run = |network, input: &[f32]| networks.run(network, input);
            let reading = photo::read(&gate, files::read_photo(path)?, run)?;
            Ok((own.outputs(&reading)?, reading))
        };
        read().with_context(|| path.display().to_string())
    };
    let text = &finding.medication.normalised;
    let assess = || -> Result<_> {
        let (first, second) = rayon::join(|| read(&options.first), || read(&options.second));
        let visits = [first?, second?];
        let photos = visits
            .each_ref()
            .map(|(outputs, reading)| (reading, &outputs[..]));
        let same = || Refusal::new(RefusalCode::BadInput, follow_up::SAME_PHOTO);
        Ok(model::assess(&pack, photos, text, &*encode)?.ok_or_else(same)?)
    };
    let found = match assess() {
        Ok(found) => found,
        Err(refusal) => {
            eprintln!("refused: {refusal:#}");
            return Ok(ExitCode::from(1));
        }
    };

    let mut line = analyze::columns(&found.cause);
    eprintln!("The prescription was read as \"{text}\".");
    for unread in &finding.medication.unrecognised {
        eprintln!("Not recognised, and so not seen by the model: {unread}");
    }
    eprintln!("{}", pack.evidence.line);
    if options.json {
        finding.follow_up.cause = Some(found);
        line = serde_json::to_string(&finding)?;
    }
    writeln!(io::stdout(), "{line}")?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests;

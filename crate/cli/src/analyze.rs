//! `kerascreen analyze`: one line for each photo.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use kerascreen_learn::lesion::Backbone;
use kerascreen_screen::cause::Cause;
use kerascreen_screen::photo::{self, PhotoFinding};
use kerascreen_screen::{Refusal, own};
use rayon::prelude::*;
use serde::Serialize;

use crate::backbone::BackboneFile;
use crate::files;
use crate::own::Own;

#[derive(clap::Args)]
pub struct Options {
    /// Photos, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Print a JSON object for each photo, with its heat map
    #[arg(long)]
    json: bool,
    /// Use this pack instead of the built-in one
    #[arg(long, value_name = "FILE")]
    pack: Option<PathBuf>,
    /// Tell the cause with this pack. Naming one confirms that every photo shows active keratitis
    #[arg(long, value_name = "FILE")]
    cause: Option<PathBuf>,
    #[command(flatten)]
    backbone: BackboneFile,
}

type Outcome = Result<(PhotoFinding, Option<Cause>), Refusal>;

#[derive(Serialize)]
struct JsonLine<'a> {
    file: String,
    #[serde(flatten)]
    finding: Option<&'a PhotoFinding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<&'a Refusal>,
}

/// Fails with status 1 if any file was refused, once all have been tried.
pub fn run(options: &Options) -> Result<ExitCode> {
    let paths: Vec<PathBuf> = options
        .paths
        .iter()
        .flat_map(|it| files::list(it))
        .collect();
    ensure!(
        !paths.is_empty(),
        "there are no files there. Name photos, or a folder that holds some."
    );
    let pack = Arc::new(files::read_pack(options.pack.as_deref())?);
    pack.check_tested()?;
    let networks = options.backbone.load_for(&pack)?;
    let load = |path: &Path| -> Result<_> {
        let pack = files::read_pack(Some(path))?;
        pack.cause_model()?;
        Ok((Own::load(&pack)?, pack))
    };
    let cause_pack = options.cause.as_deref().map(load).transpose()?;
    let assess = |path: &PathBuf| -> Outcome {
        let run = |network, input: &[f32]| networks.run(network, input);
        let reading = photo::read(&pack, files::read_photo(path)?, run)?;
        let cause = (cause_pack.as_ref())
            .map(|(network, pack)| own::assess(pack, (&reading, &network.outputs(&reading)?)));
        Ok((reading.finding, cause.transpose()?))
    };

    let mut refused = 0;
    // Small batches keep the output in order and flowing, and few photos in memory.
    for batch in paths.chunks(2 * rayon::current_num_threads()) {
        let outcomes: Vec<_> = batch.par_iter().map(assess).collect();
        for (path, outcome) in batch.iter().zip(&outcomes) {
            refused += usize::from(outcome.is_err());
            writeln!(io::stdout(), "{}", line(path, outcome, options.json)?)?;
        }
    }
    eprintln!(
        "{} assessed, {refused} refused. \"None seen\" does not mean that an eye is healthy.\n{}",
        paths.len() - refused,
        pack.evidence.line
    );
    if let Some((_, pack)) = &cause_pack {
        eprintln!("{}", pack.evidence.line);
    }
    Ok(ExitCode::from(u8::from(refused > 0)))
}

fn line(path: &Path, outcome: &Outcome, json: bool) -> Result<String> {
    let file = path.display().to_string();
    Ok(match outcome {
        _ if json => serde_json::to_string(&JsonLine {
            file,
            finding: outcome.as_ref().ok().map(|it| &it.0),
            cause: outcome.as_ref().ok().and_then(|it| it.1.as_ref()),
            refusal: outcome.as_ref().err(),
        })?,
        Ok((PhotoFinding { lesion, .. }, cause)) => {
            let mut cells = vec![
                file,
                lesion.verdict.to_string(),
                format!("{:.3}", lesion.probability),
            ];
            cells.extend(cause.as_ref().map(columns));
            cells.join("\t")
        }
        Err(Refusal { code, message }) => format!("{file}\trefused\t{code}\t{message}"),
    })
}

/// The verdict, and then each class with its probability.
pub fn columns(cause: &Cause) -> String {
    let classes = (cause.probabilities.iter()).map(|(class, it)| format!("\t{class} {it:.3}"));
    cause.verdict.clone() + &classes.collect::<String>()
}

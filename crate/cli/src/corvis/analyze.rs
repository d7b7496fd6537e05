//! `kerascreen corvis analyze`: one line for each exam or row.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use kerascreen_formats::{Kind, kind_of};
use kerascreen_screen::corvis::{
    ClinicCalibration, Destination, History, KeratoconusVerdict, Models, Parameters, Routed, Scale,
    route,
};
use kerascreen_screen::library::PackRole;
use kerascreen_screen::pack::Pack;
use kerascreen_screen::{Evidence, Refusal};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{four_numbers, measure, read_calibration};
use crate::files::{self, EXTENDED_PACK, PAPER_PACK};

#[derive(clap::Args)]
pub struct Options {
    /// AVIs, zips, stills and CSV tables, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Use this keratoconus pack instead of the built-in one of its kind
    #[arg(long, value_name = "FILE")]
    pack: Option<PathBuf>,
    /// Print a JSON object for each, with every measurement
    #[arg(long)]
    json: bool,
    /// For exports that are not of the device's size and length: mm a pixel across and down, µm a
    /// pixel of thickness, and ms a frame
    #[arg(long, value_name = "X,Y,UM,MS", value_parser = four_numbers)]
    scale: Option<[f64; 4]>,
    /// As written by `corvis calibrate`
    #[arg(long, value_name = "FILE", conflicts_with = "scale")]
    calibration: Option<PathBuf>,
}

struct Answer {
    source: String,
    outcome: Result<Finding, Refusal>,
}

struct Finding {
    verdict: KeratoconusVerdict,
    probability: f32,
    evidence: Evidence,
    parameters: Option<Parameters>,
    details: Value,
}

/// Fails with status 1 if anything was refused, once all has been tried.
pub fn run(options: &Options) -> Result<ExitCode> {
    let paths: Vec<PathBuf> = options
        .paths
        .iter()
        .flat_map(|it| files::list(it))
        .collect();
    ensure!(
        !paths.is_empty(),
        "there are no files there. Name exams or tables, or a folder that holds some."
    );
    let mut packs = [
        Pack::from_bytes(PAPER_PACK)?,
        Pack::from_bytes(EXTENDED_PACK)?,
    ];
    if let Some(path) = &options.pack {
        let pack = files::read_pack(Some(path))?;
        pack.check_tested()?;
        let kind = usize::from(pack.role() == PackRole::KeratoconusExtended);
        packs[kind] = pack;
    }
    let models = Models::new(&packs[0], &packs[1])?;
    let clinic = options
        .calibration
        .as_deref()
        .map(read_calibration)
        .transpose()?;
    let scale = (options.scale).map(
        |[mm_per_px_x, mm_per_px_y, thickness_um_per_px, frame_ms]| Scale {
            mm_per_px_x,
            mm_per_px_y,
            thickness_um_per_px,
            frame_ms,
        },
    );

    // What cannot be opened goes on, so that reading it reports why.
    let kind = |path: &Path| {
        File::open(path)
            .and_then(|mut it| kind_of(&mut it))
            .unwrap_or(Kind::Other)
    };
    let routed = route(
        &paths
            .iter()
            .map(|it| (it.display().to_string(), kind(it)))
            .collect::<Vec<_>>(),
    );
    let answer = |Routed { to, name, files }: &Routed| {
        let paths: Vec<PathBuf> = files.iter().map(|&it| paths[it].clone()).collect();
        let whole = |outcome| {
            vec![Answer {
                source: name.clone(),
                outcome,
            }]
        };
        match to {
            Destination::CorvisTable => {
                table(&models, &paths[0]).unwrap_or_else(|it| whole(Err(it)))
            }
            _ => whole(exam(&models, &paths, scale, clinic.as_ref())),
        }
    };

    let (mut assessed, mut refused, mut evidence) = (0, 0, BTreeSet::new());
    for batch in routed.chunks(4 * rayon::current_num_threads()) {
        let mut out = BufWriter::new(io::stdout());
        for answer in batch.par_iter().flat_map(answer).collect::<Vec<_>>() {
            *(if answer.outcome.is_ok() {
                &mut assessed
            } else {
                &mut refused
            }) += 1;
            evidence.extend(
                answer
                    .outcome
                    .iter()
                    .map(|it| format!("{}: {}", it.evidence.pack, it.evidence.line)),
            );
            writeln!(out, "{}", line(answer, options.json))?;
        }
        out.flush()?;
    }
    eprintln!(
        "{assessed} assessed, {refused} refused. \"Not suspect\" clears no eye for \
         surgery without tomography."
    );
    evidence.iter().for_each(|it| eprintln!("{it}"));
    Ok(ExitCode::from(u8::from(refused > 0)))
}

fn exam(
    models: &Models,
    paths: &[PathBuf],
    scale: Option<Scale>,
    clinic: Option<&ClinicCalibration>,
) -> Result<Finding, Refusal> {
    let measurement = measure(paths, scale)?;
    let (parameters, keratoconus) = models.assess(
        measurement.measured,
        measurement.conditions,
        clinic,
        History::default(),
    )?;
    Ok(Finding {
        details: json!({
            "parameters": parameters,
            "keratoconus": keratoconus,
            "measurement": measurement,
        }),
        verdict: keratoconus.verdict,
        probability: keratoconus.probability,
        evidence: keratoconus.evidence,
        parameters: Some(parameters),
    })
}

fn table(models: &Models, path: &Path) -> Result<Vec<Answer>, Refusal> {
    let rows = models.classify_table(&files::read_plain_table(path)?)?;
    let answers = rows.into_iter().map(|row| Answer {
        source: format!("{}:{}", path.display(), row.line),
        outcome: row.outcome.map(|it| Finding {
            details: json!({ "label": row.label, "keratoconus": it }),
            verdict: it.verdict,
            probability: it.probability,
            evidence: it.evidence,
            parameters: None,
        }),
    });
    Ok(answers.collect())
}

fn line(Answer { source, outcome }: Answer, as_json: bool) -> String {
    match outcome {
        Ok(Finding { mut details, .. }) if as_json => {
            details["file"] = source.into();
            details.to_string()
        }
        Err(refusal) if as_json => json!({ "file": source, "refusal": refusal }).to_string(),
        Ok(Finding {
            verdict,
            probability,
            parameters,
            ..
        }) => {
            let values =
                parameters
                    .map(Parameters::to_array)
                    .map(|[time, amplitude, cct, radius]| {
                        format!("\t{time:.2} ms\t{amplitude:.3} mm\t{cct:.0} µm\t{radius:.2} mm")
                    });
            format!(
                "{source}\t{verdict}\t{probability:.3}{}",
                values.unwrap_or_default()
            )
        }
        Err(Refusal { code, message }) => format!("{source}\trefused\t{code}\t{message}"),
    }
}

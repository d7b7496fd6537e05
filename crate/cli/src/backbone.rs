//! A pack's networks, cut from the shared backbone and run on rten.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use kerascreen_engine::probe::{PROBES, seeded_input};
use kerascreen_engine::{Cut, EngineError, General, Graph};
use kerascreen_learn::lesion::Backbone;
use kerascreen_screen::pack::{Pack, sha256_hex};
use kerascreen_screen::{Refusal, RefusalCode};
use kerascreen_weights::Weights;

#[derive(clap::Args)]
pub struct BackboneFile {
    #[command(flatten)]
    weights: Weights,
    /// The backbone's ONNX file from a built site, in place of the weights
    #[arg(long, env = "KERASCREEN_BACKBONE", value_name = "FILE")]
    backbone: Option<PathBuf>,
}

pub struct Networks {
    sha256: String,
    engines: Vec<General>,
}

impl BackboneFile {
    pub fn load(&self, cuts: &[Cut]) -> Result<Networks> {
        Networks::new(&self.read()?, cuts)
    }

    pub fn load_for(&self, pack: &Pack) -> Result<Networks> {
        let onnx = self.read()?;
        pack.check_backbone(&sha256_hex(&onnx))?;
        Networks::checked(&onnx, pack)
    }

    /// The small BERT of follow-up packs.
    pub fn encoder(&self) -> Result<Vec<u8>> {
        Ok(self.weights.encoder()?)
    }

    fn read(&self) -> Result<Vec<u8>> {
        let Some(path) = &self.backbone else {
            return Ok(self.weights.backbone()?);
        };
        std::fs::read(path).with_context(|| {
            format!(
                "cannot read the backbone {} (find it in a built site and name it with --backbone, \
                 or leave that out and run `kerascreen fetch`)",
                path.display()
            )
        })
    }
}

impl Networks {
    /// Cuts `pack`'s networks from `onnx`, and checks that they give its reference outputs here.
    pub fn checked(onnx: &[u8], pack: &Pack) -> Result<Self> {
        let cuts: Vec<Cut> = pack.networks.iter().map(|it| it.cut.clone()).collect();
        let networks = Self::new(onnx, &cuts)?;
        for (index, network) in pack.networks.iter().enumerate() {
            for probe in 0..PROBES {
                let outputs = networks.run(
                    index,
                    &seeded_input(probe as u64, networks.engines[index].input_len()),
                )?;
                ensure!(
                    network.reference.matches(probe, &outputs),
                    "This machine does not reproduce the pack's reference outputs, so its results \
                     cannot be trusted. Use the page, or another machine."
                );
            }
        }
        Ok(networks)
    }

    fn new(onnx: &[u8], cuts: &[Cut]) -> Result<Self> {
        let graph = Graph::from_onnx(onnx)?;
        let engines = cuts.iter().map(|cut| General::new(&graph.cut(cut)?));
        Ok(Self {
            sha256: sha256_hex(onnx),
            engines: engines.collect::<Result<_, _>>()?,
        })
    }
}

impl Backbone for Networks {
    fn sha256(&self) -> String {
        self.sha256.clone()
    }

    fn run(&self, network: usize, input: &[f32]) -> Result<Vec<Vec<f32>>, Refusal> {
        (self.engines[network].run(input)).map_err(engine_fault)
    }
}

/// Prints where each file is.
pub fn fetch(weights: &Weights) -> Result<()> {
    for path in weights.fetch()? {
        writeln!(std::io::stdout(), "{}", path.display())?;
    }
    Ok(())
}

pub fn engine_fault(error: EngineError) -> Refusal {
    Refusal::new(RefusalCode::EngineUnavailable, error.to_string())
}

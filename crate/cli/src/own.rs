//! `kerascreen pack onnx`, and running the networks that packs bring with them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use kerascreen_engine::{Cut, General, Graph, TextEncoder};
use kerascreen_learn::lesion::Backbone;
use kerascreen_learn::teach::Encoder;
use kerascreen_learn::teach::own::{Description, OwnNetwork, Tried};
use kerascreen_screen::Refusal;
use kerascreen_screen::own::OwnInput;
use kerascreen_screen::pack::{Pack, check_pack_size};
use kerascreen_screen::photo::{self, Reading, sample::Sampling};

use crate::backbone::{Networks, engine_fault};
use crate::files;
use crate::teach::{self, CardOptions, Labelled};

#[derive(clap::Args)]
pub struct Options {
    /// The network. Its description lies beside it, with the ending .json.
    model: PathBuf,
    #[command(flatten)]
    held_out: Labelled,
    /// Where the pack goes. Its card goes beside it, as Markdown.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    card: CardOptions,
}

pub fn pack(options: &Options) -> Result<()> {
    teach::check_writable(&options.out)?;
    let onnx = read_network(&options.model)?;
    let path = options.model.with_extension("json");
    let description: Description = (files::read(&path))
        .and_then(|bytes| {
            Ok(serde_json::from_slice(
                bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes),
            )?)
        })
        .with_context(|| {
            format!(
                "{} must describe the network as docs/fine-tuning.md shows",
                path.display()
            )
        })?;
    let task = description.task();
    let beside = |name: &String| read_network(&options.model.with_file_name(name));
    let fusion = description.fusion.as_ref().map(beside).transpose()?;
    let encode = fusion.clone().map(encoder).transpose()?;

    let graph = Graph::from_onnx(&onnx)?;
    let (network, run) = OwnNetwork::new(&graph, description, |cut: &Cut| {
        let engine = (graph.cut(cut).and_then(|it| General::new(&it))).map_err(engine_fault)?;
        Ok(move |input: &[f32]| engine.run(input).map_err(engine_fault))
    })?;
    let paths = options.held_out.paths();
    let is_learned =
        |path: &&PathBuf| network.was_trained_on(|| files::read(path).unwrap_or_default());
    let learned = paths.iter().filter(is_learned).count();
    ensure!(
        learned == 0,
        "the network learned from {learned} of these photos. Test it only on patients that it has \
         not seen, such as the test/ folder of its split."
    );

    let (gate, outputs) = (
        Arc::new(files::read_pack(None)?),
        Mutex::new(BTreeMap::new()),
    );
    let mut lesson = options
        .held_out
        .read_by(task, &gate, &|file, picture, networks| {
            let reading = photo::read(&gate, picture, |index, input| networks.run(index, input))?;
            let output = network.read(&reading.picture, &run)?;
            outputs
                .lock()
                .expect("no holder panics")
                .insert(file, output);
            Ok(Sampling::begin(&reading, 0).sample().clone())
        })?;
    if let Some(encode) = encode {
        lesson.use_encoder(encode);
    }
    let tried = Tried {
        onnx,
        fusion,
        outputs: outputs.into_inner()?,
    };
    let choices = options.card.choices(&options.held_out);
    teach::save(
        &lesson
            .pack_own(&network, tried, &run, &choices, &gate)?
            .pack,
        &options.out,
    )
}

fn read_network(path: &Path) -> Result<Vec<u8>> {
    check_pack_size(path.metadata().map_or(0, |it| it.len())).with_context(|| {
        format!(
            "{} is too large. Store its weights in half precision",
            path.display()
        )
    })?;
    files::read(path)
}

pub fn encoder(onnx: Vec<u8>) -> Result<Encoder> {
    let bert = TextEncoder::new(onnx)?;
    Ok(Box::new(move |text, pictures, rows| {
        bert.run(text, pictures, rows).map_err(engine_fault)
    }))
}

/// A pack's own network, if it brings one.
pub struct Own(Option<(OwnInput, Networks)>);

impl Own {
    pub fn load(pack: &Pack) -> Result<Self> {
        let (Some(input), Some(onnx)) = (pack.own_input(), &pack.onnx) else {
            return Ok(Self(None));
        };
        Ok(Self(Some((*input, Networks::checked(onnx, pack)?))))
    }

    pub fn outputs(&self, reading: &Reading) -> Result<Vec<Vec<f32>>, Refusal> {
        match &self.0 {
            Some((input, networks)) => networks.run(0, &input.tensor(&reading.picture)),
            None => Ok(Vec::new()),
        }
    }
}

//! Steps of `scripts/build` that need a Rust library. Run from the repository's root.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use kerascreen_weights::Weights;
use wasm_bindgen_cli_support::Bindgen;

#[derive(Parser)]
enum Step {
    /// Fills the weightless DenseNet-121 and BERT graphs, and writes them to target/models.
    Backbone(Weights),
    /// Writes a wasm module with its JavaScript glue and TypeScript types.
    Bindgen { wasm: PathBuf, name: String },
}

fn main() -> Result<()> {
    match Step::parse() {
        Step::Backbone(weights) => write_networks(&weights),
        Step::Bindgen { wasm, name } => Bindgen::new()
            .input_path(wasm)
            .out_name(&name)
            .web(true)?
            .typescript(true)
            .omit_default_module_path(true)
            .generate("www/generated"),
    }
}

fn write_networks(weights: &Weights) -> Result<()> {
    if weights.folder.is_none() {
        weights.fetch()?;
    }
    fs::create_dir_all("target/models")?;
    for (name, onnx) in [
        ("densenet121", weights.backbone()?),
        ("densenet121-imagenet", weights.classifier()?),
        ("bert-tiny", weights.encoder()?),
    ] {
        fs::write(format!("target/models/{name}.onnx"), onnx)?;
    }
    Ok(())
}

//! Steps of `scripts/build` that need a Rust library. Run from the repository's root.

mod backbone;
mod encoder;
mod hub;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use wasm_bindgen_cli_support::Bindgen;

#[derive(Parser)]
enum Step {
    /// Fills the weightless DenseNet-121 and BERT graphs, and writes them to target/models.
    Backbone {
        /// A folder that holds the backbone's model.safetensors, and BERT's files in bert-tiny/.
        /// Without it, they are downloaded.
        #[arg(long, env = "KERASCREEN_WEIGHTS")]
        weights: Option<PathBuf>,
        /// Where downloads are kept.
        #[arg(long, env = "KERASCREEN_CACHE", default_value = "target/downloads")]
        cache: PathBuf,
    },
    /// Writes a wasm module with its JavaScript glue and TypeScript types.
    Bindgen { wasm: PathBuf, name: String },
}

fn main() -> Result<()> {
    match Step::parse() {
        Step::Backbone { weights, cache } => {
            backbone::write(weights.as_deref(), &cache)?;
            encoder::write(weights.as_deref(), &cache)
        }
        Step::Bindgen { wasm, name } => Bindgen::new()
            .input_path(wasm)
            .out_name(&name)
            .web(true)?
            .typescript(true)
            .omit_default_module_path(true)
            .generate("www/generated"),
    }
}

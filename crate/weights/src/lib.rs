//! The shared networks: weightless graphs that are built in, filled with the hub's weights.
//!
//! Packs name each network by its hash, so the bytes made here must never change.

mod backbone;
mod encoder;
mod fill;
mod hub;

use std::env;
use std::path::PathBuf;

use hub::HubFile;

#[derive(Debug, thiserror::Error)]
pub enum WeightsError {
    #[error(
        "cannot read {path} ({reason}). Run `kerascreen fetch`, or name the folder that holds the \
         weights with --weights"
    )]
    Unreadable { path: PathBuf, reason: String },
    #[error("{path} is not the file that the packs were fitted on. Get it again from {url}")]
    WrongFile { path: PathBuf, url: String },
    #[error("cannot download {url} ({reason}). Get it another way, and save it as {path}")]
    Download {
        url: String,
        reason: String,
        path: PathBuf,
    },
}

/// Where the pretrained weights are.
#[derive(clap::Args)]
pub struct Weights {
    /// The folder of pretrained weights, in place of the cache
    #[arg(id = "weights", long, env = "KERASCREEN_WEIGHTS", value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

impl Weights {
    /// Downloads the files that are missing or wrong, and returns where each is. Nothing else here
    /// uses the network.
    pub fn fetch(&self) -> Result<Vec<PathBuf>, WeightsError> {
        let (backbone, encoder) = (backbone::manifest(), encoder::manifest());
        [backbone.weights, encoder.weights, encoder.vocabulary]
            .iter()
            .map(|file| {
                let path = self.path_of(file);
                file.fetch(&path).map(|()| path)
            })
            .collect()
    }

    fn read(&self, file: &HubFile) -> Result<Vec<u8>, WeightsError> {
        file.read(&self.path_of(file))
    }

    fn path_of(&self, file: &HubFile) -> PathBuf {
        let folder = match &self.folder {
            Some(folder) => folder.join(&file.subfolder),
            None => cache().join(&file.repository),
        };
        folder.join(&file.file)
    }
}

/// The same folder as in `scripts/lib/toolchain.sh`.
fn cache() -> PathBuf {
    let named = |name| {
        env::var_os(name)
            .filter(|it| !it.is_empty())
            .map(PathBuf::from)
    };
    named("KERASCREEN_CACHE").unwrap_or_else(|| {
        named("XDG_CACHE_HOME")
            .unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"))
            .join("kerascreen")
    })
}

//! Files of the Hugging Face hub, checked by hash.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::WeightsError;

#[derive(Deserialize)]
pub struct HubFile {
    pub repository: String,
    /// Where it lies in a folder that the user names.
    #[serde(default)]
    pub subfolder: String,
    pub file: String,
    sha256: String,
}

impl HubFile {
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, WeightsError> {
        let bytes = fs::read(path).map_err(|error| WeightsError::Unreadable {
            path: path.to_owned(),
            reason: error.to_string(),
        })?;
        if hex::encode(Sha256::digest(&bytes)) != self.sha256 {
            return Err(WeightsError::WrongFile {
                path: path.to_owned(),
                url: self.url(),
            });
        }
        Ok(bytes)
    }

    pub fn fetch(&self, path: &Path) -> Result<(), WeightsError> {
        if self.read(path).is_ok() {
            return Ok(());
        }
        let failed = |reason| WeightsError::Download {
            url: self.url(),
            reason,
            path: path.to_owned(),
        };
        eprintln!("Downloading {}", self.url());
        // Whatever is at `path` stays there until the right file has arrived.
        let arriving = path.with_added_extension("part");
        let status = Command::new("curl")
            .args(["--fail", "--location", "--progress-bar", "--create-dirs"])
            .args(["--retry", "3", "--output"])
            .arg(&arriving)
            .arg(self.url())
            .status()
            .map_err(|error| failed(format!("curl did not start: {error}")))?;
        if !status.success() {
            return Err(failed(format!("curl ended with {status}")));
        }
        self.read(&arriving)?;
        fs::rename(&arriving, path).map_err(|error| failed(error.to_string()))
    }

    fn url(&self) -> String {
        let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
        format!("{hub}/{}/resolve/main/{}", self.repository, self.file)
    }
}

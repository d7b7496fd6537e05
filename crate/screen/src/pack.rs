//! A model as one data-only file. docs/packs.md describes the layout.

use kerascreen_engine::Cut;
use kerascreen_engine::probe::Reference;
use kerascreen_formats::PACK_MAGIC as MAGIC;
use kerascreen_formats::Picture;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::card::Card;
use crate::cause::CauseModel;
use crate::corvis::model::{self as corvis, KeratoconusModel};
use crate::follow_up::model::FollowUpModel;
use crate::photo::{LesionModel, PREPROCESSING};
use crate::signs::{self, SignsModel};
use crate::{Evidence, Refusal, RefusalCode};

pub const FORMAT_VERSION: u32 = 1;
pub const MAX_PACK_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pack {
    pub evidence: Evidence,
    pub card: Card,
    pub classes: Vec<String>,
    /// The shared ONNX file that `networks` are cut from, in hex. A table model has none.
    pub backbone_sha256: Option<String>,
    pub networks: Vec<Network>,
    /// The version of the code that turned inputs into tensors when the pack was fitted.
    pub preprocessing: u32,
    pub task: Task,
    /// The ONNX file that `networks` are cut from, where the pack brings its own.
    #[serde(default, with = "serde_bytes", skip_serializing_if = "Option::is_none")]
    pub onnx: Option<Vec<u8>>,
    /// Set on a pack that learned from drawn data: the [`picture_id`] of each picture it accepts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub demonstration: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    pub cut: Cut,
    pub reference: Reference,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    Lesion(LesionModel),
    Keratoconus(KeratoconusModel),
    Cause(CauseModel),
    FollowUp(FollowUpModel),
    Signs(SignsModel),
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn picture_id(picture: &Picture) -> String {
    sha256_hex(picture.rgb())
}

impl Pack {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Refusal> {
        check_pack_size(bytes.len() as u64)?;
        let rest = (bytes.strip_prefix(MAGIC))
            .ok_or_else(|| bad_pack("This is not a KeraScreen pack. Choose a .kspack file."))?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        match u32::from_le_bytes(*version) {
            FORMAT_VERSION => {}
            0 => return Err(damaged()),
            _ => return Err(too_new()),
        }
        let (checksum, body) = rest.split_first_chunk::<32>().ok_or_else(damaged)?;
        if Sha256::digest(body)[..] != checksum[..] {
            return Err(damaged());
        }
        // The checksum held, so a body that cannot be read was written that way.
        let pack: Self = ciborium::from_reader(body).map_err(|_| too_new())?;
        pack.validate()?;
        Ok(pack)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let body = encode(self);
        [
            &MAGIC[..],
            &FORMAT_VERSION.to_le_bytes(),
            &Sha256::digest(&body),
            &body,
        ]
        .concat()
    }

    /// Refuses any backbone but the one whose features the pack was fitted on.
    pub fn check_backbone(&self, sha256_hex: &str) -> Result<(), Refusal> {
        if self
            .backbone_sha256
            .as_deref()
            .is_some_and(|own| own != sha256_hex)
        {
            return Err(bad_pack(
                "This pack was fitted on another backbone than the one installed. Fit it again \
                 with this version of KeraScreen.",
            ));
        }
        Ok(())
    }

    /// Whether the pack may be put to use. Only a cause finding can hold back a class that failed
    /// its test; every other finding always has a probability.
    pub fn check_tested(&self) -> Result<(), Refusal> {
        let classes = &self.card.classes;
        let has_passed = !classes.is_empty() && classes.iter().all(|it| it.reported);
        if has_passed || matches!(self.task, Task::Cause(_)) {
            return Ok(());
        }
        Err(bad_pack(
            "This pack did not pass its own test, so it cannot be used. Teach it again with more \
             patients.",
        ))
    }

    /// Keeps a demonstration away from patients.
    pub fn check_picture(&self, picture: &Picture) -> Result<(), Refusal> {
        self.check_example(|| picture_id(picture))
    }

    pub fn check_example(&self, id: impl Fn() -> String) -> Result<(), Refusal> {
        match &self.demonstration {
            Some(accepted) if !accepted.contains(&id()) => Err(Refusal::new(
                RefusalCode::BadInput,
                "This demonstration pack learned from drawings, and reads only its own examples. \
                 For a patient's photo, teach or install a real pack.",
            )),
            _ => Ok(()),
        }
    }

    /// Equal for two packs only if that network of each gives the same features.
    pub fn crop_network(&self, index: usize) -> String {
        let cut = self.networks.get(index).map(|it| &it.cut);
        sha256_hex(&encode(&(&self.backbone_sha256, cut)))
    }

    /// Whether testing gave enough evidence to show the class to a clinician.
    pub fn reports(&self, class: &str) -> bool {
        (self.card.classes.iter()).any(|it| it.name == class && it.reported)
    }

    pub fn cause_model(&self) -> Result<&CauseModel, Refusal> {
        match &self.task {
            Task::Cause(model) => Ok(model),
            _ => Err(bad_pack(
                "This pack does not tell the cause of keratitis. Choose one that does.",
            )),
        }
    }

    pub fn lesion_model(&self) -> Result<&LesionModel, Refusal> {
        match &self.task {
            Task::Lesion(model) => Ok(model),
            _ => Err(bad_pack(
                "This pack does not look for lesions in photos. Choose one that does.",
            )),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Refusal> {
        let (preprocessing, is_sound) = match &self.task {
            Task::Lesion(model) => (
                PREPROCESSING,
                self.backbone_sha256.is_some() && model.is_sound(&self.networks),
            ),
            Task::Keratoconus(model) => (corvis::PREPROCESSING, model.is_sound()),
            Task::Signs(model) => (signs::PREPROCESSING, model.is_sound()),
            Task::Cause(model) => (PREPROCESSING, model.is_sound(self)),
            Task::FollowUp(model) => (PREPROCESSING, model.is_sound(self)),
        };
        if self.preprocessing != preprocessing {
            return Err(bad_pack(
                "This pack was fitted on inputs prepared in another way. Fit it again with this \
                 version of KeraScreen.",
            ));
        }
        if !is_sound {
            return Err(bad_pack(
                "The parts of this pack do not fit together. Fit it again.",
            ));
        }
        Ok(())
    }
}

impl Task {
    /// A short name that changes whenever any fitted number does.
    pub fn fingerprint(&self) -> String {
        sha256_hex(&encode(self))[..8].to_owned()
    }
}

/// Lets a driver refuse a file before reading it.
pub fn check_pack_size(bytes: u64) -> Result<(), Refusal> {
    if bytes > MAX_PACK_BYTES as u64 {
        let limit = MAX_PACK_BYTES >> 20;
        return Err(bad_pack(format!(
            "This file is over the {limit} MB that a pack may hold. Choose a .kspack file."
        )));
    }
    Ok(())
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("plain data can always be written to memory");
    bytes
}

fn bad_pack(message: impl Into<String>) -> Refusal {
    Refusal::new(RefusalCode::BadPack, message)
}

fn damaged() -> Refusal {
    bad_pack("This pack is damaged or incomplete. Download or export it again.")
}

fn too_new() -> Refusal {
    bad_pack("This pack needs a newer version of KeraScreen. Update KeraScreen and try again.")
}

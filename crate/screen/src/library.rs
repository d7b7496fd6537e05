//! What a collection of packs needs to know: the job that each can do, and which may join it.

use serde::{Deserialize, Serialize};

use crate::card::ClassResult;
use crate::corvis::Field;
use crate::pack::{Pack, Task, sha256_hex};
use crate::{Evidence, Refusal, RefusalCode};

/// Hex digits of a file's hash that tell it from other packs of the same name.
const ID_DIGITS: usize = 12;

const ADDED: &str = "From an added pack, which KeraScreen has not checked.";

/// A job that one pack does at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum PackRole {
    Lesion,
    Cause,
    FollowUp,
    Signs,
    /// From the paper's four values.
    Keratoconus,
    /// From all ten.
    KeratoconusExtended,
}

/// The head of a pack's card, for lists.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PackInfo {
    pub role: PackRole,
    pub title: String,
    pub classes: Vec<ClassResult>,
    pub evidence: Evidence,
}

impl Pack {
    pub fn role(&self) -> PackRole {
        match &self.task {
            Task::Lesion(_) => PackRole::Lesion,
            Task::FollowUp(_) => PackRole::FollowUp,
            Task::Signs(_) => PackRole::Signs,
            Task::Cause(_) => PackRole::Cause,
            Task::Keratoconus(model) if model.inputs.len() == Field::PAPER_INPUTS => {
                PackRole::Keratoconus
            }
            Task::Keratoconus(_) => PackRole::KeratoconusExtended,
        }
    }

    pub fn info(&self) -> PackInfo {
        PackInfo {
            role: self.role(),
            title: self.card.title.clone(),
            classes: self.card.classes.clone(),
            evidence: self.evidence.clone(),
        }
    }

    /// Opens a pack from a user or a site, for use on patients beside the built-in lesion pack.
    ///
    /// A file can claim any name and any card, so its findings are marked here as not built in.
    pub fn added(bytes: &[u8], built_in: &Pack) -> Result<Self, Refusal> {
        let mut pack = Self::from_bytes(bytes)?;
        if pack.demonstration.is_some() {
            return Err(Refusal::new(
                RefusalCode::BadPack,
                "This demonstration pack learned from drawings, and is never used for patients. \
                 Teach or install a real pack.",
            ));
        }
        pack.check_tested()?;
        pack.check_backbone(built_in.backbone_sha256.as_deref().unwrap_or_default())?;
        if pack.role() == PackRole::Lesion && !pack.cuts().eq(built_in.cuts()) {
            return Err(Refusal::new(
                RefusalCode::BadPack,
                "This pack needs other networks than this version of KeraScreen runs. Fit it again.",
            ));
        }
        let Evidence { pack: id, line, .. } = &mut pack.evidence;
        *line = format!("{ADDED} {line}");
        *id = format!("{id}@{}", &sha256_hex(bytes)[..ID_DIGITS]);
        pack.card.summary = format!("{ADDED} {}", pack.card.summary);
        Ok(pack)
    }

    fn cuts(&self) -> impl Iterator<Item = &kerascreen_engine::Cut> {
        self.networks.iter().map(|network| &network.cut)
    }
}

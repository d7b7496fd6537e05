//! The recipe of the built-in lesion pack. docs/lesion-model.md explains it.

mod card;
mod fitting;
pub mod labels;
mod views;

use std::sync::Arc;

use kerascreen_engine::Cut;
use kerascreen_engine::probe::Reference;
use kerascreen_formats::Picture;
use kerascreen_screen::card::Card;
use kerascreen_screen::pack::{Network, Pack, Task};
use kerascreen_screen::photo::{Lesion, LesionModel, PREPROCESSING, analyze};
use kerascreen_screen::{Evidence, Refusal, RefusalCode};
use rayon::prelude::*;

pub use card::{Provenance, Source};
use card::{Results, Tested};
use labels::Label;

const NAME: &str = "lesion";

/// DenseNet-121's third block. Its features carried over between cameras better than the last's.
const FEATURES: &str = "/features/transition3/relu/Relu_output_0";
/// Pixels along the side of one of its cells.
const STRIDE: usize = 16;

const LOCATOR: usize = 0;
const READER: usize = 1;
const INPUT_SIDES: [usize; 2] = [128, 224];

/// Runs the networks of [`cuts`].
pub trait Backbone: Sync {
    fn sha256(&self) -> String;
    fn run(&self, network: usize, input: &[f32]) -> Result<Vec<Vec<f32>>, Refusal>;
}

pub struct Photo {
    pub label: Label,
    pub picture: Picture,
}

pub struct Inputs {
    pub photos: Vec<Photo>,
    /// Pictures that must be refused, each with the name of its kind. They are never fitted on.
    pub wrong_kind: Vec<(String, Picture)>,
    pub provenance: Provenance,
    pub seed: u64,
}

pub fn cuts() -> [Cut; 2] {
    INPUT_SIDES.map(|side| Cut {
        input_size: [side; 2],
        outputs: vec![FEATURES.into()],
    })
}

/// Fits the pack on every site, and writes its card from refits that leave out each in turn.
/// `progress` hears the name of each step as it starts.
pub fn fit(
    inputs: &Inputs,
    backbone: &dyn Backbone,
    progress: &dyn Fn(&str),
) -> Result<Pack, Refusal> {
    let mut sites: Vec<&str> = inputs
        .photos
        .iter()
        .map(|it| it.label.site.as_str())
        .collect();
    sites.sort_unstable();
    sites.dedup();
    let site_of: Vec<usize> = (inputs.photos.iter())
        .map(|photo| sites.partition_point(|&it| it < photo.label.site.as_str()))
        .collect();
    let fitted = fitting::fit(inputs, &site_of, backbone, progress)?;

    progress("Testing on the sites left out");
    let networks = networks(backbone)?;
    let pack_of = |model: &LesionModel| Arc::new(untested_pack(model.clone(), &networks, backbone));
    let without_site: Vec<_> = fitted.without_site.iter().map(pack_of).collect();
    let shipped = pack_of(&fitted.with_all);
    let test =
        |pack: &Arc<Pack>, picture: &Picture| -> Result<Result<Lesion, RefusalCode>, Refusal> {
            match analyze(pack, picture.clone(), |network, input| {
                backbone.run(network, input)
            }) {
                Ok(finding) => Ok(Ok(finding.lesion)),
                Err(
                    broken @ Refusal {
                        code: RefusalCode::BadPack | RefusalCode::EngineUnavailable,
                        ..
                    },
                ) => Err(broken),
                Err(refusal) => Ok(Err(refusal.code)),
            }
        };
    let tested = (inputs.photos.par_iter().zip(&site_of))
        .map(|(Photo { label, picture }, &site)| {
            Ok(Tested {
                label,
                outcome: test(&without_site[site], picture)?,
            })
        })
        .collect::<Result<_, Refusal>>()?;
    let wrong_kind = (inputs.wrong_kind.par_iter())
        .map(|(kind, picture)| Ok((kind.as_str(), test(&shipped, picture)?.err())))
        .collect::<Result<_, Refusal>>()?;

    let results = Results {
        inputs,
        fitted: &fitted,
        sites: &sites,
        tested,
        wrong_kind,
    };
    let mut pack = Arc::unwrap_or_clone(shipped);
    (pack.card, pack.evidence.line) = results.card_and_evidence()?;
    Ok(pack)
}

fn networks(backbone: &dyn Backbone) -> Result<Vec<Network>, Refusal> {
    let network = |(index, cut): (usize, Cut)| {
        let reference = Reference::record(3 * INPUT_SIDES[index].pow(2), |input| {
            backbone.run(index, input)
        })?;
        Ok(Network { cut, reference })
    };
    cuts().into_iter().enumerate().map(network).collect()
}

fn untested_pack(model: LesionModel, networks: &[Network], backbone: &dyn Backbone) -> Pack {
    let task = Task::Lesion(model);
    Pack {
        evidence: Evidence {
            pack: NAME.into(),
            version: task.fingerprint(),
            line: String::new(),
        },
        card: Card::default(),
        classes: vec!["clear".into(), NAME.into()],
        backbone_sha256: Some(backbone.sha256()),
        networks: networks.to_vec(),
        preprocessing: PREPROCESSING,
        task,
        onnx: None,
        demonstration: None,
    }
}

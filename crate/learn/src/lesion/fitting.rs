//! Fits every learned part once on all sites, and once without each.

use kerascreen_screen::Refusal;
use kerascreen_screen::model::{Calibration, CellHead, pool_odds};
use kerascreen_screen::photo::{LesionModel, Pooling, Stage, Thresholds};
use rayon::prelude::*;

use super::views::{Kind, View, Viewer, is_readable};
use super::{Backbone, Inputs, Photo};
use crate::calibration::{Tolerance, calibrate, thresholds};
use crate::cell_head::{self, Settings};
use crate::known_inputs::summarise;
use crate::random::Random;
use crate::stats::auc;
use crate::too_little_data;
use crate::validation::{Learner, Tuned, nested};

const LOCATOR_HEAD: Settings = Settings {
    units: 16,
    epochs: 8,
    decay: 1.0,
    pooled_weight: 0.0,
};
const READER_HEAD: Settings = Settings {
    units: 16,
    epochs: 4,
    decay: 0.0,
    pooled_weight: 0.6,
};
pub(super) const DECAYS: [f32; 2] = [1.0, 4.0];

/// `missed` is of keratitis, the lesion that cannot wait.
pub(super) const TOLERANCE: Tolerance = Tolerance {
    missed: 0.025,
    false_alarms: 0.05,
};
const LEAST_UNSURE: [f32; 2] = [0.35, 0.65];

const KNOWN_DIRECTIONS: usize = 24;

/// Between the strangest left-out eyes and the least strange pictures of the wrong kind.
const STRANGE_FROM: f32 = 1.5;

/// A photo is varied at most this often, and less in a site so large that it would dominate.
const MOST_VARIED_VIEWS: usize = 10;
const VARIED_VIEWS_PER_SITE: usize = 330;

pub(super) struct Fitted {
    pub without_site: Vec<LesionModel>,
    pub with_all: LesionModel,
    pub decay: f32,
    /// The reader's views of each kind.
    pub plain_views: usize,
    pub varied_views: usize,
    pub painted_views: usize,
}

struct Training<'a> {
    photos: &'a [Photo],
    site_of: &'a [usize],
    readable: Vec<bool>,
    locator_views: Vec<View>,
    reader_views: Vec<View>,
    seed: u64,
}

pub(super) fn fit(
    inputs: &Inputs,
    site_of: &[usize],
    backbone: &dyn Backbone,
    progress: &dyn Fn(&str),
) -> Result<Fitted, Refusal> {
    check_amount(&inputs.photos, site_of)?;
    progress("Extracting features");
    let training = Training::extract(inputs, site_of, backbone)?;

    progress("Fitting the heads");
    let folds: Vec<usize> = training
        .reader_views
        .iter()
        .map(|it| site_of[it.photo])
        .collect();
    let readers = nested(&training, &folds, &DECAYS)?;
    let count = |kind| {
        training
            .reader_views
            .iter()
            .filter(|it| it.kind == kind)
            .count()
    };
    Ok(Fitted {
        without_site: (readers.without_fold.par_iter().enumerate())
            .map(|(site, reader)| training.complete(reader, Some(site)))
            .collect::<Result<_, _>>()?,
        with_all: training.complete(&readers.with_all, None)?,
        decay: readers.with_all.setting,
        plain_views: count(Kind::Plain),
        varied_views: count(Kind::Varied),
        painted_views: count(Kind::Painted),
    })
}

/// Two sites are left out at once, and those that remain must still hold both classes.
fn check_amount(photos: &[Photo], site_of: &[usize]) -> Result<(), Refusal> {
    let sites = site_of.iter().max().map_or(0, |last| last + 1);
    let holds = |site: usize, class: bool| {
        (photos.iter().zip(site_of))
            .any(|(it, &own)| own == site && it.label.has_lesion() == Some(class))
    };
    let mixed = (0..sites)
        .filter(|&site| holds(site, true) && holds(site, false))
        .count();
    if mixed < 3 || !(0..sites).all(|site| holds(site, true) || holds(site, false)) {
        return Err(too_little_data(format!(
            "The fit needs labelled photos in every site, and at least 3 sites that have both \
             lesions and clear corneas. There are {mixed}."
        )));
    }
    Ok(())
}

impl<'a> Training<'a> {
    fn extract(
        inputs: &'a Inputs,
        site_of: &'a [usize],
        backbone: &dyn Backbone,
    ) -> Result<Self, Refusal> {
        let Inputs { photos, seed, .. } = inputs;
        let readable: Vec<bool> = photos.par_iter().map(is_readable).collect();
        let views_of = |(index, photo): (usize, &Photo)| {
            let site_size = site_of
                .iter()
                .filter(|&&site| site == site_of[index])
                .count();
            let has_lesion = photo.label.has_lesion();
            let varied = match (readable[index], has_lesion) {
                (false, _) => 2,
                (true, Some(true)) => MOST_VARIED_VIEWS,
                (true, _) => (VARIED_VIEWS_PER_SITE / site_size).clamp(1, MOST_VARIED_VIEWS),
            };
            let kinds = |varied: usize| {
                let painted = if has_lesion == Some(false) {
                    varied.div_ceil(3)
                } else {
                    0
                };
                [
                    vec![Kind::Plain],
                    vec![Kind::Varied; varied],
                    vec![Kind::Painted; painted],
                ]
                .concat()
            };
            let mut viewer = Viewer {
                index,
                photo,
                backbone,
                random: Random::new(*seed, index),
            };
            let for_locator = (kinds(varied * 2 / 3 + 1).into_iter())
                .map(|kind| viewer.locator_view(kind))
                .collect::<Result<Vec<_>, _>>()?;
            let for_reader = (kinds(varied).into_iter())
                .filter_map(|kind| Some(viewer.reader_view(kind, has_lesion?)))
                .collect::<Result<Vec<_>, _>>()?;
            Ok((for_locator, for_reader))
        };
        let (for_locator, for_reader): (Vec<_>, Vec<_>) =
            (photos.par_iter().enumerate().map(views_of)).collect::<Result<_, Refusal>>()?;
        Ok(Self {
            photos,
            site_of,
            readable,
            locator_views: for_locator.into_iter().flatten().collect(),
            reader_views: for_reader.into_iter().flatten().collect(),
            seed: *seed,
        })
    }

    /// Adds the locator, the summaries of known inputs, the calibration and the thresholds.
    fn complete(
        &self,
        reader: &Tuned<Self>,
        left_out: Option<usize>,
    ) -> Result<LesionModel, Refusal> {
        let is_kept = |view: &&View| Some(self.site_of[view.photo]) != left_out;
        let stage = |views: &[View], head: CellHead| {
            let profiles: Vec<_> = views
                .iter()
                .filter(is_kept)
                .map(|it| &it.profile[..])
                .collect();
            let known = summarise(&profiles, KNOWN_DIRECTIONS, &mut self.random());
            Stage {
                side: views[0].example.pulls.len().isqrt(),
                head,
                known,
            }
        };
        let examples: Vec<_> = self
            .locator_views
            .iter()
            .filter(is_kept)
            .map(|it| &it.example)
            .collect();
        let locator = cell_head::fit(&examples, LOCATOR_HEAD, &mut self.random());
        let (calibration, thresholds) = self.decide(&reader.validation)?;
        Ok(LesionModel {
            locator: stage(&self.locator_views, locator),
            reader: stage(&self.reader_views, reader.model.clone()),
            strange_from: STRANGE_FROM,
            calibration,
            thresholds,
            pooling: Pooling::Odds,
        })
    }

    fn decide(&self, validation: &[(usize, f32)]) -> Result<(Calibration, Thresholds), Refusal> {
        let rows = self.real_scores(validation);
        let calibration = calibrate(&rows.iter().map(|it| (it.1, 1.0)).collect::<Vec<_>>())?;
        let probabilities = |keep: fn(&Photo) -> bool| -> Vec<f64> {
            let kept = rows.iter().filter(|(photo, _)| keep(photo));
            kept.map(|(_, (score, _))| calibration.probability(*score).into())
                .collect()
        };
        let keratitis = probabilities(|it| it.label.has_keratitis());
        let clear = probabilities(|it| it.label.has_lesion() == Some(false));
        let thresholds =
            thresholds(&keratitis, &clear, TOLERANCE, LEAST_UNSURE).ok_or_else(|| {
                too_little_data(
                    "The thresholds need readable photos of keratitis from two or more sites.",
                )
            })?;
        Ok((calibration, thresholds))
    }

    /// The scores of unpainted views of photos that the gate passes.
    fn real_scores(&self, scores: &[(usize, f32)]) -> Vec<(&Photo, (f32, bool))> {
        (scores
            .iter()
            .map(|&(row, score)| (&self.reader_views[row], score)))
        .filter(|(view, _)| view.kind != Kind::Painted && self.readable[view.photo])
        .map(|(view, score)| (&self.photos[view.photo], score))
        .map(|(photo, score)| (photo, (score, photo.label.has_lesion() == Some(true))))
        .collect()
    }

    /// The stream after the photos' own.
    fn random(&self) -> Random {
        Random::new(self.seed, self.photos.len())
    }
}

impl Learner for Training<'_> {
    type Setting = f32;
    type Model = CellHead;

    fn fit(&self, rows: &[usize], decay: f32) -> CellHead {
        let examples: Vec<_> = rows
            .iter()
            .map(|&row| &self.reader_views[row].example)
            .collect();
        cell_head::fit(
            &examples,
            Settings {
                decay,
                ..READER_HEAD
            },
            &mut self.random(),
        )
    }

    fn score(&self, head: &CellHead, row: usize) -> f32 {
        let example = &self.reader_views[row].example;
        let pooled = example
            .pooled
            .as_ref()
            .expect("a reader's view has a label");
        pool_odds(&example.logits(head), &pooled.cell_weights)
    }

    fn merit(&self, scores: &[(usize, f32)]) -> f64 {
        let rows: Vec<_> = self.real_scores(scores).iter().map(|it| it.1).collect();
        auc(&rows).unwrap_or(0.5)
    }
}

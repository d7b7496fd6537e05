//! Decides from their content where files go, and which stills make one exam.

use kerascreen_formats::video::series_of;
use kerascreen_formats::{Kind, is_litter};
use serde::Serialize;

/// Width over height. A Corvis frame has 2.88, and no photo of an eye comes near.
const FRAME_SHAPES: std::ops::RangeInclusive<f64> = 2.3..=3.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Destination {
    Photo,
    CorvisExam,
    CorvisTable,
    Pack,
    Case,
}

/// Files that get one answer together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Routed {
    pub to: Destination,
    pub name: String,
    /// Indices among the files given.
    pub files: Vec<usize>,
}

/// What cannot be placed goes with the photos, whose refusal says what kind of file it is.
pub fn route(files: &[(String, Kind)]) -> Vec<Routed> {
    let mut routed: Vec<Routed> = Vec::new();
    let mut series = std::collections::BTreeMap::new();
    for (index, (name, kind)) in files.iter().enumerate() {
        let to = match *kind {
            Kind::Other | Kind::Table if is_litter(name) && files.len() > 1 => continue,
            Kind::Picture { width, height }
                if FRAME_SHAPES.contains(&(width as f64 / height as f64)) =>
            {
                let stem = series_of(name).0;
                let place = *series.entry(stem.clone()).or_insert(routed.len());
                if let Some(exam) = routed.get_mut(place) {
                    exam.files.push(index);
                    if !stem.is_empty() {
                        exam.name = stem;
                    }
                    continue;
                }
                Destination::CorvisExam
            }
            Kind::Avi | Kind::Movie | Kind::Zip => Destination::CorvisExam,
            Kind::Pack => Destination::Pack,
            // So that a damaged pack is refused as a pack.
            Kind::Other | Kind::Table if name.ends_with(".kspack") => Destination::Pack,
            Kind::Case => Destination::Case,
            Kind::Other | Kind::Table if name.ends_with(".kscase") => Destination::Case,
            Kind::Table => Destination::CorvisTable,
            Kind::Picture { .. } | Kind::Other => Destination::Photo,
        };
        routed.push(Routed {
            to,
            name: name.clone(),
            files: vec![index],
        });
    }
    routed
}

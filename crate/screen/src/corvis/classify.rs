//! From values to a verdict that holds over everything those values might really be.

use serde::{Deserialize, Serialize};

use super::bad_input;
use super::calibration::ClinicCalibration;
use super::measure::{Conditions, Parameters};
use super::model::{Input, KeratoconusModel, Missed, swap_radius};
use super::values::{DeviceValues, Field};
use crate::pack::{Pack, Task};
use crate::{Evidence, Refusal, RefusalCode};

/// The networks learned thickness from another instrument, which differs by about this much.
const BETWEEN_INSTRUMENTS_UM: f64 = 20.0;
/// The doubt in turning an HC radius into a maximum inverse radius.
const STAND_IN_DOUBT: f64 = 0.1;
/// About the errors that FFmpeg's MS Video 1 causes in simulated exams, laid out as
/// [`Basis::doubt`].
const COARSE_DOUBT: [f64; 4] = [0.5, 0.02, 0.08, 0.4];
const USUAL_PRESSURE_MMHG: std::ops::RangeInclusive<f64> = 10.0..=21.0;
const POSSIBLE_PRESSURE_MMHG: std::ops::RangeInclusive<f64> = 1.0..=80.0;

/// In order of concern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum KeratoconusVerdict {
    NotSuspect,
    Borderline,
    Suspect,
}

impl std::fmt::Display for KeratoconusVerdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// Where values came from, which sets how far they may be from the device's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    Device,
    AssumedScale,
    GivenScale,
    Calibrated,
}

impl Basis {
    /// For the paper's four: in ms for time, else as shares. A known scale leaves the doubt about
    /// how the device defines time and radius. A calibration brings its own figures.
    pub fn doubt(self) -> [f64; 4] {
        match self {
            Self::Device | Self::Calibrated => [0.0; 4],
            Self::AssumedScale => [1.0, 0.12, 0.04, 0.15],
            Self::GivenScale => [1.0, 0.0, 0.0, 0.15],
        }
    }
}

/// What the clinician knows and no measurement shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct History {
    pub prior_surgery: bool,
    pub cross_linking: bool,
    pub contact_lenses: bool,
    pub fellow_eye_suspect: bool,
    pub pressure_mm_hg: Option<f64>,
}

/// A reason to trust the verdict less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Qualifier {
    PriorSurgery,
    CrossLinking,
    ContactLenses,
    LowPressure,
    HighPressure,
    FellowEye,
    BeyondTraining,
    CoarseVideo,
}

/// One value among those of the eyes that the network learned from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Placement {
    pub field: Field,
    pub value: f64,
    /// What the value might really be.
    pub range: [f64; 2],
    /// Each group's 5th, 25th, 50th, 75th and 95th percentiles.
    pub normal: [f64; 5],
    pub keratoconus: [f64; 5],
    pub beyond_training: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Keratoconus {
    pub verdict: KeratoconusVerdict,
    pub probability: f32,
    /// The lowest and highest probability over what the values might really be.
    pub range: [f32; 2],
    pub threshold: f32,
    pub basis: Basis,
    pub placements: Vec<Placement>,
    /// Further values that were given but not used, because the extended network needs all six.
    pub unused: Vec<Field>,
    pub qualifiers: Vec<Qualifier>,
    pub missed: Missed,
    pub evidence: Evidence,
}

/// The paper's network and the extended one.
pub struct Models([(KeratoconusModel, Evidence); 2]);

impl Models {
    pub fn new(paper: &Pack, extended: &Pack) -> Result<Self, Refusal> {
        let unpack = |pack: &Pack, inputs: usize| match &pack.task {
            Task::Keratoconus(model) if model.inputs.len() == inputs => {
                Ok((model.clone(), pack.evidence.clone()))
            }
            _ => Err(Refusal::new(
                RefusalCode::BadPack,
                format!("This is not a keratoconus pack of {inputs} inputs. Choose one that is."),
            )),
        };
        Ok(Self([
            unpack(paper, Field::PAPER_INPUTS)?,
            unpack(extended, Field::INPUTS.len())?,
        ]))
    }

    /// Values that the device printed.
    pub fn classify(
        &self,
        values: &DeviceValues,
        history: History,
    ) -> Result<Keratoconus, Refusal> {
        self.decide(values, Basis::Device, Basis::Device.doubt(), history)
    }

    /// Values from a video, and what they become once calibrated. A clinic's calibration is of its
    /// device's own exports, so a given scale sets it aside.
    pub fn assess(
        &self,
        measured: Parameters,
        conditions: Conditions,
        clinic: Option<&ClinicCalibration>,
        history: History,
    ) -> Result<(Parameters, Keratoconus), Refusal> {
        let uncalibrated = |basis: Basis| (measured, basis, basis.doubt());
        let (parameters, basis, mut doubt) = match clinic {
            _ if conditions.scale_given => uncalibrated(Basis::GivenScale),
            Some(clinic) => (clinic.apply(measured), Basis::Calibrated, clinic.doubt()),
            None => uncalibrated(Basis::AssumedScale),
        };
        if conditions.coarse {
            doubt = std::array::from_fn(|it| doubt[it].hypot(COARSE_DOUBT[it]));
        }
        let mut finding = self.decide(&parameters.try_into()?, basis, doubt, history)?;
        finding
            .qualifiers
            .extend(conditions.coarse.then_some(Qualifier::CoarseVideo));
        Ok((parameters, finding))
    }

    fn decide(
        &self,
        values: &DeviceValues,
        basis: Basis,
        mut doubt: [f64; 4],
        history: History,
    ) -> Result<Keratoconus, Refusal> {
        let further = &Field::INPUTS[Field::PAPER_INPUTS..];
        let given: Vec<Field> = further
            .iter()
            .copied()
            .filter(|&it| values.get(it).is_some())
            .collect();
        let is_extended = given == further;
        let (model, evidence) = &self.0[usize::from(is_extended)];

        let inputs = (model
            .inputs
            .iter()
            .map(|it| values.input(it.field).ok_or_else(|| missing(it.field))))
        .collect::<Result<Vec<_>, _>>()?;
        let has_stand_in = values.get(Field::MaxInverseRadius).is_none();
        if has_stand_in {
            doubt[3] = doubt[3].hypot(STAND_IN_DOUBT);
        }
        let ranges = input_ranges(&inputs, doubt);
        let (verdict, range) = model.verdict(&ranges);
        let placements: Vec<_> = (model.inputs.iter().zip(&inputs).zip(ranges))
            .map(|((input, &value), range)| {
                place(input, value, range, values.get(input.field).is_none())
            })
            .collect();
        let mut qualifiers = history.qualifiers()?;
        qualifiers.extend(
            placements
                .iter()
                .any(|it| it.beyond_training)
                .then_some(Qualifier::BeyondTraining),
        );
        Ok(Keratoconus {
            verdict,
            probability: model.probability(&inputs),
            range,
            threshold: model.threshold,
            basis,
            placements,
            unused: if is_extended { Vec::new() } else { given },
            qualifiers,
            missed: model.missed,
            evidence: evidence.clone(),
        })
    }
}

/// What each of a network's inputs might really be. Independent doubts add as squares.
fn input_ranges(inputs: &[f64], [time, amplitude, thickness, radius]: [f64; 4]) -> Vec<[f64; 2]> {
    let reach = |(index, &value): (usize, &f64)| {
        let reaches = [
            time,
            amplitude * value,
            (thickness * value).hypot(BETWEEN_INSTRUMENTS_UM),
            radius * value,
        ];
        let reach = reaches.get(index).unwrap_or(&0.0);
        [value - reach, value + reach]
    };
    inputs.iter().enumerate().map(reach).collect()
}

impl KeratoconusModel {
    /// The verdict that values of this basis would get, for evaluation.
    pub fn verdict_on(&self, inputs: &[f64], basis: Basis) -> KeratoconusVerdict {
        self.verdict(&input_ranges(inputs, basis.doubt())).0
    }

    /// Tries each input alone at the ends of its range, and then all together. Independent doubts
    /// are not all at their worst at once, so together they reach an ellipsoid and not a corner.
    fn verdict(&self, ranges: &[[f64; 2]]) -> (KeratoconusVerdict, [f32; 2]) {
        let shifted = |shift: &dyn Fn(usize) -> f64| {
            let value = |(index, [low, high]): (usize, &[f64; 2])| {
                (low + high + shift(index) * (high - low)) / 2.0
            };
            self.probability(&ranges.iter().enumerate().map(value).collect::<Vec<_>>())
        };
        let ends = |input: usize| {
            [-1.0, 1.0].map(|end| shifted(&|it| if it == input { end } else { 0.0 }))
        };
        let alone: Vec<[f32; 2]> = (0..Field::PAPER_INPUTS).map(ends).collect();
        let effect = |input: usize| {
            alone
                .get(input)
                .map_or(0.0, |[low, high]| f64::from(high - low))
        };
        let total = (0..alone.len())
            .map(effect)
            .fold(f64::MIN_POSITIVE, f64::hypot);
        let together = [-1.0, 0.0, 1.0].map(|end| shifted(&|it| end * effect(it) / total));
        let probabilities = alone.iter().flatten().copied().chain(together);
        let [low, high] =
            probabilities.fold([1.0, 0.0], |[low, high], it| [it.min(low), it.max(high)]);
        let verdict = match (low >= self.threshold, high >= self.threshold) {
            (true, _) => KeratoconusVerdict::Suspect,
            (_, true) => KeratoconusVerdict::Borderline,
            _ => KeratoconusVerdict::NotSuspect,
        };
        (verdict, [low, high])
    }
}

impl History {
    fn qualifiers(&self) -> Result<Vec<Qualifier>, Refusal> {
        let pressure = self.pressure_mm_hg;
        if let Some(value) = pressure.filter(|it| !POSSIBLE_PRESSURE_MMHG.contains(it)) {
            return Err(bad_input(format!(
                "The pressure is {value}, which is outside physiology. Give it in mmHg."
            )));
        }
        let all = [
            (self.prior_surgery, Qualifier::PriorSurgery),
            (self.cross_linking, Qualifier::CrossLinking),
            (self.contact_lenses, Qualifier::ContactLenses),
            (
                pressure.is_some_and(|it| it < *USUAL_PRESSURE_MMHG.start()),
                Qualifier::LowPressure,
            ),
            (
                pressure.is_some_and(|it| it > *USUAL_PRESSURE_MMHG.end()),
                Qualifier::HighPressure,
            ),
            (self.fellow_eye_suspect, Qualifier::FellowEye),
        ];
        Ok(all.into_iter().filter(|it| it.0).map(|it| it.1).collect())
    }
}

/// A stand-in is shown as the HC radius that was given.
fn place(input: &Input, value: f64, range: [f64; 2], is_stand_in: bool) -> Placement {
    fn shown<const N: usize>(mut values: [f64; N], is_stand_in: bool) -> [f64; N] {
        if is_stand_in {
            values = values.map(swap_radius);
            values.reverse();
        }
        values
    }
    Placement {
        field: if is_stand_in {
            Field::HcRadiusMm
        } else {
            input.field
        },
        value: shown([value], is_stand_in)[0],
        range: shown(range, is_stand_in),
        normal: shown(input.normal.map(f64::from), is_stand_in),
        keratoconus: shown(input.keratoconus.map(f64::from), is_stand_in),
        beyond_training: range[1] < input.known[0].into() || range[0] > input.known[1].into(),
    }
}

fn missing(field: Field) -> Refusal {
    let wanted = match field {
        Field::MaxInverseRadius => format!(
            "HC radius ({}) or maximum inverse radius ({field})",
            Field::HcRadiusMm
        ),
        _ => format!("{} ({field})", field.name()),
    };
    bad_input(format!(
        "The {wanted} is missing. Give it as the device prints it."
    ))
}

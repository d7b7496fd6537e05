//! Writes a keratoconus pack's card from its cross-validation.

use kerascreen_screen::Refusal;
use kerascreen_screen::card::{Card, ClassResult, Section};
use kerascreen_screen::corvis::KeratoconusVerdict::{Borderline, NotSuspect, Suspect};
use kerascreen_screen::corvis::model::{KeratoconusModel, SMALLEST_TO_HC_RADIUS};
use kerascreen_screen::corvis::{Basis, Field, KeratoconusVerdict};

use super::crossed::{Crossed, FOLDS, Offset};
use super::training::{DECAY, EPOCHS, HIDDEN, OFFSETS, SPECIFICITY};
use super::{Design, Eye, Inputs, Stage};
use crate::stats::{Estimate, Scored, auc, auc_estimate};
use crate::too_little_data;
use crate::wording::{describe, section, share, table};

const CHANCE: f64 = 0.5;
/// Widens a 95% interval to one corrected for three classes: the ratio of the normal quantiles.
const FOR_THREE_CLASSES: f64 = 2.394 / 1.960;
const DISEASED: [Stage; 3] = [Stage::Keratoconus, Stage::Subclinical, Stage::FormeFruste];
const CBI_TERMS: [(Field, f64); 5] = [
    (Field::A1Velocity, -59.487),
    (Field::Arth, -0.027),
    (Field::SpA1, -0.092),
    (Field::DaRatio1mm, -27.169),
    (Field::DaRatio2mm, 5.472),
];
const UNCHANGED: Offset = &|_| {};

pub struct Results<'a> {
    pub inputs: &'a Inputs,
    pub design: Design,
    pub crossed: &'a Crossed<'a>,
    pub model: &'a KeratoconusModel,
}

impl Results<'_> {
    pub fn card_and_evidence(&self) -> Result<(Card, String), Refusal> {
        let scores = self.crossed.scores(UNCHANGED);
        let aucs = DISEASED.map(|stage| self.estimate(&scores, &[stage]));
        let beats_chance =
            |it: Estimate| it.value - FOR_THREE_CLASSES * (it.value - it.low) > CHANCE;
        let logistic = (self.crossed.logistic_scores())
            .filter(|_| beats_chance(aucs[0]))
            .ok_or_else(|| {
                too_little_data(
                    "In cross-validation the network did not beat chance on keratoconus. Check \
             the labels, or add eyes.",
                )
            })?;
        let class = |(stage, auc): (Stage, Estimate)| ClassResult {
            name: stage.name().into(),
            auc: auc.value,
            reported: beats_chance(auc),
        };
        let (eyes, [clinical, subclinical, forme_fruste]) =
            (self.inputs.eyes.len(), aucs.map(describe));
        let inputs = match self.design {
            Design::Paper => "A1 time, HC amplitude, CCT and HC radius",
            Design::Extended => "ten values that the device prints",
        };
        let card = Card {
            title: self.design.title().into(),
            summary: format!(
                "It screens for keratoconus from {inputs}. In {FOLDS}-fold \
                 cross-validation on {eyes} eyes from one source, its AUC against normal \
                 eyes was {clinical} for keratoconus, {subclinical} for subclinical and \
                 {forme_fruste} for forme fruste disease. \"Not suspect\" clears no eye \
                 for surgery without tomography."
            ),
            classes: DISEASED.into_iter().zip(aucs).map(class).collect(),
            sections: vec![
                self.discrimination(&scores, &logistic),
                self.verdicts(),
                self.offsets(),
                self.cataract(),
                stand_ins(),
                self.data(),
                self.method(),
                section("Limits", &self.inputs.provenance.limits, None),
            ],
        };
        let [clinical, subclinical, forme_fruste] = aucs.map(|it| it.value);
        let line = format!(
            "Cross-validated on the device's values for {eyes} eyes, and on no video: AUC \
             {clinical:.2} for keratoconus, {subclinical:.2} for subclinical and \
             {forme_fruste:.2} for forme fruste disease. False alarms on another clinic's \
             cataract eyes: {}.",
            self.cataract_share(Suspect)
        );
        Ok((card, line))
    }

    fn discrimination(&self, network: &[f32], logistic: &[f32]) -> Section {
        let by = |score: &dyn Fn(&Eye) -> f64| -> Vec<f32> {
            self.inputs.eyes.iter().map(|it| score(it) as f32).collect()
        };
        let value = |eye: &Eye, field| {
            eye.values[Field::INPUTS
                .iter()
                .position(|&it| it == field)
                .expect("it is an input")]
        };
        let thickness = by(&|eye| -value(eye, Field::CctUm));
        let cbi = by(&|eye| {
            CBI_TERMS
                .iter()
                .map(|&(field, weight)| weight * value(eye, field))
                .sum()
        });
        let row = |(name, scores): (&str, &[f32])| {
            let groups = DISEASED.chunks(1).chain([&DISEASED[..]]).map(|stages| {
                let Estimate { value, low, high } = self.estimate(scores, stages);
                format!("{value:.3} ({low:.2} to {high:.2})")
            });
            [name.to_owned()].into_iter().chain(groups).collect()
        };
        let rows = [
            ("This network", network),
            ("Logistic regression", logistic),
            ("Thickness alone", &thickness),
            ("CBI, five of its six terms", &cbi),
        ];
        let paragraphs = [
            "AUC against normal eyes, with no offset and 95% bootstrap intervals over \
             eyes. Logistic regression has the same inputs and test folds. CBI is the \
             Corvis Biomechanical Index, from a second-hand formula whose last term could \
             not be computed; it was not fitted on these eyes."
                .into(),
            "The paper (Tan et al.) reports 99.6% accuracy. That is the paper's figure, \
             for clinical keratoconus in its own patients, and not this model's."
                .into(),
        ];
        section(
            "Results",
            &paragraphs,
            table(
                &[
                    "Score",
                    "Keratoconus",
                    "Subclinical",
                    "Forme fruste",
                    "Any stage",
                ],
                rows.map(row).to_vec(),
            ),
        )
    }

    fn verdicts(&self) -> Section {
        let bases = [
            (Basis::Device, "device values"),
            (Basis::AssumedScale, "as if from an uncalibrated video"),
        ];
        let rows = (bases
            .into_iter()
            .take(if self.design == Design::Paper { 2 } else { 1 }))
        .flat_map(|(basis, name)| {
            Stage::ALL.map(|stage| {
                let shares = [Suspect, Borderline, NotSuspect].map(|it| {
                    share(
                        self.crossed.count(stage, basis, it, UNCHANGED),
                        self.size(stage),
                    )
                });
                [format!("{}, {name}", stage.name())]
                    .into_iter()
                    .chain(shares)
                    .collect()
            })
        });
        let paragraph = format!(
            "The threshold leaves {:.0}% of normal training eyes below it, and is set \
             again inside each fold. In this pack it is a probability of {:.2}. An eye is \
             suspect if it stays over the threshold for everything that its values might \
             really be, not suspect if it stays under, and otherwise borderline. \
             Probabilities assume this sample's mix, in which {:.0}% of eyes are \
             diseased. Shares have 95% Wilson intervals.",
            100.0 * SPECIFICITY,
            self.model.threshold,
            100.0 * (1.0 - self.size(Stage::Normal) as f64 / self.inputs.eyes.len() as f64),
        );
        section(
            "Threshold and verdicts",
            &[paragraph],
            table(
                &["Eyes", "Suspect", "Borderline", "Not suspect"],
                rows.collect(),
            ),
        )
    }

    fn offsets(&self) -> Section {
        let row = |name: String, offset: Offset| {
            let scores = self.crossed.scores(offset);
            let aucs = DISEASED.map(|stage| {
                format!(
                    "{:.3}",
                    auc(&self.against_normal(&scores, &[stage])).unwrap_or(f64::NAN)
                )
            });
            let percent = |stage, verdict| {
                format!(
                    "{:.0}%",
                    100.0 * self.crossed.count(stage, Basis::Device, verdict, offset) as f64
                        / self.size(stage) as f64
                )
            };
            let shares = [
                (Stage::Keratoconus, NotSuspect),
                (Stage::Subclinical, NotSuspect),
                (Stage::Normal, Suspect),
                (Stage::Normal, Borderline),
            ];
            [name]
                .into_iter()
                .chain(aucs)
                .chain(shares.map(|it| percent(it.0, it.1)))
                .collect()
        };
        let [time, amplitude, _, radius] = Basis::AssumedScale.doubt();
        let mut rows = vec![row("None".into(), UNCHANGED)];
        for (index, size) in [time, amplitude, 20.0, radius].into_iter().enumerate() {
            let field = Field::INPUTS[index];
            rows.extend([-size, size].map(|size| match field {
                Field::A1TimeMs | Field::CctUm => row(
                    format!("{} {size:+} {}", field.name(), field.unit()),
                    &|it| it[index] += size,
                ),
                _ => row(format!("{} {:+.0}%", field.name(), 100.0 * size), &|it| {
                    it[index] *= 1.0 + size
                }),
            }));
        }
        let paragraph = "Every test eye is shifted alike, as a wrong scale or another instrument would \
         shift it, and then judged as device values.";
        let columns = [
            "Offset",
            "AUC, keratoconus",
            "AUC, subclinical",
            "AUC, forme fruste",
            "Keratoconus missed",
            "Subclinical missed",
            "Normal called suspect",
            "Normal borderline",
        ];
        section(
            "Results under each offset",
            &[paragraph.into()],
            table(&columns, rows),
        )
    }

    /// How many of the cataract eyes get `verdict`.
    fn cataract_share(&self, verdict: KeratoconusVerdict) -> String {
        let (eyes, inputs) = (&self.inputs.cataract_eyes, &self.model.inputs);
        let values = eyes.iter().map(|eye| {
            inputs
                .iter()
                .map(|it| eye.input(it.field).unwrap_or(it.normal[2].into()))
                .collect::<Vec<_>>()
        });
        share(
            values
                .filter(|it| self.model.verdict_on(it, Basis::Device) == verdict)
                .count(),
            eyes.len(),
        )
    }

    fn cataract(&self) -> Section {
        let (eyes, inputs) = (&self.inputs.cataract_eyes, &self.model.inputs);
        let shares = [Suspect, Borderline, NotSuspect].map(|it| self.cataract_share(it));
        let lacking: Vec<_> = inputs
            .iter()
            .filter(|it| eyes.iter().any(|eye| eye.input(it.field).is_none()))
            .map(|it| it.field.name())
            .collect();
        let paragraph = format!(
            "Older eyes before cataract surgery, from another source and not trained on. \
             They have no labels, so every suspect eye counts as a false alarm. What the \
             table lacks ({}) was set to the normal median, so the result is only a \
             guide.",
            lacking.join(", ")
        );
        section(
            "False alarms on cataract eyes",
            &[paragraph],
            table(
                &["Suspect", "Borderline", "Not suspect"],
                vec![shares.to_vec()],
            ),
        )
    }

    fn data(&self) -> Section {
        let counts = Stage::ALL
            .map(|it| format!("{} {}", self.size(it), it.name()))
            .join(", ");
        let rows = self
            .inputs
            .provenance
            .sources
            .iter()
            .map(|it| it.to_vec())
            .collect();
        section(
            "Data",
            &[format!(
                "Eyes: {counts}. All three stages of disease are trained as one class."
            )],
            table(&["Table", "Source", "Terms"], rows),
        )
    }

    fn method(&self) -> Section {
        let [time, amplitude, thickness, radius] = OFFSETS;
        let paragraphs = [
            format!(
                "A {}-{}-1 network of tanh units, trained on squared error with weight \
                 decay {DECAY}. As in the paper, eight folds train, one validates and one \
                 tests. The validation fold chooses from {EPOCHS:?} epochs. The pack was \
                 then trained on all eyes for {}. The seed was {}.",
                self.model.inputs.len(),
                HIDDEN.map(|it| it.to_string()).join("-"),
                self.crossed.epochs(),
                self.inputs.seed
            ),
            format!(
                "In every epoch each eye is shifted at random, with standard deviations \
                 of {time} ms in A1 time, {:.0}% in amplitude, {thickness} µm in CCT and \
                 {:.0}% in radius, so that the network leans little on what a video \
                 cannot fix.",
                100.0 * amplitude,
                100.0 * radius
            ),
        ];
        section("Method", &paragraphs, None)
    }

    fn size(&self, stage: Stage) -> usize {
        self.inputs
            .eyes
            .iter()
            .filter(|it| it.stage == stage)
            .count()
    }

    fn against_normal(&self, scores: &[f32], stages: &[Stage]) -> Vec<Scored> {
        let eyes = scores
            .iter()
            .zip(&self.inputs.eyes)
            .filter(|(_, eye)| !eye.is_diseased() || stages.contains(&eye.stage));
        eyes.map(|(&score, eye)| (score, eye.is_diseased()))
            .collect()
    }

    fn estimate(&self, scores: &[f32], stages: &[Stage]) -> Estimate {
        let units: Vec<_> = self
            .against_normal(scores, stages)
            .into_iter()
            .map(|it| vec![it])
            .collect();
        auc_estimate(&units, self.inputs.seed).expect("every stage has eyes")
    }
}

fn stand_ins() -> Section {
    let paragraphs = [
        "The training table's thickness is the Pentacam's, and not the Corvis ST's. The \
         two differ by about 20 µm, in a direction that is not confirmed, so every \
         verdict must hold 20 µm either way."
            .into(),
        format!(
            "The table has the maximum inverse radius and no HC radius. An HC radius is \
         converted by taking the smallest radius as {SMALLEST_TO_HC_RADIUS} of it, which \
         is inferred from published means."
        ),
    ];
    section("Two inputs are stand-ins", &paragraphs, None)
}

//! The recipe of the keratoconus packs: the paper's network, and one with the device's further
//! values.

mod card;
mod crossed;
mod taught;
mod training;

use kerascreen_screen::corvis::model::{KeratoconusModel, Missed, PREPROCESSING};
use kerascreen_screen::corvis::table::Sheet;
use kerascreen_screen::corvis::{Basis, DeviceValues, Field, KeratoconusVerdict};
use kerascreen_screen::pack::{Pack, Task};
use kerascreen_screen::{Evidence, Refusal, RefusalCode};
use serde::Deserialize;

use crate::too_little_data;
use crossed::{Crossed, FOLDS};
pub use taught::{CLASSES, teach};
pub(crate) use taught::{stage_of, test};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Normal,
    Keratoconus,
    Subclinical,
    FormeFruste,
}

impl Stage {
    const ALL: [Self; 4] = [
        Self::Normal,
        Self::Keratoconus,
        Self::Subclinical,
        Self::FormeFruste,
    ];

    /// As the table's `label` column has it.
    fn name(self) -> &'static str {
        ["normal", "keratoconus", "subclinical", "forme-fruste"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Eye {
    pub stage: Stage,
    /// In the order of [`Field::INPUTS`].
    pub values: Vec<f64>,
}

impl Eye {
    fn is_diseased(&self) -> bool {
        self.stage != Stage::Normal
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Design {
    Paper,
    Extended,
}

impl Design {
    pub fn pack_name(self) -> &'static str {
        ["keratoconus", "keratoconus-extended"][self as usize]
    }

    fn title(self) -> &'static str {
        [
            "Keratoconus model, four values",
            "Keratoconus model, ten values",
        ][self as usize]
    }

    fn fields(self) -> &'static [Field] {
        &Field::INPUTS[..[Field::PAPER_INPUTS, Field::INPUTS.len()][self as usize]]
    }
}

/// What the card must say and no code can work out.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provenance {
    /// Each table's name, source and terms.
    pub sources: Vec<[String; 3]>,
    pub limits: Vec<String>,
}

pub struct Inputs {
    pub eyes: Vec<Eye>,
    /// Eyes from another clinic that are presumed free of keratoconus. They may lack some values.
    pub cataract_eyes: Vec<DeviceValues>,
    pub provenance: Provenance,
    pub seed: u64,
}

/// Reads a table that has a `label` and all ten values for each eye.
pub fn read_labelled(table: &[u8]) -> Result<Vec<Eye>, Refusal> {
    let sheet = Sheet::read(table)?;
    let labels = sheet.table.column("label")?;
    let eyes = sheet.table.rows.iter().map(|row| {
        let refuse = |reason: String| {
            Refusal::new(
                RefusalCode::BadInput,
                format!("Line {}: {reason}", row.line),
            )
        };
        let label = sheet.table.cell(row, labels).unwrap_or_default();
        let stage = (Stage::ALL
            .into_iter()
            .find(|it| it.name().eq_ignore_ascii_case(label)))
        .ok_or_else(|| {
            refuse(format!(
                "The label is \"{label}\". Use {}.",
                Stage::ALL.map(Stage::name).join(", ")
            ))
        })?;
        let given = sheet.values(row).map_err(|it| refuse(it.message))?;
        let values = Field::INPUTS.iter().map(|&it| {
            given
                .input(it)
                .ok_or_else(|| refuse(format!("The {} is missing.", it.name())))
        });
        Ok(Eye {
            stage,
            values: values.collect::<Result<_, _>>()?,
        })
    });
    eyes.collect()
}

pub fn read_unlabelled(table: &[u8]) -> Result<Vec<DeviceValues>, Refusal> {
    let sheet = Sheet::read(table)?;
    sheet
        .table
        .rows
        .iter()
        .map(|row| sheet.values(row))
        .collect()
}

/// Cross-validates the design, fits it on all eyes, and writes its card.
pub fn fit(inputs: &Inputs, design: Design) -> Result<Pack, Refusal> {
    let count = |stage| inputs.eyes.iter().filter(|it| it.stage == stage).count();
    if let Some(stage) = Stage::ALL.into_iter().find(|&it| count(it) < FOLDS) {
        return Err(too_little_data(format!(
            "There are {} {} eyes. Each label needs {FOLDS} or more.",
            count(stage),
            stage.name()
        )));
    }
    let crossed = Crossed::new(&inputs.eyes, design.fields(), inputs.seed);
    let missed = |stage| {
        [
            crossed.count(
                stage,
                Basis::Device,
                KeratoconusVerdict::NotSuspect,
                &|_| {},
            ),
            count(stage),
        ]
    };
    let model = KeratoconusModel {
        missed: Missed {
            subclinical: missed(Stage::Subclinical),
            forme_fruste: missed(Stage::FormeFruste),
        },
        ..crossed.fit_all()
    };
    let (card, line) = card::Results {
        inputs,
        design,
        crossed: &crossed,
        model: &model,
    }
    .card_and_evidence()?;
    let task = Task::Keratoconus(model);
    Ok(Pack {
        evidence: Evidence {
            pack: design.pack_name().into(),
            version: task.fingerprint(),
            line,
        },
        card,
        classes: vec!["normal".into(), "keratoconus of any stage".into()],
        backbone_sha256: None,
        networks: Vec::new(),
        preprocessing: PREPROCESSING,
        task,
        onnx: None,
        demonstration: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// Diseased eyes are thinner by `gap` standard deviations, and otherwise alike.
    fn drawn(gap: f32) -> Inputs {
        let mut random = Random::new(3, 0);
        let typical = [7.5, 1.1, 540.0, 0.17, 1.5, 4.0, 8.4, 570.0, 118.0, 0.15];
        let eyes = (0..120).map(|index| {
            let stage = Stage::ALL[(index % 6_usize).saturating_sub(2)];
            let mut values: Vec<f64> = typical
                .iter()
                .map(|it| it * f64::from(1.0 + random.normal(0.05)))
                .collect();
            values[2] -= if stage == Stage::Normal {
                0.0
            } else {
                f64::from(27.0 * gap)
            };
            Eye { stage, values }
        });
        Inputs {
            eyes: eyes.collect(),
            cataract_eyes: Vec::new(),
            provenance: Provenance::default(),
            seed: 1,
        }
    }

    #[test]
    fn a_planted_signal_is_found_and_the_same_seed_gives_the_same_pack() {
        let pack = fit(&drawn(3.0), Design::Paper).unwrap();
        assert!(
            pack.card
                .classes
                .iter()
                .all(|it| it.auc > 0.93 && it.reported),
            "{:?}",
            pack.card.classes
        );
        assert_eq!(
            Pack::from_bytes(&pack.to_bytes()).unwrap(),
            fit(&drawn(3.0), Design::Paper).unwrap()
        );
    }

    /// Four values and two stages, as a clinic is most likely to have them.
    fn clinic_table(gap: f32) -> String {
        let eyes = drawn(gap)
            .eyes
            .into_iter()
            .enumerate()
            .map(|(index, Eye { stage, values })| {
                let label = if stage == Stage::Normal {
                    "Normal"
                } else {
                    "KC"
                };
                let [time, amplitude, thickness, inverse] = values[..4].try_into().unwrap();
                let radius: f64 = 1.3 / inverse;
                format!(
                    "{},{label},{time},{amplitude},{thickness},{radius}\n",
                    index / 2
                )
            });
        "Patient ID,Diagnosis,A1 Time [ms],Def. Amp. Max [mm],CCT,Radius [mm]\n".to_owned()
            + &eyes.collect::<String>()
    }

    #[test]
    fn a_clinics_table_teaches_only_with_a_signal_and_its_columns() {
        let taught = |gap, all_values| {
            let choices = crate::teach::Choices {
                all_values,
                ..Default::default()
            };
            teach(clinic_table(gap).as_bytes(), &choices, &|_| {}).map(|it| it.pack)
        };
        let pack = Pack::from_bytes(&taught(3.0, false).unwrap().to_bytes()).unwrap();
        assert!(pack.check_tested().is_ok() && pack.card.classes[1].auc > 0.93);
        assert!(pack.evidence.line.contains("120 eyes of 60 patients"));
        assert!(taught(0.0, false).unwrap().check_tested().is_err());
        assert!(taught(3.0, true).unwrap_err().message.contains("no column"));
    }

    #[test]
    fn noise_gives_no_pack() {
        assert_eq!(
            fit(&drawn(0.0), Design::Extended).unwrap_err().code,
            RefusalCode::TooLittleData
        );
    }
}

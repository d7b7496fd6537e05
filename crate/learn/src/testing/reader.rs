//! A reader's answers to the same photos or eyes, from a table.

use std::collections::BTreeMap;

use kerascreen_formats::table::folded;
use kerascreen_screen::Refusal;
use kerascreen_screen::library::PackRole;

use super::Tested;
use crate::evaluation::{Outcome, Prediction};
use crate::keratoconus::{self, Stage};
use crate::signs;
use crate::tables::{at_line, bad_input, key, read_table};
use crate::teach::PhotoTask;
use crate::wording::section;

const WHICH: &str = "file filename filepath path image photo name id case caseid eyeid line patient patientid 文件 文件名 编号";
const ANSWER: &str = "answer reader impression diagnosis label 诊断";
const ADVICE: &str = "A reader's table needs the columns file (or id) and answer.";
const UNSURE: [&str; 5] = ["unsure", "uncertain", "borderline", "dontknow", "不确定"];

/// Each answer's line, the photo or eye that it names, and its class. `None` is "unsure".
pub struct Answers(Vec<(usize, String, Option<&'static str>)>);

impl Answers {
    pub fn read(role: PackRole, table: &[u8]) -> Result<Self, Refusal> {
        let sheet = read_table(table, ANSWER, ADVICE)?;
        let which = Some(sheet.column(WHICH)?.ok_or_else(|| bad_input(ADVICE))?);
        let (column, mut answers) = (sheet.column(ANSWER)?, Vec::new());
        for row in &sheet.rows {
            if let (Some(name), Some(cell)) = (sheet.cell(row, which), sheet.cell(row, column)) {
                let answer = answer(role, cell).map_err(|it| at_line(row.line, &it))?;
                answers.push((row.line, name.into(), answer));
            }
        }
        Ok(Self(answers))
    }
}

fn answer(role: PackRole, cell: &str) -> Result<Option<&'static str>, String> {
    if UNSURE.contains(&&*key(cell)) {
        return Ok(None);
    }
    let by = |task: PhotoTask| (task.guess(cell).ok(), task.classes());
    let (class, classes) = match role {
        PackRole::Lesion => by(PhotoTask::Lesion),
        PackRole::Cause | PackRole::FollowUp => by(PhotoTask::Cause),
        PackRole::Signs => {
            let class = signs::class_of(cell).and_then(Result::ok);
            (class.map(|it| signs::CLASSES[it]), &signs::CLASSES[..])
        }
        PackRole::Keratoconus | PackRole::KeratoconusExtended => {
            let class = keratoconus::stage_of(cell).map(|it| usize::from(it != Stage::Normal));
            (
                class.map(|it| keratoconus::CLASSES[it]),
                &keratoconus::CLASSES[..],
            )
        }
    };
    (class.map(Some)).ok_or_else(|| {
        format!(
            "The answer \"{cell}\" is not known. Use {} or unsure.",
            classes.join(", ")
        )
    })
}

impl Tested {
    /// The reader's results on those of this test's rows that they answered.
    pub fn reader(&self, given: &Answers) -> Result<Self, Refusal> {
        let (by_ending, mut trial) = (endings(&self.outcome.names), self.outcome.trial.clone());
        let (mut answers, mut strays) = (BTreeMap::new(), 0);
        for (line, name, class) in &given.0 {
            // A reader may name a class that neither the pack nor the labels have.
            let answer = class.map(|class| {
                trial
                    .classes
                    .iter()
                    .position(|it| it == class)
                    .unwrap_or_else(|| {
                        trial.classes.push(class.into());
                        trial.classes.len() - 1
                    })
            });
            let problem = match find(&by_ending, name) {
                [] => {
                    strays += 1;
                    continue;
                }
                &[index] if answers.insert(index, answer).is_none_or(|it| it == answer) => continue,
                [_] => "has two different answers. Keep one.",
                _ => "could be several photos. Give its folder too.",
            };
            return Err(at_line(*line, &format!("\"{name}\" {problem}")));
        }
        if answers.is_empty() {
            return Err(bad_input(format!(
                "No answer is for one of the tested {}. Name each as in \"{}\".",
                trial.unit.plural(),
                self.outcome.names[0]
            )));
        }

        let classes = trial.classes.len();
        let row = |(&index, &answer): (&usize, &Option<usize>)| Prediction {
            probabilities: (0..classes)
                .map(|class| answer.map_or(1.0 / classes as f32, |it| f32::from(it == class)))
                .collect(),
            answer,
            ..self.outcome.trial.rows[index]
        };
        trial.rows = answers.iter().map(row).collect();
        let note = format!(
            "The reader's answers that matched nothing tested, and were left out: {strays}."
        );
        Ok(Self {
            outcome: Outcome {
                trial,
                names: answers
                    .keys()
                    .map(|&it| self.outcome.names[it].clone())
                    .collect(),
                features: Vec::new(),
            },
            name: "The reader".into(),
            role: self.role,
            evidence: None,
            data: section("Data", &[note], None),
        })
    }
}

type Endings = BTreeMap<String, Vec<usize>>;

/// Every way to name each row: any end of its path, with or without the extension.
fn endings(names: &[String]) -> Endings {
    let mut rows = Endings::new();
    for (index, name) in names.iter().enumerate() {
        for tail in tails(name) {
            let stem = tail.rsplit_once('.').map(|it| it.0.to_owned());
            for ending in stem.into_iter().chain([tail]) {
                rows.entry(ending).or_default().push(index);
            }
        }
    }
    rows
}

/// The reader's path may start higher up than the test's, but must not differ from it.
fn find<'a>(endings: &'a Endings, name: &str) -> &'a [usize] {
    let folders = usize::from(name.contains(['/', '\\']));
    let tails = tails(name);
    let mut long_enough = tails.iter().filter(|it| it.matches('/').count() >= folders);
    long_enough
        .find_map(|it| endings.get(it))
        .map_or(&[], Vec::as_slice)
}

/// The longest first, in lower case.
fn tails(path: &str) -> Vec<String> {
    let path = folded(path);
    let parts: Vec<&str> = path
        .split(['/', '\\'])
        .filter(|it| !it.is_empty())
        .collect();
    (0..parts.len())
        .map(|from| parts[from..].join("/"))
        .collect()
}

//! The card and the evidence line of a pack taught from photos.

use std::collections::BTreeSet;

use kerascreen_screen::Evidence;
use kerascreen_screen::card::{Card, Section};
use kerascreen_screen::pack::{Network, Pack, Task};
use kerascreen_screen::photo::PREPROCESSING;
use kerascreen_screen::photo::sample::VIEWS;

use super::cohort::Omission;
use super::folds::Split;
use super::{Choices, Cohort, Layout, PatientSource, Taught};
use crate::evaluation::{Evaluation, Outcome};
use crate::wording::{section, table};

const FIGSHARE: &str = "The folders are laid out as in the Infectious Keratitis Dataset Based on \
    Multimodal Slit-Lamp Images (doi:10.6084/m9.figshare.28578860.v1, CC BY 4.0), whose authors \
    gave its labels.";

pub(crate) const ONE_SITE: &str = "It was not tested at another site. Expect worse results from \
    another instrument or clinic, and test it there first.";

/// What only the recipe can say of itself.
pub struct Account<'a> {
    pub task: &'a str,
    /// Unless the user gives one.
    pub title: &'a str,
    pub method: Vec<String>,
    pub limits: Vec<String>,
    pub split: &'a Split,
    /// They follow the results that every card has.
    pub results: Vec<Section>,
    /// The network learned elsewhere, and was only calibrated and tested here.
    pub is_brought: bool,
}

/// `networks` are those of `gate` that the task reads.
pub fn finish(
    cohort: &Cohort,
    outcome: Outcome,
    account: Account,
    task: Task,
    gate: &Pack,
    networks: &[Network],
) -> Taught {
    let evaluation = outcome.trial.evaluate();
    let line = evidence_line(cohort, &outcome, &evaluation, &account);
    let mut sections = vec![data(cohort)];
    sections.extend(evaluation.sections);
    sections.extend(account.results.clone());
    sections.extend([method(&account), limits(cohort, &account)]);
    let origin = if account.is_brought { "own" } else { "taught" };
    let version = task.fingerprint();
    let pack = Pack {
        card: Card {
            title: given(&cohort.choices.title).unwrap_or(account.title).into(),
            summary: line.clone(),
            classes: evaluation.classes,
            sections,
        },
        evidence: Evidence {
            pack: format!("{origin}-{}", account.task),
            version,
            line,
        },
        classes: outcome.trial.classes.clone(),
        backbone_sha256: gate.backbone_sha256.clone(),
        networks: networks.into(),
        preprocessing: PREPROCESSING,
        task,
        onnx: None,
        demonstration: None,
    };
    Taught { pack, outcome }
}

pub(crate) fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|it| !it.is_empty())
}

fn lacks_ids(cohort: &Cohort) -> usize {
    let photos = cohort.photos.iter();
    photos.filter(|it| it.entry.patient.is_none()).count()
}

fn evidence_line(
    cohort: &Cohort,
    outcome: &Outcome,
    evaluation: &Evaluation,
    Account {
        split, is_brought, ..
    }: &Account,
) -> String {
    let verb = if *is_brought { "Tested" } else { "Taught" };
    let rows = &outcome.trial.rows;
    let patients = rows.iter().map(|it| it.patient).collect::<BTreeSet<_>>();
    let rows = format!("{} {}", rows.len(), outcome.trial.unit.plural());
    let has_ids = cohort.patient_source != PatientSource::None;
    let taught = if has_ids {
        format!("{verb} on {rows} of {} patients", patients.len())
    } else {
        format!("{verb} on {rows}")
    };
    let tested = match (split.by_site, has_ids) {
        (true, _) => "sites left out",
        (false, true) => "patients left out",
        (false, false) => "photos left out",
    };
    let reported = evaluation.classes.iter().filter(|it| it.reported);
    let aucs = reported.map(|it| it.auc);
    let range = aucs.clone().reduce(f64::min).zip(aucs.reduce(f64::max));
    let result = match range.map(|(low, high)| (format!("{low:.2}"), format!("{high:.2}"))) {
        None => format!("no class passed the test on {tested}"),
        Some((low, high)) if low == high => format!("AUC {low} on {tested}"),
        Some((low, high)) => format!("AUC {low} to {high} by class, on {tested}"),
    };
    let caution = if has_ids {
        ""
    } else {
        " Without patient ids, this may be inflated."
    };
    format!("{taught}: {result}.{caution}")
}

pub(crate) fn source_of(choices: &Choices) -> String {
    match given(&choices.source) {
        Some(source) => {
            format!("Source and terms, as the person who taught it gave them: {source}")
        }
        None => "The person who taught it did not state the source or the terms.".into(),
    }
}

fn data(cohort: &Cohort) -> Section {
    let source = match (given(&cohort.choices.source), cohort.layout) {
        (None, Layout::Figshare) => FIGSHARE.into(),
        _ => source_of(cohort.choices),
    };
    let mut section = counts(cohort);
    section.paragraphs.insert(0, source);
    section
}

pub(crate) fn counts(cohort: &Cohort) -> Section {
    let patients = match cohort.patient_source {
        PatientSource::Table => "Patients are as the table gave them.",
        PatientSource::Folders => "Patients were inferred from the folders.",
        PatientSource::Names => "Patients were inferred from the files' names.",
        PatientSource::None => "There were no patient ids, so each photo counts as a patient.",
    };
    let mut paragraphs = vec![patients.into()];
    paragraphs.extend(cohort.left_out.iter().map(|(omission, count)| {
        let reason = match omission {
            Omission::Unmapped => "whose label had no class",
            Omission::Refused => "that the gate refused",
            Omission::Copy => "that were copies of another",
            Omission::Conflict => "that were one picture with different labels",
            Omission::RareClass => "of a class with too few patients to fit",
            Omission::Unpaired => "that were not one of a pair from a patient's first two visits",
        };
        format!("Photos left out {reason}: {count}.")
    }));
    let row = |(class, &name): (usize, &&str)| {
        let photos = cohort.units.iter().filter(|it| it.class == class).count();
        vec![
            name.into(),
            photos.to_string(),
            cohort.patients_of(class).to_string(),
        ]
    };
    let rows = cohort.classes.iter().enumerate().map(row).collect();
    section(
        "Data",
        &paragraphs,
        table(&["Class", "Photos", "Patients"], rows),
    )
}

fn method(account: &Account) -> Section {
    if account.is_brought {
        return section("Method", &account.method, None);
    }
    let whole = if account.split.by_site {
        "sites"
    } else {
        "patients"
    };
    let testing = format!(
        "Every result is from {} folds of whole {whole}, each tested by a model that had not seen \
         it. That model's penalty, calibration and thresholds came from a second split inside its \
         own training data. The pack is then fitted in the same way on everything. Each photo \
         teaches in {VIEWS} views, which stay in one fold, and is tested as it is.",
        account.split.folds.len()
    );
    section("Method", &[&account.method[..], &[testing]].concat(), None)
}

fn limits(cohort: &Cohort, account: &Account) -> Section {
    let mut limits = account.limits.clone();
    if lacks_ids(cohort) > 0 {
        limits.push(format!(
            "Results may be inflated: {} of {} photos had no patient id, so one eye may have been \
             both learned from and tested.",
            lacks_ids(cohort),
            cohort.photos.len()
        ));
    }
    if !account.split.by_site {
        limits.push(ONE_SITE.into());
    }
    section("Limits", &limits, None)
}

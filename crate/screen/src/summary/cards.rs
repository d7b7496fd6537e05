//! The cards of the published rules, which have no pack file.

use super::sources;
use crate::card::{Card, Section, Table};
use crate::signs::{COHORT_SHARE, CUT_OFF, INTERCEPT, PUBLISHED, WEIGHTS};

/// The card of the rule that an `Evidence` names.
pub fn card(pack: &str) -> Option<Card> {
    let (title, summary, sections) = match pack {
        PUBLISHED => (
            "Fungal signs score",
            "A published logistic score for eyes already judged infectious. KeraScreen has not tested it on patients.",
            signs_sections(),
        ),
        "1-2-3-act" => (
            "1-2-3-ACT severity rule",
            "An ulcer is potentially sight-threatening, and the rule calls for a culture, if any one criterion is met.",
            vec![
                section(
                    "Criteria",
                    &[
                        "1: anterior chamber cells 1+ or more.",
                        "2: an infiltrate of 2 mm or more, or two or more adjacent lesions.",
                        "3: the infiltrate's edge within 3 mm of the corneal centre.",
                        "KeraScreen counts a hypopyon as cells, and satellite lesions as adjacent lesions. Both are inferred.",
                    ],
                ),
                section(
                    "Source",
                    &[
                        sources::ONE_TWO_THREE,
                        "KeraScreen has not tested it on patients.",
                    ],
                ),
            ],
        ),
        "medication-reader" => (
            "Medication reader",
            "Fixed rules and one table of medicines, for prescriptions in US, UK, Indian and Chinese styles.",
            vec![section(
                "Limits",
                &[
                    "The table and the test prescriptions are model-written. Neither was checked against a formulary or real records.",
                    "A brand can hold other ingredients in another country. Check the bottle.",
                    "It checks no dose, interaction or resistance.",
                ],
            )],
        ),
        _ => return None,
    };
    Some(Card {
        title: title.into(),
        summary: summary.into(),
        classes: Vec::new(),
        sections,
    })
}

fn signs_sections() -> Vec<Section> {
    let table = Table {
        columns: vec!["Sign".into(), "Log-odds when present".into()],
        rows: WEIGHTS
            .iter()
            .map(|(sign, weight)| vec![sign.name().into(), format!("{weight:+.3}")])
            .collect(),
    };
    let formula = format!(
        "The log-odds start at {INTERCEPT}. Fungus is suspected above a probability of {CUT_OFF}."
    );
    let prior = format!(
        "{:.0}% of the eyes that it was fitted on were fungal. A local share moves the prior by Bayes' rule, which assumes that the signs look the same in your patients. That is untested.",
        100.0 * COHORT_SHARE
    );
    vec![
        Section {
            table: Some(table),
            ..section("Formula", &[&formula])
        },
        section(
            "The paper's results",
            &[
                "\"Development and multi-center validation of machine learning model for early detection of fungal keratitis\", Beijing Tongren Hospital.",
                "Fitted on 1,047 eyes. In 420 patients at seven other centres in China, sensitivity was 0.907 (95% interval 0.774 to 1) and specificity 0.899 (0.750 to 1). The raters were trained cornea specialists, and mixed infections were left out.",
            ],
        ),
        section(
            "Blind spots",
            &[
                "It calls almost every ulcer without vessels fungal, a dense infiltrate with hypopyon included. Its patients came after three weeks on average, by when 93% of the non-fungal eyes had vessels.",
                "Vessels alone can pull a feathery ulcer below the cut-off.",
                "The paper calls endothelial plaque strongly associated, but its printed formula has no term for it.",
                &prior,
            ],
        ),
    ]
}

fn section(heading: &str, paragraphs: &[&str]) -> Section {
    let paragraphs = paragraphs.iter().map(|&it| it.into()).collect();
    Section {
        heading: heading.into(),
        paragraphs,
        table: None,
        figures: Vec::new(),
    }
}

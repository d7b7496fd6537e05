use kerascreen_screen::card::Card;
use kerascreen_screen::exam::{Entry, PERCENT};
use kerascreen_screen::follow_up::{self, FollowUpFinding};
use kerascreen_screen::medication::{self, Corrections, Medication};
use kerascreen_screen::signs::{self, Score, Signs, SignsFinding};
use kerascreen_screen::summary::{self, Case, CaseSummary};
use kerascreen_screen::{Refusal, RefusalCode};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::Result;
use crate::photo::Pack;
use crate::picture::Picture;

/// The published signs score, or a pack's.
#[wasm_bindgen]
pub struct SignsScore(pub(crate) Score);

#[wasm_bindgen]
impl SignsScore {
    pub fn published() -> Self {
        Self(Score::default())
    }

    pub fn taught(pack: &Pack) -> Result<Self> {
        Ok(Self(Score::try_from(&*pack.0)?))
    }

    #[wasm_bindgen(js_name = toJson)]
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    pub fn score(
        &self,
        signs: Ts<Signs>,
        local_percent: Option<Ts<Entry>>,
    ) -> Result<Ts<SignsFinding>> {
        let entry = local_percent.map(|it| it.to_rust()).transpose()?;
        let percent = (entry.map_or(Ok(None), |it| it.read(&PERCENT)))
            .map_err(|advice| Refusal::new(RefusalCode::BadInput, advice))?;
        Ok(signs::score_with(&self.0, &signs.to_rust()?, percent).into_ts()?)
    }
}

#[wasm_bindgen(js_name = parseMedication)]
pub fn parse_medication(text: &str, corrections: Ts<Corrections>) -> Result<Ts<Medication>> {
    Ok(medication::parse(text, &corrections.to_rust()?)?.into_ts()?)
}

#[wasm_bindgen(js_name = analyzeFollowUp)]
pub fn analyze_follow_up(
    same_photo: bool,
    medication: &str,
    days: f64,
    corrections: Ts<Corrections>,
) -> Result<Ts<FollowUpFinding>> {
    Ok(follow_up::analyze(same_photo, medication, days, &corrections.to_rust()?)?.into_ts()?)
}

#[wasm_bindgen(js_name = summarizeCase)]
pub fn summarize_case(entered: Ts<Case>, score: &SignsScore) -> Result<Ts<CaseSummary>> {
    Ok(summary::summarize_with(&score.0, &entered.to_rust()?)?.into_ts()?)
}

#[wasm_bindgen(js_name = ruleCard)]
pub fn rule_card(pack: &str) -> Result<Option<Ts<Card>>> {
    Ok(summary::card(pack).map(|card| card.into_ts()).transpose()?)
}

#[wasm_bindgen]
pub struct Fingerprint(follow_up::Fingerprint);

#[wasm_bindgen]
impl Fingerprint {
    #[wasm_bindgen(constructor)]
    pub fn new(picture: Picture) -> Self {
        Self(follow_up::Fingerprint::of(&picture.0))
    }

    pub fn matches(&self, other: &Self) -> bool {
        self.0.matches(&other.0)
    }
}

//! The one shape that every finding has in a report.

use serde::Serialize;

use crate::case::FileId;
use crate::{Evidence, Refusal};

/// In the order in which a report gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    Examination,
    Severity,
    FungalSigns,
    Lesion,
    Cause,
    Medication,
    FollowUp,
    FollowUpCause,
    Keratoconus,
}

/// There is none for "healthy".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    Alert,
    Caution,
    Neutral,
    Refused,
    Pending,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Finding {
    pub kind: FindingKind,
    pub title: &'static str,
    /// The input that it is from, where the eye may have several.
    pub source: Option<String>,
    /// That input's first file.
    pub file: Option<FileId>,
    /// Of the visit or the exam, where it is known.
    pub date: Option<String>,
    pub verdict: Option<String>,
    /// The verdict in words that are safe to read alone. A mere record of entries has none.
    pub headline: Option<String>,
    pub tone: Tone,
    /// Only these and `source` may hold what a user typed.
    pub values: Vec<Value>,
    pub cautions: Vec<String>,
    pub evidence: Option<Evidence>,
    pub demonstration: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Value {
    pub name: String,
    pub shown: String,
    /// Whether `shown` is the user's own text, which no view may translate.
    pub quoted: bool,
    #[serde(skip)]
    pub(super) amount: Option<Amount>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Amount {
    /// The same number twice, unless only its bounds are known.
    pub range: [f64; 2],
    pub ucum: &'static str,
}

impl Finding {
    pub(super) fn new(kind: FindingKind) -> Self {
        Self {
            kind,
            title: match kind {
                FindingKind::Examination => "Examination and history",
                FindingKind::Severity => "Severity (1-2-3-ACT)",
                FindingKind::FungalSigns => "Fungal signs",
                FindingKind::Lesion => "Corneal lesion",
                FindingKind::Cause => "Cause, from the photos",
                FindingKind::Medication => "Medication",
                FindingKind::FollowUp => "Change between visits",
                FindingKind::FollowUpCause => "Cause, from two visits",
                FindingKind::Keratoconus => "Keratoconus",
            },
            source: None,
            file: None,
            date: None,
            verdict: None,
            headline: None,
            tone: Tone::Neutral,
            values: Vec::new(),
            cautions: Vec::new(),
            evidence: None,
            demonstration: false,
        }
    }

    pub(super) fn decided(
        self,
        verdict: impl Serialize,
        (tone, headline): (Tone, &str),
        evidence: &Evidence,
    ) -> Self {
        Self {
            verdict: Some(code(verdict)),
            headline: Some(headline.into()),
            tone,
            evidence: Some(evidence.clone()),
            ..self
        }
    }

    /// Refused, or else still being analysed.
    pub(super) fn undecided(self, refusal: Option<&Refusal>) -> Self {
        let (tone, headline) = match refusal {
            Some(_) => (Tone::Refused, "Cannot assess"),
            None => (Tone::Pending, "Not analysed yet"),
        };
        Self {
            headline: Some(headline.into()),
            tone,
            cautions: Vec::from_iter(refusal.map(|it| it.message.clone())),
            ..self
        }
    }

    /// Its title, with its input and date.
    pub(super) fn label(&self) -> String {
        let about: Vec<&str> = (self.source.iter().chain(&self.date).map(String::as_str)).collect();
        match about.join(", ") {
            about if about.is_empty() => self.title.into(),
            about => format!("{} ({about})", self.title),
        }
    }
}

impl Value {
    /// Blank text is no value.
    pub(super) fn text(name: &str, text: &str) -> Option<Self> {
        let shown = one_line(text);
        (!shown.is_empty()).then(|| Self {
            name: name.into(),
            shown,
            quoted: false,
            amount: None,
        })
    }

    pub(super) fn quote(name: &str, text: &str) -> Option<Self> {
        Self::text(name, text).map(|it| Self { quoted: true, ..it })
    }

    pub(super) fn number(name: &str, shown: String, range: [f64; 2], ucum: &'static str) -> Self {
        Self {
            name: name.into(),
            shown,
            quoted: false,
            amount: Some(Amount { range, ucum }),
        }
    }

    pub(super) fn millimetres(name: &str, mm: f64) -> Self {
        Self::number(name, format!("{mm} mm"), [mm; 2], "mm")
    }

    pub(super) fn days(name: &str, days: f64) -> Self {
        Self::number(name, days.to_string(), [days; 2], "d")
    }

    pub(super) fn probability(name: &str, range: [f32; 2]) -> Self {
        let shown = span(range.map(percent));
        Self::number(name, shown, range.map(f64::from), "1")
    }
}

/// Never 0% or 100%: no model is that sure.
pub(super) fn percent(probability: f32) -> String {
    match probability {
        ..0.01 => "<1%".into(),
        ..=0.99 => format!("{}%", (100.0 * probability).round()),
        _ => ">99%".into(),
    }
}

pub(super) fn span([low, high]: [String; 2]) -> String {
    if low == high {
        low
    } else {
        format!("{low} to {high}")
    }
}

/// The name that the API gives to a variant.
pub(super) fn code(variant: impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(code)) => code,
        _ => String::new(),
    }
}

/// That name as words: `dryTexture` is "dry texture".
pub(super) fn words(variant: impl Serialize) -> String {
    let mut words = String::new();
    for letter in code(variant).chars() {
        words.extend((letter.is_uppercase() || letter == '-').then_some(' '));
        words.extend((letter != '-').then(|| letter.to_ascii_lowercase()));
    }
    words
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().map(|it| it.to_ascii_uppercase());
    first.into_iter().chain(letters).collect()
}

/// So that what a user typed cannot pass for a line of the report.
pub(super) fn one_line(text: &str) -> String {
    let parts = text.split(|it: char| it.is_whitespace() || it.is_control());
    let parts: Vec<&str> = parts.filter(|it| !it.is_empty()).collect();
    parts.join(" ")
}

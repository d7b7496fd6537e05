//! From the labels that clinics write to a task's classes.

use kerascreen_screen::cause::{self, AMEBIC, BACTERIAL, FUNGAL, NON_INFECTIOUS, OTHER, VIRAL};
use serde::{Deserialize, Serialize};

pub const CLEAR: &str = "clear";
pub const LESION: &str = "lesion";

/// The tasks that learn from photos.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum PhotoTask {
    Lesion,
    Cause,
    FollowUp,
}

/// Why a label is left out until the user says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum LabelNote {
    Mixed,
    NoGrowth,
    /// Not recognised, doubtful, or no class of this task.
    Unknown,
}

const MIXED: &str = "mixed";
const NO_GROWTH: &str = "no-growth";
const NEGATED: &str = "negated";
const DOUBTED: &str = "doubted";

/// A meaning's cues, separated by bars. A cue is whole words, or a word's beginning if it ends
/// with a star. Each match is taken out of the label before later cues are tried, which is how
/// "non infectious" escapes the rule for "non".
const CUES: [(&str, &str); 12] = [
    (
        NO_GROWTH,
        "no growth|nogrowth|culture negative|negative culture|cx neg*|smear negative|no organism*|\
         nsg|ng|无生长|未生长|培养阴性",
    ),
    (
        NON_INFECTIOUS,
        "non infect*|noninfect*|nik|sterile keratitis|sterile infiltrat*|marginal|mooren*|\
         peripheral ulcerative|puk|neurotrophic|exposure|autoimmune|shield ulcer*|非感染性|非感染",
    ),
    (
        CLEAR,
        "no lesion*|non lesion*|not seen|normal*|healthy|clear|control*|正常",
    ),
    (MIXED, "mixed|polymicrobial|coinfect*|co infect*|混合"),
    (
        BACTERIAL,
        "bacteri*|bk|gram positive|gram negative|gram pos|gram neg|gpc|gnb|gnr|pseudomon*|\
         aeruginosa|staph*|aureus|epidermidis|mrsa|mssa|cons|coagulase negative|strep*|\
         pneumococc*|pneumoniae|morax*|serratia|nocardi*|non tuberculous|mycobacteri*|\
         corynebacteri*|cutibacteri*|propionibacteri*|haemophilus|hemophilus|klebsiella|proteus|\
         escherichia|e coli|enterobacter*|enterococc*|acinetobacter|neisseria|gonococc*|bacillus|\
         细菌|假单胞菌|葡萄球菌|链球菌|杆菌",
    ),
    (
        FUNGAL,
        "fung*|fk|mycotic|keratomycos*|fusari*|aspergill*|candida*|curvularia|alternaria|\
         bipolaris|exserohilum|penicillium|paecilomyces|purpureocillium|scedosporium|acremonium|\
         colletotrichum|lasiodiplodia|yeast*|mould*|mold*|真菌|镰刀菌|曲霉|念珠菌",
    ),
    (
        VIRAL,
        "viral|virus*|vk|hsk|hsv*|hzo|vzv|cmv|herpe*|zoster|adenovir*|cytomegalo*|病毒|疱疹",
    ),
    (AMEBIC, "acanth*|amoeb*|ameb*|ak|阿米巴"),
    (OTHER, "other*|其他"),
    (
        LESION,
        "lesion*|keratitis|ulcer*|abnormal*|opacit*|scar*|infiltrat*|infect*|disease*|seen|角膜炎|\
         溃疡|病变",
    ),
    (
        NEGATED,
        "no|non|not|negative|neg|without|ruled out|exclud*|阴性|非|无|排除",
    ),
    (
        DOUBTED,
        "suspect*|possibl*|presum*|query|unknown|uncertain|rule out|疑|待查",
    ),
];

impl PhotoTask {
    /// What a label may be mapped to.
    pub fn classes(self) -> &'static [&'static str] {
        match self {
            Self::Lesion => &[CLEAR, LESION],
            Self::Cause => &cause::CLASSES,
            Self::FollowUp => &[BACTERIAL, FUNGAL],
        }
    }

    pub fn guess(self, label: &str) -> Result<&'static str, LabelNote> {
        let meanings = meanings(label);
        let has = |meaning| meanings.contains(&meaning);
        if has(NEGATED) || has(DOUBTED) || label.contains(['?', '？']) {
            return Err(LabelNote::Unknown);
        }
        let mut causes = cause::CAUSES.into_iter().filter(|it| has(it));
        let class = match (self, causes.next(), causes.next()) {
            (Self::Lesion, ..) if meanings == [CLEAR] => CLEAR,
            (Self::Lesion, ..) if !meanings.is_empty() && !has(CLEAR) => LESION,
            (Self::Lesion, ..) => return Err(LabelNote::Unknown),
            _ if has(NO_GROWTH) => return Err(LabelNote::NoGrowth),
            (_, first, second) if has(MIXED) || first.and(second).is_some() => {
                return Err(LabelNote::Mixed);
            }
            (_, Some(cause), _) => cause,
            _ if has(OTHER) => OTHER,
            _ => return Err(LabelNote::Unknown),
        };
        (self.classes().contains(&class).then_some(class)).ok_or(LabelNote::Unknown)
    }
}

/// Whether a folder's name reads as a diagnosis of any task.
pub(super) fn is_diagnosis(name: &str) -> bool {
    (meanings(name).into_iter()).any(|it| it != NEGATED && it != DOUBTED)
}

/// Lower-case runs of letters and digits.
pub(super) fn words(text: &str) -> Vec<String> {
    (text.split(|it: char| !it.is_alphanumeric()))
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn meanings(label: &str) -> Vec<&'static str> {
    let mut text = format!(" {} ", words(label).join(" "));
    let mut found = Vec::new();
    for (meaning, cues) in CUES {
        for cue in cues.split('|') {
            let pattern = match cue.strip_suffix('*') {
                Some(beginning) => format!(" {beginning}"),
                None if cue.is_ascii() => format!(" {cue} "),
                // Chinese has no spaces.
                None => cue.to_owned(),
            };
            if text.contains(&pattern) {
                text = text.replace(&pattern, if cue.ends_with('*') { " _" } else { " " });
                found.push(meaning);
            }
        }
    }
    found.dedup();
    found
}

#[cfg(test)]
mod tests {
    use super::LabelNote::{Mixed, NoGrowth, Unknown};
    use super::*;

    #[test]
    fn laboratory_results_map_to_causes() {
        let cases = [
            ("BK", Ok(BACTERIAL)),
            ("P. aeruginosa", Ok(BACTERIAL)),
            ("Gram-negative rods", Ok(BACTERIAL)),
            ("Coagulase-negative Staphylococcus", Ok(BACTERIAL)),
            ("Non-tuberculous mycobacteria", Ok(BACTERIAL)),
            ("Streptococcus viridans", Ok(BACTERIAL)),
            ("2_Fusarium spp.", Ok(FUNGAL)),
            ("真菌性角膜炎", Ok(FUNGAL)),
            ("HSK", Ok(VIRAL)),
            ("Amoebic", Ok(AMEBIC)),
            ("non_infectious", Ok(NON_INFECTIOUS)),
            ("非感染性角膜炎", Ok(NON_INFECTIOUS)),
            ("other_corneal_abnormalities", Ok(OTHER)),
            ("Other fungi", Ok(FUNGAL)),
            ("Staph + Candida", Err(Mixed)),
            ("mixed", Err(Mixed)),
            ("Culture negative", Err(NoGrowth)),
            ("non-fungal", Err(Unknown)),
            ("非真菌", Err(Unknown)),
            ("fungal?", Err(Unknown)),
            ("suspected viral", Err(Unknown)),
            ("Pythium", Err(Unknown)),
            ("keratitis", Err(Unknown)),
            ("normal", Err(Unknown)),
        ];
        for (label, expected) in cases {
            assert_eq!(PhotoTask::Cause.guess(label), expected, "{label}");
        }
        assert_eq!(PhotoTask::FollowUp.guess("viral"), Err(Unknown));
    }

    #[test]
    fn any_disease_is_a_lesion() {
        let cases = [
            ("Normal cornea", Ok(CLEAR)),
            ("no lesion", Ok(CLEAR)),
            ("abnormal", Ok(LESION)),
            ("other", Ok(LESION)),
            ("mixed", Ok(LESION)),
            ("no ulcer", Err(Unknown)),
            ("cataract", Err(Unknown)),
        ];
        for (label, expected) in cases {
            assert_eq!(PhotoTask::Lesion.guess(label), expected, "{label}");
        }
    }
}

//! What a clinician records at the slit lamp, and the reading of the numbers that they type.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Eye {
    Right,
    Left,
    Both,
}

impl Eye {
    /// Whether one is known to be the right eye and the other the left.
    pub fn differ(one: Option<Self>, other: Option<Self>) -> bool {
        matches!(
            one.zip(other),
            Some((Self::Right, Self::Left) | (Self::Left, Self::Right))
        )
    }
}

/// In millimetres. Of the infiltrate and the defect the longest diameter, of the hypopyon its height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sizes {
    pub infiltrate: Option<f64>,
    pub defect: Option<f64>,
    pub hypopyon: Option<f64>,
}

/// A number, or the text that was typed for one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Entry {
    Number(f64),
    Text(String),
}

/// What an entry may hold.
pub struct Scale {
    /// Spellings of the unit, longest first.
    units: &'static [&'static str],
    range: std::ops::RangeInclusive<f64>,
    /// "3 x 2" gives two diameters, of which the longer counts.
    takes_pairs: bool,
    advice: &'static str,
}

/// No cornea is wider.
pub const MILLIMETRES: Scale = Scale {
    units: &["mm", "毫米"],
    range: 0.0..=15.0,
    takes_pairs: true,
    advice: "Enter millimetres from 0 to 15, such as 2.5 or 3 x 2.",
};

pub const DAYS: Scale = Scale {
    units: &["days", "day", "d", "天"],
    range: 0.0..=3650.0,
    takes_pairs: false,
    advice: "Enter a number of days from 0 to 3650, such as 3.",
};

/// From 1, so that a share typed as 0.3 is not taken for 0.3%.
pub const PERCENT: Scale = Scale {
    units: &["%"],
    range: 1.0..=99.0,
    takes_pairs: false,
    advice: "Enter a percentage from 1 to 99, such as 30.",
};

impl Entry {
    /// Blank text is no entry. The error says what to type.
    pub fn read(&self, scale: &Scale) -> Result<Option<f64>, &'static str> {
        let in_range = |value: f64| scale.range.contains(&value).then_some(value);
        let text = match self {
            Self::Number(value) => return in_range(*value).map(Some).ok_or(scale.advice),
            Self::Text(text) if text.trim().is_empty() => return Ok(None),
            Self::Text(text) => text.nfkc().collect::<String>().to_lowercase(),
        };
        let parts = text.splitn(1 + usize::from(scale.takes_pairs), ['x', '×', '*']);
        let mut values = parts.map(|part| {
            let part = part.trim();
            let number = scale.units.iter().find_map(|unit| part.strip_suffix(unit));
            in_range(
                number
                    .unwrap_or(part)
                    .trim()
                    .replace([',', '·'], ".")
                    .parse()
                    .ok()?,
            )
        });
        let largest = values.try_fold(0.0, |largest, value| Some(value?.max(largest)));
        largest.map(Some).ok_or(scale.advice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn millimetres(text: &str) -> Result<Option<f64>, &'static str> {
        Entry::Text(text.into()).read(&MILLIMETRES)
    }

    #[test]
    fn a_size_reads_the_same_however_it_is_typed() {
        for text in [
            "2.5",
            "2,5",
            "2·5",
            " 2.5 MM",
            "２．５",
            "1 x 2.5",
            "2,5mm×2mm",
        ] {
            assert_eq!(millimetres(text), Ok(Some(2.5)), "{text}");
        }
        assert_eq!(millimetres(" "), Ok(None));
    }

    #[test]
    fn what_is_not_a_size_is_never_guessed_at() {
        for text in [
            "25", "-1", "2 cm", "<2", "1-2", "nan", "inf", "2 x", "1x1x1", "2 x 30",
        ] {
            assert_eq!(millimetres(text), Err(MILLIMETRES.advice), "{text}");
        }
        assert!(Entry::Number(f64::NAN).read(&DAYS).is_err());
        assert!(Entry::Number(0.3).read(&PERCENT).is_err());
    }
}

use kerascreen_formats::FormatError;
use serde::{Deserialize, Serialize};

/// Why there is no finding. The message says what was wrong and what to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[error("{message}")]
pub struct Refusal {
    pub code: RefusalCode,
    pub message: String,
}

/// Part of the public API: portals branch on these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum RefusalCode {
    UnsupportedFormat,
    CorruptFile,
    TooLarge,
    NotAnEye,
    Fluorescein,
    PoorQuality,
    NoCornea,
    NoDeformation,
    BadInput,
    BadPack,
    TooLittleData,
    DownloadFailed,
    StorageUnavailable,
    EngineUnavailable,
}

impl Refusal {
    pub fn new(code: RefusalCode, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, message }
    }

    /// For a network's output that has the wrong size, or is not finite.
    pub fn wrong_numbers() -> Self {
        Self::new(
            RefusalCode::EngineUnavailable,
            "The network returned numbers that cannot be right. Choose the CPU engine and try \
             again.",
        )
    }
}

impl std::fmt::Display for RefusalCode {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

impl From<FormatError> for Refusal {
    fn from(error: FormatError) -> Self {
        let code = match error {
            FormatError::Unsupported(_)
            | FormatError::Rare(_)
            | FormatError::UnsupportedTable(_)
            | FormatError::UnsupportedVideo(_) => RefusalCode::UnsupportedFormat,
            FormatError::Corrupt(_) => RefusalCode::CorruptFile,
            FormatError::TooLarge(_) | FormatError::OverLimit(_) => RefusalCode::TooLarge,
            FormatError::NotOneVideo(_)
            | FormatError::SeveralSheets(_)
            | FormatError::RepeatedHeading(_)
            | FormatError::LongRow(_) => RefusalCode::BadInput,
        };
        Self::new(code, error.to_string())
    }
}

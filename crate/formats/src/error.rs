#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    /// Holds what the file is, such as "a PDF file".
    #[error("This is {0}, which cannot be read as a photo. Save it as JPEG or PNG and try again.")]
    Unsupported(String),

    /// Users see it only where no rare decoder is tried, as for the stills of a video.
    #[error("This is {0}, which cannot be read here. Save it as JPEG or PNG and try again.")]
    Rare(crate::photo::Rare),

    /// Holds the decoder's reason.
    #[error("The file is damaged or incomplete ({0}). Copy or export it again from its source.")]
    Corrupt(String),

    /// Holds the limit that was passed.
    #[error("The photo is over the limit of {0}. Save a smaller copy and try again.")]
    TooLarge(String),

    /// Holds what the file is, such as "an AVI video coded as H264".
    #[error(
        "This is {0}, which cannot be read as a video here. Export it again as an uncompressed or \
         MJPEG AVI, or as numbered PNG stills."
    )]
    UnsupportedVideo(String),

    /// Holds the limit that was passed.
    #[error("This is over the limit of {0}. Export a smaller part and try again.")]
    OverLimit(String),

    /// Holds what the file is, such as "an XLS workbook".
    #[error("This is {0}, which cannot be read as a table. Save it as XLSX or CSV and try again.")]
    UnsupportedTable(String),

    /// Holds the sheets' names.
    #[error("This workbook has a table on several sheets ({0}). Save the right one by itself.")]
    SeveralSheets(String),

    #[error("Two columns are headed \"{0}\". Remove or rename one.")]
    RepeatedHeading(String),

    #[error(
        "Line {0} has more cells than the header. Check it for a stray separator or a decimal comma."
    )]
    LongRow(usize),

    /// Holds what is wrong with the set of files.
    #[error("These files are not one video: {0}. Give one video, or all of its stills.")]
    NotOneVideo(String),
}

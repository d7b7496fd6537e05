/// A photo format whose decoder the page loads on demand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rare {
    Dicom,
    Heic,
    /// Only some kinds of TIFF need it.
    Tiff,
}

impl Rare {
    pub fn of(head: &[u8]) -> Option<Self> {
        let has = |at: usize, mark: &[u8]| head.get(at..).is_some_and(|it| it.starts_with(mark));
        let is_heic = || {
            let brands = head[8..]
                .as_chunks::<4>()
                .0
                .iter()
                .take(usize::from(head[3]) / 4);
            brands
                .into_iter()
                .any(|it| [b"heic", b"heix"].contains(&it))
        };
        match head {
            // First, because a DICOM file's preamble may be a TIFF header.
            _ if has(128, b"DICM") => Some(Self::Dicom),
            // A bare data set, as old archives store them, starts in group 8.
            [8, 0, 0 | 5 | 8 | 0x12 | 0x16, 0, ..] => Some(Self::Dicom),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(Self::Tiff),
            _ if has(4, b"ftyp") && is_heic() => Some(Self::Heic),
            _ => None,
        }
    }
}

impl std::fmt::Display for Rare {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Dicom => "a DICOM file",
            Self::Heic => "a HEIC file",
            Self::Tiff => "a rare kind of TIFF file",
        })
    }
}

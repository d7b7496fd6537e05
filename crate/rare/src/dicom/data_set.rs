//! The elements that describe a picture, borrowed from the file. No name or date is ever read.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use dicom_core::{Tag, VR};
use dicom_encoding::{Codec, Endianness, TransferSyntax};
use dicom_parser::StatefulDecode;
use dicom_parser::dataset::LazyDataToken;
use dicom_parser::dataset::lazy_read::LazyDataSetReader;
use flate2::read::DeflateDecoder;
use kerascreen_formats::photo::{MAX_UNPACKED_BYTES, corrupt, too_large_unpacked};

use crate::Result;

pub const PIXEL_DATA: Tag = Tag(0x7fe0, 0x10);
/// The one element that is read from inside a sequence.
pub const FRAME_LATERALITY: Tag = Tag(0x20, 0x9072);
const TRANSFER_SYNTAX: Tag = Tag(2, 0x10);
const META_GROUP: u16 = 2;
/// The preamble and "DICM".
const META_START: usize = 132;

/// A transfer syntax UID, less the `1.2.840.10008.` that all standard ones start with.
pub struct Syntax(pub String);

impl Syntax {
    pub const IMPLICIT: &str = "1.2";
    pub const EXPLICIT: &str = "1.2.1";
    pub const DEFLATED: &str = "1.2.1.99";
    pub const BIG_ENDIAN: &str = "1.2.2";
}

#[derive(Default)]
pub struct DataSet<'a> {
    elements: BTreeMap<Tag, (VR, &'a [u8])>,
    /// The pieces of compressed pixel data, without the offset table.
    pub fragments: Vec<&'a [u8]>,
    is_big_endian: bool,
    /// Where the last value ends.
    end: usize,
}

/// Splits a file into its transfer syntax and the bytes of its data set.
pub fn open(file: &[u8]) -> Result<(Syntax, Cow<'_, [u8]>)> {
    if file.get(META_START - 4..META_START) != Some(b"DICM") {
        let has_vr = (file.get(4..6)).is_some_and(|it| it.iter().all(u8::is_ascii_uppercase));
        let syntax = if has_vr {
            Syntax::EXPLICIT
        } else {
            Syntax::IMPLICIT
        };
        return Ok((Syntax(syntax.into()), file.into()));
    }
    let rest = &file[META_START..];
    let meta = DataSet::read_until(rest, Syntax::EXPLICIT, |it| {
        !it.starts_with(&META_GROUP.to_le_bytes())
    })?;
    let syntax = meta
        .text(TRANSFER_SYNTAX)
        .trim_start_matches("1.2.840.10008.");
    let mut body = Cow::from(&rest[meta.end..]);
    match syntax {
        "" => return Err(corrupt("it names no transfer syntax")),
        Syntax::DEFLATED => body = inflated(&body)?.into(),
        _ => {}
    }
    Ok((Syntax(syntax.into()), body))
}

fn inflated(bytes: &[u8]) -> Result<Vec<u8>> {
    // No header states the size, so it is counted before any memory is taken.
    let stream = || DeflateDecoder::new(bytes).take(MAX_UNPACKED_BYTES as u64);
    let len = std::io::copy(&mut stream(), &mut std::io::sink()).map_err(corrupt)? as usize;
    if len == MAX_UNPACKED_BYTES {
        return Err(too_large_unpacked());
    }
    let mut body = Vec::with_capacity(len);
    stream().read_to_end(&mut body).map_err(corrupt)?;
    Ok(body)
}

impl<'a> DataSet<'a> {
    pub fn read(bytes: &'a [u8], syntax: &Syntax) -> Result<Self> {
        Self::read_until(bytes, &syntax.0, |_| false)
    }

    /// Stops after the pixel data, or where `is_end` says so of the bytes that follow a value.
    fn read_until(bytes: &'a [u8], syntax: &str, is_end: fn(&[u8]) -> bool) -> Result<Self> {
        let mut set = Self {
            is_big_endian: syntax == Syntax::BIG_ENDIAN,
            ..Self::default()
        };
        let order = if set.is_big_endian {
            Endianness::Big
        } else {
            Endianness::Little
        };
        let syntax: TransferSyntax =
            TransferSyntax::new("", "", order, syntax != Syntax::IMPLICIT, Codec::None);
        let mut reader =
            LazyDataSetReader::new_with_ts(Cursor::new(bytes), &syntax).map_err(corrupt)?;
        let value = |start: u64, len: u32| {
            (bytes
                .get(start as usize..)
                .and_then(|it| it.get(..len as usize)))
            .ok_or_else(|| corrupt("its end is missing"))
        };

        let (mut depth, mut items, mut in_pixels) = (0_usize, 0, false);
        while let Some(token) = reader.advance() {
            let token = token.map_err(corrupt)?;
            match &token {
                LazyDataToken::PixelSequenceStart => {
                    (in_pixels, items, depth) = (depth == 0, 0, depth + 1)
                }
                LazyDataToken::SequenceStart { .. } => depth += 1,
                LazyDataToken::ItemStart { .. } => (items, depth) = (items + 1, depth + 1),
                LazyDataToken::SequenceEnd if in_pixels => return Ok(set),
                LazyDataToken::SequenceEnd | LazyDataToken::ItemEnd => {
                    // Sequences and items nest in turn, and the parser panics if they do not.
                    let is_item = matches!(token, LazyDataToken::ItemEnd);
                    if depth == 0 || is_item != depth.is_multiple_of(2) {
                        return Err(corrupt("a sequence ends twice"));
                    }
                    depth -= 1;
                }
                LazyDataToken::LazyItemValue { len, decoder } if in_pixels && items > 1 => {
                    set.fragments.push(value(decoder.position(), *len)?);
                }
                LazyDataToken::LazyValue { header, decoder } => {
                    let (tag, found) = (header.tag, value(decoder.position(), header.len.0)?);
                    set.end = decoder.position() as usize + found.len();
                    let is_wanted = matches!(tag.0, META_GROUP | 0x20 | 0x28) || tag == PIXEL_DATA;
                    if depth == 0 && is_wanted || tag == FRAME_LATERALITY {
                        set.elements.entry(tag).or_insert((header.vr, found));
                    }
                    if depth == 0 && (tag == PIXEL_DATA || is_end(&bytes[set.end..])) {
                        return Ok(set);
                    }
                }
                _ => {}
            }
            token.skip().map_err(corrupt)?;
        }
        Ok(set)
    }

    pub fn bytes(&self, tag: Tag) -> Option<&'a [u8]> {
        self.elements
            .get(&tag)
            .map(|it| it.1)
            .filter(|it| !it.is_empty())
    }

    /// The first value, without its padding. It is empty if there is none.
    pub fn text(&self, tag: Tag) -> &'a str {
        let all = str::from_utf8(self.bytes(tag).unwrap_or_default()).unwrap_or_default();
        (all.split('\\').next().unwrap_or_default()).trim_matches([' ', '\0'])
    }

    pub fn decimal(&self, tag: Tag) -> Option<f64> {
        self.text(tag)
            .parse()
            .ok()
            .filter(|it: &f64| it.is_finite())
    }

    pub fn word(&self, tag: Tag) -> Option<u16> {
        self.words(tag).next()
    }

    pub fn words(&self, tag: Tag) -> impl Iterator<Item = u16> {
        let read = if self.is_big_endian {
            u16::from_be_bytes
        } else {
            u16::from_le_bytes
        };
        (self.bytes(tag).unwrap_or_default().as_chunks().0.iter()).map(move |&it| read(it))
    }

    /// The first `count` values of one byte each. Held as big-endian words, they come swapped.
    pub fn octets(&self, tag: Tag, count: usize) -> Vec<u16> {
        match self.elements.get(&tag) {
            Some((VR::OW, _)) if self.is_big_endian => (self
                .words(tag)
                .flat_map(|it| [it & 0xff, it >> 8])
                .take(count))
            .collect(),
            Some((_, bytes)) => bytes.iter().take(count).map(|&it| it.into()).collect(),
            None => Vec::new(),
        }
    }
}

//! The first frame's samples, from whichever codec the transfer syntax names.

use dicom_core::Tag;
use hayro_jpeg2000::{DecodeSettings, DecoderContext};
use kerascreen_formats::photo::{check_pixel_count, corrupt, explain_jpeg, open_jpeg};
use zune_jpeg::zune_core::colorspace::ColorSpace;

use super::data_set::{DataSet, PIXEL_DATA, Syntax};
use super::markers::segments;
use super::{jpeg_ls, unsupported};
use crate::Result;
use crate::samples::{Samples, upsampled, widened};

const SAMPLES_PER_PIXEL: Tag = Tag(0x28, 2);
const PHOTOMETRIC_INTERPRETATION: Tag = Tag(0x28, 4);
const PLANAR_CONFIGURATION: Tag = Tag(0x28, 6);
const NUMBER_OF_FRAMES: Tag = Tag(0x28, 8);
const ROWS: Tag = Tag(0x28, 0x10);
const COLUMNS: Tag = Tag(0x28, 0x11);
const BITS_ALLOCATED: Tag = Tag(0x28, 0x100);
const BITS_STORED: Tag = Tag(0x28, 0x101);
const HIGH_BIT: Tag = Tag(0x28, 0x102);
pub const PIXEL_REPRESENTATION: Tag = Tag(0x28, 0x103);

/// What the header says of a frame.
pub struct Layout {
    pub size: (u32, u32),
    pub channels: usize,
    /// For each sample.
    bytes: usize,
    bits: u32,
}

impl Layout {
    /// A codec's own header must agree, before it takes any memory.
    pub fn check(&self, size: (u32, u32), channels: usize) -> Result<()> {
        if (size, channels) != (self.size, self.channels) {
            return Err(corrupt("its picture does not match its header"));
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.size.0 as usize * self.size.1 as usize * self.channels
    }

    fn samples(&self, values: Vec<u16>, is_planar: bool) -> Result<Samples> {
        Samples::new(self.size, self.channels, self.bits, values, is_planar)
    }
}

pub fn count(set: &DataSet) -> u32 {
    set.text(NUMBER_OF_FRAMES).parse().unwrap_or(1).max(1)
}

/// Also gives the photometric interpretation of the samples, which a codec may have changed.
pub fn first<'a>(set: &DataSet<'a>, syntax: &Syntax) -> Result<(Samples, &'a str)> {
    let layout = layout(set)?;
    let photometric = set.text(PHOTOMETRIC_INTERPRETATION);
    let samples = match &*syntax.0 {
        Syntax::IMPLICIT | Syntax::EXPLICIT | Syntax::DEFLATED | Syntax::BIG_ENDIAN => {
            uncompressed(set, &layout, photometric)?
        }
        "1.2.5" => run_length(&codestream(set)?, &layout)?,
        "1.2.4.50" | "1.2.4.51" if layout.bytes == 1 => {
            return lossy_jpeg(&codestream(set)?, &layout, photometric);
        }
        "1.2.4.57" | "1.2.4.70" => lossless_jpeg(&codestream(set)?, &layout)?,
        "1.2.4.80" | "1.2.4.81" => {
            layout.samples(jpeg_ls::decode(&codestream(set)?, &layout)?, false)?
        }
        "1.2.4.90" | "1.2.4.91" => jpeg_2000(
            &codestream(set)?,
            &layout,
            set.word(PIXEL_REPRESENTATION) == Some(1),
        )?,
        "1.2.4.50" | "1.2.4.51" => return Err(unsupported("coded as 12-bit JPEG")),
        other if other.starts_with("1.2.4.10") => return Err(unsupported("that holds a video")),
        other if other.starts_with("1.2.4.11") => return Err(unsupported("coded as JPEG XL")),
        other if other.starts_with("1.2.4.20") => return Err(unsupported("coded as HTJ2K")),
        _ => return Err(unsupported("in a rare transfer syntax")),
    };
    Ok((samples, photometric))
}

fn layout(set: &DataSet) -> Result<Layout> {
    let (Some(width), Some(height)) = (set.word(COLUMNS), set.word(ROWS)) else {
        return Err(unsupported(
            "with no picture in it, such as a report or an index",
        ));
    };
    let size = (width.into(), height.into());
    check_pixel_count(size)?;
    let allocated = set.word(BITS_ALLOCATED).unwrap_or(0);
    let stored = set.word(BITS_STORED).unwrap_or(allocated);
    let channels = set.word(SAMPLES_PER_PIXEL).unwrap_or(1).into();
    let is_usual = matches!((allocated, channels), (8 | 16, 1 | 3))
        && (1..=allocated).contains(&stored)
        && set.word(HIGH_BIT).is_none_or(|it| it == stored - 1);
    if !is_usual {
        return Err(unsupported("with a rare bit depth"));
    }
    Ok(Layout {
        size,
        channels,
        bytes: usize::from(allocated / 8),
        bits: stored.into(),
    })
}

fn uncompressed(set: &DataSet, layout: &Layout, photometric: &str) -> Result<Samples> {
    let held = set.bytes(PIXEL_DATA).unwrap_or_default().len() / layout.bytes;
    // Converters leave this name on pixels that they have spread out again.
    let is_paired = photometric == "YBR_FULL_422" && held / (count(set) as usize) < layout.len();
    let values = match layout.bytes {
        1 => set.octets(PIXEL_DATA, layout.len()),
        _ => set.words(PIXEL_DATA).take(layout.len()).collect(),
    };
    if is_paired {
        return layout.samples(upsampled(&values, layout.size, (2, 1))?, false);
    }
    layout.samples(values, set.word(PLANAR_CONFIGURATION) == Some(1))
}

/// A frame may be split among fragments. The next starts with the same bytes as it did.
fn codestream(set: &DataSet) -> Result<Vec<u8>> {
    let (first, rest) =
        (set.fragments.split_first()).ok_or_else(|| corrupt("pixels are missing"))?;
    let frames = count(set) as usize;
    let continues =
        |it: &&&[u8]| frames == 1 || frames < set.fragments.len() && it.get(..4) != first.get(..4);
    Ok(set.fragments[..=rest.iter().take_while(continues).count()].concat())
}

/// Each byte of each channel is a PackBits segment of its own, the high bytes first.
fn run_length(stream: &[u8], layout: &Layout) -> Result<Samples> {
    let damaged = || corrupt("its run-length data is incomplete");
    let header: Vec<usize> = (stream.as_chunks().0.iter().take(16))
        .map(|&it| u32::from_le_bytes(it) as usize)
        .collect();
    let (segments, pixels) = (
        layout.channels * layout.bytes,
        layout.len() / layout.channels,
    );
    // Two bytes stand for 128 at most.
    if header.len() < 16 || header[0] != segments || stream.len() < layout.len() / 64 {
        return Err(damaged());
    }
    let mut values = vec![0_u16; layout.len()];
    for segment in 0..segments {
        let end = if segment + 1 < segments {
            header[segment + 2]
        } else {
            stream.len()
        };
        let packed = stream.get(header[segment + 1]..end).ok_or_else(damaged)?;
        let plane = &mut values[segment / layout.bytes * pixels..][..pixels];
        for (value, byte) in plane
            .iter_mut()
            .zip(unpack_bits(packed, pixels).ok_or_else(damaged)?)
        {
            *value = *value << 8 | u16::from(byte);
        }
    }
    layout.samples(values, true)
}

fn unpack_bits(mut packed: &[u8], len: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(len);
    while bytes.len() < len {
        match usize::from(*packed.split_off_first()?) {
            copied @ ..128 => bytes.extend_from_slice(packed.split_off(..=copied)?),
            128 => {}
            code => bytes.resize(bytes.len() + 257 - code, *packed.split_off_first()?),
        }
    }
    Some(bytes)
}

/// Headers are often wrong about JPEG, so what the stream says of its colours comes first. Only a
/// stream that says nothing is taken to be what the header says.
fn lossy_jpeg<'a>(
    stream: &[u8],
    layout: &Layout,
    photometric: &'a str,
) -> Result<(Samples, &'a str)> {
    let (samples, assumed) = jpeg_components(stream, layout)?;
    let says_ycbcr = segments(stream).any(|(marker, body, _)| match marker {
        0xe0 => body.starts_with(b"JFIF"),
        0xee => body.starts_with(b"Adobe"),
        // Nobody subsamples RGB.
        0xc0..=0xc2 => body.get(7) != body.get(10),
        _ => false,
    });
    let photometric = match assumed {
        ColorSpace::RGB => "RGB",
        ColorSpace::YCbCr if says_ycbcr => "YBR_FULL",
        _ => photometric,
    };
    Ok((samples, photometric))
}

/// The components as they are coded, and what the library takes them for.
fn jpeg_components(stream: &[u8], layout: &Layout) -> Result<(Samples, ColorSpace)> {
    let (mut decoder, size) = open_jpeg(stream)?;
    let assumed = decoder.input_colorspace().unwrap_or(ColorSpace::Unknown);
    layout.check(size, assumed.num_components())?;
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(assumed));
    let values = widened(&decoder.decode().map_err(explain_jpeg)?);
    Ok((layout.samples(values, false)?, assumed))
}

/// `zune-jpeg` reads only 8 bits, but is the stricter of the two about damage.
fn lossless_jpeg(stream: &[u8], layout: &Layout) -> Result<Samples> {
    let header = segments(stream).find(|it| it.0 == 0xc3);
    let Some((_, &[precision, _, _, _, _, channels, ..], _)) = header else {
        return Err(corrupt("its picture is not lossless JPEG"));
    };
    if precision == 8 {
        return Ok(jpeg_components(stream, layout)?.0);
    }
    let mut decoder = jpeg_decoder::Decoder::new(stream);
    decoder.read_info().map_err(corrupt)?;
    let size = decoder.info().map(|it| (it.width.into(), it.height.into()));
    layout.check(size.unwrap_or_default(), channels.into())?;
    let bytes = decoder.decode().map_err(corrupt)?;
    layout.samples(
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&it| u16::from_ne_bytes(it))
            .collect(),
        false,
    )
}

fn jpeg_2000(stream: &[u8], layout: &Layout, is_signed: bool) -> Result<Samples> {
    let settings = DecodeSettings {
        strict: true,
        ..DecodeSettings::default()
    };
    // A fragment is padded to an even length.
    let padded = stream
        .strip_suffix(b"\0")
        .filter(|it| it.ends_with(b"\xff\xd9"));
    let stream = padded.unwrap_or(stream);
    let image = hayro_jpeg2000::Image::new(stream, &settings).map_err(corrupt)?;
    let channels = usize::from(image.color_space().num_channels()) + usize::from(image.has_alpha());
    layout.check((image.width(), image.height()), channels)?;
    let bits = u32::from(image.original_bit_depth()).clamp(1, 16);
    let mut context = DecoderContext::default();
    let decoded = image.decode(&mut context).map_err(corrupt)?;
    // The library gives signed samples raised by half their range.
    let (top, raised) = (
        f32::from(u16::MAX >> (16 - bits)),
        u16::from(is_signed) << (bits - 1),
    );
    let values = (decoded.components().iter().flat_map(|it| it.samples()))
        .map(|it| ((it.min(top) + 0.5) as u16).wrapping_sub(raised));
    Samples::new(
        layout.size,
        channels,
        bits.min(layout.bits),
        values.collect(),
        true,
    )
}

//! The kinds of TIFF that `image` refuses: YCbCr (and so most JPEG-coded files), palettes, grey with
//! alpha, planar CMYK, odd bit depths, and planar or LZW tiles.
//! The `tiff` crate still does the decompressing.

use std::io::Cursor;

use kerascreen_formats::photo::{
    Orientation, Stored, corrupt, explain_tiff, open_tiff, over_black, rare_kind_of, tiff_profile,
};
use tiff::decoder::ifd::Value;
use tiff::decoder::{ChunkType, DecodingResult};
use tiff::tags::Tag;

use crate::Result;
use crate::samples::{Samples, from_ycbcr, to_byte, upsampled, widened};

const BLACK_IS_ZERO: u16 = 1;
const RGB: u16 = 2;
const PALETTE: u16 = 3;
const CMYK: u16 = 5;
const YCBCR: u16 = 6;
const UNCOMPRESSED: u16 = 1;
const JPEG: u16 = 7;
const YCBCR_COEFFICIENTS: u16 = 529;
const REFERENCE_BLACK_WHITE: u16 = 532;

struct Page<'a> {
    bytes: &'a [u8],
    decoder: tiff::decoder::Decoder<Cursor<&'a [u8]>>,
}

pub fn decode(bytes: &[u8]) -> Result<Stored> {
    let mut page = Page::open(bytes)?;
    let photometric = page.number(Tag::PhotometricInterpretation, 0);
    let samples = match photometric {
        PALETTE => Page::open(&relabelled_as_grey(bytes).ok_or_else(|| rare_kind_of("TIFF"))?)?
            .samples()?,
        _ => page.samples()?,
    };
    let has_alpha = matches!(page.number(Tag::ExtraSamples, 0), 1 | 2);
    let rgb = match (photometric, samples.channels) {
        (0 | BLACK_IS_ZERO, 2..) if has_alpha => {
            samples.to_rgb(|[grey, alpha]| over_black([grey, grey, grey, alpha]))
        }
        // The library has already inverted a page whose zero is white.
        (0 | BLACK_IS_ZERO, 1) => samples.to_rgb(|[grey]| [grey; 3]),
        // Scientific software often leaves three channels labelled as grey.
        (RGB | BLACK_IS_ZERO, 3) => samples.to_rgb(|rgb| rgb),
        (RGB, 4) => samples.to_rgb(over_black),
        (PALETTE, 1) => page.through_palette(&samples)?,
        (CMYK, 4) => samples.to_rgb(|inks: [u8; 4]| over_black(inks.map(|it| !it))),
        (YCBCR, 3) => page.through_ycbcr(&samples)?,
        _ => return Err(rare_kind_of("TIFF")),
    };
    let orientation = u8::try_from(page.number(Tag::Orientation, 1)).ok();
    Ok(Stored {
        size: samples.size,
        rgb,
        orientation: (orientation.and_then(Orientation::from_exif))
            .unwrap_or(Orientation::NoTransforms),
        profile: tiff_profile(&mut page.decoder),
    })
}

impl<'a> Page<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self {
            bytes,
            decoder: open_tiff(bytes)?,
        })
    }

    fn numbers<T: TryFrom<u64>>(&mut self, tag: Tag) -> Vec<T> {
        (self.decoder.find_tag_unsigned_vec(tag).ok().flatten()).unwrap_or_default()
    }

    fn number(&mut self, tag: Tag, default: u16) -> u16 {
        self.numbers(tag).first().copied().unwrap_or(default)
    }

    fn fractions(&mut self, tag: u16) -> Vec<f32> {
        let Ok(Value::List(values)) = self.decoder.get_tag(Tag::from_u16_exhaustive(tag)) else {
            return Vec::new();
        };
        let fraction = |value| match value {
            Value::Rational(above, below) => Some(above as f32 / below as f32),
            whole => Some(whole.into_u32().ok()? as f32),
        };
        values.into_iter().filter_map(fraction).collect()
    }

    fn samples(&mut self) -> Result<Samples> {
        let size = self.decoder.dimensions().map_err(explain_tiff)?;
        let channels = usize::from(self.number(Tag::SamplesPerPixel, 1));
        let bits = u32::from(self.number(Tag::BitsPerSample, 1));
        // The library leaves out extra channels that are not alpha.
        let has_unnamed = self.numbers::<u16>(Tag::ExtraSamples).contains(&0);
        let photometric = self.number(Tag::PhotometricInterpretation, 0);
        if has_unnamed && photometric > BLACK_IS_ZERO
            || channels > 4
            || bits > 16
            || self.number(Tag::SampleFormat, 1) != 1
        {
            return Err(rare_kind_of("TIFF"));
        }
        let is_planar = self.number(Tag::PlanarConfiguration, 1) == 2;
        let row_len = size.0 as usize * if is_planar { 1 } else { channels };
        let is_packed = photometric == YCBCR && self.number(Tag::Compression, UNCOMPRESSED) != JPEG;
        let block = match self.numbers(Tag::ChromaSubsampling)[..] {
            _ if !is_packed => (1, 1),
            [across @ 1..=4, down @ 1..=4] => (across, down),
            _ => (2, 2),
        };

        let values = match (bits, block) {
            (9..16, (1, 1)) if photometric != 0 => unpacked(&self.plain_strips()?, row_len, bits),
            (_, (1, 1)) => self.chunks(
                size,
                bits,
                if is_planar {
                    (channels, 1)
                } else {
                    (1, channels)
                },
            )?,
            (8, _) if !is_planar => upsampled(&widened(&self.plain_strips()?), size, block)?,
            _ => return Err(rare_kind_of("TIFF")),
        };
        Samples::new(size, channels, bits, values, is_planar)
    }

    /// Reads each strip or tile by itself and at its full width, which the library does soundly.
    /// `depth` is the number of values in each pixel of a plane.
    fn chunks(
        &mut self,
        size: (u32, u32),
        bits: u32,
        (planes, depth): (usize, usize),
    ) -> Result<Vec<u16>> {
        let (chunk_width, chunk_height) = self.decoder.chunk_dimensions();
        let (row_len, chunk_row_len) = (size.0 as usize * depth, chunk_width as usize * depth);
        let row_bytes = (chunk_row_len as u64 * u64::from(bits)).div_ceil(8) as usize;
        let band_len = row_len * chunk_height.min(size.1) as usize;

        let mut values = vec![0; row_len * size.1 as usize * planes];
        let (mut buffer, mut index) = (DecodingResult::U8(Vec::new()), 0);
        for plane in values.chunks_exact_mut(row_len * size.1 as usize) {
            for band in plane.chunks_mut(band_len) {
                for left in (0..row_len).step_by(chunk_row_len) {
                    (self
                        .decoder
                        .read_chunk_to_buffer(&mut buffer, index, row_bytes))
                    .map_err(explain_tiff)?;
                    let chunk = match &mut buffer {
                        DecodingResult::U8(bytes) => unpacked(bytes, chunk_row_len, bits),
                        DecodingResult::U16(values) => std::mem::take(values),
                        _ => return Err(rare_kind_of("TIFF")),
                    };
                    let len = chunk_row_len.min(row_len - left);
                    for (row, target) in band.chunks_exact_mut(row_len).enumerate() {
                        let source = chunk
                            .get(row * chunk_row_len..)
                            .and_then(|it| it.get(..len));
                        target[left..][..len]
                            .copy_from_slice(source.ok_or_else(|| corrupt("pixels are missing"))?);
                    }
                    index += 1;
                }
            }
        }
        Ok(values)
    }

    /// For layouts that the library does not read, which cameras write without compression.
    fn plain_strips(&mut self) -> Result<Vec<u8>> {
        let is_plain = self.number(Tag::Compression, UNCOMPRESSED) == UNCOMPRESSED;
        if !is_plain || self.decoder.get_chunk_type() != ChunkType::Strip {
            return Err(rare_kind_of("TIFF"));
        }
        let starts: Vec<usize> = self.numbers(Tag::StripOffsets);
        let mut joined = Vec::new();
        for (start, len) in starts
            .into_iter()
            .zip(self.numbers::<usize>(Tag::StripByteCounts))
        {
            let strip = (self.bytes.get(start..).and_then(|it| it.get(..len)))
                .filter(|_| joined.len() + len <= self.bytes.len());
            joined.extend_from_slice(strip.ok_or_else(|| corrupt("its end is missing"))?);
        }
        Ok(joined)
    }

    fn through_palette(&mut self, indices: &Samples) -> Result<Vec<u8>> {
        let (map, count): (Vec<u16>, usize) = (self.numbers(Tag::ColorMap), 1 << indices.bits);
        if map.len() != 3 * count {
            return Err(corrupt("its palette is incomplete"));
        }
        // Some writers store 8-bit colours unscaled.
        let top = if map.iter().all(|&it| it < 256) {
            255
        } else {
            u16::MAX
        };
        Ok(indices.look_up(|index| {
            [0, 1, 2].map(|it| to_byte(map[it * count + usize::from(index)], top))
        }))
    }

    fn through_ycbcr(&mut self, samples: &Samples) -> Result<Vec<u8>> {
        let is_usual = (self
            .fractions(YCBCR_COEFFICIENTS)
            .iter()
            .zip([0.299, 0.587, 0.114]))
        .all(|(given, usual)| (given - usual).abs() < 0.005);
        if !is_usual || samples.bits != 8 {
            return Err(rare_kind_of("TIFF"));
        }
        // A JPEG stream is full range whatever the tag says.
        let is_jpeg = self.number(Tag::Compression, UNCOMPRESSED) == JPEG;
        let levels = match self.fractions(REFERENCE_BLACK_WHITE)[..] {
            [a, b, c, d, e, f] if !is_jpeg => [(a, b), (c, d), (e, f)],
            _ => return Ok(samples.to_rgb(from_ycbcr)),
        };
        Ok(samples.to_rgb(|pixel: [u8; 3]| {
            from_ycbcr([0, 1, 2].map(|it| {
                let ((black, white), zero) = (levels[it], if it == 0 { 0.0 } else { 128.0 });
                ((f32::from(pixel[it]) - black) / (white - black) * (255.0 - zero) + zero + 0.5)
                    as u8
            }))
        }))
    }
}

/// Values are packed from the high bit, and each row starts on a byte.
fn unpacked(bytes: &[u8], row_len: usize, bits: u32) -> Vec<u16> {
    if bits == 8 {
        return widened(bytes);
    }
    let bits = bits as usize;
    let value = |row: &[u8], first_bit: usize| {
        let word = [0, 1, 2, 3].map(|it| row.get(first_bit / 8 + it).copied().unwrap_or(0));
        (u32::from_be_bytes(word) << (first_bit % 8) >> (32 - bits)) as u16
    };
    (bytes.chunks_exact((row_len as u64 * bits as u64).div_ceil(8) as usize))
        .flat_map(|row| (0..row_len).map(move |it| value(row, it * bits)))
        .collect()
}

/// The library refuses a palette's indices, but reads the same numbers as greys.
fn relabelled_as_grey(bytes: &[u8]) -> Option<Vec<u8>> {
    let is_little = bytes[0] == b'I';
    let is_big_tiff = bytes[2..4].contains(&43);
    let short = |it: u16| {
        if is_little {
            it.to_le_bytes()
        } else {
            it.to_be_bytes()
        }
    };
    let (count_len, entry_len, value_at) = if is_big_tiff { (8, 20, 12) } else { (2, 12, 8) };
    let directory = usize::try_from(open_tiff(bytes).ok()?.ifd_pointer()?.0).ok()?;

    let mut copy = bytes.to_vec();
    let entry = (copy
        .get_mut(directory + count_len..)?
        .chunks_exact_mut(entry_len))
    .find(|it| it.starts_with(&short(Tag::PhotometricInterpretation.to_u16())))?;
    entry[value_at..][..2].copy_from_slice(&short(BLACK_IS_ZERO));
    Some(copy)
}

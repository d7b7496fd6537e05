//! The numbers that a codec gives, on their way to RGB.

use kerascreen_formats::photo::corrupt;

use crate::Result;

pub struct Samples {
    pub size: (u32, u32),
    pub channels: usize,
    /// From 1 to 16.
    pub bits: u32,
    /// Pixel by pixel, from the top left.
    pub values: Vec<u16>,
}

impl Samples {
    /// Checks that the values fill the size, and rearranges them if they come channel by channel.
    pub fn new(
        size: (u32, u32),
        channels: usize,
        bits: u32,
        mut values: Vec<u16>,
        is_planar: bool,
    ) -> Result<Self> {
        let pixels = size.0 as usize * size.1 as usize;
        if values.len() < pixels * channels || !(1..=16).contains(&bits) {
            return Err(corrupt("pixels are missing"));
        }
        values.truncate(pixels * channels);
        if is_planar && channels > 1 {
            let planes = std::mem::replace(&mut values, vec![0; pixels * channels]);
            for (channel, plane) in planes.chunks_exact(pixels).enumerate() {
                for (pixel, &value) in values.chunks_exact_mut(channels).zip(plane) {
                    pixel[channel] = value;
                }
            }
        }
        Ok(Self {
            size,
            channels,
            bits,
            values,
        })
    }

    /// The highest value that the bits can hold.
    pub fn top(&self) -> u16 {
        u16::MAX >> (16 - self.bits)
    }

    /// Gives `colour` each pixel's first `N` channels, scaled to 8 bits.
    pub fn to_rgb<const N: usize>(&self, colour: impl Fn([u8; N]) -> [u8; 3]) -> Vec<u8> {
        let top = self.top();
        let scaled: Vec<u8> = (0..=top).map(|it| to_byte(it, top)).collect();
        (self.values.chunks_exact(self.channels))
            .flat_map(|pixel| {
                colour(std::array::from_fn(|it| {
                    scaled[usize::from(pixel[it] & top)]
                }))
            })
            .collect()
    }

    /// Looks each pixel's first channel up in a table that has a colour for every value.
    pub fn look_up(&self, colour: impl Fn(u16) -> [u8; 3]) -> Vec<u8> {
        let top = self.top();
        let table: Vec<[u8; 3]> = (0..=top).map(colour).collect();
        (self.values.chunks_exact(self.channels))
            .flat_map(|pixel| table[usize::from(pixel[0] & top)])
            .collect()
    }
}

pub fn to_byte(value: u16, top: u16) -> u8 {
    let (value, top) = (u32::from(value.min(top)), u32::from(top));
    ((value * 255 + top / 2) / top) as u8
}

pub fn widened(bytes: &[u8]) -> Vec<u16> {
    bytes.iter().map(|&it| it.into()).collect()
}

/// Full-range BT.601, as JPEG, TIFF and DICOM all define it.
pub fn from_ycbcr([luma, blue, red]: [u8; 3]) -> [u8; 3] {
    let (blue, red) = (f32::from(blue) - 128.0, f32::from(red) - 128.0);
    [
        1.402 * red,
        -0.344_136 * blue - 0.714_136 * red,
        1.772 * blue,
    ]
    .map(|chroma| (f32::from(luma) + chroma + 0.5) as u8)
}

/// Spreads blocks of luma values, each followed by one Cb and one Cr, to three values a pixel.
pub fn upsampled(
    blocks: &[u16],
    (width, height): (u32, u32),
    (across, down): (usize, usize),
) -> Result<Vec<u16>> {
    let (width, height, lumas) = (width as usize, height as usize, across * down);
    let row_len = width.div_ceil(across) * (lumas + 2);
    if blocks.len() < row_len * height.div_ceil(down) {
        return Err(corrupt("pixels are missing"));
    }
    let pixel = |x: usize, y: usize| {
        let block = &blocks[y / down * row_len + x / across * (lumas + 2)..];
        [
            block[y % down * across + x % across],
            block[lumas],
            block[lumas + 1],
        ]
    };
    Ok((0..height)
        .flat_map(|y| (0..width).flat_map(move |x| pixel(x, y)))
        .collect())
}

//! Decoded pixels, and the one resampler that inference and fitting share.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};

/// How far the bicubic filter reaches, in output pixels.
pub(crate) const FILTER_SUPPORT: f64 = 2.0;

/// An sRGB picture of at least one pixel.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    height: usize,
    rgb: Vec<u8>,
}

/// A part of a picture, in pixels. Its edges may lie between pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Picture {
    /// Takes rows of RGB triples, from the top, if they fill exactly this size.
    pub fn from_rgb(width: usize, height: usize, rgb: Vec<u8>) -> Option<Self> {
        let len = width.checked_mul(height)?.checked_mul(3)?;
        (len > 0 && rgb.len() == len).then_some(Self { width, height, rgb })
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    pub fn pixels(&self) -> &[[u8; 3]] {
        self.rgb.as_chunks().0
    }

    pub fn to_png(&self) -> Vec<u8> {
        let (mut png, [width, height]) =
            (Vec::new(), [self.width, self.height].map(|it| it as u32));
        let encoder = image::codecs::png::PngEncoder::new(&mut png);
        image::ImageEncoder::write_image(
            encoder,
            &self.rgb,
            width,
            height,
            image::ExtendedColorType::Rgb8,
        )
        .expect("a picture can always be written to memory");
        png
    }

    pub fn to_rgba(&self) -> Vec<u8> {
        let opaque = |&[red, green, blue]: &[u8; 3]| [red, green, blue, u8::MAX];
        Vec::from_iter(self.pixels().iter().map(opaque)).into_flattened()
    }

    /// This picture, or a smaller one of the same shape whose longer side is `max_side`.
    pub fn shrunk_to(self, max_side: usize) -> Self {
        let scale = max_side as f64 / self.width.max(self.height) as f64;
        if scale >= 1.0 {
            return self;
        }
        let scaled = |side: usize| ((side as f64 * scale).round() as usize).max(1);
        self.resized(scaled(self.width), scaled(self.height))
    }

    /// Pillow's `resize((width, height), BICUBIC)`.
    pub fn resized(&self, width: usize, height: usize) -> Self {
        let whole = Rect {
            x: 0.0,
            y: 0.0,
            width: self.width as f64,
            height: self.height as f64,
        };
        self.crop_resized(whole, width, height)
    }

    /// Pillow's `resize((width, height), BICUBIC, box=rect)`, with `rect` clipped to the picture.
    ///
    /// # Panics
    /// If `width` or `height` is zero, or `rect` is not finite.
    pub fn crop_resized(&self, rect: Rect, width: usize, height: usize) -> Self {
        let (left, right) = clip(rect.x, rect.width, self.width);
        let (top, bottom) = clip(rect.y, rect.height, self.height);
        let reach = FILTER_SUPPORT * ((bottom - top) / height as f64).max(1.0) + 1.0;
        let first_row = (top - reach).floor().max(0.0);
        let rows = (bottom + reach).ceil().min(self.height as f64) - first_row;

        // Each pass rounds and clamps to 8 bits, so they must come in Pillow's order. Left to
        // itself the library would go down first, and differ around glints.
        self.resample([left, first_row, right - left, rows], width, rows as usize)
            .resample(
                [0.0, top - first_row, width as f64, bottom - top],
                width,
                height,
            )
    }

    fn resample(
        &self,
        [x, y, crop_width, crop_height]: [f64; 4],
        width: usize,
        height: usize,
    ) -> Self {
        let mut rgb = vec![0; width * height * 3];
        let source =
            TypedImageRef::<U8x3>::from_buffer(self.width as u32, self.height as u32, &self.rgb)
                .expect("a picture's pixels fill its size");
        let mut target = TypedImage::<U8x3>::from_buffer(width as u32, height as u32, &mut rgb)
            .expect("the buffer was made for this size");
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom))
            .crop(x, y, crop_width, crop_height);
        (Resizer::new().resize_typed(&source, &mut target, &options))
            .expect("the crop lies inside the picture");
        Self::from_rgb(width, height, rgb).expect("the size is not zero")
    }
}

/// The ends of a span inside `0..=size`, a pixel or more apart. They are rounded to a binary
/// fraction so that sums of them are exact, and cannot stray past the picture's edge.
pub(crate) fn clip(start: f64, len: f64, size: usize) -> (f64, f64) {
    let exact = |edge: f64| (edge * 65_536.0).round() / 65_536.0;
    let low = exact(start).clamp(0.0, size as f64 - 1.0);
    (low, exact(start + len).clamp(low + 1.0, size as f64))
}

/// Leaves the pixels out: they are patient data, and megabytes of it.
impl std::fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Picture({} x {})", self.width, self.height)
    }
}

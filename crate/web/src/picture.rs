use kerascreen_formats as formats;
use wasm_bindgen::prelude::*;

use crate::convert::Result;

#[wasm_bindgen]
pub struct Picture(pub(crate) formats::Picture);

#[wasm_bindgen]
impl Picture {
    #[wasm_bindgen(js_name = checkFileSize)]
    pub fn check_file_size(bytes: f64) -> Result<()> {
        Ok(formats::check_photo_size(bytes as u64)?)
    }

    /// There is none if the file needs the module for rare formats.
    #[wasm_bindgen(js_name = decodeCommon)]
    pub fn decode_common(file: &[u8]) -> Result<Option<Picture>> {
        match formats::decode_photo(file) {
            Err(formats::FormatError::Rare(_)) => Ok(None),
            decoded => Ok(Some(Self(decoded?))),
        }
    }

    #[wasm_bindgen(js_name = fromRgb)]
    pub fn from_rgb(width: usize, rgb: Vec<u8>) -> Result<Picture> {
        let picture = formats::Picture::from_rgb(width, rgb.len() / 3 / width.max(1), rgb);
        Ok(Self(picture.ok_or_else(|| {
            formats::photo::corrupt("pixels are missing")
        })?))
    }

    #[wasm_bindgen(getter)]
    pub fn width(&self) -> usize {
        self.0.width()
    }

    #[wasm_bindgen(js_name = intoShrunk)]
    pub fn into_shrunk(self, max_side: usize) -> Self {
        Self(self.0.shrunk_to(max_side))
    }

    #[wasm_bindgen(js_name = intoRgba, unchecked_return_type = "Uint8ClampedArray<ArrayBuffer>")]
    pub fn into_rgba(self) -> js_sys::Uint8ClampedArray {
        self.0.to_rgba().as_slice().into()
    }
}

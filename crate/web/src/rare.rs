use js_sys::Uint8Array;
use kerascreen_rare::{self as rare, Laterality};
use wasm_bindgen::prelude::*;

use crate::convert::Result;

#[wasm_bindgen]
pub struct RarePhoto(rare::Photo);

#[wasm_bindgen]
impl RarePhoto {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &[u8]) -> Result<Self> {
        Ok(Self(rare::decode_rare_photo(file)?))
    }

    #[wasm_bindgen(getter)]
    pub fn width(&self) -> usize {
        self.0.picture.width()
    }

    #[wasm_bindgen(getter)]
    pub fn frames(&self) -> u32 {
        self.0.frames
    }

    #[wasm_bindgen(getter, unchecked_return_type = "'right' | 'left' | undefined")]
    pub fn laterality(&self) -> Option<String> {
        self.0.laterality.map(|it| match it {
            Laterality::Right => "right".into(),
            Laterality::Left => "left".into(),
        })
    }

    #[wasm_bindgen(js_name = intoRgb)]
    pub fn into_rgb(self) -> Uint8Array {
        self.0.picture.rgb().into()
    }
}

#[wasm_bindgen(js_name = plainTable)]
pub fn plain_table(file: Vec<u8>) -> Result<Vec<u8>> {
    Ok(rare::plain_table(file)?)
}

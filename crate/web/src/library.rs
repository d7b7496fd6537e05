use std::sync::Arc;

use kerascreen_screen::library::PackInfo;
use kerascreen_screen::pack;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::Result;
use crate::photo::Pack;

#[wasm_bindgen]
impl Pack {
    pub fn added(bytes: &[u8], built_in: &Pack) -> Result<Pack> {
        Ok(Self(Arc::new(pack::Pack::added(bytes, &built_in.0)?)))
    }

    #[wasm_bindgen(js_name = checkFileSize)]
    pub fn check_file_size(bytes: f64) -> Result<()> {
        Ok(pack::check_pack_size(bytes as u64)?)
    }

    pub fn info(&self) -> Result<Ts<PackInfo>> {
        Ok(self.0.info().into_ts()?)
    }
}

use kerascreen_formats::table;
use wasm_bindgen::prelude::*;

use crate::convert::Result;

#[wasm_bindgen(js_name = checkTableSize)]
pub fn check_table_size(bytes: f64) -> Result<()> {
    Ok(table::check_table_size(bytes as u64)?)
}

#[wasm_bindgen(js_name = isPlainTable)]
pub fn is_plain_table(file: &[u8]) -> bool {
    table::is_plain(file)
}

use kerascreen_screen::figure::{Drawn, Figure};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::Result;

#[wasm_bindgen(js_name = drawFigure)]
pub fn draw_figure(figure: Ts<Figure>) -> Result<Ts<Drawn>> {
    Ok(figure.to_rust()?.draw().into_ts()?)
}

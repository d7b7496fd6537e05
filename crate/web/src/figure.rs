use kerascreen_screen::card::Card;
use kerascreen_screen::figure::{Drawn, Figure};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::Result;

#[wasm_bindgen(js_name = drawFigure)]
pub fn draw_figure(figure: Ts<Figure>) -> Result<Ts<Drawn>> {
    Ok(figure.to_rust()?.draw().into_ts()?)
}

#[wasm_bindgen(js_name = cardToMarkdown)]
pub fn card_to_markdown(card: Ts<Card>) -> Result<String> {
    Ok(card.to_rust()?.to_markdown())
}

use kerascreen_screen::cause::{self, Cause};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::Result;
use crate::photo::{Pack, PhotoAnalysis};

/// `analysis` must be finished.
#[wasm_bindgen(js_name = causeOf)]
pub fn cause_of(pack: &Pack, analysis: &PhotoAnalysis) -> Result<Ts<Cause>> {
    Ok(cause::assess(&pack.0, analysis.reading())?.into_ts()?)
}

#[wasm_bindgen(js_name = combineCauses)]
pub fn combine_causes(causes: Vec<Ts<Cause>>) -> Result<Ts<Cause>> {
    let causes: Vec<Cause> =
        (causes.iter().map(Ts::to_rust)).collect::<std::result::Result<_, _>>()?;
    Ok(cause::combine(&causes)?.into_ts()?)
}

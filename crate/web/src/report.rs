use js_sys::Uint8Array;
use kerascreen_screen::case::{self, OpenedCase};
use kerascreen_screen::report::batch::{self, BatchInput};
use kerascreen_screen::report::{Report, ReportRequest};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::blob::BlobReader;
use crate::convert::Result;

#[wasm_bindgen(js_name = makeReport)]
pub fn make_report(request: Ts<ReportRequest>) -> Result<Ts<Report>> {
    Ok(Report::new(&request.to_rust()?)?.into_ts()?)
}

#[wasm_bindgen(js_name = makeFhir)]
pub fn make_fhir(request: Ts<ReportRequest>) -> Result<String> {
    Ok(Report::new(&request.to_rust()?)?.to_fhir())
}

#[wasm_bindgen(js_name = makeCsv)]
pub fn make_csv(inputs: Vec<Ts<BatchInput>>, with_names: bool) -> Result<String> {
    let inputs = inputs.iter().map(|it| Ok(it.to_rust()?));
    Ok(batch::to_csv(
        &inputs.collect::<Result<Vec<_>>>()?,
        with_names,
    ))
}

/// What comes before the files in a saved case.
#[wasm_bindgen(js_name = caseHeader, unchecked_return_type = "Uint8Array<ArrayBuffer>")]
pub fn case_header(request: Ts<ReportRequest>, files: Vec<Blob>) -> Result<Uint8Array> {
    let files = files.into_iter().map(BlobReader::new).collect();
    Ok(case::save(&request.to_rust()?, files)?.as_slice().into())
}

#[wasm_bindgen(js_name = openCase)]
pub fn open_case(file: Blob, now: &str) -> Result<Ts<OpenedCase>> {
    Ok(case::open(BlobReader::new(file), now)?.into_ts()?)
}

use std::collections::BTreeMap;

use js_sys::{Float32Array, Uint8Array};
use kerascreen_formats::video::{self, NamedFile};
use kerascreen_formats::{FormatError, Kind, kind_of};
use kerascreen_screen::corvis::simulate::{Eye, Simulation};
use kerascreen_screen::corvis::table::TableRow;
use kerascreen_screen::corvis::worklist::{PatientRow, WorklistEntry};
use kerascreen_screen::corvis::{
    self, ClinicCalibration, Conditions, Contours, DeviceValues, Field, History, Keratoconus,
    Measurement, Parameters, Routed, Scale,
};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::blob::BlobReader;
use crate::convert::Result;
use crate::photo::Pack;

#[derive(Deserialize, Tsify)]
#[serde(transparent)]
pub struct TypedValues(
    #[tsify(type = "Partial<Record<Field, number | null>>")] BTreeMap<Field, Option<f64>>,
);

#[derive(Serialize, Tsify)]
pub struct Assessment {
    parameters: Parameters,
    keratoconus: Keratoconus,
}

#[wasm_bindgen(js_name = routeFiles)]
pub fn route_files(names: Vec<String>, files: Vec<Blob>) -> Result<Vec<Ts<Routed>>> {
    // What cannot be read goes on, so that reading it reports why.
    let kinds = files
        .into_iter()
        .map(|it| kind_of(&mut BlobReader::new(it)).unwrap_or(Kind::Other));
    all_to_js(corvis::route(
        &names.into_iter().zip(kinds).collect::<Vec<_>>(),
    ))
}

#[wasm_bindgen(js_name = simulateExam, unchecked_return_type = "Uint8Array<ArrayBuffer>")]
pub fn simulate_exam(keratoconus: bool) -> Uint8Array {
    let (eye, seed) = if keratoconus {
        (Eye::KERATOCONUS, 2)
    } else {
        (Eye::NORMAL, 1)
    };
    video::write_avi(&Simulation::new(eye, seed).render(), 8)
        .as_slice()
        .into()
}

/// A few frames to trace, so that the browser has optimised the tracer before the first exam.
#[wasm_bindgen(js_name = rehearsalVideo, unchecked_return_type = "Uint8Array<ArrayBuffer>")]
pub fn rehearsal_video() -> Uint8Array {
    let frame = Simulation {
        frames: 1,
        ..Simulation::new(Eye::NORMAL, 1)
    }
    .render()
    .remove(0);
    video::write_avi(&vec![frame; 16], 24).as_slice().into()
}

/// The stored calibration with one more exam.
#[wasm_bindgen]
pub fn calibrate(
    stored: Option<String>,
    measured: Ts<Parameters>,
    printed: Ts<Parameters>,
) -> Result<String> {
    Ok(
        ClinicCalibration::with_exam(clinic(stored), measured.to_rust()?, printed.to_rust()?)?
            .to_stored(),
    )
}

#[wasm_bindgen(js_name = calibratedExams)]
pub fn calibrated_exams(stored: Option<String>) -> u32 {
    clinic(stored).map_or(0, |it| it.exams())
}

#[wasm_bindgen]
pub struct Frame(video::Frame);

#[wasm_bindgen]
impl Frame {
    pub fn decode(file: &[u8]) -> Result<Frame> {
        Ok(Self(video::Frame::decode(file)?))
    }

    #[wasm_bindgen(js_name = checkSize)]
    pub fn check_size(width: usize, height: usize) -> Result<()> {
        Ok(video::Frame::check_size(width, height)?)
    }

    #[wasm_bindgen(js_name = fromRgba)]
    pub fn from_rgba(width: usize, rgba: &[u8]) -> Result<Frame> {
        let frame = video::Frame::from_rgba(width, rgba);
        Ok(Self(frame.ok_or_else(|| {
            FormatError::Corrupt("a frame has no pixels".into())
        })?))
    }

    #[wasm_bindgen(getter)]
    pub fn width(&self) -> usize {
        self.0.width()
    }

    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn grey(&self) -> Uint8Array {
        self.0.grey().into()
    }

    /// The front surface, then the back.
    #[wasm_bindgen(js_name = intoContours)]
    pub fn into_contours(self) -> Result<Float32Array> {
        Ok(pack_contours(&[corvis::trace(&self.0)?]))
    }
}

#[wasm_bindgen]
pub struct Video(video::Video);

#[wasm_bindgen]
impl Video {
    /// Gives nothing for a file that needs the browser's decoders.
    pub fn open(names: Vec<String>, files: Vec<Blob>) -> Result<Option<Video>> {
        let files = names.into_iter().zip(files).map(|(name, it)| NamedFile {
            name,
            content: BlobReader::new(it),
        });
        Ok(video::open(files.collect())?.map(Self))
    }

    /// Throws the refusal for a video that the browser cannot decode.
    pub fn unsupported(what: String) -> Result<()> {
        Err(FormatError::UnsupportedVideo(what).into())
    }

    /// Throws the refusal for a damaged video.
    pub fn corrupt(reason: String) -> Result<()> {
        Err(FormatError::Corrupt(reason).into())
    }

    #[wasm_bindgen(getter)]
    pub fn count(&self) -> usize {
        self.0.count
    }

    #[wasm_bindgen(js_name = nextFrame)]
    pub fn next_frame(&mut self) -> Result<Option<Frame>> {
        Ok(self.0.frames.next().transpose()?.map(Frame))
    }
}

#[wasm_bindgen]
pub struct Exam(corvis::Exam);

#[wasm_bindgen]
impl Exam {
    #[wasm_bindgen(constructor)]
    pub fn new(scale: Option<Ts<Scale>>) -> Result<Self> {
        Ok(Self(corvis::Exam::new(
            scale.map(|it| it.to_rust()).transpose()?,
        )?))
    }

    pub fn push(&mut self, frame: Frame) -> Result<()> {
        Ok(self.0.push(&frame.0)?)
    }

    pub fn measure(&self) -> Result<Ts<Measurement>> {
        Ok(self.0.measure()?.into_ts()?)
    }

    /// Frame by frame, the front surface and then the back.
    pub fn contours(&self) -> Float32Array {
        pack_contours(self.0.contours())
    }
}

#[wasm_bindgen]
pub struct KeratoconusModels(corvis::Models);

#[wasm_bindgen]
impl KeratoconusModels {
    #[wasm_bindgen(constructor)]
    pub fn new(paper: &Pack, extended: &Pack) -> Result<Self> {
        Ok(Self(corvis::Models::new(&paper.0, &extended.0)?))
    }

    pub fn classify(
        &self,
        values: Ts<TypedValues>,
        history: Ts<History>,
    ) -> Result<Ts<Keratoconus>> {
        let given = values
            .to_rust()?
            .0
            .into_iter()
            .filter_map(|(field, value)| Some((field, value?)));
        Ok(self
            .0
            .classify(&DeviceValues::new(given)?, history.to_rust()?)?
            .into_ts()?)
    }

    pub fn assess(
        &self,
        measured: Ts<Parameters>,
        conditions: Ts<Conditions>,
        stored: Option<String>,
        history: Ts<History>,
    ) -> Result<Ts<Assessment>> {
        let (parameters, keratoconus) = self.0.assess(
            measured.to_rust()?,
            conditions.to_rust()?,
            clinic(stored).as_ref(),
            history.to_rust()?,
        )?;
        Ok(Assessment {
            parameters,
            keratoconus,
        }
        .into_ts()?)
    }

    pub fn worklist(
        &self,
        entries: Vec<Ts<WorklistEntry>>,
        stored: Option<String>,
    ) -> Result<Vec<Ts<PatientRow>>> {
        let entries: Vec<_> = entries
            .iter()
            .map(|it| Ok(it.to_rust()?))
            .collect::<Result<_>>()?;
        all_to_js(self.0.worklist(&entries, clinic(stored).as_ref()))
    }

    #[wasm_bindgen(js_name = classifyTable)]
    pub fn classify_table(&self, file: &[u8]) -> Result<Vec<Ts<TableRow>>> {
        all_to_js(self.0.classify_table(file)?)
    }
}

fn clinic(stored: Option<String>) -> Option<ClinicCalibration> {
    ClinicCalibration::from_stored(&stored?)
}

fn pack_contours(frames: &[Contours]) -> Float32Array {
    let surfaces: Vec<&[f32]> = frames
        .iter()
        .flat_map(|it| [&it.front[..], &it.back[..]])
        .collect();
    surfaces.concat().as_slice().into()
}

fn all_to_js<T: Tsify + Serialize>(values: Vec<T>) -> Result<Vec<Ts<T>>> {
    values.iter().map(|it| Ok(it.into_ts()?)).collect()
}

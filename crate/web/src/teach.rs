use js_sys::{Function, Uint8Array};
use kerascreen_learn::evaluation::Details;
use kerascreen_learn::tables::TableTask;
use kerascreen_learn::teach::{self, Choices, PhotoTask, Review};
use kerascreen_screen::Refusal;
use kerascreen_screen::card::Card;
use kerascreen_screen::pack::Pack;
use kerascreen_screen::photo::sample::Sample;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::Result;
use crate::encoder::Encoder;

#[wasm_bindgen]
pub struct Lesson(pub(crate) teach::Lesson);

#[wasm_bindgen]
impl Lesson {
    /// The files whose bytes the constructor wants, in this order.
    #[wasm_bindgen(js_name = tablesAmong)]
    pub fn tables_among(paths: Vec<String>) -> Vec<usize> {
        teach::tables_among(&paths)
    }

    #[wasm_bindgen(constructor)]
    pub fn new(task: Ts<PhotoTask>, paths: Vec<String>, tables: Vec<Uint8Array>) -> Result<Self> {
        let contents = tables.iter().map(Uint8Array::to_vec);
        let tables: Vec<_> = (teach::tables_among(&paths).into_iter().zip(contents)).collect();
        Ok(Self(teach::Lesson::new(task.to_rust()?, paths, &tables)?))
    }

    pub fn unread(&self) -> Vec<usize> {
        self.0.unread()
    }

    pub fn add(&mut self, file: usize, sample: &[u8]) {
        self.0.add(file, Sample::from_bytes(sample));
    }

    pub fn refuse(&mut self, file: usize, refusal: Ts<Refusal>) -> Result<()> {
        self.0.add(file, Err(refusal.to_rust()?));
        Ok(())
    }

    #[wasm_bindgen(js_name = useEncoder)]
    pub fn use_encoder(&mut self, encoder: Encoder) {
        (self.0).use_encoder(Box::new(move |text, pictures, rows| {
            encoder.encode(text, pictures, rows)
        }));
    }

    pub fn review(&self, choices: Ts<Choices>) -> Result<Ts<Review>> {
        Ok(self.0.review(&choices.to_rust()?)?.into_ts()?)
    }

    /// `gate` is the file of the lesion pack that the samples were taken with.
    pub fn fit(
        &self,
        choices: Ts<Choices>,
        gate: &[u8],
        #[wasm_bindgen(unchecked_param_type = "(share: number) => void")] progress: &Function,
    ) -> Result<Taught> {
        let (choices, gate) = (choices.to_rust()?, Pack::from_bytes(gate)?);
        Ok(Taught(self.0.fit(&choices, &gate, &tell(progress))?))
    }
}

fn tell(listener: &Function) -> impl Fn(f32) {
    |share| drop(listener.call1(&JsValue::NULL, &share.into()))
}

#[wasm_bindgen]
pub struct Taught(teach::Taught);

#[wasm_bindgen]
impl Taught {
    #[wasm_bindgen(js_name = fromTable)]
    pub fn from_table(
        task: Ts<TableTask>,
        table: &[u8],
        choices: Ts<Choices>,
        #[wasm_bindgen(unchecked_param_type = "(share: number) => void")] progress: &Function,
    ) -> Result<Self> {
        Ok(Self(task.to_rust()?.teach(
            table,
            &choices.to_rust()?,
            &tell(progress),
        )?))
    }

    pub fn details(&self) -> Result<Ts<Details>> {
        Ok(self.0.outcome.details().into_ts()?)
    }

    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn pack(&self) -> Vec<u8> {
        self.0.pack.to_bytes()
    }

    pub fn card(&self) -> Result<Ts<Card>> {
        Ok(self.0.pack.card.into_ts()?)
    }
}

use std::collections::BTreeMap;

use kerascreen_learn::evaluation::Details;
use kerascreen_learn::teach::{Choices, PhotoTask};
use kerascreen_learn::testing::{self, Answers, PackFinding};
use kerascreen_screen::Refusal;
use kerascreen_screen::card::Card;
use kerascreen_screen::library::PackRole;
use kerascreen_screen::pack::Pack;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::Result;
use crate::teach::Lesson;

/// Refuses a comparison that cannot work, before any photo is read. A test of tables has no task.
#[wasm_bindgen(js_name = planTest)]
pub fn plan_test(
    role: Ts<PackRole>,
    rival: Option<Ts<PackRole>>,
    reader: Option<Vec<u8>>,
) -> Result<Option<Ts<PhotoTask>>> {
    let rival = rival.map(|it| it.to_rust()).transpose()?;
    let task = testing::plan(role.to_rust()?, rival, reader.as_deref())?;
    Ok(task.map(|it| it.into_ts()).transpose()?)
}

/// A pack on its way through a lesson's photos.
#[wasm_bindgen]
pub struct PhotoTest {
    pack: Pack,
    gate: Pack,
    choices: Choices,
    analysed: BTreeMap<usize, std::result::Result<PackFinding, Refusal>>,
}

#[wasm_bindgen]
impl PhotoTest {
    #[wasm_bindgen(constructor)]
    pub fn new(pack: &[u8], gate: &[u8], choices: Ts<Choices>) -> Result<Self> {
        Ok(Self {
            pack: Pack::from_bytes(pack)?,
            gate: Pack::from_bytes(gate)?,
            choices: choices.to_rust()?,
            analysed: BTreeMap::new(),
        })
    }

    #[wasm_bindgen(js_name = toAnalyse)]
    pub fn to_analyse(&self, lesson: &Lesson) -> Result<Vec<usize>> {
        let cohort = lesson.0.cohort(&self.choices)?;
        Ok(testing::to_analyse(&self.pack, &self.gate, &cohort))
    }

    pub fn add(&mut self, file: usize, finding: Ts<PackFinding>) -> Result<()> {
        self.analysed.insert(file, Ok(finding.to_rust()?));
        Ok(())
    }

    pub fn refuse(&mut self, file: usize, refusal: Ts<Refusal>) -> Result<()> {
        self.analysed.insert(file, Err(refusal.to_rust()?));
        Ok(())
    }

    pub fn finish(&self, lesson: &Lesson) -> Result<Tested> {
        let tested = testing::Tested::on_photos(
            &self.pack,
            &self.gate,
            &lesson.0,
            &self.choices,
            &self.analysed,
        );
        Ok(Tested(tested?))
    }
}

#[wasm_bindgen]
pub struct Tested(testing::Tested);

#[wasm_bindgen]
impl Tested {
    /// Without a pack, it tests the published signs score.
    #[wasm_bindgen(js_name = onTable)]
    pub fn on_table(pack: Option<Vec<u8>>, table: &[u8]) -> Result<Self> {
        let pack = pack.map(|it| Pack::from_bytes(&it)).transpose()?;
        Ok(Self(testing::Tested::on_table(pack.as_ref(), table)?))
    }

    pub fn reader(&self, table: &[u8]) -> Result<Self> {
        Ok(Self(self.0.reader(&Answers::read(self.0.role, table)?)?))
    }

    pub fn card(&self) -> Result<Ts<Card>> {
        Ok(self.0.card().into_ts()?)
    }

    pub fn details(&self) -> Result<Ts<Details>> {
        Ok(self.0.outcome.details().into_ts()?)
    }

    #[wasm_bindgen(js_name = comparedWith)]
    pub fn compared_with(&self, other: &Self) -> Result<Ts<Card>> {
        Ok(self.0.compared_with(&other.0)?.into_ts()?)
    }
}

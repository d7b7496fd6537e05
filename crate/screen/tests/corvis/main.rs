//! From simulated frames and typed values to verdicts and reports, with the built-in packs.

mod exams;
mod report;
mod verdicts;
mod worklist;

use kerascreen_screen::corvis::{Models, Parameters};
use kerascreen_screen::pack::Pack;

const NORMAL: [f64; 4] = [7.6, 1.05, 570.0, 7.5];
const KERATOCONUS: [f64; 4] = [7.1, 1.3, 440.0, 5.3];

fn packs() -> [Pack; 2] {
    ["keratoconus", "keratoconus-extended"].map(|name| {
        let path = format!(
            "{}/../../models/keratoconus/{name}.kspack",
            env!("CARGO_MANIFEST_DIR")
        );
        Pack::from_bytes(&std::fs::read(path).unwrap()).unwrap()
    })
}

fn models() -> Models {
    let [paper, extended] = packs();
    Models::new(&paper, &extended).unwrap()
}

fn with_cct(cct_um: f64) -> Parameters {
    Parameters {
        cct_um,
        ..Parameters::from_array(NORMAL)
    }
}

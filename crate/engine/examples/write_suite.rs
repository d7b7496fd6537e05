//! Writes the suite, with rten's outputs, into the folder that it is given, for the browser tests.
//! With `--full-size` after the folder, it writes the benchmarks' networks instead.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use kerascreen_engine::suite::{TOLERANCE, cases, full_size};
use serde_json::json;

const SEEDS: u64 = 6;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args().nth(1).ok_or("name a folder")?);
    fs::create_dir_all(&folder)?;
    if std::env::args().any(|it| it == "--full-size") {
        for (name, onnx) in full_size() {
            fs::write(folder.join(format!("{name}.onnx")), onnx)?;
        }
        return Ok(());
    }
    let mut index = Vec::new();
    for case in cases(SEEDS) {
        fs::write(folder.join(format!("{}.onnx", case.name)), &case.onnx)?;
        fs::write(
            folder.join(format!("{}-negated.onnx", case.name)),
            &case.negated_onnx,
        )?;
        let trials: Vec<_> = (case.trials()?.into_iter())
            .map(|trial| json!({ "input": trial.input, "outputs": trial.outputs }))
            .collect();
        index
            .push(json!({ "name": case.name, "isPlannable": case.is_plannable, "trials": trials }));
    }
    let suite = json!({ "tolerance": TOLERANCE, "cases": index });
    Ok(fs::write(folder.join("suite.json"), suite.to_string())?)
}

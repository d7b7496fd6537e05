//! Any ONNX file is refused, or can be written out again, and any plan of it can be run.

#![no_main]

use kerascreen_engine::{Cpu, Graph, Plan};

/// Larger inputs are planned and not run, which would take most of the time.
const LONGEST_RUN: usize = 4096;

libfuzzer_sys::fuzz_target!(|onnx: &[u8]| {
    let Ok(graph) = Graph::from_onnx(onnx) else {
        return;
    };
    graph.to_onnx().unwrap();
    if let (Ok(plan), len @ ..=LONGEST_RUN) = (Plan::compile(&graph), graph.input_len()) {
        let outputs = Cpu::new(plan).run(&vec![0.5; len]).unwrap();
        assert!(!outputs.is_empty() && outputs.iter().all(|it| !it.is_empty()));
    }
});

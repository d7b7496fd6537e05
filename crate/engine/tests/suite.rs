//! The suite on the kernels' logic, natively. tests/engines.spec.ts runs it in Chromium.

use kerascreen_engine::probe::error;
use kerascreen_engine::suite::{Case, TOLERANCE, cases, oversized};
use kerascreen_engine::{Cpu, EngineError, General, Gpu, GpuDevice, Graph, Plan, Result};
use pollster::block_on;

fn plan(case: &Case) -> Result<Plan> {
    Plan::compile(&Graph::from_onnx(&case.onnx)?)
}

fn check<Run: FnMut(&[f32]) -> Result<Vec<Vec<f32>>>>(seeds: u64, load: impl Fn(Plan) -> Run) {
    for case in cases(seeds).iter().filter(|case| case.is_plannable) {
        let mut run = load(plan(case).unwrap_or_else(|why| panic!("{}: {why}", case.name)));
        for trial in case.trials().unwrap() {
            let outputs = run(&trial.input).unwrap();
            assert_eq!(outputs.len(), trial.outputs.len(), "{}", case.name);
            for (actual, expected) in outputs.iter().zip(&trial.outputs) {
                let error = error(actual, expected);
                assert!(error <= TOLERANCE, "{} is off by {error}", case.name);
            }
        }
    }
}

#[test]
fn cpu_matches_rten() {
    check(300, |plan| {
        let mut cpu = Cpu::new(plan);
        move |input| cpu.run(input)
    });
}

#[test]
fn gpu_matches_rten() {
    let Ok(device) = block_on(GpuDevice::open()) else {
        assert!(
            std::env::var_os("KERASCREEN_EXPECT_ADAPTER").is_none(),
            "an adapter was expected, and none opened"
        );
        eprintln!("skipped: no Vulkan, Metal or DirectX adapter");
        return;
    };
    eprintln!("adapter: {}", device.name());
    check(60, |plan| {
        let mut gpu = block_on(Gpu::new(&device, plan)).unwrap();
        move |input| block_on(gpu.run(input))
    });
}

#[test]
fn other_graphs_are_left_to_a_general_engine() {
    for case in cases(0).iter().filter(|case| !case.is_plannable) {
        assert!(
            matches!(plan(case), Err(EngineError::Unplannable { .. })),
            "{}",
            case.name
        );
    }
}

#[test]
fn bad_inputs_are_refused() {
    let case = &cases(0)[0];
    let mut cpu = Cpu::new(plan(case).unwrap());
    let mut input = case.trials().unwrap().remove(0).input;
    assert!(matches!(
        cpu.run(&input[1..]),
        Err(EngineError::InputLength { .. })
    ));
    input[5] = f32::NAN;
    assert!(matches!(cpu.run(&input), Err(EngineError::InputNotFinite)));
}

#[test]
fn a_small_file_whose_layers_would_fill_the_memory_is_refused() {
    let outcome = General::new(&Graph::from_onnx(&oversized()).unwrap());
    assert!(matches!(outcome, Err(EngineError::TensorTooLarge { .. })));
}

#[test]
fn damaged_models_never_panic() {
    let onnx = &cases(0)[3].onnx;
    let mut refused = 0;
    for position in 0..onnx.len() {
        for byte in [0, 1, 9, 0x7f, 0xff] {
            let mut damaged = onnx.clone();
            damaged[position] = byte;
            let outcome = Graph::from_onnx(&damaged).and_then(|graph| {
                Cpu::new(Plan::compile(&graph)?).run(&vec![0.5; graph.input_len()])
            });
            refused += usize::from(outcome.is_err());
        }
    }
    assert!(refused > 1000, "only {refused} were refused");
}

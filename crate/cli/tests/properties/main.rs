//! The fuzz targets, run on seeded changes to sound files. Compiling them here also keeps them
//! compiling, with a stand-in for the one macro that they take from libFuzzer.

#![allow(
    unused_attributes,
    reason = "each target is a crate of its own under cargo fuzz"
)]

extern crate self as libfuzzer_sys;

mod seeds;
mod tracer;

#[path = "../../../../fuzz/fuzz_targets/medication.rs"]
mod medication;
#[path = "../../../../fuzz/fuzz_targets/network.rs"]
mod network;
#[path = "../../../../fuzz/fuzz_targets/photo.rs"]
mod photo;
#[path = "../../../../fuzz/fuzz_targets/saved.rs"]
mod saved;
#[path = "../../../../fuzz/fuzz_targets/table.rs"]
mod table;
#[path = "../../../../fuzz/fuzz_targets/video.rs"]
mod video;

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;

/// For each target. `KERASCREEN_CASES` asks for more.
const CASES: u64 = 3000;

macro_rules! fuzz_target {
    ($check:expr) => {
        #[test]
        fn holds() {
            $crate::run(module_path!().rsplit(':').next().unwrap(), $check);
        }
    };
}
pub(crate) use fuzz_target;

fn run(target: &str, check: fn(&[u8])) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("fuzz")
        .join(target);
    fs::create_dir_all(&folder).unwrap();
    let seeds = seeds::of(target);
    // scripts/soak starts the fuzzer from these.
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(folder.join(format!("seed-{index}")), seed).unwrap();
        check(seed);
    }
    let cases = std::env::var("KERASCREEN_CASES").map_or(CASES, |it| it.parse().unwrap());
    let failures = (0..cases).filter_map(|case| {
        let input = mutated(&seeds, &mut Rng::with_seed(case));
        catch_unwind(|| check(&input)).err()?;
        let path = folder.join(format!("failure-{case}"));
        fs::write(&path, input).unwrap();
        Some(path)
    });
    let failures: Vec<_> = failures.take(20).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

fn mutated(seeds: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = rng.choice(seeds).unwrap().clone();
    for _ in 0..rng.usize(1..=3) {
        // Headers come first, and matter most.
        let reach = if rng.bool() {
            bytes.len()
        } else {
            bytes.len().min(600)
        };
        let at = rng.usize(..=reach);
        let end = bytes.len().min(at + rng.usize(1..=24));
        match rng.u8(..8) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..end)),
            2 => {
                let other = rng.choice(seeds).unwrap();
                let piece = other
                    .iter()
                    .skip(rng.usize(..other.len()))
                    .take(rng.usize(1..=60));
                bytes.splice(at..at, piece.copied());
            }
            3 => bytes[at..end.min(at + 4)].fill(rng.choice([0, 0xff]).unwrap()),
            4 | 5 => bytes[at..end.min(at + 1)].fill(rng.u8(..)),
            _ => (bytes.iter_mut().skip(at).take(1)).for_each(|it| *it ^= 1 << rng.u8(..8)),
        }
    }
    bytes
}

//! The wasm-bindgen surfaces. They convert types and hold no logic.

#![cfg(target_arch = "wasm32")]

#[cfg(any(feature = "core", feature = "report"))]
mod blob;
#[cfg(feature = "core")]
mod cause;
mod convert;
#[cfg(feature = "core")]
mod corvis;
#[cfg(any(feature = "core", feature = "learn"))]
mod encoder;
#[cfg(feature = "core")]
mod engines;
#[cfg(feature = "core")]
mod figure;
#[cfg(feature = "core")]
mod library;
#[cfg(feature = "core")]
mod photo;
#[cfg(feature = "core")]
mod picture;
#[cfg(feature = "rare")]
mod rare;
#[cfg(feature = "report")]
mod report;
#[cfg(feature = "rten")]
mod rten;
#[cfg(feature = "core")]
mod sample;
#[cfg(feature = "core")]
mod table;
#[cfg(feature = "learn")]
mod teach;
#[cfg(feature = "learn")]
mod testing;
#[cfg(feature = "core")]
mod work_up;

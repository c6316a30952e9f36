//! Siphon as WebAssembly under Node. `./x test wasm` runs these with `globals.mjs` loaded.

#![cfg(target_arch = "wasm32")]

mod backends;
#[path = "../browser/comparison.rs"]
mod comparison;
#[path = "../browser/course.rs"]
mod course;
mod host_javac;

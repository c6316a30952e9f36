//! Siphon in a real browser, through its Rust API. `./x test wasm` runs these in Chromium and in Firefox.

#![cfg(target_arch = "wasm32")]

mod backends;
mod comparison;
mod course;
mod determinism;
mod tiers;

// A worker may compile WebAssembly of any size synchronously, which the main thread may not.
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_dedicated_worker);

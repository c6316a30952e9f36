//! The browser's tests, under Node. `./x test wasm` runs these with `fetch.mjs` loaded.

#![cfg(target_arch = "wasm32")]

#[path = "../browser/backends.rs"]
mod backends;
#[path = "../browser/course.rs"]
mod course;

//! The pinned JDK's javac, which makes the same classes as Siphon's, and sooner.

use js_sys::{Map, Uint8Array};
use siphon::vm::{Files, Program};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = compileOnHost, catch)]
    async fn compile_on_host(name: &str, source: &str) -> Result<JsValue, JsValue>;
}

/// The main class has the file's name.
pub async fn compile(name: &str, source: &str) -> Program {
    let classes: Map = compile_on_host(name, source).await.unwrap().unchecked_into();
    let mut files = Files::new();
    classes.for_each(&mut |bytes, name| {
        files.insert(name.as_string().unwrap(), Uint8Array::new(&bytes).to_vec().into());
    });
    Program { main_class: name.trim_end_matches(".java").into(), files, arguments: Vec::new() }
}

//! How Node starts the user's `java`: through the object that `js/compare.ts` exports.

use wasm_bindgen::prelude::*;

use super::own_java::Processes;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    pub type NodeProcesses;

    #[wasm_bindgen(method, catch, js_name = ask)]
    fn ask_js(this: &NodeProcesses, program: &str, words: Vec<String>) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = run)]
    fn run_js(this: &NodeProcesses, program: &str, words: Vec<String>, input: &[u8]) -> Result<i32, JsValue>;
    #[wasm_bindgen(method, catch, js_name = temporaryFolder)]
    fn temporary_folder_js(this: &NodeProcesses) -> Result<String, JsValue>;
    #[wasm_bindgen(method, getter, js_name = isWindows)]
    fn is_windows(this: &NodeProcesses) -> bool;
}

fn cause(thrown: JsValue) -> String {
    thrown.as_string().unwrap_or_else(|| js_sys::Error::from(thrown).message().into())
}

impl Processes for NodeProcesses {
    fn ask(&mut self, program: &str, arguments: &[String]) -> Result<String, String> {
        self.ask_js(program, arguments.into()).map_err(cause)
    }

    fn run(&mut self, program: &str, arguments: &[String], input: &[u8]) -> Result<i32, String> {
        self.run_js(program, arguments.into(), input).map_err(cause)
    }

    fn path_separator(&self) -> &'static str {
        if self.is_windows() { ";" } else { ":" }
    }

    fn temporary_folder(&mut self) -> Result<String, String> {
        self.temporary_folder_js().map_err(cause)
    }
}

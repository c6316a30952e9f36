//! What the Registers view asks.

use super::{Workbench, work};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Workbench {
    /// Takes the id of a compilation that exists at the moment travelled to, and returns a `Work<RegisterChart>`.
    pub fn ask_registers(&mut self, about: &str) -> Result<String, JsError> {
        let chart = self.running()?.replay.here().register_chart(serde_json::from_str(about)?);
        chart.map(|chart| work(Ok(chart))).ok_or_else(|| JsError::new("The run has no such compilation."))
    }
}

//! What the Threads pane asks about the schedule.

use super::{Workbench, work};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Workbench {
    /// Returns a `Work<Switches>`, which is about the whole run.
    pub fn ask_switches(&mut self, _about: &str) -> Result<String, JsError> {
        Ok(work(Ok(self.running()?.replay.switches())))
    }
}

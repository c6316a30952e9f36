//! The page's questions about one method: how near it is to being compiled, and how its calls find their targets.

use super::{Workbench, work};
use crate::vm::NamedMethod;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Workbench {
    /// Takes a method, and whether to look at the run's end in place of the moment that was travelled to. Returns a
    /// `Work<TierCounters | null>`.
    pub fn ask_counters(&mut self, about: &str) -> Result<String, JsError> {
        let (method, at_end): (NamedMethod, bool) = serde_json::from_str(about)?;
        let replay = &self.running()?.replay;
        Ok(work(Ok(if at_end { replay.counters_at_head(&method) } else { replay.here().tier_counters(&method) })))
    }

    /// Takes a method and the bci of a call in it. Returns a `Work<Dispatch | null>`.
    pub fn ask_dispatch(&mut self, about: &str) -> Result<String, JsError> {
        let (caller, bci): (NamedMethod, u32) = serde_json::from_str(about)?;
        Ok(work(Ok(self.running()?.replay.here().dispatch(&caller, bci))))
    }
}

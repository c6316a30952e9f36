//! The profile, which the page has made a slice at a time.

use super::{Workbench, work};
use crate::vm::Pause;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// Some tens of milliseconds, after which the page's other questions get their turn.
const SLICE: u64 = 2_000_000;

#[derive(Serialize, Tsify)]
struct ProfilingProgress {
    steps: u64,
    done: bool,
}

#[wasm_bindgen]
impl Workbench {
    /// Profiles one more slice, and returns a `Work<ProfilingProgress>`.
    pub fn ask_to_profile(&mut self, _about: &str) -> Result<String, JsError> {
        let replay = &mut self.running()?.replay;
        Ok(work(match replay.profile_further(SLICE) {
            Err(pause @ Pause::NeedPack(_)) => Err(pause),
            outcome => Ok(ProfilingProgress { steps: replay.steps_profiled(), done: outcome.is_ok() }),
        }))
    }

    /// Returns a `Work<Profile>`, of as much as has been profiled.
    pub fn ask_profile(&mut self, _about: &str) -> Result<String, JsError> {
        Ok(work(Ok(self.running()?.replay.profile())))
    }
}

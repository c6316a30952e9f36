//! Comparing the page's run with a log of real HotSpot.

use super::{Workbench, json};
use crate::compare::{self, Commands};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Workbench {
    /// Whether a file that starts with these bytes is HotSpot's log.
    pub fn is_hotspot_log(&self, start: &[u8]) -> bool {
        compare::is_log(start)
    }

    /// Refuses a log that is too large, before it has been read.
    pub fn check_hotspot_log_size(&self, size: f64) -> Result<(), JsError> {
        Ok(compare::check_log_size(size as u64)?)
    }

    /// Returns a `HotSpotComparison`.
    pub fn compare_with_hotspot(&mut self, log: &[u8]) -> Result<String, JsError> {
        Ok(json(&compare::compare(self.running()?.replay.events().iter(), log)?))
    }

    /// The flags with which `java` writes such a log of the running program, quoted for a shell.
    pub fn hotspot_flags(&mut self) -> Result<Vec<String>, JsError> {
        let vm = self.running()?.replay.head();
        let Commands { ordering, forbidding, .. } = Commands::of(&vm.program().files, vm.settings().assertions);
        let flags = compare::LOGGING_FLAGS.into_iter().chain(["-XX:LogFile=hotspot.xml"]).map(Into::into);
        Ok(flags.chain(ordering).chain(forbidding).map(|flag| compare::quoted(&flag)).collect())
    }
}

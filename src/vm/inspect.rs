//! Looking into a VM that has stopped. Nothing here changes a run.

use super::{Breakpoints, Status, Vm};
use crate::events::{Activation, PassListing, StackPicture, TRACE_VERSION};
use crate::host::Host;
use serde::Serialize;

/// What the current thread is about to do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Position {
    pub activation: Activation,
    pub depth: u32,
    pub compile: Option<u32>,
    pub node: Option<u32>,
}

/// A compilation in each of its forms.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Listing {
    /// The compiled method, then those that were inlined.
    pub methods: Vec<MethodListing>,
    pub passes: Vec<PassListing>,
    pub wasm: Vec<WasmLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodListing {
    pub method: String,
    pub source_file: Option<String>,
    pub instructions: Vec<BytecodeLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BytecodeLine {
    pub bci: u32,
    pub line: Option<u32>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WasmLine {
    pub text: String,
    /// The IR node that it was emitted for.
    pub node: Option<u32>,
}

impl Vm {
    /// The first line of a trace.
    pub(crate) fn trace_header(&self) -> String {
        let header = serde_json::json!({
            "kind": "header",
            "format": "siphon-trace",
            "version": TRACE_VERSION,
            "arch": self.settings().arch,
            "cost": self.cost(),
            "truncated": self.events().is_truncated(),
        });
        header.to_string()
    }

    pub fn run_to(&mut self, _: &mut dyn Host, _: u64, _: &Breakpoints) -> Status {
        Status::OutOfBudget
    }
    pub fn step(&mut self, _: &mut dyn Host) -> Status {
        Status::OutOfBudget
    }
    pub fn is_at_breakpoint(&self) -> bool {
        false
    }
    pub fn position(&self) -> Option<Position> {
        None
    }
    pub fn picture(&self) -> Option<StackPicture> {
        None
    }
    pub fn running_method(&self) -> Option<MethodListing> {
        None
    }
    pub fn listing(&self, _: u32) -> Option<Listing> {
        None
    }
    pub fn heap_bytes(&self) -> u64 {
        0
    }
    pub fn notice(&self) -> Option<String> {
        None
    }
}

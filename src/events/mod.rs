//! The typed events that a run records.
//!
//! Every decision that the VM takes is an [`Event`] that carries its reason and its numbers. The workbench, the
//! `-XX:+Print...` logs, the tests and the grader all read this one stream, so none of them can show something that
//! did not happen. An event owns plain text and numbers, never an index into the VM, and so outlives its run.
//!
//! A name is for reading, and two things may share one. A class is its name and its `loader_id`; a method is its name,
//! its `descriptor` and that `loader_id`; a call site is its method and its `bci`. Events carry all of these.
//!
//! In JSON an event is one flat object: `step`, `kind`, the fields of that kind, and its thread. A new field goes last in
//! its type, so that scripts which search a trace as text keep working. The wasm build derives a TypeScript declaration
//! from each type here, and wasm-bindgen writes them beside the module.

mod compilation;
pub(crate) mod decision;
mod decision_wording;
mod frames;
mod log;
mod log_compilation;
mod log_deoptimization;
mod remark;
mod runtime;
mod tiers;

pub use compilation::*;
pub use frames::*;
pub use log::*;
pub use log_compilation::log_compilation;
pub use remark::*;
pub use runtime::*;
pub(crate) use tiers::{DeoptMode, InvalidationReason};

use serde::Serialize;

/// The version in the header line of a trace. It rises only if a field changes its meaning.
pub const TRACE_VERSION: u32 = 1;

/// Something that happened, and when.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(target_arch = "wasm32", tsify(type = "{ step: number; thread: string; thread_id: number } & EventBody"))]
pub struct Event {
    /// The cost of the run so far.
    pub step: u64,
    #[serde(flatten)]
    pub body: EventBody,
    /// The name of the thread that was running, and its `Thread.threadId()`.
    pub thread: String,
    pub thread_id: u64,
}

/// What happened.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EventBody {
    Compile(Box<CompileEvent>),
    Inline(Box<InlineEvent>),
    Remark(Box<RemarkEvent>),
    Loader(LoaderEvent),
    ClassLoad(ClassLoadEvent),
    NotCompiled(NotCompiledEvent),
    Osr(OsrEvent),
    Deopt(DeoptEvent),
    Invalidate(InvalidateEvent),
    HandleCall(HandleCallEvent),
    Collection(CollectionEvent),
    Violation(ViolationEvent),
    Warning(WarningEvent),
    /// The log is full: this is its last event, although the run goes on.
    Truncated {
        limit: u32,
    },
}

/// A point in a method.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Site {
    /// Spelt `pkg.Class::name`.
    pub method: String,
    pub bci: u32,
    /// The source line, if the class has a line table.
    pub line: Option<u32>,
    pub descriptor: String,
    pub loader_id: u32,
}

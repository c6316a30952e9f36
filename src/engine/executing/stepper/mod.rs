//! The stepper runs compiled code one operation at a time, in the virtual registers and spill slots.
//!
//! It is the reference for what compiled code means, the only back end of the native build, and what the workbench
//! steps through. Where there is emitted wasm, the stepper hands over to it at method entries, at loop headers and
//! after calls, and takes over again wherever that stops. So the rest of the engine deals with the stepper alone: whenever
//! [`run`] returns, every compiled frame is on the virtual stack.

mod checked;

mod expansions;

mod probe;

mod straight;

mod calls;

pub use super::progress::Start;
pub use calls::{place_parameters, run, run_probed};
pub use probe::Probe;

use crate::compiler::ir::{Callee, Trap};
use crate::engine::code::compiled::CodeId;
use crate::engine::code::emitted::Stop;
use crate::frames::Arguments;
use crate::heap::{Ref, Value};
use crate::runtime::Interrupt;

/// How the stepper has stopped: in the youngest frame, which may be a callee of the one in which it started.
#[derive(Debug)]
pub struct Exit {
    pub code: CodeId,
    pub reason: Reason,
}

/// What the engine has to do. The frame is still on the stack.
#[derive(Debug)]
pub enum Reason {
    Return(Value),
    Throw(Ref),
    /// Make this call. A dispatch that found its method comes as a direct call.
    Call(Callee, Arguments),
    /// The same, and the frame is to be deoptimised when the call ends.
    MarkAndCall(Callee, Arguments),
    Trap(Trap),
    /// The fuel has run out.
    Poll,
    /// Collect, since the nursery is full, and then run the allocation again.
    CollectionDue,
    /// An allocation has failed.
    HeapFull,
    /// A lock is held by another thread, or the run has to end.
    Interrupted(Interrupt),
    /// Emitted code has gone on into an interpreted method, and has stopped there. That frame is now the youngest.
    InInterpretedCode(Stop),
    /// A single step has been taken. The frame is at the next operation, which may be no safepoint.
    Stepped,
}

//! The stepper runs compiled code one operation at a time, in the virtual registers and spill slots.
//!
//! It is the reference for what compiled code means, the only back end of the native build, and what the workbench
//! steps through. Where there is emitted wasm, the stepper hands over to it at method entries and loop headers, and
//! takes over again wherever that stops. So the rest of the engine deals with the stepper alone: whenever [`run`]
//! returns, every compiled frame is on the virtual stack.

mod arithmetic;
mod calls;
mod checked;
mod expansions;
mod lower;
mod operands;
mod program;
mod straight;

pub use calls::run;
pub use program::{Position, Program};

pub(super) use arithmetic::tidy;
pub(super) use calls::link;
pub(super) use straight::{fits_inline, unlock};

use super::CodeId;
use super::emitted::Unwound;
use crate::compiler::ir::{Callee, Trap};
use crate::heap::{Ref, Value};
use crate::runtime::Interrupt;
use calls::Next;

/// Where to go on in the youngest frame, which is compiled.
#[derive(Clone, Copy, Debug)]
pub enum Start {
    /// The frame has just been pushed, and its arguments are where the convention has put them.
    Entry,
    /// The frame replaces an interpreted one, and the engine's `arguments` hold a value for each entry parameter.
    Replacing,
    /// The frame has just been pushed, but its emitted code has already run as far as it could.
    Unwound(Unwound),
    /// With this operation, perhaps for the second time.
    At(Position),
    /// After this poll.
    After(Position),
    /// The call at this position has returned.
    Returned(Position, Value),
    /// The call at this position has thrown. Without a handler, the frame throws in its turn.
    Caught(Position, Ref),
}

/// Where the stepper stopped: in the youngest frame, which may be a callee of the one in which it started.
#[derive(Debug)]
pub struct Stop {
    pub code: CodeId,
    pub at: Position,
    pub why: Leave,
}

/// What the engine has to do. The frame is still on the stack.
#[derive(Debug)]
pub enum Leave {
    Return(Value),
    Throw(Ref),
    /// Make this call with the engine's `arguments`. A dispatch that found its method comes as a direct call.
    Call(Callee),
    /// The same, and the frame is to be deoptimised when the call ends.
    MarkAndCall(Callee),
    Trap(Trap),
    /// The fuel has run out.
    Poll,
    /// Collect, then run the operation again. `full` says that it has failed, not just found a collection due.
    Allocation {
        full: bool,
    },
    /// A lock is held by another thread.
    Interrupted(Interrupt),
    /// One operation was run, as `single_step` asks. The position is the next one's, and may be no safepoint.
    Stepped,
}

//! The compiler's intermediate representation: a control-flow graph in SSA form.
//!
//! Every [`Node`] is one operation and names the value that it computes. Where control flow merges, a block has
//! parameters, and each jump to it brings arguments. Textbooks write such a parameter as a *phi* function, whose inputs
//! are those arguments. The operations are close to the machine (loads at offsets,
//! comparisons of class records), so that the back ends have little to decide.
//!
//! What makes this a *speculating* compiler's IR is the [`Safepoint`]. An operation that can stop or give up carries
//! a [`FrameState`]: what the interpreter's frames would hold, had they been running all along. That lets the
//! compiler leave out everything that is rare, and put a guard in its place. An operation that is safe only below
//! a test names that test as one of its [`Protections`].

mod analysis;
mod block;
mod cost;
mod graph;
mod operation;
mod protection;
mod state;

pub use analysis::{Loop, Structure};
pub use block::{Block, Terminator};
pub use graph::{Assignment, BlockId, Facts, Graph, Node, Origin, ValueId};
pub use operation::{
    Access, Area, BinaryOp, Callee, Condition, Constant, Failure, MemoryLocation, Operation, Trap, UnaryOp,
};
pub use protection::{Protection, Protections};
pub use state::{FrameState, RemovedField, RemovedObject, ResumeMode, Safepoint, SafepointId, StateId};

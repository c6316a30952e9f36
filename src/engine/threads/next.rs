//! What a thread does next. That and its stack are all that it is in the middle of.

use crate::classfile::Kind;
use crate::compiler::ir::Trap;
use crate::engine::code::compiled::CodeId;
use crate::heap::{Ref, Value};
use crate::runtime::{Halt, MethodId, NativeState, NewException, Upcall};
use serde::{Deserialize, Serialize};

/// Why the engine has returned to its host.
#[derive(Clone, Debug)]
pub enum Pause {
    OutOfBudget,
    NeedPack(String),
    AdviserWaits(String),
    NeedInput,
    Halt(Halt),
    /// A call that was started on an empty stack, with `Resume::Return`, has returned or thrown.
    Finished(Result<Value, Ref>),
    Stepped,
    Breakpoint,
}

/// What a thread does next, in its youngest frame. A saved VM holds only the first few.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Next {
    /// The thread has no frame yet.
    #[default]
    Begin,
    /// Run the instruction or operation that the program counter names.
    Run,
    /// Go on from the poll at which compiled code stopped.
    AfterPoll,
    /// Let another thread run, or the host, if it is their turn. The frame is interpreted.
    Poll,
    Upcall(Box<Upcall>),
    /// The operation that was under way has ended with this result.
    Return(Option<Kind>, Value),
    Throw(Ref),
    /// Call this method. Nothing is collected before its frame is pushed, so the arguments need not be roots.
    /// They are boxed because every turn of the engine's loop copies a `Next`, and few turns are calls.
    #[serde(skip)]
    Call(MethodId, Box<[Value]>),
    /// The frame is interpreted, and its loop has reached a yieldpoint.
    #[serde(skip)]
    BackEdge,
    /// The yieldpoint frame is in place, and the frame that called it is to be replaced by this code.
    #[serde(skip)]
    Replace(CodeId),
    #[serde(skip)]
    Deoptimize(Trap),
    /// Construct an exception, and throw it.
    #[serde(skip)]
    Raise(Box<NewException>),
    /// Run the native method again, now that its upcall has ended, with a result of this kind if any.
    #[serde(skip)]
    Native(Box<NativeState>, Option<Kind>),
}

impl Next {
    pub fn map_roots(&mut self, visit: &mut dyn FnMut(Ref) -> Ref) {
        let mut update = |reference: &mut Ref| *reference = visit(*reference);
        match self {
            Next::Return(Some(Kind::Reference), value) => *value = visit(value.reference()).into(),
            Next::Throw(exception) => update(exception),
            Next::Raise(exception) => update(&mut exception.cause),
            Next::Native(state, kind) => {
                for kept in state.keep.iter_mut().chain(state.outcome.as_mut().err()) {
                    update(kept);
                }
                if let (Ok(value), Some(Kind::Reference)) = (&mut state.outcome, kind) {
                    *value = visit(value.reference()).into();
                }
            }
            _ => {}
        }
    }
}

//! Frame states: what the interpreter would hold at each point where compiled code can stop.

use super::{Access, ValueId};
use crate::runtime::{ClassId, MethodId};
use serde::{Deserialize, Serialize};

index_vec::define_index_type! {
    /// Names a [`FrameState`].
    pub struct StateId = u32;
}

index_vec::define_index_type! {
    /// Names a [`Safepoint`].
    pub struct SafepointId = u32;
}

/// One interpreter frame. A slot is `None` if it is dead, or is the second of a long's or double's two.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameState {
    /// The frame into which this method was inlined. It stands at its call, with the arguments popped.
    pub caller: Option<StateId>,
    pub method: MethodId,
    pub bci: u32,
    pub locals: Vec<Option<ValueId>>,
    /// Bottom first.
    pub operands: Vec<Option<ValueId>>,
    /// The locked objects, oldest first; a synchronized method's own comes first.
    pub monitors: Vec<ValueId>,
}

impl FrameState {
    /// Every value in this frame, not counting its callers.
    pub fn values(&self) -> impl Iterator<Item = ValueId> + '_ {
        self.locals.iter().chain(&self.operands).flatten().chain(&self.monitors).copied()
    }

    /// Every value in this frame, to be replaced.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut ValueId> {
        self.locals.iter_mut().chain(&mut self.operands).flatten().chain(&mut self.monitors)
    }
}

/// How the interpreter goes on in the innermost frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ResumeMode {
    /// It executes the bytecode at `bci`, whose operands are all there.
    Reexecute,
    /// The bytecode at `bci` has popped its operands and is under way: a result or an exception will come.
    InCall,
    /// The compiled method is synchronized and has yet to take its lock; then it starts at bci 0.
    BeforeLock,
    /// The bytecode at `bci` has thrown the frame's only operand, and the interpreter looks for a handler.
    Throwing,
}

/// A point at which the compiled frame can be inspected, suspended or replaced.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Safepoint {
    /// The innermost frame.
    pub state: StateId,
    pub resume: ResumeMode,
    /// The objects that the frames refer to but that were never allocated. Their locks were never taken, either.
    pub removed: Vec<RemovedObject>,
    /// The locks of real objects that were not taken, as when the frames held them already. Each is an index into the
    /// monitors of all the frames, the oldest first.
    pub elided_locks: Vec<usize>,
    /// Every value that is in its location here and is still needed: by the frames, by later code, or (except at a
    /// call) by the operation itself. Those of kind `Reference` are the collector's roots.
    pub live: Vec<ValueId>,
}

impl Safepoint {
    /// One at which nothing has been left out yet.
    pub fn new(state: StateId, resume: ResumeMode) -> Self {
        Self { state, resume, removed: Vec::new(), elided_locks: Vec::new(), live: Vec::new() }
    }
}

/// An object that exists only as the values of its fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RemovedObject {
    /// The name by which frames and other removed objects refer to it.
    pub value: ValueId,
    pub class: ClassId,
    /// For an array.
    pub length: Option<u32>,
    /// Fields that are not listed are zero.
    pub fields: Vec<RemovedField>,
}

/// A field or element of a removed object.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RemovedField {
    /// In bytes from the object's start.
    pub offset: u32,
    pub access: Access,
    pub value: ValueId,
}

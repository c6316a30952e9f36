//! What the passes write down as they decide, from which the compilation's remarks are made.
//!
//! A pass notes a [`Gain`] where it improves something, and an [`Obstacle`] where it gives up. Neither says how the
//! matter ended, since a later pass may copy the thing or remove it after all. Only the finished graph says that. No
//! pass reads these notes.

use super::Optimiser;
use crate::compiler::ir::{BinaryOp, BlockId, Callee, Condition, Graph, MemoryLocation, Operation, Origin};
use crate::compiler::ir::{ResumeMode, ValueId};
use crate::events::{LockRemoval, TrapReason};
use crate::runtime::{ClassId, FieldId};

/// What a remark can be about. With an origin, it names one thing and all its copies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Allocation(ClassId),
    RangeCheck,
    Lock,
    /// The compiled method's own lock, whose bci its first instruction shares.
    MethodLock,
    Loop,
}

impl Subject {
    /// Every poll is taken for a loop's, so the caller must leave out the one at the entry.
    pub fn of(graph: &Graph, node: ValueId) -> Option<Self> {
        let node = &graph.nodes[node];
        Some(match node.operation {
            Operation::New(class) | Operation::NewArray(class) | Operation::NewMultiArray(class) => {
                Self::Allocation(class)
            }
            Operation::Guard(Condition::Below, trap) if trap.reason == TrapReason::RangeCheck => Self::RangeCheck,
            Operation::Lock if graph.safepoints[node.safepoint?].resume == ResumeMode::BeforeLock => Self::MethodLock,
            Operation::Lock => Self::Lock,
            Operation::Poll => Self::Loop,
            _ => return None,
        })
    }
}

/// What a pass did to one copy of a thing.
#[derive(Clone, Copy, PartialEq)]
pub enum Gain {
    ScalarReplaced,
    Lock(LockRemoval),
    /// The ranges of the index and the length settle the check.
    Proved,
    /// They show that it fails, so the code throws without a test.
    Refuted,
    /// An earlier test implies the check.
    Implied,
    Hoisted,
    CountedLoop,
    InvariantsMoved,
    Peeled,
    Unswitched,
    Unrolled(u32),
    FullyUnrolled(u32),
    Emptied,
}

/// Why a pass left one copy of a thing as it was.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// By this flag.
    SwitchedOff(&'static str),
    /// No pass has given a reason.
    Unexamined,
    /// The copies in the loop are gone, and one outside it is left.
    OutsideLoopOnly,

    SpecialClass,
    NestedArrays,
    VariableLength,
    TooLong {
        length: u32,
        limit: u32,
    },
    Passed(Callee),
    Stored {
        place: MemoryLocation,
        in_new_object: bool,
    },
    Returned,
    Thrown,
    VariableIndex,
    Merged,
    TwoNames,
    ChangedInLoop,
    OtherUse,
    MadeAfterLoop,

    /// The locked object is not an allocation of this compilation.
    SharedObject,

    NotInLoop,
    NotCounted(Uncounted),
    BeforeLoopTest,
    IndexNotLinear(Varying),
    ArrayVaries(Varying),
    /// Its inputs are the same on every turn, but loop-invariant motion did not find them so.
    BecameInvariant,
    LongIndex,
    NotOnEveryTurn,
    PredicateFailed,
    HasFailed,
    AlwaysFails,

    /// No pass changes a loop that has no one block before it.
    SeveralEntries,
    HasInnerLoop,
    MakesCall(Callee),
    LoopTooLarge {
        size: u32,
        limit: u32,
    },
    FewTurns,
    HugeStep,
    /// Later folding has left only the post loop.
    NoMainLoop,
    GraphFull,
}

/// Why a loop has no counter.
#[derive(Clone, Copy)]
pub enum Uncounted {
    NoTest,
    NotOnIntegers,
    Inequality,
    TestAfterStep,
    LimitVaries(Varying),
    NoConstantStep,
}

/// Why a value differs from turn to turn.
#[derive(Clone, Copy)]
pub enum Varying {
    /// The loop does something that may change the field.
    Reloaded(FieldId, Writer),
    Field(FieldId),
    /// It would be the same on every turn, but the test that makes it safe to read has stayed in the loop.
    BelowATest,
    Element,
    CallResult,
    Variable,
    Computed(BinaryOp),
    Otherwise,
}

/// What may change a field.
#[derive(Clone, Copy)]
pub enum Writer {
    Call,
    Store,
    OtherThread,
}

/// A gain or an obstacle, with the code that it is due to.
#[derive(Clone, Copy)]
pub struct Note<T> {
    pub what: T,
    pub blame: Option<Origin>,
}

impl Obstacle {
    pub fn at(self, blame: impl Into<Option<Origin>>) -> Note<Self> {
        Note { what: self, blame: blame.into() }
    }
}

#[derive(Clone, Copy)]
pub struct Improvement {
    pub subject: Subject,
    pub origin: Origin,
    pub note: Note<Gain>,
    /// How many loops were around that copy.
    pub depth: u32,
}

/// Each list is in the order of writing, so a later note about a node outdates an earlier one.
#[derive(Clone, Default)]
pub struct Notes {
    pub improvements: Vec<Improvement>,
    pub obstacles: Vec<(ValueId, Note<Obstacle>)>,
}

impl Optimiser<'_> {
    /// `block` is where the copy was.
    pub(super) fn note_gain(&mut self, thing: (Subject, Origin), block: BlockId, what: Gain, blame: Option<Origin>) {
        let ((subject, origin), depth) = (thing, self.structure.loops_around(block).count() as u32);
        self.notes.improvements.push(Improvement { subject, origin, note: Note { what, blame }, depth });
    }

    pub(super) fn note_loop_gain(&mut self, header: BlockId, gain: Gain) {
        let origin = self.graph.nodes[self.graph.blocks[header].nodes[0]].origin;
        self.note_gain((Subject::Loop, origin), header, gain, None);
    }

    pub(super) fn note_obstacle(&mut self, node: ValueId, note: Note<Obstacle>) {
        self.notes.obstacles.push((node, note));
    }
}

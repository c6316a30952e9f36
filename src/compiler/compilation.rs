//! What the engine asks of the compiler, and what it gets back.

use super::Options;
use super::history::IrHistory;
use super::inliner::Policy;
use super::ir::{Constant, Graph, Origin, SafepointId, Structure, ValueId};
use super::lowering::Expansions;
use crate::events::{CompileEvent, InlineEvent, RemarkEvent};
use crate::frames::{Location, Target};
use crate::heap::{Cell, HeapFull, Ref};
use crate::runtime::{ClassId, MethodId};
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

/// An order to compile one method.
pub struct Request<'a> {
    /// The number by which events name this compilation.
    pub id: u32,
    pub method: MethodId,
    pub osr: Option<OsrEntry>,
    pub target: Target,
    pub options: &'a Options,
    /// A policy to use in place of the one that `options` names.
    pub policy: Option<&'a dyn Policy>,
    /// Whether Rust stands in for a method's bytecode, which must then be called and not inlined.
    pub replaced: &'a dyn Fn(MethodId) -> bool,
    /// Describe the inlining decisions, traps and assumptions. Without this the event has only its numbers.
    pub events: bool,
    /// Keep the IR after each pass.
    pub listings: bool,
}

/// The loop header at which a running interpreter frame wants to enter. Its operand stack is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OsrEntry {
    pub bci: u32,
    /// How many monitors the frame holds, counting a synchronized method's own.
    pub monitors: u32,
}

/// Where the entry block's parameter comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryValue {
    /// The local in this slot. For an ordinary entry these are the arguments, all of them, in order.
    Local(u16),
    /// The object of the frame's nth monitor, oldest first. Compiled code takes over the lock.
    Monitor(u16),
}

/// Something that must stay true for compiled code to be valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Assumption {
    /// On every instance of `class`, a call of `declared` reaches `target`.
    UniqueTarget { class: ClassId, declared: MethodId, target: MethodId },
    /// No mutable call site is given a new target.
    CallSiteTargets,
}

/// Why a method was not compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Refusal {
    #[error("it has no bytecode")]
    NoBytecode,
    #[error("it is marked @NoOptCompile")]
    NoOptCompile,
    #[error("excluded by CompileCommand")]
    Excluded,
    #[error("it has over 8000 bytes of bytecode")]
    Huge,
    #[error("it uses jsr and ret")]
    Subroutines,
    #[error("it has a loop with two entries")]
    Irreducible,
    #[error("its monitorenter and monitorexit instructions do not pair up")]
    UnbalancedLocks,
    #[error("the operand stack is not empty at the loop")]
    OsrWithOperands,
    #[error("its bytecode is malformed")]
    Malformed,
    #[error("the compiler failed its own check: {0}")]
    Broken(String),
}

/// Where a value in a frame state is to be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Constant(Constant),
    At(Location),
    /// An index into the safepoint's `removed`.
    Removed(usize),
}

/// Finished code, which both back ends run.
#[derive(Clone, Debug)]
pub struct Compilation {
    pub id: u32,
    pub method: MethodId,
    pub osr_bci: Option<u32>,
    pub graph: Graph,
    /// Its `order` keeps each loop's blocks together.
    pub structure: Structure,
    /// One for each parameter of the entry block.
    pub entry: Vec<EntryValue>,
    /// A value has one location for its whole life. Constants and values that nothing uses have none.
    pub locations: IndexVec<ValueId, Option<Location>>,
    pub spill_slots: u32,
    pub expansions: Expansions,
    /// The cells that `Constant::Object` numbers. Empty until [`Self::pin_objects`].
    pub cells: Vec<Cell>,
    pub assumptions: Vec<Assumption>,
    pub event: CompileEvent,
    /// The call that each [`Origin::site`] stands for.
    pub sites: Vec<Origin>,
    /// The callee of each inlined call.
    pub inlined: Vec<MethodId>,
    pub decisions: Vec<InlineEvent>,
    /// Empty once the code has been installed.
    pub remarks: Vec<RemarkEvent>,
    /// Empty unless the request asked for listings.
    pub history: IrHistory,
}

impl Compilation {
    /// Gives each constant object a root cell. This must happen before the next collection.
    pub fn pin_objects(&mut self, cell_for: impl FnMut(Ref) -> Result<Cell, HeapFull>) -> Result<(), HeapFull> {
        self.cells = std::mem::take(&mut self.graph.objects).into_iter().map(cell_for).collect::<Result<_, _>>()?;
        Ok(())
    }

    /// A bytecode, and then each call by which its method was inlined, as far as the compiled method.
    pub fn chain(&self, innermost: Origin) -> impl Iterator<Item = Origin> + Clone {
        std::iter::successors(Some(innermost), |origin| origin.site.map(|site| self.sites[site as usize]))
    }

    /// Where to find a value that a safepoint mentions.
    pub fn source(&self, safepoint: SafepointId, value: ValueId) -> Source {
        if let Some(constant) = self.graph.as_constant(value) {
            return Source::Constant(constant);
        }
        match self.graph.safepoints[safepoint].removed.iter().position(|object| object.value == value) {
            Some(index) => Source::Removed(index),
            None => Source::At(self.locations[value].expect("a value that a safepoint mentions has a location")),
        }
    }
}

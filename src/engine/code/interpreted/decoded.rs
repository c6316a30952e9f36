//! What the engine knows about a decoded method, beside its instructions: the way back from each to the bytecode.

use super::instruction::Instruction;
use crate::classfile::{Bci, BlockId, Flow, SlotKind, SlotKinds};
use crate::frames::{Bases, Layout, Pc, Prologue, Slot, Stack, Words};
use crate::heap::Heap;
use crate::runtime::{MethodId, Runtime};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// The state of a frame just before one instruction.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct BytecodePoint {
    pub(super) block: u32,
    /// Where its deferred writes start in the method's list. They end where those of the next point start.
    pub(super) deferred: u32,
    pub(super) bci: u16,
    /// The words on the operand stack, and how many of them the bytecode takes.
    pub depth: u16,
    pub pops: u8,
    /// Whether it is a mark. The moves that finish the bytecode before stand ahead of it, under the same bci.
    pub(super) is_mark: bool,
}

impl BytecodePoint {
    pub fn bci(self) -> Bci {
        self.bci.into()
    }

    /// The words that stay on the operand stack while the bytecode is under way.
    pub fn depth_beneath(self) -> u16 {
        self.depth - u16::from(self.pops)
    }
}

/// What an operand word should hold, while it has not been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Deferred {
    Copy(Slot),
    Word(u64),
}

/// One decoding of one method.
#[derive(Debug, Serialize, Deserialize)]
pub struct Decoded {
    pub method: MethodId,
    pub layout: Layout,
    pub plain: bool,
    /// Whether the method ever takes a lock.
    pub locks: bool,
    /// Whether an `AccessPoll` stands before each access. In a plain decoding that is just ahead of the access's mark.
    pub polls_accesses: bool,
    /// Kept here because unwinding asks it of every frame.
    pub has_handlers: bool,
    /// The address of the method's prologue, which the instructions follow.
    pub(super) start: u32,
    pub(super) points: Vec<BytecodePoint>,
    pub(super) deferred: Vec<(Slot, Deferred)>,
    /// The first instruction of each block.
    pub(super) blocks: Vec<u32>,
    /// Few methods are on a stack when something is collected or caught, so only those keep their analysis.
    #[serde(skip)]
    pub(super) flow: OnceLock<Option<Flow>>,
}

impl Decoded {
    pub const HEADER_BYTES: u32 = size_of::<Prologue>() as u32;

    pub fn header(&self) -> u32 {
        self.start
    }

    pub fn entry(&self) -> Pc {
        self.pc(0)
    }

    /// How many instructions there are.
    pub fn len(&self) -> u32 {
        self.points.len() as u32
    }

    pub(super) fn end(&self) -> Pc {
        self.pc(self.len())
    }

    pub fn pcs(&self) -> impl Iterator<Item = Pc> {
        (0..self.len()).map(|index| self.pc(index))
    }

    pub fn block_starts(&self) -> impl Iterator<Item = Pc> {
        self.blocks.iter().map(|&first| self.pc(first))
    }

    pub(super) fn pc(&self, index: u32) -> Pc {
        Pc(self.start + Decoded::HEADER_BYTES + index * Instruction::BYTES)
    }

    fn index(&self, pc: Pc) -> usize {
        ((pc.0 - self.entry().0) / Instruction::BYTES) as usize
    }

    pub fn point(&self, pc: Pc) -> BytecodePoint {
        self.points[self.index(pc)]
    }

    pub fn block_start(&self, block: BlockId) -> Pc {
        self.pc(self.blocks[block.index()])
    }

    pub fn block_starting_at(&self, pc: Pc) -> Option<BlockId> {
        self.blocks.binary_search(&(self.index(pc) as u32)).ok().map(BlockId::from_usize)
    }

    /// In a plain decoding, the mark of the bytecode at `bci`. The bytecode's own instruction follows it.
    pub fn mark_at(&self, bci: Bci) -> Pc {
        let block = self.blocks.partition_point(|&first| self.points[first as usize].bci() <= bci) - 1;
        let first = self.blocks[block];
        self.pc(
            first + self.points[first as usize..].iter().take_while(|it| !it.is_mark || it.bci() < bci).count() as u32
        )
    }

    /// Whether the bytecode that the instruction at `pc` belongs to has an `AccessPoll`, there or later.
    pub fn has_poll_to_come(&self, heap: &Heap, pc: Pc) -> bool {
        let rest = (self.index(pc) as u32..self.len()).map(|index| self.pc(index));
        let mut own = rest.take_while(|&next| self.polls_accesses && self.point(next).bci == self.point(pc).bci);
        own.any(|next| matches!(Instruction::read(heap, next), Instruction::AccessPoll(_)))
    }

    /// Writes the operands that the instructions before `pc` have left out.
    #[inline]
    pub fn write_deferred(&self, stack: &mut Stack, bases: Bases, pc: Pc) {
        let index = self.index(pc);
        let end = self.points.get(index + 1).map_or(self.deferred.len(), |next| next.deferred as usize);
        for &(slot, write) in &self.deferred[self.points[index].deferred as usize..end] {
            match write {
                Deferred::Copy(from) => stack.copy(bases.address(from), bases.address(slot)),
                Deferred::Word(word) => stack.set(bases.address(slot), word),
            }
        }
    }

    /// `None` for a native method.
    pub fn flow(&self, runtime: &Runtime) -> Option<&Flow> {
        let analyse = || {
            Flow::new(
                runtime.classes.file(runtime.classes.method(self.method).class),
                runtime.classes.method_info(self.method),
            )
        };
        self.flow.get_or_init(|| analyse().ok()).as_ref()
    }

    pub fn block(&self, point: BytecodePoint) -> BlockId {
        BlockId::from_raw(point.block)
    }

    /// What each local and operand holds at a point.
    pub fn kinds(&self, runtime: &Runtime, point: BytecodePoint) -> SlotKinds {
        if let Some(flow) = self.flow(runtime) {
            return flow.kinds_before(self.block(point), point.bci());
        }
        let slots = |&kind| [SlotKind::Value(kind), SlotKind::SecondHalf].into_iter().take(kind.slots().into());
        let result = runtime.classes.method_info(self.method).signature.result_kind();
        SlotKinds {
            locals: self.layout.parameters.iter().flat_map(slots).collect(),
            stack: result.iter().flat_map(slots).take(point.depth.into()).collect(),
        }
    }

    /// Points the instructions at the method's counters, now that it has some.
    pub fn attach_profile(&self, runtime: &mut Runtime) {
        for (index, point) in (0..).zip(&self.points) {
            let mut instruction = Instruction::read(&runtime.heap, self.pc(index));
            if let Some(counters) = instruction.counters() {
                *counters = runtime.profiles.site(self.method, point.bci()).unwrap_or_default();
                instruction.write(&mut runtime.heap, self.pc(index));
            }
        }
    }
}

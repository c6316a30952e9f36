//! Basic blocks, and the kind of value in every slot on entry to each.
//!
//! Frames hold untagged words, so the collector, OSR and the stack pictures all need to be told which words are
//! references. One forward dataflow pass over the bytecode finds out, with no help from stack maps and no class loaded.
//!
//! Subroutines (`jsr` and `ret`) would spoil this: a local that the subroutine does not touch can be a reference for
//! one caller and an int for another. So a block is copied for each set of return addresses that it can be entered
//! with. Each copy has exact kinds, and its `ret` is a plain jump.

use std::collections::BTreeSet;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::blocks::Spans;
use super::{Bci, ClassFile, CodeError, CpIndex, Instruction, Kind, Liveness, MethodInfo, Op, SlotKind, SlotKinds};

index_vec::define_index_type! {
    /// A block of a [`Flow`].
    pub struct BlockId = u32;
}

/// The most slots that the analysis of one method may look at. Real methods stay a hundred times below it.
const MAX_WORK: usize = 100_000_000;
/// The same for blocks, which only nested subroutines can multiply.
const MAX_BLOCKS: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Block {
    pub start: Bci,
    /// Exclusive.
    pub end: Bci,
    /// What the slots hold before the first instruction.
    pub entry: SlotKinds,
    /// After a conditional branch: taken, then not taken. After a switch: one per case, then the default. After a
    /// return or throw: none. Otherwise one, `jsr` and `ret` included.
    pub successors: SmallVec<[BlockId; 2]>,
    /// The handlers that cover the block (all of it or none), in the order in which they are tried.
    pub catches: Vec<Catch>,
    span: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Catch {
    /// `None` catches everything.
    pub class: Option<CpIndex>,
    pub block: BlockId,
}

#[derive(Clone, Debug)]
pub struct Flow {
    /// The reachable blocks in order of bci. The first is the entry, and may be a loop header too.
    pub blocks: IndexVec<BlockId, Block>,
    pub(super) spans: Spans,
}

impl Flow {
    pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);

    pub fn new(class: &ClassFile, method: &MethodInfo) -> Result<Flow, CodeError> {
        let code = method.code.as_ref().ok_or(CodeError { bci: 0, cause: "The method has no code" })?;
        let spans = Spans::new(code, &class.pool)?;
        if method.argument_slots() > code.max_locals {
            return Err(CodeError { bci: 0, cause: "Arguments can't fit into locals" });
        }
        let mut analysis = Analysis {
            spans: &spans,
            liveness: spans.has_subroutines.then(|| Liveness::of_spans(&spans)),
            max_stack: code.max_stack.into(),
            blocks: IndexVec::with_capacity(spans.count()),
            copies: FxHashMap::default(),
            pending: BTreeSet::new(),
            work: 0,
        };
        analysis.enter(0, &SlotKinds::on_entry(method, code.max_locals).locals, &[])?;
        while let Some((_, block)) = analysis.pending.pop_first() {
            analysis.visit(block)?;
        }
        Ok(Flow { blocks: in_bci_order(analysis.blocks), spans })
    }

    /// Whether the method uses `jsr` or `ret`. If it does, one bci can be in several blocks.
    pub fn has_subroutines(&self) -> bool {
        self.spans.has_subroutines
    }

    /// Every instruction of the method, reachable or not.
    pub fn all_instructions(&self) -> &[Instruction] {
        &self.spans.instructions
    }

    pub fn instructions(&self, block: BlockId) -> &[Instruction] {
        self.spans.instructions(self.blocks[block].span)
    }

    pub fn instruction_at(&self, bci: Bci) -> Option<&Instruction> {
        let all = self.all_instructions();
        all.binary_search_by_key(&bci, |each| each.bci).ok().map(|index| &all[index])
    }

    /// The block that contains `bci` (one of them, with subroutines); `None` if it is unreachable.
    pub fn block_at(&self, bci: Bci) -> Option<BlockId> {
        let index = self.blocks.raw.partition_point(|block| block.end <= bci);
        self.blocks.raw.get(index).filter(|block| block.start <= bci).map(|_| BlockId::new(index))
    }

    /// What the slots hold before the instruction at `bci`, which is in `block`.
    pub fn kinds_before(&self, block: BlockId, bci: Bci) -> SlotKinds {
        let mut kinds = self.blocks[block].entry.clone();
        for each in self.instructions(block).iter().take_while(|each| each.bci < bci) {
            kinds.step(each);
        }
        kinds
    }
}

/// The return addresses in a frame, each with its slot's position.
type ReturnAddresses = Vec<(usize, SlotKind)>;

struct Analysis<'a> {
    spans: &'a Spans,
    /// Only with subroutines, to forget the return addresses that no `ret` will use.
    liveness: Option<Liveness>,
    max_stack: usize,
    blocks: IndexVec<BlockId, Block>,
    copies: FxHashMap<(Bci, ReturnAddresses), BlockId>,
    /// Taking the lowest bci first settles each loop before the code that follows it.
    pending: BTreeSet<(Bci, BlockId)>,
    work: usize,
}

impl Analysis<'_> {
    /// Lets control reach `bci` with these slots.
    fn enter(&mut self, bci: Bci, locals: &[SlotKind], stack: &[SlotKind]) -> Result<BlockId, CodeError> {
        let fail = |cause| Err(CodeError { bci, cause });
        let span = self.spans.containing(bci);
        self.work += locals.len() + stack.len() + 16;
        if span == self.spans.count() {
            return fail("Control flow falls through code end");
        } else if stack.len() > self.max_stack {
            return fail("Operand stack overflow");
        } else if self.work > MAX_WORK || self.blocks.len() > MAX_BLOCKS {
            return fail("The method is too complex to analyse");
        }
        let mut addresses = ReturnAddresses::new();
        let mut locals = std::borrow::Cow::Borrowed(locals);
        if let Some(liveness) = &self.liveness {
            let live = liveness.on_entry_to(span);
            for (slot, kind) in locals.to_mut().iter_mut().enumerate() {
                if matches!(kind, SlotKind::ReturnAddress(_)) && !live.contains(slot) {
                    *kind = SlotKind::Unset;
                }
            }
            let slots = locals.iter().chain(stack).copied().enumerate();
            addresses.extend(slots.filter(|(_, kind)| matches!(kind, SlotKind::ReturnAddress(_))));
        }
        let id = *self.copies.entry((bci, addresses)).or_insert(self.blocks.next_idx());
        let changed = match self.blocks.get_mut(id) {
            Some(block) if block.entry.stack.len() != stack.len() => return fail("Inconsistent stack height"),
            Some(block) => block.entry.merge(&locals, stack),
            None => {
                self.blocks.push(Block {
                    start: bci,
                    end: self.spans.bcis(span).end,
                    entry: SlotKinds { locals: locals.into_owned(), stack: stack.to_vec() },
                    successors: SmallVec::new(),
                    catches: Vec::new(),
                    span,
                });
                true
            }
        };
        if changed {
            self.pending.insert((bci, id));
        }
        Ok(id)
    }

    fn visit(&mut self, id: BlockId) -> Result<(), CodeError> {
        let (spans, span) = (self.spans, self.blocks[id].span);
        let mut kinds = self.blocks[id].entry.clone();
        let mut locals_are_new = true;
        for instruction in spans.instructions(span) {
            let fail = |cause| Err(CodeError { bci: instruction.bci, cause });
            if locals_are_new {
                self.work += spans.handlers.len();
                let thrown = [SlotKind::Value(Kind::Reference)];
                self.blocks[id].catches.clear();
                for handler in spans.handlers(span) {
                    let block = self.enter(handler.target, &kinds.locals, &thrown)?;
                    self.blocks[id].catches.push(Catch { class: handler.class, block });
                }
            }
            if kinds.stack.len() < usize::from(instruction.pops) {
                return fail("Operand stack underflow");
            }
            kinds.step(instruction);
            if kinds.stack.len() > self.max_stack {
                return fail("Operand stack overflow");
            }
            locals_are_new = matches!(instruction.op, Op::Store(..));
        }
        let last = spans.last(span);
        let return_address = match last.op {
            Op::Ret(slot) => match kinds.locals[usize::from(slot)] {
                SlotKind::ReturnAddress(bci) => Some(Bci::from(bci)),
                _ => return Err(CodeError { bci: last.bci, cause: "Register does not contain return address" }),
            },
            _ => None,
        };
        let exits = spans.exits(span).chain(return_address);
        let successors = exits.map(|bci| self.enter(bci, &kinds.locals, &kinds.stack)).collect::<Result<_, _>>()?;
        self.blocks[id].successors = successors;
        Ok(())
    }
}

fn in_bci_order(blocks: IndexVec<BlockId, Block>) -> IndexVec<BlockId, Block> {
    let mut blocks: Vec<_> = blocks.into_iter_enumerated().collect();
    blocks.sort_by_key(|(_, block)| block.start);
    let mut renamed = vec![Flow::ENTRY; blocks.len()];
    for (new, (old, _)) in blocks.iter().enumerate() {
        renamed[old.index()] = BlockId::new(new);
    }
    let rename = |(_, mut block): (BlockId, Block)| {
        let catches = block.catches.iter_mut().map(|catch| &mut catch.block);
        for id in block.successors.iter_mut().chain(catches) {
            *id = renamed[id.index()];
        }
        block
    };
    blocks.into_iter().map(rename).collect()
}

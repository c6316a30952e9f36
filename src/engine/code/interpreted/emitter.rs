//! The decoder's model of the operand stack, which puts off each push for as long as it can.
//!
//! Loading a local or a constant emits nothing, and only notes a [`Deferred`] write. Mostly the next instruction reads
//! the local itself, and the write is never made. The others are made before a call, a store or the end of the block.

use super::decoded::{BytecodePoint, Deferred};
use super::instruction::{Instruction, TwoMoves, Unary};
use crate::classfile::{Bci, BlockId, Kind};
use crate::frames::{Layout, Slot};

pub(super) struct Emitter<'a> {
    layout: &'a Layout,
    pub instructions: Vec<Instruction>,
    pub points: Vec<BytecodePoint>,
    pub deferred: Vec<(Slot, Deferred)>,
    /// One entry for each word of the operand stack; `None` if the word has been written.
    stack: Vec<Option<Deferred>>,
    point: BytecodePoint,
    /// Where the present block starts. Nothing is merged into an instruction before that.
    block_start: usize,
    /// Whether the last instruction made the top operand, and could as well put it elsewhere.
    last_made_top: bool,
}

impl<'a> Emitter<'a> {
    pub fn new(layout: &'a Layout, capacity: usize) -> Emitter<'a> {
        Emitter {
            layout,
            instructions: Vec::with_capacity(capacity),
            points: Vec::with_capacity(capacity),
            deferred: Vec::new(),
            stack: Vec::new(),
            point: BytecodePoint::default(),
            block_start: 0,
            last_made_top: false,
        }
    }

    pub fn begin_block(&mut self, depth: usize) {
        self.stack.clear();
        self.stack.resize(depth, None);
        self.block_start = self.instructions.len();
        self.last_made_top = false;
    }

    pub fn block_is_empty(&self) -> bool {
        self.block_start == self.instructions.len()
    }

    /// Says which bytecode the next instructions stand for.
    pub fn stand_at(&mut self, block: BlockId, bci: Bci, pops: u16) {
        let depth = self.stack.len() as u16;
        self.point =
            BytecodePoint { block: block.raw(), bci: bci as u16, depth, pops: pops as u8, ..BytecodePoint::default() };
    }

    pub fn depth(&self) -> u16 {
        self.point.depth
    }

    /// Each point lists what is deferred, so a long run of deferred writes would take space that grows as its square.
    pub fn is_crowded(&self) -> bool {
        const DEEPEST_WITH_DEFERRED: usize = 16;
        self.stack.len() > DEEPEST_WITH_DEFERRED
    }

    pub fn emit(&mut self, instruction: Instruction) {
        let is_mark = matches!(instruction, Instruction::Mark(_));
        self.points.push(BytecodePoint { deferred: self.deferred.len() as u32, is_mark, ..self.point });
        let unwritten = (0..).zip(&self.stack).filter_map(|(depth, &write)| Some((depth, write?)));
        self.deferred.extend(unwritten.map(|(depth, write)| (self.layout.operand_word(depth), write)));
        self.instructions.push(instruction);
        self.last_made_top = false;
    }

    /// The slot in which the bytecode leaves a result of this kind.
    pub fn result_slot(&self, kind: Kind) -> Slot {
        self.layout.operand(self.point.depth_beneath(), kind)
    }

    /// Emits the instruction that ends a bytecode: it takes the bytecode's operands, and leaves any result.
    pub fn finish(&mut self, instruction: Instruction, result: Option<Kind>) {
        let depth = self.point.depth_beneath();
        self.emit(instruction);
        self.stack.truncate(depth.into());
        self.stack.resize(usize::from(depth + result.map_or(0, Kind::slots)), None);
        self.last_made_top = result.is_some();
    }

    pub fn push(&mut self, kind: Kind, write: Deferred) {
        let depth = self.stack.len();
        self.stack.resize(depth + usize::from(kind.slots()), None);
        let word = self.word_of(depth, kind);
        self.stack[word] = Some(write);
        self.last_made_top = false;
    }

    pub fn pop(&mut self, words: usize) {
        self.stack.truncate(self.stack.len() - words);
        self.last_made_top = false;
    }

    /// `dup` and `dup2`.
    pub fn duplicate(&mut self, words: usize) {
        for depth in self.stack.len() - words..self.stack.len() {
            self.stack.push(self.stack[depth].or(Some(Deferred::Copy(self.layout.operand_word(depth as u16)))));
        }
        self.last_made_top = false;
    }

    /// Emits a rearrangement of written words, which leaves `grown` more of them.
    pub fn shuffle(&mut self, instruction: Instruction, grown: usize) {
        self.emit(instruction);
        self.stack.resize(self.stack.len() + grown, None);
    }

    /// Which word holds a value of `kind` that has `depth` words beneath it.
    fn word_of(&self, depth: usize, kind: Kind) -> usize {
        depth + usize::from(self.layout.operand(depth as u16, kind) != self.layout.operand_word(depth as u16))
    }

    /// The word of the bytecode's operand that starts `offset` words above its first.
    fn operand_word(&self, offset: u16, kind: Kind) -> usize {
        self.word_of(usize::from(self.point.depth_beneath() + offset), kind)
    }

    /// A slot from which an operand of the bytecode can be read.
    pub fn source(&mut self, offset: u16, kind: Kind) -> Slot {
        let word = self.operand_word(offset, kind);
        if let Some(Deferred::Copy(slot)) = self.stack[word] {
            return slot;
        }
        self.write_operand(word);
        self.layout.operand_word(word as u16)
    }

    /// The word of an int operand, if it is a constant.
    pub fn constant(&self, offset: u16) -> Option<u64> {
        match self.stack[self.operand_word(offset, Kind::Int)] {
            Some(Deferred::Word(word)) => Some(word),
            _ => None,
        }
    }

    /// Writes every operand, and returns the word of the bytecode's first.
    pub fn write_all(&mut self) -> Slot {
        for word in 0..self.stack.len() {
            self.write_operand(word);
        }
        self.layout.operand_word(self.point.depth_beneath())
    }

    /// Writes the operands that outlast the bytecode.
    pub fn write_beneath(&mut self) {
        for word in 0..self.point.depth_beneath() {
            self.write_operand(word.into());
        }
    }

    fn write_operand(&mut self, word: usize) {
        if let Some(write) = self.stack[word] {
            self.write(self.layout.operand_word(word as u16), write);
            self.stack[word] = None;
        }
    }

    fn write(&mut self, to: Slot, deferred: Deferred) {
        let from = match deferred {
            Deferred::Copy(from) => from,
            Deferred::Word(word) => return self.emit(Instruction::word(to, word)),
        };
        if let Some(last) = self.instructions[self.block_start..].last_mut()
            && let Instruction::Move(Unary { result: first_to, input: first_from }) = *last
        {
            *last = Instruction::MoveTwo(TwoMoves { first_to, first_from, second_to: to, second_from: from });
        } else {
            self.emit(Instruction::Move(Unary { result: to, input: from }));
        }
    }

    /// Pops the top operand into a local.
    pub fn store(&mut self, kind: Kind, local: Slot) {
        // A deferred write beneath may be a copy of the very local that is about to change.
        self.write_beneath();
        let word = self.operand_word(0, kind);
        match self.instructions.last_mut().filter(|_| self.last_made_top).and_then(Instruction::result) {
            Some(result) => *result = local,
            None => {
                self.write(local, self.stack[word].unwrap_or(Deferred::Copy(self.layout.operand_word(word as u16))))
            }
        }
        self.pop(kind.slots().into());
    }
}

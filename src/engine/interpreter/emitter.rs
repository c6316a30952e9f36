//! The decoder's model of the operand stack, which puts off each push for as long as it can.
//!
//! Loading a local or a constant emits nothing, and only notes a [`Promise`]. Most promises are used up by the next
//! instruction, which reads the local itself. The rest are kept before a call, a store or the end of the block.

use super::decoded::Promise;
use super::{Instruction, Opcode, Point};
use crate::classfile::{Bci, BlockId, Kind};
use crate::frames::{Layout, Slot};

pub(super) struct Emitter<'a> {
    layout: &'a Layout,
    pub instructions: Vec<Instruction>,
    pub points: Vec<Point>,
    pub outstanding: Vec<(Slot, Promise)>,
    /// One entry for each word of the operand stack; `None` if the word has been written.
    stack: Vec<Option<Promise>>,
    point: Point,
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
            outstanding: Vec::new(),
            stack: Vec::new(),
            point: Point::default(),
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
        self.point = Point { block: block.raw(), bci: bci as u16, depth, pops: pops as u8, ..Point::default() };
    }

    pub fn depth(&self) -> u16 {
        self.point.depth
    }

    /// Each point lists what is outstanding, so a long run of promises would take space that grows as its square.
    pub fn is_crowded(&self) -> bool {
        const DEEPEST_WITH_PROMISES: usize = 16;
        self.stack.len() > DEEPEST_WITH_PROMISES
    }

    pub fn emit(&mut self, instruction: Instruction) {
        let is_mark = instruction.op == Opcode::Mark;
        self.points.push(Point { outstanding: self.outstanding.len() as u32, is_mark, ..self.point });
        let promises = (0..).zip(&self.stack).filter_map(|(depth, promise)| promise.map(|promise| (depth, promise)));
        self.outstanding.extend(promises.map(|(depth, promise)| (self.layout.operand_word(depth), promise)));
        self.instructions.push(instruction);
        self.last_made_top = false;
    }

    /// Makes the last instruction count into its bytecode's profile.
    pub fn count_last(&mut self) {
        self.points.last_mut().into_iter().for_each(|point| point.counts = true);
    }

    /// Emits the instruction that ends a bytecode: it takes the bytecode's operands, and leaves any result in `a`.
    pub fn finish(&mut self, mut instruction: Instruction, result: Option<Kind>) {
        let depth = self.point.depth_beneath();
        if let Some(kind) = result {
            instruction.a = self.layout.operand(depth, kind).0;
        }
        self.emit(instruction);
        self.stack.truncate(depth.into());
        self.stack.resize(usize::from(depth + result.map_or(0, Kind::slots)), None);
        self.last_made_top = result.is_some();
    }

    pub fn push(&mut self, kind: Kind, promise: Promise) {
        let depth = self.stack.len();
        self.stack.resize(depth + usize::from(kind.slots()), None);
        let word = self.word_of(depth, kind);
        self.stack[word] = Some(promise);
        self.last_made_top = false;
    }

    pub fn pop(&mut self, words: usize) {
        self.stack.truncate(self.stack.len() - words);
        self.last_made_top = false;
    }

    /// `dup` and `dup2`.
    pub fn duplicate(&mut self, words: usize) {
        for depth in self.stack.len() - words..self.stack.len() {
            self.stack.push(self.stack[depth].or(Some(Promise::Copy(self.layout.operand_word(depth as u16)))));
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
        if let Some(Promise::Copy(slot)) = self.stack[word] {
            return slot;
        }
        self.keep(word);
        self.layout.operand_word(word as u16)
    }

    /// The word of an int operand, if it is a constant.
    pub fn constant(&self, offset: u16) -> Option<u64> {
        match self.stack[self.operand_word(offset, Kind::Int)] {
            Some(Promise::Word(word)) => Some(word),
            _ => None,
        }
    }

    /// Writes every operand, and gives the word of the bytecode's first.
    pub fn keep_all(&mut self) -> Slot {
        (0..self.stack.len()).for_each(|word| self.keep(word));
        self.layout.operand_word(self.point.depth_beneath())
    }

    /// Writes the operands that outlast the bytecode.
    pub fn keep_beneath(&mut self) {
        (0..self.point.depth_beneath().into()).for_each(|word| self.keep(word));
    }

    fn keep(&mut self, word: usize) {
        if let Some(promise) = self.stack[word] {
            self.write(self.layout.operand_word(word as u16), promise);
            self.stack[word] = None;
        }
    }

    fn write(&mut self, to: Slot, promise: Promise) {
        let last = self.instructions[self.block_start..].last_mut().filter(|last| last.op == Opcode::Move);
        match (promise, last) {
            (Promise::Copy(from), Some(last)) => (last.op, last.c, last.d) = (Opcode::MoveTwo, to.0, from.0),
            (Promise::Copy(from), None) => self.emit(Instruction::new(Opcode::Move, to, from, 0)),
            (Promise::Word(word), _) => self.emit(word_instruction(to, word)),
        }
    }

    /// Pops the top operand into a local.
    pub fn store(&mut self, kind: Kind, local: Slot) {
        // A promise beneath may be a copy of the very local that is about to change.
        self.keep_beneath();
        let word = self.operand_word(0, kind);
        match self.instructions.last_mut().filter(|_| self.last_made_top) {
            Some(producer) => producer.a = local.0,
            None => self.write(local, self.stack[word].unwrap_or(Promise::Copy(self.layout.operand_word(word as u16)))),
        }
        self.pop(kind.slots().into());
    }
}

pub(super) fn word_instruction(to: Slot, word: u64) -> Instruction {
    Instruction::new(Opcode::Word, to, Slot(word as i32), (word >> 32) as i32)
}

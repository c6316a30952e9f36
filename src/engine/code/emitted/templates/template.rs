//! What the engine knows of an interpreted method's function: the ways into it, and why it can stop.

use super::shape::RecordShape;
use crate::frames::Pc;

pub struct Template {
    pub slot: u32,
    pub adapter: u32,
    pub shape: RecordShape,
    /// In order. An entry's number is its index, and the first is the method's start.
    pub(super) entries: Vec<Entry>,
}

/// A place at which the function can go on with a frame from its record. Wasm can jump only to the edge of a block, so
/// the function starts with a table of such jumps.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub pc: Pc,
    /// Whether it comes after the call at `pc`, and not before the instruction.
    pub is_after_call: bool,
    /// If not, the function would only stop again at once.
    pub is_linked: bool,
}

impl Template {
    /// Added to `top`, this tells the function to go on from the entry whose number is the first of the arguments.
    pub const RESUME: u32 = 1;

    pub fn entry_before(&self, pc: Pc) -> Option<u32> {
        self.entry(pc, false).filter(|&number| self.entries[number as usize].is_linked)
    }

    pub fn entry_after_call(&self, pc: Pc) -> Option<u32> {
        self.entry(pc, true)
    }

    fn entry(&self, pc: Pc, is_after_call: bool) -> Option<u32> {
        let found = self.entries.binary_search_by_key(&(pc, is_after_call), |entry| (entry.pc, entry.is_after_call));
        found.ok().map(|number| number as u32)
    }
}

/// Why the function has stopped at an instruction. The dispatch loop stops for the same reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    SlowPath,
    /// It had not been linked when the function was emitted.
    Unlinked,
    Poll,
    BackEdge,
}

impl Cause {
    /// The addresses of instructions leave the bits from here upwards free.
    const SHIFT: u32 = 28;

    pub(super) fn at(self, pc: Pc) -> i32 {
        ((self as u32) << Self::SHIFT | pc.0) as i32
    }

    pub fn and_place(word: u32) -> (Cause, Pc) {
        let cause = [Cause::SlowPath, Cause::Unlinked, Cause::Poll, Cause::BackEdge][(word >> Self::SHIFT) as usize];
        (cause, Pc(word % (1 << Self::SHIFT)))
    }
}

//! The usual case of allocation, of the subtype test and of dispatch, in Rust.
//!
//! They only read and write words, so the runtime runs them on the heap, which checks each address, and the interpreter
//! runs the same code unchecked. Compiled code has its own copy, in `compiler/lowering.rs`.

use super::layout::{CLASS_OFFSET, NURSERY_LIMIT, NURSERY_TOP, class_record};
use super::{Cell, Heap, Ref};

pub trait FastPaths {
    fn word(&self, address: u32) -> u32;
    fn set_word(&mut self, address: u32, word: u32);

    /// Takes `size` zeroed bytes from the nursery for an object of the class, if they are there.
    #[inline(always)]
    fn bump(&mut self, class: Cell, size: u32) -> Option<Ref> {
        let object = self.word(NURSERY_TOP.0);
        if object + size > self.word(NURSERY_LIMIT.0) {
            return None;
        }
        self.set_word(NURSERY_TOP.0, object + size);
        self.set_word(object + CLASS_OFFSET, class.0);
        Some(Ref(object))
    }

    /// The quick subtype test on two class records. `None` means that the runtime must search.
    #[inline(always)]
    fn quick_subtype(&self, sub: Cell, sup: Cell) -> Option<bool> {
        let offset = self.word(sup.at(class_record::CHECK_OFFSET));
        if sub == sup || self.word(sub.at(offset)) == sup.0 {
            Some(true)
        } else {
            (offset != class_record::CHECK_CACHE).then_some(false)
        }
    }

    /// The method record that a virtual call on an object of that class reaches.
    #[inline(always)]
    fn vtable_entry(&self, class: Cell, index: u32) -> Cell {
        Cell(self.word(class.at(class_record::VTABLE + 4 * index)))
    }

    /// The method record that an interface call reaches, or `None` if the class does not implement the interface.
    #[inline(always)]
    fn itable_entry(&self, class: Cell, interface: Cell, index: u32) -> Option<Cell> {
        let mut pair = self.word(class.at(class_record::ITABLE));
        while self.word(pair) != interface.0 {
            if self.word(pair) == 0 {
                return None;
            }
            pair += 8;
        }
        Some(Cell(self.word(self.word(pair + 4) + 4 * index)))
    }
}

impl FastPaths for Heap {
    #[inline(always)]
    fn word(&self, address: u32) -> u32 {
        self.get(address)
    }

    #[inline(always)]
    fn set_word(&mut self, address: u32, word: u32) {
        self.set(address, word);
    }
}

//! Unchecked access to the stack and the heap, for the dispatch loop alone.
//!
//! The loop is sound for the reasons that a JVM's is. A slot lies inside its frame, because the method's flow analysis
//! bounds every local and operand, and a frame is pushed only above the stack's floor. A word that is used as a
//! reference is one, because the code was verified. An instruction's addresses were written by the decoder or by
//! linking. None of that can be checked here without paying for it on each instruction.

use crate::frames::{Addr, Prologue, Words};
use crate::heap::Scalar;

/// A host address that some VM address is counted from.
#[derive(Clone, Copy)]
pub(super) struct Origin(pub *mut u8);

impl Origin {
    #[inline(always)]
    pub fn at(self, address: u32) -> *mut u8 {
        self.0.wrapping_add(address as usize)
    }

    #[inline(always)]
    pub fn address_of<T>(self, pointer: *const T) -> u32 {
        (pointer as usize).wrapping_sub(self.0 as usize) as u32
    }

    #[inline(always)]
    pub fn read<T: Scalar>(self, address: u32) -> T {
        // SAFETY: see the top of this file.
        unsafe { self.at(address).cast::<T>().read() }
    }

    #[inline(always)]
    pub fn write<T: Scalar>(self, address: u32, value: T) {
        // SAFETY: see the top of this file.
        unsafe { self.at(address).cast::<T>().write(value) }
    }

    #[inline(always)]
    pub fn prologue<'a>(self, address: u32) -> &'a Prologue {
        // SAFETY: the address is that of a decoding, which starts with a prologue that never changes.
        unsafe { &*self.at(address).cast() }
    }
}

impl Words for Origin {
    #[inline(always)]
    fn get(&self, at: Addr) -> u64 {
        self.read(at.0)
    }

    #[inline(always)]
    fn set(&mut self, at: Addr, word: u64) {
        self.write(at.0, word);
    }
}

/// The instruction that is being run.
#[derive(Clone, Copy)]
pub(super) struct Cursor(pub *const super::Instruction);

impl Cursor {
    #[inline(always)]
    pub fn offset(self, instructions: isize) -> Cursor {
        Cursor(self.0.wrapping_offset(instructions))
    }
}

impl std::ops::Deref for Cursor {
    type Target = super::Instruction;

    #[inline(always)]
    fn deref(&self) -> &super::Instruction {
        // SAFETY: every jump leads to an instruction, and no decoding ends with one that runs on.
        unsafe { &*self.0 }
    }
}

pub(super) fn bytes_of(prologue: &Prologue) -> &[u8] {
    // SAFETY: a `Prologue` is `repr(C)` and has no padding.
    unsafe { std::slice::from_raw_parts(std::ptr::from_ref(prologue).cast(), size_of::<Prologue>()) }
}

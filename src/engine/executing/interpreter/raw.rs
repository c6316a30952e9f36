//! Unchecked access to the stack and the heap, for the dispatch loop alone.
//!
//! The loop is sound for the reasons that a JVM's is. A slot lies inside its frame, because the method's flow analysis
//! bounds every local and operand, and a frame is pushed only above the stack's floor. A word that is used as a
//! reference is one, because the code was verified. An instruction's addresses were written by the decoder or by
//! linking. A release build cannot afford to check any of that on each instruction; a debug build checks the bounds.

#![allow(unsafe_code)]

use crate::engine::code::interpreted::instruction::{COST_OFFSET, Instruction, Invocation, OPERANDS_OFFSET};
use crate::frames::{Addr, Prologue, Stack, Words};
use crate::heap::{FastPaths, Heap, Scalar};

/// A host address that some VM address is counted from.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    zero: *mut u8,
    /// The first host address that may be used, and the end of them.
    #[cfg(debug_assertions)]
    bounds: (usize, usize),
}

impl Origin {
    /// The origins of a stack and of a heap.
    ///
    /// # Safety
    /// They, and whatever is made from them, may be given only the addresses that the top of this file describes, and
    /// only until the stack grows.
    #[inline(always)]
    pub unsafe fn of(stack: &mut Stack, heap: &Heap) -> [Origin; 2] {
        let spaces = [(stack.origin(), stack.floor().0..stack.end().0), (heap.base(), 0..heap.end())];
        spaces.map(|(zero, _addresses)| Origin {
            zero,
            #[cfg(debug_assertions)]
            bounds: [_addresses.start, _addresses.end].map(|at| zero.addr().wrapping_add(at as usize)).into(),
        })
    }

    /// The origin that lies at an address of this one.
    #[inline(always)]
    pub fn at(mut self, address: u32) -> Origin {
        self.zero = self.zero.wrapping_add(address as usize);
        self
    }

    /// The word of a slot, which is counted from `operands` if it is negative, and otherwise from `locals`.
    #[inline(always)]
    pub fn slot(mut locals: Origin, operands: Origin, slot: i32) -> Origin {
        let base = std::hint::select_unpredictable(slot < 0, operands.zero, locals.zero);
        locals.zero = base.wrapping_offset(slot as isize);
        locals
    }

    #[inline(always)]
    pub fn address_of(self, other: Origin) -> u32 {
        other.zero.addr().wrapping_sub(self.zero.addr()) as u32
    }

    #[inline(always)]
    fn pointer<T>(self, address: u32) -> *mut T {
        let pointer = self.at(address).zero;
        #[cfg(debug_assertions)]
        assert!(
            (self.bounds.0..=self.bounds.1 - size_of::<T>()).contains(&pointer.addr()),
            "the interpreter has reached outside the stack or the heap"
        );
        pointer.cast()
    }

    #[inline(always)]
    pub fn read<T: Scalar>(self, address: u32) -> T {
        // SAFETY: the caller of `Origin::of` vouches for the address, and any bytes are a valid `T`.
        unsafe { self.pointer::<T>(address).read() }
    }

    #[inline(always)]
    pub fn write<T: Scalar>(self, address: u32, value: T) {
        // SAFETY: as for `read`.
        unsafe { self.pointer::<T>(address).write(value) }
    }

    #[inline(always)]
    pub fn prologue<'a>(self, address: u32) -> &'a Prologue {
        // SAFETY: the address is that of a decoding, which starts with a prologue that never changes.
        unsafe { &*self.pointer(address) }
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

impl FastPaths for Origin {
    #[inline(always)]
    fn word(&self, address: u32) -> u32 {
        self.read(address)
    }

    #[inline(always)]
    fn set_word(&mut self, address: u32, word: u32) {
        self.write(address, word);
    }
}

/// The instruction that is being run.
#[derive(Clone, Copy)]
pub(super) struct Cursor(pub Origin);

impl Cursor {
    #[inline(always)]
    pub fn offset(mut self, instructions: isize) -> Cursor {
        self.0.zero = self.0.zero.wrapping_offset(instructions * size_of::<Instruction>() as isize);
        self
    }

    #[inline(always)]
    pub fn instruction<'a>(self) -> &'a Instruction {
        // SAFETY: every jump leads to an instruction, and no decoding ends with one that runs on. Instructions are
        // rewritten only while the loop is stopped.
        unsafe { &*self.0.pointer(0) }
    }

    #[inline(always)]
    pub fn cost(self) -> i32 {
        self.0.read::<u16>(COST_OFFSET).into()
    }

    /// The operands of an instruction that is known to be a call, without the dispatch that would find out which.
    #[inline(always)]
    pub fn invocation<'a>(self) -> &'a Invocation {
        // SAFETY: every instruction has four words of operands, and any four words are a valid `Invocation`.
        unsafe { &*self.0.pointer(OPERANDS_OFFSET) }
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::*;

    #[test]
    fn a_debug_build_stops_at_either_end_of_the_stack_and_the_heap() {
        let (mut words, objects) = (Stack::default(), Heap::new(4 << 20));
        let ends = [(words.floor().0, words.end().0), (0, objects.end())];
        // SAFETY: a debug build checks each address before it uses it.
        for (origin, (first, end)) in unsafe { Origin::of(&mut words, &objects) }.into_iter().zip(ends) {
            let is_read = |address| std::panic::catch_unwind(|| origin.read::<u64>(address)).is_ok();
            assert_eq!([first.wrapping_sub(8), first, end - 8, end].map(is_read), [false, true, true, false]);
        }
    }
}

//! Reading and writing the youngest frame's registers and spill slots, without a bounds check on each.

#![allow(unsafe_code)]

use crate::frames::{Addr, CompiledBases, Location, Stack, Words};
use crate::heap::{Cell, Heap, Value};
use std::marker::PhantomData;

/// Where an input or a result is: one of a few spaces in the top three bits, and a byte offset into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand(u32);

const GENERAL: u32 = 0;
const FLOATING: u32 = 1;
const SPILLS: u32 = 2;
const CONSTANTS: u32 = 3;
const CELLS: u32 = 4;
const SPACE_SHIFT: u32 = 29;

impl Operand {
    /// Reads as zero, and takes results that nothing uses.
    pub const NOWHERE: Operand = Operand::new(CONSTANTS, 0);

    const fn new(space: u32, offset: u32) -> Operand {
        assert!(offset >> SPACE_SHIFT == 0);
        Operand(space << SPACE_SHIFT | offset)
    }

    fn space(self) -> u32 {
        self.0 >> SPACE_SHIFT
    }

    fn offset(self) -> u32 {
        self.0 & ((1 << SPACE_SHIFT) - 1)
    }
}

/// Makes a program's operands, and remembers how far they reach in each space.
#[derive(Clone, Debug)]
pub struct Spaces {
    constants: Vec<u64>,
    /// The lowest and the highest offset in each space, or an empty range.
    extents: [(u32, u32); 5],
}

impl Default for Spaces {
    fn default() -> Self {
        Spaces { constants: vec![0], extents: [(u32::MAX, 0); 5] }
    }
}

impl Spaces {
    fn operand(&mut self, space: u32, offset: u32) -> Operand {
        let (lowest, highest) = &mut self.extents[space as usize];
        (*lowest, *highest) = (offset.min(*lowest), offset.max(*highest));
        Operand::new(space, offset)
    }

    pub fn location(&mut self, location: Location) -> Operand {
        match location {
            Location::Register(register) => {
                self.operand(if register.is_floating() { FLOATING } else { GENERAL }, 8 * u32::from(register.number()))
            }
            Location::Spill(slot) => self.operand(SPILLS, 8 * slot),
        }
    }

    pub fn constant(&mut self, value: Value) -> Operand {
        self.constants.push(value.0);
        self.operand(CONSTANTS, 8 * (self.constants.len() as u32 - 1))
    }

    pub fn cell(&mut self, cell: Cell) -> Operand {
        self.operand(CELLS, cell.0)
    }
}

/// The words that one program's operands name. It must be given only operands that its [`Spaces`] made.
pub struct Operands<'a> {
    starts: [*mut u8; 8],
    borrowed: PhantomData<(&'a mut Stack, &'a Spaces)>,
}

impl<'a> Operands<'a> {
    /// The heap is not borrowed, since operations change it, but it moves only between runs.
    #[inline]
    pub fn new(spaces: &'a Spaces, stack: &'a mut Stack, bases: CompiledBases, heap: &Heap) -> Operands<'a> {
        let bases = [bases.general, bases.floating, bases.spills];
        // A frame pointer that a planted bug has corrupted stops here, in a checked access.
        for (base, (lowest, highest)) in bases.into_iter().zip(spaces.extents) {
            if lowest <= highest {
                stack.get(base.bytes(lowest as i32));
                stack.get(base.bytes(highest as i32));
            }
        }
        heap.get::<u64>(spaces.extents[CELLS as usize].1);
        let origin = stack.origin();
        let [general, floating, spills] = bases.map(|Addr(base)| origin.wrapping_add(base as usize));
        let (constants, unused) = (spaces.constants.as_ptr().cast_mut().cast(), std::ptr::null_mut());
        let starts = [general, floating, spills, constants, heap.base(), unused, unused, unused];
        Operands { starts, borrowed: PhantomData }
    }

    #[inline(always)]
    fn word(&self, operand: Operand) -> *mut u64 {
        self.starts[operand.space() as usize].wrapping_add(operand.offset() as usize).cast()
    }

    /// A root cell has 32 bits, so the high half of a constant object is arbitrary.
    #[inline(always)]
    pub fn get(&self, operand: Operand) -> Value {
        // SAFETY: `new` checked both ends of the operand's space.
        Value(unsafe { self.word(operand).read_unaligned() })
    }

    /// The whole word, for copying.
    #[inline(always)]
    pub fn get_word(&self, operand: Operand) -> Value {
        let value = self.get(operand);
        if operand.space() == CELLS { value.reference().into() } else { value }
    }

    #[inline(always)]
    pub fn set(&mut self, operand: Operand, value: Value) {
        if operand.space() <= SPILLS {
            // SAFETY: `new` checked both ends of the space, which is in the stack that is borrowed mutably.
            unsafe { self.word(operand).write_unaligned(value.0) }
        }
    }
}

//! How an instruction is kept in the heap's fixed area, so that a [`Pc`] is an address.
//!
//! ```text
//! | opcode: 16 | cost: 16 | four operands: 32 each |
//! ```
//!
//! That is also how Rust lays out a `#[repr(u16)]` enum, with the cost in its padding. So the dispatch loop can match
//! on the bytes where they lie.

use crate::frames::{Pc, Slot};
use crate::heap::Cell;

pub const COST_OFFSET: u32 = 2;
pub const OPERANDS_OFFSET: u32 = 4;

/// A type that takes one of an instruction's four words.
pub(super) trait Operand {
    fn to_word(self) -> u32;
    fn from_word(word: u32) -> Self;
}

macro_rules! operand_types {
    ($($name:ty: $to_word:expr, $from_word:expr;)*) => {$(
        impl Operand for $name {
            fn to_word(self) -> u32 {
                $to_word(self)
            }

            fn from_word(word: u32) -> Self {
                $from_word(word)
            }
        }
    )*};
}

operand_types! {
    u32: u32::from, u32::from;
    i32: i32::cast_unsigned, u32::cast_signed;
    Slot: |slot: Slot| slot.0 as u32, |word| Slot(word as i32);
    Pc: |pc: Pc| pc.0, Pc;
    Cell: |cell: Cell| cell.0, Cell;
}

/// Makes a struct of each format and a variant of `Instruction` for each instruction, and reads and writes them.
macro_rules! instructions {
    ($(
        $(#[$format_doc:meta])*
        $format:ident { $($operand:ident: $type:ty),* } { $($name:ident: $sentence:literal,)* }
    )*) => {
        $(
            $(#[$format_doc])*
            #[derive(Clone, Copy, Debug, Default)]
            #[repr(C)]
            pub struct $format { $(pub $operand: $type),* }

            impl $format {
                fn from_words([$($operand,)* ..]: [u32; 4]) -> Self {
                    Self { $($operand: Operand::from_word($operand)),* }
                }

                fn to_words(self) -> [u32; 4] {
                    let words: &[u32] = &[$(self.$operand.to_word()),*];
                    std::array::from_fn(|index| words.get(index).copied().unwrap_or(0))
                }
            }
        )*

        #[derive(Clone, Copy, Debug)]
        #[repr(u16)]
        pub enum Instruction { $($(#[doc = $sentence] $name($format),)*)* }

        /// An instruction's operands, for code that treats all the instructions of a format alike.
        #[allow(dead_code, reason = "some formats are only ever matched by their instructions")]
        pub enum Operands<'a> { $($format(&'a mut $format),)* }

        /// Numbers the instructions, as their discriminants do.
        #[derive(Clone, Copy)]
        enum Opcode { $($($name,)*)* }

        impl Instruction {
            pub fn operands(&mut self) -> Operands<'_> {
                match self { $($(Self::$name(operands))|* => Operands::$format(operands),)* }
            }

            fn from_parts(opcode: u16, words: [u32; 4]) -> Self {
                const OPCODES: &[Opcode] = &[$($(Opcode::$name,)*)*];
                match OPCODES[usize::from(opcode)] { $($(Opcode::$name => Self::$name($format::from_words(words)),)*)* }
            }

            fn to_parts(self) -> (u16, [u32; 4]) {
                let opcode = match self { $($(Self::$name(_) => Opcode::$name,)*)* };
                (opcode as u16, match self { $($(Self::$name(operands))|* => operands.to_words(),)* })
            }
        }
    };
}

pub(super) use instructions;

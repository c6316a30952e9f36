//! The interpreter.
//!
//! What an interpreter costs is mostly the number of times that it dispatches. So each method is decoded, once, from
//! stack bytecode into instructions that address their slots directly: `iload a; iload b; iadd; istore c` becomes one
//! `Add`. The slots are the convention's own, so the words that the loop computes in are the real frame.
//!
//! The price is that an operand which is only a copy of a local may never be written. Each instruction has a [`Point`]
//! that says which bytecode it stands for and which copies are outstanding, and those are made whenever the loop stops.
//!
//! A method can also have a *plain* decoding, with a mark before every bytecode and nothing outstanding. Deoptimised
//! frames resume in it, and it is what the workbench steps through.
//!
//! The loop in `dispatch` does only what cannot fail. Everything else (linking, throwing, waiting, a full nursery)
//! stops it and goes to `careful`.

mod careful;
mod decode;
mod decoded;
mod dispatch;
mod emitter;
mod instruction;
mod invoke;
mod link;
mod locks;
mod raw;
mod select;

pub(super) use decoded::{Decoded, Decodings, Point};
pub(super) use instruction::{Instruction, Opcode};
pub(super) use link::Provisional;

//! The interpreter's form of a method.
//!
//! What an interpreter costs is mostly the number of times that it dispatches. So each method is decoded, once, from
//! stack bytecode into instructions that address their slots directly: `iload a; iload b; iadd; istore c` becomes one
//! `Add`. The slots are the convention's own, so the words that the interpreter computes in are the real frame.
//!
//! The price is that an operand which is only a copy of a local may never be written. Each instruction has a
//! [`BytecodePoint`] that says which bytecode it stands for and which writes are deferred, and those are made whenever
//! the interpreter stops.
//!
//! Beside that *fused* decoding a method can have a *plain* one, with a mark before every bytecode and nothing
//! deferred. Deoptimised frames resume in it, and it is what the workbench steps through.

mod encoding;

pub mod instruction;

pub mod select;

mod decoded;

mod emitter;

mod translate;

mod decode;

mod decodings;

pub use decode::paid_with;
pub use decoded::{BytecodePoint, Decoded};
pub use decodings::Decodings;
pub use instruction::Instruction;

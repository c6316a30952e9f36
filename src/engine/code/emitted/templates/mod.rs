//! Interpreted methods as WebAssembly.
//!
//! A large program always has methods that are too cool to compile and too warm to ignore. If compiled code had to
//! write its frames down for each call of one, it would spend more time on that than on its work. So such a method gets
//! a function too, with the same type as a compiled method's, and the two can call each other.
//!
//! Nothing is optimised. Each instruction becomes a fixed *template*, which does what its arm of the dispatch loop does,
//! to the same words, counters and fuel. Those words are in the frame's record, and are copied to the virtual stack
//! when anything is left to the engine. To the program and its events, the method is still being interpreted.

mod shape;

mod template;

mod function;

pub use function::add;
pub use shape::RecordShape;
pub use template::{Cause, Template};

//! Compiled code: each compilation as a program for the stepper, and the code cache that keeps them.

pub mod arithmetic;

pub mod operands;

pub mod program;

mod translate;

mod installed;

mod constants;

mod assumptions;

mod cache;

pub use assumptions::Breach;
pub use cache::CodeCache;
pub use installed::{CodeId, FIRST_ADDRESS, Installed};
pub use program::Position;

//! The optimising compiler. It reads the runtime and never changes it.

mod compilation;
pub mod inliner;
pub mod ir;
mod options;

pub use compilation::{Assumption, Compilation, EntryValue, OsrEntry, Refusal, Request, Source};
pub use options::{CommandAction, CompileCommand, Options, PolicyName};
pub mod wasm;

use crate::runtime::{MethodId, Runtime};

/// The cheap check of whether a method could be compiled.
pub fn can_compile(_: &Runtime, _: &Options, _: MethodId) -> Result<(), Refusal> {
    Err(Refusal::Excluded)
}

/// Compiles one method.
pub fn compile(_: &Runtime, _: Request) -> Result<Compilation, Refusal> {
    Err(Refusal::Excluded)
}

impl Assumption {
    /// Whether it is still true.
    pub fn holds(&self, _: &Runtime) -> bool {
        true
    }
}

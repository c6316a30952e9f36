//! The forms that a method's code takes. Nothing in this folder runs any of them.
//!
//! ```text
//! bytecode --decode--> interpreted   instructions that name the frame's words           \
//!          --compile-> compiled      IR operations that name registers and spill slots  --> emitted, as WebAssembly
//! ```

pub mod compiled;

pub mod record;

pub mod interpreted;

pub mod emitted;

mod point;

pub use point::{ENTRY_PC, JavaFrame, ProgramPoint, is_interpreted, marked};

use crate::runtime::Runtime;
use serde::{Deserialize, Serialize};

/// All the code of one VM. A saved VM has only what it needs to interpret.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Code {
    pub interpreted: interpreted::Decodings,
    #[serde(skip)]
    pub compiled: compiled::CodeCache,
    #[serde(skip)]
    pub emitted: emitted::Emitted,
}

impl Code {
    /// See [`interpreted::Decodings::unlink_provisional`].
    pub fn unlink_provisional(&mut self, runtime: &mut Runtime) {
        for method in self.interpreted.unlink_provisional(runtime) {
            self.emitted.forget_template(method, runtime);
        }
    }
}

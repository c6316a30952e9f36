//! OpenJDK's javac, on a VM of its own that is kept warm.

use super::{Failure, FailureKind, Files, Jdk};
use crate::host::Host;
use serde::Serialize;

/// A source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// What diagnostics call the file. It need not match the classes inside: `Main (1).java` is fine.
    pub name: String,
    pub text: String,
}

/// One of javac's errors, warnings or notes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Diagnostic {
    pub severity: Severity,
    pub file: Option<String>,
    /// Counted from 1; 0 if it has no position.
    pub line: u32,
    pub column: u32,
    /// The text that it concerns, in UTF-16 units from the start of the file.
    pub start: u32,
    pub end: u32,
    /// Javac's key, such as `compiler.err.cant.resolve.location`.
    pub code: String,
    pub message: String,
    /// All of it as javac prints it, with the source line and the caret.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// What javac made of some sources.
#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// Empty if there are errors.
    pub classes: Files,
    pub diagnostics: Vec<Diagnostic>,
}

impl Compiled {
    pub fn succeeded(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }
}

/// Why [`Javac::run`] returned.
#[derive(Clone, Debug)]
pub enum JavacStatus {
    /// The budget is spent. Call `run` again.
    OutOfBudget,
    /// The host did not have this pack yet. Fetch it, and call `run` again.
    NeedPack(String),
    /// Javac is ready, and has been given nothing to do.
    Idle,
    Done(Compiled),
    /// Siphon stopped javac. The next compilation starts afresh.
    Halted(Failure),
}

/// The compiler. Keep one and use it again: most of the time of a first compilation goes into starting.
#[derive(Clone)]
pub struct Javac {
    jdk: Jdk,
}

impl Javac {
    pub fn new(jdk: &Jdk) -> Self {
        Self { jdk: jdk.clone() }
    }

    /// Asks for what `javac -g` makes of `sources`, in place of any compilation that is under way.
    pub fn start(&mut self, _sources: &[Source], _class_path: &Files) {}

    /// Works for at most about `budget` steps. Of the host, javac uses only the packs and the wasm engine.
    pub fn run(&mut self, _host: &mut dyn Host, _budget: u64) -> JavacStatus {
        JavacStatus::Halted(Failure { kind: FailureKind::Internal, message: "javac cannot run yet".into() })
    }
}

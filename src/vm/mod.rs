//! The public API: compile a program with [`Javac`], run it on a [`Vm`], and read its events.
//!
//! Nothing here blocks. Both work for a budget of steps and then say why they returned, so that the same calls serve
//! a command line, which can wait for a file, and a browser, which cannot.

mod boot;
mod build;
mod core;
mod flags;
mod inspect;
mod javac;
mod jdk;
mod options;
mod program;
pub(crate) mod project;
mod replay;
mod run;
mod sandboxed;
mod settings;

pub use build::*;
pub use flags::SettingsError;
pub use javac::*;
pub use jdk::Jdk;
pub use program::*;
pub use project::{Project, ProjectError};
pub use run::Vm;
pub use sandboxed::Sandboxed;
pub use settings::*;
#[doc(hidden)]
pub use {inspect::*, replay::*};

//! The public API: compile a program with [`Javac`], run it on a [`Vm`], and read its events.
//!
//! Nothing here blocks. Both work for a budget of steps and then say why they returned, so that the same calls serve
//! a command line, which can wait for a file, and a browser, which cannot.
//!
//! ```no_run
//! use siphon::events::EventBody;
//! use siphon::host::{MemoryHost, Stream};
//! use siphon::vm::{Arch, Build, Javac, Jdk, Project, Settings, Status};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let (jdk, mut host) = (Jdk::new(), MemoryHost::new());
//! let project = Project::from_files([("Shapes.java".into(), std::fs::read("Shapes.java")?)], None)?;
//! let built = Build::new(project, None, None).finish(&mut Javac::new(&jdk), &mut host);
//! let Ok(launch) = &built.outcome else { return Err(built.javac_text().into()) };
//!
//! let mut vm = launch.vm(&jdk, Settings { arch: Arch::Sparc, ..Settings::default() })?;
//! while vm.run(&mut host, 1_000_000) == Status::OutOfBudget {}
//!
//! print!("{}", host.text(Stream::Out));
//! for event in vm.events().iter() {
//!     if let EventBody::Deopt(deopt) = &event.body {
//!         println!("step {}: {} frames rebuilt ({})", event.step, deopt.frames.len(), deopt.reason);
//!     }
//! }
//! # Ok(()) }
//! ```

mod boot;
mod build;
mod bytecode;
mod class_listing;
pub(crate) mod class_path;
mod core;
mod counters;
mod dispatch;
mod heap;
mod inspect;
mod javac;
mod jdk;
mod listing;
pub(crate) mod measured;
mod policy;
mod profile;
mod program;
pub(crate) mod project;
mod registers;
mod replay;
mod run;
mod sandboxed;
mod snapshot;
mod source_map;
mod stand_ins;
mod switches;
mod threads;

pub use crate::frames::{Arch, DeoptRule};
pub use crate::options::{Backend, Bug, Clock, Logs, Mode, Policy, Settings, SettingsError};
pub use build::*;
pub use javac::*;
pub use jdk::Jdk;
pub use program::*;
pub use project::{Project, ProjectError};
pub use run::Vm;
pub use sandboxed::Sandboxed;
#[doc(hidden)]
pub use {
    crate::compiler::history::{IrChange, IrCounts, IrEntry, IrHistory, IrOperation, IrPass, IrWay, PlainOperation},
    crate::engine::{MethodFrame, SwitchExample, Turn},
    bytecode::*,
    class_listing::*,
    counters::*,
    dispatch::*,
    heap::*,
    inspect::*,
    listing::*,
    profile::*,
    project::{Contents, Editable},
    registers::*,
    replay::*,
    source_map::*,
    switches::*,
    threads::*,
};

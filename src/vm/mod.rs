//! The public API: compile a program with [`Javac`], run it on a [`Vm`], and read its events.
//!
//! Nothing here blocks. Both work for a budget of steps and then say why they returned, so that the same calls serve
//! a command line, which can wait for a file, and a browser, which cannot.

mod build;
mod flags;
mod inspect;
mod javac;
mod program;
pub(crate) mod project;
mod replay;
mod sandboxed;
mod settings;

pub use build::*;
pub use flags::SettingsError;
pub use javac::*;
pub use program::*;
pub use project::{Project, ProjectError};
pub use sandboxed::Sandboxed;
pub use settings::*;
#[doc(hidden)]
pub use {inspect::*, replay::*};

use crate::events::EventLog;
use crate::host::Host;
use crate::library::Library;

/// The class library, and the VMs already booted from it. Clones share both, so make one and keep it.
#[derive(Clone, Default)]
pub struct Jdk {
    library: Library,
}

impl Jdk {
    pub fn new() -> Self {
        Self::default()
    }
}

/// One run of a program. A clone is a checkpoint.
#[derive(Clone)]
pub struct Vm {
    jdk: Jdk,
    settings: Settings,
    program: Program,
    events: EventLog,
}

impl Vm {
    /// Prepares a run. The work starts with [`Vm::run`].
    pub fn new(jdk: &Jdk, settings: Settings, program: Program) -> Result<Self, SettingsError> {
        settings.check()?;
        Ok(Self { jdk: jdk.clone(), settings, program, events: EventLog::default() })
    }

    /// Runs for at most about `budget` steps. How a run is cut into budgets makes no difference to it.
    pub fn run(&mut self, _host: &mut dyn Host, _budget: u64) -> Status {
        Status::Halted(Failure { kind: FailureKind::Internal, message: "the VM cannot run yet".into() })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn events(&self) -> &EventLog {
        &self.events
    }

    /// The steps that the program has taken so far. Booting costs nothing.
    pub fn cost(&self) -> u64 {
        0
    }
}

//! Loaders, classes, threads and monitors: everything about a running program except its stacks.
//!
//! The [`Runtime`] is plain data. Classes, methods and threads are named by index, and whatever the interpreter or
//! emitted code must read quickly (dispatch tables, statics, counters) is laid out in the heap's fixed area.
//!
//! Each part of that data has an owner, such as [`Classes`] or [`Threads`], whose fields are private to its file and
//! whose methods take what else they need. A method of `Runtime` itself is one that spans several owners.
//!
//! Nothing here runs Java code. An operation that needs to, or that must wait, returns an [`Interrupt`] and is run
//! again afterwards. Operations that take `&self` never load, link or allocate, and so are all that the compiler and a
//! holder of [`collection::NoCollection`] can reach.
//!
//! The modules are listed from the bottom up, here and in each folder. Any of them may use this file.

mod interrupt;

pub mod reals;

mod known;

mod classes;

mod namespaces;

pub mod profile;

mod objects;

mod threads;

mod linking;

mod uninterruptible;

mod exceptions;

mod collection;

mod lifecycle;

mod bootstrap;

pub use classes::*;
pub use exceptions::SHARED_EXCEPTIONS;
pub use interrupt::*;
pub use known::Known;
pub use namespaces::{Audience, Loaders, Module, Modules};
pub use objects::widen;
pub use threads::{Clock, Lock, Monitors, ThreadState, ThreadUsage, Threads, Usage};

use crate::classfile::PriceList;
use crate::events::{EventBody, EventLog};
use crate::heap::{Heap, Ref, Value};
use crate::host::Io;
use crate::library::Library;
use crate::options::{Assertions, Settings};
use namespaces::{Barrier, Constraints};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use threads::ThreadFields;

macro_rules! ids {
    ($($name:ident)*) => {$(
        index_vec::define_index_type! {
            pub struct $name = u32;
            DEFAULT = $name::from_raw_unchecked(0);
        }
    )*};
}
ids!(ClassId MethodId FieldId LoaderId ModuleId ThreadId MonitorId);

impl LoaderId {
    pub const BOOT: LoaderId = LoaderId::from_raw_unchecked(0);
}

impl ModuleId {
    pub const BOOT_UNNAMED: ModuleId = ModuleId::from_raw_unchecked(0);
    pub const JAVA_BASE: ModuleId = ModuleId::from_raw_unchecked(1);
}

/// The state of one VM, apart from its stacks and its code.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Runtime {
    pub heap: Heap,
    pub library: Library,
    pub io: Io,
    pub events: EventLog,
    /// The cost of the run so far, which the engine brings up to date before it calls the runtime.
    pub steps: u64,
    pub prices: PriceList,
    pub known: Known,
    pub classes: Classes,
    pub loaders: Loaders,
    pub modules: Modules,
    pub profiles: profile::Profiles,
    pub clock: Clock,
    pub assertions: Assertions,
    pub threads: Threads,
    pub usage: Usage,
    pub monitors: Monitors,
    /// Only for a program that asks what it was started with.
    #[serde(skip)]
    pub settings: Arc<Settings>,
    pub handles: linking::Handles,
    constraints: Constraints,
    interned: objects::Interned,
    ending: lifecycle::Ending,
}

impl Runtime {
    /// Records an event at the present step. It is described only if the log will keep it.
    pub fn record(&mut self, describe: impl FnOnce(&Runtime) -> EventBody) {
        if self.events.is_recording() {
            let body = describe(self);
            let thread = self.threads.current();
            self.events.record_in((self.java_thread_id(thread), self.thread_name(thread)), self.steps, || body);
        }
    }

    /// Takes the outcome of an upcall, whose entry frame has been popped.
    pub fn resume(
        &mut self,
        thread: ThreadId,
        resume: Resume,
        keep: Vec<Ref>,
        outcome: Result<Value, Ref>,
    ) -> Attempt<Resumed> {
        match resume {
            Resume::Retry => outcome.map(|_| Resumed::Retry).map_err(Interrupt::Throw),
            Resume::Return => outcome.map(Resumed::Return).map_err(Interrupt::Throw),
            Resume::Native => Ok(Resumed::Native(NativeState { keep, outcome })),
            Resume::Throw => Err(Interrupt::Throw(outcome.err().unwrap_or_else(|| self.constructed(&keep)))),
            Resume::Initialized(class) => self.initializer_ended(thread, class, outcome.err()),
            Resume::Loaded { loader, name, purpose } => self.load_ended(thread, loader, &name, purpose, outcome),
            Resume::Quietly { class, index, inner } => self.quiet_load_ended(thread, (class, index), *inner, outcome),
            Resume::Handle(step) => self.handle_step_ended(step, &keep, outcome),
            Resume::Thread(step) => self.thread_step_ended(thread, step, outcome.err()),
        }
    }
}

//! Loaders, classes, threads and monitors: everything about a running program except its stacks.
//!
//! The [`Runtime`] is plain data. Classes, methods and threads are named by index, and whatever the interpreter or
//! emitted code must read quickly (dispatch tables, statics, counters) is laid out in the heap's fixed area.
//!
//! Nothing here runs Java code. An operation that needs to, or that must wait, answers with an [`Interrupt`] and is
//! run again afterwards. Operations that take `&self` never load, link or allocate, and so are all that the compiler
//! and a holder of [`collection::NoCollection`] can reach.

mod access;
mod boxing;
mod class;
mod collection;
mod constraints;
mod defining;
mod dispatch;
mod exceptions;
mod handles;
mod hierarchy;
mod initialization;
mod interned;
mod interrupt;
mod known;
mod layout;
mod loading;
mod locks;
mod lookup;
mod modules;
mod monitors;
mod objects;
mod pragmas;
pub mod profile;
mod resolution;
mod scheduler;
mod strings;
mod threads;
mod uninterruptible;
mod verification;

pub use access::Member;
pub use boxing::widen;
pub use class::*;
pub use defining::{Definition, Hidden};
pub use interrupt::*;
pub use known::Known;
pub use layout::VM_WORD;
pub use loading::Loader;
pub use locks::Lock;
pub use modules::{Audience, Module};
pub use objects::STATIC_OFFSET;
pub use pragmas::{InlineCondition, PragmaMatching, Pragmas};
pub use resolution::{HandleIntrinsic, Linkage, Resolved};
pub use scheduler::Clock;
pub use threads::{Thread, ThreadState};

use crate::events::{EventBody, EventLog};
use crate::heap::Heap;
use crate::host::Io;
use crate::library::Library;
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($name:ident)*) => {$(
        index_vec::define_index_type! {
            pub struct $name = u32;
            DEFAULT = $name::from_raw_unchecked(0);
        }
    )*};
}
ids!(ClassId MethodId FieldId LoaderId ModuleId ThreadId MonitorId);

/// The state of one VM, apart from its stacks and its code.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Runtime {
    pub heap: Heap,
    pub library: Library,
    pub io: Io,
    pub classes: IndexVec<ClassId, Class>,
    pub methods: IndexVec<MethodId, Method>,
    pub fields: IndexVec<FieldId, Field>,
    pub loaders: IndexVec<LoaderId, Loader>,
    pub modules: IndexVec<ModuleId, Module>,
    pub threads: IndexVec<ThreadId, Thread>,
    pub known: Known,
    pub events: EventLog,
    /// The cost of the run so far, which the engine brings up to date before it calls the runtime.
    pub steps: u64,
    pub clock: Clock,
    /// For the classes that are defined from now on.
    pub pragma_matching: PragmaMatching,
    /// An estimate of the host's memory that the classes take.
    class_bytes: usize,
    profiles: profile::Profiles,
    scheduler: scheduler::Scheduler,
    monitors: monitors::Monitors,
    interned: interned::Interned,
    handles: handles::Handles,
    constraints: constraints::Constraints,
    /// The constants for which [`Runtime::resolve_class_quietly`] has asked a loader in vain.
    unresolvable: rustc_hash::FxHashSet<(ClassId, crate::classfile::CpIndex)>,
}

impl Runtime {
    /// Records an event at the present step. It is described only if the log will keep it.
    pub fn record(&mut self, describe: impl FnOnce(&Runtime) -> EventBody) {
        if self.events.is_recording() {
            let body = describe(self);
            let thread = self.running_thread();
            self.events.record_in((self.java_thread_id(thread), self.thread_name(thread)), self.steps, || body);
        }
    }
}

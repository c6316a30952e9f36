//! The threads of a VM that has stopped: what each is doing, and who holds and who waits for each lock.

use super::Vm;
use super::core::Core;
use crate::engine::Turn;
use crate::events::Activation;
use crate::runtime::{Lock, ThreadId};
use serde::Serialize;

/// Programs that show off virtual threads have a hundred thousand, which nobody would read through.
const MOST_LISTED: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct ThreadDump {
    pub threads: Vec<ThreadLine>,
    /// How many threads are not listed.
    pub more_threads: usize,
    pub locks: Vec<LockLine>,
    pub more_locks: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct ThreadName {
    pub thread: String,
    pub thread_id: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct ThreadLine {
    pub name: ThreadName,
    pub running: bool,
    /// Whether the thread is the class library's own.
    pub system: bool,
    /// In words that follow its name.
    pub doing: String,
    /// Its innermost method of the program's, or else its innermost.
    pub at: Option<Activation>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct LockLine {
    /// Spelt as a picture spells the object.
    pub object: String,
    pub address: u32,
    /// Whether this is the object's monitor, and not a lock of `java.util.concurrent`.
    pub monitor: bool,
    /// Whether only the class library's own threads have to do with it.
    pub system: bool,
    pub owner: Option<ThreadName>,
    /// The threads that wait to acquire it,
    pub blocked: Vec<ThreadName>,
    /// and those that wait to be notified.
    pub waiting: Vec<ThreadName>,
}

impl Vm {
    pub(super) fn thread_dump(&self) -> ThreadDump {
        let Some(Core { runtime, engine }) = self.core.as_deref() else { return ThreadDump::default() };
        let name =
            |thread| ThreadName { thread: runtime.thread_name(thread), thread_id: runtime.java_thread_id(thread) };
        let describe_thread = |thread: ThreadId| {
            let own = engine.java_frames(thread).find(|frame| !runtime.classes.holder(frame.method).is_jdk());
            let running = thread == engine.running_thread() && runtime.threads.can_run(thread);
            ThreadLine {
                name: name(thread),
                running,
                system: runtime.is_system_thread(thread),
                doing: if running { "is running".into() } else { runtime.obstacle(thread) },
                at: own.or_else(|| engine.java_frames(thread).next()).map(|frame| frame.describe(runtime)),
            }
        };
        let describe_lock = |lock: &Lock| LockLine {
            object: runtime.lock_name(lock.object),
            address: lock.object.0,
            monitor: lock.is_monitor,
            system: lock.owner.iter().chain(&lock.blocked).chain(&lock.waiting).all(|&it| runtime.is_system_thread(it)),
            owner: lock.owner.map(name),
            blocked: lock.blocked.iter().copied().map(name).collect(),
            waiting: lock.waiting.iter().copied().map(name).collect(),
        };

        let (mut threads, locks): (Vec<_>, _) = (runtime.threads.live().collect(), runtime.locks());
        threads.sort_by_cached_key(|&thread| (thread != engine.running_thread(), runtime.java_thread_id(thread)));
        let more_threads = threads.len().saturating_sub(MOST_LISTED);
        let mut threads: Vec<_> = threads.into_iter().take(MOST_LISTED).map(describe_thread).collect();
        threads.sort_by_key(|line| line.name.thread_id);
        let more_locks = locks.len().saturating_sub(MOST_LISTED);
        ThreadDump {
            threads,
            more_threads,
            locks: locks.iter().take(MOST_LISTED).map(describe_lock).collect(),
            more_locks,
        }
    }

    /// Starts to record which thread runs when. The VM has booted.
    pub(super) fn record_turns(&mut self) {
        if let Some(Core { runtime, engine }) = self.core.as_deref_mut() {
            engine.record_turns(runtime);
        }
    }

    pub(super) fn turns(&self) -> &[Turn] {
        self.core.as_ref().map(|core| core.engine.turns()).unwrap_or_default()
    }
}

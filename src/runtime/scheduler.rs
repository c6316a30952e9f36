//! Which thread runs next, and what time it is.
//!
//! Threads take turns in a fixed order, for a fixed number of steps. Time is the count of steps, plus whatever was
//! skipped because every thread was asleep. Nothing here depends on the host, so a run can be repeated exactly.

use super::{ClassId, Halt, Interrupt, Runtime, ThreadId, ThreadState};
use crate::heap::layout::{CURRENT_LOCK_WORD, CURRENT_THREAD_CELL};
use crate::host::Host;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, VecDeque};
use std::fmt::Write;
use std::time::Duration;

/// A thread's turn, in steps, when others are waiting to run,
const SHARED_SLICE: u64 = 100_000;
/// and when none is.
const LONE_SLICE: u64 = 2_000_000;
/// Reading the virtual clock and yielding take time, or a loop that waits by doing so would take too many steps.
const READ_NANOS: u64 = 250;
pub(super) const YIELD_NANOS: u64 = 1000;
/// Where the virtual clock starts: 2025-09-16T00:00:00Z, the day that Java 25 came out.
const VIRTUAL_EPOCH_NANOS: u64 = 1_757_980_800_000_000_000;
/// A timer this far off (a century) stands for "never", as in `Thread.sleep(Long.MAX_VALUE)`.
const NEVER_NANOS: u64 = 100 * 365 * 86_400 * 1_000_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Clock {
    /// Whether time is the host's (`--clock real`).
    pub real: bool,
    /// Virtual nanoseconds that were not spent on steps.
    skipped: u64,
    /// The host's time when it was last asked.
    host_nanos: u64,
}

impl Clock {
    pub(super) fn pass(&mut self, nanos: u64) {
        self.skipped = self.skipped.saturating_add(nanos);
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Scheduler {
    current: Option<ThreadId>,
    /// The runnable threads besides the current one.
    pub ready: VecDeque<ThreadId>,
    timers: BTreeSet<(u64, ThreadId)>,
    pub free: Vec<ThreadId>,
    pub awaiting_classes: Vec<(ClassId, ThreadId)>,
    /// How many live threads are not daemons.
    pub user_threads: u32,
    pub reference_handler: Option<ThreadId>,
    pub main_failed: bool,
    pub main_has_ended: bool,
    pub shutting_down: bool,
    /// The exit status for the signal that the process has had,
    signal_status: Option<i32>,
    /// and whether a thread has begun to exit with it.
    signal_is_handled: bool,
}

impl Runtime {
    /// Nanoseconds since 1970, as of the last look at the host if the clock is real.
    pub fn now(&self) -> u64 {
        if self.clock.real {
            self.clock.host_nanos
        } else {
            VIRTUAL_EPOCH_NANOS.saturating_add(self.clock.skipped).saturating_add(self.steps)
        }
    }

    /// Nanoseconds since 1970, for a native that tells the program the time or starts a timer.
    pub fn read_clock(&mut self, host: &mut dyn Host) -> u64 {
        self.clock.pass(READ_NANOS);
        self.look_at_host_clock(host);
        self.now()
    }

    fn look_at_host_clock(&mut self, host: &mut dyn Host) {
        if self.clock.real {
            self.clock.host_nanos = self.clock.host_nanos.max(host.now().as_nanos() as u64);
        }
    }

    /// Starts counting steps from zero, as after boot, without turning the clock back.
    pub fn restart_steps(&mut self) {
        self.clock.pass(std::mem::take(&mut self.steps));
    }

    pub(super) fn running_thread(&self) -> ThreadId {
        self.scheduler.current.unwrap_or_default()
    }

    /// Ends the current thread's turn and chooses the next, which may be the same. If all are asleep, time passes.
    /// Returns `None` if they still are when the host wants control back.
    pub fn pick_thread(&mut self, host: &mut dyn Host) -> Result<Option<ThreadId>, Halt> {
        if !self.scheduler.timers.is_empty() {
            self.look_at_host_clock(host);
            self.ring_timers();
        }
        let previous = self.scheduler.current.take();
        self.scheduler.ready.extend(previous.filter(|&thread| self.threads[thread].state == ThreadState::Runnable));
        loop {
            if let Some(thread) = self.scheduler.ready.pop_front() {
                self.scheduler.current = Some(thread);
                self.heap.set(CURRENT_LOCK_WORD.0, super::monitors::thin_word(thread));
                self.heap.set(CURRENT_THREAD_CELL.0, self.threads[thread].object.0);
                return Ok(Some(thread));
            }
            let wait = self.scheduler.timers.first().map(|(deadline, _)| deadline.saturating_sub(self.now()));
            let Some(wait) = wait.filter(|&wait| wait < NEVER_NANOS && !self.only_idle_timers_remain()) else {
                return Err(Halt::Limit(self.deadlock_report()));
            };
            if self.clock.real {
                let nap = Duration::from_nanos(wait).min(host.longest_sleep());
                host.sleep(nap);
                self.clock.host_nanos += nap.as_nanos() as u64;
                if nap < Duration::from_nanos(wait) {
                    return Ok(None);
                }
            } else {
                self.clock.pass(wait);
            }
            self.ring_timers();
        }
    }

    /// Has the reference handler start the program's shutdown, when its turn comes.
    pub fn ask_to_exit(&mut self, status: i32) {
        self.scheduler.signal_status.get_or_insert(status);
        self.wake_reference_handler();
    }

    pub fn exit_is_due(&self) -> bool {
        self.scheduler.signal_status.is_some() && !self.scheduler.signal_is_handled
    }

    /// Returns the status to exit with.
    pub fn begin_exit(&mut self) -> i32 {
        self.scheduler.signal_is_handled = true;
        self.scheduler.signal_status.unwrap_or_default()
    }

    pub(super) fn wake_reference_handler(&mut self) {
        let handler = self.scheduler.reference_handler;
        if let Some(handler) = handler.filter(|&it| self.threads[it].state == ThreadState::AwaitingReferences) {
            self.wake(handler);
        }
    }

    /// The whole VM waits for input, so that a run does not depend on when it comes. But shutdown hooks cannot wait.
    pub fn await_input(&mut self, thread: ThreadId) -> Interrupt {
        const RETRY_NANOS: u64 = 10_000_000;
        match self.scheduler.signal_status {
            None => Interrupt::NeedInput,
            Some(_) => self.block(thread, ThreadState::Sleeping, Some(RETRY_NANOS)),
        }
    }

    /// The library's cleaner wakes every minute for ever, which must not hide a deadlock.
    fn only_idle_timers_remain(&self) -> bool {
        self.scheduler.timers.iter().all(|&(deadline, thread)| {
            deadline.saturating_sub(self.now()) >= NEVER_NANOS || self.is_system_thread(thread)
        })
    }

    /// Whether the class library started the thread for its own housekeeping.
    pub fn is_system_thread(&self, thread: ThreadId) -> bool {
        self.threads[thread].daemon && {
            let object = self.thread_object(thread);
            let class = &*self.classes[self.class_of(object)].name;
            class.starts_with("java/lang/ref/")
                || (class == "jdk/internal/misc/InnocuousThread" && self.thread_name(thread).contains("Cleaner"))
        }
    }

    /// How many steps the chosen thread may take before [`Runtime::pick_thread`] is called again.
    pub fn time_slice(&self) -> u64 {
        let slice = if self.scheduler.ready.is_empty() { LONE_SLICE } else { SHARED_SLICE };
        match self.scheduler.timers.first() {
            Some((deadline, _)) => slice.min(deadline.saturating_sub(self.now()).max(SHARED_SLICE / 10)),
            None => slice,
        }
    }

    fn ring_timers(&mut self) {
        while let Some(&(_, thread)) = self.scheduler.timers.first().filter(|(deadline, _)| *deadline <= self.now()) {
            self.wake_early(thread);
        }
    }

    /// Sets the current thread aside until something wakes it, or for `nanos` at most.
    pub(super) fn block(&mut self, thread: ThreadId, state: ThreadState, nanos: Option<u64>) -> Interrupt {
        let deadline = nanos.map(|nanos| self.now().saturating_add(nanos));
        self.scheduler.timers.extend(deadline.map(|deadline| (deadline, thread)));
        self.threads[thread].deadline = deadline;
        self.threads[thread].state = state;
        self.publish_status(thread);
        Interrupt::Block
    }

    /// Changes the state of a blocked thread, and cancels its timer.
    pub(super) fn change_state(&mut self, thread: ThreadId, state: ThreadState) {
        if let Some(deadline) = self.threads[thread].deadline.take() {
            self.scheduler.timers.remove(&(deadline, thread));
        }
        self.threads[thread].state = state;
        self.publish_status(thread);
    }

    pub(super) fn wake(&mut self, thread: ThreadId) {
        self.change_state(thread, ThreadState::Runnable);
        if self.scheduler.current != Some(thread) {
            self.scheduler.ready.push_back(thread);
        }
    }

    /// Wakes a thread for a timeout or an interrupt.
    pub(super) fn wake_early(&mut self, thread: ThreadId) {
        if let ThreadState::Waiting(monitor) = self.threads[thread].state {
            self.monitors.forget_waiter(monitor, thread);
        }
        self.wake(thread);
    }

    fn deadlock_report(&self) -> String {
        /// More threads than this would bury the cause.
        const SHOWN: usize = 20;
        let mut stuck: Vec<_> = self.live_threads().filter(|&thread| !self.is_system_thread(thread)).collect();
        if stuck.len() > SHOWN {
            stuck.sort_by_key(|&thread| self.threads[thread].daemon);
        }
        let mut report = "deadlock: no thread can ever run again".to_owned();
        for &thread in stuck.iter().take(SHOWN) {
            let _ = write!(report, "\n  {} {}", self.quoted_name(thread), self.obstacle(thread));
        }
        if stuck.len() > SHOWN {
            let _ = write!(report, "\n  and {} more threads", stuck.len() - SHOWN);
        }
        let is_worker = |&thread: &ThreadId| {
            let holder = self.heap.field_ref(self.thread_object(thread), self.known.thread_holder);
            let task = self.named_ref(holder, "task").map(|task| &*self.classes[self.class_of(task)].name);
            !self.threads[thread].daemon && task == Some("java/util/concurrent/ThreadPoolExecutor$Worker")
        };
        if self.scheduler.main_has_ended && stuck.iter().any(is_worker) {
            report +=
                "\nmain has ended, but an executor's threads keep the program alive until its shutdown() or close()";
        }
        report
    }

    /// A thread's name for a sentence, with its id if the name alone might mean another.
    fn quoted_name(&self, thread: ThreadId) -> String {
        /// With more threads than this, every name gets its id, which is quicker than comparing them.
        const MOST_COMPARED: usize = 500;
        let name = self.thread_name(thread);
        let others = self.live_threads().filter(|&other| other != thread);
        let is_unclear =
            others.enumerate().any(|(seen, other)| seen == MOST_COMPARED || self.thread_name(other) == name);
        match (name.is_empty(), is_unclear) {
            (true, _) => format!("#{}", self.java_thread_id(thread)),
            (false, true) => format!("\"{name}\" #{}", self.java_thread_id(thread)),
            (false, false) => format!("\"{name}\""),
        }
    }

    /// What a blocked thread is waiting for, in words.
    pub fn obstacle(&self, thread: ThreadId) -> String {
        let held_by = |owner: Option<ThreadId>| {
            owner.map_or_else(String::new, |owner| format!(", which {} holds", self.quoted_name(owner)))
        };
        let kind = |object| match self.class_of(object) {
            class if class == self.known.class => format!("{}.class", self.class_name(self.class_of_mirror(object))),
            class => format!("a {}", self.class_name(class)),
        };
        match self.threads[thread].state {
            ThreadState::Entering(monitor) => {
                let (object, owner) = self.monitors.object_and_owner(monitor);
                format!("waits to lock {}{}", kind(object), held_by(owner))
            }
            ThreadState::Waiting(monitor) => {
                let (object, _) = self.monitors.object_and_owner(monitor);
                match self.is_instance(object, self.known.thread).then(|| self.thread_of(object)).flatten() {
                    Some(other) => format!("waits for {} to end", self.quoted_name(other)),
                    None => format!("waits to be notified on {}", kind(object)),
                }
            }
            ThreadState::Parked => match self.named_ref(self.thread_object(thread), "parkBlocker") {
                Some(blocker) => {
                    let owner = self.named_ref(blocker, "exclusiveOwnerThread").and_then(|it| self.thread_of(it));
                    format!("is parked on {}{}", kind(blocker), held_by(owner))
                }
                None => "is parked".to_owned(),
            },
            ThreadState::AwaitingClass(class) => {
                let by = self.initializing_thread(class).map(|other| self.quoted_name(other)).unwrap_or_default();
                format!("waits for {by} to finish initialising {}", self.class_name(class))
            }
            ThreadState::Sleeping => "sleeps".to_owned(),
            ThreadState::AwaitingReferences => "waits for the collector".to_owned(),
            ThreadState::Runnable => "can run".to_owned(),
            ThreadState::Ended => "has ended".to_owned(),
        }
    }
}

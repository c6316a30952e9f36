//! The calls by which a thread waits, and the passing of the turn. These join the threads, the monitors and the clock.

use super::monitors::exit_thin;
use super::usage::Work;
use crate::heap::Ref;
use crate::host::Host;
use crate::runtime::{Attempt, Halt, Interrupt, Runtime, ThreadId, ThreadState, ThreadUsage};

/// Yielding takes time, or a loop that waits by doing so would take too many steps.
const YIELD_NANOS: u64 = 1000;
/// A timer this far off (a century) stands for "never", as in `Thread.sleep(Long.MAX_VALUE)`.
const NEVER_NANOS: u64 = 100 * 365 * 86_400 * 1_000_000_000;

impl Runtime {
    fn now(&self) -> u64 {
        self.clock.now(self.steps)
    }

    fn work(&self) -> Work {
        Work { steps: self.steps, bytes: self.heap.allocated() }
    }

    /// When a timer of this length, if there is one, will ring.
    pub(in crate::runtime) fn deadline(&self, nanos: Option<u64>) -> Option<u64> {
        nanos.map(|nanos| self.now().saturating_add(nanos))
    }

    /// Starts counting steps from zero, as after boot, without turning the clock back.
    pub fn restart_steps(&mut self) {
        self.clock.pass(std::mem::take(&mut self.steps));
        self.usage.restart_steps();
    }

    pub fn usage_of(&self, thread: ThreadId) -> ThreadUsage {
        self.usage.of(thread, self.work(), self.now())
    }

    /// Ends the current thread's turn and chooses the next, which may be the same. If all are asleep, time passes.
    /// Returns `None` if they still are when the host wants control back.
    pub fn pick_thread(&mut self, host: &mut dyn Host) -> Result<Option<ThreadId>, Halt> {
        self.usage.end_turn(self.threads[self.threads.current()].state, self.work(), self.now());
        if !self.threads.timers().is_empty() {
            self.clock.look_at(host);
            self.ring_timers();
        }
        self.threads.end_turn();
        loop {
            if let Some(thread) = self.threads.begin_turn(&mut self.heap, self.steps) {
                self.usage.begin_turn(thread, self.work(), self.now());
                return Ok(Some(thread));
            }
            let wait = self.threads.timers().first().map(|(deadline, _)| deadline.saturating_sub(self.now()));
            let Some(wait) = wait.filter(|&wait| wait < NEVER_NANOS && !self.only_idle_timers_remain()) else {
                return Err(Halt::Limit(self.deadlock_report()));
            };
            if !self.clock.idle(host, wait) {
                return Ok(None);
            }
            self.ring_timers();
        }
    }

    /// How many steps the chosen thread may take before [`Runtime::pick_thread`] is called again.
    pub fn time_slice(&self) -> u64 {
        self.threads.turn_length(self.now(), self.steps)
    }

    /// The library's cleaner wakes every minute for ever, which must not hide a deadlock.
    fn only_idle_timers_remain(&self) -> bool {
        self.threads.timers().iter().all(|&(deadline, thread)| {
            deadline.saturating_sub(self.now()) >= NEVER_NANOS || self.is_system_thread(thread)
        })
    }

    fn ring_timers(&mut self) {
        while let Some(&(_, thread)) = self.threads.timers().first().filter(|(deadline, _)| *deadline <= self.now()) {
            self.wake_early(thread);
        }
    }

    /// Wakes a thread for a timeout or an interrupt.
    fn wake_early(&mut self, thread: ThreadId) {
        if let ThreadState::Waiting(monitor) = self.threads[thread].state {
            self.monitors.forget_waiter(monitor, thread);
        }
        self.threads.wake(&mut self.heap, thread);
    }

    /// `Thread.interrupt0`. The Java code has already set the flag.
    pub fn interrupt(&mut self, thread: ThreadId) {
        self.threads.unpark(&mut self.heap, thread);
        if matches!(self.threads[thread].state, ThreadState::Sleeping | ThreadState::Waiting(_)) {
            self.wake_early(thread);
        }
    }

    pub fn yield_now(&mut self, thread: ThreadId) -> Attempt<()> {
        if self.threads.take_woken(thread) {
            return Ok(());
        }
        self.clock.pass(YIELD_NANOS);
        Err(self.block_once(thread, ThreadState::Runnable, None))
    }

    pub fn sleep(&mut self, thread: ThreadId, nanos: u64) -> Attempt<()> {
        let slept = self.threads.take_woken(thread);
        self.threads.check_interrupt(&mut self.heap, thread, Some("sleep interrupted"))?;
        if slept { Ok(()) } else { Err(self.block_once(thread, ThreadState::Sleeping, Some(nanos))) }
    }

    pub fn park(&mut self, thread: ThreadId, nanos: Option<u64>) -> Attempt<()> {
        if self.threads.skips_parking(&self.heap, thread) || nanos == Some(0) {
            return Ok(());
        }
        Err(self.block_once(thread, ThreadState::Parked, nanos))
    }

    /// Blocks in a way that the retried call recognises.
    fn block_once(&mut self, thread: ThreadId, state: ThreadState, nanos: Option<u64>) -> Interrupt {
        let deadline = self.deadline(nanos);
        self.threads.set_woken(thread);
        self.threads.block(&mut self.heap, thread, state, deadline)
    }

    /// Locks an object that is not null. The only interrupt is `Block`.
    #[inline]
    pub fn monitor_enter(&mut self, thread: ThreadId, object: Ref) -> Attempt<()> {
        if self.monitors.try_enter(&mut self.heap, thread, object) {
            return Ok(());
        }
        let monitor = self.monitors.queue_for(&mut self.heap, thread, object);
        Err(self.threads.block(&mut self.heap, thread, ThreadState::Entering(monitor), None))
    }

    /// Unlocks an object that is not null, or throws `IllegalMonitorStateException`.
    #[inline]
    pub fn monitor_exit(&mut self, thread: ThreadId, object: Ref) -> Attempt<()> {
        if exit_thin(&mut self.heap, thread, object) {
            return Ok(());
        }
        self.monitors.exit_inflated(&mut self.heap, &mut self.threads, thread, object)
    }

    /// `Object.notify` and `notifyAll`, which wake up to `count` waiters.
    pub fn notify(&mut self, thread: ThreadId, object: Ref, count: usize) -> Attempt<()> {
        self.monitors.check_owner(&self.heap, thread, object)?;
        self.monitors.notify(&mut self.heap, &mut self.threads, object, count);
        Ok(())
    }

    /// `Object.wait`.
    pub fn wait(&mut self, thread: ThreadId, object: Ref, nanos: Option<u64>) -> Attempt<()> {
        let Some(wait) = self.threads[thread].wait else {
            self.monitors.check_owner(&self.heap, thread, object)?;
            self.threads.check_interrupt(&mut self.heap, thread, None)?;
            let deadline = self.deadline(nanos);
            return Err(self.monitors.wait(&mut self.heap, &mut self.threads, thread, object, deadline));
        };
        self.monitor_enter(thread, object)?;
        self.monitors.restore_depth(&mut self.heap, object, wait.depth);
        self.threads.end_wait(thread);
        // A notification must not be lost, so it wins over an interrupt, which stays pending.
        if wait.notified { Ok(()) } else { self.threads.check_interrupt(&mut self.heap, thread, None) }
    }
}

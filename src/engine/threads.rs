//! Taking turns: between threads, and between the VM and its host.
//!
//! Running code knows one number, its fuel, and polls when that is spent. The fuel is the distance to the nearest of
//! several deadlines. A poll at which none has come does nothing, so the host's budget cannot change a run.

use super::run::{Next, Pause};
use super::{Engine, Machine};
use crate::frames::{Addr, Stack};
use crate::heap::Ref;
use crate::runtime::{Attempt, Halt, Interrupt, Pragmas, Resume, Runtime, ThreadId, Upcall};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A SPARC frame is at least 256 bytes, several times what it would be on the x86-64 that `-Xss` is tuned for.
/// With this many times the bytes, a program recurses at least as deep as it does under `java`, and mostly far deeper.
const STACK_SCALE: u64 = 8;
const LARGEST_STACK: u64 = 512 << 20;
/// What the stacks of all threads may hold together.
const ALL_STACKS: u64 = 768 << 20;
const SMALLEST_STACK: u64 = 256 << 10;
/// Room beyond the limit in which to construct the `StackOverflowError`.
const OVERFLOW_RESERVE: u32 = 256 << 10;
/// How soon a thread that may not be switched out is asked again.
const GRACE_STEPS: u64 = 1000;

/// The most turns that are recorded.
const MOST_TURNS: usize = 50_000;

/// A thread began to run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Turn {
    pub step: u64,
    /// How many events had happened.
    pub events: usize,
    pub thread_id: u64,
    /// Null if the record is full, and says nothing from here on.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | null"))]
    pub thread: Option<Arc<str>>,
    /// Whether the thread is the class library's own.
    pub system: bool,
}

/// What the engine holds for one thread.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Work {
    /// `None` while the thread is running, and before it first has.
    pub stack: Option<Stack>,
    /// How much of it was in use when the thread last gave up its turn.
    stack_bytes: u32,
    pub next: Next,
    /// One for each entry frame, the oldest first.
    pub upcalls: Vec<Suspended>,
    /// While a `StackOverflowError` is being constructed: how many upcalls there were before.
    pub overflowed: Option<usize>,
    /// It has not run since a collection last looked at its stack.
    pub is_idle: bool,
}

/// An operation that is waiting for an upcall to end.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Suspended {
    pub resume: Resume,
    pub keep: Vec<Ref>,
    pub retry: Next,
}

impl Work {
    pub fn map_roots(&mut self, visit: &mut dyn FnMut(Ref) -> Ref) {
        self.next.map_roots(visit);
        for suspended in &mut self.upcalls {
            suspended.keep.iter_mut().for_each(|kept| *kept = visit(*kept));
            suspended.retry.map_roots(visit);
        }
    }
}

/// The deadlines, as values of the run's cost.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Schedule {
    /// The fuel when the run's cost was last brought up to date.
    settled_fuel: i32,
    /// `None` if no thread has been picked.
    turn_ends: Option<u64>,
    #[serde(skip)]
    budget_ends: u64,
    /// For `-XX:+DeoptimizeALot`.
    next_stress: u64,
}

impl Engine {
    /// Gives a thread that has no frames a call to make. Nothing may be collected before the thread next runs.
    pub fn start(&mut self, thread: ThreadId, call: Upcall) {
        self.work(thread).next = Next::Upcall(Box::new(call));
    }

    fn work(&mut self, thread: ThreadId) -> &mut Work {
        if thread.index() >= self.threads.len() {
            self.threads.resize_with(thread.index() + 1, Work::default);
        }
        &mut self.threads[thread]
    }

    /// Notes that the running thread's turn starts here.
    pub fn record_turn(&mut self, runtime: &Runtime) {
        let Some(turns) = self.turns.as_mut().filter(|turns| turns.len() <= MOST_TURNS) else { return };
        turns.push(Turn {
            step: runtime.steps,
            events: runtime.events.len(),
            thread_id: runtime.java_thread_id(self.thread),
            thread: (turns.len() < MOST_TURNS).then(|| runtime.thread_name(self.thread).into()),
            system: runtime.is_system_thread(self.thread),
        });
    }

    /// Has the running thread give way at its next poll.
    pub(super) fn end_turn(&mut self) {
        self.schedule.turn_ends = Some(0);
    }

    /// Forgets the deadlines, for a run whose cost starts again from zero.
    pub(super) fn restart_schedule(&mut self) {
        (self.fuel, self.schedule) = (0, Schedule { turn_ends: Some(GRACE_STEPS), ..Schedule::default() });
    }
}

impl Machine<'_> {
    /// Adds the fuel that has been used to the cost of the run.
    #[inline]
    pub(super) fn settle(&mut self) {
        let Engine { fuel, schedule, .. } = self.engine;
        self.runtime.steps += (std::mem::replace(&mut schedule.settled_fuel, *fuel) - *fuel) as u64;
    }

    pub(super) fn charge(&mut self, steps: u32) {
        self.engine.fuel -= steps as i32;
        self.settle();
    }

    /// Makes running code stop at its next poll.
    pub(super) fn want_poll(&mut self) {
        self.set_fuel(0);
    }

    fn set_fuel(&mut self, fuel: i32) {
        self.settle();
        (self.engine.fuel, self.engine.schedule.settled_fuel) = (fuel, fuel);
    }

    pub(super) fn refuel(&mut self) {
        const MOST_FUEL: u64 = 1 << 30;
        let Engine { schedule, options, single_step, .. } = &*self.engine;
        let stress = options.deoptimize_a_lot.then_some(schedule.next_stress);
        let deadline = [schedule.turn_ends, options.max_steps, stress].into_iter().flatten();
        let steps = deadline.fold(schedule.budget_ends, u64::min).saturating_sub(self.runtime.steps);
        self.set_fuel(if *single_step || self.collection_is_due() { 0 } else { steps.min(MOST_FUEL) as i32 });
    }

    /// Takes up the run where the last slice left it.
    pub(super) fn begin_slice(&mut self, budget: u64) -> Next {
        self.engine.schedule.budget_ends = self.runtime.steps.saturating_add(budget);
        let next = std::mem::take(&mut self.engine.threads[self.engine.thread].next);
        if self.engine.schedule.turn_ends.is_none() {
            return self.switch_thread(next);
        }
        self.set_stack_limit();
        self.refuel();
        next
    }

    /// What happens at a method entry or a back edge. `next` goes on from there.
    pub(super) fn poll(&mut self, mut next: Next) -> Attempt<Next> {
        crate::heap::keep_slack();
        self.collect_if_due(&mut next)?;
        self.check_step_limit()?;
        let steps = self.runtime.steps;
        if self.engine.options.deoptimize_a_lot && steps >= self.engine.schedule.next_stress {
            // An uneven gap, so that a loop is not caught at the same place each time.
            let gap = 2000 + steps.wrapping_mul(2_654_435_761) % 30_011;
            // It grows with the stack, which has to be walked each time.
            let depth = Addr::TOP.0 - self.engine.convention().stack_pointer(&self.engine.stack).0;
            self.engine.schedule.next_stress = steps + gap + u64::from(depth);
            self.engine.mark_frames(self.engine.thread, |_| true);
        }
        if self.engine.schedule.turn_ends.is_some_and(|end| steps >= end) {
            if self.may_switch() {
                next = self.switch_thread(next);
            } else {
                self.engine.schedule.turn_ends = Some(steps + GRACE_STEPS);
            }
        }
        if steps >= self.engine.schedule.budget_ends {
            self.engine.pause.get_or_insert(Pause::OutOfBudget);
        }
        self.refuel();
        Ok(next)
    }

    /// What happens when a call returns or throws. A deep stack can do any amount of work on its way back with no
    /// poll, so the step limit acts here too. The other deadlines wait for a poll.
    #[inline]
    pub(super) fn call_came_back(&mut self) -> Attempt<()> {
        if self.engine.fuel > 0 {
            return Ok(());
        }
        // The debt is settled now, before it can grow past what fuel can count.
        self.want_poll();
        self.check_step_limit()
    }

    fn check_step_limit(&self) -> Attempt<()> {
        match self.engine.options.max_steps {
            Some(limit) if self.runtime.steps >= limit => {
                Err(Interrupt::halt(Halt::Limit(format!("the program reached its limit of {limit} steps"))))
            }
            _ => Ok(()),
        }
    }

    fn may_switch(&self) -> bool {
        let innermost = self.engine.here().and_then(|place| place.activations().first().copied());
        let holds_on =
            innermost.is_some_and(|it| self.runtime.classes.pragmas(it.method).contains(Pragmas::NO_YIELDPOINTS));
        !holds_on && !self.collection_is_disabled()
    }

    /// Leaves the running thread with `next` to do, and answers what the next thread has to.
    pub(super) fn switch_thread(&mut self, next: Next) -> Next {
        let thread = match self.runtime.pick_thread(self.host) {
            Ok(Some(thread)) => thread,
            Ok(None) => {
                (self.engine.schedule.turn_ends, self.engine.pause) = (None, Some(Pause::OutOfBudget));
                return next;
            }
            Err(halt) => return self.interrupted(Interrupt::halt(halt), next),
        };
        let previous = self.engine.thread;
        self.engine.threads[previous].next = next;
        if thread != previous {
            self.unlink_provisional();
            let engine = &mut *self.engine;
            let stack = engine.work(thread).stack.take().unwrap_or_else(|| engine.convention().new_stack());
            let mut old = std::mem::replace(&mut engine.stack, stack);
            let lowest = engine.convention().stack_pointer(&old);
            old.trim(lowest);
            engine.threads[previous].stack = Some(old).filter(|old| old.pc() != crate::frames::Pc::NONE);
            engine.threads[previous].stack_bytes =
                engine.threads[previous].stack.as_ref().map_or(0, |_| Addr::TOP.0 - lowest.0);
            engine.waiting_stack_bytes += u64::from(engine.threads[previous].stack_bytes);
            engine.waiting_stack_bytes -= u64::from(engine.threads[thread].stack_bytes);
            engine.threads[thread].is_idle = false;
            engine.thread = thread;
            engine.record_turn(self.runtime);
            if engine.waiting_stack_bytes > ALL_STACKS {
                let message = format!("the stacks of all threads together hold more than {} MB", ALL_STACKS >> 20);
                engine.pause = Some(Pause::Halt(Halt::Limit(message)));
            }
        }
        self.engine.schedule.turn_ends = Some(self.runtime.steps + self.runtime.time_slice());
        self.set_stack_limit();
        self.refuel();
        std::mem::take(&mut self.engine.threads[thread].next)
    }

    pub(super) fn set_stack_limit(&mut self) {
        let asked =
            self.runtime.threads.get(self.engine.thread).map(|thread| thread.stack_size).filter(|&size| size > 0);
        let bytes = asked.unwrap_or(self.engine.options.max_stack).saturating_mul(STACK_SCALE);
        let reserve = self.engine.threads[self.engine.thread].overflowed.map_or(0, |_| OVERFLOW_RESERVE);
        self.engine.stack_limit = Addr(Addr::TOP.0 - bytes.clamp(SMALLEST_STACK, LARGEST_STACK) as u32 - reserve);
    }

    /// Throws `StackOverflowError` unless the stack has room for `bytes` more.
    pub(super) fn check_stack(&mut self, bytes: u32) -> Attempt<()> {
        if self.engine.convention().stack_pointer(&self.engine.stack).0 - bytes >= self.engine.stack_limit.0 {
            return Ok(());
        }
        let work = &mut self.engine.threads[self.engine.thread];
        if work.overflowed.replace(work.upcalls.len()).is_some() {
            return Err(Interrupt::halt(Halt::Limit("the stack overflowed while reporting an overflow".into())));
        }
        self.set_stack_limit();
        Err(Interrupt::throw_plain("java/lang/StackOverflowError"))
    }
}

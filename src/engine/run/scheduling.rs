//! Taking turns: between threads, and between the VM and its host.

use super::Slice;
use crate::engine::threads::meter::GRACE_STEPS;
use crate::engine::threads::{Next, Pause};
use crate::frames::Addr;
use crate::runtime::{Attempt, Interrupt, Pragmas};

impl Slice<'_> {
    /// Takes up the run where the last slice left it.
    pub(super) fn begin(&mut self, budget: u64) -> Next {
        self.machine.meter.end_slice_at(self.machine.runtime.steps.saturating_add(budget));
        let next = self.machine.threads.take_next();
        if !self.machine.meter.has_turn() {
            return self.switch_thread(next);
        }
        self.resume_thread();
        next
    }

    /// What happens at a method entry or a back edge when the fuel has run out. `next` goes on from there.
    pub(super) fn poll(&mut self, mut next: Next) -> Attempt<Next> {
        crate::heap::keep_slack();
        self.machine.collect_if_due(&mut next)?;
        let now = self.machine.runtime.steps;
        self.machine.meter.check_step_limit(now)?;
        if self.machine.meter.stress_is_due(now) {
            self.deoptimize_for_stress(now);
        }
        if self.machine.meter.turn_is_over(now) {
            if self.may_switch() {
                next = self.switch_thread(next);
            } else {
                self.machine.meter.end_turn_at(Some(now + GRACE_STEPS));
            }
        }
        if self.machine.meter.slice_is_over(now) {
            self.pause.get_or_insert(Pause::OutOfBudget);
        }
        self.machine.refuel(self.pace);
        Ok(next)
    }

    /// `-XX:+DeoptimizeALot`.
    fn deoptimize_for_stress(&mut self, now: u64) {
        let machine = &mut self.machine;
        // An uneven gap, so that a loop is not caught at the same place each time.
        let gap = 2000 + now.wrapping_mul(2_654_435_761) % 30_011;
        // It grows with the stack, which has to be walked each time.
        let depth = Addr::TOP.0 - machine.threads.stack_pointer().0;
        machine.meter.stress_at(now + gap + u64::from(depth));
        machine.threads.mark_frames(machine.code, machine.threads.running(), |_| true);
    }

    fn may_switch(&self) -> bool {
        let innermost = self.machine.here().and_then(|point| point.activations().first().copied());
        let pragmas = innermost.map(|frame| self.machine.runtime.classes.pragmas(frame.method));
        !pragmas.is_some_and(|it| it.contains(Pragmas::NO_YIELDPOINTS)) && !self.machine.collection_is_disabled()
    }

    /// Leaves the running thread with `next` to do, and returns what the next thread has to do.
    pub(super) fn switch_thread(&mut self, next: Next) -> Next {
        let machine = &mut self.machine;
        let thread = match machine
            .threads
            .picked
            .take()
            .map_or_else(|| machine.runtime.pick_thread(machine.host), |it| Ok(Some(it)))
        {
            Ok(Some(thread)) => thread,
            Ok(None) => {
                machine.meter.end_turn_at(None);
                self.pause = Some(Pause::OutOfBudget);
                return next;
            }
            Err(halt) => return self.interrupted(Interrupt::halt(halt), next),
        };
        let previous = machine.threads.running();
        machine.threads.set_next(previous, next);
        if thread != previous {
            machine.code.unlink_provisional(machine.runtime);
            if let Err(halt) = machine.threads.switch_to(thread) {
                self.pause = Some(Pause::Halt(halt));
            }
            self.observers.turns.note(machine.runtime, thread);
        }
        machine.begin_turn();
        self.resume_thread();
        self.machine.threads.take_next()
    }

    fn resume_thread(&mut self) {
        let machine = &mut self.machine;
        let own_size = machine.runtime.threads.get(machine.threads.running()).map(|thread| thread.stack_size);
        machine.threads.set_stack_size(own_size.filter(|&size| size > 0).unwrap_or(machine.options.max_stack));
        machine.refuel(self.pace);
    }
}

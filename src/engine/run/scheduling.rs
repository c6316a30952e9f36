//! Taking turns: between threads, and between the VM and its host.

use super::Slice;
use crate::engine::code::ProgramPoint;
use crate::engine::threads::meter::GRACE_STEPS;
use crate::engine::threads::{Next, Pause};
use crate::frames::Addr;
use crate::runtime::{Attempt, Interrupt, Pragmas};

/// Under a seeded schedule, a turn that has run out ends at one in so many polls: before an access, and elsewhere.
const ODDS_AT_ACCESS: u64 = 3;
const ODDS_ELSEWHERE: u64 = 8;
/// Linking a lambda takes the library far more steps than a short race lasts. So that the other threads do not finish
/// meanwhile, it is given one grace after another, and only one in so many is its last.
const ODDS_WHILE_LINKING: u64 = 512;

/// When a turn that has run out ends.
enum TurnEnds {
    Now,
    /// The fuel stays at zero, so the next poll asks again.
    Soon,
    AfterGrace,
}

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
            match self.when_turn_ends(now) {
                TurnEnds::Now => next = self.switch_thread(next),
                TurnEnds::Soon => {}
                TurnEnds::AfterGrace => self.machine.meter.end_turn_at(Some(now + GRACE_STEPS)),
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

    fn when_turn_ends(&self, now: u64) -> TurnEnds {
        let machine = &self.machine;
        if !self.may_switch() {
            return TurnEnds::AfterGrace;
        }
        let Some(schedule) = machine.runtime.threads.schedule() else { return TurnEnds::Now };
        // A run that is stepped through has other instructions, which agree with these only on the bci of an access.
        let is_before_access = machine.is_before_access();
        let place = match machine.here() {
            Some(ProgramPoint::Interpreted { decoded, pc, .. }) if is_before_access => 1 + decoded.point(pc).bci(),
            Some(ProgramPoint::Compiled { at, .. }) => at.0,
            _ => 0,
        };
        let (odds, otherwise) = match is_before_access {
            _ if machine.threads.is_linking() => (ODDS_WHILE_LINKING, TurnEnds::AfterGrace),
            true => (ODDS_AT_ACCESS, TurnEnds::Soon),
            false => (ODDS_ELSEWHERE, TurnEnds::Soon),
        };
        if schedule.ends_turn(now, place, odds) { TurnEnds::Now } else { otherwise }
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
            self.observers.turns.end(machine);
            if let Err(halt) = machine.threads.switch_to(thread) {
                self.pause = Some(Pause::Halt(halt));
            }
            self.observers.turns.begin(machine);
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

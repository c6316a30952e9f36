//! What running code can reach, and the few things that every tier does with it.

use super::collector::Collector;
use super::native::NativeTable;
use super::outlines::{Outline, Outlines};
use crate::classfile::{self, decode_at};
use crate::engine::code::interpreted::{BytecodePoint, Decoded, Instruction};
use crate::engine::code::{Code, ProgramPoint, is_interpreted};
use crate::engine::threads::{Meter, Next, Threads, Walk};
use crate::frames::{Addr, Convention, FrameKind, Pc, Slot, Words};
use crate::heap::Collection;
use crate::host::Host;
use crate::options::Options;
use crate::runtime::{Attempt, Halt, Interrupt, MethodId, Runtime};
use smallvec::SmallVec;
use std::sync::Arc;

/// The parts of a VM that execute, borrowed for one slice of a run.
pub struct Machine<'a> {
    pub runtime: &'a mut Runtime,
    pub host: &'a mut dyn Host,
    pub natives: &'a NativeTable,
    pub options: &'a Options,
    pub code: &'a mut Code,
    pub threads: &'a mut Threads,
    pub meter: &'a mut Meter,
    pub outlines: &'a mut Outlines,
    pub collector: &'a mut Collector,
}

/// How far code may run before it returns to the engine's loop. It makes no difference to what the code does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// As far as it can.
    Free,
    /// To the next bytecode that has a mark, or the next operation of compiled code.
    SingleStep,
}

/// The youngest frame of the running thread.
impl Machine<'_> {
    #[inline]
    pub fn convention(&self) -> &'static dyn Convention {
        self.threads.convention()
    }

    #[inline]
    pub fn pc(&self) -> Pc {
        self.threads.stack.pc()
    }

    #[inline]
    pub fn here(&self) -> Option<ProgramPoint<'_>> {
        self.threads.here(self.code)
    }

    pub fn walk(&self) -> Walk<'_> {
        self.threads.walk_running(self.code)
    }

    /// Whether the frame stands at the poll before an access to a field or an element.
    pub fn is_before_access(&self) -> bool {
        match self.here() {
            Some(ProgramPoint::Interpreted { decoded, pc, .. }) => {
                let previous = || Instruction::read(&self.runtime.heap, Instruction::before(pc));
                decoded.polls_accesses && pc != decoded.entry() && matches!(previous(), Instruction::AccessPoll(_))
            }
            Some(ProgramPoint::Compiled { installed, at, .. }) => installed.is_access_poll(at),
            _ => false,
        }
    }

    /// Pops the frame, and leaves its caller standing at the call.
    pub fn pop_frame(&mut self) {
        let kind = self.threads.here(self.code).map_or(FrameKind::Entry, ProgramPoint::kind);
        let return_to = self.threads.convention().leave(&mut self.threads.stack, kind);
        let was_called = is_interpreted(return_to) && !matches!(kind, FrameKind::Entry);
        self.threads.stack.set_pc(if was_called { Instruction::before(return_to) } else { return_to });
    }
}

/// The same frame, when it is known to be interpreted.
impl Machine<'_> {
    #[inline(always)]
    pub fn interpreting(&self) -> (&Arc<Decoded>, BytecodePoint) {
        let decoded = self.code.interpreted.at(self.pc());
        (decoded, decoded.point(self.pc()))
    }

    pub fn instruction(&self) -> Instruction {
        Instruction::read(&self.runtime.heap, self.pc())
    }

    pub fn bytecode(&self) -> classfile::Instruction {
        let (decoded, point) = self.interpreting();
        let pool = &self.runtime.classes.file(self.runtime.classes.method(decoded.method).class).pool;
        let code = self.runtime.classes.code(decoded.method).expect("only a method with code has such an instruction");
        decode_at(code, pool, point.bci()).expect("the method has been decoded before")
    }

    pub fn address_of(&self, slot: Slot) -> Addr {
        self.convention().interpreted_bases(&self.threads.stack).address(slot)
    }

    /// The monitor words that hold an object.
    pub fn held_monitors(&self) -> SmallVec<[Addr; 2]> {
        let stack = &self.threads.stack;
        self.convention().monitors(stack, &self.interpreting().0.layout.prologue).held(stack).collect()
    }

    /// Moves the frame to `pc`, and writes the operands that are deferred there, so that anyone may read its words.
    pub fn park_at(&mut self, pc: Pc) {
        let (convention, decoded, stack) = (self.convention(), self.code.interpreted.at(pc), &mut self.threads.stack);
        let bases = convention.interpreted_bases(stack);
        decoded.write_deferred(stack, bases, pc);
        convention.park(stack, pc, bases.address(decoded.layout.operand_word(decoded.point(pc).depth)));
    }

    /// Clears the operands that the frame's bytecode has used up. A callee may have left anything in them.
    pub fn clear_used_operands(&mut self) {
        let (bases, decoded) =
            (self.convention().interpreted_bases(&self.threads.stack), self.code.interpreted.at(self.pc()));
        let point = decoded.point(self.pc());
        for depth in point.depth_beneath()..point.depth {
            self.threads.stack.set(bases.address(decoded.layout.operand_word(depth)), 0);
        }
    }
}

/// Methods.
impl Machine<'_> {
    #[inline]
    pub fn outline(&mut self, method: MethodId) -> Outline {
        self.outlines.of(method, self.runtime, self.natives)
    }

    pub fn plain_decoding(&mut self, method: MethodId) -> Attempt<Arc<Decoded>> {
        self.code.interpreted.plain(self.runtime, self.threads.convention(), method)
    }
}

/// The cost of the run.
impl Machine<'_> {
    #[inline]
    pub fn settle(&mut self) {
        self.meter.settle(&mut self.runtime.steps);
    }

    pub fn charge(&mut self, steps: u32) {
        self.meter.spend(steps as i32);
        self.settle();
    }

    /// Makes running code stop at its next poll.
    pub fn want_poll(&mut self) {
        self.meter.drain(&mut self.runtime.steps);
    }

    /// Sets the end of the turn of the thread that has just been picked.
    pub fn begin_turn(&mut self) {
        self.meter.end_turn_at(Some(self.runtime.steps + self.runtime.time_slice()));
    }

    /// Code that is being stepped gets no fuel, so that it comes back after each call and return too.
    pub fn refuel(&mut self, pace: Pace) {
        if pace == Pace::SingleStep || self.collection_is_due() {
            self.want_poll();
        } else {
            self.meter.refuel(&mut self.runtime.steps);
        }
    }

    /// What happens when a call returns or throws. A deep stack can do any amount of work on its way back with no
    /// poll, so the step limit acts here too. The other deadlines wait for a poll.
    #[inline]
    pub fn call_came_back(&mut self) -> Attempt<()> {
        if !self.meter.is_empty() {
            return Ok(());
        }
        // The debt is settled now, before it can grow past what fuel can count.
        self.want_poll();
        self.meter.check_step_limit(self.runtime.steps)
    }
}

/// Collection. `next` is what the running thread goes on with, and may hold references too.
impl Machine<'_> {
    #[inline]
    pub fn collection_is_due(&self) -> bool {
        self.collector.due(&self.runtime.heap).is_some()
    }

    #[inline]
    pub fn collection_is_disabled(&self) -> bool {
        self.runtime.threads[self.threads.running()].no_collection > 0
    }

    #[inline]
    pub fn collect_if_due(&mut self, next: &mut Next) -> Attempt<()> {
        self.collector.due(&self.runtime.heap).map_or(Ok(()), |why| self.collect(why, next))
    }

    /// Collects all that it can after an allocation has failed. Returns false if it has just done so in vain.
    pub fn make_room(&mut self, next: &mut Next) -> Attempt<bool> {
        if self.has_collected_for_this() {
            return Ok(false);
        }
        self.collect(Collection::LastResort, next)?;
        self.collector.note_failure(self.runtime.steps, self.threads.stack.pc());
        Ok(true)
    }

    /// Whether all that can be collected has been for this very operation, so that another try would be in vain.
    pub fn has_collected_for_this(&self) -> bool {
        self.collector.has_failed_at(self.runtime.steps, self.pc())
    }

    #[cold]
    fn collect(&mut self, why: Collection, next: &mut Next) -> Attempt<()> {
        if self.collection_is_disabled() {
            return Err(Interrupt::MustNotCollect);
        }
        let watch = self.collector.watch.filter(|watch| self.runtime.events.len() >= watch.events);
        self.collector.halted_by = watch;
        if watch.is_none_or(|watch| watch.after) {
            let steps = self.collector.collect(why, next, self.runtime, self.code, self.threads);
            self.charge(steps);
        }
        watch.map_or(Ok(()), |_| Err(Interrupt::halt(Halt::Limit("this copy was halted at a collection".into()))))
    }
}

//! The engine's loop, which joins the other folders together.
//!
//! It asks one question over and over: what does the running thread do [next](Next)? It has the part that is
//! responsible do that, and gets the following step back. An operation that cannot finish returns an [`Interrupt`]
//! instead, and is tried again once that has been dealt with.

mod scheduling;

use super::code::ProgramPoint;
use super::code::compiled::CodeId;
use super::code::marked;
use super::executing::stepper::{self, Exit, Reason, Start};
use super::executing::{Machine, Pace, Progress, calls, interpreter};
use super::observing::Observers;
use super::threads::{Next, Pause, Suspended};
use super::tiers::{Cause, Compiler, TierPolicy, deopt, invalidation, osr};
use crate::classfile::Kind;
use crate::compiler::ir::Trap;
use crate::events::{TrapAction, TrapReason};
use crate::frames::Pc;
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, Halt, Interrupt, MethodId, Resume, Resumed};

/// One slice of a run: from the host's call until the engine returns to it.
pub struct Slice<'a> {
    pub machine: Machine<'a>,
    pub policy: &'a mut TierPolicy,
    pub compiler: Compiler<'a>,
    pub observers: &'a mut Observers,
    pub pace: Pace,
    /// Why the slice has to end, once it has to.
    pub pause: Option<Pause>,
}

impl Slice<'_> {
    /// Runs for at most about `budget` steps. Where the budget ends makes no difference to the run.
    pub fn run(mut self, budget: u64) -> Pause {
        let mut next = self.begin(budget);
        loop {
            if let Some(pause) = self.pause {
                self.machine.threads.set_next(self.machine.threads.running(), next);
                return pause;
            }
            next = match self.perform(&mut next) {
                Ok(next) => next,
                Err(interrupt) => self.interrupted(interrupt, next),
            };
        }
    }

    /// If this fails, `next` is what to try again.
    fn perform(&mut self, next: &mut Next) -> Attempt<Next> {
        let Slice { machine, policy, compiler, observers: Observers { recorder, .. }, .. } = self;
        invalidation::check_assumptions(machine, policy);
        let thread = machine.threads.running();
        match *next {
            Next::Begin => match machine.runtime.threads.take_start(&machine.runtime.heap, thread) {
                Some(call) => Ok(Next::Upcall(Box::new(call))),
                None => Err(Interrupt::halt(Halt::Broken("a thread was run that has nothing to do".into()))),
            },
            Next::Run | Next::AfterPoll => self.continue_frame(next),
            Next::Return(..) | Next::Throw(_) => {
                machine.call_came_back()?;
                self.continue_frame(next)
            }
            Next::Poll => {
                // The block that comes next has been paid for, and the poll may give another thread its turn.
                self.tell_profiler();
                self.poll(Next::Run)
            }
            Next::Upcall(ref call) => Err(Interrupt::Call(call.clone())),
            Next::Call(method, ref arguments) => self.call(method, arguments),
            Next::BackEdge => match policy.on_back_edge(machine, compiler)? {
                Some(code) => osr::begin(machine, policy, recorder, code),
                None => Ok(interpreter::take_back_edge(machine)),
            },
            Next::Replace(code) => osr::replace(machine, recorder, code),
            Next::Deoptimize(trap) => deopt::deoptimize(machine, policy, recorder, Cause::Trap(trap), next),
            Next::Raise(ref exception) => Err(machine.runtime.raise(thread, (**exception).clone())),
            Next::Native(ref state, _) => interpreter::run_native(machine, Some((**state).clone())),
        }
    }

    fn call(&mut self, method: MethodId, arguments: &[Value]) -> Attempt<Next> {
        let machine = &mut self.machine;
        if machine.runtime.classes.method(method).flags.is_abstract() {
            return Err(machine.runtime.classes.selection_error(
                &machine.runtime.heap,
                machine.runtime.heap.class_of(arguments[0].reference()),
                method,
            ));
        }
        let Some(code) = self.policy.on_call(machine, &mut self.compiler, method)? else {
            return interpreter::enter(machine, method, arguments, self.pace);
        };
        machine.threads.check_stack(machine.code.compiled[code].layout.frame_bytes)?;
        calls::push_compiled(machine, code, arguments);
        Ok(self.run_compiled(code, Start::Entry))
    }

    /// Gives the youngest frame its turn, or the result or exception of its call, according to its tier.
    /// An exception comes through here for each frame that it unwinds, so this and `interpret` are inlined.
    #[inline(always)]
    fn continue_frame(&mut self, next: &mut Next) -> Attempt<Next> {
        match self.machine.here() {
            Some(ProgramPoint::Interpreted { .. }) => match *next {
                Next::Return(..) => self.take_result(next),
                Next::Throw(exception) => interpreter::unwind(&mut self.machine, exception),
                _ => self.interpret(),
            },
            Some(ProgramPoint::Compiled { marked: true, .. }) => {
                deopt::deoptimize(&mut self.machine, self.policy, &mut self.observers.recorder, Cause::Marked, next)
            }
            Some(ProgramPoint::Compiled { code, at, .. }) => {
                let start = match *next {
                    Next::Return(_, value) => Start::Returned(at, value),
                    Next::Throw(exception) => Start::Caught(at, exception),
                    Next::AfterPoll => Start::After(at),
                    _ => Start::At(at),
                };
                Ok(self.run_compiled(code, start))
            }
            Some(ProgramPoint::Entry) => Ok(self.end_upcall(outcome_of(next))),
            None => {
                self.pause = Some(Pause::Finished(outcome_of(next).map(|(_, value)| value)));
                Ok(Next::Begin)
            }
        }
    }

    #[inline(always)]
    fn interpret(&mut self) -> Attempt<Next> {
        self.tell_profiler();
        self.machine.collect_if_due(&mut Next::Run)?;
        if self.pace == Pace::SingleStep
            && let Some(pause) = self.observers.debugger.before_bytecode(&mut self.machine)?
        {
            self.pause = Some(pause);
            return Ok(Next::Run);
        }
        Ok(match interpreter::run(&mut self.machine, self.pace)? {
            Progress::Next(next) => next,
            Progress::InCompiledCode(code, start) => self.run_compiled(code, start),
        })
    }

    #[inline(always)]
    fn tell_profiler(&mut self) {
        if let Some(profiler) = &mut self.observers.profiler {
            profiler.before_bytecode(&self.machine);
        }
    }

    fn take_result(&mut self, next: &mut Next) -> Attempt<Next> {
        interpreter::collect_before_result(&mut self.machine, next)?;
        if self.pace == Pace::SingleStep {
            self.observers.debugger.before_result(&mut self.machine)?;
        }
        Ok(interpreter::take_result(&mut self.machine, next))
    }

    fn run_compiled(&mut self, code: CodeId, start: Start) -> Next {
        let exit = match self.pace {
            Pace::Free => stepper::run(&mut self.machine, code, start, Pace::Free),
            Pace::SingleStep if let Some(profiler) = &mut self.observers.profiler => {
                profiler.run_compiled(&mut self.machine, code, start)
            }
            Pace::SingleStep => self.observers.debugger.run_compiled(&mut self.machine, code, start),
        };
        self.machine.settle();
        // The frame stands at the operation that it stopped for, so trying again is running that.
        self.serve_compiled(exit, start).unwrap_or_else(|interrupt| self.interrupted(interrupt, Next::Run))
    }

    /// Does what compiled code has stopped for.
    fn serve_compiled(&mut self, Exit { code, reason }: Exit, start: Start) -> Attempt<Next> {
        let machine = &mut self.machine;
        match reason {
            Reason::Return(value) => {
                Ok(calls::return_from_frame(machine, machine.code.compiled[code].compilation.method, value))
            }
            Reason::Throw(exception) => Ok(calls::throw_from_frame(machine, exception)),
            Reason::Call(callee, arguments) => calls::from_compiled_code(machine.runtime, callee, arguments),
            Reason::MarkAndCall(callee, arguments) => {
                machine.threads.stack.set_pc(marked(machine.threads.stack.pc()));
                calls::from_compiled_code(machine.runtime, callee, arguments)
            }
            Reason::Trap(trap) => Ok(Next::Deoptimize(trap)),
            Reason::Poll => self.poll(Next::AfterPoll),
            Reason::CollectionDue => machine.collect_if_due(&mut Next::Run).map(|()| Next::Run),
            Reason::HeapFull => {
                // Compiled code has no handler for an allocation, so the interpreter is left to fail in its turn.
                let give_up = Next::Deoptimize(Trap { reason: TrapReason::Unhandled, action: TrapAction::None });
                Ok(if machine.make_room(&mut Next::Run)? { Next::Run } else { give_up })
            }
            Reason::Interrupted(interrupt) => Err(interrupt),
            Reason::InInterpretedCode(stop) => interpreter::go_on_after(machine, stop),
            Reason::Stepped => {
                self.pause = self.observers.debugger.after_operation(machine, start);
                Ok(Next::Run)
            }
        }
    }

    /// Pops an entry frame, and goes on with the operation that had called Java.
    fn end_upcall(&mut self, outcome: Outcome) -> Next {
        let machine = &mut self.machine;
        machine.pop_frame();
        let Suspended { resume, keep, retry } = machine.threads.unsuspend();
        let initializer_failed = matches!(resume, Resume::Initialized(_)) && outcome.is_err();
        let resumed = machine.runtime.resume(machine.threads.running(), resume, keep, outcome.map(|(_, value)| value));
        if initializer_failed {
            machine.code.unlink_provisional(machine.runtime);
        }
        let kind = outcome.ok().and_then(|(kind, _)| kind);
        match resumed {
            Ok(Resumed::Retry) => retry,
            Ok(Resumed::Return(value)) if machine.pc() == Pc::NONE => Next::Return(kind, value),
            Ok(Resumed::Return(value)) => Next::Return(machine.outline(machine.interpreting().0.method).result, value),
            Ok(Resumed::Native(state)) => Next::Native(Box::new(state), kind),
            Ok(Resumed::ThreadEnded) => self.switch_thread(Next::Begin),
            Err(interrupt) => self.interrupted(interrupt, retry),
        }
    }

    /// Deals with whatever kept `retry` from finishing.
    fn interrupted(&mut self, interrupt: Interrupt, mut retry: Next) -> Next {
        self.pause = Some(match interrupt {
            Interrupt::Throw(exception) => return Next::Throw(exception),
            Interrupt::ThrowNew(exception) => return Next::Raise(exception),
            Interrupt::Call(call) => return calls::begin_upcall(&mut self.machine, *call, retry),
            Interrupt::Block => return self.switch_thread(retry),
            Interrupt::HeapFull => {
                let interrupt = match self.machine.make_room(&mut retry) {
                    Ok(true) => return retry,
                    Ok(false) => self.machine.runtime.out_of_memory(),
                    Err(interrupt) => interrupt,
                };
                return self.interrupted(interrupt, retry);
            }
            Interrupt::MustNotCollect => {
                let halt = self.observers.recorder.forbidden_collection(&mut self.machine);
                return self.interrupted(halt, retry);
            }
            Interrupt::NeedPack(name) => Pause::NeedPack(name),
            Interrupt::AdviserWaits(file) => Pause::AdviserWaits(file),
            Interrupt::NeedInput => Pause::NeedInput,
            Interrupt::Halt(halt) => Pause::Halt(*halt),
        });
        retry
    }
}

/// How a call from the VM has ended: with a result of some kind, or with an exception.
type Outcome = Result<(Option<Kind>, Value), Ref>;

fn outcome_of(next: &Next) -> Outcome {
    match *next {
        Next::Throw(exception) => Err(exception),
        Next::Return(kind, value) => Ok((kind, value)),
        _ => Ok((None, Value::VOID)),
    }
}

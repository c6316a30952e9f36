//! The engine's loop.

use super::code::Place;
use super::stepper::{self, Leave, Start};
use super::{CodeId, Machine, deopt};
use crate::classfile::Kind;
use crate::compiler::ir::Trap;
use crate::events::{TrapAction, TrapReason};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, Halt, Interrupt, MethodId, NativeState, NewException, Upcall};
use serde::{Deserialize, Serialize};

/// Why [`Machine::run`] returned.
#[derive(Clone, Debug)]
pub enum Pause {
    OutOfBudget,
    NeedPack(String),
    AdviserWaits(String),
    NeedInput,
    Halt(Halt),
    /// A call that was started on an empty stack, with `Resume::Return`, has returned or thrown.
    Finished(Result<Value, Ref>),
    Stepped,
    Breakpoint,
}

/// What a thread does next, in its youngest frame. A saved VM holds only the first few.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) enum Next {
    /// The thread has no frame yet.
    #[default]
    Begin,
    /// Run the instruction or operation that the program counter names.
    Run,
    /// Go on from the poll at which compiled code stopped.
    AfterPoll,
    /// Let another thread run, or the host, if it is their turn. The frame is interpreted.
    Poll,
    Upcall(Box<Upcall>),
    /// The operation that was under way has ended with this result.
    Return(Option<Kind>, Value),
    Throw(Ref),
    /// Call this method with the engine's `arguments`.
    #[serde(skip)]
    Call(MethodId),
    #[serde(skip)]
    BackEdge,
    /// The yieldpoint frame is in place, and the frame that called it is to be replaced by this code.
    #[serde(skip)]
    Replace(CodeId),
    #[serde(skip)]
    Deoptimize(Trap),
    /// Construct an exception, and throw it.
    #[serde(skip)]
    Raise(Box<NewException>),
    /// Run the native method again, now that its upcall has ended, with a result of this kind if any.
    #[serde(skip)]
    Native(Box<NativeState>, Option<Kind>),
}

impl Next {
    pub fn map_roots(&mut self, visit: &mut dyn FnMut(Ref) -> Ref) {
        let mut update = |reference: &mut Ref| *reference = visit(*reference);
        match self {
            Next::Return(Some(Kind::Reference), value) => *value = visit(value.reference()).into(),
            Next::Throw(exception) => update(exception),
            Next::Raise(exception) => update(&mut exception.cause),
            Next::Native(state, kind) => {
                state.keep.iter_mut().chain(state.outcome.as_mut().err()).for_each(update);
                if let (Ok(value), Some(Kind::Reference)) = (&mut state.outcome, kind) {
                    *value = visit(value.reference()).into();
                }
            }
            _ => {}
        }
    }
}

impl Machine<'_> {
    /// Runs for at most about `budget` steps. Where the budget ends makes no difference to the run.
    pub fn run(&mut self, budget: u64) -> Pause {
        self.engine.single_step = self.engine.stepping.begin_slice();
        let mut next = self.begin_slice(budget);
        loop {
            if let Some(pause) = self.engine.pause.take() {
                self.engine.threads[self.engine.thread].next = next;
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
        self.notice_changes();
        match *next {
            Next::Begin => {
                let call = self.runtime.threads.take_start(&self.runtime.heap, self.engine.thread);
                let idle = || Interrupt::halt(Halt::Broken("a thread was run that has nothing to do".into()));
                call.map(|call| Next::Upcall(Box::new(call))).ok_or_else(idle)
            }
            Next::Run | Next::AfterPoll => self.continue_frame(next),
            Next::Return(..) | Next::Throw(_) => self.call_came_back().and_then(|()| self.continue_frame(next)),
            Next::Poll => self.poll(Next::Run),
            Next::Upcall(ref call) => Err(Interrupt::Call(call.clone())),
            Next::Call(method) => self.call(method),
            Next::BackEdge => self.back_edge(),
            Next::Replace(code) => self.replace_frame(code),
            Next::Deoptimize(trap) => self.deoptimize(deopt::Cause::Trap(trap), next),
            Next::Raise(ref exception) => Err(self.runtime.raise(self.engine.thread, (**exception).clone())),
            Next::Native(ref state, _) => self.run_native(Some((**state).clone())),
        }
    }

    fn continue_frame(&mut self, next: &mut Next) -> Attempt<Next> {
        match (self.engine.here(), &*next) {
            (Some(Place::Compiled { marked: true, .. }), _) => self.deoptimize(deopt::Cause::Marked, next),
            (Some(Place::Compiled { code, at, .. }), _) => {
                let start = match *next {
                    Next::Return(_, value) => Start::Returned(at, value),
                    Next::Throw(exception) => Start::Caught(at, exception),
                    Next::AfterPoll => Start::After(at),
                    _ => Start::At(at),
                };
                Ok(self.run_compiled(code, start))
            }
            (Some(Place::Interpreted { .. }), Next::Return(..)) => self.take_result(next),
            (Some(Place::Interpreted { .. }), &Next::Throw(exception)) => self.unwind(exception),
            (Some(Place::Interpreted { .. }), _) => self.interpret(),
            (place, _) => {
                let outcome = match *next {
                    Next::Throw(exception) => Err(exception),
                    Next::Return(kind, value) => Ok((kind, value)),
                    _ => Ok((None, Value::VOID)),
                };
                if place.is_some() {
                    return Ok(self.end_upcall(outcome));
                }
                self.engine.pause = Some(Pause::Finished(outcome.map(|(_, value)| value)));
                Ok(Next::Begin)
            }
        }
    }

    pub(super) fn run_compiled(&mut self, code: CodeId, start: Start) -> Next {
        let stop =
            if self.engine.single_step { self.run_watched(code, start) } else { stepper::run(self, code, start) };
        self.settle();
        let (outcome, retry) = match stop.why {
            Leave::Return(value) => {
                let kind = self.result_kind(self.engine.code[stop.code].compilation.method);
                return self.return_from_frame(kind, value);
            }
            Leave::Throw(exception) => return self.throw_from_frame(exception),
            Leave::Trap(trap) => return Next::Deoptimize(trap),
            Leave::Stepped => return self.stepped_compiled(start),
            Leave::Call(callee) => (self.find_callee(callee).map(Next::Call), Next::Run),
            Leave::MarkAndCall(callee) => {
                self.engine.stack.set_pc(super::code::marked(self.engine.stack.pc()));
                (self.find_callee(callee).map(Next::Call), Next::Run)
            }
            Leave::Poll => (self.poll(Next::AfterPoll), Next::Run),
            Leave::Interrupted(interrupt) => (Err(interrupt), Next::Run),
            Leave::Allocation { full: false } => (self.collect_if_due(&mut Next::Run).map(|()| Next::Run), Next::Run),
            // Compiled code has no handler for an allocation, so the interpreter is left to fail in its turn.
            Leave::Allocation { full: true } => {
                let give_up = Next::Deoptimize(Trap { reason: TrapReason::Unhandled, action: TrapAction::None });
                (self.make_room(&mut Next::Run).map(|made| if made { Next::Run } else { give_up }), Next::Run)
            }
        };
        outcome.unwrap_or_else(|interrupt| self.interrupted(interrupt, retry))
    }

    /// Deals with whatever kept `retry` from finishing.
    pub(super) fn interrupted(&mut self, interrupt: Interrupt, mut retry: Next) -> Next {
        let pause = match interrupt {
            Interrupt::Throw(exception) => return Next::Throw(exception),
            Interrupt::ThrowNew(exception) => return Next::Raise(exception),
            Interrupt::Call(call) => return self.begin_upcall(*call, retry),
            Interrupt::Block => return self.switch_thread(retry),
            Interrupt::HeapFull => {
                let interrupt = match self.make_room(&mut retry) {
                    Ok(true) => return retry,
                    Ok(false) => self.runtime.out_of_memory(),
                    Err(interrupt) => interrupt,
                };
                return self.interrupted(interrupt, retry);
            }
            Interrupt::NeedPack(name) => Pause::NeedPack(name),
            Interrupt::AdviserWaits(file) => Pause::AdviserWaits(file),
            Interrupt::NeedInput => Pause::NeedInput,
            Interrupt::Halt(halt) => Pause::Halt(*halt),
        };
        self.engine.pause = Some(pause);
        retry
    }
}

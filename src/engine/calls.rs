//! Calls and returns that the dispatch loop and compiled code cannot make by themselves: between the tiers, and
//! between the VM and Java.

use super::code::{ENTRY_PC, Place, is_interpreted};
use super::emitted::Unwound;
use super::interpreter::Instruction;
use super::run::Next;
use super::stepper::Start;
use super::threads::Suspended;
use super::{CodeId, Engine, Machine};
use crate::classfile::Kind;
use crate::compiler::ir::{Callee, Failure};
use crate::frames::{Call, CallSite, Caller, FrameKind, Pc, Words};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, HandleIntrinsic, Interrupt, Linkage, MethodId, Resume, Resumed, Upcall};

impl Engine {
    /// The youngest frame as the caller of a method with so many parameter slots, and the address to return to.
    pub(super) fn as_caller(&self, parameter_slots: u16) -> (Caller, Pc) {
        let pc = self.stack.pc();
        if !is_interpreted(pc) {
            return (if pc == ENTRY_PC { Caller::Entry } else { Caller::Compiled }, pc);
        }
        let (decoded, point) = self.interpreting();
        let first = decoded.layout.operand_word(point.depth_beneath());
        let site = CallSite {
            first_argument: self.convention().interpreted_bases(&self.stack).address(first),
            slots: point.pops.into(),
            appendix: parameter_slots > point.pops.into(),
        };
        (Caller::Interpreted(site), Instruction::after(pc))
    }

    /// Pops the youngest frame, and leaves its caller standing at the call.
    pub(super) fn pop_frame(&mut self) {
        let (convention, mut stack) =
            (self.convention(), std::mem::replace(&mut self.stack, crate::frames::Stack::EMPTY));
        let kind = self.place(stack.pc(), false).map_or(FrameKind::Entry, Place::kind);
        let return_to = convention.leave(&mut stack, kind);
        let was_called = is_interpreted(return_to) && !matches!(kind, FrameKind::Entry);
        stack.set_pc(if was_called { Instruction::before(return_to) } else { return_to });
        self.stack = stack;
    }

    /// Pops the youngest frame, and gives control back to its caller.
    fn leave_frame(&mut self) {
        self.pop_frame();
        if is_interpreted(self.stack.pc()) {
            self.convention().resume_interpreted(&mut self.stack);
        }
    }

    /// Clears the operands that the youngest frame's bytecode has used up. A callee may have left anything in them.
    pub(super) fn clear_used_operands(&mut self) {
        let (bases, pc) = (self.convention().interpreted_bases(&self.stack), self.stack.pc());
        let decoded = self.decodings.at(pc);
        let point = decoded.point(pc);
        for depth in point.depth_beneath()..point.depth {
            self.stack.set(bases.address(decoded.layout.operand_word(depth)), 0);
        }
    }
}

impl Machine<'_> {
    /// Calls a method from the youngest frame, with the engine's `arguments`.
    pub(super) fn call(&mut self, method: MethodId) -> Attempt<Next> {
        if self.runtime.classes.method(method).flags.is_abstract() {
            return Err(self.runtime.classes.selection_error(
                &self.runtime.heap,
                self.runtime.heap.class_of(self.engine.arguments[0].reference()),
                method,
            ));
        }
        let decoding = self.decoding(method)?;
        if let Some(code) = self.code_for_call(method)? {
            self.check_stack(self.engine.code[code].layout.frame_bytes)?;
            return Ok(self.enter_compiled(code, decoding, Start::Entry));
        }
        self.check_stack(self.engine.decodings.get(decoding).layout.most_bytes())?;
        let engine = &mut *self.engine;
        let decoded = engine.decodings.get(decoding);
        let (caller, return_to) = engine.as_caller(decoded.layout.prologue.parameter_slots);
        let call = Call { caller, return_to, kinds: &decoded.layout.parameters, values: &engine.arguments };
        engine.convention().enter_interpreted(&mut engine.stack, &decoded.layout, &call);
        let entry = decoded.entry();
        Ok(self.jump_to(entry))
    }

    /// Pushes the frame of a call that went straight to emitted code, now that the code has stopped.
    pub(super) fn take_over_call(&mut self, method: MethodId, frames: Unwound) -> Attempt<Next> {
        let (code, decoding) = (self.code_of(method).expect("the method has just run"), self.decoding(method)?);
        self.engine.arguments.clear();
        Ok(self.enter_compiled(code, decoding, Start::Unwound(frames)))
    }

    fn enter_compiled(&mut self, code: CodeId, decoding: u32, start: Start) -> Next {
        let engine = &mut *self.engine;
        let interpreted = &engine.decodings.get(decoding).layout;
        let (caller, return_to) = engine.as_caller(interpreted.prologue.parameter_slots);
        let call = Call { caller, return_to, kinds: &interpreted.parameters, values: &engine.arguments };
        engine.convention().enter_compiled(&mut engine.stack, &engine.code[code].layout, &call);
        self.run_compiled(code, start)
    }

    /// Takes the youngest frame to the start of a block, by way of a poll.
    pub(super) fn jump_to(&mut self, pc: Pc) -> Next {
        self.engine.park_at(pc);
        self.charge(Instruction::read(&self.runtime.heap, pc).cost.into());
        if self.engine.fuel <= 0 || self.collection_is_due() { Next::Poll } else { Next::Run }
    }

    /// The method that a call from compiled code reaches, with the engine's `arguments`.
    pub(super) fn find_callee(&mut self, callee: Callee) -> Attempt<MethodId> {
        let (runtime, arguments) = (&mut *self.runtime, &mut self.engine.arguments);
        let (first, last) =
            (arguments.first().copied().unwrap_or_default(), arguments.last().copied().unwrap_or_default());
        match callee {
            Callee::Direct(method) | Callee::Dispatch(Linkage::Direct(method) | Linkage::Adapter { method, .. }) => {
                Ok(method)
            }
            Callee::Dispatch(Linkage::Virtual { method, .. } | Linkage::Interface { method, .. }) => {
                runtime.classes.dispatch(&runtime.heap, first.reference(), method)
            }
            Callee::Dispatch(Linkage::Handle(linker)) => {
                arguments.truncate(arguments.len() - usize::from(linker != HandleIntrinsic::InvokeBasic));
                runtime.linker_target(linker, first.reference(), last.reference())
            }
            Callee::Raise(failure) => Err(match failure {
                Failure::NullPointer => Interrupt::null_pointer(),
                Failure::DivisionByZero => Interrupt::division_by_zero(),
                Failure::IndexOutOfBounds => Interrupt::index_out_of_bounds(first.int(), last.int()),
                Failure::NegativeArraySize => Interrupt::negative_array_size(first.int()),
                Failure::ClassCast(class) => runtime.class_cast_error(runtime.heap.class_of(first.reference()), class),
                Failure::ArrayStore => runtime.classes.array_store_error(runtime.heap.class_of(first.reference())),
            }),
        }
    }

    pub(super) fn return_from_frame(&mut self, kind: Option<Kind>, value: Value) -> Next {
        let convention = self.engine.convention();
        if let Some(kind) = kind {
            convention.pass_result(&mut self.engine.stack, kind, value);
        }
        self.engine.leave_frame();
        Next::Return(kind, kind.map_or(Value::VOID, |kind| convention.receive_result(&self.engine.stack, kind)))
    }

    pub(super) fn throw_from_frame(&mut self, exception: Ref) -> Next {
        self.engine.leave_frame();
        if is_interpreted(self.engine.stack.pc()) {
            self.engine.clear_used_operands();
        }
        Next::Throw(exception)
    }

    /// Pushes an entry frame above whatever was interrupted, which will go on with `retry`.
    pub(super) fn begin_upcall(&mut self, call: Upcall, retry: Next) -> Next {
        let Upcall { method, arguments, keep, resume } = call;
        let engine = &mut *self.engine;
        let interrupted = engine.stack.pc();
        engine.convention().enter_from_vm(&mut engine.stack, arguments.len() as u32, interrupted);
        engine.stack.set_pc(ENTRY_PC);
        engine.threads[engine.thread].upcalls.push(Suspended { resume, keep, retry });
        engine.arguments = arguments;
        Next::Call(method)
    }

    pub(super) fn end_upcall(&mut self, outcome: Result<(Option<Kind>, Value), Ref>) -> Next {
        self.engine.pop_frame();
        let thread = self.engine.thread;
        let work = &mut self.engine.threads[thread];
        let Suspended { resume, keep, retry } = work.upcalls.pop().expect("each entry frame has its upcall");
        if work.overflowed.take_if(|upcalls| work.upcalls.len() <= *upcalls && resume == Resume::Throw).is_some() {
            self.set_stack_limit();
        }
        let initializer_failed = matches!(resume, Resume::Initialized(_)) && outcome.is_err();
        let resumed = self.runtime.resume(thread, resume, keep, outcome.map(|(_, value)| value));
        if initializer_failed {
            self.unlink_provisional();
        }
        let kind = outcome.ok().and_then(|(kind, _)| kind);
        match resumed {
            Ok(Resumed::Retry) => retry,
            Ok(Resumed::Return(value)) if self.engine.stack.pc() == Pc::NONE => Next::Return(kind, value),
            Ok(Resumed::Return(value)) => Next::Return(self.result_kind(self.engine.interpreting().0.method), value),
            Ok(Resumed::Native(state)) => Next::Native(Box::new(state), kind),
            Ok(Resumed::ThreadEnded) => self.switch_thread(Next::Begin),
            Err(interrupt) => self.interrupted(interrupt, retry),
        }
    }
}

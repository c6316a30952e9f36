//! The outer loop: calls, returns and exceptions between compiled frames, and handing over to emitted wasm.

use super::expansions::fast_path;
use super::probe::Probe;
use super::straight::{Action, Straight};
use super::{Exit, Reason, Start, checked};
use crate::compiler::ir::{Callee, Failure, Trap};
use crate::engine::code::compiled::arithmetic::tidy;
use crate::engine::code::compiled::operands::Operands;
use crate::engine::code::compiled::program::CallSite;
use crate::engine::code::compiled::{CodeId, Installed, Position};
use crate::engine::code::record;
use crate::engine::executing::calls::drop_member_name;
use crate::engine::executing::emitted::{self, Outcome, Rebuilt};
use crate::engine::executing::machine::{Machine, Pace};
use crate::engine::executing::{failed_checks, native_calls, slow_paths};
use crate::events::{TrapAction, TrapReason};
use crate::frames::{Arguments, Call, Caller, FrameKind};
use crate::heap::{Cell, Ref, Value};
use crate::runtime::{Halt, Interrupt, Linkage, Runtime};
use smallvec::SmallVec;

struct Stepper<'m, 'a> {
    machine: &'m mut Machine<'a>,
    code: CodeId,
    /// The calls made in this run that are still under way. Older frames may have been redirected to deoptimise, so
    /// returning to them is the engine's business.
    callers: SmallVec<[(CodeId, Position); 16]>,
    /// Those of the call that is being made.
    arguments: Arguments,
    use_wasm: bool,
    probe: Option<&'m mut dyn Probe>,
}

/// Runs the youngest frame, which belongs to `code`, until the engine is needed.
pub fn run(machine: &mut Machine, code: CodeId, start: Start, pace: Pace) -> Exit {
    drive(Stepper::new(machine, code, pace), start, pace == Pace::SingleStep)
}

/// The same at full pace, but with no emitted wasm, which could not tell the probe what it does.
pub fn run_probed(machine: &mut Machine, code: CodeId, start: Start, probe: &mut dyn Probe) -> Exit {
    drive(Stepper { probe: Some(probe), ..Stepper::new(machine, code, Pace::SingleStep) }, start, false)
}

fn drive(mut stepper: Stepper, start: Start, single_step: bool) -> Exit {
    let is_testing = stepper.machine.options.tests_each_operation();
    if stepper.machine.collection_is_due() {
        stepper.machine.want_poll();
    }
    let mut action = match start {
        Start::At(at) if single_step => stepper.test_and_step(at),
        _ => stepper.begin(start),
    };
    loop {
        action = match action {
            Action::Enter => stepper.enter(),
            Action::Run(at) if single_step => Action::Exit(at, Reason::Stepped),
            Action::Run(at) if is_testing => match stepper.test_and_step(at) {
                Action::Exit(next, Reason::Stepped) => Action::Run(next),
                other => other,
            },
            Action::Run(at) => stepper.frame().run::<false>(at),
            Action::Loop(at) => stepper.go_round(at),
            Action::Call(at) => stepper.call(at),
            Action::Returned(at, _) | Action::Caught(at, _) if let Err(halt) = stepper.machine.call_came_back() => {
                Action::Exit(at, Reason::Interrupted(halt))
            }
            Action::Returned(at, value) => stepper.resume(at, Ok(value)).unwrap_or_else(|| stepper.returned(at, value)),
            Action::Caught(at, exception) => {
                stepper.resume(at, Err(exception)).unwrap_or_else(|| stepper.caught(at, exception))
            }
            Action::Return(at, value) if stepper.callers.is_empty() => Action::Exit(at, Reason::Return(value)),
            Action::Return(_, value) => stepper.return_to_caller(value),
            Action::Throw(at, exception) if stepper.callers.is_empty() => Action::Exit(at, Reason::Throw(exception)),
            Action::Throw(_, exception) => Action::Caught(stepper.pop(), exception),
            Action::Exit(_, reason @ Reason::InInterpretedCode(_)) => return Exit { code: stepper.code, reason },
            Action::Exit(at, reason) => {
                stepper.stand_at(at);
                stepper.tell_probe(at);
                return Exit { code: stepper.code, reason };
            }
        }
    }
}

/// Moves a value for each of the code's parameters to its location in the youngest frame, and runs nothing.
pub fn place_parameters(machine: &mut Machine, code: CodeId, values: Arguments) {
    let mut stepper = Stepper { arguments: values, ..Stepper::new(machine, code, Pace::SingleStep) };
    stepper.place_parameters();
    stepper.stand_at(Position(0));
}

fn after(at: Position) -> Position {
    Position(at.0 + 1)
}

impl<'m, 'a> Stepper<'m, 'a> {
    fn new(machine: &'m mut Machine<'a>, code: CodeId, pace: Pace) -> Self {
        let use_wasm = emitted::prepare(machine, pace);
        Stepper { machine, code, callers: SmallVec::new(), arguments: Arguments::new(), use_wasm, probe: None }
    }

    fn begin(&mut self, start: Start) -> Action {
        match start {
            Start::Entry => Action::Enter,
            Start::Calling(at) => {
                self.arguments = self.machine.code.emitted.pending_arguments(self.installed(), at);
                Action::Call(at)
            }
            Start::At(at) => Action::Run(at),
            Start::After(at) => Action::Run(after(at)),
            Start::Returned(at, value) => Action::Returned(at, value),
            Start::Caught(at, exception) => Action::Caught(at, exception),
        }
    }

    #[inline]
    fn installed(&self) -> &Installed {
        &self.machine.code.compiled[self.code]
    }

    fn stand_at(&mut self, at: Position) {
        let pc = self.installed().pc(at);
        self.machine.threads.stack.set_pc(pc);
    }

    #[inline]
    fn tell_probe(&mut self, at: Position) {
        if let Some(probe) = &mut self.probe {
            probe.operation(at, self.machine.runtime, self.machine.meter);
        }
    }

    #[inline]
    fn frame(&mut self) -> Straight<'_> {
        let Machine { runtime, code, threads, meter, .. } = self.machine;
        let (installed, thread) = (&code.compiled[self.code], threads.running());
        let bases = threads.convention().compiled_bases(&threads.stack, &installed.layout);
        Straight {
            program: &installed.program,
            words: Operands::new(&installed.program.spaces, &mut threads.stack, bases, &runtime.heap),
            runtime,
            thread,
            meter,
            arguments: &mut self.arguments,
            offer_loops: self.use_wasm,
            probe: self.probe.as_deref_mut().map(|probe| probe as _),
        }
    }

    fn enter(&mut self) -> Action {
        let kinds = &self.machine.code.compiled[self.code].program.parameter_kinds;
        self.arguments.clear();
        self.machine.convention().receive_arguments(&self.machine.threads.stack, kinds, &mut self.arguments);
        if self.use_wasm
            && let Some(outcome) = emitted::enter_method(self.machine, self.code, &self.arguments)
        {
            return self.take_over(Position(0), outcome);
        }
        self.place_parameters();
        Action::Run(Position(0))
    }

    fn place_parameters(&mut self) {
        let mut frame = self.frame();
        let parameters = frame.program.parameters.iter().zip(&frame.program.parameter_kinds);
        for ((&parameter, &kind), &value) in parameters.zip(frame.arguments.iter()) {
            frame.words.set(parameter, tidy(kind, value));
        }
        frame.enter_block(Position(0), frame.program.entry_cost);
    }

    /// Runs one operation, under any flags that test the compiler.
    #[cold]
    fn test_and_step(&mut self, at: Position) -> Action {
        if self.machine.options.verify_accesses
            && let Err(fault) = self.check_access(at)
        {
            return Action::Exit(at, Reason::Interrupted(Interrupt::halt(Halt::Broken(fault))));
        }
        if !self.is_turn_to_deoptimize(at) {
            return self.frame().run::<true>(at);
        }
        let Some(callee) = self.installed().program.call_site(at).and_then(|site| site.callee) else {
            return Action::Exit(at, Reason::Trap(Trap { reason: TrapReason::Constraint, action: TrapAction::None }));
        };
        // This only gathers the arguments.
        self.frame().run::<true>(at);
        Action::Exit(at, Reason::MarkAndCall(callee, std::mem::take(&mut self.arguments)))
    }

    /// Each safepoint has a turn at its first visit, and a second one that finds a loop under way.
    fn is_turn_to_deoptimize(&mut self, at: Position) -> bool {
        self.machine.options.deoptimize_in_turn
            && self.installed().safepoint(at).is_some()
            && matches!(self.machine.code.compiled.count_visit(self.code, at), 1 | 5)
    }

    fn check_access(&mut self, at: Position) -> Result<(), String> {
        let frame = self.frame();
        let instruction = frame.program.instruction(at);
        let inputs = [instruction.x, instruction.y].map(|input| frame.words.get(input));
        let (Installed { compilation, program, .. }, runtime) = (self.installed(), &*self.machine.runtime);
        let Some(id) = program.node(compilation, at) else { return Ok(()) };
        let node = &compilation.graph.nodes[id];
        let Some(&base) = node.inputs.first() else { return Ok(()) };
        checked::check(runtime, node, compilation.graph.kind(base), inputs).map_err(|fault| {
            let (method, bci) = (runtime.classes.method_name(node.origin.method), node.origin.bci);
            format!("{id} of compilation {}, from {method} at bci {bci}, {fault}", compilation.id)
        })
    }

    fn go_round(&mut self, header: Position) -> Action {
        match emitted::enter_loop(self.machine, self.code, header) {
            Some(outcome) => self.take_over(header, outcome),
            None => Action::Run(after(header)),
        }
    }

    /// Goes on from where wasm, which was entered at `entered`, has stopped.
    fn take_over(&mut self, entered: Position, outcome: Outcome) -> Action {
        match outcome {
            Outcome::Returned(value) => Action::Return(entered, value),
            Outcome::Threw(exception) => Action::Throw(entered, exception),
            Outcome::Unwound(run) => {
                // The frames that come now were not pushed by this run, so their returns are the engine's business.
                self.callers.clear();
                match emitted::rebuild(self.machine, run) {
                    Rebuilt::Compiled(code, start) => {
                        self.code = code;
                        self.begin(start)
                    }
                    Rebuilt::Interpreted(stop) => Action::Exit(entered, Reason::InInterpretedCode(stop)),
                }
            }
        }
    }

    /// Hands the frame back to wasm after a call, if there is a function for that.
    fn resume(&mut self, call: Position, ending: Result<Value, Ref>) -> Option<Action> {
        /// The stepper runs this many operations in the time that it takes to hand a frame over.
        const FEW: u32 = 12;
        let slot = self.use_wasm.then(|| emitted::function_after_call(self.machine, self.code, call))??;
        let program = &self.installed().program;
        let is_passed_on = ending.is_err() && program.call_site(call).is_some_and(|site| site.handler.is_none());
        if is_passed_on || program.len() - call.0 <= FEW {
            return None;
        }
        let outcome = emitted::enter_after_call(self.machine, (self.code, call), slot, ending);
        Some(self.take_over(call, outcome))
    }

    fn call(&mut self, at: Position) -> Action {
        self.tell_probe(at);
        let Machine { runtime, code, threads, .. } = self.machine;
        let site = code.compiled[self.code].program.call_site(at).expect("it is a call");
        let callee = site.callee.expect("a call has a callee");
        if let Callee::Raise(failure) = callee {
            return self.raise(at, failure);
        }
        let Some(target) = resolve(runtime, site, &mut self.arguments) else {
            return Action::Exit(at, Reason::Call(callee, std::mem::take(&mut self.arguments)));
        };
        let method = runtime.heap.method_at(target);
        match record::code(&runtime.heap, target) {
            Some(compiled) if threads.has_room_for(code.compiled[compiled].layout.frame_bytes) => {
                self.push(at, compiled);
                return Action::Enter;
            }
            // The engine throws the `StackOverflowError`.
            Some(_) => {}
            None if self.machine.outline(method).is_leaf => {
                self.stand_at(at);
                if let Some(result) = native_calls::try_leaf(self.machine, target, &self.arguments) {
                    return Action::Returned(at, result);
                }
            }
            None => {}
        }
        Action::Exit(at, Reason::Call(Callee::Direct(method), std::mem::take(&mut self.arguments)))
    }

    fn raise(&mut self, at: Position, failure: Failure) -> Action {
        self.stand_at(at);
        match failed_checks::try_without_frame(self.machine, failure, &self.arguments) {
            Some(exception) => Action::Caught(at, exception),
            None => Action::Exit(at, Reason::Call(Callee::Raise(failure), std::mem::take(&mut self.arguments))),
        }
    }

    /// Pushes a frame for the call at `at`.
    fn push(&mut self, at: Position, callee: CodeId) {
        let (return_to, installed) = (self.installed().pc(at), &self.machine.code.compiled[callee]);
        let kinds = &installed.program.parameter_kinds;
        let call = Call { caller: Caller::Compiled, return_to, kinds, values: &self.arguments };
        self.machine.convention().enter_compiled(&mut self.machine.threads.stack, &installed.layout, &call);
        if let Some(probe) = &mut self.probe {
            probe.pushed(at, installed, self.machine.runtime);
        }
        self.callers.push((std::mem::replace(&mut self.code, callee), at));
    }

    fn return_to_caller(&mut self, value: Value) -> Action {
        let Some(kind) = self.installed().program.result else { return Action::Returned(self.pop(), Value::VOID) };
        let convention = self.machine.convention();
        convention.pass_result(&mut self.machine.threads.stack, kind, value);
        let call = self.pop();
        Action::Returned(call, convention.receive_result(&self.machine.threads.stack, kind))
    }

    /// Pops a frame that this run has pushed, and returns the position of its call.
    fn pop(&mut self) -> Position {
        let (caller, call) = self.callers.pop().expect("the frame was pushed in this run");
        let kind = FrameKind::Compiled(&self.machine.code.compiled[self.code].layout);
        self.machine.convention().leave(&mut self.machine.threads.stack, kind);
        self.code = caller;
        if let Some(probe) = &mut self.probe {
            probe.popped();
        }
        call
    }

    fn returned(&mut self, at: Position, value: Value) -> Action {
        let mut frame = self.frame();
        if let Some(kind) = frame.program.call_site(at).and_then(|site| site.result) {
            frame.words.set(frame.program.instruction(at).to, tidy(kind, value));
        }
        Action::Run(after(at))
    }

    fn caught(&mut self, at: Position, exception: Ref) -> Action {
        let mut frame = self.frame();
        let Some((edge, operand)) = frame.program.call_site(at).and_then(|site| site.handler) else {
            return Action::Throw(at, exception);
        };
        frame.words.set(operand, exception.into());
        Action::Run(frame.follow(edge))
    }
}

/// The record of the method that a call reaches, unless it is going to throw.
fn resolve(runtime: &mut Runtime, site: &CallSite, arguments: &mut Arguments) -> Option<Cell> {
    match site.callee? {
        Callee::Direct(method) => Some(runtime.classes.method(method).record),
        Callee::Dispatch(Linkage::Virtual { .. } | Linkage::Interface { .. }) => {
            let target = Cell(fast_path(site.dispatch.as_ref()?, [arguments[0], Value::VOID], &mut runtime.heap)?);
            (!runtime.classes.method(runtime.heap.method_at(target)).flags.is_abstract()).then_some(target)
        }
        Callee::Dispatch(Linkage::Handle(linker)) => {
            let target = slow_paths::link(runtime, linker, arguments[0].reference(), arguments.last()?.reference())?;
            drop_member_name(linker, arguments);
            Some(target)
        }
        Callee::Dispatch(_) | Callee::Raise(_) => None,
    }
}

//! The outer loop: calls, returns and exceptions between compiled frames, and handing over to emitted wasm.

use super::arithmetic::tidy;
use super::operands::Operands;
use super::straight::Straight;
use super::{Leave, Position, Start, Stop, checked};
use crate::classfile::{AccessFlags, Kind};
use crate::compiler::ir::{Callee, Trap};
use crate::engine::emitted::{self, Outcome};
use crate::engine::{CodeId, Installed, Machine, record};
use crate::events::{TrapAction, TrapReason};
use crate::frames::{Call, Caller, FrameKind};
use crate::heap::{Cell, Ref, Value};
use crate::runtime::{Halt, HandleIntrinsic, Interrupt, Linkage, Runtime};
use smallvec::SmallVec;

/// What happens next in the youngest frame.
pub(super) enum Next {
    Enter,
    Run(Position),
    /// A loop is about to go round, with fuel to spare.
    Loop(Position),
    /// The engine's `arguments` are ready.
    Call(Position),
    Returned(Position, Value),
    Caught(Position, Ref),
    Return(Position, Value),
    Throw(Position, Ref),
    Stop(Position, Leave),
}

struct Stepper<'m, 'a> {
    machine: &'m mut Machine<'a>,
    code: CodeId,
    /// The calls made in this run that are still under way. Older frames may have been redirected to deoptimise, so
    /// returning to them is the engine's business.
    callers: SmallVec<[(CodeId, Position); 16]>,
    use_wasm: bool,
}

/// Runs the youngest frame, which belongs to `code`, until the engine is needed.
pub fn run(machine: &mut Machine, code: CodeId, start: Start) -> Stop {
    let single_step = machine.engine.single_step;
    let is_testing = machine.engine.options.tests_each_operation();
    let use_wasm = emitted::is_usable(machine);
    let mut stepper = Stepper { machine, code, callers: SmallVec::new(), use_wasm };
    let mut next = match start {
        Start::Entry => Next::Enter,
        Start::Replacing => stepper.begin(),
        Start::Unwound(frames) => stepper.take_over(Position(0), Outcome::Unwound(frames)),
        Start::At(at) if single_step && is_testing => stepper.test_and_step(at),
        Start::At(at) if single_step => stepper.frame().run::<true>(at),
        Start::At(at) => Next::Run(at),
        Start::After(at) => Next::Run(after(at)),
        Start::Returned(at, value) => Next::Returned(at, value),
        Start::Caught(at, exception) => Next::Caught(at, exception),
    };
    loop {
        next = match next {
            Next::Enter => stepper.enter(),
            Next::Run(at) if single_step => Next::Stop(at, Leave::Stepped),
            Next::Run(at) if is_testing => match stepper.test_and_step(at) {
                Next::Stop(next, Leave::Stepped) => Next::Run(next),
                other => other,
            },
            Next::Run(at) => stepper.frame().run::<false>(at),
            Next::Loop(at) => stepper.go_round(at),
            Next::Call(at) => stepper.call(at),
            Next::Returned(at, _) | Next::Caught(at, _) if let Err(halt) = stepper.machine.call_came_back() => {
                Next::Stop(at, Leave::Interrupted(halt))
            }
            Next::Returned(at, value) => stepper.returned(at, value),
            Next::Caught(at, exception) => stepper.caught(at, exception),
            Next::Return(at, value) if stepper.callers.is_empty() => Next::Stop(at, Leave::Return(value)),
            Next::Return(_, value) => stepper.return_to_caller(value),
            Next::Throw(at, exception) if stepper.callers.is_empty() => Next::Stop(at, Leave::Throw(exception)),
            Next::Throw(_, exception) => Next::Caught(stepper.pop(), exception),
            Next::Stop(at, why) => {
                let engine = &mut *stepper.machine.engine;
                engine.stack.set_pc(engine.code[stepper.code].pc(at));
                return Stop { code: stepper.code, at, why };
            }
        }
    }
}

fn after(at: Position) -> Position {
    Position(at.0 + 1)
}

impl Stepper<'_, '_> {
    #[inline]
    fn frame(&mut self) -> Straight<'_> {
        let Machine { engine, runtime, .. } = self.machine;
        let (convention, engine) = (engine.convention(), &mut **engine);
        let installed = &engine.code[self.code];
        let bases = convention.compiled_bases(&engine.stack, &installed.layout);
        Straight {
            program: &installed.program,
            words: Operands::new(&installed.program.spaces, &mut engine.stack, bases, &runtime.heap),
            runtime,
            thread: engine.thread,
            fuel: &mut engine.fuel,
            arguments: &mut engine.arguments,
            offer_loops: self.use_wasm,
        }
    }

    fn enter(&mut self) -> Next {
        let (convention, engine) = (self.machine.engine.convention(), &mut *self.machine.engine);
        engine.arguments.clear();
        let kinds = &engine.code[self.code].program.parameter_kinds;
        convention.receive_arguments(&engine.stack, kinds, &mut engine.arguments);
        if self.use_wasm
            && let Some(outcome) = emitted::enter_method(self.machine, self.code)
        {
            return self.take_over(Position(0), outcome);
        }
        self.begin()
    }

    /// Moves the engine's `arguments` to their locations.
    fn begin(&mut self) -> Next {
        let mut frame = self.frame();
        let parameters = frame.program.parameters.iter().zip(&frame.program.parameter_kinds);
        for ((&parameter, &kind), &value) in parameters.zip(frame.arguments.iter()) {
            frame.words.set(parameter, tidy(kind, value));
        }
        *frame.fuel -= frame.program.entry_cost;
        Next::Run(Position(0))
    }

    /// Runs one operation, under the flags that test the compiler.
    #[cold]
    fn test_and_step(&mut self, at: Position) -> Next {
        if self.machine.engine.options.verify_accesses
            && let Err(fault) = self.check_access(at)
        {
            return Next::Stop(at, Leave::Interrupted(Interrupt::halt(Halt::Broken(fault))));
        }
        if self.machine.engine.options.deoptimize_in_turn {
            return self.step_or_deoptimize(at);
        }
        self.frame().run::<true>(at)
    }

    fn check_access(&mut self, at: Position) -> Result<(), String> {
        let frame = self.frame();
        let instruction = frame.program.instruction(at);
        let inputs = [instruction.x, instruction.y].map(|input| frame.words.get(input));
        let Machine { engine, runtime, .. } = &*self.machine;
        let Installed { compilation, program, .. } = &engine.code[self.code];
        let Some(id) = program.node(compilation, at) else { return Ok(()) };
        let node = &compilation.graph.nodes[id];
        let Some(&base) = node.inputs.first() else { return Ok(()) };
        checked::check(runtime, node, compilation.graph.kind(base), inputs).map_err(|fault| {
            let (method, bci) = (runtime.classes.method_name(node.origin.method), node.origin.bci);
            format!("{id} of compilation {}, from {method} at bci {bci}, {fault}", compilation.id)
        })
    }

    /// Runs one operation, unless it is its safepoint's turn. Each has a second turn, which finds a loop under way.
    fn step_or_deoptimize(&mut self, at: Position) -> Next {
        let Installed { program, visits, .. } = &mut self.machine.engine.code[self.code];
        visits.resize(program.len() as usize, 0);
        let visits = &mut visits[at.0 as usize];
        *visits = visits.saturating_add(program.safepoint(at).is_some().into());
        match (*visits, program.call_site(at).and_then(|site| site.callee)) {
            (1 | 5, None) => {
                Next::Stop(at, Leave::Trap(Trap { reason: TrapReason::Constraint, action: TrapAction::None }))
            }
            (1 | 5, Some(callee)) => {
                self.frame().run::<true>(at);
                Next::Stop(at, Leave::MarkAndCall(callee))
            }
            _ => self.frame().run::<true>(at),
        }
    }

    fn go_round(&mut self, header: Position) -> Next {
        match emitted::enter_loop(self.machine, self.code, header) {
            Some(outcome) => self.take_over(header, outcome),
            None => Next::Run(after(header)),
        }
    }

    /// Goes on from where wasm, which was entered at `entered`, has stopped.
    fn take_over(&mut self, entered: Position, outcome: Outcome) -> Next {
        match outcome {
            Outcome::Returned(value) => Next::Return(entered, value),
            Outcome::Threw(exception) => Next::Throw(entered, exception),
            Outcome::Unwound(mut frames) => loop {
                let (at, callee) = frames.restore_next(self.machine, self.code);
                match callee {
                    Some(callee) => self.push(at, callee, false),
                    None if self.machine.engine.emitted.is_past_limit => return Next::Returned(at, Value::VOID),
                    None if self.machine.engine.code[self.code].program.is_call(at) => return Next::Call(at),
                    None => return Next::Run(at),
                }
            },
        }
    }

    fn call(&mut self, at: Position) -> Next {
        let Machine { engine, runtime, .. } = self.machine;
        let callee = engine.code[self.code].program.call_site(at).and_then(|site| site.callee).expect("it is a call");
        let Some(target) = resolve(runtime, callee, &mut engine.arguments) else {
            return Next::Stop(at, Leave::Call(callee));
        };
        let method = runtime.heap.method_at(target);
        match runtime.heap.get::<u32>(target.at(record::CODE)).checked_sub(1).map(CodeId::from_raw) {
            Some(code) => {
                let top = engine.convention().stack_pointer(&engine.stack);
                if top.0 - engine.code[code].layout.frame_bytes >= engine.stack_limit.0 {
                    self.push(at, code, true);
                    return Next::Enter;
                }
            }
            None => {
                engine.stack.set_pc(engine.code[self.code].pc(at));
                let arguments = std::mem::take(&mut engine.arguments);
                let result = self.machine.try_leaf(method, &arguments);
                self.machine.engine.arguments = arguments;
                if let Some(result) = result {
                    return Next::Returned(at, result);
                }
            }
        }
        Next::Stop(at, Leave::Call(Callee::Direct(method)))
    }

    /// Pushes a frame for the call at `at`. One that wasm has already entered has no more use for its arguments.
    fn push(&mut self, at: Position, callee: CodeId, with_arguments: bool) {
        let (convention, engine) = (self.machine.engine.convention(), &mut *self.machine.engine);
        let installed = &engine.code[callee];
        let kinds: &[Kind] = if with_arguments { &installed.program.parameter_kinds } else { &[] };
        let return_to = engine.code[self.code].pc(at);
        let call = Call { caller: Caller::Compiled, return_to, kinds, values: &engine.arguments };
        convention.enter_compiled(&mut engine.stack, &installed.layout, &call);
        self.callers.push((std::mem::replace(&mut self.code, callee), at));
    }

    fn return_to_caller(&mut self, value: Value) -> Next {
        let (convention, engine) = (self.machine.engine.convention(), &mut *self.machine.engine);
        let Some(kind) = engine.code[self.code].program.result else { return Next::Returned(self.pop(), Value::VOID) };
        convention.pass_result(&mut engine.stack, kind, value);
        let call = self.pop();
        Next::Returned(call, convention.receive_result(&self.machine.engine.stack, kind))
    }

    /// Pops a frame that this run has pushed, and gives the position of its call.
    fn pop(&mut self) -> Position {
        let (caller, call) = self.callers.pop().expect("the frame was pushed in this run");
        let (convention, engine) = (self.machine.engine.convention(), &mut *self.machine.engine);
        convention.leave(&mut engine.stack, FrameKind::Compiled(&engine.code[self.code].layout));
        self.code = caller;
        call
    }

    fn returned(&mut self, at: Position, value: Value) -> Next {
        let mut frame = self.frame();
        if let Some(kind) = frame.program.call_site(at).and_then(|site| site.result) {
            frame.words.set(frame.program.instruction(at).to, tidy(kind, value));
        }
        Next::Run(after(at))
    }

    fn caught(&mut self, at: Position, exception: Ref) -> Next {
        let mut frame = self.frame();
        let Some((edge, place)) = frame.program.call_site(at).and_then(|site| site.handler) else {
            return Next::Throw(at, exception);
        };
        frame.words.set(place, exception.into());
        Next::Run(frame.follow(edge))
    }
}

/// The record of the method that a call reaches, unless it is going to throw. Drops a linker's trailing argument.
fn resolve(runtime: &Runtime, callee: Callee, arguments: &mut Vec<Value>) -> Option<Cell> {
    let heap = &runtime.heap;
    let receiver_class = || heap.record_of(arguments[0].reference());
    let target = match callee {
        Callee::Direct(method) => return Some(runtime.classes.method(method).record),
        Callee::Dispatch(Linkage::Virtual { index, .. }) => heap.vtable_entry(receiver_class(), index),
        Callee::Dispatch(Linkage::Interface { interface, index, .. }) => {
            heap.itable_entry(receiver_class(), runtime.classes[interface].record, index)?
        }
        Callee::Dispatch(Linkage::Handle(linker)) => {
            let target = link(runtime, linker, arguments[0].reference(), arguments.last()?.reference())?;
            arguments.truncate(arguments.len() - usize::from(linker != HandleIntrinsic::InvokeBasic));
            return Some(target);
        }
        Callee::Dispatch(_) | Callee::Raise(_) => return None,
    };
    (!runtime.classes.method(runtime.heap.method_at(target)).flags.contains(AccessFlags::ABSTRACT)).then_some(target)
}

/// The record of the method that a method-handle linker calls, given its first and last arguments.
pub(in crate::engine) fn link(runtime: &Runtime, linker: HandleIntrinsic, first: Ref, last: Ref) -> Option<Cell> {
    runtime.linker_target(linker, first, last).ok().map(|method| runtime.classes.method(method).record)
}

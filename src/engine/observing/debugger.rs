//! Single steps and breakpoints.
//!
//! While either is wanted, interpreted frames move to their method's plain decoding and compiled code runs in the
//! stepper, as far as they hold a place to stop. Both do and charge just what the fast forms do, so looking at a run
//! never changes it.

use super::breakpoints::Breakpoints;
use super::lines::{LoopTurn, OwnLine};
use crate::engine::code::compiled::{CodeId, Installed, Position};
use crate::engine::code::interpreted::Instruction;
use crate::engine::code::{Code, JavaFrame, ProgramPoint};
use crate::engine::executing::stepper::{self, Exit, Start};
use crate::engine::executing::{Machine, Pace};
use crate::engine::threads::{Pause, Threads};
use crate::events::Activation;
use crate::runtime::{Attempt, MethodId, Runtime};

#[derive(Clone, Default)]
pub struct Debugger {
    breakpoints: Breakpoints,
    /// Whether every bytecode and operation is a place to stop, or all those of the program's own code.
    stops_everywhere: bool,
    stops_in_own_code: bool,
    /// Whether every bytecode comes by way of the engine's loop, though the run need not stop there.
    visits_everything: bool,
    /// Whether the run has stopped at the mark where it stands, and so passes that mark when it goes on.
    has_stopped_here: bool,
}

/// Where the running thread is.
#[derive(Clone, Debug, PartialEq)]
pub struct RunPosition {
    pub activation: Activation,
    /// How many frames the thread has.
    pub depth: u32,
    /// In compiled code: the compilation's id, and the node that runs next, or else the block that is about to end.
    pub compile: Option<u32>,
    pub node: Option<u32>,
    pub ends_block: Option<u32>,
}

/// The innermost activation of the running thread. Unlike [`position`], this takes no time.
pub fn innermost(code: &Code, threads: &Threads) -> Option<JavaFrame> {
    match threads.here(code)? {
        ProgramPoint::Compiled { installed, at, .. } => {
            let origin = installed.program.origin(&installed.compilation, at);
            Some(JavaFrame { method: origin.method, bci: origin.bci, compiled: true })
        }
        _ => threads.java_frames(code, threads.running()).next(),
    }
}

pub fn position(runtime: &Runtime, code: &Code, threads: &Threads) -> Option<RunPosition> {
    let (compile, node, ends_block) = match threads.here(code)? {
        ProgramPoint::Compiled { installed: Installed { compilation, program, .. }, at, .. } => {
            let node = program.node(compilation, at).map(|node| node.raw());
            (Some(compilation.id), node, node.is_none().then(|| program.place(at).0.raw()))
        }
        _ => (None, None, None),
    };
    let (activation, depth) = (innermost(code, threads)?.describe(runtime), threads.walk_running(code).count() as u32);
    Some(RunPosition { activation, depth, compile, node, ends_block })
}

impl Debugger {
    /// Makes a run stop before each of these lines, given with their [`super::lines::source_path`]s.
    pub fn set_breakpoints(&mut self, lines: impl IntoIterator<Item = (String, u32)>) {
        self.breakpoints.set(lines);
    }

    pub fn stop_everywhere(&mut self, stop: bool) {
        self.stops_everywhere = stop;
    }

    pub fn visit_everything(&mut self) {
        self.visits_everything = true;
    }

    /// Makes a run stop wherever it leaves the class library.
    pub fn stop_in_own_code(&mut self, stop: bool) {
        self.stops_in_own_code = stop;
    }

    /// Returns the pace at which the coming slice of the run has to go.
    pub fn begin_slice(&mut self) -> Pace {
        let is_on = self.stops_everywhere || self.stops_in_own_code || !self.breakpoints.is_empty();
        self.has_stopped_here &= is_on;
        if is_on || self.visits_everything { Pace::SingleStep } else { Pace::Free }
    }

    /// The line that is running, if it is the program's, and where it stands among the turns of a loop.
    pub fn own_line(&mut self, runtime: &Runtime, code: &Code, threads: &Threads) -> Option<(OwnLine, LoopTurn)> {
        let frame = innermost(code, threads).filter(|frame| !runtime.classes.holder(frame.method).is_jdk())?;
        let loops = self.breakpoints.one_line_loops(runtime, frame.method);
        let (compilation, turn) = match threads.here(code)? {
            ProgramPoint::Compiled { installed, at, .. } if installed.is_join(at) => return None,
            ProgramPoint::Compiled { installed, at, .. } => {
                let place = installed.chain_at(at).next()?;
                (
                    Some((installed.compilation.id, place.site)),
                    LoopTurn::compiled(runtime, (installed, at), place, loops),
                )
            }
            _ => (None, LoopTurn::interpreted(loops.contains(&frame.bci))),
        };
        let (line, depth) = (runtime.classes.line_at(frame.method, frame.bci)?, threads.walk_running(code).count());
        let own = OwnLine { thread: threads.running(), depth, code: compilation, line };
        Some((own, turn))
    }

    /// The youngest frame is interpreted, and about to go on. Either it stops here, or it is taken past its mark.
    pub fn before_bytecode(&mut self, machine: &mut Machine) -> Attempt<Option<Pause>> {
        let (decoded, point) = machine.interpreting();
        let (method, block) = (decoded.method, decoded.block_starting_at(machine.pc()));
        // A back edge stands between bytecodes.
        if !matches!(machine.instruction(), Instruction::Loop(_)) && self.needs_plain_decoding(machine) {
            // A block's first fused instruction has the bci of the last bytecode in it, though none of them has run.
            let plain = machine.plain_decoding(method)?;
            let owes_poll = machine.interpreting().0.has_poll_to_come(&machine.runtime.heap, machine.pc());
            machine.park_at(match block {
                Some(block) => plain.block_start(block),
                None if owes_poll => Instruction::before(plain.mark_at(point.bci())),
                None => plain.mark_at(point.bci()),
            });
        }
        if !matches!(machine.instruction(), Instruction::Mark(_)) {
            return Ok(None);
        }
        let (runtime, bci) = (&*machine.runtime, machine.interpreting().1.bci());
        let at_breakpoint =
            self.stops_throughout(runtime, method) || self.breakpoints.starts_in(runtime, method).contains(&bci);
        let pause = self.pause(at_breakpoint).filter(|_| !self.has_stopped_here);
        self.has_stopped_here = pause.is_some();
        if pause.is_none() {
            machine.threads.stack.set_pc(Instruction::after(machine.pc()));
        }
        Ok(pause)
    }

    /// A fused instruction may store its result straight into a local, which would make two bytecodes one step.
    pub fn before_result(&mut self, machine: &mut Machine) -> Attempt<()> {
        if self.needs_plain_decoding(machine) {
            let (decoded, point) = machine.interpreting();
            let call = Instruction::after(machine.plain_decoding(decoded.method)?.mark_at(point.bci()));
            machine.threads.stack.set_pc(call);
        }
        Ok(())
    }

    /// Whether the youngest frame is at a bytecode in the fused decoding of a method that has a place to stop.
    fn needs_plain_decoding(&mut self, machine: &Machine) -> bool {
        let (decoded, runtime) = (machine.interpreting().0, &*machine.runtime);
        let is_bytecode = !machine.instruction().locks_method() && runtime.classes.code(decoded.method).is_some();
        !decoded.plain
            && is_bytecode
            && (self.stops_everywhere
                || self.visits_everything
                || self.stops_throughout(runtime, decoded.method)
                || !self.breakpoints.starts_in(runtime, decoded.method).is_empty())
    }

    /// Compiled code calls other compiled code by itself, so it may run freely only if no code has a place to stop.
    pub fn run_compiled(&mut self, machine: &mut Machine, code: CodeId, start: Start) -> Exit {
        if self.stops_everywhere
            || self.stops_in_own_code
            || self.breakpoints.are_in_compiled_code(machine.runtime, &machine.code.compiled)
        {
            return stepper::run(machine, code, start, Pace::SingleStep);
        }
        machine.refuel(Pace::Free);
        let exit = stepper::run(machine, code, start, Pace::Free);
        machine.refuel(Pace::SingleStep);
        exit
    }

    /// Compiled code has run one operation, from `start`.
    pub fn after_operation(&mut self, machine: &Machine, start: Start) -> Option<Pause> {
        let ProgramPoint::Compiled { installed, at, .. } = machine.here()? else { return None };
        let from = match start {
            // Nothing jumps to the first operation, so this frame is new.
            _ if at == Position(0) => None,
            Start::At(from) | Start::After(from) | Start::Returned(from, _) | Start::Caught(from, _) => Some(from),
            Start::Entry | Start::Calling(_) => None,
        };
        let arrives = self.breakpoints.arrives(machine.runtime, installed, from, at);
        let method = installed.program.origin(&installed.compilation, at).method;
        self.pause(arrives || self.stops_throughout(machine.runtime, method))
    }

    fn stops_throughout(&self, runtime: &Runtime, method: MethodId) -> bool {
        self.stops_in_own_code && !runtime.classes.holder(method).is_jdk()
    }

    fn pause(&self, at_breakpoint: bool) -> Option<Pause> {
        if at_breakpoint { Some(Pause::Breakpoint) } else { self.stops_everywhere.then_some(Pause::Stepped) }
    }
}

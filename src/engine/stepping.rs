//! Single steps and breakpoints.
//!
//! While either is wanted, interpreted frames move to their method's plain decoding and compiled code runs in the
//! stepper, as far as they hold a place to stop. Both do and charge just what the fast forms do, so looking at a run
//! never changes it.

use super::code::Place;
use super::interpreter::{Instruction, Opcode};
use super::run::{Next, Pause};
use super::stepper::{self, Start, Stop};
use super::{CodeId, Engine, Installed, JavaFrame, Machine};
use crate::classfile::Bci;
use crate::events::Activation;
use crate::runtime::{Attempt, MethodId, Runtime};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub(super) struct Stepping {
    one_step: bool,
    /// Whether the run has stopped at the mark where it stands, and so passes that mark when it goes on.
    at_stop: bool,
    /// Whether all of the program's own code is a place to stop.
    own_code: bool,
    /// Source files and lines.
    breakpoints: BTreeSet<(String, u32)>,
    /// For each method that has been met, where those lines start.
    starts: FxHashMap<MethodId, Vec<Bci>>,
    /// How many compilations have been searched for a place to stop, and whether one was found.
    searched: usize,
    stops_in_compiled: bool,
    /// The method and line of the last compiled operation, if a breakpoint is on that line.
    compiled_line: Option<(MethodId, Option<u32>)>,
}

impl Stepping {
    /// Answers whether the coming slice of the run has to go a step at a time.
    pub fn begin_slice(&mut self) -> bool {
        let is_on = self.one_step || self.own_code || !self.breakpoints.is_empty();
        self.at_stop &= is_on;
        is_on
    }

    fn starts_in(&mut self, runtime: &Runtime, method: MethodId) -> &[Bci] {
        self.starts.entry(method).or_insert_with(|| {
            let file = runtime.file(runtime.methods[method].class);
            let source = file.source_file().filter(|_| !runtime.holder(method).is_jdk());
            let Some((source, code)) = source.zip(runtime.code(method)) else { return Vec::new() };
            let wanted = |&(_, line): &(Bci, u16)| self.breakpoints.contains(&(source.to_owned(), line.into()));
            code.lines(&file.pool).filter(wanted).map(|(bci, _)| bci).collect()
        })
    }

    fn is_on_breakpoint(&mut self, runtime: &Runtime, method: MethodId, bci: Bci) -> bool {
        let starts = self.starts_in(runtime, method);
        starts.iter().any(|&start| runtime.line_at(method, start) == runtime.line_at(method, bci))
    }
}

/// Where the running thread is.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub activation: Activation,
    /// How many frames the thread has.
    pub depth: u32,
    /// In compiled code: the compilation's id, and the node that runs next.
    pub compile: Option<u32>,
    pub node: Option<u32>,
}

impl Engine {
    /// Makes `run` stop before each of these lines, given with the names of their source files.
    pub fn set_breakpoints(&mut self, lines: impl IntoIterator<Item = (String, u32)>) {
        self.stepping.breakpoints = lines.into_iter().collect();
        self.stepping.starts.clear();
        (self.stepping.searched, self.stepping.stops_in_compiled) = (0, false);
    }

    /// Makes `run` stop wherever it leaves the class library.
    pub fn stop_in_own_code(&mut self, stop: bool) {
        self.stepping.own_code = stop;
    }

    /// The innermost activation of the running thread. Unlike [`Engine::position`], this takes no time.
    pub fn innermost(&self) -> Option<JavaFrame> {
        match self.here()? {
            Place::Compiled { installed, at, .. } => {
                let origin = installed.program.origin(&installed.compilation, at);
                Some(JavaFrame { method: origin.method, bci: origin.bci, compiled: true })
            }
            _ => self.java_frames(self.thread).next(),
        }
    }

    pub fn position(&self, runtime: &Runtime) -> Option<Position> {
        let (compile, node) = match self.here()? {
            Place::Compiled { installed, at, .. } => (
                Some(installed.compilation.id),
                installed.program.node(&installed.compilation, at).map(|node| node.raw()),
            ),
            _ => (None, None),
        };
        let depth = self.walk_running().count() as u32;
        Some(Position { activation: self.innermost()?.describe(runtime), depth, compile, node })
    }
}

impl Machine<'_> {
    /// Runs up to the next bytecode, or the next operation of compiled code.
    pub fn step(&mut self) -> Pause {
        self.engine.stepping.one_step = true;
        let pause = self.run(u64::MAX);
        self.engine.stepping.one_step = false;
        pause
    }

    fn is_watched(&mut self, method: MethodId) -> bool {
        self.engine.stepping.one_step
            || self.stops_throughout(method)
            || !self.engine.stepping.starts_in(self.runtime, method).is_empty()
    }

    fn stops_throughout(&self, method: MethodId) -> bool {
        self.engine.stepping.own_code && !self.runtime.holder(method).is_jdk()
    }

    /// Compiled code calls other compiled code by itself, so it may run freely only if no code has a place to stop.
    fn may_stop_in_compiled_code(&mut self) -> bool {
        let (Engine { stepping, code, .. }, runtime) = (&mut *self.engine, &*self.runtime);
        if stepping.one_step || stepping.own_code {
            return true;
        }
        for Installed { compilation, .. } in code.iter().skip(stepping.searched) {
            let mut methods = compilation.inlined.iter().chain([&compilation.method]);
            stepping.stops_in_compiled |= methods.any(|&method| !stepping.starts_in(runtime, method).is_empty())
                && compilation
                    .graph
                    .nodes
                    .iter()
                    .any(|node| stepping.is_on_breakpoint(runtime, node.origin.method, node.origin.bci));
        }
        stepping.searched = code.len();
        stepping.stops_in_compiled
    }

    /// Runs compiled code while steps or breakpoints are wanted.
    pub(super) fn run_watched(&mut self, code: CodeId, start: Start) -> Stop {
        if self.may_stop_in_compiled_code() {
            return stepper::run(self, code, start);
        }
        self.engine.single_step = false;
        self.refuel();
        let stop = stepper::run(self, code, start);
        self.engine.single_step = true;
        self.want_poll();
        stop
    }

    fn stop(&mut self, at_breakpoint: bool) -> bool {
        let stops = self.engine.stepping.one_step || at_breakpoint;
        if stops {
            self.engine.pause = Some(if at_breakpoint { Pause::Breakpoint } else { Pause::Stepped });
        }
        stops
    }

    /// The youngest frame is interpreted, and about to go on. Either it stops here, or it is taken past its mark.
    pub(super) fn stops_at_bytecode(&mut self) -> Attempt<bool> {
        let (decoded, point) = self.engine.interpreting();
        let (method, plain, block) = (decoded.method, decoded.plain, decoded.block_starting_at(self.engine.stack.pc()));
        // These instructions stand between bytecodes, or for none.
        let is_bytecode = self.instruction().op != Opcode::Loop && !self.instruction().locks_method();
        if !plain && is_bytecode && self.runtime.code(method).is_some() && self.is_watched(method) {
            // A block's first fused instruction has the bci of the last bytecode in it, though none of them has run.
            let plain = self.plain_decoding(method)?;
            self.engine.park_at(block.map_or_else(|| plain.mark_at(point.bci()), |block| plain.block_start(block)));
        }
        if self.instruction().op != Opcode::Mark {
            return Ok(false);
        }
        let bci = self.engine.interpreting().1.bci();
        let at_breakpoint =
            self.stops_throughout(method) || self.engine.stepping.starts_in(self.runtime, method).contains(&bci);
        self.engine.stepping.at_stop = !self.engine.stepping.at_stop && self.stop(at_breakpoint);
        if self.engine.stepping.at_stop {
            return Ok(true);
        }
        self.engine.stack.set_pc(Instruction::after(self.engine.stack.pc()));
        Ok(false)
    }

    /// A fused instruction may store its result straight into a local, which would make two bytecodes one step.
    pub(super) fn return_to_plain_decoding(&mut self) -> Attempt<()> {
        let (decoded, point) = self.engine.interpreting();
        let (method, plain) = (decoded.method, decoded.plain);
        let is_bytecode = !self.instruction().locks_method() && self.runtime.code(method).is_some();
        if !plain && is_bytecode && self.is_watched(method) {
            let call = Instruction::after(self.plain_decoding(method)?.mark_at(point.bci()));
            self.engine.stack.set_pc(call);
        }
        Ok(())
    }

    /// Compiled code has run one operation.
    pub(super) fn stepped_compiled(&mut self) -> Next {
        let Some(JavaFrame { method, bci, .. }) = self.engine.innermost() else { return Next::Run };
        let wanted = self.engine.stepping.is_on_breakpoint(self.runtime, method, bci);
        let here = wanted.then(|| (method, self.runtime.line_at(method, bci)));
        let arrived = std::mem::replace(&mut self.engine.stepping.compiled_line, here) != here;
        self.stop(wanted && arrived || self.stops_throughout(method));
        Next::Run
    }
}

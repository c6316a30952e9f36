//! Single steps and breakpoints.
//!
//! While either is wanted, interpreted frames move to their method's plain decoding and compiled code runs in the
//! stepper, as far as they hold a place to stop. Both do and charge just what the fast forms do, so looking at a run
//! never changes it.

use super::code::Place;
use super::interpreter::{Instruction, Opcode};
use super::run::{Next, Pause};
use super::stepper::{self, Start, Stop};
use super::{CodeId, Engine, Installed, JavaFrame, Machine, lines};
use crate::classfile::Bci;
use crate::compiler::ir::Origin;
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
    /// Source paths and lines.
    breakpoints: BTreeSet<(String, u32)>,
    /// For each method that has been met, where a visit to one of those lines starts.
    starts: FxHashMap<MethodId, Vec<Bci>>,
    one_line_loops: FxHashMap<MethodId, Vec<Bci>>,
    /// How many compilations have been searched for a place to stop, and whether one was found.
    searched: usize,
    stops_in_compiled: bool,
}

impl Stepping {
    /// Returns whether the coming slice of the run has to go a step at a time.
    pub fn begin_slice(&mut self) -> bool {
        let is_on = self.one_step || self.own_code || !self.breakpoints.is_empty();
        self.at_stop &= is_on;
        is_on
    }

    pub fn one_line_loops(&mut self, runtime: &Runtime, method: MethodId) -> &[Bci] {
        self.one_line_loops.entry(method).or_insert_with(|| lines::one_line_loops(runtime, method))
    }

    fn starts_in(&mut self, runtime: &Runtime, method: MethodId) -> &[Bci] {
        if !self.starts.contains_key(&method) {
            let starts = self.find_starts(runtime, method).unwrap_or_default();
            self.starts.insert(method, starts);
        }
        &self.starts[&method]
    }

    fn find_starts(&mut self, runtime: &Runtime, method: MethodId) -> Option<Vec<Bci>> {
        let (path, code) = (lines::source_path(runtime, method)?, runtime.classes.code(method)?);
        let mut starts = self.one_line_loops(runtime, method).to_vec();
        starts.extend(
            code.lines(&runtime.classes.file(runtime.classes.method(method).class).pool).map(|(start, _)| start),
        );
        let is_wanted = |line| self.breakpoints.contains(&(path.clone(), line));
        starts.retain(|&start| runtime.classes.line_at(method, start).is_some_and(is_wanted));
        Some(starts)
    }

    fn is_on_breakpoint(&mut self, runtime: &Runtime, Origin { method, bci, .. }: Origin) -> bool {
        let starts = self.starts_in(runtime, method);
        starts.iter().any(|&start| runtime.classes.line_at(method, start) == runtime.classes.line_at(method, bci))
    }

    /// Whether compiled code that goes `from` one operation `to` another starts a visit to a line with a breakpoint.
    fn arrives(
        &mut self,
        runtime: &Runtime,
        code: &Installed,
        from: Option<stepper::Position>,
        to: stepper::Position,
    ) -> bool {
        let visit = |origin: Origin| (origin.site, runtime.classes.line_at(origin.method, origin.bci));
        let is_under_way = |origin| from.is_some_and(|from| code.chain_at(from).any(|it| visit(it) == visit(origin)));
        !code.is_join(to)
            && code.chain_at(to).any(|origin| {
                self.is_on_breakpoint(runtime, origin)
                    && (!is_under_way(origin)
                        || code.is_poll(to) && self.one_line_loops(runtime, origin.method).contains(&origin.bci))
            })
    }
}

/// Where the running thread is.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub activation: Activation,
    /// How many frames the thread has.
    pub depth: u32,
    /// In compiled code: the compilation's id, and the node that runs next, or else the block that is about to end.
    pub compile: Option<u32>,
    pub node: Option<u32>,
    pub ends_block: Option<u32>,
}

impl Engine {
    /// Makes `run` stop before each of these lines, given with their [`lines::source_path`]s.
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
        let (compile, node, ends_block) = match self.here()? {
            Place::Compiled { installed: Installed { compilation, program, .. }, at, .. } => {
                let node = program.node(compilation, at).map(|node| node.raw());
                (Some(compilation.id), node, node.is_none().then(|| program.place(at).0.raw()))
            }
            _ => (None, None, None),
        };
        let depth = self.walk_running().count() as u32;
        Some(Position { activation: self.innermost()?.describe(runtime), depth, compile, node, ends_block })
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
        self.engine.stepping.own_code && !self.runtime.classes.holder(method).is_jdk()
    }

    /// Compiled code calls other compiled code by itself, so it may run freely only if no code has a place to stop.
    fn may_stop_in_compiled_code(&mut self) -> bool {
        let (Engine { stepping, code, .. }, runtime) = (&mut *self.engine, &*self.runtime);
        if stepping.one_step || stepping.own_code {
            return true;
        }
        for installed @ Installed { compilation, program, .. } in code.since(stepping.searched) {
            let mut methods = compilation.inlined.iter().chain([&compilation.method]);
            stepping.stops_in_compiled |= methods.any(|&method| !stepping.starts_in(runtime, method).is_empty())
                && (0..program.len())
                    .flat_map(|at| installed.chain_at(stepper::Position(at)))
                    .any(|origin| stepping.is_on_breakpoint(runtime, origin));
        }
        stepping.searched = code.ever_installed();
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
        if !plain && is_bytecode && self.runtime.classes.code(method).is_some() && self.is_watched(method) {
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
        let is_bytecode = !self.instruction().locks_method() && self.runtime.classes.code(method).is_some();
        if !plain && is_bytecode && self.is_watched(method) {
            let call = Instruction::after(self.plain_decoding(method)?.mark_at(point.bci()));
            self.engine.stack.set_pc(call);
        }
        Ok(())
    }

    /// Compiled code has run one operation, from `start`.
    pub(super) fn stepped_compiled(&mut self, start: Start) -> Next {
        let Some(Place::Compiled { code, at, .. }) = self.engine.here() else { return Next::Run };
        let installed = &self.engine.code[code];
        let from = match start {
            // Nothing jumps to the first operation, so this frame is new.
            _ if at == stepper::Position(0) => None,
            Start::At(from) | Start::After(from) | Start::Returned(from, _) | Start::Caught(from, _) => Some(from),
            Start::Entry | Start::Replacing | Start::Unwound(_) => None,
        };
        let arrives = self.engine.stepping.arrives(self.runtime, installed, from, at);
        let method = installed.program.origin(&installed.compilation, at).method;
        self.stop(arrives || self.stops_throughout(method));
        Next::Run
    }
}

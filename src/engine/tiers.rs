//! When to profile a method, and when to compile it.
//!
//! The interpreter does not ask at each call or back edge. It compares one counter with a trigger, and counts another
//! down; this file decides, and sets those for the next time that there may be something to decide.

use super::interpreter::Opcode;
use super::methods::out_of_code_space;
use super::run::Next;
use super::stepper::Program;
use super::{CodeId, Machine, Options, record};
use crate::classfile::Bci;
use crate::compiler::inliner::Policy;
use crate::compiler::{self, Compilation, OsrEntry, Refusal, Request};
use crate::events::{EventBody, NotCompiledEvent};
use crate::frames::Pc;
use crate::heap::layout::method_record::INVOCATIONS;
use crate::host::Host;
use crate::runtime::{Attempt, Halt, Interrupt, MethodId, Pragmas};
use rustc_hash::FxHashMap;

/// The most back edges between two looks at a method.
const LOOP_TICK: u32 = 1024;
/// With `-Xcomp`, a loop is entered almost at once, even after its frame has been deoptimised.
const EAGER_OSR_THRESHOLD: u32 = 64;

/// Supplies an inlining policy that is not one of the compiler's own.
pub trait Adviser {
    /// Calls `compile` with the policy. If it has to wait for a pack instead, it is asked again later.
    fn advise(&mut self, host: &mut dyn Host, compile: &mut dyn FnMut(&dyn Policy)) -> Attempt<()>;
}

/// How one method has fared.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    back_edges: u32,
    /// The counts that must be reached before it is compiled again, or at all.
    calls_due: Option<u32>,
    back_edges_due: Option<u32>,
    discarded: u32,
    pub refused: bool,
}

#[derive(Clone, Default)]
pub(super) struct Tiers {
    pub histories: FxHashMap<MethodId, History>,
    /// The code for each loop header; `None` if it has been refused.
    pub loops: FxHashMap<(MethodId, Bci), Option<CodeId>>,
    compilations: u32,
}

impl Machine<'_> {
    /// Applies the options of a run to a booted VM, and starts its cost and its counters from zero.
    pub fn configure(&mut self, options: Options) -> Attempt<()> {
        self.find_yieldpoint()?;
        self.engine.options = options;
        self.engine.restart_schedule();
        self.engine.watch.catch_up(self.runtime);
        for method in self.engine.methods.decoded() {
            self.set_call_trigger(method);
            self.wind_loop_countdown(method);
        }
        Ok(())
    }

    /// Has every method earn its compilation afresh. Counters only rise, so in a VM that is given one job after
    /// another, even a method that each job calls once would be compiled in the end.
    pub fn cool_down(&mut self) {
        for method in self.engine.methods.decoded() {
            let (calls, options) = (self.runtime.classes.invocations(&self.runtime.heap, method), &self.engine.options);
            let history = self.engine.tiers.histories.entry(method).or_default();
            history.calls_due = Some(calls.saturating_add(options.compile_threshold));
            history.back_edges_due = Some(history.back_edges.saturating_add(options.osr_threshold));
            self.set_call_trigger(method);
        }
    }

    fn history(&self, method: MethodId) -> History {
        self.engine.tiers.histories.get(&method).copied().unwrap_or_default()
    }

    pub(super) fn profiles_at_once(&self, method: MethodId) -> bool {
        let options = &self.engine.options;
        options.profile && (options.eager || !self.runtime.classes.holder(method).is_jdk())
    }

    fn awaits_profile(&self, method: MethodId) -> bool {
        let flags = self.runtime.classes.method(method).flags;
        self.engine.options.profile
            && !self.runtime.profiles.is_profiled(method)
            && !flags.is_native()
            && !flags.is_abstract()
    }

    /// The invocations at which the method is next compiled.
    fn calls_due(&self, method: MethodId) -> u32 {
        let (options, history) = (&self.engine.options, self.history(method));
        if !options.compile || history.refused || self.runtime.classes.method(method).flags.is_native() {
            return u32::MAX;
        }
        let with_loops = options.mixed_threshold.saturating_sub(history.back_edges).max(options.least_calls);
        history.calls_due.unwrap_or(if options.eager { 0 } else { options.compile_threshold.min(with_loops) })
    }

    pub(super) fn code_of(&self, method: MethodId) -> Option<CodeId> {
        let number: u32 = self.runtime.heap.get(self.runtime.classes.method(method).record.at(record::CODE));
        number.checked_sub(1).map(CodeId::from_raw)
    }

    pub(super) fn set_code(&mut self, method: MethodId, code: Option<CodeId>) {
        let record = self.runtime.classes.method(method).record;
        self.runtime.heap.set(record.at(record::CODE), code.map_or(0, |code| code.raw() + 1));
        self.runtime.heap.set(record.at(record::FUNCTION), 0u32);
        let size = code.map_or(0, |code| self.engine.code[code].compilation.event.operations);
        self.runtime.classes.set_compiled_size(method, size);
        self.set_call_trigger(method);
    }

    pub(super) fn set_call_trigger(&mut self, method: MethodId) {
        let trigger = if self.is_leaf(method) || self.code_of(method).is_some() {
            0
        } else if self.awaits_profile(method) {
            self.calls_due(method).min(self.engine.options.profile_threshold)
        } else {
            self.calls_due(method)
        };
        self.runtime.heap.set(self.runtime.classes.method(method).record.at(record::CALL_TRIGGER), trigger);
    }

    fn osr_threshold(&self) -> u32 {
        let options = &self.engine.options;
        if options.eager { options.osr_threshold.min(EAGER_OSR_THRESHOLD) } else { options.osr_threshold }
    }

    fn loop_tick(&self) -> u32 {
        if self.engine.options.profile { self.osr_threshold().clamp(1, LOOP_TICK) } else { i32::MAX as u32 }
    }

    pub(super) fn wind_loop_countdown(&mut self, method: MethodId) {
        self.runtime.heap.set(self.runtime.classes.method(method).record.at(record::LOOP_COUNTDOWN), self.loop_tick());
    }

    /// The compiled code that a call should enter. If there is none, the call is counted for the interpreter.
    pub(super) fn code_for_call(&mut self, method: MethodId) -> Attempt<Option<CodeId>> {
        if let Some(code) = self.code_of(method) {
            return Ok(Some(code));
        }
        let (record, calls) =
            (self.runtime.classes.method(method).record, self.runtime.classes.invocations(&self.runtime.heap, method));
        if calls >= self.runtime.heap.get(record.at(record::CALL_TRIGGER)) && !self.is_leaf(method) {
            if self.awaits_profile(method) {
                self.start_profile(method)?;
            }
            if calls >= self.calls_due(method) && self.engine.options.compile && !self.collection_is_disabled() {
                let code = self.compile(method, None)?;
                self.engine.tiers.histories.entry(method).or_default().refused |= code.is_none();
                self.set_code(method, code);
                if code.is_some() {
                    return Ok(code);
                }
            }
            self.set_call_trigger(method);
        }
        self.runtime.heap.set(record.at(INVOCATIONS), calls.saturating_add(1));
        Ok(None)
    }

    /// The youngest frame stands at a back edge.
    pub(super) fn back_edge(&mut self) -> Attempt<Next> {
        let edge = self.instruction();
        debug_assert_eq!(edge.op, Opcode::Loop);
        if self.runtime.heap.get::<i32>(edge.b as u32) <= 0
            && let Some(code) = self.look_at_loop()?
        {
            return self.begin_osr(code);
        }
        self.engine.park_at(Pc(edge.a as u32));
        Ok(Next::Poll)
    }

    fn look_at_loop(&mut self) -> Attempt<Option<CodeId>> {
        let (decoded, point) = self.engine.interpreting();
        let (method, history) = (decoded.method, self.history(decoded.method));
        let back_edges = history.back_edges.saturating_add(self.loop_tick());
        let options = &self.engine.options;
        let may_replace = options.compile && options.use_osr && !self.collection_is_disabled();
        let has_yieldpoints = !self.runtime.classes.pragmas(method).contains(Pragmas::NO_YIELDPOINTS);
        let mut code = None;
        if self.awaits_profile(method) {
            self.start_profile(method)?;
        } else if may_replace && has_yieldpoints && !history.refused {
            code = match self.engine.tiers.loops.get(&(method, point.bci())) {
                Some(&known) => known,
                None if back_edges < history.back_edges_due.unwrap_or(self.osr_threshold()) => None,
                None => self.compile_loop(method, point.bci(), point.depth)?,
            };
        }
        self.engine.tiers.histories.entry(method).or_default().back_edges = back_edges;
        self.set_call_trigger(method);
        self.wind_loop_countdown(method);
        Ok(code)
    }

    fn compile_loop(&mut self, method: MethodId, bci: Bci, operands: u16) -> Attempt<Option<CodeId>> {
        let code = if operands > 0 {
            self.refuse(method, Some(bci), Refusal::OsrWithOperands)?
        } else {
            self.compile(method, Some(OsrEntry { bci, monitors: self.engine.held_monitors().len() as u32 }))?
        };
        self.engine.tiers.loops.insert((method, bci), code);
        if code.is_some() {
            // If the method is called again, its loop should not have to start in the interpreter each time.
            let calls = self.runtime.classes.invocations(&self.runtime.heap, method);
            self.engine.tiers.histories.entry(method).or_default().calls_due = Some(calls + 1);
        }
        Ok(code)
    }

    /// Puts off the next compilation of a method whose code has been discarded, the longer the more often that has
    /// happened. Meanwhile the interpreter learns what the code had not expected.
    pub(super) fn back_off(&mut self, method: MethodId, profile_again: bool) {
        let (calls, options) = (self.runtime.classes.invocations(&self.runtime.heap, method), &self.engine.options);
        let history = self.engine.tiers.histories.entry(method).or_default();
        history.discarded += 1;
        history.refused |= history.discarded >= options.recompilation_cutoff;
        let (base, edges) = match (options.eager, profile_again) {
            (true, _) => (history.discarded, EAGER_OSR_THRESHOLD),
            (false, true) => (options.compile_threshold / 5, options.osr_threshold / 5),
            (false, false) => (options.compile_threshold / 25, options.osr_threshold / 25),
        };
        history.calls_due = Some(calls.saturating_add(base.saturating_mul(history.discarded)));
        history.back_edges_due = Some(history.back_edges.saturating_add(edges.saturating_mul(history.discarded)));
        self.set_call_trigger(method);
    }

    fn refuse(&mut self, method: MethodId, osr_bci: Option<Bci>, refusal: Refusal) -> Attempt<Option<CodeId>> {
        if let Refusal::Broken(_) = refusal {
            let message = format!("the compiler failed on {}: {refusal}", self.runtime.classes.method_name(method));
            return Err(Interrupt::halt(Halt::Broken(message)));
        }
        self.runtime.record(|runtime| {
            let (descriptor, loader_id) = runtime.classes.method_identity(method);
            let (jdk, method, reason) =
                (runtime.classes.holder(method).is_jdk(), runtime.classes.method_name(method), refusal.to_string());
            EventBody::NotCompiled(NotCompiledEvent { method, descriptor, loader_id, osr_bci, jdk, reason })
        });
        Ok(None)
    }

    fn compile(&mut self, method: MethodId, osr: Option<OsrEntry>) -> Attempt<Option<CodeId>> {
        let (runtime, engine, natives) = (&*self.runtime, &*self.engine, self.natives);
        let attempt = |policy: Option<&dyn Policy>| {
            let request = Request {
                id: engine.tiers.compilations + 1,
                method,
                osr,
                target: engine.arch.target(),
                options: &engine.options.compiler,
                policy,
                replaced: &|callee| natives.is_leaf(runtime, callee),
                events: runtime.events.is_recording(),
                listings: engine.single_step,
            };
            compiler::compile(runtime, request)
        };
        let mut outcome = None;
        if let Some(adviser) = &mut self.adviser {
            adviser.advise(self.host, &mut |policy| outcome = Some(attempt(Some(policy))))?;
        }
        match outcome.unwrap_or_else(|| attempt(None)) {
            Ok(compilation) => self.adopt(compilation).map(Some),
            Err(refusal) => self.refuse(method, osr.map(|entry| entry.bci), refusal),
        }
    }

    fn adopt(&mut self, mut compilation: Compilation) -> Attempt<CodeId> {
        let (heap, constants) = (&mut self.runtime.heap, &mut self.engine.code.constants);
        self.engine.tiers.compilations += 1;
        let mut room = Ok(());
        compilation.pin_objects(|object| {
            constants.pin(object, heap).inspect_err(|&full| room = Err(full)).unwrap_or_default()
        });
        room.map_err(out_of_code_space)?;

        self.runtime.record(|_| EventBody::Compile(Box::new(compilation.event.clone())));
        for decision in &compilation.decisions {
            self.runtime.record(|_| EventBody::Inline(Box::new(decision.clone())));
        }
        let program = Program::lower(&compilation, self.runtime);
        let code = self.engine.install(compilation, program);
        self.engine.watch.add(code, &self.engine.code[code].compilation.assumptions);
        Ok(code)
    }
}

//! The tier policy: when to profile a method, and when to compile it.
//!
//! The interpreter does not ask at each call or back edge. It compares one counter with a trigger, and counts another
//! down. This file decides, and sets those for the next time that there may be something to decide.

use super::compiling::{Compiler, refuse};
use crate::classfile::Bci;
use crate::compiler::{OsrEntry, Refusal};
use crate::engine::code::compiled::CodeId;
use crate::engine::code::record;
use crate::engine::executing::Machine;
use crate::options::Options;
use crate::runtime::{Attempt, MethodId, Pragmas, Runtime};
use rustc_hash::FxHashMap;

/// The most back edges between two looks at a method.
const LOOP_TICK: u32 = 1024;
/// With `-Xcomp`, a loop is entered almost at once, even after its frame has been deoptimised.
const EAGER_OSR_THRESHOLD: u32 = 64;

#[derive(Clone, Default)]
pub struct TierPolicy {
    histories: FxHashMap<MethodId, History>,
    /// The code for each loop header; `None` if it has been refused.
    loops: FxHashMap<(MethodId, Bci), Option<CodeId>>,
}

/// How one method has fared.
#[derive(Clone, Copy, Default)]
struct History {
    back_edges: u32,
    /// The counts that must be reached before it is compiled again, or at all.
    calls_due: Option<u32>,
    back_edges_due: Option<u32>,
    discarded: u32,
    refused: bool,
}

/// How near a method is to its next compilation.
#[derive(Clone, Copy)]
pub struct Standing {
    pub calls_due: u32,
    pub back_edges: u32,
    pub back_edges_due: u32,
    pub discarded: u32,
    pub is_refused: bool,
}

fn osr_threshold(options: &Options) -> u32 {
    if options.eager { options.osr_threshold.min(EAGER_OSR_THRESHOLD) } else { options.osr_threshold }
}

fn loop_tick(options: &Options) -> u32 {
    if options.profile { osr_threshold(options).clamp(1, LOOP_TICK) } else { LOOP_TICK }
}

fn wind_loop_countdown(Machine { runtime, options, .. }: &mut Machine, method: MethodId) {
    runtime.heap.set(runtime.classes.method(method).record.at(record::LOOP_COUNTDOWN), loop_tick(options));
}

fn awaits_profile(Machine { runtime, options, .. }: &Machine, method: MethodId) -> bool {
    let flags = runtime.classes.method(method).flags;
    options.profile && !runtime.profiles.is_profiled(method) && !flags.is_native() && !flags.is_abstract()
}

impl TierPolicy {
    /// Decodes a method that is about to run for the first time, and sets its counters going.
    #[inline]
    pub fn prepare(&self, machine: &mut Machine, method: MethodId) -> Attempt<()> {
        if machine.code.interpreted.has(method) {
            return Ok(());
        }
        // Most of the class library's methods run only a few times, and are not worth their counters.
        let with_profile =
            machine.options.profile && (machine.options.eager || !machine.runtime.classes.holder(method).is_jdk());
        machine.code.interpreted.decode(machine.runtime, machine.threads.convention(), method, with_profile)?;
        self.arm(machine, method);
        Ok(())
    }

    /// Sets the triggers of every method afresh, after the options have changed.
    pub fn arm_all(&self, machine: &mut Machine) {
        for method in machine.code.interpreted.methods() {
            self.arm(machine, method);
        }
    }

    /// Has every method earn its compilation afresh. Counters only rise, so in a VM that is given one job after
    /// another, even a method that each job calls once would be compiled in the end.
    pub fn cool_down(&mut self, machine: &mut Machine) {
        for method in machine.code.interpreted.methods() {
            let history = self.history_mut(method);
            history.calls_due = Some(
                machine
                    .runtime
                    .classes
                    .invocations(&machine.runtime.heap, method)
                    .saturating_add(machine.options.compile_threshold),
            );
            history.back_edges_due = Some(history.back_edges.saturating_add(machine.options.osr_threshold));
            self.set_call_trigger(machine, method);
        }
    }

    /// The compiled code that a call should enter. If there is none, the call is counted for the interpreter.
    pub fn on_call(
        &mut self,
        machine: &mut Machine,
        compiler: &mut Compiler,
        method: MethodId,
    ) -> Attempt<Option<CodeId>> {
        self.prepare(machine, method)?;
        let (record, calls) = (
            machine.runtime.classes.method(method).record,
            machine.runtime.classes.invocations(&machine.runtime.heap, method),
        );
        if let Some(code) = record::code(&machine.runtime.heap, record) {
            return Ok(Some(code));
        }
        if calls >= machine.runtime.heap.get(record.at(record::CALL_TRIGGER)) && !machine.outline(method).is_leaf {
            if awaits_profile(machine, method) {
                machine.code.interpreted.start_profile(machine.runtime, method)?;
            }
            if calls >= self.calls_due(machine.runtime, machine.options, method)
                && machine.options.compile
                && !machine.collection_is_disabled()
            {
                let code = compiler.compile(machine, method, None)?;
                self.history_mut(method).refused |= code.is_none();
                self.set_code(machine, method, code);
                if code.is_some() {
                    return Ok(code);
                }
            }
            self.set_call_trigger(machine, method);
        }
        record::count_call(&mut machine.runtime.heap, record);
        Ok(None)
    }

    /// The youngest frame stands at a back edge. Returns the code that should take its place, if it is time for that.
    pub fn on_back_edge(&mut self, machine: &mut Machine, compiler: &mut Compiler) -> Attempt<Option<CodeId>> {
        let (decoded, point) = machine.interpreting();
        let (method, options) = (decoded.method, machine.options);
        if machine.runtime.heap.get::<i32>(machine.runtime.classes.method(method).record.at(record::LOOP_COUNTDOWN)) > 0
        {
            return Ok(None);
        }
        let history = self.history(method);
        let back_edges = history.back_edges.saturating_add(loop_tick(options));
        let may_replace = options.compile && options.use_osr && !machine.collection_is_disabled();
        let has_yieldpoints = !machine.runtime.classes.pragmas(method).contains(Pragmas::NO_YIELDPOINTS);
        let mut code = None;
        if awaits_profile(machine, method) {
            machine.code.interpreted.start_profile(machine.runtime, method)?;
        } else if may_replace && has_yieldpoints && !history.refused {
            code = match self.loops.get(&(method, point.bci())) {
                Some(&known) => known,
                None if back_edges < history.back_edges_due.unwrap_or(osr_threshold(options)) => None,
                None => self.compile_loop(machine, compiler)?,
            };
        }
        self.history_mut(method).back_edges = back_edges;
        self.arm(machine, method);
        Ok(code)
    }

    fn compile_loop(&mut self, machine: &mut Machine, compiler: &mut Compiler) -> Attempt<Option<CodeId>> {
        let (decoded, point) = machine.interpreting();
        let (method, bci) = (decoded.method, point.bci());
        let code = if point.depth > 0 {
            refuse(machine.runtime, method, Some(bci), Refusal::OsrWithOperands).map(|()| None)?
        } else {
            let monitors = machine.held_monitors().len() as u32;
            compiler.compile(machine, method, Some(OsrEntry { bci, monitors }))?
        };
        self.loops.insert((method, bci), code);
        if code.is_some() {
            // If the method is called again, its loop should not have to start in the interpreter each time.
            self.history_mut(method).calls_due =
                Some(machine.runtime.classes.invocations(&machine.runtime.heap, method) + 1);
        }
        Ok(code)
    }

    /// Stops sending calls and loops to discarded code. The method's next compilation is put off, the longer the more
    /// often this has happened, and meanwhile the interpreter learns what the code had not expected.
    pub(super) fn on_discard(&mut self, machine: &mut Machine, code: CodeId, profile_again: bool) {
        let compilation = &machine.code.compiled[code].compilation;
        let (method, options) = (compilation.method, machine.options);
        match compilation.osr_bci {
            Some(bci) => drop(self.loops.remove(&(method, bci))),
            None => self.set_code(machine, method, None),
        }
        let history = self.history_mut(method);
        history.discarded += 1;
        history.refused |= history.discarded >= options.recompilation_cutoff;
        let (calls, back_edges) = if options.eager {
            (history.discarded, EAGER_OSR_THRESHOLD)
        } else if profile_again {
            (options.compile_threshold / 5, options.osr_threshold / 5)
        } else {
            (options.compile_threshold / 25, options.osr_threshold / 25)
        };
        let after = |now: u32, more: u32| Some(now.saturating_add(more.saturating_mul(history.discarded)));
        (history.calls_due, history.back_edges_due) = (
            after(machine.runtime.classes.invocations(&machine.runtime.heap, method), calls),
            after(history.back_edges, back_edges),
        );
        self.set_call_trigger(machine, method);
    }

    pub(super) fn never_compile(&mut self, method: MethodId) {
        self.history_mut(method).refused = true;
    }

    /// A method's countdown runs only once it `has_run`.
    pub fn standing(&self, runtime: &Runtime, options: &Options, method: MethodId, has_run: bool) -> Standing {
        let History { back_edges, back_edges_due, discarded, refused, .. } = self.history(method);
        let countdown: i32 = runtime.heap.get(runtime.classes.method(method).record.at(record::LOOP_COUNTDOWN));
        let since_last_look = if has_run { loop_tick(options).saturating_sub(countdown.max(0) as u32) } else { 0 };
        Standing {
            calls_due: self.calls_due(runtime, options, method),
            back_edges: back_edges.saturating_add(since_last_look),
            back_edges_due: back_edges_due.unwrap_or(osr_threshold(options)),
            discarded,
            is_refused: refused,
        }
    }

    fn history(&self, method: MethodId) -> History {
        self.histories.get(&method).copied().unwrap_or_default()
    }

    fn history_mut(&mut self, method: MethodId) -> &mut History {
        self.histories.entry(method).or_default()
    }

    /// The invocations at which the method is next compiled.
    fn calls_due(&self, runtime: &Runtime, options: &Options, method: MethodId) -> u32 {
        let history = self.history(method);
        if !options.compile || history.refused || runtime.classes.method(method).flags.is_native() {
            return u32::MAX;
        }
        let with_loops = options.mixed_threshold.saturating_sub(history.back_edges).max(options.least_calls);
        history.calls_due.unwrap_or(if options.eager { 0 } else { options.compile_threshold.min(with_loops) })
    }

    fn set_code(&self, machine: &mut Machine, method: MethodId, code: Option<CodeId>) {
        let Machine { runtime, code: all, .. } = machine;
        record::set_code(&mut runtime.heap, runtime.classes.method(method).record, code);
        let size = code.map_or(0, |code| all.compiled[code].compilation.event.code_bytes);
        runtime.classes.set_compiled_size(method, size);
        self.set_call_trigger(machine, method);
    }

    fn arm(&self, machine: &mut Machine, method: MethodId) {
        self.set_call_trigger(machine, method);
        wind_loop_countdown(machine, method);
    }

    fn set_call_trigger(&self, machine: &mut Machine, method: MethodId) {
        let record = machine.runtime.classes.method(method).record;
        let trigger = if machine.outline(method).is_leaf || record::code(&machine.runtime.heap, record).is_some() {
            0
        } else if awaits_profile(machine, method) {
            self.calls_due(machine.runtime, machine.options, method).min(machine.options.profile_threshold)
        } else {
            self.calls_due(machine.runtime, machine.options, method)
        };
        record::set_call_trigger(&mut machine.runtime.heap, record, trigger, machine.options.emits_interpreted());
    }
}

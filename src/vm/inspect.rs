//! Looking into a VM that has stopped. Nothing here changes a run.

use super::core::Core;
use super::{Breakpoints, Status, Vm};
use crate::engine;
use crate::events::{Activation, StackPicture, TRACE_VERSION};
use crate::host::Host;
use serde::Serialize;

/// Enough for the ring of register windows to have spilled, and few enough to draw.
const MOST_FRAMES: usize = 24;

/// What the current thread is about to do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Position {
    pub activation: Activation,
    pub depth: u32,
    pub compile: Option<u32>,
    pub node: Option<u32>,
    /// The block that is about to end, if no node is next.
    pub ends_block: Option<u32>,
    pub thread: String,
    pub thread_id: u64,
}

impl Vm {
    /// The first line of a trace.
    pub(crate) fn trace_header(&self) -> String {
        let header = serde_json::json!({
            "kind": "header",
            "format": "siphon-trace",
            "version": TRACE_VERSION,
            "arch": self.settings().arch,
            "cost": self.cost(),
            "truncated": self.events().is_truncated(),
        });
        header.to_string()
    }

    /// As [`Vm::run`], but it also stops before any of these lines. The flag says whether it did.
    pub(super) fn run_to(&mut self, host: &mut dyn Host, budget: u64, breakpoints: &Breakpoints) -> (Status, bool) {
        let lines = || breakpoints.iter().flat_map(|(file, lines)| lines.iter().map(|&line| (file.clone(), line)));
        let (until, mut at_breakpoint) = (self.cost().saturating_add(budget), false);
        let status = self.drive(host, |runner| {
            runner.engine.debugger().set_breakpoints(lines());
            let pause = runner.run(until.saturating_sub(runner.runtime.steps).max(1));
            runner.engine.debugger().set_breakpoints([]);
            at_breakpoint = matches!(pause, engine::Pause::Breakpoint);
            pause
        });
        (status, at_breakpoint)
    }

    /// As [`Vm::run`], but it also stops as soon as any of the program's own code is to run.
    pub(super) fn run_to_own_code(&mut self, host: &mut dyn Host, budget: u64) -> Status {
        let until = self.cost().saturating_add(budget);
        self.drive(host, |runner| {
            runner.engine.debugger().stop_in_own_code(true);
            let pause = runner.run(until.saturating_sub(runner.runtime.steps).max(1));
            runner.engine.debugger().stop_in_own_code(false);
            pause
        })
    }

    /// Runs one bytecode, or one operation of compiled code.
    pub(super) fn step(&mut self, host: &mut dyn Host) -> Status {
        self.drive(host, |runner| runner.step())
    }

    pub(super) fn position(&self) -> Option<Position> {
        let Core { runtime, engine } = self.core.as_deref()?;
        let engine::RunPosition { activation, depth, compile, node, ends_block } = engine.position(runtime)?;
        let (thread, thread_id) =
            (runtime.thread_name(engine.running_thread()), runtime.java_thread_id(engine.running_thread()));
        Some(Position { activation, depth, compile, node, ends_block, thread, thread_id })
    }

    /// See [`engine::Engine::own_line`]. This is much quicker than [`Vm::position`].
    pub(super) fn own_line(&mut self) -> Option<(engine::OwnLine, engine::LoopTurn)> {
        let Core { runtime, engine } = self.core.as_deref_mut()?;
        engine.own_line(runtime)
    }

    pub(super) fn is_in_own_code(&self) -> bool {
        let Some(Core { runtime, engine }) = self.core.as_deref() else { return false };
        engine.innermost().is_some_and(|frame| !runtime.classes.holder(frame.method).is_jdk())
    }

    /// The innermost line of the program's own code on the running thread's stack, with its source path.
    pub(super) fn own_place(&self) -> Option<(String, u32)> {
        let Core { runtime, engine } = self.core.as_deref()?;
        let mut frames = engine.java_frames(engine.running_thread());
        frames.find_map(|it| engine::source_path(runtime, it.method).zip(runtime.classes.line_at(it.method, it.bci)))
    }

    /// See [`engine::Engine::compilation_without`].
    #[doc(hidden)]
    pub fn compilation_without(&self, path: &str, line: u32) -> Option<u32> {
        let Core { runtime, engine } = self.core.as_deref()?;
        engine.compilation_without(runtime, path, line)
    }

    /// The stack of the thread with this `Thread.threadId()`, or else of the one that is running.
    pub(super) fn picture(&self, thread_id: Option<u64>) -> Option<StackPicture> {
        let Core { runtime, engine } = self.core.as_deref()?;
        let thread = match thread_id {
            Some(id) => runtime.threads.live().find(|&thread| runtime.java_thread_id(thread) == id)?,
            None => engine.running_thread(),
        };
        engine.picture(runtime, thread, MOST_FRAMES)
    }

    /// Has the next OSRs and deoptimisations drawn, however many there have been. Do this only to a copy.
    pub(super) fn draw_next_rebuilds(&mut self) {
        if let Some(core) = &mut self.core {
            core.engine.renew_pictures();
        }
    }

    pub(super) fn heap_bytes(&self) -> u64 {
        self.core.as_ref().map_or(0, |core| core.runtime.heap.used().into())
    }

    /// How much of the cost was run up in emitted WebAssembly. A copy of a VM starts counting again.
    #[doc(hidden)]
    pub fn steps_in_wasm(&self) -> u64 {
        self.core.as_ref().map_or(0, |core| core.engine.emitted().statistics.steps)
    }

    /// What `-XX:+PrintWasmStatistics` asks for.
    pub(crate) fn wasm_statistics(&self) -> Option<String> {
        let core = self.core.as_ref().filter(|_| self.options().print_wasm_statistics)?;
        Some(core.engine.emitted().statistics.report(&core.runtime))
    }

    /// Why the stepper is running code that wasm should, if it is. This is about the host, and so is no event.
    pub fn notice(&self) -> Option<String> {
        self.core.as_ref()?.engine.emitted().notice().map(str::to_owned)
    }
}

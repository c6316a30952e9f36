//! Looking into a VM that has stopped. Nothing here changes a run.

use super::core::Core;
use super::{Breakpoints, Status, Vm};
use crate::compiler::wasm;
use crate::events::{Activation, PassListing, StackPicture, TRACE_VERSION};
use crate::host::Host;
use crate::runtime::{MethodId, Runtime};
use crate::{classfile, engine, frames, natives};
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
}

/// A compilation in each of its forms.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Listing {
    /// The compiled method, then those that were inlined.
    pub methods: Vec<MethodListing>,
    pub passes: Vec<PassListing>,
    pub wasm: Vec<WasmLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodListing {
    pub method: String,
    pub source_file: Option<String>,
    pub instructions: Vec<BytecodeLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BytecodeLine {
    pub bci: u32,
    pub line: Option<u32>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WasmLine {
    pub text: String,
    /// The IR node that it was emitted for.
    pub node: Option<u32>,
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
        let status = self.drive(host, |machine| {
            machine.engine.set_breakpoints(lines());
            let pause = machine.run(until.saturating_sub(machine.runtime.steps).max(1));
            machine.engine.set_breakpoints([]);
            at_breakpoint = matches!(pause, engine::Pause::Breakpoint);
            pause
        });
        (status, at_breakpoint)
    }

    /// As [`Vm::run`], but it also stops as soon as any of the program's own code is to run.
    pub(super) fn run_to_own_code(&mut self, host: &mut dyn Host, budget: u64) -> Status {
        let until = self.cost().saturating_add(budget);
        self.drive(host, |machine| {
            machine.engine.stop_in_own_code(true);
            let pause = machine.run(until.saturating_sub(machine.runtime.steps).max(1));
            machine.engine.stop_in_own_code(false);
            pause
        })
    }

    /// Runs one bytecode, or one operation of compiled code.
    pub(super) fn step(&mut self, host: &mut dyn Host) -> Status {
        self.drive(host, |machine| machine.step())
    }

    pub(super) fn position(&self) -> Option<Position> {
        let Core { runtime, engine } = self.core.as_deref()?;
        let engine::Position { activation, depth, compile, node } = engine.position(runtime)?;
        Some(Position { activation, depth, compile, node })
    }

    /// The source line that is running, if it is the program's own. This is much quicker than [`Vm::position`].
    pub(super) fn own_line(&self) -> Option<u32> {
        let Core { runtime, engine } = self.core.as_deref()?;
        let frame = engine.innermost().filter(|frame| !runtime.holder(frame.method).is_jdk())?;
        runtime.line_at(frame.method, frame.bci)
    }

    pub(super) fn picture(&self) -> Option<StackPicture> {
        let Core { runtime, engine } = self.core.as_deref()?;
        Some(engine.picture(runtime, MOST_FRAMES)).filter(|picture| !picture.frames.is_empty())
    }

    pub(super) fn running_method(&self) -> Option<MethodListing> {
        let Core { runtime, engine } = self.core.as_deref()?;
        bytecode_of(runtime, engine.innermost()?.method)
    }

    /// Only code that was compiled during a [`Vm::step`] has kept its passes.
    pub(super) fn listing(&self, compile: u32) -> Option<Listing> {
        let Core { runtime, engine } = self.core.as_deref()?;
        let compilation = &engine.code.iter().rfind(|code| code.compilation.id == compile)?.compilation;
        let mut methods = vec![compilation.method];
        for &method in &compilation.inlined {
            if !methods.contains(&method) {
                methods.push(method);
            }
        }
        let target = frames::Arch::from(self.settings().arch).target();
        let wasm = wasm::text(compilation, runtime, target, &|method| natives::table().is_leaf(runtime, method));
        let wasm = wasm.into_iter().map(|line| WasmLine { text: line.text, node: line.node.map(|node| node.raw()) });
        Some(Listing {
            methods: methods.into_iter().filter_map(|method| bytecode_of(runtime, method)).collect(),
            passes: compilation.listings.clone(),
            wasm: wasm.collect(),
        })
    }

    /// Has the next OSRs and deoptimisations drawn, however many there have been. Do this only to a copy.
    pub(super) fn renew_stories(&mut self) {
        self.core.iter_mut().for_each(|core| core.engine.renew_stories());
    }

    pub(super) fn heap_bytes(&self) -> u64 {
        self.core.as_ref().map_or(0, |core| core.runtime.heap.used().into())
    }

    /// How much of the cost was run up in emitted WebAssembly. A copy of a VM starts counting again.
    #[doc(hidden)]
    pub fn steps_in_wasm(&self) -> u64 {
        self.core.as_ref().map_or(0, |core| core.engine.emitted.steps())
    }

    /// Why the stepper is running code that wasm should, if it is. This is about the host, and so is no event.
    pub fn notice(&self) -> Option<String> {
        self.core.as_ref()?.engine.emitted.notice().map(str::to_owned)
    }
}

fn bytecode_of(runtime: &Runtime, method: MethodId) -> Option<MethodListing> {
    let (file, code) = (runtime.file(runtime.methods[method].class), runtime.code(method)?);
    let instructions = classfile::decode(code, &file.pool).ok()?.into_iter().map(|instruction| BytecodeLine {
        bci: instruction.bci,
        line: runtime.line_at(method, instruction.bci),
        text: instruction.text(&file.pool),
    });
    Some(MethodListing {
        method: runtime.method_name(method),
        source_file: file.source_file().map(str::to_owned),
        instructions: instructions.collect(),
    })
}

//! The values that OSR and deoptimisation carry from one frame to another, while they are on no stack.

use crate::classfile::Kind;
use crate::compiler::Source;
use crate::compiler::ir::{Constant, FrameState, Safepoint, SafepointId, ValueId};
use crate::engine::code::ProgramPoint;
use crate::engine::code::compiled::{CodeId, Installed};
use crate::engine::executing::Machine;
use crate::frames::{Addr, Frame, Stack, Words};
use crate::heap::{Heap, Value};

/// Where an interpreted frame keeps a value.
#[derive(Clone, Copy)]
pub enum FrameSlot {
    /// The object of the frame's nth lock, the oldest first.
    Monitor(u16),
    Operand(u16),
    Local(u16),
}

/// Where a value was in the old frame.
#[derive(Clone, Copy)]
pub enum Found {
    /// In this register or word.
    At(Addr),
    /// Nowhere, since the compiler knew it.
    Constant,
    /// Nowhere, since it is an object whose allocation was removed: this one of the safepoint's. Until that has been
    /// materialised, the value is null.
    Removed(usize),
}

#[derive(Clone, Copy)]
pub struct LiveValue {
    pub slot: FrameSlot,
    pub kind: Kind,
    pub value: Value,
    pub found: Found,
}

/// A compiled frame that stands at a safepoint, and so can be read.
pub struct CompiledFrame {
    pub code: CodeId,
    pub installed: Installed,
    safepoint: SafepointId,
    frame: Frame,
}

impl CompiledFrame {
    pub fn youngest(machine: &Machine) -> CompiledFrame {
        let Some(ProgramPoint::Compiled { code, installed, at, .. }) = machine.here() else {
            unreachable!("only a compiled frame is deoptimised")
        };
        let safepoint = installed.safepoint(at).expect("compiled code waits only at safepoints");
        CompiledFrame { code, installed: installed.clone(), safepoint, frame: machine.walk().frame }
    }

    pub fn safepoint(&self) -> &Safepoint {
        &self.installed.compilation.graph.safepoints[self.safepoint]
    }

    /// The frame state of the compiled method, and then of each method that is inlined here, the innermost last.
    pub fn states(&self) -> Vec<&FrameState> {
        let mut states: Vec<_> = self.installed.compilation.graph.frames(self.safepoint().state).collect();
        states.reverse();
        states
    }

    /// The objects that those methods have locked, in the order in which they did.
    pub fn monitors(&self) -> Vec<ValueId> {
        self.installed.compilation.graph.monitors(self.safepoint)
    }

    /// The locks, operands and locals that one of those states says are live.
    pub fn live_values(&self, machine: &Machine, state: &FrameState) -> Vec<LiveValue> {
        let monitors = (0..).map(FrameSlot::Monitor).zip(state.monitors.iter().copied().map(Some));
        let operands = (0..).map(FrameSlot::Operand).zip(state.operands.iter().copied());
        let locals = (0..).map(FrameSlot::Local).zip(state.locals.iter().copied());
        let read = |(slot, id): (FrameSlot, Option<ValueId>)| {
            let (value, found) = self.read(machine, id?);
            Some(LiveValue { slot, kind: self.installed.compilation.graph.kind(id?), value, found })
        };
        monitors.chain(operands).chain(locals).filter_map(read).collect()
    }

    /// Finds a value of the IR that the safepoint mentions.
    pub fn read(&self, machine: &Machine, value: ValueId) -> (Value, Found) {
        read_value(&machine.runtime.heap, &machine.threads.stack, &self.frame, &self.installed, self.safepoint, value)
    }
}

/// The same, for any compiled frame of a stack.
pub fn read_value(
    heap: &Heap,
    stack: &Stack,
    frame: &Frame,
    installed: &Installed,
    safepoint: SafepointId,
    value: ValueId,
) -> (Value, Found) {
    let Installed { compilation, layout, .. } = installed;
    let constant = match compilation.source(safepoint, value) {
        Source::At(location) => {
            let at = frame.location(layout, location);
            return (Value(stack.get(at)), Found::At(at));
        }
        Source::Removed(index) => return (Value::NULL, Found::Removed(index)),
        Source::Constant(constant) => constant,
    };
    let value = match constant {
        Constant::Int(number) => number.into(),
        Constant::Long(number) => number.into(),
        Constant::Float(bits) => Value(bits.into()),
        Constant::Double(bits) => Value(bits),
        Constant::Null => Value::NULL,
        Constant::Object(cell) => heap.root(compilation.cells[cell as usize]).into(),
    };
    (value, Found::Constant)
}

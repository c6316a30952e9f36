//! One frame as the JVM's specification has it: numbered locals and an operand stack, wherever their words are.

use super::variables;
use crate::classfile::{Kind, Liveness, SlotKind};
use crate::engine::code::ProgramPoint;
use crate::engine::threads::Walk;
use crate::frames::Words;
use crate::runtime::{MethodId, Runtime};
use serde::Serialize;

/// An activation of a method.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodFrame {
    /// The bytecode that it is about to run, or is in the middle of.
    pub bci: u32,
    /// Whether it is the one that is running, rather than waiting for a call to return.
    pub is_innermost: bool,
    /// The compilation that runs it. Compiled code has neither locals nor operands.
    pub compile: Option<u32>,
    /// Those that hold a value.
    pub locals: Vec<SlotValue>,
    /// The deepest first. A frame that has made a call has handed its arguments over.
    pub operands: Vec<SlotValue>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SlotValue {
    /// A long or a double has this slot and the next.
    pub slot: u16,
    pub kind: &'static str,
    pub variable: Option<String>,
    /// `None` if it may have been lost: nothing reads the local again, so a deoptimisation did not restore it.
    pub value: Option<String>,
}

/// The youngest activation of a method. `was_rebuilt` says whether any frame of it has come from a deoptimisation.
pub(super) fn method_frame(
    runtime: &Runtime,
    mut walk: Walk,
    method: MethodId,
    was_rebuilt: bool,
) -> Option<MethodFrame> {
    let mut is_innermost = true;
    while let Some(here) = walk.next() {
        for activation in here.activations() {
            if activation.method == method {
                let (locals, operands) = (Vec::new(), Vec::new());
                let mut frame = MethodFrame { bci: activation.bci, is_innermost, compile: None, locals, operands };
                frame.read(runtime, &walk, here, was_rebuilt);
                return Some(frame);
            }
            is_innermost = false;
        }
    }
    None
}

/// The slots at which a value starts.
fn held(slots: &[SlotKind]) -> impl Iterator<Item = (u16, Kind)> {
    slots.iter().enumerate().filter_map(|(slot, kind)| Some((slot as u16, kind.kind()?)))
}

impl MethodFrame {
    fn read(&mut self, runtime: &Runtime, walk: &Walk, here: ProgramPoint, was_rebuilt: bool) {
        if let ProgramPoint::Compiled { installed, .. } = here {
            self.compile = Some(installed.compilation.id);
        }
        let ProgramPoint::Interpreted { decoded, pc, calling } = here else { return };
        let (layout, point) = (&decoded.layout, decoded.point(pc));
        let kinds = decoded.kinds(runtime, point);
        let bits = |slot| walk.stack.get(walk.convention.slot_address(walk.stack, &walk.frame, slot));
        let live = decoded.flow(runtime).filter(|_| was_rebuilt).map(|flow| Liveness::new(flow).before(flow, self.bci));
        for (slot, kind) in held(&kinds.locals) {
            let bits = bits(layout.local(slot, kind));
            let variable = variables::variable(runtime, decoded.method, slot, self.bci);
            let is_lost = bits == 0 && live.as_ref().is_some_and(|live| !live.contains(slot.into()));
            let value = (!is_lost).then(|| walk.convention.to_value(kind, bits)).map(|value| {
                let literal = variables::literal(variable.as_ref(), value);
                literal.unwrap_or_else(|| variables::show_value(runtime, kind, value))
            });
            self.locals.push(SlotValue { slot, kind: kind.name(), variable: variable.map(|it| it.name), value });
        }
        for (slot, kind) in held(&kinds.stack).filter(|&(depth, _)| !calling || depth < point.depth_beneath()) {
            let value = walk.convention.to_value(kind, bits(layout.operand(slot, kind)));
            let value = Some(variables::show_value(runtime, kind, value));
            self.operands.push(SlotValue { slot, kind: kind.name(), variable: None, value });
        }
    }
}

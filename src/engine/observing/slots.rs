//! One frame as the JVM's specification has it: numbered locals and an operand stack, wherever their words are.

use super::picture::Painter;
use super::variables;
use crate::classfile::{Kind, Liveness, SlotKind};
use crate::engine::code::ProgramPoint;
use crate::engine::threads::Walk;
use crate::frames::{Addr, Variable, Words};
use crate::runtime::MethodId;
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
    /// The address of the object that it refers to.
    pub object: Option<u32>,
}

/// The youngest activation of a method.
pub(super) fn method_frame(painter: &Painter, start: Walk, method: MethodId) -> Option<MethodFrame> {
    let (mut walk, mut is_innermost) = (start.clone(), true);
    while let Some(here) = walk.next() {
        for activation in here.activations() {
            if activation.method == method {
                let (locals, operands) = (Vec::new(), Vec::new());
                let mut frame = MethodFrame { bci: activation.bci, is_innermost, compile: None, locals, operands };
                let overlaps = painter.survey(start, walk.frame.depth as usize + 1).1.overlaps();
                let is_overwritten = |at| overlaps.iter().any(|overlap| overlap.older.at == at);
                read_slots(painter, &mut frame, &walk, here, &is_overwritten);
                return Some(frame);
            }
            is_innermost = false;
        }
    }
    None
}

fn read_slots(
    painter: &Painter,
    frame: &mut MethodFrame,
    walk: &Walk,
    here: ProgramPoint,
    is_overwritten: &dyn Fn(Addr) -> bool,
) {
    if let ProgramPoint::Compiled { installed, .. } = here {
        frame.compile = Some(installed.compilation.id);
    }
    let ProgramPoint::Interpreted { decoded, pc, calling } = here else { return };
    let (runtime, layout, point) = (painter.runtime, &decoded.layout, decoded.point(pc));
    let read = |slot, kind, variable: Option<&Variable>| {
        let at = walk.convention.slot_address(walk.stack, &walk.frame, slot);
        let bits = walk.stack.get(at);
        let value = walk.convention.to_value(kind, bits);
        // What another frame has written over a reference must never be followed.
        if kind == Kind::Reference && is_overwritten(at) {
            return (bits, format!("{bits:#x}"), None);
        }
        let text = variables::literal(variable, value).unwrap_or_else(|| variables::show_value(runtime, kind, value));
        (bits, text, variables::object_address(kind, value))
    };
    let kinds = decoded.kinds(runtime, point);
    let flow = decoded.flow(runtime).filter(|_| painter.rebuilt.contains(&decoded.method));
    let live = flow.map(|flow| Liveness::new(flow).before(flow, frame.bci));
    for (slot, kind) in held(&kinds.locals) {
        let variable = variables::variable(runtime, decoded.method, slot, frame.bci);
        let (bits, text, object) = read(layout.local(slot, kind), kind, variable.as_ref());
        let is_lost = bits == 0 && live.as_ref().is_some_and(|live| !live.contains(slot.into()));
        let (variable, value) = (variable.map(|it| it.name), (!is_lost).then_some(text));
        frame.locals.push(SlotValue { slot, kind: kind.name(), variable, value, object });
    }
    for (slot, kind) in held(&kinds.stack).filter(|&(depth, _)| !calling || depth < point.depth_beneath()) {
        let (_, text, object) = read(layout.operand(slot, kind), kind, None);
        frame.operands.push(SlotValue { slot, kind: kind.name(), variable: None, value: Some(text), object });
    }
}

/// The slots at which a value starts.
fn held(slots: &[SlotKind]) -> impl Iterator<Item = (u16, Kind)> {
    slots.iter().enumerate().filter_map(|(slot, kind)| Some((slot as u16, kind.kind()?)))
}

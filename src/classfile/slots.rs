//! What each slot of a frame holds at one point of a method.

use super::{Instruction, Kind, MethodInfo, Op, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SlotKind {
    /// Nothing usable: never set, or set to different kinds on different paths.
    Unset,
    /// A value. A long or double is named in the first (lower-numbered, deeper) of its two slots.
    Value(Kind),
    /// The other slot of a long or double.
    SecondHalf,
    /// Left by a `jsr`, whose subroutine returns to this bci.
    ReturnAddress(u16),
}

impl SlotKind {
    pub fn kind(self) -> Option<Kind> {
        match self {
            SlotKind::Value(kind) => Some(kind),
            _ => None,
        }
    }

    pub fn is_reference(self) -> bool {
        self == SlotKind::Value(Kind::Reference)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SlotKinds {
    /// `max_locals` of them.
    pub locals: Vec<SlotKind>,
    /// The operands, deepest first, one entry per slot.
    pub stack: Vec<SlotKind>,
}

impl SlotKinds {
    pub(super) fn on_entry(method: &MethodInfo, max_locals: u16) -> SlotKinds {
        let mut locals = Vec::with_capacity(max_locals.into());
        for kind in method.argument_kinds() {
            push(&mut locals, kind);
        }
        locals.resize(max_locals.into(), SlotKind::Unset);
        SlotKinds { locals, stack: Vec::new() }
    }

    /// Moves from before an instruction of a [`super::Flow`] to after it.
    pub fn step(&mut self, instruction: &Instruction) {
        let rest = self.stack.len() - usize::from(instruction.pops);
        match instruction.op {
            Op::Stack(op) => return op.apply(&mut self.stack),
            Op::Jsr(_) => return self.stack.push(SlotKind::ReturnAddress(instruction.next as u16)),
            Op::Store(kind, slot) => {
                let is_address = matches!(self.stack[rest], SlotKind::ReturnAddress(_)) && kind == Kind::Reference;
                self.set_local(slot, if is_address { self.stack[rest] } else { SlotKind::Value(kind) });
            }
            _ => {}
        }
        self.stack.truncate(rest);
        if let Some(kind) = instruction.pushes {
            push(&mut self.stack, kind);
        }
    }

    fn set_local(&mut self, slot: Slot, value: SlotKind) {
        let slot = usize::from(slot);
        let end = slot + usize::from(value.kind().map_or(1, Kind::slots));
        // Overwriting either half of a long or double destroys the other.
        if self.locals[slot] == SlotKind::SecondHalf {
            self.locals[slot - 1] = SlotKind::Unset;
        }
        if self.locals.get(end) == Some(&SlotKind::SecondHalf) {
            self.locals[end] = SlotKind::Unset;
        }
        self.locals[end - 1] = SlotKind::SecondHalf;
        self.locals[slot] = value;
    }

    /// Keeps only what is also true on another path, which has as many operands. Returns whether anything changed.
    pub(super) fn merge(&mut self, locals: &[SlotKind], stack: &[SlotKind]) -> bool {
        merge(&mut self.locals, locals) | merge(&mut self.stack, stack)
    }
}

fn push(slots: &mut Vec<SlotKind>, kind: Kind) {
    slots.push(SlotKind::Value(kind));
    if kind.is_wide() {
        slots.push(SlotKind::SecondHalf);
    }
}

fn merge(ours: &mut [SlotKind], theirs: &[SlotKind]) -> bool {
    let mut changed = false;
    let mut previous_was_lost = false;
    for (ours, &theirs) in ours.iter_mut().zip(theirs) {
        let lost = *ours != SlotKind::Unset && (*ours != theirs || *ours == SlotKind::SecondHalf && previous_was_lost);
        if lost {
            *ours = SlotKind::Unset;
        }
        changed |= lost;
        previous_was_lost = lost;
    }
    changed
}

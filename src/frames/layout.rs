//! Where an interpreted method keeps its locals and operands.
//!
//! The depth of the operand stack at each bytecode is known before the method runs. So each local and operand can be
//! turned, once, into a [`Slot`]: an offset from one of two bases, which the convention reads from its registers.

use super::Addr;
use super::location::{is_floating, is_wide};
use crate::classfile::Kind;
use serde::{Deserialize, Serialize};

/// A byte offset: from [`Bases::operands`] if it is negative, and from [`Bases::locals`] otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot(pub i32);

/// The two addresses from which all of the youngest frame's slots are found.
#[derive(Clone, Copy, Debug)]
pub struct Bases {
    pub locals: Addr,
    pub operands: Addr,
}

impl Bases {
    #[inline(always)]
    pub fn address(&self, slot: Slot) -> Addr {
        if slot.0 < 0 { self.operands } else { self.locals }.bytes(slot.0)
    }
}

/// The classes of value that a method's store instructions put into one local.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LocalUse {
    pub general: bool,
    pub floating: bool,
}

impl LocalUse {
    pub fn add(&mut self, kind: Kind) {
        *if is_floating(kind) { &mut self.floating } else { &mut self.general } = true;
    }
}

/// What a convention may know about a method when it lays out its frame.
#[derive(Clone, Debug, Default)]
pub struct MethodShape {
    /// Names the method in its frames.
    pub id: u32,
    /// The receiver first.
    pub parameters: Vec<Kind>,
    /// One for each of `max_locals`.
    pub locals: Vec<LocalUse>,
    pub max_stack: u16,
    /// Whether some call site passes an appendix: one more argument than it names.
    pub passes_appendix: bool,
    /// How many places in the method take a lock.
    pub monitors: u16,
    /// Whether the locals must stay in memory, as `@BaselineNoRegisters` asks.
    pub no_registers: bool,
    /// Whether to save every register that can hold a local, as `@BaselineSaveLSRegisters` asks.
    pub saves_all_registers: bool,
}

impl MethodShape {
    /// The part of the prologue that is the same under every convention.
    pub(super) fn prologue(&self) -> Prologue {
        let mask = |test: fn(Kind) -> bool| {
            self.parameters
                .iter()
                .take(32)
                .enumerate()
                .fold(0, |mask, (index, &kind)| mask | u32::from(test(kind)) << index)
        };
        Prologue {
            id: self.id,
            wide_parameters: mask(is_wide),
            floating_parameters: mask(is_floating),
            parameters: self.parameters.len() as u16,
            parameter_slots: self.parameters.iter().map(|&kind| 1 + u16::from(is_wide(kind))).sum(),
            locals: self.locals.len() as u16,
            ..Prologue::default()
        }
    }
}

/// The numbers that a call and a return need, small enough to sit in front of a method's decoded instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C)]
pub struct Prologue {
    pub id: u32,
    pub frame_bytes: u32,
    /// From the frame pointer to the saved registers.
    pub save_offset: u32,
    /// One bit for each parameter, the first one lowest.
    pub wide_parameters: u32,
    pub floating_parameters: u32,
    pub parameters: u16,
    pub parameter_slots: u16,
    pub locals: u16,
    pub saved_general: u8,
    pub saved_floating: u8,
    /// Not zero if some argument travels or lives in memory in a way that the quick call does not handle.
    pub irregular: u16,
    /// Words set aside for monitors, under a convention that does not add them as it goes.
    pub monitors: u16,
}

impl Prologue {
    /// The most that a call lowers the stack by, beyond the frame itself.
    #[inline(always)]
    pub fn most_stretch(&self) -> u32 {
        const ADAPTER_WORDS: u32 = 12;
        8 * (u32::from(self.locals) + ADAPTER_WORDS)
    }

    /// Writes the struct as `repr(C)` lays it out, so that the dispatch loop can read it where it lies.
    pub fn write_to(&self, bytes: &mut [u8]) {
        let words = [self.id, self.frame_bytes, self.save_offset, self.wide_parameters, self.floating_parameters];
        let saved = u16::from_ne_bytes([self.saved_general, self.saved_floating]);
        let halves = [self.parameters, self.parameter_slots, self.locals, saved, self.irregular, self.monitors];
        let (first, rest) = bytes.split_at_mut(size_of_val(&words));
        first.copy_from_slice(words.map(u32::to_ne_bytes).as_flattened());
        rest.copy_from_slice(halves.map(u16::to_ne_bytes).as_flattened());
    }
}

/// The frame of one interpreted method under one convention.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layout {
    pub prologue: Prologue,
    pub parameters: Vec<Kind>,
    pub max_stack: u16,
    /// For each local, its slot when it holds an integer or reference, and when it holds a float or double.
    pub(super) locals: Vec<[Slot; 2]>,
    /// The bottom of the operand stack. Later operands are at lower addresses.
    pub(super) first_operand: Slot,
    /// Which of a long's or double's two slots holds it: 0 or 1.
    pub(super) wide_value_at: u16,
}

impl Layout {
    /// Where local `index` is while it holds a value of `kind`.
    pub fn local(&self, index: u16, kind: Kind) -> Slot {
        self.locals[usize::from(index + self.value_at(kind))][usize::from(is_floating(kind))]
    }

    /// Where each parameter is when the method starts.
    pub fn parameter_slots(&self) -> impl Iterator<Item = Slot> {
        self.parameters
            .iter()
            .scan(0, |index, &kind| Some(self.local(std::mem::replace(index, *index + kind.slots()), kind)))
    }

    /// Where a value of `kind` is when `depth` slots lie beneath it.
    pub fn operand(&self, depth: u16, kind: Kind) -> Slot {
        self.operand_word(depth + self.value_at(kind))
    }

    /// One word of the operand stack, whatever it holds.
    pub fn operand_word(&self, depth: u16) -> Slot {
        Slot(self.first_operand.0 - 8 * i32::from(depth))
    }

    /// No call to this method lowers the stack by more than this.
    pub fn most_bytes(&self) -> u32 {
        self.prologue.frame_bytes + self.prologue.most_stretch()
    }

    fn value_at(&self, kind: Kind) -> u16 {
        if is_wide(kind) { self.wide_value_at } else { 0 }
    }
}

//! The pictures that go with one OSR or deoptimisation, stage by stage, and where each value moves between them.

use super::variables;
use crate::engine::code::JavaFrame;
use crate::engine::tiers::{Found, FrameSlot, LiveValue};
use crate::events::{Activation, FrameStage, StackPicture, ValueMove, ValueOrigin, WordRole};
use crate::frames::Addr;
use crate::runtime::Runtime;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(super) struct Snapshots {
    pub stages: Vec<FrameStage>,
    pub moves: Vec<ValueMove>,
    /// The stage at which the values were read from the old frame.
    read_at: usize,
}

impl Snapshots {
    /// Adds a picture of the old frame.
    pub fn add_before(&mut self, caption: String, picture: StackPicture) {
        self.read_at = self.stages.len();
        self.add_after(caption, picture);
    }

    /// Adds a picture of a new frame.
    pub fn add_after(&mut self, caption: String, picture: StackPicture) {
        self.stages.push(FrameStage { caption, picture: Arc::new(picture) });
    }

    /// A value of the `frame`th new activation, which is at `site`, is at `to` in the latest picture.
    pub fn add_move(&mut self, runtime: &Runtime, (frame, site): (usize, JavaFrame), live: &LiveValue, to: Addr) {
        let (slot, variable) = match live.slot {
            FrameSlot::Monitor(index) => (format!("monitor {index}"), None),
            FrameSlot::Operand(depth) => (format!("stack {depth}"), None),
            FrameSlot::Local(index) => {
                (format!("local {index}"), variables::variable(runtime, site.method, index, site.bci))
            }
        };
        let from = match live.found {
            Found::At(address) => self.name_of(address),
            Found::Constant => ValueOrigin::Constant,
            Found::Removed(index) => {
                let class = runtime.classes.class_name(runtime.heap.class_of(live.value.reference()));
                ValueOrigin::Removed { class, object: index as u32 }
            }
        };
        self.moves.push(ValueMove {
            frame: frame as u32,
            slot,
            value: variables::show_value(runtime, live.kind, live.value),
            literal: variables::literal(variable.as_ref(), live.value),
            variable: variable.map(|variable| variable.name),
            from,
            from_stage: self.read_at as u32,
            to: to.0,
            to_stage: self.stages.len() as u32 - 1,
            object: variables::object_address(live.kind, live.value),
        });
    }

    /// What the picture of the old frame calls an address.
    fn name_of(&self, Addr(address): Addr) -> ValueOrigin {
        let StackPicture { registers, words, .. } = &*self.stages[self.read_at].picture;
        let word = registers.iter().chain(words).find(|word| word.address == address);
        match word.and_then(|word| word.register.clone()) {
            Some(name) => ValueOrigin::Register { name, address },
            None => {
                let label = word.and_then(|word| word.meanings.last()).map(|meaning| meaning.label.clone());
                ValueOrigin::Word { name: label.unwrap_or_default(), address }
            }
        }
    }
}

/// Says where the youngest frame stands. After OSR that is the loop's head, although the code's first operation may
/// have been hoisted from a later line.
pub(super) fn place_youngest(picture: &mut StackPicture, at: Activation) {
    if let Some(frame) = picture.frames.first_mut() {
        frame.activations = vec![at];
    }
}

/// A frame that is rebuilt within a call has handed its arguments over, and has only zeros in their words.
pub(super) fn mark_spent_operands(picture: &mut StackPicture, written: &[Addr]) {
    let spent = picture.words.iter_mut().filter(|word| !written.contains(&Addr(word.address)));
    for meaning in spent.flat_map(|word| &mut word.meanings) {
        meaning.dead |= meaning.frame == 0 && meaning.role == WordRole::Operand && meaning.value.is_some();
    }
}

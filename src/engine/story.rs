//! The pictures that go with an OSR or a deoptimisation, stage by stage, and each value's journey between them.

use super::{Engine, Machine, variables};
use crate::classfile::Kind;
use crate::events::{Activation, FrameStage, ValueMove, ValueOrigin, WordRole};
use crate::frames::{Addr, Variable};
use crate::heap::Value;
use crate::runtime::Runtime;
use std::sync::Arc;

/// Pictures are large, and a deoptimisation storm would fill the memory with them. So a run draws them for its first
/// so many events in the program's own code, and for fewer in the class library's.
const PROGRAM_STORIES: u32 = 100;
const LIBRARY_STORIES: u32 = 10;

/// How many stories have been told, of the program and of the class library.
#[derive(Clone, Default)]
pub(super) struct Allowance([u32; 2]);

/// The default story is not told, and costs nothing.
#[derive(Clone, Default)]
pub(super) struct Story {
    told: bool,
    stages: Vec<FrameStage>,
    moves: Vec<ValueMove>,
}

/// A value that has been read from the old frame, and has yet to arrive in a new one.
pub(super) struct Traveller {
    frame: u32,
    slot: String,
    variable: Option<String>,
    value: String,
    literal: Option<String>,
    from: ValueOrigin,
}

impl Traveller {
    pub fn new(
        runtime: &Runtime,
        frame: u32,
        (slot, variable): (String, Option<Variable>),
        (kind, value): (Kind, Value),
        from: ValueOrigin,
    ) -> Self {
        let (literal, value) =
            (variables::literal(variable.as_ref(), value), variables::show_value(runtime, kind, value));
        Self { frame, slot, variable: variable.map(|variable| variable.name), value, literal, from }
    }
}

impl Story {
    pub fn is_told(&self) -> bool {
        self.told
    }

    pub fn last_stage(&self) -> u32 {
        self.stages.len().saturating_sub(1) as u32
    }

    /// What the latest picture calls an address.
    pub fn origin(&self, Addr(address): Addr) -> ValueOrigin {
        let picture = self.stages.last().map(|stage| &stage.picture);
        let word = picture.and_then(|it| it.registers.iter().chain(&it.words).find(|word| word.address == address));
        match word.and_then(|word| word.register.clone()) {
            Some(name) => ValueOrigin::Register { name, address },
            None => {
                let label = word.and_then(|word| word.meanings.last()).map(|meaning| meaning.label.clone());
                ValueOrigin::Word { name: label.unwrap_or_default(), address }
            }
        }
    }

    /// Says where the youngest frame of the latest picture stands.
    pub fn place_youngest(&mut self, at: Activation) {
        let picture = self.stages.last_mut().map(|stage| Arc::make_mut(&mut stage.picture));
        if let Some(frame) = picture.and_then(|picture| picture.frames.first_mut()) {
            frame.activations = vec![at];
        }
    }

    /// A frame that is rebuilt within a call has handed its arguments over, and has only zeros in their words.
    pub fn mark_spent_operands(&mut self, rebuilt: &[Addr]) {
        let Some(picture) = self.stages.last_mut().map(|stage| Arc::make_mut(&mut stage.picture)) else { return };
        let spent = picture.words.iter_mut().filter(|word| !rebuilt.contains(&Addr(word.address)));
        for meaning in spent.flat_map(|word| &mut word.meanings) {
            meaning.dead |= meaning.frame == 0 && meaning.role == WordRole::Operand && meaning.value.is_some();
        }
    }

    /// The value is now at `to`, in the latest picture.
    pub fn arrive(&mut self, traveller: Traveller, from_stage: u32, to: Addr) {
        let Traveller { frame, slot, variable, value, literal, from } = traveller;
        self.moves.push(ValueMove {
            frame,
            slot,
            variable,
            value,
            literal,
            from,
            from_stage,
            to: to.0,
            to_stage: self.last_stage(),
        });
    }

    pub fn finish(self) -> (Vec<FrameStage>, Vec<ValueMove>) {
        (self.stages, self.moves)
    }
}

impl Engine {
    pub fn renew_stories(&mut self) {
        self.stories = Allowance::default();
    }
}

impl Machine<'_> {
    /// A story is the program's if one of the youngest `frames` runs any of its code.
    pub(super) fn begin_story(&mut self, frames: usize) -> Story {
        if !self.runtime.events.is_recording() {
            return Story::default();
        }
        let mut activations = self.engine.walk_running().take(frames).flat_map(|place| place.activations());
        let library = activations.all(|activation| self.runtime.classes.holder(activation.method).is_jdk());
        drop(activations);
        let told = &mut self.engine.stories.0[usize::from(library)];
        *told = told.saturating_add(1);
        Story { told: *told <= if library { LIBRARY_STORIES } else { PROGRAM_STORIES }, ..Story::default() }
    }

    /// Adds a picture of the youngest `frames`.
    pub(super) fn tell(&mut self, story: &mut Story, frames: usize, caption: impl FnOnce() -> String) {
        if story.told {
            story.stages.push(FrameStage { caption: caption(), picture: Arc::new(self.picture_for_event(frames)) });
        }
    }
}

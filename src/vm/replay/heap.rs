//! Going to the moments at which the heap is looked into.
//!
//! A collection happens within a step, so no [`super::Goal`] leads to just before or just after one. Instead the copy
//! that travels is told to halt there. It is then good only for looking at, and the next journey starts from a checkpoint.

use super::{Checkpoint, Journey, Replay};
use crate::engine::Watch;
use crate::events::EventBody;
use crate::vm::{HeapView, Vm};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapMoment {
    /// The one that was last travelled to.
    Here,
    /// The one whose addresses the event at this index has: before any collection that follows it.
    Event(usize),
    /// Just before the collection whose event is at this index.
    Before(usize),
}

/// The bytes in each generation at a step, and how many collections there had been in the run.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct HeapUse {
    pub step: u64,
    pub young: u32,
    pub old: u32,
    pub collections: u64,
}

impl HeapUse {
    fn of(vm: &Vm) -> HeapUse {
        vm.core.as_ref().map_or_else(HeapUse::default, |core| {
            let (heap, step) = (&core.runtime.heap, vm.cost());
            let (young, old) = heap.sizes();
            HeapUse { step, young, old, collections: heap.emptyings(true) }
        })
    }
}

impl Replay {
    /// The heap's use at the start of the run, and at the furthest moment to which it has been run.
    pub fn heap_use(&self) -> [HeapUse; 2] {
        let first = self.checkpoints.first().map_or(self.head(), |Checkpoint { vm, .. }| vm);
        [first, self.head()].map(HeapUse::of)
    }

    /// `None` if the run has no such moment. Afterwards, travel to a goal that is not relative to the last.
    pub fn heap_at(&mut self, moment: HeapMoment) -> Journey<Option<HeapView<'_>>> {
        if let HeapMoment::Event(index) | HeapMoment::Before(index) = moment {
            let Some(event) = self.events.get(index) else { return Ok(None) };
            let watch = match (moment, matches!(event.body, EventBody::Collection(_))) {
                (HeapMoment::Before(_), false) => return Ok(None),
                (HeapMoment::Before(_), true) => Watch { events: index, after: false },
                (_, true) => Watch { events: index, after: true },
                (_, false) => Watch { events: index + 1, after: false },
            };
            self.watch_for(watch, index, event.step)?;
        }
        Ok(self.vm.core.as_deref().map(HeapView::of))
    }

    /// Steps until the watch halts the copy, or else until the event at `index` has happened.
    fn watch_for(&mut self, watch: Watch, index: usize, step: u64) -> Journey {
        // A copy that has halted at this very collection is still there.
        let is_there = |vm: &Vm| vm.core.as_ref().is_some_and(|core| core.engine.halted_by() == Some(watch));
        if watch.events == index && is_there(&self.vm) {
            return Ok(());
        }
        self.set_head_aside();
        self.approach(step)?;
        self.set_watch(Some(watch));
        let arrived = self.step_while(|it| it.vm.events().len() <= index);
        self.set_watch(None);
        self.moment = None;
        arrived
    }

    fn set_watch(&mut self, watch: Option<Watch>) {
        if let Some(core) = &mut self.vm.core {
            core.engine.watch(watch);
        }
    }
}

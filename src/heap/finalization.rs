//! Objects whose classes override `finalize`.
//!
//! Allocation knows nothing of them, and so stays fast. Instead, once such a class exists, each collection first walks
//! the objects that were made since the last one, which lie end to end.

use super::layout::{PENDING_REFERENCES, class_record as record};
use super::{Cell, Heap, Ref};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Finalization {
    /// Where the objects of old space that have not been walked start. `None` while no class has a finaliser.
    pub unseen_from: Option<u32>,
    /// Those that have never been found dead, in the order in which they were met. They are not roots.
    pub living: Vec<Ref>,
    /// Those that were found dead, and are kept until their finalisers have run.
    pub due: Vec<Ref>,
}

impl Heap {
    /// Makes the collector watch over the instances of a class that has none yet.
    pub fn set_finalizable(&mut self, class: Cell) {
        self.set(class.at(record::FINALIZABLE), 1u32);
        self.finalization.unseen_from.get_or_insert(self.books.old_top);
    }

    pub fn is_finalizable(&self, class: Cell) -> bool {
        self.get::<u32>(class.at(record::FINALIZABLE)) != 0
    }

    /// The objects whose finalisers are due. Whoever takes one out must see that it is finalised.
    pub fn due_for_finalization(&mut self) -> &mut Vec<Ref> {
        &mut self.finalization.due
    }

    pub fn awaiting_finalization(&self) -> &[Ref] {
        &self.finalization.due
    }

    /// Whether a collection has left work for the library's reference handler.
    pub fn has_pending_references(&self) -> bool {
        !self.root(PENDING_REFERENCES).is_null() || !self.finalization.due.is_empty()
    }

    pub(super) fn find_new_finalizable_objects(&mut self) {
        let Some(unseen_from) = self.finalization.unseen_from else { return };
        let is_finalizable = |&object: &Ref| self.is_finalizable(self.record_of(object));
        let found: Vec<Ref> = self.objects_from(unseen_from).filter(is_finalizable).collect();
        self.finalization.living.extend(found);
    }
}

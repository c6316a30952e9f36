//! The record of one collection, read from the forwarding pointers that it leaves. Only a replay asks for one.

use super::layout::*;
use super::{Heap, Ref};

#[derive(Clone, Copy, Default)]
pub struct Amount {
    pub objects: u32,
    pub bytes: u32,
}

/// What became of the objects of one class.
#[derive(Clone, Copy, Default)]
pub struct Fates {
    /// Those that went from the nursery to old space,
    pub promoted: Amount,
    /// those that a major collection kept in old space,
    pub kept: Amount,
    /// and those that nothing reached.
    pub died: Amount,
    /// The new address of one that survived, and the old address of one that did not. Either may be null.
    pub survivor: Ref,
    pub casualty: Ref,
}

#[derive(Default)]
pub struct Moves {
    /// The address of the first copy. Objects below it were left where they are.
    first_copy: u32,
    /// For each eight bytes from there on at which a copy starts, the address of its original.
    origins: Vec<u32>,
    /// By the number of the class.
    pub fates: Vec<Fates>,
    /// The fields and elements that the write barrier had marked, in the order of their addresses.
    pub remembered: Vec<u32>,
}

impl Moves {
    pub(super) fn note_copies(&mut self, first: u32, end: u32) {
        (self.first_copy, self.origins) = (first, vec![0; (end - first) as usize / 8]);
    }

    pub(super) fn note(&mut self, class: usize, object: Ref, size: u32, copy: Option<Ref>) {
        if class >= self.fates.len() {
            self.fates.resize(class + 1, Fates::default());
        }
        let fates = &mut self.fates[class];
        let amount = match copy {
            Some(copy) => {
                self.origins[(copy.0 - self.first_copy) as usize / 8] = object.0;
                fates.survivor = copy;
                if object.is_young() { &mut fates.promoted } else { &mut fates.kept }
            }
            None => {
                fates.casualty = object;
                &mut fates.died
            }
        };
        amount.objects += 1;
        amount.bytes += size;
    }

    /// Where an object was before the collection, if that copied it.
    pub fn origin(&self, object: Ref) -> Option<Ref> {
        Ref(*self.origins.get(object.0.checked_sub(self.first_copy)? as usize / 8)?).non_null()
    }

    /// Where the object that was at this address is now, unless it has died.
    pub fn destination(&self, was: Ref) -> Option<Ref> {
        if (OLD_START..self.first_copy).contains(&was.non_null()?.0) {
            return Some(was);
        }
        self.origins.iter().position(|&origin| origin == was.0).map(|index| Ref(self.first_copy + 8 * index as u32))
    }
}

impl Heap {
    /// Has the collection that is about to run keep a record. A major one has no use for the barrier's marks.
    pub fn record_moves(&mut self, major: bool) {
        let mut moves = Moves::default();
        let marks = if major { &[] } else { self.bytes(OLD_BITMAP, self.books.bitmap_ready) };
        for (first, &byte) in (OLD_START..).step_by(32).zip(marks).filter(|&(_, &byte)| byte != 0) {
            moves.remembered.extend((0..8).filter(|bit| byte >> bit & 1 != 0).map(|bit| first + 4 * bit));
        }
        self.moves = Some(Box::new(moves));
    }

    /// The record of the last collection, if it kept one.
    pub fn moves(&self) -> Option<&Moves> {
        self.moves.as_deref()
    }
}

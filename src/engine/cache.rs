//! The code cache: every compilation that may still run, and the objects that they use as constants.
//!
//! Discarded code is never entered again, but the frames that are running it still need it, if only to be deoptimised.
//! So it is freed by a collection that finds it on no stack, and its constants may then die like any other object.

use super::{CodeId, Installed};
use crate::heap::{Cell, Heap, HeapFull, Ref};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::{Index, IndexMut};

/// After so many discards, even a minor collection looks through every stack for code.
const DISCARDS_BETWEEN_SWEEPS: usize = 64;

#[derive(Clone, Default)]
pub struct CodeCache {
    /// `None` once it has been freed. A number is never used again.
    installed: IndexVec<CodeId, Option<Installed>>,
    discarded: Vec<CodeId>,
    /// How many of those the last sweep had to leave.
    spared: usize,
    pub(super) constants: Constants,
}

impl CodeCache {
    pub fn get(&self, code: CodeId) -> Option<&Installed> {
        self.installed[code].as_ref()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Installed> {
        self.since(0)
    }

    pub(super) fn ever_installed(&self) -> usize {
        self.installed.len()
    }

    /// The code that has been installed since there had been so many, and is still here.
    pub(super) fn since(&self, count: usize) -> impl DoubleEndedIterator<Item = &Installed> {
        self.installed.raw[count..].iter().flatten()
    }

    pub(super) fn add(&mut self, installed: Installed) -> CodeId {
        self.installed.push(Some(installed))
    }

    /// Keeps code from being entered again. Returns false if that had been done before.
    pub(super) fn discard(&mut self, code: CodeId) -> bool {
        let was_valid = std::mem::take(&mut self[code].valid);
        self.discarded.extend(was_valid.then_some(code));
        was_valid
    }

    pub(super) fn wants_sweep(&self, major: bool) -> bool {
        self.discarded.len() >= if major { 1 } else { self.spared + DISCARDS_BETWEEN_SWEEPS }
    }

    /// Frees the discarded code that has no frames, and returns it. A collection must follow at once.
    pub(super) fn sweep(&mut self, with_frames: &FxHashSet<CodeId>, heap: &mut Heap) -> Vec<CodeId> {
        let freed: Vec<_> = self.discarded.extract_if(.., |code| !with_frames.contains(code)).collect();
        self.spared = self.discarded.len();
        for installed in freed.iter().filter_map(|&code| self.installed[code].take()) {
            for &cell in &installed.compilation.cells {
                self.constants.release(cell, heap);
            }
        }
        freed
    }
}

impl Index<CodeId> for CodeCache {
    type Output = Installed;

    #[inline]
    fn index(&self, code: CodeId) -> &Installed {
        self.get(code).expect("code is kept while it is valid or has a frame")
    }
}

impl IndexMut<CodeId> for CodeCache {
    fn index_mut(&mut self, code: CodeId) -> &mut Installed {
        self.installed[code].as_mut().expect("code is kept while it is valid or has a frame")
    }
}

/// The root cells through which code reaches its constant objects, since those move.
#[derive(Clone, Default)]
pub(super) struct Constants {
    /// Lets compilations share a cell. It holds addresses, and so is good only while `collections` is the heap's count.
    by_object: FxHashMap<Ref, Cell>,
    collections: u64,
    users: FxHashMap<Cell, u32>,
    free: Vec<Cell>,
}

impl Constants {
    pub fn pin(&mut self, object: Ref, heap: &mut Heap) -> Result<Cell, HeapFull> {
        if std::mem::replace(&mut self.collections, heap.collections()) != heap.collections() {
            self.by_object.clear();
        }
        let cell = match self.by_object.get(&object).copied().or_else(|| self.free.pop()) {
            Some(cell) => cell,
            None => heap.allocate_root(object)?,
        };
        heap.set_root(cell, object);
        self.by_object.insert(object, cell);
        *self.users.entry(cell).or_default() += 1;
        Ok(cell)
    }

    fn release(&mut self, cell: Cell, heap: &mut Heap) {
        let users = self.users.get_mut(&cell).expect("the cell was pinned");
        *users -= 1;
        if *users == 0 {
            heap.set_root(cell, Ref::NULL);
            self.free.push(cell);
        }
    }
}

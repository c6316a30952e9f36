//! The root cells through which compiled code reaches its constant objects, since those move.

use crate::heap::{Cell, Heap, HeapFull, Ref};
use rustc_hash::FxHashMap;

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

    pub fn release(&mut self, cell: Cell, heap: &mut Heap) {
        let users = self.users.get_mut(&cell).expect("the cell was pinned");
        *users -= 1;
        if *users == 0 {
            heap.set_root(cell, Ref::NULL);
            self.free.push(cell);
        }
    }
}

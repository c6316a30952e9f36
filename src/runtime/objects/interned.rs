//! The table of interned strings. It is open-addressed, and the text itself lives only in the Java heap.
//!
//! A string that code names as a constant is *pinned*, in a root cell that the code reads. One that a program has only
//! passed to `String.intern` is weak, and leaves the table when nothing else holds it.

use crate::heap::{Cell, Heap, HeapFull, Ref};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Interned {
    /// A hash and a holder: [`FREE`], the address of a root cell, or [`WEAK`] plus an index into `weak`.
    slots: Vec<(u32, u32)>,
    count: usize,
    /// Null where the string has died.
    weak: Vec<Ref>,
    /// How many of those have been through a collection, and so are old.
    weak_old: usize,
}

const FREE: u32 = 0;
const WEAK: u32 = 1 << 31;

impl Interned {
    /// The slots that a search for `hash` passes, up to the first free one.
    fn probe(&self, hash: u32) -> impl Iterator<Item = usize> {
        let mask = self.slots.len().saturating_sub(1);
        let slots = (0..self.slots.len()).map(move |distance| ((hash as usize & mask) + distance) & mask);
        slots.take_while(|&slot| self.slots[slot].1 != FREE)
    }

    /// The strings that have this hash, each with its slot.
    pub fn with_hash(&self, hash: u32, heap: &Heap) -> impl Iterator<Item = (usize, Ref)> {
        self.probe(hash).filter(move |&slot| self.slots[slot].0 == hash).filter_map(|slot| {
            let holder = self.slots[slot].1;
            let string = holder.checked_sub(WEAK).map_or_else(|| heap.root(Cell(holder)), |it| self.weak[it as usize]);
            Some((slot, string.non_null()?))
        })
    }

    /// The root cell of the string in a slot, which gets one if it was weak.
    pub fn pin(&mut self, slot: usize, heap: &mut Heap) -> Result<Cell, HeapFull> {
        let holder = &mut self.slots[slot].1;
        if let Some(index) = holder.checked_sub(WEAK) {
            *holder = heap.allocate_root(self.weak[index as usize])?.0;
        }
        Ok(Cell(*holder))
    }

    pub fn add_pinned(&mut self, hash: u32, cell: Cell) {
        self.make_room();
        self.insert(hash, cell.0);
    }

    pub fn add_weak(&mut self, hash: u32, string: Ref) {
        self.make_room();
        self.insert_weak(hash, string);
    }

    /// Lets a collection update the weak strings that it can move.
    pub fn sweep<T>(&mut self, major: bool, collect: impl FnOnce(&mut [Ref]) -> T) -> T {
        let old = self.weak_old;
        self.weak_old = self.weak.len();
        collect(&mut self.weak[if major { 0 } else { old }..])
    }

    fn insert_weak(&mut self, hash: u32, string: Ref) {
        self.insert(hash, WEAK + self.weak.len() as u32);
        self.weak.push(string);
    }

    fn insert(&mut self, hash: u32, holder: u32) {
        let mask = self.slots.len() - 1;
        let slot = ((hash as usize & mask) + self.probe(hash).count()) & mask;
        self.slots[slot] = (hash, holder);
        self.count += 1;
    }

    /// Once the table is half full, builds it again without the dead.
    fn make_room(&mut self) {
        if self.count * 2 < self.slots.len() {
            return;
        }
        let living = self.count - self.weak.iter().filter(|string| string.is_null()).count();
        let slots = vec![(0, FREE); (3 * living).next_power_of_two().max(1024)];
        let old = std::mem::replace(self, Interned { slots, ..Interned::default() });
        for (hash, holder) in old.slots.into_iter().filter(|&(_, holder)| holder != FREE) {
            match holder.checked_sub(WEAK).map(|index| old.weak[index as usize]) {
                None => self.insert(hash, holder),
                Some(string) if !string.is_null() => self.insert_weak(hash, string),
                Some(_) => {}
            }
        }
    }
}

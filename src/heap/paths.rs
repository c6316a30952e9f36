//! Why an object is alive: a breadth-first search from the roots, which finds a shortest path to it.

use super::layout::*;
use super::{Heap, Ref};

/// The weakest kind of reference that a search goes through.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Strong,
    Soft,
    Weak,
}

/// An object on a path, and the offset of the reference to it in the object before. A root's own object has 0.
#[derive(Clone, Copy)]
pub struct Link {
    pub object: Ref,
    pub offset: u32,
}

/// A bit for each object that a search has yet to reach. A word that names no object is thereby passed over too.
struct Unreached(Vec<u64>);

impl Unreached {
    fn place(Ref(address): Ref) -> (usize, u64) {
        (address as usize / 512, 1 << (address / 8 % 64))
    }

    fn all(heap: &Heap) -> Unreached {
        let mut bits = vec![0; heap.books.old_top as usize / 512 + 1];
        for (index, bit) in heap.objects().map(Self::place) {
            bits[index] |= bit;
        }
        Unreached(bits)
    }

    fn take(&mut self, object: Ref) -> bool {
        let (index, bit) = Self::place(object);
        let word = self.0.get_mut(index).filter(|word| object.0.is_multiple_of(8) && **word & bit != 0);
        word.map(|word| *word &= !bit).is_some()
    }
}

impl Heap {
    /// The root cells, which hold statics, constants and the VM's own objects.
    pub fn root_cells(&self) -> impl Iterator<Item = super::Cell> + use<> {
        (ROOTS_START..self.books.roots_top).step_by(4).map(super::Cell)
    }

    /// A shortest path to `target` from any of `roots`. Of several, it is one from the root that comes first.
    pub fn shortest_path(&self, roots: &[Ref], target: Ref, strength: Strength) -> Option<Vec<Link>> {
        let mut unreached = Unreached::all(self);
        // Each object that has been reached, with the index of the one from which it was.
        let mut queue: Vec<(Link, u32)> = Vec::new();
        queue.extend(roots.iter().filter(|&&root| unreached.take(root)).map(|&object| (Link { object, offset: 0 }, 0)));
        let mut next = 0;
        while queue.get(next)?.0.object != target {
            let holder = queue[next].0.object;
            let mut follow = |offset| {
                let object = self.field_ref(holder, offset);
                if unreached.take(object) {
                    queue.push((Link { object, offset }, next as u32));
                }
            };
            match self.shape_of(holder) {
                shape::REFERENCE_ARRAY => (0..self.length(holder)).for_each(|it| follow(ELEMENTS_OFFSET + 4 * it)),
                shape::SOFT_REFERENCE if strength >= Strength::Soft => follow(self.books.referent_offset),
                shape::WEAK_REFERENCE if strength == Strength::Weak => follow(self.books.referent_offset),
                _ => {}
            }
            self.reference_offsets(self.record_of(holder)).for_each(follow);
            next += 1;
        }
        let back = |&(link, from): &(Link, u32)| (link.offset != 0).then(|| queue[from as usize]);
        let mut path: Vec<_> = std::iter::successors(Some(queue[next]), back).map(|(link, _)| link).collect();
        path.reverse();
        Some(path)
    }
}

//! A precise, generational, copying collector.
//!
//! Both kinds of collection are Cheney's algorithm: copy what the roots reach, then scan the copies for more. A minor
//! collection copies the nursery's survivors to the end of old space, and finds old-to-young references in the write
//! barrier's bitmap. A major one copies everything to a scratch block, giving each object the address that it will
//! have once the block is copied back to the start of old space. Objects move, so a missed root shows at once.

use super::layout::{class_record as record, *};
use super::memory::Memory;
use super::moves::Moves;
use super::{Books, FIRST_MAJOR_AT, Finalization, Heap, Ref};

/// Under stress, every this many collections is a major one.
const STRESS_MAJOR_PERIOD: u64 = 512;
const NURSERY_PER_BYTE_OF_WORK: u32 = 12;
/// Objects up to this size are copied with one move of this size. What lands past a copy's end is in free space.
pub(super) const SMALL_OBJECT: u32 = size_of::<[u64; 4]>() as u32;
/// Marks a class word that has been replaced by the object's new address.
const FORWARDED: u32 = 1;

/// Why a collection is asked for, which decides how much it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// The heap wanted one: minor, unless old space has grown enough.
    Routine,
    /// `System.gc()`.
    Full,
    /// An allocation of unknown size failed: everything is collected, and soft references are cleared.
    LastResort,
}

/// What a collection did.
#[derive(Clone, Copy, Debug)]
pub struct Collected {
    pub major: bool,
    /// The bytes allocated since the one before.
    pub allocated: u32,
    pub used_before: u32,
    pub used_after: u32,
    pub young_before: u32,
    /// The size of old space past which a routine collection is a major one, as it was before this one.
    pub major_at: u32,
}

impl Heap {
    /// Whether the next collection will move old objects too. If not, roots that the last one saw may be left out.
    pub fn next_is_major(&self, why: Collection) -> bool {
        why != Collection::Routine
            || self.old_used() > self.books.next_major_at
            || (self.books.stress && (self.books.collections + 1).is_multiple_of(STRESS_MAJOR_PERIOD))
    }

    /// Collects, and updates `roots` to the objects' new addresses. A root may appear more than once. Those in `weak`
    /// keep nothing alive, and become null if nothing else does.
    pub fn collect(&mut self, why: Collection, roots: &mut [Ref], weak: &mut [Ref]) -> Collected {
        let (used_before, major) = (self.used(), self.next_is_major(why));
        let (young_before, major_at) = (self.used_in(true), self.books.next_major_at);
        let allocated = used_before - self.books.survived;
        self.books.allocated += u64::from(allocated);
        self.books.collections += 1;
        self.books.statistics.generation(!major).collections += 1;
        for (young, used) in [true, false].map(|young| (young, self.used_in(young))) {
            let generation = self.books.statistics.generation(young);
            generation.peak = generation.peak.max(used);
        }
        self.find_new_finalizable_objects();
        if major {
            self.collect_all(roots, weak, why == Collection::LastResort);
            self.books.statistics.survived = self.old_used();
        } else {
            self.collect_nursery(roots, weak);
        }
        let nursery_top: u32 = self.get(NURSERY_TOP.0);
        self.memory.zero(NURSERY_START, nursery_top - NURSERY_START);
        self.set(NURSERY_TOP.0, NURSERY_START);
        self.set(COLLECTION_WANTED.0, 0u32);
        self.size_nursery();
        self.books.survived = self.used();
        self.finalization.unseen_from = self.finalization.unseen_from.and(Some(self.books.old_top));
        Collected { major, allocated, used_before, used_after: self.used(), young_before, major_at }
    }

    fn collect_nursery(&mut self, roots: &mut [Ref], weak: &mut [Ref]) {
        let old_top = self.books.old_top;
        let mut copier = Copier::<false>::new(self, Memory::reserve(0), old_top, false);
        copier.copy_remembered();
        copier.copy_reachable(roots, weak, &mut self.finalization);
        if let Some(moves) = &mut self.moves {
            copier.record(moves);
        }
        let top = copier.top;
        self.memory = copier.heap;
        self.grow_old_space(top);
        // Given longer, more objects die before they are copied, and what every collection must scan is scanned less
        // often. Each kind of work is weighed as so many bytes of copying.
        let scanned = (self.books.roots_top - ROOTS_START) / 4 + self.books.bitmap_ready / 16;
        let work = (top - old_top + scanned) as usize + 32 * roots.len() + self.finalization.living.len();
        let size = self.books.nursery_size;
        if work > (size / NURSERY_PER_BYTE_OF_WORK) as usize && size < self.books.largest_nursery {
            self.memory.zero(size, size);
            self.books.nursery_size = 2 * size;
        }
    }

    fn collect_all(&mut self, roots: &mut [Ref], weak: &mut [Ref], clear_soft: bool) {
        let scratch = Memory::reserve(self.used() + SMALL_OBJECT);
        let mut copier = Copier::<true>::new(self, scratch, OLD_START, clear_soft);
        copier.copy_reachable(roots, weak, &mut self.finalization);
        if let Some(moves) = &mut self.moves {
            copier.record(moves);
        }
        let Copier { heap, scratch, top, .. } = copier;
        self.memory = heap;
        let live = top - OLD_START;
        self.memory.slice_mut(OLD_START, live).copy_from_slice(scratch.slice(0, live));
        self.books.bitmap_ready = 0;
        self.grow_old_space(top);
        self.books.next_major_at = FIRST_MAJOR_AT.max(live.saturating_mul(2));
        self.books.emergency &= live + (64 << 10) > self.books.limit;
    }
}

struct Copier<const MAJOR: bool> {
    /// Taken from the heap for the while, so that its bounds can stay in registers.
    heap: Memory,
    books: Books,
    /// Where a major collection puts its copies.
    scratch: Memory,
    /// The address that the next copy gets.
    top: u32,
    /// The copies below this address have had their references updated.
    scanned: u32,
    clear_soft: bool,
    /// Copied `Reference` objects whose referents have not been looked at.
    discovered: Vec<u32>,
}

impl<const MAJOR: bool> Copier<MAJOR> {
    fn new(heap: &mut Heap, scratch: Memory, top: u32, clear_soft: bool) -> Self {
        let (books, heap) = (heap.books.clone(), std::mem::replace(&mut heap.memory, Memory::reserve(0)));
        Copier { heap, books, scratch, top, scanned: top, clear_soft, discovered: Vec::new() }
    }

    #[inline(always)]
    fn read_copy(&self, address: u32) -> u32 {
        if MAJOR { self.scratch.get(address - OLD_START) } else { self.heap.get(address) }
    }

    #[inline(always)]
    fn write_copy<T: super::Scalar>(&mut self, address: u32, value: T) {
        if MAJOR { self.scratch.set(address - OLD_START, value) } else { self.heap.set(address, value) }
    }

    #[inline(always)]
    fn moves(object: u32) -> bool {
        if MAJOR { object != 0 } else { Ref(object).is_young() }
    }

    /// The size of an original, whose class word may have been overwritten.
    #[inline(always)]
    fn size_of(&self, object: u32, class: u32) -> u32 {
        let size = self.heap.get(class + record::SIZE);
        let is_array = self.heap.get::<u32>(class + record::SHAPE) >= shape::PRIMITIVE_ARRAY;
        if is_array { array_size(self.heap.get(object + LENGTH_OFFSET), size) as u32 } else { size }
    }

    /// The new address of an object that moves, which is copied if it has not been yet.
    #[inline(always)]
    fn forward(&mut self, object: u32) -> u32 {
        let class: u32 = self.heap.get(object + CLASS_OFFSET);
        if class & FORWARDED != 0 {
            return class - FORWARDED;
        }
        assert!(class >= RECORDS_START, "the collector was given a stale reference");
        let (size, copy) = (self.size_of(object, class), self.top);
        self.top += size;
        if size <= SMALL_OBJECT {
            self.write_copy(copy, self.heap.get::<[u64; 4]>(object));
        } else if MAJOR {
            self.scratch.slice_mut(copy - OLD_START, size).copy_from_slice(self.heap.slice(object, size));
        } else {
            self.heap.copy(object, copy, size);
        }
        self.heap.set(object + CLASS_OFFSET, copy + FORWARDED);
        copy
    }

    /// Updates a reference outside the copies: a root cell, or a field in old space.
    #[inline(always)]
    fn update_in_place(&mut self, address: u32) {
        let object = self.heap.get(address);
        if Self::moves(object) {
            let copy = self.forward(object);
            self.heap.set(address, copy);
        }
    }

    #[inline(always)]
    fn update_in_copy(&mut self, address: u32) {
        let object = self.read_copy(address);
        if Self::moves(object) {
            let copy = self.forward(object);
            self.write_copy(address, copy);
        }
    }

    fn copy_remembered(&mut self) {
        for word in (OLD_BITMAP..OLD_BITMAP + self.books.bitmap_ready).step_by(8) {
            let mut bits: u64 = self.heap.get(word);
            if bits != 0 {
                self.heap.set(word, 0u64);
                while bits != 0 {
                    self.update_in_place(((word - BITMAP_START) << 5) + 4 * bits.trailing_zeros());
                    bits &= bits - 1;
                }
            }
        }
    }

    fn copy_reachable(&mut self, roots: &mut [Ref], weak: &mut [Ref], finalization: &mut Finalization) {
        for cell in (ROOTS_START..self.books.roots_top).step_by(4) {
            self.update_in_place(cell);
        }
        self.copy_from(roots);
        self.copy_from(&mut finalization.due);
        self.clear_dead_referents();

        let Finalization { living, due, .. } = finalization;
        let already_due = due.len();
        due.extend(living.extract_if(.., |object| self.survivor(*object).map(|moved| *object = moved).is_none()));
        self.copy_from(&mut due[already_due..]);
        self.clear_dead_referents();
        for object in weak {
            *object = self.survivor(*object).unwrap_or(Ref::NULL);
        }
    }

    /// Copies these objects, and then all that the copies so far can reach.
    fn copy_from(&mut self, roots: &mut [Ref]) {
        for root in roots.iter_mut().filter(|root| Self::moves(root.0)) {
            root.0 = self.forward(root.0);
        }
        let mut next = self.scanned;
        while next < self.top {
            next += self.scan(next);
        }
        self.scanned = next;
    }

    /// Where an object is now, unless nothing has reached it.
    fn survivor(&self, object: Ref) -> Option<Ref> {
        if !Self::moves(object.0) {
            return Some(object);
        }
        let class: u32 = self.heap.get(object.at(CLASS_OFFSET));
        (class & FORWARDED != 0).then(|| Ref(class - FORWARDED))
    }

    /// Once all is copied, walks the spaces that are being emptied. What has no forwarding pointer there is dead.
    #[cold]
    fn record(&self, moves: &mut Moves) {
        let first_copy = if MAJOR { OLD_START } else { self.books.old_top };
        moves.note_copies(first_copy, self.top);
        for mut rest in [first_copy..self.books.old_top, NURSERY_START..self.heap.get(NURSERY_TOP.0)] {
            while !rest.is_empty() {
                let (object, copy) = (Ref(rest.start), self.survivor(Ref(rest.start)));
                let class = match copy {
                    Some(copy) => self.read_copy(copy.at(CLASS_OFFSET)),
                    None => self.heap.get(object.at(CLASS_OFFSET)),
                };
                let size = self.size_of(object.0, class);
                moves.note(self.heap.get::<u32>(class + record::ID) as usize, object, size, copy);
                rest.start += size;
            }
        }
    }

    /// Updates the references in one copy, and returns its size.
    #[inline(always)]
    fn scan(&mut self, copy: u32) -> u32 {
        let class = self.read_copy(copy + CLASS_OFFSET);
        let size = self.heap.get(class + record::SIZE);
        match self.heap.get(class + record::SHAPE) {
            shape::INSTANCE => {}
            shape::PRIMITIVE_ARRAY => return array_size(self.read_copy(copy + LENGTH_OFFSET), size) as u32,
            shape::REFERENCE_ARRAY => {
                let length = self.read_copy(copy + LENGTH_OFFSET);
                for index in 0..length {
                    self.update_in_copy(copy + ELEMENTS_OFFSET + 4 * index);
                }
                return array_size(length, size) as u32;
            }
            shape::SOFT_REFERENCE if !self.clear_soft => self.update_in_copy(copy + self.books.referent_offset),
            _ => self.discovered.push(copy),
        }
        let mut map: u32 = self.heap.get(class + record::REFERENCE_MAP);
        loop {
            match self.heap.get::<u32>(map) {
                0 => return size,
                offset => self.update_in_copy(copy + offset),
            }
            map += 4;
        }
    }

    /// Clears each reference whose referent nothing else reached, and puts it on the pending list.
    fn clear_dead_referents(&mut self) {
        for reference in std::mem::take(&mut self.discovered) {
            let field = reference + self.books.referent_offset;
            if let Some(referent) = self.survivor(Ref(self.read_copy(field))) {
                self.write_copy(field, referent.0);
            } else {
                self.write_copy(field, 0u32);
                self.write_copy(reference + self.books.discovered_offset, self.heap.get::<u32>(PENDING_REFERENCES.0));
                self.heap.set(PENDING_REFERENCES.0, reference);
            }
        }
    }
}

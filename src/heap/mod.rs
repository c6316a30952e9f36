//! Objects and the collector.
//!
//! The heap is one block of bytes, and a reference is an offset into it. That makes a VM's state plain data, the
//! same on a 32-bit and a 64-bit host, and lets the interpreter and emitted wasm allocate, dispatch and test types
//! without asking Rust. [`layout`] says where everything is.
//!
//! Allocation never collects. When the nursery is full it takes old space and raises a flag, and the engine collects
//! at its next safepoint. So Rust code may hold a [`Ref`] for the length of one operation, and needs no handles.

mod arena;
mod collector;
mod fast_paths;
mod finalization;
mod image;
pub mod layout;
mod memory;
mod objects;
mod statistics;
#[cfg(test)]
mod tests;
mod value;

pub use arena::{Arena, Window};
pub use collector::{Collected, Collection};
pub use fast_paths::FastPaths;
pub use memory::{Scalar, keep_slack};
pub use statistics::{Generation, Statistics};
pub use value::{Cell, Ref, Value};

use finalization::Finalization;
use layout::*;
use memory::Memory;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// There is no room within the heap's limit, at least before a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeapFull;

/// The heap's limit unless `-Xmx` gives another.
pub const DEFAULT_LIMIT: u32 = 256 << 20;
/// The largest limit: what the write barrier's bitmap can cover.
pub const MAX_LIMIT: u32 = 1 << 30;
/// Room past the limit in which an `OutOfMemoryError` can be built and reported.
const EMERGENCY_RESERVE: u32 = 512 << 10;
/// Room past that, which only [`Heap::with_overdraft`] can use.
const OVERDRAFT: u32 = 1 << 20;
/// The nursery starts small enough to stay in the processor's cache, and grows only if much of it survives.
const FIRST_NURSERY_SIZE: u32 = 2 << 20;
const GROWN_NURSERY_SIZE: u32 = 32 << 20;
/// Old space may grow to this size before its first major collection.
const FIRST_MAJOR_AT: u32 = 32 << 20;

/// The Java heap, the fixed area and the off-heap arena of one VM.
pub struct Heap {
    memory: Memory,
    books: Books,
    finalization: Finalization,
    /// Whether `memory` holds only the parts in use, end to end: see [`Heap::park`].
    parked: bool,
    pub arena: Arena,
}

/// What the heap knows besides its bytes.
#[derive(Clone, Serialize, Deserialize)]
struct Books {
    limit: u32,
    /// The bytes of all objects that were made before the last collection.
    allocated: u64,
    roots_top: u32,
    records_top: u32,
    old_top: u32,
    /// How far the nursery has grown, and is kept zeroed.
    nursery_size: u32,
    /// How far it may grow.
    largest_nursery: u32,
    /// Where it ends for now, which is sooner when the heap is nearly full.
    nursery_end: u32,
    /// How many bytes of the bitmap have been cleared for use.
    bitmap_ready: u32,
    /// How much was in use after the last collection.
    survived: u32,
    next_major_at: u32,
    emergency: bool,
    overdraft: u32,
    stress: bool,
    collections: u64,
    statistics: Statistics,
    referent_offset: u32,
    discovered_offset: u32,
}

impl Default for Heap {
    fn default() -> Self {
        Heap::new(DEFAULT_LIMIT)
    }
}

impl Heap {
    pub fn new(limit: u32) -> Heap {
        let limit = limit.min(MAX_LIMIT);
        let books = Books {
            limit,
            allocated: 0,
            roots_top: PENDING_REFERENCES.0 + 4,
            records_top: RECORDS_START + CONTROL_SIZE,
            old_top: OLD_START,
            nursery_size: FIRST_NURSERY_SIZE,
            largest_nursery: GROWN_NURSERY_SIZE,
            nursery_end: FIRST_NURSERY_SIZE,
            bitmap_ready: 0,
            survived: 0,
            next_major_at: FIRST_MAJOR_AT,
            emergency: false,
            overdraft: 0,
            stress: false,
            collections: 0,
            statistics: Statistics::default(),
            referent_offset: 0,
            discovered_offset: 0,
        };
        let (memory, finalization) = (Memory::reserve(reservation(limit)), Finalization::default());
        let mut heap = Heap { memory, books, finalization, parked: false, arena: Arena::default() };
        heap.memory.zero(0, FIRST_NURSERY_SIZE);
        heap.memory.zero(ROOTS_START, 4);
        heap.memory.zero(RECORDS_START, CONTROL_SIZE);
        heap.set(NURSERY_TOP.0, NURSERY_START);
        heap.size_nursery();
        heap
    }

    /// The host address of byte 0. It changes only in `clone`, `set_limit` and `unpark`.
    #[inline(always)]
    pub fn base(&self) -> *mut u8 {
        self.memory.base()
    }

    /// The end of all addresses.
    pub fn end(&self) -> u32 {
        self.memory.len()
    }

    /// Reads a scalar at any address.
    #[inline(always)]
    pub fn get<T: Scalar>(&self, address: u32) -> T {
        self.memory.get(address)
    }

    /// Writes a scalar at any address. A reference in an object must go through [`Heap::set_ref`].
    #[inline(always)]
    pub fn set<T: Scalar>(&mut self, address: u32, value: T) {
        self.memory.set(address, value);
    }

    #[inline(always)]
    pub fn get_ref(&self, address: u32) -> Ref {
        Ref(self.get(address))
    }

    /// Writes a reference into an object or a root cell, with the write barrier.
    #[inline(always)]
    pub fn set_ref(&mut self, address: u32, value: Ref) {
        self.set(address, value.0);
        if address >= OLD_START && value.is_young() {
            self.remember(address);
        }
    }

    #[inline(always)]
    fn remember(&mut self, address: u32) {
        let byte = BITMAP_START + (address >> 5);
        self.set(byte, self.get::<u8>(byte) | 1 << ((address >> 2) & 7));
    }

    #[inline]
    pub fn bytes(&self, address: u32, length: u32) -> &[u8] {
        self.memory.slice(address, length)
    }

    #[inline]
    pub fn bytes_mut(&mut self, address: u32, length: u32) -> &mut [u8] {
        self.memory.slice_mut(address, length)
    }

    /// Copies bytes that hold no references. The ranges may overlap.
    #[inline]
    pub fn copy_bytes(&mut self, from: u32, to: u32, length: u32) {
        self.memory.copy(from, to, length);
    }

    /// Copies `count` references, with the write barrier. The ranges may overlap.
    #[inline]
    pub fn copy_refs(&mut self, from: u32, to: u32, count: u32) {
        self.memory.copy(from, to, count * 4);
        if to >= OLD_START {
            self.remember_all(to..to + count * 4);
        }
    }

    /// Has the next collection look at each of these references. That is far quicker than finding the young ones now,
    /// and a list that is shifted again and again is looked at only once.
    fn remember_all(&mut self, addresses: Range<u32>) {
        /// What a byte of the bitmap covers.
        const SPAN: u32 = 32;
        let first = addresses.start.next_multiple_of(SPAN).min(addresses.end);
        let end = (addresses.end / SPAN * SPAN).max(first);
        for address in (addresses.start..first).step_by(4).chain((end..addresses.end).step_by(4)) {
            self.remember(address);
        }
        self.bytes_mut(BITMAP_START + first / SPAN, (end - first) / SPAN).fill(u8::MAX);
    }

    /// Takes zeroed, 8-aligned bytes of the fixed area, for good. They must not hold references.
    pub fn allocate_fixed(&mut self, size: u32) -> Result<Cell, HeapFull> {
        let start = self.books.records_top;
        let size = size.checked_next_multiple_of(8).filter(|&size| size <= FIXED_END - start).ok_or(HeapFull)?;
        self.books.records_top += size;
        self.memory.zero(start, size);
        Ok(Cell(start))
    }

    /// Copies words into the fixed area, with a zero after them.
    pub fn allocate_table(&mut self, words: &[u32]) -> Result<Cell, HeapFull> {
        let table = self.allocate_fixed(4 * (words.len() as u32 + 1))?;
        for (index, &word) in (0..).zip(words) {
            self.set(table.at(4 * index), word);
        }
        Ok(table)
    }

    /// Takes a root cell: a reference at a fixed address, which the collector keeps alive and up to date.
    pub fn allocate_root(&mut self, value: Ref) -> Result<Cell, HeapFull> {
        let cell = self.books.roots_top;
        if cell == RECORDS_START {
            return Err(HeapFull);
        }
        self.books.roots_top += 4;
        self.set(cell, value.0);
        Ok(Cell(cell))
    }

    /// The object in a root cell.
    #[inline(always)]
    pub fn root(&self, cell: Cell) -> Ref {
        self.get_ref(cell.0)
    }

    #[inline(always)]
    pub fn set_root(&mut self, cell: Cell, value: Ref) {
        self.set(cell.0, value.0);
    }

    /// Whether the fixed area is so full that no more classes should be defined; the rest is for running them.
    pub fn fixed_area_is_low(&self) -> bool {
        FIXED_END - self.books.records_top < 4 << 20 || RECORDS_START - self.books.roots_top < 256 << 10
    }

    /// Whether so many bytes can be allocated with no slow path.
    pub fn fits_in_nursery(&self, size: u64) -> bool {
        size <= LARGE_OBJECT.into() && self.get::<u32>(NURSERY_TOP.0) + size as u32 <= self.get(NURSERY_LIMIT.0)
    }

    /// Whether so many bytes can be allocated within the heap's limit.
    pub fn has_room_for(&self, size: u64) -> bool {
        u64::from(self.used()) + size <= self.allowance().into()
    }

    /// Takes `size` zeroed bytes (a multiple of 8) for an object of the class with that record.
    #[inline(always)]
    fn allocate(&mut self, record: Cell, size: u32) -> Result<Ref, HeapFull> {
        if size <= LARGE_OBJECT
            && let Some(object) = self.bump(record, size)
        {
            return Ok(object);
        }
        let object = self.allocate_slowly(size)?;
        self.set(object + CLASS_OFFSET, record.0);
        Ok(Ref(object))
    }

    #[cold]
    fn allocate_slowly(&mut self, size: u32) -> Result<u32, HeapFull> {
        let top: u32 = self.get(NURSERY_TOP.0);
        if !self.has_room_for(size.into()) {
            return Err(HeapFull);
        }
        if self.books.stress && size <= LARGE_OBJECT && top + size <= self.books.nursery_end {
            self.set(NURSERY_TOP.0, top + size);
            self.set(COLLECTION_WANTED.0, 1u32);
            return Ok(top);
        }
        let object = self.books.old_top;
        self.memory.zero(object, size);
        self.grow_old_space(object + size);
        self.size_nursery();
        if size <= LARGE_OBJECT || self.books.stress || self.old_used() > self.books.next_major_at {
            self.set(COLLECTION_WANTED.0, 1u32);
        }
        Ok(object)
    }

    fn grow_old_space(&mut self, top: u32) {
        self.books.old_top = top;
        let needed = (top - OLD_START).div_ceil(256) * 8;
        if needed > self.books.bitmap_ready {
            self.memory.zero(OLD_BITMAP + self.books.bitmap_ready, needed - self.books.bitmap_ready);
            self.books.bitmap_ready = needed;
        }
    }

    /// Shortens the nursery to what the limit leaves, so that inline allocation needs no second test.
    fn size_nursery(&mut self) {
        let room = self.allowance().saturating_sub(self.old_used());
        self.books.nursery_end = self.books.nursery_size.min(NURSERY_START + room);
        self.set(NURSERY_LIMIT.0, if self.books.stress { 0 } else { self.books.nursery_end });
    }

    fn allowance(&self) -> u32 {
        self.books.limit + self.books.overdraft + if self.books.emergency { EMERGENCY_RESERVE } else { 0 }
    }

    fn old_used(&self) -> u32 {
        self.books.old_top - OLD_START
    }

    /// Bytes taken by objects, dead or alive.
    pub fn used(&self) -> u32 {
        self.old_used() + (self.get::<u32>(NURSERY_TOP.0) - NURSERY_START)
    }

    /// The bytes of all objects that have ever been made.
    pub fn allocated(&self) -> u64 {
        self.books.allocated + u64::from(self.allocated_since_collection())
    }

    pub fn allocated_since_collection(&self) -> u32 {
        self.used() - self.books.survived
    }

    /// The part of [`Self::used`] which is in the nursery, or else in old space.
    pub fn used_in(&self, young: bool) -> u32 {
        if young { self.used() - self.old_used() } else { self.old_used() }
    }

    /// Bytes of the fixed area that records take, and how many they may.
    pub fn fixed_usage(&self) -> (u32, u32) {
        (self.books.records_top - RECORDS_START, FIXED_END - RECORDS_START)
    }

    pub fn steps_of_collections(&self) -> u64 {
        self.books.statistics.steps()
    }

    pub fn statistics(&mut self) -> &mut Statistics {
        &mut self.books.statistics
    }

    /// Whether an object could start at this address.
    pub fn is_allocated(&self, Ref(address): Ref) -> bool {
        let spaces = [NURSERY_START..self.get(NURSERY_TOP.0), OLD_START..self.books.old_top];
        address.is_multiple_of(8) && spaces.iter().any(|space| space.contains(&address))
    }

    /// Whether a record could start at this address.
    pub fn is_in_records(&self, Cell(address): Cell) -> bool {
        (RECORDS_START..self.books.records_top).contains(&address)
    }

    pub fn limit(&self) -> u32 {
        self.books.limit
    }

    /// What `Runtime.totalMemory` reports: the size that the heap may reach before it is next collected whole.
    pub fn committed(&self) -> u32 {
        (self.books.next_major_at + self.books.nursery_size).min(self.books.limit).max(self.used())
    }

    /// How many collections there have been.
    pub fn collections(&self) -> u64 {
        self.books.collections
    }

    /// Whether the engine should collect at its next safepoint.
    #[inline(always)]
    pub fn wants_collection(&self) -> bool {
        self.get::<u32>(COLLECTION_WANTED.0) != 0
    }

    /// With stress on, inline allocation always fails and every allocation asks for a collection.
    pub fn set_stress(&mut self, stress: bool) {
        self.books.stress = stress;
        self.size_nursery();
    }

    pub fn is_stressed(&self) -> bool {
        self.books.stress
    }

    /// Lets allocation pass the limit a little, until a collection finds room again. False if it already may.
    pub fn open_emergency_reserve(&mut self) -> bool {
        let was_closed = !std::mem::replace(&mut self.books.emergency, true);
        self.size_nursery();
        was_closed
    }

    /// Lets `allocate` pass the limit, and the emergency reserve too. What it takes counts against later allocations.
    pub fn with_overdraft<T>(&mut self, allocate: impl FnOnce(&mut Heap) -> T) -> T {
        self.books.overdraft = OVERDRAFT;
        self.size_nursery();
        let outcome = allocate(self);
        self.books.overdraft = 0;
        self.size_nursery();
        outcome
    }

    pub fn nursery_size(&self) -> u32 {
        self.books.nursery_size
    }

    /// Applies `-Xmn`: the nursery keeps this size from now on.
    pub fn fix_nursery_size(&mut self, size: u32) {
        let size = size.min(NURSERY_END) & !7;
        self.memory.zero(self.books.nursery_size, size.saturating_sub(self.books.nursery_size));
        (self.books.nursery_size, self.books.largest_nursery) = (size, size);
        self.size_nursery();
    }

    /// Tells the collector where `java.lang.ref.Reference` keeps its two special fields.
    pub fn set_reference_layout(&mut self, referent_offset: u32, discovered_offset: u32) {
        self.books.referent_offset = referent_offset;
        self.books.discovered_offset = discovered_offset;
    }
}

fn reservation(limit: u32) -> u32 {
    OLD_START + limit + EMERGENCY_RESERVE + OVERDRAFT + collector::SMALL_OBJECT
}

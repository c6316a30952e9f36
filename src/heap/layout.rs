//! Where everything is. The interpreter and emitted wasm rely on these numbers.
//!
//! ```text
//! 0         64 MB         72 MB                           128 MB       168 MB
//! | nursery | root cells  | records, statics, counters    | bitmap     | old space ...
//!           |<------------------ fixed area ------------->|
//! ```

use super::Cell;

/// Nothing lives below this, so that 0 can be null.
pub const NURSERY_START: u32 = 64;
/// Larger objects start life in old space, since copying them costs more than it frees.
pub const LARGE_OBJECT: u32 = 256 << 10;
/// `-Xmn` may take the nursery this far.
pub const NURSERY_END: u32 = 64 << 20;
/// Root cells are scanned whole at each collection, so a store into one needs no barrier.
pub const ROOTS_START: u32 = NURSERY_END;
pub const RECORDS_START: u32 = 72 << 20;
pub const FIXED_END: u32 = 128 << 20;
/// The write barrier, after storing `value` at `address`:
/// `if address >= OLD_START && value != 0 && value < NURSERY_END`, set bit `(address >> 2) & 7` of the byte at
/// `BITMAP_START + (address >> 5)`. Setting the bit for any other reference stored in old space is harmless.
pub const BITMAP_START: u32 = FIXED_END;
pub const OLD_START: u32 = 168 << 20;
/// The part of the bitmap that covers old space.
pub(super) const OLD_BITMAP: u32 = BITMAP_START + (OLD_START >> 5);

/// The next free byte of the nursery, which is kept zeroed. To allocate inline: if `top + size <= limit`, advance
/// the top and store the class record. Anything allocated otherwise may be in old space, and needs barriers.
pub const NURSERY_TOP: Cell = Cell(RECORDS_START);
pub const NURSERY_LIMIT: Cell = Cell(RECORDS_START + 4);
/// Nonzero when the engine should collect.
pub const COLLECTION_WANTED: Cell = Cell(RECORDS_START + 8);
/// The thin lock word of the running thread: see [`lock`].
pub const CURRENT_LOCK_WORD: Cell = Cell(RECORDS_START + 12);
/// The address of the root cell that holds the running thread's `java.lang.Thread`.
pub const CURRENT_THREAD_CELL: Cell = Cell(RECORDS_START + 16);
pub(super) const CONTROL_SIZE: u32 = 64;
/// The head of the list of cleared references, for the reference handler thread.
pub const PENDING_REFERENCES: Cell = Cell(ROOTS_START);

/// An object starts with the address of its class record,
pub const CLASS_OFFSET: u32 = 0;
/// and its lock word. Objects are aligned to 8 bytes.
pub const LOCK_OFFSET: u32 = 4;
pub const HEADER_SIZE: u32 = 8;
pub const LENGTH_OFFSET: u32 = 8;
pub const ELEMENTS_OFFSET: u32 = 16;

/// The size of an array whose elements take `1 << shift` bytes each.
#[inline(always)]
pub fn array_size(length: u32, shift: u32) -> u64 {
    (u64::from(ELEMENTS_OFFSET) + (u64::from(length) << shift) + 7) & !7
}

/// The lock word.
///
/// ```text
/// hash:30            00    unlocked (hash 0: none yet)
/// thread:24 depth:6  01    thin lock, held depth + 1 times, no hash
/// monitor:30         10    inflated; the monitor keeps the hash
/// ```
///
/// To lock inline: if the word is 0, store `CURRENT_LOCK_WORD`. To unlock: if it equals that, store 0.
pub mod lock {
    pub const TAG_MASK: u32 = 3;
    pub const UNLOCKED: u32 = 0;
    pub const THIN: u32 = 1;
    pub const INFLATED: u32 = 2;
    pub const PAYLOAD_SHIFT: u32 = 2;
    pub const DEPTH_ONE: u32 = 4;
    pub const DEPTH_MASK: u32 = 0xfc;
    pub const OWNER_SHIFT: u32 = 8;
}

/// Offsets in a class record. Each is a `u32`.
///
/// `sub` is a subtype of `sup` if `sub[sup[CHECK_OFFSET]] == sup`. If not, and that offset is not `CHECK_CACHE`, it
/// is no subtype; otherwise the runtime must be asked.
pub mod class_record {
    pub const ID: u32 = 0;
    /// Bytes in an instance, header included; for an array class, the log2 of an element's size.
    pub const SIZE: u32 = 4;
    /// One of [`super::shape`].
    pub const SHAPE: u32 = 8;
    /// For an array of references, the record of the element class; otherwise 0.
    pub const ELEMENT: u32 = 12;
    /// The address of the root cell that holds the `java.lang.Class`, which always exists.
    pub const MIRROR_CELL: u32 = 16;
    pub const CHECK_OFFSET: u32 = 20;
    /// The last interface (or deep class) that this class was found to be a subtype of.
    pub const CHECK_CACHE: u32 = 24;
    /// The address of a zero-terminated list of the offsets of reference fields.
    pub const REFERENCE_MAP: u32 = 28;
    /// The records of the superclasses, `Object` first.
    pub const DISPLAY: u32 = 32;
    pub const DISPLAY_LENGTH: u32 = 8;
    /// The address of a list of pairs, ended by a 0: an interface's record, and the address of a table of method
    /// records, indexed as that interface's methods are.
    pub const ITABLE: u32 = 64;
    /// Nonzero once the class is initialised.
    pub const INITIALIZED: u32 = 68;
    /// Nonzero if instances have a `finalize` method to run.
    pub const FINALIZABLE: u32 = 72;
    /// The addresses of method records, by vtable index.
    pub const VTABLE: u32 = 76;
}

/// Offsets in a method record.
pub mod method_record {
    pub const ID: u32 = 0;
    pub const INVOCATIONS: u32 = 4;
    /// The rest, zero at first, belongs to the engine.
    pub const ENGINE: u32 = 8;
    pub const SIZE: u32 = 40;
}

/// How the collector treats an object.
pub mod shape {
    pub const INSTANCE: u32 = 0;
    pub const SOFT_REFERENCE: u32 = 1;
    /// Phantom references too.
    pub const WEAK_REFERENCE: u32 = 2;
    pub const PRIMITIVE_ARRAY: u32 = 3;
    pub const REFERENCE_ARRAY: u32 = 4;
}

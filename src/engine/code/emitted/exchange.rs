//! The memory that emitted code shares with the engine.

#![allow(unsafe_code)]

use crate::compiler::wasm::abi::exchange::SIZE;
use crate::heap::Scalar;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

/// Emitted code writes these words while the engine holds a reference to them, so they are of a type that allows that.
/// A clone is the same memory, and never leaves the thread.
#[derive(Clone)]
pub struct Exchange(Arc<[AtomicU64]>);

impl Exchange {
    pub(super) fn new() -> Exchange {
        // SAFETY: this runs only as wasm, where memory always holds some defined value. Few runs reach most of the
        // records' pages, so they are left untouched. A word that was never written may be copied, but is not used.
        Exchange(unsafe { Arc::new_uninit_slice(SIZE as usize / 8).assume_init() })
    }

    #[inline(always)]
    pub fn offset_of(&self, address: u32) -> u32 {
        address - self.address()
    }

    /// In wasm's linear memory.
    #[inline(always)]
    pub fn address(&self) -> u32 {
        self.0.as_ptr().expose_provenance() as u32
    }

    #[inline(always)]
    pub fn pointer<T>(&self, offset: u32) -> *mut T {
        assert!(offset as usize <= SIZE as usize - size_of::<T>());
        self.0.as_ptr().cast_mut().wrapping_byte_add(offset as usize).cast()
    }

    #[inline(always)]
    pub fn get<T: Scalar>(&self, offset: u32) -> T {
        // SAFETY: the pointer is inside the block, and any bytes are a valid `T`.
        unsafe { self.pointer::<T>(offset).read_unaligned() }
    }

    #[inline(always)]
    pub fn set<T: Scalar>(&self, offset: u32, value: T) {
        // SAFETY: the pointer is inside the block, whose words may be written through a shared reference.
        unsafe { self.pointer::<T>(offset).write_unaligned(value) }
    }
}

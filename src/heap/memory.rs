//! The block of bytes under the heap: reserved at once, touched only as it is used, and bounds-checked.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ptr::NonNull;

mod sealed {
    pub trait AnyBitPattern {}
}

/// A number that can be read from any bytes.
pub trait Scalar: Copy + sealed::AnyBitPattern {}

macro_rules! scalars {
    ($($type:ty)*) => {$(
        impl sealed::AnyBitPattern for $type {}
        impl Scalar for $type {}
    )*};
}
scalars!(u8 i8 u16 i16 u32 i32 u64 i64 u128 f32 f64 [u64; 4]);

/// Makes wasm's linear memory grow in a few large steps. Each step takes time for every emitted module, and makes the
/// browser collect. The allocator takes only what it needs at the moment, but keeps what it has once been given.
#[inline]
pub fn keep_slack() {
    #[cfg(target_arch = "wasm32")]
    {
        const SLACK: usize = 48 << 20;
        thread_local!(static PAGES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
        if PAGES.get() != std::arch::wasm32::memory_size(0) {
            let mut slack = Vec::<u8>::new();
            // If there is not this much left, the small steps will have to do.
            let _ = slack.try_reserve_exact(SLACK);
            drop(std::hint::black_box(slack));
            PAGES.set(std::arch::wasm32::memory_size(0));
        }
    }
}

pub(super) struct Memory {
    base: NonNull<u8>,
    len: u32,
}

// SAFETY: a `Memory` owns its block as a `Box<[u8]>` would, and writes only through `&mut self`.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    /// The contents are arbitrary: the heap zeroes each part as it takes it into use.
    pub fn reserve(len: u32) -> Memory {
        let layout = Memory::layout(len);
        // SAFETY: the size is not zero. Natively, zeroed pages come from the system untouched. Wasm's allocator would
        // write every zero, and there linear memory always holds some defined value.
        let base =
            unsafe { if cfg!(target_family = "wasm") { alloc::alloc(layout) } else { alloc::alloc_zeroed(layout) } };
        keep_slack();
        Memory { base: NonNull::new(base).unwrap_or_else(|| alloc::handle_alloc_error(layout)), len }
    }

    fn layout(len: u32) -> Layout {
        Layout::from_size_align(len.max(8) as usize, 8).expect("a heap is smaller than 2 GB")
    }

    #[inline(always)]
    pub fn base(&self) -> *mut u8 {
        self.base.as_ptr()
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.len
    }

    #[inline(always)]
    fn checked(&self, address: u32, length: u32) -> *mut u8 {
        if u64::from(address) + u64::from(length) > u64::from(self.len) {
            outside(address);
        }
        // SAFETY: the range was just found to be inside the block.
        unsafe { self.base().add(address as usize) }
    }

    #[inline(always)]
    pub fn get<T: Scalar>(&self, address: u32) -> T {
        // SAFETY: the range is checked, and any bytes are a valid `T`.
        unsafe { self.checked(address, size_of::<T>() as u32).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn set<T: Scalar>(&mut self, address: u32, value: T) {
        // SAFETY: the range is checked, and `&mut self` is exclusive.
        unsafe { self.checked(address, size_of::<T>() as u32).cast::<T>().write_unaligned(value) }
    }

    #[inline(always)]
    pub fn slice(&self, address: u32, length: u32) -> &[u8] {
        // SAFETY: the range is checked, and the slice borrows `self`.
        unsafe { std::slice::from_raw_parts(self.checked(address, length), length as usize) }
    }

    #[inline(always)]
    pub fn slice_mut(&mut self, address: u32, length: u32) -> &mut [u8] {
        // SAFETY: the range is checked, and the slice borrows `self` exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.checked(address, length), length as usize) }
    }

    #[inline(always)]
    pub fn copy(&mut self, from: u32, to: u32, length: u32) {
        // Browsers leave wasm to copy memory, which takes longer than a short string's bytes do.
        match length {
            0 => {}
            1 => self.copy_ends::<u8>(from, to, length),
            2..4 => self.copy_ends::<u16>(from, to, length),
            4..8 => self.copy_ends::<u32>(from, to, length),
            8..16 => self.copy_ends::<u64>(from, to, length),
            16..=32 => self.copy_ends::<u128>(from, to, length),
            // SAFETY: both ranges are checked, and `copy` allows them to overlap.
            _ => unsafe { std::ptr::copy(self.checked(from, length), self.checked(to, length), length as usize) },
        }
    }

    /// Copies between one and two `T`s' worth of bytes, as a first and a last `T` that may overlap.
    #[inline(always)]
    fn copy_ends<T: Scalar>(&mut self, from: u32, to: u32, length: u32) {
        let last = length - size_of::<T>() as u32;
        let ends: [T; 2] = [self.get(from), self.get(from + last)];
        self.set(to, ends[0]);
        self.set(to + last, ends[1]);
    }

    #[inline]
    pub fn zero(&mut self, address: u32, length: u32) {
        self.slice_mut(address, length).fill(0);
    }
}

#[cold]
#[inline(never)]
fn outside(address: u32) -> ! {
    panic!("address {address:#x} is outside the heap")
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: the block came from the global allocator with this layout.
        unsafe { alloc::dealloc(self.base(), Memory::layout(self.len)) }
    }
}

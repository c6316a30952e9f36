//! Files, the standard streams and zlib.
//!
//! The class library has two sets of natives for files, `java.io`'s and `sun.nio`'s. Both are thin here: [`posix`] is
//! the one layer beneath them, and they differ only in where their arguments are and in what they throw.

mod file_dispatcher;
mod file_streams;
mod object_stream_class;
mod posix;
mod unix_file_system;
mod unix_native_dispatcher;
mod zip;

use std::ops::Range;

use crate::engine::{NativeCall, NativeTable};
use crate::heap::Ref;
use crate::runtime::{Attempt, Interrupt, Runtime};

pub(super) fn register(table: &mut NativeTable) {
    file_dispatcher::register(table);
    file_streams::register(table);
    object_stream_class::register(table);
    unix_file_system::register(table);
    unix_native_dispatcher::register(table);
    zip::register(table);
}

/// Bytes that a native was pointed at, known to be within bounds.
#[derive(Clone, Debug)]
enum Buffer {
    Array(Ref, Range<usize>),
    OffHeap { address: u64, length: u64 },
}

impl Buffer {
    /// The arguments from `index` on are an array, an offset and a length.
    fn in_array(call: &NativeCall, index: usize) -> Attempt<Self> {
        let (array, offset, length) = (call.object(index)?, call.int(index + 1), call.int(index + 2));
        if offset < 0 || length < 0 || offset as u32 + length as u32 > call.runtime.heap.length(array) {
            return Err(Interrupt::throw_plain("java/lang/IndexOutOfBoundsException"));
        }
        Ok(Self::Array(array, offset as usize..offset as usize + length as usize))
    }

    /// The arguments from `index` on are an address and a length.
    fn at_address(call: &NativeCall, index: usize) -> Attempt<Self> {
        Self::off_heap(call.runtime, call.long(index), call.int(index + 1).into())
    }

    fn off_heap(runtime: &Runtime, address: i64, length: i64) -> Attempt<Self> {
        let (address, length) = (address as u64, length as u64);
        if length > 0 && runtime.heap.arena.bytes(address, length).is_none() {
            return Err(bad_address());
        }
        Ok(Self::OffHeap { address, length })
    }

    fn len(&self) -> usize {
        match self {
            Self::Array(_, range) => range.len(),
            Self::OffHeap { length, .. } => *length as usize,
        }
    }

    fn bytes<'a>(&self, heap: &'a crate::heap::Heap) -> &'a [u8] {
        match self {
            Self::Array(array, range) => &heap.array_bytes(*array)[range.clone()],
            Self::OffHeap { address, length } => heap.arena.bytes(*address, *length).unwrap_or_default(),
        }
    }

    fn bytes_mut<'a>(&self, heap: &'a mut crate::heap::Heap) -> &'a mut [u8] {
        match self {
            Self::Array(array, range) => &mut heap.array_bytes_mut(*array)[range.clone()],
            Self::OffHeap { address, length } => heap.arena.bytes_mut(*address, *length).unwrap_or_default(),
        }
    }
}

fn bad_address() -> Interrupt {
    Interrupt::throw("java/lang/InternalError", "a fault occurred in an unsafe memory access operation")
}

//! Memory outside the heap, and operations on runs of bytes anywhere.

use super::raw_bytes::{RawBytes, fault};
use super::{UNSAFE, nans};
use crate::classfile::FieldType;
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::Attempt;

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        UNSAFE,
        [
            ("allocateMemory0", Native::leaf(allocate)),
            ("reallocateMemory0", Native::leaf(reallocate)),
            ("freeMemory0", Native::leaf(free)),
            ("setMemory0", Native::leaf(fill)),
            ("copyMemory0", Native::leaf(|call| copy(call, 1))),
            ("copySwapMemory0", Native::leaf(|call| copy(call, call.long(6).clamp(1, 8) as usize))),
        ],
    );
}

/// The library takes the address 0 to mean that there is no room.
fn allocate(call: &mut NativeCall) -> Attempt<Value> {
    let size = call.long(1) as u64;
    let address = call.runtime.heap.arena.allocate(size);
    call.charge_excess(address.map_or(0, |_| size as usize));
    Ok(Value(address.unwrap_or(0)))
}

fn reallocate(call: &mut NativeCall) -> Attempt<Value> {
    let (old, size) = (call.long(1) as u64, call.long(2) as u64);
    let Some(new) = call.runtime.heap.arena.allocate(size) else { return Ok(Value(0)) };
    call.charge_excess(size as usize);
    let arena = &mut call.runtime.heap.arena;
    let Some(contents) = arena.free(old) else {
        arena.free(new);
        return Err(fault());
    };
    let kept = contents.len().min(size as usize);
    arena.bytes_mut(new, kept as u64).ok_or_else(fault)?.copy_from_slice(&contents[..kept]);
    Ok(Value(new))
}

fn free(call: &mut NativeCall) -> Attempt<Value> {
    let address = call.long(1) as u64;
    call.runtime.heap.arena.free(address).map(|_| Value::VOID).ok_or_else(fault)
}

fn fill(call: &mut NativeCall) -> Attempt<Value> {
    let (target, byte) = (RawBytes::find(call, 1, call.long(3) as u64)?, call.int(4));
    target.bytes_mut(&mut call.runtime.heap)?.fill(byte as u8);
    call.charge(call.long(3) as usize);
    mend_booleans(call, 1, target)
}

/// Compiled code takes each element of a `boolean[]` to be 0 or 1. `base` is the argument that holds `written`.
fn mend_booleans(call: &mut NativeCall, base: usize, written: RawBytes) -> Attempt<Value> {
    let booleans = call.runtime.classes.primitive_array(FieldType::Boolean);
    if call.reference(base).non_null().is_some_and(|array| call.runtime.heap.class_of(array) == booleans) {
        written.bytes_mut(&mut call.runtime.heap)?.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
    }
    Ok(Value::VOID)
}

/// Copies, and reverses each run of `swapped` bytes.
fn copy(call: &mut NativeCall, swapped: usize) -> Attempt<Value> {
    let (from, to) = (RawBytes::find(call, 1, call.long(5) as u64)?, RawBytes::find(call, 3, call.long(5) as u64)?);
    let may_have_nans = nans::may_be_at(call, 1);
    if let (RawBytes::Heap { address: from, length }, RawBytes::Heap { address: to, .. }, false) =
        (from, to, may_have_nans)
    {
        call.runtime.heap.copy_bytes(from, to, length);
    } else {
        let mut bytes = to.bytes(&call.runtime.heap).and(from.bytes(&call.runtime.heap))?.to_vec();
        if may_have_nans {
            nans::make_canonical(call, 1, from, &mut bytes);
        }
        to.bytes_mut(&mut call.runtime.heap)?.copy_from_slice(&bytes);
    }
    if swapped > 1 {
        for element in to.bytes_mut(&mut call.runtime.heap)?.chunks_exact_mut(swapped) {
            element.reverse();
        }
    }
    call.charge(call.long(5) as usize);
    mend_booleans(call, 3, to)
}

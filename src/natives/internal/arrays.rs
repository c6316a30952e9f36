//! Intrinsics for the loops of `Arrays` and `ArraysSupport`: copying, filling, comparing and hashing.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::layout::{ELEMENTS_OFFSET, shape};
use crate::heap::{Ref, Value};
use crate::runtime::Attempt;

/// How `vectorizedHashCode` names the type of its elements. A "boolean" is an unsigned byte.
const T_BOOLEAN: i32 = 4;
const T_CHAR: i32 = 5;
const T_BYTE: i32 = 8;
const T_SHORT: i32 = 9;
const T_INT: i32 = 10;

pub(super) fn register(table: &mut NativeTable) {
    let mismatch = Native::intrinsic(|call| mismatch(call, (0, 0), (1, 0), call.int(2)));
    let mismatch_from = Native::intrinsic(|call| self::mismatch(call, (0, call.int(1)), (2, call.int(3)), call.int(4)));
    table.add(
        "jdk/internal/util/ArraysSupport",
        [
            ("vectorizedHashCode", Native::intrinsic(hash)),
            ("mismatch([B[BI)I", mismatch),
            ("mismatch([C[CI)I", mismatch),
            ("mismatch([I[II)I", mismatch),
            ("mismatch([J[JI)I", mismatch),
            ("mismatch([BI[BII)I", mismatch_from),
            ("mismatch([CI[CII)I", mismatch_from),
            ("mismatch([II[III)I", mismatch_from),
            ("mismatch([JI[JII)I", mismatch_from),
        ],
    );
    let fills = ["fill([ZZ)V", "fill([BB)V", "fill([CC)V", "fill([SS)V", "fill([II)V", "fill([JJ)V", "fill([DD)V"];
    table.add("java/util/Arrays", fills.map(|method| (method, Native::intrinsic(fill))));
    table.add("java/util/Arrays", [("copyOf([Ljava/lang/Object;I)[Ljava/lang/Object;", Native::intrinsic(copy_of))]);
}

/// The address of `length` elements of `1 << shift` bytes, from `start` on, in the array that is argument `index`.
/// If they are not all there, the intrinsic is declined.
#[inline]
pub(in crate::natives) fn elements(
    call: &NativeCall,
    index: usize,
    start: i32,
    length: i32,
    shift: u32,
) -> Attempt<u32> {
    let array = call.object(index)?;
    let available = call.runtime.heap.array_bytes(array).len() as u32 >> shift;
    if (start | length) < 0 || start as u32 + length as u32 > available {
        return call.decline();
    }
    Ok(array.at(ELEMENTS_OFFSET + ((start as u32) << shift)))
}

/// An index that was counted from `start`, or -1.
pub(in crate::natives) fn position(start: i32, found: Option<usize>) -> Value {
    found.map_or(-1, |index| start + index as i32).into()
}

fn hash(call: &mut NativeCall) -> Attempt<Value> {
    fn fold<const SIZE: usize>(call: &mut NativeCall, widen: impl Fn([u8; SIZE]) -> i32) -> Attempt<Value> {
        let address = elements(call, 0, call.int(1), call.int(2), SIZE.ilog2())?;
        // Each element waits for a multiplication, whatever its size.
        call.charge_each(call.int(2) as usize, 16);
        let (elements, _) = call.runtime.heap.bytes(address, call.int(2) as u32 * SIZE as u32).as_chunks();
        Ok(elements
            .iter()
            .fold(call.int(3), |hash, &element| hash.wrapping_mul(31).wrapping_add(widen(element)))
            .into())
    }
    match call.int(4) {
        T_BOOLEAN => fold(call, |bytes| u8::from_le_bytes(bytes).into()),
        T_BYTE => fold(call, |bytes| i8::from_le_bytes(bytes).into()),
        T_CHAR => fold(call, |bytes| u16::from_le_bytes(bytes).into()),
        T_SHORT => fold(call, |bytes| i16::from_le_bytes(bytes).into()),
        T_INT => fold(call, i32::from_le_bytes),
        _ => call.decline(),
    }
}

/// Each side is the number of an argument and a start in that array.
fn mismatch(call: &mut NativeCall, left: (usize, i32), right: (usize, i32), length: i32) -> Attempt<Value> {
    let heap = &call.runtime.heap;
    let shift = heap.element_shift(call.object(left.0)?);
    let side =
        |(index, start)| elements(call, index, start, length, shift).map(|at| heap.bytes(at, (length as u32) << shift));
    let (left, right) = (side(left)?, side(right)?);
    let first = if left == right { None } else { left.iter().zip(right).position(|(a, b)| a != b) };
    call.charge(first.unwrap_or(left.len()));
    Ok(position(0, first.map(|byte| byte >> shift)))
}

fn fill(call: &mut NativeCall) -> Attempt<Value> {
    let (array, bits) = (call.object(0)?, call.arguments[1].0);
    let shift = call.runtime.heap.element_shift(array);
    call.charge(call.runtime.heap.array_bytes(array).len());
    let bytes = call.runtime.heap.array_bytes_mut(array);
    match shift {
        0 => bytes.fill(bits as u8),
        1 => bytes.as_chunks_mut().0.fill((bits as u16).to_le_bytes()),
        2 => bytes.as_chunks_mut().0.fill((bits as u32).to_le_bytes()),
        _ => bytes.as_chunks_mut().0.fill(bits.to_le_bytes()),
    }
    Ok(Value::VOID)
}

fn copy_of(call: &mut NativeCall) -> Attempt<Value> {
    let original: Ref = call.object(0)?;
    let Ok(length) = u32::try_from(call.int(1)) else { return call.decline() };
    let heap = &mut call.runtime.heap;
    debug_assert_eq!(heap.shape_of(original), shape::REFERENCE_ARRAY);
    let copy = heap.new_array(heap.record_of(original), length)?;
    heap.copy_refs(original.at(ELEMENTS_OFFSET), copy.at(ELEMENTS_OFFSET), length.min(heap.length(original)));
    Ok(copy.into())
}

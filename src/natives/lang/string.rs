//! `String.intern`, and the loops over a string's bytes that HotSpot too has intrinsics for.
//!
//! Each intrinsic declines arguments that are out of range, so that the bytecode throws what it should.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::natives::internal::arrays::{elements, position};
use crate::runtime::Attempt;

pub(super) fn register(table: &mut NativeTable) {
    table.add("java/lang/String", [("intern", Native::leaf(intern))]);
    table.add("java/lang/StringCoding", [("countPositives", Native::intrinsic(count_positives))]);
    table.add(
        "java/lang/StringLatin1",
        [
            ("equals", Native::intrinsic(equals)),
            ("compareTo([B[B)I", Native::intrinsic(compare)),
            ("indexOfChar", Native::intrinsic(index_of_char)),
            ("indexOf([BI[BII)I", Native::intrinsic(index_of)),
            ("inflate([BI[CII)V", Native::intrinsic(inflate)),
            ("inflate([BI[BII)V", Native::intrinsic(inflate)),
        ],
    );
    table.add(
        "java/lang/StringUTF16",
        [("compress([CI[BII)I", Native::intrinsic(compress)), ("compress([BI[BII)I", Native::intrinsic(compress))],
    );
}

fn intern(call: &mut NativeCall) -> Attempt<Value> {
    // It is hashed, and then compared.
    call.charge_excess(8 * call.runtime.encoded(call.this()).0.len());
    Ok(call.runtime.intern_string(call.this()).into())
}

#[inline(always)]
fn bytes<'a>(call: &'a NativeCall, index: usize) -> Attempt<&'a [u8]> {
    Ok(call.runtime.heap.array_bytes(call.object(index)?))
}

/// The bytes of the array in argument `index`, from `start` for `length`.
#[inline(always)]
fn part<'a>(call: &'a NativeCall, index: usize, start: i32, length: i32) -> Attempt<&'a [u8]> {
    Ok(call.runtime.heap.bytes(elements(call, index, start, length, 0)?, length as u32))
}

fn count_positives(call: &mut NativeCall) -> Attempt<Value> {
    let count = encoding_rs::Encoding::ascii_valid_up_to(part(call, 0, call.int(1), call.int(2))?);
    call.charge(count);
    Ok((count as i32).into())
}

fn equals(call: &mut NativeCall) -> Attempt<Value> {
    let (left, right) = (bytes(call, 0)?, bytes(call, 1)?);
    let (equal, compared) = (left == right, if left.len() == right.len() { left.len() } else { 0 });
    call.charge(compared);
    Ok(equal.into())
}

fn compare(call: &mut NativeCall) -> Attempt<Value> {
    let (left, right) = (bytes(call, 0)?, bytes(call, 1)?);
    let same = left.iter().zip(right).take_while(|(a, b)| a == b).count();
    let difference = match (left.get(same), right.get(same)) {
        (Some(&a), Some(&b)) => i32::from(a) - i32::from(b),
        _ => left.len() as i32 - right.len() as i32,
    };
    call.charge(same);
    Ok(difference.into())
}

fn index_of_char(call: &mut NativeCall) -> Attempt<Value> {
    let (from, to) = (call.int(2), call.int(3));
    let text = part(call, 0, from, to.wrapping_sub(from))?;
    let found = u8::try_from(call.int(1)).ok().and_then(|wanted| memchr::memchr(wanted, text));
    call.charge(found.unwrap_or(text.len()));
    Ok(position(from, found))
}

fn index_of(call: &mut NativeCall) -> Attempt<Value> {
    let from = call.int(4);
    let (text, wanted) = (part(call, 0, from, call.int(1).wrapping_sub(from))?, part(call, 2, 0, call.int(3))?);
    let found = memchr::memmem::find(text, wanted);
    call.charge(found.unwrap_or(text.len()).max(wanted.len()));
    Ok(position(from, found))
}

fn inflate(call: &mut NativeCall) -> Attempt<Value> {
    let length = call.int(4);
    let (from, to) = (elements(call, 0, call.int(1), length, 0)?, elements(call, 2, call.int(3), length, 1)?);
    call.charge(2 * length as usize);
    let heap = &mut call.runtime.heap;
    for index in 0..length as u32 {
        heap.set(to + 2 * index, u16::from(heap.get::<u8>(from + index)));
    }
    Ok(Value::VOID)
}

/// Copies characters as far as they fit in a byte, and returns how many did.
fn compress(call: &mut NativeCall) -> Attempt<Value> {
    let length = call.int(4);
    let (from, to) = (elements(call, 0, call.int(1), length, 1)?, elements(call, 2, call.int(3), length, 0)?);
    call.charge(2 * length as usize);
    let heap = &mut call.runtime.heap;
    for index in 0..length as u32 {
        let Ok(byte) = u8::try_from(heap.get::<u16>(from + 2 * index)) else { return Ok((index as i32).into()) };
        heap.set(to + index, byte);
    }
    Ok(length.into())
}

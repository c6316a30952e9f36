//! Reading and writing single values.
//!
//! The library builds most of these in Java from a few natives. Those are intrinsics here, to save the calls.

use super::raw_bytes::RawBytes;
use super::{UNSAFE, nans, references};
use crate::engine::{Native, NativeCall, NativeFn, NativeTable};
use crate::heap::Value;
use crate::natives::lang::{DOUBLE_NAN, FLOAT_NAN};
use crate::runtime::Attempt;

/// Registers one body under the name `$before$type$after`, for each `$after`.
macro_rules! variants {
    ($table:ident, $before:literal, $type:literal, [$($after:literal),*], $body:expr) => {{
        let body: NativeFn = $body;
        $table.add(UNSAFE, [$((concat!($before, $type, $after), Native::leaf(body))),*]);
    }};
}

/// The plain forms are spelt out, since each has an overload that takes only an address.
macro_rules! accessors {
    ($table:ident, $type:literal, $descriptor:literal, $get:expr, $put:expr) => {
        $table.add(
            UNSAFE,
            [
                (concat!("get", $type, "(Ljava/lang/Object;J)", $descriptor), Native::leaf($get)),
                (concat!("put", $type, "(Ljava/lang/Object;J", $descriptor, ")V"), Native::leaf($put)),
            ],
        );
        variants!($table, "get", $type, ["Volatile", "Acquire", "Opaque"], $get);
        variants!($table, "put", $type, ["Volatile", "Release", "Opaque"], $put);
    };
}

macro_rules! unaligned {
    ($table:ident, $type:literal, $descriptor:literal, $get:expr, $put:expr) => {
        $table.add(
            UNSAFE,
            [
                (concat!("get", $type, "Unaligned(Ljava/lang/Object;J)", $descriptor), Native::leaf($get)),
                (concat!("put", $type, "Unaligned(Ljava/lang/Object;J", $descriptor, ")V"), Native::leaf($put)),
            ],
        );
    };
}

macro_rules! atomics {
    ($table:ident, $type:literal, $exchange:expr, $bits:ty) => {
        let set: NativeFn = |call| Ok(($exchange(call)?.0 as $bits == call.arguments[3].0 as $bits).into());
        variants!($table, "compareAndSet", $type, [""], set);
        variants!($table, "weakCompareAndSet", $type, ["", "Plain", "Acquire", "Release"], set);
        variants!($table, "compareAndExchange", $type, ["", "Acquire", "Release"], $exchange);
    };
}

pub(super) fn register(table: &mut NativeTable) {
    accessors!(table, "Boolean", "Z", |call| Ok((get::<1>(call)?.0 != 0).into()), put_boolean);
    accessors!(table, "Byte", "B", |call| Ok(i32::from(get::<1>(call)?.0 as i8).into()), put::<1>);
    accessors!(table, "Short", "S", get_short, put::<2>);
    accessors!(table, "Char", "C", get::<2>, put::<2>);
    accessors!(table, "Int", "I", get_int, put::<4>);
    accessors!(table, "Float", "F", get::<4>, put_float);
    accessors!(table, "Long", "J", get::<8>, put::<8>);
    accessors!(table, "Double", "D", get::<8>, put_double);
    accessors!(table, "Reference", "Ljava/lang/Object;", references::get, references::put);
    unaligned!(table, "Short", "S", get_short, put::<2>);
    unaligned!(table, "Char", "C", get::<2>, put::<2>);
    unaligned!(table, "Int", "I", get_int, put::<4>);
    unaligned!(table, "Long", "J", get::<8>, put::<8>);
    atomics!(table, "Int", exchange_int, u32);
    atomics!(table, "Long", exchange_long, u64);
    atomics!(table, "Reference", references::exchange, u32);
    variants!(table, "getAndAdd", "Int", [""], |call| update::<4>(call, u64::wrapping_add).map(as_int));
    variants!(table, "getAndAdd", "Long", [""], |call| update::<8>(call, u64::wrapping_add));
}

#[inline]
fn read<const SIZE: usize>(call: &NativeCall, target: RawBytes) -> Attempt<u64> {
    let mut word = [0; 8];
    word[..SIZE].copy_from_slice(&target.bytes(&call.runtime.heap)?[..SIZE]);
    if nans::may_be_at(call, 1) {
        nans::make_canonical(call, 1, target, &mut word[..SIZE]);
    }
    Ok(u64::from_le_bytes(word))
}

fn get<const SIZE: usize>(call: &mut NativeCall) -> Attempt<Value> {
    read::<SIZE>(call, RawBytes::find(call, 1, SIZE as u64)?).map(Value)
}

fn as_int(value: Value) -> Value {
    value.int().into()
}

fn get_int(call: &mut NativeCall) -> Attempt<Value> {
    get::<4>(call).map(as_int)
}

fn get_short(call: &mut NativeCall) -> Attempt<Value> {
    Ok(i32::from(get::<2>(call)?.0 as i16).into())
}

/// Stores what `new` makes of the old value and the call's third argument, and returns the old value.
#[inline]
fn update<const SIZE: usize>(call: &mut NativeCall, new: impl FnOnce(u64, u64) -> u64) -> Attempt<Value> {
    let target = RawBytes::find(call, 1, SIZE as u64)?;
    let old = read::<SIZE>(call, target)?;
    let bytes = target.bytes_mut(&mut call.runtime.heap)?;
    bytes[..SIZE].copy_from_slice(&new(old, call.arguments[3].0).to_le_bytes()[..SIZE]);
    Ok(Value(old))
}

fn put<const SIZE: usize>(call: &mut NativeCall) -> Attempt<Value> {
    update::<SIZE>(call, |_, new| new).map(|_| Value::VOID)
}

/// Like `putfield`, it stores only the lowest bit.
fn put_boolean(call: &mut NativeCall) -> Attempt<Value> {
    update::<1>(call, |_, new| new & 1).map(|_| Value::VOID)
}

/// The bits of a NaN differ between hosts, and here a program could read them back.
fn put_float(call: &mut NativeCall) -> Attempt<Value> {
    let value = if call.float(3).is_nan() { FLOAT_NAN as u64 } else { call.arguments[3].0 };
    update::<4>(call, |_, _| value).map(|_| Value::VOID)
}

fn put_double(call: &mut NativeCall) -> Attempt<Value> {
    let value = if call.double(3).is_nan() { DOUBLE_NAN as u64 } else { call.arguments[3].0 };
    update::<8>(call, |_, _| value).map(|_| Value::VOID)
}

fn exchange_int(call: &mut NativeCall) -> Attempt<Value> {
    let new = call.arguments[4].0;
    update::<4>(call, |old, expected| if old as u32 == expected as u32 { new } else { old }).map(as_int)
}

fn exchange_long(call: &mut NativeCall) -> Attempt<Value> {
    let new = call.arguments[4].0;
    update::<8>(call, |old, expected| if old == expected { new } else { old })
}

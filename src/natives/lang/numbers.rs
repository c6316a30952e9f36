//! `Float`, `Double`, and the methods of `Math`, `Integer` and `Long` that a processor does in one instruction.
//!
//! Hosts differ in the bits of the NaN that an operation yields, so a program is only ever shown Java's own.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::Attempt;
use crate::runtime::reals::fused_multiply_add;

pub const FLOAT_NAN: i32 = 0x7fc0_0000;
pub const DOUBLE_NAN: i64 = 0x7ff8_0000_0000_0000;

pub(super) fn register(table: &mut NativeTable) {
    let same_bits = Native::leaf(|call| Ok(call.arguments[0]));
    let float_bits = Native::leaf(|call| Ok(Value::from(if call.float(0).is_nan() { FLOAT_NAN } else { call.int(0) })));
    let double_bits =
        Native::leaf(|call| Ok(Value::from(if call.double(0).is_nan() { DOUBLE_NAN } else { call.long(0) })));
    table.add("java/lang/Float", [("floatToRawIntBits", float_bits), ("intBitsToFloat", same_bits)]);
    table.add("java/lang/Double", [("doubleToRawLongBits", double_bits), ("longBitsToDouble", same_bits)]);

    let exact = [
        ("sqrt", Native::intrinsic(|call| Ok(call.double(0).sqrt().into()))),
        ("floor", Native::intrinsic(|call| Ok(call.double(0).floor().into()))),
        ("ceil", Native::intrinsic(|call| Ok(call.double(0).ceil().into()))),
        ("rint", Native::intrinsic(|call| Ok(call.double(0).round_ties_even().into()))),
        (
            "fma(DDD)D",
            Native::intrinsic(|call| Ok(fused_multiply_add(call.double(0), call.double(1), call.double(2)).into())),
        ),
        ("fma(FFF)F", Native::intrinsic(|call| Ok(call.float(0).mul_add(call.float(1), call.float(2)).into()))),
    ];
    table.add("java/lang/Math", exact);
    table.add("java/lang/StrictMath", exact);
    // HotSpot's own routines for these nearly always round correctly, which `StrictMath` does nine times in ten.
    table.add(
        "java/lang/Math",
        [
            ("sin", Native::intrinsic(|call| transcendental(call, pxfm::f_sin))),
            ("cos", Native::intrinsic(|call| transcendental(call, pxfm::f_cos))),
            ("tan", Native::intrinsic(|call| transcendental(call, pxfm::f_tan))),
            ("tanh", Native::intrinsic(|call| transcendental(call, pxfm::f_tanh))),
            ("cbrt", Native::intrinsic(|call| transcendental(call, pxfm::f_cbrt))),
            ("exp", Native::intrinsic(|call| transcendental(call, pxfm::f_exp))),
            ("log", Native::intrinsic(|call| transcendental(call, pxfm::f_log))),
            ("log10", Native::intrinsic(|call| transcendental(call, pxfm::f_log10))),
            ("pow", Native::intrinsic(power)),
        ],
    );
    table.add(
        "java/lang/Integer",
        [
            ("bitCount", Native::intrinsic(|call| Ok(count(call.int(0).count_ones())))),
            ("numberOfLeadingZeros", Native::intrinsic(|call| Ok(count(call.int(0).leading_zeros())))),
            ("numberOfTrailingZeros", Native::intrinsic(|call| Ok(count(call.int(0).trailing_zeros())))),
        ],
    );
    table.add(
        "java/lang/Long",
        [
            ("bitCount", Native::intrinsic(|call| Ok(count(call.long(0).count_ones())))),
            ("numberOfLeadingZeros", Native::intrinsic(|call| Ok(count(call.long(0).leading_zeros())))),
            ("numberOfTrailingZeros", Native::intrinsic(|call| Ok(count(call.long(0).trailing_zeros())))),
        ],
    );
}

fn transcendental(call: &NativeCall, function: impl Fn(f64) -> f64) -> Attempt<Value> {
    call.charge_steps(call.runtime.prices.interpreted().transcendental);
    Ok(function(call.double(0)).into())
}

fn power(call: &mut NativeCall) -> Attempt<Value> {
    let (base, exponent) = (call.double(0), call.double(1));
    if exponent == 2.0 {
        return Ok((base * base).into());
    }
    // Java and C disagree about some powers of one, so the special cases are left to the library.
    if !base.is_finite() || !exponent.is_finite() || base == 0.0 {
        return call.decline();
    }
    transcendental(call, |base| pxfm::f_pow(base, exponent))
}

fn count(bits: u32) -> Value {
    Value::from(bits as i32)
}

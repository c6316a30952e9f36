//! The bits of a NaN that an operation yields depend on the host, and on whether the compiler folded it. Java code
//! can see them only by reading a float or a double as raw memory, so that is where they are replaced by Java's own.

use super::raw_bytes::{RawBytes, fields_of};
use crate::classfile::FieldType;
use crate::engine::NativeCall;
use crate::heap::Heap;
use crate::natives::lang::{DOUBLE_NAN, FLOAT_NAN};
use crate::runtime::STATIC_OFFSET;

/// Whether there may be a float or a double at argument `base`, with the offset after it.
#[inline]
pub fn may_be_at(call: &NativeCall, base: usize) -> bool {
    let has_floats = |object| call.runtime.classes[call.runtime.heap.class_of(object)].has_floats;
    call.reference(base).non_null().is_some_and(|object| has_floats(object) || call.long(base + 1) >= STATIC_OFFSET)
}

/// Mends `copy`, which holds the bytes of the place at argument `base`.
pub fn make_canonical(call: &NativeCall, base: usize, target: RawBytes, copy: &mut [u8]) {
    let (RawBytes::Heap { address, length }, object) = (target, call.reference(base)) else { return };
    let runtime = &*call.runtime;
    let mut mend = |stored, at: u32| {
        for (at, &byte) in (at..).zip(canonical_nan(&runtime.heap, stored, at)) {
            if let Some(copied) = copy.get_mut(at.wrapping_sub(address) as usize) {
                *copied = byte;
            }
        }
    };
    let component = runtime.classes[runtime.heap.class_of(object)].component();
    if let Some(stored) = component.and_then(|class| runtime.classes[class].field_type()) {
        let first = address - address % stored.size();
        for at in (first..address + length).step_by(stored.size() as usize) {
            mend(stored, at);
        }
    } else {
        for field in fields_of(call, object, call.long(base + 1)).map(|field| runtime.classes.field(field)) {
            mend(field.field_type, if field.flags.is_static() { field.offset } else { object.at(field.offset) });
        }
    }
}

/// The bytes to show for the value at an address, or none if it is no NaN.
fn canonical_nan(heap: &Heap, stored: FieldType, at: u32) -> &'static [u8] {
    match stored {
        FieldType::Float if heap.get::<f32>(at).is_nan() => &const { FLOAT_NAN.to_le_bytes() },
        FieldType::Double if heap.get::<f64>(at).is_nan() => &const { DOUBLE_NAN.to_le_bytes() },
        _ => &[],
    }
}

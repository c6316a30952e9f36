//! Reading and writing references. The verifier and the compiler take a field or an element to hold what its type
//! says, so a store that would make that false is refused.

use super::raw_bytes::{fault, fields_of};
use crate::classfile::FieldType;
use crate::engine::NativeCall;
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, ClassId, FieldId, Interrupt};

pub fn get(call: &mut NativeCall) -> Attempt<Value> {
    Ok(call.runtime.heap.get_ref(address(call)?).into())
}

pub fn put(call: &mut NativeCall) -> Attempt<Value> {
    let (address, new) = (address(call)?, storable(call, 3)?);
    call.runtime.heap.set_ref(address, new);
    Ok(Value::VOID)
}

pub fn exchange(call: &mut NativeCall) -> Attempt<Value> {
    let (address, new) = (address(call)?, storable(call, 4)?);
    let old = call.runtime.heap.get_ref(address);
    if old == call.reference(3) {
        call.runtime.heap.set_ref(address, new);
    }
    Ok(old.into())
}

/// The address of the field or element that the call names, if that holds a reference.
#[inline]
fn address(call: &NativeCall) -> Attempt<u32> {
    let base = call.reference(1).non_null().ok_or_else(fault)?;
    match u32::try_from(call.long(2)) {
        Ok(offset) => call.runtime.heap.holds_reference(base, offset).then(|| base.at(offset)).ok_or_else(fault),
        Err(_) => Ok(call.runtime.classes.field(field(call)?).offset),
    }
}

fn field(call: &NativeCall) -> Attempt<FieldId> {
    let (runtime, offset) = (&*call.runtime, call.long(2));
    let field =
        fields_of(call, call.reference(1), offset).find(|&field| runtime.classes.unsafe_offset(field) == offset);
    field.filter(|&field| runtime.classes.field(field).field_type == FieldType::Reference).ok_or_else(fault)
}

/// Argument `index`, if it may be stored in the place that the call names.
fn storable(call: &mut NativeCall, index: usize) -> Attempt<Ref> {
    let Some(object) = call.reference(index).non_null() else { return Ok(Ref::NULL) };
    let declared = declared_type(call)?;
    if call.runtime.is_instance(object, declared) {
        return Ok(object);
    }
    let [found, wanted] =
        [call.runtime.heap.class_of(object), declared].map(|class| call.runtime.classes.class_name(class));
    Err(Interrupt::throw("java/lang/InternalError", format!("Unsafe cannot store a {found} in place of a {wanted}")))
}

fn declared_type(call: &mut NativeCall) -> Attempt<ClassId> {
    if let Some(component) = call.runtime.classes[call.runtime.heap.class_of(call.reference(1))].component() {
        return Ok(component);
    }
    let field = field(call)?;
    if let Some(class) = call.runtime.loaders.find_type_of(&call.runtime.classes, field) {
        return Ok(class);
    }
    // Loading the type may call Java.
    if !call.has_frame {
        return call.decline();
    }
    let loader = call.runtime.classes[call.runtime.classes.field(field).class].loader;
    let descriptor = call.runtime.classes.field_info(field).descriptor.clone();
    call.runtime.class_for_descriptor(call.thread, loader, &descriptor)
}

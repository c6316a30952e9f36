//! `java.lang.reflect.Array`.

use super::{class_argument, illegal_argument};
use crate::classfile::FieldType;
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::layout::ELEMENTS_OFFSET;
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, ClassId, Interrupt, widen};

const MAX_DIMENSIONS: usize = 255;

pub(super) fn register(table: &mut NativeTable) {
    let class = "java/lang/reflect/Array";
    table.add(
        class,
        [
            ("getLength", Native::leaf(|call| Ok((call.runtime.heap.length(array(call)?.0) as i32).into()))),
            ("get", Native::leaf(get)),
            ("set", Native::leaf(set)),
            ("newArray", Native::leaf(new_array)),
            ("multiNewArray", Native::ordinary(multi_new_array)),
        ],
    );
    let getters = ["getBoolean", "getByte", "getChar", "getShort", "getInt", "getLong", "getFloat", "getDouble"];
    let setters = ["setBoolean", "setByte", "setChar", "setShort", "setInt", "setLong", "setFloat", "setDouble"];
    table.add(class, getters.map(|name| (name, Native::leaf(get_primitive))));
    table.add(class, setters.map(|name| (name, Native::leaf(set_primitive))));
}

/// The array that is the first argument, and the class of its elements.
fn array(call: &NativeCall) -> Attempt<(Ref, ClassId)> {
    let array = call.object(0)?;
    let component = call.runtime.classes[call.runtime.heap.class_of(array)].component();
    Ok((array, component.ok_or_else(|| illegal_argument("Argument is not an array"))?))
}

/// The type and address of the element that the first two arguments name.
fn element(call: &NativeCall) -> Attempt<(FieldType, u32)> {
    let ((array, component), index) = (array(call)?, call.int(1) as u32);
    if index >= call.runtime.heap.length(array) {
        return Err(Interrupt::throw_plain("java/lang/ArrayIndexOutOfBoundsException"));
    }
    let element = call.runtime.classes[component].field_type().unwrap_or(FieldType::Reference);
    Ok((element, array.at(ELEMENTS_OFFSET + index * element.size())))
}

fn primitive_element(call: &NativeCall) -> Attempt<(FieldType, u32)> {
    if !call.runtime.classes[array(call)?.1].is_primitive() {
        return Err(illegal_argument("Argument is not an array of primitive type"));
    }
    element(call)
}

fn mismatch() -> Interrupt {
    illegal_argument("argument type mismatch")
}

fn get(call: &mut NativeCall) -> Attempt<Value> {
    let (element, address) = element(call)?;
    let value = call.runtime.heap.load(element, address);
    call.runtime.boxed(call.thread, element, value).map(Value::from)
}

fn get_primitive(call: &mut NativeCall) -> Attempt<Value> {
    let (element, address) = primitive_element(call)?;
    let wanted = call.runtime.classes.method_info(call.method).signature.result;
    wanted.and_then(|wanted| widen(call.runtime.heap.load(element, address), element, wanted)).ok_or_else(mismatch)
}

fn set(call: &mut NativeCall) -> Attempt<Value> {
    let (component, object) = (array(call)?.1, call.reference(2));
    if call.runtime.classes[component].is_primitive() && object.is_null() {
        return Err(Interrupt::throw_plain("java/lang/IllegalArgumentException"));
    }
    let (element, address) = element(call)?;
    let value = call.runtime.converted(object, component).ok_or_else(|| match element {
        FieldType::Reference => illegal_argument("array element type mismatch"),
        _ => mismatch(),
    })?;
    call.runtime.heap.store(element, address, value);
    Ok(Value::VOID)
}

fn set_primitive(call: &mut NativeCall) -> Attempt<Value> {
    let (element, address) = primitive_element(call)?;
    let given = call.runtime.classes.method_info(call.method).signature.parameters[2];
    call.runtime.heap.store(element, address, widen(call.arguments[2], given, element).ok_or_else(mismatch)?);
    Ok(Value::VOID)
}

/// The class of arrays that have these lengths and the first argument for their elements.
fn array_class(call: &mut NativeCall, lengths: &[i32]) -> Attempt<ClassId> {
    let element = class_argument(call, 0)?;
    if let Some(&negative) = lengths.iter().find(|&&length| length < 0) {
        return Err(Interrupt::negative_array_size(negative));
    }
    let class = &call.runtime.classes[element];
    let dimensions = class.name.bytes().take_while(|&byte| byte == b'[').count() + lengths.len();
    if class.field_type().is_none() || dimensions > MAX_DIMENSIONS {
        return Err(Interrupt::throw_plain("java/lang/IllegalArgumentException"));
    }
    let mut class = element;
    for _ in lengths {
        class = call.runtime.array_of(class)?;
    }
    Ok(class)
}

fn new_array(call: &mut NativeCall) -> Attempt<Value> {
    let length = call.int(1);
    let class = array_class(call, &[length])?;
    Ok(call.runtime.new_array(class, length)?.into())
}

fn multi_new_array(call: &mut NativeCall) -> Attempt<Value> {
    let (given, heap) = (call.object(1)?, &call.runtime.heap);
    if !(1..=MAX_DIMENSIONS).contains(&(heap.length(given) as usize)) {
        return Err(Interrupt::throw_plain("java/lang/IllegalArgumentException"));
    }
    let lengths: Vec<i32> = (0..heap.length(given)).map(|index| heap.element(given, index)).collect();
    let class = array_class(call, &lengths)?;
    Ok(call.runtime.new_multi_array(class, &lengths)?.into())
}

//! `System`.

use crate::classfile::PriceList;
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::layout::ELEMENTS_OFFSET;
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, ClassId, Interrupt, Runtime};

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/lang/System",
        [
            ("arraycopy", Native::leaf(copy_array)),
            ("identityHashCode", Native::leaf(super::object::identity_hash)),
            ("currentTimeMillis", Native::leaf(|call| Ok((nanos(call)? / 1_000_000).into()))),
            ("nanoTime", Native::leaf(|call| Ok(nanos(call)?.into()))),
            ("setIn0", Native::ordinary(|call| set_stream(call, "in"))),
            ("setOut0", Native::ordinary(|call| set_stream(call, "out"))),
            ("setErr0", Native::ordinary(|call| set_stream(call, "err"))),
            ("mapLibraryName", Native::leaf(map_library_name)),
        ],
    );
}

fn nanos(call: &mut NativeCall) -> Attempt<i64> {
    // The prices of version 1 include this native's frame.
    if !call.has_frame && call.runtime.prices == PriceList::Version1 {
        return call.decline();
    }
    Ok(call.runtime.clock.read(call.host, call.runtime.steps) as i64)
}

fn set_stream(call: &mut NativeCall, field: &str) -> Attempt<Value> {
    call.runtime.set_static(call.runtime.classes.method(call.method).class, field, call.arguments[0]);
    Ok(Value::VOID)
}

fn map_library_name(call: &mut NativeCall) -> Attempt<Value> {
    let name = format!("lib{}.so", call.string(call.object(0)?));
    Ok(call.runtime.new_string(&name)?.into())
}

fn copy_array(call: &mut NativeCall) -> Attempt<Value> {
    let (from, to) = (call.object(0)?, call.object(2)?);
    let (from_index, to_index, length) = (call.int(1), call.int(3), call.int(4));
    let runtime = &mut *call.runtime;
    let same_class = runtime.heap.record_of(from) == runtime.heap.record_of(to) && runtime.heap.is_array(from);
    let checked_against = if same_class { None } else { element_check(runtime, from, to)? };
    let fits = |array, index: i32| index as u32 + length as u32 <= runtime.heap.length(array);
    if (from_index | to_index | length) < 0 || !fits(from, from_index) || !fits(to, to_index) {
        return Err(out_of_bounds(runtime, [(from, from_index), (to, to_index)], length));
    }
    let (from_index, to_index, length) = (from_index as u32, to_index as u32, length as u32);
    let storable = checked_against.map_or(length, |class| {
        let elements = (from_index..from_index + length).map(|index| runtime.heap.element_ref(from, index));
        elements.take_while(|&element| element.is_null() || runtime.is_instance(element, class)).count() as u32
    });
    // A leaf that fails is run again, which is harmless here: arrays of two classes cannot overlap.
    let shift = runtime.heap.element_shift(from);
    let (source, target) =
        (from.at(ELEMENTS_OFFSET + (from_index << shift)), to.at(ELEMENTS_OFFSET + (to_index << shift)));
    if runtime.heap.shape_of(from) == crate::heap::layout::shape::REFERENCE_ARRAY {
        runtime.heap.copy_refs(source, target, storable);
    } else {
        runtime.heap.copy_bytes(source, target, length << shift);
    }
    call.charge((storable << shift) as usize);
    // A test of its class takes a step for each element.
    call.charge_excess(checked_against.map_or(0, |_| 32 * storable.min(1 << 26) as usize));
    if storable < length {
        return Err(element_mismatch(call.runtime, from, to));
    }
    Ok(Value::VOID)
}

fn component(runtime: &Runtime, array: Ref) -> Option<ClassId> {
    runtime.classes[runtime.heap.class_of(array)].component()
}

fn store_error(message: String) -> Interrupt {
    Interrupt::throw("java/lang/ArrayStoreException", format!("arraycopy: {message}"))
}

/// For arrays of two classes: the class that each element must be tested against, if any.
fn element_check(runtime: &Runtime, from: Ref, to: Ref) -> Attempt<Option<ClassId>> {
    let component = |role, array| {
        let name = || runtime.classes.class_name(runtime.heap.class_of(array));
        component(runtime, array).ok_or_else(|| store_error(format!("{role} type {} is not an array", name())))
    };
    let (source, target) = (component("source", from)?, component("destination", to)?);
    if runtime.classes[source].is_primitive() || runtime.classes[target].is_primitive() {
        let (from, to) = (kind_of(runtime, from), kind_of(runtime, to));
        return Err(store_error(format!("type mismatch: can not copy {from}[] into {to}[]")));
    }
    Ok((!runtime.is_subtype(source, target)).then_some(target))
}

/// What HotSpot's messages call an array's elements.
fn kind_of(runtime: &Runtime, array: Ref) -> &str {
    let class = component(runtime, array).map(|class| &runtime.classes[class]);
    class.filter(|class| class.is_primitive()).map_or("object array", |class| &class.name)
}

#[cold]
fn element_mismatch(runtime: &Runtime, from: Ref, to: Ref) -> Interrupt {
    let [source, target] = [from, to].map(|array| component(runtime, array).unwrap_or(runtime.heap.class_of(array)));
    let (from, to) = (runtime.classes.class_name(source), runtime.classes.class_name(target));
    store_error(if runtime.is_subtype(target, source) {
        format!(
            "element type mismatch: can not cast one of the elements of {from}[] to the type of the destination array, {to}"
        )
    } else {
        format!("type mismatch: can not copy {from}[] into {to}[]")
    })
}

#[cold]
fn out_of_bounds(runtime: &Runtime, [from, to]: [(Ref, i32); 2], length: i32) -> Interrupt {
    let outside = |what: &str, index: i64, array: Ref| {
        format!("{what} index {index} out of bounds for {}[{}]", kind_of(runtime, array), runtime.heap.length(array))
    };
    let end = |index: i32| i64::from(index) + i64::from(length);
    let message = if from.1 < 0 {
        outside("source", from.1.into(), from.0)
    } else if to.1 < 0 {
        outside("destination", to.1.into(), to.0)
    } else if length < 0 {
        format!("length {length} is negative")
    } else if end(from.1) > runtime.heap.length(from.0).into() {
        outside("last source", end(from.1), from.0)
    } else {
        outside("last destination", end(to.1), to.0)
    };
    Interrupt::throw("java/lang/ArrayIndexOutOfBoundsException", format!("arraycopy: {message}"))
}

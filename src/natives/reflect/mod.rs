//! Core reflection: what `java.lang.reflect` and `Class` ask the VM about classes and their members.
//!
//! A `Field`, `Method` or `Constructor` names its member by its class and its position in the class file (`slot`).

mod array;
mod class;
mod constant_pool;
mod invocation;
mod members;
mod reflection;

use crate::engine::{NativeCall, NativeTable};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, ClassId, Interrupt, Runtime};

pub(super) use members::{reflected_field, reflected_method};

pub(super) fn register(table: &mut NativeTable) {
    array::register(table);
    class::register(table);
    constant_pool::register(table);
    invocation::register(table);
    members::register(table);
    reflection::register(table);
}

/// The class whose `java.lang.Class` is this argument.
pub(super) fn class_argument(call: &NativeCall, index: usize) -> Attempt<ClassId> {
    Ok(call.runtime.class_of_mirror(call.object(index)?))
}

/// Charges for a search through the members or the attributes of a class, if it has far more than is usual.
pub(super) fn charge_for_search(call: &NativeCall, class: ClassId) {
    let class = &call.runtime.classes[class];
    let attributes = class.file().map_or(0, |file| file.attributes.size());
    call.charge_excess(attributes / 4 + 2 * (class.methods().len() + class.fields().len()));
}

fn illegal_argument(message: &str) -> Interrupt {
    Interrupt::throw("java/lang/IllegalArgumentException", message)
}

fn optional_string(runtime: &mut Runtime, text: Option<&str>) -> Attempt<Value> {
    Ok(text.map_or(Ok(Ref::NULL), |text| runtime.new_string(text))?.into())
}

fn optional_bytes(runtime: &mut Runtime, bytes: Option<&[u8]>) -> Attempt<Value> {
    Ok(bytes.map_or(Ok(Ref::NULL), |bytes| runtime.new_byte_array(bytes))?.into())
}

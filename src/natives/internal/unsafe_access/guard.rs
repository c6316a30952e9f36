//! Which fields a program may reach through `sun.misc.Unsafe`. The rest of the rules are in `Guard.java`.
//!
//! The other files here keep every reference well typed, which is enough for the library's own use of `Unsafe`. But the
//! VM also relies on what many of the library's fields hold: a method handle's form must fit its type, and a stack
//! trace must name real methods. Even reading a reference can be enough, as with the lookup that has every privilege.
//! So the library's fields are refused unless they are listed here.

use super::raw_bytes::fields_of;
use crate::classfile::FieldType;
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::{Attempt, Classes, FieldId, Interrupt};

/// Whoever has one of these objects can change it anyway, and it shares its insides with no other.
const OPEN_CLASSES: [&str; 12] = [
    "java/util/AbstractList",
    "java/util/ArrayDeque",
    "java/util/ArrayList",
    "java/util/HashMap",
    "java/util/HashSet",
    "java/util/LinkedHashMap",
    "java/util/PriorityQueue",
    "java/util/Vector",
    "java/util/concurrent/atomic/AtomicBoolean",
    "java/util/concurrent/atomic/AtomicInteger",
    "java/util/concurrent/atomic/AtomicLong",
    "java/util/concurrent/atomic/AtomicReference",
];

pub(super) fn register(table: &mut NativeTable) {
    table.add("jdk/internal/misc/Guard", [("checkFields", Native::leaf(check_fields))]);
}

fn refusal(what: &str) -> Interrupt {
    Interrupt::throw("java/lang/UnsupportedOperationException", format!("Siphon does not let sun.misc.Unsafe {what}"))
}

fn is_open(classes: &Classes, field: FieldId) -> bool {
    let holder = &classes[classes.field(field).class];
    let is_message = || matches!(&*classes.field_info(field).name, "detailMessage" | "cause");
    !holder.is_jdk()
        || (OPEN_CLASSES.contains(&&*holder.name) && !classes.field(field).flags.is_static())
        || (&*holder.name == "java/lang/Throwable" && is_message())
}

fn check_fields(call: &mut NativeCall) -> Attempt<Value> {
    let (base, offset, classes) = (call.object(0)?, call.long(1), &call.runtime.classes);
    let accessed = FieldType::of(char::from(call.int(2) as u8).encode_utf8(&mut [0; 2])).unwrap_or(FieldType::Long);
    // Compiled code takes a boolean to be 0 or 1, and may leave out a range check on the strength of that.
    let check_type = |stored| match stored {
        Some(FieldType::Boolean) if accessed != FieldType::Boolean => Err(refusal("take a boolean for another type")),
        _ => Ok(Value::VOID),
    };
    if let Some(component) = classes[call.runtime.heap.class_of(base)].component() {
        return check_type(classes[component].field_type());
    }
    let end = offset.saturating_add(accessed.size().into());
    for field in fields_of(call, base, offset) {
        let (start, stored) = (classes.unsafe_offset(field), classes.field(field).field_type);
        // A static has a whole word, all of which can be written.
        let size = if classes.field(field).flags.is_static() { 8 } else { stored.size() };
        if start < end && offset < start + i64::from(size) {
            if !is_open(classes, field) {
                let (class, name) = (classes.class_name(classes.field(field).class), &classes.field_info(field).name);
                return Err(refusal(&format!("reach {class}.{name}, a field of the class library")));
            }
            check_type(Some(stored))?;
        }
    }
    Ok(Value::VOID)
}

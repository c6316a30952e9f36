//! `jdk.internal.misc.Unsafe`, made safe: every access is checked against the object or block that it names, and
//! every stored reference against the type of its place. So no reference can be forged, or taken for another type.
//!
//! Threads switch only at safepoints, so volatile and atomic accesses are plain ones, and fences are nothing.

mod blocks;
mod guard;
mod nans;
mod raw_bytes;
mod references;
mod values;

use crate::classfile::FieldType;
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::heap::layout::ELEMENTS_OFFSET;
use crate::natives::reflect::{charge_for_search, class_argument, reflected_field};
use crate::runtime::{Attempt, FieldId, Interrupt};

const UNSAFE: &str = "jdk/internal/misc/Unsafe";

pub(super) fn register(table: &mut NativeTable) {
    blocks::register(table);
    guard::register(table);
    values::register(table);
    table.add(
        UNSAFE,
        [
            ("objectFieldOffset0", Native::ordinary(|call| field_offset(call, false))),
            ("staticFieldOffset0", Native::ordinary(|call| field_offset(call, true))),
            ("objectFieldOffset1", Native::ordinary(named_field_offset)),
            ("staticFieldBase0", Native::ordinary(static_field_base)),
            ("arrayBaseOffset0", Native::leaf(|call| element_type(call).map(|_| (ELEMENTS_OFFSET as i32).into()))),
            ("arrayIndexScale0", Native::leaf(|call| Ok((element_type(call)?.size() as i32).into()))),
            ("shouldBeInitialized0", Native::leaf(should_be_initialized)),
            ("ensureClassInitialized0", Native::ordinary(ensure_initialized)),
            ("allocateInstance", Native::leaf(allocate_instance)),
            ("throwException", Native::ordinary(|call| Err(Interrupt::Throw(call.object(1)?)))),
            ("park", Native::ordinary(park)),
            ("unpark", Native::leaf(unpark)),
            ("getLoadAverage0", Native::leaf(|_| Ok((-1).into()))),
        ],
    );
    table.add(UNSAFE, ["fullFence", "loadFence", "storeFence", "storeStoreFence"].map(|it| (it, Native::nothing())));
    // A thread that is still using a closed arena is caught by the check on its access.
    table.add("jdk/internal/misc/ScopedMemoryAccess", [("closeScope0", Native::nothing())]);
}

fn illegal_argument() -> Interrupt {
    Interrupt::throw_plain("java/lang/IllegalArgumentException")
}

fn field_argument(call: &NativeCall, is_static: bool) -> Attempt<FieldId> {
    let field = reflected_field(call.runtime, call.object(1)?)?;
    (call.runtime.classes.field(field).flags.is_static() == is_static).then_some(field).ok_or_else(illegal_argument)
}

fn field_offset(call: &mut NativeCall, is_static: bool) -> Attempt<Value> {
    Ok(call.runtime.classes.unsafe_offset(field_argument(call, is_static)?).into())
}

fn named_field_offset(call: &mut NativeCall) -> Attempt<Value> {
    let (class, name) = (class_argument(call, 1)?, call.string(call.object(2)?));
    charge_for_search(call, class);
    let field =
        call.runtime.classes[class].fields().find(|&field| *call.runtime.classes.field_info(field).name == *name);
    let field = field.ok_or_else(|| Interrupt::throw("java/lang/InternalError", name))?;
    Ok(call.runtime.classes.unsafe_offset(field).into())
}

fn static_field_base(call: &mut NativeCall) -> Attempt<Value> {
    Ok(call.runtime.mirror(call.runtime.classes.field(field_argument(call, true)?).class).into())
}

fn element_type(call: &NativeCall) -> Attempt<FieldType> {
    let component = call.runtime.classes[class_argument(call, 1)?].component();
    component.and_then(|component| call.runtime.classes[component].field_type()).ok_or_else(illegal_argument)
}

fn should_be_initialized(call: &mut NativeCall) -> Attempt<Value> {
    Ok((!call.runtime.classes[class_argument(call, 1)?].is_initialized()).into())
}

fn ensure_initialized(call: &mut NativeCall) -> Attempt<Value> {
    let class = class_argument(call, 1)?;
    call.runtime.initialize(call.thread, class).map(|()| Value::VOID)
}

/// A leaf, since every lambda that captures something is made this way.
fn allocate_instance(call: &mut NativeCall) -> Attempt<Value> {
    let class = class_argument(call, 1)?;
    if call.runtime.classes.check_instantiable(class).is_err() {
        return Err(Interrupt::throw("java/lang/InstantiationException", call.runtime.classes.class_name(class)));
    }
    if class == call.runtime.known.class {
        return Err(Interrupt::throw("java/lang/IllegalAccessException", "java.lang.Class"));
    }
    if !call.runtime.classes[class].is_initialized() && !call.has_frame {
        return call.decline();
    }
    call.runtime.initialize(call.thread, class)?;
    Ok(call.runtime.new_object(class)?.into())
}

fn park(call: &mut NativeCall) -> Attempt<Value> {
    let (absolute, time) = (call.boolean(1), call.long(2));
    let now = call.runtime.clock.read(call.host, call.runtime.steps);
    let nanos = match (absolute, time.max(0) as u64) {
        (true, millis) => Some(millis.saturating_mul(1_000_000).saturating_sub(now)),
        (false, nanos) => (time != 0).then_some(nanos),
    };
    call.runtime.park(call.thread, nanos).map(|()| Value::VOID)
}

fn unpark(call: &mut NativeCall) -> Attempt<Value> {
    let object = call.reference(1).non_null().filter(|&it| call.runtime.is_instance(it, call.runtime.known.thread));
    if let Some(thread) = object.and_then(|object| call.runtime.threads.of_object(&call.runtime.heap, object)) {
        call.runtime.threads.unpark(&mut call.runtime.heap, thread);
    }
    Ok(Value::VOID)
}

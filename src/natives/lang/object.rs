//! `java.lang.Object`.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::{Attempt, Interrupt};

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/lang/Object",
        [
            ("getClass", Native::leaf(|call| Ok(call.runtime.mirror(call.runtime.heap.class_of(call.this())).into()))),
            ("hashCode", Native::leaf(identity_hash)),
            ("clone", Native::leaf(clone)),
            ("notify", Native::leaf(|call| notify(call, 1))),
            ("notifyAll", Native::leaf(|call| notify(call, usize::MAX))),
            ("wait0", Native::ordinary(wait)),
        ],
    );
}

/// Also `System.identityHashCode`, whose argument may be null.
pub(super) fn identity_hash(call: &mut NativeCall) -> Attempt<Value> {
    let (object, runtime) = (call.reference(0).non_null(), &mut *call.runtime);
    Ok(object.map_or(0, |object| runtime.monitors.identity_hash(&mut runtime.heap, object)).into())
}

fn clone(call: &mut NativeCall) -> Attempt<Value> {
    let (object, runtime) = (call.this(), &mut *call.runtime);
    if !runtime.heap.is_array(object) && !runtime.is_instance(object, runtime.known.cloneable) {
        let class = runtime.classes.class_name(runtime.heap.class_of(object));
        return Err(Interrupt::throw("java/lang/CloneNotSupportedException", class));
    }
    Ok(runtime.heap.clone_object(object)?.into())
}

fn notify(call: &mut NativeCall, count: usize) -> Attempt<Value> {
    call.runtime.notify(call.thread, call.this(), count).map(|()| Value::VOID)
}

fn wait(call: &mut NativeCall) -> Attempt<Value> {
    let nanos = match call.long(1) {
        ..0 => return Err(Interrupt::throw("java/lang/IllegalArgumentException", "timeout value is negative")),
        0 => None,
        millis => Some((millis as u64).saturating_mul(1_000_000)),
    };
    call.runtime.clock.read(call.host, call.runtime.steps);
    call.runtime.wait(call.thread, call.this(), nanos).map(|()| Value::VOID)
}

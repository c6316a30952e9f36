//! `java.io.ObjectStreamClass`, which needs one fact about a class that reflection does not give.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::natives::reflect::charge_for_search;
use crate::runtime::Attempt;

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/io/ObjectStreamClass",
        [("initNative", Native::nothing()), ("hasStaticInitializer", Native::ordinary(has_static_initializer))],
    );
}

fn has_static_initializer(call: &mut NativeCall) -> Attempt<Value> {
    let class = call.runtime.class_of_mirror(call.object(0)?);
    // HotSpot asks through JNI, which initialises the class.
    call.runtime.initialize(call.thread, class)?;
    charge_for_search(call, class);
    Ok(call.runtime.classes.declared_method(class, "<clinit>", "()V").is_some().into())
}

//! `jdk.internal.reflect.Reflection`: who is calling, and what they may see.

use super::class::access_flags;
use super::class_argument;
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::Attempt;

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "jdk/internal/reflect/Reflection",
        [
            ("getCallerClass", Native::ordinary(caller_class)),
            ("getClassAccessFlags", Native::leaf(access_flags)),
            ("areNestMates", Native::ordinary(are_nestmates)),
        ],
    );
}

/// The first two frames are this native's and that of the method that wants to know its caller.
fn caller_class(call: &mut NativeCall) -> Attempt<Value> {
    let runtime = &*call.runtime;
    let caller = call.stack().skip(2).find(|frame| !runtime.classes.only_passes_calls_on(frame.method));
    Ok(caller.map_or(Value::NULL, |frame| runtime.mirror(runtime.classes.method(frame.method).class).into()))
}

fn are_nestmates(call: &mut NativeCall) -> Attempt<Value> {
    let (one, other) = (class_argument(call, 0)?, class_argument(call, 1)?);
    Ok(call.runtime.are_nestmates(call.thread, one, other)?.into())
}

//! `jdk.internal.reflect.Reflection`: who is calling, and what they may see.

use super::class::access_flags;
use super::class_argument;
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::{Attempt, ClassId, MethodId, Pragmas, Runtime};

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
    let caller = call.stack().skip(2).find(|frame| !only_passes_calls_on(runtime, frame.method));
    Ok(caller.map_or(Value::NULL, |frame| runtime.mirror(runtime.methods[frame.method].class).into()))
}

fn only_passes_calls_on(runtime: &Runtime, method: MethodId) -> bool {
    let holder = runtime.holder(method);
    let is_accessor = |class: ClassId| &*runtime.classes[class].name == "jdk/internal/reflect/MethodAccessorImpl";
    holder.is_jdk()
        && (runtime.pragmas(method).contains(Pragmas::LAMBDA_FORM)
            || holder.superclass.is_some_and(is_accessor)
            || &*holder.name == "java/lang/reflect/Method" && &*runtime.method_info(method).name == "invoke")
}

fn are_nestmates(call: &mut NativeCall) -> Attempt<Value> {
    let (one, other) = (class_argument(call, 0)?, class_argument(call, 1)?);
    Ok(call.runtime.are_nestmates(call.thread, one, other)?.into())
}

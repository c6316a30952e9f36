//! `java.lang.ref`. The collector clears references and lists them; the library's own thread then queues them.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::layout::PENDING_REFERENCES;
use crate::heap::{Ref, Value};
use crate::runtime::Attempt;

pub(super) fn register(table: &mut NativeTable) {
    for class in ["java/lang/ref/Reference", "java/lang/ref/PhantomReference"] {
        table.add(class, [("refersTo0", Native::leaf(refers_to)), ("clear0", Native::leaf(clear))]);
    }
    table.add(
        "java/lang/ref/Reference",
        [
            ("getAndClearReferencePendingList", Native::leaf(take_pending)),
            ("hasReferencePendingList", Native::leaf(has_pending)),
            ("waitForReferencePendingList", Native::ordinary(await_pending)),
        ],
    );
    table.add("java/lang/ref/Finalizer", [("isFinalizationEnabled", Native::nothing())]);
}

fn refers_to(call: &mut NativeCall) -> Attempt<Value> {
    Ok((call.runtime.heap.field_ref(call.this(), call.runtime.known.referent) == call.reference(1)).into())
}

fn clear(call: &mut NativeCall) -> Attempt<Value> {
    let reference = call.this();
    call.runtime.heap.set_field_ref(reference, call.runtime.known.referent, Ref::NULL);
    Ok(Value::VOID)
}

fn take_pending(call: &mut NativeCall) -> Attempt<Value> {
    let list = call.runtime.heap.root(PENDING_REFERENCES);
    call.runtime.heap.set_root(PENDING_REFERENCES, Ref::NULL);
    Ok(list.into())
}

fn has_pending(call: &mut NativeCall) -> Attempt<Value> {
    Ok((!call.runtime.heap.root(PENDING_REFERENCES).is_null()).into())
}

fn await_pending(call: &mut NativeCall) -> Attempt<Value> {
    call.runtime.await_references(call.thread).map(|()| Value::VOID)
}

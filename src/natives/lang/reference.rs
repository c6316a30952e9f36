//! `java.lang.ref`. The collector clears references and lists them; the library's own thread then queues them.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::layout::PENDING_REFERENCES;
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, Interrupt, Resume, Runtime};

const FINALIZER: &str = "java/lang/ref/Finalizer";
/// Finalisers are handed over a few at a time, so that doing so cannot fill the heap.
const FINALIZERS_AT_ONCE: usize = 1024;

pub(super) fn register(table: &mut NativeTable) {
    for class in ["java/lang/ref/Reference", "java/lang/ref/PhantomReference"] {
        table.add(class, [("refersTo0", Native::leaf(refers_to)), ("clear0", Native::leaf(clear))]);
    }
    table.add(
        "java/lang/ref/Reference",
        [
            ("getAndClearReferencePendingList", Native::ordinary(take_pending)),
            ("hasReferencePendingList", Native::leaf(has_pending)),
            ("waitForReferencePendingList", Native::ordinary(await_pending)),
        ],
    );
    let enabled = Native::leaf(|_| Ok(true.into()));
    table.add(FINALIZER, [("isFinalizationEnabled", enabled), ("reportComplete", Native::nothing())]);
}

fn refers_to(call: &mut NativeCall) -> Attempt<Value> {
    Ok((call.runtime.heap.field_ref(call.this(), call.runtime.known.referent) == call.reference(1)).into())
}

fn clear(call: &mut NativeCall) -> Attempt<Value> {
    let reference = call.this();
    call.runtime.heap.set_field_ref(reference, call.runtime.known.referent, Ref::NULL);
    Ok(Value::VOID)
}

/// Puts a `Finalizer` on the pending list for each object that is due. HotSpot would have made it with the object.
fn add_finalizers(runtime: &mut Runtime) -> Attempt<()> {
    let class = runtime.boot_class(FINALIZER)?;
    let queue = runtime.get_static(class, "queue");
    for _ in 0..FINALIZERS_AT_ONCE.min(runtime.heap.due_for_finalization().len()) {
        let Ok(finalizer) = runtime.new_object(class) else { break };
        let object = runtime.heap.due_for_finalization().pop().unwrap_or(Ref::NULL);
        runtime.set_named(finalizer, "referent", object);
        runtime.set_named(finalizer, "discovered", runtime.heap.root(PENDING_REFERENCES));
        // The library will unlink it from a list, which here is its own.
        runtime.set_named(finalizer, "prev", finalizer);
        // `Finalizer.queue` is the static field, and hides the one that is meant.
        let field = runtime.classes.find_field(runtime.known.reference, "queue").expect("a reference has a queue");
        runtime.heap.set_field_ref(finalizer, runtime.classes.field(field).offset, queue.reference());
        runtime.heap.set_root(PENDING_REFERENCES, finalizer);
    }
    Ok(())
}

fn take_pending(call: &mut NativeCall) -> Attempt<Value> {
    add_finalizers(call.runtime)?;
    let list = call.runtime.heap.root(PENDING_REFERENCES);
    call.runtime.heap.set_root(PENDING_REFERENCES, Ref::NULL);
    Ok(list.into())
}

fn has_pending(call: &mut NativeCall) -> Attempt<Value> {
    Ok(call.runtime.heap.has_pending_references().into())
}

fn await_pending(call: &mut NativeCall) -> Attempt<Value> {
    // This thread is always there, and nearly always idle, so it also does the job of HotSpot's signal dispatcher.
    if call.runtime.exit_is_due() {
        let exit = call.runtime.library_method("sun/launcher/Launcher", "exitOnSignal", "(I)V")?;
        return Err(Interrupt::call(exit, vec![call.runtime.begin_exit().into()], Vec::new(), Resume::Retry));
    }
    call.runtime.threads.await_references(&mut call.runtime.heap, call.thread).map(|()| Value::VOID)
}

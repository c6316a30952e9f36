//! `java.lang.Thread`. Without continuations the library runs each virtual thread on a thread of its own.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::{Cell, Value};
use crate::runtime::Attempt;

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/lang/Thread",
        [
            ("currentThread", Native::leaf(current)),
            ("currentCarrierThread", Native::leaf(current)),
            ("start0", Native::ordinary(start)),
            ("yield0", Native::ordinary(|call| call.runtime.yield_now(call.thread).map(|()| Value::VOID))),
            ("sleepNanos0", Native::ordinary(sleep)),
            ("interrupt0", Native::ordinary(interrupt)),
            ("holdsLock", Native::leaf(holds_lock)),
            ("getThreads", Native::ordinary(all_threads)),
            ("getNextThreadIdOffset", Native::leaf(|call| Ok(Value(call.runtime.known.next_thread_id)))),
            ("scopedValueCache", Native::leaf(|call| Ok(call.runtime.heap.root(scoped_values(call)).into()))),
            ("setScopedValueCache", Native::leaf(set_scoped_values)),
            // The library searches the stack only if the VM has cleared a thread's bindings, and Siphon never does.
            ("findScopedValueBindings", Native::nothing()),
            ("ensureMaterializedForStackWalk", Native::nothing()),
            // Threads take equal turns, and have no twin in the host.
            ("setPriority0", Native::nothing()),
            ("setNativeName", Native::nothing()),
            ("clearInterruptEvent", Native::nothing()),
        ],
    );
}

fn current(call: &mut NativeCall) -> Attempt<Value> {
    Ok(call.runtime.threads.object(&call.runtime.heap, call.thread).into())
}

fn start(call: &mut NativeCall) -> Attempt<Value> {
    call.runtime.start_thread(call.this())?;
    // The starter may be in the long turn of a thread that is alone, and would never run beside the new one.
    if call.runtime.threads.schedule().is_some() {
        call.give_way();
    }
    Ok(Value::VOID)
}

fn holds_lock(call: &mut NativeCall) -> Attempt<Value> {
    Ok(call.runtime.monitors.is_held_by(&call.runtime.heap, call.thread, call.object(0)?).into())
}

fn sleep(call: &mut NativeCall) -> Attempt<Value> {
    call.runtime.clock.read(call.host, call.runtime.steps);
    call.runtime.sleep(call.thread, call.long(0).max(0) as u64).map(|()| Value::VOID)
}

fn interrupt(call: &mut NativeCall) -> Attempt<Value> {
    if let Some(thread) = call.runtime.threads.of_object(&call.runtime.heap, call.this()) {
        call.runtime.interrupt(thread);
    }
    Ok(Value::VOID)
}

fn all_threads(call: &mut NativeCall) -> Attempt<Value> {
    call.charge_excess(32 * call.runtime.threads.len());
    let runtime = &mut *call.runtime;
    let objects = runtime.threads.live().filter_map(|thread| runtime.threads.object(&runtime.heap, thread).non_null());
    let is_listed =
        |&object: &_| runtime.threads.of_object(&runtime.heap, object).is_some() && !runtime.is_virtual_thread(object);
    let listed: Vec<_> = objects.filter(is_listed).collect();
    Ok(runtime.new_ref_array(runtime.known.thread, &listed)?.into())
}

fn scoped_values(call: &NativeCall) -> Cell {
    call.runtime.threads[call.thread].scoped_values
}

fn set_scoped_values(call: &mut NativeCall) -> Attempt<Value> {
    let (cell, cache) = (scoped_values(call), call.reference(0));
    call.runtime.heap.set_root(cell, cache);
    Ok(Value::VOID)
}

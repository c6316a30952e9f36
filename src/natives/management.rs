//! What the beans of `java.management` are told. They are written in Java, beside `VmFacts.java`, which says what each
//! of these returns. All of it is the VM's own state, so it is the same on every run.

use super::lang::{is_hidden, stack_trace};
use crate::engine::{JavaFrame, Native, NativeCall, NativeTable};
use crate::heap::{Generation, Ref, Value};
use crate::runtime::{Attempt, Runtime, ThreadId};

const FACTS: &str = "sun/management/VmFacts";
/// The classes through which a thread asks about itself. Its trace starts below them, where it does on HotSpot.
const MESSENGERS: [&str; 2] = [FACTS, "sun/management/ThreadBeans"];

pub(super) fn register(table: &mut NativeTable) {
    // Its natives are in this table from the start.
    table.add("java/lang/management/ManagementFactory", [("loadNativeLib", Native::nothing())]);
    table.add(
        FACTS,
        [
            ("startTime", Native::leaf(|call| long(call.runtime.clock.start))),
            ("uptime", Native::ordinary(|call| long(now(call).saturating_sub(call.runtime.clock.start)))),
            ("loadedClasses", Native::leaf(loaded_classes)),
        ],
    );
    table.add(
        FACTS,
        [
            ("used", Native::ordinary(|call| long(call.runtime.heap.used_in(call.boolean(0))))),
            ("peak", Native::leaf(|call| long(generation(call).peak))),
            ("resetPeak", Native::leaf(reset_peak)),
            ("nurserySize", Native::leaf(|call| long(call.runtime.heap.nursery_size()))),
            ("survived", Native::leaf(|call| long(call.runtime.heap.statistics().survived))),
            ("fixedUsed", Native::leaf(|call| long(call.runtime.heap.fixed_usage().0))),
            ("fixedSize", Native::leaf(|call| long(call.runtime.heap.fixed_usage().1))),
            ("collections", Native::leaf(|call| long(generation(call).collections))),
            ("collectionSteps", Native::leaf(|call| long(generation(call).steps))),
        ],
    );
    table.add(
        FACTS,
        [
            ("startedThreads", Native::leaf(|call| long(call.runtime.usage.started))),
            ("peakThreads", Native::leaf(|call| Ok((call.runtime.usage.peak as i32).into()))),
            ("resetPeakThreads", Native::leaf(reset_peak_threads)),
            ("steps", Native::ordinary(steps)),
            ("allocatedBy", Native::ordinary(allocated_by)),
            ("allocated", Native::ordinary(|call| long(call.runtime.heap.allocated()))),
            ("resetIdleTimes", Native::ordinary(reset_idle_times)),
            ("deadlocked", Native::ordinary(deadlocked)),
            ("snapshot", Native::ordinary(snapshot)),
        ],
    );
}

fn long(number: impl Into<u64>) -> Attempt<Value> {
    Ok(Value(number.into()))
}

fn now(call: &mut NativeCall) -> u64 {
    call.runtime.clock.read(call.host, call.runtime.steps)
}

fn loaded_classes(call: &mut NativeCall) -> Attempt<Value> {
    call.charge(8 * call.runtime.classes.len());
    long(call.runtime.classes.iter().filter(|class| class.file().is_some()).count() as u64)
}

/// The generation that the first argument picks.
fn generation<'a>(call: &'a mut NativeCall) -> &'a mut Generation {
    let is_young = call.boolean(0);
    call.runtime.heap.statistics().generation(is_young)
}

fn reset_peak(call: &mut NativeCall) -> Attempt<Value> {
    generation(call).peak = 0;
    Ok(Value::VOID)
}

fn reset_peak_threads(call: &mut NativeCall) -> Attempt<Value> {
    call.runtime.usage.reset_peak();
    Ok(Value::VOID)
}

fn reset_idle_times(call: &mut NativeCall) -> Attempt<Value> {
    call.charge_excess(32 * call.runtime.threads.len());
    let now = now(call);
    call.runtime.usage.reset_idle_times(now);
    Ok(Value::VOID)
}

fn live_thread(call: &NativeCall) -> Attempt<Option<ThreadId>> {
    Ok(call.runtime.threads.of_object(&call.runtime.heap, call.object(0)?))
}

fn steps(call: &mut NativeCall) -> Attempt<Value> {
    Ok(live_thread(call)?.map_or(-1, |thread| call.runtime.usage_of(thread).work.steps as i64).into())
}

fn allocated_by(call: &mut NativeCall) -> Attempt<Value> {
    Ok(live_thread(call)?.map_or(-1, |thread| call.runtime.usage_of(thread).work.bytes as i64).into())
}

fn deadlocked(call: &mut NativeCall) -> Attempt<Value> {
    call.charge_excess(256 * call.runtime.threads.len());
    let threads = call.runtime.deadlocked_threads(call.boolean(0));
    let runtime = &mut *call.runtime;
    let objects = threads.into_iter().map(|thread| runtime.threads.object(&runtime.heap, thread));
    let objects: Vec<_> = objects.filter(|&object| !runtime.is_virtual_thread(object)).collect();
    Ok(runtime.new_ref_array(runtime.known.thread, &objects)?.into())
}

fn snapshot(call: &mut NativeCall) -> Attempt<Value> {
    let Some(thread) = live_thread(call)? else { return Ok(Value::NULL) };
    let mut activations = call.locked_objects(thread);
    activations.retain(|&(frame, _)| is_shown(call.runtime, frame));
    activations.truncate(call.int(1).max(0) as usize);
    let trace = stack_trace(call, activations.iter().map(|&(frame, _)| frame))?;
    let synchronizers = if call.boolean(2) { synchronizers_of(call, thread) } else { Vec::new() };

    let runtime = &mut *call.runtime;
    let usage = runtime.usage_of(thread);
    let status = runtime.threads.status(&runtime.heap, thread) as u64;
    let mut numbers = vec![status, usage.blocked.count, usage.blocked.nanos, usage.waited.count, usage.waited.nanos];
    let mut monitors = Vec::new();
    for (depth, (_, objects)) in (0..).zip(activations) {
        // A frame also names the monitor that its thread has yet to get, or has given up in order to wait.
        for object in objects.into_iter().filter(|&it| runtime.monitors.is_held_by(&runtime.heap, thread, it)) {
            monitors.push(object);
            numbers.push(depth);
        }
    }
    let (lock, owner) = runtime.awaited_lock(thread).unwrap_or_default();
    let owner = owner.map_or(Ref::NULL, |owner| runtime.threads.object(&runtime.heap, owner));
    let object = runtime.known.object;
    let (monitors, synchronizers) =
        (runtime.new_ref_array(object, &monitors)?, runtime.new_ref_array(object, &synchronizers)?);
    let parts = [trace, lock, owner, monitors, synchronizers, runtime.new_long_array(numbers.into_iter())?];
    Ok(runtime.new_ref_array(object, &parts)?.into())
}

fn is_shown(runtime: &Runtime, frame: JavaFrame) -> bool {
    let holder = runtime.classes.holder(frame.method);
    let is_messenger = holder.is_jdk() && MESSENGERS.contains(&&*holder.name);
    !is_messenger && !is_hidden(runtime, frame.method)
}

/// Only a synchronizer knows its owner, so this looks through the heap, at the price of a full collection.
fn synchronizers_of(call: &NativeCall, thread: ThreadId) -> Vec<Ref> {
    call.charge_each(call.runtime.heap.used() as usize, 8);
    let locks = call.runtime.locks().into_iter();
    locks.filter(|lock| !lock.is_monitor && lock.owner == Some(thread)).map(|lock| lock.object).collect()
}

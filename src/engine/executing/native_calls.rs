//! Running a native: as a leaf, with no frame, or in the frame that it has been given.

use super::machine::Machine;
use super::native::{NativeCall, NativeId, Requests};
use crate::engine::code::record;
use crate::engine::threads::meter::less_bulk_work;
use crate::heap::{Cell, Value};
use crate::runtime::{Attempt, Halt, Interrupt, MethodId, NativeState};

#[inline]
fn new_call<'c>(machine: &'c mut Machine, method: MethodId, arguments: &'c [Value]) -> NativeCall<'c> {
    NativeCall {
        runtime: machine.runtime,
        host: machine.host,
        thread: machine.threads.running(),
        method,
        arguments,
        resumed: None,
        has_frame: false,
        code: machine.code,
        threads: machine.threads,
        requests: Requests::default(),
        work: Default::default(),
    }
}

#[inline]
fn pay(machine: &mut Machine, bytes: u64) {
    machine.meter.spend_down_to(less_bulk_work(machine.meter.fuel(), bytes));
}

/// Runs the method that has this record, if it is a leaf and can finish with no frame. One that has no outline yet
/// counts as no leaf.
#[inline(always)]
pub(super) fn try_leaf(machine: &mut Machine, method: Cell, arguments: &[Value]) -> Option<Value> {
    let id = machine.runtime.heap.get::<u32>(method.at(record::LEAF)).checked_sub(1)?;
    machine.settle();
    let (body, method) = (machine.natives.get(id as NativeId).body, machine.runtime.heap.method_at(method));
    let mut call = new_call(machine, method, arguments);
    let result = body(&mut call).ok()?;
    debug_assert!(call.requests == Requests::default(), "a leaf may make no requests");
    let work = call.work.get();
    pay(machine, work);
    if machine.runtime.heap.wants_collection() {
        machine.want_poll();
    }
    Some(result)
}

/// Runs a native method, whose frame is the youngest.
pub(super) fn call_in_frame(
    machine: &mut Machine,
    method: MethodId,
    arguments: &[Value],
    resumed: Option<NativeState>,
) -> Attempt<Value> {
    let Some(id) = machine.outline(method).native else { return missing(machine, method) };
    let body = machine.natives.get(id).body;
    let mut call = NativeCall { resumed, has_frame: true, ..new_call(machine, method, arguments) };
    let outcome = body(&mut call);
    let (work, requests) = (call.work.get(), call.requests);
    // How often a native has to wait for the host must not show in the cost.
    if !matches!(outcome, Err(Interrupt::NeedInput | Interrupt::NeedPack(_))) {
        pay(machine, work);
    }
    grant(machine, requests);
    outcome
}

fn grant(machine: &mut Machine, Requests { collect, give_way, deoptimize }: Requests) {
    if collect {
        machine.collector.want_full();
    }
    if give_way {
        machine.meter.end_turn_at(Some(0));
        machine.want_poll();
    }
    if deoptimize {
        machine.threads.mark_frames(machine.code, machine.threads.running(), |_| true);
    }
}

fn missing(Machine { runtime, natives, .. }: &Machine, method: MethodId) -> Attempt<Value> {
    let (holder, name) = (runtime.classes.holder(method), &*runtime.classes.method_info(method).name);
    // These only prepare a class's C code.
    if holder.is_jdk() && ["registerNatives", "initIDs"].contains(&name) {
        return Ok(Value::VOID);
    }
    let feature = match natives.explain_missing {
        Some(explain) if holder.is_jdk() => explain(&holder.name, name),
        _ => {
            format!("the native method {} needs JNI, which is outside the subset", runtime.classes.method_name(method))
        }
    };
    Err(Interrupt::halt(Halt::Unsupported(feature)))
}

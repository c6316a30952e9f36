//! The Rust functions that emitted code calls: see [`Helper`]. None of them collects, or needs a frame's values.

use super::context::Context;
use super::status::Status;
use super::template_helpers::{self, try_leaf};
use crate::compiler::ir::Callee;
use crate::compiler::wasm::abi::{self, Helper, exchange::*};
use crate::engine::code::emitted::{Recorded, Stop};
use crate::engine::executing::machine::{Machine, Pace};
use crate::engine::executing::{failed_checks, slow_paths};
use crate::engine::threads::meter::less_bulk_work;
use crate::heap::layout::array_size;
use crate::heap::{Cell, Ref, Value};
use crate::runtime::reals;
use smallvec::SmallVec;

/// In wasm, a function's address is its index in the table.
pub(super) fn slots() -> [u32; Helper::COUNT] {
    let mut slots = [0; Helper::COUNT];
    for (helper, function) in [
        (Helper::Leaf, leaf as *const ()),
        (Helper::Raise, raise as *const ()),
        (Helper::CopyArray, copy_array as *const ()),
        (Helper::CameBack, came_back as *const ()),
        (Helper::OpenWindow, open_window as *const ()),
        (Helper::NewMultiArray, new_multi_array as *const ()),
        (Helper::Link, link as *const ()),
        (Helper::IsSubtype, is_subtype as *const ()),
        (Helper::TryLock, try_lock as *const ()),
        (Helper::Unlock, unlock as *const ()),
        (Helper::Remainder, remainder as *const ()),
        (Helper::FusedMultiplyAdd, fused_multiply_add as *const ()),
        (Helper::RenewTurn, renew_turn as *const ()),
        (Helper::Remember, template_helpers::remember as *const ()),
        (Helper::CountType, template_helpers::count_type as *const ()),
        (Helper::LeafOnOperands, template_helpers::leaf_on_operands as *const ()),
        (Helper::FindHandler, template_helpers::find_handler as *const ()),
        (Helper::Stop, template_helpers::stop as *const ()),
        (Helper::EnterMonitor, template_helpers::enter_monitor as *const ()),
        (Helper::ExitMonitor, template_helpers::exit_monitor as *const ()),
        (Helper::ExitMethodMonitor, template_helpers::exit_method_monitor as *const ()),
    ] {
        slots[helper as usize] = function as u32;
    }
    slots
}

extern "C" fn leaf(mut context: Context, method: Cell, count: u32, fuel: i32, top: u32) -> i32 {
    let (machine, arguments) = context.machine_and_arguments(count);
    try_leaf(machine, method, arguments, fuel, top)
}

extern "C" fn raise(mut context: Context, count: u32, fuel: i32, top: u32) -> i32 {
    let (machine, details) = context.machine_and_arguments(count);
    machine.meter.spend_down_to(fuel);
    machine.code.emitted.exchange().set(YOUNGEST, top);
    if let Recorded::Compiled(code, at) = machine.code.emitted.recorded(machine.code.emitted.youngest())
        && let Some(Callee::Raise(failure)) = machine.code.compiled[code].program.call_site(at).and_then(|it| it.callee)
        && let Some(exception) = failed_checks::try_without_frame(machine, failure, details)
    {
        machine.code.emitted.exchange().set(EXCEPTION, exception.0);
        machine.code.emitted.exchange().set(FUEL, machine.meter.fuel());
        return abi::THROWN;
    }
    machine.code.emitted.stop(Stop::Call(Cell::default()), fuel, top);
    abi::UNWINDING
}

extern "C" fn copy_array(mut context: Context, fuel: i32, from: Ref, start: i32, to: Ref, at: i32, length: i32) -> i32 {
    let heap = &mut context.machine().runtime.heap;
    let copied = heap.copy_elements((from, start), (to, at), length);
    copied.map_or(abi::UNWINDING, |bytes| less_bulk_work(fuel, bytes.into()))
}

extern "C" fn came_back(mut context: Context, status: i32, top: u32) -> i32 {
    let machine = context.machine();
    let has_thrown = match Status::from(status) {
        Status::Unwinding => return abi::UNWINDING,
        Status::Thrown => true,
        Status::Returned { .. } => false,
    };
    machine.meter.spend_down_to(if has_thrown { machine.code.emitted.exchange().get(FUEL) } else { status });
    let is_past_limit = machine.call_came_back().is_err();
    machine.code.emitted.exchange().set(FUEL, machine.meter.fuel());
    if is_past_limit {
        // The stepper finds the same, before it looks at how the call has ended.
        machine.code.emitted.stop(Stop::Returned(Value::VOID), machine.meter.fuel(), top);
        return abi::UNWINDING;
    }
    if has_thrown { abi::THROWN } else { machine.meter.fuel() }
}

extern "C" fn open_window(mut context: Context, low: u32, high: u32, length: u32) -> u32 {
    context.machine().runtime.heap.arena.open_window(u64::from(high) << 32 | u64::from(low), length.into()).into()
}

/// Makes the arrays only if they are sure to fit in the nursery, since the stepper could not go on from half of them.
extern "C" fn new_multi_array(mut context: Context, class: Cell, dimensions: u32) -> Ref {
    let (Machine { runtime, .. }, lengths) = context.machine_and_arguments(dimensions);
    let lengths: SmallVec<[i32; 4]> = lengths.iter().map(|length| length.int()).collect();
    let most_bytes = lengths.iter().rfold(0, |inner: u64, &length| {
        array_size(length as u32, 3).saturating_add(inner.saturating_mul(length as u64))
    });
    if runtime.heap.wants_collection() || !runtime.heap.fits_in_nursery(most_bytes) {
        return Ref(0);
    }
    runtime.new_multi_array(runtime.heap.class_at(class), &lengths).unwrap_or_default()
}

extern "C" fn link(mut context: Context, linker: u32, first: Ref, last: Ref) -> Cell {
    slow_paths::link(context.machine().runtime, abi::LINKERS[linker as usize], first, last).unwrap_or_default()
}

extern "C" fn is_subtype(mut context: Context, sub: Cell, sup: Cell) -> u32 {
    context.machine().runtime.check_subtype(sub, sup).into()
}

extern "C" fn try_lock(mut context: Context, object: Ref) -> u32 {
    let machine = context.machine();
    machine.runtime.monitors.try_enter(&mut machine.runtime.heap, machine.threads.running(), object).into()
}

extern "C" fn unlock(mut context: Context, object: Ref) {
    let machine = context.machine();
    slow_paths::unlock(machine.runtime, machine.threads.running(), object);
}

extern "C" fn remainder(_: Context, x: f64, y: f64) -> f64 {
    reals::remainder(x, y)
}

extern "C" fn fused_multiply_add(_: Context, x: f64, y: f64, z: f64) -> f64 {
    reals::fused_multiply_add(x, y, z)
}

/// Does what the engine's poll would, if that is only to give the same thread another turn. A shallow stack stops all the
/// same, since that is when a long loop gets the browser's best code.
extern "C" fn renew_turn(mut context: Context, fuel: i32, top: u32) -> i32 {
    const SHALLOW_BYTES: u32 = 16 << 10;
    let machine = context.machine();
    machine.meter.spend_down_to(fuel);
    machine.settle();
    let is_deep = machine.code.emitted.exchange().offset_of(top) < SIZE - SHALLOW_BYTES;
    let is_seeded = machine.runtime.threads.schedule().is_some();
    let is_routine = !machine.collection_is_due() && !machine.collection_is_disabled() && !is_seeded;
    if is_deep && is_routine && machine.meter.only_turn_is_over(machine.runtime.steps) {
        match machine.runtime.pick_thread(machine.host) {
            Ok(Some(thread)) if thread == machine.threads.running() => {
                machine.begin_turn();
                machine.refuel(Pace::Free);
            }
            picked => machine.threads.picked = picked.ok().flatten(),
        }
    }
    machine.meter.fuel()
}

//! The ways into emitted wasm: at a method's entry, at a loop's header, and straight from the interpreter.
//!
//! Emitted code keeps its frames on the host's stack and its fuel in a register. It comes back having returned, having
//! thrown, or having written its frames down for the stepper to go on with.

mod status;

mod context;

mod helpers;

use super::machine::{Machine, Pace};
use crate::compiler::wasm::abi::{self, exchange::*};
use crate::engine::code::compiled::{CodeId, Position};
use crate::engine::code::emitted::{Toolchain, Unwound, table};
use crate::engine::code::record;
use crate::frames::Addr;
use crate::heap::{Cell, Ref, Value};
use status::Status;

/// How a run of emitted code ended.
pub(super) enum Outcome {
    Returned(Value),
    Threw(Ref),
    Unwound(Unwound),
}

/// Returns whether emitted code may run at this pace, and if so makes it ready.
#[inline]
pub(super) fn prepare(machine: &mut Machine, pace: Pace) -> bool {
    let is_wanted = machine.options.emit_wasm && !machine.options.tests_each_operation();
    let is_usable = cfg!(target_arch = "wasm32") && is_wanted && pace == Pace::Free;
    if is_usable {
        machine.code.emitted.follow_heap(&machine.code.compiled, machine.runtime);
    }
    is_usable
}

/// The table slot of the function for an entry point. If it has none, it gets hotter, and may get one at once.
#[inline]
fn function(machine: &mut Machine, code: CodeId, header: Option<Position>) -> Option<u32> {
    let Machine { runtime, host, natives, options, code: all, .. } = machine;
    if let Some(slot) = all.emitted.function(code, header) {
        return Some(slot);
    }
    if all.emitted.warm_up(code, header, options.wasm_threshold) {
        let is_leaf = &|runtime: &_, method| natives.is_leaf(runtime, method);
        all.emitted.emit_waiting(Toolchain {
            runtime,
            host: *host,
            cache: &all.compiled,
            is_leaf,
            helpers: helpers::slots(),
        });
    }
    all.emitted.function(code, header)
}

#[inline(always)]
fn pass_arguments(machine: &Machine, arguments: &[Value]) {
    let exchange = machine.code.emitted.exchange();
    for (index, argument) in (0..).zip(arguments) {
        exchange.set(ARGUMENTS + 8 * index, argument.0);
    }
}

/// Runs the frame that has just been pushed, if its method has a function.
pub(super) fn enter_method(machine: &mut Machine, code: CodeId, arguments: &[Value]) -> Option<Outcome> {
    let method = machine.runtime.classes.method(machine.code.compiled[code].compilation.method).record;
    // Only installed code may call itself directly. Code for on-stack replacement comes in by its loop.
    if record::code(&machine.runtime.heap, method) != Some(code) {
        return None;
    }
    let slot = function(machine, code, None)?;
    pass_arguments(machine, arguments);
    let (adapter, top) = (machine.code.emitted.adapter(code), first_top(machine, code));
    Some(run_in_frame(machine, code, top, |top, fuel| table::call_adapter(adapter, top, fuel, slot)))
}

/// Runs the youngest frame, which stands at a loop's poll, if that loop has a function.
pub(super) fn enter_loop(machine: &mut Machine, code: CodeId, header: Position) -> Option<Outcome> {
    let slot = function(machine, code, Some(header))?;
    let (top, installed, stack) = (first_top(machine, code), &machine.code.compiled[code], &machine.threads.stack);
    let bases = machine.convention().compiled_bases(stack, &installed.layout);
    machine.code.emitted.write_record(installed, header, top, stack, bases);
    Some(run_in_frame(machine, code, top, |top, fuel| table::call_loop(slot, top, fuel)))
}

/// Calls a method's function straight from the interpreter. Its frame is pushed only if it turns out to be needed.
#[inline(always)]
pub(super) fn call_without_frame(
    machine: &mut Machine,
    method: Cell,
    arguments: &[Value],
    sp: Addr,
) -> Option<Outcome> {
    /// More than the interpreted caller's frame can be stretched by.
    const ADAPTER_BYTES: u32 = 4096;
    let slot = Some(machine.runtime.heap.get(method.at(record::FUNCTION))).filter(|&slot: &u32| slot != 0)?;
    let room = sp.0.checked_sub(machine.threads.stack_limit().0 + abi::LARGEST_CHARGE + ADAPTER_BYTES)?;
    let adapter = machine.runtime.heap.get(method.at(record::ADAPTER));
    pass_arguments(machine, arguments);
    let top = FLOOR + room.min(machine.code.emitted.stack_budget());
    machine.code.emitted.begin_run(top, false);
    Some(run(machine, top, |top, fuel| table::call_adapter(adapter, top, fuel, slot)))
}

/// Allows no deeper calls than the virtual stack could take, so that it overflows at the same call on both back ends.
fn first_top(Machine { threads, code: all, .. }: &Machine, code: CodeId) -> u32 {
    let room = threads.stack_pointer().0.saturating_sub(threads.stack_limit().0);
    FLOOR + room.saturating_sub(abi::LARGEST_CHARGE).min(all.emitted.stack_budget()) + all.emitted.charge(code)
}

#[inline(always)]
fn run_in_frame(machine: &mut Machine, code: CodeId, top: u32, function: impl FnOnce(u32, i32) -> i32) -> Outcome {
    // A walk needs to know the frame's code to get past it.
    machine.threads.stack.set_pc(machine.code.compiled[code].pc(Position(0)));
    machine.code.emitted.begin_run(top, true);
    run(machine, top, function)
}

#[inline(always)]
fn run(machine: &mut Machine, top: u32, function: impl FnOnce(u32, i32) -> i32) -> Outcome {
    let (before, address) = (machine.meter.fuel(), machine.code.emitted.exchange().address());
    let status = Status::from(context::lending(machine, || function(address + top, before)));
    let exchange = machine.code.emitted.exchange();
    let (result, exception) = (Value(exchange.get(RESULT)), Ref(exchange.get(EXCEPTION)));
    let fuel = if let Status::Returned { fuel } = status { fuel } else { exchange.get(FUEL) };
    machine.meter.spend_down_to(fuel);
    let records = machine.code.emitted.end_run(before.abs_diff(fuel));
    match status {
        Status::Returned { .. } => Outcome::Returned(result),
        Status::Thrown => Outcome::Threw(exception),
        Status::Unwinding => Outcome::Unwound(records),
    }
}

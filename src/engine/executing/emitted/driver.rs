//! One run of emitted code, which may take several calls from Rust.
//!
//! The host's stack holds only a few thousand frames. When it is full they write themselves down, and the run goes on
//! with an empty one. As each call then comes back, its caller is taken up from its record. So deep recursion need
//! never reach the virtual stack.

use super::context;
use super::status::Status;
use crate::compiler::wasm::abi::{self, exchange::*};
use crate::engine::code::compiled::program::Op;
use crate::engine::code::emitted::templates::Template;
use crate::engine::code::emitted::{Emitted, Exchange, Recorded, Run, Stop, table};
use crate::engine::code::record;
use crate::engine::executing::machine::Machine;
use crate::frames::Addr;
use crate::heap::{Ref, Value};

/// How a run of emitted code ended.
pub enum Outcome {
    Returned(Value),
    Threw(Ref),
    Unwound(Run),
}

/// A function to call, and how.
#[derive(Clone, Copy)]
pub(super) enum Way {
    /// With the arguments in the exchange.
    Call { adapter: u32, slot: u32 },
    /// Into compiled code, with the values in its record.
    Resume { slot: u32 },
    /// Into an interpreted method, with the words in its record.
    ResumeTemplate { adapter: u32, slot: u32, entry: u32 },
}

impl Way {
    pub fn into_template(template: &Template, entry: u32) -> Way {
        Way::ResumeTemplate { adapter: template.adapter, slot: template.slot, entry }
    }

    #[inline(always)]
    fn go(self, exchange: &Exchange, top: u32, status: i32, floor: u32) -> i32 {
        let top = exchange.address() + top;
        exchange.set(FLOOR, exchange.address() + floor);
        match self {
            Way::Call { adapter, slot } => table::call_adapter(adapter, top, status, slot),
            Way::Resume { slot } => table::call_resuming(slot, top, status),
            Way::ResumeTemplate { adapter, slot, entry } => {
                exchange.set(ARGUMENTS, entry);
                table::call_adapter(adapter, top + Template::RESUME, status, slot)
            }
        }
    }
}

/// The lowest `top` from which a call may be made. That allows no deeper calls than the virtual stack could take, so
/// that it overflows at the same call on both back ends.
#[inline(always)]
pub(super) fn lowest_top(machine: &Machine, sp: Addr) -> u32 {
    /// More than an interpreted caller's frame can be stretched by.
    const ADAPTER_BYTES: u32 = 4096;
    let room = sp.0.saturating_sub(machine.threads.stack_limit().0 + abi::LARGEST_CHARGE + ADAPTER_BYTES);
    SIZE - room.min(SIZE - RECORDS - abi::LARGEST_CHARGE)
}

/// Starts with `status`, which is the fuel unless the frame is to catch an exception.
#[inline(always)]
pub(super) fn run(machine: &mut Machine, way: Way, status: i32, lowest: u32, has_frame: bool) -> Outcome {
    let before = machine.meter.cost(machine.runtime.steps);
    machine.code.emitted.begin_run(has_frame);
    let mut status = call(machine, way, SIZE, status, lowest);
    let mut stop = Stop::Operation;
    if status == abi::UNWINDING {
        (status, stop) = go_on_from_records(machine, lowest);
    }
    let exchange = machine.code.emitted.exchange();
    let (outcome, fuel) = match Status::from(status) {
        Status::Returned { fuel } => (Outcome::Returned(Value(exchange.get(RESULT))), fuel),
        Status::Thrown => (Outcome::Threw(Ref(exchange.get(EXCEPTION))), exchange.get(FUEL)),
        Status::Unwinding => (Outcome::Unwound(Run { has_frame, stop }), exchange.get(FUEL)),
    };
    machine.meter.spend_down_to(fuel);
    machine.code.emitted.end_run(machine.meter.cost(machine.runtime.steps) - before);
    outcome
}

/// Calls a function whose record is to end at `top`.
#[inline(always)]
fn call(machine: &mut Machine, way: Way, top: u32, status: i32, lowest: u32) -> i32 {
    let (exchange, floor) =
        (machine.code.emitted.exchange().clone(), top.saturating_sub(machine.code.emitted.stack_budget()));
    context::lending(machine, || way.go(&exchange, top, status, floor.max(lowest)))
}

/// The frames have written themselves down. Returns the status with which the run ends, and why if that is unwinding.
#[inline(never)]
fn go_on_from_records(machine: &mut Machine, lowest: u32) -> (i32, Stop) {
    loop {
        let (stop, youngest) = (machine.code.emitted.take_stop(), machine.code.emitted.youngest());
        let Some((way, top)) = way_on(machine, stop, youngest, lowest) else { return (abi::UNWINDING, stop) };
        let status = call(machine, way, top, machine.code.emitted.exchange().get(FUEL), lowest);
        let status = return_through_records(machine, top, status, lowest);
        if status != abi::UNWINDING {
            return (status, stop);
        }
    }
}

/// The way on from a stop, and the `top` to pass, if that has no need of the engine.
fn way_on(machine: &mut Machine, stop: Stop, youngest: u32, lowest: u32) -> Option<(Way, u32)> {
    let (emitted, heap) = (&mut machine.code.emitted, &machine.runtime.heap);
    match (stop, emitted.recorded(youngest)) {
        (Stop::Call(method), _) if youngest > lowest => {
            let slot = Some(heap.get(method.at(record::FUNCTION))).filter(|&slot: &u32| slot != 0)?;
            emitted.statistics.restarts += 1;
            Some((Way::Call { adapter: heap.get(method.at(record::ADAPTER)), slot }, youngest))
        }
        // A function that started inside a loop has come round to its header.
        (Stop::Operation, frame @ Recorded::Compiled(code, at)) if emitted.exchange().get::<i32>(FUEL) > 0 => {
            let is_header = matches!(machine.code.compiled[code].program.instruction(at).op, Op::LoopPoll);
            Some((
                Way::Resume { slot: emitted.function(code, Some(at)).filter(|_| is_header)? },
                youngest + emitted.charge(frame),
            ))
        }
        _ => None,
    }
}

/// Hands the end of a call to the frame whose record is at `top`, and that frame's end to the next, and so on.
fn return_through_records(machine: &mut Machine, mut top: u32, mut status: i32, lowest: u32) -> i32 {
    while status != abi::UNWINDING && top < SIZE {
        let emitted = &mut machine.code.emitted;
        let frame = emitted.recorded(top);
        let Some(way) = way_after_call(emitted, frame) else { return stop_after_call(emitted, top, status) };
        top += emitted.charge(frame);
        emitted.exchange().set(RESUMED, emitted.exchange().address() + top);
        status = call(machine, way, top, status, lowest);
        let exchange = machine.code.emitted.exchange();
        top = exchange.offset_of(exchange.get(RESUMED));
    }
    status
}

fn way_after_call(emitted: &Emitted, frame: Recorded) -> Option<Way> {
    match frame {
        Recorded::Compiled(code, at) => emitted.function(code, Some(at)).map(|slot| Way::Resume { slot }),
        Recorded::Interpreted(method, pc) => {
            let template = emitted.template_with_frames(method);
            template.entry_after_call(pc).map(|entry| Way::into_template(template, entry))
        }
    }
}

#[cold]
fn stop_after_call(emitted: &mut Emitted, top: u32, status: i32) -> i32 {
    let exchange = emitted.exchange();
    let (stop, fuel) = match Status::from(status) {
        Status::Returned { fuel } => (Stop::Returned(Value(exchange.get(RESULT))), fuel),
        _ => (Stop::Threw(Ref(exchange.get(EXCEPTION))), exchange.get(FUEL)),
    };
    emitted.stop(stop, fuel, exchange.address() + top);
    abi::UNWINDING
}

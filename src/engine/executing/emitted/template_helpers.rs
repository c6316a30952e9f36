//! The Rust functions that the templates of interpreted methods call: see [`abi::Helper`].
//!
//! Where one needs the frame, it uses the frame's record as the interpreter would use the virtual stack.

use super::context::Context;
use super::status::Status;
use crate::compiler::wasm::abi::{self, exchange::*, frame_record};
use crate::engine::code::emitted::templates::{Cause, RecordShape};
use crate::engine::code::emitted::{Recorded, Stop};
use crate::engine::code::interpreted::Instruction;
use crate::engine::code::record;
use crate::engine::executing::machine::Machine;
use crate::engine::executing::outlines::Outline;
use crate::engine::executing::{calls, handlers, native_calls};
use crate::frames::Pc;
use crate::heap::{Cell, Ref, Value};
use crate::runtime::{MethodId, Runtime, profile};

pub(super) extern "C" fn remember(mut context: Context, address: u32) {
    let heap = &mut context.machine().runtime.heap;
    heap.set_ref(address, heap.get_ref(address));
}

pub(super) extern "C" fn count_type(mut context: Context, counters: Cell, object: Ref) {
    profile::count_type(&mut context.machine().runtime.heap, counters, object);
}

/// Runs a leaf, or else stops at the call.
#[inline(always)]
pub(super) fn try_leaf(machine: &mut Machine, method: Cell, arguments: &[Value], fuel: i32, top: u32) -> i32 {
    machine.meter.spend_down_to(fuel);
    machine.code.emitted.exchange().set(YOUNGEST, top);
    let Some(result) = native_calls::try_leaf(machine, method, arguments) else {
        return unwind(machine, Stop::Call(method), fuel, top);
    };
    machine.code.emitted.exchange().set(RESULT, result.0);
    machine.meter.fuel()
}

pub(super) extern "C" fn leaf_on_operands(mut context: Context, record: Cell, first: u32, fuel: i32, top: u32) -> i32 {
    let machine = context.machine();
    let (method, convention) = (machine.runtime.heap.method_at(record), machine.convention());
    let (outline, exchange) = (machine.outline(method), machine.code.emitted.exchange());
    let word = |depth: i32| exchange.get::<u64>(exchange.offset_of(first) - 8 * depth as u32);
    let mut arguments = [Value::VOID; Outline::MOST_ARGUMENTS];
    if outline.is_leaf
        && let Some(arguments) = outline.gather(convention, word, &mut arguments)
    {
        return try_leaf(machine, record, arguments, fuel, top);
    }
    // A callee that has a function found the host's stack full. The driver calls it again, with these arguments.
    if machine.runtime.heap.get::<u32>(record.at(record::FUNCTION)) != 0 {
        for (offset, argument) in (ARGUMENTS..).step_by(8).zip(calls::arguments_in(machine, method, word)) {
            exchange.set(offset, argument.0);
        }
    }
    unwind(machine, Stop::Call(record), fuel, top)
}

fn unwind(machine: &mut Machine, stop: Stop, fuel: i32, top: u32) -> i32 {
    machine.code.emitted.stop(stop, fuel, top);
    abi::UNWINDING
}

fn stop_at(machine: &mut Machine, (cause, pc): (Cause, Pc), fuel: i32, top: u32) -> i32 {
    let exchange = machine.code.emitted.exchange();
    exchange.set(exchange.offset_of(top) + frame_record::POSITION, pc.0);
    unwind(machine, Stop::Instruction(cause), fuel, top)
}

pub(super) extern "C" fn stop(mut context: Context, cause_and_place: u32, fuel: i32, top: u32) -> i32 {
    stop_at(context.machine(), Cause::and_place(cause_and_place), fuel, top)
}

/// With no fuel the step limit may have come, so the engine deals with the call then, however it has ended.
pub(super) extern "C" fn find_handler(mut context: Context, status: i32, top: u32) -> i32 {
    let machine = context.machine();
    let exchange = machine.code.emitted.exchange();
    let (result, exception, fuel) = (Value(exchange.get(RESULT)), Ref(exchange.get(EXCEPTION)), exchange.get(FUEL));
    match (Status::from(status), machine.code.emitted.recorded(exchange.offset_of(top))) {
        (Status::Unwinding, _) => abi::UNWINDING,
        (Status::Returned { fuel }, _) => unwind(machine, Stop::Returned(result), fuel, top),
        (Status::Thrown, Recorded::Interpreted(method, pc)) if fuel > 0 => {
            catch(machine, (method, pc), exception, fuel, top)
        }
        (Status::Thrown, _) => unwind(machine, Stop::Threw(exception), fuel, top),
    }
}

fn catch(machine: &mut Machine, (method, pc): (MethodId, Pc), exception: Ref, fuel: i32, top: u32) -> i32 {
    let (decoded, emitted) = (machine.code.interpreted.fused(method), &machine.code.emitted);
    let (template, record) = (emitted.template_with_frames(method), emitted.exchange().offset_of(top));
    let known_class = |runtime: &mut Runtime, holder, index| runtime.remembered_class(holder, index).ok_or(());
    match handlers::find(machine.runtime, (decoded, pc), exception, known_class) {
        Err(()) => unwind(machine, Stop::Threw(exception), fuel, top),
        Ok(None) => {
            for word in monitor_words(record + RecordShape::MONITORS, template.shape.monitors).rev() {
                release(machine, word);
            }
            abi::THROWN
        }
        Ok(Some(handler)) => {
            emitted
                .exchange()
                .set(record + template.shape.offset(decoded.layout.operand_word(0)), u64::from(exception.0));
            let fuel = fuel - i32::from(Instruction::cost(&machine.runtime.heap, handler));
            emitted.exchange().set(FUEL, fuel);
            match template.entry_before(handler) {
                _ if fuel <= 0 => stop_at(machine, (Cause::Poll, handler), fuel, top),
                None => stop_at(machine, (Cause::Unlinked, handler), fuel, top),
                Some(entry) => entry as i32,
            }
        }
    }
}

/// The offset of each monitor in the exchange, given that of the word which counts them.
fn monitor_words(counter: u32, monitors: u32) -> impl DoubleEndedIterator<Item = u32> {
    (1..=monitors).map(move |index| counter + 8 * index)
}

fn holder(machine: &Machine, word: u32) -> Ref {
    Ref(machine.code.emitted.exchange().get(word))
}

fn release(machine: &mut Machine, word: u32) {
    if let Some(object) = holder(machine, word).non_null() {
        machine.code.emitted.exchange().set(word, 0u64);
        // The frame's list is the proof that the thread holds the lock, so this cannot fail.
        let _ = machine.runtime.monitor_exit(machine.threads.running(), object);
    }
}

pub(super) extern "C" fn enter_monitor(mut context: Context, address: u32, monitors: u32, object: Ref) -> u32 {
    let machine = context.machine();
    let exchange = machine.code.emitted.exchange();
    let counter = exchange.offset_of(address);
    let Some(word) = monitor_words(counter, monitors).find(|&word| holder(machine, word).is_null()) else { return 0 };
    let is_locked = machine.runtime.monitors.try_enter(&mut machine.runtime.heap, machine.threads.running(), object);
    if is_locked {
        exchange.set(word, u64::from(object.0));
        exchange.set(counter, exchange.get::<u32>(counter).max((word - counter) / 8));
    }
    is_locked.into()
}

pub(super) extern "C" fn exit_monitor(mut context: Context, address: u32, monitors: u32, object: Ref) -> u32 {
    let machine = context.machine();
    let counter = machine.code.emitted.exchange().offset_of(address);
    let word = monitor_words(counter, monitors).rfind(|&word| holder(machine, word) == object);
    word.map(|word| release(machine, word)).is_some().into()
}

pub(super) extern "C" fn exit_method_monitor(mut context: Context, address: u32, monitors: u32, expected: u32) -> u32 {
    let machine = context.machine();
    let counter = machine.code.emitted.exchange().offset_of(address);
    let held = monitor_words(counter, monitors).filter(|&word| !holder(machine, word).is_null()).count() as u32;
    if held == expected {
        monitor_words(counter, monitors).for_each(|word| release(machine, word));
    }
    (held == expected).into()
}

//! Running emitted wasm: when to emit it, the ways in, and the way back onto the virtual stack.
//!
//! Emitted code is a cache. It is no part of a VM's state, and whether a piece of code runs as wasm or in the stepper
//! shows in nothing but the time taken. So the choice is free to be practical: code starts in the stepper, and is
//! emitted, together with whatever else is warm, once it has run often enough to repay the browser's work.

mod emission;
mod exchange;
mod helpers;
mod records;
mod table;
mod unwinding;

pub use unwinding::Unwound;

use super::stepper::Position;
use super::{CodeId, Machine, record};
use crate::compiler::wasm::abi::{self, Signature, exchange::*};
use crate::frames::Addr;
use crate::heap::{Cell, Ref, Value};
use exchange::Exchange;
use records::Running;
use rustc_hash::FxHashMap;
use table::Slots;

/// One VM's emitted code. A copy of it is empty.
#[derive(Default)]
pub struct Emitted {
    /// Made at the first use. Its address and the heap's are baked into all the code.
    exchange: Option<Exchange>,
    heap: usize,
    /// The answer of [`is_usable`] when the dispatch loop was entered.
    pub(super) takes_calls: bool,
    /// The frames have unwound because a call came back past the step limit.
    pub(super) is_past_limit: bool,
    /// What the frames of one run may be charged together, on this host.
    stack_budget: u32,
    running: Option<Running>,
    codes: Vec<Code>,
    /// Ways in that are warm but have no function yet.
    waiting: Vec<(CodeId, Option<Position>)>,
    adapters: FxHashMap<Signature, u32>,
    slots: Slots,
    /// The size of its modules, and the steps that have been charged in them.
    bytes: usize,
    steps: u64,
    /// Why no more will be emitted.
    notice: Option<String>,
}

#[derive(Default)]
struct Code {
    /// See [`abi::frame_charge`].
    charge: u32,
    /// The table slot of the adapter for the method's signature.
    adapter: u32,
    method: Way,
    loops: Vec<(Position, Way)>,
}

/// A way into one compilation.
#[derive(Clone, Copy, Default)]
struct Way {
    /// The table slot of its function, or 0.
    slot: u32,
    /// How often the stepper has had to go this way itself.
    heat: u32,
}

/// How a run of emitted code ended.
pub(super) enum Outcome {
    Returned(Value),
    Threw(Ref),
    Unwound(Unwound),
}

impl Clone for Emitted {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Emitted {
    /// For the user, once: why the stepper is running code that wasm should. It is no event, as it depends on the host.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Takes the functions of code that has been freed out of the table.
    pub(super) fn forget(&mut self, code: CodeId) {
        let Some(Code { method, loops, .. }) = self.codes.get_mut(code.index()).map(std::mem::take) else { return };
        for way in loops.into_iter().map(|(_, way)| way).chain([method]) {
            self.slots.give_back(way.slot);
        }
    }

    fn way(&mut self, code: CodeId, header: Option<Position>) -> &mut Way {
        if self.codes.len() <= code.index() {
            self.codes.resize_with(code.index() + 1, Code::default);
        }
        let code = &mut self.codes[code.index()];
        let Some(header) = header else { return &mut code.method };
        let index = code.loops.iter().position(|&(known, _)| known == header).unwrap_or_else(|| {
            code.loops.push((header, Way::default()));
            code.loops.len() - 1
        });
        &mut code.loops[index].1
    }

    #[inline(always)]
    fn exchange(&self) -> &Exchange {
        self.exchange.as_ref().expect("code has been emitted")
    }
}

/// Whether emitted code may run now.
#[inline]
pub(super) fn is_usable(machine: &mut Machine) -> bool {
    let (options, single_step) = (&machine.engine.options, machine.engine.single_step);
    let usable = cfg!(target_arch = "wasm32") && options.emit_wasm && !options.tests_each_operation() && !single_step;
    if usable && machine.engine.emitted.heap != machine.runtime.heap.base() as usize {
        start_afresh(machine);
    }
    usable
}

/// The VM is new, or is a copy, whose method records still name the original's functions.
#[cold]
fn start_afresh(Machine { engine, runtime, .. }: &mut Machine) {
    engine.emitted = Emitted { heap: runtime.heap.base() as usize, ..Emitted::default() };
    for installed in engine.code.iter() {
        let record = runtime.classes.method(installed.compilation.method).record;
        runtime.heap.set(record.at(abi::TABLE_SLOT), 0u32);
    }
}

/// Runs the frame that has just been pushed, on the engine's `arguments`, if its method has a function.
pub(super) fn enter_method(machine: &mut Machine, code: CodeId) -> Option<Outcome> {
    let record = machine.runtime.classes.method(machine.engine.code[code].compilation.method).record;
    // Only installed code may call itself directly. Code for on-stack replacement comes in by its loop.
    if machine.runtime.heap.get::<u32>(record.at(record::CODE)) != code.raw() + 1 {
        return None;
    }
    let slot = emission::slot_for(machine, code, None)?;
    let engine = &*machine.engine;
    for (offset, &argument) in (ARGUMENTS..).step_by(8).zip(&engine.arguments) {
        engine.emitted.exchange().set(offset, argument.0);
    }
    let (adapter, top) = (engine.emitted.codes[code.index()].adapter, first_top(machine, code));
    Some(run_in_frame(machine, code, top, |top, fuel| table::call_adapter(adapter, top, fuel, slot)))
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
    let heap = &machine.runtime.heap;
    let slot: u32 = heap.get(method.at(record::FUNCTION));
    if slot == 0 || !machine.engine.emitted.takes_calls {
        return None;
    }
    let room = sp.0.checked_sub(machine.engine.stack_limit.0 + abi::LARGEST_CHARGE + ADAPTER_BYTES)?;
    let (adapter, exchange) = (heap.get(method.at(record::ADAPTER)), machine.engine.emitted.exchange());
    for (index, argument) in (0..).zip(arguments) {
        exchange.set(ARGUMENTS + 8 * index, argument.0);
    }
    let running = Running { top: FLOOR + room.min(machine.engine.emitted.stack_budget), has_frame: false };
    Some(run(machine, running, |top, fuel| table::call_adapter(adapter, top, fuel, slot)))
}

/// Runs the youngest frame, which stands at a loop's poll, if that loop has a function.
pub(super) fn enter_loop(machine: &mut Machine, code: CodeId, header: Position) -> Option<Outcome> {
    let slot = emission::slot_for(machine, code, Some(header))?;
    let top = first_top(machine, code);
    unwinding::write_record(machine, code, header, top);
    Some(run_in_frame(machine, code, top, |top, fuel| table::call_loop(slot, top, fuel)))
}

/// Allows no deeper calls than the virtual stack could take, so that it overflows at the same call on both back ends.
fn first_top(Machine { engine, .. }: &Machine, code: CodeId) -> u32 {
    let room = engine.convention().stack_pointer(&engine.stack).0.saturating_sub(engine.stack_limit.0);
    let Emitted { stack_budget, codes, .. } = &engine.emitted;
    FLOOR + room.saturating_sub(abi::LARGEST_CHARGE).min(*stack_budget) + codes[code.index()].charge
}

#[inline(always)]
fn run_in_frame(machine: &mut Machine, code: CodeId, top: u32, function: impl FnOnce(u32, i32) -> i32) -> Outcome {
    // A walk needs to know the frame's code to get past it.
    machine.engine.stack.set_pc(machine.engine.code[code].pc(Position(0)));
    run(machine, Running { top, has_frame: true }, function)
}

#[inline(always)]
fn run(
    machine: &mut Machine,
    running @ Running { top, .. }: Running,
    function: impl FnOnce(u32, i32) -> i32,
) -> Outcome {
    let (before, address) = (machine.engine.fuel, machine.engine.emitted.exchange().address());
    machine.engine.emitted.running = Some(running);
    let status = exchange::lending(machine, || function(address + top, before));
    let engine = &mut *machine.engine;
    engine.emitted.running = None;
    let exchange = engine.emitted.exchange();
    let (fuel, outcome) = match status {
        abi::THROWN => (exchange.get(FUEL), Outcome::Threw(Ref(exchange.get(EXCEPTION)))),
        abi::UNWINDING => (exchange.get(FUEL), Outcome::Unwound(Unwound { top })),
        fuel => (fuel, Outcome::Returned(Value(exchange.get(RESULT)))),
    };
    engine.fuel = fuel;
    engine.emitted.steps += u64::from(before.abs_diff(fuel));
    outcome
}

//! The ways into emitted wasm: at a method's entry, at a loop's header, after a call, and straight from the interpreter.
//!
//! Emitted code keeps its frames on the host's stack and its fuel in a register. It comes back having returned, having
//! thrown, or having written its frames down for the stepper or the interpreter to go on with.

mod status;

mod context;

mod template_helpers;

mod helpers;

mod driver;

mod rebuilding;

pub(super) use driver::Outcome;
pub(super) use rebuilding::Rebuilt;

use super::machine::{Machine, Pace};
use crate::compiler::wasm::abi::{self, exchange::*};
use crate::engine::code::compiled::{CodeId, Position};
use crate::engine::code::emitted::{Recorded, Run, Stop, Toolchain};
use crate::engine::code::record;
use crate::frames::Addr;
use crate::heap::{Cell, Ref, Value};
use crate::runtime::MethodId;
use driver::Way;

/// What a stop or a call by way of the engine weighs, against a run in the stepper or a call in the dispatch loop.
pub(super) const ENGINE_HEAT: u32 = 8;
/// An entry point joins the next module once it is this many times less hot than would start one.
const WARM_DIVISOR: u32 = 16;

/// Returns whether emitted code may run at this pace, and if so makes it ready.
#[inline]
pub(super) fn prepare(machine: &mut Machine, pace: Pace) -> bool {
    let is_wanted = machine.options.emit_wasm && !machine.options.tests_each_operation();
    let is_usable = cfg!(target_arch = "wasm32") && is_wanted && pace == Pace::Free;
    if is_usable {
        machine.code.emitted.follow_heap(&machine.code.interpreted, machine.runtime);
    }
    is_usable
}

#[cold]
fn emit_waiting(Machine { runtime, host, natives, options, code, threads, .. }: &mut Machine) {
    code.emitted.emit_waiting(Toolchain {
        runtime,
        host: *host,
        cache: &code.compiled,
        decodings: &code.interpreted,
        convention: threads.convention(),
        counts_back_edges: options.profile,
        is_leaf: &|runtime, method| natives.is_leaf(runtime, method),
        helpers: helpers::slots(),
    });
}

/// The table slot of the function for an entry point. If it has none, it gets hotter, and may get one at once.
#[inline]
fn function(machine: &mut Machine, code: CodeId, at: Option<Position>, warm_divisor: u32) -> Option<u32> {
    machine.code.emitted.function(code, at).or_else(|| {
        let hot = machine.options.wasm_threshold;
        if machine.code.emitted.warm_up(code, at, 1, [hot.div_ceil(warm_divisor), hot]) {
            emit_waiting(machine);
        }
        machine.code.emitted.function(code, at)
    })
}

/// Builds the frames that have been written down. If that is for a compiled callee, it will get its function the sooner.
pub(super) fn rebuild(machine: &mut Machine, run: Run) -> Rebuilt {
    if let Stop::Call(callee) = run.stop
        && let Some(code) = record::code(&machine.runtime.heap, callee)
    {
        let hot = machine.options.wasm_threshold;
        machine.code.emitted.warm_up(code, None, ENGINE_HEAT, [hot.div_ceil(WARM_DIVISOR), hot]);
    }
    rebuilding::rebuild(machine, run)
}

/// Adds to an interpreted method's heat, which may get it a function, or a new one if the present one `is_stale`.
pub(super) fn warm_up_interpreted(machine: &mut Machine, method: MethodId, heat: u32, is_stale: bool) {
    let Machine { runtime, code, options, .. } = machine;
    let (decoded, invocations) = (code.interpreted.fused(method), runtime.classes.invocations(&runtime.heap, method));
    // A function has the addresses of the counters built in, so it waits for them.
    let is_ready = runtime.classes.code(method).is_some() && (!options.profile || runtime.profiles.is_profiled(method));
    if options.emits_interpreted()
        && (is_stale || code.emitted.template(method).is_none())
        && is_ready
        && !decoded.plain
        && code.emitted.warm_up_interpreted(decoded, invocations, heat, options.wasm_threshold)
    {
        emit_waiting(machine);
    }
    let Machine { runtime, code, options, .. } = machine;
    code.emitted.offer_template(method, runtime);
    let method = runtime.classes.method(method).record;
    record::allow_quick_calls(&mut runtime.heap, method, options.emits_interpreted());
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
    let slot = function(machine, code, None, WARM_DIVISOR)?;
    pass_arguments(machine, arguments);
    // A walk needs to know the frame's code to get past it.
    machine.threads.stack.set_pc(machine.code.compiled[code].pc(Position(0)));
    Some(run_in_frame(machine, Way::Call { adapter: machine.code.emitted.adapter(code), slot }, machine.meter.fuel()))
}

/// Runs the youngest frame, which stands at a loop's poll, if that loop has a function.
pub(super) fn enter_loop(machine: &mut Machine, code: CodeId, header: Position) -> Option<Outcome> {
    let slot = function(machine, code, Some(header), WARM_DIVISOR)?;
    Some(resume(machine, (code, header), slot, machine.meter.fuel()))
}

/// Few calls need a function that starts after them: those that often stop, and those of deep recursion.
#[inline]
pub(super) fn function_after_call(machine: &mut Machine, code: CodeId, call: Position) -> Option<u32> {
    machine.code.emitted.has_some_function(code).then(|| function(machine, code, Some(call), 1))?
}

/// Runs the youngest frame, whose call has ended so.
pub(super) fn enter_after_call(
    machine: &mut Machine,
    call: (CodeId, Position),
    slot: u32,
    ending: Result<Value, Ref>,
) -> Outcome {
    let (exchange, fuel) = (machine.code.emitted.exchange(), machine.meter.fuel());
    exchange.set(RESULT, ending.unwrap_or_default().0);
    exchange.set(EXCEPTION, ending.err().unwrap_or_default().0);
    exchange.set(FUEL, fuel);
    resume(machine, call, slot, if ending.is_ok() { fuel } else { abi::THROWN })
}

fn resume(machine: &mut Machine, (code, at): (CodeId, Position), slot: u32, status: i32) -> Outcome {
    let (emitted, installed, convention) = (&machine.code.emitted, &machine.code.compiled[code], machine.convention());
    let (top, stack) = (SIZE - emitted.charge(Recorded::Compiled(code, at)), &mut machine.threads.stack);
    emitted.record_values(top, (installed, at), stack, convention.compiled_bases(stack, &installed.layout));
    stack.set_pc(installed.pc(at));
    run_in_frame(machine, Way::Resume { slot }, status)
}

/// Runs the youngest frame, which is interpreted, if its method has a function with an entry where it stands.
#[inline]
pub(super) fn enter_interpreted(machine: &mut Machine) -> Option<(MethodId, Outcome)> {
    let (pc, (decoded, point), emitted) = (machine.pc(), machine.interpreting(), &machine.code.emitted);
    let (method, template) = (decoded.method, emitted.template(decoded.method)?);
    let (way, top) = (Way::into_template(template, template.entry_before(pc)?), SIZE - template.shape.charge);
    let is_recorded = emitted.record_words(top, (decoded, point.depth), &machine.threads.stack, machine.convention());
    is_recorded.then(|| (method, run_in_frame(machine, way, machine.meter.fuel())))
}

#[inline(never)]
fn run_in_frame(machine: &mut Machine, way: Way, status: i32) -> Outcome {
    driver::run(machine, way, status, driver::lowest_top(machine, machine.threads.stack_pointer()), true)
}

/// Calls a method's function straight from the interpreter. Its frame is pushed only if it turns out to be needed.
#[inline(always)]
pub(super) fn call_without_frame(
    machine: &mut Machine,
    method: Cell,
    arguments: &[Value],
    sp: Addr,
) -> Option<Outcome> {
    let slot = Some(machine.runtime.heap.get(method.at(record::FUNCTION))).filter(|&slot: &u32| slot != 0)?;
    let lowest = Some(driver::lowest_top(machine, sp)).filter(|&lowest| lowest < SIZE)?;
    let way = Way::Call { adapter: machine.runtime.heap.get(method.at(record::ADAPTER)), slot };
    pass_arguments(machine, arguments);
    Some(driver::run(machine, way, machine.meter.fuel(), lowest, false))
}

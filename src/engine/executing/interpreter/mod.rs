//! The interpreter, which runs the [instructions](crate::engine::code::interpreted) that methods are decoded into.
//!
//! The loop in `dispatch` does only what cannot fail. Everything else (linking, throwing, waiting, a full nursery)
//! stops it and goes to `slow_path`.

mod raw;

mod locks;

mod invoke;

mod registers;

mod dispatch;

mod link;

mod slow_path;

mod unwind;

pub use slow_path::{collect_before_result, run_native, take_back_edge, take_result};
pub use unwind::unwind;

use super::calls;
use super::emitted::{self, ENGINE_HEAT, Outcome, Rebuilt};
use super::machine::{Machine, Pace};
use super::progress::Progress;
use crate::classfile::Kind;
use crate::engine::code::compiled::arithmetic::tidy;
use crate::engine::code::emitted::templates::Cause;
use crate::engine::code::emitted::{Run, Stop};
use crate::engine::code::interpreted::Instruction;
use crate::engine::threads::Next;
use crate::frames::Addr;
use crate::heap::{Cell, Ref, Value};
use crate::runtime::{Attempt, MethodId};

/// What the dispatch loop needs only now and then, and so does not keep in a register.
struct Interpreter<'m, 'a> {
    machine: &'m mut Machine<'a>,
    pace: Pace,
    may_call_emitted: bool,
    /// No frame that the loop pushes may reach below this: it can neither grow the stack nor report an overflow.
    stack_limit: Addr,
}

/// Why the dispatch loop stopped. The thread's program counter says where.
enum Exit {
    /// This instruction needs the slow path, and has had no effect.
    SlowPath,
    /// This call has been counted and has found its callee's record, but has not been made.
    Call(Cell),
    /// This call was made in place, gave this result, and left a collection due or no fuel.
    Returned(Option<Kind>, Value),
    /// This call was made in place, and threw.
    Threw(Ref),
    /// This call went to emitted code, which has stopped.
    Unwound(Run),
    /// A method has just been entered, and the fuel has run out.
    Poll,
    /// This back edge has been charged for, and the fuel or the loop countdown has run out.
    BackEdge,
    /// This is a mark, and the pace is single steps.
    Mark,
}

/// The dispatch loop stops at about one back edge in this many.
const BACK_EDGE_HEAT: u32 = 1024;

/// Calls a method that has been decoded.
pub fn enter(machine: &mut Machine, method: MethodId, arguments: &[Value], pace: Pace) -> Attempt<Next> {
    if emitted::prepare(machine, pace) {
        emitted::warm_up_interpreted(machine, method, ENGINE_HEAT, false);
    }
    calls::enter_interpreted(machine, method, arguments)
}

/// Runs the youngest frame, and whatever it calls, for as long as the dispatch loop or emitted code can.
pub fn run(machine: &mut Machine, pace: Pace) -> Attempt<Progress> {
    let (arch, may_call_emitted) = (machine.threads.arch(), emitted::prepare(machine, pace));
    if may_call_emitted && let Some((method, outcome)) = emitted::enter_interpreted(machine) {
        machine.settle();
        return match outcome {
            Outcome::Returned(value) => Ok(Progress::Next(calls::return_from_frame(machine, method, value))),
            Outcome::Threw(exception) => Ok(Progress::Next(calls::throw_from_frame(machine, exception))),
            Outcome::Unwound(run) => take_over(machine, run),
        };
    }
    let stack_limit = machine.threads.stack_limit().max(machine.threads.stack.floor());
    let exit = arch.specialise(&mut Interpreter { machine, pace, may_call_emitted, stack_limit });
    machine.settle();
    machine.park_at(machine.pc());
    Ok(Progress::Next(match exit {
        Exit::SlowPath => slow_path::run(machine)?,
        Exit::Call(callee) => invoke::gather_arguments(machine, machine.runtime.heap.method_at(callee)),
        Exit::Returned(kind, value) => Next::Return(kind, value),
        Exit::Threw(exception) => threw(machine, exception),
        Exit::Unwound(run) => return take_over(machine, run),
        Exit::Poll => Next::Poll,
        Exit::BackEdge => {
            if may_call_emitted {
                emitted::warm_up_interpreted(machine, machine.interpreting().0.method, BACK_EDGE_HEAT, false);
            }
            Next::BackEdge
        }
        Exit::Mark => Next::Run,
    }))
}

fn take_over(machine: &mut Machine, run: Run) -> Attempt<Progress> {
    match emitted::rebuild(machine, run) {
        Rebuilt::Compiled(code, start) => Ok(Progress::InCompiledCode(code, start)),
        Rebuilt::Interpreted(stop) => go_on_after(machine, stop).map(Progress::Next),
    }
}

/// Does what the youngest frame's emitted code has stopped for.
pub fn go_on_after(machine: &mut Machine, stop: Stop) -> Attempt<Next> {
    Ok(match stop {
        Stop::Operation | Stop::Instruction(Cause::SlowPath) => slow_path::run(machine)?,
        Stop::Instruction(Cause::Unlinked) => {
            emitted::warm_up_interpreted(machine, machine.interpreting().0.method, ENGINE_HEAT, true);
            Next::Run
        }
        Stop::Instruction(Cause::Poll) => Next::Poll,
        Stop::Instruction(Cause::BackEdge) => Next::BackEdge,
        Stop::Call(callee) => invoke::gather_arguments(machine, machine.runtime.heap.method_at(callee)),
        Stop::Returned(value) => {
            let kind = machine.bytecode().pushes;
            Next::Return(kind, kind.map_or(Value::VOID, |kind| tidy(kind, value)))
        }
        Stop::Threw(exception) if matches!(machine.instruction(), Instruction::Throw(_)) => Next::Throw(exception),
        Stop::Threw(exception) => threw(machine, exception),
    })
}

/// The youngest frame's call has thrown.
fn threw(machine: &mut Machine, exception: Ref) -> Next {
    machine.clear_used_operands();
    Next::Throw(exception)
}

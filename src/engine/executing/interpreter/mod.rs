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

use super::machine::{Machine, Pace};
use super::{calls, emitted};
use crate::classfile::Kind;
use crate::engine::code::compiled::CodeId;
use crate::engine::code::emitted::Unwound;
use crate::engine::code::record;
use crate::engine::threads::Next;
use crate::frames::Addr;
use crate::heap::{Cell, Ref, Value};
use crate::runtime::Attempt;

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
    /// This call went to the emitted code of the method with this record, which has stopped.
    Unwound(Cell, Unwound),
    /// A method has just been entered, and the fuel has run out.
    Poll,
    /// This back edge has been charged for, and the fuel or the loop countdown has run out.
    BackEdge,
    /// This is a mark, and the pace is single steps.
    Mark,
}

/// Where the interpreter has left the thread.
pub enum Progress {
    Next(Next),
    /// In emitted code that it had called. The stepper must take over before anything looks at the stack.
    InEmittedCode(CodeId, Unwound),
}

/// Runs the youngest frame, and whatever it calls, for as long as the dispatch loop can.
pub fn run(machine: &mut Machine, pace: Pace) -> Attempt<Progress> {
    let stack_limit = machine.threads.stack_limit().max(machine.threads.stack.floor());
    let (arch, may_call_emitted) = (machine.threads.arch(), emitted::prepare(machine, pace));
    let exit = arch.specialise(&mut Interpreter { machine, pace, may_call_emitted, stack_limit });
    machine.settle();
    machine.park_at(machine.pc());
    Ok(Progress::Next(match exit {
        Exit::SlowPath => slow_path::run(machine)?,
        Exit::Call(callee) => invoke::gather_arguments(machine, machine.runtime.heap.method_at(callee)),
        Exit::Returned(kind, value) => Next::Return(kind, value),
        Exit::Threw(exception) => {
            machine.clear_used_operands();
            Next::Throw(exception)
        }
        Exit::Unwound(callee, frames) => {
            let code = record::code(&machine.runtime.heap, callee).expect("the method has just run");
            calls::push_compiled(machine, code, &[]);
            return Ok(Progress::InEmittedCode(code, frames));
        }
        Exit::Poll => Next::Poll,
        Exit::BackEdge => Next::BackEdge,
        Exit::Mark => Next::Run,
    }))
}

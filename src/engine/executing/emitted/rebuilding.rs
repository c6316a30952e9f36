//! Building on the virtual stack the frames that emitted code has written down.

use crate::engine::code::compiled::program::Op;
use crate::engine::code::compiled::{CodeId, Position};
use crate::engine::code::emitted::templates::Cause;
use crate::engine::code::emitted::{Recorded, Run, Stop};
use crate::engine::code::record;
use crate::engine::executing::calls;
use crate::engine::executing::machine::Machine;
use crate::engine::executing::progress::Start;
use crate::frames::{Arguments, Pc};
use crate::heap::Value;
use crate::runtime::MethodId;
use smallvec::SmallVec;

/// The youngest frame, and what it has to do.
pub enum Rebuilt {
    Compiled(CodeId, Start),
    Interpreted(Stop),
}

pub fn rebuild(machine: &mut Machine, Run { mut has_frame, stop }: Run) -> Rebuilt {
    let records: SmallVec<[(u32, Recorded); 16]> = machine.code.emitted.records().collect();
    let (youngest, frame) = records[0];
    if machine.options.print_wasm_statistics {
        let (cause, method) = explain(machine, frame, stop);
        machine.code.emitted.statistics.count_unwind(cause, method, records.len());
    }
    for &(top, frame) in records.iter().rev() {
        let is_new = !std::mem::take(&mut has_frame);
        match frame {
            Recorded::Compiled(code, at) => rebuild_compiled(machine, top, (code, at), is_new),
            Recorded::Interpreted(method, pc) => {
                let callee =
                    if let Stop::Call(callee) = stop { Some(machine.runtime.heap.method_at(callee)) } else { None };
                rebuild_interpreted(machine, top, (method, pc), is_new, callee.filter(|_| top == youngest));
            }
        }
    }
    let Recorded::Compiled(code, at) = frame else { return Rebuilt::Interpreted(stop) };
    Rebuilt::Compiled(
        code,
        match stop {
            Stop::Operation | Stop::Instruction(_) => Start::At(at),
            Stop::Call(_) => Start::Calling(at),
            Stop::Returned(value) => Start::Returned(at, value),
            Stop::Threw(exception) => Start::Caught(at, exception),
        },
    )
}

fn rebuild_compiled(machine: &mut Machine, top: u32, (code, at): (CodeId, Position), is_new: bool) {
    if is_new {
        calls::push_compiled(machine, code, &[]);
    }
    let (installed, convention, stack) =
        (&machine.code.compiled[code], machine.convention(), &mut machine.threads.stack);
    machine.code.emitted.restore_values(
        top,
        (installed, at),
        stack,
        convention.compiled_bases(stack, &installed.layout),
    );
    stack.set_pc(installed.pc(at));
}

/// A frame that is about to call `callee` may have an appendix above its operands.
fn rebuild_interpreted(
    machine: &mut Machine,
    top: u32,
    (method, pc): (MethodId, Pc),
    is_new: bool,
    callee: Option<MethodId>,
) {
    if is_new {
        let parameters = machine.code.interpreted.fused(method).layout.parameters.len();
        calls::push_interpreted(machine, method, &Arguments::from_elem(Value::VOID, parameters));
    }
    let (decoded, convention) = (machine.code.interpreted.fused(method), machine.convention());
    let (point, passed) =
        (decoded.point(pc), callee.map_or(0, |callee| machine.runtime.classes.method(callee).argument_slots));
    let operands = point.depth.max(point.depth_beneath() + passed);
    machine.code.emitted.restore_words(top, (decoded, operands), &mut machine.threads.stack, convention);
    machine.park_at(pc);
}

/// The cause of a stop, and the method that it concerns, for `-XX:+PrintWasmStatistics`.
#[cold]
fn explain(machine: &Machine, frame: Recorded, stop: Stop) -> (&'static str, MethodId) {
    let (method, operation) = match frame {
        Recorded::Compiled(code, at) => {
            let installed = &machine.code.compiled[code];
            (installed.compilation.method, Some(installed.program.instruction(at).op))
        }
        Recorded::Interpreted(method, _) => (method, None),
    };
    let cause = match (stop, operation) {
        (Stop::Call(callee), _) if callee.0 != 0 => {
            let has_function = machine.runtime.heap.get::<u32>(callee.at(record::FUNCTION)) != 0;
            let callee = machine.runtime.heap.method_at(callee);
            let cause = match machine.runtime.classes.method(callee).flags.is_native() {
                true => "a native needs a frame",
                false if has_function => "the thread's stack is close to overflowing",
                false => "a callee is not yet emitted",
            };
            return (cause, callee);
        }
        (Stop::Call(_), _) => "the VM has to make an exception",
        (Stop::Returned(_) | Stop::Threw(_), _) => "the rest of a caller is not yet emitted",
        (Stop::Instruction(Cause::SlowPath), _) => "an instruction takes the slow path",
        (Stop::Instruction(Cause::Unlinked), _) => "an instruction had never run when it was emitted",
        (Stop::Instruction(Cause::BackEdge), _) => "an interpreted loop may be due for OSR",
        (Stop::Instruction(Cause::Poll), _) | (_, Some(Op::Poll | Op::LoopPoll)) => {
            "a turn is over, or a collection is due"
        }
        (_, Some(Op::Guard(..) | Op::Deoptimize(_))) => "a guard has failed",
        (_, Some(Op::Lock)) => "a lock is held",
        _ => "an allocation does not fit in the nursery",
    };
    (cause, method)
}

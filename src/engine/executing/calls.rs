//! Calls and returns that the dispatch loop and compiled code cannot make by themselves: between the tiers, and
//! between the VM and Java.

use super::failed_checks;
use super::machine::Machine;
use crate::compiler::ir::Callee;
use crate::engine::code::compiled::CodeId;
use crate::engine::code::interpreted::Instruction;
use crate::engine::code::{ENTRY_PC, is_interpreted};
use crate::engine::threads::{Next, Suspended};
use crate::frames::{Arguments, Call, CallSite, Caller, Pc};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, HandleIntrinsic, Linkage, MethodId, Runtime, Upcall};

/// The youngest frame as the caller of a method with so many parameter slots, and the address to return to.
pub fn as_caller(machine: &Machine, parameter_slots: u16) -> (Caller, Pc) {
    let pc = machine.pc();
    if !is_interpreted(pc) {
        return (if pc == ENTRY_PC { Caller::Entry } else { Caller::Compiled }, pc);
    }
    let (decoded, point) = machine.interpreting();
    let site = CallSite {
        first_argument: machine.address_of(decoded.layout.operand_word(point.depth_beneath())),
        slots: point.pops.into(),
        appendix: parameter_slots > point.pops.into(),
    };
    (Caller::Interpreted(site), Instruction::after(pc))
}

/// Calls a method that has been decoded, in the interpreter.
pub fn enter_interpreted(machine: &mut Machine, method: MethodId, values: &[Value]) -> Attempt<Next> {
    let decoded = machine.code.interpreted.fused(method);
    let entry = decoded.entry();
    machine.threads.check_stack(decoded.layout.most_bytes())?;
    push_interpreted(machine, method, values);
    Ok(jump_to(machine, entry))
}

pub(super) fn push_interpreted(machine: &mut Machine, method: MethodId, values: &[Value]) {
    let decoded = machine.code.interpreted.fused(method);
    let (caller, return_to) = as_caller(machine, decoded.layout.prologue.parameter_slots);
    let call = Call { caller, return_to, kinds: &decoded.layout.parameters, values };
    machine.convention().enter_interpreted(&mut machine.threads.stack, &decoded.layout, &call);
}

/// A method's arguments, from an interpreted caller's operands. `word` gives the one that is so many after the first.
pub(super) fn arguments_in(
    machine: &Machine,
    method: MethodId,
    word: impl Fn(i32) -> u64,
) -> impl Iterator<Item = Value> {
    let (convention, mut depth) = (machine.convention(), 0);
    machine.runtime.classes.method_info(method).argument_kinds().map(move |kind| {
        let holder = depth + if kind.is_wide() { convention.wide_value_at() } else { 0 };
        depth += kind.slots();
        convention.to_value(kind, word(holder.into()))
    })
}

/// Pushes the frame for a call of compiled code, which the stepper then runs.
pub fn push_compiled(machine: &mut Machine, code: CodeId, values: &[Value]) {
    let installed = &machine.code.compiled[code];
    let interpreted = &machine.code.interpreted.fused(installed.compilation.method).layout;
    let (caller, return_to) = as_caller(machine, interpreted.prologue.parameter_slots);
    let call = Call { caller, return_to, kinds: &interpreted.parameters, values };
    machine.convention().enter_compiled(&mut machine.threads.stack, &installed.layout, &call);
}

/// Takes the youngest frame to the start of a block, by way of a poll.
pub(super) fn jump_to(machine: &mut Machine, pc: Pc) -> Next {
    machine.park_at(pc);
    machine.charge(Instruction::cost(&machine.runtime.heap, pc).into());
    if machine.meter.is_empty() || machine.collection_is_due() { Next::Poll } else { Next::Run }
}

/// The call that compiled code has left to the engine, or the exception that it ends in.
pub fn from_compiled_code(runtime: &mut Runtime, callee: Callee, mut arguments: Arguments) -> Attempt<Next> {
    let [first, last] = [arguments.first(), arguments.last()].map(|argument| argument.copied().unwrap_or_default());
    let method = match callee {
        Callee::Direct(method) | Callee::Dispatch(Linkage::Direct(method) | Linkage::Adapter { method, .. }) => method,
        Callee::Dispatch(Linkage::Virtual { method, .. } | Linkage::Interface { method, .. }) => {
            runtime.classes.dispatch(&runtime.heap, first.reference(), method)?
        }
        Callee::Dispatch(Linkage::Handle(linker)) => {
            drop_member_name(linker, &mut arguments);
            runtime.linker_target(linker, first.reference(), last.reference())?
        }
        Callee::Raise(failure) => return Err(failed_checks::exception(runtime, failure, &arguments)),
    };
    Ok(Next::Call(method, arguments.into_boxed_slice()))
}

/// A `linkTo...` linker finds its target in its last argument, which the target is not given.
pub(super) fn drop_member_name(linker: HandleIntrinsic, arguments: &mut Arguments) {
    if linker != HandleIntrinsic::InvokeBasic {
        arguments.pop();
    }
}

/// Pops the youngest frame, and gives control back to its caller.
fn leave_frame(machine: &mut Machine) {
    machine.pop_frame();
    if is_interpreted(machine.pc()) {
        machine.convention().resume_interpreted(&mut machine.threads.stack);
    }
}

/// The result travels in the register that the convention names for it.
pub fn return_from_frame(machine: &mut Machine, method: MethodId, value: Value) -> Next {
    let (convention, kind) = (machine.convention(), machine.outline(method).result);
    if let Some(kind) = kind {
        convention.pass_result(&mut machine.threads.stack, kind, value);
    }
    leave_frame(machine);
    Next::Return(kind, kind.map_or(Value::VOID, |kind| convention.receive_result(&machine.threads.stack, kind)))
}

pub fn throw_from_frame(machine: &mut Machine, exception: Ref) -> Next {
    leave_frame(machine);
    if is_interpreted(machine.pc()) {
        machine.clear_used_operands();
    }
    Next::Throw(exception)
}

/// Pushes an entry frame above whatever was interrupted, which will go on with `retry`.
pub fn begin_upcall(machine: &mut Machine, Upcall { method, arguments, keep, resume }: Upcall, retry: Next) -> Next {
    let (convention, interrupted) = (machine.convention(), machine.pc());
    convention.enter_from_vm(&mut machine.threads.stack, arguments.len() as u32, interrupted);
    machine.threads.stack.set_pc(ENTRY_PC);
    machine.threads.suspend(Suspended { resume, keep, retry });
    Next::Call(method, arguments.into())
}

//! The interpreter's calls to leaves, to method handles, and to methods that it cannot enter by itself.

use super::{Exit, Interpreter};
use crate::engine::code::interpreted::instruction::{Instruction, LinkerCall, Operands};
use crate::engine::executing::emitted::{self, Outcome};
use crate::engine::executing::machine::Machine;
use crate::engine::executing::outlines::Outline;
use crate::engine::executing::{calls, native_calls};
use crate::engine::threads::Next;
use crate::events::{EventBody, HandleCallEvent};
use crate::frames::{Addr, Convention, Words};
use crate::heap::{Cell, Ref, Value};
use crate::runtime::{Attempt, MethodId};

pub(super) fn linker_target(call: LinkerCall, machine: &Machine, first_argument: Addr) -> Attempt<MethodId> {
    let ends = [first_argument, first_argument.words(1 - call.slots as i32)];
    let [first, last] = ends.map(|at| Ref(machine.threads.stack.get(at) as u32));
    machine.runtime.linker_target(call.linker, first, last)
}

impl Interpreter<'_, '_> {
    /// Makes a call that the dispatch loop has put off, without leaving the loop, if the callee needs no frame:
    /// it is a leaf, or emitted code.
    #[inline(never)]
    pub(super) fn call_in_place<C: Convention + Default>(
        &mut self,
        record: Cell,
        first_argument: Addr,
        result: Addr,
    ) -> Result<(), Exit> {
        let (machine, convention) = (&mut *self.machine, C::default());
        let outline = machine.outline(machine.runtime.heap.method_at(record));
        let mut arguments = [Value::VOID; Outline::MOST_ARGUMENTS];
        let word = |depth: i32| machine.threads.stack.get(first_argument.words(-depth));
        let arguments = outline.gather(&convention, word, &mut arguments).ok_or(Exit::Call(record))?;
        let sp = convention.stack_pointer(&machine.threads.stack);
        let in_wasm =
            if self.may_call_emitted { emitted::call_without_frame(machine, record, arguments, sp) } else { None };
        let value = match in_wasm {
            Some(Outcome::Returned(value)) => value,
            Some(Outcome::Threw(exception)) => return Err(Exit::Threw(exception)),
            Some(Outcome::Unwound(run)) => return Err(Exit::Unwound(run)),
            None => native_calls::try_leaf(machine, record, arguments).ok_or(Exit::Call(record))?,
        };
        if machine.runtime.heap.wants_collection() || machine.meter.is_empty() {
            return Err(Exit::Returned(outline.result, value));
        }
        if let Some(kind) = outline.result {
            machine.threads.stack.set(result, convention.to_word(kind, value));
        }
        Ok(())
    }

    /// The record of the method that a handle call reaches, and the slots that the site names. Any appendix is put just
    /// below those. `None` if the call is going to throw.
    #[inline(never)]
    pub(super) fn follow_handle(
        &mut self,
        call: &Instruction,
        linkage: u32,
        first_argument: Addr,
    ) -> Option<(Cell, u32)> {
        let machine = &mut *self.machine;
        let (target, slots) = match call {
            Instruction::InvokeLinker(_) => {
                let call = LinkerCall::from_linkage(linkage);
                (linker_target(call, machine, first_argument).ok()?, call.slots)
            }
            Instruction::InvokeHandle(_) if machine.threads.stack.get(first_argument) as u32 == 0 => return None,
            _ => pass_appendix(machine, linkage, first_argument),
        };
        if machine.options.trace_handles {
            trace_handle_call(machine, call, target, slots, first_argument);
        }
        Some((machine.runtime.classes.method(target).record, slots))
    }
}

/// Returns a linked site's adapter, and the slots that the site itself names.
fn pass_appendix(
    Machine { runtime, threads, .. }: &mut Machine,
    linkage: u32,
    first_argument: Addr,
) -> (MethodId, u32) {
    let (adapter, appendix) =
        (runtime.heap.method_at(Cell(runtime.heap.get(linkage))), Cell(runtime.heap.get(linkage + 4)));
    let slots = u32::from(runtime.classes.method(adapter).argument_slots) - u32::from(appendix.0 != 0);
    if appendix.0 != 0 {
        threads.stack.set(first_argument.words(-(slots as i32)), runtime.heap.root(appendix).0.into());
    }
    (adapter, slots)
}

#[cold]
fn trace_handle_call(
    machine: &mut Machine,
    call: &Instruction,
    target: MethodId,
    site_slots: u32,
    first_argument: Addr,
) {
    let linker = match call {
        Instruction::InvokeLinker(call) => {
            let name = format!("{:?}", LinkerCall::from_linkage(call.linkage).linker);
            name[..1].to_lowercase() + &name[1..]
        }
        Instruction::InvokeHandle(_) => "invokehandle".into(),
        _ => "invokedynamic".into(),
    };
    let saved_sp = machine.threads.stack_pointer().0;
    let parameter_slots = u32::from(machine.runtime.classes.method(target).argument_slots);
    let arguments = first_argument.words(1 - parameter_slots as i32).0;
    machine.settle();
    machine.runtime.record(|runtime| {
        let target = runtime.classes.method_name(target);
        EventBody::HandleCall(HandleCallEvent { linker, target, site_slots, parameter_slots, saved_sp, arguments })
    });
}

/// Reads a method's arguments from the operands of the youngest frame's call.
pub(super) fn gather_arguments(machine: &Machine, method: MethodId) -> Next {
    let Operands::Invocation(&mut call) = machine.instruction().operands() else {
        unreachable!("the frame is at a call")
    };
    let first = machine.address_of(call.arguments);
    Next::Call(
        method,
        calls::arguments_in(machine, method, |depth| machine.threads.stack.get(first.words(-depth))).collect(),
    )
}

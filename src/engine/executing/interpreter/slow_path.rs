//! What the dispatch loop leaves undone: instructions that link, throw, wait for a lock, or find the nursery full.

use super::invoke::linker_target;
use super::link::link;
use super::locks::{self, unbalanced};
use crate::classfile::{Kind, Op};
use crate::engine::code::interpreted::instruction::Instruction::{self, *};
use crate::engine::code::interpreted::instruction::{ByteElement, Element, LinkerCall, Operands, ReferenceElement};
use crate::engine::executing::machine::Machine;
use crate::engine::executing::{calls, native_calls};
use crate::engine::threads::Next;
use crate::events::TrapReason;
use crate::frames::{Arguments, Slot, Words};
use crate::heap::{Cell, Ref, Value};
use crate::runtime::{Attempt, Interrupt, NativeState};

fn read(machine: &Machine, slot: Slot, kind: Kind) -> Value {
    machine.convention().to_value(kind, machine.threads.stack.get(machine.address_of(slot)))
}

fn object_in(machine: &Machine, slot: Slot) -> Attempt<Ref> {
    read(machine, slot, Kind::Reference).reference().non_null().ok_or_else(Interrupt::null_pointer)
}

/// Runs the youngest frame's instruction.
pub(super) fn run(machine: &mut Machine) -> Attempt<Next> {
    let made = |object: Ref| Next::Return(Some(Kind::Reference), object.into());
    match machine.instruction() {
        UnlinkedField(_) | UnlinkedStatic(_) | UnlinkedAllocation(_) | UnlinkedTypeTest(_) | UnlinkedCall(_) => {
            link(machine)
        }
        New(it) => Ok(made(machine.runtime.heap.new_instance(it.class)?)),
        NewArray(it) => {
            let (class, length) = (machine.runtime.heap.class_at(it.class), read(machine, it.length, Kind::Int).int());
            machine.runtime.new_array(class, length).map(made)
        }
        NewMultiArray(it) => new_multi_array(machine, it.input).map(made),
        Throw(it) => object_in(machine, it.exception).map(Next::Throw),
        MonitorEnter(it) | LockMethod(it) => locks::lock(machine, object_in(machine, it.object)?),
        LockClass(_) => locks::lock(machine, locks::class_lock(machine.runtime, machine.interpreting().0.method)),
        UnlockMethod(_) => {
            locks::release_all(machine);
            Err(unbalanced())
        }
        ReturnVoid(it) | ReturnInt(it) | ReturnFloat(it) | ReturnWord(it) | ReturnDouble(it) => {
            let method = machine.interpreting().0.method;
            let value = machine.outline(method).result.map_or(Value::VOID, |kind| read(machine, it.value, kind));
            Ok(calls::return_from_frame(machine, method, value))
        }
        Native(_) => run_native(machine, None),
        AccessPoll(_) => {
            machine.park_at(Instruction::after(machine.pc()));
            Ok(Next::Poll)
        }
        failed => {
            let (Ok(thrown) | Err(thrown)) = exception_of(machine, failed);
            note_failure(machine, &thrown);
            Err(thrown)
        }
    }
}

/// Tells the profile of a failed check, so that the compiler does not speculate that it always passes.
fn note_failure(machine: &mut Machine, thrown: &Interrupt) {
    let Interrupt::ThrowNew(exception) = thrown else { return };
    let reason = match exception.class {
        "java/lang/NullPointerException" => TrapReason::NullCheck,
        "java/lang/ArithmeticException" => TrapReason::Div0Check,
        "java/lang/ArrayIndexOutOfBoundsException" => TrapReason::RangeCheck,
        "java/lang/ArrayStoreException" => TrapReason::ArrayCheck,
        "java/lang/ClassCastException" => TrapReason::ClassCheck,
        _ => return,
    };
    let (decoded, point) = machine.interpreting();
    let (method, bci) = (decoded.method, point.bci());
    let invocations = machine.runtime.classes.invocations(&machine.runtime.heap, method);
    machine.runtime.profiles.record_failure((method, bci, reason), invocations);
}

/// What an instruction throws, given that the dispatch loop has found it to fail.
fn exception_of(machine: &Machine, mut failed: Instruction) -> Attempt<Interrupt> {
    let runtime = &*machine.runtime;
    let class_of = |slot| object_in(machine, slot).map(|object| runtime.heap.class_of(object));
    Ok(match failed {
        Div(_) | Rem(_) | DivLong(_) | RemLong(_) => Interrupt::division_by_zero(),
        CheckCast(it) => runtime.class_cast_error(class_of(it.object)?, runtime.heap.class_at(it.class)),
        MonitorExit(it) => object_in(machine, it.object).map(|_| unbalanced())?,
        InvokeInterface(it) => runtime
            .classes
            .not_implemented_error(class_of(it.arguments)?, runtime.heap.class_at(Cell(runtime.heap.get(it.linkage)))),
        InvokeLinker(it) => {
            linker_target(LinkerCall::from_linkage(it.linkage), machine, machine.address_of(it.arguments))?;
            Interrupt::null_pointer()
        }
        _ => match failed.operands() {
            Operands::Element(&mut Element { value, array, index })
            | Operands::ByteElement(&mut ByteElement { value, array, index, .. })
            | Operands::ReferenceElement(&mut ReferenceElement { value, array, index, .. }) => {
                let (length, index) =
                    (runtime.heap.length(object_in(machine, array)?), read(machine, index, Kind::Int).int());
                if index as u32 >= length {
                    Interrupt::index_out_of_bounds(index, length as i32)
                } else {
                    runtime.classes.array_store_error(class_of(value)?)
                }
            }
            // Nothing else can fail, except through the object that it works on.
            _ => Interrupt::null_pointer(),
        },
    })
}

fn new_multi_array(machine: &mut Machine, Slot(first): Slot) -> Attempt<Ref> {
    let Op::NewMultiArray(index, dimensions) = machine.bytecode().op else { unreachable!("it was decoded from one") };
    let holder = machine.runtime.classes.method(machine.interpreting().0.method).class;
    let class = machine.runtime.resolve_class(machine.threads.running(), holder, index)?;
    let length = |depth: i32| read(machine, Slot(first - 8 * depth), Kind::Int).int();
    let lengths: Vec<_> = (0..dimensions.into()).map(length).collect();
    machine.runtime.new_multi_array(class, &lengths)
}

/// Runs the native method whose frame is the youngest, on the arguments in its locals.
pub fn run_native(machine: &mut Machine, resumed: Option<NativeState>) -> Attempt<Next> {
    let decoded = machine.interpreting().0;
    let (method, parameters) = (decoded.method, decoded.layout.parameter_slots().zip(&decoded.layout.parameters));
    let arguments: Arguments = parameters.map(|(slot, &kind)| read(machine, slot, kind)).collect();
    let result = native_calls::call_in_frame(machine, method, &arguments, resumed)?;
    Ok(Next::Return(machine.outline(method).result, result))
}

/// Collects, if that is due, while the result in `next` has yet to be stored. A fused store would make an old value
/// dead sooner than a plain decoding does, and the two must collect alike.
pub fn collect_before_result(machine: &mut Machine, next: &mut Next) -> Attempt<()> {
    if machine.collection_is_due() {
        machine.clear_used_operands();
        machine.collect_if_due(next)?;
    }
    Ok(())
}

/// Ends the youngest frame's instruction with the result that `next` holds.
pub fn take_result(machine: &mut Machine, next: &Next) -> Next {
    if let Next::Return(Some(kind), value) = *next
        && let Some(&mut slot) = machine.instruction().result()
    {
        let (at, word) = (machine.address_of(slot), machine.convention().to_word(kind, value));
        machine.threads.stack.set(at, word);
    }
    machine.park_at(Instruction::after(machine.pc()));
    Next::Run
}

/// The youngest frame stands at a back edge, and goes round its loop by way of a poll.
pub fn take_back_edge(machine: &mut Machine) -> Next {
    let Loop(edge) = machine.instruction() else { unreachable!("the frame is at a back edge") };
    machine.park_at(edge.header);
    Next::Poll
}

//! The exceptions of checks that fail in compiled code.
//!
//! A check gets here only if it has failed before, so the program may be relying on it in a hot loop. Calling the
//! exception's constructor would need the engine, so the VM does that work itself, as a leaf does.

use super::machine::Machine;
use super::native_calls;
use crate::classfile::PriceList;
use crate::compiler::ir::Failure;
use crate::heap::{Ref, Value};
use crate::runtime::{Interrupt, Runtime};

/// `details` are those that each [`Failure`] lists.
pub(super) fn exception(runtime: &Runtime, failure: Failure, details: &[Value]) -> Interrupt {
    match failure {
        Failure::NullPointer => Interrupt::null_pointer(),
        Failure::DivisionByZero => Interrupt::division_by_zero(),
        Failure::IndexOutOfBounds => Interrupt::index_out_of_bounds(details[0].int(), details[1].int()),
        Failure::NegativeArraySize => Interrupt::negative_array_size(details[0].int()),
        Failure::ClassCast(class) => runtime.class_cast_error(runtime.heap.class_of(details[0].reference()), class),
        Failure::ArrayStore => runtime.classes.array_store_error(runtime.heap.class_of(details[0].reference())),
    }
}

/// The finished exception, with the trace of the frames as they stand. `None` leaves it to the engine.
pub(super) fn try_without_frame(machine: &mut Machine, failure: Failure, details: &[Value]) -> Option<Ref> {
    // Those prices include the constructor.
    if machine.runtime.prices == PriceList::Version1 {
        return None;
    }
    let Interrupt::ThrowNew(new) = exception(machine.runtime, failure, details) else { return None };
    let fill_in = machine.runtime.known.fill_in_stack_trace;
    let exception = machine.outline(fill_in).is_leaf.then(|| machine.runtime.construct_directly(&new))??;
    let fill_in = machine.runtime.classes.method(fill_in).record;
    native_calls::try_leaf(machine, fill_in, &[exception.into(), Value::VOID]).map(Value::reference)
}

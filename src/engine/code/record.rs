//! The engine's words in a method record, which the dispatch loop and emitted code read at each call.

use super::compiled::CodeId;
use crate::compiler::wasm::abi;
use crate::heap::layout::method_record::{ENGINE, INVOCATIONS};
use crate::heap::{Cell, Heap, HeapFull};
use crate::runtime::{Halt, Interrupt};

/// The address of the method's decoding.
pub const ENTRY: u32 = ENGINE;
/// The tier policy sees each call that finds the invocations at this or above. It is 0 until the method has been
/// decoded, and while it is a leaf or has compiled code.
pub const CALL_TRIGGER: u32 = ENGINE + 4;
/// Back edges to go until the tier policy next looks at the method.
pub const LOOP_COUNTDOWN: u32 = ENGINE + 8;
/// The number of the method's compiled code plus one, or 0.
const CODE: u32 = abi::INSTALLED_CODE;
/// The table slot of the function that calls go to, or 0. It is that of the compiled code, if there is any.
pub const FUNCTION: u32 = abi::TABLE_SLOT;
/// The table slot of the adapter through which Rust calls that function.
pub const ADAPTER: u32 = abi::ADAPTER_SLOT;
/// If the method is a leaf and has been called before, its native's number plus one; or else 0.
pub const LEAF: u32 = ENGINE + 24;
/// The dispatch loop pushes the callee's frame itself only while the invocations are below this, which is at most the
/// trigger. It is lower when the engine wants to see how warm the method has become, or when there is a function.
pub const QUICK_CALLS: u32 = ENGINE + 28;

/// The compiled code that calls of the method enter.
#[inline]
pub fn code(heap: &Heap, method: Cell) -> Option<CodeId> {
    heap.get::<u32>(method.at(CODE)).checked_sub(1).map(CodeId::from_raw)
}

pub fn set_code(heap: &mut Heap, method: Cell, code: Option<CodeId>) {
    heap.set(method.at(CODE), code.map_or(0, |code| code.raw() + 1));
    heap.set(method.at(FUNCTION), 0u32);
}

pub fn set_function(heap: &mut Heap, method: Cell, slot: u32, adapter: u32) {
    heap.set(method.at(FUNCTION), slot);
    heap.set(method.at(ADAPTER), adapter);
    heap.set(method.at(QUICK_CALLS), 0u32);
}

pub fn is_below_trigger(heap: &Heap, method: Cell) -> bool {
    heap.get::<u32>(method.at(INVOCATIONS)) < heap.get(method.at(CALL_TRIGGER))
}

pub fn set_call_trigger(heap: &mut Heap, method: Cell, trigger: u32, may_emit: bool) {
    heap.set(method.at(CALL_TRIGGER), trigger);
    mind_trigger(heap, method);
    allow_quick_calls(heap, method, may_emit);
}

/// Counts a call that is to be interpreted.
pub fn count_call(heap: &mut Heap, method: Cell) {
    heap.set(method.at(INVOCATIONS), heap.get::<u32>(method.at(INVOCATIONS)).saturating_add(1));
    mind_trigger(heap, method);
}

/// An interpreted method's function does not ask the tier policy, so it must not get the call that the policy is to see.
fn mind_trigger(heap: &mut Heap, method: Cell) {
    if code(heap, method).is_none() && !is_below_trigger(heap, method) {
        heap.set(method.at(FUNCTION), 0u32);
    }
}

/// Lets the dispatch loop make the next calls by itself.
pub fn allow_quick_calls(heap: &mut Heap, method: Cell, may_emit: bool) {
    const CALLS_BETWEEN_LOOKS: u32 = 128;
    let next_look = match heap.get::<u32>(method.at(FUNCTION)) {
        _ if !may_emit => u32::MAX,
        0 => heap.get::<u32>(method.at(INVOCATIONS)).saturating_add(CALLS_BETWEEN_LOOKS),
        _ => 0,
    };
    heap.set(method.at(QUICK_CALLS), next_look.min(heap.get(method.at(CALL_TRIGGER))));
}

/// Records, decodings and root cells all come from the heap's fixed area, which is never collected.
pub fn out_of_code_space(_: HeapFull) -> Interrupt {
    Interrupt::halt(Halt::Limit("the program has more code than Siphon has room for".into()))
}

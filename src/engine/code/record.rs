//! The engine's words in a method record, which the dispatch loop and emitted code read at each call.

use super::compiled::CodeId;
use crate::compiler::wasm::abi;
use crate::heap::layout::method_record::ENGINE;
use crate::heap::{Cell, Heap, HeapFull};
use crate::runtime::{Halt, Interrupt};

/// The address of the method's decoding.
pub const ENTRY: u32 = ENGINE;
/// The dispatch loop makes a call itself only while the invocations are below this. It is 0 until the method has been
/// decoded, and while it is a leaf or has compiled code.
pub const CALL_TRIGGER: u32 = ENGINE + 4;
/// Back edges to go until the tier policy next looks at the method.
pub const LOOP_COUNTDOWN: u32 = ENGINE + 8;
/// The number of the method's compiled code plus one, or 0.
const CODE: u32 = ENGINE + 12;
/// The table slot of the method's emitted function, or 0.
pub const FUNCTION: u32 = abi::TABLE_SLOT;
/// The table slot of the adapter through which Rust calls that function.
pub const ADAPTER: u32 = abi::ADAPTER_SLOT;
/// If the method is a leaf and has been called before, its native's number plus one; or else 0.
pub const LEAF: u32 = ENGINE + 24;

/// The compiled code that calls of the method enter.
#[inline]
pub fn code(heap: &Heap, method: Cell) -> Option<CodeId> {
    heap.get::<u32>(method.at(CODE)).checked_sub(1).map(CodeId::from_raw)
}

pub fn set_code(heap: &mut Heap, method: Cell, code: Option<CodeId>) {
    heap.set(method.at(CODE), code.map_or(0, |code| code.raw() + 1));
    heap.set(method.at(FUNCTION), 0u32);
}

/// Records, decodings and root cells all come from the heap's fixed area, which is never collected.
pub fn out_of_code_space(_: HeapFull) -> Interrupt {
    Interrupt::halt(Halt::Limit("the program has more code than Siphon has room for".into()))
}

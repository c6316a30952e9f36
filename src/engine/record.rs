//! The engine's words in a method record, which the dispatch loop and emitted code read at each call.

use crate::heap::layout::method_record::ENGINE;

/// The address of the method's decoding.
pub const ENTRY: u32 = ENGINE;
/// The dispatch loop makes a call itself only while the invocations are below this. It is 0 until the method has been
/// decoded, and while it is a leaf or has compiled code.
pub const CALL_TRIGGER: u32 = ENGINE + 4;
/// Back edges to go until the tier policy next looks at the method.
pub const LOOP_COUNTDOWN: u32 = ENGINE + 8;
/// The number of the method's compiled code plus one, or 0.
pub const CODE: u32 = ENGINE + 12;
/// Where emitted code finds the method's function, or 0.
pub const FUNCTION: u32 = ENGINE + 16;
/// The table slot of the adapter through which Rust calls that function.
pub const ADAPTER: u32 = crate::compiler::wasm::abi::ADAPTER_SLOT;
/// If the method is a leaf and has been called before, its native's number plus one; or else 0.
pub const LEAF: u32 = ENGINE + 24;

//! What emitted code and the engine agree on.
//!
//! ```text
//! a method     (top, fuel, arguments...) -> (result?, fuel)
//! resuming     (top, fuel) -> fuel            its live values come in its frame record, its result goes to RESULT
//! an adapter   (top, fuel, slot) -> fuel      lets Rust call a method, with ARGUMENTS and RESULT
//! ```
//!
//! Fuel travels in a register, and doubles as the status: [`THROWN`] and [`UNWINDING`] are less than any real amount,
//! which is then in the exchange. So a call that returns normally pays for one comparison.
//!
//! `top` points into the exchange's frame records, and falls by each frame's [`frame_charge`]. It bounds the depth of
//! the host's stack and of the virtual one at once, and says where a frame is to write itself down.

use crate::classfile::Kind;
use crate::compiler::Compilation;
use crate::compiler::ir::Graph;
use crate::heap::layout::method_record;
use crate::runtime::{HandleIntrinsic, MethodId, Runtime};
use smallvec::SmallVec;

/// Real fuel stays within this much of zero, so that it cannot overflow between two polls.
pub const FUEL_RANGE: i32 = 1 << 30;
/// The frames are writing themselves down.
pub const UNWINDING: i32 = i32::MIN + 1;
/// An exception, which is in [`exchange::EXCEPTION`], is looking for a handler.
pub const THROWN: i32 = i32::MIN;

/// In a method record: the number of its compiled code plus one, or 0. A number is never used again, as a slot is.
pub const INSTALLED_CODE: u32 = method_record::ENGINE + 12;
/// The table slot of the method's function, or 0.
pub const TABLE_SLOT: u32 = method_record::ENGINE + 16;
/// While that is not 0: the slot of the adapter, which calls the function with the arguments in the exchange.
pub const ADAPTER_SLOT: u32 = method_record::ENGINE + 20;

/// Larger frames stay with the stepper. A call is made only if there is room for one of this size.
pub const LARGEST_CHARGE: u32 = 16 << 10;
/// The most that the frames on the host's stack may be charged together. A small stack gets less: see `probe`.
pub const STACK_BUDGET: u32 = 256 << 10;

/// Offsets in the block of memory through which emitted code and the engine pass things.
pub mod exchange {
    /// The engine's own pointer, for helpers.
    pub const CONTEXT: u32 = 0;
    pub const FUEL: u32 = 8;
    /// The `top` of the youngest frame, which is where its record starts.
    pub const YOUNGEST: u32 = 12;
    pub const RESULT: u32 = 16;
    pub const EXCEPTION: u32 = 24;
    /// A call may be made while `top` is above the address in this word.
    pub const FLOOR: u32 = 28;
    /// A function that starts after a call may go on to older frames. This is the `top` that it would have been given
    /// for the last of them.
    pub const RESUMED: u32 = 32;
    /// A word each. A descriptor has at most 255 arguments, and an appendix may follow.
    pub const ARGUMENTS: u32 = 40;
    /// The frame records run from the end down to here. They have room for all of a stack of the default size.
    pub const RECORDS: u32 = ARGUMENTS + 8 * 257;
    pub const SIZE: u32 = 16 << 20;
}

/// Offsets from a frame's `top`. The first two are also written before each call, for stack traces.
pub mod frame_record {
    pub const POSITION: u32 = 0;
    /// The number of the frame's code.
    pub const CODE: u32 = 4;

    /// In compiled code, the safepoint's live values have a word each.
    pub const fn word(index: usize) -> u32 {
        8 + 8 * index as u32
    }
}

/// As much as a frame can take on the virtual stack, on the host's or as a record.
pub fn frame_charge(compilation: &Compilation, virtual_bytes: u32) -> u32 {
    virtual_bytes.max(charge_for(super::function::variables(compilation).len() as u32))
}

pub fn charge_for(variables: u32) -> u32 {
    const FIXED_COSTS: u32 = 128;
    FIXED_COSTS + 8 * variables
}

/// The engine's functions that emitted code calls. Each takes the exchange's address first.
#[derive(Clone, Copy, Debug)]
pub enum Helper {
    /// `(method record, argument count, fuel, top) -> fuel`: runs a leaf on `ARGUMENTS`, or starts the unwinding.
    Leaf,
    /// `(argument count, fuel, top) -> status`: throws the exception of a failed check, or starts the unwinding.
    Raise,
    /// `(fuel, the five arguments of System.arraycopy) -> fuel`, or `UNWINDING` to leave the call to `Leaf`.
    CopyArray,
    /// `(fuel or status, top) -> fuel or status`, for a call that has come back with no fuel. At the step limit it
    /// starts the unwinding.
    CameBack,
    /// `(the two halves of an address outside the heap, length) -> 0 or 1`: moves the arena's window to those bytes.
    OpenWindow,
    /// `(class record, dimensions) -> array or 0`, with the lengths in `ARGUMENTS`.
    NewMultiArray,
    /// `(linker, first argument, last argument) -> method record or 0`
    Link,
    /// `(class record, class record) -> 0 or 1`
    IsSubtype,
    /// `(object) -> 0 or 1`: locks, unless that means waiting.
    TryLock,
    /// `(object)`
    Unlock,
    /// `(f64, f64) -> f64`. Wasm has no floating-point remainder.
    Remainder,
    /// `(f64, f64, f64) -> f64`
    FusedMultiplyAdd,
    /// `(fuel, top) -> fuel`, at a poll: starts a lone thread's next turn, where stopping for that would take long.
    RenewTurn,
    /// `(address)`: the write barrier. This and those below serve interpreted methods.
    Remember,
    /// `(counters, object)`: profiles a receiver, or the operand of a type test.
    CountType,
    /// `(method record, the address of the first argument, fuel, top) -> fuel`: as `Leaf`.
    LeafOnOperands,
    /// `(fuel or status, top) -> the number of an entry, or a status`, for a call that has not simply returned.
    FindHandler,
    /// `(position and cause, fuel, top) -> UNWINDING`
    Stop,
    /// `(the address of the frame's monitors, their number, object) -> 0 or 1`
    EnterMonitor,
    ExitMonitor,
    /// The same, with how many should be held in place of the object.
    ExitMethodMonitor,
}

impl Helper {
    pub const COUNT: usize = Helper::ExitMethodMonitor as usize + 1;

    /// How many arguments it takes after the exchange's address, and whether it has a result.
    pub(super) fn shape(self) -> (usize, bool) {
        use Helper::*;
        match self {
            Unlock | Remember => (1, false),
            CountType => (2, false),
            TryLock => (1, true),
            CameBack | NewMultiArray | IsSubtype | Remainder | RenewTurn | FindHandler => (2, true),
            Raise | OpenWindow | Link | FusedMultiplyAdd | Stop | EnterMonitor | ExitMonitor | ExitMethodMonitor => {
                (3, true)
            }
            Leaf | LeafOnOperands => (4, true),
            CopyArray => (6, true),
        }
    }
}

/// The linkers, as [`Helper::Link`] numbers them.
pub const LINKERS: [HandleIntrinsic; 5] = {
    use HandleIntrinsic::*;
    [InvokeBasic, LinkToStatic, LinkToSpecial, LinkToVirtual, LinkToInterface]
};

/// A method's parameters and result as wasm sees them, so with references as ints.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub parameters: SmallVec<[Kind; 8]>,
    pub result: Option<Kind>,
}

impl Signature {
    /// Of a function that goes on with a frame from its record.
    pub const RESUMING: Signature = Signature { parameters: SmallVec::new_const(), result: None };

    pub fn new(parameters: impl IntoIterator<Item = Kind>, result: Option<Kind>) -> Signature {
        let erased = |kind| if kind == Kind::Reference { Kind::Int } else { kind };
        Signature { parameters: parameters.into_iter().map(erased).collect(), result: result.map(erased) }
    }

    pub fn of_method(method: MethodId, runtime: &Runtime) -> Signature {
        let info = runtime.classes.method_info(method);
        Signature::new(info.argument_kinds(), info.signature.result_kind())
    }

    /// The result comes from the descriptor, since the code may have no return left in it.
    pub fn of(compilation: &Compilation, runtime: &Runtime) -> Signature {
        let graph = &compilation.graph;
        let parameters = graph.blocks[Graph::ENTRY].parameters.iter().map(|&value| graph.kind(value));
        Signature::new(parameters, runtime.classes.method_info(compilation.method).signature.result_kind())
    }
}

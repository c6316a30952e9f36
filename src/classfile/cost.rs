//! The price list, in steps, and what it makes of each bytecode.
//!
//! Prices are fixed, so that a run costs the same on every host. A step is one simple operation of compiled code, such as
//! an addition or a load. The prices in [`price`] are what the other operations take in C2's code, by that measure;
//! `./x bench prices` measures them again.
//!
//! An interpreted bytecode does the same work, and also pays for being fetched and dispatched. That part is a model. It is
//! what a student sees the optimiser buy.

use super::{BinOp, FieldType, InvokeKind, Kind, Op};

/// The work that is dearer than one step, whether it is interpreted or compiled.
pub mod price {
    /// Of integers. A floating-point multiplication is a simple operation.
    pub const MULTIPLY: u32 = 3;
    pub const DIVIDE: u32 = 16;
    pub const DIVIDE_REALS: u32 = 11;
    pub const SQUARE_ROOT: u32 = 22;
    /// `Math.sin` and its like, beyond the call.
    pub const TRANSCENDENTAL: u32 = 90;
    pub const DIRECT_CALL: u32 = 14;
    pub const VIRTUAL_CALL: u32 = 28;
    pub const INTERFACE_CALL: u32 = 40;
    /// Taking the memory. Its bytes are paid for at the next collection.
    pub const ALLOCATE: u32 = 12;
    pub const ALLOCATED_BYTES_PER_STEP: u32 = 4;
    /// Filling in a new exception's stack trace, which is most of what throwing one costs.
    pub const STACK_TRACE: u32 = 3000;
    /// Each of a lock and its unlock, which are an atomic instruction apiece.
    pub const LOCK: u32 = 26;
    /// After the store of a reference into an object, for the collector.
    pub const WRITE_BARRIER: u32 = 2;
    /// After a volatile store, and so also in an atomic update.
    pub const MEMORY_BARRIER: u32 = 18;
}

const DISPATCH: u32 = 2;

impl Op {
    pub fn cost(&self) -> u32 {
        let work = match self {
            Op::Nop => 0,
            Op::Binary(Kind::Int | Kind::Long, BinOp::Mul) => price::MULTIPLY,
            Op::Binary(Kind::Float | Kind::Double, BinOp::Div) => price::DIVIDE_REALS,
            Op::Binary(_, BinOp::Div | BinOp::Rem) => price::DIVIDE,
            Op::PutField(_, FieldType::Reference) => 2 + price::WRITE_BARRIER,
            Op::GetField(..) | Op::PutField(..) | Op::ArrayLength => 2,
            Op::ArrayStore(FieldType::Reference) => 3 + price::WRITE_BARRIER,
            Op::ArrayLoad(_) | Op::ArrayStore(_) | Op::Switch(_) | Op::CheckCast(_) | Op::InstanceOf(_) => 3,
            Op::Return(_) => 4,
            Op::MonitorEnter | Op::MonitorExit => price::LOCK,
            Op::Invoke(InvokeKind::Static | InvokeKind::Special | InvokeKind::Dynamic, _) => price::DIRECT_CALL,
            Op::Invoke(InvokeKind::Virtual, _) => price::VIRTUAL_CALL,
            Op::Invoke(InvokeKind::Interface, _) => price::INTERFACE_CALL,
            Op::New(_) | Op::NewArray(_) | Op::NewObjectArray(_) => price::ALLOCATE,
            Op::NewMultiArray(..) | Op::Throw => 20,
            _ => 1,
        };
        DISPATCH + work
    }
}

//! The price list, in steps, and what it makes of each bytecode.
//!
//! Prices are fixed, so that a run costs the same on every host. A step is one simple operation of compiled code, such
//! as an addition or a load. The other [`Prices`] are what operations take in C2's code, by that measure;
//! `./x bench prices` measures them again.
//!
//! An interpreted bytecode does the same work, and also pays for being fetched and dispatched. That part is a model. It
//! is what a student sees the optimiser buy.

use super::{BinOp, FieldType, InvokeKind, Kind, Op};
use serde::{Deserialize, Serialize};

/// The work that is dearer than one step.
pub struct Prices {
    /// Of integers. A floating-point multiplication is a simple operation.
    pub multiply: u32,
    pub divide: u32,
    /// By a constant, in compiled code. The IR keeps that division, and a processor would multiply in its place.
    pub divide_long_by_constant: u32,
    pub divide_reals: u32,
    pub square_root: u32,
    /// `Math.sin` and its like, beyond the call.
    pub transcendental: u32,
    pub direct_call: u32,
    pub virtual_call: u32,
    pub interface_call: u32,
    /// Taking the memory. Its bytes are paid for at the next collection.
    pub allocate: u32,
    pub allocated_bytes_per_step: u32,
    /// Filling in a new exception's stack trace, which is most of what throwing one costs.
    pub stack_trace: u32,
    /// Each of a lock and its unlock, which are an atomic instruction apiece.
    pub lock: u32,
    /// After the store of a reference into an object, for the collector.
    pub write_barrier: u32,
    /// After a volatile store, and so also in an atomic update.
    pub memory_barrier: u32,
}

const MEASURED: Prices = Prices {
    multiply: 3,
    divide: 16,
    divide_long_by_constant: 8,
    divide_reals: 11,
    square_root: 22,
    transcendental: 90,
    direct_call: 14,
    virtual_call: 28,
    interface_call: 40,
    allocate: 12,
    allocated_bytes_per_step: 4,
    stack_trace: 3000,
    lock: 26,
    write_barrier: 2,
    memory_barrier: 18,
};

const VERSION_1_INTERPRETED: Prices = Prices {
    multiply: 1,
    divide: 4,
    divide_long_by_constant: 4,
    divide_reals: 4,
    square_root: 1,
    transcendental: 0,
    direct_call: 8,
    virtual_call: 10,
    interface_call: 12,
    allocate: 10,
    allocated_bytes_per_step: 32,
    stack_trace: 0,
    lock: 4,
    write_barrier: 0,
    memory_barrier: 0,
};

const VERSION_1_COMPILED: Prices = Prices {
    divide: 2,
    divide_long_by_constant: 2,
    divide_reals: 2,
    direct_call: 4,
    virtual_call: 4,
    interface_call: 4,
    allocate: 4,
    lock: 2,
    ..VERSION_1_INTERPRETED
};

/// Which prices a run is counted in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PriceList {
    #[default]
    Measured,
    /// A link of version 1 names its moment by a step, which only the prices of that time can find.
    Version1,
}

impl PriceList {
    /// For bytecodes, and for the runtime's own work.
    pub fn interpreted(self) -> &'static Prices {
        if self == Self::Version1 { &VERSION_1_INTERPRETED } else { &MEASURED }
    }

    pub fn compiled(self) -> &'static Prices {
        if self == Self::Version1 { &VERSION_1_COMPILED } else { &MEASURED }
    }
}

const DISPATCH: u32 = 2;

impl Op {
    pub fn cost(&self, prices: &Prices) -> u32 {
        let work = match self {
            Op::Nop => 0,
            Op::Binary(Kind::Int | Kind::Long, BinOp::Mul) => prices.multiply,
            Op::Binary(Kind::Float | Kind::Double, BinOp::Div) => prices.divide_reals,
            Op::Binary(_, BinOp::Div | BinOp::Rem) => prices.divide,
            Op::PutField(_, FieldType::Reference) => 2 + prices.write_barrier,
            Op::GetField(..) | Op::PutField(..) | Op::ArrayLength => 2,
            Op::ArrayStore(FieldType::Reference) => 3 + prices.write_barrier,
            Op::ArrayLoad(_) | Op::ArrayStore(_) | Op::Switch(_) | Op::CheckCast(_) | Op::InstanceOf(_) => 3,
            Op::Return(_) => 4,
            Op::MonitorEnter | Op::MonitorExit => prices.lock,
            Op::Invoke(InvokeKind::Static | InvokeKind::Special | InvokeKind::Dynamic, _) => prices.direct_call,
            Op::Invoke(InvokeKind::Virtual, _) => prices.virtual_call,
            Op::Invoke(InvokeKind::Interface, _) => prices.interface_call,
            Op::New(_) | Op::NewArray(_) | Op::NewObjectArray(_) => prices.allocate,
            Op::NewMultiArray(..) | Op::Throw => 20,
            _ => 1,
        };
        DISPATCH + work
    }
}

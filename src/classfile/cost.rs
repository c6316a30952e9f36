//! The price of interpreting each bytecode, in steps.
//!
//! The prices are fixed, so that a run costs the same on every host. They are a model rather than a measurement:
//! every bytecode pays for being fetched and dispatched, and then for its work. Compiled code pays for work alone,
//! and that difference is what a student sees the optimiser buy.

use super::{BinOp, InvokeKind, Op};

const DISPATCH: u32 = 2;

impl Op {
    pub fn cost(&self) -> u32 {
        let work = match self {
            Op::Nop => 0,
            Op::Binary(_, BinOp::Div | BinOp::Rem) => 4,
            Op::GetField(..) | Op::PutField(..) | Op::ArrayLength => 2,
            Op::ArrayLoad(_) | Op::ArrayStore(_) | Op::Switch(_) | Op::CheckCast(_) | Op::InstanceOf(_) => 3,
            Op::Return(_) | Op::MonitorEnter | Op::MonitorExit => 4,
            Op::Invoke(InvokeKind::Static | InvokeKind::Special | InvokeKind::Dynamic, _) => 8,
            Op::Invoke(InvokeKind::Virtual, _) => 10,
            Op::Invoke(InvokeKind::Interface, _) => 12,
            Op::New(_) | Op::NewArray(_) | Op::NewObjectArray(_) => 10,
            Op::NewMultiArray(..) | Op::Throw => 20,
            _ => 1,
        };
        DISPATCH + work
    }
}

//! How many bytes of machine code a finished graph would be, which is what `InlineSmallCode` limits.
//!
//! The figures are roughly those of C2's code for x86-64. Most of that code is seldom run: the call of the trap behind
//! each guard, and the slow path behind each allocation and lock.

use crate::compiler::ir::{Access, BinaryOp, Callee, Graph, Operation, Structure, Terminator};

/// Making the frame, and testing for room on the stack.
const PROLOGUE: u32 = 24;

pub fn machine_code_bytes(graph: &Graph, structure: &Structure) -> u32 {
    let blocks = structure.order.iter().map(|&block| &graph.blocks[block]).map(|block| {
        ending(&block.terminator) + block.nodes.iter().map(|&node| operation(graph.nodes[node].operation)).sum::<u32>()
    });
    PROLOGUE + blocks.sum::<u32>()
}

fn operation(operation: Operation) -> u32 {
    match operation {
        Operation::Binary(BinaryOp::Div | BinaryOp::Rem) => 28,
        Operation::Compare(_) | Operation::Select(_) => 10,
        // With the collector's barrier.
        Operation::Store(place) if place.access == Access::Reference => 28,
        Operation::Load(_) | Operation::Store(_) => 6,
        Operation::IsSubtype => 40,
        Operation::New(_) => 112,
        Operation::NewArray(_) | Operation::NewMultiArray(_) => 200,
        Operation::Lock | Operation::Unlock => 140,
        Operation::Guard(..) => 44,
        Operation::Poll => 56,
        Operation::Call(Callee::Dispatch(_)) => 56,
        Operation::Call(_) => 40,
        _ => 5,
    }
}

fn ending(terminator: &Terminator) -> u32 {
    match terminator {
        Terminator::Switch { cases, .. } => 10 * (cases.len() as u32 + 1),
        Terminator::Return(_) | Terminator::Throw(_) | Terminator::Deoptimize(..) => 20,
        Terminator::Branch { .. } => 14,
        _ => 4,
    }
}

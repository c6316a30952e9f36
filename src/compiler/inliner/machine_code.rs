//! How many bytes of machine code a finished graph would be, which is what `InlineSmallCode` limits.
//!
//! The figures were fitted to C2's code for x86-64 (`docs/hotspot.md` says how well). Most of that code is seldom run:
//! the call of the trap behind each guard, and the slow path behind each allocation and lock.

use crate::compiler::ir::{Access, BinaryOp, Graph, Operation, Structure, Terminator};

/// Making the frame, testing for room on the stack, and the stubs that every method has.
const PROLOGUE: u32 = 64;

pub fn machine_code_bytes(graph: &Graph, structure: &Structure) -> u32 {
    let blocks = structure.order.iter().map(|&block| &graph.blocks[block]).map(|block| {
        ending(&block.terminator) + block.nodes.iter().map(|&node| operation(graph.nodes[node].operation)).sum::<u32>()
    });
    PROLOGUE + blocks.sum::<u32>()
}

fn operation(operation: Operation) -> u32 {
    match operation {
        Operation::Binary(BinaryOp::Div | BinaryOp::Rem) => 28,
        Operation::Compare(_) | Operation::Select(_) => 16,
        // With the collector's barrier.
        Operation::Store(place) if place.access == Access::Reference => 40,
        Operation::IsSubtype | Operation::Poll => 8,
        Operation::AccessPoll => 0,
        Operation::New(_) => 140,
        Operation::NewArray(_) | Operation::NewMultiArray(_) => 360,
        Operation::Lock | Operation::Unlock => 200,
        Operation::Guard(..) => 40,
        Operation::Call(_) => 60,
        _ => 3,
    }
}

fn ending(terminator: &Terminator) -> u32 {
    match terminator {
        Terminator::Switch { cases, .. } => 4 * (cases.len() as u32 + 1),
        Terminator::Deoptimize(..) => 48,
        Terminator::Return(_) | Terminator::Throw(_) => 12,
        Terminator::Branch { .. } => 4,
        _ => 3,
    }
}

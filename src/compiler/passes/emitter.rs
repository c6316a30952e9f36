//! Adding arithmetic to a block, folded as it is made.

use super::Optimiser;
use super::fold::{self, Test};
use crate::classfile::Kind;
use crate::compiler::ir::{BinaryOp, BlockId, Graph, Operation, Origin, UnaryOp, ValueId};
use crate::compiler::knowledge::Knowledge;

pub(super) struct Emitter<'o, 'a> {
    pub graph: &'o mut Graph,
    known: Knowledge<'a>,
    block: BlockId,
    origin: Origin,
}

impl<'o, 'a> Emitter<'o, 'a> {
    pub fn at_end(optimiser: &'o mut Optimiser<'a>, block: BlockId, origin: Origin) -> Self {
        Self { graph: &mut optimiser.graph, known: optimiser.known, block, origin }
    }

    fn compute<const N: usize>(&mut self, mut operation: Operation, mut inputs: [ValueId; N], kind: Kind) -> ValueId {
        fold::fold(self.graph, self.known, &mut operation, &mut inputs, Some(kind)).unwrap_or_else(|| {
            let node = self.graph.add(operation, &inputs, Some(kind), self.origin);
            self.graph.blocks[self.block].nodes.push(node);
            node
        })
    }

    pub fn unary(&mut self, op: UnaryOp, x: ValueId) -> ValueId {
        self.compute(Operation::Unary(op), [x], self.graph.kind(x))
    }

    pub fn convert(&mut self, x: ValueId, to: Kind) -> ValueId {
        if self.graph.kind(x) == to { x } else { self.compute(Operation::Unary(UnaryOp::Convert), [x], to) }
    }

    pub fn binary(&mut self, op: BinaryOp, x: ValueId, y: ValueId) -> ValueId {
        self.compute(Operation::Binary(op), [x, y], self.graph.kind(x))
    }

    /// An operation on an int or a long, with a constant on the right.
    pub fn by(&mut self, op: BinaryOp, x: ValueId, constant: i64) -> ValueId {
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr);
        let y = self.graph.integer(constant, if is_shift { Kind::Int } else { self.graph.kind(x) });
        self.binary(op, x, y)
    }

    /// `test ? a : b`
    pub fn select(&mut self, Test(condition, x, y): Test, a: ValueId, b: ValueId) -> ValueId {
        self.compute(Operation::Select(condition), [x, y, a, b], self.graph.kind(a))
    }
}

//! What compiled code costs, in the same steps as the interpreter's bytecodes.

use super::{Access, Area, BinaryOp, Block, Callee, Graph, Node, Operation, Structure, Terminator, UnaryOp};
use crate::classfile::{Kind, price};
use crate::runtime::Linkage;

impl Node {
    /// The fixed price of one execution.
    fn cost(&self, graph: &Graph) -> u32 {
        let is_real = self.kind.is_some_and(Kind::is_floating);
        match self.operation {
            Operation::Constant(_) | Operation::Parameter | Operation::Caught => 0,
            Operation::Binary(BinaryOp::Mul) if !is_real => price::MULTIPLY,
            Operation::Binary(BinaryOp::Div) if is_real => price::DIVIDE_REALS,
            Operation::Binary(BinaryOp::Div | BinaryOp::Rem) => price::DIVIDE,
            Operation::Unary(UnaryOp::Sqrt) => price::SQUARE_ROOT,
            Operation::IsSubtype => 2,
            Operation::Store(place) => {
                let is_pointer =
                    place.access == Access::Reference && !graph.is_null(self.inputs[self.inputs.len() - 1]);
                // An object that this code has made is nearly always young, and C2 leaves the barrier out.
                let is_old = !matches!(graph.nodes[self.inputs[0]].operation, Operation::New(_));
                let write_barrier =
                    u32::from(is_pointer && is_old && place.area != Area::Static) * price::WRITE_BARRIER;
                1 + write_barrier + u32::from(self.facts.volatile) * price::MEMORY_BARRIER
            }
            Operation::New(_) | Operation::NewArray(_) | Operation::NewMultiArray(_) => price::ALLOCATE,
            Operation::Lock | Operation::Unlock => price::LOCK,
            Operation::Call(Callee::Dispatch(Linkage::Interface { .. })) => price::INTERFACE_CALL,
            Operation::Call(Callee::Dispatch(_)) => price::VIRTUAL_CALL,
            Operation::Call(_) => price::DIRECT_CALL,
            _ => 1,
        }
    }
}

impl Block {
    /// The price of its operations and of the way it ends. A loop always pays for its poll.
    fn price(&self, graph: &Graph) -> u32 {
        let end = match self.terminator {
            Terminator::Jump(..) | Terminator::Catch { .. } | Terminator::Unreachable => 0,
            _ => 1,
        };
        end + self.nodes.iter().map(|&node| graph.nodes[node].cost(graph)).sum::<u32>()
    }
}

impl Graph {
    /// Writes down what each block costs.
    pub fn set_prices(&mut self, structure: &Structure) {
        for &block in &structure.order {
            self.blocks[block].cost = self.blocks[block].price(self);
        }
    }
}

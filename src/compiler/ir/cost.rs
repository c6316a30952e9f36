//! What compiled code costs, in the same steps as the interpreter's bytecodes.

use super::{Access, Area, BinaryOp, Block, Callee, Constant, Graph, Node, Operation, Structure, Terminator, UnaryOp};
use crate::classfile::{Kind, Prices};
use crate::runtime::Linkage;

impl Node {
    /// The fixed price of one execution.
    pub fn cost(&self, graph: &Graph, prices: &Prices) -> u32 {
        let is_real = self.kind.is_some_and(Kind::is_floating);
        match self.operation {
            Operation::Constant(_) | Operation::Parameter | Operation::Caught | Operation::AccessPoll => 0,
            Operation::Binary(BinaryOp::Mul) if !is_real => prices.multiply,
            Operation::Binary(BinaryOp::Div) if is_real => prices.divide_reals,
            Operation::Binary(BinaryOp::Div | BinaryOp::Rem)
                if matches!(graph.as_constant(self.inputs[1]), Some(Constant::Long(_))) =>
            {
                prices.divide_long_by_constant
            }
            Operation::Binary(BinaryOp::Div | BinaryOp::Rem) => prices.divide,
            Operation::Unary(UnaryOp::Sqrt) => prices.square_root,
            Operation::IsSubtype => 2,
            Operation::Store(place) => {
                let is_pointer =
                    place.access == Access::Reference && !graph.is_null(self.inputs[self.inputs.len() - 1]);
                // An object that this code has made is nearly always young, and C2 leaves the barrier out.
                let is_old = !matches!(graph.nodes[self.inputs[0]].operation, Operation::New(_));
                let write_barrier =
                    u32::from(is_pointer && is_old && place.area != Area::Static) * prices.write_barrier;
                1 + write_barrier + u32::from(self.facts.volatile) * prices.memory_barrier
            }
            Operation::New(_) | Operation::NewArray(_) | Operation::NewMultiArray(_) => prices.allocate,
            Operation::Lock | Operation::Unlock => prices.lock,
            Operation::Call(Callee::Dispatch(Linkage::Interface { .. })) => prices.interface_call,
            Operation::Call(Callee::Dispatch(_)) => prices.virtual_call,
            Operation::Call(_) => prices.direct_call,
            _ => 1,
        }
    }
}

impl Terminator {
    pub fn cost(&self) -> u32 {
        match self {
            Self::Jump(..) | Self::Catch { .. } | Self::Unreachable => 0,
            _ => 1,
        }
    }
}

impl Block {
    /// The price of its operations and of the way it ends. A loop always pays for its poll.
    pub fn price(&self, graph: &Graph, prices: &Prices) -> u32 {
        self.terminator.cost() + self.nodes.iter().map(|&node| graph.nodes[node].cost(graph, prices)).sum::<u32>()
    }
}

impl Graph {
    /// Writes down what each block costs.
    pub fn set_prices(&mut self, structure: &Structure, prices: &Prices) {
        for &block in &structure.order {
            self.blocks[block].cost = self.blocks[block].price(self, prices);
        }
    }
}

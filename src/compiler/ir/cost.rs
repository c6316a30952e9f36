//! What compiled code costs, in the same steps as the interpreter's bytecodes.

use super::{BinaryOp, Block, Graph, Operation, Structure, Terminator};

impl Operation {
    /// The fixed price of one execution.
    pub fn cost(self) -> u32 {
        match self {
            Self::Constant(_) | Self::Parameter | Self::Caught => 0,
            Self::Binary(BinaryOp::Div | BinaryOp::Rem) | Self::IsSubtype | Self::Lock | Self::Unlock => 2,
            Self::New(_) | Self::NewArray(_) | Self::NewMultiArray(_) | Self::Call(_) => 4,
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
        end + self.nodes.iter().map(|&node| graph.nodes[node].operation.cost()).sum::<u32>()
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

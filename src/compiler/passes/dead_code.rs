//! Dead code elimination: keep what has an effect and whatever that needs, and nothing else.

use super::Optimiser;
use crate::compiler::ir::{BlockId, Graph, Operation, SafepointId, StateId, Terminator, ValueId};
use index_vec::{IndexVec, index_vec};

struct Marker {
    needed: IndexVec<ValueId, bool>,
    seen_states: IndexVec<StateId, bool>,
    pending: Vec<ValueId>,
}

impl Marker {
    fn mark(&mut self, values: impl IntoIterator<Item = ValueId>) {
        self.pending.extend(values.into_iter().filter(|&value| !std::mem::replace(&mut self.needed[value], true)));
    }

    fn mark_safepoint(&mut self, graph: &Graph, safepoint: Option<SafepointId>) {
        let Some(safepoint) = safepoint.map(|id| &graph.safepoints[id]) else { return };
        self.mark(safepoint.removed.iter().flat_map(|object| &object.fields).map(|field| field.value));
        let mut next = Some(safepoint.state);
        while let Some(state) = next.filter(|&state| !std::mem::replace(&mut self.seen_states[state], true)) {
            self.mark(graph.states[state].values());
            next = graph.states[state].caller;
        }
    }
}

impl Optimiser<'_> {
    pub(super) fn remove_dead_code(&mut self) -> bool {
        self.remove_empty_branches(true);
        self.remove_idle_poll();
        let needed = self.needed_values();
        let mut changed = false;
        for block in self.structure.order.clone() {
            let nodes = &mut self.graph.blocks[block].nodes;
            changed |= nodes.iter().any(|&node| !needed[node]);
            nodes.retain(|&node| needed[node]);
            for index in (0..self.graph.blocks[block].parameters.len()).rev() {
                if block != Graph::ENTRY && !needed[self.graph.blocks[block].parameters[index]] {
                    self.remove_parameter(block, index);
                    changed = true;
                }
            }
        }
        changed
    }

    /// The poll at the entry is there to bound recursion, so code that calls nothing has no need of it.
    fn remove_idle_poll(&mut self) {
        let Graph { blocks, nodes, .. } = &mut self.graph;
        let mut all = self.structure.order.iter().flat_map(|&block| &blocks[block].nodes);
        if !all.any(|&node| matches!(nodes[node].operation, Operation::Call(_))) {
            blocks[Graph::ENTRY].nodes.retain(|&node| nodes[node].operation != Operation::Poll);
        }
    }

    fn needed_values(&self) -> IndexVec<ValueId, bool> {
        let graph = &self.graph;
        let (needed, seen_states) = (index_vec![false; graph.nodes.len()], index_vec![false; graph.states.len()]);
        let mut marker = Marker { needed, seen_states, pending: Vec::new() };
        let mut parameter_of: IndexVec<ValueId, Option<(BlockId, usize)>> = index_vec![None; graph.nodes.len()];
        for &id in &self.structure.order {
            let block = &graph.blocks[id];
            for (index, &parameter) in block.parameters.iter().enumerate() {
                parameter_of[parameter] = Some((id, index));
            }
            for &node in block.nodes.iter().filter(|&&node| graph.nodes[node].has_effect()) {
                marker.mark([node]);
                marker.mark_safepoint(graph, graph.nodes[node].safepoint);
            }
            if !matches!(block.terminator, Terminator::Jump(..)) {
                marker.mark(block.terminator.inputs().iter().copied());
            }
            marker.mark_safepoint(graph, block.terminator.safepoint());
        }
        while let Some(value) = marker.pending.pop() {
            marker.mark(graph.nodes[value].inputs.iter().copied());
            if let Some((block, index)) = parameter_of[value] {
                let jumps = self.structure.predecessors[block].iter().map(|&from| &graph.blocks[from].terminator);
                marker.mark(jumps.map(|jump| jump.inputs()[index]));
            }
        }
        marker.needed
    }
}

//! Taking out branches that only make a value, or only test a value that another branch has just made.
//!
//! Bytecode has no instruction that turns a comparison into a boolean, so `return a < b` is a branch. Once the method
//! is inlined into `if (less(a, b))`, a second branch tests what the first one made, and one of them is enough.

use super::Optimiser;
use super::fold::{self, Test};
use crate::compiler::ir::{Block, BlockId, Graph, Operation, Protection, Terminator, ValueId};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

impl Optimiser<'_> {
    pub(super) fn simplify_branches(&mut self) -> bool {
        self.remove_empty_branches(false) | self.thread_jumps()
    }

    /// `if (c) {} else {}` becomes nothing, and `c ? 1 : 0` a comparison. `c ? a : b` becomes a select only if `selects`
    /// are allowed. They come last, because an object that goes through a select escapes.
    pub(super) fn remove_empty_branches(&mut self, selects: bool) -> bool {
        let mut changed = false;
        for &block in self.structure.order.iter().rev() {
            let graph = &mut self.graph;
            let Terminator::Branch { condition, inputs: [x, y], then, otherwise } = graph.blocks[block].terminator
            else {
                continue;
            };
            let (Some((merge, first)), Some((other, second))) = (bare_jump(graph, then), bare_jump(graph, otherwise))
            else {
                continue;
            };
            if merge != other || first.iter().zip(&second).filter(|(a, b)| a != b).count() > 1 {
                continue;
            }
            let mut arguments = first;
            if let Some(index) = (0..second.len()).find(|&index| arguments[index] != second[index]) {
                let inputs = [x, y, arguments[index], second[index]];
                let (operation, inputs) = match (graph.as_int(inputs[2]), graph.as_int(inputs[3])) {
                    (Some(1), Some(0)) => (Operation::Compare(condition), &inputs[..2]),
                    (Some(0), Some(1)) => (Operation::Compare(condition.negated()), &inputs[..2]),
                    _ if selects => (Operation::Select(condition), &inputs[..]),
                    _ => continue,
                };
                let parameter = &graph.nodes[graph.blocks[merge].parameters[index]];
                let origin = graph.blocks[block].exit_origin.unwrap_or(parameter.origin);
                arguments[index] = graph.add(operation, inputs, parameter.kind, origin);
                graph.nodes[arguments[index]].protections = graph.blocks[block].exit_protections.clone();
                graph.blocks[block].nodes.push(arguments[index]);
            }
            graph.blocks[block].end_with(Terminator::Jump(merge, arguments));
            changed = true;
        }
        if changed {
            self.tidy();
        }
        changed
    }

    /// A jump that brings a constant to a block that does nothing but test it goes straight to where that test leads.
    fn thread_jumps(&mut self) -> bool {
        let (mut uses, mut relied_on) = (None, None);
        let mut changed = false;
        for &merge in &self.structure.order[1..] {
            let Block { parameters, nodes, terminator, .. } = &self.graph.blocks[merge];
            let (&[tested], [], &Terminator::Branch { condition, inputs: [x, y], then, otherwise }) =
                (&parameters[..], &nodes[..], terminator)
            else {
                continue;
            };
            if x != tested || uses.get_or_insert_with(|| self.count_uses())[tested] > 1 {
                continue;
            }
            // A jump that went past the merge would also go past the protection that it gives.
            let relied_on: &FxHashSet<_> =
                relied_on.get_or_insert_with(|| self.graph.protections_in(&self.structure.order).collect());
            if relied_on.contains(&Protection::Block(merge)) {
                continue;
            }
            let graph = &mut self.graph;
            let mut threaded = false;
            for &from in &self.structure.predecessors[merge] {
                let brought = graph.blocks[from].terminator.inputs()[0];
                let Some(holds) = fold::decide(graph, fold::canonical(graph, Test(condition, brought, y))) else {
                    continue;
                };
                graph.blocks[from].terminator = Terminator::Jump(if holds { then } else { otherwise }, Vec::new());
                threaded = true;
            }
            if threaded {
                // Both ways may be merges now, which only jumps may lead to.
                let [then, otherwise] = [then, otherwise].map(|way| graph.blocks.push(Block::jumping(way, Vec::new())));
                graph.blocks[merge].terminator = Terminator::Branch { condition, inputs: [x, y], then, otherwise };
                changed = true;
            }
        }
        if changed {
            self.tidy();
        }
        changed
    }

    fn count_uses(&self) -> IndexVec<ValueId, u32> {
        let graph = &self.graph;
        let mut uses = index_vec![0; graph.nodes.len()];
        for block in self.structure.order.iter().map(|&block| &graph.blocks[block]) {
            let inputs = block.nodes.iter().flat_map(|&node| &graph.nodes[node].inputs);
            for &input in inputs.chain(block.terminator.inputs()) {
                uses[input] += 1;
            }
        }
        for value in graph.states.iter().flat_map(|state| state.values()) {
            uses[value] += 1;
        }
        uses
    }
}

fn bare_jump(graph: &Graph, block: BlockId) -> Option<(BlockId, Vec<ValueId>)> {
    match &graph.blocks[block].terminator {
        Terminator::Jump(target, arguments) if graph.blocks[block].nodes.is_empty() => {
            Some((*target, arguments.clone()))
        }
        _ => None,
    }
}

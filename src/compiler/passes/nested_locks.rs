//! Nested locks: a thread that holds a lock gains nothing by taking it again.
//!
//! That happens whenever one `synchronized` method is inlined into another of the same object. The inner lock and its
//! unlocks go. The interpreter would expect to give it up, so each safepoint between them says that deoptimisation has
//! to take it.

use super::Optimiser;
use crate::compiler::ir::{BlockId, Graph, Operation, SafepointId, ValueId};
use crate::events::LockRemoval;
use index_vec::{IndexVec, index_vec};

/// The objects that the code has locked on the way to some place, oldest first.
type Held = Vec<ValueId>;

/// What the pass would change.
#[derive(Default)]
struct Nesting {
    operations: Vec<ValueId>,
    safepoints: Vec<(SafepointId, Vec<usize>)>,
}

impl Optimiser<'_> {
    pub(super) fn remove_nested_locks(&mut self) -> bool {
        let is_lock = |node: &ValueId| self.graph.nodes[*node].operation == Operation::Lock;
        let has_two = self.graph.nodes_in(&self.structure.order).filter(is_lock).nth(1).is_some();
        let nesting = (self.known.options.eliminate_nested_locks && has_two).then(|| self.find_nesting()).flatten();
        let Nesting { operations, safepoints } = nesting.unwrap_or_default();
        for (safepoint, nested) in safepoints {
            self.graph.safepoints[safepoint].elided_locks = nested;
        }
        self.drop_nodes(&operations.iter().copied().collect(), LockRemoval::Nested);
        !operations.is_empty()
    }

    /// Gives up unless it is plain which lock each unlock is for.
    fn find_nesting(&self) -> Option<Nesting> {
        let (graph, mut nesting) = (&self.graph, Nesting::default());
        let mut on_entry: IndexVec<BlockId, Option<Held>> = index_vec![None; graph.blocks.len()];
        for &id in &self.structure.order {
            let (block, mut held) = (&graph.blocks[id], on_entry[id].clone().unwrap_or_default());
            for &node in &block.nodes {
                nesting.describe(graph, graph.nodes[node].safepoint, &held)?;
                let is_nested = match (graph.nodes[node].operation, &graph.nodes[node].inputs[..]) {
                    (Operation::Lock, &[object]) => {
                        held.push(object);
                        is_nested(&held, held.len() - 1)
                    }
                    // OSR code also gives up locks that the interpreter took, after all its own.
                    (Operation::Unlock, _) if held.is_empty() => false,
                    (Operation::Unlock, &[object]) => {
                        held.pop().filter(|&last| last == object).map(|it| held.contains(&it))?
                    }
                    _ => false,
                };
                nesting.operations.extend(is_nested.then_some(node));
            }
            nesting.describe(graph, block.terminator.safepoint(), &held)?;
            for next in block.terminator.successors() {
                (*on_entry[next].get_or_insert_with(|| held.clone()) == held).then_some(())?;
            }
        }
        Some(nesting)
    }
}

fn is_nested(held: &[ValueId], index: usize) -> bool {
    held[..index].contains(&held[index])
}

impl Nesting {
    fn describe(&mut self, graph: &Graph, safepoint: Option<SafepointId>, held: &[ValueId]) -> Option<()> {
        let nested = (0..held.len()).filter(|&index| is_nested(held, index));
        if let Some(safepoint) = safepoint.filter(|_| nested.clone().next().is_some()) {
            let taken_by_interpreter = graph.monitors(safepoint).len().checked_sub(held.len())?;
            self.safepoints.push((safepoint, nested.map(|index| taken_by_interpreter + index).collect()));
        }
        Some(())
    }
}

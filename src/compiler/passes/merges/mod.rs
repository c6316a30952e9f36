//! Copying code, so that escape analysis can remove an object that meets a different one.
//!
//! On its own that analysis follows objects through a merge only if all are new and of one class, and none escapes.
//! Three rewrites bring other code into that form:
//!
//! - **A merge is split.** In `(c ? new Integer(n) : cache[n]).value`, the code that reads the object is copied for the
//!   path that allocates, and the paths meet after it. This is tail duplication.
//! - **A loop is peeled,** if it starts with an old object and makes a new one on each turn, as `p = p.plus(q)` does.
//! - **The last object is made after the loop,** if only the code after it needs a real one.
//!
//! Each is an experiment. If the objects turn out to escape all the same, the graph is put back as it was.

mod carried;
mod tails;

use super::Optimiser;
use crate::classfile::Kind;
use crate::compiler::ir::{BlockId, Operation, Terminator, ValueId};

/// Each experiment runs the whole of escape analysis.
const MOST_EXPERIMENTS: usize = 8;

/// A parameter whose objects might be removed.
struct Meeting {
    block: BlockId,
    parameter: ValueId,
}

impl Optimiser<'_> {
    pub(super) fn split_merges(&mut self) -> bool {
        let (mut tried, mut changed) = (Vec::new(), false);
        while tried.len() < MOST_EXPERIMENTS
            && let Some(Meeting { block, parameter }) = self.promising_meeting(&tried)
        {
            tried.push(parameter);
            let before = (self.graph.clone(), self.structure.clone(), self.removals.clone(), self.notes.clone());
            let removed = match self.structure.loop_at(block) {
                Some(_) => self.free_loop(block),
                None => self.split(block, parameter),
            };
            if removed.is_some_and(|objects| self.removes(&objects)) {
                changed = true;
            } else {
                (self.graph, self.structure, self.removals, self.notes) = before;
            }
        }
        changed
    }

    /// Runs escape analysis, and returns whether these objects were among those that it removed.
    fn removes(&mut self, objects: &[ValueId]) -> bool {
        self.tidy();
        self.number_values();
        let removed = self.remove_objects();
        objects.iter().all(|object| removed.contains(object))
    }

    fn promising_meeting(&self, tried: &[ValueId]) -> Option<Meeting> {
        let is_wanted = self.known.options.reduce_allocation_merges && self.known.options.eliminate_allocations;
        let blocks = self.structure.order[1..].iter().filter(|_| is_wanted);
        let all = blocks.flat_map(|&block| {
            self.graph.blocks[block].parameters.iter().map(move |&parameter| Meeting { block, parameter })
        });
        let mut untried =
            all.filter(|it| self.graph.kind(it.parameter) == Kind::Reference && !tried.contains(&it.parameter));
        untried.find(|&Meeting { block, parameter }| {
            let is_promising = match self.loop_entry(block) {
                Some(entry) => self.carried_allocations(&entry, parameter).is_some(),
                None => self.structure.loop_at(block).is_none() && !self.allocating_ways(block, parameter).is_empty(),
            };
            is_promising && self.has_room_for_copies()
        })
    }

    /// Whether these blocks plainly let other code have the object.
    fn hands_on(&self, blocks: &[BlockId], object: ValueId) -> bool {
        let in_operations =
            self.graph.nodes_in(blocks).map(|node| &self.graph.nodes[node]).map(|node| match node.operation {
                Operation::Call(_) => &node.inputs[..],
                Operation::Store(_) => &node.inputs[1..],
                Operation::Select(_) => &node.inputs[2..],
                _ => &[],
            });
        let ends = blocks.iter().map(|&block| &self.graph.blocks[block].terminator);
        let leaving = ends.filter(|end| matches!(end, Terminator::Return(_) | Terminator::Throw(_)));
        in_operations.chain(leaving.map(Terminator::inputs)).any(|values| values.contains(&object))
    }
}

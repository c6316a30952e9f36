//! Escape analysis, scalar replacement and lock elision.
//!
//! An object that no other code can reach need not exist: its fields become plain values, and since no other thread
//! can lock it, its locks go too. Frame states may still mention it, so each safepoint gets the recipe from which
//! deoptimisation can make it. Where such objects meet at a merge, or go round a loop, their fields do so instead:
//!
//! ```text
//!   Point p = c ? new Point(1, 2) : new Point(3, 4);   =>   x = c ? 1 : 3;  y = c ? 2 : 4;
//! ```
//!
//! The analysis is optimistic. It interprets the whole method abstractly, as if every candidate were removed, which
//! also settles objects that refer to each other. Any that turn out to escape are struck off, and it tries again. The
//! graph changes only after an iteration in which nothing escaped.

mod candidates;
mod iteration;

pub(super) use candidates::Shape;
pub use candidates::why_exposed;

use super::Optimiser;
use super::notes::Obstacle;
use crate::classfile::Kind;
use crate::compiler::ir::{Operation, Terminator, ValueId};
use crate::events::LockRemoval;
use candidates::Candidates;
use iteration::{Changes, Iteration};

/// How many objects deep the analysis follows one that is chosen at a merge.
const MOST_ROUNDS: usize = 3;

impl Optimiser<'_> {
    pub(super) fn remove_allocations(&mut self) -> bool {
        if self.known.options.eliminate_allocations {
            !self.remove_objects().is_empty()
        } else {
            self.remove_only_locks()
        }
    }

    /// The objects stay, so deoptimisation has to be told which of their locks to take.
    fn remove_only_locks(&mut self) -> bool {
        let Some((unshared, Changes { renames, mut dropped, .. })) = self.find_removable() else { return false };
        let unshared_objects = self.graph.nodes_in(&self.structure.order).filter(|&node| unshared.contains(node));
        let switched_off = Obstacle::SwitchedOff("-XX:-EliminateAllocations").at(None);
        self.notes.obstacles.extend(unshared_objects.map(|node| (node, switched_off)));
        dropped.retain(|&node| matches!(self.graph.nodes[node].operation, Operation::Lock | Operation::Unlock));
        self.drop_nodes(&dropped, LockRemoval::Elided);
        for id in Vec::from_iter(self.graph.safepoints_in(&self.structure.order)) {
            let (monitors, safepoint) = (self.graph.monitors(id), &self.graph.safepoints[id]);
            let is_elided =
                |&at: &usize| safepoint.elided_locks.contains(&at) || unshared.contains(renames.get(monitors[at]));
            self.graph.safepoints[id].elided_locks = (0..monitors.len()).filter(is_elided).collect();
        }
        !dropped.is_empty()
    }

    /// Returns the allocations and parameters that are gone.
    pub(super) fn remove_objects(&mut self) -> Vec<ValueId> {
        let mut removed = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let Some((candidates, changes)) = self.find_removable() else { break };
            // A field that has become a parameter may hold objects that can now be removed in their turn.
            let may_go_on = changes.parameters.iter().any(|&(_, it)| self.graph.kind(it) == Kind::Reference);
            self.replace_by_fields(&candidates, changes);
            removed.extend(candidates.iter());
            if !may_go_on {
                break;
            }
        }
        removed
    }

    fn find_removable(&mut self) -> Option<(Candidates, Changes)> {
        let mut candidates = Candidates::of(&self.graph, &self.structure, self.known);
        let mut found = None;
        while found.is_none() && !candidates.is_empty() {
            match Iteration::run(&mut self.graph, self.known, &self.structure, &candidates) {
                Ok(changes) => found = Some(changes),
                Err(escaped) => candidates.strike_off(&self.graph, escaped),
            }
        }
        self.notes.obstacles.append(&mut candidates.escapes);
        found.map(|changes| (candidates, changes))
    }

    fn replace_by_fields(&mut self, removed: &Candidates, changes: Changes) {
        for block in self.structure.order.clone() {
            while let Some(index) = self.graph.blocks[block].parameters.iter().position(|&it| removed.contains(it)) {
                self.remove_parameter(block, index);
            }
        }
        for (block, value) in changes.parameters {
            self.graph.blocks[block].parameters.push(value);
        }
        for (from, value) in changes.arguments {
            self.graph.arguments_mut(from).push(value);
        }
        for (safepoint, recipes) in changes.recipes {
            self.graph.safepoints[safepoint].removed.extend(recipes);
        }
        for (block, way) in changes.settled {
            self.graph.blocks[block].end_with(Terminator::Jump(way, Vec::new()));
        }
        self.drop_nodes(&changes.dropped, LockRemoval::Elided);
        changes.renames.apply(&mut self.graph, &self.structure);
        self.tidy();
    }
}

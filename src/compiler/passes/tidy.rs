//! Tidying the control flow that parsing and folding leave behind.

use super::Optimiser;
use super::renames::Renames;
use crate::compiler::ir::{BlockId, Operation, Protection, Structure, Terminator, ValueId};

impl Optimiser<'_> {
    /// Drops parameters that can have only one value, and joins blocks that always follow each other.
    pub(super) fn tidy(&mut self) -> bool {
        self.structure = Structure::of(&self.graph);
        let mut renames = Renames::default();
        while self.drop_redundant_parameters(&mut renames) {}
        let renamed = renames.apply(&mut self.graph, &self.structure);
        let mut joins = Renames::default();
        let joined = self.join_blocks(&mut joins);
        if joined {
            self.structure = Structure::of(&self.graph);
            joins.apply(&mut self.graph, &self.structure);
        }
        renamed || joined
    }

    /// What each way into a merge brings, if the value is one of its parameters.
    pub(super) fn sources(&self, merge: BlockId, parameter: ValueId) -> Option<Vec<ValueId>> {
        let index = self.graph.blocks[merge].parameters.iter().position(|&it| it == parameter)?;
        let brought = |&from: &BlockId| self.graph.blocks[from].terminator.inputs()[index];
        Some(self.structure.predecessors[merge].iter().map(brought).collect())
    }

    pub(super) fn remove_parameter(&mut self, block: BlockId, index: usize) {
        self.graph.blocks[block].parameters.remove(index);
        for from in self.structure.predecessors[block].clone() {
            self.graph.arguments_mut(from).remove(index);
        }
    }

    fn drop_redundant_parameters(&mut self, renames: &mut Renames) -> bool {
        let mut dropped = false;
        for position in 1..self.structure.order.len() {
            let block = self.structure.order[position];
            for index in (0..self.graph.blocks[block].parameters.len()).rev() {
                let parameter = self.graph.blocks[block].parameters[index];
                let mut sources = self.structure.predecessors[block]
                    .iter()
                    .map(|&from| renames.get(self.graph.blocks[from].terminator.inputs()[index]))
                    .filter(|&source| source != parameter);
                let Some(only) = sources.next() else { continue };
                if sources.all(|source| source == only) || self.stays_constant(block, parameter, only, renames) {
                    renames.replace(&self.graph, parameter, only, &self.way_into(block).into());
                    self.remove_parameter(block, index);
                    dropped = true;
                }
            }
        }
        dropped
    }

    /// Whether a loop's parameter starts as a constant, and merges inside the loop only choose between the two.
    fn stays_constant(&self, header: BlockId, parameter: ValueId, first: ValueId, renames: &Renames) -> bool {
        let Some(body) = self.graph.as_constant(first).and(self.structure.loop_at(header)) else { return false };
        let (mut seen, mut pending) = (vec![first], vec![parameter]);
        while let Some(value) = pending.pop().map(|value| renames.get(value)) {
            if !seen.contains(&value) {
                let mut merges =
                    body.blocks.iter().filter(|_| self.graph.nodes[value].operation == Operation::Parameter);
                let Some(sources) = merges.find_map(|&it| self.sources(it, value)) else { return false };
                seen.push(value);
                pending.extend(sources);
            }
        }
        true
    }

    /// What has been tested by the time that a block is first entered. For a loop that is before it, not in it.
    fn way_into(&self, block: BlockId) -> Protection {
        match self.structure.predecessors[block][..] {
            [before, second, ..] if self.structure.is_back_edge(second, block) => Protection::Block(before),
            _ => Protection::Block(block),
        }
    }

    fn join_blocks(&mut self, joins: &mut Renames) -> bool {
        let mut joined = false;
        for &block in &self.structure.order {
            while let Terminator::Jump(next, _) = self.graph.blocks[block].terminator
                && self.structure.predecessors[next].len() == 1
            {
                let mut tail = std::mem::take(&mut self.graph.blocks[next]);
                // A block that starts with a poll was a loop's header, and the loop is gone.
                if tail.nodes.first().is_some_and(|&node| self.graph.nodes[node].operation == Operation::Poll) {
                    tail.nodes.remove(0);
                }
                self.graph.blocks[block].nodes.append(&mut tail.nodes);
                self.graph.blocks[block].terminator = tail.terminator;
                self.graph.blocks[block].exit_origin = tail.exit_origin;
                self.graph.blocks[block].exit_protections = tail.exit_protections;
                for gone in [Protection::Branch(next), Protection::Block(next)] {
                    joins.hand_over(gone, Protection::Block(block).into());
                }
                joined = true;
            }
        }
        joined
    }
}

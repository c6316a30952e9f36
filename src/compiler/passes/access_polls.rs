//! Under a seeded schedule, a poll stands before each access to a field or an element. Where other passes have removed
//! the access, or moved it out of its loop, the poll goes too: a thread is switched only where it touches memory.

use super::Optimiser;
use crate::compiler::ir::{Operation, ValueId};

impl Optimiser<'_> {
    pub(super) fn remove_access_polls(&mut self) -> bool {
        let mut changed = false;
        // What only those polls' frame states needed is dead now, and may be another poll's load.
        while self.remove_lone_polls() {
            self.remove_dead_code();
            changed = true;
        }
        changed
    }

    fn remove_lone_polls(&mut self) -> bool {
        let (nodes, mut changed) = (&self.graph.nodes, false);
        for &block in &self.structure.order {
            let operations = &mut self.graph.blocks[block].nodes;
            let is_lone = |&(index, &poll): &(usize, &ValueId)| {
                let is_its_access = |next: &ValueId| {
                    let (next, poll) = (&nodes[*next], &nodes[poll]);
                    matches!(next.operation, Operation::Load(_) | Operation::Store(_)) && next.origin == poll.origin
                };
                let mut rest = operations[index + 1..].iter().take_while(|&&next| !nodes[next].operation.can_stop());
                nodes[poll].operation == Operation::AccessPoll && !rest.any(is_its_access)
            };
            let lone: Vec<ValueId> = operations.iter().enumerate().filter(is_lone).map(|(_, &poll)| poll).collect();
            operations.retain(|node| !lone.contains(node));
            changed |= !lone.is_empty();
        }
        changed
    }
}

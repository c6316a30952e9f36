//! Loop-invariant motion: what has the same result on every turn is done once, before the loop.
//!
//! A guard moves too. Before the loop it is a *predicate*: a speculation that the loop would have reached it. If a
//! predicate fails, the interpreter runs the loop from its start, and the next compilation leaves this loop's guards
//! alone. A load or a division leaves the loop only after the guards that protect it have.

use super::Optimiser;
use super::loads::Writes;
use super::loops::{Entry, PREDICATE};
use super::notes::{Gain, Subject};
use crate::compiler::ir::{Area, Operation, Trap};
use crate::events::TrapReason;

impl Optimiser<'_> {
    pub(super) fn hoist_invariants(&mut self) -> bool {
        self.change_loops(Self::hoist_from)
    }

    fn hoist_from(&mut self, mut entry: Entry) -> bool {
        let writes = Writes::of(&self.graph, &entry.body);
        let mut hoisted = Vec::new();
        for block in entry.body.blocks.clone() {
            let every_turn = entry.always_runs(block, &self.structure);
            let mut nodes = std::mem::take(&mut self.graph.blocks[block].nodes);
            nodes.retain(|&id| {
                let node = &self.graph.nodes[id];
                let moves = entry.has_all(&node.inputs, &node.protections, &self.structure)
                    && match node.operation {
                        Operation::Guard(_, trap) => entry.may_predicate && (every_turn || seldom_fails(trap)),
                        Operation::Load(place) => place.area == Area::Immutable || !writes.include(place, self.known),
                        operation => operation.is_pure(),
                    };
                if moves {
                    entry.varying.remove(&id);
                    hoisted.push(id);
                }
                !moves
            });
            self.graph.blocks[block].nodes = nodes;
        }
        if !hoisted.is_empty() {
            self.note_loop_gain(entry.body.header, Gain::InvariantsMoved);
        }
        for &id in &hoisted {
            if let Some(check @ Subject::RangeCheck) = Subject::of(&self.graph, id) {
                let origin = self.graph.nodes[id].origin;
                self.note_gain((check, origin), entry.body.header, Gain::Hoisted, Some(entry.origin));
            }
            if let Operation::Guard(condition, _) = self.graph.nodes[id].operation {
                self.graph.nodes[id].operation = Operation::Guard(condition, PREDICATE);
                self.graph.nodes[id].safepoint = Some(self.safepoint_before(&entry));
            }
        }
        self.graph.blocks[entry.before].nodes.extend(&hoisted);
        !hoisted.is_empty()
    }
}

/// An invariant reference that some turns use is almost never null on the others.
fn seldom_fails(trap: Trap) -> bool {
    trap.reason == TrapReason::NullCheck
}

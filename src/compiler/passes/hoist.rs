//! Loop-invariant motion: what has the same result on every turn is done once, before the loop.
//!
//! A guard moves too. Before the loop it is a *predicate*: a speculation that the loop would have reached it. If a
//! predicate fails, the interpreter runs the loop from its start, and the next compilation leaves this loop's guards
//! alone. A load or a division leaves the loop only after the guards that protect it have.

use super::Optimiser;
use super::loads::Writes;
use crate::compiler::ir::{Area, BlockId, Loop, Node, Operation, Protection, ResumeMode, Safepoint, SafepointId};
use crate::compiler::ir::{Structure, Trap, ValueId};
use crate::events::{TrapAction, TrapReason};
use rustc_hash::FxHashSet;

pub(super) const PREDICATE: Trap = Trap { reason: TrapReason::Predicate, action: TrapAction::MakeNotEntrant };

/// A loop, seen from the block before it.
pub(super) struct Entry {
    pub body: Loop,
    /// The one block outside the loop that jumps to its header.
    pub before: BlockId,
    /// The values that are defined inside.
    pub varying: FxHashSet<ValueId>,
    pub may_predicate: bool,
}

impl Entry {
    /// Whether everything that a node needs, values and protections alike, is there before the loop.
    fn has_all_for(&self, node: &Node, structure: &Structure) -> bool {
        let is_outside = |protection| match protection {
            Protection::Guard(guard) => !self.varying.contains(&guard),
            Protection::Branch(block) | Protection::Block(block) => structure.dominates(block, self.before),
        };
        node.inputs.iter().all(|input| !self.varying.contains(input)) && node.protections.iter().all(is_outside)
    }
}

impl Optimiser<'_> {
    pub(super) fn hoist_invariants(&mut self) -> bool {
        let mut changed = false;
        for index in 0..self.structure.loops.len() {
            changed |= self.loop_entry(index).is_some_and(|entry| self.hoist_from(entry));
        }
        changed
    }

    pub(super) fn loop_entry(&self, index: usize) -> Option<Entry> {
        let body = self.structure.loops[index].clone();
        let [before, second, ..] = self.structure.predecessors[body.header][..] else { return None };
        if !self.structure.is_back_edge(second, body.header) {
            return None;
        }
        let blocks = body.blocks.iter().map(|&block| &self.graph.blocks[block]);
        let varying = blocks.flat_map(|block| block.parameters.iter().chain(&block.nodes)).copied().collect();
        let poll = self.graph.nodes[self.graph.blocks[body.header].nodes[0]].origin;
        let may_predicate = self.known.options.use_loop_predicate
            && !self.known.has_trapped(poll.method, poll.bci, TrapReason::Predicate);
        Some(Entry { body, before, varying, may_predicate })
    }

    /// Whether every turn of the loop that is completed goes through this block.
    pub(super) fn runs_every_turn(&self, entry: &Entry, block: BlockId) -> bool {
        self.structure.predecessors[entry.body.header][1..].iter().all(|&last| self.structure.dominates(block, last))
    }

    /// The safepoint of the header's poll, as it is on the first turn.
    pub(super) fn safepoint_before(&mut self, entry: &Entry) -> SafepointId {
        let graph = &mut self.graph;
        let header = &graph.blocks[entry.body.header];
        let poll = &graph.safepoints[graph.nodes[header.nodes[0]].safepoint.expect("a loop starts with a poll")];
        let (mut state, mut removed) = (graph.states[poll.state].clone(), poll.removed.clone());
        let fields = removed.iter_mut().flat_map(|object| &mut object.fields).map(|field| &mut field.value);
        for value in state.values_mut().chain(fields) {
            if let Some(index) = header.parameters.iter().position(|parameter| parameter == value) {
                *value = graph.blocks[entry.before].terminator.inputs()[index];
            }
        }
        let state = graph.states.push(state);
        graph.safepoints.push(Safepoint { state, resume: ResumeMode::Reexecute, removed, live: Vec::new() })
    }

    fn hoist_from(&mut self, mut entry: Entry) -> bool {
        let writes = Writes::of(&self.graph, &entry.body);
        let mut hoisted = Vec::new();
        for block in entry.body.blocks.clone() {
            let every_turn = self.runs_every_turn(&entry, block);
            let mut nodes = std::mem::take(&mut self.graph.blocks[block].nodes);
            nodes.retain(|&id| {
                let node = &self.graph.nodes[id];
                let moves = entry.has_all_for(node, &self.structure)
                    && match node.operation {
                        Operation::Guard(_, trap) => entry.may_predicate && (every_turn || seldom_fails(trap)),
                        Operation::Load(place) => place.area == Area::Immutable || !writes.include(place),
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
        for &id in &hoisted {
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

//! Finding the code to blame, once a pass has given up on a loop. Nothing here changes the graph.

use super::Optimiser;
use super::fold::Test;
use super::loops::Entry;
use super::notes::{Note, Obstacle, Uncounted, Varying, Writer};
use crate::classfile::Kind;
use crate::compiler::ir::{Area, BlockId, Callee, Condition, MemoryLocation, Operation, Origin, ValueId};
use crate::events::TrapReason;

impl Optimiser<'_> {
    /// Why a value that the loop defines is not the same on every turn.
    pub(super) fn why_varying(&self, entry: &Entry, value: ValueId) -> (Varying, Origin) {
        let node = &self.graph.nodes[value];
        let varying = match node.operation {
            Operation::Load(MemoryLocation::LENGTH) if entry.varying.contains(&node.inputs[0]) => {
                return self.why_varying(entry, node.inputs[0]);
            }
            Operation::Load(MemoryLocation::LENGTH) => Varying::BelowATest,
            Operation::Load(place @ MemoryLocation { field: Some(field), .. }) => {
                match self.writer_of(entry, place).filter(|_| !entry.varying.contains(&node.inputs[0])) {
                    Some((writer, origin)) => return (Varying::Reloaded(field, writer), origin),
                    None if entry.varying.contains(&node.inputs[0]) => Varying::Field(field),
                    None => Varying::BelowATest,
                }
            }
            Operation::Load(place) if place.area == Area::Element => Varying::Element,
            Operation::Call(_) => Varying::CallResult,
            Operation::Parameter => Varying::Variable,
            Operation::Binary(op) => Varying::Computed(op),
            _ => Varying::Otherwise,
        };
        (varying, node.origin)
    }

    /// The first operation of the loop after which a field has to be read again.
    fn writer_of(&self, entry: &Entry, place: MemoryLocation) -> Option<(Writer, Origin)> {
        let is_final = place.field.is_some_and(|field| self.known.classes.field(field).flags.is_final());
        self.graph.nodes_in(&entry.body.blocks).map(|node| &self.graph.nodes[node]).find_map(|node| {
            let writer = match node.operation {
                Operation::Call(Callee::Raise(_)) => return None,
                Operation::Call(_) => Writer::Call,
                Operation::Store(written) if written == place => Writer::Store,
                operation if !is_final && (operation == Operation::Lock || node.facts.volatile) => Writer::OtherThread,
                _ => return None,
            };
            Some((writer, node.origin))
        })
    }

    /// For a loop in which [`Entry::counter`] finds none: what is wrong with the first test that can end it.
    pub(super) fn why_uncounted(&self, entry: &Entry) -> Note<Obstacle> {
        let mut on_every_turn = entry.body.blocks.iter().filter(|&&block| entry.always_runs(block, &self.structure));
        let (why, blame) = match on_every_turn.find_map(|&block| self.written_test(entry, block)) {
            Some((test, origin)) => self.fault_of(entry, test, origin),
            None => (Uncounted::NoTest, entry.origin),
        };
        Obstacle::NotCounted(why).at(blame)
    }

    /// A way out of the loop that the programmer wrote, as opposed to a check that Java makes.
    fn written_test(&self, entry: &Entry, block: BlockId) -> Option<(Test, Origin)> {
        let mut nodes = self.graph.blocks[block].nodes.iter().map(|&node| &self.graph.nodes[node]);
        let never_taken = nodes.find_map(|node| match node.operation {
            Operation::Guard(condition, trap) if trap.reason == TrapReason::UnstableIf => {
                Some((Test(condition, node.inputs[0], node.inputs[1]), node.origin))
            }
            _ => None,
        });
        let origin = self.graph.blocks[block].exit_origin.unwrap_or(entry.origin);
        entry.exit_test(&self.graph, block).map(|(test, _)| (test, origin)).or(never_taken)
    }

    fn fault_of(&self, entry: &Entry, Test(condition, x, y): Test, origin: Origin) -> (Uncounted, Origin) {
        let graph = &self.graph;
        let steps = |value| entry.stride(graph, value).is_some_and(|(_, by)| graph.as_integer(by).is_some());
        let has_stepped = |value| {
            let mut parameters = graph.blocks[entry.body.header].parameters.iter();
            parameters.any(|&it| steps(it) && entry.next(graph, it) == Some(value))
        };
        let (counter, limit) = if steps(y) { (y, x) } else { (x, y) };
        let why = if !matches!(graph.kind(x), Kind::Int | Kind::Long) {
            Uncounted::NotOnIntegers
        } else if steps(counter) && entry.varying.contains(&limit) {
            let (varying, blame) = self.why_varying(entry, limit);
            return (Uncounted::LimitVaries(varying), blame);
        } else if steps(counter) && matches!(condition, Condition::Eq | Condition::Ne) {
            Uncounted::Inequality
        } else if has_stepped(x) || has_stepped(y) {
            Uncounted::TestAfterStep
        } else {
            Uncounted::NoConstantStep
        };
        (why, origin)
    }

    /// The headers of the loops that [`Optimiser::change_loops`] passes over, each with that as its obstacle.
    pub(super) fn loops_with_several_entries(&self) -> Vec<(BlockId, Note<Obstacle>)> {
        let (graph, structure) = (&self.graph, &self.structure);
        let headers = structure.loops.iter().map(|each| each.header);
        let several = headers.filter(|&header| !structure.is_back_edge(structure.predecessors[header][1], header));
        several.map(|it| (it, Obstacle::SeveralEntries.at(graph.nodes[graph.blocks[it].nodes[0]].origin))).collect()
    }

    /// Why [`Entry::is_tight`] is false, if it is.
    pub(super) fn why_not_tight(&self, entry: &Entry) -> Option<Note<Obstacle>> {
        let graph = &self.graph;
        if let Some(&inner) = entry.body.blocks[1..].iter().find(|&&block| self.structure.loop_at(block).is_some()) {
            return Some(Obstacle::HasInnerLoop.at(graph.nodes[graph.blocks[inner].nodes[0]].origin));
        }
        graph.nodes_in(&entry.body.blocks).find_map(|node| match graph.nodes[node].operation {
            Operation::Call(callee) => Some(Obstacle::MakesCall(callee).at(graph.nodes[node].origin)),
            _ => None,
        })
    }
}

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

use super::Optimiser;
use super::escape::Shape;
use super::loops::Entry;
use super::peeling::LARGEST_PEELED;
use crate::classfile::Kind;
use crate::compiler::ir::{Block, BlockId, Facts, Graph, Operation, Terminator, ValueId};
use rustc_hash::FxHashSet;

/// The most operations that splitting one merge may add.
const LARGEST_TAIL: usize = 60;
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
            let before = (self.graph.clone(), self.structure.clone(), self.removals.clone());
            let removed = match self.structure.loop_at(block) {
                Some(_) => self.free_loop(block),
                None => self.split(block, parameter),
            };
            if removed.is_some_and(|objects| self.removes(&objects)) {
                changed = true;
            } else {
                (self.graph, self.structure, self.removals) = before;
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
        let blocks = self.structure.order[1..].iter().filter(|_| self.known.options.reduce_allocation_merges);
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
        let is_handed_on = |node: ValueId| match (self.graph.nodes[node].operation, &self.graph.nodes[node].inputs[..])
        {
            (Operation::Call(_), arguments) => arguments.contains(&object),
            (Operation::Store(_), [.., stored]) | (Operation::Select(_), [_, _, stored, _]) if *stored == object => {
                true
            }
            (Operation::Select(_), [.., chosen]) => *chosen == object,
            _ => false,
        };
        let leaves = |&block: &BlockId| matches!(self.graph.blocks[block].terminator, Terminator::Return(Some(it)) | Terminator::Throw(it) if it == object);
        self.graph.nodes_in(blocks).any(is_handed_on) || blocks.iter().any(leaves)
    }

    /// The ways into a merge that bring a new object which might be removed, each with that object.
    fn allocating_ways(&self, merge: BlockId, parameter: ValueId) -> Vec<(BlockId, ValueId)> {
        let (all, sources) = (&self.structure.order, self.sources(merge, parameter).unwrap_or_default());
        let ways = self.structure.predecessors[merge].iter().copied().zip(sources);
        let is_passed_on = |&block: &BlockId| matches!(&self.graph.blocks[block].terminator, Terminator::Jump(_, arguments) if arguments.contains(&parameter));
        ways.filter(|&(_, object)| Shape::of(&self.graph, self.known, object).is_some())
            .filter(|&(_, object)| !self.hands_on(all, object))
            .filter(|_| !self.hands_on(all, parameter) && !all.iter().any(is_passed_on))
            .collect()
    }

    /// Gives each way that allocates its own copy of the code that uses the parameter. Returns the allocations.
    fn split(&mut self, merge: BlockId, parameter: ValueId) -> Option<Vec<ValueId>> {
        let (ways, objects): (Vec<_>, Vec<_>) = self.allocating_ways(merge, parameter).into_iter().unzip();
        let tail = self.cut_out_live_range(merge, parameter);
        if ways.len() * (self.graph.nodes_in(&tail).count() + tail.len()) > LARGEST_TAIL {
            return None;
        }
        let region = self.close(&tail);
        for way in ways {
            let copy = region.copy(&mut self.graph);
            self.graph.redirect(way, copy.first);
        }
        Some(objects)
    }

    /// The blocks in which a merge's parameter is live, the merge first. Those in which it dies are cut in two there.
    fn cut_out_live_range(&mut self, merge: BlockId, parameter: ValueId) -> Vec<BlockId> {
        let users = self.structure.order.iter().filter(|&&block| self.graph.read_in(block).any(|it| it == parameter));
        let (mut pending, mut live, mut live_at_end) =
            (Vec::from_iter(users.copied()), vec![merge], FxHashSet::default());
        while let Some(block) = pending.pop() {
            if !live.contains(&block) {
                live.push(block);
                live_at_end.extend(self.structure.predecessors[block].iter().copied());
                pending.extend(&self.structure.predecessors[block]);
            }
        }
        for &block in live.iter().filter(|block| !live_at_end.contains(block)) {
            cut_after_last_use(&mut self.graph, block, parameter);
        }
        live
    }

    /// The allocations that a loop's parameter gets on its back edges, if it gets nothing but those and itself, and the
    /// loop hands none of them on.
    fn carried_allocations(&self, entry: &Entry, parameter: ValueId) -> Option<Vec<ValueId>> {
        let mut pending = self.sources(entry.body.header, parameter)?.split_off(1);
        let (mut seen, mut allocations) = (vec![parameter], Vec::new());
        while let Some(value) = pending.pop() {
            if seen.contains(&value) {
                continue;
            }
            seen.push(value);
            match entry.body.blocks.iter().find_map(|&merge| self.sources(merge, value)) {
                Some(sources) => pending.extend(sources),
                None => allocations.push(Shape::of(&self.graph, self.known, value).map(|_| value)?),
            }
        }
        let stays = !seen.iter().any(|&object| self.hands_on(&entry.body.blocks, object));
        (stays && !allocations.is_empty()).then_some(allocations)
    }

    /// Parts the objects that a loop carries from those before and after it. Returns the parameters that hold them.
    fn free_loop(&mut self, header: BlockId) -> Option<Vec<ValueId>> {
        let entry = self.loop_entry(header)?;
        let parameters = self.graph.blocks[header].parameters.iter();
        let carried: Vec<_> = parameters.filter_map(|&it| Some((it, self.carried_allocations(&entry, it)?))).collect();
        let starts_new = |(parameter, allocations): &(ValueId, Vec<ValueId>)| {
            let shape = |object| Shape::of(&self.graph, self.known, object);
            entry.brought(&self.graph, entry.before, *parameter).is_some_and(|first| {
                shape(first) == shape(allocations[0])
                    && !self.hands_on(&self.structure.order, first)
                    && !entry.body.blocks.iter().any(|&block| self.graph.read_in(block).any(|it| it == first))
            })
        };
        if !carried.iter().all(starts_new) {
            (entry.size(&self.graph) <= LARGEST_PEELED).then(|| self.peel(&entry))?;
            self.number_values();
        }
        let entry = self.loop_entry(header)?;
        let region = self.close(&entry.body.blocks);
        for (parameter, allocations) in &carried {
            for exit in region.exits(&self.graph) {
                self.allocate_at_exit(&entry, exit, *parameter, allocations[0]);
            }
        }
        Some(carried.into_iter().map(|(parameter, _)| parameter).collect())
    }

    /// Makes the object that leaves the loop anew, with the fields of the parameter. An allocation needs a frame state,
    /// and the poll's will do if nothing has happened since: that is so at the test of a `for` or `while` loop.
    fn allocate_at_exit(&mut self, entry: &Entry, exit: BlockId, parameter: ValueId, model: ValueId) -> Option<()> {
        let (header, shape) = (&self.graph.blocks[entry.body.header], Shape::of(&self.graph, self.known, model)?);
        let is_harmless = |&node: &ValueId| {
            !self.graph.nodes[node].has_effect() || matches!(self.graph.nodes[node].operation, Operation::Guard(..))
        };
        let leaves_here = self.graph.blocks[exit].terminator.inputs().contains(&parameter);
        if !(leaves_here && header.terminator.successors().contains(&exit) && header.nodes[1..].iter().all(is_harmless))
        {
            return None;
        }
        let (origin, poll) = (entry.origin, self.graph.safepoints[self.poll_of(entry)].clone());
        let (graph, mut nodes) = (&mut self.graph, Vec::new());
        let lengths = graph.nodes[model].inputs.clone();
        let object = graph.add(graph.nodes[model].operation, &lengths, Some(Kind::Reference), origin);
        graph.nodes[object].safepoint = Some(graph.safepoints.push(poll));
        graph.nodes[object].facts = Facts::exactly(shape.class);
        nodes.push(object);
        for (place, index) in shape.places(self.known) {
            let index = index.map(|index| graph.int(index));
            let address = |base| Vec::from_iter([base].into_iter().chain(index));
            let value = graph.add(Operation::Load(place), &address(parameter), Some(place.access.kind()), origin);
            let store = graph.add(Operation::Store(place), &[address(object), vec![value]].concat(), None, origin);
            nodes.extend([value, store]);
        }
        graph.blocks[exit].nodes.extend(nodes);
        graph.arguments_mut(exit).iter_mut().filter(|it| **it == parameter).for_each(|it| *it = object);
        Some(())
    }
}

fn cut_after_last_use(graph: &mut Graph, id: BlockId, value: ValueId) {
    let nodes = &graph.blocks[id].nodes;
    let kept = nodes.iter().rposition(|&node| graph.read_by(node).any(|it| it == value)).map_or(0, |last| last + 1);
    if kept < nodes.len() && !graph.read_at_end(id).any(|it| it == value) {
        let mut rest = std::mem::take(&mut graph.blocks[id]);
        let (parameters, nodes) = (std::mem::take(&mut rest.parameters), rest.nodes.drain(..kept).collect());
        let rest = graph.blocks.push(rest);
        graph.blocks[id] = Block { parameters, nodes, ..Block::jumping(rest, Vec::new()) };
    }
}

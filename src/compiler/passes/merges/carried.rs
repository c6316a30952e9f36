//! Parting the objects that a loop carries round from the one before it and the one after it.

use crate::classfile::Kind;
use crate::compiler::ir::{BlockId, Facts, Operation, ValueId};
use crate::compiler::passes::Optimiser;
use crate::compiler::passes::escape::Shape;
use crate::compiler::passes::loops::Entry;
use crate::compiler::passes::peeling::LARGEST_PEELED;

/// The longest array whose elements are stored one by one after a loop.
const LONGEST_COPIED: u32 = 64;

impl Optimiser<'_> {
    /// The allocations that a loop's parameter gets on its back edges, if it gets nothing but those and itself, they
    /// have one shape, and the loop hands none of them on.
    pub(super) fn carried_allocations(&self, entry: &Entry, parameter: ValueId) -> Option<Vec<ValueId>> {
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
        // The object that is made after the loop is modelled on one of them, which may be on a way that later folds.
        let shape = Shape::of(&self.graph, self.known, *allocations.first()?);
        let are_alike = allocations.iter().all(|&other| Shape::of(&self.graph, self.known, other) == shape);
        (stays && are_alike).then_some(allocations)
    }

    /// Parts the objects that a loop carries from those before and after it. Returns the parameters that hold them.
    pub(super) fn free_loop(&mut self, header: BlockId) -> Option<Vec<ValueId>> {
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
        let shape = Shape::of(&self.graph, self.known, model).filter(|it| it.length <= Some(LONGEST_COPIED))?;
        if !self.graph.blocks[exit].terminator.inputs().contains(&parameter) || !self.is_before_any_effect(entry, exit)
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

    /// Whether a turn that leaves the loop here has only computed and tested.
    fn is_before_any_effect(&self, entry: &Entry, exit: BlockId) -> bool {
        let (mut on_the_way, mut next) = (vec![entry.body.header, exit], 1);
        while let Some(&block) = on_the_way.get(next) {
            let earlier = self.structure.predecessors[block].iter().filter(|from| !on_the_way.contains(from));
            on_the_way.extend(Vec::from_iter(earlier));
            next += 1;
        }
        let mut nodes = self.graph.nodes_in(&on_the_way).map(|node| &self.graph.nodes[node]);
        nodes.all(|node| !node.has_effect() || matches!(node.operation, Operation::Guard(..) | Operation::Poll))
    }
}

//! Tail duplication: the code that reads a merged object is copied for each way that brings a new one.

use crate::compiler::ir::{Block, BlockId, Graph, Terminator, ValueId};
use crate::compiler::passes::Optimiser;
use crate::compiler::passes::escape::Shape;
use rustc_hash::FxHashSet;

/// The most operations and blocks that the copies may add.
const LARGEST_TAIL: usize = 60;

impl Optimiser<'_> {
    /// The ways into a merge that bring a new object which might be removed, each with that object.
    pub(super) fn allocating_ways(&self, merge: BlockId, parameter: ValueId) -> Vec<(BlockId, ValueId)> {
        let sources = self.sources(merge, parameter).unwrap_or_default();
        let ways = self.structure.predecessors[merge].iter().copied().zip(sources);
        let is_new = |&(_, object): &_| Shape::of(&self.graph, self.known, object).is_some();
        ways.filter(is_new).filter(|&(_, object)| self.is_only_read(object)).collect()
    }

    /// Whether an object stays out of other code's reach, and out of loops, through all the merges that it comes to.
    fn is_only_read(&self, object: ValueId) -> bool {
        let (mut names, mut next) = (vec![object], 0);
        while let Some(&name) = names.get(next) {
            let later = self.merges_of(name);
            if self.hands_on(&self.structure.order, name)
                || later.iter().any(|it| self.structure.loop_at(it.0).is_some())
            {
                return false;
            }
            let new: Vec<_> = later.into_iter().map(|it| it.1).filter(|it| !names.contains(it)).collect();
            names.extend(new);
            next += 1;
        }
        true
    }

    /// The blocks to which a value is passed, each with the parameter that it becomes.
    fn merges_of(&self, value: ValueId) -> Vec<(BlockId, ValueId)> {
        let passed = |&from: &BlockId| {
            let Terminator::Jump(to, arguments) = &self.graph.blocks[from].terminator else { return None };
            Some((*to, self.graph.blocks[*to].parameters[arguments.iter().position(|&it| it == value)?]))
        };
        self.structure.order.iter().filter_map(passed).collect()
    }

    /// Keeps the new objects that come to a merge apart from all others, there and at later merges. Returns them.
    pub(super) fn split(&mut self, merge: BlockId, parameter: ValueId) -> Option<Vec<ValueId>> {
        let objects: Vec<_> = self.allocating_ways(merge, parameter).into_iter().map(|way| way.1).collect();
        let (mut room, mut next) = (LARGEST_TAIL, Some((merge, parameter)));
        while let Some((merge, parameter)) = next {
            let ways = self.structure.predecessors[merge].iter().copied().zip(self.sources(merge, parameter)?);
            let ways: Vec<_> = ways.filter(|way| objects.contains(&way.1)).map(|way| way.0).collect();
            let tail = self.cut_out_live_range(merge, parameter);
            room = room.checked_sub(ways.len() * (self.graph.nodes_in(&tail).count() + tail.len()))?;
            let region = self.close(&tail);
            for way in ways {
                let copy = region.copy(&mut self.graph);
                self.graph.redirect(way, copy.first);
            }
            self.tidy();
            next = objects.iter().flat_map(|&object| self.merges_of(object)).next();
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

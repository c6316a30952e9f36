//! Copying part of the graph, as peeling, unrolling and unswitching do.
//!
//! In SSA form each value has one definition. Once a loop has a copy, the code after it may get its `sum` from either,
//! and needs a parameter (a phi) to choose. It is easiest to add those first. A region is *closed* when the code
//! outside gets all its values through parameters; LLVM calls this loop-closed SSA. Each copy then simply brings its
//! own.
//!
//! ```text
//!   b1(v1):                        b1(v1):                    b1(v1):              b5(v8):
//!     if .. then b2 else b3          if .. then b2 else b4      if .. else b4        if .. else b7
//!   b3:                      =>    b4: jump b3(v1)        =>  b4: jump b3(v1)      b7: jump b3(v8)
//!     return v1                    b3(v7): return v7          b3(v7): return v7
//! ```

use super::Optimiser;
use super::renames::Renames;
use super::substitution::Substitution;
use crate::compiler::ir::{Block, BlockId, Graph, Operation, Protection, Structure, Terminator, ValueId};
use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, VecDeque};

/// No pass copies code in a graph that has more operations than this.
pub(super) const LARGEST_GRAPH: usize = 3000;

/// Blocks that are entered only at the first of them, and are closed.
pub(super) struct Region(Vec<BlockId>);

/// One copy of a region. It leaves for the same blocks as the region does, and nothing jumps into it yet.
pub(super) struct Copy {
    pub first: BlockId,
    blocks: FxHashMap<BlockId, BlockId>,
    values: Substitution,
}

impl Copy {
    pub fn block(&self, original: BlockId) -> BlockId {
        self.blocks.get(&original).copied().unwrap_or(original)
    }

    pub fn value(&self, original: ValueId) -> ValueId {
        self.values.value(original)
    }

    fn mark_as_turn(&self, graph: &mut Graph) {
        let turn = u16::try_from(graph.turns.len()).ok();
        graph.turns.push(graph.nodes[graph.blocks[self.first].nodes[0]].origin.original());
        for &block in self.blocks.values() {
            let Block { nodes, exit_origin, .. } = &mut graph.blocks[block];
            nodes.iter().for_each(|&node| graph.nodes[node].origin.turn = turn);
            exit_origin.iter_mut().for_each(|origin| origin.turn = turn);
        }
    }
}

impl Optimiser<'_> {
    pub(super) fn has_room_for_copies(&self) -> bool {
        self.graph.nodes_in(&self.structure.order).count() <= LARGEST_GRAPH
    }

    /// Closes the blocks, of which the first dominates the rest.
    pub(super) fn close(&mut self, blocks: &[BlockId]) -> Region {
        let blocks = self.with_exit_blocks(blocks);
        let inside: FxHashSet<_> = blocks.iter().copied().collect();
        let defined: FxHashSet<_> = self.graph.defined_in(&blocks).collect();
        let (graph, structure) = (&mut self.graph, &self.structure);

        // Code that can use the region's values is dominated by it, and so is below one *gate*: a block outside whose
        // immediate dominator is inside. The gates get the parameters.
        let mut gate: IndexVec<BlockId, Option<BlockId>> = index_vec![None; graph.blocks.len()];
        let mut wanted = VecDeque::new();
        for &block in structure.order.iter().filter(|block| !inside.contains(block)) {
            let above = structure.dominator[block];
            gate[block] = if inside.contains(&above) { Some(block) } else { gate[above] };
            if let Some(gate) = gate[block] {
                wanted.extend(graph.read_in(block).filter(|value| defined.contains(value)).map(|value| (gate, value)));
            }
        }
        let mut below: BTreeMap<BlockId, Substitution> = BTreeMap::new();
        while let Some((block, value)) = wanted.pop_front() {
            let parameters = &mut below.entry(block).or_default().values;
            if parameters.contains_key(&value) {
                continue;
            }
            let parameter = graph.parameter_like(value);
            parameters.insert(value, parameter);
            graph.blocks[block].parameters.push(parameter);
            for &from in &structure.predecessors[block] {
                graph.arguments_mut(from).push(value);
                wanted.extend(gate[from].map(|earlier| (earlier, value)));
            }
        }

        // Which of the copies has made a test is not known outside, so the gate stands for all that they have tested.
        for (block, gate) in gate.iter_enumerated().filter_map(|(block, &gate)| Some((block, gate?))) {
            below.entry(gate).or_default().apply_to(graph, block, |protection| match protection {
                Protection::Guard(guard) if defined.contains(&guard) => Protection::Block(gate),
                Protection::Branch(way) | Protection::Block(way) if inside.contains(&way) => Protection::Block(gate),
                other => other,
            });
        }
        below.values().for_each(|parameters| parameters.pass_on_names(graph));
        Region(blocks)
    }

    /// Only a jump can bring arguments, so each branch that leaves the blocks is given one. Returns all the blocks.
    fn with_exit_blocks(&mut self, blocks: &[BlockId]) -> Vec<BlockId> {
        let (graph, mut all, mut renames) = (&mut self.graph, blocks.to_vec(), Renames::default());
        for &block in blocks {
            let mut end = std::mem::take(&mut graph.blocks[block].terminator);
            let is_jump = matches!(end, Terminator::Jump(..));
            for way in end.successors_mut().into_iter().filter(|way| !is_jump && !blocks.contains(way)) {
                let mut exit = Block::jumping(*way, Vec::new());
                let is_caught = |node: &mut ValueId| graph.nodes[*node].operation == Operation::Caught;
                exit.nodes.extend(graph.blocks[*way].nodes.extract_if(.., is_caught));
                let exit = graph.blocks.push(exit);
                renames.hand_over(Protection::Branch(*way), Protection::Branch(exit).into());
                all.push(exit);
                *way = exit;
            }
            graph.blocks[block].terminator = end;
        }
        self.structure = Structure::of(graph);
        renames.apply(graph, &self.structure);
        all
    }
}

impl Region {
    /// The blocks that jump out of it.
    pub fn exits(&self, graph: &Graph) -> Vec<BlockId> {
        let leaves =
            |&block: &BlockId| graph.blocks[block].terminator.successors().iter().any(|it| !self.0.contains(it));
        self.0.iter().copied().filter(leaves).collect()
    }

    pub fn copy(&self, graph: &mut Graph) -> Copy {
        let originals: Vec<_> = graph.defined_in(&self.0).collect();
        let copy_of = |value: ValueId| (value, graph.nodes.push(graph.nodes[value].clone()));
        let values: FxHashMap<_, _> = originals.into_iter().map(copy_of).collect();
        let blocks: FxHashMap<_, _> =
            self.0.iter().map(|&block| (block, graph.blocks.push(graph.blocks[block].clone()))).collect();
        let mut substitution = Substitution::new(values.clone());
        let block_of = |original| blocks.get(&original).copied().unwrap_or(original);
        for id in self.0.iter().map(|&original| block_of(original)) {
            let block = &mut graph.blocks[id];
            block.parameters.iter_mut().chain(&mut block.nodes).for_each(|value| *value = values[value]);
            block.terminator.successors_mut().into_iter().for_each(|next| *next = block_of(*next));
            substitution.apply_to(graph, id, |protection| match protection {
                Protection::Guard(guard) => Protection::Guard(values.get(&guard).copied().unwrap_or(guard)),
                Protection::Branch(way) => Protection::Branch(block_of(way)),
                Protection::Block(block) => Protection::Block(block_of(block)),
            });
        }
        substitution.pass_on_names(graph);
        Copy { first: blocks[&self.0[0]], blocks, values: substitution }
    }

    /// Copies a loop as so many single turns, one after the other, which end by jumping to `next`. The first keeps its
    /// poll, and [`Optimiser::tidy`] drops that unless it has become a loop's header again.
    pub fn copy_turns(&self, graph: &mut Graph, count: usize, latches: &[BlockId], next: BlockId) -> Vec<Copy> {
        let turns: Vec<_> = (0..count).map(|_| self.copy(graph)).collect();
        // The latches meet before they go on, so that a loop that comes next has one way in.
        let header_parameters = graph.blocks[self.0[0]].parameters.clone();
        let parameters: Vec<_> = header_parameters.into_iter().map(|it| graph.parameter_like(it)).collect();
        let end = graph.blocks.push(Block { parameters: parameters.clone(), ..Block::jumping(next, parameters) });
        for (index, turn) in turns.iter().enumerate() {
            for &latch in latches {
                graph.redirect(turn.block(latch), turns.get(index + 1).map_or(end, |later| later.first));
            }
            turn.mark_as_turn(graph);
            if index > 0 {
                graph.blocks[turn.first].nodes.remove(0);
            }
        }
        turns
    }
}

//! The shape of a control-flow graph: order, predecessors, dominators and loops.

use super::{BlockId, Graph};
use index_vec::{IndexVec, index_vec};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A natural loop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loop {
    pub header: BlockId,
    /// The index of the loop around it.
    pub parent: Option<usize>,
    /// Its blocks and those of the loops inside it, in reverse post-order.
    pub blocks: Vec<BlockId>,
}

/// Facts about the reachable blocks. They hold until an edge changes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Structure {
    /// Reverse post-order: every edge goes forwards, except those that close a loop.
    pub order: Vec<BlockId>,
    /// Each block's index in `order`, or `u32::MAX` if it is unreachable.
    pub position: IndexVec<BlockId, u32>,
    /// In reverse post-order, so that a loop's entries come before its back edges.
    pub predecessors: IndexVec<BlockId, SmallVec<[BlockId; 2]>>,
    /// The immediate dominator. The entry's is itself.
    pub dominator: IndexVec<BlockId, BlockId>,
    /// Inner loops come before the loops around them.
    pub loops: Vec<Loop>,
    /// The index of the innermost loop that holds each block.
    pub innermost_loop: IndexVec<BlockId, Option<usize>>,
    /// Whether every loop is entered at its header alone. If not, `loops` is empty. Always true of finished code.
    pub reducible: bool,
}

impl Structure {
    /// The structure of a graph as it is now.
    pub fn of(graph: &Graph) -> Self {
        let successors = graph.blocks.iter().map(|block| block.terminator.successors()).collect();
        Self::from_edges(&successors, Graph::ENTRY)
    }

    /// The structure of any graph, given each block's successors.
    pub fn from_edges(successors: &IndexVec<BlockId, SmallVec<[BlockId; 2]>>, entry: BlockId) -> Self {
        let count = successors.len();
        let mut structure = Self {
            order: reverse_post_order(successors, entry),
            position: index_vec![u32::MAX; count],
            predecessors: index_vec![SmallVec::new(); count],
            dominator: index_vec![entry; count],
            loops: Vec::new(),
            innermost_loop: index_vec![None; count],
            reducible: true,
        };
        for (position, &block) in structure.order.iter().enumerate() {
            structure.position[block] = position as u32;
            for &successor in &successors[block] {
                structure.predecessors[successor].push(block);
            }
        }
        structure.find_dominators();
        structure.find_loops();
        structure
    }

    /// Reorders the blocks so that each loop's are contiguous, with its header first, as structured code needs them.
    pub fn gather_loops(&mut self) {
        let nesting = |block: BlockId| {
            let mut key: SmallVec<[u32; 4]> =
                self.loops_around(block).map(|index| self.position[self.loops[index].header]).collect();
            key.reverse();
            key.push(self.position[block]);
            key
        };
        let mut order = self.order.clone();
        order.sort_by_cached_key(|&block| nesting(block));
        for (position, &block) in order.iter().enumerate() {
            self.position[block] = position as u32;
        }
        self.order = order;
        for each in &mut self.loops {
            each.blocks.sort_by_key(|&block| self.position[block]);
        }
        for blocks in &mut self.predecessors {
            blocks.sort_by_key(|&block| self.position[block]);
        }
    }

    /// Whether this edge closes a loop.
    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.position[to] <= self.position[from]
    }

    /// The loop that this block is the header of.
    pub fn loop_at(&self, header: BlockId) -> Option<&Loop> {
        self.innermost_loop[header].map(|index| &self.loops[index]).filter(|found| found.header == header)
    }

    /// The indices of the loops that hold a block, innermost first.
    pub fn loops_around(&self, block: BlockId) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.innermost_loop[block], |&index| self.loops[index].parent)
    }

    /// Whether every path to `block` passes through `above`.
    pub fn dominates(&self, above: BlockId, mut block: BlockId) -> bool {
        while self.position[block] > self.position[above] {
            block = self.dominator[block];
        }
        block == above
    }

    // In a reducible graph back edges change no dominator, so one pass over the forward edges is enough.
    fn find_dominators(&mut self) {
        for &block in &self.order {
            let forward = self.predecessors[block].iter().copied().filter(|&from| !self.is_back_edge(from, block));
            let common = forward.reduce(|mut a, mut b| {
                while a != b {
                    let later = if self.position[a] > self.position[b] { &mut a } else { &mut b };
                    *later = self.dominator[*later];
                }
                a
            });
            self.dominator[block] = common.unwrap_or(block);
        }
    }

    fn find_loops(&mut self) {
        let mut claimed_by = index_vec![usize::MAX; self.position.len()];
        for &header in self.order.iter().rev() {
            let mut pending: Vec<_> =
                self.predecessors[header].iter().copied().filter(|&from| self.is_back_edge(from, header)).collect();
            if pending.is_empty() {
                continue;
            }
            if !pending.iter().all(|&from| self.dominates(header, from)) {
                self.reducible = false;
                self.loops.clear();
                for innermost in &mut self.innermost_loop {
                    *innermost = None;
                }
                return;
            }
            let index = self.loops.len();
            let mut blocks = vec![header];
            claimed_by[header] = index;
            while let Some(block) = pending.pop() {
                if std::mem::replace(&mut claimed_by[block], index) != index {
                    blocks.push(block);
                    pending.extend(&self.predecessors[block]);
                }
            }
            blocks.sort_by_key(|&block| self.position[block]);
            for &block in &blocks {
                match self.innermost_loop[block] {
                    None => self.innermost_loop[block] = Some(index),
                    Some(inner) => _ = self.loops[inner].parent.get_or_insert(index),
                }
            }
            self.loops.push(Loop { header, parent: None, blocks });
        }
    }
}

fn reverse_post_order(successors: &IndexVec<BlockId, SmallVec<[BlockId; 2]>>, entry: BlockId) -> Vec<BlockId> {
    let mut seen: IndexVec<BlockId, bool> = index_vec![false; successors.len()];
    let mut order = Vec::new();
    let mut path = vec![(entry, successors[entry].len())];
    seen[entry] = true;
    // Successors are visited last to first, so that the first comes first in the result.
    while let Some((block, left)) = path.last_mut() {
        if *left == 0 {
            order.push(*block);
            path.pop();
            continue;
        }
        *left -= 1;
        let next = successors[*block][*left];
        if !std::mem::replace(&mut seen[next], true) {
            path.push((next, successors[next].len()));
        }
    }
    order.reverse();
    order
}

//! Fits a control-flow graph into wasm's nested `block`s and `loop`s.
//!
//! The blocks are laid out in an order in which each loop is contiguous. A jump forwards leaves a `block` that ends
//! just before its target, and a jump backwards repeats a `loop` that starts there. All that is left to choose is
//! where each `block` starts: at the first jump to its end, or earlier if it would otherwise cut across another scope.

use super::Start;
use crate::compiler::Compilation;
use crate::compiler::ir::{BlockId, Graph, Terminator};
use index_vec::{IndexVec, index_vec};

/// What a branch can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    Before(BlockId),
    Loop(BlockId),
    /// The code that ends a frame record, for the youngest frame and for its callers.
    Stop,
    Suspend,
    /// The code that passes an exception on.
    Propagate,
    /// The start of a function that takes up one frame after another.
    NextFrame,
}

/// The blocks of one function, and the scopes around them.
pub(super) struct Layout {
    pub blocks: Vec<BlockId>,
    /// Each block's index in `blocks`, if its start is there to be jumped to.
    pub index: IndexVec<BlockId, Option<usize>>,
    /// The scopes that open before each block, innermost first, and how many close after it.
    pub opening: Vec<Vec<Label>>,
    pub closing: Vec<u32>,
}

impl Layout {
    /// Lays out all that can be reached from `start` without going round a loop that holds it.
    pub fn of(compilation: &Compilation, start: Start) -> Layout {
        let (graph, structure) = (&compilation.graph, &compilation.structure);
        let mut index = index_vec![None; graph.blocks.len()];
        let mut first_jump: IndexVec<BlockId, Option<usize>> = index_vec![None; graph.blocks.len()];
        let mut blocks = Vec::new();
        let (start, is_whole) = match start {
            Start::Entry => (Graph::ENTRY, true),
            Start::Loop(header) => (header, true),
            Start::AfterCall(block, _) => (block, false),
        };
        for &block in &structure.order {
            if block == start || first_jump[block].is_some() {
                for next in graph.blocks[block].terminator.successors() {
                    if !structure.is_back_edge(block, next) {
                        first_jump[next].get_or_insert(blocks.len());
                    }
                }
                index[block] = (is_whole || block != start).then_some(blocks.len());
                blocks.push(block);
            }
        }

        let mut loops_ending = vec![Vec::new(); blocks.len()];
        for each in structure.loops.iter().filter(|each| index[each.header].is_some()) {
            let last = each.blocks.iter().filter_map(|&block| index[block]).max();
            loops_ending[last.expect("a loop holds its header")].push(each.header);
        }
        let (opening, closing) = (vec![Vec::new(); blocks.len()], vec![0; blocks.len()]);
        let mut layout = Layout { blocks, index, opening, closing };
        let mut outermost = Vec::new();
        for (last, headers) in loops_ending.into_iter().enumerate() {
            for header in headers {
                layout.add(&mut outermost, layout.index[header].unwrap_or(0), last, Label::Loop(header));
            }
            if let Some(&next) = layout.blocks.get(last + 1) {
                let first = first_jump[next].unwrap_or(last);
                let terminator = &graph.blocks[layout.blocks[last]].terminator;
                let falls_through =
                    first == last && matches!(terminator, Terminator::Jump(..) | Terminator::Branch { .. });
                if !falls_through {
                    layout.add(&mut outermost, first, last, Label::Before(next));
                }
            }
        }
        layout
    }

    /// Adds a scope that ends no sooner than any so far. `outermost` has the ranges of those that no other holds.
    fn add(&mut self, outermost: &mut Vec<(usize, usize)>, mut first: usize, last: usize, label: Label) {
        while let Some((start, _)) = outermost.pop_if(|&mut (_, end)| end >= first) {
            first = first.min(start);
        }
        outermost.push((first, last));
        self.opening[first].push(label);
        self.closing[last] += 1;
    }
}

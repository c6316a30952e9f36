//! Loop unswitching: a branch that goes the same way on every turn is taken once, and chooses between two loops.
//!
//! ```text
//!   for (..) {                     if (verbose) for (..) { log(i); work(i); }
//!       if (verbose) log(i);   =>  else         for (..) { work(i); }
//!       work(i);
//!   }
//! ```
//!
//! The pass only copies the loop and repeats the test before both. Value numbering then knows the result in each, and
//! drops the way that is not taken. A branch that has only ever gone one way needs none of this: it is a guard, and is
//! hoisted.

use super::Optimiser;
use super::loops::Entry;
use super::notes::Gain;
use crate::compiler::ir::{Block, BlockId, Terminator};

/// The most operations that are copied.
const LARGEST_UNSWITCHED: usize = 200;

impl Optimiser<'_> {
    /// Takes one branch out of each innermost loop that has such a branch.
    pub(super) fn unswitch_loops(&mut self) -> bool {
        self.known.options.unswitch_loops
            && self.change_loops(|this, entry| {
                let is_small = entry.is_innermost && entry.size(&this.graph) <= LARGEST_UNSWITCHED;
                let branch = this.invariant_branch(&entry).filter(|_| is_small && this.has_room_for_copies());
                branch.map(|block| this.unswitch(&entry, block)).is_some()
            })
    }

    fn invariant_branch(&self, entry: &Entry) -> Option<BlockId> {
        entry.body.blocks.iter().copied().find(|&id| {
            let block = &self.graph.blocks[id];
            matches!(block.terminator, Terminator::Branch { .. })
                && block.terminator.successors().into_iter().all(|way| entry.contains(way))
                && entry.has_all(block.terminator.inputs(), &block.exit_protections, &self.structure)
        })
    }

    fn unswitch(&mut self, entry: &Entry, branching: BlockId) {
        self.note_loop_gain(entry.body.header, Gain::Unswitched);
        let copy = self.close(&entry.body.blocks).copy(&mut self.graph);
        let blocks = &mut self.graph.blocks;
        let Block { mut terminator, exit_origin, exit_protections, .. } = blocks[branching].clone();
        let arguments = blocks[entry.before].terminator.inputs().to_vec();
        for (way, header) in terminator.successors_mut().into_iter().zip([entry.body.header, copy.first]) {
            *way = blocks.push(Block::jumping(header, arguments.clone()));
        }
        let before = &mut blocks[entry.before];
        (before.terminator, before.exit_origin, before.exit_protections) = (terminator, exit_origin, exit_protections);
        self.tidy();
    }
}

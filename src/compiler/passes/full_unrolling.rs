//! Full unrolling: a loop with a few turns, whose number is known, becomes that many copies and no loop.
//!
//! ```text
//!   for (i = 0; i < 3; i++) sum += a[i];   =>   sum += a[0]; sum += a[1]; sum += a[2];
//! ```
//!
//! Every index is then a constant, so this comes before escape analysis, which can take such an array apart.

use super::Optimiser;
use super::copying::LARGEST_GRAPH;
use super::loops::{Counter, Entry};
use super::notes::Gain;
use crate::compiler::ir::{Block, Graph};

impl Optimiser<'_> {
    pub(super) fn unroll_fully(&mut self) -> bool {
        self.change_loops(|this, entry| {
            let turns = this.few_turns(&entry).filter(|_| this.has_room_for_copies());
            turns.map(|turns| this.replace_by_copies(&entry, turns)).is_some()
        })
    }

    fn few_turns(&mut self, entry: &Entry) -> Option<usize> {
        let counter = entry.counter(&self.graph, &self.structure).filter(|_| entry.is_tight(&self.graph))?;
        let (turns, options) = (constant_turns(&mut self.graph, counter)?, self.known.options);
        // The copies' tests and sums on the counter will fold away, and so may many of their range checks.
        let (size, room) = (entry.size(&self.graph), 2 * (options.loop_unroll_limit as usize).min(LARGEST_GRAPH / 2));
        (turns <= options.loop_max_unroll as usize && turns.max(1) <= room / size).then_some(turns)
    }

    /// The last copy is of the turn whose test fails. Value numbering folds each test, and so drops the rest of that
    /// one.
    fn replace_by_copies(&mut self, entry: &Entry, turns: usize) {
        self.note_loop_gain(entry.body.header, Gain::FullyUnrolled(turns as u32));
        let region = self.close(&entry.body.blocks);
        let header = self.graph.blocks[entry.body.header].parameters.clone();
        let parameters = header.into_iter().map(|it| self.graph.parameter_like(it)).collect();
        let never_reached = self.graph.blocks.push(Block { parameters, ..Block::default() });
        let copies = region.copy_turns(&mut self.graph, turns + 1, &entry.latches, never_reached);
        self.graph.redirect(entry.before, copies[0].first);
        self.tidy();
    }
}

fn constant_turns(graph: &mut Graph, counter: Counter) -> Option<usize> {
    let (start, limit) = (graph.as_integer(counter.start)?, graph.as_integer(counter.limit)?);
    counter.surely_ends(graph).filter(|&holds| holds)?;
    let span = limit.checked_sub(start)?.checked_mul(counter.step.signum())?.checked_sub(counter.gap)?;
    usize::try_from(span.div_euclid(counter.step.abs()).checked_add(1)?.max(0)).ok()
}

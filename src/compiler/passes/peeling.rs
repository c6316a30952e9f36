//! Loop peeling: the first turn is copied, and runs before the loop.
//!
//! ```text
//!   for (i = 0; i < n; i++) {            if (0 < n) {
//!       if (!first) sum += gap;            sum += a[0];
//!       first = false;             =>      for (i = 1; i < n; i++) { sum += gap; sum += a[i]; }
//!       sum += a[i];                     }
//!   }
//! ```
//!
//! The copy itself gains nothing. Value numbering does, afterwards: a test that has the same result on every turn has
//! now been made before the loop, and a variable that differs only on the first turn no longer varies. Unlike a
//! predicate, this speculates on nothing.

use super::Optimiser;
use super::loops::Entry;
use super::notes::Gain;
use crate::compiler::ir::{BlockId, Condition, Operation, Terminator, ValueId};

/// The most operations that are copied. C2 has the same limit, in its own nodes.
pub(super) const LARGEST_PEELED: usize = 255;

impl Optimiser<'_> {
    pub(super) fn peel_loops(&mut self) -> bool {
        self.known.options.peel_loops
            && self.change_loops(|this, entry| {
                let is_worth_it = entry.is_tight(&this.graph)
                    && entry.size(&this.graph) <= LARGEST_PEELED
                    && (this.repeats_a_check(&entry)
                        || this.tests_first_turn_flag(&entry)
                        || this.tests_for_start(&entry))
                    && this.has_room_for_copies();
                is_worth_it.then(|| this.peel(&entry)).is_some()
            })
    }

    pub(super) fn peel(&mut self, entry: &Entry) {
        self.note_loop_gain(entry.body.header, Gain::Peeled);
        let region = self.close(&entry.body.blocks);
        let turns = region.copy_turns(&mut self.graph, 1, &entry.latches, entry.body.header);
        self.graph.redirect(entry.before, turns[0].first);
        self.tidy();
        // The counter now starts one step on, which settles a test such as `i == 0`.
        self.number_values();
        if let Some(rest) = self.loop_entry(entry.body.header) {
            self.bound_counter(&rest);
        }
    }

    /// Whether every turn passes a guard, or a way out of the loop, whose inputs do not vary.
    fn repeats_a_check(&self, entry: &Entry) -> bool {
        let (graph, is_fixed) = (&self.graph, |inputs: &[ValueId]| inputs.iter().all(|it| !entry.varying.contains(it)));
        entry.body.blocks.iter().filter(|&&block| entry.always_runs(block, &self.structure)).any(|&block| {
            let mut nodes = graph.blocks[block].nodes.iter().map(|&node| &graph.nodes[node]);
            nodes.any(|node| matches!(node.operation, Operation::Guard(..)) && is_fixed(&node.inputs))
                || entry.exit_test(graph, block).is_some_and(|(test, _)| is_fixed(&[test.1, test.2]))
        })
    }

    /// Whether a branch is on a variable that has one value on all turns but the first.
    fn tests_first_turn_flag(&self, entry: &Entry) -> bool {
        let is_fixed = |value: ValueId| !entry.varying.contains(&value);
        let settles = |value| is_fixed(value) || self.is_fixed_after_first_turn(entry, value);
        entry.body.blocks.iter().any(|&block| match self.graph.blocks[block].terminator {
            Terminator::Branch { inputs, .. } => inputs.into_iter().all(settles) && !inputs.into_iter().all(is_fixed),
            _ => false,
        })
    }

    /// Whether a branch compares the counter with the constant at which it starts, as `i == 0` and `i > 0` do.
    fn tests_for_start(&self, entry: &Entry) -> bool {
        let Some(counter) = entry.counter(&self.graph, &self.structure) else { return false };
        let tests_it = |&block: &BlockId| match self.graph.blocks[block].terminator {
            Terminator::Branch { condition: Condition::Lt | Condition::NotLt, .. } => false,
            Terminator::Branch { inputs, .. } => inputs == [counter.value, counter.start],
            _ => false,
        };
        let rises_from_constant = counter.step == 1 && self.graph.as_integer(counter.start) >= Some(0);
        rises_from_constant && entry.body.blocks.iter().filter(|&&block| block != counter.test.block()).any(tests_it)
    }

    /// In `if (first) first = false;` the next turn's value comes from a merge: of the constant, and of `first` itself.
    fn is_fixed_after_first_turn(&self, entry: &Entry, parameter: ValueId) -> bool {
        let Some(next) = entry.next(&self.graph, parameter) else { return false };
        match entry.body.blocks[1..].iter().find_map(|&merge| self.sources(merge, next)).as_deref() {
            Some(&[a, b]) => {
                [(a, b), (b, a)].iter().any(|&(it, new)| it == parameter && self.graph.as_int(new).is_some())
            }
            _ => !entry.varying.contains(&next),
        }
    }
}

//! Loop unrolling: a counted loop does several turns between two tests.
//!
//! ```text
//!                                  for (i = 0; i < n - 3; i += 4) {             the main loop
//!   for (i = 0; i < n; i++)            sum += a[i];     sum += a[i + 1];
//!       sum += a[i];           =>      sum += a[i + 2]; sum += a[i + 3];
//!                                  }
//!                                  for (; i < n; i++) sum += a[i];              the post loop
//! ```
//!
//! That saves three tests and three polls in four. It also puts turns side by side, where other passes can find a load
//! that is repeated, or a lock that is given up and taken again.

use super::Optimiser;
use super::copying::{Copy, LARGEST_GRAPH};
use super::emitter::Emitter;
use super::fold::Test;
use super::loops::{Counter, Entry, LoopTest};
use super::notes::{Gain, Note, Obstacle};
use super::renames::Renames;
use crate::compiler::ir::{BinaryOp, Block, BlockId, Graph, Origin, Protection, Structure, Terminator, ValueId};

impl Optimiser<'_> {
    pub(super) fn unroll_loops(&mut self) -> bool {
        for (header, obstacle) in self.loops_with_several_entries() {
            self.note_obstacle(self.graph.blocks[header].nodes[0], obstacle);
        }
        self.change_loops(|this, entry| {
            let plan = this.plan_unrolling(&entry);
            match plan {
                Ok((counter, factor)) => this.unroll(&entry, counter, factor),
                Err(obstacle) => this.note_obstacle(this.graph.blocks[entry.body.header].nodes[0], obstacle),
            }
            plan.is_ok()
        })
    }

    /// The loop's counter, and how many turns the main loop is to have, which is a power of two.
    fn plan_unrolling(&self, entry: &Entry) -> Result<(Counter, usize), Note<Obstacle>> {
        let options = self.known.options;
        let at_least_two =
            |turns: usize, obstacle: Obstacle| if turns < 2 { Err(obstacle.at(None)) } else { Ok(turns) };
        let allowed = at_least_two(options.loop_max_unroll as usize, Obstacle::SwitchedOff("-XX:LoopMaxUnroll"))?;
        let limit = at_least_two(options.loop_unroll_limit as usize, Obstacle::SwitchedOff("-XX:LoopUnrollLimit"))?;
        self.why_not_tight(entry).map_or(Ok(()), Err)?;
        let counter = entry.counter(&self.graph, &self.structure).ok_or_else(|| self.why_uncounted(entry))?;
        let (size, limit) = (entry.size(&self.graph), limit.min(LARGEST_GRAPH));
        let most = allowed
            .min(at_least_two(limit / size, Obstacle::LoopTooLarge { size: size as u32, limit: limit as u32 })?)
            // A main loop that is seldom entered only adds a test, and the post loop should be the shorter.
            .min(at_least_two(self.usual_turns(counter.test) / 4, Obstacle::FewTurns)?)
            .min(at_least_two((i64::from(i32::MAX) / counter.step.abs()) as usize, Obstacle::HugeStep)?);
        if self.has_room_for_copies() { Ok((counter, 1 << most.ilog2())) } else { Err(Obstacle::GraphFull.at(None)) }
    }

    /// How often the profile has seen the loop go on for each time that it ended.
    fn usual_turns(&self, test: LoopTest) -> usize {
        let (LoopTest::Branch { at, .. }, known) = (test, self.known) else { return usize::MAX };
        let Some(Origin { method, bci, .. }) = self.graph.blocks[at].exit_origin else { return usize::MAX };
        // A branch on longs comes from two bytecodes, of which the second has the counters.
        let counted_at = if known.profiles.site(method, bci).is_some() { bci } else { bci + 1 };
        let profile = known.profiles.branch(&known.heap, method, counted_at);
        let (turns, ends) = (profile.taken.max(profile.not_taken), profile.taken.min(profile.not_taken));
        turns.checked_div(ends).map_or(usize::MAX, |turns| turns as usize)
    }

    fn unroll(&mut self, entry: &Entry, counter: Counter, factor: usize) {
        self.note_loop_gain(entry.body.header, Gain::Unrolled(factor as u32));
        let main_limit = self.main_limit(entry, counter, factor as i64);
        let region = self.close(&entry.body.blocks);
        let graph = &mut self.graph;
        let header = graph.blocks.push(Block::default());
        let turns = region.copy_turns(graph, factor, &entry.latches, header);

        // The main loop's header takes the parameters and the poll of the first turn.
        let first = &mut graph.blocks[turns[0].first];
        let (parameters, poll) = (std::mem::take(&mut first.parameters), first.nodes.remove(0));
        let to_post_loop = graph.blocks.push(Block::jumping(entry.body.header, parameters.clone()));
        let Test(condition, x, y) = counter.precedes(turns[0].value(counter.value), main_limit, 1);
        graph.blocks[header] = Block {
            parameters,
            nodes: vec![poll],
            terminator: Terminator::Branch { condition, inputs: [x, y], then: turns[0].first, otherwise: to_post_loop },
            exit_origin: Some(graph.nodes[poll].origin),
            ..Block::default()
        };
        graph.redirect(entry.before, header);

        let mut renames = Renames::default();
        for turn in &turns {
            drop_test(graph, &mut renames, counter.test, turn, turns[0].first);
        }
        self.structure = Structure::of(graph);
        renames.apply(graph, &self.structure);
        self.tidy();
    }

    /// The bound before which the counter has `factor` turns left. If it would overflow, the main loop must not run.
    fn main_limit(&mut self, entry: &Entry, counter: Counter, factor: i64) -> ValueId {
        let margin = (factor - 1) * counter.step + (counter.gap - 1) * counter.step.signum();
        let (earliest, kind) = (counter.extremes(&self.graph).0, self.graph.kind(counter.value));
        let [margin, earliest, safe] = [margin, earliest, earliest + margin].map(|it| self.graph.integer(it, kind));
        let mut code = Emitter::at_end(self, entry.before, entry.origin);
        let shortened = code.binary(BinaryOp::Sub, counter.limit, margin);
        code.select(counter.precedes(counter.limit, safe, 1), earliest, shortened)
    }
}

/// Takes the loop's own test out of one turn. The main loop's test, which leads to `body`, implies it.
fn drop_test(graph: &mut Graph, renames: &mut Renames, test: LoopTest, turn: &Copy, body: BlockId) {
    let block = &mut graph.blocks[turn.block(test.block())];
    match test {
        LoopTest::Branch { inside, .. } => block.end_with(Terminator::Jump(turn.block(inside), Vec::new())),
        LoopTest::Guard { guard, .. } => {
            block.nodes.retain(|&node| node != turn.value(guard));
            renames.hand_over(Protection::Guard(turn.value(guard)), Protection::Branch(body).into());
        }
    }
}

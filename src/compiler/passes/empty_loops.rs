//! Removing loops that have no effect.
//!
//! A counted loop that stores nothing and calls nothing only takes time. If the code after it reads its counter, or
//! another variable that moves by a fixed step, that is worked out from the number of turns:
//!
//! ```text
//!   for (i = 0; i < n; i++) x += 3;   =>   x += 3 * (0 < n ? n : 0);
//! ```
//!
//! This is why a benchmark that ignores its result measures nothing. A loop that may never end has to stay.

use super::Optimiser;
use super::emitter::Emitter;
use super::loops::{Counter, Entry, LoopTest};
use super::notes::Gain;
use crate::classfile::{self, Kind};
use crate::compiler::bodies::Bodies;
use crate::compiler::ir::{BinaryOp, BlockId, FrameState, Operation, Safepoint, SafepointId, Terminator, ValueId};
use crate::events::TrapReason;
use rustc_hash::FxHashSet;

impl Optimiser<'_> {
    pub(super) fn remove_empty_loops(&mut self) -> bool {
        let mut changed = false;
        // One removal can empty the loop around it, or leave nothing that reads what the loop before it computes.
        while self.known.options.remove_empty_loops && self.change_loops(|this, it| this.skip_loop(&it).is_some()) {
            self.number_values();
            self.hoist_invariants();
            self.remove_dead_code();
            changed = true;
        }
        changed
    }

    /// Goes straight to the header's last visit, at which the test fails.
    fn skip_loop(&mut self, entry: &Entry) -> Option<()> {
        let header = entry.body.header;
        let counter = entry.counter(&self.graph, &self.structure).filter(|it| it.test.block() == header)?;
        let (surely_ends, is_int) = (counter.surely_ends(&mut self.graph), self.graph.kind(counter.value) == Kind::Int);
        let can_count = surely_ends.unwrap_or(entry.may_predicate) && (is_int || counter.step.abs() == 1);
        if !can_count || !self.only_takes_time(entry, counter.test) {
            return None;
        }
        let (kept, way_out) = self.way_out(entry, counter.test)?;
        let read = self.read_afterwards(entry, kept, &way_out);
        let parameters = self.graph.blocks[header].parameters.clone();
        let results = parameters.iter().enumerate().filter(|(_, parameter)| read.contains(parameter));
        let results = results.map(|(index, &it)| Some((index, entry.stride(&self.graph, it)?)));
        let results: Vec<_> = results.collect::<Option<_>>()?;

        for &block in &entry.body.blocks {
            if self.structure.loop_at(block).is_some() {
                self.note_loop_gain(block, Gain::Emptied);
            }
        }
        if surely_ends.is_none() {
            let never_wraps = counter.never_wraps(&mut self.graph);
            self.predicate(entry, never_wraps, entry.origin);
        }
        let mut code = Emitter::at_end(self, entry.before, entry.origin);
        let turns = count_turns(&mut code, counter);
        for (index, (op, by)) in results {
            let turns = code.convert(turns, code.graph.kind(by));
            let (first, change) =
                (code.graph.arguments_mut(entry.before)[index], code.binary(BinaryOp::Mul, turns, by));
            code.graph.arguments_mut(entry.before)[index] = code.binary(op, first, change);
        }
        self.graph.blocks[header].nodes.truncate(kept);
        self.graph.blocks[header].end_with(way_out);
        self.tidy();
        Some(())
    }

    /// Whether the loop has no effect and no other way out, and each loop inside it is sure to end.
    fn only_takes_time(&mut self, entry: &Entry, test: LoopTest) -> bool {
        let (graph, inner) = (&self.graph, &entry.body.blocks[1..]);
        let is_idle = |node: ValueId| match (graph.nodes[node].operation, test) {
            (Operation::Poll, _) => true,
            (Operation::Guard(..), LoopTest::Guard { guard, .. }) => node == guard,
            _ => !graph.nodes[node].has_effect(),
        };
        let staying = if let LoopTest::Branch { .. } = test { inner } else { &entry.body.blocks };
        let stays = |&block: &BlockId| graph.blocks[block].terminator.successors().iter().all(|&it| entry.contains(it));
        graph.nodes_in(&entry.body.blocks).all(is_idle)
            && staying.iter().all(stays)
            && inner.iter().all(|&block| self.structure.loop_at(block).is_none() || self.is_sure_to_end(block))
    }

    fn is_sure_to_end(&mut self, header: BlockId) -> bool {
        let counter = self.loop_entry(header).and_then(|entry| entry.counter(&self.graph, &self.structure));
        counter.and_then(|counter| counter.surely_ends(&mut self.graph)) == Some(true)
    }

    /// How many of the header's operations come before the test, and what happens when it fails.
    fn way_out(&mut self, entry: &Entry, test: LoopTest) -> Option<(usize, Terminator)> {
        let nodes = &self.graph.blocks[entry.body.header].nodes;
        match test {
            LoopTest::Branch { outside, .. } => Some((nodes.len(), Terminator::Jump(outside, Vec::new()))),
            LoopTest::Guard { guard, .. } => {
                let (kept, node) = (nodes.iter().position(|&node| node == guard)?, &self.graph.nodes[guard]);
                let (Operation::Guard(_, trap), Some(mut safepoint), origin) =
                    (node.operation, node.safepoint, node.origin)
                else {
                    return None;
                };
                if trap.reason == TrapReason::UnstableIf && origin.site == entry.origin.site {
                    safepoint = self.leaving(entry, safepoint).unwrap_or(safepoint);
                }
                Some((kept, Terminator::Deoptimize(trap, safepoint, origin)))
            }
        }
    }

    /// The frame state at the loop's test has the locals that either way needs. This one is for a test that is sure to
    /// fail, and lacks those that only further turns would read.
    fn leaving(&mut self, entry: &Entry, safepoint: SafepointId) -> Option<SafepointId> {
        let safepoint = self.graph.safepoints[safepoint].clone();
        let FrameState { method, bci, .. } = self.graph.states[safepoint.state];
        let body = Bodies::new(self.known.runtime).of(method).ok()?;
        let in_bytecode = body.loops.loop_at(BlockId::new(body.flow.block_at(entry.origin.bci)?.index()))?;
        let is_outside = |way: &&classfile::BlockId| !in_bytecode.blocks.contains(&BlockId::new(way.index()));
        let exit = body.flow.blocks[body.flow.block_at(bci)?].successors.iter().find(is_outside)?;
        let live = body.liveness.before(&body.flow, body.flow.blocks[*exit].start);

        let mut state = self.graph.states[safepoint.state].clone();
        for (slot, value) in state.locals.iter_mut().enumerate() {
            *value = value.filter(|_| live.contains(slot));
        }
        let state = self.graph.states.push(state);
        let leaving = self.graph.safepoints.push(Safepoint { state, ..safepoint });
        self.graph.forget_unreachable_objects(leaving);
        Some(leaving)
    }

    /// The values that are needed once the loop has ended, if the header keeps so many operations.
    fn read_afterwards(&self, entry: &Entry, kept: usize, way_out: &Terminator) -> FxHashSet<ValueId> {
        let graph = &self.graph;
        let outside = self.structure.order.iter().filter(|&&block| !entry.contains(block));
        let mut read: FxHashSet<_> = outside.flat_map(|&block| graph.read_in(block)).collect();
        read.extend(way_out.safepoint().into_iter().flat_map(|safepoint| graph.mentioned(safepoint)));
        for node in graph.blocks[entry.body.header].nodes[..kept].iter().rev() {
            if read.contains(node) {
                read.extend(graph.nodes[*node].inputs.iter().copied());
            }
        }
        read
    }
}

/// As a long. For a long counter it may wrap around, just as the sums that it is used for do.
fn count_turns(code: &mut Emitter, counter: Counter) -> ValueId {
    let [start, limit] = [counter.start, counter.limit].map(|bound| code.convert(bound, Kind::Long));
    let (low, high) = if counter.step > 0 { (start, limit) } else { (limit, start) };
    let span = code.binary(BinaryOp::Sub, high, low);
    let rounded_up = code.by(BinaryOp::Add, span, counter.step.abs() - counter.gap);
    let (turns, none) = (code.by(BinaryOp::Div, rounded_up, counter.step.abs()), code.graph.integer(0, Kind::Long));
    code.select(counter.precedes(counter.start, counter.limit, counter.gap), turns, none)
}

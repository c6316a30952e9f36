//! What the passes on loops need to know: the way into a loop, what varies in it, and the counter that ends it.

use super::Optimiser;
use super::fold::{self, Test};
use super::substitution::Substitution;
use crate::classfile::Kind;
use crate::compiler::ir::{BinaryOp, BlockId, Condition, Graph, Loop, Operation, Origin, Protection, Protections};
use crate::compiler::ir::{SafepointId, Structure, Terminator, Trap, ValueId};
use crate::events::{TrapAction, TrapReason};
use rustc_hash::{FxHashMap, FxHashSet};

/// The trap of a guard that stands before a loop and speaks for all its turns.
pub(super) const PREDICATE: Trap = Trap { reason: TrapReason::Predicate, action: TrapAction::MaybeRecompile };

/// A loop, seen from the block before it.
pub(super) struct Entry {
    pub body: Loop,
    /// The one block outside the loop that jumps to its header.
    pub before: BlockId,
    /// The blocks that jump back to the header.
    pub latches: Vec<BlockId>,
    /// The values that are defined inside.
    pub varying: FxHashSet<ValueId>,
    /// The first bytecode of a turn.
    pub origin: Origin,
    pub is_innermost: bool,
    pub may_predicate: bool,
}

/// The variable of a *counted loop*. It moves by a constant step towards a limit that is the same on every turn.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    /// A parameter of the loop's header: an int or a long.
    pub value: ValueId,
    pub start: ValueId,
    pub limit: ValueId,
    pub step: i64,
    /// How far short of the limit the counter stays: 1 for `<` and `>`, 0 for `<=` and `>=`.
    pub gap: i64,
    pub test: LoopTest,
}

/// Where a loop asks whether to go on.
#[derive(Clone, Copy)]
pub(super) enum LoopTest {
    Branch {
        at: BlockId,
        inside: BlockId,
        outside: BlockId,
    },
    /// The profile has not seen the loop end, as is usual in OSR code.
    Guard {
        at: BlockId,
        guard: ValueId,
    },
}

impl Entry {
    pub fn contains(&self, block: BlockId) -> bool {
        self.body.blocks.contains(&block)
    }

    /// Whether these values and protections are all there before the loop.
    pub fn has_all(&self, inputs: &[ValueId], protections: &Protections, structure: &Structure) -> bool {
        let is_outside = |protection| match protection {
            Protection::Guard(guard) => !self.varying.contains(&guard),
            Protection::Branch(block) | Protection::Block(block) => structure.dominates(block, self.before),
        };
        inputs.iter().all(|input| !self.varying.contains(input)) && protections.iter().all(is_outside)
    }

    /// Whether every turn of the loop that is completed goes through this block.
    pub fn always_runs(&self, block: BlockId, structure: &Structure) -> bool {
        self.latches.iter().all(|&latch| structure.dominates(block, latch))
    }

    /// How many operations a turn has, counting its branches but not its poll.
    pub fn size(&self, graph: &Graph) -> usize {
        let branches = |&&block: &&BlockId| !matches!(graph.blocks[block].terminator, Terminator::Jump(..));
        graph.nodes_in(&self.body.blocks).count() + self.body.blocks.iter().filter(branches).count() - 1
    }

    /// Whether the loop has no loop inside it and makes no call, so that its own overhead matters.
    pub fn is_tight(&self, graph: &Graph) -> bool {
        let is_call = |node: ValueId| matches!(graph.nodes[node].operation, Operation::Call(_));
        self.is_innermost && !graph.nodes_in(&self.body.blocks).any(is_call)
    }

    /// What the jump from a block brings for one of the header's parameters.
    pub fn brought(&self, graph: &Graph, from: BlockId, parameter: ValueId) -> Option<ValueId> {
        let index = graph.blocks[self.body.header].parameters.iter().position(|&it| it == parameter)?;
        Some(graph.blocks[from].terminator.inputs()[index])
    }

    /// The value that one of the header's parameters has on the next turn, if all the back edges agree on it.
    pub fn next(&self, graph: &Graph, parameter: ValueId) -> Option<ValueId> {
        let next = self.brought(graph, self.latches[0], parameter)?;
        self.latches.iter().all(|&latch| self.brought(graph, latch, parameter) == Some(next)).then_some(next)
    }

    /// For an *induction variable*, the operation and the invariant by which each turn changes it.
    pub fn stride(&self, graph: &Graph, parameter: ValueId) -> Option<(BinaryOp, ValueId)> {
        let next = &graph.nodes[self.next(graph, parameter)?];
        let (op, by) = match (next.operation, &next.inputs[..]) {
            (Operation::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)), &[x, by]) if x == parameter => (op, by),
            (Operation::Binary(BinaryOp::Add), &[by, x]) if x == parameter => (BinaryOp::Add, by),
            _ => return None,
        };
        (!graph.kind(parameter).is_floating() && !self.varying.contains(&by)).then_some((op, by))
    }

    /// Finds the counter from a test that every turn must pass.
    pub fn counter(&self, graph: &Graph, structure: &Structure) -> Option<Counter> {
        self.body.blocks.iter().filter(|&&block| self.always_runs(block, structure)).find_map(|&at| {
            let guards = graph.blocks[at].nodes.iter().filter_map(|&guard| {
                let node = &graph.nodes[guard];
                let Operation::Guard(condition, _) = node.operation else { return None };
                Some((Test(condition, node.inputs[0], node.inputs[1]), LoopTest::Guard { at, guard }))
            });
            guards.chain(self.exit_test(graph, at)).find_map(|(holds, test)| self.counter_for(graph, holds, test))
        })
    }

    /// If the block's branch can leave the loop, what holds when it does not.
    pub fn exit_test(&self, graph: &Graph, at: BlockId) -> Option<(Test, LoopTest)> {
        let Terminator::Branch { condition, inputs: [x, y], then, otherwise } = graph.blocks[at].terminator else {
            return None;
        };
        match (self.contains(then), self.contains(otherwise), Test(condition, x, y)) {
            (true, false, test) => Some((test, LoopTest::Branch { at, inside: then, outside: otherwise })),
            (false, true, test) => Some((test.negated(), LoopTest::Branch { at, inside: otherwise, outside: then })),
            _ => None,
        }
    }

    fn counter_for(&self, graph: &Graph, holds: Test, test: LoopTest) -> Option<Counter> {
        let (low, high, gap) = match holds {
            Test(Condition::Lt, x, y) | Test(Condition::NotLe, y, x) => (x, y, 1),
            Test(Condition::Le, x, y) | Test(Condition::NotLt, y, x) => (x, y, 0),
            // i != a.length  =>  i < a.length, for a counter that rises by one from no higher than that
            Test(Condition::Ne, x, y) => {
                let (value, limit) = if self.varying.contains(&x) { (x, y) } else { (y, x) };
                let counter = self.counter_for(graph, Test(Condition::Lt, value, limit), test)?;
                let starts_below = fold::range(graph, counter.start).1 <= fold::range(graph, limit).0;
                return (counter.step == 1 && counter.value == value && starts_below).then_some(counter);
            }
            _ => return None,
        };
        let rising = !self.varying.contains(&high);
        let (value, limit) = if rising { (low, high) } else { (high, low) };
        let (BinaryOp::Add, by) = self.stride(graph, value)? else { return None };
        // A step that fits an int can be multiplied and added without overflow, in the passes' 64-bit sums.
        let step = i64::from(i32::try_from(graph.as_integer(by)?).ok()?);
        let start = self.brought(graph, self.before, value)?;
        let is_counted = !self.varying.contains(&limit) && step.signum() == if rising { 1 } else { -1 };
        is_counted.then_some(Counter { value, start, limit, step, gap, test })
    }
}

impl Counter {
    /// The test that `a` comes before `b` in the counter's direction, or if the gap is 0, not after it.
    pub fn precedes(self, a: ValueId, b: ValueId, gap: i64) -> Test {
        let condition = if gap == 1 { Condition::Lt } else { Condition::Le };
        if self.step > 0 { Test(condition, a, b) } else { Test(condition, b, a) }
    }

    /// The first and the last number of the counter's kind, in its direction.
    pub fn extremes(self, graph: &Graph) -> (i64, i64) {
        let (least, greatest) = match graph.kind(self.value) {
            Kind::Int => (i32::MIN.into(), i32::MAX.into()),
            _ => (i64::MIN, i64::MAX),
        };
        if self.step > 0 { (least, greatest) } else { (greatest, least) }
    }

    /// The test that the counter will reach its limit, and not overflow and start again.
    pub fn never_wraps(self, graph: &mut Graph) -> Test {
        let last_limit = self.extremes(graph).1 - (self.step - self.gap * self.step.signum());
        self.precedes(self.limit, graph.integer(last_limit, graph.kind(self.value)), 0)
    }

    /// The result of that test, if it is known already.
    pub fn surely_ends(self, graph: &mut Graph) -> Option<bool> {
        let never_wraps = self.never_wraps(graph);
        fold::decide(graph, never_wraps)
    }
}

impl LoopTest {
    pub fn block(self) -> BlockId {
        let (Self::Branch { at, .. } | Self::Guard { at, .. }) = self;
        at
    }

    /// What the operations that rely on the test name as their protection.
    pub fn protection(self) -> Protection {
        match self {
            Self::Branch { inside, .. } => Protection::Branch(inside),
            Self::Guard { guard, .. } => Protection::Guard(guard),
        }
    }
}

impl Optimiser<'_> {
    /// The loop with this header, if there still is one and it has one way in.
    pub(super) fn loop_entry(&self, header: BlockId) -> Option<Entry> {
        let body = self.structure.loop_at(header)?.clone();
        let (&before, latches) = self.structure.predecessors[header].split_first()?;
        if !self.structure.is_back_edge(latches[0], header) {
            return None;
        }
        let origin = self.graph.nodes[self.graph.blocks[header].nodes[0]].origin;
        let has_trapped = self.known.has_trapped(origin.method, origin.bci, TrapReason::Predicate);
        Some(Entry {
            before,
            latches: latches.to_vec(),
            varying: self.graph.defined_in(&body.blocks).collect(),
            origin,
            is_innermost: body.blocks[1..].iter().all(|&block| self.structure.loop_at(block).is_none()),
            may_predicate: self.known.options.use_loop_predicate && !has_trapped,
            body,
        })
    }

    /// Offers each loop that there is now to `change`, inner ones first. Returns whether any was changed.
    pub(super) fn change_loops(&mut self, mut change: impl FnMut(&mut Self, Entry) -> bool) -> bool {
        let headers: Vec<_> = self.structure.loops.iter().map(|each| each.header).collect();
        let mut changed = false;
        for header in headers {
            changed |= self.loop_entry(header).is_some_and(|entry| change(self, entry));
        }
        changed
    }

    /// Notes that a counter which rises, and never wraps around, is never less than at its start.
    pub(super) fn bound_counter(&mut self, entry: &Entry) {
        if let Some(counter) = entry.counter(&self.graph, &self.structure)
            && counter.step > 0
            && counter.surely_ends(&mut self.graph) == Some(true)
        {
            let least = fold::range(&self.graph, counter.start).0;
            self.graph.nodes[counter.value].facts.least = i32::try_from(least).ok().filter(|&least| least >= 0);
        }
    }

    /// The safepoint of the poll with which each turn starts.
    pub(super) fn poll_of(&self, entry: &Entry) -> SafepointId {
        self.graph.nodes[self.graph.blocks[entry.body.header].nodes[0]].safepoint.expect("a loop starts with a poll")
    }

    /// That safepoint as it is on the first turn.
    pub(super) fn safepoint_before(&mut self, entry: &Entry) -> SafepointId {
        let (poll, graph) = (self.poll_of(entry), &mut self.graph);
        let parameters = graph.blocks[entry.body.header].parameters.iter().copied();
        let first: FxHashMap<_, _> = parameters.zip(graph.blocks[entry.before].terminator.inputs().to_vec()).collect();
        Substitution::new(first).safepoint(graph, poll)
    }

    /// Adds a guard before the loop. If it fails, the interpreter runs the loop from its start.
    pub(super) fn predicate(&mut self, entry: &Entry, Test(condition, x, y): Test, origin: Origin) -> ValueId {
        let guard = self.graph.add(Operation::Guard(condition, PREDICATE), &[x, y], None, origin);
        self.graph.nodes[guard].safepoint = Some(self.safepoint_before(entry));
        self.graph.blocks[entry.before].nodes.push(guard);
        guard
    }
}

//! Range check elimination in counted loops.
//!
//! In `for (i = start; i < limit; i++)` the index stays between `start` and `limit - 1`. If those two are within an
//! array, so is everything between, and two predicates before the loop replace the check on every turn. For
//! `for (i = 0; i < a.length; i++)` the predicates fold away, and nothing at all is left.

use super::Optimiser;
use super::fold::{self, Test};
use super::hoist::{Entry, PREDICATE};
use super::renames::Renames;
use crate::classfile::Kind;
use crate::compiler::ir::{BinaryOp, BlockId, Condition, Constant, Operation, Protection, Protections};
use crate::compiler::ir::{Terminator, UnaryOp, ValueId};

/// An int, a constant to add, and the sum taken in 64 bits, where it cannot overflow.
#[derive(Clone, Copy)]
struct Bound(ValueId, i64);

/// A loop's counter.
#[derive(Clone, Copy)]
struct Counter {
    value: ValueId,
    least: Bound,
    greatest: Bound,
    step: i64,
    /// The bounds hold from this block on, or from just after this guard in it.
    from: (BlockId, Option<ValueId>),
}

impl Optimiser<'_> {
    pub(super) fn eliminate_range_checks(&mut self) -> bool {
        let (mut changed, mut renames) = (false, Renames::default());
        for index in 0..self.structure.loops.len() {
            let Some(entry) = self.loop_entry(index) else { continue };
            let Some(counter) = self.counter(&entry) else { continue };
            for &block in &entry.body.blocks {
                if !self.structure.dominates(counter.from.0, block) {
                    continue;
                }
                let nodes = self.graph.blocks[block].nodes.clone();
                let first = nodes.iter().position(|&node| Some(node) == counter.from.1).map_or(0, |test| test + 1);
                for &node in &nodes[first..] {
                    if let Some(implied_by) = self.replace_check(&entry, &counter, block, node) {
                        renames.hand_over(Protection::Guard(node), implied_by);
                        self.graph.blocks[block].nodes.retain(|&other| other != node);
                        changed = true;
                    }
                }
            }
        }
        renames.apply(&mut self.graph, &self.structure);
        changed
    }

    /// Finds the counter from a test that every turn must pass. In OSR code that test is often a guard, because the
    /// profile has not seen the loop end.
    fn counter(&self, entry: &Entry) -> Option<Counter> {
        let inside = |block| entry.body.blocks.contains(&block);
        entry.body.blocks.iter().filter(|&&block| self.runs_every_turn(entry, block)).find_map(|&id| {
            let block = &self.graph.blocks[id];
            let guards = block.nodes.iter().filter_map(|&node| match self.graph.nodes[node].operation {
                Operation::Guard(condition, _) => {
                    let inputs = &self.graph.nodes[node].inputs;
                    Some((Test(condition, inputs[0], inputs[1]), (id, Some(node))))
                }
                _ => None,
            });
            let exit = match block.terminator {
                Terminator::Branch { condition, inputs: [x, y], then, otherwise }
                    if inside(then) != inside(otherwise) =>
                {
                    let test = Test(condition, x, y);
                    Some(if inside(then) { (test, (then, None)) } else { (test.negated(), (otherwise, None)) })
                }
                _ => None,
            };
            guards.chain(exit).find_map(|(test, from)| self.counter_for(entry, test, from))
        })
    }

    fn counter_for(&self, entry: &Entry, test: Test, from: (BlockId, Option<ValueId>)) -> Option<Counter> {
        let (low, high, gap) = match test {
            Test(Condition::Lt, x, y) | Test(Condition::NotLe, y, x) => (x, y, 1),
            Test(Condition::Le, x, y) | Test(Condition::NotLt, y, x) => (x, y, 0),
            _ => return None,
        };
        let rising = !entry.varying.contains(&high);
        let (value, limit) = if rising { (low, high) } else { (high, low) };
        let index = self.graph.blocks[entry.body.header].parameters.iter().position(|&it| it == value)?;
        let argument = |&from: &BlockId| self.graph.blocks[from].terminator.inputs()[index];
        let jumps = &self.structure.predecessors[entry.body.header];
        let (start, next) = (argument(&jumps[0]), argument(&jumps[1]));
        let Bound(stepped, step) = self.split_constant(next);
        let counted = self.graph.kind(value) == Kind::Int
            && !entry.varying.contains(&limit)
            && stepped == value
            && step.signum() == if rising { 1 } else { -1 }
            && jumps[1..].iter().all(|from| argument(from) == next);
        let (least, greatest) =
            if rising { (Bound(start, 0), Bound(limit, -gap)) } else { (Bound(limit, gap), Bound(start, 0)) };
        counted.then_some(Counter { value, least, greatest, step, from })
    }

    fn split_constant(&self, value: ValueId) -> Bound {
        let node = &self.graph.nodes[value];
        let constant = node.inputs.get(1).and_then(|&right| self.graph.as_int(right));
        match (node.operation, constant) {
            (Operation::Binary(BinaryOp::Add), Some(constant)) => Bound(node.inputs[0], constant.into()),
            _ => Bound(value, 0),
        }
    }

    /// If the node is a range check that can go, adds the predicates for it. Returns all the tests that then imply it.
    fn replace_check(
        &mut self,
        entry: &Entry,
        counter: &Counter,
        block: BlockId,
        check: ValueId,
    ) -> Option<Protections> {
        let node = &self.graph.nodes[check];
        let (Operation::Guard(Condition::Below, _), &[index, length]) = (node.operation, &node.inputs[..]) else {
            return None;
        };
        let Bound(sum, offset) = self.split_constant(index);
        // In `a[row + i]` the index is a fixed distance from the counter, which only the running code knows.
        let distance = match (self.graph.nodes[sum].operation, &self.graph.nodes[sum].inputs[..]) {
            _ if sum == counter.value => None,
            (Operation::Binary(BinaryOp::Add), &[x, y]) if x == counter.value => Some(y),
            (Operation::Binary(BinaryOp::Add), &[x, y]) if y == counter.value => Some(x),
            _ => return None,
        };
        if distance.into_iter().chain([length]).any(|value| entry.varying.contains(&value)) {
            return None;
        }
        let (Counter { least, greatest, step, .. }, zero) = (*counter, self.graph.int(0));
        // Each says that first <= second, once any distance is added or taken away. The last is that no step wraps around.
        let mut needed = vec![
            (Bound(zero, 0), Bound(least.0, least.1 + offset), distance.map(|by| (BinaryOp::Sub, by))),
            (Bound(greatest.0, greatest.1 + offset), Bound(length, -1), distance.map(|by| (BinaryOp::Add, by))),
            if step > 0 {
                (Bound(greatest.0, greatest.1 + step), Bound(zero, i32::MAX.into()), None)
            } else {
                (Bound(zero, i32::MIN.into()), Bound(least.0, least.1 + step), None)
            },
        ];
        needed.retain(|&(low, high, distance)| distance.is_some() || !self.always_ordered(low, high));
        if !(needed.is_empty() || entry.may_predicate && self.runs_every_turn(entry, block)) {
            return None;
        }
        let (origin, mut implied_by) = (self.graph.nodes[check].origin, self.graph.nodes[check].protections.clone());
        implied_by.extend([counter.from.1.map_or(Protection::Branch(counter.from.0), Protection::Guard)]);
        for (low, high, distance) in needed {
            let shift = self.graph.constant(Constant::Long(low.1 - high.1));
            let mut emit = |operation, inputs: &[ValueId], kind| {
                let node = self.graph.add(operation, inputs, kind, origin);
                self.graph.blocks[entry.before].nodes.push(node);
                node
            };
            let wide = Some(Kind::Long);
            let [x, y] = [low.0, high.0].map(|value| emit(Operation::Unary(UnaryOp::Convert), &[value], wide));
            let mut x = emit(Operation::Binary(BinaryOp::Add), &[x, shift], wide);
            if let Some((op, distance)) = distance {
                let distance = emit(Operation::Unary(UnaryOp::Convert), &[distance], wide);
                x = emit(Operation::Binary(op), &[x, distance], wide);
            }
            let guard = emit(Operation::Guard(Condition::Le, PREDICATE), &[x, y], None);
            self.graph.nodes[guard].safepoint = Some(self.safepoint_before(entry));
            implied_by.extend([Protection::Guard(guard)]);
        }
        Some(implied_by)
    }

    fn always_ordered(&self, low: Bound, high: Bound) -> bool {
        // a.length - 1, as a limit or a start: taking a little from a length cannot wrap around.
        let Bound(inner, shift) = self.split_constant(low.0);
        let shortened = inner == high.0 && shift <= 0 && fold::range(&self.graph, inner).0 >= 0;
        low.0 == high.0 && low.1 <= high.1
            || shortened && low.1 + shift <= high.1
            || fold::range(&self.graph, low.0).1 + low.1 <= fold::range(&self.graph, high.0).0 + high.1
    }
}

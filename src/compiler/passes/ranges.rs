//! Range check elimination in counted loops.
//!
//! In `for (i = start; i < limit; i++)` the index stays between `start` and `limit - 1`. If those two are within an
//! array, so is everything between, and two predicates before the loop replace the check on every turn. For
//! `for (i = 0; i < a.length; i++)` the predicates fold away, and nothing at all is left.

use super::Optimiser;
use super::emitter::Emitter;
use super::fold::{self, Test};
use super::loops::{Counter, Entry, LoopTest};
use super::renames::Renames;
use crate::classfile::Kind;
use crate::compiler::ir::{BinaryOp, BlockId, Condition, Operation, Protection, Protections, ValueId};

/// An int, a constant to add, and the sum taken in 64 bits, where it cannot overflow.
#[derive(Clone, Copy)]
struct Bound(ValueId, i64);

impl Optimiser<'_> {
    pub(super) fn eliminate_range_checks(&mut self) -> bool {
        let mut renames = Renames::default();
        let changed = self.known.options.eliminate_range_checks
            && self.change_loops(|this, entry| {
                let counter = entry.counter(&this.graph, &this.structure);
                counter.is_some_and(|counter| this.replace_checks(&entry, counter, &mut renames))
            });
        renames.apply(&mut self.graph, &self.structure);
        changed
    }

    /// The counter is within its bounds only below the loop's test.
    fn replace_checks(&mut self, entry: &Entry, counter: Counter, renames: &mut Renames) -> bool {
        let (below, guard) = match counter.test {
            LoopTest::Branch { inside, .. } => (inside, None),
            LoopTest::Guard { at, guard } => (at, Some(guard)),
        };
        let mut changed = false;
        for &block in &entry.body.blocks {
            if !self.structure.dominates(below, block) {
                continue;
            }
            let nodes = self.graph.blocks[block].nodes.clone();
            let first = nodes.iter().position(|&node| Some(node) == guard).map_or(0, |test| test + 1);
            for &node in &nodes[first..] {
                if let Some(implied_by) = self.replace_check(entry, counter, block, node) {
                    renames.hand_over(Protection::Guard(node), implied_by);
                    self.graph.blocks[block].nodes.retain(|&other| other != node);
                    changed = true;
                }
            }
        }
        changed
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
        counter: Counter,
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
        let varies = distance.into_iter().chain([length]).any(|value| entry.varying.contains(&value));
        if varies || self.graph.kind(index) != Kind::Int {
            return None;
        }
        let (Counter { start, limit, step, gap, .. }, zero) = (counter, self.graph.int(0));
        let (least, greatest) =
            if step > 0 { (Bound(start, 0), Bound(limit, -gap)) } else { (Bound(limit, gap), Bound(start, 0)) };
        // Each says that first <= second, once any distance is added or taken away. The last is that no step wraps
        // around.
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
        if !(needed.is_empty() || entry.may_predicate && entry.always_runs(block, &self.structure)) {
            return None;
        }
        let (origin, mut implied_by) = (self.graph.nodes[check].origin, self.graph.nodes[check].protections.clone());
        implied_by.extend([counter.test.protection()]);
        for (low, high, distance) in needed {
            let mut code = Emitter::at_end(self, entry.before, origin);
            let [x, y] = [low.0, high.0].map(|value| code.convert(value, Kind::Long));
            let mut x = code.by(BinaryOp::Add, x, low.1 - high.1);
            if let Some((op, distance)) = distance {
                let distance = code.convert(distance, Kind::Long);
                x = code.binary(op, x, distance);
            }
            implied_by.extend([Protection::Guard(self.predicate(entry, Test(Condition::Le, x, y), origin))]);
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

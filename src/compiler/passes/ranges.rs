//! Range check elimination in counted loops.
//!
//! In `for (i = start; i < limit; i++)` the index stays between `start` and `limit - 1`. If those two are within an
//! array, so is everything between, and two predicates before the loop replace the check on every turn. For
//! `for (i = 0; i < a.length; i++)` the predicates fold away, and nothing at all is left.
//!
//! The same holds for any index that is *linear* in the counter, such as `2 * i + 1`, `n - 1 - i` or `row + i`.

use super::Optimiser;
use super::emitter::Emitter;
use super::fold::{self, Test};
use super::loops::{Counter, Entry, LoopTest};
use super::notes::{Gain, Note, Obstacle, Subject, Varying};
use super::renames::Renames;
use crate::classfile::Kind;
use crate::compiler::ir::{BinaryOp, BlockId, Condition, Operation, Protection, Protections, UnaryOp, ValueId};

/// A number, a constant to add, and the sum taken in 64 bits, where it cannot overflow.
#[derive(Clone, Copy)]
struct Bound(ValueId, i64);

/// An index, as `scale * counter + offset` plus multiples of values that the loop does not change.
///
/// Ints wrap around, and the predicates' 64-bit sums do not. But where such a sum lies within an array, the two agree.
#[derive(Default)]
struct Linear {
    scale: i64,
    offset: i64,
    invariants: Vec<(i64, ValueId)>,
}

/// With these, no sum of a predicate comes near the end of a long.
const LARGEST_FACTOR: i64 = 1 << 20;
const DEEPEST_INDEX: u32 = 6;

/// The test that `low <= high`, once the multiples of some ints have been added to `low`.
#[derive(Clone)]
struct Inequality {
    low: Bound,
    high: Bound,
    added: Vec<(i64, ValueId)>,
}

impl Optimiser<'_> {
    pub(super) fn eliminate_range_checks(&mut self) -> bool {
        if !self.known.options.eliminate_range_checks {
            for innermost in (0..self.structure.loops.len()).map(Some).chain([None]) {
                self.note_checks(innermost, Obstacle::SwitchedOff("-XX:-RangeCheckElimination").at(None));
            }
            return false;
        }
        let mut renames = Renames::default();
        self.note_checks(None, Obstacle::NotInLoop.at(None));
        for (header, obstacle) in self.loops_with_several_entries() {
            self.note_checks(self.structure.innermost_loop[header], obstacle);
        }
        let changed = self.change_loops(|this, entry| {
            let counter = entry.counter(&this.graph, &this.structure);
            // This stands for each check that `replace_checks` does not come to.
            let obstacle = match counter {
                Some(_) => Obstacle::BeforeLoopTest.at(entry.origin),
                None => this.why_uncounted(&entry),
            };
            this.note_checks(this.structure.innermost_loop[entry.body.header], obstacle);
            counter.is_some_and(|counter| this.replace_checks(&entry, counter, &mut renames))
        });
        renames.apply(&mut self.graph, &self.structure);
        changed
    }

    /// Notes an obstacle for each check whose innermost loop is this one of the structure's, or that is in none.
    fn note_checks(&mut self, innermost: Option<usize>, obstacle: Note<Obstacle>) {
        let (graph, structure) = (&self.graph, &self.structure);
        let blocks = innermost.map_or(&structure.order, |index| &structure.loops[index].blocks).iter();
        let nodes =
            blocks.filter(|&&it| structure.innermost_loop[it] == innermost).flat_map(|&it| &graph.blocks[it].nodes);
        let checks = nodes.filter(|&&node| Subject::of(graph, node) == Some(Subject::RangeCheck));
        self.notes.obstacles.extend(checks.map(|&node| (node, obstacle)));
    }

    /// Whether a block of the loop is in no loop inside that one.
    fn is_directly_in(&self, entry: &Entry, block: BlockId) -> bool {
        self.structure.innermost_loop[block] == self.structure.innermost_loop[entry.body.header]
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
                if !matches!(self.graph.nodes[node].operation, Operation::Guard(Condition::Below, _)) {
                    continue;
                }
                match self.replace_check(entry, counter, block, node) {
                    Ok(implied_by) => {
                        let check = (Subject::RangeCheck, self.graph.nodes[node].origin);
                        self.note_gain(check, block, Gain::CountedLoop, Some(entry.origin));
                        renames.hand_over(Protection::Guard(node), implied_by);
                        self.graph.blocks[block].nodes.retain(|&other| other != node);
                        changed = true;
                    }
                    Err(obstacle) if self.is_directly_in(entry, block) => self.note_obstacle(node, obstacle),
                    Err(_) => {}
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

    /// If the range check can go, adds the predicates for it. Returns all the tests that then imply it.
    fn replace_check(
        &mut self,
        entry: &Entry,
        counter: Counter,
        block: BlockId,
        check: ValueId,
    ) -> Result<Protections, Note<Obstacle>> {
        let [index, length] = [0, 1].map(|input| self.graph.nodes[check].inputs[input]);
        let blame = |value, obstacle: fn(_) -> Obstacle| {
            let (why, origin) = self.why_varying(entry, value);
            obstacle(why).at(origin)
        };
        let mut linear = Linear::default();
        if self.graph.kind(index) != Kind::Int {
            return Err(Obstacle::LongIndex.at(None));
        } else if let Err(term) = self.add_term(&mut linear, (entry, counter), (1, index), 0) {
            return Err(blame(term, Obstacle::IndexNotLinear));
        } else if entry.varying.contains(&length) {
            let note = blame(length, Obstacle::ArrayVaries);
            let is_held_back = matches!(note.what, Obstacle::ArrayVaries(Varying::BelowATest));
            return Err(self.why_no_predicate(entry, block).filter(|_| is_held_back).unwrap_or(note));
        } else if linear.scale == 0 {
            // Such a check is for loop-invariant motion, which has left it here.
            return Err(self.why_no_predicate(entry, block).unwrap_or_else(|| self.why_not_hoisted(entry, check)));
        }
        let (Counter { start, limit, step, gap, .. }, zero) = (counter, self.graph.int(0));
        let (first, furthest) = (Bound(start, 0), Bound(limit, -gap * step.signum()));
        let (next, [least, greatest]) = (Bound(limit, furthest.1 + step), [i32::MIN, i32::MAX].map(i64::from));
        let (low, high) = if step > 0 { (next, Bound(zero, greatest)) } else { (Bound(zero, least), next) };
        let never_wraps = Inequality { low, high, added: Vec::new() };
        let needed = |this: &Self, last| {
            let ends = if (step > 0) == (linear.scale > 0) { [first, last] } else { [last, first] };
            let all = linear.within(ends, zero, length).into_iter().chain([never_wraps.clone()]);
            Vec::from_iter(all.filter(|it| !(it.added.is_empty() && this.always_ordered(it.low, it.high))))
        };
        let (origin, mut implied_by) = (self.graph.nodes[check].origin, self.graph.nodes[check].protections.clone());
        implied_by.extend([counter.test.protection()]);
        if needed(self, furthest).is_empty() {
            return Ok(implied_by);
        } else if let Some(obstacle) = self.why_no_predicate(entry, block) {
            return Err(obstacle);
        }
        let last = Emitter::at_end(self, entry.before, origin).last_value(counter, furthest);
        for inequality in needed(self, last) {
            let test = Emitter::at_end(self, entry.before, origin).test(inequality);
            implied_by.extend([Protection::Guard(self.predicate(entry, test, origin))]);
        }
        Ok(implied_by)
    }

    /// Why no guard before the loop can speak for one in this block, if none can.
    fn why_no_predicate(&self, entry: &Entry, block: BlockId) -> Option<Note<Obstacle>> {
        if !self.known.options.use_loop_predicate {
            Some(Obstacle::SwitchedOff("-XX:-UseLoopPredicate").at(None))
        } else if !entry.may_predicate {
            Some(Obstacle::PredicateFailed.at(entry.origin))
        } else {
            (!entry.always_runs(block, &self.structure)).then(|| Obstacle::NotOnEveryTurn.at(entry.origin))
        }
    }

    fn why_not_hoisted(&self, entry: &Entry, check: ValueId) -> Note<Obstacle> {
        match self.graph.nodes[check].inputs[0] {
            index if entry.varying.contains(&index) => {
                let (why, origin) = self.why_varying(entry, index);
                Obstacle::IndexNotLinear(why).at(origin)
            }
            _ => Obstacle::BecameInvariant.at(entry.origin),
        }
    }

    /// Adds `factor * value` to the sum, or returns the part of it that is not linear in the counter.
    fn add_term(
        &self,
        sum: &mut Linear,
        of: (&Entry, Counter),
        (factor, value): (i64, ValueId),
        depth: u32,
    ) -> Result<(), ValueId> {
        let (node, mut terms) = (&self.graph.nodes[value], Vec::new());
        let constant = node.inputs.get(1).and_then(|&right| self.graph.as_int(right));
        match (node.operation, &node.inputs[..]) {
            _ if factor.abs() > LARGEST_FACTOR || depth > DEEPEST_INDEX => return Err(value),
            _ if value == of.1.value => sum.scale += factor,
            _ if let Some(int) = self.graph.as_int(value) => sum.offset += factor * i64::from(int),
            _ if !of.0.varying.contains(&value) => sum.invariants.push((factor, value)),
            (Operation::Binary(BinaryOp::Add), &[x, y]) => terms.extend([(factor, x), (factor, y)]),
            (Operation::Binary(BinaryOp::Sub), &[x, y]) => terms.extend([(factor, x), (-factor, y)]),
            (Operation::Unary(UnaryOp::Negate), &[x]) => terms.push((-factor, x)),
            (Operation::Binary(BinaryOp::Mul), &[x, _]) => terms.push((factor * i64::from(constant.ok_or(value)?), x)),
            (Operation::Binary(BinaryOp::Shl), &[x, _]) => terms.push((factor << (constant.ok_or(value)? & 31), x)),
            _ => return Err(value),
        }
        terms.into_iter().try_for_each(|term| self.add_term(sum, of, term, depth + 1))
    }

    fn always_ordered(&self, low: Bound, high: Bound) -> bool {
        // a.length - 1, as a limit or a start: taking a little from a length cannot wrap around.
        let Bound(inner, shift) = self.split_constant(low.0);
        let shortened = inner == high.0 && shift <= 0 && fold::range(&self.graph, inner).0 >= 0;
        low.0 == high.0 && low.1 <= high.1
            || shortened && low.1 + shift <= high.1
            || fold::range(&self.graph, low.0).1.saturating_add(low.1)
                <= fold::range(&self.graph, high.0).0.saturating_add(high.1)
    }
}

impl Linear {
    /// That the index is at least 0 when the counter is `lowest`, and less than the length when it is `highest`.
    fn within(&self, [lowest, highest]: [Bound; 2], zero: ValueId, length: ValueId) -> [Inequality; 2] {
        let at = |Bound(value, shift), sign: i64| {
            let (plain, scaled) = if self.scale == 1 { (value, None) } else { (zero, Some((self.scale, value))) };
            let added = scaled.iter().chain(&self.invariants).map(|&(factor, value)| (sign * factor, value));
            (Bound(plain, self.scale * shift + self.offset), added.collect())
        };
        let ((least, taken), (greatest, added)) = (at(lowest, -1), at(highest, 1));
        [
            Inequality { low: Bound(zero, 0), high: least, added: taken },
            Inequality { low: greatest, high: Bound(length, -1), added },
        ]
    }
}

impl Emitter<'_, '_> {
    /// The counter's value on the last turn. In steps of two, `i < 100` ends at 98, so `a[i + 1]` needs no `a[100]`.
    fn last_value(&mut self, Counter { start, step, .. }: Counter, furthest: Bound) -> Bound {
        if step.abs() == 1 {
            return furthest;
        }
        let [start, limit] = [start, furthest.0].map(|value| self.convert(value, Kind::Long));
        // With one step more, a loop that just fails to start has its last value before its first, and so passes.
        let span = self.binary(BinaryOp::Sub, limit, start);
        let span = self.by(BinaryOp::Add, span, furthest.1 + step);
        let left_over = self.by(BinaryOp::Rem, span, step);
        Bound(self.binary(BinaryOp::Sub, limit, left_over), furthest.1)
    }

    fn test(&mut self, Inequality { low, high, added }: Inequality) -> Test {
        let [x, y] = [low.0, high.0].map(|value| self.convert(value, Kind::Long));
        let mut x = self.by(BinaryOp::Add, x, low.1 - high.1);
        for (factor, value) in added {
            let value = self.convert(value, Kind::Long);
            let multiple = self.by(BinaryOp::Mul, value, factor.abs());
            x = self.binary(if factor < 0 { BinaryOp::Sub } else { BinaryOp::Add }, x, multiple);
        }
        Test(Condition::Le, x, y)
    }
}

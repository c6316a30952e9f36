//! Branches and switches. A way that the profile has never seen taken is not compiled: a trap stands in its place.

use super::frame::Path;
use super::{Builder, EarlyExit, Parsed};
use crate::classfile::{self, Switch};
use crate::compiler::ir::{Condition, Origin, ResumeMode, Terminator, Trap, ValueId};
use crate::compiler::passes::fold::{self, Test};
use crate::events::{TrapAction, TrapReason};

/// A branch that has run fewer times than this says too little about the way that it has not gone.
const TELLING_COUNT: u64 = 10;

const PRUNED: Trap = Trap { reason: TrapReason::UnstableIf, action: TrapAction::Reinterpret };

impl Builder<'_, '_> {
    /// Branches on `x` against `y`, where a NaN counts as `if_unordered`. The counters are those at `profiled_at`.
    pub(super) fn compare_and_branch(
        &mut self,
        condition: classfile::Condition,
        x: ValueId,
        y: ValueId,
        if_unordered: i8,
        profiled_at: u32,
    ) -> Parsed {
        let (condition, x, y) = if if_unordered < 0 { (condition.swapped(), y, x) } else { (condition, x, y) };
        let condition = match condition {
            classfile::Condition::Eq => Condition::Eq,
            classfile::Condition::Ne => Condition::Ne,
            classfile::Condition::Lt => Condition::Lt,
            classfile::Condition::Ge => Condition::NotLt,
            classfile::Condition::Le => Condition::Le,
            classfile::Condition::Gt => Condition::NotLe,
        };
        let test = fold::canonical(&self.graph, Test(condition, x, y));
        let profile = self.known.profiles.branch(&self.known.heap, self.scope.method, profiled_at);
        let target = self.scope.plan.body.flow.blocks[self.scope.block().successors[0]].start;
        self.branches.push((Origin { bci: profiled_at, ..self.origin() }, target));
        let one_sided = profile.taken == 0 || profile.not_taken == 0;
        let taken = match self.decide(test) {
            Some(holds) => holds,
            None if one_sided && self.may_prune([profile.taken, profile.not_taken]) => {
                self.guard(if profile.taken > 0 { test } else { test.negated() }, PRUNED.reason, PRUNED.action)?;
                profile.taken > 0
            }
            // Falling through comes first, so that the code stays in the order of the source.
            None => {
                let jumping = self.fork(test.negated());
                self.aside(jumping, |builder| builder.take_exit(0))?;
                false
            }
        };
        self.take_exit(usize::from(!taken))
    }

    fn may_prune(&self, counts: impl IntoIterator<Item = u32>) -> bool {
        self.scope.mature
            && counts.into_iter().map(u64::from).sum::<u64>() >= TELLING_COUNT
            && !self.has_trapped(PRUNED.reason)
    }

    fn take_exit(&mut self, index: usize) -> Parsed {
        self.here.frame.pop(self.scope.pops);
        self.go_to(self.scope.block().successors[index])
    }

    pub(super) fn switch(&mut self, switch: &Switch, value: ValueId) -> Parsed {
        let default = switch.cases.len();
        if let Some(key) = self.graph.as_int(value) {
            return self.take_exit(switch.cases.iter().position(|case| case.0 == key).unwrap_or(default));
        }
        let count = |case| self.known.profiles.switch_count(&self.known.heap, self.scope.method, self.scope.bci, case);
        let prune = self.may_prune((0..=default).map(count));
        let successors = &self.scope.block().successors;
        let mut reached: Vec<_> =
            (0..=default).filter(|&case| !prune || count(case) > 0).map(|case| successors[case]).collect();
        reached.sort_unstable();
        reached.dedup();
        // Each way is a block of bytecode, or `None` for the trap. The default's is first.
        let way = |case: usize| reached.binary_search(&successors[case]).ok().map(|index| reached[index]);
        let mut ways = vec![way(default)];
        let mut cases = Vec::new();
        for (case, &(key, _)) in switch.cases.iter().enumerate() {
            let index = ways.iter().position(|&other| other == way(case)).unwrap_or_else(|| {
                ways.push(way(case));
                ways.len() - 1
            });
            cases.extend((index > 0).then_some((key, index as u32)));
        }
        let targets: Vec<_> = ways.iter().map(|_| self.new_block()).collect();
        self.end(Terminator::Switch { value, cases, targets: targets.clone() });
        for (way, block) in ways.into_iter().zip(targets) {
            let mut path: Path = self.here.clone();
            path.block = block;
            self.aside(path, |builder| match way {
                Some(next) => {
                    builder.here.frame.pop(1);
                    builder.go_to(next)
                }
                None => builder.deoptimize(PRUNED, ResumeMode::Reexecute),
            })?;
        }
        Err(EarlyExit::PathEnds)
    }
}

//! Steps by bytecode and by line, forwards and backwards.

use super::{Journey, MARGIN, Replay, RunMoment, Stride};
use crate::engine::{LoopTurn, OwnLine};
use crate::vm::Position;

/// How far a step by line looks for the program's own code.
const LONGEST_STRIDE: u64 = 20_000_000;
/// A step by line gives up on a line that runs for longer than this, such as one that calls back and forth with the library.
const MOST_OPERATIONS: u32 = 100_000;
/// After this many single steps far from its end, a search runs at full speed for the cost of a leap.
const BUSY: u32 = 100;
const LEAP: u64 = 20_000;

/// What a search of one stretch has found since its last leap.
#[derive(Default)]
struct Search {
    found: Option<(u64, Option<Position>)>,
    /// The cost at which the single steps before that leap began.
    leapt_from: Option<u64>,
}

impl Replay {
    pub(super) fn next(&mut self, by: Stride) -> Journey {
        let (mut last, limit) = (self.vm.own_line(), self.vm.cost() + LONGEST_STRIDE);
        for _ in 0..MOST_OPERATIONS {
            self.move_on(by, limit)?;
            if self.ended || self.is_stop(by, &mut last) || self.vm.cost() >= limit {
                break;
            }
        }
        match self.moment {
            Some(_) => Ok(()),
            None if self.ended => self.seek(RunMoment { step: self.vm.cost(), operations: u32::MAX }),
            None => self.find(self.vm.cost(), self.vm.position()),
        }
    }

    /// Looks through ever longer stretches before the present moment for the last place to stop.
    pub(super) fn previous(&mut self, by: Stride) -> Journey {
        let (end, mut stretch) = (self.moment.unwrap_or_default(), MARGIN);
        loop {
            let from = end.step.saturating_sub(stretch);
            let mut search = self.search(by, from, end, true)?;
            let leapt_from = search.leapt_from;
            if let (None, Some(from)) = (&search.found, leapt_from) {
                search = self.search(by, from, end, false)?;
            }
            match (search.found, leapt_from) {
                (Some((step, position)), _) => return self.find(step, position),
                // The line has been running for longer than anyone would want to go back in one step.
                (None, Some(step)) => return self.seek(RunMoment { step, operations: 0 }),
                (None, None) if from == 0 || stretch > LONGEST_STRIDE => return self.seek(end),
                (None, None) => stretch *= 8,
            }
        }
    }

    /// Finds the last place to stop between `from` and `end`. Only the last matters, so busy code may be leapt over.
    fn search(&mut self, by: Stride, from: u64, end: RunMoment, may_leap: bool) -> Journey<Search> {
        self.approach(from)?;
        let (mut search, mut last) = (Search::default(), None);
        let (mut since, mut operations) = (from, 0);
        while !self.ended && self.moment.map_or(self.vm.cost() < end.step, |moment| moment < end) {
            // The first line in a stretch may have begun before it.
            let is_known = by == Stride::Bytecode || last.is_some() || since == 0;
            if self.is_stop(by, &mut last) && is_known {
                search.found = Some((self.vm.cost(), self.vm.position()));
            }
            operations += 1;
            if may_leap && operations > BUSY && self.vm.cost() + 2 * LEAP < end.step {
                self.hurry(self.vm.cost() + LEAP)?;
                search = Search { found: None, leapt_from: Some(since) };
                (since, operations, last) = (self.vm.cost(), 0, None);
            }
            self.move_on(by, end.step)?;
        }
        Ok(search)
    }

    /// Takes one step or, since lines are only the program's own, goes through the class library until near `limit`.
    fn move_on(&mut self, by: Stride, limit: u64) -> Journey {
        if self.ended || by == Stride::Bytecode || self.vm.is_in_own_code() || self.vm.cost() + 2 * MARGIN > limit {
            return self.step();
        }
        self.moment = None;
        let status = self.vm.run_to_own_code(&mut self.host, limit - MARGIN - self.vm.cost());
        self.note(status)
    }

    /// Whether a stride ends here. `last` follows the line that the program's own code was last on.
    fn is_stop(&mut self, by: Stride, last: &mut Option<(OwnLine, LoopTurn)>) -> bool {
        match by {
            Stride::Bytecode => self.vm.position().is_some(),
            Stride::Line => self.vm.own_line().is_some_and(|(line, turn)| {
                last.replace((line, turn)).is_none_or(|last| last.0 != line || turn.is_new_after(last.1))
            }),
        }
    }
}

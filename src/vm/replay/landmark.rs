//! Naming a moment by what happened: the nth visit to a line since some event.
//!
//! A step count means something only in one run. A landmark finds the same moment on the other convention, or in a
//! later release whose prices differ.

use super::{Breakpoints, Goal, Journey, Replay, RunMoment};
use serde::Serialize;

/// Each visit is a stop at a breakpoint, so only so many are counted, and only for so many steps. From the last one
/// that is, the landmark goes by steps alone.
const MOST_VISITS: usize = 20_000;
const MOST_STEPS: u64 = 30_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Landmark {
    /// As for [`Goal::Line`]. With no visits, the moment is reckoned from the anchor itself.
    pub file: String,
    pub line: u32,
    pub visits: u32,
    /// As for [`Goal::Later`].
    pub later: RunMoment,
}

impl RunMoment {
    fn since(self, earlier: Self) -> Self {
        match self.step.saturating_sub(earlier.step) {
            0 => Self { step: 0, operations: self.operations.saturating_sub(earlier.operations) },
            step => Self { step, ..self },
        }
    }

    pub(super) fn later_by(self, distance: Self) -> Self {
        match distance.step {
            0 => Self { operations: self.operations.saturating_add(distance.operations), ..self },
            steps => Self { step: self.step.saturating_add(steps), ..distance },
        }
    }
}

impl Replay {
    /// The way to `moment` from `anchor`, which does not come after it.
    pub fn landmark(&mut self, anchor: &Goal, moment: RunMoment) -> Journey<Landmark> {
        self.travel(&[Goal::Moment { moment }])?;
        let (file, line) = self.vm.own_place().unwrap_or_default();
        self.travel(std::slice::from_ref(anchor))?;
        let (start, mut visits) = (self.moment.unwrap_or_default(), Vec::new());
        let limit = moment.step.min(start.step + MOST_STEPS);
        while line > 0 && visits.len() < MOST_VISITS && self.visit(&file, line, limit)? {
            visits.push((self.vm.cost(), self.vm.position()));
        }
        let from = loop {
            let Some((step, position)) = visits.last().cloned() else { break start };
            self.find(step, position)?;
            match self.moment.filter(|&found| found <= moment) {
                Some(found) => break found,
                None => visits.pop(),
            };
        };
        Ok(Landmark { file, line, visits: visits.len() as u32, later: moment.since(from) })
    }

    /// Goes on to the nth visit to a line, if the run has got that far. Returns whether it has.
    pub(super) fn go_to_line(&mut self, file: &str, line: u32, visits: u32) -> Journey<bool> {
        let limit = self.head().cost();
        for _ in 0..visits {
            if !self.visit(file, line, limit)? {
                self.go(&Goal::Head)?;
                return Ok(false);
            }
        }
        if self.moment.is_none() {
            self.find(self.vm.cost(), self.vm.position())?;
        }
        Ok(true)
    }

    /// Runs to the next visit to a line. Returns whether that came before the cost had passed `limit`.
    fn visit(&mut self, file: &str, line: u32, limit: u64) -> Journey<bool> {
        let breakpoints = Breakpoints::from([(file.to_owned(), vec![line])]);
        while !self.ended && self.vm.cost() <= limit {
            self.moment = None;
            let budget = limit - self.vm.cost() + 1;
            let (status, arrived) = self.vm.run_to(&mut self.host, budget, &breakpoints);
            self.note(status)?;
            if arrived {
                return Ok(self.vm.cost() <= limit);
            }
        }
        Ok(false)
    }
}

//! A class's results: whose each submission is, how it fared, and which are the same.
//!
//! A [`Class`] lists the submissions and finds their students. Each is marked by itself, perhaps on another thread, which
//! gives an [`Outcome`]. A [`Gradebook`] has them all, and every format is a reading of it.

mod class;
mod fingerprint;
mod html;
mod link;
mod marking;
mod platforms;
mod roster;
mod sheet;
mod student;

pub use class::{Class, Submission};
pub use marking::{Marker, Outcome};
pub use roster::Roster;
pub use student::Student;

use super::check::Check;
use super::judge::Measures;
use super::{Assignment, CheckResult, Report};

pub struct Gradebook<'a> {
    pub assignment: &'a Assignment,
    pub rows: Vec<Row<'a>>,
    /// See [`Class::absent`].
    pub absent: &'a [(Student, Vec<String>)],
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub submission: &'a Submission,
    pub outcome: &'a Outcome,
}

/// One number that one check's run measured.
pub struct Quantity<'a> {
    pub name: &'static str,
    pub check: &'a Check,
    pub index: usize,
    read: fn(&Measures) -> u64,
}

impl Quantity<'_> {
    pub fn heading(&self) -> String {
        format!("{}: {}", self.name, self.check.name)
    }

    pub fn of(&self, outcome: &Outcome) -> Option<u64> {
        outcome.measures.get(self.index)?.as_ref().map(self.read)
    }
}

/// What the checks set a budget for.
pub fn budgeted(assignment: &Assignment) -> Vec<Quantity<'_>> {
    let mut all = Vec::new();
    for (index, check) in assignment.checks().enumerate() {
        let mut add =
            |name, is_budgeted: bool, read| all.extend(is_budgeted.then_some(Quantity { name, check, index, read }));
        add("cost", check.cost.is_some(), |it| it.cost);
        add("code size", check.code_size.is_some(), |it| it.code_size);
        add("allocated", check.allocated.is_some(), |it| it.allocated);
    }
    all
}

impl Gradebook<'_> {
    /// What has a budget and, if no cost has, the cost of the first run.
    fn quantities(&self) -> Vec<Quantity<'_>> {
        let budgeted = budgeted(self.assignment);
        let first = self.assignment.checks().enumerate().find(|(_, check)| check.needs_run());
        let first = first.filter(|_| budgeted.iter().all(|it| it.name != "cost"));
        let cost = first.map(|(index, check)| Quantity { name: "cost", check, index, read: |it| it.cost });
        cost.into_iter().chain(budgeted).collect()
    }

    /// The names of the other submissions with the same work. Leaving the starter alone is not copying.
    pub fn identical_to(&self, row: Row) -> Vec<&str> {
        let own = row.outcome.fingerprint.as_ref().filter(|it| !it.is_starter());
        let is_copy = |other: &&Row| {
            own.is_some() && other.outcome.fingerprint.as_ref() == own && !std::ptr::eq(other.outcome, row.outcome)
        };
        self.rows.iter().filter(is_copy).map(|other| &*other.submission.name).collect()
    }

    /// How many submissions had each result.
    pub fn summary(&self) -> String {
        let mut verdicts: Vec<_> = self.rows.iter().map(|row| row.outcome.report.verdict).collect();
        verdicts.sort();
        let counts: Vec<String> =
            verdicts.chunk_by(|a, b| a == b).map(|it| format!("{} {}", it.len(), it[0].words())).collect();
        let plural = if self.rows.len() == 1 { "" } else { "s" };
        format!("{} submission{plural}: {}", self.rows.len(), counts.join(", "))
    }
}

/// The result of a student who has no submission, and what more there is to say.
pub fn absence(maybe: &[String]) -> (&'static str, String) {
    match maybe {
        [] => ("nothing handed in", String::new()),
        _ => ("no certain submission", format!("{} may be theirs.", maybe.join(" or "))),
    }
}

impl<'a> Row<'a> {
    pub fn report(self) -> &'a Report {
        &self.outcome.report
    }

    pub fn is_starter(self) -> bool {
        self.outcome.fingerprint.as_ref().is_some_and(|it| it.is_starter())
    }

    /// The first check that failed and why, or else why none could be run.
    fn first_failure(self) -> Option<String> {
        let CheckResult { name, message, moment, .. } = self.outcome.first_failure()?;
        let text = if moment.is_some() { format!("{name}: {message}") } else { self.outcome.cause().into() };
        Some(super::report::excerpt(&text.split_whitespace().collect::<Vec<_>>().join(" "), 300))
    }
}

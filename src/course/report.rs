//! What grading says of one submission.

use serde::{Deserialize, Serialize};

use super::Assignment;
use super::check::Check;
use crate::vm::{Failure, FailureKind, Settings};

/// How a check or a submission fared. A submission has the latest in this list that any of its checks has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Wrong,
    /// It ran out of steps or output, or no thread could ever run again.
    Limit,
    CompileError,
    /// The files could not be read as a program.
    Unusable,
    /// It may be right, but needs something that Siphon does not have.
    OutsideSubset,
    /// No fault of the student's.
    SiphonFailed,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Wrong => "wrong",
            Self::Limit => "limit reached",
            Self::CompileError => "compile error",
            Self::Unusable => "unusable files",
            Self::OutsideSubset => "outside the subset",
            Self::SiphonFailed => "Siphon failed",
        }
    }
}

impl From<FailureKind> for Verdict {
    fn from(kind: FailureKind) -> Self {
        match kind {
            FailureKind::Usage => Self::Unusable,
            FailureKind::OutsideSubset => Self::OutsideSubset,
            FailureKind::Internal => Self::SiphonFailed,
            FailureKind::Limit => Self::Limit,
        }
    }
}

/// All that decides a run, besides the program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Scenario {
    pub settings: Settings,
    pub main: Option<String>,
    /// All of standard input, in one piece.
    pub input: String,
    pub arguments: Vec<String>,
}

/// Where to look to understand a check's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Moment {
    #[serde(flatten)]
    pub scenario: Scenario,
    /// The position of the most telling event in that run.
    pub event: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CheckResult {
    pub name: String,
    pub passed: bool,
    pub verdict: Verdict,
    pub hidden: bool,
    pub score: f64,
    pub max_score: f64,
    pub message: String,
    pub moment: Option<Moment>,
}

impl CheckResult {
    pub(super) fn new(check: &Check, verdict: Verdict, message: String, moment: Option<Moment>) -> Self {
        let (name, passed, hidden) = (check.name.clone(), verdict == Verdict::Passed, check.hidden);
        let score = if passed { check.points } else { 0.0 };
        Self { name, passed, verdict, hidden, score, max_score: check.points, message, moment }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Report {
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: f64,
    /// What concerns all the checks, such as javac's errors. Nothing that a hidden check's run did is in it.
    pub message: String,
    pub checks: Vec<CheckResult>,
}

impl Report {
    pub(super) fn new(message: String, checks: Vec<CheckResult>) -> Self {
        // Rounded, so that 0.1 and 0.2 points make 0.3.
        let total =
            |points: fn(&CheckResult) -> f64| (checks.iter().fold(0.0, |sum, it| sum + points(it)) * 1e6).round() / 1e6;
        let verdict = checks.iter().map(|check| check.verdict).max().unwrap_or(Verdict::Passed);
        Self { verdict, score: total(|it| it.score), max_score: total(|it| it.max_score), message, checks }
    }

    /// The report of a submission that could not be run at all.
    pub(super) fn not_run(assignment: &Assignment, verdict: Verdict, message: &str) -> Self {
        let failed = |check| CheckResult::new(check, verdict, format!("Not run: {}.", verdict.words()), None);
        Self { verdict, ..Self::new(excerpt(message.trim_end(), 4000), assignment.checks().map(failed).collect()) }
    }

    /// The report of a submission whose files could not be read, or whose grader failed.
    pub fn ungraded(assignment: &Assignment, failure: &Failure) -> Self {
        Self::not_run(assignment, failure.kind.into(), &failure.message)
    }
}

pub(super) const MAX_NOTES: usize = 8;

/// Notes about a submission's files, a line for each.
pub(super) fn listed_notes(notes: &[String]) -> String {
    let mut text: String = notes.iter().take(MAX_NOTES).map(|note| excerpt(note, 400) + "\n").collect();
    if notes.len() > MAX_NOTES {
        text += &format!("There are {} more notes like these.\n", notes.len() - MAX_NOTES);
    }
    text
}

/// At most `limit` characters of a text that a student controls.
pub(super) fn excerpt(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or(text.into(), |(end, _)| format!("{}...", &text[..end]))
}

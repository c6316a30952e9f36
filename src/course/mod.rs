//! Assignments that grade themselves.
//!
//! An [`Assignment`] is one TOML file and its starter files. A [`Grading`] lays a submission over the starter, compiles
//! it, runs it in a sandbox once for each distinct setting, and holds each check against what the run printed and
//! recorded. Runs are deterministic, so a [`Report`] is too: the workbench and `siphon grade` share this code, and a
//! student sees the very result that the lecturer will.

mod answers;
mod assignment;
mod check;
mod definition;
mod document;
mod formats;
mod frame_questions;
mod gradescope;
mod grading;
mod handout;
mod hidden;
mod judge;
mod methods;
mod report;
#[cfg(target_arch = "wasm32")]
pub(crate) mod shown;
mod sites;
mod student;
mod subject;
mod submission;
pub(crate) mod syllabus;
mod variants;

pub use assignment::Assignment;
pub use formats::Format;
pub(crate) use gradescope::autograder;
pub use grading::{Grader, Grading};
pub use report::{CheckResult, Moment, Report, Scenario, Verdict};
pub use submission::{read_submission, submission_zip};

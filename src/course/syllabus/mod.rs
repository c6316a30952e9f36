//! A course: a folder of lessons and assignments, and the `course.toml` that arranges them.
//!
//! A [`Course`] is read from its folder, and a [`Publisher`] makes of it the files that the workbench fetches. The course
//! that Siphon ships is such a folder too, so `serve`, `site` and Siphon's own build all go this one way. [`Checker`] runs
//! what the course claims. Whatever is wrong is a *mistake*: a line of text that starts with a file and a line number.

mod claims;
mod lesson;
mod outline;
mod oversights;
mod pattern;
mod proof;
mod publish;
mod reading;
mod step;

pub use claims::{Checker, Findings};
pub use outline::Contents;
pub use publish::{CONTENTS, COURSE_FILES, Publisher};
pub use reading::{ASSIGNMENTS, Course, OUTLINE};

//! The commands about a course's folder: `new`, `check`, and what `site` and `serve` do with one.

mod check;
mod edition;
mod new;

pub use check::Checking;
pub use edition::Edition;
pub use new::new;

use crate::course::syllabus::{CONTENTS, Contents};
use crate::host::{FileSystem, path};
use crate::vm::ProjectError;

pub const SITE: &str = "pkg/site";

/// The contents of the course that Siphon comes with. While that is being built, there are none.
fn shipped(files: &mut dyn FileSystem, package: &str) -> Contents {
    let json = files.read(&path::join(&path::join(package, SITE), CONTENTS)).unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_default()
}

/// A mistake as compilers print theirs, with whatever follows its first line set in.
fn spelt(mistake: &ProjectError) -> String {
    mistake.0.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n    ") + "\n"
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

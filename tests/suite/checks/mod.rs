//! Checks that say what the lecturer means: their conditions, hidden files, questions and variants.

mod conditions;
mod hidden;
mod questions;
mod variants;

use crate::course::{files, grade};
use siphon::course::{Assignment, CheckResult, Report};
use std::io::Read;

type Named<'a> = &'a [(&'a str, &'a str)];

const HEAD: &str = "version = 2\ntitle = 'T'\n";

fn read(toml: &str, starter: Named, hidden: Named) -> Result<Assignment, String> {
    Assignment::with_hidden("a.toml", (HEAD.to_owned() + toml).as_bytes(), files(starter), files(hidden))
        .map_err(|it| it.0)
}

/// A check for each line of `conditions`, which is also its name. A `;` parts the keys of one check.
fn checks(conditions: &[&str]) -> String {
    conditions.iter().map(|it| format!("[[check]]\nname = {it:?}\n{}\n", it.replace("; ", "\n"))).collect()
}

/// A `+` for each check that passed, and a `-` for each other.
fn marks(report: &Report) -> String {
    report.checks.iter().map(|check| if check.passed { '+' } else { '-' }).collect()
}

#[track_caller]
fn graded(assignment: &Assignment, submitted: Named, expected: &str) -> Report {
    let report = grade(assignment, files(submitted));
    let said: Vec<_> = report.checks.iter().map(|it| format!("{}\n    {}", it.name, it.message)).collect();
    assert_eq!(marks(&report), expected, "{}\n{}", report.message, said.join("\n"));
    report
}

#[track_caller]
fn says(check: &CheckResult, part: &str) {
    assert!(check.message.contains(part), "{}: {}", check.name, check.message);
}

/// The names and the text of all that a zip holds.
fn text_in(zip: &[u8]) -> String {
    let (mut zip, mut text) = (zip::ZipArchive::new(std::io::Cursor::new(zip)).unwrap(), String::new());
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        text += &entry.name().unwrap();
        entry.read_to_string(&mut text).unwrap();
    }
    text
}

fn handed_out(assignment: &Assignment) -> Assignment {
    let handout = Assignment::open("handout.zip", &assignment.handout()).unwrap();
    assert_eq!(text_in(&handout.handout()), text_in(&assignment.handout()), "the page knows a handout by its bytes");
    handout
}

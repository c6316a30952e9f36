//! Gradescope's `results.json`, and the zip that it builds an autograder from. That carries Siphon itself, so a
//! course's grades never change with a new release.

use serde_json::{Value, json};

use super::formats::printable;
use super::gradebook::{Outcome, budgeted};
use super::{Assignment, CheckResult};
use crate::host::path;
use crate::vm::project::archive::{self, Entries};

/// When students see the hidden checks. The names are Gradescope's.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Visibility {
    Hidden,
    #[value(alias = "after-due-date")]
    AfterDueDate,
    #[value(alias = "after-published")]
    AfterPublished,
    Visible,
}

impl Visibility {
    fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).map_or(String::new(), |value| value.get_name().into())
    }
}

/// `siphon` is the files of the npm package that the command line needs.
pub fn autograder(assignment: &Assignment, siphon: Entries, visibility: Visibility) -> Vec<u8> {
    let script = include_str!("gradescope/run_autograder")
        .replace("--visibility hidden", &format!("--visibility {}", visibility.name()));
    let mut entries = Entries::from([
        ("setup.sh".into(), include_bytes!("gradescope/setup.sh").into()),
        ("run_autograder".into(), script.into()),
        ("LICENCES.txt".into(), include_bytes!("gradescope/LICENCES.txt").into()),
    ]);
    for (folder, files) in [("assignment", assignment.entries()), ("siphon", siphon)] {
        entries.extend(files.into_iter().map(|(name, bytes)| (path::join(folder, &name), bytes)));
    }
    archive::pack(&entries)
}

fn test(check: &CheckResult, visibility: Visibility) -> Value {
    json!({
        "name": check.name,
        "name_format": "text",
        "score": check.score,
        "max_score": check.max_score,
        "status": if check.passed { "passed" } else { "failed" },
        "output": printable(&check.message),
        "visibility": visibility.name(),
        "extra_data": { "verdict": check.verdict },
    })
}

fn without_points(check: &CheckResult) -> Value {
    let mut test = test(check, Visibility::Visible);
    test.as_object_mut().into_iter().for_each(|keys| keys.retain(|key, _| !key.ends_with("score")));
    test
}

pub(super) fn results(assignment: &Assignment, outcome: &Outcome, visibility: Visibility) -> String {
    let report = &outcome.report;
    // Students can hand in again and again. If what they read told of a hidden check, they could ask it questions.
    let (mut tests, mut shown) = (Vec::new(), None);
    for (index, (check, result)) in assignment.checks().zip(&report.checks).enumerate() {
        if check.hidden {
            tests.push(test(result, visibility));
        } else if !check.needs_hidden || visibility == Visibility::Visible {
            tests.push(test(result, Visibility::Visible));
            shown = shown.max(Some(result.verdict));
        } else {
            // So they see how it fares as the workbench shows it, and its points are as hidden as what they depend on.
            let own = outcome.without_hidden.get(index).or(result.moment.is_none().then_some(result));
            tests.extend(own.map(without_points));
            tests.push(test(&CheckResult { name: format!("{} (points)", result.name), ..result.clone() }, visibility));
            shown = shown.max(own.map(|own| own.verdict));
        }
    }
    let heading = shown.map_or(String::new(), |verdict| format!("Visible checks: {}.\n", verdict.words()));
    let mut results = json!({
        "score": report.score,
        "output": (heading + &printable(&report.message)).trim_end(),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": { "verdict": report.verdict },
        "tests": tests,
    });
    if let Some(entries) = leaderboard(assignment, outcome, visibility) {
        results["leaderboard"] = entries.into();
    }
    format!("{results:#}\n")
}

/// A column for each budget that students may see. A program that does nothing costs least, so a submission has a place
/// only if it passes that check, with all that it needs, and every visible check of its output.
fn leaderboard(assignment: &Assignment, outcome: &Outcome, visibility: Visibility) -> Option<Vec<Value>> {
    let mut columns = budgeted(assignment);
    columns.retain(|column| !column.check.hidden || visibility == Visibility::Visible);
    let results = &outcome.report.checks;
    let is_right = assignment.checks().zip(results).all(|(check, result)| {
        result.passed
            || check.hidden
            || check.output.is_none() && check.output_contains.is_none() && !check.output_as_starter
    });
    let earned = columns.iter().filter(|column| is_right && results.get(column.index).is_some_and(|it| it.passed));
    let entries =
        earned.filter_map(|it| Some(json!({ "name": it.heading(), "value": it.of(outcome)?, "order": "asc" })));
    (!columns.is_empty()).then(|| entries.collect())
}

//! Reports, for people and for other programs. Names and output are students' text, and stay text in each form.

use serde_json::json;

use super::{Assignment, CheckResult, Report, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A summary to read
    Text,
    /// Gradescope's results.json
    Gradescope,
    /// JUnit XML, for CI
    Junit,
    /// A gradebook, with a row for each submission
    Csv,
}

/// Each submission's name and report.
type Results<'a> = [(&'a str, &'a Report)];

impl Format {
    /// Gradescope's form holds one submission, so give it one at a time.
    pub fn render(self, assignment: &Assignment, results: &Results) -> String {
        match self {
            Self::Text => text(assignment, results),
            Self::Gradescope => results.iter().map(|(_, report)| gradescope(report)).collect(),
            Self::Junit => junit(assignment, results),
            Self::Csv => csv(assignment, results),
        }
    }
}

/// Spells out control characters: they could redraw a terminal, and XML has no way to hold most of them.
fn printable(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() && !"\n\t".contains(c) || "\u{202e}\u{fffe}\u{ffff}".contains(c);
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

fn text(assignment: &Assignment, results: &Results) -> String {
    let indented =
        |text: &str, width| printable(text).lines().map(|line| format!("{:width$}| {line}\n", "")).collect::<String>();
    let mut out = one_line(&assignment.title) + "\n";
    for (name, report) in results {
        out += &format!("\n{}: {}/{}, {}\n", one_line(name), report.score, report.max_score, report.verdict.words());
        out += &indented(&report.message, 2);
        for check in report.checks.iter().filter(|check| check.moment.is_some()) {
            let (mark, hidden) =
                (if check.passed { "pass" } else { "FAIL" }, if check.hidden { ", hidden" } else { "" });
            out += &format!("  {mark}  {} ({}/{}{hidden})\n", one_line(&check.name), check.score, check.max_score);
            out += &indented(if check.passed { "" } else { &check.message }, 8);
        }
    }
    if results.len() > 1 {
        let mut verdicts: Vec<Verdict> = results.iter().map(|(_, report)| report.verdict).collect();
        verdicts.sort();
        let counts: Vec<String> =
            verdicts.chunk_by(|a, b| a == b).map(|it| format!("{} {}", it.len(), it[0].words())).collect();
        out += &format!("\n{} submissions: {}\n", results.len(), counts.join(", "));
    }
    out
}

fn gradescope(report: &Report) -> String {
    let test = |check: &CheckResult| {
        json!({
            "name": check.name,
            "name_format": "text",
            "score": check.score,
            "max_score": check.max_score,
            "status": if check.passed { "passed" } else { "failed" },
            "output": printable(&check.message),
            "visibility": if check.hidden { "hidden" } else { "visible" },
            "extra_data": { "verdict": check.verdict },
        })
    };
    // Students read `output`. If a hidden check's verdict showed there, they could ask it questions.
    let shown = report.checks.iter().filter(|check| !check.hidden).map(|check| check.verdict).max();
    let heading = shown.map_or(String::new(), |verdict| format!("Visible checks: {}.\n", verdict.words()));
    let results = json!({
        "score": report.score,
        "output": (heading + &printable(&report.message)).trim_end(),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": { "verdict": report.verdict },
        "tests": report.checks.iter().map(test).collect::<Vec<_>>(),
    });
    format!("{results:#}\n")
}

fn xml(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn junit(assignment: &Assignment, results: &Results) -> String {
    // A failure is the student's; an error is a result that a person should look at.
    let element = |check: &CheckResult| match check.verdict {
        Verdict::Passed => None,
        Verdict::OutsideSubset | Verdict::SiphonFailed => Some("error"),
        _ => Some("failure"),
    };
    let mut out =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\">\n", xml(&assignment.title));
    for (name, report) in results {
        let count = |wanted| report.checks.iter().filter(|check| element(check) == Some(wanted)).count();
        let (name, tests, failures, errors) =
            (xml(&one_line(name)), report.checks.len(), count("failure"), count("error"));
        out +=
            &format!("  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\">\n");
        for check in &report.checks {
            out += &format!("    <testcase classname=\"{name}\" name=\"{}\"", xml(&check.name));
            let (words, detail) =
                (check.verdict.words(), xml([&*check.message, &report.message].join("\n").trim_end()));
            out += &element(check).map_or("/>\n".into(), |tag| {
                format!(">\n      <{tag} type=\"{words}\" message=\"{words}\">{detail}</{tag}>\n    </testcase>\n")
            });
        }
        out += "  </testsuite>\n";
    }
    out + "</testsuites>\n"
}

/// A text cell. A spreadsheet would run one that starts like a formula, quoted or not, unless an apostrophe leads.
fn cell(text: &str) -> String {
    let text = one_line(text);
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with('\t') { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

fn csv(assignment: &Assignment, results: &Results) -> String {
    let names = ["submission", "result", "score", "max_score"].map(String::from);
    let mut rows =
        vec![names.into_iter().chain(assignment.checks().map(|check| cell(&check.name))).collect::<Vec<_>>()];
    for (name, report) in results {
        let numbers = [report.score, report.max_score].into_iter().chain(report.checks.iter().map(|check| check.score));
        rows.push(
            [cell(name), report.verdict.words().into()].into_iter().chain(numbers.map(|it| it.to_string())).collect(),
        );
    }
    rows.iter().map(|row| row.join(",") + "\r\n").collect()
}

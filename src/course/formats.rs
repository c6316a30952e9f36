//! Reports, for people and for other programs. Names and output are students' text, and stay text in each form.

use super::gradebook::{Gradebook, Outcome, Row, Student, Submission, absence};
use super::gradescope::{self, Visibility};
use super::{Assignment, CheckResult, Report, Verdict};
use crate::host::path;

/// Without it, Excel takes a CSV file to be in the system's code page.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A summary to read
    Text,
    /// Gradescope's results.json
    Gradescope,
    /// JUnit XML, for CI
    Junit,
    /// Points, with a row for each submission
    Csv,
}

/// Each submission's name and report.
type Results<'a> = [(&'a str, &'a Report)];

impl Format {
    /// Gradescope's form holds one submission, so give it one at a time.
    pub fn render(self, assignment: &Assignment, results: &Results) -> String {
        let owned: Vec<(Submission, Outcome)> =
            results.iter().map(|&(name, report)| (Submission::called(name), report.clone().into())).collect();
        let rows = owned.iter().map(|(submission, outcome)| Row { submission, outcome }).collect();
        self.of(&Gradebook { assignment, rows, absent: &[] }, Visibility::Hidden)
    }

    pub(crate) fn of(self, book: &Gradebook, visibility: Visibility) -> String {
        match self {
            Self::Text => text(book),
            Self::Gradescope => {
                book.rows.iter().map(|row| gradescope::results(book.assignment, row.outcome, visibility)).collect()
            }
            Self::Junit => junit(book),
            Self::Csv => csv(book),
        }
    }
}

/// Spells out control characters: they could redraw a terminal, and XML has no way to hold most of them.
pub(super) fn printable(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() && !"\n\t".contains(c) || "\u{202e}\u{fffe}\u{ffff}".contains(c);
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// What the report says of a submission before its checks.
fn about(book: &Gradebook, row: Row) -> Vec<String> {
    let (who, others) = (row.submission.each(Student::label), book.identical_to(row));
    // A student who is known only by the name of their folder has been named already.
    let is_news = !who.is_empty() && who != path::file_name(&row.submission.name);
    let mut lines = Vec::from_iter(is_news.then(|| format!("Student: {who}")));
    lines.extend(row.submission.doubts.iter().cloned());
    lines.extend((!others.is_empty()).then(|| format!("Identical to {}", others.join(", "))));
    lines
}

fn text(book: &Gradebook) -> String {
    let indented =
        |text: &str, width| printable(text).lines().map(|line| format!("{:width$}| {line}\n", "")).collect::<String>();
    let mut out = one_line(&book.assignment.title) + "\n";
    for &row in &book.rows {
        let (name, report) = (one_line(&row.submission.name), row.report());
        out += &format!("\n{name}: {}/{}, {}\n", report.score, report.max_score, report.verdict.words());
        out.extend(about(book, row).iter().map(|line| format!("  {}\n", one_line(line))));
        out += &indented(&report.message, 2);
        for check in report.checks.iter().filter(|check| check.moment.is_some()) {
            let (mark, hidden) =
                (if check.passed { "pass" } else { "FAIL" }, if check.hidden { ", hidden" } else { "" });
            out += &format!("  {mark}  {} ({}/{}{hidden})\n", one_line(&check.name), check.score, check.max_score);
            out += &indented(if check.passed { "" } else { &check.message }, 8);
        }
    }
    if book.rows.len() + book.absent.len() > 1 {
        out += &format!("\n{}\n", book.summary());
    }
    out.extend(book.absent.iter().map(|(student, maybe)| absence_line(student, maybe) + "\n"));
    out
}

fn absence_line(student: &Student, maybe: &[String]) -> String {
    let (result, note) = absence(maybe);
    one_line(format!("{}: {result}. {note}", student.label()).trim_end())
}

/// What a lecturer should know of a class's names before relying on its grades.
pub fn doubts(submissions: &[Submission], absent: &[(Student, Vec<String>)]) -> Vec<String> {
    let doubts =
        submissions.iter().flat_map(|it| it.doubts.iter().map(|doubt| one_line(&format!("{}: {doubt}", it.name))));
    doubts.chain(absent.iter().map(|(student, maybe)| absence_line(student, maybe))).collect()
}

/// Text for XML or HTML.
pub(super) fn markup(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// As Ant's schema has it. That asks for a date and for times, which are zero so that grading again gives the same bytes.
fn junit(book: &Gradebook) -> String {
    // A failure is the student's; an error is a result that a person should look at.
    let element = |check: &CheckResult| match check.verdict {
        Verdict::Passed => None,
        Verdict::OutsideSubset | Verdict::SiphonFailed => Some("error"),
        _ => Some("failure"),
    };
    let attribute = |text: &str| markup(&one_line(text));
    let mut out = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for (id, &row) in book.rows.iter().enumerate() {
        let (submission, report) = (row.submission, row.report());
        let count = |wanted| report.checks.iter().filter(|check| element(check) == Some(wanted)).count();
        let name = attribute(if submission.name.trim().is_empty() { "unnamed" } else { &submission.name });
        out += &format!(
            "  <testsuite name=\"{name}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" package=\"{}\" id=\"{id}\" \
             timestamp=\"1970-01-01T00:00:00\" hostname=\"localhost\" time=\"0\">\n    <properties>\n",
            report.checks.len(),
            count("failure"),
            count("error"),
            attribute(&book.assignment.title),
        );
        let properties = [
            ("student", submission.each(Student::label)),
            ("score", report.score.to_string()),
            ("max_score", report.max_score.to_string()),
            ("identical_to", book.identical_to(row).join("; ")),
        ];
        for (name, value) in properties.iter().filter(|(_, value)| !value.is_empty()) {
            out += &format!("      <property name=\"{name}\" value=\"{}\"/>\n", attribute(value));
        }
        out += "    </properties>\n";
        for check in &report.checks {
            out += &format!("    <testcase classname=\"{name}\" name=\"{}\" time=\"0\"", markup(&check.name));
            let (words, detail) =
                (check.verdict.words(), markup([&*check.message, &report.message].join("\n").trim_end()));
            out += &element(check).map_or("/>\n".into(), |tag| {
                format!(">\n      <{tag} type=\"{words}\" message=\"{words}\">{detail}</{tag}>\n    </testcase>\n")
            });
        }
        out +=
            &format!("    <system-out>{}</system-out>\n    <system-err/>\n  </testsuite>\n", markup(&report.message));
    }
    out + "</testsuites>\n"
}

/// A text cell. A spreadsheet would run one that starts like a formula, quoted or not, unless an apostrophe leads.
pub(super) fn cell(text: &str) -> String {
    let text = one_line(text);
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with('\t') { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

fn csv(book: &Gradebook) -> String {
    let names = ["submission", "result", "score", "max_score"].map(String::from);
    let mut rows =
        vec![names.into_iter().chain(book.assignment.checks().map(|check| cell(&check.name))).collect::<Vec<_>>()];
    for (name, report) in book.rows.iter().map(|row| (&row.submission.name, row.report())) {
        let numbers = [report.score, report.max_score].into_iter().chain(report.checks.iter().map(|check| check.score));
        rows.push(
            [cell(name), report.verdict.words().into()].into_iter().chain(numbers.map(|it| it.to_string())).collect(),
        );
    }
    rows.iter().map(|row| row.join(",") + "\r\n").collect()
}

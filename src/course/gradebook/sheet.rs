//! The gradebook as a CSV file for a spreadsheet.

use super::student::composed;
use super::{Gradebook, Row, Student, absence};
use crate::course::formats::{BYTE_ORDER_MARK, cell};

/// A spreadsheet drops a number's first zeros, and rounds a long one. All of them show this formula as its digits.
fn id_cell(id: &str) -> String {
    let is_changed = id.starts_with('0') || id.len() > 11;
    if is_changed && id.bytes().all(|byte| byte.is_ascii_digit()) { format!("\"=\"\"{id}\"\"\"") } else { text(id) }
}

fn text(text: &str) -> String {
    if text.is_empty() { String::new() } else { cell(&composed(text)) }
}

fn person(student: &Student) -> [String; 3] {
    [text(student.short_label()), id_cell(&student.id), text(&student.email)]
}

impl Gradebook<'_> {
    /// A row for each student of each submission, and then for each who has none.
    pub fn sheet(&self) -> String {
        let mut headings =
            ["student", "id", "email", "submission", "result", "score", "max_score"].map(String::from).to_vec();
        headings.extend(self.assignment.checks().map(|check| text(&check.name)));
        headings.extend(self.quantities().iter().map(|quantity| text(&quantity.heading())));
        headings.extend(["first_failure", "identical_to", "notes"].map(String::from));
        let width = headings.len();
        let mut lines = vec![headings];
        for &row in &self.rows {
            let cells = self.cells(row);
            lines.extend(row.submission.students.iter().map(|student| [&person(student)[..], &cells].concat()));
        }
        for (student, maybe) in self.absent {
            let (result, note) = absence(maybe);
            let mut cells = [&person(student)[..], &[String::new(), result.into()]].concat();
            cells.resize(width - 1, String::new());
            cells.push(text(&note));
            lines.push(cells);
        }
        lines.iter().fold(BYTE_ORDER_MARK.into(), |out, cells| out + &cells.join(",") + "\r\n")
    }

    fn cells(&self, row: Row) -> Vec<String> {
        let report = row.report();
        let mut cells = vec![text(&row.submission.name), report.verdict.words().into()];
        let points = [report.score, report.max_score].into_iter().chain(report.checks.iter().map(|check| check.score));
        cells.extend(points.map(|points| points.to_string()));
        cells.extend(self.quantities().iter().map(|it| it.of(row.outcome).map_or(String::new(), |it| it.to_string())));
        cells.push(text(&row.first_failure().unwrap_or_default()));
        cells.push(text(&if row.is_starter() { "the starter".into() } else { self.identical_to(row).join("; ") }));
        // Where nothing was run, the message ends in the first failure.
        let was_run = report.checks.iter().find(|check| !check.passed).is_none_or(|check| check.moment.is_some());
        let said = report.message.strip_suffix(if was_run { "" } else { row.outcome.cause() }).unwrap_or_default();
        let notes: Vec<&str> = row.submission.doubts.iter().map(String::as_str).chain(said.lines()).collect();
        cells.push(text(&notes.join(" ")));
        cells
    }
}

//! A comparison in columns, for a terminal.

use super::comparison::{Agreement, CallVerdict, CodePair, HotSpotComparison};
use std::fmt;

/// A cell that is longer pushes the rest of its own line along, and no other.
const WIDEST_COLUMN: usize = 64;
const ABSENT: &str = "-";

struct Line {
    mark: char,
    cells: [String; 3],
}

impl Line {
    fn new(agreement: Agreement, subject: String, sides: [Option<String>; 2]) -> Self {
        let mark = match agreement {
            Agreement::Same => ' ',
            Agreement::Alike => '~',
            Agreement::Differs => '!',
            Agreement::OneSided if sides[0].is_some() => '<',
            Agreement::OneSided => '>',
        };
        let [ours, theirs] = sides.map(|side| side.unwrap_or(ABSENT.into()));
        Self { mark, cells: [subject, ours, theirs] }
    }

    fn alone(text: String) -> Self {
        Self { mark: ' ', cells: [text, String::new(), String::new()] }
    }

    fn heading(title: &str) -> Self {
        Self { mark: ' ', cells: [title, "Siphon", "HotSpot"].map(Into::into) }
    }
}

fn with_line(subject: String, line: Option<u32>) -> String {
    line.map_or(subject.clone(), |line| format!("{subject} (line {line})"))
}

fn add_compilation(lines: &mut Vec<Line>, pair: &CodePair) {
    let agreement = if pair.sides.iter().all(Option::is_some) { Agreement::Same } else { Agreement::OneSided };
    lines.push(Line::new(agreement, pair.label.clone(), pair.sides.clone()));
    let told = |it: &CallVerdict| format!("{}{}", if it.inlined { "" } else { "no: " }, it.message);
    for row in pair.calls.iter().filter(|row| !row.is_routine) {
        let subject = format!("{}@ {} {}", "  ".repeat(row.depth as usize), row.bci, row.callee);
        lines.push(Line::new(
            row.agreement,
            with_line(subject, row.line),
            row.sides.each_ref().map(|it| it.as_ref().map(told)),
        ));
    }
    match pair.calls.iter().filter(|row| row.is_routine).count() {
        0 => {}
        routine => lines.push(Line::alone(format!("  and {routine} more inside the class library"))),
    }
}

impl fmt::Display for HotSpotComparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = Vec::new();
        if !self.compilations.is_empty() {
            lines.push(Line::heading("INLINING"));
            self.compilations.iter().for_each(|pair| add_compilation(&mut lines, pair));
            lines.push(Line::alone(String::new()));
        }
        if !self.traps.is_empty() {
            lines.push(Line::heading("TRAPS"));
            for row in &self.traps {
                lines.push(Line::new(row.agreement, with_line(row.chain.join(" > "), row.line), row.sides.clone()));
            }
            lines.push(Line::alone(String::new()));
        }
        let width = |column: usize| {
            let lengths = lines.iter().map(|line| line.cells[column].chars().count());
            lengths.max().unwrap_or(0).min(WIDEST_COLUMN)
        };
        let (first, second) = (width(0), width(1));
        for Line { mark, cells: [subject, ours, theirs] } in &lines {
            // Names come from the program and from the log, and must not be able to steer the terminal.
            let line = format!("{mark} {subject:first$}  {ours:second$}  {theirs}").replace(char::is_control, "?");
            writeln!(f, "{}", line.trim_end())?;
        }
        if lines.iter().any(|line| line.mark != ' ') {
            writeln!(f, "! different   ~ nearly the same   < only Siphon   > only HotSpot")?;
        }
        self.summary
            .iter()
            .chain(&self.notes)
            .try_for_each(|text| writeln!(f, "{}", text.replace(char::is_control, "?")))
    }
}

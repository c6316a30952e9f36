//! The gradebook as one page, which has no script and fetches nothing.

use super::link::Link;
use super::student::composed;
use super::{Gradebook, Row, Student, absence};
use crate::course::formats::markup;

const STYLE: &str = "body{font:1rem/1.45 system-ui,sans-serif;max-width:75rem;margin:auto;padding:1rem}\
    table{border-collapse:collapse;width:100%}th,td{text-align:left;vertical-align:top;padding:.3rem .6rem;\
    border-bottom:1px solid #8886;overflow-wrap:break-word}.number{text-align:right}section{margin-top:2.5rem}\
    .wide{overflow-x:auto}h2{margin-bottom:0}pre{white-space:pre-wrap;overflow-wrap:anywhere;margin:.2rem 0}\
    section td:first-child{width:30%}section td.number{width:4rem}\
    .pass{color:light-dark(#146c2e,#7fd894)}.fail{color:light-dark(#b3261e,#ff9d94)}";

fn text(text: &str) -> String {
    markup(&composed(text))
}

fn result(passed: bool, words: &str) -> String {
    format!("<b class=\"{}\">{words}</b>", if passed { "pass" } else { "fail" })
}

impl Gradebook<'_> {
    /// `site` is the address of the workbench in which links open.
    pub fn html(&self, site: &str) -> String {
        let (title, address) = (text(&self.assignment.title), markup(site));
        let mut out = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta name=\"color-scheme\" content=\"light dark\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}: grades</title>\n<style>{STYLE}</style>\n<main>\n<h1>{title}</h1>\n<p>{}.</p>\n\
             <p>A failure's link opens its run in the workbench at <a href=\"{address}\">{address}</a>{}. \
             This report and its links hold students' work and the hidden checks, so do not hand them out.</p>\n",
            self.summary(),
            if site.contains("//localhost:") { ", which <code>siphon serve</code> starts" } else { "" },
        );
        out += &self.overview();
        for (number, &row) in (1..).zip(&self.rows) {
            out += &self.section(number, row, &address);
        }
        out + "</main>\n</html>\n"
    }

    /// What a lecturer should look into.
    fn flags(&self, row: Row) -> Vec<String> {
        let (mut flags, others) = (row.submission.doubts.clone(), self.identical_to(row));
        flags.extend((!others.is_empty()).then(|| format!("Identical to {}.", others.join(", "))));
        flags.extend(row.is_starter().then(|| "It does not change the starter.".into()));
        flags.extend(
            row.outcome
                .refused_claim
                .iter()
                .map(|id| format!("It says that it was done for {id}, not for this student.")),
        );
        flags
    }

    fn overview(&self) -> String {
        let quantities = self.quantities();
        let mut out = String::from(
            "<div class=\"wide\" tabindex=\"0\"><table>\n<tr><th>Student<th>Result<th class=\"number\">Score",
        );
        out.extend(quantities.iter().map(|it| format!("<th class=\"number\">{}", text(&it.heading()))));
        out += "<th>First failure<th>Notes\n";
        for (number, &row) in (1..).zip(&self.rows) {
            let (report, who) = (row.report(), text(&row.submission.each(Student::label)));
            let failure = row.outcome.first_failure();
            let verdict = result(failure.is_none(), report.verdict.words());
            out += &format!("<tr><td><a href=\"#s{number}\">{who}</a><td>{verdict}");
            out += &format!("<td class=\"number\">{}/{}", report.score, report.max_score);
            for value in quantities.iter().map(|it| it.of(row.outcome)) {
                out += &format!("<td class=\"number\">{}", value.map_or(String::new(), |it| it.to_string()));
            }
            let failure =
                failure.map_or("", |it| if it.moment.is_some() { &it.name } else { "The program was not run." });
            out += &format!("<td>{}<td>{}\n", text(failure), text(&self.flags(row).join(" ")));
        }
        for (student, maybe) in self.absent {
            let ((words, note), gap) = (absence(maybe), quantities.len() + 3);
            out += &format!("<tr><td>{}<td colspan=\"{gap}\">{words}<td>{}\n", text(&student.label()), text(&note));
        }
        out + "</table></div>\n"
    }

    fn section(&self, number: usize, row: Row, address: &str) -> String {
        let report = row.report();
        let link = |index: usize| match row.outcome.links.get(index) {
            Some(Link::To { fragment, has_moment }) => {
                let words = if *has_moment { "Show the moment" } else { "Open the program" };
                format!("<a href=\"{address}{fragment}\" target=\"_blank\" rel=\"noreferrer\">{words}</a>")
            }
            Some(Link::TooLarge) => "There is no link, since the program is too large for one.".into(),
            Some(Link::None) | None => String::new(),
        };
        let mut out = format!(
            "<section id=\"s{number}\">\n<h2>{}: {}/{}, {}</h2>\n<p><code>{}</code> {}</p>\n",
            text(&row.submission.each(Student::label)),
            report.score,
            report.max_score,
            report.verdict.words(),
            text(&row.submission.name),
            text(&self.flags(row).join(" ")),
        );
        if !report.message.is_empty() {
            out += &format!("<pre>{}</pre>\n", markup(&report.message));
        }
        if report.checks.iter().all(|check| check.moment.is_none()) {
            return out + &format!("<p>{}</p>\n</section>\n", link(0));
        }
        out += "<table>\n<tr><th>Check<th class=\"number\">Points<th>Finding\n";
        for (index, check) in report.checks.iter().enumerate() {
            out += &format!(
                "<tr><td>{} {}{}<td class=\"number\">{}/{}<td><pre>{}</pre>{}\n",
                result(check.passed, if check.passed { "pass" } else { "FAIL" }),
                text(&check.name),
                if check.hidden { " (hidden)" } else { "" },
                check.score,
                check.max_score,
                markup(&check.message),
                link(index),
            );
        }
        out + "</table>\n</section>\n"
    }
}

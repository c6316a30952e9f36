//! Showing that an assignment can be done and has to be: its starter fails, its solution passes, and no shortcut pays.

use super::claims::{Checker, Findings};
use super::oversights::unfilled_name;
use super::reading::Exercise;
use crate::course::document::Document;
use crate::course::grading::Graded;
use crate::course::{Assignment, Report, Verdict};
use crate::host::{FileKind, Host, path};
use crate::vm::ProjectError;
use crate::vm::project::archive::{Allowance, Entries};
use crate::vm::project::gather::read_folder;

const SOLUTION: &str = "solution";
/// Each folder in it is a submission that avoids the work.
const SHORTCUTS: &str = "shortcuts";

/// One assignment being tried.
struct Trial<'a> {
    checker: &'a mut Checker,
    host: &'a mut dyn Host,
    folder: &'a str,
    document: Document,
    findings: Findings,
}

impl Checker {
    pub fn assignment(&mut self, exercise: &Exercise, host: &mut dyn Host) -> Findings {
        let (Exercise { folder, assignment, .. }, mistakes) = (exercise, exercise.oversights(host.files()));
        let document = assignment.written.clone();
        let warnings = assignment.warnings().map(|warning| document.mistake("version", warning)).collect();
        let mut trial = Trial {
            checker: self,
            host,
            folder,
            document,
            findings: Findings { mistakes, warnings, ..Findings::default() },
        };
        if let Err(mistake) = trial.run(assignment) {
            trial.findings.mistakes.push(mistake);
        }
        trial.findings
    }
}

fn points(report: &Report) -> String {
    format!("{}/{}", report.score, report.max_score)
}

impl Trial<'_> {
    /// With variants, the solution is tried on every row, since each may hold answers. The rest is tried on two students.
    fn run(&mut self, assignment: &Assignment) -> Result<(), ProjectError> {
        if !assignment.has_variants() {
            return self.try_all(assignment);
        }
        let students = assignment.sample_students();
        for (index, student) in students.iter().enumerate() {
            let own = assignment.for_student(student)?;
            if let Some(name) = unfilled_name(&own) {
                let cause = format!("{{{{{name}}}}} is left as it is, since [variant] has no such name");
                self.findings.warnings.extend((index == 0).then(|| self.document.mistake("variant", cause)));
            }
            let outcome = if index < 2 { self.try_all(&own) } else { self.solution(&own).map(drop) };
            self.findings.warnings.dedup();
            if outcome.is_err() || !self.findings.mistakes.is_empty() {
                self.findings.summary = format!("the variant of {student}");
                return outcome;
            }
        }
        self.findings.summary += &format!(", {} variants", students.len());
        Ok(())
    }

    fn try_all(&mut self, assignment: &Assignment) -> Result<(), ProjectError> {
        let mut scores = vec![self.starter(assignment), self.solution(assignment)?];
        let folder = path::join(self.folder, SHORTCUTS);
        let mut names = self.host.files().list(&folder).unwrap_or_default();
        names.retain(|name| {
            self.host.files().metadata(&path::join(&folder, name), true).is_ok_and(|it| it.kind == FileKind::Directory)
        });
        names.sort();
        for name in names {
            scores.push(self.shortcut(assignment, &name)?);
        }
        self.findings.summary = scores.join(", ");
        Ok(())
    }

    fn grade(&mut self, assignment: &Assignment, folder: &str) -> Result<(Entries, Graded), ProjectError> {
        let files = read_folder(self.host.files(), &path::join(self.folder, folder), &mut Allowance::default())?;
        let files = assignment.fill_in(files);
        let graded = self.checker.grader.grade_and_measure(assignment, files.clone(), self.host);
        Ok((files, graded))
    }

    fn starter(&mut self, assignment: &Assignment) -> String {
        let report = self.checker.grader.grade(assignment, Entries::new(), self.host);
        if report.verdict == Verdict::Passed {
            self.findings.mistakes.push(self.document.mistake("check.0", "the starter passes every check"));
        } else if report.verdict > Verdict::CompileError {
            self.findings.mistakes.push(self.not_run(&report, "starter", &Entries::new()));
        } else if report.verdict == Verdict::CompileError {
            self.findings.warnings.push(self.not_run(&report, "starter", &Entries::new()));
        } else if report.checks.iter().any(|it| !it.hidden) && report.checks.iter().all(|it| it.passed || it.hidden) {
            let cause = "the starter passes every visible check, so students will think that it is finished";
            self.findings.warnings.push(self.document.mistake("check.0", cause));
        }
        format!("starter {}", points(&report))
    }

    fn solution(&mut self, assignment: &Assignment) -> Result<String, ProjectError> {
        if self.host.files().metadata(&path::join(self.folder, SOLUTION), true).is_err() {
            return Err(self.document.mistake("", "there is no solution/ beside it to show that it can be done"));
        }
        let (files, graded) = self.grade(assignment, SOLUTION)?;
        let report = &graded.report;
        if report.verdict != Verdict::Passed && report.checks.iter().all(|check| check.moment.is_none()) {
            return Err(self.not_run(report, SOLUTION, &files));
        }
        for index in graded.own_failures() {
            let check = &report.checks[index];
            let cause = format!("the solution fails {:?}\n{}\n{}", check.name, check.message, report.message);
            self.findings.mistakes.push(self.document.mistake(&format!("check.{index}"), cause));
        }
        Ok(format!("solution {}", points(report)))
    }

    fn shortcut(&mut self, assignment: &Assignment, name: &str) -> Result<String, ProjectError> {
        let folder = path::join(SHORTCUTS, name);
        let (files, Graded { report, .. }) = self.grade(assignment, &folder)?;
        if report.checks.iter().all(|check| check.moment.is_none()) {
            // One that does not even run would show nothing about the checks.
            self.findings.mistakes.push(self.not_run(&report, &folder, &files));
        } else if 2.0 * report.score >= report.max_score {
            let passed = report.checks.iter().enumerate().filter(|(_, check)| check.passed);
            let (index, _) = passed.clone().max_by(|a, b| a.1.score.total_cmp(&b.1.score)).unzip();
            let names: Vec<&String> = passed.map(|(_, check)| &check.name).collect();
            let cause =
                format!("{folder} earns {}, and should earn less than half. It passes {names:?}", points(&report));
            self.findings.mistakes.push(self.document.mistake(&format!("check.{}", index.unwrap_or(0)), cause));
        }
        Ok(format!("{name} {}", points(&report)))
    }

    /// The report names a file as the student knows it. Here it gets its folder, so that an editor can open it.
    fn not_run(&self, report: &Report, folder: &str, own: &Entries) -> ProjectError {
        let place = |line: &str| {
            let (file, _) = line.split_once(':').filter(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()))?;
            Some(path::join(&path::join(self.folder, if own.contains_key(file) { folder } else { "starter" }), line))
        };
        let lines: Vec<&str> = report.message.lines().collect();
        match lines.iter().position(|line| place(line).is_some()) {
            Some(first) => {
                let placed = lines[first..].iter().map(|line| place(line).unwrap_or(line.to_string()));
                ProjectError(placed.collect::<Vec<_>>().join("\n"))
            }
            None => {
                let why = report.checks.iter().find(|check| check.verdict == report.verdict && check.moment.is_some());
                let why = why.map_or(&report.message, |check| &check.message);
                self.document.mistake("", format!("{folder}/ cannot be graded ({})\n{why}", report.verdict.words()))
            }
        }
    }
}

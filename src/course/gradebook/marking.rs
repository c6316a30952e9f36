//! Grading one submission of a class.

use serde::{Deserialize, Serialize};

use super::class::Submission;
use super::fingerprint::Fingerprint;
use super::link::Link;
use super::student::Student;
use crate::course::grading::Graded;
use crate::course::judge::Measures;
use crate::course::report::{excerpt, listed_notes};
use crate::course::student::ID_FILE;
use crate::course::{Assignment, CheckResult, Grader, Report};
use crate::host::Host;
use crate::vm::project::archive::Entries;
use crate::vm::{Project, ProjectError, Source};

/// All that is kept of one submission.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub report: Report,
    first_failure: Option<usize>,
    /// For each check, what its run measured.
    pub measures: Vec<Option<Measures>>,
    /// See [`Graded::without_hidden`].
    pub without_hidden: Vec<CheckResult>,
    /// `None` if its files could not be read.
    pub fingerprint: Option<Fingerprint>,
    /// The id whose variant it says it was done for, if that is not its student's.
    pub refused_claim: Option<String>,
    /// One for each check, if links were asked for.
    pub links: Vec<Link>,
    /// The length of the notes that were put before the report's own message.
    notes_length: usize,
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Self {
        let (measures, without_hidden, links) = Default::default();
        Self {
            report,
            first_failure: None,
            measures,
            without_hidden,
            fingerprint: None,
            refused_claim: None,
            links,
            notes_length: 0,
        }
    }
}

impl Outcome {
    /// The first check that failed by its own conditions, or else because none could be run.
    pub fn first_failure(&self) -> Option<&CheckResult> {
        let checks = &self.report.checks;
        self.first_failure.map_or(checks.iter().find(|check| !check.passed), |index| checks.get(index))
    }

    /// Why no check could be run.
    pub fn cause(&self) -> &str {
        self.report.message.get(self.notes_length..).unwrap_or_default()
    }

    fn open_with(&mut self, notes: &[String]) {
        let text = listed_notes(notes);
        self.notes_length = text.len();
        self.report.message = (text + &self.report.message).trim_end().into();
    }
}

/// Marks one submission after another, with its javac kept warm.
pub struct Marker {
    assignment: Assignment,
    /// Of the submissions' sources.
    encoding: Option<String>,
    makes_links: bool,
    /// Whether a submission is taken at its word on whose it is, as when students try their own work.
    pub trusts_claims: bool,
    grader: Grader,
}

impl Marker {
    pub fn new(assignment: Assignment, encoding: Option<String>, makes_links: bool) -> Self {
        Self { assignment, encoding, makes_links, trusts_claims: false, grader: Grader::default() }
    }

    pub fn mark(&mut self, submission: &Submission, host: &mut dyn Host) -> Outcome {
        let (files, mut notes) = submission.read(host.files());
        let graded = files.and_then(|files| self.grade(submission, self.in_utf8(files)?, &mut notes, host));
        let mut outcome = graded.unwrap_or_else(|error| Report::ungraded(&self.assignment, &error.into()).into());
        outcome.open_with(&notes);
        outcome
    }

    fn in_utf8(&self, mut files: Entries) -> Result<Entries, ProjectError> {
        if let Some(encoding) = &self.encoding {
            for (name, bytes) in files.iter_mut().filter(|(name, _)| Project::is_source_name(name)) {
                *bytes = Source::decode(name, bytes, Some(encoding))?.text.into();
            }
        }
        Ok(files)
    }

    fn grade(
        &mut self,
        submission: &Submission,
        files: Entries,
        notes: &mut Vec<String>,
        host: &mut dyn Host,
    ) -> Result<Outcome, ProjectError> {
        let claimed = Assignment::claimed_student(&files).filter(|_| self.assignment.has_variants());
        let by = self.assignment.variants_go_by();
        let students: Vec<Student> = submission.students.iter().map(|student| student.only_by(by)).collect();
        let is_own = |id: &&str| self.trusts_claims || students.iter().any(|it| it.is_known_as(id));
        let accepted = claimed.as_deref().filter(is_own);
        let id = accepted.unwrap_or(students.first().map_or("", Student::surest_name));
        let own = self.assignment.for_student(id)?;
        // Grading says so itself where the claim is another's.
        if self.assignment.has_variants() && claimed.is_none() {
            notes.push(format!("There is no {ID_FILE}, so this is graded as the variant of {id}."));
        }
        if let Some(id) = accepted.filter(|id| !students.iter().any(|it| it.is_known_as(id))) {
            notes.push(format!("This is graded as the variant of {id}, on the word of {ID_FILE}."));
        }
        let refused = claimed.as_deref().filter(|_| accepted.is_none());
        let copied = refused.and_then(|id| self.assignment.for_student(id).ok());
        let fingerprint = Some(Fingerprint::of(&files, &own, copied.as_ref()));

        let graded = self.grader.grade_and_measure(&own, files.clone(), host);
        let title = format!("{}, {}", submission.each(|it| it.short_label().into()), own.title);
        let link = |index| Link::to_failure(&own, &files, &graded, index, &title);
        let links = (0..graded.report.checks.len()).filter(|_| self.makes_links).map(link).collect();
        let first_failure = graded.own_failures().next();
        let Graded { report, measures, without_hidden, .. } = graded;
        let refused_claim = refused.map(|id| excerpt(id, 100));
        Ok(Outcome { first_failure, measures, without_hidden, fingerprint, refused_claim, links, ..report.into() })
    }
}

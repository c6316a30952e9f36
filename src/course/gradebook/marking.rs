//! Grading one submission of a class.

use serde::{Deserialize, Serialize};

use super::class::Submission;
use super::fingerprint::Fingerprint;
use crate::course::judge::Measures;
use crate::course::report::excerpt;
use crate::course::{Assignment, Grader, Report};
use crate::host::Host;
use crate::vm::project::archive::Entries;
use crate::vm::{Project, ProjectError, Source};

const MAX_NOTES: usize = 8;

/// All that is kept of one submission.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub report: Report,
    /// For each check, what its run measured.
    pub measures: Vec<Option<Measures>>,
    /// `None` if its files could not be read.
    pub fingerprint: Option<Fingerprint>,
    /// For each check that failed, the fragment of a link to its run, if links were asked for.
    pub links: Vec<Option<String>>,
    /// The length of the notes that were put before the report's own message.
    notes_length: usize,
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Self {
        Self { report, measures: Vec::new(), fingerprint: None, links: Vec::new(), notes_length: 0 }
    }
}

impl Outcome {
    /// Why no check could be run.
    pub fn cause(&self) -> &str {
        self.report.message.get(self.notes_length..).unwrap_or_default()
    }

    fn open_with(&mut self, notes: &[String]) {
        let mut text: String = notes.iter().take(MAX_NOTES).map(|note| excerpt(note, 400) + "\n").collect();
        if notes.len() > MAX_NOTES {
            text += &format!("There are {} more notes like these.\n", notes.len() - MAX_NOTES);
        }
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
    grader: Grader,
}

impl Marker {
    pub fn new(assignment: Assignment, encoding: Option<String>, makes_links: bool) -> Self {
        Self { assignment, encoding, makes_links, grader: Grader::default() }
    }

    pub fn mark(&mut self, submission: &Submission, host: &mut dyn Host) -> Outcome {
        let (files, mut notes) = submission.read(host.files());
        let mut outcome = match files.and_then(|files| self.in_utf8(files)) {
            Ok(files) => self.grade(submission, files, &mut notes, host),
            Err(error) => Report::ungraded(&self.assignment, &error.into()).into(),
        };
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
    ) -> Outcome {
        let assignment = &self.assignment;
        let fingerprint = Some(Fingerprint::of(assignment, &files));
        let graded = self.grader.grade_and_measure(assignment, files.clone(), host);
        Outcome { measures: graded.measures, fingerprint, ..graded.report.into() }
    }
}

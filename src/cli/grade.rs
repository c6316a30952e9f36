//! `siphon grade`. The launcher hands the submissions to [`Worker`]s, and their reports to the [`Batch`].

use super::arguments::Grade;
use super::{complain, unwritable, usage};
use crate::course::{Assignment, Format, Grader, Report, Verdict, read_submission};
use crate::host::{FileSystem, Host, Stream, path};
use crate::vm::project::archive::Entries;
use crate::vm::{Failure, FailureKind, Project, ProjectError, Source};

/// Reads an assignment for its author, who is shown any warnings about it.
pub fn read_assignment(name: &str, host: &mut dyn Host) -> Result<Assignment, ProjectError> {
    let assignment = Assignment::read(host.files(), name)?;
    for warning in assignment.warnings() {
        super::warn(host, &format!("{name}: {warning}"));
    }
    Ok(assignment)
}

/// One run of the command.
pub struct Batch {
    pub options: Grade,
    assignment: Assignment,
    /// In the order of the submissions, whichever finished first.
    reports: Vec<Option<Report>>,
}

impl Batch {
    pub fn new(options: Grade, host: &mut dyn Host) -> Result<Self, Failure> {
        let (assignment, files) = (read_assignment(&options.assignment, host)?, host.files());
        Project::new(options.encoding.as_deref())?;
        if options.format == Format::Gradescope && options.submissions.len() > 1 && options.out.is_none() {
            return Err(usage("Gradescope's results hold one submission; for several, name a folder with --out"));
        }
        if let Some(missing) = options.submissions.iter().find(|name| files.metadata(name, false).is_err()) {
            return Err(usage(format!("{missing}: there is no such submission")));
        }
        if let Some(out) = &options.out {
            files.create_directories(path::parent(out)).map_err(unwritable(out))?;
        }
        Ok(Self { reports: vec![None; options.submissions.len()], options, assignment })
    }

    /// How many workers to start, on a machine with this many cores.
    pub fn workers(&self, cores: u32) -> usize {
        // Each keeps a javac of its own, so more than a few would use up memory sooner than cores.
        (self.options.jobs.unwrap_or(cores.clamp(1, 8)) as usize).min(self.reports.len())
    }

    /// Takes a submission's report, or the reason why its worker died.
    pub fn record(&mut self, index: usize, report: Result<Report, String>) {
        self.reports[index] =
            Some(report.unwrap_or_else(|cause| Report::ungraded(&self.assignment, &super::internal_error(cause))));
    }

    /// Draws the progress bar over its last state, and wipes it at the end.
    pub fn show_progress(&self, host: &mut dyn Host) {
        const WIDTH: usize = 30;
        let (done, all) = (self.reports.iter().flatten().count(), self.reports.len());
        let bar = format!("\rGrading [{:WIDTH$}] {done}/{all}", "#".repeat(WIDTH * done / all));
        host.write(Stream::Err, if done < all { bar.as_bytes() } else { b"\r\x1b[K" });
    }

    /// Writes the results, and returns the exit status.
    pub fn finish(&self, host: &mut dyn Host) -> i32 {
        let names = self.options.submissions.iter().map(|name| name.trim_end_matches('/'));
        let results: Vec<(&str, &Report)> = names.zip(self.reports.iter().flatten()).collect();
        match self.write(&results, host) {
            Err(failure) => complain(host, &failure),
            Ok(()) if results.iter().any(|(_, report)| report.verdict == Verdict::SiphonFailed) => {
                FailureKind::Internal.exit_status()
            }
            Ok(()) => 0,
        }
    }

    fn write(&self, results: &[(&str, &Report)], host: &mut dyn Host) -> Result<(), Failure> {
        let Grade { format, out, .. } = &self.options;
        let render = |results| format.render(&self.assignment, results);
        match out {
            None => host.write(Stream::Out, render(results).as_bytes()),
            Some(folder) if *format == Format::Gradescope && results.len() > 1 => {
                for (number, result) in (1..).zip(results.chunks(1)) {
                    let name = path::file_name(result[0].0);
                    let is_shared = results.iter().filter(|other| path::file_name(other.0) == name).count() > 1;
                    let file = path::join(
                        folder,
                        &if is_shared { format!("{name}-{number}.json") } else { format!("{name}.json") },
                    );
                    host.files().write(&file, render(result).as_bytes()).map_err(unwritable(&file))?;
                }
            }
            Some(file) => host.files().write(file, render(results).as_bytes()).map_err(unwritable(file))?,
        }
        Ok(())
    }
}

/// Grades one submission after another, with its javac kept warm.
pub struct Worker {
    options: Grade,
    assignment: Assignment,
    grader: Grader,
}

impl Worker {
    pub fn new(options: Grade, files: &mut dyn FileSystem) -> Result<Self, Failure> {
        Ok(Self { assignment: Assignment::read(files, &options.assignment)?, options, grader: Grader::default() })
    }

    /// The files of a submission, with its sources in UTF-8.
    fn read(&self, index: usize, files: &mut dyn FileSystem) -> Result<Entries, ProjectError> {
        let mut entries = read_submission(files, &self.options.submissions[index])?;
        if let Some(encoding) = &self.options.encoding {
            for (name, bytes) in entries.iter_mut().filter(|(name, _)| Project::is_source_name(name)) {
                *bytes = Source::decode(name, bytes, Some(encoding))?.text.into();
            }
        }
        Ok(entries)
    }

    /// Grades the submission at this place in the command line.
    pub fn grade(&mut self, index: usize, host: &mut dyn Host) -> Report {
        match self.read(index, host.files()) {
            Ok(files) => self.grader.grade(&self.assignment, files, host),
            Err(error) => Report::ungraded(&self.assignment, &error.into()),
        }
    }
}

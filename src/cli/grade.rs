//! `siphon grade`. The launcher hands the [`Batch`]'s submissions to markers, and their outcomes back to it.

use super::arguments::{Grade, Output};
use super::{complain, unwritable, usage};
use crate::course::formats::{BYTE_ORDER_MARK, doubts};
use crate::course::gradebook::{Class, Gradebook, Marker, Outcome, Roster, Row};
use crate::course::{Assignment, Format, Report, Verdict};
use crate::host::{FileKind, FileSystem, Host, OpenOptions, Stream, path};
use crate::vm::project::archive::Allowance;
use crate::vm::project::gather::read_file;
use crate::vm::{Failure, FailureKind, Project, ProjectError};

/// Reads an assignment for its author, who is shown any warnings about it.
pub fn read_assignment(name: &str, host: &mut dyn Host) -> Result<Assignment, ProjectError> {
    let assignment = Assignment::read(host.files(), name)?;
    for warning in assignment.warnings() {
        super::warn(host, &format!("{name}: {warning}"));
    }
    Ok(assignment)
}

impl Grade {
    fn output(&self) -> Output {
        self.format.unwrap_or(Output::Text)
    }

    /// A warning, if the name of the file asks for another format than the text that it will get.
    fn format_warning(&self) -> Option<String> {
        let out = self.out.as_deref().filter(|_| self.format.is_none())?;
        let meant = match out.to_lowercase().rsplit_once('.')?.1 {
            "csv" => "gradebook",
            "html" | "htm" => "html",
            "xml" => "junit",
            _ => return None,
        };
        Some(format!("{out} will hold the summary as plain text; did you mean to add --format {meant}?"))
    }

    /// What each thread grades with.
    pub fn marker(&self, files: &mut dyn FileSystem) -> Result<Marker, Failure> {
        let assignment = Assignment::read(files, &self.assignment)?;
        let is_handout = self.assignment.to_lowercase().ends_with(".zip") && assignment.has_nothing_hidden();
        let mut marker = Marker::new(assignment, self.encoding.clone(), self.output() == Output::Html);
        marker.trusts_claims =
            is_handout && self.submissions.len() == 1 && self.class.is_none() && self.roster.is_none();
        Ok(marker)
    }

    fn read_class(&self, assignment: &Assignment, files: &mut dyn FileSystem) -> Result<Class, ProjectError> {
        let mut class = Class::default();
        class.add_named(files, &self.submissions)?;
        if let Some(folder) = &self.class {
            let own: Vec<&str> =
                self.roster.iter().chain(&self.out).chain([&self.assignment]).map(|it| &**it).collect();
            class.add_folder(files, folder, &own)?;
        }
        if class.submissions.is_empty() {
            return Err(ProjectError("there is no submission to grade".into()));
        }
        let roster = match &self.roster {
            Some(name) => Some(Roster::read(name, &read_file(files, name, &mut Allowance::default())?)?),
            None => None,
        };
        class.identify(files, assignment, roster);
        Ok(class)
    }

    /// The address to which a link's fragment is added.
    fn site(&self) -> Result<String, Failure> {
        let site = self.site.split(['#', '?']).next().unwrap_or_default();
        if !["http://", "https://"].iter().any(|scheme| site.to_lowercase().starts_with(scheme)) {
            return Err(usage(format!("--site {}: give the workbench's whole address, with its https://", self.site)));
        }
        Ok(if site.ends_with('/') || site.ends_with(".html") { site.into() } else { format!("{site}/") })
    }
}

/// Finds out whether a file can be written, and leaves it as it was.
fn try_writing(files: &mut dyn FileSystem, file: &str, inputs: &[&String]) -> Result<(), Failure> {
    files.create_directories(path::parent(file)).map_err(unwritable(file))?;
    let (present, is_new) = (files.metadata(file, true).ok(), files.metadata(file, false).is_err());
    match present {
        // Closing a pipe would end its reader's input.
        Some(it) if it.kind == FileKind::Other => return Ok(()),
        Some(it) if it.kind == FileKind::File => {
            let real = files.real_path(file);
            if real.is_ok() && inputs.iter().any(|input| files.real_path(input) == real) {
                return Err(usage(format!(
                    "{file} is an input, and would be overwritten; name another file with --out"
                )));
            }
        }
        _ => {}
    }
    let handle = files.open(file, OpenOptions { truncate: false, ..OpenOptions::REPLACE }).map_err(unwritable(file))?;
    files.close(handle);
    if is_new { files.remove_file(file).map_err(unwritable(file)) } else { Ok(()) }
}

/// One run of the command.
pub struct Batch {
    pub options: Grade,
    pub class: Class,
    assignment: Assignment,
    /// In the order of the submissions, whichever finished first.
    outcomes: Vec<Option<Outcome>>,
}

impl Batch {
    /// Whatever would stop the results from being written is found now, before the grading.
    pub fn new(options: Grade, host: &mut dyn Host) -> Result<Self, Failure> {
        if let Some(warning) = options.format_warning() {
            super::warn(host, &warning);
        }
        let (assignment, files) = (read_assignment(&options.assignment, host)?, host.files());
        Project::new(options.encoding.as_deref())?;
        options.site()?;
        let class = options.read_class(&assignment, files)?;
        let batch = Self { outcomes: vec![None; class.submissions.len()], options, class, assignment };
        let Self { options, class, .. } = &batch;
        if batch.has_a_file_each() && options.out.is_none() {
            return Err(usage("Gradescope's results hold one submission; for several, name a folder with --out"));
        }
        let inputs: Vec<&String> =
            options.submissions.iter().chain(&options.roster).chain([&options.assignment]).collect();
        for file in batch.files() {
            try_writing(files, &file, &inputs)?;
        }
        let is_in_view = options.output() == Output::Text && options.out.is_none();
        let doubts = if is_in_view { Vec::new() } else { doubts(&class.submissions, &class.absent) };
        class.warnings.iter().chain(&doubts).for_each(|warning| super::warn(host, warning));
        Ok(batch)
    }

    fn has_a_file_each(&self) -> bool {
        self.options.output() == Output::Gradescope && (self.outcomes.len() > 1 || self.options.class.is_some())
    }

    /// The files that the results go into.
    fn files(&self) -> Vec<String> {
        let Some(folder) = self.options.out.as_ref().filter(|_| self.has_a_file_each()) else {
            return self.options.out.iter().cloned().collect();
        };
        let names: Vec<&str> =
            self.class.submissions.iter().map(|it| path::file_name(&it.name).trim_end_matches('*')).collect();
        let file = |(number, name): (usize, &&str)| match names.iter().filter(|other| *other == name).count() {
            1 => path::join(folder, &format!("{name}.json")),
            _ => path::join(folder, &format!("{name}-{number}.json")),
        };
        (1..).zip(&names).map(file).collect()
    }

    /// How many workers to start, on a machine with this many cores.
    pub fn workers(&self, cores: u32) -> usize {
        // Each keeps a javac of its own, so more than a few would use up memory sooner than cores.
        (self.options.jobs.unwrap_or(cores.clamp(1, 8)) as usize).min(self.outcomes.len())
    }

    /// Takes a submission's outcome, or the reason why its worker died.
    pub fn record(&mut self, index: usize, outcome: Result<Outcome, String>) {
        let lost = |cause| Report::ungraded(&self.assignment, &super::internal_error(cause)).into();
        self.outcomes[index] = Some(outcome.unwrap_or_else(lost));
    }

    /// Draws the progress bar over its last state, and wipes it at the end.
    pub fn show_progress(&self, host: &mut dyn Host) {
        const WIDTH: usize = 30;
        let (done, all) = (self.outcomes.iter().flatten().count(), self.outcomes.len());
        let bar = format!("\rGrading [{:WIDTH$}] {done}/{all}", "#".repeat(WIDTH * done / all));
        host.write(Stream::Err, if done < all { bar.as_bytes() } else { b"\r\x1b[K" });
    }

    /// Writes the results, and returns the exit status.
    pub fn finish(&self, host: &mut dyn Host) -> i32 {
        let pairs = self.class.submissions.iter().zip(self.outcomes.iter().flatten());
        let rows: Vec<Row> = pairs.map(|(submission, outcome)| Row { submission, outcome }).collect();
        match self.write(&rows, host) {
            Err(failure) => complain(host, &failure),
            Ok(()) if rows.iter().any(|row| row.report().verdict == Verdict::SiphonFailed) => {
                FailureKind::Internal.exit_status()
            }
            Ok(()) => 0,
        }
    }

    fn write(&self, rows: &[Row], host: &mut dyn Host) -> Result<(), Failure> {
        if self.options.out.is_none() {
            host.write(Stream::Out, self.render(rows)?.as_bytes());
        }
        for (file, rows) in self.files().iter().zip(rows.chunks(if self.has_a_file_each() { 1 } else { usize::MAX })) {
            host.files().write(file, self.render(rows)?.as_bytes()).map_err(unwritable(file))?;
        }
        Ok(())
    }

    fn render(&self, rows: &[Row]) -> Result<String, Failure> {
        let book = Gradebook { assignment: &self.assignment, rows: rows.to_vec(), absent: &self.class.absent };
        let released = |format: Format| format.of(&book, self.options.visibility);
        Ok(match self.options.output() {
            Output::Text => released(Format::Text),
            Output::Gradebook => book.sheet(),
            Output::Html => book.html(&self.options.site()?),
            Output::Gradescope => released(Format::Gradescope),
            Output::Junit => released(Format::Junit),
            Output::Csv => {
                // Scripts read this, so it is marked only where Excel would otherwise misread it.
                let csv = released(Format::Csv);
                if self.options.out.is_some() && !csv.is_ascii() { BYTE_ORDER_MARK.to_owned() + &csv } else { csv }
            }
        })
    }
}

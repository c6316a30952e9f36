//! Reading what a student has handed in: a folder, a zip or a file. What cannot be used is left out with a note.

use super::submission::is_answers_name;
use crate::host::{FileKind, FileSystem, path, raw_names};
use crate::vm::project::archive::{self, Allowance, Entries};
use crate::vm::project::gather::{read_file, read_folder_and_links};
use crate::vm::{Project, ProjectError};

/// A zip can be made to hold itself.
const MAX_DEPTH: usize = 5;

/// Reads a folder, a zip or a single file. The zips in it are unpacked, unless there are sources beside them.
pub fn read_submission(files: &mut dyn FileSystem, name: &str) -> Result<Entries, ProjectError> {
    let mut reading = Reading::default();
    reading.add(files, name, path::file_name(name), "")?;
    reading.finish(name)
}

#[derive(Default)]
pub struct Reading {
    entries: Entries,
    allowance: Allowance,
    /// Sentences for the student.
    pub notes: Vec<String>,
}

fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

fn is_other_archive(name: &str) -> bool {
    [".rar", ".7z", ".tar", ".tgz", ".gz", ".bz2", ".xz"].iter().any(|end| name.to_lowercase().ends_with(end))
}

fn link_note(name: &str) -> String {
    format!("{name} is a link or a device, not a file, so it was left out.")
}

impl Reading {
    /// Adds what is at `place`. A file is then called `file_name`, and a folder's files lie in `folder`.
    pub fn add(
        &mut self,
        files: &mut dyn FileSystem,
        place: &str,
        file_name: &str,
        folder: &str,
    ) -> Result<(), ProjectError> {
        let legibly = |error: ProjectError| ProjectError(raw_names::legible(&error.0));
        if files.metadata(place, true).is_ok_and(|it| it.kind == FileKind::Directory) {
            let (entries, links) = read_folder_and_links(files, place, &mut self.allowance).map_err(legibly)?;
            self.notes.extend(links.iter().map(|name| link_note(name)));
            self.entries.extend(entries.into_iter().map(|(name, bytes)| (path::join(folder, &name), bytes)));
        } else {
            let bytes = read_file(files, place, &mut self.allowance).map_err(legibly)?;
            let names = [file_name, path::file_name(place)].map(raw_names::legible);
            let is_taken = self.entries.contains_key(&names[0]);
            self.entries.insert(names[usize::from(is_taken)].clone(), bytes);
        }
        Ok(())
    }

    /// The files of the submission that messages call `name`.
    pub fn finish(&mut self, name: &str) -> Result<Entries, ProjectError> {
        let mut kept = Vec::new();
        for _ in 0..MAX_DEPTH {
            if self.entries.keys().any(|name| Project::is_source_name(name)) {
                break;
            }
            let zips: Vec<String> =
                self.entries.keys().filter(|it| is_zip(it) && !kept.contains(*it)).cloned().collect();
            let beside: Vec<String> = self.entries.keys().filter(|it| !is_zip(it)).cloned().collect();
            for zip in zips {
                match self.unpack(&zip, &beside) {
                    Ok(()) => {}
                    Err(error) if self.entries.len() == 1 => return Err(error),
                    Err(error) => {
                        self.notes.push(format!("A zip was left out. {error}."));
                        kept.push(zip);
                    }
                }
            }
        }
        for name in self.entries.keys().filter(|name| !kept.contains(name)) {
            if is_zip(name) {
                self.notes.push(format!("{name} was not unpacked. Only the files outside it were graded."));
            } else if is_other_archive(name) {
                self.notes.push(format!("{name} was not unpacked, since it is not a zip."));
            }
        }
        archive::tidy(&mut self.entries);
        if self.entries.is_empty() {
            let name = raw_names::legible(path::file_name(name));
            return Err(ProjectError(format!("{name}: there are no files in it")));
        }
        Ok(std::mem::take(&mut self.entries))
    }

    /// Puts a zip's files in its place, in a folder of its name. Answers that lie `beside` it count before its own.
    fn unpack(&mut self, zip: &str, beside: &[String]) -> Result<(), ProjectError> {
        let bytes = &self.entries[zip];
        let mut inner = archive::unpack(zip, bytes, &mut self.allowance)?;
        let (links, repeated) = archive::left_out(bytes);
        self.notes.extend(links.iter().map(|name| link_note(name)));
        self.notes
            .extend(repeated.iter().map(|name| format!("{zip} has {name} more than once. Only the last was used.")));
        archive::tidy(&mut inner);
        self.entries.remove(zip);
        for (name, bytes) in inner {
            let is_answers = |name: &&String| is_answers_name(name);
            let name = path::join(zip, &name);
            match beside.iter().find(is_answers).filter(|_| is_answers(&&name)) {
                Some(outer) => self.notes.push(format!("{name} was left out, and {outer} was used.")),
                None => drop(self.entries.insert(name, bytes)),
            }
        }
        Ok(())
    }
}

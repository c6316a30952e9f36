//! Which submissions there are, and whose each is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::platforms::{self, AUTOGRADER_METADATA, EXPORT_METADATA, PlatformName};
use super::roster::Roster;
use super::student::Student;
use crate::course::Assignment;
use crate::course::handed_in::Reading;
use crate::host::{FileKind, FileSystem, path, raw_names};
use crate::vm::project::archive::{Allowance, Entries};
use crate::vm::project::gather::read_file;
use crate::vm::project::is_clutter;
use crate::vm::{ProjectError, Source};

type Result<T> = std::result::Result<T, ProjectError>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Submission {
    /// What reports call it.
    pub name: String,
    /// A folder, a zip or a file; or several, where a platform keeps a student's files apart.
    places: Vec<String>,
    /// More than one for a group's work.
    pub students: Vec<Student>,
    /// Sentences for the lecturer, on whose it is.
    pub doubts: Vec<String>,
}

impl Submission {
    pub fn called(name: &str) -> Self {
        Self { name: raw_names::legible(name), ..Self::default() }
    }

    fn at(place: &str) -> Self {
        Self { places: vec![place.into()], ..Self::called(place.trim_end_matches('/')) }
    }

    /// Its files, and sentences for the student on what was left out of them.
    pub fn read(&self, files: &mut dyn FileSystem) -> (Result<Entries>, Vec<String>) {
        let mut reading = Reading::default();
        let added = self.places.iter().try_for_each(|place| {
            let name = path::file_name(place);
            let own_name = PlatformName::of(name).map(|it| it.file).filter(|it| !it.is_empty() && !is_clutter(it));
            reading.add(files, place, own_name.unwrap_or(name), if self.places.len() > 1 { name } else { "" })
        });
        (added.and_then(|()| reading.finish(&self.name)), reading.notes)
    }

    /// One thing about each of its students.
    pub fn each(&self, fact: impl Fn(&Student) -> String) -> String {
        self.students.iter().map(fact).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; ")
    }
}

#[derive(Default)]
pub struct Class {
    pub submissions: Vec<Submission>,
    /// Those on the roster to whom no submission is known to belong, each with any that may.
    pub absent: Vec<(Student, Vec<String>)>,
    /// Of files that could not be taken as they were.
    pub warnings: Vec<String>,
}

/// The paths that a word of the command line may mean. A name that is not UTF-8 arrives with U+FFFD in it.
fn meant_by(files: &mut dyn FileSystem, typed: &str) -> Vec<String> {
    if files.metadata(typed, false).is_ok() {
        return vec![typed.into()];
    }
    let (mut found, name) = (Vec::new(), path::file_name(typed));
    if typed.contains(char::REPLACEMENT_CHARACTER) {
        let parent = path::parent(typed);
        for folder in if parent.is_empty() { vec![String::new()] } else { meant_by(files, parent) } {
            let mut names = files.list_exactly(&path::join(&folder, ".")).unwrap_or_default();
            names.retain(|it| String::from_utf8_lossy(&raw_names::to_bytes(it)) == name);
            found.extend(names.iter().map(|name| path::join(&folder, name)));
        }
    }
    found.sort();
    found
}

fn text_of(files: &mut dyn FileSystem, name: &str) -> Result<String> {
    Ok(Source::decode(name, &read_file(files, name, &mut Allowance::default())?, None)?.text)
}

impl Class {
    /// Adds a submission for each of these words of the command line.
    pub fn add_named(&mut self, files: &mut dyn FileSystem, typed: &[String]) -> Result<()> {
        // A shell's `*` takes Gradescope's list along with the folders.
        for (index, word) in typed.iter().enumerate().filter(|it| path::file_name(it.1) != EXPORT_METADATA) {
            let count = |words: &[String]| words.iter().filter(|it| *it == word).count();
            let place = match &meant_by(files, word)[..] {
                [] => return Err(ProjectError(format!("{word}: there is no such submission"))),
                [only] => only.clone(),
                several if several.len() == count(typed) => several[count(&typed[..index])].clone(),
                _ => {
                    return Err(ProjectError(format!(
                        "{word}: several names that are not UTF-8 look like this; use --class"
                    )));
                }
            };
            self.submissions.push(Submission::at(&place));
        }
        Ok(())
    }

    /// Adds all that a folder holds. The files that a platform has named after one student are one submission.
    pub fn add_folder(&mut self, files: &mut dyn FileSystem, folder: &str, own_files: &[&str]) -> Result<()> {
        let mut names = files.list_exactly(folder).map_err(|error| {
            ProjectError(format!(
                "{folder}: {error}; --class takes a folder, such as a download that has been unpacked"
            ))
        })?;
        names.retain(|name| !is_clutter(name) && name != EXPORT_METADATA);
        names.sort();
        let mut identity = |name: &str| files.metadata(name, true).ok().map(|it| it.identity);
        let own: Vec<u64> = own_files.iter().filter_map(|name| identity(name)).collect();
        names.retain(|name| !identity(&path::join(folder, name)).is_some_and(|it| own.contains(&it)));

        let mut by_prefix = BTreeMap::new();
        for name in &names {
            let (place, prefix) = (path::join(folder, name), PlatformName::of(name).map_or(&**name, |it| it.prefix));
            let index = *by_prefix.entry(prefix).or_insert(self.submissions.len());
            match self.submissions.get_mut(index) {
                Some(earlier) => {
                    earlier.name = raw_names::legible(&path::join(folder, prefix)) + "*";
                    earlier.places.push(place);
                }
                None => self.submissions.push(Submission::at(&place)),
            }
        }
        Ok(())
    }

    /// Finds out whose each submission is.
    pub fn identify(&mut self, files: &mut dyn FileSystem, assignment: &Assignment, roster: Option<Roster>) {
        let here = files.working_directory();
        let wholes: Vec<String> = self.submissions.iter().map(|it| path::resolve(&here, &it.places[0])).collect();
        let (mut exports, mut is_file_name) = (BTreeMap::new(), Vec::new());
        for index in 0..wholes.len() {
            let place = self.submissions[index].places[0].clone();
            let mut told = self.ask_gradescope(files, &place, &mut exports);
            if told.is_empty() {
                told.extend(from_platform(files, &place));
            }
            is_file_name.push(told.is_empty());
            if told.is_empty() {
                told.push(Student::named(&own_name(files, &place, &wholes[index], &wholes, assignment)));
            }
            self.submissions[index].students = told;
        }
        if let Some(roster) = roster {
            self.match_with(roster, &is_file_name);
        }
        self.note_repeats();
    }

    fn ask_gradescope(
        &mut self,
        files: &mut dyn FileSystem,
        place: &str,
        exports: &mut BTreeMap<String, BTreeMap<String, Vec<Student>>>,
    ) -> Vec<Student> {
        let (name, beside) = (path::file_name(place), |file| path::join(path::parent(place), file));
        if name == "submission" {
            return self.metadata(files, &beside(AUTOGRADER_METADATA), platforms::from_autograder);
        }
        let export = exports.entry(beside(EXPORT_METADATA));
        let folders = export.or_insert_with_key(|file| self.metadata(files, file, platforms::from_export));
        folders.get(name).cloned().unwrap_or_default()
    }

    /// What a file says, if it is there. One that cannot be read costs the names, and not the grades.
    fn metadata<T: Default>(
        &mut self,
        files: &mut dyn FileSystem,
        file: &str,
        parse: fn(&str) -> std::result::Result<T, String>,
    ) -> T {
        if files.metadata(file, true).is_err() {
            return T::default();
        }
        let parsed = text_of(files, file).map_err(|error| error.0);
        parsed.and_then(|text| parse(&text).map_err(|cause| format!("{file}: {cause}"))).unwrap_or_else(|cause| {
            self.warnings.push(format!("{cause}. No student's name was taken from it."));
            T::default()
        })
    }

    fn match_with(&mut self, roster: Roster, is_file_name: &[bool]) {
        let mut absent: Vec<Option<Vec<String>>> = vec![Some(Vec::new()); roster.students.len()];
        for (submission, &is_file_name) in self.submissions.iter_mut().zip(is_file_name) {
            for student in &mut submission.students {
                match roster.find(student, is_file_name)[..] {
                    [] => submission.doubts.push(format!("{} matches nobody on the roster.", student.label())),
                    [only] => {
                        *student = roster.students[only].clone().completed_by(student);
                        absent[only] = None;
                    }
                    ref several => {
                        let labels: Vec<String> = several.iter().map(|&it| roster.students[it].label()).collect();
                        let (who, count) = (student.label(), labels.len());
                        submission
                            .doubts
                            .push(format!("{who} matches {count} people on the roster: {}.", labels.join(" and ")));
                        for &place in several {
                            absent[place].iter_mut().for_each(|maybe| maybe.push(submission.name.clone()));
                        }
                    }
                }
            }
        }
        self.absent = roster.students.into_iter().zip(absent).filter_map(|(who, maybe)| Some((who, maybe?))).collect();
        self.warnings.extend(roster.warning);
    }

    fn note_repeats(&mut self) {
        for index in 0..self.submissions.len() {
            let own = &self.submissions[index];
            let shares_student = |other: &&Submission| {
                other.name != own.name && other.students.iter().any(|student| own.students.contains(student))
            };
            let others: Vec<&str> = self.submissions.iter().filter(shares_student).map(|it| &*it.name).collect();
            if !others.is_empty() {
                let doubt = format!("The same student handed in {}, which was graded apart.", others.join(" and "));
                self.submissions[index].doubts.push(doubt);
            }
        }
    }
}

/// The student after whom a platform has named a submission, or a folder around it.
fn from_platform(files: &mut dyn FileSystem, place: &str) -> Option<Student> {
    let prefix = place.rsplit('/').find_map(PlatformName::of)?.prefix;
    let receipt = text_of(files, &path::join(path::parent(place), &format!("{prefix}.txt"))).ok();
    let by_name = || Some(raw_names::legible(place).rsplit('/').find_map(PlatformName::of)?.student);
    receipt.filter(|_| prefix.contains("_attempt_")).and_then(|text| platforms::from_receipt(&text)).or_else(by_name)
}

/// The last name in a path that can be a student's. In `*/src` and `ada/Hex.java`, that is the folder's.
fn own_name(files: &mut dyn FileSystem, place: &str, whole: &str, all: &[String], assignment: &Assignment) -> String {
    let is_common = |depth: usize, name: &str| {
        assignment.starter.keys().any(|file| path::file_name(file) == name)
            || all.iter().any(|other| other != whole) && all.iter().all(|it| it.rsplit('/').nth(depth) == Some(name))
    };
    let (depth, name) =
        whole.rsplit('/').enumerate().find(|&(depth, name)| !is_common(depth, name)).unwrap_or_default();
    let is_file = depth == 0 && files.metadata(place, true).is_ok_and(|it| it.kind != FileKind::Directory);
    raw_names::legible(name.rsplit_once('.').filter(|_| is_file).map_or(name, |(stem, _)| stem))
}

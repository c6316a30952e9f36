//! A submission's files, laid over the starter's.
//!
//! Browsers and learning platforms rename what they are given, so a file is matched with a starter file by its name or,
//! failing that, by the classes in it. Whatever is left out is said so in a note: no grade rests on a silent guess.

use std::collections::{BTreeMap, BTreeSet};

use super::Assignment;
use super::answers::ANSWERS;
use crate::host::path;
use crate::vm::project::archive::{self, Entries};
use crate::vm::{Project, ProjectError, Source};

/// The zip that a student hands in.
pub fn submission_zip(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    archive::pack(&files.into_iter().collect())
}

pub fn is_answers_name(name: &str) -> bool {
    ["answers", ".toml"].iter().all(|part| path::file_name(name).to_lowercase().contains(part))
}

/// One file of a starter or of a submission.
struct File {
    name: String,
    bytes: Vec<u8>,
    /// What it would be called if it had been saved tidily.
    tidy_name: String,
    /// `None` for data, and for a source that cannot be read.
    source: Option<Source>,
    /// The top-level classes that it declares. A compact source file has none.
    classes: BTreeSet<String>,
}

impl File {
    fn new((name, bytes): (String, Vec<u8>)) -> Self {
        let source = Project::is_source_name(&name).then(|| Source::decode(&name, &bytes, None).ok()).flatten();
        let (bare, classes) = (path::file_name(&name), source.iter().flat_map(Source::classes).collect());
        let tidy_name = match &source {
            Some(source) => source.file_name(),
            None if is_answers_name(&name) => ANSWERS.into(),
            None => bare.into(),
        };
        Self { name, bytes, tidy_name, source, classes }
    }

    /// Whether the two differ only in how an editor saved them.
    fn is_copy_of(&self, other: &Self) -> bool {
        let text = |file: &Self| Source::decode("", &file.bytes, None).ok().map(|source| source.text);
        self.bytes == other.bytes
            || text(self).zip(text(other)).is_some_and(|(one, other)| one.trim().lines().eq(other.trim().lines()))
    }

    /// The starter files that it is the student's version of.
    fn originals<'a>(&self, starter: &'a [Self], policy: Option<&str>) -> Vec<&'a Self> {
        let mut namesakes: Vec<&Self> = starter.iter().filter(|it| it.tidy_name == self.tidy_name).collect();
        if namesakes.len() > 1 {
            namesakes.retain(|it| match self.source {
                Some(_) => !it.classes.is_disjoint(&self.classes),
                None => self.name.ends_with(&it.name),
            });
        }
        let (Some(source), []) = (&self.source, &namesakes[..]) else { return namesakes };
        let is_original = |original: &&Self| match &original.source {
            Some(_) if policy == Some(&original.name) => source.text.contains("InlinePolicy"),
            Some(_) if original.classes.is_empty() => self.classes.is_empty() && source.text.contains("main"),
            Some(_) => original.classes.is_subset(&self.classes),
            None => false,
        };
        starter.iter().filter(is_original).collect()
    }
}

/// What is compiled and run for one submission.
pub struct Work {
    pub project: Project,
    /// Why the files make no project, which is then empty. The answers can be marked all the same.
    pub fault: Option<ProjectError>,
    /// What `project` was made of.
    pub files: Entries,
    pub policy: Option<Source>,
    pub answers: Option<Vec<u8>>,
    /// What the student should know about how the files were taken.
    pub notes: Vec<String>,
}

impl Work {
    /// A submitted file takes the place of the starter file that it is a version of, unless that one is locked.
    pub fn new(assignment: &Assignment, submitted: Entries) -> Result<Self, ProjectError> {
        let starter: Vec<File> = assignment.starter.clone().into_iter().map(File::new).collect();
        let submitted: Vec<File> = submitted.into_iter().map(File::new).collect();
        let Overlay { versions, added, notes } = Overlay::new(assignment, &starter, &submitted)?;

        let (mut files, mut policy, mut answers) = (Entries::new(), None, None);
        let replaced = starter.iter().map(|original| (original, *versions.get(&*original.name).unwrap_or(&original)));
        for (original, file) in replaced.chain(added.iter().map(|&file| (file, file))) {
            if assignment.policy.as_ref() == Some(&original.name) {
                policy = Some(Source::decode(&file.name, &file.bytes, None)?);
            } else if file.tidy_name == ANSWERS {
                answers = Some(file.bytes.clone());
            } else {
                // Errors name the student's own file. But data is opened, and a compact class called, by the file's name.
                let is_renamed = file.classes.is_empty() && file.tidy_name != original.tidy_name;
                let name = if file.source.is_none() || is_renamed { &original.name } else { &file.name };
                files.entry(name.clone()).or_insert_with(|| file.bytes.clone());
            }
        }
        let project = Project::from_tree(files.clone());
        let (fault, mut project) = (project.as_ref().err().cloned(), project.unwrap_or_default());
        // Students leave `main` methods of their own behind, from trying things out.
        project
            .prefer_main_in(starter.iter().filter(|it| assignment.locked.contains(&it.name)).map(|it| &it.tidy_name));
        project.prefer_main_in(versions.values().map(|it| &it.tidy_name));
        project.prefer_main_in(added.iter().map(|it| &it.tidy_name));
        Ok(Self { project, fault, files, policy, answers, notes })
    }
}

/// What a submission changes.
#[derive(Default)]
struct Overlay<'a> {
    /// By the name of the starter file that each replaces.
    versions: BTreeMap<&'a str, &'a File>,
    added: Vec<&'a File>,
    notes: Vec<String>,
}

impl<'a> Overlay<'a> {
    fn new(assignment: &Assignment, starter: &'a [File], submitted: &'a [File]) -> Result<Self, ProjectError> {
        let (mut overlay, mut unchanged) = (Self::default(), Vec::new());
        for file in submitted {
            let originals = file.originals(starter, assignment.policy.as_deref());
            if let Some(original) = originals.iter().find(|original| file.is_copy_of(original)) {
                unchanged.push((file, *original));
                continue;
            }
            if let Some(locked) = originals.iter().find(|original| assignment.locked.contains(&original.name)) {
                overlay
                    .notes
                    .push(format!("{} is locked, so the changes in {} were left out.", locked.name, file.name));
            } else if !originals.is_empty() {
                for original in originals {
                    overlay.replace(original, file)?;
                }
            } else if !assignment.is_program_locked() || file.tidy_name == ANSWERS {
                overlay.added.push(file);
            } else if Project::is_source_name(&file.name) {
                // It could only shadow what the program uses: a `Math.java`, say.
                overlay.notes.push(format!("The whole program is locked, so {} was left out.", file.name));
            }
        }
        for (file, original) in unchanged {
            if let Some(version) = overlay.versions.get(&*original.name) {
                overlay.notes.push(format!("{} is the starter's, so {} was used.", file.name, version.name));
            }
        }
        let is_work = |file: &&File| Project::is_source_name(&file.name) || file.tidy_name == ANSWERS;
        if overlay.versions.is_empty() && !overlay.added.iter().any(is_work) {
            overlay.notes.push("No file changes the starter, so this is the starter's own result.".into());
        }
        Ok(overlay)
    }

    fn replace(&mut self, original: &'a File, file: &'a File) -> Result<(), ProjectError> {
        match self.versions.insert(&original.name, file) {
            Some(first) if !first.is_copy_of(file) => Err(ProjectError(format!(
                "{} and {} are two versions of {}; hand in only one",
                first.name, file.name, original.name
            ))),
            Some(first) => {
                self.notes.push(format!("{} is the same as {}, which was used.", first.name, file.name));
                Ok(())
            }
            None => Ok(()),
        }
    }
}

//! The lecturer's own files: those of `hidden/`, laid over a submission, and the sources whose lines a check may name.

use super::Assignment;
use super::answers::ANSWERS;
use super::check::Check;
use super::submission::Work;
use crate::host::path;
use crate::vm::project::archive::Entries;
use crate::vm::{Files, Jdk, Project, ProjectError, Source};

/// A source, as a run knows it.
pub struct SourceFile {
    /// The name in its classes' `SourceFile` attribute.
    pub file_name: String,
    /// Its top-level classes, spelt `pkg.Class`. A compact source file's is named after it.
    pub classes: Vec<String>,
    has_main: bool,
}

impl SourceFile {
    fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        let source = Source::decode(name, bytes, None).ok().filter(|_| Project::is_source_name(name))?;
        let (file_name, mut classes) = (source.file_name(), source.classes());
        if classes.is_empty() {
            classes.push(file_name.trim_end_matches(".java").into());
        }
        Some(Self { file_name, classes, has_main: source.text.contains("void main") })
    }

    /// What a breakpoint calls it.
    pub fn path(&self) -> String {
        path::join(path::parent(&self.classes[0].replace('.', "/")), &self.file_name)
    }
}

/// The lecturer's sources in one program, whose meaning a submission must not be able to change.
#[derive(Default)]
pub struct Trusted {
    sources: Vec<Source>,
    /// The classes that the lecturer has declared, in any file. One of these may have a name of the library's.
    declared: Vec<String>,
}

impl Trusted {
    /// Why the compiled program cannot be graded, if one of its classes stands in for one that these sources use.
    pub fn subversion(&self, jdk: &Jdk, classes: &Files) -> Option<String> {
        self.sources.iter().find_map(|source| {
            let class = jdk.stand_ins(&source.text, classes).into_iter().find(|it| !self.declared.contains(it))?;
            Some(format!(
                "The class {class} would take the place of Java's own in {}. Give it another name.",
                source.name
            ))
        })
    }
}

impl Assignment {
    /// Version 1 had no such rule, and keeps its meaning.
    pub(super) fn trusted(&self, has_hidden_files: bool) -> Trusted {
        if *self.definition.version.get_ref() == 1 {
            return Trusted::default();
        }
        let hidden = self.hidden.iter().filter(|_| has_hidden_files);
        let own = self.starter.iter().filter(|(name, _)| self.locked.contains(name)).chain(hidden.clone());
        let sources = own.filter(|(name, _)| Project::is_source_name(name));
        let declared = self.starter.iter().chain(hidden).filter_map(|(name, bytes)| SourceFile::of(name, bytes));
        let compiled = self.starter.keys().filter_map(|name| Some(name.strip_suffix(".class")?.replace('/', ".")));
        Trusted {
            sources: sources.filter_map(|(name, bytes)| Source::decode(name, bytes, None).ok()).collect(),
            declared: declared.flat_map(|source| source.classes).chain(compiled).collect(),
        }
    }

    pub(super) fn uses_hidden_files(&self, check: &Check) -> bool {
        check.hidden && !self.hidden.is_empty()
    }

    /// The locked or hidden source that one of a check's conditions names.
    pub(super) fn source_named(&self, check: &Check, file: &str) -> Option<SourceFile> {
        SourceFile::of(file, self.hidden.get(file).filter(|_| check.hidden).or(self.starter.get(file))?)
    }

    fn hidden_sources(&self) -> impl Iterator<Item = SourceFile> {
        self.hidden.iter().filter_map(|(name, bytes)| SourceFile::of(name, bytes))
    }

    /// Returns the names of the files that made way for a hidden one of another name.
    pub(super) fn lay_hidden_over(&self, files: &mut Entries) -> Vec<String> {
        let classes: Vec<String> = self.hidden_sources().flat_map(|source| source.classes).collect();
        let stands_in = |name: &String, bytes: &[u8]| match SourceFile::of(name, bytes) {
            Some(source) => source.classes.iter().any(|class| classes.contains(class)),
            // A project finds data under several paths.
            None => {
                !self.starter.contains_key(name)
                    && self.hidden.keys().any(|it| path::file_name(it) == path::file_name(name))
            }
        };
        let mut displaced = Vec::new();
        for (name, bytes) in std::mem::replace(files, self.hidden.clone()) {
            if !self.hidden.contains_key(&name) && stands_in(&name, &bytes) {
                displaced.push(name);
            } else {
                files.entry(name).or_insert(bytes);
            }
        }
        displaced
    }

    /// Where a hidden check starts: at the class that it names, which is a hidden one if any has that name, or else at
    /// a hidden file that takes the place of the starter's `main`. With `None` it starts where the visible checks do.
    pub(super) fn hidden_main(&self, named: Option<&str>) -> Option<String> {
        let is_named = |class: &String, name: &str| class == name || class.ends_with(&format!(".{name}"));
        if let Some(name) = named {
            let class = self.hidden_sources().flat_map(|source| source.classes).find(|class| is_named(class, name));
            return class.or_else(|| Some(name.into()));
        }
        let starter: Vec<_> = self.starter.iter().filter_map(|(name, bytes)| SourceFile::of(name, bytes)).collect();
        let replaces = |it: &SourceFile| starter.iter().any(|old| old.has_main && old.path() == it.path());
        let SourceFile { file_name, classes, .. } = self.hidden_sources().find(|it| it.has_main && replaces(it))?;
        classes.iter().find(|class| is_named(class, file_name.trim_end_matches(".java"))).or(classes.first()).cloned()
    }

    /// The files that a check ran: the starter, the submission and, for a hidden check, `hidden/`. The policy is among
    /// them, under the name that [`Assignment::policy`] has. Call it on the student's own variant.
    #[doc(hidden)]
    pub fn files_of_check(&self, index: usize, mut submitted: Entries) -> Result<Entries, ProjectError> {
        self.take_claim(&mut submitted);
        let Work { mut files, policy, answers, .. } = Work::new(self, submitted)?;
        if self.checks().nth(index).is_some_and(|check| check.hidden) {
            self.lay_hidden_over(&mut files);
        }
        files.extend(self.policy.clone().zip(policy.map(|source| source.text.into())));
        files.extend(answers.map(|bytes| (ANSWERS.into(), bytes)));
        Ok(files)
    }
}

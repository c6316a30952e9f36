//! An assignment: its files, however they are brought, and each student's variant of it.

use toml::Spanned;

use super::check::{Check, Definition, RunSettings, VERSION};
use super::document::Document;
use super::variants::{Values, Variants};
use super::{Scenario, answers, student};
use crate::host::{FileKind, FileSystem, path};
use crate::vm::project::archive::{self, Allowance, Entries};
use crate::vm::project::gather::{read_file, read_folder};
use crate::vm::{Project, ProjectError, Source};

pub(super) const DEFINITION: &str = "assignment.toml";
pub(super) const STARTER: &str = "starter/";
pub(super) const HIDDEN: &str = "hidden/";

/// What students are asked to do, and how it is checked.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub title: String,
    /// Markdown.
    pub text: String,
    /// The files that students start from, by their path in the project.
    pub starter: Entries,
    /// The starter files that a submission cannot replace.
    pub locked: Vec<String>,
    /// The starter file that is the inlining policy.
    pub policy: Option<String>,
    /// How the program is run, unless a check says otherwise.
    pub scenario: Scenario,
    /// Until an assignment with variants has been made for a student, this is the definition of any one of them.
    pub(super) definition: Definition,
    /// What is laid over a submission for the hidden checks.
    pub(super) hidden: Entries,
    /// The keys of the TOML file. While there are `variants`, these and the files still have their placeholders.
    pub(super) table: toml::Table,
    pub(super) variants: Option<Variants>,
    /// What has been filled in for one student.
    values: Values,
    pub(super) written: Document,
}

/// The files in a folder of an archive.
fn within(entries: &Entries, folder: &str) -> Entries {
    entries.iter().filter_map(|(name, bytes)| Some((name.strip_prefix(folder)?.into(), bytes.clone()))).collect()
}

fn is_definition(name: &str, bytes: &[u8]) -> bool {
    let name = path::file_name(name).to_lowercase();
    // The file need not be valid TOML for its checks to be read by a student, so it is not parsed for this.
    let starts_checks = |line: &str| {
        let bare = line.replace(|c: char| c.is_whitespace() || c == '"' || c == '\'', "");
        bare.starts_with("[[check]]") || bare.starts_with("check=[")
    };
    let has_checks =
        || Source::decode(&name, bytes, None).is_ok_and(|toml| toml.text.split(['\n', '\r']).any(starts_checks));
    name.contains(".toml") && (name.starts_with("assignment") || has_checks())
}

/// The files that came with a definition. They have lost their folders, so whatever might be the solution or a hidden
/// file is refused. Only version 1 takes any.
fn loose_starter(definition: &str, toml: &[u8], given: &[(String, Vec<u8>)]) -> Result<Entries, ProjectError> {
    let table = Document::new(definition, toml)?.table(super::check::VERSION)?;
    let has_own_driver = |check: &toml::Value| {
        check.get("hidden").and_then(toml::Value::as_bool) == Some(true)
            && check.get("settings").is_some_and(|settings| settings.get("main").is_some())
    };
    let takes_files = table.get("version").and_then(toml::Value::as_integer) == Some(1)
        && !table.get("check").and_then(toml::Value::as_array).is_some_and(|checks| checks.iter().any(has_own_driver));
    let mut starter = Entries::new();
    for (name, bytes) in given.iter().filter(|(name, bytes)| !is_definition(name, bytes)) {
        if !takes_files
            || name.to_lowercase().ends_with(".zip")
            || starter.insert(name.clone(), bytes.clone()).is_some()
        {
            return Err(ProjectError(format!(
                "{name}: this may be the starter of {definition}, its solution or a hidden file; open one zip of the \
                 assignment's whole folder"
            )));
        }
    }
    Ok(starter)
}

impl Assignment {
    /// Reads an `assignment.toml` with the `starter/` and `hidden/` beside it, or the folder that holds them, or a handout.
    pub fn read(files: &mut dyn FileSystem, name: &str) -> Result<Self, ProjectError> {
        if files.metadata(name, true).is_ok_and(|it| it.kind == FileKind::Directory) {
            return Self::read(files, &path::join(name, DEFINITION));
        }
        let allowance = &mut Allowance::default();
        let bytes = read_file(files, name, allowance)?;
        if name.to_lowercase().ends_with(".zip") {
            return Self::open(name, &bytes);
        }
        let mut beside = |folder| {
            let folder = path::join(path::parent(name), folder);
            let is_there = files.metadata(&folder, true).is_ok();
            if is_there { read_folder(files, &folder, allowance) } else { Ok(Entries::new()) }
        };
        Self::with_hidden(name, &bytes, beside(STARTER)?, beside(HIDDEN)?)
    }

    /// Opens a handout, or a bare `assignment.toml` that needs no starter files.
    pub fn open(name: &str, bytes: &[u8]) -> Result<Self, ProjectError> {
        if name.to_lowercase().ends_with(".toml") {
            return Self::new(name, bytes, Entries::new());
        }
        let mut entries = archive::unpack(name, bytes, &mut Allowance::default())?;
        archive::tidy(&mut entries);
        let missing =
            || ProjectError(format!("{name}: there is no {DEFINITION} in it; `siphon handout` makes a handout"));
        let definition = entries.remove(DEFINITION).ok_or_else(missing)?;
        Self::with_hidden(
            &path::join(name, DEFINITION),
            &definition,
            within(&entries, STARTER),
            within(&entries, HIDDEN),
        )
    }

    /// The assignment among some files that a user has brought, if there is one: wherever it lies in a zip, and whatever
    /// its file is called. Were it taken for a program's data, its hidden checks and its solution could be passed on.
    #[doc(hidden)]
    pub fn among(given: &[(String, Vec<u8>)]) -> Result<Option<Self>, ProjectError> {
        let mut found = Vec::new();
        for (name, bytes) in given {
            if is_definition(name, bytes) {
                found.push((name.clone(), bytes.clone(), loose_starter(name, bytes, given)?, Entries::new()));
            } else if name.to_lowercase().ends_with(".zip") {
                let mut entries = archive::unpack(name, bytes, &mut Allowance::default())?;
                archive::tidy(&mut entries);
                // An editor may have left `assignment.toml~` beside the real one.
                let is_backup = |name: &str| {
                    name.rfind(".toml").is_some_and(|dot| {
                        let original = &name[..dot + ".toml".len()];
                        original != name && entries.contains_key(original)
                    })
                };
                for (inner, toml) in
                    entries.iter().filter(|(inner, bytes)| is_definition(inner, bytes) && !is_backup(inner))
                {
                    if given.len() > 1 {
                        return Err(ProjectError(format!(
                            "{name}: this is an assignment; open it by itself, and then the other files"
                        )));
                    }
                    let beside = |folder| within(&entries, &path::join(path::parent(inner), folder));
                    found.push((path::join(name, inner), toml.clone(), beside(STARTER), beside(HIDDEN)));
                }
            }
        }
        match (found.pop(), found.first()) {
            (Some((last, ..)), Some((first, ..))) => {
                Err(ProjectError(format!("{first} and {last} are two assignments; open one at a time")))
            }
            (only, _) => {
                only.map(|(name, toml, starter, hidden)| Self::with_hidden(&name, &toml, starter, hidden)).transpose()
            }
        }
    }

    /// An assignment of the TOML file that messages call `name`, and these starter files.
    pub fn new(name: &str, toml: &[u8], starter: Entries) -> Result<Self, ProjectError> {
        Self::with_hidden(name, toml, starter, Entries::new())
    }

    /// The same, with the files of `hidden/`.
    #[doc(hidden)]
    pub fn with_hidden(name: &str, toml: &[u8], starter: Entries, hidden: Entries) -> Result<Self, ProjectError> {
        // A class that javac makes of a submission would take the place of a compiled one.
        if let Some(file) = hidden.keys().find(|it| Project::is_input_name(it) && !Project::is_source_name(it)) {
            return Err(ProjectError(format!(
                "{name}: {HIDDEN}{file} is compiled or packed; {HIDDEN} takes sources and data"
            )));
        }
        let written = Document::new(name, toml)?;
        let table = written.table(super::check::VERSION)?;
        let Some(variants) = Variants::read(&written, &table)? else {
            return Self::of_values(written, Values::default(), starter, hidden);
        };
        for values in variants.extremes() {
            written.define(&values, &starter, &hidden)?;
        }
        let any = Self::of_values(written, variants.values_for(""), starter.clone(), hidden.clone())?;
        let general = Self { starter, hidden, table, variants: Some(variants), values: Values::default(), ..any };
        general
            .try_sealing()
            .map_err(|(index, fault)| general.written.error(general.definition.checks[index].span(), &fault))?;
        Ok(general)
    }

    fn of_values(written: Document, values: Values, starter: Entries, hidden: Entries) -> Result<Self, ProjectError> {
        let (definition, table) = written.define(&values, &starter, &hidden)?;
        let (mut starter, hidden) = (values.fill_files(starter), values.fill_files(hidden));
        if !definition.questions.is_empty() && !starter.contains_key(answers::ANSWERS) {
            starter.insert(answers::ANSWERS.into(), definition.blank_answers().into());
        }
        Ok(Self {
            title: definition.title.clone(),
            text: definition.text.clone(),
            starter,
            locked: definition.locked.iter().map(|name| name.get_ref().clone()).collect(),
            policy: definition.policy_file.clone().map(Spanned::into_inner),
            scenario: definition.scenario(&RunSettings::default()).expect("the settings have just been tried"),
            definition,
            hidden,
            table,
            variants: None,
            values,
            written,
        })
    }

    /// Whether it still has to be made [for a student](Self::for_student).
    #[doc(hidden)]
    pub fn has_variants(&self) -> bool {
        self.variants.is_some()
    }

    /// `id`, `email`, `username` or `name`, if only that one of a student's names may decide their variant.
    pub(crate) fn variants_go_by(&self) -> Option<&str> {
        self.variants.as_ref()?.by.as_deref()
    }

    /// One student's variant. Its starter has a file with the id, which so finds its way into the submission.
    #[doc(hidden)]
    pub fn for_student(&self, id: &str) -> Result<Self, ProjectError> {
        let Some(variants) = &self.variants else { return Ok(self.clone()) };
        if student::normalised(id).is_empty() {
            return Err(ProjectError("each student has a variant of this assignment, and the id is empty".into()));
        }
        let mut own =
            Self::of_values(self.written.clone(), variants.values_for(id), self.starter.clone(), self.hidden.clone())?;
        own.starter.insert(student::ID_FILE.into(), student::id_file(id));
        Ok(own)
    }

    /// The id that a submission says it was done for.
    #[doc(hidden)]
    pub fn claimed_student(files: &Entries) -> Option<String> {
        student::claimed(files)
    }

    /// Whose variant this is. Version 1 has no variants, so there a file of that name is the lecturer's own.
    pub(crate) fn student(&self) -> Option<String> {
        let is_varied = *self.definition.version.get_ref() > 1 || self.values != Values::default();
        student::claimed(&self.starter).filter(|_| is_varied)
    }

    /// Whether this is no more than students are given.
    pub(crate) fn has_nothing_hidden(&self) -> bool {
        self.hidden.is_empty() && !self.checks().any(|check| check.hidden)
    }

    /// Takes the id out of a submission to a student's variant, which has its own. Returns a note if the two differ.
    pub(super) fn take_claim(&self, submitted: &mut Entries) -> Option<String> {
        let (own, claimed) = (self.student()?, student::claimed(submitted));
        submitted.retain(|name, _| !student::is_id_file(name));
        let other = claimed.filter(|claimed| student::normalised(claimed) != student::normalised(&own))?;
        Some(format!(
            "This is graded as the variant of {own}, but {} says that it was done for {other}.",
            student::ID_FILE
        ))
    }

    /// Puts a student's values into more files, such as a solution's.
    #[doc(hidden)]
    pub fn fill_in(&self, files: Entries) -> Entries {
        self.values.fill_files(files)
    }

    /// A few ids whose variants differ. There are none if it has no variants.
    #[doc(hidden)]
    pub fn sample_students(&self) -> Vec<String> {
        self.variants.as_ref().map(Variants::sample_students).unwrap_or_default()
    }

    /// What the checks are called, hidden ones included.
    pub fn check_names(&self) -> Vec<String> {
        self.checks().map(|check| check.name.clone()).collect()
    }

    /// A warning for the author, if the check's budget may no longer mean what it did.
    pub(super) fn stale_budget(&self, check: &Check) -> Option<String> {
        (*self.definition.version.get_ref() == 1 && check.has_absolute_budget()).then(|| {
            format!(
                "the check {:?} has an absolute cost or code size, which a version 1 assignment set under the old prices \
                 and optimiser. Measure it again and write version = {VERSION}, or use percent_of_baseline.",
                check.name
            )
        })
    }

    /// What its author should know before anyone is graded by it.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.checks().filter_map(|check| self.stale_budget(check))
    }

    /// Whether students work only on a policy or on answers.
    pub(super) fn is_program_locked(&self) -> bool {
        let is_program = |name: &&String| Project::is_input_name(name) && self.policy.as_ref() != Some(name);
        !self.locked.is_empty() && self.starter.keys().filter(is_program).all(|name| self.locked.contains(name))
    }

    pub(super) fn checks(&self) -> impl Iterator<Item = &Check> {
        self.definition.checks.iter().map(Spanned::get_ref)
    }
}

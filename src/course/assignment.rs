//! An assignment: reading it, refusing what cannot be graded, and making the students' copy.

use std::ops::Range;

use toml::Spanned;

use super::Scenario;
use super::check::{Check, Definition, RunSettings, VERSION};
use crate::host::{FileKind, FileSystem, MemoryFiles, path};
use crate::vm::project::archive::{self, Allowance, Entries};
use crate::vm::project::gather::{read_file, read_folder};
use crate::vm::{Project, ProjectError, Settings, SettingsError, Source};

const DEFINITION: &str = "assignment.toml";
const STARTER: &str = "starter/";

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
    pub(super) definition: Definition,
}

/// A TOML error on one line, with the file and the line's number.
pub(super) fn toml_error(name: &str, text: &str, span: Option<Range<usize>>, cause: &str) -> ProjectError {
    let before = text.bytes().take(span.map_or(0, |span| span.start));
    ProjectError(format!("{name}:{}: {}", before.filter(|&byte| byte == b'\n').count() + 1, cause.trim_end()))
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

/// The files that came with a definition. They have lost their folders, so whatever might be the solution is refused.
fn loose_starter(definition: &str, given: &[(String, Vec<u8>)]) -> Result<Entries, ProjectError> {
    let mut starter = Entries::new();
    for (name, bytes) in given.iter().filter(|(name, bytes)| !is_definition(name, bytes)) {
        if name.to_lowercase().ends_with(".zip") || starter.insert(name.clone(), bytes.clone()).is_some() {
            return Err(ProjectError(format!(
                "{name}: this may be the starter of {definition} or its solution; open one zip of the assignment's whole folder"
            )));
        }
    }
    Ok(starter)
}

impl Assignment {
    /// Reads an `assignment.toml` and the `starter/` beside it, or the folder that holds both, or a handout.
    pub fn read(files: &mut dyn FileSystem, name: &str) -> Result<Self, ProjectError> {
        if files.metadata(name, true).is_ok_and(|it| it.kind == FileKind::Directory) {
            return Self::read(files, &path::join(name, DEFINITION));
        }
        let allowance = &mut Allowance::default();
        let bytes = read_file(files, name, allowance)?;
        if name.to_lowercase().ends_with(".zip") {
            return Self::open(name, &bytes);
        }
        let folder = path::join(path::parent(name), STARTER);
        let has_starter = files.metadata(&folder, true).is_ok();
        Self::new(name, &bytes, if has_starter { read_folder(files, &folder, allowance)? } else { Entries::new() })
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
        let starter = entries.into_iter().filter_map(|(name, bytes)| Some((name.strip_prefix(STARTER)?.into(), bytes)));
        Self::new(&path::join(name, DEFINITION), &definition, starter.collect())
    }

    /// The assignment among some files that a user has brought, if there is one: wherever it lies in a zip, and whatever
    /// its file is called. Were it taken for a program's data, its hidden checks and its solution could be passed on.
    #[doc(hidden)]
    pub fn among(given: &[(String, Vec<u8>)]) -> Result<Option<Self>, ProjectError> {
        let mut found = Vec::new();
        for (name, bytes) in given {
            if is_definition(name, bytes) {
                found.push((name.clone(), bytes.clone(), loose_starter(name, given)?));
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
                    let folder = path::join(path::parent(inner), STARTER);
                    let starter = entries
                        .iter()
                        .filter_map(|(name, bytes)| Some((name.strip_prefix(&folder)?.into(), bytes.clone())));
                    found.push((path::join(name, inner), toml.clone(), starter.collect()));
                }
            }
        }
        match (found.pop(), found.first()) {
            (Some((last, ..)), Some((first, ..))) => {
                Err(ProjectError(format!("{first} and {last} are two assignments; open one at a time")))
            }
            (only, _) => only.map(|(name, toml, starter)| Self::new(&name, &toml, starter)).transpose(),
        }
    }

    /// An assignment of the TOML file that messages call `name`, and these starter files.
    pub fn new(name: &str, toml: &[u8], starter: Entries) -> Result<Self, ProjectError> {
        let text = Source::decode(name, toml, None)?.text.replace("\r\n", "\n");
        let error = |span: Range<usize>, cause: String| toml_error(name, &text, Some(span), &cause);
        // The version is looked at first: a later format may have keys that this one would call misspelt.
        if let Some(version) = text.parse::<toml::Table>().ok().and_then(|table| table.get("version")?.as_integer())
            && !(1..=i64::from(VERSION)).contains(&version)
        {
            let cause = format!("this assignment has version {version}, and this Siphon reads 1 to {VERSION}");
            return Err(ProjectError(format!("{name}: {cause}")));
        }
        let definition: Definition =
            toml::from_str(&text).map_err(|it| toml_error(name, &text, it.span(), it.message()))?;

        if let Some(file) =
            definition.locked.iter().chain(&definition.policy_file).find(|it| !starter.contains_key(it.get_ref()))
        {
            return Err(error(file.span(), format!("there is no file {STARTER}{file} beside it")));
        }
        let settings_span = definition.settings.as_ref().map_or(0..0, Spanned::span);
        let scenario = scenario(&definition, &RunSettings::default()).map_err(|it| error(settings_span, it.0))?;
        for (index, check) in definition.checks.iter().enumerate() {
            let fault = check.get_ref().fault(&definition.checks[..index]);
            if let Some(fault) =
                fault.or_else(|| self::scenario(&definition, &check.get_ref().settings).err().map(|it| it.0))
            {
                return Err(error(check.span(), format!("the check {:?}: {fault}", check.get_ref().name)));
            }
        }
        Ok(Self {
            title: definition.title.clone(),
            text: definition.text.clone(),
            starter,
            locked: definition.locked.iter().map(|name| name.get_ref().clone()).collect(),
            policy: definition.policy_file.clone().map(Spanned::into_inner),
            scenario,
            definition,
        })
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

    pub(super) fn scenario_of(&self, check: &Check) -> Scenario {
        scenario(&self.definition, &check.settings).expect("every check's settings were tried when they were read")
    }

    /// The students' copy, as a zip. Its TOML is written afresh, so neither hidden checks nor comments are in it.
    pub fn handout(&self) -> Vec<u8> {
        let mut visible = self.clone();
        visible.definition.checks.retain(|check| !check.get_ref().hidden);
        archive::pack(&visible.entries())
    }

    pub(super) fn entries(&self) -> Entries {
        let toml = toml::to_string(&self.definition).expect("what was read from TOML can be written as TOML");
        let starter = self.starter.iter().map(|(name, bytes)| (path::join(STARTER, name), bytes.clone()));
        starter.chain([(DEFINITION.into(), toml.into())]).collect()
    }
}

fn scenario(definition: &Definition, own: &RunSettings) -> Result<Scenario, SettingsError> {
    let limits = &definition.limits;
    let mut scenario = Scenario::default();
    scenario.settings = Settings {
        max_steps: Some(limits.steps),
        max_heap: u64::from(limits.heap_mb) << 20,
        max_output: u64::from(limits.output_kb) << 10,
        // Enough for any real run, and few enough that a flood of them fits in Gradescope's smallest container.
        max_events: 100_000,
        ..scenario.settings
    };
    for layer in definition.settings.iter().map(Spanned::get_ref).chain([own]).cloned() {
        let settings = &mut scenario.settings;
        settings.arch = layer.arch.unwrap_or(settings.arch);
        settings.policy = layer.policy.unwrap_or(settings.policy);
        settings.deopt_rule = layer.deopt_rule.unwrap_or(settings.deopt_rule);
        settings.bugs = layer.bugs.unwrap_or(std::mem::take(&mut settings.bugs));
        settings.apply_flags(&layer.flags, &mut MemoryFiles::default())?;
        scenario.main = layer.main.or(scenario.main);
        scenario.input = layer.input.unwrap_or(scenario.input);
        scenario.arguments = layer.arguments.unwrap_or(scenario.arguments);
    }
    scenario.settings.check()?;
    // Nobody watches a graded run, so a flag that would not do what its author meant is refused.
    if let Some(notice) = scenario.settings.notices().pop() {
        return Err(SettingsError(format!("{notice}. Leave it out of an assignment")));
    }
    Ok(scenario)
}

//! A lesson: a program, and the steps that lead a reader through one or more runs of it.

use serde::{Deserialize, Serialize};

use super::oversights::is_backup;
use super::step::{LessonStep, SomeSettings};
use crate::course::assignment::DEFINITION;
use crate::course::document::{Document, did_you_mean, without_encoding_option};
use crate::host::{Host, MemoryFiles, path};
use crate::options::words;
use crate::vm::project::archive::Entries;
use crate::vm::{
    Build, BuildError, Clock, Contents, Editable, Files, Javac, Launch, Pause, Project, ProjectError, SLICE, Settings,
    Severity, Source, SourceMap,
};

pub const LESSON: &str = "lesson.toml";
const VERSION: u32 = 1;

/// The form of `lesson.toml`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct LessonText {
    pub version: u32,
    pub title: String,
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Partial<Settings>"))]
    pub settings: SomeSettings,
    pub flags: Option<String>,
    pub main: Option<String>,
    pub arguments: Option<Vec<String>>,
    pub input: Option<String>,
    pub policy_file: Option<String>,
    pub step: Vec<LessonStep>,
}

#[derive(Clone, Debug)]
pub struct Lesson {
    /// Its name in addresses and saved work.
    pub id: String,
    pub folder: String,
    pub(super) document: Document,
    pub(super) text: LessonText,
    /// As the editor holds them, with the one that a reader starts with first. The policy is not among them.
    pub(super) files: Vec<(String, Contents)>,
    pub(super) policy: Option<Source>,
}

/// What javac makes of a lesson.
pub struct Compiled {
    pub launch: Launch,
    pub data: Files,
    pub sources: Vec<SourceMap>,
}

pub type Mistakes = Vec<ProjectError>;

impl Lesson {
    /// `entries` are the files of its folder.
    pub(super) fn new(id: &str, folder: &str, mut entries: Entries) -> Result<Self, Mistakes> {
        let toml = entries.remove(LESSON).unwrap_or_default();
        let document = Document::new(&path::join(folder, LESSON), &toml).map_err(|it| vec![it])?;
        let text: LessonText = document.read_as(VERSION).map_err(|it| vec![it])?;
        // What editors leave behind. A lesson's files are published, and these would show as tabs.
        entries.retain(|name, _| !is_backup(name) && !name.starts_with(LESSON));
        if let Some(name) = entries.keys().find(|name| path::file_name(name).eq_ignore_ascii_case(DEFINITION)) {
            let cause = "all of a lesson's folder is published, so move this assignment into assignments/";
            return Err(vec![ProjectError(format!("{}:1: {cause}", path::join(folder, name)))]);
        }
        let in_folder = |error| vec![ProjectError(path::join(folder, &without_encoding_option(error).0))];
        let policy = match &text.policy_file {
            Some(name) => {
                let missing = || vec![document.mistake("policy_file", format!("there is no file {name} beside it"))];
                Some(Source::decode(name, &entries.remove(name).ok_or_else(missing)?, None).map_err(in_folder)?)
            }
            None => None,
        };
        let Editable { mut files, first, .. } = Editable::of(entries, None).map_err(in_folder)?;
        let main = text.main.as_ref().and_then(|main| {
            let file_name = format!("{}.java", main.rsplit('.').next()?);
            files.iter().map(|(name, _)| name).find(|name| path::file_name(name) == file_name).cloned()
        });
        let first = main.or(first);
        files.sort_by_key(|(name, _)| Some(name) != first.as_ref());
        for (name, contents) in &mut files {
            if let (true, Contents::Text(text)) = (Project::is_source_name(name), contents) {
                *text = text.replace("\r\n", "\n");
            }
        }

        let mut lesson = Self { id: id.into(), folder: folder.into(), document, text, files, policy };
        for step in &mut lesson.text.step {
            step.complete();
            if step.line.or(step.source).is_some() && step.file.is_none() {
                step.file.clone_from(&first);
            }
        }
        let mistakes = lesson.mistakes();
        if mistakes.is_empty() { Ok(lesson) } else { Err(mistakes) }
    }

    /// Those that can be seen without javac.
    fn mistakes(&self) -> Mistakes {
        let mut faults = Vec::new();
        if self.text.step.is_empty() {
            faults.push(("step".into(), "a lesson needs at least one [[step]]".into()));
        }
        if !self.files.iter().any(|(name, _)| Project::is_input_name(name)) {
            faults.push((String::new(), "a lesson needs a program: put a .java file beside this one".into()));
        }
        let own_settings = settings(&self.text.settings, self.text.flags.as_deref()).err();
        faults.extend(own_settings.clone().map(|(key, cause)| (key.to_owned(), cause)));
        for (index, step) in self.text.step.iter().enumerate() {
            let mut own = step.faults();
            if own_settings.is_none() {
                let other = self.other_settings_of(step).and_then(Result::err).map(|(_, cause)| ("compare", cause));
                own.extend(self.settings_of(step).err().or(other).map(|(key, cause)| (key.into(), cause)));
            }
            own.extend(self.place_fault(step));
            faults.extend(own.into_iter().map(|(key, cause)| (format!("step.{index}.{key}"), cause)));
        }
        faults.into_iter().map(|(path, cause)| self.document.mistake(&path, cause)).collect()
    }

    fn place_fault(&self, step: &LessonStep) -> Option<(String, String)> {
        let name = step.file.as_ref()?;
        let is_policy = self.policy.as_ref().is_some_and(|policy| policy.name == *name);
        let lines = match self.files.iter().find(|(known, _)| known == name) {
            Some((_, Contents::Text(text))) => text.lines().count(),
            Some(_) => 0,
            None if is_policy => 0,
            None => {
                let guess = did_you_mean(name, self.files.iter().map(|(name, _)| name.as_str()));
                return Some(("file".into(), format!("the lesson has no file {name:?}{guess}")));
            }
        };
        let mut named =
            [("line", step.line), ("source", step.source)].into_iter().filter_map(|(key, it)| Some((key, it?)));
        let (key, line) = named.find(|&(_, line)| !(1..=lines).contains(&(line as usize)))?;
        Some((key.into(), format!("{name} has no line {line}")))
    }

    pub(super) fn settings_of(&self, step: &LessonStep) -> Result<Settings, (&'static str, String)> {
        settings(step.settings.as_ref().unwrap_or(&self.text.settings), self.flags_of(step))
    }

    fn flags_of<'a>(&'a self, step: &'a LessonStep) -> Option<&'a str> {
        step.flags.as_deref().or(self.text.flags.as_deref())
    }

    /// Those of the run that the step is compared with.
    pub(super) fn other_settings_of(&self, step: &LessonStep) -> Option<Result<Settings, (&'static str, String)>> {
        let other = step.compare.as_ref()?;
        let mut some = step.settings.as_ref().unwrap_or(&self.text.settings).clone();
        some.extend(other.settings.clone());
        Some(settings(&some, Some(&format!("{} {}", self.flags_of(step).unwrap_or_default(), other.flags))))
    }

    /// Compiles it just as the page would.
    pub(super) fn compile(&self, javac: &mut Javac, host: &mut dyn Host) -> Result<Compiled, Mistakes> {
        let bytes = |(name, contents): &(String, Contents)| match contents {
            Contents::Text(text) => (name.clone(), text.clone().into_bytes()),
            Contents::Bytes(bytes) => (name.clone(), bytes.clone()),
        };
        let failed = |cause: &str| vec![self.document.mistake("main", cause)];
        let project = Project::from_tree(self.files.iter().map(bytes)).map_err(|error| failed(&error.0))?;
        let data = project.data.clone();
        let settings = settings(&self.text.settings, self.text.flags.as_deref()).unwrap_or_default();
        let mut build = Build::new(project, self.text.main.clone(), self.policy.clone()).for_settings(&settings);
        let built = loop {
            match build.run(javac, host, SLICE) {
                Ok(built) => break built,
                Err(Pause::OutOfBudget) => {}
                Err(Pause::NeedPack(name)) => return Err(failed(&crate::vm::Failure::missing_pack(&name).message)),
            }
        };
        match built.outcome {
            Ok(mut launch) => {
                launch.program.arguments = self.text.arguments.clone().unwrap_or_default();
                Ok(Compiled { launch, data, sources: build.source_maps() })
            }
            Err(BuildError::Failed(failure)) => Err(failed(&failure.message)),
            Err(BuildError::Compile) => {
                let errors = built.diagnostics.iter().filter(|it| it.severity == Severity::Error);
                let mistake = |error: &crate::vm::Diagnostic| match &error.file {
                    Some(file) => {
                        ProjectError(format!("{}:{}: {}", path::join(&self.folder, file), error.line, error.message))
                    }
                    None => self.document.mistake("", &error.message),
                };
                Err(errors.map(mistake).collect())
            }
        }
    }

    /// Where a key of a step stands, for a mistake that the page has found.
    pub fn mistake(&self, step: usize, key: &str, cause: &str) -> ProjectError {
        self.document.mistake(&format!("step.{step}.{key}"), cause)
    }

    /// How many of its claims are about what the page draws.
    pub fn claims_about_the_page(&self) -> usize {
        self.text.step.iter().map(|step| step.shows.len() + step.point.len()).sum()
    }
}

/// The settings of a run in the page, or else the key that is wrong and why.
fn settings(some: &SomeSettings, flags: Option<&str>) -> Result<Settings, (&'static str, String)> {
    let mut settings: Settings =
        serde_json::from_value(some.clone().into()).map_err(|it| ("settings", it.to_string()))?;
    settings.clock = Clock::Virtual;
    let key = if flags.is_some() { "flags" } else { "settings" };
    let flags = words::in_field(flags.unwrap_or_default());
    settings
        .apply_flags(&flags, &mut MemoryFiles::default())
        .and_then(|()| settings.check())
        .map_err(|it| (key, it.0))?;
    Ok(settings)
}

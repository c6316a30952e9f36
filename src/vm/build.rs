//! From a project to a program that is ready to run: javac on its sources, then on its policy's.

use super::project::classes;
use super::source_map::{Origins, SourceMap};
use super::{
    Compiled, Diagnostic, Failure, FailureKind, Files, Javac, JavacStatus, Jdk, Program, Project, ProjectError,
    Settings, SettingsError, Source, Vm,
};
use crate::host::Host;
use crate::options::Options;

/// A budget for those who only loop until the end: long enough that returning costs nothing.
pub(crate) const SLICE: u64 = 20_000_000;

/// Why some work has not finished yet. Make the same call again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pause {
    OutOfBudget,
    /// The host did not have this pack yet. Fetch it first.
    NeedPack(String),
}

/// A compiled program, and the inlining policy that goes with it.
#[derive(Clone, Debug)]
pub struct Launch {
    pub program: Program,
    /// Its `main_class` implements `siphon.InlinePolicy`.
    pub policy: Option<Program>,
}

impl Launch {
    /// The folders of [`Launch::as_one_tree`].
    pub(crate) const CLASS_PATH: &str = "classes/";
    pub(crate) const POLICY: &str = "policy/";
    pub(crate) const DATA: &str = "data/";

    /// All that a run needs as one list of files, which is how it reaches the worker that runs it.
    pub(crate) fn as_one_tree(&self, data: &Files) -> Files {
        let policy = self.policy.iter().map(|policy| (Self::POLICY, &policy.files));
        let folders = [(Self::DATA, data), (Self::CLASS_PATH, &self.program.files)].into_iter().chain(policy);
        let placed = folders.flat_map(|(folder, files)| files.iter().map(move |it| (folder, it)));
        placed.map(|(folder, (name, bytes))| (format!("{folder}{name}"), bytes.clone())).collect()
    }

    pub fn vm(&self, jdk: &Jdk, settings: Settings) -> Result<Vm, SettingsError> {
        let mut vm = Vm::new(jdk, settings, self.program.clone())?;
        if let Some(policy) = &self.policy {
            vm.set_policy(policy.clone());
        }
        Ok(vm)
    }
}

/// Why there is no program.
#[derive(Clone, Debug)]
pub enum BuildError {
    /// The diagnostics say why.
    Compile,
    Failed(Failure),
}

impl From<ProjectError> for Failure {
    fn from(ProjectError(message): ProjectError) -> Self {
        Self { kind: FailureKind::Usage, message }
    }
}

impl From<SettingsError> for Failure {
    fn from(SettingsError(message): SettingsError) -> Self {
        Self { kind: FailureKind::Usage, message }
    }
}

impl<T: Into<Failure>> From<T> for BuildError {
    fn from(failure: T) -> Self {
        Self::Failed(failure.into())
    }
}

/// What came of a [`Build`].
#[derive(Clone, Debug)]
pub struct Built {
    pub outcome: Result<Launch, BuildError>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Built {
    /// The diagnostics as `javac` prints them, with its closing count.
    pub fn javac_text(&self) -> String {
        let mut text: String = self.diagnostics.iter().map(|it| it.text.trim_end().to_owned() + "\n").collect();
        for (severity, noun) in [(super::Severity::Error, "error"), (super::Severity::Warning, "warning")] {
            match self.diagnostics.iter().filter(|it| it.severity == severity).count() {
                0 => {}
                1 => text += &format!("1 {noun}\n"),
                count => text += &format!("{count} {noun}s\n"),
            }
        }
        text
    }
}

/// The compiling of a project. It needs its [`Javac`] to itself until it has finished.
#[derive(Clone, Debug)]
pub struct Build {
    project: Project,
    main: Option<String>,
    policy: Option<Source>,
    javac_options: Vec<String>,
    /// Whether the main class is found by the rules of `java`, which guesses nothing.
    is_as_java: bool,
    /// What javac has made so far: of the project's sources, then of the policy.
    compiled: Vec<Compiled>,
    /// Of the project's sources.
    origins: Origins,
    is_compiling: bool,
}

impl Build {
    pub fn new(mut project: Project, main: Option<String>, policy: Option<Source>) -> Self {
        project.leave_out_tests_that_lack_junit();
        let (javac_options, compiled, origins) = Default::default();
        Self { project, main, policy, javac_options, is_as_java: false, compiled, origins, is_compiling: false }
    }

    /// Lets the sources use the packages that the settings export, as `java Main.java` does.
    pub(crate) fn for_settings(self, settings: &Settings) -> Self {
        let grants = Options::of(settings).map(|options| options.module_grants).unwrap_or_default();
        let exports = grants.iter().filter(|it| it.option == "--add-exports" && it.target == "ALL-UNNAMED");
        // Javac would refuse some names that the run only warns about.
        let is_name = |name: &str| {
            name.split('.').all(|part| part.starts_with(char::is_alphabetic) && part.chars().all(char::is_alphanumeric))
        };
        let exports = exports.filter(|it| is_name(&it.module) && is_name(&it.package));
        let options = exports.map(|it| format!("--add-exports={}/{}=ALL-UNNAMED", it.module, it.package));
        Self { javac_options: options.collect(), ..self }
    }

    pub(crate) fn by_javas_rules(self) -> Self {
        Self { is_as_java: true, ..self }
    }

    /// Works for at most about `budget` steps.
    pub fn run(&mut self, javac: &mut Javac, host: &mut dyn Host, budget: u64) -> Result<Built, Pause> {
        let no_files = Files::new();
        let jobs = [(&self.project.sources[..], &self.project.files), (self.policy.as_slice(), &no_files)];
        let mut halted = None;
        while let (Some((sources, class_path)), None) = (jobs.get(self.compiled.len()), &halted) {
            if sources.is_empty() {
                self.compiled.push(Compiled::default());
                continue;
            }
            if !std::mem::replace(&mut self.is_compiling, true) {
                javac.start(sources, class_path);
                javac.options = self.javac_options.clone();
            }
            match javac.run(host, budget) {
                JavacStatus::OutOfBudget => return Err(Pause::OutOfBudget),
                JavacStatus::NeedPack(name) => return Err(Pause::NeedPack(name)),
                JavacStatus::Idle => {}
                JavacStatus::Done(compiled) => {
                    if self.compiled.is_empty() {
                        self.origins = std::mem::take(&mut javac.origins);
                    }
                    self.compiled.push(compiled);
                }
                JavacStatus::Halted(failure) => halted = Some(failure),
            }
            self.is_compiling = false;
        }
        let outcome = halted.map_or_else(|| self.launch(), |failure| Err(failure.into()));
        Ok(Built { outcome, diagnostics: self.compiled.iter().flat_map(|it| it.diagnostics.clone()).collect() })
    }

    /// What came of each of the project's sources, once [`Build::run`] has finished.
    #[doc(hidden)]
    pub fn source_maps(&self) -> Vec<SourceMap> {
        self.compiled.first().map(|compiled| self.origins.maps(&compiled.classes)).unwrap_or_default()
    }

    /// Runs to the end, on a host that never has to wait for a pack.
    pub fn finish(mut self, javac: &mut Javac, host: &mut dyn Host) -> Built {
        loop {
            match self.run(javac, host, super::SLICE) {
                Ok(built) => return built,
                Err(Pause::OutOfBudget) => {}
                Err(Pause::NeedPack(name)) => {
                    return Built { outcome: Err(Failure::missing_pack(&name).into()), diagnostics: Vec::new() };
                }
            }
        }
    }

    /// The first class of the first source, unless only the class that is named after the file has a `main` method.
    fn main_of_source(&self) -> Option<String> {
        let source = self.project.sources.first()?;
        let (declared, with_main) = (source.classes(), classes::with_main(self.compiled[0].classes.values()));
        let stem = crate::host::path::file_name(&source.name).trim_end_matches(".java");
        let named = declared.iter().find(|class| class.rsplit('.').next() == Some(stem));
        let mut starts = declared.first().into_iter().chain(named);
        starts.find(|&class| with_main.iter().any(|it| it.name == *class)).or(declared.first()).cloned()
    }

    fn launch(&self) -> Result<Launch, BuildError> {
        let mut diagnostics = self.compiled.iter().flat_map(|it| &it.diagnostics);
        if let Some(missing) = diagnostics.find(|it| it.code == super::javac::MISSING_MODULE) {
            let message = missing.message.lines().last().unwrap_or_default().trim().into();
            return Err(Failure { kind: FailureKind::OutsideSubset, message }.into());
        }
        if !self.compiled.iter().all(Compiled::succeeded) {
            return Err(BuildError::Compile);
        }
        let compiled = self.compiled[0].classes.clone();
        let program = match self.is_as_java.then(|| self.main.clone().or_else(|| self.main_of_source())).flatten() {
            // If the class is not there, the VM's launcher says so in the words of `java`.
            Some(main_class) => {
                Program { main_class, files: self.project.files_with(&compiled), arguments: Vec::new() }
            }
            None => self.project.program(compiled, self.main.as_deref())?,
        };
        let Some(source) = &self.policy else { return Ok(Launch { program, policy: None }) };
        let files = self.compiled[1].classes.clone();
        let main_class = classes::policy(&files, &source.name, source.file_name().trim_end_matches(".java"))?;
        Ok(Launch { program, policy: Some(Program { main_class, files, arguments: Vec::new() }) })
    }
}

impl Failure {
    pub(crate) fn missing_pack(name: &str) -> Self {
        Self { kind: FailureKind::Internal, message: format!("the class library's pack {name} has not been supplied") }
    }
}

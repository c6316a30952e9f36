//! From the user's files to the editor, and from the editor's to classes.

use super::{BUDGET, Workbench, json, not_started, work};
use crate::course::{Assignment, Scenario};
use crate::vm::project::archive;
use crate::vm::{Build, BuildError, Built, Diagnostic, Files, Project, Source};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// What a build makes goes to the worker that runs it as one list of files, each under one of these.
pub(super) const CLASS_PATH: &str = "classes/";
pub(super) const POLICY: &str = "policy/";
pub(super) const DATA: &str = "data/";

#[derive(Serialize, Tsify)]
struct OpenedFile {
    name: String,
    /// What can be edited is text; the rest is `bytes`.
    text: Option<String>,
    bytes: Vec<u8>,
}

impl OpenedFile {
    fn new(name: String, bytes: Vec<u8>, encoding: Option<&str>) -> Result<Self, JsError> {
        let is_source = Project::is_source_name(&name);
        Ok(match Source::decode(&name, &bytes, encoding.filter(|_| is_source)) {
            Ok(source) if is_source || !Project::is_input_name(&name) => {
                let folder = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
                let name = if is_source { folder.to_owned() + &source.file_name() } else { name };
                Self { name, text: Some(source.text), bytes: Vec::new() }
            }
            Err(error) if is_source => return Err(error.into()),
            _ => Self { name, text: None, bytes },
        })
    }
}

#[derive(Default, Serialize, Tsify)]
struct Opened {
    is_assignment: bool,
    files: Vec<OpenedFile>,
}

/// What the page shows of an assignment.
#[derive(Serialize, Tsify)]
struct Task {
    title: String,
    text: String,
    files: Vec<OpenedFile>,
    locked: Vec<String>,
    policy: Option<String>,
    scenario: Scenario,
    /// The names of the checks.
    checks: Vec<String>,
}

#[derive(Default, Serialize, Tsify)]
struct BuildResult {
    diagnostics: Vec<Diagnostic>,
    /// Why there is no program, if the diagnostics do not say.
    error: Option<String>,
    main_class: String,
    policy_class: Option<String>,
}

#[wasm_bindgen]
impl Workbench {
    /// Reads the staged files, unpacking zips. Answers an `Opened`.
    pub fn open(&mut self, encoding: Option<String>) -> Result<String, JsError> {
        let staged = std::mem::take(&mut self.staged);
        let mut files = archive::Entries::new();
        for (name, bytes) in &staged {
            if name.to_lowercase().ends_with(".zip") {
                let mut entries = archive::unpack(name, bytes, &mut Default::default())?;
                archive::tidy(&mut entries);
                files.extend(entries);
            } else {
                files.insert(name.clone(), bytes.clone());
            }
        }
        if files.keys().any(|name| name.starts_with("assignment") && name.ends_with(".toml")) {
            return Ok(json(&Opened { is_assignment: true, ..Opened::default() }));
        }
        // Whatever the command line would refuse is refused now, in the same words.
        Project::from_files(staged, encoding.as_deref())?;
        let files = files.into_iter().map(|(name, bytes)| OpenedFile::new(name, bytes, encoding.as_deref()));
        Ok(json(&Opened { is_assignment: false, files: files.collect::<Result<_, _>>()? }))
    }

    /// Reads the staged handout. Answers a `Task`.
    pub fn read_assignment(&mut self) -> Result<String, JsError> {
        let (name, bytes) = std::mem::take(&mut self.staged).pop().ok_or_else(not_started)?;
        // A lecturer's own copy is cut down too, so that the page shows what a student would see.
        let assignment = Assignment::open("handout.zip", &Assignment::open(&name, &bytes)?.handout())?;
        let checks = assignment.check_names();
        let Assignment { title, text, starter, locked, policy, scenario, .. } =
            self.assignment.insert(assignment).clone();
        let files = starter.into_iter().map(|(name, bytes)| OpenedFile::new(name, bytes, None));
        Ok(json(&Task { title, text, files: files.collect::<Result<_, _>>()?, locked, policy, scenario, checks }))
    }

    /// Starts to build the staged files, and a policy if there is one.
    pub fn start_build(
        &mut self,
        main: Option<String>,
        policy_name: Option<String>,
        policy: Option<String>,
    ) -> Result<(), JsError> {
        let mut staged = std::mem::take(&mut self.staged);
        // A file that has only just been made in the editor is no error.
        staged.retain(|(name, bytes)| !(Project::is_source_name(name) && bytes.trim_ascii().is_empty()));
        let project = Project::from_files(staged, None)?;
        let data = project.data.clone();
        let policy = policy_name.zip(policy).map(|(name, text)| Source { name, text });
        self.build = Some((Build::new(project, main, policy), data));
        Ok(())
    }

    /// Answers a `Work<BuildResult>`.
    pub fn build(&mut self) -> Result<String, JsError> {
        let (build, data) = self.build.as_mut().ok_or_else(not_started)?;
        let attempt = build.run(&mut self.javac, &mut self.host, BUDGET).map(|Built { outcome, diagnostics }| {
            let mut result = BuildResult { diagnostics, ..BuildResult::default() };
            self.built = under(DATA, data).collect();
            match outcome {
                Ok(launch) => {
                    self.built.extend(under(CLASS_PATH, &launch.program.files));
                    self.built.extend(launch.policy.iter().flat_map(|policy| under(POLICY, &policy.files)));
                    result.main_class = launch.program.main_class;
                    result.policy_class = launch.policy.map(|policy| policy.main_class);
                }
                Err(BuildError::Compile) => {}
                Err(BuildError::Failed(failure)) => result.error = Some(failure.message),
            }
            result
        });
        Ok(work(attempt))
    }

    pub fn built_names(&self) -> Vec<String> {
        self.built.keys().cloned().collect()
    }

    pub fn built_file(&self, name: &str) -> Vec<u8> {
        self.built.get(name).map(|bytes| bytes.to_vec()).unwrap_or_default()
    }
}

fn under<'a>(folder: &'a str, files: &'a Files) -> impl Iterator<Item = (String, crate::vm::Blob)> + 'a {
    files.iter().map(move |(name, bytes)| (format!("{folder}{name}"), bytes.clone()))
}

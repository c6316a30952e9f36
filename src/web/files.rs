//! From the user's files to the editor, and from the editor's to classes.

use super::{BUDGET, Workbench, json, not_started, work};
use crate::course::shown::{self, ANSWERS, ID_FILE, Question, ShownCheck};
use crate::course::{Assignment, Scenario};
use crate::host::MemoryFiles;
use crate::options::words;
use crate::vm::{Build, BuildError, Built, Contents, Diagnostic, Editable, Project, Settings, Source, SourceMap};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// The name under which an assignment's handout is left for the page. No starter file's starts with a slash.
const HANDOUT: &str = "/handout.zip";

#[derive(Serialize, Tsify)]
struct OpenedFile {
    name: String,
    /// A file that is not text is among the outgoing ones.
    text: Option<String>,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Opened {
    /// See [`Editable`].
    Files {
        files: Vec<OpenedFile>,
        first: Option<String>,
        is_program: bool,
        main_class: Option<String>,
    },
    /// A source is not UTF-8, and the user has to say what it is.
    Undecodable {
        cause: String,
    },
    Assignment {
        task: Box<Task>,
    },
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
    checks: Vec<ShownCheck>,
    questions: Vec<Question>,
    /// The names of the files that hold the answers, and the id that a variant was made for.
    answers_file: &'static str,
    id_file: &'static str,
    /// Whether the handout has a variant for each student. Until `student` is known, its starter cannot be used.
    has_variants: bool,
    /// Which of their names a student is to give: `id`, `email`, `username` or `name`.
    variants_go_by: String,
    student: Option<String>,
    /// The name of the outgoing file that is the students' copy.
    handout: &'static str,
}

#[derive(Default, Serialize, Tsify)]
struct BuildResult {
    diagnostics: Vec<Diagnostic>,
    /// Why there is no program, if the diagnostics do not say.
    error: Option<String>,
    main_class: String,
    policy_class: Option<String>,
    sources: Vec<SourceMap>,
}

impl Workbench {
    fn hand_over(&mut self, files: Vec<(String, Contents)>) -> Vec<OpenedFile> {
        self.outgoing.clear();
        let hand_over = |(name, contents): (String, Contents)| match contents {
            Contents::Text(text) => OpenedFile { name, text: Some(text) },
            Contents::Bytes(bytes) => {
                self.outgoing.insert(name.clone(), bytes.into());
                OpenedFile { name, text: None }
            }
        };
        files.into_iter().map(hand_over).collect()
    }

    /// A lecturer's own copy is cut down too, so the page never holds more than a student may see.
    fn open_assignment(&mut self, whole: &Assignment, student: Option<String>) -> Result<Task, JsError> {
        let handout = whole.handout();
        // The copy is read back from its zip, as it will be after a reload, so that both give the same files.
        let general = self.assignment.insert(Assignment::open("handout.zip", &handout)?);
        let (has_variants, variants_go_by) = (general.has_variants(), general.variants_go_by().unwrap_or("id").into());
        let assignment = student.map_or_else(|| Ok(general.clone()), |id| general.for_student(&id))?;
        let (checks, questions) = (assignment.shown_checks(), assignment.questions());
        let student = assignment.student();
        let Assignment { title, text, starter, mut locked, policy, scenario, .. } = assignment;
        locked.extend(student.as_ref().map(|_| ID_FILE.into()));
        // The starter's files keep their names, by which `locked` and `policy` know them.
        let names: Vec<String> = starter.keys().cloned().collect();
        let contents = Editable::of(starter, None)?.files.into_iter().map(|(_, contents)| contents);
        let files = self.hand_over(names.into_iter().zip(contents).collect());
        self.outgoing.insert(HANDOUT.into(), handout.into());
        Ok(Task {
            title,
            text,
            files,
            locked,
            policy,
            scenario,
            checks,
            questions,
            answers_file: ANSWERS,
            id_file: ID_FILE,
            has_variants,
            variants_go_by,
            student,
            handout: HANDOUT,
        })
    }
}

#[wasm_bindgen]
impl Workbench {
    /// Reads the staged files, which were brought while the editor had the `open` sources. Returns an `Opened`.
    /// An assignment with variants is made for `student`.
    pub fn open(
        &mut self,
        encoding: Option<String>,
        open: Vec<String>,
        student: Option<String>,
    ) -> Result<String, JsError> {
        let staged = std::mem::take(&mut self.staged);
        Ok(json(&match Assignment::among(&staged)? {
            Some(assignment) => Opened::Assignment { task: self.open_assignment(&assignment, student)?.into() },
            None => match Editable::open(staged, encoding.as_deref(), &open) {
                Ok(Editable { files, first, is_program, main_class }) => {
                    Opened::Files { files: self.hand_over(files), first, is_program, main_class }
                }
                Err(error) => Opened::Undecodable { cause: error.undecodable().ok_or(error.clone())?.into() },
            },
        }))
    }

    /// Returns a `ShownAnswer` for each question of the staged handout, as it is for `student`.
    pub fn read_answers(&mut self, student: Option<String>, answers: &str) -> Result<String, JsError> {
        let general = Assignment::among(&std::mem::take(&mut self.staged))?.ok_or_else(not_started)?;
        let questions = general.for_student(&student.unwrap_or_default())?.questions();
        Ok(json(&shown::read_answers(&questions, answers.as_bytes())?))
    }

    /// Whether an assignment's own file is, or may be, among the staged files.
    pub fn may_hold_assignment(&mut self) -> bool {
        !matches!(Assignment::among(&std::mem::take(&mut self.staged)), Ok(None))
    }

    /// Starts to build the staged files, and a policy if there is one.
    pub fn start_build(
        &mut self,
        main: Option<String>,
        policy_name: Option<String>,
        policy: Option<String>,
        flags: Option<String>,
    ) -> Result<(), JsError> {
        let project = Project::from_tree(std::mem::take(&mut self.staged))?;
        let data = project.data.clone();
        let policy = policy_name.zip(policy).map(|(name, text)| Source { name, text });
        // What is wrong with the flags is said when the run starts.
        let mut settings = Settings::default();
        let _ = settings.apply_flags(&words::in_field(&flags.unwrap_or_default()), &mut MemoryFiles::default());
        self.build = Some((Build::new(project, main, policy).for_settings(&settings), data));
        Ok(())
    }

    /// Returns a `Work<BuildResult>`.
    pub fn build(&mut self) -> Result<String, JsError> {
        let (build, data) = self.build.as_mut().ok_or_else(not_started)?;
        let attempt = build.run(&mut self.javac, &mut self.host, BUDGET).map(|Built { outcome, diagnostics }| {
            let mut result = BuildResult { diagnostics, sources: build.source_maps(), ..BuildResult::default() };
            self.outgoing.clear();
            match outcome {
                Ok(launch) => {
                    self.outgoing = launch.as_one_tree(data);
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

    pub fn outgoing_names(&self) -> Vec<String> {
        self.outgoing.keys().cloned().collect()
    }

    pub fn outgoing_file(&self, name: &str) -> Vec<u8> {
        self.outgoing.get(name).map(|bytes| bytes.to_vec()).unwrap_or_default()
    }
}

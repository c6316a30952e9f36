//! One program that is being graded, on its way from sources to finished runs.

use super::hidden::Trusted;
use super::judge::Run;
use super::{Scenario, Verdict};
use crate::host::{Host, Stream};
use crate::vm::measured::{Measured, Observation};
use crate::vm::{Build, BuildError, Failure, Javac, Jdk, Launch, Pause, Project, Sandboxed, Source};

/// The steps that javac may spend on one submission. A few lines of nested generics can keep it busy for ever.
const JAVAC_STEPS: u64 = 6_000_000_000;

/// Why grading has not reached its end.
pub enum Unfinished {
    Pause(Pause),
    /// The program cannot be run.
    NotRun(Verdict, String),
}

impl From<Pause> for Unfinished {
    fn from(pause: Pause) -> Self {
        Self::Pause(pause)
    }
}

impl From<Failure> for Unfinished {
    fn from(failure: Failure) -> Self {
        Self::NotRun(failure.kind.into(), failure.message)
    }
}

/// What one slice of work is lent.
pub struct Tools<'a> {
    pub jdk: &'a Jdk,
    pub javac: &'a mut Javac,
    pub host: &'a mut dyn Host,
    pub budget: u64,
}

/// A method that pauses is called again until it returns a result.
pub struct Subject {
    project: Project,
    build: Build,
    javac_steps: u64,
    launch: Option<Launch>,
    running: Option<Measured>,
    trusted: Trusted,
}

impl Subject {
    /// `scenario` is the assignment's.
    pub fn new(
        project: Project,
        main: Option<String>,
        policy: Option<Source>,
        scenario: &Scenario,
        trusted: Trusted,
    ) -> Self {
        let build = Build::new(project.clone(), main, policy).for_settings(&scenario.settings);
        Self { project, build, javac_steps: 0, launch: None, running: None, trusted }
    }

    pub fn main_class(&self) -> Option<String> {
        Some(self.launch.as_ref()?.program.main_class.clone())
    }

    pub fn launch(&mut self, tools: &mut Tools) -> Result<Launch, Unfinished> {
        if let Some(launch) = &self.launch {
            return Ok(launch.clone());
        }
        if self.javac_steps > JAVAC_STEPS {
            return Err(Unfinished::NotRun(
                Verdict::Limit,
                format!("javac had not finished after {JAVAC_STEPS} steps"),
            ));
        }
        self.javac_steps = self.javac_steps.saturating_add(tools.budget);
        let built = self.build.run(tools.javac, tools.host, tools.budget)?;
        match built.outcome {
            Ok(launch) => match self.trusted.subversion(tools.jdk, &launch.program.files) {
                Some(cause) => Err(Unfinished::NotRun(Verdict::Unusable, cause)),
                None => Ok(self.launch.insert(launch).clone()),
            },
            Err(BuildError::Compile) => Err(Unfinished::NotRun(Verdict::CompileError, built.javac_text())),
            Err(BuildError::Failed(failure)) => Err(failure.into()),
        }
    }

    pub fn run(
        &mut self,
        scenario: &Scenario,
        observation: Option<Observation>,
        tools: &mut Tools,
    ) -> Result<Run, Unfinished> {
        let mut measured = match self.running.take() {
            Some(measured) => measured,
            None => {
                let mut launch = self.launch(tools)?;
                launch.program.arguments = scenario.arguments.clone();
                launch.program.main_class = scenario.main.clone().unwrap_or(launch.program.main_class);
                let vm = launch.vm(tools.jdk, scenario.settings.clone()).map_err(Failure::from)?;
                Measured::new(Sandboxed::new(vm, &self.project.data, scenario.input.as_bytes())?, observation)
            }
        };
        let end = match measured.run(tools.host, tools.budget) {
            Ok(end) => end,
            Err(pause) => {
                self.running = Some(measured);
                return Err(pause.into());
            }
        };
        let Sandboxed { vm, memory } = &measured.sandboxed;
        Ok(Run {
            end,
            out: memory.text(Stream::Out),
            err: memory.text(Stream::Err),
            events: vm.events().clone(),
            cost: vm.cost(),
            allocated: measured.allocated(),
            policy_error: vm.policy_error().map(Into::into),
            classes: vm.program().files.clone(),
            profile: vm.profile(),
            visits: measured.visits,
            picture: measured.picture,
        })
    }
}

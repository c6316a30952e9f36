//! The grading of one submission, a slice at a time, so that a browser can do it too.

use super::answers::{self, Answers};
use super::check::Check;
use super::judge::{Measures, Run, judge};
use super::report::excerpt;
use super::submission::Work;
use super::{Assignment, CheckResult, Moment, Report, Scenario, Verdict};
use crate::host::{Host, Stream};
use crate::vm::project::archive::Entries;
use crate::vm::{Build, BuildError, Failure, Javac, Jdk, Launch, Pause, Project, SLICE, Sandboxed};

/// The steps that javac may spend on one submission. A few lines of nested generics can keep it busy for ever.
const JAVAC_STEPS: u64 = 6_000_000_000;
const MAX_NOTES: usize = 8;

/// Why grading has not reached its end.
enum Unfinished {
    Pause(Pause),
    /// No check can be run.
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
struct Tools<'a> {
    jdk: &'a Jdk,
    javac: &'a mut Javac,
    host: &'a mut dyn Host,
    budget: u64,
}

/// A program on its way from sources to finished runs. A method that pauses is called again until it returns a result.
struct Subject {
    project: Project,
    build: Build,
    javac_steps: u64,
    launch: Option<Launch>,
    running: Option<Sandboxed>,
}

impl Subject {
    fn new(work: Work, scenario: &Scenario) -> Self {
        let build =
            Build::new(work.project.clone(), scenario.main.clone(), work.policy).for_settings(&scenario.settings);
        Self { project: work.project, build, javac_steps: 0, launch: None, running: None }
    }

    fn launch(&mut self, tools: &mut Tools) -> Result<Launch, Unfinished> {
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
            Ok(launch) => Ok(self.launch.insert(launch).clone()),
            Err(BuildError::Compile) => Err(Unfinished::NotRun(Verdict::CompileError, built.javac_text())),
            Err(BuildError::Failed(failure)) => Err(failure.into()),
        }
    }

    fn run(&mut self, scenario: &Scenario, tools: &mut Tools) -> Result<Run, Unfinished> {
        let mut sandboxed = match self.running.take() {
            Some(sandboxed) => sandboxed,
            None => {
                let mut launch = self.launch(tools)?;
                launch.program.arguments = scenario.arguments.clone();
                launch.program.main_class = scenario.main.clone().unwrap_or(launch.program.main_class);
                let vm = launch.vm(tools.jdk, scenario.settings.clone()).map_err(Failure::from)?;
                Sandboxed::new(vm, &self.project.data, scenario.input.as_bytes())?
            }
        };
        let end = match sandboxed.run(tools.host, tools.budget) {
            Ok(end) => end,
            Err(pause) => {
                self.running = Some(sandboxed);
                return Err(pause.into());
            }
        };
        let Sandboxed { vm, memory } = sandboxed;
        let (out, err, policy_error) =
            (memory.text(Stream::Out), memory.text(Stream::Err), vm.policy_error().map(Into::into));
        Ok(Run { end, out, err, events: vm.events().clone(), cost: vm.cost(), policy_error })
    }
}

/// One submission being graded.
pub struct Grading {
    assignment: Assignment,
    submission: Result<(Subject, Answers), Failure>,
    /// Lines that open the report's message.
    notes: String,
    starter: Option<Subject>,
    baselines: Vec<(Scenario, Measures)>,
    /// A place for each check. All those with one scenario are filled from one run, which is then let go.
    results: Vec<Option<CheckResult>>,
    measures: Vec<Option<Measures>>,
}

/// A report, and what the gradebook needs besides.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Graded {
    pub report: Report,
    /// For each check, what its run measured, if that came to an end.
    pub measures: Vec<Option<Measures>>,
}

impl Grading {
    pub fn new(assignment: &Assignment, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let work = Work::new(assignment, files.into_iter().collect()).map_err(Failure::from);
        let notes =
            work.iter().flat_map(|work| &work.notes).take(MAX_NOTES).map(|it| excerpt(it, 300) + "\n").collect();
        let submission = work.map(|work| {
            let answers = answers::parse(work.answers.as_deref());
            (Subject::new(work, &assignment.scenario), answers)
        });
        let results = assignment.checks().map(|_| None).collect();
        let measures = assignment.checks().map(|_| None).collect();
        let assignment = assignment.clone();
        Self { assignment, submission, notes, starter: None, baselines: Vec::new(), results, measures }
    }

    /// Works for about `budget` steps. The submission reaches nothing of `host`: its files and streams are in memory.
    pub fn run(&mut self, jdk: &Jdk, javac: &mut Javac, host: &mut dyn Host, budget: u64) -> Result<Report, Pause> {
        match self.advance(&mut Tools { jdk, javac, host, budget }) {
            Ok(()) => Ok(self.report()),
            Err(Unfinished::NotRun(verdict, message)) => {
                Ok(Report::not_run(&self.assignment, verdict, &(self.notes.clone() + &message)))
            }
            Err(Unfinished::Pause(pause)) => Err(pause),
        }
    }

    fn advance(&mut self, tools: &mut Tools) -> Result<(), Unfinished> {
        self.subject()?.0.launch(tools)?;
        while let Some(index) = self.results.iter().position(Option::is_none) {
            let scenario = self.assignment.scenario_of(self.assignment.definition.checks[index].get_ref());
            let shares_run = |check: &Check| self.assignment.scenario_of(check) == scenario;
            let checks: Vec<(usize, Check)> =
                self.assignment.checks().cloned().enumerate().filter(|it| shares_run(&it.1)).collect();
            let needs_baseline = checks.iter().any(|(_, check)| check.needs_baseline());
            let baseline = if needs_baseline { self.baseline(&scenario, tools)? } else { Measures::default() };
            let run = self.subject()?.0.run(&scenario, tools)?;
            for (index, check) in checks {
                let (verdict, finding) = judge(&check, &run, baseline, &self.subject()?.1);
                let hint =
                    check.hint.iter().filter(|_| verdict == Verdict::Wrong).map(|hint| format!("\nHint: {hint}"));
                let stale = self.assignment.stale_budget(&check).filter(|_| verdict == Verdict::Wrong);
                let warning = stale.map(|warning| format!("\nFor the lecturer: {warning}"));
                let message = finding.message + &hint.chain(warning).collect::<String>();
                let moment = Moment { scenario: scenario.clone(), event: finding.event };
                self.results[index] = Some(CheckResult::new(&check, verdict, message.trim().into(), Some(moment)));
                self.measures[index] = run.end.is_ok().then(|| run.measures());
            }
        }
        Ok(())
    }

    fn subject(&mut self) -> Result<&mut (Subject, Answers), Failure> {
        self.submission.as_mut().map_err(|failure| failure.clone())
    }

    /// What the starter's program costs under the built-in policy.
    fn baseline(&mut self, scenario: &Scenario, tools: &mut Tools) -> Result<Measures, Unfinished> {
        if let Some((_, measures)) = self.baselines.iter().find(|(known, _)| known == scenario) {
            return Ok(*measures);
        }
        let broken = |cause: &str| {
            Unfinished::NotRun(
                Verdict::SiphonFailed,
                format!("the assignment's own starter, which is its baseline, fails: {cause}"),
            )
        };
        let starter = match &mut self.starter {
            Some(starter) => starter,
            none => {
                let work = Work::new(&self.assignment, Entries::new()).map_err(|error| broken(&error.0))?;
                none.insert(Subject::new(Work { policy: None, ..work }, &self.assignment.scenario))
            }
        };
        let run = match starter.run(scenario, tools) {
            Err(Unfinished::NotRun(_, message)) | Ok(Run { end: Err(Failure { message, .. }), .. }) => {
                return Err(broken(&message));
            }
            run => run?,
        };
        self.baselines.push((scenario.clone(), run.measures()));
        Ok(run.measures())
    }

    fn report(&self) -> Report {
        let mut results: Vec<CheckResult> = Vec::new();
        for (check, result) in self.assignment.checks().zip(self.results.iter().flatten().cloned()) {
            results.push(match results.iter().find(|earlier| !earlier.passed && check.needs.contains(&earlier.name)) {
                Some(needed) if result.passed => {
                    let message = format!("This counts only once {:?} passes.", needed.name);
                    CheckResult::new(check, Verdict::Wrong, message, needed.moment.clone())
                }
                _ => result,
            });
        }
        Report::new(self.notes.trim_end().into(), results)
    }
}

/// Grades one submission after another, on a host that never has to wait for a pack.
pub struct Grader {
    jdk: Jdk,
    javac: Javac,
    /// The last assignment's files, and its baselines, which are the same for every submission.
    known: (Entries, Vec<(Scenario, Measures)>),
}

impl Default for Grader {
    fn default() -> Self {
        Self::new(&Jdk::new())
    }
}

impl Grader {
    pub fn new(jdk: &Jdk) -> Self {
        Self { jdk: jdk.clone(), javac: Javac::new(jdk), known: Default::default() }
    }

    pub fn grade(&mut self, assignment: &Assignment, files: Entries, host: &mut dyn Host) -> Report {
        self.grade_and_measure(assignment, files, host).report
    }

    pub(crate) fn grade_and_measure(&mut self, assignment: &Assignment, files: Entries, host: &mut dyn Host) -> Graded {
        let (mut grading, entries) = (Grading::new(assignment, files), assignment.entries());
        if self.known.0 == entries {
            grading.baselines = std::mem::take(&mut self.known.1);
        }
        let report = loop {
            match grading.run(&self.jdk, &mut self.javac, host, SLICE) {
                Ok(report) => break report,
                Err(Pause::OutOfBudget) => {}
                Err(Pause::NeedPack(name)) => break Report::ungraded(assignment, &Failure::missing_pack(&name)),
            }
        };
        self.known = (entries, grading.baselines);
        Graded { report, measures: grading.measures }
    }
}

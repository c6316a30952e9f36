//! The grading of one submission, a slice at a time, so that a browser can do it too.

use super::answers::{self, Answers};
use super::check::Check;
use super::judge::{Baseline, Finding, Measures, judge};
use super::report::{MAX_NOTES, excerpt, listed_notes};
use super::student::ID_FILE;
use super::subject::{Subject, Tools, Unfinished};
use super::submission::Work;
use super::{Assignment, CheckResult, Moment, Report, Scenario, Verdict};
use crate::host::Host;
use crate::vm::measured::{LineVisit, Observation};
use crate::vm::project::archive::Entries;
use crate::vm::{Failure, Javac, Jdk, Pause, Project, ProjectError, SLICE};

/// One run that a check needs. Checks that need the same one share it.
#[derive(Clone, PartialEq)]
struct Trial {
    scenario: Scenario,
    has_hidden_files: bool,
    observation: Option<Observation>,
}

/// A submission or the starter: as it is, and with the hidden files, once a check has asked for that.
struct Programs {
    work: Work,
    visible: Subject,
    hidden: Option<Subject>,
    /// The files that made way for hidden ones.
    displaced: Vec<String>,
}

impl Programs {
    fn new(assignment: &Assignment, work: Work) -> Self {
        let scenario = &assignment.scenario;
        let visible = Subject::new(
            work.project.clone(),
            scenario.main.clone(),
            work.policy.clone(),
            scenario,
            assignment.trusted(false),
        );
        Self { work, visible, hidden: None, displaced: Vec::new() }
    }

    fn subject(
        &mut self,
        assignment: &Assignment,
        trial: &Trial,
        tools: &mut Tools,
    ) -> Result<&mut Subject, Unfinished> {
        let hidden = match &mut self.hidden {
            _ if !trial.has_hidden_files => return Ok(&mut self.visible),
            Some(hidden) => return Ok(hidden),
            none => none,
        };
        let mut files = self.work.files.clone();
        self.displaced = assignment.lay_hidden_over(&mut files);
        let project = Project::from_tree(files).map_err(Failure::from)?;
        let main = match assignment.hidden_main(assignment.scenario.main.as_deref()) {
            Some(class) => class,
            None => self.visible.launch(tools)?.program.main_class,
        };
        Ok(hidden.insert(Subject::new(
            project,
            Some(main),
            self.work.policy.clone(),
            &assignment.scenario,
            assignment.trusted(true),
        )))
    }
}

/// One submission being graded.
pub struct Grading {
    /// The student's own variant.
    assignment: Assignment,
    submission: Result<Programs, Failure>,
    answers: Answers,
    /// Lines that open the report's message.
    notes: String,
    starter: Option<Programs>,
    baselines: Vec<(Trial, Baseline)>,
    /// For each check, the trials that it has still to pass, the next one last. They share runs, which are then let go.
    trials: Vec<Vec<Trial>>,
    results: Vec<Option<CheckResult>>,
    measures: Vec<Option<Measures>>,
}

/// A report, and what the gradebook needs besides.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Graded {
    pub report: Report,
    /// For each check, what its run measured, if that came to an end.
    pub measures: Vec<Option<Measures>>,
    /// For each check, whether its own conditions hold, whatever it needs.
    pub holds: Vec<bool>,
    /// The results as they would be if every hidden check had passed, which tell a student nothing of those.
    pub without_hidden: Vec<CheckResult>,
    /// Where the visible checks' runs start, unless they say.
    pub main_class: Option<String>,
}

impl Graded {
    /// The checks that failed by their own conditions. Any other failure only follows from one of these.
    pub fn own_failures(&self) -> impl Iterator<Item = usize> {
        (0..self.holds.len()).filter(|&index| !self.holds[index])
    }
}

impl Assignment {
    /// The variant that a submission says it was done for, unless this is already one student's.
    fn as_claimed(&self, files: &Entries) -> Result<Self, ProjectError> {
        match Self::claimed_student(files) {
            None if self.has_variants() => Err(ProjectError(format!(
                "each student has a variant of this assignment, and there is no {ID_FILE} to say whose this is"
            ))),
            id => self.for_student(&id.unwrap_or_default()),
        }
    }

    /// The visit to a line that a check's frame question is about.
    pub(super) fn visit_of(&self, check: &Check) -> Option<LineVisit> {
        let question = check.frame.as_ref()?;
        let file = self.source_named(check, question.file.as_ref()?)?.path();
        Some(LineVisit { file, line: question.line?, visits: question.visit.unwrap_or(1) })
    }

    /// One for each of its schedules, or just one. The first comes last.
    fn trials_of(&self, check: &Check) -> Vec<Trial> {
        let mut scenario = self.definition.scenario(&check.settings).expect("these were tried when they were read");
        let has_hidden_files = self.uses_hidden_files(check);
        if has_hidden_files {
            scenario.main = self.hidden_main(scenario.main.as_deref());
        }
        let observation =
            self.visit_of(check).map(Observation::Stack).or(check.share.as_ref().map(|_| Observation::Profile));
        let trial = Trial { scenario, has_hidden_files, observation };
        let seeded = |seed| {
            let mut trial = trial.clone();
            trial.scenario.settings.apply_flag(&format!("-XX:ScheduleSeed={seed}")).expect("any u32 is a seed");
            trial
        };
        check.seeds().map_or_else(|| vec![trial.clone()], |seeds| seeds.into_iter().rev().map(seeded).collect())
    }
}

impl Grading {
    pub fn new(assignment: &Assignment, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let mut files: Entries = files.into_iter().collect();
        let own = assignment.as_claimed(&files);
        let claim = own.as_ref().ok().and_then(|own| own.take_claim(&mut files));
        let work = own.as_ref().map_err(Clone::clone).and_then(|own| Work::new(own, files)).map_err(Failure::from);
        let assignment = own.unwrap_or_else(|_| assignment.clone());
        let notes = claim.iter().chain(work.iter().flat_map(|work| &work.notes));
        Self {
            notes: listed_notes(&notes.cloned().collect::<Vec<_>>()),
            answers: answers::parse(work.as_ref().ok().and_then(|work| work.answers.as_deref())),
            submission: work.map(|work| Programs::new(&assignment, work)),
            starter: None,
            baselines: Vec::new(),
            trials: assignment.checks().map(|check| assignment.trials_of(check)).collect(),
            results: assignment.checks().map(|_| None).collect(),
            measures: assignment.checks().map(|_| None).collect(),
            assignment,
        }
    }

    /// Works for about `budget` steps. The submission reaches nothing of `host`: its files and streams are in memory.
    pub fn run(&mut self, jdk: &Jdk, javac: &mut Javac, host: &mut dyn Host, budget: u64) -> Result<Report, Pause> {
        match self.advance(&mut Tools { jdk, javac, host, budget }) {
            Ok(()) => Ok(Report::new(
                self.notes.trim_end().into(),
                self.with_needs(self.results.iter().flatten().cloned().collect()),
            )),
            Err(Unfinished::NotRun(verdict, message)) => {
                let Report { message, mut checks, .. } =
                    Report::not_run(&self.assignment, verdict, &(self.notes.clone() + &message));
                // An answer is as right as it was, whatever is wrong with the program.
                for (index, result) in self.results.iter().enumerate() {
                    if let Some(result) =
                        result.as_ref().filter(|_| !self.assignment.definition.check(index).needs_run())
                    {
                        checks[index] = result.clone();
                    }
                }
                Ok(Report { verdict, ..Report::new(message, self.with_needs(checks)) })
            }
            Err(Unfinished::Pause(pause)) => Err(pause),
        }
    }

    fn advance(&mut self, tools: &mut Tools) -> Result<(), Unfinished> {
        self.submission()?;
        for index in 0..self.trials.len() {
            let check = self.assignment.definition.check(index);
            if self.results[index].is_none() && !check.needs_run() {
                let (verdict, finding) = judge(&self.assignment, check, None, &self.answers);
                self.record(index, verdict, finding);
            }
        }
        if self.assignment.checks().any(Check::needs_run) || self.results.is_empty() {
            let Programs { work, visible, .. } = self.submission()?;
            work.fault.clone().map_or(Ok(()), |fault| Err(Failure::from(fault)))?;
            visible.launch(tools)?;
        }
        while let Some(index) = self.results.iter().position(Option::is_none) {
            match self.try_next(index, tools) {
                // The report's own message is read by the student, so it may tell of nothing that is hidden.
                Err(Unfinished::NotRun(verdict, message)) if self.assignment.definition.check(index).hidden => {
                    self.record(index, verdict, Finding::new(false, excerpt(message.trim_end(), 4000)));
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn submission(&mut self) -> Result<&mut Programs, Failure> {
        self.submission.as_mut().map_err(|failure| failure.clone())
    }

    /// Makes the next run that this check needs, and holds against it every check that is waiting for the same.
    fn try_next(&mut self, index: usize, tools: &mut Tools) -> Result<(), Unfinished> {
        let trial = self.trials[index].last().expect("a check without a result has a trial to come").clone();
        let waiting: Vec<usize> = (0..self.trials.len()).filter(|&it| self.trials[it].last() == Some(&trial)).collect();
        let needs_baseline = waiting.iter().any(|&it| self.assignment.definition.check(it).needs_baseline());
        let baseline = if needs_baseline { self.baseline(&trial, tools)? } else { Baseline::default() };
        let programs = self.submission.as_mut().map_err(|failure| failure.clone())?;
        let subject = programs.subject(&self.assignment, &trial, tools)?;
        let run = subject.run(&trial.scenario, trial.observation, tools)?;
        // Among the files of a hidden check there may be several `main` methods, and its moment has to say which ran.
        let main = trial.has_hidden_files.then(|| subject.launch(tools)).transpose()?.map(|it| it.program.main_class);
        for index in waiting {
            let check = self.assignment.definition.check(index);
            let (verdict, mut finding) = judge(&self.assignment, check, Some((&run, &baseline)), &self.answers);
            let (seeds, left) = (check.seeds().unwrap_or_default(), &mut self.trials[index]);
            if finding.holds && left.len() > 1 {
                left.pop();
                continue;
            }
            if let Some(seed) = seeds.iter().rev().nth(left.len() - 1) {
                let all = if finding.holds {
                    format!("It holds under all {} schedules. ", seeds.len())
                } else {
                    String::new()
                };
                finding.message = format!("{all}Under the schedule with the seed {seed}:\n{}", finding.message);
            }
            left.iter_mut().for_each(|it| it.scenario.main = it.scenario.main.take().or(main.clone()));
            self.measures[index] = run.end.is_ok().then(|| run.measures());
            self.record(index, verdict, finding);
        }
        Ok(())
    }

    /// Ends a check at its present trial.
    fn record(&mut self, index: usize, verdict: Verdict, Finding { mut message, event, .. }: Finding) {
        let (check, trial) = (self.assignment.definition.check(index), std::mem::take(&mut self.trials[index]).pop());
        if verdict != Verdict::Passed && self.assignment.uses_hidden_files(check) {
            for name in self.submission.iter().flat_map(|it| &it.displaced).take(MAX_NOTES) {
                message += &format!(
                    "\n{} was left out, since hidden/ has a file or class of the same name.",
                    excerpt(name, 200)
                );
            }
        }
        if verdict == Verdict::Wrong {
            message.extend(check.hint.iter().map(|hint| format!("\nHint: {hint}")));
            message.extend(self.assignment.stale_budget(check).map(|warning| format!("\nFor the lecturer: {warning}")));
        } else if verdict == Verdict::Passed && check.needs_hidden {
            message += "\nIts points also depend on a hidden check.";
        }
        let moment = trial.map(|trial| Moment { scenario: trial.scenario, event });
        self.results[index] = Some(CheckResult::new(check, verdict, message.trim().into(), moment));
    }

    /// What the starter's program does under the built-in policy.
    fn baseline(&mut self, trial: &Trial, tools: &mut Tools) -> Result<Baseline, Unfinished> {
        let trial = Trial { observation: None, ..trial.clone() };
        if let Some((_, baseline)) = self.baselines.iter().find(|(known, _)| *known == trial) {
            return Ok(baseline.clone());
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
                work.fault.as_ref().map_or(Ok(()), |fault| Err(broken(&fault.0)))?;
                none.insert(Programs::new(&self.assignment, Work { policy: None, ..work }))
            }
        };
        let run = starter.subject(&self.assignment, &trial, tools).and_then(|it| it.run(&trial.scenario, None, tools));
        let run = match run {
            Err(Unfinished::NotRun(_, message)) => return Err(broken(&message)),
            run => run?,
        };
        run.end.as_ref().map_err(|failure| broken(&failure.message))?;
        let baseline = Baseline { measures: run.measures(), out: run.out };
        self.baselines.push((trial, baseline.clone()));
        Ok(baseline)
    }

    /// Takes the points from each check that needs one which has failed.
    fn with_needs(&self, mut results: Vec<CheckResult>) -> Vec<CheckResult> {
        let definition = &self.assignment.definition;
        for index in definition.order() {
            let (check, own) = (definition.check(index), &results[index]);
            let mut failed =
                definition.needed_by(index).map(|it| &results[it]).filter(|it| own.passed && !it.passed).peekable();
            if failed.peek().is_none() {
                continue;
            }
            let (needed, moment) = match failed.find(|it| check.hidden || !it.hidden) {
                Some(needed) => (format!("{:?}", needed.name), needed.moment.as_ref().or(own.moment.as_ref())),
                None => ("a hidden check".into(), own.moment.as_ref()),
            };
            let message = format!("This counts only once {needed} passes.");
            results[index] = CheckResult::new(check, Verdict::Wrong, message, moment.cloned());
        }
        results
    }
}

/// Grades one submission after another, on a host that never has to wait for a pack.
pub struct Grader {
    jdk: Jdk,
    javac: Javac,
    /// The last assignment's files, and its baselines, which are the same for every submission.
    known: (Entries, Vec<(Trial, Baseline)>),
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
        let mut grading = Grading::new(assignment, files);
        let entries = grading.assignment.entries();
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
        let own = grading.results.iter().zip(&report.checks);
        let own = own.map(|(own, result)| own.as_ref().filter(|_| result.moment.is_some()).unwrap_or(result));
        let holds = own.clone().map(|it| it.passed).collect();
        let without_hidden =
            grading.with_needs(own.map(|it| CheckResult { passed: it.passed || it.hidden, ..it.clone() }).collect());
        let main_class = grading.submission.as_ref().ok().and_then(|it| it.visible.main_class());
        self.known = (entries, grading.baselines);
        Graded { report, measures: grading.measures, holds, without_hidden, main_class }
    }
}

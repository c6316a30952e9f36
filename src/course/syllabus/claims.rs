//! Running a lesson as the page would, and holding each step against what happened.

use serde::Serialize;
use serde_json::Value;

use super::lesson::{Compiled, Lesson, Mistakes};
use super::pattern::{Pattern, is_librarys};
use super::step::{Fault, LessonStep, LessonView};
use crate::course::Grader;
use crate::course::document::did_you_mean;
use crate::course::report::excerpt;
use crate::host::{FileSystem, Host, MemoryHost, Pack, Stream};
use crate::vm::{
    Breakpoints, Failure, FailureKind, Goal, Javac, Jdk, Pause, Replay, SLICE, Settings, Status, Stop, Stride,
};

/// A reader would wait many seconds for a longer run, at every step.
const MOST_STEPS: u64 = 2_000_000_000;

/// What came of checking one lesson or assignment.
#[derive(Default)]
pub struct Findings {
    /// What was tried, in a few words.
    pub summary: String,
    pub mistakes: Mistakes,
    /// What may be meant, and so fails nothing.
    pub warnings: Mistakes,
}

/// Checks one lesson or assignment after another, with javac kept warm.
pub struct Checker {
    jdk: Jdk,
    javac: Javac,
    pub(super) grader: Grader,
    /// Keeps the packs, for each run to start with.
    packs: MemoryHost,
}

/// A finished run, and what is needed to travel in it.
struct Run<'a> {
    replay: Replay,
    status: i32,
    /// Standard output, standard error, and why Siphon stopped the run.
    printed: String,
    events: Vec<Value>,
    packs: &'a mut MemoryHost,
    host: &'a mut dyn Host,
}

fn json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("these types have only text as keys")
}

impl Checker {
    pub fn new(jdk: &Jdk) -> Self {
        Self { jdk: jdk.clone(), javac: Javac::new(jdk), grader: Grader::new(jdk), packs: MemoryHost::new() }
    }

    pub fn lesson(&mut self, lesson: &Lesson, host: &mut dyn Host) -> Findings {
        let compiled = match lesson.compile(&mut self.javac, host) {
            Ok(compiled) => compiled,
            Err(mistakes) => return Findings { mistakes, ..Findings::default() },
        };
        let steps = lesson.text.step.iter().enumerate();
        let mut pending: Vec<_> =
            steps.filter_map(|(index, step)| Some((index, step, lesson.settings_of(step).ok()?))).collect();
        let (mut faults, mut warnings) = (Vec::new(), Vec::new());
        while let Some((first, _, settings)) = pending.first().cloned() {
            let sharing: Vec<_> = pending.extract_if(.., |(_, _, own)| *own == settings).collect();
            match self.run(lesson, &compiled, settings, host) {
                Err(cause) => faults.push((first, (String::new(), cause))),
                Ok(mut run) => {
                    if run.has_failed() && sharing.iter().all(|(_, step, _)| step.exit.is_none()) {
                        let (status, printed) = (run.status, excerpt(run.printed.trim_end(), 300));
                        let cause = format!(
                            "the program ends with status {status}; if it should, say exit = {status}\n{printed}"
                        );
                        warnings.push(lesson.mistake(first, "", &cause));
                    }
                    for (index, step, _) in sharing {
                        if run.strays_into_library(step) {
                            let cause = "the event that this selects is in the class library; name a method if you mean the program's";
                            warnings.push(lesson.mistake(index, "event", cause));
                        }
                        faults.extend(run.faults(step, &compiled).into_iter().map(|fault| (index, fault)));
                    }
                }
            }
        }
        for (index, step) in lesson.text.step.iter().enumerate() {
            let other = lesson.other_settings_of(step).and_then(Result::ok);
            let failed = other.and_then(|settings| self.run(lesson, &compiled, settings, host).err());
            faults.extend(failed.map(|cause| (index, ("compare".into(), cause))));
        }
        faults.sort_by_key(|(index, _)| *index);
        let mistakes = faults.iter().map(|(index, (key, cause))| lesson.mistake(*index, key, cause)).collect();
        let count = lesson.text.step.len();
        Findings { summary: format!("{count} step{}", if count == 1 { "" } else { "s" }), mistakes, warnings }
    }

    fn run<'a>(
        &'a mut self,
        lesson: &Lesson,
        compiled: &Compiled,
        settings: Settings,
        host: &'a mut dyn Host,
    ) -> Result<Run<'a>, String> {
        let mut memory = self.packs.with_same_packs();
        for (name, bytes) in &compiled.data {
            memory.files.write(name, bytes).map_err(|error| format!("{name}: {error}"))?;
        }
        if let Some(input) = &lesson.text.input {
            memory.push_input(input.as_str());
            memory.close_input();
        }
        let replay = Replay::new(compiled.launch.vm(&self.jdk, settings).map_err(|error| error.0)?, memory);
        let mut run =
            Run { replay, status: 0, printed: String::new(), events: Vec::new(), packs: &mut self.packs, host };
        run.finish()?;
        Ok(run)
    }
}

impl Run<'_> {
    fn finish(&mut self) -> Result<(), String> {
        let why_stopped;
        (self.status, why_stopped) = loop {
            match self.replay.advance(SLICE, &Breakpoints::new()) {
                Status::OutOfBudget if self.replay.head().cost() > MOST_STEPS => {
                    return Err(format!("the program had not ended after {MOST_STEPS} steps"));
                }
                Status::OutOfBudget => {}
                Status::NeedPack(name) => self.fetch(&name)?,
                Status::NeedInput => return Err("the program waits for input; give the lesson an input".into()),
                Status::Exited(status) => break (status, String::new()),
                Status::Halted(failure) if failure.kind == FailureKind::Usage => return Err(failure.message),
                Status::Halted(failure) => break (failure.kind.exit_status(), failure.message),
            }
        };
        self.printed = self.replay.host.text(Stream::Out) + &self.replay.host.text(Stream::Err) + &why_stopped;
        self.events = self.replay.events().iter().map(json).collect();
        Ok(())
    }

    fn fetch(&mut self, name: &str) -> Result<(), String> {
        let Pack::Ready(bytes) = self.host.pack(name) else { return Err(Failure::missing_pack(name).message) };
        self.replay.host.add_pack(name, bytes.clone());
        self.packs.add_pack(name, bytes);
        Ok(())
    }

    fn travel(&mut self, goals: &[Goal]) -> Result<Stop, String> {
        loop {
            match self.replay.travel(goals) {
                Ok(stop) => return Ok(stop),
                Err(Pause::NeedPack(name)) => self.fetch(&name)?,
                Err(Pause::OutOfBudget) => {}
            }
        }
    }

    /// A rule that one of the historic bugs breaks is the lesson, and no accident.
    fn has_failed(&self) -> bool {
        self.status != 0 && !self.events.iter().any(|event| event["kind"] == "violation")
    }

    fn strays_into_library(&self, step: &LessonStep) -> bool {
        let is_vague =
            |it: &&Pattern| it.methods().is_empty() && it.kind() != Some("class-load") && step.within.is_none();
        let found = step.event.as_ref().filter(is_vague).and_then(|pattern| self.find(pattern, None, step.last).ok());
        found.is_some_and(|index| is_librarys(&self.events[index]))
    }

    fn faults(&mut self, step: &LessonStep, compiled: &Compiled) -> Vec<Fault> {
        let mut faults = Vec::new();
        let methods = step
            .patterns()
            .into_iter()
            .flat_map(|(key, it)| it.methods().into_iter().map(move |name| (key.clone(), name)));
        // A step to try may name what the reader has yet to write.
        for (key, name) in
            methods.filter(|_| !step.is_to_try).chain(step.method.as_deref().map(|name| ("method".into(), name)))
        {
            faults.extend(self.unknown_method(name, key == "method").map(|cause| (key, cause)));
        }
        if !faults.is_empty() {
            return faults;
        }
        faults.extend(self.look(step, compiled).err());
        for (index, pattern) in step.happens.iter().enumerate() {
            faults.extend(self.find(pattern, None, false).err().map(|cause| (format!("happens.{index}"), cause)));
        }
        for (index, pattern) in step.never.iter().enumerate() {
            let found = self.find(pattern, None, false).ok().map(|at| &self.events[at]["step"]);
            let is_cut = self.events.last().is_some_and(|event| event["kind"] == "truncated");
            let cut = is_cut.then(|| "the run has too many events to keep, so there is no telling".to_owned());
            let cause = found.map(|cost| format!("this does happen, first at a cost of {cost} steps")).or(cut);
            faults.extend(cause.map(|cause| (format!("never.{index}"), cause)));
        }
        if let Some(output) = step.output.as_ref().filter(|output| !self.printed.contains(*output)) {
            let printed = excerpt(self.printed.trim_end(), 500);
            faults.push(("output".into(), format!("the program does not print {output:?}, but:\n{printed}")));
        }
        if step.exit.is_some_and(|status| status != self.status) {
            faults.push(("exit".into(), format!("the program ends with status {}", self.status)));
        }
        faults
    }

    /// A class of the library may be one that the run never loads, so that is a fault only if the method is to be shown.
    fn unknown_method(&self, named: &str, is_shown: bool) -> Option<String> {
        let Some((class, method)) = named.split_once("::") else {
            return Some(format!("a method is spelt Class::name, or Outer$Inner::name, and not {named:?}"));
        };
        // A clone has its heap unpacked.
        let vm = self.replay.head().clone();
        let classes = vm.class_choices();
        let Some(found) = classes.iter().find(|it| it.name == class) else {
            let is_library = ["java.", "jdk.", "sun."].iter().any(|package| class.starts_with(package));
            let own = classes.iter().filter(|it| !it.jdk).map(|it| it.name.as_str());
            let nested = own.clone().find(|name| name.rsplit(['$', '.']).next() == class.rsplit(['$', '.']).next());
            let guess = did_you_mean(nested.unwrap_or(class), own);
            return (is_shown || !is_library).then(|| format!("the run has no class {class:?}{guess}"));
        };
        let methods = vm.class_listing(class, found.loader_id, "", "")?.methods;
        let is_it =
            |it: &crate::vm::MethodChoice| method == it.name || is_shown && method == it.name.clone() + &it.descriptor;
        let guess = did_you_mean(method, methods.iter().map(|it| it.name.as_str()));
        (!methods.iter().any(is_it)).then(|| format!("{class} has no method {method:?}{guess}"))
    }

    fn compile_event(&self, id: &Value) -> Option<usize> {
        self.events.iter().position(|event| event["kind"] == "compile" && event["id"] == *id)
    }

    /// The event of the compilation that the event at `index` belongs to.
    fn compilation_of(&self, index: usize) -> Option<usize> {
        let event = &self.events[index];
        if event["kind"] == "compile" { Some(index) } else { self.compile_event(event.get("compile")?) }
    }

    fn find(&self, pattern: &Pattern, within: Option<&Pattern>, last: bool) -> Result<usize, String> {
        let is_within = |index: &usize| {
            within.is_none_or(|within| self.compilation_of(*index).is_some_and(|at| within.matches(&self.events[at])))
        };
        let matching = (0..self.events.len()).filter(|&index| pattern.matches(&self.events[index]));
        let mut found = matching.clone().filter(is_within);
        (if last { found.next_back() } else { found.next() }).ok_or_else(|| match matching.clone().next() {
            Some(_) => "this happens, but not within such a compilation".into(),
            None => format!("this does not happen{}", pattern.nearest(&self.events)),
        })
    }

    /// Goes to the step's moment, and looks there for what it points at.
    fn look(&mut self, step: &LessonStep, compiled: &Compiled) -> Result<(), Fault> {
        let at = |key: &'static str| move |cause: String| (key.to_owned(), cause);
        let (goals, event) = match (step.line, &step.event) {
            (Some(line), _) => (self.way_to(step, line, compiled)?, None),
            (None, Some(pattern)) => {
                let index = self.find(pattern, step.within.as_ref(), step.last).map_err(at("event"))?;
                (vec![Goal::Event { index }], Some(index))
            }
            (None, None) => return Ok(()),
        };
        let is_of_collection =
            matches!(step.view, Some(LessonView::Survivors | LessonView::Remembered | LessonView::Move));
        if is_of_collection && !event.is_some_and(|index| self.events[index]["kind"] == "collection") {
            return Err(at("view")("this view needs an event of the kind \"collection\"".into()));
        }
        if event.is_some() && step.pass.is_none() && step.variable.is_none() && step.thread.is_none() {
            return Ok(());
        }
        let stop = self.travel(&goals).map_err(at("line"))?;
        if !stop.found {
            let visits = step.visit.map_or("never reached".into(), |visits| format!("not reached {visits} times"));
            return Err(at("line")(format!(
                "this line is {visits}{}",
                if step.after.is_some() { " after that event" } else { "" }
            )));
        }
        let threads = self.replay.thread_dump().threads;
        expect_among(&step.thread, threads.iter().map(|it| it.name.thread.as_str()).collect()).map_err(at("thread"))?;

        let mut pictured =
            vec![json(&stop.picture), json(&event.and_then(|index| self.replay.event_with_pictures(index)))];
        if step.pass.is_some() || step.view == Some(LessonView::Registers) {
            let running = || self.compile_event(&stop.position.as_ref()?.compile?.into());
            let index = event.map_or_else(running, |index| self.compilation_of(index));
            let no_code = || at("view")("this moment belongs to no compilation; name an event that does".into());
            let ir = index.and_then(|index| self.replay.listing(index)).ok_or_else(no_code)?.ir;
            expect_among(&step.pass, ir.passes.iter().map(|pass| pass.name).collect()).map_err(at("pass"))?;
            pictured = vec![json(&ir)];
        }
        expect_among(&step.variable, variables(&pictured)).map_err(at("variable"))
    }

    fn way_to(&self, step: &LessonStep, line: u32, compiled: &Compiled) -> Result<Vec<Goal>, Fault> {
        let source =
            compiled.sources.iter().find(|it| Some(&it.name) == step.file.as_ref() && it.lines.contains(&line));
        let source = source.ok_or(("line".to_owned(), "this line has no code to pause at".to_owned()))?;
        let start = match &step.after {
            Some(after) => {
                Goal::Event { index: self.find(after, None, false).map_err(|cause| ("after".into(), cause))? }
            }
            None => Goal::Start,
        };
        let mut goals = vec![start, Goal::Line { file: source.path.clone(), line, visits: step.visit.unwrap_or(1) }];
        goals.extend((0..step.bytecodes.unwrap_or(0)).map(|_| Goal::Next { by: Stride::Bytecode }));
        Ok(goals)
    }
}

fn expect_among(wanted: &Option<String>, mut known: Vec<&str>) -> Result<(), String> {
    let Some(wanted) = wanted.as_deref().filter(|wanted| !known.contains(wanted)) else { return Ok(()) };
    known.sort_unstable();
    known.dedup();
    Err(format!("there is no {wanted:?} at this moment, only {known:?}"))
}

/// The names of the variables anywhere in these pictures.
fn variables(pictures: &[Value]) -> Vec<&str> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(pictures));
    while let Some(value) = pending.pop() {
        found.extend(value["variable"].as_str());
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(|fields| fields.values()));
    }
    found
}

//! Conditions on what the compiler did with calls, allocations, range checks, locks and loops.
//!
//! A count of events is met by a decoy, or by an early compilation whose code was thrown away. `every` and
//! `none_remains` go by *sites* instead: the instructions of the method or line that the condition names. A site's fate
//! is what the last compilation that met it did there.

use std::collections::BTreeMap;

use super::check::{InlinePattern, RemarkPattern, Topic};
use super::hidden::SourceFile;
use super::judge::{Finding, Run, count, is, is_about, names, phrase};
use super::report::excerpt;
use crate::events::{EventBody, InlineEvent, RemarkEvent};

/// An instruction, as events tell of it.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub method: &'a str,
    pub descriptor: &'a str,
    pub loader_id: u32,
    pub bci: u32,
    pub file: &'a Option<String>,
    pub line: Option<u32>,
    pub jdk: bool,
}

impl<'a> Spot<'a> {
    fn of_call(it: &'a InlineEvent) -> Self {
        let InlineEvent { caller: method, caller_descriptor: descriptor, source_file: file, .. } = it;
        Self {
            method,
            descriptor,
            loader_id: it.caller_loader_id,
            bci: it.bci,
            file,
            line: it.line,
            jdk: it.caller_jdk,
        }
    }

    fn of_remark(it: &'a RemarkEvent) -> Self {
        let RemarkEvent { method, descriptor, source_file: file, .. } = it;
        Self { method, descriptor, loader_id: it.loader_id, bci: it.bci, file, line: it.line, jdk: it.jdk }
    }

    fn words(self) -> String {
        match (self.file, self.line) {
            (Some(file), Some(line)) => excerpt(&format!("{file}:{line}"), 200),
            _ => excerpt(&format!("{} @ {}", self.method, self.bci), 200),
        }
    }
}

/// The part of the program that a condition is about.
pub struct Place<'a> {
    pub method: &'a Option<String>,
    pub file: Option<SourceFile>,
    pub line: Option<u32>,
}

impl Place<'_> {
    fn has_method(&self, method: &str, source: &Option<String>, jdk: bool) -> bool {
        let is_of =
            |class: &String| method.strip_prefix(class.as_str()).is_some_and(|rest| rest.starts_with([':', '$']));
        let is_in = |file: &SourceFile| source.as_ref() == Some(&file.file_name) && file.classes.iter().any(is_of);
        is_about(self.method, method, jdk) && self.file.as_ref().is_none_or(is_in)
    }

    pub fn has(&self, spot: Spot) -> bool {
        self.has_method(spot.method, spot.file, spot.jdk) && is(&self.line, &spot.line.unwrap_or(0))
    }

    /// Such as ` in Main::sum at Main.java:12`, where `word` is "in".
    pub fn words(&self, word: &str) -> String {
        let file =
            self.file.as_ref().map(|it| it.file_name.clone() + &self.line.map_or(String::new(), |it| format!(":{it}")));
        phrase(word, self.method) + &phrase(if self.line.is_some() { "at" } else { "in" }, &file)
    }
}

/// A call or a remark, in one compilation.
struct Thing<'a> {
    event: usize,
    /// Whether it was inlined, or is done.
    is_gone: bool,
    reason: &'a str,
    /// A sentence that says where it is and what became of it.
    story: String,
}

/// What a run's compilations did in a place.
#[derive(Default)]
struct Survey<'a> {
    things: Vec<Thing<'a>>,
    /// For each instruction, the last compilation that met it, and which of the `things` it had there.
    sites: BTreeMap<String, (u32, Vec<usize>)>,
    /// The last compilation of a method of the place, or the last call by which one was inlined.
    compiled: Option<usize>,
}

/// Makes a thing of an event that the condition is about. It is given the instruction of the place that leads there.
type Select<'s, 'a> = &'s dyn Fn(usize, &'a EventBody, Spot) -> Option<Thing<'a>>;

impl<'a> Survey<'a> {
    /// A remark is in the place if it is written there or was inlined there. A call has to be written there.
    fn new(run: &'a Run, place: &Place, library_too: bool, select: Select<'_, 'a>) -> Self {
        let (mut survey, mut calls) = (Self::default(), Vec::<&InlineEvent>::new());
        for (index, event) in run.events.iter().enumerate() {
            let (compile, spot, mut inlined_at) = match &event.body {
                EventBody::Compile(it) => {
                    calls.clear();
                    if place.has_method(&it.method, &it.source_file, it.jdk) {
                        survey.compiled = Some(index);
                    }
                    continue;
                }
                EventBody::Inline(it) => {
                    calls.push(it);
                    if it.was_parsed() && place.has_method(&it.callee, &it.callee_source_file, it.callee_jdk) {
                        survey.compiled = Some(index);
                    }
                    (it.compile, Spot { jdk: it.caller_jdk && !library_too, ..Spot::of_call(it) }, None)
                }
                EventBody::Remark(it) => (it.compile, Spot::of_remark(it), it.site),
                _ => continue,
            };
            let outer = std::iter::from_fn(|| {
                let call = calls.get(inlined_at? as usize)?;
                inlined_at = call.parent;
                Some(Spot::of_call(call))
            });
            let Some(site) = [spot].into_iter().chain(outer).find(|&it| place.has(it)) else { continue };
            let key = format!("{} {}{} {}", site.loader_id, site.method, site.descriptor, site.bci);
            let (last, things) = survey.sites.entry(key).or_default();
            if std::mem::replace(last, compile) != compile {
                things.clear();
            }
            if let Some(thing) = select(index, &event.body, site) {
                things.push(survey.things.len());
                survey.things.push(thing);
            }
        }
        survey
    }

    /// The things as they were in the end, in the order of their events.
    fn finally(&self) -> impl Iterator<Item = &Thing<'a>> {
        let mut is_final = vec![false; self.things.len()];
        self.sites.values().flat_map(|(_, things)| things).for_each(|&thing| is_final[thing] = true);
        self.things.iter().zip(is_final).filter(|it| it.1).map(|it| it.0)
    }

    /// `what` is the things' name, in the plural, and `fate` is a participle.
    fn every(&self, what: &str, fate: &str, is_right: &dyn Fn(&Thing) -> bool) -> Finding {
        let (all, wrong): (Vec<_>, Vec<_>) =
            (self.finally().collect(), self.finally().filter(|it| !is_right(it)).collect());
        if all.is_empty() {
            let message = format!("{what}: the compiled code has none (wanted: at least one, and every one {fate}).");
            return Finding { holds: false, message, event: self.compiled };
        }
        let message =
            format!("{what} that were {fate}: {} of {} (wanted: every one).", all.len() - wrong.len(), all.len());
        blame(message, &wrong, all.last().map(|it| it.event))
    }

    /// Code that was deleted does not remain. But code that was never compiled has not been shown to be gone.
    fn none_remains(&self, what: &str, place: &Place, reason: &Option<String>) -> Finding {
        if self.sites.is_empty() && (place.line.is_some() || self.compiled.is_none()) {
            let cause = if place.line.is_some() {
                "no compilation found a call, an allocation, a range check, a lock or a loop on that line"
            } else {
                "that code was never compiled"
            };
            return Finding::new(false, format!("{what}: {cause} (wanted: compiled, with none left)."));
        }
        let left: Vec<_> = self.finally().filter(|it| !it.is_gone && has_reason(it, reason)).collect();
        let message = format!("{what} that remain{}: {} (wanted: none).", phrase("for", reason), left.len());
        blame(message, &left, self.finally().last().map(|it| it.event).or(self.compiled))
    }

    fn found(&self, is_right: &dyn Fn(&Thing) -> bool) -> Vec<usize> {
        self.things.iter().filter(|it| is_right(it)).map(|it| it.event).collect()
    }
}

fn has_reason(thing: &Thing, reason: &Option<String>) -> bool {
    reason.as_ref().is_none_or(|reason| reason == thing.reason)
}

/// Tells of the first few that are wrong, and leads to the first.
fn blame(mut message: String, wrong: &[&Thing], otherwise: Option<usize>) -> Finding {
    const TOLD: usize = 3;
    wrong.iter().take(TOLD).for_each(|thing| message += &format!("\n{}", thing.story));
    if wrong.len() > TOLD {
        message += &format!("\nAnd {} more.", wrong.len() - TOLD);
    }
    Finding { holds: wrong.is_empty(), message, event: wrong.first().map(|it| it.event).or(otherwise) }
}

fn story_of(call: &InlineEvent) -> String {
    let (verb, why) = (if call.inlined { "inlined" } else { "kept" }, excerpt(&call.explanation, 400));
    format!("The call to {} was {verb} ({}): {why}", excerpt(&call.callee, 200), call.reason)
}

pub fn inlining(pattern: &InlinePattern, place: &Place, run: &Run) -> Finding {
    let survey = Survey::new(run, place, pattern.callee.is_some(), &|event, body, site| match body {
        EventBody::Inline(it) if is_about(&pattern.callee, &it.callee, false) => Some(Thing {
            event,
            is_gone: it.inlined,
            reason: &it.reason,
            story: format!("{}: {}", site.words(), story_of(it)),
        }),
        _ => None,
    });
    let inlined = pattern.inlined.unwrap_or(true);
    let what = format!("Calls{}{}", phrase("to", &pattern.callee), place.words("from"));
    let fate = format!("{}{}", if inlined { "inlined" } else { "kept" }, phrase("for", &pattern.reason));
    let is_right = |thing: &Thing| thing.is_gone == inlined && has_reason(thing, &pattern.reason);
    if pattern.every == Some(true) {
        return survey.every(&what, &fate, &is_right);
    } else if pattern.none_remains == Some(true) {
        return survey.none_remains(&what, place, &pattern.reason);
    }
    let found = survey.found(&is_right);
    let mut finding = count(format!("{what} that were {fate}"), &found, pattern.wanted());
    if found.len() < *pattern.wanted().start() {
        // What happened in its place is what the student needs to see.
        let is_near = |call: &InlineEvent| !call.inlined && pattern.caller.is_some() && place.has(Spot::of_call(call));
        let near = || run.find(|body| matches!(body, EventBody::Inline(it) if is_near(it))).pop();
        let event = survey.things.last().map(|it| it.event).or_else(near);
        match event.and_then(|index| run.events.get(index)).map(|it| &it.body) {
            Some(EventBody::Inline(call)) => finding.message += &format!(" {}", story_of(call)),
            _ => finding.message += " No compilation met such a call.",
        }
        finding.event = event.or(finding.event);
    }
    finding
}

pub fn remarks(pattern: &RemarkPattern, place: &Place, run: &Run) -> Finding {
    let is_class = |it: &RemarkEvent| {
        pattern.class.as_ref().is_none_or(|class| it.class.as_ref().is_some_and(|it| names(class, it)))
    };
    let survey = Survey::new(run, place, false, &|event, body, site| match body {
        EventBody::Remark(it) if is(&pattern.topic, &it.topic.into()) && is_class(it) => {
            let (own, site) = (Spot::of_remark(it).words(), site.words());
            let at = if own == site { own } else { format!("{own}, inlined at {site}") };
            let story = format!("{at} ({}): {}", it.reason, excerpt(&it.explanation, 400));
            Some(Thing { event, is_gone: it.done, reason: &it.reason, story })
        }
        _ => None,
    });
    let (things, done) = match pattern.topic {
        Some(Topic::Allocation) => ("Allocations", "removed"),
        Some(Topic::RangeCheck) => ("Range checks", "removed or hoisted"),
        Some(Topic::Lock) => ("Locks", "removed"),
        Some(Topic::Loop) => ("Loops", "unrolled or removed"),
        None => ("Allocations, range checks, locks and loops", "optimised"),
    };
    let is_done = pattern.done.unwrap_or(true);
    let what = format!("{things}{}{}", phrase("of", &pattern.class), place.words("in"));
    let fate = format!("{}{}", if is_done { done } else { "kept" }, phrase("for", &pattern.reason));
    let is_right = |thing: &Thing| thing.is_gone == is_done && has_reason(thing, &pattern.reason);
    if pattern.every == Some(true) {
        return survey.every(&what, &fate, &is_right);
    } else if pattern.none_remains == Some(true) {
        return survey.none_remains(&what, place, &pattern.reason);
    }
    let found = survey.found(&is_right);
    let mut finding = count(format!("{what} that were {fate}"), &found, pattern.wanted());
    let told = match finding.holds {
        true => None,
        false if found.len() > *pattern.wanted().end() => {
            survey.things.iter().find(|it| Some(it.event) == finding.event)
        }
        false => survey.things.iter().rfind(|it| !is_right(it)),
    };
    if let Some(thing) = told {
        finding.message += &format!("\n{}", thing.story);
        finding.event = Some(thing.event);
    }
    finding
}

/// Whether the log had no room for some of the remarks on the program's own methods.
pub fn lacks_remarks(run: &Run) -> bool {
    let (mut owed, mut is_own) = (0, false);
    for event in run.events.iter() {
        match &event.body {
            EventBody::Compile(it) => {
                is_own = !it.jdk;
                owed += i64::from(it.remarks) * i64::from(is_own);
            }
            EventBody::Remark(_) => owed -= i64::from(is_own),
            _ => {}
        }
    }
    owed > 0
}

//! Remarks: what became of each allocation, range check, lock and loop in a compilation, and why.
//!
//! The builder lists the things that are written. The passes note what they did and where they gave up. `verdicts` then
//! looks for each thing's copies in the finished graph, so a remark cannot claim a removal that did not last, and
//! `wording` says the result in sentences. LLVM's optimisation remarks serve the same purpose.

mod obstacle_wording;
mod verdicts;
mod wording;

pub use verdicts::written_in;

use super::Compilation;
use super::ir::Origin;
use super::knowledge::Knowledge;
use super::passes::notes::{Notes, Subject};
use crate::classfile::{Bci, arrays_accessed};
use crate::events::{RemarkEvent, RemarkPlace, RemarkTopic};
use crate::runtime::MethodId;
use verdicts::Thing;
use wording::Worded;

/// One remark for each thing that was written, and for each allocation that a pass has added.
pub fn describe(
    known: Knowledge,
    code: &Compilation,
    written: &[(Subject, Origin)],
    notes: &Notes,
) -> Vec<RemarkEvent> {
    let (things, places) = (verdicts::judge(written, &code.graph, &code.structure, notes), Places { known, code });
    let mut arrays = ArrayNames::new();
    things
        .iter()
        .map(|thing| RemarkEvent { array: array_of(places, thing, &mut arrays), ..places.remark(thing) })
        .collect()
}

/// Finding one array's name takes as long as finding all of a method's.
type ArrayNames = Vec<(MethodId, Vec<(Bci, String)>)>;

/// `items[order[i]]` has two range checks on one line, which only their arrays tell apart.
fn array_of(places: Places, thing: &Thing, known: &mut ArrayNames) -> Option<String> {
    let (Origin { method, bci, .. }, classes) = (thing.origin, &places.known.classes);
    if thing.subject != Subject::RangeCheck || places.is_library(thing.origin) {
        return None;
    }
    if known.iter().all(|(other, _)| *other != method) {
        let names = arrays_accessed(classes.method_file(method), classes.method_info(method));
        known.push((method, names.unwrap_or_default()));
    }
    let (_, names) = known.iter().find(|(other, _)| *other == method)?;
    names.iter().find(|(at, _)| *at == bci).map(|(_, name)| name.clone())
}

/// Says where things are.
#[derive(Clone, Copy)]
struct Places<'a> {
    known: Knowledge<'a>,
    code: &'a Compilation,
}

impl Places<'_> {
    fn remark(self, thing: &Thing) -> RemarkEvent {
        let classes = &self.known.classes;
        let Worded { reason, explanation, advice, blame } = wording::of(self, thing);
        let RemarkPlace { method, descriptor, loader_id, bci, source_file, line, site } = self.place(thing.origin);
        let (topic, class) = match thing.subject {
            Subject::Allocation(class) => (RemarkTopic::Allocation, Some(class)),
            Subject::RangeCheck => (RemarkTopic::RangeCheck, None),
            Subject::Lock | Subject::MethodLock => (RemarkTopic::Lock, None),
            Subject::Loop => (RemarkTopic::Loop, None),
        };
        let own = |origin| self.own(origin).map(|own| self.place(own));
        let spell = |class| {
            let dimensions = classes[class].name.bytes().take_while(|&byte| byte == b'[').count();
            classes.class_name(classes.element_class(class)) + &"[]".repeat(dimensions)
        };
        RemarkEvent {
            compile: self.code.id,
            topic,
            method,
            bci,
            done: thing.obstacle.is_none(),
            reason: reason.into(),
            descriptor,
            loader_id,
            source_file,
            line,
            jdk: self.is_library(thing.origin),
            site,
            own: own(thing.origin),
            blame: blame.map(|origin| self.place(origin)),
            own_blame: blame.and_then(own),
            class: class.map(spell),
            class_loader_id: class.map(|class| classes[class].loader.raw()),
            loop_depth: thing.depth,
            explanation,
            advice: advice.map(String::from),
            array: None,
        }
    }

    fn place(self, origin: Origin) -> RemarkPlace {
        let (Origin { method, bci, site, .. }, classes) = (origin, &self.known.classes);
        let (descriptor, loader_id) = classes.method_identity(method);
        let (source_file, line) = (self.known.source_file(method), self.line(origin));
        RemarkPlace { method: classes.method_name(method), descriptor, loader_id, bci, source_file, line, site }
    }

    fn line(self, origin: Origin) -> Option<u32> {
        self.known.classes.line_at(origin.method, origin.bci)
    }

    fn is_library(self, origin: Origin) -> bool {
        self.known.classes.holder(origin.method).is_jdk()
    }

    /// The class that is made for a lambda is the program's too, but nobody wrote it.
    fn own(self, origin: Origin) -> Option<Origin> {
        self.code.chain(origin).find(|&it| !self.is_library(it) && !self.known.classes.holder(it.method).hidden)
    }

    /// ` at line 12`, or ` at ArrayList.java:484 (reached from line 12)`, for one who is reading about `subject`.
    fn phrase(self, blame: Origin, subject: Origin) -> String {
        let home = self.own(subject).and_then(|own| self.known.source_file(own.method));
        let spell = |origin: Origin| match (self.known.source_file(origin.method), self.line(origin)) {
            (file, Some(line)) if file == home && !self.is_library(origin) => Some(format!("line {line}")),
            (Some(file), Some(line)) => Some(format!("{file}:{line}")),
            _ => None,
        };
        match (spell(blame), self.own(blame).filter(|&own| own != blame).and_then(spell)) {
            (Some(place), Some(own)) => format!(" at {place} (reached from {own})"),
            (Some(place), None) | (None, Some(place)) => format!(" at {place}"),
            (None, None) => format!(" in {}", self.known.classes.method_name(blame.method)),
        }
    }
}

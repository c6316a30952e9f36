//! One of C2's tasks in HotSpot's log, read into a tree of calls.
//!
//! C2 first decides on all the targets of a call (`<call>`, then `<inline_success>` or `<inline_fail>`), and only then
//! parses those that it inlines (`<parse>`). Some it puts off until the whole method has been parsed (`<late_inline>`).

use super::account::{Call, Compilation, Method};
use super::log::Tag;
use crate::classfile::{FieldType, descriptor};
use rustc_hash::FxHashMap;

const INTRINSIC: &str = "intrinsic";
const VIRTUAL_CALL: &str = "virtual call";

/// The types and methods that a compiler thread has declared, by their ids.
#[derive(Default)]
pub(super) struct Names {
    /// A primitive type or a class, as a descriptor.
    types: FxHashMap<u32, String>,
    /// The ids of a method's holder, arguments and result. Few methods are ever looked up, so they are not yet spelt.
    methods: FxHashMap<u32, (u32, String, String, u32)>,
}

impl Names {
    pub fn declare(&mut self, tag: &Tag) {
        let Some((id, name)) = tag.number("id").zip(tag.text("name")) else { return };
        if tag.name() == "klass" {
            self.types.insert(id, descriptor::of_class(&name.replace('.', "/")));
        } else if tag.name() == "type" {
            let is_named = |letter: &&str| FieldType::of(letter).is_some_and(|it| it.name() == name);
            self.types
                .insert(id, ["Z", "B", "C", "S", "I", "J", "F", "D"].into_iter().find(is_named).unwrap_or("V").into());
        } else if let Some(holder) = tag.number("holder") {
            let arguments = tag.text("arguments").unwrap_or_default();
            self.methods.insert(id, (holder, name, arguments, tag.number("return").unwrap_or_default()));
        }
    }

    fn method(&self, id: u32) -> Option<Method> {
        let (holder, name, arguments, result) = self.methods.get(&id)?;
        let described = |id: u32| self.types.get(&id).map_or("?", String::as_str);
        let arguments: String = arguments.split(' ').filter_map(|id| id.parse().ok()).map(described).collect();
        let holder = described(*holder);
        let holder = holder.strip_prefix('L').and_then(|it| it.strip_suffix(';')).unwrap_or(holder);
        Some(Method::new(holder, name, &format!("({arguments}){}", described(*result))))
    }
}

/// A `<call>`. One that gets no verdict only leads to others, as a virtual call leads to its targets.
struct Entry {
    parent: Option<usize>,
    bci: u32,
    callee_id: u32,
    callee: Method,
    is_virtual: bool,
    verdict: Option<(bool, String)>,
}

/// A method that is being parsed.
struct Scope {
    /// The entry that inlined it.
    entry: Option<usize>,
    bci: u32,
    /// Where the entries of its present bytecode start.
    first: usize,
}

pub(super) struct Task {
    compilation: Compilation,
    entries: Vec<Entry>,
    scopes: Vec<Scope>,
    /// The entries by their caller's entry and their bci.
    sites: FxHashMap<(Option<usize>, u32), Vec<usize>>,
    /// Entries made outside any `<parse>`, whose place the next `<late_inline>` gives.
    unplaced: Vec<usize>,
    /// The bcis and method ids of the open `<late_inline>`, innermost first.
    late_chain: Option<Vec<(u32, u32)>>,
    /// The site of the last `<late_inline>`.
    late_site: Option<(Option<usize>, u32)>,
    has_parsed_root: bool,
    has_succeeded: bool,
}

impl Task {
    pub fn new(tag: &Tag, method: Method) -> Option<Self> {
        let (id, osr_bci, bytes) = (tag.number("compile_id")?, tag.number("osr_bci"), tag.number("bytes")?);
        Some(Self {
            compilation: Compilation { id, method, osr_bci, bytes, calls: Vec::new(), discarded: None, event: None },
            entries: Vec::new(),
            scopes: Vec::new(),
            sites: FxHashMap::default(),
            unplaced: Vec::new(),
            late_chain: None,
            late_site: None,
            has_parsed_root: false,
            has_succeeded: false,
        })
    }

    pub fn open(&mut self, tag: &Tag, names: &Names) {
        match tag.name() {
            "parse" => self.enter(tag.number("method")),
            "bc" => {
                if let Some((scope, bci)) = self.scopes.last_mut().zip(tag.number("bci")) {
                    (scope.bci, scope.first) = (bci, self.entries.len());
                }
            }
            "call" => self.add_call(tag, names),
            "inline_success" | "inline_fail" => {
                let verdict = (tag.name() == "inline_success", tag.text("reason").unwrap_or_default());
                // The call through a method handle may get a refusal after its target has had a verdict.
                if let Some(entry) = self.present().iter_mut().rfind(|entry| entry.verdict.is_none()) {
                    entry.verdict = Some(verdict);
                }
            }
            "intrinsic" => {
                // `Object.hashCode` is first refused, as a native method.
                let is_open = |entry: &&mut Entry| entry.verdict.as_ref().is_none_or(|verdict| !verdict.0);
                if let Some(entry) = self.present().iter_mut().rfind(is_open) {
                    entry.verdict = Some((true, INTRINSIC.into()));
                }
            }
            // What is left of a call after the guard for its commonest receiver has no verdict of its own.
            "virtual_call" => {
                if let Some(entry) = self.present().iter_mut().find(|entry| entry.is_virtual) {
                    entry.verdict.get_or_insert((false, VIRTUAL_CALL.into()));
                }
            }
            "late_inline" => self.late_chain = Some(Vec::new()),
            "jvms" => {
                let place = tag.number("bci").zip(tag.number("method"));
                self.late_chain.iter_mut().for_each(|chain| chain.extend(place));
            }
            // C2 may try again, with fewer optimisations.
            "failure" => {
                (self.entries, self.scopes, self.sites, self.unplaced) = Default::default();
                (self.late_site, self.has_parsed_root) = (None, false);
            }
            "task_done" => self.has_succeeded = tag.number("success") == Some(1),
            _ => {}
        }
    }

    pub fn close(&mut self, name: &str) {
        match name {
            "parse" => drop(self.scopes.pop()),
            "late_inline" => {
                self.late_site = self.late_chain.take().and_then(|chain| self.site_of(&chain));
                for index in std::mem::take(&mut self.unplaced) {
                    self.place(index, self.late_site);
                }
            }
            _ => {}
        }
    }

    /// The entries of the bytecode that is being parsed.
    fn present(&mut self) -> &mut [Entry] {
        let first = self.scopes.last().map(|scope| scope.first).or(self.unplaced.first().copied());
        let first = first.unwrap_or(self.entries.len());
        &mut self.entries[first..]
    }

    fn add_call(&mut self, tag: &Tag, names: &Names) {
        let Some((callee_id, callee)) = tag.number("method").and_then(|id| Some((id, names.method(id)?))) else {
            return;
        };
        let (index, is_virtual) = (self.entries.len(), tag.text("virtual").is_some());
        self.entries.push(Entry { parent: None, bci: 0, callee_id, callee, is_virtual, verdict: None });
        match self.scopes.last() {
            Some(scope) => self.place(index, Some((scope.entry, scope.bci))),
            None => self.unplaced.push(index),
        }
    }

    fn place(&mut self, index: usize, site: Option<(Option<usize>, u32)>) {
        let Some(site) = site else { return self.entries[index].verdict = None };
        let others = self.sites.entry(site).or_default();
        if self.scopes.is_empty() {
            // C2 has found the target after all, which overrules what it said while parsing.
            for &other in others.iter() {
                self.entries[other].verdict.take_if(|(inlined, _)| !*inlined);
            }
        }
        others.push(index);
        (self.entries[index].parent, self.entries[index].bci) = site;
    }

    /// The entry at a site that inlined this method. A loop's bytecode may be parsed twice, so it is the latest.
    fn inlined_at(&self, site: (Option<usize>, u32), callee_id: u32) -> Option<usize> {
        let is_wanted = |&&index: &&usize| {
            let entry = &self.entries[index];
            entry.callee_id == callee_id && entry.verdict.as_ref().is_some_and(|verdict| verdict.0)
        };
        self.sites.get(&site)?.iter().rfind(is_wanted).copied()
    }

    fn site_of(&self, chain: &[(u32, u32)]) -> Option<(Option<usize>, u32)> {
        let (&(bci, _), inner) = chain.split_last()?;
        inner
            .iter()
            .rev()
            .try_fold((None, bci), |site, &(bci, method)| Some((Some(self.inlined_at(site, method)?), bci)))
    }

    fn enter(&mut self, method: Option<u32>) {
        let site = self.scopes.last().map(|scope| (scope.entry, scope.bci)).or(self.late_site);
        let mut entry = site.zip(method).and_then(|(site, method)| self.inlined_at(site, method));
        if std::mem::replace(&mut self.has_parsed_root, true) && entry.is_none() {
            // No verdict led here. An entry without one keeps these calls from passing for the compiled method's own.
            entry = Some(self.entries.len());
            let callee = self.compilation.method.clone();
            self.entries.push(Entry { parent: None, bci: 0, callee_id: 0, callee, is_virtual: false, verdict: None });
        }
        self.scopes.push(Scope { entry, bci: 0, first: self.entries.len() });
    }

    /// The compilation, unless it failed.
    pub fn finish(mut self) -> Option<Compilation> {
        for &index in &self.unplaced {
            self.entries[index].verdict = None;
        }
        let calls = &mut self.compilation.calls;
        let mut kept: Vec<Option<usize>> = Vec::new();
        for Entry { parent, bci, callee, verdict, .. } in self.entries {
            let parent = parent.map_or(Some(None), |parent| kept.get(parent).copied().flatten().map(Some));
            kept.push(parent.zip(verdict).map(|(parent, (inlined, message))| {
                let was_parsed = inlined && message != INTRINSIC;
                calls.push(Call { parent, bci, callee, inlined, was_parsed, message, line: None, event: None });
                calls.len() - 1
            }));
        }
        self.has_succeeded.then_some(self.compilation)
    }
}

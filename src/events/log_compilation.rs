//! `-XX:+LogCompilation`: the events as the XML that HotSpot writes and JITWatch reads.
//!
//! JITWatch reads by lines, so each tag has one to itself. It looks ids up within a task, so each task declares the
//! types and methods that it mentions.

use super::{Binding, BranchCounts, CompileEvent, DeoptEvent, Event, EventBody, InlineEvent, LockRemoval, PlantedTrap};
use crate::classfile::{FieldType, descriptor};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

/// The virtual clock's rate.
const STEPS_PER_SECOND: f64 = 1e9;

/// The whole log of a run on the named convention.
pub fn log_compilation<'a>(events: impl Iterator<Item = &'a Event>, arch: impl Display) -> String {
    let (mut tty, mut tasks, mut last) = (Xml::default(), Vec::<Task>::new(), 0);
    for event in events {
        last = event.step;
        match &event.body {
            EventBody::Compile(compile) => {
                let task = Task { compile, step: event.step, decisions: Vec::new() };
                task.announce(&mut tty);
                tasks.push(task);
            }
            EventBody::Inline(decision) => {
                // A compilation's decisions follow it at once.
                if let Some(task) = tasks.last_mut() {
                    task.decisions.push(decision);
                }
            }
            EventBody::Deopt(deopt) => write_deoptimisation(&mut tty, deopt, event),
            EventBody::Invalidate(invalidation) => {
                let (id, reason, stamp) = (invalidation.compile, &invalidation.reason, stamp(event.step));
                tty.line(format_args!(
                    "<make_not_entrant thread='1' reason='{reason}' compile_id='{id}' compiler='c2' level='4' stamp='{stamp}'/>"
                ));
            }
            _ => {}
        }
    }
    let mut compilations = Xml::default();
    for task in &tasks {
        task.write(&mut compilations);
    }
    format!(
        "<?xml version='1.0' encoding='UTF-8'?>\n<hotspot_log version='160 1' process='1' time_ms='0'>\n\
         <vm_version>\n<name>\nSiphon\n</name>\n<release>\n25\n</release>\n<info>\nSiphon (25) for wasm-{arch} JRE (25)\n</info>\n</vm_version>\n\
         <tty>\n{}</tty>\n<compilation_log thread='2'>\n\
         <start_compile_thread name='C2 CompilerThread0' thread='2' stamp='0.000'/>\n\
         {}</compilation_log>\n<hotspot_log_done stamp='{}'/>\n</hotspot_log>\n",
        tty.0,
        compilations.0,
        stamp(last),
    )
}

#[derive(Default)]
struct Xml(String);

impl Xml {
    fn line(&mut self, text: fmt::Arguments) {
        writeln!(self.0, "{text}").expect("a string has room");
    }
}

/// Text that is safe between an attribute's quotes.
fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\'', "&apos;");
    text.replace(char::is_control, " ")
}

/// Code has no address, so it is given one that no other has.
pub(super) fn code_address(compile: u32) -> u64 {
    u64::from(compile) << 20
}

fn stamp(step: u64) -> String {
    format!("{:.3}", step as f64 / STEPS_PER_SECOND)
}

/// `pkg.Class name (I)V`.
fn spelt(method: &str, descriptor: &str) -> String {
    escaped(&format!("{} {descriptor}", method.replacen("::", " ", 1)))
}

struct Task<'a> {
    compile: &'a CompileEvent,
    step: u64,
    decisions: Vec<&'a InlineEvent>,
}

impl Task<'_> {
    fn attributes(&self) -> String {
        let CompileEvent { id, method, descriptor, bytes, invocations, osr_bci, .. } = self.compile;
        let (method, stamp) = (spelt(method, descriptor), stamp(self.step));
        let osr = osr_bci.map(|bci| format!(" compile_kind='osr' osr_bci='{bci}'")).unwrap_or_default();
        format!(
            "compile_id='{id}'{osr} method='{method}' bytes='{bytes}' count='{invocations}' iicount='{invocations}' stamp='{stamp}'"
        )
    }

    fn announce(&self, tty: &mut Xml) {
        let (attributes, address, size) = (self.attributes(), code_address(self.compile.id), self.compile.code_bytes);
        tty.line(format_args!("<task_queued {attributes}/>"));
        tty.line(format_args!(
            "<nmethod {attributes} compiler='c2' level='4' address='{address:#x}' entry='{address:#x}' size='{size}'/>"
        ));
    }

    fn write(&self, out: &mut Xml) {
        let CompileEvent { id, method, descriptor, bytes, invocations, code_bytes, inlined_bytes, .. } = self.compile;
        out.line(format_args!("<task {}>", self.attributes()));
        let mut names = Names { out, ids: FxHashMap::default() };
        let mut methods = FxHashMap::from_iter([(None, names.method(method, descriptor, *bytes, *invocations))]);
        self.parse(&mut names, &self.bytecodes(), &mut methods, None);
        for lock in &self.compile.removed_lock_sites {
            let kind = match lock.reason {
                LockRemoval::Elided => "NonEscObj",
                LockRemoval::Nested => "Nested",
                LockRemoval::Coarsened => "Coarsened",
            };
            names.out.line(format_args!("<eliminate_lock compile_id='{id}' class='lock' kind='{kind}'>"));
            self.write_chain(names.out, &methods, lock.at.site, lock.at.bci);
            names.out.line(format_args!("</eliminate_lock>"));
        }
        for removed in &self.compile.removed_objects {
            let class = names.class(&removed.class);
            names.out.line(format_args!("<eliminate_allocation type='{class}'>"));
            self.write_chain(names.out, &methods, removed.site, removed.bci);
            names.out.line(format_args!("</eliminate_allocation>"));
        }
        let stamp = stamp(self.step);
        out.line(format_args!(
            "<task_done success='1' nmsize='{code_bytes}' count='{invocations}' inlined_bytes='{inlined_bytes}' stamp='{stamp}'/>"
        ));
        out.line(format_args!("</task>"));
    }

    /// A bytecode, and then each call by which its method was inlined.
    fn write_chain(&self, out: &mut Xml, methods: &MethodIds, site: Option<u32>, bci: u32) {
        let outer =
            |&(site, _): &(Option<u32>, u32)| self.decisions.get(site? as usize).map(|call| (call.parent, call.bci));
        for (site, bci) in std::iter::successors(Some((site, bci)), outer) {
            if let Some(method) = methods.get(&site) {
                out.line(format_args!("<jvms bci='{bci}' method='{method}'/>"));
            }
        }
    }

    /// Every bytecode that the task mentions. JITWatch fails on a `<jvms>` whose method has had no `<bc>`.
    fn bytecodes(&self) -> Bytecodes<'_> {
        let CompileEvent { traps, branches, removed_objects, removed_lock_sites, .. } = self.compile;
        let mentions = (branches.iter().map(|it| (it.at.site, it.at.bci, it.at.opcode, Some(Mention::Branch(it)))))
            .chain(self.decisions.iter().map(|it| (it.parent, it.bci, it.opcode, Some(Mention::Call(it)))))
            .chain(traps.iter().map(|it| (it.site, it.bci, it.opcode, Some(Mention::Trap(it)))))
            .chain(removed_objects.iter().map(|it| (it.site, it.bci, it.opcode, None)))
            .chain(removed_lock_sites.iter().map(|it| (it.at.site, it.at.bci, it.at.opcode, None)));
        let mut bytecodes = Bytecodes::new();
        for (site, bci, opcode, mention) in mentions {
            bytecodes.entry((site, bci)).or_insert((opcode, Vec::new())).1.extend(mention);
        }
        bytecodes
    }

    /// One method of the inlining tree: the one inlined at `site`, or the root.
    fn parse(&self, names: &mut Names, bytecodes: &Bytecodes, methods: &mut MethodIds, site: Option<u32>) {
        names.out.line(format_args!("<parse method='{}'>", methods[&site]));
        for (&(_, bci), (opcode, mentions)) in bytecodes.range((site, 0)..=(site, u32::MAX)) {
            names.out.line(format_args!("<bc code='{opcode}' bci='{bci}'/>"));
            for mention in mentions {
                match *mention {
                    Mention::Branch(branch) => write_branch(names.out, branch),
                    Mention::Trap(PlantedTrap { reason, action, .. }) => {
                        names
                            .out
                            .line(format_args!("<uncommon_trap bci='{bci}' reason='{reason}' action='{action}'/>"));
                    }
                    Mention::Call(call) => {
                        let callee = write_call(names, call);
                        if call.was_parsed() {
                            methods.insert(Some(call.site), callee);
                            self.parse(names, bytecodes, methods, Some(call.site));
                        }
                    }
                }
            }
        }
        names.out.line(format_args!("</parse>"));
    }
}

/// The id of the method that is parsed at each site.
type MethodIds = FxHashMap<Option<u32>, usize>;

/// By site and bci, an opcode and what is to be said of it.
type Bytecodes<'a> = BTreeMap<(Option<u32>, u32), (u8, Vec<Mention<'a>>)>;

enum Mention<'a> {
    Branch(&'a BranchCounts),
    Call(&'a InlineEvent),
    Trap(&'a PlantedTrap),
}

fn write_deoptimisation(tty: &mut Xml, deopt: &DeoptEvent, event: &Event) {
    let DeoptEvent { reason, action, compile, .. } = deopt;
    let is_trap = super::DeoptMode::named(&deopt.mode) == Some(super::DeoptMode::Trap);
    let (tag, thread, stamp) =
        (if is_trap { "uncommon_trap" } else { "deoptimized" }, event.thread_id, stamp(event.step));
    tty.line(format_args!(
        "<{tag} thread='{thread}' reason='{reason}' action='{action}' compile_id='{compile}' compiler='c2' level='4' stamp='{stamp}'>"
    ));
    // HotSpot lists the innermost frame first.
    for frame in deopt.frames.iter().rev() {
        tty.line(format_args!("<jvms bci='{}' method='{}'/>", frame.bci, spelt(&frame.method, &frame.descriptor)));
    }
    tty.line(format_args!("</{tag}>"));
}

fn write_branch(out: &mut Xml, &BranchCounts { target_bci, taken, not_taken, .. }: &BranchCounts) {
    let count = f64::from(taken) + f64::from(not_taken);
    let probability = match (taken, not_taken) {
        (0, _) => "never".into(),
        (_, 0) => "always".into(),
        _ => format!("{:.6}", f64::from(taken) / count),
    };
    out.line(format_args!(
        "<branch target_bci='{target_bci}' taken='{taken}' not_taken='{not_taken}' cnt='{count:.6}' prob='{probability}'/>"
    ));
}

/// Returns the callee's id.
fn write_call(names: &mut Names, call: &InlineEvent) -> usize {
    let callee = names.method(&call.callee, &call.callee_descriptor, call.callee_bytes, call.count);
    let dispatches = matches!(call.binding, Binding::Guard(_) | Binding::Dynamic) && !call.receivers.is_empty();
    let mut profile = String::from(if dispatches || call.is_virtual_call() { " virtual='1'" } else { "" });
    for (row, name) in call.receivers.iter().zip(["receiver", "receiver2"]).filter(|_| dispatches) {
        profile += &format!(" {name}='{}' {name}_count='{}'", names.class(&row.class), row.count);
    }
    names.out.line(format_args!(
        "<call method='{callee}' count='{}' prof_factor='1.000000' inline='1'{profile}/>",
        call.count
    ));
    let (reason, bci) = (escaped(&call.message), call.bci);
    if call.is_intrinsic() {
        let name = escaped(call.callee.rsplit("::").next().unwrap_or_default());
        names.out.line(format_args!("<intrinsic id='_{name}'/>"));
    } else {
        names.out.line(format_args!("<inline_{} reason='{reason}'/>", if call.inlined { "success" } else { "fail" }));
    }
    if let Binding::Guard(class) = &call.binding {
        let class = names.class(class);
        names.out.line(format_args!("<predicted_call bci='{bci}' exact='1' klass='{class}'/>"));
    }
    if call.is_virtual_call() {
        names.out.line(format_args!("<virtual_call bci='{bci}'/>"));
    } else if !call.inlined && call.binding != Binding::Dynamic {
        names.out.line(format_args!("<direct_call bci='{bci}'/>"));
    }
    callee
}

/// Declares each type and method where it is first needed.
struct Names<'a> {
    out: &'a mut Xml,
    ids: FxHashMap<String, usize>,
}

impl Names<'_> {
    fn declare(&mut self, key: String, tag: &str, attributes: fmt::Arguments) -> usize {
        let next = self.ids.len() + 1;
        *self.ids.entry(key).or_insert_with(|| {
            self.out.line(format_args!("<{tag} id='{next}' {attributes}/>"));
            next
        })
    }

    fn class(&mut self, name: &str) -> usize {
        self.declare(name.into(), "klass", format_args!("name='{}'", escaped(name)))
    }

    fn described(&mut self, text: &str) -> usize {
        match descriptor::class_name(text) {
            Some(name) => self.class(&name.replace('/', ".")),
            None => {
                let name = FieldType::of(text).map_or("void", FieldType::name);
                self.declare(name.into(), "type", format_args!("name='{name}'"))
            }
        }
    }

    fn method(&mut self, method: &str, text: &str, bytes: u32, count: u32) -> usize {
        let (class, name) = method.split_once("::").unwrap_or_default();
        let (holder, result, name) = (self.class(class), self.described(descriptor::result(text)), escaped(name));
        let arguments: Vec<_> = descriptor::parameters(text).map(|each| self.described(each).to_string()).collect();
        let arguments =
            if arguments.is_empty() { String::new() } else { format!(" arguments='{}'", arguments.join(" ")) };
        // JITWatch looks for a callee among the methods that are declared beside its call, so each use declares it again.
        let next = self.ids.len() + 1;
        let id = *self.ids.entry(format!("{method} {text}")).or_insert(next);
        self.out.line(format_args!(
            "<method id='{id}' holder='{holder}' name='{name}' return='{result}'{arguments} bytes='{bytes}' iicount='{count}'/>"
        ));
        id
    }
}

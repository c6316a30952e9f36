//! `-XX:+LogCompilation`: the events as the XML that HotSpot writes and JITWatch reads.
//!
//! JITWatch reads by lines, so each tag has one to itself. It looks ids up within a task, so each task declares the
//! types and methods that it mentions.

use super::{Binding, CompileEvent, DeoptEvent, Event, EventBody, InlineEvent};
use crate::classfile::{FieldType, descriptor};
use rustc_hash::FxHashMap;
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
            EventBody::Deopt(deopt) => {
                if let Some(task) = tasks.iter().rfind(|task| task.compile.id == deopt.compile) {
                    task.tell_of(deopt, event.step, &mut tty);
                }
            }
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
         <vm_version>\n<info>\nSiphon (25) for wasm-{arch} JRE (25)\n</info>\n</vm_version>\n\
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

    /// The code has no address, so it is given one that no other has.
    fn announce(&self, tty: &mut Xml) {
        let (attributes, address) = (self.attributes(), u64::from(self.compile.id) << 20);
        tty.line(format_args!("<task_queued {attributes}/>"));
        let size = 4 * self.compile.operations;
        tty.line(format_args!(
            "<nmethod {attributes} compiler='c2' level='4' address='{address:#x}' entry='{address:#x}' size='{size}'/>"
        ));
    }

    fn tell_of(&self, deopt: &DeoptEvent, step: u64, tty: &mut Xml) {
        let DeoptEvent { reason, action, compile, .. } = deopt;
        let is_trap = super::DeoptMode::named(&deopt.mode) == Some(super::DeoptMode::Trap);
        let tag = if is_trap { "uncommon_trap" } else { "deoptimized" };
        let stamp = stamp(step);
        tty.line(format_args!(
            "<{tag} thread='1' reason='{reason}' action='{action}' compile_id='{compile}' compiler='c2' level='4' stamp='{stamp}'>"
        ));
        let (mut descriptor, mut site, mut scopes) = (&self.compile.descriptor, None, Vec::new());
        for (index, frame) in deopt.frames.iter().enumerate() {
            scopes.push(format!("<jvms bci='{}' method='{}'/>", frame.bci, spelt(&frame.method, descriptor)));
            let callee = deopt.frames.get(index + 1).map(|next| &next.method);
            let leads_on =
                |it: &&&InlineEvent| it.inlined && (it.parent, it.bci, Some(&it.callee)) == (site, frame.bci, callee);
            if let Some(call) = self.decisions.iter().find(leads_on) {
                (descriptor, site) = (&call.callee_descriptor, Some(call.site));
            }
        }
        // HotSpot lists the innermost frame first.
        for scope in scopes.iter().rev() {
            tty.line(format_args!("{scope}"));
        }
        tty.line(format_args!("</{tag}>"));
    }

    fn write(&self, out: &mut Xml) {
        let CompileEvent { method, descriptor, bytes, invocations, operations, .. } = self.compile;
        out.line(format_args!("<task {}>", self.attributes()));
        let mut names = Names { out, ids: FxHashMap::default() };
        let root = names.method(method, descriptor, *bytes, *invocations);
        self.parse(&mut names, root, None);
        for removed in &self.compile.removed_objects {
            let class = names.class(&removed.class);
            names.out.line(format_args!("<eliminate_allocation type='{class}'>"));
            let declared = names.ids.iter().filter(|(name, _)| name.split(' ').next() == Some(&removed.method));
            if let Some(method) = declared.map(|(_, &id)| id).min() {
                names.out.line(format_args!("<jvms bci='{}' method='{method}'/>", removed.bci));
            }
            names.out.line(format_args!("</eliminate_allocation>"));
        }
        out.line(format_args!("<task_done success='1' nmsize='{}' stamp='{}'/>", 4 * operations, stamp(self.step)));
        out.line(format_args!("</task>"));
    }

    /// One method of the inlining tree: the one inlined at `site`, or the root.
    fn parse(&self, names: &mut Names, method: usize, site: Option<u32>) {
        names.out.line(format_args!("<parse method='{method}'>"));
        for trap in self.compile.traps.iter().filter(|trap| trap.site == site) {
            let (bci, reason, action) = (trap.bci, trap.reason, trap.action);
            names.out.line(format_args!("<uncommon_trap bci='{bci}' reason='{reason}' action='{action}'/>"));
        }
        for call in self.decisions.iter().filter(|call| call.parent == site) {
            names.out.line(format_args!("<bc code='{}' bci='{}'/>", call.opcode, call.bci));
            let callee = names.method(&call.callee, &call.callee_descriptor, call.callee_bytes, call.count);
            let guard = match &call.binding {
                Binding::Guard(class) => format!(" virtual='1' receiver='{}'", names.class(class)),
                _ => String::new(),
            };
            names.out.line(format_args!("<call method='{callee}' count='{}'{guard}/>", call.count));
            let reason = escaped(&call.message);
            if call.is_intrinsic() {
                let name = escaped(call.callee.rsplit("::").next().unwrap_or_default());
                names.out.line(format_args!("<intrinsic id='_{name}'/>"));
            } else if call.inlined {
                names.out.line(format_args!("<inline_success reason='{reason}'/>"));
                self.parse(names, callee, Some(call.site));
            } else {
                names.out.line(format_args!("<inline_fail reason='{reason}'/>"));
            }
        }
        names.out.line(format_args!("</parse>"));
    }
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
        let attributes = format_args!(
            "holder='{holder}' name='{name}' return='{result}'{arguments} bytes='{bytes}' iicount='{count}'"
        );
        self.declare(format!("{method} {text}"), "method", attributes)
    }
}

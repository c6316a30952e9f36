//! What one VM's optimising compiler did, in terms that both VMs share.

use crate::events::{Activation, Event, EventBody, InlineEvent};
use rustc_hash::FxHashSet;

/// The names of the program's classes, as [`portable_name`] spells them.
pub(super) type OwnClasses = FxHashSet<String>;

/// HotSpot's log does not name class loaders, so this is all the identity that a method can have.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Method {
    pub class: String,
    pub name: String,
    pub descriptor: String,
}

impl Method {
    pub fn new(class: &str, name: &str, descriptor: &str) -> Self {
        Self { class: portable_name(class), name: name.into(), descriptor: descriptor.into() }
    }

    /// From an event's `pkg.Class::name`.
    fn spelt(method: &str, descriptor: &str) -> Self {
        let (class, name) = method.split_once("::").unwrap_or(("", method));
        Self::new(class, name, descriptor)
    }

    /// All the lambdas of one class have classes of the same portable name.
    pub fn is_of_lambda(&self) -> bool {
        self.class.ends_with("$$Lambda")
    }
}

/// A class's name, without what differs from one run to another: the address in the name of a hidden class, the number
/// that JDK 20 and earlier gave a lambda, and whether a lambda form was made at run time or when the JDK was built.
pub(super) fn portable_name(class: &str) -> String {
    let class = class.split_once("/0x").map_or(class, |(name, _)| name).replace('/', ".");
    if let Some((host, _)) = class.split_once("$$Lambda") {
        return format!("{host}$$Lambda");
    }
    match class.strip_prefix("java.lang.invoke.") {
        Some(name) if name.starts_with("LambdaForm$") || name.ends_with("$Holder") => {
            "java.lang.invoke.LambdaForm".into()
        }
        _ => class,
    }
}

#[derive(Default)]
pub(super) struct Account {
    /// The VM's name and version.
    pub vm: String,
    /// In the order in which they were made.
    pub compilations: Vec<Compilation>,
    pub traps: Vec<Trap>,
    /// Whether it has both C1's code and C2's.
    pub has_tiers: bool,
    /// Whether it stops before the run does.
    pub is_truncated: bool,
    /// What the account lacks, a sentence each.
    pub notes: Vec<String>,
}

pub(super) struct Compilation {
    pub id: u32,
    pub method: Method,
    pub osr_bci: Option<u32>,
    pub bytes: u32,
    /// In the order of parsing, so a call comes after its `parent`.
    pub calls: Vec<Call>,
    /// Why the code was made not entrant, if it was.
    pub discarded: Option<String>,
    /// The position of Siphon's event.
    pub event: Option<usize>,
}

/// A verdict on one target of one call.
pub(super) struct Call {
    /// The index of the call that inlined the caller, unless the caller is the compiled method.
    pub parent: Option<usize>,
    pub bci: u32,
    pub callee: Method,
    pub inlined: bool,
    /// Whether the callee's bytecode was compiled here. An intrinsic's is not.
    pub was_parsed: bool,
    /// In the words of HotSpot's log.
    pub message: String,
    pub line: Option<u32>,
    pub event: Option<usize>,
}

/// The opcodes from `lcmp` to `dcmpg`.
const COMPARISONS: std::ops::RangeInclusive<u8> = 0x94..=0x98;

/// Compiled code went back to the interpreter.
pub(super) struct Trap {
    pub compile: u32,
    /// The compiled method first, and then each that was inlined there, with their bcis.
    pub chain: Vec<(Method, u32)>,
    pub reason: String,
    pub action: String,
    pub line: Option<u32>,
    pub event: Option<usize>,
}

/// Siphon's account of the program's own methods, and which classes those are in.
pub(super) fn of_events<'a>(events: impl Iterator<Item = &'a Event>) -> (Account, OwnClasses) {
    let (mut account, mut own) = (Account { vm: "Siphon".into(), ..Account::default() }, OwnClasses::default());
    for (index, event) in events.enumerate() {
        let compilations = &mut account.compilations;
        match &event.body {
            EventBody::ClassLoad(load) if !load.jdk => drop(own.insert(portable_name(&load.class))),
            EventBody::Compile(compile) if !compile.jdk => compilations.push(Compilation {
                id: compile.id,
                method: Method::spelt(&compile.method, &compile.descriptor),
                osr_bci: compile.osr_bci,
                bytes: compile.bytes,
                calls: Vec::new(),
                discarded: None,
                event: Some(index),
            }),
            EventBody::Inline(decision) => {
                // A compilation's decisions follow it at once.
                if let Some(compilation) = compilations.last_mut().filter(|it| it.id == decision.compile) {
                    compilation.calls.push(call_of(decision, index));
                }
            }
            EventBody::Invalidate(invalidation) => {
                if let Some(compilation) = compilations.iter_mut().rfind(|it| it.id == invalidation.compile) {
                    compilation.discarded.get_or_insert(invalidation.reason.clone());
                }
            }
            EventBody::Deopt(deopt) if deopt.frames.first().is_some_and(|root| !root.jdk) => {
                // Siphon does `lcmp; iflt` as one test, and traps before both. C2 traps between the two.
                let is_fused = |it: &Activation| COMPARISONS.contains(&it.opcode) && deopt.reason == "unstable_if";
                let place =
                    |it: &Activation| (Method::spelt(&it.method, &it.descriptor), it.bci + u32::from(is_fused(it)));
                account.traps.push(Trap {
                    compile: deopt.compile,
                    chain: deopt.frames.iter().map(place).collect(),
                    reason: deopt.reason.clone(),
                    action: deopt.action.clone(),
                    line: deopt.frames.last().and_then(|frame| frame.line),
                    event: Some(index),
                });
            }
            EventBody::Truncated { limit } => {
                account.is_truncated = true;
                account.notes.push(format!("Siphon kept only its first {limit} events, so its side stops early."));
            }
            _ => {}
        }
    }
    (account, own)
}

fn call_of(decision: &InlineEvent, event: usize) -> Call {
    Call {
        parent: decision.parent.map(|site| site as usize),
        bci: decision.bci,
        callee: Method::spelt(&decision.callee, &decision.callee_descriptor),
        inlined: decision.inlined,
        was_parsed: decision.was_parsed(),
        message: decision.message.clone(),
        line: decision.line,
        event: Some(event),
    }
}

//! Why a method is still interpreted: its counters against their thresholds, and the profile that it has gathered.

use super::Vm;
use super::core::Core;
use crate::classfile::{self, Instruction, InvokeKind, Op};
use crate::compiler;
use crate::engine::Standing;
use crate::events::EventBody;
use crate::natives;
use crate::runtime::{MethodId, Pragmas, Runtime};
use serde::{Deserialize, Serialize};

/// A method, as events name it.
#[derive(Deserialize)]
pub struct NamedMethod {
    pub method: String,
    pub descriptor: String,
    pub loader_id: u32,
}

impl NamedMethod {
    pub(super) fn find(&self, Runtime { classes, .. }: &Runtime) -> Option<MethodId> {
        let (class, name) = self.method.rsplit_once("::")?;
        let mut of_loader = classes.ids().filter(|&id| classes[id].loader.raw() == self.loader_id);
        classes.declared_method(of_loader.find(|&id| classes.class_name(id) == class)?, name, &self.descriptor)
    }
}

/// How near a method is to being compiled.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TierCounters {
    pub source_file: Option<String>,
    /// The compilation that its calls enter, if there is one.
    pub compile: Option<u32>,
    /// Why it may not be compiled, if it may not, as a clause that follows "because".
    pub refusal: Option<String>,
    /// Why its loops may not be entered by OSR, in the same form.
    pub loop_refusal: Option<String>,
    /// The calls that the interpreter has run, and the count at which the next call compiles it.
    pub calls: u32,
    pub calls_due: Option<u32>,
    /// The same for the turns of all its loops. A method without a loop has no threshold.
    pub back_edges: u32,
    pub back_edges_due: Option<u32>,
    /// How often code of it has been thrown away, which puts off the next compilation.
    pub discarded: u32,
    /// Whether the interpreter counts its branches and receivers. The library's methods have to be warm for that.
    pub is_profiled: bool,
    pub sites: Vec<ProfiledSite>,
}

/// A branch, a switch, or a virtual or interface call.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ProfiledSite {
    pub bci: u32,
    pub line: Option<u32>,
    /// Such as `branch`, or `receivers of area`.
    pub what: String,
    pub outcomes: Vec<ProfiledOutcome>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ProfiledOutcome {
    /// In words, or the name of a class if there is a `loader_id`.
    pub label: String,
    pub loader_id: Option<u32>,
    pub count: u32,
}

impl Vm {
    /// Returns `None` if the method's class has not been loaded.
    #[doc(hidden)]
    pub fn tier_counters(&self, named: &NamedMethod) -> Option<TierCounters> {
        let Core { runtime, engine } = self.core.as_deref()?;
        let method = named.find(runtime)?;
        let (standing, classes) = (engine.standing(runtime, method), &runtime.classes);
        let decode = |code| classfile::decode(code, &classes.method_file(method).pool).ok();
        let instructions = classes.code(method).and_then(decode).unwrap_or_default();
        let has_loop = instructions.iter().any(|it| it.op.targets().any(|target| target <= it.bci));
        let refusal = self.refusal(runtime, method, named, standing);
        let loop_refusal = self.loop_refusal(runtime, method, named).filter(|_| has_loop && refusal.is_none());
        let is_profiled = runtime.profiles.is_profiled(method);
        let profiled = instructions.iter().filter(|_| is_profiled);
        Some(TierCounters {
            source_file: classes.method_file(method).source_file().map(str::to_owned),
            compile: engine.compiled_entry(runtime, method).map(|(id, _)| id),
            calls: classes.invocations(&runtime.heap, method),
            calls_due: refusal.is_none().then_some(standing.calls_due),
            back_edges: standing.back_edges,
            back_edges_due: (has_loop && refusal.is_none() && loop_refusal.is_none())
                .then_some(standing.back_edges_due),
            refusal,
            loop_refusal,
            discarded: standing.discarded,
            is_profiled,
            sites: profiled.filter_map(|instruction| site(runtime, method, instruction)).collect(),
        })
    }

    fn refusal(&self, runtime: &Runtime, method: MethodId, named: &NamedMethod, standing: Standing) -> Option<String> {
        if !self.options().compile {
            Some("the settings turn the compiler off".into())
        } else if natives::table().is_leaf(runtime, method) {
            Some("the VM has a routine of its own for it".into())
        } else if let Some(refusal) = compiler::foreseen_refusal(runtime, self.options(), method) {
            Some(refusal.to_string())
        } else if !standing.is_refused {
            None
        } else if standing.discarded >= self.options().recompilation_cutoff {
            Some("its code has been discarded too often (PerMethodRecompilationCutoff)".into())
        } else {
            Some(self.recorded_refusal(named, false).unwrap_or_else(|| "the compiler has given up on it".into()))
        }
    }

    fn loop_refusal(&self, runtime: &Runtime, method: MethodId, named: &NamedMethod) -> Option<String> {
        if !self.options().use_osr {
            Some("-XX:-UseOnStackReplacement turns OSR off".into())
        } else if runtime.classes.pragmas(method).contains(Pragmas::NO_YIELDPOINTS) {
            Some("a pragma leaves its loops without yieldpoints".into())
        } else {
            self.recorded_refusal(named, true)
        }
    }

    fn recorded_refusal(&self, named: &NamedMethod, of_loop: bool) -> Option<String> {
        self.events().iter().find_map(|event| match &event.body {
            EventBody::NotCompiled(it) if it.osr_bci.is_some() == of_loop => {
                let is_it = it.method == named.method && it.descriptor == named.descriptor;
                (is_it && it.loader_id == named.loader_id).then(|| it.reason.clone())
            }
            _ => None,
        })
    }
}

fn site(runtime: &Runtime, method: MethodId, instruction: &Instruction) -> Option<ProfiledSite> {
    let (Runtime { classes, profiles, heap, .. }, bci) = (runtime, instruction.bci);
    let outcome = |label: String, count| ProfiledOutcome { label, loader_id: None, count };
    let (what, outcomes) = match &instruction.op {
        Op::Switch(switch) => {
            let labels = switch.cases.iter().map(|(key, _)| format!("case {key}")).chain(["default".into()]);
            let counted =
                labels.enumerate().map(|(case, it)| outcome(it, profiles.switch_count(heap, method, bci, case)));
            ("switch".into(), counted.filter(|it| it.count > 0).collect())
        }
        &Op::Invoke(InvokeKind::Virtual | InvokeKind::Interface, index) => {
            let profile = profiles.types(heap, method, bci);
            let named = profile.classes.iter().map(|&(class, count)| ProfiledOutcome {
                loader_id: Some(classes[class].loader.raw()),
                ..outcome(classes.class_name(class), count)
            });
            let rest = [outcome("other classes".into(), profile.others), outcome("null".into(), profile.nulls)];
            let what = format!("receivers of {}", classes.method_file(method).pool.member(index).name);
            (what, named.chain(rest).filter(|it| it.count > 0).collect())
        }
        op => {
            let (target, profile) = (op.conditional_target()?, profiles.branch(heap, method, bci));
            let place = |to| match classes.line_at(method, to) {
                Some(line) if classes.line_at(method, bci) != Some(line) => format!("line {line}"),
                _ => format!("bytecode {to}"),
            };
            let taken = outcome(format!("jumps to {}", place(target)), profile.taken);
            let not_taken = outcome(format!("goes on to {}", place(instruction.next)), profile.not_taken);
            ("branch".into(), vec![taken, not_taken])
        }
    };
    Some(ProfiledSite { bci, line: classes.line_at(method, bci), what, outcomes })
}

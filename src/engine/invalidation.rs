//! The assumptions of compiled code, and what happens when one is broken.
//!
//! Code that assumes that a method has no override contains no test for it. So when a class arrives that does override
//! it, the code is discarded, and each frame that is running it is *marked*. Nothing more happens to such a frame until
//! control comes back to it, which for a frame deep in the stack may be much later.

use super::code::{Place, marked};
use super::{CodeId, Engine, Machine};
use crate::compiler::Assumption;
use crate::events::{EventBody, InvalidateEvent};
use crate::runtime::{ClassId, MethodId, Runtime, ThreadId};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Watch {
    /// How much of the runtime's past has been checked.
    classes: usize,
    retargetings: u32,
    /// By the class whose subtypes are assumed to agree: the code, the declared method and its one target.
    #[serde(skip)]
    unique_targets: FxHashMap<ClassId, Vec<(CodeId, MethodId, MethodId)>>,
    #[serde(skip)]
    call_sites: Vec<CodeId>,
}

impl Watch {
    pub fn catch_up(&mut self, runtime: &Runtime) {
        (self.classes, self.retargetings) = (runtime.classes.len(), runtime.handles.retargetings());
    }

    pub fn add(&mut self, code: CodeId, assumptions: &[Assumption]) {
        for &assumption in assumptions {
            match assumption {
                Assumption::UniqueTarget { class, declared, target } => {
                    self.unique_targets.entry(class).or_default().push((code, declared, target));
                }
                Assumption::CallSiteTargets => self.call_sites.push(code),
            }
        }
    }
}

impl Engine {
    /// Marks those of a thread's compiled frames whose code is chosen, and answers how many that is.
    pub(super) fn mark_frames(&mut self, thread: ThreadId, chosen: impl Fn(CodeId) -> bool) -> u32 {
        let Some(mut walk) = self.walk(thread) else { return 0 };
        let mut frames = Vec::new();
        while let Some(place) = walk.next() {
            if matches!(place, Place::Compiled { code, marked: false, .. } if chosen(code)) {
                frames.push(walk.frame.return_slot());
            }
        }
        let Some(stack) = self.stack_mut(thread) else { return 0 };
        frames.iter().for_each(|slot| slot.redirect(stack, marked(slot.pc)));
        frames.len() as u32
    }
}

impl Machine<'_> {
    /// Checks the assumptions against whatever has changed. This comes before any compiled code goes on.
    #[inline]
    pub(super) fn notice_changes(&mut self) {
        let watch = &self.engine.watch;
        if watch.classes != self.runtime.classes.len() || watch.retargetings != self.runtime.handles.retargetings() {
            self.check_assumptions();
        }
    }

    #[cold]
    fn check_assumptions(&mut self) {
        let watch = &mut self.engine.watch;
        let (arrivals, retargeted) =
            (watch.classes..self.runtime.classes.len(), watch.retargetings != self.runtime.handles.retargetings());
        watch.catch_up(self.runtime);
        if retargeted {
            for code in std::mem::take(&mut watch.call_sites) {
                self.break_code(code, "A mutable call site was given a new target.".into(), None);
            }
        }
        for class in arrivals.map(ClassId::new) {
            for (code, declared, target) in self.assumptions_broken_by(class) {
                let runtime = &*self.runtime;
                let (called, reached) = (runtime.classes.method_name(declared), runtime.classes.method_name(target));
                let assumed = if declared == target {
                    format!("nothing overrides {called}")
                } else {
                    format!("every call of {called} reaches {reached}")
                };
                let why = format!(
                    "The code assumed that {assumed}, and then {} was loaded.",
                    runtime.classes.class_name(class)
                );
                self.break_code(code, why, Some(class));
            }
        }
    }

    fn assumptions_broken_by(&mut self, arrival: ClassId) -> Vec<(CodeId, MethodId, MethodId)> {
        let (runtime, classes) = (&*self.runtime, &self.runtime.classes);
        let superclasses = std::iter::successors(classes[arrival].superclass, |&class| classes[class].superclass);
        let mut broken = Vec::new();
        for class in superclasses.chain(classes[arrival].all_interfaces.iter().copied()) {
            let Some(watched) = self.engine.watch.unique_targets.get_mut(&class) else { continue };
            broken.extend(watched.extract_if(.., |&mut (_, declared, target)| {
                runtime.breaks_unique_target(arrival, class, declared, target)
            }));
        }
        broken
    }

    fn break_code(&mut self, code: CodeId, why: String, class: Option<ClassId>) {
        if self.engine.code.get(code).is_none_or(|installed| installed.broken.is_some()) {
            return;
        }
        self.engine.code[code].broken = Some(why.clone());
        let threads = self.engine.threads.indices();
        let marked_frames = threads.map(|thread| self.engine.mark_frames(thread, |other| other == code)).sum();
        let was_valid = self.discard(code, false);
        if was_valid || marked_frames > 0 {
            self.report_invalidation(code, "marked for deoptimization", why, class, marked_frames);
        }
    }

    /// Keeps code from being entered again. The answer is false if that had been done before.
    pub(super) fn discard(&mut self, code: CodeId, profile_again: bool) -> bool {
        if !self.engine.code.discard(code) {
            return false;
        }
        let installed = &self.engine.code[code];
        let method = installed.compilation.method;
        match installed.compilation.osr_bci {
            Some(bci) => drop(self.engine.tiers.loops.remove(&(method, bci))),
            None => self.set_code(method, None),
        }
        self.back_off(method, profile_again);
        true
    }

    pub(super) fn report_invalidation(
        &mut self,
        code: CodeId,
        reason: &str,
        explanation: String,
        class: Option<ClassId>,
        marked_frames: u32,
    ) {
        let compilation = &self.engine.code[code].compilation;
        self.runtime.record(|runtime| {
            let (descriptor, loader_id) = runtime.classes.method_identity(compilation.method);
            EventBody::Invalidate(InvalidateEvent {
                compile: compilation.id,
                method: runtime.classes.method_name(compilation.method),
                descriptor,
                loader_id,
                osr_bci: compilation.osr_bci,
                bytes: compilation.event.bytes,
                jdk: runtime.classes.holder(compilation.method).is_jdk(),
                reason: reason.into(),
                explanation,
                class: class.map(|class| runtime.classes.class_name(class)),
                class_loader_id: class.map(|class| runtime.classes[class].loader.raw()),
                marked_frames,
            })
        });
    }
}

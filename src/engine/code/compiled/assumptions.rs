//! What compiled code has assumed, filed so that a new class is checked against only the assumptions that it can break.

use super::installed::CodeId;
use crate::compiler::Assumption;
use crate::runtime::{ClassId, MethodId, Runtime};
use rustc_hash::FxHashMap;

/// How an assumption has been broken.
#[derive(Clone, Copy)]
pub enum Breach {
    /// `arrival` has been loaded, and on it a call of `declared` does not reach `target`.
    Overridden {
        arrival: ClassId,
        declared: MethodId,
        target: MethodId,
    },
    CallSiteRetargeted,
}

#[derive(Clone, Default)]
pub(super) struct Assumptions {
    /// How much of the runtime's past has been checked.
    classes: usize,
    retargetings: u32,
    /// By the class whose subtypes are assumed to agree: the code, the declared method and its one target.
    unique_targets: FxHashMap<ClassId, Vec<(CodeId, MethodId, MethodId)>>,
    call_sites: Vec<CodeId>,
}

impl Assumptions {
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

    #[inline]
    pub fn are_checked(&self, runtime: &Runtime) -> bool {
        self.classes == runtime.classes.len() && self.retargetings == runtime.handles.retargetings()
    }

    /// Removes and returns the assumptions that have been broken since the last check.
    pub fn take_broken(&mut self, runtime: &Runtime) -> Vec<(CodeId, Breach)> {
        let mut broken = Vec::new();
        if self.retargetings != runtime.handles.retargetings() {
            broken.extend(self.call_sites.drain(..).map(|code| (code, Breach::CallSiteRetargeted)));
        }
        if !self.unique_targets.is_empty() {
            for arrival in (self.classes..runtime.classes.len()).map(ClassId::new) {
                self.take_broken_by(arrival, runtime, &mut broken);
            }
        }
        (self.classes, self.retargetings) = (runtime.classes.len(), runtime.handles.retargetings());
        broken
    }

    fn take_broken_by(&mut self, arrival: ClassId, runtime: &Runtime, broken: &mut Vec<(CodeId, Breach)>) {
        let classes = &runtime.classes;
        let superclasses = std::iter::successors(classes[arrival].superclass, |&class| classes[class].superclass);
        for class in superclasses.chain(classes[arrival].all_interfaces.iter().copied()) {
            let Some(watched) = self.unique_targets.get_mut(&class) else { continue };
            let is_broken =
                |&mut (_, declared, target): &mut _| runtime.breaks_unique_target(arrival, class, declared, target);
            for (code, declared, target) in watched.extract_if(.., is_broken) {
                broken.push((code, Breach::Overridden { arrival, declared, target }));
            }
        }
    }
}

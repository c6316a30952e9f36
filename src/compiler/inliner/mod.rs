//! Deciding which calls to replace with the callee's body.
//!
//! Three things are considered, in this order. First, what is *possible*: the callee must have bytecode that can be compiled.
//! Then what has been *ordered*, by a pragma or a `CompileCommand`. Only then is a [`Policy`] asked what is *wise*.

mod estimate;
mod hotspot;
mod jikes;
mod machine_code;
mod policy;
mod question;
mod record;
mod rules;

pub use hotspot::HotSpot;
pub use jikes::Jikes;
pub use machine_code::machine_code_bytes;
pub use policy::{Argument, CallSite, Policy, Protection};

use super::Assumption;
use super::bodies::{Bodies, Body};
use super::ir::Origin;
use super::knowledge::Knowledge;
use crate::events::InlineEvent;
use crate::events::decision::{Decision, Inlined, NotInlined};
use crate::runtime::profile::TypeProfile;
use crate::runtime::{ClassId, MethodId};
use std::cell::OnceCell;
use std::rc::Rc;

/// How the builder knows which method a call reaches.
#[derive(Clone, Copy)]
pub(super) enum Certainty {
    Static,
    ExactType,
    ConstantHandle,
    Assumed(Assumption),
    /// The receiver is tested for this class, which the profile saw so many times.
    Guarded(ClassId, u32),
    Unknown,
}

/// A call, and what the profile says about it.
pub(super) struct Call<'c> {
    pub origin: Origin,
    pub depth: u32,
    pub opcode: u8,
    pub count: u32,
    pub caller_count: u32,
    /// Whether the caller has run often enough for its profile to be trusted.
    pub mature: bool,
    pub receivers: &'c TypeProfile,
    pub certainty: Certainty,
}

/// How far the compilation has come when it meets a call.
pub(super) struct Situation {
    /// The compiled method, and then each that is being inlined.
    pub chain: Vec<MethodId>,
    pub arguments: Vec<Argument>,
    pub graph_size: usize,
    /// What [`Inliner::weighed_bytes`] was when the parsing of the caller began.
    pub weighed_before_caller: u32,
}

/// Makes and records the decisions of one compilation.
pub(super) struct Inliner<'a> {
    known: Knowledge<'a>,
    policy: &'a dyn Policy,
    replaced: &'a dyn Fn(MethodId) -> bool,
    /// The compilation's id, if its decisions are to be described.
    describing: Option<u32>,
    /// How many calls the whole program has been seen to make, once a policy has wanted to know.
    all_calls: OnceCell<u64>,
    /// The call that each decision was about.
    pub sites: Vec<Origin>,
    pub inlined: Vec<MethodId>,
    pub inlined_bytes: u32,
    /// The same without what the library forces, as C2 counts it.
    pub weighed_bytes: u32,
    pub decisions: Vec<InlineEvent>,
}

impl<'a> Inliner<'a> {
    pub fn new(
        known: Knowledge<'a>,
        policy: &'a dyn Policy,
        replaced: &'a dyn Fn(MethodId) -> bool,
        describing: Option<u32>,
    ) -> Self {
        Self {
            known,
            policy,
            replaced,
            describing,
            sites: Vec::new(),
            all_calls: OnceCell::new(),
            inlined: Vec::new(),
            inlined_bytes: 0,
            weighed_bytes: 0,
            decisions: Vec::new(),
        }
    }

    /// Forgets an attempt that was given up.
    pub fn start(&mut self) {
        *self = Self::new(self.known, self.policy, self.replaced, self.describing);
    }

    /// Whether targets are to be chosen in just the way that C2 chooses them.
    pub fn follows_c2(&self) -> bool {
        self.policy.follows_c2()
    }

    /// What is to become of a call. Nothing is noted, so this may be asked ahead of [`Self::decide`].
    pub fn consider(&self, call: &Call, callee: MethodId, situation: &Situation, bodies: &mut Bodies) -> Decision {
        let mut site = || self.site(call, callee, situation, bodies);
        match self.settled(callee, situation) {
            // The library's own orders are too many to ask about, and its method handles depend on them.
            Some(Decision::Inline(order)) if !matches!(order, Inlined::ForceInlineAnnotation | Inlined::VmRoutine) => {
                self.policy.overrules(&order, &site()).map_or(Decision::Inline(order), Decision::Keep)
            }
            Some(decision) => decision,
            None => self.policy.decide(&site()),
        }
    }

    /// The decision, and the body to parse if it is to inline.
    pub fn decide(
        &mut self,
        call: &Call,
        callee: MethodId,
        situation: &Situation,
        bodies: &mut Bodies,
    ) -> (Decision, Option<Rc<Body>>) {
        let decision = self.consider(call, callee, situation, bodies);
        if let Decision::Keep(_) | Decision::Inline(Inlined::VmRoutine) = decision {
            return (decision, None);
        }
        match bodies.of(callee) {
            Ok(body) => {
                self.inlined.push(callee);
                self.inlined_bytes += self.known.bytecode_size(callee);
                self.weighed_bytes += self.weight(callee);
                (decision, Some(body))
            }
            Err(refusal) => (Decision::Keep(NotInlined::NotCompilable { cause: refusal.to_string() }), None),
        }
    }
}

impl Situation {
    fn recursion(&self, callee: MethodId) -> u32 {
        self.chain.iter().filter(|&&method| method == callee).count() as u32
    }
}

//! Deciding which calls to replace with the callee's body.
//!
//! Three things are considered, in this order. First, what is *possible*: the callee must have bytecode that can be compiled.
//! Then what has been *ordered*, by a pragma or a `CompileCommand`. Only then is a [`Policy`] asked what is *wise*.

mod estimate;
mod hotspot;
mod jikes;
mod policy;
mod record;
mod rules;

pub use hotspot::HotSpot;
pub use jikes::Jikes;
pub use policy::{Argument, CallSite, Policy, Protection};

use super::Assumption;
use super::bodies::{Bodies, Body};
use super::ir::Origin;
use super::knowledge::Knowledge;
use crate::events::InlineEvent;
use crate::events::decision::{Decision, NotInlined};
use crate::runtime::profile::TypeProfile;
use crate::runtime::{ClassId, MethodId, Pragmas};
use std::rc::Rc;

const INVOKEINTERFACE: u8 = 0xb9;
/// A caller that has run fewer times than this says too little about a call that it has not made.
const TELLING_INVOCATIONS: u32 = 10;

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
    pub receivers: &'c TypeProfile,
    pub certainty: Certainty,
}

/// How far the compilation has come when it meets a call.
pub(super) struct Situation<'s> {
    /// The compiled method, and then each that is being inlined.
    pub chain: &'s [MethodId],
    pub arguments: Vec<Argument>,
    pub graph_size: usize,
}

/// Makes and records the decisions of one compilation.
pub(super) struct Inliner<'a> {
    known: Knowledge<'a>,
    policy: &'a dyn Policy,
    replaced: &'a dyn Fn(MethodId) -> bool,
    /// The compilation's id, if its decisions are to be described.
    describing: Option<u32>,
    total_count: u32,
    /// The call that each decision was about.
    pub sites: Vec<Origin>,
    pub inlined: Vec<MethodId>,
    pub inlined_bytes: u32,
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
            total_count: 0,
            inlined: Vec::new(),
            inlined_bytes: 0,
            decisions: Vec::new(),
        }
    }

    /// Forgets an attempt that was given up.
    pub fn start(&mut self) {
        *self = Self::new(self.known, self.policy, self.replaced, self.describing);
    }

    /// The decision, and the body to parse if it is to inline.
    pub fn decide(
        &mut self,
        call: &Call,
        callee: MethodId,
        situation: Situation,
        bodies: &mut Bodies,
    ) -> (Decision, Option<Rc<Body>>) {
        self.total_count = self.total_count.saturating_add(call.count);
        let ruling =
            self.forbidden(callee, &situation).map(Decision::Keep).or_else(|| self.ordered(callee, &situation));
        let decision = ruling.unwrap_or_else(|| self.policy.decide(&self.site(call, callee, situation, bodies)));
        if let Decision::Keep(_) = decision {
            return (decision, None);
        }
        match bodies.of(callee) {
            Ok(body) => {
                self.inlined.push(callee);
                self.inlined_bytes += self.known.bytecode_size(callee);
                (decision, Some(body))
            }
            Err(refusal) => (Decision::Keep(NotInlined::NotCompilable { cause: refusal.to_string() }), None),
        }
    }

    /// The question for the policy.
    fn site(&self, call: &Call, callee: MethodId, situation: Situation, bodies: &mut Bodies) -> CallSite {
        let (known, chain) = (self.known, situation.chain);
        let is_plumbing =
            |method: MethodId| known.classes.pragmas(method).intersects(Pragmas::LAMBDA_FORM | Pragmas::FORCE_INLINE);
        let (protection, count) = match call.certainty {
            Certainty::Assumed(_) => (Protection::Assumption, call.count),
            Certainty::Guarded(_, seen) => (Protection::Guard, seen),
            _ => (Protection::None, call.count),
        };
        let constructor = known.classes.method_info(callee).is_constructor();
        let mut site = CallSite {
            bci: call.origin.bci,
            depth: 1 + chain[1..].iter().filter(|&&method| !is_plumbing(method)).count() as u32,
            recursion: situation.recursion(callee),
            callee_bytes: known.bytecode_size(callee),
            callee_compiled_bytes: 4 * known.classes.method(callee).compiled_size,
            // aload_0, getfield, and a return
            accessor: known
                .classes
                .code(callee)
                .is_some_and(|code| matches!(code.bytes[..], [0x2a, 0xb4, _, _, 0xac..=0xb0])),
            constructor,
            throwable_constructor: constructor
                && known.is_subtype(known.classes.method(callee).class, known.known.throwable),
            interface_call: call.opcode == INVOKEINTERFACE,
            inlined_bytes: self.inlined_bytes,
            count,
            site_count: call.count,
            caller_count: call.caller_count,
            total_count: self.total_count,
            profiled: call.count > 0 || call.caller_count >= TELLING_INVOCATIONS,
            share: if call.count == 0 { 1.0 } else { (f64::from(count) / f64::from(call.count)).min(1.0) },
            protection,
            arguments: situation.arguments,
            ..CallSite::default()
        };
        if self.policy.reads_details() {
            let mut size =
                |method| bodies.of(method).map_or(u32::from(u16::MAX), |body| estimate::size(known, method, &body));
            (site.callee_estimate, site.root_estimate) = (size(callee), size(chain[0]));
            (site.caller, site.callee) =
                (known.classes.method_name(call.origin.method), known.classes.method_name(callee));
        }
        site
    }
}

impl Situation<'_> {
    fn recursion(&self, callee: MethodId) -> u32 {
        self.chain.iter().filter(|&&method| method == callee).count() as u32
    }
}

//! Finding out which method a call reaches.
//!
//! From the cheapest case to the dearest: the call is static; the receiver's class is known; no loaded class has
//! another target (an assumption); the profile has seen one or two classes (a guard); or it is dispatched at run time.
//! For an interface the profile comes before the assumption, as in C2.

use super::instructions::Operands;
use super::{Builder, EarlyExit, Parsed};
use crate::classfile::{CpIndex, Instruction, InvokeKind, Kind};
use crate::compiler::Assumption;
use crate::compiler::inliner::Certainty;
use crate::compiler::ir::{Callee, Protections, ValueId};
use crate::events::decision::{Decision, NotInlined, Share, UnknownTarget};
use crate::events::{TrapAction, TrapReason};
use crate::runtime::profile::TypeProfile;
use crate::runtime::{ClassId, HandleIntrinsic, Linkage, MethodId};

/// A call instruction, as far as it has been understood.
#[derive(Clone)]
pub(super) struct Invocation {
    pub opcode: u8,
    pub result: Option<Kind>,
    /// What the callee gets, which at a method handle's call is not what the caller pushed.
    pub arguments: Operands,
    /// The class that the instruction names.
    named: Option<ClassId>,
    pub receivers: TypeProfile,
}

type Returned = Parsed<Option<ValueId>>;

impl Builder<'_, '_> {
    pub(super) fn invoke(
        &mut self,
        instruction: &Instruction,
        kind: InvokeKind,
        index: CpIndex,
        arguments: &[ValueId],
    ) -> Returned {
        let (known, method, bci) = (self.known, self.scope.method, self.scope.bci);
        let linkage = self.require(known.resolved_call(method, bci, kind, index))?;
        let mut call = Invocation {
            opcode: instruction.opcode,
            result: instruction.pushes,
            arguments: arguments.into(),
            named: None,
            receivers: TypeProfile::default(),
        };
        match linkage {
            Linkage::Direct(target) if kind == InvokeKind::Static => {
                self.require_initialized(known.classes.method(target).class)?
            }
            Linkage::Virtual { .. } | Linkage::Interface { .. } => {
                let holder = known.classes.method(method).class;
                call.named = known.resolved_class(holder, known.classes.file(holder).pool.member(index).class_index);
                call.receivers = known.profiles.types(&known.heap, method, bci);
            }
            _ => {}
        }
        if kind.has_receiver() {
            self.null_check(arguments[0])?;
        }
        self.follow(call, linkage, Certainty::Static)
    }

    fn follow(&mut self, mut call: Invocation, linkage: Linkage, certainty: Certainty) -> Returned {
        match linkage {
            Linkage::Direct(target) => self.call_target(&call, target, certainty),
            Linkage::Adapter { method, appendix } => {
                call.arguments.extend(appendix.map(|cell| self.object(self.known.heap.root(cell))));
                self.call_target(&call, method, certainty)
            }
            Linkage::Virtual { method, .. } | Linkage::Interface { method, .. } => {
                self.call_virtual(&call, linkage, method)
            }
            Linkage::Handle(intrinsic) => self.call_handle(call, intrinsic),
        }
    }

    /// `invokeBasic` and the `linkTo` methods find their target in an argument, which must be a constant to be of use.
    fn call_handle(&mut self, mut call: Invocation, intrinsic: HandleIntrinsic) -> Returned {
        let (known, basic) = (self.known, intrinsic == HandleIntrinsic::InvokeBasic);
        let key = if basic { call.arguments.first() } else { call.arguments.last() };
        let key = key.and_then(|&key| self.graph.as_object(key));
        let target = key.and_then(|key| if basic { known.form_entry(key) } else { known.member_target(key) });
        let has_receiver = !basic && intrinsic != HandleIntrinsic::LinkToStatic;
        let usable = |&target: &MethodId| {
            // A native of this package may be a linker itself, so the call is left to be dispatched at run time.
            let may_be_linker = known.classes.method(target).flags.is_native()
                && known.classes.holder(target).package() == "java/lang/invoke";
            if may_be_linker {
                false
            } else if has_receiver {
                !self.has_trapped(TrapReason::NullCheck)
            } else {
                self.is_initialized(known.classes.method(target).class)
            }
        };
        let Some(target) = target.filter(usable) else {
            let reason = if basic { NotInlined::HandleNotConstant } else { NotInlined::MemberNameNotConstant };
            let described = self.describe(&call, Certainty::Unknown);
            self.inliner.report_linker(&described, &self.scope.plan.body, Decision::Keep(reason));
            return self.emit_call(&call, Callee::Dispatch(Linkage::Handle(intrinsic)), None);
        };
        if !basic {
            call.arguments.pop();
        }
        if has_receiver {
            self.null_check(call.arguments[0])?;
        }
        let dispatches = matches!(intrinsic, HandleIntrinsic::LinkToVirtual | HandleIntrinsic::LinkToInterface);
        self.follow(
            call,
            if dispatches { known.classes.linkage_of(target) } else { Linkage::Direct(target) },
            Certainty::ConstantHandle,
        )
    }

    fn call_virtual(&mut self, call: &Invocation, linkage: Linkage, declared: MethodId) -> Returned {
        let (known, receiver) = (self.known, call.arguments[0]);
        let named = call.named.unwrap_or(known.classes.method(declared).class);
        let target_in = |class| {
            known
                .is_subtype(class, named)
                .then(|| known.classes.select(&known.heap, class, declared))
                .filter(|&target| !known.classes.method(target).flags.is_abstract())
        };
        if let Some(target) = self.facts(receiver).exact_class().and_then(target_in) {
            return self.call_target(call, target, Certainty::ExactType);
        }
        let class = self.facts(receiver).class.filter(|&class| known.is_subtype(class, named)).unwrap_or(named);
        let on_interface = known.classes[class].is_interface();
        if !on_interface && let Some(target) = self.unique_target(class, declared) {
            return self.call_on_assumption(call, class, declared, target);
        }
        let profile = &call.receivers;
        let possible = profile.classes.iter().filter(|row| row.1 > 0 && self.may_speculate_on(receiver, row.0));
        let mut expected: Vec<_> =
            possible.filter_map(|&(class, count)| Some((class, target_in(class)?, count))).collect();
        let major = u64::from(profile.count) * u64::from(known.options.type_profile_major_receiver_percent);
        let is_major = |count: u32| u64::from(count) * 100 >= major;
        let mut few = profile.others == 0 && (expected.len() < 2 || known.options.use_bimorphic_inlining);
        // A guard that leads to a call gains too little, if its class is rare.
        if let [(.., most), (class, target, count)] = expected[..]
            && few
            && is_major(most)
            && self.inliner.follows_c2()
            && let Some(refusal) = self.refusal(call, target, Certainty::Guarded(class, count))
        {
            self.inliner.report(&self.describe(call, Certainty::Unknown), target, refusal);
            few = false;
        }
        if !few {
            expected.retain(|&(.., count)| is_major(count));
        }
        // The verifier does not check interfaces, so even their only implementor needs a test. A guard is no dearer.
        if on_interface
            && expected.is_empty()
            && let Some(target) = self.unique_target(class, declared)
        {
            return self.call_on_assumption(call, class, declared, target);
        }
        let reason =
            if expected.len() == 2 { TrapReason::BimorphicOrOptimizedTypeCheck } else { TrapReason::ClassCheck };
        let trap = (few && !expected.is_empty() && !self.has_trapped(reason)).then_some(reason);
        self.call_by_class(call, &expected, trap, |builder| {
            let cause =
                if expected.is_empty() { builder.why_no_guard(profile, few) } else { UnknownTarget::OtherReceivers };
            let described = builder.describe(call, Certainty::Unknown);
            builder.inliner.report(&described, declared, Decision::Keep(NotInlined::Virtual(cause)));
            builder.emit_call(call, Callee::Dispatch(linkage), Some(declared))
        })
    }

    /// Why the profile gave no class to test for. With `few`, every class that it saw would have been tested for.
    fn why_no_guard(&self, profile: &TypeProfile, few: bool) -> UnknownTarget {
        let options = self.known.options;
        let Some(&(_, most)) = profile.classes.first().filter(|_| options.use_type_profile) else {
            return UnknownTarget::NoProfile;
        };
        if !self.scope.mature {
            return UnknownTarget::YoungProfile;
        }
        let least = f64::from(options.type_profile_major_receiver_percent) / 100.0;
        if few || f64::from(most) >= least * f64::from(profile.count) {
            return UnknownTarget::ImpossibleProfile;
        }
        let share = Share { count: most, total: profile.count, least };
        match profile.others {
            0 => UnknownTarget::BimorphicOff(share),
            others => UnknownTarget::Megamorphic { others, share },
        }
    }

    /// Class hierarchy analysis: the one method that the call reaches among the classes loaded so far.
    fn unique_target(&self, class: ClassId, declared: MethodId) -> Option<MethodId> {
        let known = self.known;
        // The library's interfaces gain an implementor with every lambda, so an assumption about one would not last.
        let risky = known.classes[class].is_interface()
            && (known.classes[class].is_jdk()
                || self.has_trapped(TrapReason::ClassCheck)
                || self.inliner.follows_c2() && !known.classes.has_one_implementor(class));
        if risky || !known.options.use_cha || known.classes[class].is_array() {
            return None;
        }
        known.classes.unique_target(&known.heap, class, declared)
    }

    fn call_on_assumption(
        &mut self,
        call: &Invocation,
        class: ClassId,
        declared: MethodId,
        target: MethodId,
    ) -> Returned {
        let (known, receiver) = (self.known, call.arguments[0]);
        let holder = known.classes.method(target).class;
        let mut cast = Protections::default();
        if known.classes[class].is_interface() {
            let test = self.instance_test(receiver, if known.is_subtype(holder, class) { holder } else { class }, true);
            cast = self.guard(test, TrapReason::ClassCheck, TrapAction::MakeNotEntrant)?;
        }
        self.learn_class(receiver, holder, &cast);
        let assumption = Assumption::UniqueTarget { class, declared, target };
        self.assume(assumption);
        self.call_target(call, target, Certainty::Assumed(assumption))
    }

    /// Tests for each expected class in turn. Other receivers meet the trap if there is one, or go to `otherwise`.
    fn call_by_class(
        &mut self,
        call: &Invocation,
        expected: &[(ClassId, MethodId, u32)],
        trap: Option<TrapReason>,
        otherwise: impl FnOnce(&mut Self) -> Returned,
    ) -> Returned {
        let frame = self.here.frame.clone();
        let mut returns = Vec::new();
        let mut finish = |builder: &mut Self, returned: Returned| {
            returns.push(builder.take_path_with(returned?));
            Ok::<_, EarlyExit>(())
        };
        for (index, &(class, target, count)) in expected.iter().enumerate() {
            let test = self.exact_test(call.arguments[0], class);
            let certainty = Certainty::Guarded(class, count);
            if let Some(reason) = trap.filter(|_| index + 1 == expected.len()) {
                let guarded = self.guard(test, reason, TrapAction::MaybeRecompile);
                let returned = guarded.and_then(|_| self.call_target(call, target, certainty));
                super::path_may_end(finish(self, returned))?;
            } else {
                let others = self.fork(test);
                let returned = self.call_target(call, target, certainty);
                super::path_may_end(finish(self, returned))?;
                self.here = others;
            }
        }
        if trap.is_none() {
            let returned = otherwise(self);
            super::path_may_end(finish(self, returned))?;
        }
        self.merge(returns)?;
        Ok(std::mem::replace(&mut self.here.frame, frame).operands[0])
    }

    /// Appends the call itself.
    pub(super) fn emit_call(&mut self, call: &Invocation, callee: Callee, declared: Option<MethodId>) -> Returned {
        let value = self.call(callee, &call.arguments, call.result)?;
        self.graph.nodes[value].facts = declared.map(|method| self.known.result_facts(method)).unwrap_or_default();
        Ok(call.result.map(|_| value))
    }
}

//! Parsing a callee's body in the place of a call.

use super::calls::Invocation;
use super::plan::Plan;
use super::{Builder, Parsed, Scope};
use crate::classfile::Kind;
use crate::compiler::bodies::Body;
use crate::compiler::inliner::{Argument, Call, Certainty, Situation};
use crate::compiler::ir::{Callee, Constant, Graph, Operation, ResumeMode, ValueId};
use crate::events::decision::{Decision, Inlined};
use crate::runtime::{MethodId, Pragmas};
use std::rc::Rc;

impl Builder<'_, '_> {
    /// Calls a known method, in whichever way is best.
    pub(super) fn call_target(
        &mut self,
        call: &Invocation,
        target: MethodId,
        certainty: Certainty,
    ) -> Parsed<Option<ValueId>> {
        let described = self.describe(call, certainty);
        if self.inliner.allows_intrinsic(target)
            && let Some(result) = self.intrinsic(target, &call.arguments)?
        {
            self.inliner.report(&described, target, Decision::Inline(Inlined::Intrinsic));
            return Ok(call.result.map(|_| result));
        }
        if self.known.classes.pragmas(target).contains(Pragmas::PURE)
            && let Some(result) = self.run_pure(target, &call.arguments)
        {
            self.inliner.report(&described, target, Decision::Inline(Inlined::Pure));
            return Ok(Some(result));
        }
        let situation = self.situation(call);
        let (decision, body) = self.inliner.decide(&described, target, &situation, self.bodies);
        let site = self.inliner.report(&described, target, decision);
        match body {
            Some(body) => self.inline(call, target, body, site, (described.count, described.caller_count)),
            None => self.emit_call(call, Callee::Direct(target), Some(target)),
        }
    }

    /// Why a call of this target would stay a call, if it would.
    pub(super) fn refusal(&mut self, call: &Invocation, target: MethodId, certainty: Certainty) -> Option<Decision> {
        // The compiler may do these itself.
        if self.known.classes.pragmas(target).intersects(Pragmas::PURE | Pragmas::INTRINSIC_CANDIDATE) {
            return None;
        }
        let decision =
            self.inliner.consider(&self.describe(call, certainty), target, &self.situation(call), self.bodies);
        Some(decision).filter(|it| matches!(it, Decision::Keep(_)))
    }

    fn situation(&self, call: &Invocation) -> Situation {
        Situation {
            chain: self.callers.iter().chain([&self.scope]).map(|scope| scope.method).collect(),
            arguments: call.arguments.iter().map(|&argument| self.classify(argument)).collect(),
            graph_size: self.graph.nodes.len(),
            weighed_before_caller: self.scope.weighed_before,
        }
    }

    pub(super) fn describe<'c>(&self, call: &'c Invocation, certainty: Certainty) -> Call<'c> {
        let (known, origin) = (self.known, self.origin());
        // A lambda form is shared by unrelated handles, so its own counts mean nothing. It borrows its caller's.
        let (count, caller_count) = if known.classes.pragmas(origin.method).contains(Pragmas::LAMBDA_FORM) {
            self.scope.heat
        } else {
            (
                known.profiles.call_count(&known.heap, origin.method, origin.bci),
                known.profiles.profiled_invocations(&known.heap, &known.classes, origin.method),
            )
        };
        let (depth, mature) = (self.callers.len() as u32 + 1, self.scope.mature);
        Call { origin, depth, opcode: call.opcode, count, caller_count, mature, receivers: &call.receivers, certainty }
    }

    fn classify(&self, value: ValueId) -> Argument {
        match (self.graph.as_constant(value), self.facts(value).exact_class()) {
            (Some(Constant::Int(_)), _) => Argument::IntConstant,
            (Some(Constant::Null | Constant::Object(_)), _) => Argument::ObjectConstant,
            (Some(_), _) => Argument::OtherConstant,
            (_, Some(class)) if self.known.classes[class].is_array() => Argument::ExactArray,
            (_, Some(_)) => Argument::ExactObject,
            _ if self.graph.kind(value) != Kind::Reference => Argument::Unknown,
            _ if self.graph.blocks[Graph::ENTRY].parameters.contains(&value) => Argument::Preexisting,
            _ => Argument::Unknown,
        }
    }

    fn inline(
        &mut self,
        call: &Invocation,
        target: MethodId,
        body: Rc<Body>,
        site: u32,
        heat: (u32, u32),
    ) -> Parsed<Option<ValueId>> {
        let mut frame = self.frame_for(&body, &call.arguments);
        if let Some(object) = self.method_lock(target, &call.arguments) {
            // The callee has no frame yet, so a thread that blocks here stands at the call.
            self.stopping(Operation::Lock, &[object], None, ResumeMode::Reexecute);
            frame.monitors.push(object);
        }
        let (caller, protected) = (Some(self.state(self.scope.pops)), self.is_protected());
        let (mature, weighed_before) = (self.known.is_mature(target, &body.flow), self.inliner.weighed_bytes);
        let callee = Scope {
            caller,
            site: Some(site),
            heat,
            mature,
            weighed_before,
            protected,
            ..Scope::new(target, Plan::whole(body))
        };
        self.callers.push(std::mem::replace(&mut self.scope, callee));
        let suspended = std::mem::replace(&mut self.here.frame, frame);
        self.parse_scope()?;
        let caller = self.callers.pop().expect("the caller was pushed above");
        let Scope { returns, throws, expects_throw, .. } = std::mem::replace(&mut self.scope, caller);
        super::path_may_end(self.merge(throws).and_then(|()| {
            let exception = std::mem::replace(&mut self.here.frame, suspended.clone()).top();
            self.throw(exception, expects_throw)
        }))?;
        self.merge(returns)?;
        self.set_exit_origin(None);
        let result = std::mem::replace(&mut self.here.frame, suspended).operands[0];
        Ok(result.filter(|_| call.result.is_some()))
    }
}

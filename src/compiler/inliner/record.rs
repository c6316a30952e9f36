//! Writing each decision down as an event.

use super::{Call, Certainty, Inliner};
use crate::classfile::Op;
use crate::compiler::bodies::Body;
use crate::events::decision::Decision;
use crate::events::{Binding, InlineEvent, ReceiverCount};
use crate::runtime::{ClassId, LoaderId, MethodId};

impl Inliner<'_> {
    /// Records a decision about a call of this method, and returns its number.
    pub fn report(&mut self, call: &Call, callee: MethodId, decision: Decision) -> u32 {
        self.record(call, decision, |inliner, event| {
            let (known, info) = (inliner.known, inliner.known.classes.method_info(callee));
            InlineEvent {
                callee: known.classes.method_name(callee),
                callee_descriptor: info.descriptor.to_string(),
                callee_loader: known.loaders.name(known.classes.holder(callee).loader).into(),
                callee_loader_id: known.classes.holder(callee).loader.raw(),
                callee_jdk: known.classes.holder(callee).is_jdk(),
                callee_source_file: known.source_file(callee),
                callee_bytes: known.bytecode_size(callee),
                callee_synchronized: info.flags.is_synchronized(),
                callee_has_handlers: known.has_handlers(callee),
                callee_native: info.flags.is_native(),
                pragma: known.pragma_facts(callee),
                ..event
            }
        })
    }

    /// The same for a call of a method handle's linker, which is known by the name that the caller gives it.
    pub fn report_linker(&mut self, call: &Call, caller: &Body, decision: Decision) {
        self.record(call, decision, |inliner, event| {
            let known = inliner.known;
            let Some(&Op::Invoke(_, index)) = caller.flow.instruction_at(call.origin.bci).map(|it| &it.op) else {
                return event;
            };
            let member = known.classes.file(known.classes.method(call.origin.method).class).pool.member(index);
            InlineEvent {
                callee: format!("{}::{}", member.class.replace('/', "."), member.name),
                callee_descriptor: member.descriptor.into(),
                callee_loader: known.loaders.name(LoaderId::BOOT).into(),
                callee_loader_id: LoaderId::BOOT.raw(),
                callee_jdk: true,
                callee_native: true,
                ..event
            }
        });
    }

    fn record(
        &mut self,
        call: &Call,
        decision: Decision,
        add_callee: impl FnOnce(&Self, InlineEvent) -> InlineEvent,
    ) -> u32 {
        let (known, site, caller) = (self.known, self.sites.len() as u32, call.origin.method);
        self.sites.push(call.origin);
        let Some(compile) = self.describing else { return site };
        let loader_id = |class: ClassId| known.classes[class].loader.raw();
        let row = |&(class, count): &(_, u32)| ReceiverCount {
            class: known.classes.class_name(class),
            loader_id: loader_id(class),
            count,
        };
        let (caller_descriptor, caller_loader_id) = known.classes.method_identity(caller);
        let event = InlineEvent {
            compile,
            site,
            parent: call.origin.site,
            depth: call.depth,
            caller: known.classes.method_name(caller),
            caller_descriptor,
            caller_loader_id,
            caller_jdk: known.classes.holder(caller).is_jdk(),
            bci: call.origin.bci,
            opcode: call.opcode,
            source_file: known.source_file(caller),
            line: known.classes.line_at(caller, call.origin.bci),
            count: call.count,
            caller_count: call.caller_count,
            receivers: call.receivers.classes.iter().map(row).collect(),
            other_receivers: call.receivers.others,
            binding: match call.certainty {
                Certainty::Static => Binding::Static,
                Certainty::ExactType => Binding::ExactType,
                Certainty::ConstantHandle => Binding::ConstantHandle,
                Certainty::Assumed(assumption) => Binding::Assumption(assumption.describe(&known)),
                Certainty::Guarded(class, _) => Binding::Guard(known.classes.class_name(class)),
                Certainty::Unknown => Binding::Dynamic,
            },
            guard_loader_id: match call.certainty {
                Certainty::Guarded(class, _) => Some(loader_id(class)),
                _ => None,
            },
            ..InlineEvent::of(&decision)
        };
        self.decisions.push(add_callee(self, event));
        site
    }
}

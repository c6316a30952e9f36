//! Discarding compiled code: because a speculation has failed, or because an assumption has been broken.
//!
//! A *speculation* is tested by a guard, so the frame that runs it finds out for itself, and traps. An *assumption*,
//! such as that a method has no override, is tested nowhere. So when a class arrives that breaks it, each frame that is
//! running the code is *marked*. Nothing more happens to such a frame until control comes back to it, which for a frame
//! deep in the stack may be much later.

use super::policy::TierPolicy;
use crate::compiler::ir::Trap;
use crate::engine::code::JavaFrame;
use crate::engine::code::compiled::{Breach, CodeId, Installed};
use crate::engine::executing::Machine;
use crate::events::{EventBody, InvalidateEvent, InvalidationReason, TrapAction};
use crate::runtime::{ClassId, Runtime};

/// Why a compiled frame cannot go on.
#[derive(Clone, Copy)]
pub enum Cause {
    Trap(Trap),
    /// Control has come back to a frame that was marked.
    Marked,
}

impl Cause {
    pub fn explanation(self, installed: &Installed) -> &str {
        match self {
            Cause::Trap(trap) => trap.reason.explanation(),
            Cause::Marked => installed.why_broken().unwrap_or("The frame was marked for deoptimisation on request."),
        }
    }
}

/// Records a trap at `site`, so that the next compilation does not repeat the speculation, and carries out its action.
pub(super) fn learn_from_trap(
    machine: &mut Machine,
    policy: &mut TierPolicy,
    trap: Trap,
    code: CodeId,
    site: JavaFrame,
) {
    let traps = machine.runtime.profiles.record_trap(site.method, site.bci, trap.reason);
    if trap.action == TrapAction::MakeNotCompilable {
        policy.never_compile(machine.code.compiled[code].compilation.method);
    }
    let discards = match trap.action {
        TrapAction::None => false,
        TrapAction::MaybeRecompile => traps >= machine.options.per_bytecode_trap_limit,
        TrapAction::Reinterpret | TrapAction::MakeNotEntrant | TrapAction::MakeNotCompilable => true,
    };
    if discards && machine.code.compiled.discard(code) {
        policy.on_discard(machine, code, trap.action != TrapAction::MakeNotEntrant);
        report(machine, code, InvalidationReason::UncommonTrap, trap.reason.explanation(), None, 0);
    }
}

/// Checks the assumptions against whatever has changed. This comes before any compiled code goes on.
#[inline]
pub fn check_assumptions(machine: &mut Machine, policy: &mut TierPolicy) {
    if !machine.code.compiled.assumptions_are_checked(machine.runtime) {
        for (code, breach) in machine.code.compiled.take_broken_assumptions(machine.runtime) {
            invalidate(machine, policy, code, breach);
        }
    }
}

#[cold]
fn invalidate(machine: &mut Machine, policy: &mut TierPolicy, code: CodeId, breach: Breach) {
    let (why, arrival) = explain(machine.runtime, breach);
    if !machine.code.compiled.set_broken(code, &why) {
        return;
    }
    let threads = machine.threads.ids();
    let marked_frames = threads.map(|thread| machine.threads.mark_frames(machine.code, thread, |it| it == code)).sum();
    let was_valid = machine.code.compiled.discard(code);
    if was_valid {
        policy.on_discard(machine, code, false);
    }
    if was_valid || marked_frames > 0 {
        report(machine, code, InvalidationReason::BrokenAssumption, &why, arrival, marked_frames);
    }
}

/// A sentence, and the class that is to blame.
fn explain(runtime: &Runtime, breach: Breach) -> (String, Option<ClassId>) {
    let Breach::Overridden { arrival, declared, target } = breach else {
        return ("A mutable call site was given a new target.".into(), None);
    };
    let (called, reached) = (runtime.classes.method_name(declared), runtime.classes.method_name(target));
    let assumed = if declared == target {
        format!("nothing overrides {called}")
    } else {
        format!("every call of {called} reaches {reached}")
    };
    (
        format!("The code assumed that {assumed}, and then {} was loaded.", runtime.classes.class_name(arrival)),
        Some(arrival),
    )
}

fn report(
    machine: &mut Machine,
    code: CodeId,
    reason: InvalidationReason,
    explanation: &str,
    class: Option<ClassId>,
    marked_frames: u32,
) {
    let compilation = &machine.code.compiled[code].compilation;
    machine.runtime.record(|runtime| {
        let (descriptor, loader_id) = runtime.classes.method_identity(compilation.method);
        EventBody::Invalidate(InvalidateEvent {
            compile: compilation.id,
            method: runtime.classes.method_name(compilation.method),
            descriptor,
            loader_id,
            osr_bci: compilation.osr_bci,
            bytes: compilation.event.bytes,
            jdk: runtime.classes.holder(compilation.method).is_jdk(),
            reason: reason.name().into(),
            explanation: explanation.into(),
            class: class.map(|class| runtime.classes.class_name(class)),
            class_loader_id: class.map(|class| runtime.classes[class].loader.raw()),
            marked_frames,
        })
    });
}

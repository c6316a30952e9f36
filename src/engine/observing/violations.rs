//! Finding and reporting a broken rule of the VM: two frames that overlap, or a collection that was not allowed.

use super::picture::{self, Painter, Rebuilt};
use crate::classfile::Kind;
use crate::engine::executing::Machine;
use crate::events::{EventBody, Rule, ViolationEvent, WordRole};
use crate::frames::{Claim, Overlap};
use crate::runtime::{Attempt, Halt, Interrupt};
use std::fmt::Write;
use std::sync::Arc;

/// Enough to show the way from the program into the class library.
const MOST_FRAMES: usize = 64;

/// Stops the run if two of the youngest `frames` claim one word. Without `-XX:+VerifyStack`, a word that held only a
/// number is let through: the program then goes on, and computes nonsense.
pub(super) fn check_frames(machine: &mut Machine, rebuilt: &Rebuilt, frames: usize) -> Attempt<()> {
    let strict = machine.options.verify_stack;
    if !strict && !machine.options.deopt_locals_bug {
        return Ok(());
    }
    let painter = Painter { runtime: machine.runtime, arch: machine.threads.arch(), rebuilt };
    let (surveyed, claims) = painter.survey(machine.walk(), frames);
    let is_fatal = |overlap: &Overlap| {
        strict || overlap.older.value == Some(Kind::Reference) || overlap.older.role != WordRole::Operand
    };
    let Some(Overlap { younger, older }) = claims.overlaps().into_iter().find(is_fatal) else { return Ok(()) };
    let owner = |claim: &Claim| {
        let activation = surveyed[claim.frame as usize].activations.first();
        format!("{} of {}", claim.label, activation.map_or("an entry frame", |activation| &activation.method))
    };
    let message = format!("the word at {:#x} is both {} and {}", older.at.0, owner(&older), owner(&younger));
    Err(report(machine, rebuilt, Rule::FrameOverlap, message, frames))
}

/// Records a broken rule, with a picture of the youngest `frames`, and returns what stops the run.
pub(super) fn report(
    machine: &mut Machine,
    rebuilt: &Rebuilt,
    rule: Rule,
    message: String,
    frames: usize,
) -> Interrupt {
    let picture = Some(Arc::new(picture::for_event(machine, rebuilt, frames.min(MOST_FRAMES))));
    let activations = machine.threads.java_frames(machine.code, machine.threads.running()).take(MOST_FRAMES);
    let stack: Vec<_> = activations.map(|frame| machine.runtime.classes.site(frame.method, frame.bci)).collect();
    let name = if rule == Rule::NoGc { "no-gc" } else { "frame-overlap" };
    let mut report = format!("{name} violation: {message}");
    for site in &stack {
        let line = site.line.map(|line| format!(" (line {line})")).unwrap_or_default();
        let _ = write!(report, "\n\tat {} @ bci={}{line}", site.method, site.bci);
    }
    machine.runtime.record(|_| EventBody::Violation(ViolationEvent { rule, message, stack, picture }));
    Interrupt::halt(Halt::Broken(report))
}

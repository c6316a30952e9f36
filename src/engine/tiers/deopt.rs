//! Deoptimisation: one compiled frame becomes an interpreted frame for each method that is inlined where it stands.
//!
//! ```text
//!              before                                    after
//!   +---------------------------+             +---------------------------+
//!   | the caller                |             | the caller                |
//!   +---------------------------+             +---------------------------+
//!   | sum, compiled, at a guard |             | sum, interpreted, in its  |
//!   | in the inlined area       |             | call of area              |
//!   |   in spill 0 -------------+------------>|   local 1: total          |
//!   |   a constant -------------+------------>|   local 2: limit          |
//!   |                           |             +---------------------------+
//!   |   in a register ----------+------+      | area, interpreted         |
//!   |   never allocated --------+--+   +----->|   local 1: scale          |
//!   +---------------------------+  +--------->|   stack 0: a new Point    |
//!                                             +---------------------------+
//! ```
//!
//! 1. **Read.** The safepoint has a *frame state* for each method, which names its locals, operands and locks as values
//!    of the IR, and `Compilation::source` says where each value is. All are read first, since the new frames will
//!    overwrite the old one.
//! 2. **Materialise.** Objects that escape analysis removed are allocated, filled in and locked.
//! 3. **Rebuild.** The compiled frame is popped, and the interpreted ones are pushed, the outermost first.

use super::invalidation::{Cause, learn_from_trap};
use super::live_values::{CompiledFrame, Found, FrameSlot, LiveValue};
use super::materialise;
use super::observer::{Deoptimization, Observer};
use super::policy::TierPolicy;
use crate::classfile::{Kind, Op};
use crate::compiler::ir::ResumeMode;
use crate::engine::code::interpreted::{Decoded, Instruction};
use crate::engine::code::{JavaFrame, ProgramPoint};
use crate::engine::executing::{Machine, calls};
use crate::engine::threads::Next;
use crate::events::DeoptMode;
use crate::frames::{Addr, Rebuild, Words};
use crate::heap::Ref;
use crate::runtime::Attempt;
use std::sync::Arc;

/// The fixed price of a deoptimisation, and that of each frame that it lays out.
const DEOPT_COST: u32 = 500;
const FRAME_COST: u32 = 100;

/// All that one interpreted frame will hold, off the stack. HotSpot calls it a vframe.
struct VirtualFrame {
    site: JavaFrame,
    /// The method's plain decoding, which can be entered at any bytecode.
    decoded: Arc<Decoded>,
    resume: ResumeMode,
    operands: u16,
    values: Vec<LiveValue>,
}

/// Deoptimises the youngest frame. `next` is what it was about to do, and the result is what the new ones do.
pub fn deoptimize(
    machine: &mut Machine,
    policy: &mut TierPolicy,
    observer: &mut impl Observer,
    cause: Cause,
    next: &Next,
) -> Attempt<Next> {
    let compiled = CompiledFrame::youngest(machine);
    // No object moves while this function runs, so the references that it reads stay good. If the heap is full, a `?`
    // leaves with the frame untouched, and the engine collects and calls it afresh.
    let mut frames = read(machine, policy, &compiled)?;

    let Some(objects) = materialise::objects(machine, &compiled)? else { return Ok(abandon(machine, &compiled)) };
    let relocked = materialise::locks(machine, &compiled, &objects);
    for live in frames.iter_mut().flat_map(|frame| &mut frame.values) {
        if let Found::Removed(index) = live.found {
            live.value = objects[index].into();
        }
    }

    observer.deopt_begins(machine, compiled.code, cause);
    machine.pop_frame();
    for (index, frame) in frames.iter().enumerate() {
        let addresses = rebuild(machine, frame, index == 0);
        observer.frame_rebuilt(machine, frame.site, &frame.values, &addresses);
    }
    machine.charge(DEOPT_COST + FRAME_COST * frames.len() as u32);

    let mode = match (cause, next) {
        (Cause::Trap(_), _) => DeoptMode::Trap,
        (Cause::Marked, Next::Throw(_)) => DeoptMode::Exception,
        (Cause::Marked, _) => DeoptMode::Return,
    };
    let (code, materialised, innermost) = (compiled.code, objects.len() as u32, &frames[frames.len() - 1]);
    observer.deopt_ends(machine, Deoptimization { code, cause, mode, materialised, relocked });
    if let Cause::Trap(trap) = cause {
        learn_from_trap(machine, policy, trap, code, innermost.site);
    }
    observer.check_frames(machine, frames.len() + 1)?;
    Ok(match innermost.resume {
        ResumeMode::Reexecute | ResumeMode::BeforeLock => Next::Run,
        // The call's result or exception goes to the new frame instead.
        ResumeMode::InCall => next.clone(),
        ResumeMode::Throwing => Next::Throw(take_thrown(machine)),
    })
}

fn read(machine: &mut Machine, policy: &TierPolicy, compiled: &CompiledFrame) -> Attempt<Vec<VirtualFrame>> {
    let (states, mut frames) = (compiled.states(), Vec::new());
    for (index, state) in states.iter().enumerate() {
        // A method can have been inlined without ever having been interpreted.
        policy.prepare(machine, state.method)?;
        frames.push(VirtualFrame {
            site: JavaFrame { method: state.method, bci: state.bci, compiled: false },
            decoded: machine.plain_decoding(state.method)?,
            // Each method but the innermost is in the middle of calling the next.
            resume: if index + 1 == states.len() { compiled.safepoint().resume } else { ResumeMode::InCall },
            operands: state.operands.len() as u16,
            values: compiled.live_values(machine, state),
        });
    }
    Ok(frames)
}

/// Pushes one frame as if the youngest had called it, and fills it in. Returns the address of each of its values.
fn rebuild(machine: &mut Machine, frame: &VirtualFrame, outermost: bool) -> Vec<Addr> {
    let VirtualFrame { site, decoded, resume, operands, values } = frame;
    let (convention, layout) = (machine.convention(), &decoded.layout);
    let (caller, return_to) = calls::as_caller(machine, layout.prologue.parameter_slots);
    // Where the frame goes is the convention's business. On SPARC, that is where JDK-7009361 went wrong.
    let (rule, trust_parameter_size) = (machine.options.deopt_rule, machine.options.deopt_locals_bug);
    let handle_site = stands_at_handle_call(machine);
    let stack = &mut machine.threads.stack;
    convention.enter_rebuilt(
        stack,
        layout,
        &Rebuild { caller, return_to, outermost, handle_site, rule, trust_parameter_size },
    );

    // Monitors come first, because making room for one can move the operands.
    let mut addresses = Vec::new();
    for monitor in values.iter().take_while(|live| matches!(live.slot, FrameSlot::Monitor(_))) {
        let at = convention.free_monitor(stack, &layout.prologue, 0).expect("the method has a word for each lock");
        stack.set(at, monitor.value.reference().0.into());
        addresses.push(at);
    }
    // In a plain decoding each bytecode is a `Mark` and then its work. A frame whose call is under way stands at the
    // work.
    let pc = match resume {
        ResumeMode::BeforeLock => decoded.entry(),
        ResumeMode::Reexecute => decoded.mark_at(site.bci),
        ResumeMode::InCall | ResumeMode::Throwing => Instruction::after(decoded.mark_at(site.bci)),
    };
    // Compiled code keeps no dead values. Their slots become 0, which the collector takes for null. The
    // frame state has fewer operands than the bytecode within a call, and may have more when it is throwing.
    let bases = convention.interpreted_bases(stack);
    let locals =
        (0..layout.prologue.locals).flat_map(|index| [Kind::Int, Kind::Float].map(|it| layout.local(index, it)));
    for slot in locals.chain((0..decoded.point(pc).depth.max(*operands)).map(|depth| layout.operand_word(depth))) {
        stack.set(bases.address(slot), 0);
    }
    for &LiveValue { slot, kind, value, .. } in values {
        let at = bases.address(match slot {
            FrameSlot::Monitor(_) => continue,
            FrameSlot::Operand(depth) => layout.operand(depth, kind),
            FrameSlot::Local(index) => layout.local(index, kind),
        });
        stack.set(at, convention.to_word(kind, value));
        addresses.push(at);
    }
    machine.park_at(pc);
    addresses
}

/// Whether the youngest frame is interpreted, and stands at `invokedynamic` or a signature-polymorphic call.
fn stands_at_handle_call(machine: &Machine) -> bool {
    let Some(ProgramPoint::Interpreted { decoded, .. }) = machine.here() else { return false };
    let class = machine.runtime.classes.method(decoded.method).class;
    matches!(machine.bytecode().op, Op::Invoke(kind, index) if machine.runtime.is_handle_call(class, kind, index))
}

/// Takes the exception that a rebuilt frame has as its only operand.
fn take_thrown(machine: &mut Machine) -> Ref {
    let at = machine.address_of(machine.interpreting().0.layout.operand_word(0));
    let exception = Ref(machine.threads.stack.get(at) as u32);
    machine.threads.stack.set(at, 0);
    exception
}

/// Frames that lack their objects cannot run, even to handle an error. As on HotSpot, they give up their locks, and the
/// `OutOfMemoryError` goes to their caller.
fn abandon(machine: &mut Machine, compiled: &CompiledFrame) -> Next {
    materialise::release_locks(machine, compiled);
    machine.charge(DEOPT_COST);
    calls::throw_from_frame(machine, machine.runtime.heap.root(machine.runtime.known.spare_error))
}

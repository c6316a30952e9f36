//! Where deoptimisation puts a frame's locals. JDK-7009361 was a mistake in this one decision.
//!
//! On SPARC a method's locals lie in its *caller's* frame (the diagram is in `mod.rs`). An ordinary call is told where
//! its arguments are, in the register `Gargs`, and makes them its first locals. That register is long gone when a frame
//! is rebuilt, so the place has to be worked out from the caller's `Lesp`, which points just below its operands.
//!
//! But `Lesp` covers only the arguments that the call site names, and a method handle can pass one more. Here the site
//! names one argument, and the callee has two parameters:
//!
//! ```text
//!              the caller            the bug: over as many      the fix: at the bottom
//!                                    words as parameters        of the caller's frame
//!   high     | a live operand |      | local 0, over it! |      | a live operand |
//!            | the argument   |      | local 1           |      | the argument   |
//!   Lesp ->  |                |      | local 2           |      |                |
//!            | save area      |      | save area         |      | local 0        |
//!                                                               | local 1        |
//!                                                               | local 2        |
//!                                                               | save area      |
//! ```

use super::windows::{WINDOW_WORDS, Window, biased};
use super::{C_FRAME_WORDS, LESP, O5_SAVED_SP, calls, even, pointer};
use crate::frames::{Addr, Caller, DeoptRule, Layout, Rebuild, Stack, Words};

/// Where a rebuilt frame's locals go in the frame of its caller.
enum Locals {
    /// At the bottom, above `reserved` words. The frame already has room for `spare` of them.
    AtBottom { reserved: i32, spare: i32 },
    /// From `Lesp`, such that the first `overlaid` of them lie over the caller's top operands.
    OverOperands { overlaid: i32 },
}

fn place_locals(rebuild: &Rebuild, parameters: i32) -> Locals {
    let arguments = match rebuild.caller {
        // These callers have no operand stack to share.
        Caller::Compiled => return Locals::AtBottom { reserved: WINDOW_WORDS, spare: 0 },
        Caller::Entry => return Locals::AtBottom { reserved: C_FRAME_WORDS, spare: 0 },
        Caller::Interpreted(site) => site.slots as i32,
    };
    if rebuild.outermost && rebuild.trust_parameter_size {
        // The bug: if the callee has more parameters than the site has arguments, local 0 lands on a live operand.
        return Locals::OverOperands { overlaid: parameters };
    }
    match rebuild.rule {
        // The fix, and the default: never look at `Lesp`.
        DeoptRule::Fix7009361 => Locals::AtBottom { reserved: C_FRAME_WORDS, spare: arguments },
        // JDK 8 shares the arguments' words again where it can count them. It has just rebuilt this caller itself.
        DeoptRule::Jdk8 if !rebuild.outermost => Locals::OverOperands { overlaid: arguments },
        // At a method handle's call it cannot, so it shares nothing.
        DeoptRule::Jdk8 if rebuild.handle_site => Locals::OverOperands { overlaid: 0 },
        // At any other call the parameters are just the arguments.
        DeoptRule::Jdk8 => Locals::OverOperands { overlaid: parameters },
    }
}

pub(super) fn enter(stack: &mut Stack, layout: &Layout, rebuild: &Rebuild) {
    let caller = Window::current(stack);
    let sp = caller.sp(stack);
    stack.reach(Addr(sp.0 - layout.most_bytes()));
    let locals = i32::from(layout.prologue.locals);
    // The caller's frame is extended for the locals that it has no room for. Its new bottom is the callee's FP.
    let extended = |has_room_for: i32| sp.words(-even(locals - has_room_for));
    let (fp, first_local) = match place_locals(rebuild, layout.prologue.parameter_slots.into()) {
        Locals::AtBottom { reserved, spare } => (extended(spare), extended(spare).words(reserved + locals - 1)),
        Locals::OverOperands { overlaid } => (extended(overlaid), pointer(stack, caller.at(LESP)).words(overlaid)),
    };
    calls::record_call(stack, caller, rebuild.return_to);
    stack.set(caller.at(O5_SAVED_SP), biased(sp));
    calls::open_frame(stack, caller, &layout.prologue, fp, first_local);
}

//! Where deoptimisation puts a frame's locals. JDK-7009361 was a mistake in this one decision.
//!
//! An ordinary call finds the arguments through `Gargs`. That register is long gone when a frame is rebuilt, so the
//! place has to be worked out from the caller, and the caller's `Lesp` covers only the arguments that its call site
//! names. A method handle can pass one more.

use super::windows::{WINDOW_WORDS, Window, biased};
use super::{C_FRAME_WORDS, LESP, O5_SAVED_SP, calls, even, pointer};
use crate::frames::{Addr, Caller, DeoptRule, Layout, Rebuild, Stack, Words};

pub(super) fn enter(stack: &mut Stack, layout: &Layout, rebuild: &Rebuild) {
    let caller = Window::current(stack);
    let sp = caller.sp(stack);
    stack.reach(Addr(sp.0 - layout.most_bytes()));
    let (parameters, locals) = (i32::from(layout.prologue.parameter_slots), i32::from(layout.prologue.locals));

    // The caller grows by as many of the locals as its `shared` argument slots have no room for.
    let extended = |shared: i32| sp.words(-even(locals - shared));
    let at_bottom = |fp: Addr, reserved: i32| (fp, fp.words(reserved + locals - 1));
    let above_lesp = |shared: i32| (extended(shared), pointer(stack, caller.at(LESP)).words(shared));
    let (fp, first_local) = match rebuild.caller {
        Caller::Compiled => at_bottom(extended(0), WINDOW_WORDS),
        Caller::Entry => at_bottom(extended(0), C_FRAME_WORDS),
        // The bug: if the callee has more parameters than the site has arguments, local 0 lands on a live operand.
        Caller::Interpreted(_) if rebuild.oldest && rebuild.trust_parameter_size => above_lesp(parameters),
        Caller::Interpreted(site) => match rebuild.rule {
            DeoptRule::Fix7009361 => at_bottom(extended(site.slots as i32), C_FRAME_WORDS),
            DeoptRule::Jdk8 if !rebuild.oldest => above_lesp(site.slots as i32),
            DeoptRule::Jdk8 if rebuild.handle_site => above_lesp(0),
            DeoptRule::Jdk8 => above_lesp(parameters),
        },
    };
    calls::record_call(stack, caller, rebuild.return_to);
    stack.set(caller.at(O5_SAVED_SP), biased(sp));
    calls::open_frame(stack, caller, &layout.prologue, fp, first_local);
}

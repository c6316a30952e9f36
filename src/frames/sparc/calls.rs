//! Calls, returns, and the adapters between interpreted and compiled code. An adapter has no frame or window of its
//! own: it stretches the caller's frame.

use super::windows::{self, FP, SP, WINDOW_WORDS, Window, biased, input, out, unbiased};
use super::{C_FRAME_WORDS, CALL_AND_DELAY_SLOT, EVEN_FLOATING, FIXED_WORDS, G5_METHOD, GARGS, I5_SAVED_SP, I7_CALL};
use super::{LBCP, LESP, LLAST_SP, LLOCALS, LMETHOD, LMONITORS, LOCALS_REACH, O5_SAVED_SP, O7_CALL};
use super::{even, pointer, return_address};
use crate::classfile::Kind;
use crate::frames::convention::{to_value, to_word};
use crate::frames::location::is_wide;
use crate::frames::{Addr, Arguments, Bases, Call, CallSite, Caller, CompiledLayout, FrameKind, Layout, Pc, Prologue};
use crate::frames::{Register, Stack, Words};
use crate::heap::Value;

const GENERAL_ARGUMENTS: u8 = 6;
const FLOATING_ARGUMENTS: u8 = 8;
const ENTRY_WORDS: i32 = C_FRAME_WORDS + EVEN_FLOATING.len() as i32;

/// An upper bound on the words that a call with so many arguments passes in memory. Only four doubles find registers.
pub(super) fn most_stack_words(arguments: u32) -> i32 {
    arguments.saturating_sub((FLOATING_ARGUMENTS / 2).into()) as i32
}

/// A method leaves its result in I0, which is O0 to the caller once the window has turned back.
#[inline(always)]
pub(super) fn pass_result(words: &mut impl Words, floating: bool, word: u64) {
    words.set(Window::current(words).at(if floating { Register::floating(0) } else { input(0) }), word);
}

#[inline(always)]
pub(super) fn receive_result(words: &impl Words, caller: Window, floating: bool) -> Value {
    Value(words.get(caller.at(if floating { Register::floating(0) } else { out(0) })))
}

#[inline(always)]
pub(super) fn record_position(words: &mut impl Words, window: Window, pc: Pc, first_free: Addr) {
    words.set(window.at(LBCP), pc.0.into());
    words.set(window.at(LESP), first_free.0.into());
    words.copy(window.at(SP), window.at(LLAST_SP));
}

#[inline(always)]
pub(super) fn record_call(words: &mut impl Words, window: Window, return_to: Pc) {
    words.set(window.at(O7_CALL), return_to.0.wrapping_sub(CALL_AND_DELAY_SLOT).into());
}

/// The appendix travels as method handles passed arguments in 2011: the caller's frame is stretched to hold it,
/// but its `Lesp` still covers only the site's own arguments.
#[inline(always)]
fn appendix_words(site: CallSite) -> i32 {
    even(site.appendix.into())
}

/// Moves the caller's SP down to `fp`, and opens an interpreted frame below that.
#[inline(always)]
pub(super) fn open_frame(words: &mut impl Words, caller: Window, method: &Prologue, fp: Addr, locals: Addr) -> Bases {
    caller.set_sp(words, fp);
    let window = windows::save(words, caller, Addr(fp.0 - method.frame_bytes));
    let monitors = fp.words(-FIXED_WORDS);
    words.set(window.at(LMETHOD), method.id.into());
    words.set(window.at(LLOCALS), locals.0.into());
    words.set(window.at(LMONITORS), monitors.0.into());
    words.set(window.at(LESP), monitors.words(-1).0.into());
    Bases { locals: locals.bytes(-LOCALS_REACH), operands: monitors }
}

/// The interpreter's method entry, for arguments that end at `gargs`, under a caller whose SP is now `sp`.
#[inline(always)]
fn method_entry(words: &mut impl Words, caller: Window, method: &Prologue, sp: Addr, gargs: Addr) -> Bases {
    let (parameters, all) = (i32::from(method.parameter_slots), i32::from(method.locals));
    let locals = gargs.words(parameters - 1);
    words.set(caller.at(GARGS), gargs.0.into());
    words.set(caller.at(G5_METHOD), method.id.into());
    // Two at a time, as the extension is even. That also keeps the compiler from calling `memset` for a few words.
    let mut index = parameters;
    while index < all {
        words.set(locals.words(-index), 0);
        words.set(locals.words(-(index + 1).min(all - 1)), 0);
        index += 2;
    }
    open_frame(words, caller, method, sp.words(-even(all - parameters)), locals)
}

#[inline(always)]
pub(super) fn quick_call(
    words: &mut impl Words,
    callee: &Prologue,
    site: CallSite,
    pc: Pc,
    return_to: Pc,
    limit: Addr,
) -> Option<Bases> {
    let caller = Window::current(words);
    let sp = caller.sp(words);
    let stretched = sp.words(-appendix_words(site));
    if Addr(stretched.words(-1 - i32::from(callee.locals)).0 - callee.frame_bytes) < limit {
        return None;
    }
    record_position(words, caller, pc, site.first_argument.words(-(site.slots as i32)));
    record_call(words, caller, return_to);
    words.set(caller.at(O5_SAVED_SP), biased(sp));
    Some(method_entry(
        words,
        caller,
        callee,
        stretched,
        site.first_argument.words(1 - i32::from(callee.parameter_slots)),
    ))
}

pub(super) fn enter_interpreted(stack: &mut Stack, layout: &Layout, call: &Call) {
    let caller = Window::current(stack);
    let sp = caller.sp(stack);
    stack.reach(Addr(sp.0 - layout.most_bytes()));
    let parameters = i32::from(layout.prologue.parameter_slots);
    let (stretched, first_argument) = match call.caller {
        Caller::Interpreted(site) => (sp.words(-appendix_words(site)), site.first_argument),
        // The c2i adapter makes a piece of expression stack, just above the home slots.
        Caller::Compiled | Caller::Entry => {
            let stretched = sp.words(-even(parameters + C_FRAME_WORDS - WINDOW_WORDS));
            (stretched, stretched.words(C_FRAME_WORDS + parameters - 1))
        }
    };
    let mut last = first_argument.words(1);
    for (&kind, &value) in call.kinds.iter().zip(call.values) {
        last = last.words(-1 - i32::from(is_wide(kind)));
        stack.set(last, to_word(32, kind, value));
    }
    record_call(stack, caller, call.return_to);
    stack.set(caller.at(O5_SAVED_SP), biased(sp));
    method_entry(stack, caller, &layout.prologue, stretched, last);
}

enum Arrival {
    /// The caller's O register of this number, which is the callee's I register.
    General(u8),
    Floating(Register),
    /// Counted in 4-byte units from the end of the caller's save area.
    Memory(i32),
}

/// Where compiled code expects each argument.
fn arrivals(kinds: &[Kind]) -> impl Iterator<Item = Arrival> {
    let (mut general, mut floating, mut units) = (0, 0u8, 0);
    kinds.iter().map(move |&kind| {
        let size = if matches!(kind, Kind::Int | Kind::Float) { 1 } else { 2 };
        if matches!(kind, Kind::Float | Kind::Double) {
            let first = floating.next_multiple_of(size);
            if first < FLOATING_ARGUMENTS {
                floating = first + size;
                return Arrival::Floating(Register::floating(first));
            }
        } else if general < GENERAL_ARGUMENTS {
            general += 1;
            return Arrival::General(general - 1);
        }
        let first = if size == 2 { even(units) } else { units };
        units = first + i32::from(size);
        Arrival::Memory(first)
    })
}

pub(super) fn enter_compiled(stack: &mut Stack, layout: &CompiledLayout, call: &Call) {
    let caller = Window::current(stack);
    let memory_words = || match arrivals(call.kinds).filter(|arrival| matches!(arrival, Arrival::Memory(_))).last() {
        Some(Arrival::Memory(unit)) => even(unit / 2 + 1),
        _ => 0,
    };
    // A compiled caller has room for its outgoing arguments. Any other is stretched, by the i2c adapter.
    let stretch = match call.caller {
        Caller::Interpreted(site) => appendix_words(site) + memory_words(),
        Caller::Entry => memory_words(),
        Caller::Compiled => 0,
    };
    let fp = caller.sp(stack).words(-stretch);
    let sp = Addr(fp.0 - layout.frame_bytes);
    stack.reach(sp);
    for ((arrival, &kind), &value) in arrivals(call.kinds).zip(call.kinds).zip(call.values) {
        match arrival {
            Arrival::General(number) => stack.set(caller.at(out(number)), to_word(0, kind, value)),
            Arrival::Floating(register) => stack.set(caller.at(register), to_word(0, kind, value)),
            Arrival::Memory(unit) if unit % 2 == 0 => {
                stack.set(fp.words(WINDOW_WORDS + unit / 2), to_word(32, kind, value))
            }
            Arrival::Memory(unit) => {
                let at = fp.words(WINDOW_WORDS + unit / 2);
                stack.set(at, stack.get(at) >> 32 << 32 | u64::from(value.0 as u32));
            }
        }
    }
    record_call(stack, caller, call.return_to);
    caller.set_sp(stack, fp);
    windows::save(stack, caller, sp);
}

pub(super) fn receive_arguments(stack: &Stack, kinds: &[Kind], values: &mut Arguments) {
    let window = Window::current(stack);
    let memory = unbiased(stack.get(window.at(FP))).words(WINDOW_WORDS);
    values.extend(arrivals(kinds).zip(kinds).map(|(arrival, &kind)| match arrival {
        Arrival::General(number) => Value(stack.get(window.at(input(number)))),
        Arrival::Floating(register) => Value(stack.get(window.at(register))),
        Arrival::Memory(unit) => to_value(if unit % 2 == 0 { 32 } else { 0 }, kind, stack.get(memory.words(unit / 2))),
    }));
}

/// The window protects the general registers of the frame that an entry frame interrupts, but not the floating ones.
pub(super) fn saved_floating(entry_fp: Addr) -> impl Iterator<Item = (Register, Addr)> {
    EVEN_FLOATING.into_iter().zip((1..).map(move |index| entry_fp.words(-index)))
}

pub(super) fn enter_from_vm(stack: &mut Stack, return_to: Pc) {
    let caller = Window::current(stack);
    let fp = caller.sp(stack);
    stack.reach(fp.words(-ENTRY_WORDS));
    record_call(stack, caller, return_to);
    windows::save(stack, caller, fp.words(-ENTRY_WORDS));
    for (register, saved) in saved_floating(fp) {
        stack.copy(caller.at(register), saved);
    }
}

pub(super) fn leave(stack: &mut Stack, kind: FrameKind) -> Pc {
    let window = Window::current(stack);
    let return_to = return_address(stack, window.at(I7_CALL));
    let caller = windows::restore(stack, window);
    match kind {
        FrameKind::Interpreted(_) => stack.copy(window.at(I5_SAVED_SP), caller.at(SP)),
        FrameKind::Compiled(_) => {}
        FrameKind::Entry => {
            for (register, saved) in saved_floating(unbiased(stack.get(window.at(FP)))) {
                stack.copy(saved, window.at(register));
            }
        }
    }
    return_to
}

/// Grows the frame by one monitor, sliding `depth` operands down, and gives the new object word.
#[inline]
pub(super) fn add_monitor(stack: &mut Stack, depth: u16) -> Addr {
    let window = Window::current(stack);
    let lmonitors = pointer(stack, window.at(LMONITORS));
    let sp = window.sp(stack).words(-2);
    stack.reach(sp);
    window.set_sp(stack, sp);
    stack.set(window.at(LLAST_SP), biased(sp));
    for index in (1..=i32::from(depth)).rev() {
        stack.copy(lmonitors.words(-index), lmonitors.words(-index - 2));
    }
    stack.set(window.at(LMONITORS), lmonitors.words(-2).0.into());
    stack.set(window.at(LESP), pointer(stack, window.at(LESP)).words(-2).0.into());
    stack.set(lmonitors.words(-2), 0);
    stack.set(lmonitors.words(-1), 0);
    lmonitors.words(-1)
}

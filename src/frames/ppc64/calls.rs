//! Prologues and epilogues. Arguments go left to right into R3-R10 and F1-F13, and the rest into the caller's frame.

use super::layout::excess_bytes;
use super::{FIRST_FLOATING_ARGUMENT, FIRST_FLOATING_LOCAL, FIRST_GENERAL_ARGUMENT, FIRST_GENERAL_LOCAL};
use super::{FLOATING_ARGUMENTS, FP, GENERAL_ARGUMENTS, HEADER_BYTES, ID_OFFSET, INVISIBLE_ID, RETURN_OFFSET};
use super::{VOLATILE_FLOATING, VOLATILE_GENERAL, address_of, bases, pointer, saved_registers};
use crate::classfile::Kind;
use crate::frames::convention::to_word;
use crate::frames::location::{is_floating, is_wide};
use crate::frames::{Addr, Arguments, Bases, Call, FrameKind, Layout, Pc, Prologue, Stack, Words};
use crate::heap::Value;

pub(super) const ENTRY_SAVE_WORDS: i32 = (VOLATILE_GENERAL.len() + VOLATILE_FLOATING.len()) as i32;

/// Where each argument travels, for a caller whose frame is at `caller`.
fn arrivals(kinds: &[Kind], caller: Addr) -> impl Iterator<Item = Addr> {
    let mut registers =
        [(FIRST_GENERAL_ARGUMENT, 0..GENERAL_ARGUMENTS), (FIRST_FLOATING_ARGUMENT, 0..FLOATING_ARGUMENTS)];
    let mut excess = caller.bytes(HEADER_BYTES as i32 - 8);
    kinds.iter().map(move |&kind| {
        let (first, free) = &mut registers[usize::from(is_floating(kind))];
        free.next().map(|number| address_of(*first).words(number.into())).unwrap_or_else(|| {
            excess = excess.words(1);
            excess
        })
    })
}

pub(super) fn pass_arguments(stack: &mut Stack, call: &Call) {
    for ((at, &kind), &value) in arrivals(call.kinds, pointer(stack, FP)).zip(call.kinds).zip(call.values) {
        stack.set(at, to_word(0, kind, value));
    }
}

pub(super) fn receive_arguments(stack: &Stack, kinds: &[Kind], values: &mut Arguments) {
    let caller = pointer(stack, pointer(stack, FP));
    values.extend(arrivals(kinds, caller).map(|at| Value(stack.get(at))));
}

#[inline(always)]
pub(super) fn result_register(floating: bool) -> Addr {
    address_of(if floating { FIRST_FLOATING_ARGUMENT } else { FIRST_GENERAL_ARGUMENT })
}

/// The id takes the word's first four bytes, which on a big-endian machine are its high half.
#[inline(always)]
pub(super) fn write_id(words: &mut impl Words, fp: Addr, id: u32) {
    words.set(fp.bytes(ID_OFFSET), u64::from(id) << 32);
}

#[inline(always)]
fn push(words: &mut impl Words, caller: Addr, fp: Addr, id: u32, return_to: Pc) {
    words.set(fp, caller.0.into());
    words.set(FP, fp.0.into());
    write_id(words, fp, id);
    words.set(caller.bytes(RETURN_OFFSET), return_to.0.into());
}

pub(super) fn push_growing(stack: &mut Stack, frame_bytes: u32, id: u32, return_to: Pc) -> Addr {
    let caller = pointer(stack, FP);
    let fp = Addr(caller.0 - frame_bytes);
    stack.reach(fp);
    push(stack, caller, fp, id, return_to);
    fp
}

/// Visits each register that the method saves, with its word in the save area.
#[inline(always)]
fn each_saved(fp: Addr, method: &Prologue, mut visit: impl FnMut(Addr, Addr)) {
    let area = fp.bytes(method.save_offset as i32);
    let general = i32::from(method.saved_general);
    // Most methods use a few general registers. Testing as we go keeps the compiler from calling `memcpy` for them.
    for index in 0..16 {
        if index >= general {
            break;
        }
        visit(address_of(FIRST_GENERAL_LOCAL).words(index), area.words(index));
    }
    for index in 0..i32::from(method.saved_floating) {
        visit(address_of(FIRST_FLOATING_LOCAL).words(index), area.words(general + index));
    }
}

#[inline(always)]
fn prepare(words: &mut impl Words, fp: Addr, method: &Prologue) {
    each_saved(fp, method, |register, saved| words.copy(register, saved));
    for index in 1..=i32::from(method.monitors) {
        words.set(fp.bytes(method.save_offset as i32).words(-index), 0);
    }
}

pub(super) fn push_interpreted(stack: &mut Stack, layout: &Layout, return_to: Pc) -> Addr {
    let fp = push_growing(stack, layout.prologue.frame_bytes, layout.prologue.id, return_to);
    prepare(stack, fp, &layout.prologue);
    fp
}

pub(super) fn enter_interpreted(stack: &mut Stack, layout: &Layout, call: &Call) {
    pass_arguments(stack, call);
    let fp = push_interpreted(stack, layout, call.return_to);
    let bases = bases(stack, fp);
    let mut index = 0;
    for (arrival, &kind) in arrivals(call.kinds, pointer(stack, fp)).zip(call.kinds) {
        stack.copy(arrival, bases.address(layout.local(index, kind)));
        index += 1 + u16::from(is_wide(kind));
    }
}

/// Like a `@SaveVolatile` frame, so that compiled code can be interrupted with values in its registers.
pub(super) fn enter_from_vm(stack: &mut Stack, arguments: u32, return_to: Pc) {
    let frame_bytes = HEADER_BYTES + excess_bytes(arguments) + 8 * ENTRY_SAVE_WORDS as u32;
    let fp = push_growing(stack, frame_bytes, INVISIBLE_ID, return_to);
    for (register, saved) in saved_registers(fp, pointer(stack, fp), FrameKind::Entry) {
        stack.copy(address_of(register), saved);
    }
}

#[inline(always)]
pub(super) fn quick_call(
    words: &mut impl Words,
    callee: &Prologue,
    first_argument: Addr,
    return_to: Pc,
    limit: Addr,
) -> Option<Bases> {
    let caller = pointer(words, FP);
    let fp = Addr(caller.0 - callee.frame_bytes);
    if fp < limit || callee.irregular != 0 {
        return None;
    }
    push(words, caller, fp, callee.id, return_to);
    prepare(words, fp, callee);

    // In a regular method, the n-th argument of each class arrives in the n-th argument register of that class and
    // lives in the n-th local register.
    let mut pass = |from: Addr, arrival, local, number: i32| {
        words.copy(from, address_of(arrival).words(number));
        words.copy(address_of(arrival).words(number), address_of(local).words(number));
    };
    let count = i32::from(callee.parameters);
    if callee.wide_parameters | callee.floating_parameters == 0 {
        for number in 0..i32::from(GENERAL_ARGUMENTS) {
            if number >= count {
                break;
            }
            pass(first_argument.words(-number), FIRST_GENERAL_ARGUMENT, FIRST_GENERAL_LOCAL, number);
        }
    } else {
        let (mut from, mut floating) = (first_argument, 0);
        for index in 0..count {
            if callee.floating_parameters >> index & 1 == 0 {
                pass(from, FIRST_GENERAL_ARGUMENT, FIRST_GENERAL_LOCAL, index - floating);
            } else {
                pass(from, FIRST_FLOATING_ARGUMENT, FIRST_FLOATING_LOCAL, floating);
                floating += 1;
            }
            from = from.words(-1 - (callee.wide_parameters >> index & 1) as i32);
        }
    }
    Some(Bases { locals: Addr::REGISTERS, operands: caller })
}

#[inline(always)]
pub(super) fn quick_return(words: &mut impl Words, callee: &Prologue, result: Value, floating: bool) -> (Bases, Value) {
    let fp = pointer(words, FP);
    let caller = pointer(words, fp);
    words.set(result_register(floating), result.0);
    each_saved(fp, callee, |register, saved| words.copy(saved, register));
    words.set(FP, caller.0.into());
    (bases(words, caller), Value(words.get(result_register(floating))))
}

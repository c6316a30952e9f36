//! HotSpot's convention for SPARC V9.
//!
//! The caller leaves its arguments on its expression stack, and they become the callee's first locals without being
//! copied. To make room for the other locals, the callee *extends its caller's frame* before it makes its own.
//!
//! ```text
//!   high        | the caller's operands  |
//!   Llocals ->  | local 0 (argument)     |   in the caller's frame
//!               | ...other locals        |   in the caller's unused stack, and its extension
//!               | 6 home slots           |
//!   FP      ->  | 16-word save area      |   the caller's window, once spilled
//!               | 6 fixed words          |
//!   Lmonitors ->| monitors, 2 words each |   added as they are needed
//!               | operand 0 ...          |   pushes move downwards
//!   Lesp    ->  | first free operand     |
//!               | 6 home slots           |
//!   SP      ->  | 16-word save area      |
//! ```
//!
//! The interpreter's own state is in the window's locals, so each frame has its own without saving anything.

mod calls;
mod describe;
mod rebuild;
mod windows;

use super::location::is_floating;
use super::{
    Addr, Arch, Arguments, Bases, Call, CallSite, Claims, CompiledBases, CompiledLayout, Convention, Frame, FrameKind,
};
use super::{Layout, MethodShape, MonitorWords, Pc, Prologue, Rebuild, Register, Slot, Stack, Target, Words};
use crate::classfile::Kind;
use crate::events::RegisterWindows;
use crate::heap::Value;
use windows::{CAN_RESTORE, FLOATING, FP, WINDOW_WORDS, Window, input, local, out, unbiased};

const LESP: Register = local(0);
const LBCP: Register = local(1);
const LMETHOD: Register = local(2);
const LLOCALS: Register = local(3);
const LMONITORS: Register = local(4);
const LLAST_SP: Register = local(5);
const O5_SAVED_SP: Register = out(5);
const I5_SAVED_SP: Register = input(5);
const GARGS: Register = Register(4);
const G5_METHOD: Register = Register(5);
/// A call leaves its own address here, and the return goes 8 bytes further, past the delay slot.
const O7_CALL: Register = out(7);
const I7_CALL: Register = input(7);
const CALL_AND_DELAY_SLOT: u32 = 8;

/// The save area and the six home slots, which every frame that may call C has at its low end.
const C_FRAME_WORDS: i32 = WINDOW_WORDS + 6;
/// `d_scratch`, `l_scratch`, a word of padding and `oop_temp`.
const FIXED_WORDS: i32 = 6;
/// Locals run downwards from `Llocals`, but a local's slot must not be negative, so their base lies this far below.
const LOCALS_REACH: i32 = 8 * (u16::MAX as i32 + 1);

const GENERAL: [Register; 14] = [
    local(0),
    local(1),
    local(2),
    local(3),
    local(4),
    local(5),
    local(6),
    local(7),
    input(0),
    input(1),
    input(2),
    input(3),
    input(4),
    input(5),
];
/// A double takes an even-aligned pair, so only the even registers are handed out.
const EVEN_FLOATING: [Register; 16] = {
    let mut registers = [Register::floating(0); 16];
    let mut index = 0;
    while index < registers.len() {
        registers[index] = Register::floating(2 * index as u8);
        index += 1;
    }
    registers
};

/// Rounds a number of words up to keep SP a multiple of 16 bytes. A negative number counts as none.
#[inline(always)]
fn even(words: i32) -> i32 {
    (words.max(0) + 1) & !1
}

#[inline(always)]
fn pointer(words: &impl Words, at: Addr) -> Addr {
    Addr(words.get(at) as u32)
}

#[inline(always)]
fn bases(words: &impl Words, llocals: Addr, lmonitors: Addr) -> Bases {
    Bases { locals: pointer(words, llocals).bytes(-LOCALS_REACH), operands: pointer(words, lmonitors) }
}

#[inline(always)]
fn return_address(words: &impl Words, call: Addr) -> Pc {
    Pc((words.get(call) as u32).wrapping_add(CALL_AND_DELAY_SLOT))
}

/// A monitor is two words: the displaced header, and above it the object.
#[inline]
fn monitor_words(fp: Addr, lmonitors: Addr) -> MonitorWords {
    let end = fp.words(-FIXED_WORDS);
    MonitorWords { oldest: end.words(-1), count: ((end.0 - lmonitors.0) / 16) as i32, words_apart: 2 }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sparc;

impl Convention for Sparc {
    fn target(&self) -> Target {
        Target { arch: Arch::Sparc, general: &GENERAL, floating: &EVEN_FLOATING }
    }

    fn register_name(&self, register: Register) -> String {
        if register.is_floating() {
            format!("F{}", register.number())
        } else {
            format!("{}{}", ['G', 'O', 'L', 'I'][usize::from(register.0 / 8)], register.0 % 8)
        }
    }

    fn layout(&self, shape: &MethodShape) -> Layout {
        const APPENDIX_WORDS: i32 = 1;
        let words = even(i32::from(shape.max_stack) + APPENDIX_WORDS + FIXED_WORDS + C_FRAME_WORDS);
        Layout {
            prologue: Prologue { frame_bytes: 8 * words as u32, ..shape.prologue() },
            parameters: shape.parameters.clone(),
            max_stack: shape.max_stack,
            locals: (0..shape.locals.len() as i32).map(|index| [Slot(LOCALS_REACH - 8 * index); 2]).collect(),
            first_operand: Slot(-8),
            wide_value_at: self.wide_value_at(),
        }
    }

    fn compiled_layout(&self, id: u32, spills: u32, most_arguments: u32) -> CompiledLayout {
        let words = even(WINDOW_WORDS + calls::most_stack_words(most_arguments) + spills as i32);
        CompiledLayout { id, frame_bytes: 8 * words as u32, spill_offset: -8 * spills as i32, spills }
    }

    fn keeps_locals_in_registers(&self) -> bool {
        false
    }

    /// An int takes the four bytes at its slot's address, which on a big-endian machine are the high half.
    #[inline(always)]
    fn narrow_shift(&self) -> u32 {
        32
    }

    fn wide_value_at(&self) -> u16 {
        1
    }

    fn new_stack(&self) -> Stack {
        let mut stack = Stack::default();
        Window::current(&stack).set_sp(&mut stack, Addr::TOP.words(-C_FRAME_WORDS));
        stack
    }

    #[inline]
    fn stack_pointer(&self, stack: &Stack) -> Addr {
        Window::current(stack).sp(stack)
    }

    fn enter_interpreted(&self, stack: &mut Stack, layout: &Layout, call: &Call) {
        calls::enter_interpreted(stack, layout, call);
    }

    fn enter_compiled(&self, stack: &mut Stack, layout: &CompiledLayout, call: &Call) {
        calls::enter_compiled(stack, layout, call);
    }

    fn receive_arguments(&self, stack: &Stack, kinds: &[Kind], values: &mut Arguments) {
        calls::receive_arguments(stack, kinds, values);
    }

    fn enter_from_vm(&self, stack: &mut Stack, _arguments: u32, return_to: Pc) {
        calls::enter_from_vm(stack, return_to);
    }

    fn enter_rebuilt(&self, stack: &mut Stack, layout: &Layout, rebuild: &Rebuild) {
        rebuild::enter(stack, layout, rebuild);
    }

    fn leave(&self, stack: &mut Stack, kind: FrameKind) -> Pc {
        calls::leave(stack, kind)
    }

    fn pass_result(&self, stack: &mut Stack, kind: Kind, value: Value) {
        calls::pass_result(stack, is_floating(kind), super::convention::to_word(0, kind, value));
    }

    fn receive_result(&self, stack: &Stack, kind: Kind) -> Value {
        calls::receive_result(stack, Window::current(stack), is_floating(kind))
    }

    fn resume_interpreted(&self, stack: &mut Stack) {
        let window = Window::current(stack);
        stack.copy(window.at(LLAST_SP), window.at(windows::SP));
    }

    fn park(&self, stack: &mut Stack, pc: Pc, first_free: Addr) {
        stack.set_pc(pc);
        calls::record_position(stack, Window::current(stack), pc, first_free);
    }

    fn interpreted_bases(&self, stack: &Stack) -> Bases {
        let window = Window::current(stack);
        bases(stack, window.at(LLOCALS), window.at(LMONITORS))
    }

    fn compiled_bases(&self, stack: &Stack, layout: &CompiledLayout) -> CompiledBases {
        let window = Window::current(stack);
        let spills = unbiased(stack.get(window.at(FP))).bytes(layout.spill_offset);
        CompiledBases { general: window.start().words(-i32::from(local(0).0)), floating: FLOATING, spills }
    }

    #[inline]
    fn monitors(&self, stack: &Stack, _: &Prologue) -> MonitorWords {
        let window = Window::current(stack);
        monitor_words(unbiased(stack.get(window.at(FP))), pointer(stack, window.at(LMONITORS)))
    }

    fn monitors_of(&self, stack: &Stack, frame: &Frame, _: &Prologue) -> MonitorWords {
        monitor_words(frame.fp, pointer(stack, frame.register(LMONITORS)))
    }

    #[inline]
    fn add_monitor(&self, stack: &mut Stack, depth: u16) -> Option<Addr> {
        Some(calls::add_monitor(stack, depth))
    }

    fn youngest(&self, stack: &Stack) -> Frame {
        let window = Window::current(stack);
        let fp = unbiased(stack.get(window.at(FP)));
        let registers = std::array::from_fn(|number| window.at(Register(number as u8)));
        Frame { fp, low: window.sp(stack), high: fp, pc: stack.pc(), pc_at: Addr::PROGRAM_COUNTER, registers, depth: 0 }
    }

    /// HotSpot flushes the windows before it walks. Looking must change nothing here, so the walk goes through the
    /// ring for as long as the windows are still in it.
    fn step_to_caller(&self, stack: &Stack, frame: &mut Frame, kind: FrameKind) {
        if let FrameKind::Entry = kind {
            for (register, saved) in calls::saved_floating(frame.fp) {
                frame.registers[usize::from(register.0)] = saved;
            }
        }
        frame.pc_at = frame.register(I7_CALL);
        frame.pc = return_address(stack, frame.pc_at);
        frame.low = frame.fp;
        frame.depth += 1;
        let resident = u64::from(frame.depth) <= stack.get(CAN_RESTORE);
        let start = if resident { Window::current(stack).older(frame.depth).start() } else { frame.low };
        for index in 0..WINDOW_WORDS {
            frame.registers[usize::from(local(0).0) + index as usize] = start.words(index);
        }
        frame.fp = unbiased(stack.get(frame.register(FP)));
        frame.high = frame.fp;
    }

    fn slot_address(&self, stack: &Stack, frame: &Frame, slot: Slot) -> Addr {
        bases(stack, frame.register(LLOCALS), frame.register(LMONITORS)).address(slot)
    }

    fn flush(&self, stack: &mut Stack) {
        windows::flush(stack);
    }

    fn describe(&self, stack: &Stack, frame: &Frame, kind: FrameKind, claims: &mut Claims) {
        describe::frame(stack, frame, kind, claims);
    }

    fn registers(&self, stack: &Stack) -> Vec<(String, Addr)> {
        describe::registers(stack)
    }

    fn windows(&self, stack: &Stack) -> Option<RegisterWindows> {
        Some(describe::ring(stack))
    }

    #[inline(always)]
    fn quick_call(
        words: &mut impl Words,
        callee: &Prologue,
        site: CallSite,
        pc: Pc,
        return_to: Pc,
        limit: Addr,
    ) -> Option<Bases> {
        calls::quick_call(words, callee, site, pc, return_to, limit)
    }

    #[inline(always)]
    fn return_address(words: &impl Words) -> Pc {
        return_address(words, Window::current(words).at(I7_CALL))
    }

    #[inline(always)]
    fn quick_return(words: &mut impl Words, _: &Prologue, result: Value, floating: bool) -> (Bases, Value) {
        calls::pass_result(words, floating, result.0);
        let caller = windows::restore(words, Window::current(words));
        words.copy(caller.at(LLAST_SP), caller.at(windows::SP));
        (bases(words, caller.at(LLOCALS), caller.at(LMONITORS)), calls::receive_result(words, caller, floating))
    }
}

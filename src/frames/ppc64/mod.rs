//! Jikes RVM's convention for 64-bit PowerPC.
//!
//! R1 is the frame pointer and the lowest address of the frame. Locals live in the callee-saved registers R16-R31 and
//! F14-F31 while those last; the operand stack is always in memory.
//!
//! ```text
//!   high   | saved F14...          |   the caller's values of the registers that this method uses
//!          | saved R16...          |
//!      B ->| monitors              |   only if the method locks (Jikes RVM keeps no such list)
//!          | home of local 0 ...   |   reserved even when the local is in a register
//!      E ->| operand 0 ...         |   pushes move downwards
//!     24 ->| excess arguments      |   for a callee with more than 8 general or 13 floating ones
//!     16   | return address        |   into this method, written by whichever method it calls
//!      8   | method id             |
//!   FP ->  | the caller's FP       |
//! ```
//!
//! So a waiting frame's locals are not in that frame. Each is in the save area of the nearest younger frame that uses
//! the register, or still in the register, and a walk has to keep track as it goes.

mod calls;
mod describe;
mod layout;

use super::location::is_floating;
use super::{
    Addr, Arch, Arguments, Bases, Call, CallSite, Claims, CompiledBases, CompiledLayout, Convention, Frame, FrameKind,
};
use super::{Layout, MethodShape, MonitorWords, Pc, Prologue, Rebuild, Register, Slot, Stack, Target, Words};
use crate::classfile::Kind;
use crate::events::RegisterWindows;
use crate::heap::Value;

const FP: Addr = address_of(Register(1));
const FIRST_GENERAL_ARGUMENT: Register = Register(3);
const FIRST_FLOATING_ARGUMENT: Register = Register::floating(1);
const GENERAL_ARGUMENTS: u8 = 8;
const FLOATING_ARGUMENTS: u8 = 13;
const FIRST_GENERAL_LOCAL: Register = Register(16);
const FIRST_FLOATING_LOCAL: Register = Register::floating(14);

const ID_OFFSET: i32 = 8;
const RETURN_OFFSET: i32 = 16;
const HEADER_BYTES: u32 = 24;
/// The saved frame pointer that ends the chain.
const SENTINEL_FP: i64 = -2;
/// The id of a frame that has no Java method.
const INVISIBLE_ID: u32 = u32::MAX;

/// The volatile registers: compiled code keeps values in these, and an entry frame saves them.
const VOLATILE_GENERAL: [Register; 10] = consecutive(FIRST_GENERAL_ARGUMENT);
const VOLATILE_FLOATING: [Register; 13] = consecutive(FIRST_FLOATING_ARGUMENT);

const fn consecutive<const N: usize>(first: Register) -> [Register; N] {
    let mut registers = [first; N];
    let mut index = 0;
    while index < N {
        registers[index].0 += index as u8;
        index += 1;
    }
    registers
}

const fn address_of(register: Register) -> Addr {
    Addr::REGISTERS.words(register.0 as i32)
}

#[inline(always)]
fn pointer(words: &impl Words, at: Addr) -> Addr {
    Addr(words.get(at) as u32)
}

/// Operands and home slots are counted down from the frame's upper end, and register locals up from R0.
#[inline(always)]
fn bases(words: &impl Words, fp: Addr) -> Bases {
    Bases { locals: Addr::REGISTERS, operands: pointer(words, fp) }
}

/// The registers that a frame has saved, each with the word that holds it.
#[inline]
fn saved_registers(fp: Addr, high: Addr, kind: FrameKind) -> impl Iterator<Item = (Register, Addr)> {
    let (first, general, floating) = match kind {
        FrameKind::Interpreted(Layout { prologue, .. }) => (
            fp.bytes(prologue.save_offset as i32),
            (FIRST_GENERAL_LOCAL, prologue.saved_general),
            (FIRST_FLOATING_LOCAL, prologue.saved_floating),
        ),
        FrameKind::Compiled(_) => (high, (FIRST_GENERAL_LOCAL, 0), (FIRST_FLOATING_LOCAL, 0)),
        FrameKind::Entry => (
            high.words(-calls::ENTRY_SAVE_WORDS),
            (FIRST_GENERAL_ARGUMENT, VOLATILE_GENERAL.len() as u8),
            (FIRST_FLOATING_ARGUMENT, VOLATILE_FLOATING.len() as u8),
        ),
    };
    let register = move |index: u8| match index.checked_sub(general.1) {
        None => Register(general.0.0 + index),
        Some(index) => Register(floating.0.0 + index),
    };
    (0..general.1 + floating.1).map(move |index| (register(index), first.words(index.into())))
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Ppc64;

impl Convention for Ppc64 {
    fn target(&self) -> Target {
        Target { arch: Arch::Ppc64, general: &VOLATILE_GENERAL, floating: &VOLATILE_FLOATING }
    }

    fn register_name(&self, register: Register) -> String {
        format!("{}{}", if register.is_floating() { 'F' } else { 'R' }, register.number())
    }

    fn layout(&self, shape: &MethodShape) -> Layout {
        layout::interpreted(shape)
    }

    fn compiled_layout(&self, id: u32, spills: u32, most_arguments: u32) -> CompiledLayout {
        let spill_offset = HEADER_BYTES + layout::excess_bytes(most_arguments);
        CompiledLayout { id, frame_bytes: spill_offset + 8 * spills, spill_offset: spill_offset as i32, spills }
    }

    fn keeps_locals_in_registers(&self) -> bool {
        true
    }

    #[inline(always)]
    fn narrow_shift(&self) -> u32 {
        0
    }

    fn wide_value_at(&self) -> u16 {
        0
    }

    fn new_stack(&self) -> Stack {
        let mut stack = Stack::default();
        let sentinel = Addr::TOP.bytes(-(HEADER_BYTES as i32));
        stack.set(sentinel, SENTINEL_FP as u64);
        calls::write_id(&mut stack, sentinel, INVISIBLE_ID);
        stack.set(FP, sentinel.0.into());
        stack
    }

    #[inline]
    fn stack_pointer(&self, stack: &Stack) -> Addr {
        pointer(stack, FP)
    }

    fn enter_interpreted(&self, stack: &mut Stack, layout: &Layout, call: &Call) {
        calls::enter_interpreted(stack, layout, call);
    }

    fn enter_compiled(&self, stack: &mut Stack, layout: &CompiledLayout, call: &Call) {
        calls::pass_arguments(stack, call);
        calls::push_growing(stack, layout.frame_bytes, layout.id, call.return_to);
    }

    fn receive_arguments(&self, stack: &Stack, kinds: &[Kind], values: &mut Arguments) {
        calls::receive_arguments(stack, kinds, values);
    }

    fn enter_from_vm(&self, stack: &mut Stack, arguments: u32, return_to: Pc) {
        calls::enter_from_vm(stack, arguments, return_to);
    }

    fn enter_rebuilt(&self, stack: &mut Stack, layout: &Layout, rebuild: &Rebuild) {
        calls::push_interpreted(stack, layout, rebuild.return_to);
    }

    fn leave(&self, stack: &mut Stack, kind: FrameKind) -> Pc {
        let fp = pointer(stack, FP);
        let caller = pointer(stack, fp);
        for (register, saved) in saved_registers(fp, caller, kind) {
            stack.copy(saved, address_of(register));
        }
        stack.set(FP, caller.0.into());
        Pc(stack.get(caller.bytes(RETURN_OFFSET)) as u32)
    }

    fn pass_result(&self, stack: &mut Stack, kind: Kind, value: Value) {
        stack.set(calls::result_register(is_floating(kind)), super::convention::to_word(0, kind, value));
    }

    fn receive_result(&self, stack: &Stack, kind: Kind) -> Value {
        Value(stack.get(calls::result_register(is_floating(kind))))
    }

    fn resume_interpreted(&self, _: &mut Stack) {}

    fn park(&self, stack: &mut Stack, pc: Pc, _first_free: Addr) {
        // Baseline code has no operand stack pointer: the depth follows from the place in the code.
        stack.set_pc(pc);
    }

    fn interpreted_bases(&self, stack: &Stack) -> Bases {
        bases(stack, pointer(stack, FP))
    }

    fn compiled_bases(&self, stack: &Stack, layout: &CompiledLayout) -> CompiledBases {
        let spills = pointer(stack, FP).bytes(layout.spill_offset);
        CompiledBases { general: Addr::REGISTERS, floating: address_of(Register::floating(0)), spills }
    }

    #[inline]
    fn monitors(&self, stack: &Stack, method: &Prologue) -> MonitorWords {
        layout::monitor_words(pointer(stack, FP), method)
    }

    fn monitors_of(&self, _: &Stack, frame: &Frame, method: &Prologue) -> MonitorWords {
        layout::monitor_words(frame.fp, method)
    }

    fn add_monitor(&self, _: &mut Stack, _depth: u16) -> Option<Addr> {
        None
    }

    fn youngest(&self, stack: &Stack) -> Frame {
        let fp = pointer(stack, FP);
        let registers = std::array::from_fn(|number| address_of(Register(number as u8)));
        Frame {
            fp,
            low: fp,
            high: pointer(stack, fp),
            pc: stack.pc(),
            pc_at: Addr::PROGRAM_COUNTER,
            registers,
            depth: 0,
        }
    }

    fn step_to_caller(&self, stack: &Stack, frame: &mut Frame, kind: FrameKind) {
        for (register, saved) in saved_registers(frame.fp, frame.high, kind) {
            frame.registers[usize::from(register.0)] = saved;
        }
        frame.fp = frame.high;
        frame.low = frame.fp;
        frame.high = pointer(stack, frame.fp);
        frame.pc_at = frame.fp.bytes(RETURN_OFFSET);
        frame.pc = Pc(stack.get(frame.pc_at) as u32);
        frame.depth += 1;
    }

    fn slot_address(&self, _: &Stack, frame: &Frame, slot: Slot) -> Addr {
        if slot.0 < 0 { frame.high.bytes(slot.0) } else { frame.registers[slot.0 as usize / 8] }
    }

    fn flush(&self, _: &mut Stack) {}

    fn describe(&self, _: &Stack, frame: &Frame, kind: FrameKind, claims: &mut Claims) {
        describe::frame(frame, kind, claims);
    }

    fn registers(&self, _: &Stack) -> Vec<(String, Addr)> {
        let shown = [1..=1, 3..=12, 16..=31, 33..=63].into_iter().flatten().map(Register);
        shown.map(|register| (self.register_name(register), address_of(register))).collect()
    }

    fn windows(&self, _: &Stack) -> Option<RegisterWindows> {
        None
    }

    #[inline(always)]
    fn quick_call(
        words: &mut impl Words,
        callee: &Prologue,
        site: CallSite,
        _: Pc,
        return_to: Pc,
        limit: Addr,
    ) -> Option<Bases> {
        calls::quick_call(words, callee, site.first_argument, return_to, limit)
    }

    #[inline(always)]
    fn return_address(words: &impl Words) -> Pc {
        Pc(words.get(pointer(words, pointer(words, FP)).bytes(RETURN_OFFSET)) as u32)
    }

    #[inline(always)]
    fn quick_return(words: &mut impl Words, callee: &Prologue, result: Value, floating: bool) -> (Bases, Value) {
        calls::quick_return(words, callee, result, floating)
    }
}

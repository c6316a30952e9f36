//! The state of emitting one interpreted method, and what many templates do: read and write slots, count, jump and stop.

mod objects;

mod calls;

mod instructions;

mod body;

pub use body::add;

use super::shape::RecordShape;
use super::template::{Cause, Entry};
use crate::classfile::Kind;
use crate::compiler::ir::Access;
use crate::compiler::wasm::abi::Helper;
use crate::compiler::wasm::assembler::{Assembler, Operand, Scope};
use crate::engine::code::interpreted::{Decoded, Instruction};
use crate::frames::{Convention, Pc, Slot};
use crate::heap::{Cell, Heap};
use wasm_encoder::{BlockType, ValType};

/// The function's locals, which follow its parameters.
#[derive(Clone, Copy)]
struct Locals {
    /// The number of the entry that the table of jumps is to take.
    entry: u32,
    /// For use within one template.
    first: u32,
    second: u32,
    /// The bits of a call's result, until it is known that the call has returned.
    result: u32,
}

impl Locals {
    pub const TYPES: [ValType; 4] = [ValType::I32, ValType::I32, ValType::I32, ValType::I64];

    fn after(parameters: u32) -> Locals {
        Locals { entry: parameters, first: parameters + 1, second: parameters + 2, result: parameters + 3 }
    }
}

/// The scopes around all the templates.
#[derive(Clone, Copy)]
struct Exits {
    /// Goes round to the table of jumps.
    dispatch: Scope,
    /// For a call that has thrown, is unwinding, or has left no fuel.
    abnormal: Scope,
    /// Takes a [`Cause`] and a place.
    stop: Scope,
}

struct Function<'f, 'a> {
    wasm: &'f mut Assembler<'a>,
    heap: &'f Heap,
    convention: &'static dyn Convention,
    decoded: &'f Decoded,
    shape: &'f RecordShape,
    entries: &'f [Entry],
    /// For each instruction that is jumped to, in order, the block that ends just before it.
    labels: Vec<(Pc, Scope)>,
    locals: Locals,
    exits: Exits,
    /// Whether the tier policy wants to hear of loops.
    counts_back_edges: bool,
    /// The instruction being emitted.
    pc: Pc,
}

/// Writes the value on wasm's stack as the word that an interpreted frame would hold.
fn store_word(wasm: &mut Assembler, convention: &dyn Convention, kind: Kind, offset: u32) {
    match kind {
        Kind::Long => {}
        Kind::Double => return wasm.store(Access::Double, offset),
        Kind::Reference => _ = wasm.code().i64_extend_i32_u(),
        Kind::Int | Kind::Float => {
            if kind == Kind::Float {
                wasm.code().i32_reinterpret_f32();
            }
            match convention.narrow_shift() {
                0 => wasm.code().i64_extend_i32_s(),
                shift => wasm.code().i64_extend_i32_u().i64_const(shift.into()).i64_shl(),
            };
        }
    }
    wasm.store(Access::Long, offset);
}

impl<'a> Function<'_, 'a> {
    fn slot(&self, slot: Slot, kind: Kind) -> Operand {
        let is_narrow = matches!(kind, Kind::Int | Kind::Float);
        Operand::Recorded(
            kind,
            self.shape.offset(slot) + if is_narrow { self.convention.narrow_shift() / 8 } else { 0 },
        )
    }

    fn int(&self, slot: Slot) -> Operand {
        self.slot(slot, Kind::Int)
    }

    fn reference(&self, slot: Slot) -> Operand {
        self.slot(slot, Kind::Reference)
    }

    /// Puts into a slot what `value` leaves on wasm's stack.
    fn set(&mut self, slot: Slot, kind: Kind, value: impl FnOnce(&mut Assembler<'a>)) {
        self.wasm.push(Operand::TOP);
        value(self.wasm);
        store_word(self.wasm, self.convention, kind, self.shape.offset(slot));
    }

    fn copy(&mut self, to: Slot, from: Operand) {
        self.set(to, from.kind(), |wasm| wasm.push(from));
    }

    /// Pushes the host's address of a word of the record, for a helper.
    fn push_address(wasm: &mut Assembler, offset: u32) {
        wasm.push(Operand::TOP);
        wasm.code().i32_const(offset as i32).i32_add();
    }

    fn stop(&mut self, cause: Cause) {
        self.wasm.code().i32_const(cause.at(self.pc));
        self.wasm.branch(self.exits.stop);
    }

    /// Stops if `condition` leaves anything but zero on wasm's stack.
    fn stop_if(&mut self, cause: Cause, condition: impl FnOnce(&mut Assembler<'a>)) {
        self.wasm.code().i32_const(cause.at(self.pc));
        condition(self.wasm);
        self.wasm.seldom_branch_if(self.exits.stop);
        self.wasm.code().drop();
    }

    /// Takes the slow path if `value` leaves a zero on wasm's stack.
    fn require(&mut self, value: impl FnOnce(&mut Assembler<'a>)) {
        self.stop_if(Cause::SlowPath, |wasm| {
            value(wasm);
            wasm.code().i32_eqz();
        });
    }

    /// A reference that must not be null.
    fn object(&mut self, slot: Slot) -> Operand {
        let (reference, local) = (self.reference(slot), self.locals.first);
        self.require(|wasm| {
            wasm.push(reference);
            wasm.code().local_tee(local);
        });
        Operand::Local(Kind::Reference, local)
    }

    /// Adds one to a counter, if the method has a profile. Like the interpreter's, it stops at its greatest value.
    fn count(&mut self, counters: Cell, offset: u32) {
        if counters.0 != 0 {
            let (counter, sum) = (Operand::Fixed(Kind::Int, counters.at(offset)), self.locals.second);
            self.wasm.assign_with(counter, |wasm| {
                wasm.push(counter);
                wasm.code().i32_const(1).i32_add().local_tee(sum).local_get(sum).i32_eqz().i32_sub();
            });
        }
    }

    fn count_type(&mut self, counters: Cell, object: Operand) {
        if counters.0 != 0 {
            self.wasm.call_helper(Helper::CountType, &[Operand::int(counters.0), object]);
        }
    }

    fn pay_for_block(&mut self, first: Pc) {
        self.wasm.spend(Instruction::cost(self.heap, first).into());
    }

    /// Goes forwards to the start of a block, and pays for the block.
    fn jump(&mut self, target: Pc) {
        self.pay_for_block(target);
        let label = self.labels.binary_search_by_key(&target, |&(pc, _)| pc).expect("each target has a label");
        self.wasm.branch(self.labels[label].1);
    }

    /// Runs `then` if the int on wasm's stack is not zero.
    fn when(&mut self, then: impl FnOnce(&mut Self)) {
        self.wasm.open_if(BlockType::Empty);
        then(self);
        self.wasm.close();
    }
}

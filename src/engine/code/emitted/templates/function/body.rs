//! The frame of an interpreted method's function, around its templates.
//!
//! ```text
//! a call is counted and its arguments are stored, or else a frame is taken up from its record
//! loop $dispatch
//!   block $leave, block $abnormal, block $stop
//!     a block for each place that is jumped to, the last outermost
//!       the table of jumps
//!     the templates, each after the end of its block
//!   stop: tell the engine why
//!   abnormal: go round to a handler, if there is one
//! return the status
//! ```

use super::{Exits, Function, Locals, store_word};
use crate::classfile::Kind;
use crate::compiler::ir::{BinaryOp, Condition, Constant};
use crate::compiler::wasm::Batch;
use crate::compiler::wasm::abi::{self, Helper, Signature, exchange, frame_record};
use crate::compiler::wasm::assembler::{Assembler, FUEL, Operand, Scope, TOP};
use crate::engine::code::emitted::templates::shape::RecordShape;
use crate::engine::code::emitted::templates::template::{Cause, Entry, Template};
use crate::engine::code::interpreted::Decoded;
use crate::engine::code::interpreted::instruction::{Instruction, Operands};
use crate::engine::code::record;
use crate::frames::{Convention, Pc};
use crate::heap::layout::method_record::INVOCATIONS;
use crate::heap::{Cell, Heap};
use crate::runtime::Runtime;
use wasm_encoder::BlockType;

/// Adds a method's function, which will go into the table at `slot`, unless its frames are too large. Its adapter is
/// left for the caller to fill in.
pub fn add(
    batch: &mut Batch,
    runtime: &Runtime,
    (decoded, convention): (&Decoded, &'static dyn Convention),
    (code, slot): (u32, u32),
    counts_back_edges: bool,
) -> Option<Template> {
    let shape = Some(RecordShape::of(decoded, runtime)).filter(|shape| shape.charge <= abi::LARGEST_CHARGE)?;
    let (heap, signature) = (&runtime.heap, Signature::of_method(decoded.method, runtime));
    let (entries, targets) = find_places(decoded, heap);
    let locals = Locals::after(2 + signature.parameters.len() as u32);
    let name = runtime.classes.method_name(decoded.method) + " (interpreted)";
    batch.add_function(&name, &signature, Locals::TYPES.into(), slot, |wasm| {
        prologue(wasm, (decoded, convention), &shape, code, locals);
        let (dispatch, leave) = (wasm.open_loop(), wasm.open_block());
        let exits = Exits { dispatch, abnormal: wasm.open_block(), stop: wasm.open_with_int() };
        let (shape, entries, pc) = (&shape, &entries[..], decoded.entry());
        let labels = Vec::new();
        let mut function =
            Function { wasm, heap, convention, decoded, shape, entries, labels, locals, exits, counts_back_edges, pc };
        function.templates(&targets);
        function.ways_out(leave, signature.result);
    });
    Some(Template { slot, adapter: 0, shape, entries })
}

/// The entries, and each instruction that a jump or an entry leads to.
fn find_places(decoded: &Decoded, heap: &Heap) -> (Vec<Entry>, Vec<Pc>) {
    let (mut starts, mut calls, mut targets) = (vec![decoded.entry()], Vec::new(), Vec::new());
    if decoded.has_handlers {
        starts.extend(decoded.block_starts());
    }
    for pc in decoded.pcs() {
        let mut instruction = Instruction::read(heap, pc);
        calls.extend(instruction.is_linked_call().then_some((pc, true)));
        match instruction.operands() {
            Operands::Branch(it) => targets.push(it.target),
            Operands::BranchOnConstant(it) => targets.push(it.target),
            Operands::Jump(it) => targets.push(it.target),
            Operands::Switch(it) => targets.extend(it.rows(heap).map(|(_, target)| target)),
            Operands::BackEdge(it) => starts.push(it.header),
            _ => {}
        }
    }
    targets.extend(&starts);
    targets.sort_unstable();
    targets.dedup();
    let mut places: Vec<_> = starts.into_iter().map(|pc| (pc, false)).chain(calls).collect();
    places.sort_unstable();
    places.dedup();
    let entry = |(pc, is_after_call)| Entry { pc, is_after_call, is_linked: Instruction::read(heap, pc).is_linked() };
    (places.into_iter().map(entry).collect(), targets)
}

/// Leaves the entry's number in its local, or -1 for a call.
fn prologue(
    wasm: &mut Assembler,
    (decoded, convention): (&Decoded, &dyn Convention),
    shape: &RecordShape,
    code: u32,
    locals: Locals,
) {
    wasm.code().local_get(TOP).i32_const(Template::RESUME as i32).i32_and();
    wasm.expect(false);
    wasm.open_if(BlockType::Empty);
    wasm.code().local_get(TOP).i32_const((shape.charge + Template::RESUME) as i32).i32_sub().local_set(TOP);
    wasm.push(Operand::Exchanged(Kind::Int, exchange::ARGUMENTS));
    wasm.push(Operand::Exchanged(Kind::Long, exchange::RESULT));
    wasm.code().local_set(locals.result).local_set(locals.entry).else_();

    wasm.code().local_get(TOP).i32_const(shape.charge as i32).i32_sub().local_set(TOP);
    wasm.code().i32_const(-1).local_set(locals.entry);
    let parameters: Vec<_> = decoded.layout.parameter_slots().collect();
    for ((local, &kind), &slot) in (FUEL + 1..).zip(&decoded.layout.parameters).zip(&parameters) {
        wasm.code().local_get(TOP).local_get(local);
        store_word(wasm, convention, kind, shape.offset(slot));
    }
    // What an earlier record has left in a local would be shown in pictures until the method assigns to it.
    let unassigned = shape.locals.iter().filter(|slot| !parameters.contains(slot)).map(|&slot| shape.offset(slot));
    for offset in unassigned.chain((RecordShape::MONITORS..).step_by(8).take(shape.monitor_words() as usize)) {
        wasm.assign(Operand::Recorded(Kind::Long, offset), Operand::Constant(Constant::Long(0)));
    }
    count_call(wasm, wasm.around.runtime.classes.method(decoded.method).record);
    wasm.close();
    wasm.assign(Operand::Recorded(Kind::Int, frame_record::CODE), Operand::int(code));
}

/// The tier policy has to see the call that finds the count at its trigger, so the one before takes the function away.
fn count_call(wasm: &mut Assembler, method: Cell) {
    let [calls, trigger, function] = [INVOCATIONS, record::CALL_TRIGGER, record::FUNCTION]
        .map(|offset| Operand::Fixed(Kind::Int, method.at(offset)));
    wasm.assign_with(calls, |wasm| wasm.binary(BinaryOp::Add, calls, Operand::int(1)));
    wasm.test(Condition::NotBelow, calls, trigger);
    wasm.expect(false);
    wasm.open_if(BlockType::Empty);
    wasm.assign(function, Operand::int(0));
    wasm.close();
}

impl Function<'_, '_> {
    fn templates(&mut self, targets: &[Pc]) {
        let calls = self.entries.iter().filter(|entry| entry.is_after_call).map(|entry| (entry.pc, true));
        let mut places: Vec<_> = targets.iter().map(|&pc| (pc, false)).chain(calls).collect();
        places.sort_unstable();
        let mut blocks: Vec<_> = places.into_iter().rev().map(|place| (place, self.wasm.open_block())).collect();
        blocks.reverse();
        self.labels = blocks
            .iter()
            .filter(|((_, is_after_call), _)| !is_after_call)
            .map(|&((pc, _), block)| (pc, block))
            .collect();

        self.wasm.test(Condition::Lt, Operand::Local(Kind::Int, self.locals.entry), Operand::int(0));
        self.when(|function| {
            function.pay_for_block(function.pc);
            function.stop_if(Cause::Poll, |wasm| wasm.test(Condition::Le, Operand::FUEL, Operand::int(0)));
            function.wasm.branch(blocks[0].1);
        });
        let block_of =
            |entry: &Entry| blocks[blocks.partition_point(|&(place, _)| place < (entry.pc, entry.is_after_call))].1;
        let depths: Vec<_> = self.entries.iter().map(|entry| self.wasm.depth(block_of(entry))).collect();
        self.wasm.code().local_get(self.locals.entry).br_table(depths, 0);

        let mut targets = targets.iter().peekable();
        for pc in self.decoded.pcs() {
            if targets.next_if_eq(&&pc).is_some() {
                self.wasm.close();
            }
            self.pc = pc;
            self.template(Instruction::read(self.heap, pc));
        }
        self.wasm.code().unreachable();
    }

    fn ways_out(&mut self, leave: Scope, result: Option<Kind>) {
        let (wasm, entry) = (&mut *self.wasm, Operand::Local(Kind::Int, self.locals.entry));
        wasm.close();
        wasm.code().local_set(self.locals.entry);
        wasm.call_helper(Helper::Stop, &[entry, Operand::FUEL, Operand::TOP]);
        wasm.code().local_set(self.locals.entry);
        wasm.branch(leave);

        wasm.close();
        wasm.exchange(exchange::RESULT, Operand::Local(Kind::Long, self.locals.result));
        wasm.call_helper(Helper::FindHandler, &[Operand::FUEL, Operand::TOP]);
        wasm.push(Operand::Exchanged(Kind::Int, exchange::FUEL));
        wasm.code().local_set(FUEL).local_tee(self.locals.entry).i32_const(0).i32_ge_s();
        wasm.branch_if(self.exits.dispatch);

        wasm.close();
        wasm.close();
        if let Some(kind) = result {
            wasm.push(Operand::Constant(Constant::zero(kind)));
        }
        wasm.push(entry);
    }
}

//! Turns a method's bytecode into instructions, block by block, and puts them in the fixed area.
//!
//! ```text
//! | the prologue | the instructions | the rows of the switch tables |
//! ```

use super::decoded::Decoded;
use super::instruction::{BackEdge, Branch, BranchOnConstant, COST_OFFSET, Instruction, Jump, MethodExit};
use super::instruction::{Monitor, Operands, Return};
use super::translate::Translator;
use crate::classfile::{BlockId, Flow, InvokeKind, Kind, Op, Prices};
use crate::engine::code::record;
use crate::frames::{Convention, LocalUse, MethodShape, Pc};
use crate::runtime::{Attempt, MethodId, Pragmas, Runtime};
use std::sync::OnceLock;

/// What a call of a native method costs, beyond the call itself.
const NATIVE_COST: u16 = 20;

/// `flow` is `None` for a native method. Given its `fused` decoding, or if it has subroutines, the result is plain.
pub(super) fn decode(
    runtime: &mut Runtime,
    convention: &'static dyn Convention,
    method: MethodId,
    flow: Option<&Flow>,
    fused: Option<&Decoded>,
) -> Attempt<Decoded> {
    let layout = convention.layout(&shape(runtime, method, flow));
    let plain = fused.is_some() || flow.is_some_and(Flow::has_subroutines);
    let locks = runtime.classes.method(method).flags.is_synchronized() || flow.is_some_and(|flow| lock_sites(flow) > 0);
    let has_handlers = runtime.classes.has_handlers(method);
    let polls_accesses = fused.map_or(runtime.threads.schedule().is_some(), |fused| fused.polls_accesses);
    let mut translator = Translator::new(runtime, convention, method, &layout, locks);
    match flow {
        Some(flow) => translator.bytecode(flow, plain, fused, polls_accesses),
        None => translator.native(runtime.classes.method_info(method).signature.result_kind()),
    }
    let Translator { out, mut labels, tables, .. } = translator;
    let (instructions, points, deferred) = (out.instructions, out.points, out.deferred);

    let code_bytes = Decoded::HEADER_BYTES + instructions.len() as u32 * Instruction::BYTES;
    let bytes = code_bytes + 8 * tables.len() as u32;
    let start = runtime.heap.allocate_fixed(bytes).map_err(record::out_of_code_space)?.0;
    let pc = |index: u32| Pc(start + Decoded::HEADER_BYTES + index * Instruction::BYTES);
    let address_of = |label: Pc| pc(labels[label.0 as usize]);
    layout.prologue.write_to(runtime.heap.bytes_mut(start, Decoded::HEADER_BYTES));
    for (index, mut instruction) in (0..).zip(instructions) {
        relocate(&mut instruction, address_of, start, start + code_bytes);
        instruction.write(&mut runtime.heap, pc(index));
    }
    for (row, (key, label)) in (start + code_bytes..).step_by(8).zip(tables) {
        runtime.heap.set(row, key);
        runtime.heap.set(row + 4, address_of(label).0);
    }
    labels.truncate(flow.map_or(0, |flow| flow.blocks.len()));

    let decoded = Decoded {
        method,
        layout,
        plain,
        locks,
        polls_accesses,
        has_handlers,
        start,
        points,
        deferred,
        blocks: labels,
        flow: OnceLock::new(),
    };
    write_costs(runtime, &decoded, flow);
    if runtime.profiles.is_profiled(method) {
        decoded.attach_profile(runtime);
    }
    Ok(decoded)
}

/// Until its decoding has an address, an instruction's target is a label, and its table a row's number.
fn relocate(instruction: &mut Instruction, address_of: impl Fn(Pc) -> Pc, start: u32, tables: u32) {
    match instruction.operands() {
        Operands::Branch(Branch { target, .. })
        | Operands::BranchOnConstant(BranchOnConstant { target, .. })
        | Operands::Jump(Jump { target })
        | Operands::BackEdge(BackEdge { header: target, .. }) => *target = address_of(*target),
        Operands::Switch(switch) => switch.table = tables + 8 * switch.table,
        Operands::Return(Return { prologue, .. })
        | Operands::Monitor(Monitor { prologue, .. })
        | Operands::MethodExit(MethodExit { prologue, .. }) => *prologue = start,
        _ => {}
    }
}

pub(super) fn write_costs(runtime: &mut Runtime, decoded: &Decoded, flow: Option<&Flow>) {
    let costs = flow.map_or_else(|| vec![NATIVE_COST], |flow| block_costs(flow, runtime.prices.interpreted()));
    for (&first, &cost) in decoded.blocks.iter().zip(&costs).rev() {
        runtime.heap.set(decoded.pc(first).0 + COST_OFFSET, cost);
    }
    // A call pays at the method's first instruction, which may be a lock that comes before the first block.
    runtime.heap.set(decoded.entry().0 + COST_OFFSET, costs[0]);
}

/// What a jump to each block is charged. No instruction pays for falling into the next, so the jump pays for that too.
fn block_costs(flow: &Flow, prices: &Prices) -> Vec<u16> {
    let (mut costs, mut cost) = (vec![0; flow.blocks.len()], 0u32);
    for id in flow.blocks.indices().rev() {
        let own: u32 = flow.instructions(id).iter().map(|each| each.op.cost(prices)).sum();
        cost = own.saturating_add(if falls_into_next(flow, id) { cost } else { 0 });
        costs[id.index()] = cost.try_into().unwrap_or(u16::MAX);
    }
    costs
}

fn lock_sites(flow: &Flow) -> u16 {
    flow.all_instructions().iter().filter(|each| matches!(each.op, Op::MonitorEnter)).count() as u16
}

fn shape(runtime: &Runtime, method: MethodId, flow: Option<&Flow>) -> MethodShape {
    let (info, pragmas) = (runtime.classes.method_info(method), runtime.classes.pragmas(method));
    let (max_locals, max_stack) = match flow.and(info.code.as_ref()) {
        Some(code) => (code.max_locals, code.max_stack),
        None => (info.argument_slots(), Kind::Long.slots()),
    };
    let mut shape = MethodShape {
        id: method.raw(),
        parameters: info.argument_kinds().collect(),
        locals: vec![LocalUse::default(); max_locals.into()],
        max_stack,
        passes_appendix: false,
        monitors: flow.map_or(0, lock_sites) + u16::from(info.flags.is_synchronized()),
        no_registers: pragmas.contains(Pragmas::NO_REGISTERS),
        saves_all_registers: pragmas.contains(Pragmas::SAVE_LS_REGISTERS),
    };
    for instruction in flow.map_or(&[][..], Flow::all_instructions) {
        match instruction.op {
            Op::Store(kind, local) => shape.locals[usize::from(local)].add(kind),
            Op::Invoke(kind @ (InvokeKind::Dynamic | InvokeKind::Virtual), index) => {
                shape.passes_appendix |= runtime.is_handle_call(runtime.classes.method(method).class, kind, index);
            }
            _ => {}
        }
    }
    shape
}

/// Whether control runs from the end of `block` into the next, with no instruction to take it there.
fn falls_into_next(flow: &Flow, block: BlockId) -> bool {
    let runs_on = flow.instructions(block).last().is_some_and(|last| !last.op.ends_block());
    runs_on && flow.blocks[block].successors.first() == Some(&(block + 1))
}

/// The blocks that a jump to `first` pays for.
pub fn paid_with(flow: &Flow, first: BlockId) -> impl Iterator<Item = BlockId> {
    std::iter::successors(Some(first), |&block| falls_into_next(flow, block).then(|| block + 1))
}

//! An independent proof that every safepoint can rebuild its frames.
//!
//! It trusts neither the builder's states nor the allocator's idea of what is live. It runs the finished code
//! symbolically, noting which value each register and spill slot holds: calls wipe the registers, and a safepoint
//! wipes every value that it does not list as live. Each use must find its value in place.
//! Then it asks the *bytecode* which slots are live in each frame, and of what kind, and looks for each of them.

use super::ensure;
use crate::classfile::{Kind, SlotKind};
use crate::compiler::Compilation;
use crate::compiler::bodies::Bodies;
use crate::compiler::ir::{BlockId, FrameState, Graph, Operation, ResumeMode, SafepointId, Terminator, Trap, ValueId};
use crate::events::TrapReason;
use crate::frames::Location;
use index_vec::{IndexVec, index_vec};
use std::collections::{BTreeMap, BTreeSet};

type Contents = BTreeMap<Location, ValueId>;

/// Describes the first value that could not be found, if there is one.
pub fn verify_safepoints(code: &Compilation, bodies: &mut Bodies) -> Result<(), String> {
    let (graph, structure) = (&code.graph, &code.structure);
    let mut on_entry: IndexVec<BlockId, Option<Contents>> = index_vec![None; graph.blocks.len()];
    let mut start = Contents::new();
    for &parameter in &graph.blocks[Graph::ENTRY].parameters {
        define(code, &mut start, parameter);
    }
    on_entry[Graph::ENTRY] = Some(start);
    // Contents only shrink as more paths are seen, so a fault found early is still a fault at the end.
    let mut pending = BTreeSet::from([0]);
    while let Some(position) = pending.pop_first() {
        let block = structure.order[position as usize];
        let mut contents = on_entry[block].clone().unwrap_or_default();
        run_block(code, block, &mut contents).map_err(|fault| format!("{block}: {fault}"))?;
        for next in graph.blocks[block].terminator.successors() {
            let before = on_entry[next].as_ref().map(Contents::len);
            let merged = on_entry[next].get_or_insert_with(|| contents.clone());
            merged.retain(|location, value| contents.get(location) == Some(value));
            if before != Some(merged.len()) {
                pending.insert(structure.position[next]);
            }
        }
    }
    for block in &structure.order {
        for id in graph.safepoints_in(std::slice::from_ref(block)) {
            let (safepoint, end) = (&graph.safepoints[id], &graph.blocks[*block].terminator);
            for (depth, frame) in graph.frames(safepoint.state).enumerate() {
                let resume = if depth == 0 { safepoint.resume } else { ResumeMode::InCall };
                let is_decided = depth == 0 && is_pruned_way(end) && end.safepoint() == Some(id);
                let described = |fault| format!("at bci {} of frame {depth}, {fault}", frame.bci);
                matches_bytecode(graph, frame, resume, is_decided, bodies).map_err(described)?;
            }
        }
    }
    Ok(())
}

fn run_block(code: &Compilation, id: BlockId, contents: &mut Contents) -> Result<(), String> {
    let block = &code.graph.blocks[id];
    for &value in &block.nodes {
        let node = &code.graph.nodes[value];
        node.inputs.iter().try_for_each(|&input| find(code, contents, input))?;
        let is_call = matches!(node.operation, Operation::Call(_));
        if is_call {
            contents.retain(|location, _| matches!(location, Location::Spill(_)));
        }
        node.safepoint.map_or(Ok(()), |safepoint| stop(code, contents, safepoint))?;
        if !is_call {
            // The operation may be tried again after a collection.
            node.inputs.iter().try_for_each(|&input| find(code, contents, input))?;
        }
        define(code, contents, value);
    }
    block.terminator.inputs().iter().try_for_each(|&input| find(code, contents, input))?;
    if let Terminator::Jump(next, _) = block.terminator {
        for &parameter in &code.graph.blocks[next].parameters {
            define(code, contents, parameter);
        }
    }
    block.terminator.safepoint().map_or(Ok(()), |safepoint| stop(code, contents, safepoint))
}

fn define(code: &Compilation, contents: &mut Contents, value: ValueId) {
    contents.extend(code.locations[value].map(|location| (location, value)));
}

fn find(code: &Compilation, contents: &Contents, value: ValueId) -> Result<(), String> {
    let in_place = code.locations[value].is_some_and(|location| contents.get(&location) == Some(&value));
    ensure!(in_place || code.graph.as_constant(value).is_some(), "{value} is not in its location");
    Ok(())
}

fn stop(code: &Compilation, contents: &mut Contents, id: SafepointId) -> Result<(), String> {
    let safepoint = &code.graph.safepoints[id];
    safepoint.live.iter().try_for_each(|&value| find(code, contents, value))?;
    contents.retain(|_, value| safepoint.live.contains(value));
    let mut real = code.graph.mentioned(id).filter(|&value| safepoint.removed.iter().all(|it| it.value != value));
    real.try_for_each(|value| find(code, contents, value)).map_err(|fault| format!("in a frame state, {fault}"))
}

fn is_pruned_way(end: &Terminator) -> bool {
    matches!(end, Terminator::Deoptimize(Trap { reason: TrapReason::UnstableIf, .. }, ..))
}

/// At a branch whose way `is_decided`, the frame needs only the locals of one way. This cannot tell which.
fn matches_bytecode(
    graph: &Graph,
    frame: &FrameState,
    resume: ResumeMode,
    is_decided: bool,
    bodies: &mut Bodies,
) -> Result<(), String> {
    let body = bodies.of(frame.method).map_err(|refusal| refusal.to_string())?;
    let block = body.flow.block_at(frame.bci).ok_or("there is no such bytecode")?;
    let instruction = body.flow.instruction_at(frame.bci).ok_or("there is no such bytecode")?;
    let mut expected = body.flow.kinds_before(block, frame.bci);
    match resume {
        ResumeMode::Reexecute | ResumeMode::BeforeLock => {}
        ResumeMode::InCall => expected.stack.truncate(expected.stack.len() - usize::from(instruction.pops)),
        ResumeMode::Throwing => expected.stack = vec![SlotKind::Value(Kind::Reference)],
    }
    let kind = |slot: &Option<ValueId>| slot.map(|value| graph.kind(value));
    let operands_match = frame.operands.iter().map(kind).eq(expected.stack.iter().map(|slot| slot.kind()));
    ensure!(operands_match, "the operands should be {:?}", expected.stack);
    let has_locals_for = |bci| {
        let live = body.liveness.before(&body.flow, bci);
        for (slot, wanted) in expected.locals.iter().enumerate().filter(|&(slot, _)| live.contains(slot)) {
            ensure!(kind(&frame.locals[slot]) == wanted.kind(), "local {slot} should be {wanted:?}");
        }
        Ok(())
    };
    let mut ways = body.flow.blocks[block].successors.iter().map(|&way| body.flow.blocks[way].start);
    if is_decided && ways.any(|way| has_locals_for(way).is_ok()) { Ok(()) } else { has_locals_for(frame.bci) }
}

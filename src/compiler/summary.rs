//! The event that tells of a finished compilation.

use super::inliner::machine_code_bytes;
use super::ir::{Operation, Origin, Terminator};
use super::knowledge::Knowledge;
use super::passes::Removals;
use super::{Assumption, Compilation};
use crate::classfile::Bci;
use crate::events::{BranchCounts, BytecodeSite, CompileEvent, PlantedTrap, RemovedAllocation, RemovedLock};
use crate::runtime::Runtime;
use crate::runtime::profile::BranchProfile;
use rustc_hash::FxHashSet;

impl Assumption {
    /// As a sentence.
    pub(super) fn describe(self, runtime: &Runtime) -> String {
        match self {
            Self::UniqueTarget { class, declared, target } => format!(
                "On every {}, a call of {} reaches {}.",
                runtime.classes.class_name(class),
                runtime.classes.method_info(declared).name,
                runtime.classes.method_name(target),
            ),
            Self::CallSiteTargets => "No mutable call site is given a new target.".into(),
        }
    }
}

/// The event's numbers, which the engine needs even if nobody is listening.
pub fn numbers(known: Knowledge, code: &Compilation, inlined_bytes: u32) -> CompileEvent {
    CompileEvent {
        id: code.id,
        osr_bci: code.osr_bci,
        bytes: known.bytecode_size(code.method),
        inlined_bytes,
        operations: code.structure.order.iter().map(|&block| code.graph.blocks[block].nodes.len() as u32 + 1).sum(),
        code_bytes: machine_code_bytes(&code.graph, &code.structure),
        invocations: known.classes.invocations(&known.heap, code.method),
        spill_slots: code.spill_slots,
        ..CompileEvent::default()
    }
}

/// The whole event.
pub fn describe(
    known: Knowledge,
    code: &Compilation,
    policy: &str,
    removals: &Removals,
    parsed_branches: &[(Origin, Bci)],
) -> CompileEvent {
    let (method, holder) = (code.method, known.classes.holder(code.method));
    let removed = |(class, Origin { method, bci, site, .. })| RemovedAllocation {
        class: known.classes.class_name(class),
        class_loader_id: known.classes[class].loader.raw(),
        method: known.classes.method_name(method),
        descriptor: known.classes.method_info(method).descriptor.to_string(),
        loader_id: known.classes.holder(method).loader.raw(),
        bci,
        line: known.classes.line_at(method, bci),
        site,
        opcode: known.classes.opcode_at(method, bci),
    };
    CompileEvent {
        method: known.classes.method_name(method),
        descriptor: known.classes.method_info(method).descriptor.to_string(),
        loader: known.loaders.name(holder.loader).into(),
        loader_id: holder.loader.raw(),
        jdk: holder.is_jdk(),
        source_file: known.source_file(method),
        line: known.classes.line_at(method, code.osr_bci.unwrap_or(0)),
        synchronized: known.classes.method(method).flags.is_synchronized(),
        has_handlers: known.has_handlers(method),
        policy: policy.into(),
        assumptions: code.assumptions.iter().map(|assumption| assumption.describe(&known)).collect(),
        traps: traps(known, code),
        removed_objects: removals.objects(&code.graph, &code.structure).map(removed).collect(),
        removed_locks: removals.locks().count() as u32,
        branches: branches(known, parsed_branches),
        removed_lock_sites: removals
            .locks()
            .map(|(origin, reason)| RemovedLock { at: bytecode_site(known, origin), reason })
            .collect(),
        ..code.event.clone()
    }
}

fn bytecode_site(known: Knowledge, Origin { method, bci, site, .. }: Origin) -> BytecodeSite {
    BytecodeSite { site, bci, opcode: known.classes.opcode_at(method, bci) }
}

fn branches(known: Knowledge, parsed: &[(Origin, Bci)]) -> Vec<BranchCounts> {
    let counts = parsed.iter().map(|&(origin, target_bci)| {
        let BranchProfile { taken, not_taken } = known.profiles.branch(&known.heap, origin.method, origin.bci);
        BranchCounts { at: bytecode_site(known, origin), target_bci, taken, not_taken }
    });
    counts.filter(|it| it.taken > 0 || it.not_taken > 0).collect()
}

fn traps(known: Knowledge, Compilation { graph, structure, .. }: &Compilation) -> Vec<PlantedTrap> {
    let speculations = structure.order.iter().map(|&block| &graph.blocks[block]).flat_map(|block| {
        let guards = block.nodes.iter().filter_map(|&node| match graph.nodes[node].operation {
            Operation::Guard(_, trap) => Some((trap, graph.nodes[node].origin)),
            _ => None,
        });
        guards.chain(match block.terminator {
            Terminator::Deoptimize(trap, _, origin) => Some((trap, origin)),
            _ => None,
        })
    });
    // A pass that copies code makes no new speculation.
    let mut seen = FxHashSet::default();
    speculations
        .filter(|&(trap, origin)| seen.insert((trap, origin.original())))
        .map(|(trap, Origin { method, bci, site, .. })| PlantedTrap {
            site,
            bci,
            line: known.classes.line_at(method, bci),
            reason: trap.reason,
            action: trap.action,
            opcode: known.classes.opcode_at(method, bci),
        })
        .collect()
}

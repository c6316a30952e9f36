//! A block's edges, with the profile's counts where those are true of them.
//!
//! The interpreter counts bytecodes. A branch of the IR has its bytecode's counts only while it is the only one that came
//! from there, and still leads where the builder made it lead. Once a loop has been peeled, nobody has counted how the
//! first turn went.

use super::{IrBlock, IrCounts, IrEdge, IrWay};
use crate::classfile::{self, Op};
use crate::compiler::ir::{Block, BlockId, Graph, Origin, Terminator};
use crate::compiler::knowledge::Knowledge;
use crate::compiler::text::Listing;

/// The branches whose counts are still true, each with the blocks that it leads to.
pub(super) type Counted = Vec<(Origin, Vec<BlockId>)>;

/// The blocks of a graph, and its counted branches. `earlier` has those of the pass before, if there was one.
pub(super) fn blocks(listing: &Listing, earlier: Option<&Counted>) -> (Vec<IrBlock>, Counted) {
    let &Listing { known, graph, structure, .. } = listing;
    let (mut blocks, mut counted) = (Vec::new(), Counted::new());
    let branches: Vec<_> = structure.order.iter().filter_map(|&id| branch_origin(&graph.blocks[id])).collect();
    for &id in &structure.order {
        let block = &graph.blocks[id];
        let targets = block.terminator.successors().to_vec();
        let mut profile = branch_origin(block).and_then(|origin| Some((origin, counts(known, block, origin)?)));
        let whose = profile.as_ref().map(|&(origin, _)| {
            let branch = (origin, targets.clone());
            let is_only = || branches.iter().filter(|&&other| other == origin).count() == 1;
            if !(earlier.is_none_or(|earlier| earlier.contains(&branch)) && is_only()) {
                return IrCounts::Withheld;
            }
            counted.push(branch);
            if origin.site.is_some() { IrCounts::AllCallers } else { IrCounts::Own }
        });
        profile.take_if(|_| whose == Some(IrCounts::Withheld));
        let edges = targets.iter().enumerate().map(|(index, &to)| {
            let (way, keys) = way(&block.terminator, index);
            let count = profile.as_ref().map(|(_, counts)| counts[index]);
            IrEdge { to: to.raw(), way, keys, closes_loop: structure.is_back_edge(id, to), count }
        });
        blocks.push(IrBlock {
            id: id.raw(),
            dominator: (id != Graph::ENTRY).then(|| structure.dominator[id].raw()),
            loops: structure.loops_around(id).map(|index| structure.loops[index].header.raw()).collect(),
            price: block.price(graph, known.prices.compiled()),
            edges: edges.collect(),
            counts: whose,
        });
    }
    (blocks, counted)
}

fn branch_origin(block: &Block) -> Option<Origin> {
    let is_branch = matches!(block.terminator, Terminator::Branch { .. } | Terminator::Switch { .. });
    block.exit_origin.filter(|_| is_branch).map(Origin::original)
}

fn way(terminator: &Terminator, index: usize) -> (IrWay, Vec<i32>) {
    match terminator {
        Terminator::Branch { .. } => ([IrWay::True, IrWay::False][index], Vec::new()),
        Terminator::Catch { .. } => ([IrWay::Returns, IrWay::Throws][index], Vec::new()),
        Terminator::Switch { .. } if index == 0 => (IrWay::Default, Vec::new()),
        Terminator::Switch { cases, .. } => {
            (IrWay::Case, cases.iter().filter(|case| case.1 as usize == index).map(|case| case.0).collect())
        }
        _ => (IrWay::Always, Vec::new()),
    }
}

/// How often the bytecode went to each successor. A test that the compiler made up, as of a receiver, has no counts.
fn counts(known: Knowledge, block: &Block, Origin { method, bci, .. }: Origin) -> Option<Vec<u32>> {
    let (code, pool) = (known.classes.code(method)?, &known.classes.method_file(method).pool);
    let mut instruction = classfile::decode_at(code, pool, bci).ok()?;
    // `lcmp; iflt` is one branch, and the second bytecode has the counters.
    if let Op::Compare(..) = instruction.op {
        instruction = classfile::decode_at(code, pool, instruction.next).ok()?;
    }
    let counts = match (&block.terminator, &instruction.op) {
        (Terminator::Branch { .. }, op) if op.conditional_target().is_some() => {
            let profile = known.profiles.branch(&known.heap, method, instruction.bci);
            // The builder puts falling through first.
            vec![profile.not_taken, profile.taken]
        }
        (Terminator::Switch { cases, targets, .. }, Op::Switch(switch)) => {
            let mut counts = vec![0u32; targets.len()];
            for case in 0..=switch.cases.len() {
                let listed =
                    switch.cases.get(case).and_then(|(key, _)| cases.binary_search_by_key(key, |it| it.0).ok());
                let count = &mut counts[listed.map_or(0, |index| cases[index].1 as usize)];
                *count = count.saturating_add(known.profiles.switch_count(&known.heap, method, bci, case));
            }
            counts
        }
        _ => return None,
    };
    counts.iter().any(|&count| count > 0).then_some(counts)
}

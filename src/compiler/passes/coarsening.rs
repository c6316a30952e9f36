//! Lock coarsening: a lock that is given up and at once taken again is simply kept.
//!
//! ```text
//!   synchronized (o) { a++; }  synchronized (o) { b++; }   =>   synchronized (o) { a++; b++; }
//! ```
//!
//! Java lets code move into a critical section, though never out of one. There may be no safepoint between the two, for
//! the frame would then hold a lock that its frame state knows nothing of. So a lock is never kept round a loop, where
//! it could starve other threads, but only across the turns that unrolling has put side by side.

use super::Optimiser;
use crate::compiler::ir::{BlockId, Operation, Terminator, ValueId};
use crate::events::LockRemoval;
use rustc_hash::FxHashSet;

impl Optimiser<'_> {
    pub(super) fn coarsen_locks(&mut self) -> bool {
        let mut dropped = FxHashSet::default();
        for &block in self.structure.order.iter().filter(|_| self.known.options.eliminate_locks) {
            for (index, &lock) in self.graph.blocks[block].nodes.iter().enumerate() {
                if self.graph.nodes[lock].operation == Operation::Lock
                    && let Some(unlocks) = self.unlocks_before(lock, (block, index), &dropped)
                {
                    dropped.extend(unlocks.into_iter().chain([lock]));
                }
            }
        }
        self.drop_nodes(&dropped, LockRemoval::Coarsened);
        !dropped.is_empty()
    }

    /// Looks back from a lock. Every path to it must have just unlocked the same object, and every path from those
    /// unlocks must come here.
    fn unlocks_before(
        &self,
        lock: ValueId,
        at: (BlockId, usize),
        dropped: &FxHashSet<ValueId>,
    ) -> Option<Vec<ValueId>> {
        let (graph, mut unlocks) = (&self.graph, Vec::new());
        let is_in_the_way = |node: &&ValueId| {
            let operation = graph.nodes[**node].operation;
            (operation.can_stop() || operation == Operation::Unlock) && !dropped.contains(node)
        };
        let mut pending = vec![at];
        while let Some((block, index)) = pending.pop() {
            if let Some(&last) = graph.blocks[block].nodes[..index].iter().rfind(is_in_the_way) {
                let is_unlock = graph.nodes[last].operation == Operation::Unlock;
                unlocks.push((is_unlock && graph.nodes[last].inputs == graph.nodes[lock].inputs).then_some(last)?);
                continue;
            }
            let earlier = Some(&self.structure.predecessors[block]).filter(|blocks| !blocks.is_empty())?;
            for &from in earlier {
                if !matches!(graph.blocks[from].terminator, Terminator::Jump(..)) {
                    return None;
                }
                pending.push((from, graph.blocks[from].nodes.len()));
            }
        }
        Some(unlocks)
    }
}

//! The allocations and locks that the passes have taken out, for the compilation's event.

use super::Optimiser;
use super::notes::{Gain, Subject};
use crate::compiler::ir::{Graph, Operation, Origin, Structure, ValueId};
use crate::events::LockRemoval;
use crate::runtime::ClassId;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// Each is listed once, however many copies of it were made.
#[derive(Clone, Default)]
pub struct Removals {
    objects: IndexSet<(ClassId, Origin), FxBuildHasher>,
    locks: IndexMap<Origin, LockRemoval, FxBuildHasher>,
}

impl Removals {
    /// The allocations of which the finished code has no copy left.
    pub fn objects(&self, graph: &Graph, structure: &Structure) -> impl Iterator<Item = (ClassId, Origin)> {
        let left: FxHashSet<_> = graph.nodes_in(&structure.order).filter_map(|node| allocation(graph, node)).collect();
        self.objects.iter().copied().filter(move |object| !left.contains(object))
    }

    pub fn locks(&self) -> impl Iterator<Item = (Origin, LockRemoval)> {
        self.locks.iter().map(|(&origin, &reason)| (origin, reason))
    }
}

fn allocation(graph: &Graph, node: ValueId) -> Option<(ClassId, Origin)> {
    let (Operation::New(class) | Operation::NewArray(class)) = graph.nodes[node].operation else { return None };
    Some((class, graph.nodes[node].origin.original()))
}

impl Optimiser<'_> {
    /// `reason` is for the locks among them.
    pub(super) fn drop_nodes(&mut self, dropped: &FxHashSet<ValueId>, reason: LockRemoval) {
        for block in if dropped.is_empty() { Vec::new() } else { self.structure.order.clone() } {
            let gone: Vec<_> = self.graph.blocks[block].nodes.extract_if(.., |node| dropped.contains(node)).collect();
            for node in gone {
                if let Some(subject) = Subject::of(&self.graph, node) {
                    let is_object = matches!(subject, Subject::Allocation(_));
                    let gain = if is_object { Gain::ScalarReplaced } else { Gain::Lock(reason) };
                    self.note_gain((subject, self.graph.nodes[node].origin), block, gain, None);
                }
                self.removals.objects.extend(allocation(&self.graph, node));
                let node = &self.graph.nodes[node];
                self.removals
                    .locks
                    .extend((node.operation == Operation::Lock).then_some((node.origin.original(), reason)));
            }
        }
    }
}

//! Load elimination: a load is dropped if the place was read or written before, and nothing since can have changed it.
//!
//! Java's types do the alias analysis. Two accesses can touch the same memory only if they have the same [`MemoryLocation`].

use super::Optimiser;
use super::renames::Renames;
use crate::classfile::Kind;
use crate::compiler::ir::{Area, BlockId, Callee, Graph, Loop, MemoryLocation, Node, Operation, Protections, ValueId};
use index_vec::{IndexVec, index_vec};

/// Enough for any loop body that matters, and it keeps the pass linear.
const REMEMBERED: usize = 48;

#[derive(Clone, Copy, PartialEq)]
struct Address {
    place: MemoryLocation,
    base: ValueId,
    index: Option<ValueId>,
}

impl Address {
    fn new(place: MemoryLocation, inputs: &[ValueId]) -> Self {
        Self { place, base: inputs[0], index: (place.area == Area::Element).then(|| inputs[1]) }
    }

    fn may_overlap(self, other: Self, graph: &Graph) -> bool {
        let is_new = |base: ValueId| matches!(graph.nodes[base].operation, Operation::New(_) | Operation::NewArray(_));
        let fixed = |address: Self| graph.as_int(address.index?);
        let other_objects = self.base != other.base && is_new(self.base) && is_new(other.base);
        let other_elements = matches!((fixed(self), fixed(other)), (Some(a), Some(b)) if a != b);
        self.place == other.place && !other_objects && !other_elements
    }
}

/// What is known to be at an address.
#[derive(Clone, PartialEq)]
struct Content {
    address: Address,
    value: ValueId,
    protections: Protections,
}

/// The tests below which the value that a store writes has the type of its place.
pub(super) fn stored_protections(graph: &Graph, store: &Node) -> Protections {
    match store.inputs.last().map(|&value| graph.kind(value)) {
        Some(Kind::Reference) => store.protections.clone(),
        _ => Protections::default(),
    }
}

/// What a loop may write.
#[derive(Default)]
pub(super) struct Writes {
    anything: bool,
    places: Vec<MemoryLocation>,
}

impl Writes {
    pub(super) fn of(graph: &Graph, of: &Loop) -> Self {
        let mut writes = Self::default();
        for &node in of.blocks.iter().flat_map(|&block| &graph.blocks[block].nodes) {
            writes.anything |= is_barrier(graph, node);
            match graph.nodes[node].operation {
                Operation::Store(place) if !writes.places.contains(&place) => writes.places.push(place),
                _ => {}
            }
        }
        writes
    }

    pub(super) fn include(&self, place: MemoryLocation) -> bool {
        self.anything || self.places.contains(&place)
    }
}

/// Whether other code's writes must be seen after this node. Other threads run at polls too, but Java's memory
/// model does not oblige a thread to notice.
fn is_barrier(graph: &Graph, node: ValueId) -> bool {
    match graph.nodes[node].operation {
        Operation::Call(callee) => !matches!(callee, Callee::Raise(_)),
        Operation::Lock => true,
        _ => graph.nodes[node].facts.volatile,
    }
}

impl Optimiser<'_> {
    pub(super) fn eliminate_loads(&mut self) -> bool {
        let mut at_end: IndexVec<BlockId, Vec<Content>> = index_vec![Vec::new(); self.graph.blocks.len()];
        let mut renames = Renames::default();
        for &block in &self.structure.order {
            let mut entries =
                self.structure.predecessors[block].iter().filter(|&&from| !self.structure.is_back_edge(from, block));
            let mut memory = entries.next().map_or_else(Vec::new, |&first| at_end[first].clone());
            for &from in entries {
                memory.retain(|entry| at_end[from].contains(entry));
            }
            if let Some(headed) = self.structure.loop_at(block).filter(|_| !memory.is_empty()) {
                let writes = Writes::of(&self.graph, headed);
                memory.retain(|content| !writes.include(content.address.place));
            }
            for index in 0..self.graph.blocks[block].nodes.len() {
                let id = self.graph.blocks[block].nodes[index];
                renames.update_node(&mut self.graph.nodes[id]);
                follow(&self.graph, id, &mut memory, &mut renames);
            }
            at_end[block] = memory;
        }
        renames.apply(&mut self.graph, &self.structure)
    }
}

fn follow(graph: &Graph, id: ValueId, memory: &mut Vec<Content>, renames: &mut Renames) {
    let node = &graph.nodes[id];
    match node.operation {
        _ if is_barrier(graph, id) => memory.clear(),
        Operation::Load(place) => {
            let address = Address::new(place, &node.inputs);
            match memory.iter().find(|content| content.address == address) {
                Some(known) => renames.replace(graph, id, known.value, &known.protections),
                None if place.area == Area::Immutable => {}
                None => memory.push(Content { address, value: id, protections: Protections::default() }),
            }
        }
        // The builder narrows a value before it stores it, so a load would give back exactly this.
        Operation::Store(place) => {
            let address = Address::new(place, &node.inputs);
            memory.retain(|content| !content.address.may_overlap(address, graph));
            let value = node.inputs[node.inputs.len() - 1];
            memory.push(Content { address, value, protections: stored_protections(graph, node) });
        }
        _ => {}
    }
    if memory.len() > REMEMBERED {
        memory.remove(0);
    }
}

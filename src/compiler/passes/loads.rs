//! Load elimination: a load is dropped if the place was read or written before, and nothing since can have changed it.
//!
//! Java's types do the alias analysis. Two accesses can touch the same memory only if they have the same
//! [`MemoryLocation`].

use super::Optimiser;
use super::renames::Renames;
use crate::classfile::Kind;
use crate::compiler::ir::{Area, BlockId, Callee, Graph, Loop, MemoryLocation, Node, Operation, Protections, ValueId};
use crate::compiler::knowledge::Knowledge;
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

/// How much of what is known about memory a node makes stale. Other threads run at polls too, but Java's memory model
/// does not oblige a thread to notice.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Barrier {
    #[default]
    None,
    /// Other threads' writes must be seen after it. The memory model excepts final fields.
    Synchronisation,
    /// Other code has run, which may be a constructor.
    Call,
}

impl Barrier {
    fn of(node: &Node) -> Self {
        match node.operation {
            Operation::Call(Callee::Raise(_)) => Self::None,
            Operation::Call(_) => Self::Call,
            operation if operation == Operation::Lock || node.facts.volatile => Self::Synchronisation,
            _ => Self::None,
        }
    }

    fn may_change(self, place: MemoryLocation, known: Knowledge) -> bool {
        let is_final = |field| place.area == Area::Field && known.classes.field(field).flags.is_final();
        self == Self::Call || self == Self::Synchronisation && !place.field.is_some_and(is_final)
    }
}

/// What a loop may write.
#[derive(Default)]
pub(super) struct Writes {
    barrier: Barrier,
    places: Vec<MemoryLocation>,
}

impl Writes {
    pub(super) fn of(graph: &Graph, of: &Loop) -> Self {
        let mut writes = Self::default();
        for node in graph.nodes_in(&of.blocks).map(|node| &graph.nodes[node]) {
            writes.barrier = writes.barrier.max(Barrier::of(node));
            // A volatile access counts as a write of its own place, so that it is never moved or left out.
            match node.operation {
                Operation::Load(place) if node.facts.volatile => writes.places.push(place),
                Operation::Store(place) if !writes.places.contains(&place) => writes.places.push(place),
                _ => {}
            }
        }
        writes
    }

    pub(super) fn include(&self, place: MemoryLocation, known: Knowledge) -> bool {
        self.barrier.may_change(place, known) || self.places.contains(&place)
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
                memory.retain(|content| !writes.include(content.address.place, self.known));
            }
            for index in 0..self.graph.blocks[block].nodes.len() {
                let id = self.graph.blocks[block].nodes[index];
                renames.update_node(&mut self.graph.nodes[id]);
                follow(&self.graph, self.known, id, &mut memory, &mut renames);
            }
            at_end[block] = memory;
        }
        renames.apply(&mut self.graph, &self.structure)
    }
}

fn follow(graph: &Graph, known: Knowledge, id: ValueId, memory: &mut Vec<Content>, renames: &mut Renames) {
    let (node, barrier) = (&graph.nodes[id], Barrier::of(&graph.nodes[id]));
    memory.retain(|content| !barrier.may_change(content.address.place, known));
    match node.operation {
        Operation::Load(place) | Operation::Store(place) if node.facts.volatile => {
            memory.retain(|content| content.address.place != place)
        }
        Operation::Load(place) => {
            let address = Address::new(place, &node.inputs);
            match memory.iter().find(|content| content.address == address) {
                Some(content) => renames.replace(graph, id, content.value, &content.protections),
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

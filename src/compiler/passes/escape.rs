//! Escape analysis, scalar replacement and lock elision.
//!
//! An object that no other code can reach need not exist: its fields become plain values, and since no other thread
//! can lock it, its locks go too. Frame states may still mention it, so each safepoint gets the recipe from which
//! deoptimisation can make it.
//!
//! The analysis is optimistic. It interprets the whole method abstractly, as if every candidate were removed, which
//! also settles objects that refer to each other. Any that turn out to escape are struck off, and it tries again. The
//! graph changes only after an iteration in which nothing escaped.

use super::Optimiser;
use super::fold;
use super::loads::stored_protections;
use super::renames::Renames;
use crate::classfile::Kind;
use crate::compiler::ir::{
    Access, Area, BlockId, Condition, Constant, Graph, MemoryLocation, Operation, Origin, RemovedField,
};
use crate::compiler::ir::{Protection, Protections, RemovedObject, SafepointId, Structure, Terminator, ValueId};
use crate::compiler::knowledge::Knowledge;
use crate::runtime::ClassId;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The longest array that is worth taking apart.
const LONGEST_ARRAY: i32 = 16;

/// What the pass took out.
#[derive(Default)]
pub struct Removals {
    pub objects: Vec<(ClassId, Origin)>,
    pub locks: u32,
}

/// An object and a byte offset in it.
type Slot = (ValueId, u32);

/// The fields that have been written. Each object also has an entry at offset 0, which says that it exists.
type Fields = BTreeMap<Slot, Field>;

#[derive(Clone, PartialEq)]
struct Field {
    access: Access,
    value: ValueId,
    /// Those of the store, which a load of the field inherits.
    protections: Protections,
}

impl Field {
    fn new(access: Access, value: ValueId) -> Self {
        Self { access, value, protections: Protections::default() }
    }
}

/// One iteration, and the changes that it would make.
struct Iteration<'g> {
    graph: &'g mut Graph,
    known: Knowledge<'g>,
    structure: &'g Structure,
    candidates: &'g FxHashSet<ValueId>,
    escaped: Vec<ValueId>,
    at_end: IndexVec<BlockId, Rc<Fields>>,
    renames: Renames,
    dropped: FxHashSet<ValueId>,
    /// Fields that differ between the ways into a block become its parameters.
    parameters: Vec<(BlockId, Slot, Access, ValueId)>,
    at_loop_start: Vec<(BlockId, Rc<Fields>)>,
    recipes: Vec<(SafepointId, Vec<RemovedObject>)>,
    /// Branches that compare a candidate, each with the one way that it can go.
    settled: Vec<(BlockId, BlockId)>,
}

impl Optimiser<'_> {
    pub(super) fn remove_allocations(&mut self) -> bool {
        let mut candidates = self.candidates();
        while !candidates.is_empty() {
            let mut iteration = Iteration::new(&mut self.graph, self.known, &self.structure, &candidates);
            let arguments = iteration.run();
            let Iteration { escaped, renames, dropped, parameters, recipes, settled, .. } = iteration;
            if !escaped.is_empty() {
                for object in &escaped {
                    candidates.remove(object);
                }
                continue;
            }
            for &(block, .., value) in &parameters {
                self.graph.blocks[block].parameters.push(value);
            }
            for (from, value) in arguments {
                self.arguments_mut(from).push(value);
            }
            for (safepoint, removed) in recipes {
                self.graph.safepoints[safepoint].removed = removed;
            }
            for (block, way) in settled {
                self.graph.blocks[block].terminator = Terminator::Jump(way, Vec::new());
                self.graph.blocks[block].exit_protections = Protections::default();
            }
            self.drop_nodes(&dropped);
            renames.apply(&mut self.graph, &self.structure);
            self.tidy();
            return true;
        }
        false
    }

    /// The allocations that are not plainly handed to other code.
    fn candidates(&self) -> FxHashSet<ValueId> {
        let graph = &self.graph;
        let blocks = || self.structure.order.iter().map(|&block| &graph.blocks[block]);
        let removable = |&node: &ValueId| match graph.nodes[node].operation {
            Operation::New(class) => self.known.is_plain_object(class),
            Operation::NewArray(_) => array_length(graph, node).is_some_and(|n| (0..=LONGEST_ARRAY).contains(&n)),
            _ => false,
        };
        let allocations = blocks().flat_map(|block| &block.nodes).copied().filter(removable);
        let mut candidates: FxHashSet<_> = allocations.filter(|_| self.known.options.do_escape_analysis).collect();
        for block in blocks() {
            let exposing = block.nodes.iter().map(|&node| &graph.nodes[node]).filter(|node| match node.operation {
                Operation::Lock => !self.known.options.eliminate_locks,
                operation => matches!(operation, Operation::Call(_)),
            });
            for input in exposing.flat_map(|node| &node.inputs) {
                candidates.remove(input);
            }
        }
        candidates
    }

    fn drop_nodes(&mut self, dropped: &FxHashSet<ValueId>) {
        for &block in &self.structure.order {
            let nodes = &mut self.graph.blocks[block].nodes;
            for node in nodes.extract_if(.., |node| dropped.contains(node)).map(|node| &self.graph.nodes[node]) {
                match node.operation {
                    Operation::New(class) | Operation::NewArray(class) => {
                        self.removals.objects.push((class, node.origin))
                    }
                    Operation::Lock => self.removals.locks += 1,
                    _ => {}
                }
            }
        }
    }
}

fn array_length(graph: &Graph, allocation: ValueId) -> Option<i32> {
    graph.as_int(*graph.nodes[allocation].inputs.first()?)
}

impl<'g> Iteration<'g> {
    fn new(
        graph: &'g mut Graph,
        known: Knowledge<'g>,
        structure: &'g Structure,
        candidates: &'g FxHashSet<ValueId>,
    ) -> Self {
        Self {
            at_end: index_vec![Rc::default(); graph.blocks.len()],
            graph,
            known,
            structure,
            candidates,
            escaped: Vec::new(),
            renames: Renames::default(),
            dropped: FxHashSet::default(),
            parameters: Vec::new(),
            at_loop_start: Vec::new(),
            recipes: Vec::new(),
            settled: Vec::new(),
        }
    }

    /// Returns the arguments that jumps must gain, in the order of the new parameters.
    fn run(&mut self) -> Vec<(BlockId, ValueId)> {
        let structure = self.structure;
        for &block in &structure.order {
            let mut fields = self.merge(block);
            for index in 0..self.graph.blocks[block].nodes.len() {
                self.act_out(self.graph.blocks[block].nodes[index], &mut fields);
            }
            let end = self.graph.blocks[block].terminator.clone();
            if let Terminator::Branch { condition, inputs, then, otherwise } = end
                && let Some(holds) = self.compare(condition, &inputs)
            {
                self.settled.push((block, if holds { then } else { otherwise }));
            } else {
                for &input in end.inputs() {
                    self.expose(input);
                }
            }
            if let Terminator::Deoptimize(_, safepoint, _) = end {
                self.describe(safepoint, &fields);
            }
            self.at_end[block] = fields;
        }
        self.check_loops();
        let mut arguments = Vec::new();
        for (block, slot, access, _) in self.parameters.clone() {
            for &from in &structure.predecessors[block] {
                let value = self.read(&self.at_end[from].clone(), slot, access);
                self.expose(value);
                arguments.push((from, value));
            }
        }
        arguments
    }

    fn expose(&mut self, value: ValueId) {
        let value = self.renames.get(value);
        if self.candidates.contains(&value) {
            self.escaped.push(value);
        }
    }

    /// An object that no other code has seen is the same as nothing but itself.
    fn compare(&self, condition: Condition, inputs: &[ValueId]) -> Option<bool> {
        let [x, y] = [inputs[0], inputs[1]].map(|input| self.renames.get(input));
        (self.candidates.contains(&x) || self.candidates.contains(&y))
            .then_some((x == y) == (condition == Condition::Eq))
    }

    /// The result of an operation that only asks about a candidate: for its identity, its class or its length.
    fn fold_query(&mut self, mut operation: Operation, inputs: &[ValueId]) -> Option<ValueId> {
        match operation {
            Operation::Compare(condition) => self.compare(condition, inputs).map(|holds| self.graph.int(holds.into())),
            Operation::Select(condition) => self.compare(condition, inputs).map(|holds| inputs[3 - usize::from(holds)]),
            Operation::Load(_) if self.candidates.contains(&inputs[0]) => {
                fold::fold(self.graph, self.known, &mut operation, &mut [inputs[0]], None)
            }
            _ => None,
        }
    }

    fn read(&mut self, fields: &Fields, slot: Slot, access: Access) -> ValueId {
        fields.get(&slot).map_or_else(|| self.graph.constant(Constant::zero(access.kind())), |field| field.value)
    }

    /// The field of a candidate that a load or store reaches.
    fn slot(&self, place: MemoryLocation, inputs: &[ValueId]) -> Option<Slot> {
        let object = Some(self.renames.get(inputs[0])).filter(|object| self.candidates.contains(object))?;
        // Code that a failing cast protects may treat the object as something that it is not.
        match (place.area, array_length(self.graph, object)) {
            (Area::Field, None) => Some((object, place.offset)),
            (Area::Element, Some(length)) => {
                let index =
                    self.graph.as_int(self.renames.get(inputs[1])).filter(|index| (0..length).contains(index))?;
                Some((object, place.offset + index as u32 * place.access.size()))
            }
            _ => None,
        }
    }

    fn merge(&mut self, block: BlockId) -> Rc<Fields> {
        let structure = self.structure;
        let entries = structure.predecessors[block].iter().filter(|&&from| !structure.is_back_edge(from, block));
        let entries: Vec<_> = entries.map(|&from| self.at_end[from].clone()).collect();
        let mut merged = entries.first().cloned().unwrap_or_default();
        let mut differing: BTreeMap<Slot, Access> = BTreeMap::new();
        if entries.iter().any(|entry| !Rc::ptr_eq(entry, &merged)) {
            let everywhere = |object| entries.iter().all(|entry| entry.contains_key(&(object, 0)));
            Rc::make_mut(&mut merged).retain(|slot, _| everywhere(slot.0));
            for (slot, field) in entries.iter().flat_map(|entry| entry.iter()) {
                if everywhere(slot.0) && entries.iter().any(|entry| entry.get(slot) != Some(field)) {
                    differing.insert(*slot, field.access);
                }
            }
        }
        let body = structure.loop_at(block).map_or(&[][..], |headed| &headed.blocks);
        for node in body.iter().flat_map(|&block| &self.graph.blocks[block].nodes).map(|&node| &self.graph.nodes[node])
        {
            if let Operation::Store(place) = node.operation
                && let Some(slot) = self.slot(place, &node.inputs).filter(|slot| merged.contains_key(&(slot.0, 0)))
            {
                differing.insert(slot, place.access);
            }
        }
        for (slot, access) in differing {
            let origin = self.graph.nodes[slot.0].origin;
            let parameter = self.graph.add(Operation::Parameter, &[], Some(access.kind()), origin);
            self.parameters.push((block, slot, access, parameter));
            Rc::make_mut(&mut merged).insert(slot, Field::new(access, parameter));
        }
        if !body.is_empty() {
            self.at_loop_start.push((block, merged.clone()));
        }
        merged
    }

    /// A loop may have written to an object under another name, which `merge` could not foresee.
    fn check_loops(&mut self) {
        for (header, start) in &self.at_loop_start {
            for (slot, field) in self.structure.predecessors[*header].iter().flat_map(|&from| self.at_end[from].iter())
            {
                let foreseen = || self.parameters.iter().any(|it| (it.0, it.1) == (*header, *slot));
                if start.contains_key(&(slot.0, 0)) && start.get(slot) != Some(field) && !foreseen() {
                    self.escaped.push(slot.0);
                }
            }
        }
    }

    fn act_out(&mut self, id: ValueId, fields: &mut Rc<Fields>) {
        let mut node = self.graph.nodes[id].clone();
        self.renames.update_node(&mut node);
        let on_candidate = node.inputs.first().is_some_and(|object| self.candidates.contains(object));
        let slot = match node.operation {
            Operation::Load(place) | Operation::Store(place) => self
                .slot(place, &node.inputs)
                .filter(|slot| fields.get(slot).is_none_or(|field| field.access == place.access)),
            _ => None,
        };
        match (node.operation, slot) {
            _ if self.candidates.contains(&id) => _ = Rc::make_mut(fields).insert((id, 0), Field::new(Access::Int, id)),
            (Operation::Load(place), Some(slot)) => {
                let value = self.read(fields, slot, place.access);
                node.protections.extend(fields.get(&slot).into_iter().flat_map(|field| field.protections.iter()));
                self.renames.replace(self.graph, id, value, &node.protections);
            }
            (Operation::Store(place), Some(slot)) => {
                let (value, protections) = (node.inputs[node.inputs.len() - 1], stored_protections(self.graph, &node));
                Rc::make_mut(fields).insert(slot, Field { access: place.access, value, protections });
            }
            (Operation::Lock | Operation::Unlock, _) if on_candidate => {}
            (Operation::Guard(condition, _), _) if self.compare(condition, &node.inputs) == Some(true) => {
                self.renames.hand_over(Protection::Guard(id), node.protections);
            }
            _ if let Some(result) = self.fold_query(node.operation, &node.inputs) => {
                self.renames.replace(self.graph, id, result, &node.protections)
            }
            _ => {
                for &input in &node.inputs {
                    self.expose(input);
                }
                if let Some(safepoint) = node.safepoint {
                    self.describe(safepoint, fields);
                }
                return;
            }
        }
        self.dropped.insert(id);
    }

    /// Writes down every removed object that the frames can reach, with its fields as they are now.
    fn describe(&mut self, safepoint: SafepointId, fields: &Fields) {
        if fields.is_empty() {
            return;
        }
        let graph = &*self.graph;
        let references = graph.mentioned(safepoint).filter(|&value| graph.kind(value) == Kind::Reference);
        let mut pending: Vec<_> = references.map(|value| self.renames.get(value)).collect();
        let mut removed: Vec<RemovedObject> = Vec::new();
        while let Some(value) = pending.pop() {
            let (Operation::New(class) | Operation::NewArray(class)) = graph.nodes[value].operation else { continue };
            if !self.candidates.contains(&value) || removed.iter().any(|object| object.value == value) {
                continue;
            }
            let own = fields.range((value, 1)..(value, u32::MAX));
            let fields: Vec<_> = own
                .map(|(slot, &Field { access, value, .. })| RemovedField { offset: slot.1, access, value })
                .collect();
            pending.extend(fields.iter().map(|field| field.value));
            let length = array_length(graph, value).map(|length| length as u32);
            removed.push(RemovedObject { value, class, length, fields });
        }
        self.recipes.push((safepoint, removed));
    }
}

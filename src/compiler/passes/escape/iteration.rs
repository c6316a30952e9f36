//! One iteration of escape analysis: an abstract interpretation of the whole method, as if every candidate were
//! removed.
//!
//! A candidate that is passed to a block's parameter *moves* there: its fields become the parameter's, and it no longer
//! exists under its old name. If it is used by that name afterwards, it has two names, and escapes.

use super::candidates::{Candidates, Escape, Shape, why_exposed};
use crate::classfile::Kind;
use crate::compiler::ir::{Access, BlockId, Condition, Constant, Graph, MemoryLocation, Operation, Origin};
use crate::compiler::ir::{
    Protection, Protections, RemovedField, RemovedObject, SafepointId, Structure, Terminator, ValueId,
};
use crate::compiler::knowledge::Knowledge;
use crate::compiler::passes::loads::stored_protections;
use crate::compiler::passes::notes::{Note, Obstacle};
use crate::compiler::passes::renames::Renames;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::rc::Rc;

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

/// How the graph would change, if nothing escaped.
#[derive(Default)]
pub(super) struct Changes {
    pub renames: Renames,
    pub dropped: FxHashSet<ValueId>,
    /// Fields that differ between the ways into a block become its parameters,
    pub parameters: Vec<(BlockId, ValueId)>,
    /// and the jumps gain these arguments, in the same order.
    pub arguments: Vec<(BlockId, ValueId)>,
    pub recipes: Vec<(SafepointId, Vec<RemovedObject>)>,
    /// Branches that compare a candidate, each with the one way that it can go.
    pub settled: Vec<(BlockId, BlockId)>,
}

pub(super) struct Iteration<'g> {
    graph: &'g mut Graph,
    known: Knowledge<'g>,
    structure: &'g Structure,
    candidates: &'g Candidates,
    escaped: Vec<Escape>,
    /// What the jump at each block's end brings to the next.
    at_end: IndexVec<BlockId, Rc<Fields>>,
    /// The field that each of the new parameters is.
    merged_fields: Vec<(BlockId, Slot, Access)>,
    at_loop_start: Vec<(BlockId, Rc<Fields>)>,
    changes: Changes,
}

impl<'g> Iteration<'g> {
    /// Returns the changes, or else the candidates that escape.
    pub fn run(
        graph: &'g mut Graph,
        known: Knowledge<'g>,
        structure: &'g Structure,
        candidates: &'g Candidates,
    ) -> Result<Changes, Vec<Escape>> {
        let mut iteration = Self {
            at_end: index_vec![Rc::default(); graph.blocks.len()],
            graph,
            known,
            structure,
            candidates,
            escaped: Vec::new(),
            merged_fields: Vec::new(),
            at_loop_start: Vec::new(),
            changes: Changes::default(),
        };
        structure.order.iter().for_each(|&block| iteration.interpret(block));
        iteration.check_loops();
        iteration.find_arguments();
        if iteration.escaped.is_empty() { Ok(iteration.changes) } else { Err(iteration.escaped) }
    }

    fn interpret(&mut self, block: BlockId) {
        let mut fields = self.merge(block);
        for index in 0..self.graph.blocks[block].nodes.len() {
            self.act_out(self.graph.blocks[block].nodes[index], &mut fields);
        }
        let (end, origin) = (self.graph.blocks[block].terminator.clone(), self.graph.blocks[block].exit_origin);
        end.inputs().iter().for_each(|&input| self.expose_if_moved(input, &fields, origin));
        match end {
            Terminator::Branch { condition, inputs, then, otherwise }
                if let Some(holds) = self.compare(condition, &inputs) =>
            {
                self.changes.settled.push((block, if holds { then } else { otherwise }))
            }
            Terminator::Jump(next, arguments) => self.pass_arguments(next, &arguments, &mut fields),
            Terminator::Deoptimize(_, safepoint, _) => self.describe(safepoint, &fields),
            Terminator::Return(Some(result)) => self.expose(result, Obstacle::Returned.at(origin)),
            Terminator::Throw(exception) => self.expose(exception, Obstacle::Thrown.at(None)),
            _ => end.inputs().iter().for_each(|&input| self.expose(input, Obstacle::OtherUse.at(origin))),
        }
        self.at_end[block] = fields;
    }

    /// Moves each candidate to its parameter. All are taken before any is put, since a loop may swap two.
    fn pass_arguments(&mut self, to: BlockId, arguments: &[ValueId], fields: &mut Rc<Fields>) {
        let mut moved = Vec::new();
        for (parameter, &argument) in self.graph.blocks[to].parameters.clone().into_iter().zip(arguments) {
            let object = self.changes.renames.get(argument);
            if self.candidates.contains(parameter) && fields.contains_key(&(object, 0)) {
                let own = Rc::make_mut(fields).extract_if((object, 0)..=(object, u32::MAX), |_, _| true);
                moved.extend(own.filter(|(slot, _)| slot.1 > 0).map(|(slot, field)| ((parameter, slot.1), field)));
                moved.push(((parameter, 0), Field::new(Access::Int, parameter)));
            } else {
                let why = match self.known.options.reduce_allocation_merges {
                    true => Obstacle::Merged.at(self.graph.nodes[parameter].origin),
                    false => Obstacle::SwitchedOff("-XX:-ReduceAllocationMerges").at(None),
                };
                self.expose(object, why);
                self.expose(parameter, why);
            }
        }
        if !moved.is_empty() {
            let parameters = &self.graph.blocks[to].parameters;
            Rc::make_mut(fields).retain(|slot, _| !parameters.contains(&slot.0));
            Rc::make_mut(fields).extend(moved);
        }
    }

    fn find_arguments(&mut self) {
        for (block, slot, access) in std::mem::take(&mut self.merged_fields) {
            for &from in &self.structure.predecessors[block] {
                let value = self.read(&self.at_end[from].clone(), slot, access);
                self.expose(value, Obstacle::Merged.at(self.start_of(block)));
                self.changes.arguments.push((from, value));
            }
        }
    }

    fn start_of(&self, block: BlockId) -> Option<Origin> {
        let first = self.graph.defined_in(&[block]).next();
        first.map(|node| self.graph.nodes[node].origin).or(self.graph.blocks[block].exit_origin)
    }

    fn expose_if_moved(&mut self, value: ValueId, fields: &Fields, used_at: Option<Origin>) {
        if !fields.contains_key(&(self.changes.renames.get(value), 0)) {
            self.expose(value, Obstacle::TwoNames.at(used_at));
        }
    }

    fn expose(&mut self, value: ValueId, why: Note<Obstacle>) {
        let value = self.changes.renames.get(value);
        if self.candidates.contains(value) {
            self.escaped.push((value, why));
        }
    }

    /// An object that no other code has seen is the same as nothing but itself.
    fn compare(&self, condition: Condition, inputs: &[ValueId]) -> Option<bool> {
        let [x, y] = [inputs[0], inputs[1]].map(|input| self.changes.renames.get(input));
        (self.candidates.contains(x) || self.candidates.contains(y)).then_some((x == y) == (condition == Condition::Eq))
    }

    /// The result of an operation that only asks about a candidate: for its identity, its class or its length.
    fn fold_query(&mut self, operation: Operation, inputs: &[ValueId]) -> Option<ValueId> {
        match operation {
            Operation::Compare(condition) => self.compare(condition, inputs).map(|holds| self.graph.int(holds.into())),
            Operation::Select(condition) => self.compare(condition, inputs).map(|holds| inputs[3 - usize::from(holds)]),
            Operation::Load(MemoryLocation::CLASS) => {
                self.candidates.shape(inputs[0]).map(|shape| self.graph.int(self.known.record(shape.class)))
            }
            Operation::Load(MemoryLocation::LENGTH) => {
                self.candidates.shape(inputs[0])?.length.map(|length| self.graph.int(length as i32))
            }
            _ => None,
        }
    }

    fn read(&mut self, fields: &Fields, slot: Slot, access: Access) -> ValueId {
        fields.get(&slot).map_or_else(|| self.graph.constant(Constant::zero(access.kind())), |field| field.value)
    }

    /// The field of a candidate that a load or store reaches.
    fn slot(&self, place: MemoryLocation, inputs: &[ValueId]) -> Option<Slot> {
        let object = self.changes.renames.get(inputs[0]);
        let index = inputs.get(1).and_then(|&index| self.graph.as_int(self.changes.renames.get(index)));
        Some((object, self.candidates.shape(object)?.offset(self.known, place, index)?))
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
        if let Some(headed) = structure.loop_at(block).filter(|_| !merged.is_empty()) {
            differing.extend(self.changed_in_loop(&headed.blocks, &merged));
        }
        for (slot, access) in differing {
            let origin = self.graph.nodes[slot.0].origin;
            let parameter = self.graph.add(Operation::Parameter, &[], Some(access.kind()), origin);
            self.changes.parameters.push((block, parameter));
            self.merged_fields.push((block, slot, access));
            Rc::make_mut(&mut merged).insert(slot, Field::new(access, parameter));
        }
        if structure.loop_at(block).is_some() {
            self.at_loop_start.push((block, merged.clone()));
        }
        merged
    }

    /// The back edges have not been seen yet. A field may differ on them if the loop stores to it. An object that is
    /// carried round the loop may be another one each time, and so may differ in any field that its sort has set.
    fn changed_in_loop(&self, blocks: &[BlockId], at_start: &Fields) -> Vec<(Slot, Access)> {
        let carried = self.graph.blocks[blocks[0]].parameters.iter().filter(|&&it| self.candidates.contains(it));
        let of_carried = |&object: &ValueId| at_start.range((object, 1)..(object, u32::MAX));
        let mut changed: Vec<_> = carried.clone().flat_map(of_carried).map(|(slot, it)| (*slot, it.access)).collect();
        for node in self.graph.nodes_in(blocks).map(|node| &self.graph.nodes[node]) {
            if let Operation::Store(place) = node.operation
                && let Some((stored_to, offset)) = self.slot(place, &node.inputs)
            {
                let is_alike = |&&it: &&ValueId| self.candidates.shape(it) == self.candidates.shape(stored_to);
                let objects = carried.clone().filter(is_alike).copied().chain([stored_to]);
                let existing = objects.filter(|&object| at_start.contains_key(&(object, 0)));
                changed.extend(existing.map(|object| ((object, offset), place.access)));
            }
        }
        changed
    }

    /// A loop may have moved an object, or written to it under another name, which `merge` could not foresee.
    fn check_loops(&mut self) {
        for (header, start) in &self.at_loop_start {
            for end in self.structure.predecessors[*header].iter().map(|&from| &self.at_end[from]) {
                for slot in start.keys().chain(end.keys()).filter(|slot| start.contains_key(&(slot.0, 0))) {
                    let foreseen = || self.merged_fields.iter().any(|it| (it.0, it.1) == (*header, *slot));
                    if start.get(slot) != end.get(slot) && !foreseen() {
                        self.escaped.push((slot.0, Obstacle::ChangedInLoop.at(self.start_of(*header))));
                    }
                }
            }
        }
    }

    fn act_out(&mut self, id: ValueId, fields: &mut Rc<Fields>) {
        let mut node = self.graph.nodes[id].clone();
        self.changes.renames.update_node(&mut node);
        node.inputs.iter().for_each(|&input| self.expose_if_moved(input, fields, Some(node.origin)));
        let on_candidate = node.inputs.first().is_some_and(|&object| self.candidates.contains(object));
        let slot = match node.operation {
            Operation::Load(place) | Operation::Store(place) => self.slot(place, &node.inputs),
            _ => None,
        };
        match (node.operation, slot) {
            _ if self.candidates.contains(id) => _ = Rc::make_mut(fields).insert((id, 0), Field::new(Access::Int, id)),
            (Operation::Load(place), Some(slot)) => {
                let value = self.read(fields, slot, place.access);
                node.protections.extend(fields.get(&slot).into_iter().flat_map(|field| field.protections.iter()));
                self.changes.renames.replace(self.graph, id, value, &node.protections);
            }
            (Operation::Store(place), Some(slot)) => {
                let (value, protections) = (node.inputs[node.inputs.len() - 1], stored_protections(self.graph, &node));
                Rc::make_mut(fields).insert(slot, Field { access: place.access, value, protections });
            }
            (Operation::Lock | Operation::Unlock, _) if on_candidate => {}
            (Operation::Guard(condition, _), _) if self.compare(condition, &node.inputs) == Some(true) => {
                self.changes.renames.hand_over(Protection::Guard(id), node.protections);
            }
            _ if let Some(result) = self.fold_query(node.operation, &node.inputs) => {
                self.changes.renames.replace(self.graph, id, result, &node.protections)
            }
            _ => {
                for &input in &node.inputs {
                    self.expose(input, why_exposed(self.graph, &node, input));
                }
                if let Some(safepoint) = node.safepoint {
                    self.describe(safepoint, fields);
                }
                return;
            }
        }
        self.changes.dropped.insert(id);
    }

    /// Writes down every removed object that the frames can reach, with its fields as they are now.
    fn describe(&mut self, safepoint: SafepointId, fields: &Fields) {
        let graph = &*self.graph;
        let references = graph.mentioned(safepoint).filter(|&value| graph.kind(value) == Kind::Reference);
        let mut pending: Vec<_> = references.map(|value| self.changes.renames.get(value)).collect();
        let mut removed: Vec<RemovedObject> = Vec::new();
        while let Some(value) = pending.pop() {
            let Some(Shape { class, length }) = self.candidates.shape(value) else { continue };
            if removed.iter().any(|object| object.value == value) {
                continue;
            }
            self.expose_if_moved(value, fields, None);
            let own = fields.range((value, 1)..(value, u32::MAX));
            let fields: Vec<_> = own
                .map(|(slot, &Field { access, value, .. })| RemovedField { offset: slot.1, access, value })
                .collect();
            pending.extend(fields.iter().map(|field| field.value));
            removed.push(RemovedObject { value, class, length, fields });
        }
        self.changes.recipes.push((safepoint, removed));
    }
}

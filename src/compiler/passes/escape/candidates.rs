//! The objects that escape analysis still hopes to remove: allocations, and the parameters at which they meet.

use crate::compiler::ir::{Access, Area, Graph, MemoryLocation, Operation, Structure, Terminator, ValueId};
use crate::compiler::knowledge::Knowledge;
use crate::runtime::ClassId;
use rustc_hash::FxHashMap;

/// What an object is made of. Only objects of one shape can share their fields at a merge.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub class: ClassId,
    /// For an array.
    pub length: Option<u32>,
}

impl Shape {
    /// That of a node's object, if the node is an allocation that could be removed.
    pub fn of(graph: &Graph, known: Knowledge, node: ValueId) -> Option<Shape> {
        let is_allowed = known.options.do_escape_analysis;
        match graph.nodes[node].operation {
            Operation::New(class) if is_allowed && known.is_plain_object(class) => Some(Shape { class, length: None }),
            Operation::NewArray(class) if is_allowed => {
                let length = u32::try_from(graph.as_int(graph.nodes[node].inputs[0])?).ok()?;
                (length <= known.options.longest_removed_array).then_some(Shape { class, length: Some(length) })
            }
            _ => None,
        }
    }

    /// Where in the object an access is. Code that a failing cast protects may ask for what the object does not have.
    pub fn offset(self, known: Knowledge, place: MemoryLocation, index: Option<i32>) -> Option<u32> {
        match (place.area, self.length) {
            (Area::Field, None) => {
                known.is_subtype(self.class, known.classes.field(place.field?).class).then_some(place.offset)
            }
            (Area::Element, Some(length)) if place.access == self.element(known)? => {
                let index = u32::try_from(index?).ok().filter(|&index| index < length)?;
                Some(place.offset + index * place.access.size())
            }
            _ => None,
        }
    }

    /// All its fields, or its elements with their indices.
    pub fn places(self, known: Knowledge) -> Vec<(MemoryLocation, Option<i32>)> {
        if let (Some(length), Some(access)) = (self.length, self.element(known)) {
            return (0..length as i32).map(|index| (MemoryLocation::element(access), Some(index))).collect();
        }
        let fields = known.classes.superclasses(self.class).flat_map(|class| known.classes[class].fields());
        fields.map(|field| (known.place_of(field), None)).filter(|(place, _)| place.area == Area::Field).collect()
    }

    fn element(self, known: Knowledge) -> Option<Access> {
        known.classes[known.classes[self.class].component()?].field_type().map(Access::of)
    }
}

pub(super) struct Candidates {
    shapes: FxHashMap<ValueId, Shape>,
    /// Each candidate with a parameter that it is passed to, or an argument that it gets. Both go, or neither.
    links: Vec<(ValueId, ValueId)>,
}

impl Candidates {
    /// The objects that are not plainly handed to other code.
    pub fn of(graph: &Graph, structure: &Structure, known: Knowledge) -> Self {
        let shape_of = |node| Some((node, Shape::of(graph, known, node)?));
        let mut shapes: FxHashMap<_, _> = graph.nodes_in(&structure.order).filter_map(shape_of).collect();
        let mut links = Vec::new();
        if shapes.is_empty() {
            return Self { shapes, links };
        }
        // A block's first predecessor comes before it, so a shape is passed along in one walk.
        for &block in structure.order.iter().filter(|_| known.options.reduce_allocation_merges) {
            let Terminator::Jump(next, arguments) = &graph.blocks[block].terminator else { continue };
            for (&argument, &parameter) in arguments.iter().zip(&graph.blocks[*next].parameters) {
                if let Some(&shape) = shapes.get(&argument).filter(|_| structure.predecessors[*next][0] == block) {
                    shapes.insert(parameter, shape);
                }
                links.push((argument, parameter));
            }
        }
        links.retain(|(argument, parameter)| shapes.contains_key(argument) || shapes.contains_key(parameter));

        let nodes = graph.nodes_in(&structure.order).map(|node| &graph.nodes[node]);
        let exposing = nodes.filter(|node| match node.operation {
            Operation::Lock => !known.options.eliminate_locks,
            operation => matches!(operation, Operation::Call(_)),
        });
        let mut candidates = Self { shapes, links };
        candidates.strike_off(exposing.flat_map(|node| node.inputs.iter().copied()));
        candidates
    }

    pub fn strike_off(&mut self, escaped: impl IntoIterator<Item = ValueId>) {
        for object in escaped {
            self.shapes.remove(&object);
        }
        while let Some(index) = self.links.iter().position(|&(from, to)| self.shape(from) != self.shape(to)) {
            let (argument, parameter) = self.links.swap_remove(index);
            self.shapes.remove(&argument);
            self.shapes.remove(&parameter);
        }
    }

    pub fn shape(&self, value: ValueId) -> Option<Shape> {
        self.shapes.get(&value).copied()
    }

    pub fn contains(&self, value: ValueId) -> bool {
        self.shapes.contains_key(&value)
    }

    pub fn iter(&self) -> impl Iterator<Item = ValueId> {
        self.shapes.keys().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }
}

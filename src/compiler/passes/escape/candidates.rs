//! The objects that escape analysis still hopes to remove: allocations, and the parameters at which they meet.

use crate::compiler::ir::{Access, Area, Graph, MemoryLocation, Node, Operation, Structure, Terminator, ValueId};
use crate::compiler::knowledge::Knowledge;
use crate::compiler::passes::notes::{Note, Obstacle};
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
        Self::or_obstacle(graph, known, node)?.ok()
    }

    /// For any allocation: its shape, or why it could not be removed wherever it went.
    pub fn or_obstacle(graph: &Graph, known: Knowledge, node: ValueId) -> Option<Result<Shape, Obstacle>> {
        let (node, limit) = (&graph.nodes[node], known.options.longest_removed_array);
        let shape = match node.operation {
            Operation::New(class) if known.is_plain_object(class) => Ok(Shape { class, length: None }),
            Operation::New(_) => Err(Obstacle::SpecialClass),
            Operation::NewArray(class) => match graph.as_int(node.inputs[0]).and_then(|it| u32::try_from(it).ok()) {
                Some(length) if length <= limit => Ok(Shape { class, length: Some(length) }),
                Some(length) => Err(Obstacle::TooLong { length, limit }),
                None => Err(Obstacle::VariableLength),
            },
            Operation::NewMultiArray(_) => Err(Obstacle::NestedArrays),
            _ => return None,
        };
        Some(if known.options.do_escape_analysis { shape } else { Err(Obstacle::SwitchedOff("-XX:-DoEscapeAnalysis")) })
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

/// An object that has to exist, and why.
pub(super) type Escape = (ValueId, Note<Obstacle>);

/// Why an operation needs one of its inputs to be a real object.
pub fn why_exposed(graph: &Graph, user: &Node, object: ValueId) -> Note<Obstacle> {
    let obstacle = match user.operation {
        Operation::Call(callee) => Obstacle::Passed(callee),
        Operation::Store(place) if user.inputs.last() == Some(&object) => {
            let in_new_object =
                matches!(graph.nodes[user.inputs[0]].operation, Operation::New(_) | Operation::NewArray(_));
            Obstacle::Stored { place, in_new_object }
        }
        Operation::Load(place) | Operation::Store(place) if place.area == Area::Element => Obstacle::VariableIndex,
        Operation::Lock => Obstacle::SwitchedOff("-XX:-EliminateLocks"),
        Operation::Select(_) => Obstacle::Merged,
        _ => Obstacle::OtherUse,
    };
    obstacle.at(user.origin)
}

pub(super) struct Candidates {
    shapes: FxHashMap<ValueId, Shape>,
    /// Each candidate with a parameter that it is passed to, or an argument that it gets. Both go, or neither.
    links: Vec<(ValueId, ValueId)>,
    /// The allocations that never were candidates, and then those that have been struck off.
    pub escapes: Vec<Escape>,
}

impl Candidates {
    /// The objects that are not plainly handed to other code.
    pub fn of(graph: &Graph, structure: &Structure, known: Knowledge) -> Self {
        let (mut shapes, mut links, mut escapes) = (FxHashMap::default(), Vec::new(), Vec::new());
        for node in graph.nodes_in(&structure.order) {
            match Shape::or_obstacle(graph, known, node) {
                Some(Ok(shape)) => _ = shapes.insert(node, shape),
                Some(Err(obstacle)) => escapes.push((node, obstacle.at(None))),
                None => {}
            }
        }
        if shapes.is_empty() {
            return Self { shapes, links, escapes };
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
        let mut candidates = Self { shapes, links, escapes };
        let exposed = exposing.flat_map(|node| node.inputs.iter().map(move |&it| (it, why_exposed(graph, node, it))));
        candidates.strike_off(graph, exposed);
        candidates
    }

    pub fn strike_off(&mut self, graph: &Graph, escaped: impl IntoIterator<Item = Escape>) {
        for escape in escaped {
            self.strike(escape);
        }
        while let Some(index) = self.links.iter().position(|&(from, to)| self.shape(from) != self.shape(to)) {
            let (argument, parameter) = self.links.swap_remove(index);
            // Where the parameter goes, so does each object that it may be.
            let inherited = self.escapes.iter().rfind(|escape| escape.0 == parameter).map(|escape| escape.1);
            let why = inherited.unwrap_or(Obstacle::Merged.at(graph.nodes[parameter].origin));
            self.strike((argument, why));
            self.strike((parameter, why));
        }
    }

    fn strike(&mut self, escape: Escape) {
        self.escapes.extend(self.shapes.remove(&escape.0).map(|_| escape));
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

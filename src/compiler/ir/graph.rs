//! Nodes, and the graph that holds them and their blocks.

use super::{
    Block, Constant, FrameState, Operation, Protection, Protections, Safepoint, SafepointId, StateId, Terminator,
};
use crate::classfile::Kind;
use crate::heap::Ref;
use crate::runtime::{ClassId, MethodId};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

index_vec::define_index_type! {
    /// Names a node, and the value that it computes.
    pub struct ValueId = u32;
    DISPLAY_FORMAT = "v{}";
    DEBUG_FORMAT = "v{}";
}

index_vec::define_index_type! {
    /// Names a block.
    pub struct BlockId = u32;
    DISPLAY_FORMAT = "b{}";
    DEBUG_FORMAT = "b{}";
}

/// One operation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub operation: Operation,
    pub inputs: SmallVec<[ValueId; 4]>,
    /// The tests below which it has to stay. Safepoints other than guards never move, and have none.
    pub protections: Protections,
    /// The kind of its result, if it has one.
    pub kind: Option<Kind>,
    pub safepoint: Option<SafepointId>,
    pub origin: Origin,
    pub facts: Facts,
}

impl Node {
    /// Whether it has to run even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        match self.operation {
            Operation::Load(_) => self.facts.volatile,
            operation => !operation.is_pure(),
        }
    }
}

/// The bytecode that a node came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    pub method: MethodId,
    pub bci: u32,
    /// The inlining decision that brought the method in, if it is not the compiled one.
    pub site: Option<u32>,
    /// Which of the graph's `turns` it is in, if peeling or unrolling has copied it.
    pub turn: Option<u16>,
}

impl Origin {
    pub fn new(method: MethodId, bci: u32, site: Option<u32>) -> Self {
        Self { method, bci, site, turn: None }
    }

    /// What all the copies of a node have in common.
    pub fn original(self) -> Self {
        Self { turn: None, ..self }
    }
}

/// A local variable was given a value. SSA has no variables, so this is kept only to put names to values.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Assignment {
    pub value: ValueId,
    pub local: u16,
    /// The first bytecode at which the local holds the value.
    pub from: Origin,
}

/// What is true of a value wherever it is used. Only the optimiser cares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facts {
    pub non_null: bool,
    /// The object, if there is one, is an instance of this class.
    pub class: Option<ClassId>,
    /// ...and of no subclass.
    pub exact: bool,
    /// The int is 0 or 1.
    pub boolean: bool,
    /// The int or long, which is a loop's counter, is at least this.
    pub least: Option<i32>,
    /// The load or store is volatile: no other may be moved across it.
    pub volatile: bool,
    /// For a constant array from a `@Stable` field: how many dimensions deep its elements are stable too.
    pub stable_dimensions: u8,
}

impl Facts {
    /// An object of exactly this class.
    pub fn exactly(class: ClassId) -> Self {
        Self { non_null: true, class: Some(class), exact: true, ..Self::default() }
    }

    /// The object's class, if there is only one that it can have.
    pub fn exact_class(self) -> Option<ClassId> {
        self.class.filter(|_| self.exact)
    }
}

/// A method, with all that was inlined into it. The tables may hold entries that no reachable block uses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Graph {
    pub nodes: IndexVec<ValueId, Node>,
    pub blocks: IndexVec<BlockId, Block>,
    pub states: IndexVec<StateId, FrameState>,
    pub safepoints: IndexVec<SafepointId, Safepoint>,
    pub assignments: Vec<Assignment>,
    /// The loop of each turn that has been copied. Such a turn has no poll, so a debugger needs this to see it start.
    pub turns: Vec<Origin>,
    /// The objects that `Constant::Object` numbers, at their addresses during the compilation.
    pub objects: Vec<Ref>,
    #[serde(skip)]
    constants: FxHashMap<Constant, ValueId>,
}

impl Graph {
    /// Where execution starts. Nothing jumps to it.
    pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);

    /// Makes a node that is in no block yet.
    pub fn add(&mut self, operation: Operation, inputs: &[ValueId], kind: Option<Kind>, origin: Origin) -> ValueId {
        let (inputs, protections) = (SmallVec::from_slice(inputs), Protections::default());
        self.nodes.push(Node { operation, inputs, protections, kind, safepoint: None, origin, facts: Facts::default() })
    }

    /// The one node for this constant.
    pub fn constant(&mut self, constant: Constant) -> ValueId {
        if let Some(&known) = self.constants.get(&constant) {
            return known;
        }
        let nowhere = Origin::new(MethodId::from_raw(0), 0, None);
        let value = self.add(Operation::Constant(constant), &[], Some(constant.kind()), nowhere);
        self.constants.insert(constant, value);
        value
    }

    /// The one node for this int.
    pub fn int(&mut self, value: i32) -> ValueId {
        self.constant(Constant::Int(value))
    }

    /// The one node for this int or long.
    pub fn integer(&mut self, value: i64, kind: Kind) -> ValueId {
        self.constant(if kind == Kind::Int { Constant::Int(value as i32) } else { Constant::Long(value) })
    }

    /// Makes a parameter that is in no block yet, to stand for a value where paths meet.
    pub fn parameter_like(&mut self, value: ValueId) -> ValueId {
        let Node { kind, origin, facts, .. } = self.nodes[value];
        let parameter = self.add(Operation::Parameter, &[], kind, origin);
        self.nodes[parameter].facts = Facts { volatile: false, ..facts };
        parameter
    }

    /// The constant that a value is, if it is one.
    pub fn as_constant(&self, value: ValueId) -> Option<Constant> {
        match self.nodes[value].operation {
            Operation::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// The int that a value is, if it is a constant one.
    pub fn as_int(&self, value: ValueId) -> Option<i32> {
        match self.nodes[value].operation {
            Operation::Constant(Constant::Int(int)) => Some(int),
            _ => None,
        }
    }

    /// The number that a value is, if it is a constant int or long.
    pub fn as_integer(&self, value: ValueId) -> Option<i64> {
        self.as_constant(value)?.integer()
    }

    /// The object that a value is, if it is a constant one. Only during the compilation.
    pub fn as_object(&self, value: ValueId) -> Option<Ref> {
        match self.nodes[value].operation {
            Operation::Constant(Constant::Object(index)) => Some(self.objects[index as usize]),
            _ => None,
        }
    }

    /// Whether a value is the constant null.
    pub fn is_null(&self, value: ValueId) -> bool {
        self.nodes[value].operation == Operation::Constant(Constant::Null)
    }

    /// The kind of a node that has a result.
    pub fn kind(&self, value: ValueId) -> Kind {
        self.nodes[value].kind.expect("only nodes with a result are used as values")
    }

    /// The arguments of the jump that ends a block.
    pub fn arguments_mut(&mut self, from: BlockId) -> &mut Vec<ValueId> {
        match &mut self.blocks[from].terminator {
            Terminator::Jump(_, arguments) => arguments,
            _ => unreachable!("only jumps lead to a merge"),
        }
    }

    /// Sends the jump that ends a block elsewhere, with the same arguments.
    pub fn redirect(&mut self, from: BlockId, to: BlockId) {
        let arguments = std::mem::take(self.arguments_mut(from));
        self.blocks[from].terminator = Terminator::Jump(to, arguments);
    }

    /// A frame and its callers, innermost first.
    pub fn frames(&self, innermost: StateId) -> impl Iterator<Item = &FrameState> {
        std::iter::successors(Some(&self.states[innermost]), |state| state.caller.map(|caller| &self.states[caller]))
    }

    /// The operations of these blocks, in order.
    pub fn nodes_in(&self, blocks: &[BlockId]) -> impl Iterator<Item = ValueId> {
        blocks.iter().flat_map(|&block| &self.blocks[block].nodes).copied()
    }

    /// The values that these blocks define: their parameters and their operations.
    pub fn defined_in(&self, blocks: &[BlockId]) -> impl Iterator<Item = ValueId> {
        blocks.iter().flat_map(|&block| &self.blocks[block].parameters).copied().chain(self.nodes_in(blocks))
    }

    /// Every value that a node reads, its frame states included.
    pub fn read_by(&self, node: ValueId) -> impl Iterator<Item = ValueId> {
        let node = &self.nodes[node];
        node.inputs.iter().copied().chain(node.safepoint.into_iter().flat_map(|it| self.mentioned(it)))
    }

    /// Every value that a block's terminator reads, its frame states included.
    pub fn read_at_end(&self, block: BlockId) -> impl Iterator<Item = ValueId> {
        let end = &self.blocks[block].terminator;
        end.inputs().iter().copied().chain(end.safepoint().into_iter().flat_map(|it| self.mentioned(it)))
    }

    /// Every value that a block reads.
    pub fn read_in(&self, block: BlockId) -> impl Iterator<Item = ValueId> {
        self.blocks[block].nodes.iter().flat_map(|&node| self.read_by(node)).chain(self.read_at_end(block))
    }

    /// Every protection that these blocks name, with repeats.
    pub fn protections_in(&self, blocks: &[BlockId]) -> impl Iterator<Item = Protection> {
        blocks.iter().map(|&block| &self.blocks[block]).flat_map(|block| {
            block
                .nodes
                .iter()
                .flat_map(|&node| self.nodes[node].protections.iter())
                .chain(block.exit_protections.iter())
        })
    }

    /// The safepoints of these blocks, in order.
    pub fn safepoints_in(&self, blocks: &[BlockId]) -> impl Iterator<Item = SafepointId> {
        blocks.iter().map(|&block| &self.blocks[block]).flat_map(|block| {
            block.nodes.iter().filter_map(|&node| self.nodes[node].safepoint).chain(block.terminator.safepoint())
        })
    }

    /// The objects that the frames at a safepoint have locked, in the order in which they did.
    pub fn monitors(&self, safepoint: SafepointId) -> Vec<ValueId> {
        let frames: Vec<_> = self.frames(self.safepoints[safepoint].state).collect();
        frames.into_iter().rev().flat_map(|frame| &frame.monitors).copied().collect()
    }

    /// Drops the removed objects of a safepoint that its frames can no longer reach.
    pub fn forget_unreachable_objects(&mut self, safepoint: SafepointId) {
        let mut others = std::mem::take(&mut self.safepoints[safepoint].removed);
        while let Some(index) = others.iter().position(|object| self.mentioned(safepoint).any(|it| it == object.value))
        {
            self.safepoints[safepoint].removed.push(others.remove(index));
        }
    }

    /// Every value that a safepoint mentions, with repeats, and with the names of its removed objects.
    pub fn mentioned(&self, safepoint: SafepointId) -> impl Iterator<Item = ValueId> + '_ {
        let safepoint = &self.safepoints[safepoint];
        let fields = safepoint.removed.iter().flat_map(|object| &object.fields).map(|field| field.value);
        self.frames(safepoint.state).flat_map(FrameState::values).chain(fields)
    }
}

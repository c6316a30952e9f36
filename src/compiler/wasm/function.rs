//! The state of emitting one function of compiled code, its locals, and the records by which it is entered and left.

use super::abi::{self, Signature, exchange, frame_record};
use super::assembler::{Assembler, Operand, Scope, TOP, value_type};
use super::scopes::{Label, Layout};
use super::{Start, Unit};
use crate::classfile::Kind;
use crate::compiler::Compilation;
use crate::compiler::ir::{BinaryOp, BlockId, Condition, Constant, Graph, SafepointId, ValueId};
use crate::frames::Location;
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::ops::{Deref, DerefMut};
use wasm_encoder::{BlockType, ValType};

/// A location may hold values of several types in turn, and has a local for each.
pub(super) type Variables = IndexSet<(Location, ValType), FxBuildHasher>;

pub(super) fn variables(compilation: &Compilation) -> Variables {
    let located = compilation.locations.iter_enumerated().filter_map(|(value, &location)| Some((value, location?)));
    located.map(|(value, location)| (location, value_type(compilation.graph.kind(value)))).collect()
}

/// The locals that follow the parameters, for use within one operation: three ints, and one of each other type.
pub(super) const SCRATCH: [ValType; 6] =
    [ValType::I32, ValType::I32, ValType::I32, ValType::I64, ValType::F32, ValType::F64];

/// A record's position and the number of its code, as one value.
const PLACE: Operand = Operand::Recorded(Kind::Long, frame_record::POSITION);

/// The byte at which each operation starts, and which it is.
pub(super) type Marks = Vec<(u32, Part)>;

/// What a stretch of wasm was emitted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Node(ValueId),
    Terminator(BlockId),
    /// The function's own entry and exits.
    Frame,
}

pub(super) struct Emitter<'e, 'a> {
    assembler: &'e mut Assembler<'a>,
    pub unit: Unit<'e>,
    pub graph: &'e Graph,
    pub layout: &'e Layout,
    pub positions: IndexVec<BlockId, u32>,
    /// The position of the operation being emitted.
    pub position: u32,
    /// Steps that have been run up but not yet taken from the fuel. Straight-line code pays once, at its end.
    pub owed: u32,
    /// Objects that this function has allocated. Nothing is collected while it runs, so they are still young.
    pub young: rustc_hash::FxHashSet<ValueId>,
    variables: Variables,
    first_scratch: u32,
    labels: Vec<(Label, Scope)>,
    marks: Marks,
}

impl<'a> Deref for Emitter<'_, 'a> {
    type Target = Assembler<'a>;

    fn deref(&self) -> &Assembler<'a> {
        self.assembler
    }
}

impl DerefMut for Emitter<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.assembler
    }
}

pub(super) fn locals(variables: &Variables) -> Vec<ValType> {
    SCRATCH.into_iter().chain(variables.iter().map(|&(_, value_type)| value_type)).collect()
}

pub(super) fn emit(assembler: &mut Assembler, unit: Unit, variables: Variables) -> Marks {
    let (compilation, graph) = (unit.compilation, &unit.compilation.graph);
    let parameters = if unit.start == Start::Entry { graph.blocks[Graph::ENTRY].parameters.len() as u32 } else { 0 };
    let mut emitter = Emitter {
        assembler,
        unit,
        graph,
        layout: &Layout::of(compilation, unit.start),
        positions: compilation.block_positions(),
        position: 0,
        owed: 0,
        young: Default::default(),
        variables,
        first_scratch: 2 + parameters,
        labels: Vec::new(),
        marks: Vec::new(),
    };
    emitter.prologue();
    emitter.blocks();
    emitter.epilogues();
    emitter.marks
}

impl Emitter<'_, '_> {
    pub fn mark(&mut self, part: Part) {
        self.marks.push((self.assembler.function.byte_len() as u32, part));
    }

    fn prologue(&mut self) {
        let (graph, charge) = (self.graph, self.unit.charge);
        if let Start::AfterCall(..) = self.unit.start {
            self.open(Label::NextFrame);
        }
        self.code().local_get(TOP).i32_const(charge as i32).i32_sub().local_set(TOP);
        match self.unit.start {
            Start::Entry => {
                for (local, &parameter) in (2..).zip(&graph.blocks[Graph::ENTRY].parameters) {
                    self.code().local_get(local);
                    self.set(parameter);
                }
                self.owed = graph.blocks[Graph::ENTRY].cost;
            }
            Start::Loop(header) => self.read_frame(self.poll_of(header)),
            Start::AfterCall(block, index) => self.read_frame(self.safepoint_of(graph.blocks[block].nodes[index])),
        }
        self.open(Label::Propagate);
        self.open(Label::Suspend);
        self.open(Label::Stop);
    }

    /// The three ways out other than a return. The first two are reached with the position on wasm's stack.
    fn epilogues(&mut self) {
        let (position, code) = (self.scratch(0), self.unit.code);
        self.mark(Part::Frame);
        self.code().unreachable();
        self.close_label();
        self.exchange(exchange::FUEL, Operand::FUEL);
        self.exchange(exchange::YOUNGEST, Operand::TOP);
        self.close_label();
        self.code().local_set(position);
        self.assign(Operand::Recorded(Kind::Int, frame_record::POSITION), Operand::Local(Kind::Int, position));
        self.assign(Operand::Recorded(Kind::Int, frame_record::CODE), Operand::int(code));
        self.return_status(abi::UNWINDING);
        self.close_label();
        self.return_status(abi::THROWN);
        if let Start::AfterCall(..) = self.unit.start {
            self.close_label();
            self.code().unreachable();
        }
    }

    /// In place of returning, starts again with the caller's frame if that waits at the same call, as in deep recursion.
    pub fn return_to_same_call(&mut self) {
        let Start::AfterCall(block, index) = self.unit.start else { return };
        let (charge, end) = (self.unit.charge, self.around.exchange + exchange::SIZE);
        let other = self.open_block();
        self.code().local_get(TOP).i32_const(charge as i32).i32_add().local_set(TOP);
        self.test(Condition::Eq, Operand::TOP, Operand::int(end));
        self.seldom_branch_if(other);
        let same = self.place(self.positions[block] + index as u32);
        self.test(Condition::Ne, PLACE, same);
        self.seldom_branch_if(other);
        let (floor, charge) = (Operand::Exchanged(Kind::Int, exchange::FLOOR), Operand::int(charge));
        self.assign_with(floor, |wasm| wasm.binary(BinaryOp::Add, floor, charge));
        self.binary(BinaryOp::Add, Operand::TOP, charge);
        self.code().local_set(TOP);
        self.exchange(exchange::RESUMED, Operand::TOP);
        self.leave(Label::NextFrame);
        self.close();
    }

    fn return_status(&mut self, status: i32) {
        if self.unit.start == Start::Entry
            && let Some(kind) = Signature::of(self.unit.compilation, self.around.runtime).result
        {
            self.push(Operand::Constant(Constant::zero(kind)));
        }
        self.code().i32_const(status).return_();
    }

    pub fn safepoint_of(&self, node: ValueId) -> SafepointId {
        self.graph.nodes[node].safepoint.expect("it is a safepoint")
    }

    /// The safepoint of the poll that starts a loop.
    pub fn poll_of(&self, header: BlockId) -> SafepointId {
        self.safepoint_of(self.graph.blocks[header].nodes[0])
    }

    /// Each value that is live at a safepoint, with its place in the record.
    fn recorded(&self, safepoint: SafepointId) -> Vec<(ValueId, Operand)> {
        let place = |(index, &value)| (value, Operand::Recorded(self.graph.kind(value), frame_record::word(index)));
        self.graph.safepoints[safepoint].live.iter().enumerate().map(place).collect()
    }

    fn read_frame(&mut self, safepoint: SafepointId) {
        for (value, place) in self.recorded(safepoint) {
            self.push(place);
            self.set(value);
        }
    }

    /// Writes the frame's live values and leaves by `label`.
    pub fn write_frame(&mut self, safepoint: SafepointId, position: u32, label: Label) {
        for (value, place) in self.recorded(safepoint) {
            let value = self.operand(value);
            self.assign(place, value);
        }
        self.code().i32_const(position as i32);
        self.leave(label);
    }

    /// Puts the position and the code's number in the frame's record, both with one store.
    pub fn note_position(&mut self) {
        let place = self.place(self.position);
        self.assign(PLACE, place);
    }

    fn place(&self, position: u32) -> Operand {
        Operand::Constant(Constant::Long(i64::from(self.unit.code) << 32 | i64::from(position)))
    }

    /// Leaves the present operation to the stepper.
    pub fn stop(&mut self, safepoint: SafepointId) {
        self.assembler.spend(self.owed);
        self.write_frame(safepoint, self.position, Label::Stop);
    }

    /// Leaves the node to the stepper if the int on wasm's stack is not zero, which it seldom is.
    pub fn stop_if(&mut self, node: ValueId) {
        self.expect(false);
        self.open_if(BlockType::Empty);
        self.stop(self.safepoint_of(node));
        self.close();
    }

    pub fn pay(&mut self) {
        self.assembler.spend(std::mem::take(&mut self.owed));
    }

    pub fn scratch(&self, index: u32) -> u32 {
        self.first_scratch + index
    }

    pub fn scratch_for(&self, kind: Kind) -> u32 {
        self.scratch(SCRATCH.iter().rposition(|&found| found == value_type(kind)).unwrap_or(0) as u32)
    }

    pub fn local(&self, value: ValueId) -> Option<u32> {
        let variable = (self.unit.compilation.locations[value]?, value_type(self.graph.kind(value)));
        Some(self.scratch((SCRATCH.len() + self.variables.get_index_of(&variable)?) as u32))
    }

    pub fn operand(&self, value: ValueId) -> Operand {
        let kind = self.graph.kind(value);
        match self.graph.as_constant(value) {
            Some(Constant::Object(index)) => Operand::Fixed(kind, self.unit.compilation.cells[index as usize].0),
            Some(constant) => Operand::Constant(constant),
            None => Operand::Local(kind, self.local(value).expect("a value that is used has a location")),
        }
    }

    pub fn operands(&self, values: &[ValueId]) -> smallvec::SmallVec<[Operand; 6]> {
        values.iter().map(|&value| self.operand(value)).collect()
    }

    /// Pushes a value on wasm's stack.
    pub fn get(&mut self, value: ValueId) {
        self.assembler.push(self.operand(value));
    }

    /// Pops a value from wasm's stack into its location.
    pub fn set(&mut self, value: ValueId) {
        match self.local(value) {
            Some(local) => self.code().local_set(local),
            None => self.code().drop(),
        };
    }

    pub fn open(&mut self, label: Label) {
        let scope = match label {
            Label::Loop(_) | Label::NextFrame => self.open_loop(),
            Label::Stop | Label::Suspend => self.open_with_int(),
            Label::Before(_) | Label::Propagate => self.open_block(),
        };
        self.labels.push((label, scope));
    }

    pub fn close_label(&mut self) {
        self.labels.pop();
        self.close();
    }

    pub fn scope(&self, label: Label) -> Scope {
        self.labels.iter().rfind(|&&(open, _)| open == label).expect("a branch is inside its scope").1
    }

    pub fn leave(&mut self, label: Label) {
        self.assembler.branch(self.scope(label));
    }

    pub fn leave_if(&mut self, label: Label) {
        self.assembler.branch_if(self.scope(label));
    }
}

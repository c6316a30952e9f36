//! The state of emitting one function, its locals, and the frame records by which it is entered and left.

use super::abi::{self, Helper, Signature, exchange};
use super::module::Types;
use super::scopes::{Label, Layout};
use super::{Surroundings, Unit};
use crate::classfile::Kind;
use crate::compiler::Compilation;
use crate::compiler::ir::{Access, BlockId, Constant, Graph, SafepointId, ValueId};
use crate::frames::Location;
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use wasm_encoder::{BlockType, BranchHint, Function, Ieee32, Ieee64, Instruction, InstructionSink, MemArg, ValType};

/// The first two parameters.
pub(super) const TOP: u32 = 0;
pub(super) const FUEL: u32 = 1;

/// A location may hold values of several types in turn, and has a local for each.
pub(super) type Variables = IndexSet<(Location, ValType), FxBuildHasher>;

pub(super) fn variables(compilation: &Compilation) -> Variables {
    let located = compilation.locations.iter_enumerated().filter_map(|(value, &location)| Some((value, location?)));
    located.map(|(value, location)| (location, value_type(compilation.graph.kind(value)))).collect()
}

pub(super) fn value_type(kind: Kind) -> ValType {
    match kind {
        Kind::Int | Kind::Reference => ValType::I32,
        Kind::Long => ValType::I64,
        Kind::Float => ValType::F32,
        Kind::Double => ValType::F64,
    }
}

/// How a whole value of this kind is loaded and stored.
pub(super) fn whole(kind: Kind) -> Access {
    match kind {
        Kind::Int | Kind::Reference => Access::Int,
        Kind::Long => Access::Long,
        Kind::Float => Access::Float,
        Kind::Double => Access::Double,
    }
}

fn at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 0, memory_index: 0 }
}

pub(super) fn load(code: &mut InstructionSink, access: Access, offset: u32) {
    match access {
        Access::Byte => code.i32_load8_s(at(offset)),
        Access::Char => code.i32_load16_u(at(offset)),
        Access::Short => code.i32_load16_s(at(offset)),
        Access::Int | Access::Reference => code.i32_load(at(offset)),
        Access::Long => code.i64_load(at(offset)),
        Access::Float => code.f32_load(at(offset)),
        Access::Double => code.f64_load(at(offset)),
    };
}

pub(super) fn store(code: &mut InstructionSink, access: Access, offset: u32) {
    match access {
        Access::Byte => code.i32_store8(at(offset)),
        Access::Char | Access::Short => code.i32_store16(at(offset)),
        Access::Int | Access::Reference => code.i32_store(at(offset)),
        Access::Long => code.i64_store(at(offset)),
        Access::Float => code.f32_store(at(offset)),
        Access::Double => code.f64_store(at(offset)),
    };
}

/// The locals that follow the parameters, for use within one operation: three ints, and one of each other type.
pub(super) const SCRATCH: [ValType; 6] =
    [ValType::I32, ValType::I32, ValType::I32, ValType::I64, ValType::F32, ValType::F64];

/// A finished function.
pub(super) struct Body {
    pub function: Function,
    pub hints: Vec<BranchHint>,
    /// The byte at which each operation starts, and which it is.
    pub marks: Vec<(u32, Part)>,
}

/// What a stretch of wasm was emitted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Node(ValueId),
    Terminator(BlockId),
    /// The function's own entry and exits.
    Frame,
}

pub(super) struct Emitter<'a> {
    pub unit: Unit<'a>,
    pub graph: &'a Graph,
    pub around: Surroundings<'a>,
    pub types: &'a mut Types,
    /// The function's own index in its module.
    pub index: u32,
    pub layout: &'a Layout,
    pub positions: IndexVec<BlockId, u32>,
    /// The position of the operation being emitted.
    pub position: u32,
    /// Steps that have been run up but not yet taken from the fuel. Straight-line code pays once, at its end.
    pub owed: u32,
    /// Objects that this function has allocated. Nothing is collected while it runs, so they are still young.
    pub young: rustc_hash::FxHashSet<ValueId>,
    variables: Variables,
    first_scratch: u32,
    labels: Vec<Label>,
    inner_labels: u32,
    body: Body,
}

pub(super) fn emit(unit: Unit, around: Surroundings, types: &mut Types, index: u32) -> Body {
    let (compilation, variables) = (unit.compilation, variables(unit.compilation));
    let graph = &compilation.graph;
    let parameters = if unit.header.is_some() { 0 } else { graph.blocks[Graph::ENTRY].parameters.len() as u32 };
    let locals = SCRATCH.into_iter().chain(variables.iter().map(|&(_, value_type)| value_type));
    let mut emitter = Emitter {
        unit,
        graph,
        around,
        types,
        index,
        layout: &Layout::of(compilation, unit.header.unwrap_or(Graph::ENTRY)),
        positions: compilation.block_positions(),
        position: 0,
        owed: 0,
        young: Default::default(),
        body: Body { function: Function::new_with_locals_types(locals), hints: Vec::new(), marks: Vec::new() },
        variables,
        first_scratch: 2 + parameters,
        labels: Vec::new(),
        inner_labels: 0,
    };
    emitter.prologue();
    emitter.blocks();
    emitter.epilogues();
    emitter.body
}

impl Emitter<'_> {
    pub fn code(&mut self) -> InstructionSink<'_> {
        self.body.function.instructions()
    }

    pub fn instruction(&mut self, instruction: &Instruction) {
        if !matches!(instruction, Instruction::Nop) {
            self.body.function.instruction(instruction);
        }
    }

    pub fn mark(&mut self, part: Part) {
        self.body.marks.push((self.body.function.byte_len() as u32, part));
    }

    fn prologue(&mut self) {
        let (graph, charge) = (self.graph, self.unit.charge);
        self.code().local_get(TOP).i32_const(charge as i32).i32_sub().local_set(TOP);
        match self.unit.header {
            None => {
                for (local, &parameter) in (2..).zip(&graph.blocks[Graph::ENTRY].parameters) {
                    self.code().local_get(local);
                    self.set(parameter);
                }
                self.owed = graph.blocks[Graph::ENTRY].cost;
            }
            Some(header) => {
                for (index, &value) in graph.safepoints[self.poll_of(header)].live.iter().enumerate() {
                    load(self.code().local_get(TOP), whole(graph.kind(value)), charge - abi::value_depth(index));
                    self.set(value);
                }
            }
        }
        self.open(Label::Propagate);
        self.open_with_int(Label::Suspend);
        self.open_with_int(Label::Stop);
    }

    /// The three ways out other than a return. The first two are reached with the position on wasm's stack.
    fn epilogues(&mut self) {
        let (position, Unit { charge, code, .. }) = (self.scratch(0), self.unit);
        self.mark(Part::Frame);
        self.code().unreachable();
        self.close();
        self.store_exchange(exchange::FUEL, Kind::Int, |emitter| _ = emitter.code().local_get(FUEL));
        self.store_exchange(exchange::YOUNGEST, Kind::Int, |emitter| _ = emitter.code().local_get(TOP));
        self.close();
        self.code().local_set(position);
        store(self.code().local_get(TOP).local_get(position), Access::Int, charge - abi::POSITION_DEPTH);
        store(self.code().local_get(TOP).i32_const(code as i32), Access::Int, charge - abi::CODE_DEPTH);
        self.return_status(abi::UNWINDING);
        self.close();
        self.return_status(abi::THROWN);
        self.code().end();
    }

    fn return_status(&mut self, status: i32) {
        if self.unit.header.is_none()
            && let Some(kind) = Signature::of(self.unit.compilation, self.around.runtime).result
        {
            self.constant(Constant::zero(kind));
        }
        self.code().i32_const(status).return_();
    }

    /// The safepoint of the poll that starts a loop.
    pub fn poll_of(&self, header: BlockId) -> SafepointId {
        self.graph.nodes[self.graph.blocks[header].nodes[0]].safepoint.expect("a loop starts with a poll")
    }

    /// Writes the frame's live values and leaves by `label`.
    pub fn write_frame(&mut self, safepoint: SafepointId, position: u32, label: Label) {
        let (graph, charge) = (self.graph, self.unit.charge);
        for (index, &value) in graph.safepoints[safepoint].live.iter().enumerate() {
            self.code().local_get(TOP);
            self.get(value);
            store(&mut self.code(), whole(graph.kind(value)), charge - abi::value_depth(index));
        }
        self.code().i32_const(position as i32);
        self.branch(label);
    }

    /// Puts the code's number and the position in the frame's record, both with one store.
    pub fn note_position(&mut self) {
        let (both, charge) = (i64::from(self.unit.code) << 32 | i64::from(self.position), self.unit.charge);
        store(self.code().local_get(TOP).i64_const(both), Access::Long, charge - abi::POSITION_DEPTH);
    }

    /// Leaves the present operation to the stepper.
    pub fn stop(&mut self, safepoint: SafepointId) {
        let owed = self.owed;
        self.pay();
        self.write_frame(safepoint, self.position, Label::Stop);
        self.owed = owed;
    }

    /// Leaves the node to the stepper if the int on wasm's stack is not zero.
    pub fn stop_if(&mut self, node: ValueId) {
        self.rarely(|emitter| emitter.stop_at(node));
    }

    pub fn stop_at(&mut self, node: ValueId) {
        self.stop(self.graph.nodes[node].safepoint.expect("it is a safepoint"));
    }

    pub fn pay(&mut self) {
        let owed = std::mem::take(&mut self.owed);
        if owed != 0 {
            self.code().local_get(FUEL).i32_const(owed as i32).i32_sub().local_set(FUEL);
        }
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

    /// Pushes a value on wasm's stack.
    pub fn get(&mut self, value: ValueId) {
        match (self.graph.as_constant(value), self.local(value)) {
            (Some(constant), _) => self.constant(constant),
            (None, local) => _ = self.code().local_get(local.expect("a value that is used has a location")),
        }
    }

    /// Pops a value from wasm's stack into its location.
    pub fn set(&mut self, value: ValueId) {
        match self.local(value) {
            Some(local) => self.code().local_set(local),
            None => self.code().drop(),
        };
    }

    pub fn constant(&mut self, constant: Constant) {
        match constant {
            Constant::Int(int) => _ = self.code().i32_const(int),
            Constant::Long(long) => _ = self.code().i64_const(long),
            Constant::Float(bits) => _ = self.code().f32_const(Ieee32::new(bits)),
            Constant::Double(bits) => _ = self.code().f64_const(Ieee64::new(bits)),
            Constant::Null => _ = self.code().i32_const(0),
            Constant::Object(index) => self.load_fixed(self.unit.compilation.cells[index as usize].0),
        }
    }

    /// Loads an int at an offset from the heap address on wasm's stack.
    pub fn load_int(&mut self, offset: u32) {
        let offset = self.around.heap + offset;
        load(&mut self.code(), Access::Int, offset);
    }

    pub fn store_int(&mut self, offset: u32) {
        let offset = self.around.heap + offset;
        store(&mut self.code(), Access::Int, offset);
    }

    pub fn load_fixed(&mut self, address: u32) {
        self.code().i32_const(0);
        self.load_int(address);
    }

    pub fn load_exchange(&mut self, offset: u32, kind: Kind) {
        let offset = self.around.exchange + offset;
        load(self.code().i32_const(0), whole(kind), offset);
    }

    pub fn store_exchange(&mut self, offset: u32, kind: Kind, value: impl FnOnce(&mut Self)) {
        let offset = self.around.exchange + offset;
        self.code().i32_const(0);
        value(self);
        store(&mut self.code(), whole(kind), offset);
    }

    pub fn call_helper(&mut self, helper: Helper, arguments: impl FnOnce(&mut Self)) {
        let (exchange, slot) = (self.around.exchange, self.around.helpers[helper as usize]);
        let type_index = self.types.helper(helper);
        self.code().i32_const(exchange as i32);
        arguments(self);
        self.code().i32_const(slot as i32).call_indirect(0, type_index);
    }

    pub fn open(&mut self, label: Label) {
        match label {
            Label::Loop(_) => self.code().loop_(BlockType::Empty),
            _ => self.code().block(BlockType::Empty),
        };
        self.labels.push(label);
    }

    /// Opens a block that leaves an int on wasm's stack.
    pub fn open_with_int(&mut self, label: Label) {
        self.code().block(BlockType::Result(ValType::I32));
        self.labels.push(label);
    }

    pub fn fresh_label(&mut self) -> Label {
        self.inner_labels += 1;
        Label::Inner(self.inner_labels)
    }

    pub fn open_inner(&mut self) -> Label {
        let label = self.fresh_label();
        self.open(label);
        label
    }

    pub fn open_inner_loop(&mut self) -> Label {
        let label = self.fresh_label();
        self.code().loop_(BlockType::Empty);
        self.labels.push(label);
        label
    }

    /// Opens an `if` on the int on wasm's stack.
    pub fn open_if(&mut self, result: BlockType) {
        let label = self.fresh_label();
        self.code().if_(result);
        self.labels.push(label);
    }

    pub fn close(&mut self) {
        self.labels.pop();
        self.code().end();
    }

    /// Tells the browser which way the next instruction, an `if` or a `br_if`, nearly always goes.
    pub fn expect(&mut self, taken: bool) {
        let branch_func_offset = self.body.function.byte_len() as u32;
        self.body.hints.push(BranchHint { branch_func_offset, branch_hint_value: taken.into() });
    }

    /// Runs `then` if the int on wasm's stack is not zero, which it seldom is.
    pub fn rarely(&mut self, then: impl FnOnce(&mut Self)) {
        self.expect(false);
        self.open_if(BlockType::Empty);
        then(self);
        self.close();
    }

    pub fn depth(&self, label: Label) -> u32 {
        self.labels.iter().rev().position(|&open| open == label).expect("a branch is inside its scope") as u32
    }

    pub fn branch(&mut self, label: Label) {
        let depth = self.depth(label);
        self.code().br(depth);
    }

    pub fn branch_if(&mut self, label: Label) {
        let depth = self.depth(label);
        self.code().br_if(depth);
    }
}

//! Turns a compilation into a [`Program`]: values become operands, and blocks become positions.

use super::arithmetic::Test;
use super::operands::Operand;
use super::program::{CallSite, Edge, Instruction, Op, Position, Program, Switch};
use crate::classfile::Kind;
use crate::compiler::Compilation;
use crate::compiler::ir::{Access, Area, BinaryOp, BlockId, Callee, Condition, Constant, Graph};
use crate::compiler::ir::{Operation, Terminator, ValueId};
use crate::heap::Value;
use crate::runtime::Runtime;
use index_vec::{IndexVec, index_vec};

struct Translator<'a> {
    compilation: &'a Compilation,
    graph: &'a Graph,
    runtime: &'a Runtime,
    program: Program,
    starts: IndexVec<BlockId, u32>,
    operands: IndexVec<ValueId, Option<Operand>>,
}

/// The compilation's constant objects must have been pinned.
pub(super) fn translate(compilation: &Compilation, runtime: &Runtime) -> Program {
    let graph = &compilation.graph;
    let (starts, operands) = (compilation.block_positions(), index_vec![None; graph.nodes.len()]);
    let mut translator = Translator { compilation, graph, runtime, program: Program::default(), starts, operands };
    let entry = &graph.blocks[Graph::ENTRY];
    translator.program.entry_cost = entry.cost as i32;
    translator.program.parameters = entry.parameters.iter().map(|&id| translator.operand(id)).collect();
    translator.program.parameter_kinds = entry.parameters.iter().map(|&id| graph.kind(id)).collect();
    translator.program.result = runtime.classes.method_info(compilation.method).signature.result_kind();
    for &block in &compilation.structure.order {
        translator.block(block);
    }
    translator.program
}

fn instruction(op: Op, extra: u32) -> Instruction {
    Instruction { op, to: Operand::NOWHERE, x: Operand::NOWHERE, y: Operand::NOWHERE, extra }
}

impl Translator<'_> {
    fn block(&mut self, id: BlockId) {
        let block = &self.graph.blocks[id];
        self.program.blocks.push((Position(self.starts[id]), id));
        for (index, &node) in block.nodes.iter().enumerate() {
            let mut translated = self.node(node);
            if index == 0 && matches!(translated.op, Op::Poll) && self.compilation.structure.loop_at(id).is_some() {
                translated.op = Op::LoopPoll;
            }
            self.program.instructions.push(translated);
            self.program.safepoints.push(self.graph.nodes[node].safepoint);
        }
        let translated = self.terminator(&block.terminator);
        self.program.instructions.push(translated);
        self.program.safepoints.push(block.terminator.safepoint());
    }

    fn operand(&mut self, value: ValueId) -> Operand {
        let spaces = &mut self.program.spaces;
        *self.operands[value].get_or_insert_with(|| match self.graph.as_constant(value) {
            Some(Constant::Int(int)) => spaces.constant(int.into()),
            Some(Constant::Long(long)) => spaces.constant(long.into()),
            Some(Constant::Float(bits)) => spaces.constant(Value(bits.into())),
            Some(Constant::Double(bits)) => spaces.constant(Value(bits)),
            Some(Constant::Null) => spaces.constant(Value::NULL),
            Some(Constant::Object(index)) => spaces.cell(self.compilation.cells[index as usize]),
            None => self.compilation.locations[value].map_or(Operand::NOWHERE, |location| spaces.location(location)),
        })
    }

    /// An instruction whose `x` and `y` are the first two of `inputs`.
    fn reading(&mut self, op: Op, inputs: &[ValueId], extra: u32) -> Instruction {
        let [x, y] = [0, 1].map(|index| inputs.get(index).map_or(Operand::NOWHERE, |&input| self.operand(input)));
        Instruction { x, y, ..instruction(op, extra) }
    }

    fn list(&mut self, values: &[ValueId]) -> std::ops::Range<u32> {
        let start = self.program.lists.len() as u32;
        for &value in values {
            let operand = self.operand(value);
            self.program.lists.push(operand);
        }
        start..self.program.lists.len() as u32
    }

    fn call_site(&mut self, id: ValueId, callee: Option<Callee>, result: Option<Kind>) -> u32 {
        let arguments = self.list(&self.graph.nodes[id].inputs);
        let dispatch = self.compilation.expansions.get(&id).cloned();
        self.program.calls.push(CallSite { callee, dispatch, arguments, result, handler: None });
        self.program.calls.len() as u32 - 1
    }

    fn expansion(&mut self, id: ValueId) -> u32 {
        self.program.expansions.push(self.compilation.expansions[&id].clone());
        self.program.expansions.len() as u32 - 1
    }

    fn test(&self, condition: Condition, inputs: &[ValueId]) -> Test {
        Test::new(condition, self.graph.kind(inputs[0]))
    }

    fn node(&mut self, id: ValueId) -> Instruction {
        let node = &self.graph.nodes[id];
        let inputs = &node.inputs[..];
        let (op, extra) = match node.operation {
            Operation::Constant(_) | Operation::Parameter => unreachable!("{id} is in no block's nodes"),
            Operation::Unary(op) => (Op::Unary(op, self.graph.kind(inputs[0]), self.graph.kind(id)), 0),
            Operation::Binary(op) => match (op, self.graph.kind(id)) {
                (BinaryOp::Add, Kind::Int) => (Op::AddInt, 0),
                (BinaryOp::Sub, Kind::Int) => (Op::SubInt, 0),
                (BinaryOp::And, Kind::Int) => (Op::AndInt, 0),
                (op, kind) => (Op::Binary(op, kind), 0),
            },
            Operation::Compare(condition) => (Op::Compare(self.test(condition, inputs)), 0),
            Operation::Select(condition) => (Op::Select(self.test(condition, inputs)), self.list(&inputs[2..]).start),
            Operation::Load(place) => (load(place.access), place.offset),
            Operation::Store(place) => {
                let (value, address) = inputs.split_last().expect("a store has a value");
                let op = store(place.access, place.area);
                return Instruction { to: self.operand(*value), ..self.reading(op, address, place.offset) };
            }
            Operation::IsSubtype => (Op::IsSubtype, self.expansion(id)),
            Operation::New(class) => (Op::New(class), self.expansion(id)),
            Operation::NewArray(class) => (Op::NewArray(class), self.expansion(id)),
            Operation::NewMultiArray(class) => {
                let x = self.program.spaces.constant((self.runtime.classes[class].record.0 as i32).into());
                let lengths = self.call_site(id, None, None);
                return Instruction { to: self.operand(id), x, ..instruction(Op::NewMultiArray, lengths) };
            }
            Operation::Lock => (Op::Lock, 0),
            Operation::Unlock => (Op::Unlock, 0),
            Operation::Guard(condition, trap) => (Op::Guard(self.test(condition, inputs), trap), 0),
            Operation::Poll | Operation::AccessPoll => (Op::Poll, 0),
            Operation::Call(callee) => (Op::Call, self.call_site(id, Some(callee), node.kind)),
            Operation::Caught => (Op::Caught, 0),
        };
        Instruction { to: self.operand(id), ..self.reading(op, inputs, extra) }
    }

    fn edge(&mut self, to: BlockId, arguments: &[ValueId]) -> u32 {
        let (block, start) = (&self.graph.blocks[to], self.program.moves.len());
        let mut tangled = false;
        for (&parameter, &argument) in block.parameters.iter().zip(arguments) {
            let (to, from) = (self.operand(parameter), self.operand(argument));
            if to != from && to != Operand::NOWHERE {
                tangled |= self.program.moves[start..].iter().any(|&(written, _)| written == from);
                self.program.moves.push((to, from));
            }
        }
        let moves = start as u32..self.program.moves.len() as u32;
        self.program.edges.push(Edge { to: Position(self.starts[to]), cost: block.cost as i32, moves, tangled });
        self.program.edges.len() as u32 - 1
    }

    fn terminator(&mut self, terminator: &Terminator) -> Instruction {
        let (op, extra) = match terminator {
            Terminator::Jump(to, arguments) => return instruction(Op::Jump, self.edge(*to, arguments)),
            Terminator::Branch { condition, inputs, then, otherwise } => {
                let taken = self.edge(*then, &[]);
                self.edge(*otherwise, &[]);
                (Op::Branch(self.test(*condition, inputs)), taken)
            }
            Terminator::Switch { cases, targets, .. } => {
                let edges: Vec<u32> = targets.iter().map(|&target| self.edge(target, &[])).collect();
                let cases = cases.iter().map(|&(key, target)| (key, edges[target as usize])).collect();
                self.program.switches.push(Switch { cases, default: edges[0] });
                (Op::Switch, self.program.switches.len() as u32 - 1)
            }
            Terminator::Catch { normal, handler } => {
                let first = self.graph.blocks[*handler].nodes.first().copied();
                let caught = first.filter(|&node| self.graph.nodes[node].operation == Operation::Caught);
                let handler = (self.edge(*handler, &[]), caught.map_or(Operand::NOWHERE, |node| self.operand(node)));
                self.program.calls.last_mut().expect("a call comes before its catch").handler = Some(handler);
                (Op::Jump, self.edge(*normal, &[]))
            }
            Terminator::Return(_) => (Op::Return, 0),
            Terminator::Throw(_) => (Op::Throw, 0),
            Terminator::Deoptimize(trap, ..) => (Op::Deoptimize(*trap), 0),
            Terminator::Unreachable => (Op::Unreachable, 0),
        };
        self.reading(op, terminator.inputs(), extra)
    }
}

fn load(access: Access) -> Op {
    match access {
        Access::Byte => Op::LoadByte,
        Access::Char => Op::LoadChar,
        Access::Short => Op::LoadShort,
        Access::Int => Op::LoadInt,
        Access::Float | Access::Reference => Op::LoadUnsigned,
        Access::Long | Access::Double => Op::LoadWide,
    }
}

fn store(access: Access, area: Area) -> Op {
    match access {
        Access::Byte => Op::Store8,
        Access::Char | Access::Short => Op::Store16,
        Access::Reference if area != Area::Static => Op::StoreReference,
        Access::Int | Access::Float | Access::Reference => Op::Store32,
        Access::Long | Access::Double => Op::Store64,
    }
}

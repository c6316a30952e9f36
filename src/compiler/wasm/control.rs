//! Blocks, the operations in them, and the ways in which they end.

use super::Start;
use super::abi::{Helper, exchange};
use super::assembler::{FUEL, Operand};
use super::function::{Emitter, Part};
use super::scopes::Label;
use super::vectors::Plan;
use crate::classfile::Kind;
use crate::compiler::ir::{BinaryOp, BlockId, Condition, Operation, Terminator, ValueId};
use crate::runtime::Pragmas;
use index_vec::index_vec;
use wasm_encoder::BlockType;

impl Emitter<'_, '_> {
    pub fn blocks(&mut self) {
        let (layout, graph) = (self.layout, self.graph);
        let mut owed_on_entry = index_vec![0; graph.blocks.len()];
        owed_on_entry[layout.blocks[0]] = self.owed;
        for (index, &id) in layout.blocks.iter().enumerate() {
            let block = &graph.blocks[id];
            for &label in layout.opening[index].iter().rev() {
                self.open(label);
            }
            (self.owed, self.position) = (owed_on_entry[id], self.positions[id]);
            let mut first = 0;
            if let (0, Start::AfterCall(_, call)) = (index, self.unit.start) {
                self.position += call as u32;
                self.resume_call(block.nodes[call], id);
                first = call + 1;
            }
            match Plan::of(self.unit.compilation, id) {
                Some(plan) => self.vectors(id, &plan, |emitter| emitter.nodes(id, 0)),
                None => self.nodes(id, first),
            }
            self.position = self.positions[id] + block.nodes.len() as u32;
            self.mark(Part::Terminator(id));
            for next in block.terminator.successors().into_iter().filter(|&next| !self.is_join(next)) {
                owed_on_entry[next] = self.owed + graph.blocks[next].cost;
            }
            self.terminator(&block.terminator, layout.blocks.get(index + 1).copied());
            self.mark(Part::Frame);
            for _ in 0..layout.closing[index] {
                self.close_label();
            }
        }
    }

    /// Paths that meet must agree on what is owed, so each pays before it jumps.
    fn is_join(&self, block: BlockId) -> bool {
        self.unit.compilation.structure.predecessors[block].len() > 1
    }

    fn nodes(&mut self, block: BlockId, first: usize) {
        for (position, &node) in (self.positions[block]..).zip(&self.graph.blocks[block].nodes).skip(first) {
            self.position = position;
            self.mark(Part::Node(node));
            self.node(node, block);
        }
    }

    fn node(&mut self, id: ValueId, block: BlockId) {
        let node = &self.graph.nodes[id];
        let inputs = &node.inputs[..];
        match node.operation {
            Operation::Constant(_) | Operation::Parameter => unreachable!("{id} is in no block's nodes"),
            Operation::Unary(op) => {
                let (x, kind) = (self.operand(inputs[0]), self.graph.kind(id));
                self.unary(op, x, kind);
            }
            Operation::Binary(op) => {
                let (x, y) = (self.operand(inputs[0]), self.operand(inputs[1]));
                self.binary(op, x, y);
            }
            Operation::Compare(condition) => self.compare(condition, inputs),
            Operation::Select(condition) => {
                self.get(inputs[2]);
                self.get(inputs[3]);
                self.compare(condition, inputs);
                self.code().select();
            }
            Operation::Load(place) => self.load(place, inputs),
            Operation::Store(place) => return self.store(place, inputs),
            Operation::IsSubtype => self.is_subtype(id, inputs[0], inputs[1]),
            Operation::New(_) | Operation::NewArray(_) => self.allocate(id),
            Operation::NewMultiArray(class) => self.new_multi_array(id, class, inputs),
            Operation::Lock => return self.lock(id, inputs[0]),
            Operation::Unlock => return self.unlock(inputs[0]),
            Operation::Guard(condition, _) => {
                self.compare(condition.negated(), inputs);
                return self.stop_if(id);
            }
            Operation::Poll => return self.poll(id, block),
            Operation::AccessPoll => {
                let owed = Operand::int(self.owed);
                self.test(Condition::Le, Operand::FUEL, owed);
                return self.stop_if(id);
            }
            Operation::Call(callee) => return self.call(id, callee, block),
            Operation::Caught => self.push(Operand::Exchanged(Kind::Reference, exchange::EXCEPTION)),
        }
        self.set(id);
    }

    fn poll(&mut self, id: ValueId, block: BlockId) {
        let owed = Operand::int(self.owed);
        self.test(Condition::Le, Operand::FUEL, owed);
        if !self.may_renew_turn(id, block) {
            return self.stop_if(id);
        }
        self.expect(false);
        self.open_if(BlockType::Empty);
        self.call_helper_with(Helper::RenewTurn, |wasm| {
            wasm.binary(BinaryOp::Sub, Operand::FUEL, owed);
            wasm.push(Operand::TOP);
        });
        self.push(owed);
        self.code().i32_add().local_set(FUEL);
        self.test(Condition::Le, Operand::FUEL, owed);
        self.stop_if(id);
        self.close();
    }

    /// A loop that makes no calls is better off without one, even on a path that is seldom taken.
    fn may_renew_turn(&self, poll: ValueId, block: BlockId) -> bool {
        let (graph, classes) = (self.graph, &self.around.runtime.classes);
        let is_call = |&node: &ValueId| matches!(graph.nodes[node].operation, Operation::Call(_));
        let own_loop = self.unit.compilation.structure.loops.iter().find(|each| each.header == block);
        let innermost = graph.states[graph.safepoints[self.safepoint_of(poll)].state].method;
        own_loop.is_none_or(|each| each.blocks.iter().any(|&block| graph.blocks[block].nodes.iter().any(is_call)))
            && !classes.pragmas(innermost).contains(Pragmas::NO_YIELDPOINTS)
    }

    fn compare(&mut self, condition: Condition, inputs: &[ValueId]) {
        let (x, y) = (self.operand(inputs[0]), self.operand(inputs[1]));
        self.test(condition, x, y);
    }

    fn terminator(&mut self, terminator: &Terminator, next: Option<BlockId>) {
        match *terminator {
            Terminator::Jump(to, ref arguments) => self.jump(to, arguments, next),
            Terminator::Branch { condition, inputs, then, otherwise } if Some(then) == next => {
                self.branch_on(condition.negated(), &inputs, otherwise);
            }
            Terminator::Branch { condition, inputs, then, otherwise } => {
                self.branch_on(condition, &inputs, then);
                self.go_to(otherwise, next);
            }
            Terminator::Switch { value, ref cases, ref targets } => {
                let scope = |target: u32| self.scope(Label::Before(targets[target as usize]));
                let cases: Vec<_> = cases.iter().map(|&(key, target)| (key, scope(target))).collect();
                let (key, default) = (self.operand(value), scope(0));
                self.switch(key, &cases, default);
            }
            Terminator::Catch { normal, .. } => self.go_to(normal, next),
            Terminator::Return(result) => {
                self.pay();
                match result.map(|value| self.operand(value)) {
                    None => {}
                    Some(value) if self.unit.start == Start::Entry => self.push(value),
                    Some(value) => self.exchange(exchange::RESULT, value),
                }
                self.return_to_same_call();
                self.code().local_get(FUEL).return_();
            }
            Terminator::Throw(exception) => {
                self.pay();
                let exception = self.operand(exception);
                self.exchange(exchange::EXCEPTION, exception);
                self.exchange(exchange::FUEL, Operand::FUEL);
                self.leave(Label::Propagate);
            }
            Terminator::Deoptimize(_, safepoint, _) => self.stop(safepoint),
            Terminator::Unreachable => _ = self.code().unreachable(),
        }
    }

    fn go_to(&mut self, to: BlockId, next: Option<BlockId>) {
        if Some(to) != next {
            self.leave(Label::Before(to));
        }
    }

    fn branch_on(&mut self, condition: Condition, inputs: &[ValueId], to: BlockId) {
        self.compare(condition, inputs);
        if let Some(taken) = self.likelihood(to) {
            self.expect(taken);
        }
        self.leave_if(Label::Before(to));
    }

    /// A way that leads straight out of compiled code is rare, and so the other way of its branch is usual.
    fn likelihood(&self, to: BlockId) -> Option<bool> {
        let graph = self.graph;
        let is_rare = |block: BlockId| {
            matches!(graph.blocks[block].terminator, Terminator::Deoptimize(..) | Terminator::Unreachable)
        };
        let from = self.unit.compilation.structure.predecessors[to][0];
        graph.blocks[from].terminator.successors().into_iter().find(|&way| is_rare(way)).map(|rare| rare != to)
    }

    fn jump(&mut self, to: BlockId, arguments: &[ValueId], next: Option<BlockId>) {
        let target = &self.graph.blocks[to];
        // Wasm's own stack makes the moves simultaneous.
        let moves = target.parameters.iter().copied().zip(arguments.iter().copied());
        let moves: Vec<_> =
            moves.filter(|&(to, from)| self.local(to).is_some_and(|to| Some(to) != self.local(from))).collect();
        for &(_, from) in &moves {
            self.get(from);
        }
        for &(to, _) in moves.iter().rev() {
            self.set(to);
        }
        if self.is_join(to) {
            self.owed += target.cost;
            self.pay();
        }
        match self.layout.index[to] {
            // This function starts inside the loop, which has a function of its own.
            None => self.write_frame(self.poll_of(to), self.positions[to], Label::Stop),
            Some(_) if self.positions[to] <= self.position => self.leave(Label::Loop(to)),
            Some(_) => self.go_to(to, next),
        }
    }
}

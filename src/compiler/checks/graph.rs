//! The IR verifier, which runs after every pass. It checks these invariants:
//!
//! - **Shape.** Every loop has one header, which starts with a poll. Only jumps lead to merges. A `Catch` follows a
//!   call, and `Caught` appears only at the top of its handler.
//! - **Definitions.** Each value is defined once, on every path to each of its uses, frame states included.
//! - **Kinds.** Each operation and jump has the number and kinds of inputs that it needs.
//! - **Safepoints.** Exactly the operations that can stop have one, and no two share it.
//! - **Protections.** Each guard, branch or block that a node needs is on every path to it. A load, store or division
//!   that needs none is plainly safe: its object is never null, or its divisor never zero.
//!
//! It does not check that the protections are the right ones, which `-XX:+VerifyAccesses` tests as the code runs, or
//! that a call's arguments suit the callee.

use super::ensure;
use crate::classfile::Kind;
use crate::compiler::ir::{
    Area, BinaryOp, BlockId, Graph, Node, Operation, Protection, Protections, SafepointId, Structure, Terminator,
    ValueId,
};
use crate::compiler::passes::fold;
use index_vec::{IndexVec, index_vec};

/// A block, and how many of its nodes have run.
type Point = (BlockId, usize);

struct Verifier<'a> {
    graph: &'a Graph,
    structure: &'a Structure,
    defined_at: IndexVec<ValueId, Option<Point>>,
    seen_safepoints: IndexVec<SafepointId, bool>,
}

/// Describes the first broken invariant, if there is one.
pub fn verify_graph(graph: &Graph, structure: &Structure) -> Result<(), String> {
    ensure!(structure.reducible, "a loop has two entries");
    ensure!(structure.predecessors[Graph::ENTRY].is_empty(), "something jumps to the entry");
    let mut defined_at = index_vec![None; graph.nodes.len()];
    for &id in &structure.order {
        let block = &graph.blocks[id];
        for (&value, done) in block.parameters.iter().map(|value| (value, 0)).chain(block.nodes.iter().zip(1..)) {
            ensure!(defined_at[value].replace((id, done)).is_none(), "{value} is defined twice");
        }
    }
    let seen_safepoints = index_vec![false; graph.safepoints.len()];
    let mut verifier = Verifier { graph, structure, defined_at, seen_safepoints };
    structure.order.iter().try_for_each(|&block| verifier.block(block).map_err(|fault| format!("{block}: {fault}")))
}

impl Verifier<'_> {
    fn block(&mut self, id: BlockId) -> Result<(), String> {
        let (graph, block) = (self.graph, &self.graph.blocks[id]);
        let first = block.nodes.first().map(|&node| graph.nodes[node].operation);
        ensure!(self.structure.loop_at(id).is_none() || first == Some(Operation::Poll), "the loop has no poll");
        let catches = |&from: &BlockId| matches!(graph.blocks[from].terminator, Terminator::Catch { handler, .. } if handler == id);
        for (index, &value) in block.nodes.iter().enumerate() {
            let node = &graph.nodes[value];
            let at_handler = index == 0 && self.structure.predecessors[id].iter().all(catches);
            ensure!(node.operation != Operation::Caught || at_handler, "{value} is not at the top of a handler");
            node.inputs.iter().try_for_each(|&input| self.available(input, (id, index)))?;
            ensure!(self.is_well_typed(node), "{value} = {:?} has the wrong inputs", node.operation);
            self.protected(&node.protections, (id, index)).map_err(|fault| format!("{value} {fault}"))?;
            ensure!(!node.protections.is_empty() || self.is_plainly_safe(node), "{value} has no protection");
            ensure!(node.safepoint.is_some() == node.operation.can_stop(), "{value} has or lacks a safepoint");
            self.safepoint(node.safepoint, (id, index))?;
        }
        let end = (id, block.nodes.len());
        block.terminator.inputs().iter().try_for_each(|&input| self.available(input, end))?;
        self.protected(&block.exit_protections, end).map_err(|fault| format!("the branch {fault}"))?;
        self.safepoint(block.terminator.safepoint(), end)?;
        self.terminator(id)
    }

    fn terminator(&self, id: BlockId) -> Result<(), String> {
        let (graph, block) = (self.graph, &self.graph.blocks[id]);
        let kinds = |values: &[ValueId]| values.iter().map(|&value| graph.kind(value)).collect::<Vec<_>>();
        let last = block.nodes.last().map(|&node| graph.nodes[node].operation);
        match &block.terminator {
            Terminator::Jump(next, arguments) => {
                ensure!(kinds(arguments) == kinds(&graph.blocks[*next].parameters), "wrong arguments for {next}");
                return Ok(());
            }
            Terminator::Branch { inputs: [x, y], .. } => {
                ensure!(graph.kind(*x) == graph.kind(*y), "{x} and {y} differ")
            }
            Terminator::Switch { value, .. } => ensure!(graph.kind(*value) == Kind::Int, "{value} is not an int"),
            Terminator::Throw(value) => ensure!(graph.kind(*value) == Kind::Reference, "{value} cannot be thrown"),
            Terminator::Catch { .. } => ensure!(matches!(last, Some(Operation::Call(_))), "there is no call to catch"),
            Terminator::Return(_) | Terminator::Deoptimize(..) | Terminator::Unreachable => {}
        }
        for next in block.terminator.successors() {
            let plain = self.structure.predecessors[next].len() == 1 && graph.blocks[next].parameters.is_empty();
            ensure!(plain, "{next} is a merge, but is not reached by a jump");
        }
        Ok(())
    }

    fn comes_before(&self, node: ValueId, (block, done): Point) -> bool {
        self.defined_at[node].is_some_and(|(home, after)| {
            if home == block { after <= done } else { self.structure.dominates(home, block) }
        })
    }

    fn protected(&self, protections: &Protections, at: Point) -> Result<(), String> {
        for protection in protections.iter() {
            let is_passed = match protection {
                Protection::Guard(guard) => {
                    matches!(self.graph.nodes[guard].operation, Operation::Guard(..)) && self.comes_before(guard, at)
                }
                Protection::Branch(block) | Protection::Block(block) => self.structure.dominates(block, at.0),
            };
            ensure!(is_passed, "needs {protection}, which does not dominate it");
        }
        Ok(())
    }

    fn is_plainly_safe(&self, node: &Node) -> bool {
        let input = |index: usize| &self.graph.nodes[node.inputs[index]];
        match (node.operation, node.kind) {
            (Operation::Binary(BinaryOp::Div | BinaryOp::Rem), Some(Kind::Int | Kind::Long)) => {
                let (least, greatest) = fold::range(self.graph, node.inputs[1]);
                least > 0 || greatest < 0
            }
            (Operation::Load(place) | Operation::Store(place), _) if input(0).kind == Some(Kind::Reference) => {
                !place.needs_object() || input(0).facts.non_null
            }
            _ => true,
        }
    }

    fn available(&self, value: ValueId, at: Point) -> Result<(), String> {
        let defined = self.comes_before(value, at);
        ensure!(defined || self.graph.as_constant(value).is_some(), "{value} is used where it is not defined");
        ensure!(self.graph.nodes[value].kind.is_some(), "{value} is used, but has no result");
        Ok(())
    }

    fn safepoint(&mut self, safepoint: Option<SafepointId>, at: Point) -> Result<(), String> {
        let Some(safepoint) = safepoint else { return Ok(()) };
        ensure!(!std::mem::replace(&mut self.seen_safepoints[safepoint], true), "a safepoint is used twice");
        let removed = &self.graph.safepoints[safepoint].removed;
        let mut real = self.graph.mentioned(safepoint).filter(|&value| removed.iter().all(|it| it.value != value));
        real.try_for_each(|value| self.available(value, at)).map_err(|fault| format!("in a frame state, {fault}"))
    }

    fn is_well_typed(&self, node: &Node) -> bool {
        use Kind::{Int, Reference};
        let inputs: Vec<_> = node.inputs.iter().map(|&input| self.graph.kind(input)).collect();
        let addresses = |area, address: &[Kind]| match area {
            Area::Field => address == [Reference],
            Area::Element => address == [Reference, Int],
            Area::Static => address == [Int],
            Area::Immutable => matches!(address, [Int | Reference]),
        };
        match (node.operation, &inputs[..], node.kind) {
            (Operation::Unary(_), [_], Some(_)) | (Operation::Call(_), ..) => true,
            (Operation::Binary(BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr), &[x, Int], Some(kind)) => x == kind,
            (Operation::Binary(_), &[x, y], Some(kind)) => x == kind && y == kind,
            (Operation::Compare(_), [x, y], Some(Int)) | (Operation::Guard(..), [x, y], None) => x == y,
            (Operation::Select(_), &[x, y, a, b], Some(kind)) => x == y && a == kind && b == kind,
            (Operation::Load(place), address, Some(kind)) => {
                addresses(place.area, address) && kind == place.access.kind()
            }
            (Operation::Store(place), &[ref address @ .., kind], None) => {
                addresses(place.area, address) && kind == place.access.kind()
            }
            (Operation::NewMultiArray(_), lengths, Some(Reference)) => lengths.iter().all(|&kind| kind == Int),
            (Operation::IsSubtype, [Int, Int], Some(Int))
            | (Operation::New(_) | Operation::Caught, [], Some(Reference))
            | (Operation::NewArray(_), [Int], Some(Reference))
            | (Operation::Lock | Operation::Unlock, [Reference], None)
            | (Operation::Poll | Operation::AccessPoll, [], None) => true,
            _ => false,
        }
    }
}

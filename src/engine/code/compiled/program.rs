//! A compilation in the form that the stepper runs: one instruction for each node and each terminator.

use super::arithmetic::Test;
use super::operands::{Operand, Spaces};
use crate::classfile::Kind;
use crate::compiler::Compilation;
use crate::compiler::ir::{BinaryOp, BlockId, Callee, Graph, Origin, SafepointId, Trap, UnaryOp, ValueId};
use crate::compiler::lowering::Expansion;
use crate::runtime::ClassId;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// An operation's index in its program. Blocks come in the compilation's order, each ending with its terminator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position(pub u32);

/// What the stepper does. The commonest operations have codes of their own, which saves them a second dispatch.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    AddInt,
    SubInt,
    AndInt,
    Binary(BinaryOp, Kind),
    Unary(UnaryOp, Kind, Kind),
    Compare(Test),
    /// `extra` indexes two of `lists`.
    Select(Test),
    /// A load reads at `x + (y << shift) + extra`. Without an index, `y` reads as zero.
    LoadByte,
    LoadChar,
    LoadShort,
    LoadInt,
    /// A float or a reference.
    LoadUnsigned,
    LoadWide,
    /// A store takes its value from `to`.
    Store8,
    Store16,
    Store32,
    Store64,
    StoreReference,
    /// For these three, `extra` indexes `expansions`.
    IsSubtype,
    New(ClassId),
    NewArray(ClassId),
    /// `extra` indexes `calls`, whose arguments are the lengths.
    NewMultiArray,
    Lock,
    Unlock,
    Guard(Test, Trap),
    Poll,
    /// The poll that starts a loop.
    LoopPoll,
    /// `extra` indexes `calls`.
    Call,
    /// The exception is already in its place.
    Caught,
    /// `extra` indexes `edges`: the only one, or the one taken, which the other follows.
    Jump,
    Branch(Test),
    /// `extra` indexes `switches`.
    Switch,
    Return,
    Throw,
    Deoptimize(Trap),
    Unreachable,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    pub to: Operand,
    pub x: Operand,
    pub y: Operand,
    pub extra: u32,
}

/// A way into a block, which pays for the block.
#[derive(Clone, Debug)]
pub struct Edge {
    pub to: Position,
    pub cost: i32,
    /// In `moves`.
    pub moves: Range<u32>,
    /// Whether one move overwrites what a later one reads.
    pub tangled: bool,
}

#[derive(Clone, Debug)]
pub struct Switch {
    /// Sorted keys, each with its edge.
    pub cases: Vec<(i32, u32)>,
    pub default: u32,
}

#[derive(Clone, Debug)]
pub struct CallSite {
    /// `None` for the lengths of nested arrays.
    pub callee: Option<Callee>,
    /// How a virtual or interface call finds its method.
    pub dispatch: Option<Arc<Expansion>>,
    /// In `lists`.
    pub arguments: Range<u32>,
    pub result: Option<Kind>,
    /// The edge to the handler, and where that wants the exception.
    pub handler: Option<(u32, Operand)>,
}

/// Compiled code, ready to be stepped through.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub instructions: Vec<Instruction>,
    pub spaces: Spaces,
    pub parameters: Vec<Operand>,
    pub parameter_kinds: Vec<Kind>,
    pub result: Option<Kind>,
    pub entry_cost: i32,
    pub edges: Vec<Edge>,
    /// Each is a destination and a source.
    pub moves: Vec<(Operand, Operand)>,
    pub lists: Vec<Operand>,
    pub switches: Vec<Switch>,
    pub calls: Vec<CallSite>,
    pub expansions: Vec<Arc<Expansion>>,
    pub safepoints: Vec<Option<SafepointId>>,
    /// The blocks in order, each with its first position.
    pub blocks: Vec<(Position, BlockId)>,
}

pub fn part<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

impl Program {
    /// How many positions there are.
    pub fn len(&self) -> u32 {
        self.instructions.len() as u32
    }

    pub fn safepoint(&self, at: Position) -> Option<SafepointId> {
        self.safepoints[at.0 as usize]
    }

    /// The most arguments that any one call passes.
    pub fn most_arguments(&self) -> u32 {
        self.calls.iter().map(|call| call.arguments.len() as u32).max().unwrap_or(0)
    }

    pub fn is_call(&self, at: Position) -> bool {
        self.call_site(at).is_some()
    }

    pub fn instruction(&self, at: Position) -> &Instruction {
        &self.instructions[at.0 as usize]
    }

    pub fn call_site(&self, at: Position) -> Option<&CallSite> {
        let instruction = self.instruction(at);
        matches!(instruction.op, Op::Call).then(|| &self.calls[instruction.extra as usize])
    }

    /// The block that holds a position, and the index in its nodes. One past the last is the terminator.
    pub fn place(&self, at: Position) -> (BlockId, usize) {
        let (start, block) = self.blocks[self.blocks.partition_point(|&(start, _)| start <= at) - 1];
        (block, (at.0 - start.0) as usize)
    }

    /// The node at a position, unless that is a terminator's.
    pub fn node(&self, compilation: &Compilation, at: Position) -> Option<ValueId> {
        let (block, index) = self.place(at);
        compilation.graph.blocks[block].nodes.get(index).copied()
    }

    /// The bytecode that an operation came from. A terminator without one counts with the nearest node before it.
    pub fn origin(&self, compilation: &Compilation, at: Position) -> Origin {
        let (graph, (mut block, index)) = (&compilation.graph, self.place(at));
        match (graph.blocks[block].nodes.get(index), graph.blocks[block].exit_origin) {
            (Some(&node), _) => return graph.nodes[node].origin,
            (None, Some(origin)) => return origin,
            (None, None) => {}
        }
        loop {
            if let Some(&node) = graph.blocks[block].nodes.last() {
                return graph.nodes[node].origin;
            }
            let above = compilation.structure.dominator[block];
            if std::mem::replace(&mut block, above) == above {
                return Origin::new(compilation.method, compilation.osr_bci.unwrap_or(0), None);
            }
        }
    }

    /// The values that are in their locations before an operation runs, and are still needed.
    pub fn live(&self, compilation: &Compilation, at: Position) -> Vec<ValueId> {
        match self.safepoint(at) {
            Some(safepoint) => compilation.graph.safepoints[safepoint].live.clone(),
            None if at == Position(0) => {
                let parameters = compilation.graph.blocks[Graph::ENTRY].parameters.iter().copied();
                parameters.filter(|&parameter| compilation.locations[parameter].is_some()).collect()
            }
            None => self.live_between_safepoints(compilation, at),
        }
    }

    /// Searches forwards for uses that no definition comes before. Only a student's single steps stop at such places.
    fn live_between_safepoints(&self, compilation: &Compilation, at: Position) -> Vec<ValueId> {
        let (graph, structure) = (&compilation.graph, &compilation.structure);
        let (start, index) = self.place(at);
        let mut live_in = vec![BTreeSet::new(); graph.blocks.len()];
        let live_before = |live_in: &[BTreeSet<ValueId>], block: BlockId, index: usize| {
            let block = &graph.blocks[block];
            let mentioned = |safepoint: Option<SafepointId>| safepoint.into_iter().flat_map(|id| graph.mentioned(id));
            let mut live: BTreeSet<ValueId> = block.terminator.inputs().iter().copied().collect();
            live.extend(mentioned(block.terminator.safepoint()));
            for next in block.terminator.successors() {
                live.extend(live_in[next.index()].iter().filter(|id| !graph.blocks[next].parameters.contains(id)));
            }
            for id in block.nodes[index..].iter().rev() {
                live.remove(id);
                live.extend(graph.nodes[*id].inputs.iter().copied().chain(mentioned(graph.nodes[*id].safepoint)));
            }
            live.retain(|&id| compilation.locations[id].is_some());
            live
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in structure.order.iter().rev() {
                let live = live_before(&live_in, block, 0);
                changed |= live != live_in[block.index()];
                live_in[block.index()] = live;
            }
        }
        live_before(&live_in, start, index).into_iter().collect()
    }
}

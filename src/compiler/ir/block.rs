//! Blocks, and the ways in which they end.

use super::{BlockId, Condition, Origin, Protections, SafepointId, Trap, ValueId};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

/// A run of operations that is entered at the top.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    pub parameters: Vec<ValueId>,
    pub nodes: Vec<ValueId>,
    pub terminator: Terminator,
    /// The bytecode that the terminator came from. A jump that only joins paths has none.
    pub exit_origin: Option<Origin>,
    /// For a branch, the tests below which its inputs mean what they were written to mean.
    pub exit_protections: Protections,
    /// The steps charged on entry. A guard that fails gets none of them back.
    pub cost: u32,
}

impl Block {
    /// A block that only jumps.
    pub fn jumping(to: BlockId, arguments: Vec<ValueId>) -> Self {
        Self { terminator: Terminator::Jump(to, arguments), ..Self::default() }
    }

    /// Ends the block in a way that needs no protections.
    pub fn end_with(&mut self, terminator: Terminator) {
        (self.terminator, self.exit_protections) = (terminator, Protections::default());
    }
}

/// How a block ends. Only `Jump` leads to a block that has parameters or several predecessors.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Terminator {
    /// The arguments are assigned to the target's parameters all at once.
    Jump(BlockId, Vec<ValueId>),
    Branch {
        condition: Condition,
        inputs: [ValueId; 2],
        then: BlockId,
        otherwise: BlockId,
    },
    /// Each case is a key and an index into `targets`, sorted by key. The default is `targets[0]`.
    Switch {
        value: ValueId,
        cases: Vec<(i32, u32)>,
        targets: Vec<BlockId>,
    },
    /// The block's last node is a call, which goes on at `normal` or throws to `handler`.
    Catch {
        normal: BlockId,
        handler: BlockId,
    },
    /// All locks have been released.
    Return(Option<ValueId>),
    /// Throws an exception, not null, out of the frame. All locks have been released.
    Throw(ValueId),
    Deoptimize(Trap, SafepointId, Origin),
    /// Follows a call that never returns.
    #[default]
    Unreachable,
}

impl Terminator {
    /// The blocks that can come next.
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match self {
            Self::Jump(target, _) => smallvec![*target],
            Self::Branch { then, otherwise, .. } => smallvec![*then, *otherwise],
            Self::Switch { targets, .. } => SmallVec::from_slice(targets),
            Self::Catch { normal, handler } => smallvec![*normal, *handler],
            Self::Return(_) | Self::Throw(_) | Self::Deoptimize(..) | Self::Unreachable => smallvec![],
        }
    }

    /// The blocks that can come next, to be replaced.
    pub fn successors_mut(&mut self) -> SmallVec<[&mut BlockId; 2]> {
        match self {
            Self::Jump(target, _) => smallvec![target],
            Self::Branch { then, otherwise, .. } => smallvec![then, otherwise],
            Self::Switch { targets, .. } => targets.iter_mut().collect(),
            Self::Catch { normal, handler } => smallvec![normal, handler],
            Self::Return(_) | Self::Throw(_) | Self::Deoptimize(..) | Self::Unreachable => smallvec![],
        }
    }

    /// The values that it reads, not counting a safepoint's.
    pub fn inputs(&self) -> &[ValueId] {
        match self {
            Self::Jump(_, arguments) => arguments,
            Self::Branch { inputs, .. } => inputs,
            Self::Switch { value, .. } | Self::Throw(value) => std::slice::from_ref(value),
            Self::Return(value) => value.as_slice(),
            Self::Catch { .. } | Self::Deoptimize(..) | Self::Unreachable => &[],
        }
    }

    /// The values that it reads, to be replaced.
    pub fn inputs_mut(&mut self) -> &mut [ValueId] {
        match self {
            Self::Jump(_, arguments) => arguments,
            Self::Branch { inputs, .. } => inputs,
            Self::Switch { value, .. } | Self::Throw(value) => std::slice::from_mut(value),
            Self::Return(value) => value.as_mut_slice(),
            Self::Catch { .. } | Self::Deoptimize(..) | Self::Unreachable => &mut [],
        }
    }

    /// Where it deoptimises, if it does.
    pub fn safepoint(&self) -> Option<SafepointId> {
        match self {
            Self::Deoptimize(_, safepoint, _) => Some(*safepoint),
            _ => None,
        }
    }
}

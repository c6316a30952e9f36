//! One compilation, as the code cache holds it.

use super::program::{Position, Program};
use crate::compiler::Compilation;
use crate::compiler::ir::{Operation, Origin, SafepointId};
use crate::frames::{CompiledLayout, Pc};
use std::sync::Arc;

index_vec::define_index_type! {
    /// Names an [`Installed`].
    pub struct CodeId = u32;
}

/// Compiled code is in no memory, but return addresses have to point into it. It is given addresses from here on.
pub const FIRST_ADDRESS: u32 = 1 << 28;
pub(super) const BYTES_PER_POSITION: u32 = 4;

/// One compilation, ready to run.
#[derive(Clone)]
pub struct Installed {
    pub compilation: Arc<Compilation>,
    pub program: Arc<Program>,
    pub layout: CompiledLayout,
    pub(super) start: u32,
    pub(super) is_valid: bool,
    pub(super) why_broken: Option<String>,
    pub(super) visits: Vec<u8>,
}

impl Installed {
    #[inline]
    pub fn pc(&self, at: Position) -> Pc {
        Pc(self.start + BYTES_PER_POSITION * at.0)
    }

    pub fn safepoint(&self, at: Position) -> Option<SafepointId> {
        self.program.safepoint(at)
    }

    /// Whether it may still be entered. Frames that are already running it go on unless they are marked.
    pub fn is_valid(&self) -> bool {
        self.is_valid
    }

    /// Why its frames are marked, if an assumption has been broken.
    pub fn why_broken(&self) -> Option<&str> {
        self.why_broken.as_deref()
    }

    /// The bytecode that an operation came from, and each call by which that was inlined.
    pub fn chain_at(&self, at: Position) -> impl Iterator<Item = Origin> + Clone {
        self.compilation.chain(self.program.origin(&self.compilation, at))
    }

    /// Whether this operation only joins paths, and so comes from no bytecode.
    pub fn is_join(&self, at: Position) -> bool {
        let ((block, index), graph) = (self.program.place(at), &self.compilation.graph);
        index == graph.blocks[block].nodes.len() && graph.blocks[block].exit_origin.is_none()
    }

    pub fn is_access_poll(&self, at: Position) -> bool {
        let node = self.program.node(&self.compilation, at);
        node.is_some_and(|node| self.compilation.graph.nodes[node].operation == Operation::AccessPoll)
    }

    /// Whether this is the poll with which a turn of a loop, or the method, starts.
    pub fn is_poll(&self, at: Position) -> bool {
        let node = self.program.node(&self.compilation, at);
        node.is_some_and(|node| self.compilation.graph.nodes[node].operation == Operation::Poll)
    }
}

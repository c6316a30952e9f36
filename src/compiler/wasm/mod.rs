//! The WebAssembly back end: turns finished compilations into modules that share the VM's memory and table.
//!
//! Each register and spill slot becomes a wasm local, and a call between compiled methods is a wasm call. While such
//! code runs, its frames exist only on the host's stack, where nobody can see them. That is allowed because emitted
//! code does nothing that needs to look. When something does (a guard fails, the fuel runs out, the nursery is full,
//! a callee has no function), every frame writes down its live values and returns. The engine then builds the frames on
//! the virtual stack, and the stepper runs the operation that emitted code would not. [`abi`] has the details.
//!
//! Wasm cannot jump into the middle of a function, so the way back in is a function of its own, which starts at a
//! loop's header or just after a call. The first is also how a long loop gets the browser's best code, which is
//! installed only between calls.

pub mod abi;
mod arithmetic;
pub mod assembler;
mod calls;
mod control;
mod expansions;
mod function;
mod module;
mod objects;
mod probe;
mod scopes;
mod shortcuts;
mod text;
mod vectors;

pub use function::Part;
pub use module::Batch;
pub use text::{Line, text};

use super::Compilation;
use super::ir::BlockId;
use crate::runtime::{MethodId, Runtime};
use index_vec::{IndexVec, index_vec};

/// The addresses and facts that are baked into emitted code.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub runtime: &'a Runtime,
    /// Where the heap's byte 0 is in linear memory. It goes into each access's offset, and so costs nothing.
    pub heap: u32,
    /// Where the [`abi::exchange`] is.
    pub exchange: u32,
    /// The table index of each [`abi::Helper`].
    pub helpers: [u32; abi::Helper::COUNT],
    /// Whether the VM itself runs this method, without a frame.
    pub is_leaf: &'a dyn Fn(MethodId) -> bool,
}

/// One function to emit.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub compilation: &'a Compilation,
    /// The number by which its frames are to name their code.
    pub code: u32,
    /// See [`abi::frame_charge`].
    pub charge: u32,
    pub start: Start,
}

/// Where a function starts. Unless that is the method's entry, it takes its live values from the frame's record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Entry,
    /// At the header of a loop.
    Loop(BlockId),
    /// As the call comes back that is this node of this block.
    AfterCall(BlockId, usize),
}

impl Compilation {
    /// The position at which each block starts. Both back ends count its nodes and then its terminator.
    pub fn block_positions(&self) -> IndexVec<BlockId, u32> {
        let (mut positions, mut next) = (index_vec![0; self.graph.blocks.len()], 0);
        for &block in &self.structure.order {
            positions[block] = next;
            next += self.graph.blocks[block].nodes.len() as u32 + 1;
        }
        positions
    }
}

//! The IR after each pass, as data: what the workbench lists, draws and explains.
//!
//! A pass leaves most lines as they were. So each line that ever stood in the listing is kept once, as an [`IrEntry`],
//! and a pass is a list of rows that point to entries and say what it did to them. That goes by the identity of nodes
//! and blocks, and not by their text (`changes.rs`).

mod changes;
mod edges;
mod historian;
mod operations;

pub use historian::Historian;
pub use operations::{IrOperation, PlainOperation};

use super::spelling::Spelling;
use crate::events::{TrapAction, TrapReason};
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrHistory {
    pub passes: Vec<IrPass>,
    pub entries: Vec<IrEntry>,
    pub origins: Vec<IrOrigin>,
}

impl IrHistory {
    pub fn entry(&self, row: &IrRow) -> &IrEntry {
        &self.entries[row.entry as usize]
    }
}

/// A bytecode, and what became of its work. Jumps and polls are nobody's work.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrOrigin {
    pub method: String,
    pub descriptor: String,
    pub loader_id: u32,
    pub source_file: Option<String>,
    pub bci: u32,
    pub line: Option<u32>,
    /// One for each pass that removed, moved or added any of its operations.
    pub effects: Vec<IrEffect>,
    /// How many operations it has in the finished code.
    pub left: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrEffect {
    pub pass: u32,
    /// A branch that has become a jump is among these.
    pub removed: u32,
    pub moved: u32,
    pub added: u32,
}

/// A block's heading, a node, or the end of a block.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrEntry {
    pub operation: IrOperation,
    pub code: Spelling,
    /// The node that it is.
    pub node: Option<u32>,
    /// The block that it ends.
    pub ends_block: Option<u32>,
    /// A node's own value, or a block's parameters.
    pub defines: Vec<IrValue>,
    /// The values that it reads, less constants.
    pub inputs: Vec<u32>,
    pub state: Option<IrState>,
    /// Why it may leave for the interpreter.
    pub trap: Option<IrTrap>,
    /// An index into the history's `origins`.
    pub origin: Option<u32>,
    /// In steps.
    pub price: u32,
    pub is_volatile: bool,
    /// Its fast path, once it has been lowered.
    pub steps: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrValue {
    pub value: u32,
    /// The first source variable to be given it: the compiled method's own, or else an inlined method's.
    pub variable: Option<String>,
}

/// A frame state.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrState {
    pub code: Spelling,
    /// Where each interpreted frame would stand, the innermost first. They are indices into `origins`.
    pub frames: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrTrap {
    pub reason: TrapReason,
    pub action: TrapAction,
}

/// The graph as one pass left it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrPass {
    pub name: &'static str,
    /// The listing, with what the pass removed where that used to be.
    pub rows: Vec<IrRow>,
    pub blocks: Vec<IrBlock>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrRow {
    /// An index into the history's `entries`.
    pub entry: u32,
    /// The block that it is in, or was removed from.
    pub block: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<IrChange>,
    /// The entry that it was before, if its code has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum IrChange {
    Added,
    Changed,
    /// Only its frame state is different.
    NewState,
    /// It has left a block that is still there.
    Moved,
    Removed,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrBlock {
    pub id: u32,
    /// The immediate dominator, which the entry lacks.
    pub dominator: Option<u32>,
    /// The headers of the loops that it is in, the innermost first.
    pub loops: Vec<u32>,
    /// In steps, each time that it is entered.
    pub price: u32,
    pub edges: Vec<IrEdge>,
    /// Whose counts the edges have, if the profile has any for the bytecode that ends the block.
    pub counts: Option<IrCounts>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrEdge {
    pub to: u32,
    pub way: IrWay,
    /// The keys of a switch that lead this way.
    pub keys: Vec<i32>,
    pub closes_loop: bool,
    /// How often the interpreter had gone this way when the method was compiled.
    pub count: Option<u32>,
}

/// When an edge is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum IrWay {
    Always,
    True,
    False,
    Case,
    Default,
    Returns,
    Throws,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum IrCounts {
    /// The branch is the compiled method's.
    Own,
    /// It was inlined, and its method has one profile for all its callers.
    AllCallers,
    /// It has been copied or rearranged, so the bytecode's counts are not its own, and the edges have none.
    Withheld,
}

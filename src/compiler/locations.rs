//! Giving each value a register or a spill slot.
//!
//! In static single assignment (SSA) form a value is defined once, before all its uses, so one walk through the blocks
//! is enough: at each definition, take a location that no live value has. A call may overwrite every register, so
//! whatever must outlive one gets a spill slot. Everything else is in a register, also at guards, for as long as the
//! registers last.

use super::ir::{BlockId, Graph, Operation, SafepointId, Structure, Terminator, ValueId};
use crate::frames::{Location, Register, Target};
use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

/// Where each value is, and how many spill slots that takes.
pub struct Locations {
    pub of: IndexVec<ValueId, Option<Location>>,
    pub spill_slots: u32,
    pub spills: Vec<(ValueId, SpillCause)>,
}

/// Why a value has a spill slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpillCause {
    OutlivesCall,
    /// Where it is defined, other values have all the registers of its kind.
    NoRegister,
}

/// Assigns the locations, and writes down at each safepoint which values are live there.
pub fn assign(graph: &mut Graph, structure: &Structure, target: Target) -> Locations {
    let lives = Lives::of(graph, structure);
    allocate(graph, structure, &lives, target)
}

pub(super) fn allocate(graph: &Graph, structure: &Structure, lives: &Lives, target: Target) -> Locations {
    let mut allocator = Allocator {
        locations: Locations { of: index_vec![None; graph.nodes.len()], spill_slots: 0, spills: Vec::new() },
        taken: FixedBitSet::with_capacity(Register::COUNT + graph.nodes.len()),
        feeds: index_vec![None; graph.nodes.len()],
        graph,
        lives,
        target,
    };
    for &block in &structure.order {
        if let Terminator::Jump(next, arguments) = &graph.blocks[block].terminator {
            for (&argument, &parameter) in arguments.iter().zip(&graph.blocks[*next].parameters) {
                allocator.feeds[argument] = Some(parameter);
            }
        }
    }
    for &block in &structure.order {
        allocator.assign_block(block, &structure.predecessors[block]);
    }
    allocator.locations
}

/// When each value is needed.
pub(super) struct Lives {
    /// The values that need a location: constants and removed objects do not.
    located: FixedBitSet,
    /// Not counting the block's own parameters.
    pub on_entry: IndexVec<BlockId, FixedBitSet>,
    used: FixedBitSet,
    outlives_a_call: FixedBitSet,
    /// The values for which each node is the last user.
    pub dying_at: IndexVec<ValueId, SmallVec<[ValueId; 2]>>,
}

pub(super) fn values(set: &FixedBitSet) -> impl Iterator<Item = ValueId> {
    set.ones().map(ValueId::new)
}

impl Lives {
    pub fn of(graph: &mut Graph, structure: &Structure) -> Self {
        let none = FixedBitSet::with_capacity(graph.nodes.len());
        let mut lives = Self {
            located: none.clone(),
            on_entry: index_vec![FixedBitSet::new(); graph.blocks.len()],
            used: none.clone(),
            outlives_a_call: none,
            dying_at: index_vec![SmallVec::new(); graph.nodes.len()],
        };
        for block in structure.order.iter().map(|&block| &graph.blocks[block]) {
            lives.located.extend(block.parameters.iter().chain(&block.nodes).map(|value| value.index()));
        }
        for &block in structure.order.iter().rev() {
            lives.on_entry[block] = lives.walk_back(graph, block, None);
        }
        // What is live on entry to a loop is defined outside it, and so is live all through it.
        for each in structure.loops.iter().rev() {
            let around = lives.on_entry[each.header].clone();
            for &block in &each.blocks {
                lives.on_entry[block].union_with(&around);
            }
        }
        let mut at_safepoints = Vec::new();
        for &block in &structure.order {
            lives.walk_back(graph, block, Some(&mut at_safepoints));
        }
        for (safepoint, live) in at_safepoints {
            graph.safepoints[safepoint].live = live;
        }
        lives
    }

    /// Gives what is live on entry to the block. The last walk, which has a `record`, notes all that it sees.
    fn walk_back(
        &mut self,
        graph: &Graph,
        id: BlockId,
        mut record: Option<&mut Vec<(SafepointId, Vec<ValueId>)>>,
    ) -> FixedBitSet {
        let block = &graph.blocks[id];
        let mut live = FixedBitSet::with_capacity(graph.nodes.len());
        for next in block.terminator.successors() {
            live.union_with(&self.on_entry[next]);
        }
        let mut last_uses = SmallVec::new();
        self.use_all(block.terminator.inputs().iter().copied(), &mut live, &mut last_uses);
        if let Some(safepoint) = block.terminator.safepoint() {
            self.use_all(graph.mentioned(safepoint), &mut live, &mut last_uses);
            if let Some(record) = &mut record {
                record.push((safepoint, values(&live).collect()));
            }
        }
        for &id in block.nodes.iter().rev() {
            let node = &graph.nodes[id];
            let is_call = matches!(node.operation, Operation::Call(_));
            self.define(id, &mut live);
            last_uses.clear();
            if let Some(safepoint) = node.safepoint {
                if !is_call {
                    self.use_all(node.inputs.iter().copied(), &mut live, &mut last_uses);
                }
                self.use_all(graph.mentioned(safepoint), &mut live, &mut last_uses);
                if let Some(record) = &mut record {
                    record.push((safepoint, values(&live).collect()));
                }
            }
            if is_call {
                self.outlives_a_call.union_with(&live);
            }
            self.use_all(node.inputs.iter().copied(), &mut live, &mut last_uses);
            self.dying_at[id] = std::mem::take(&mut last_uses);
        }
        for &parameter in &block.parameters {
            self.define(parameter, &mut live);
        }
        live
    }

    fn define(&mut self, value: ValueId, live: &mut FixedBitSet) {
        self.used.set(value.index(), live.contains(value.index()));
        live.remove(value.index());
    }

    fn use_all(&self, used: impl Iterator<Item = ValueId>, live: &mut FixedBitSet, new: &mut SmallVec<[ValueId; 2]>) {
        new.extend(used.filter(|value| self.located.contains(value.index()) && !live.put(value.index())));
    }
}

struct Allocator<'a> {
    graph: &'a Graph,
    lives: &'a Lives,
    target: Target,
    locations: Locations,
    /// Registers first, then spill slots.
    taken: FixedBitSet,
    /// A block parameter that each value is passed to. Sharing its location saves a move.
    feeds: IndexVec<ValueId, Option<ValueId>>,
}

fn number(location: Location) -> usize {
    match location {
        Location::Register(register) => register.0.into(),
        Location::Spill(slot) => Register::COUNT + slot as usize,
    }
}

impl Allocator<'_> {
    fn assign_block(&mut self, id: BlockId, predecessors: &[BlockId]) {
        let (graph, lives) = (self.graph, self.lives);
        self.taken.clear();
        self.taken.extend(values(&lives.on_entry[id]).filter_map(|value| self.locations.of[value]).map(number));
        for (index, &parameter) in graph.blocks[id].parameters.iter().enumerate() {
            let source = predecessors.first().map(|&from| graph.blocks[from].terminator.inputs()[index]);
            self.place(parameter, source);
        }
        for &node in &graph.blocks[id].nodes {
            for location in lives.dying_at[node].iter().filter_map(|&value| self.locations.of[value]) {
                self.taken.remove(number(location));
            }
            self.place(node, self.feeds[node]);
        }
    }

    fn place(&mut self, value: ValueId, like: Option<ValueId>) {
        if !self.lives.used.contains(value.index()) {
            return;
        }
        let (registers, cause) = if self.lives.outlives_a_call.contains(value.index()) {
            (&[][..], SpillCause::OutlivesCall)
        } else {
            (self.target.registers_for(self.graph.kind(value)), SpillCause::NoRegister)
        };
        let preferred = like.and_then(|other| self.locations.of[other]).filter(|location| match location {
            Location::Register(register) => registers.contains(register),
            Location::Spill(_) => registers.is_empty(),
        });
        let location = (preferred.into_iter().chain(registers.iter().copied().map(Location::Register)))
            .chain((0..).map(Location::Spill))
            .find(|&location| !self.taken.contains(number(location)))
            .expect("there is no end to spill slots");
        self.taken.insert(number(location));
        self.locations.of[value] = Some(location);
        if let Location::Spill(slot) = location {
            self.locations.spill_slots = self.locations.spill_slots.max(slot + 1);
            self.locations.spills.push((value, cause));
        }
    }
}

//! What the register allocator did, for someone who wants to see it.
//!
//! Compiled code keeps only each value's location. The allocator always decides alike, so this runs it again and
//! follows the stretches in which it counted each location as taken.

use super::Compilation;
use super::ir::{Operation, ValueId};
use super::locations::{self, Lives, SpillCause};
use crate::frames::{Location, Target};
use index_vec::{IndexVec, index_vec};

/// Where in the code a value holds its location. Places are counted in halves of an operation, in the code's order:
/// `2 * n` is just before operation `n`, and `2 * n + 1` is where that reads its inputs and writes its result.
pub struct LiveRange {
    pub value: ValueId,
    pub location: Location,
    /// Each is a start, and an end that is not included. There is a gap where a block does not need the value.
    pub spans: Vec<[u32; 2]>,
    /// The place at which it was given its location.
    pub defined: u32,
    pub spill: Option<SpillCause>,
    /// The calls during which it is live, by their operations' numbers.
    pub calls: Vec<u32>,
    /// Whether no operation reads it, so that it is kept only for the frame states.
    pub is_only_for_deopt: bool,
}

impl LiveRange {
    pub fn covers(&self, place: u32) -> bool {
        self.spans.iter().any(|&[start, end]| start <= place && place < end)
    }

    fn extend(&mut self, start: u32, end: u32) {
        match self.spans.last_mut() {
            Some([_, last]) if *last == start => *last = end,
            _ => self.spans.push([start, end]),
        }
    }
}

/// One for each value that has a location, in the order of the values. `target` is the one that was compiled for.
pub fn live_ranges(code: &Compilation, target: Target) -> Vec<LiveRange> {
    let (mut graph, structure) = (code.graph.clone(), &code.structure);
    let lives = Lives::of(&mut graph, structure);
    let allocation = locations::allocate(&graph, structure, &lives, target);
    debug_assert!(allocation.of == code.locations, "the allocator has decided differently");

    let mut is_read = index_vec![false; graph.nodes.len()];
    for block in structure.order.iter().map(|&block| &graph.blocks[block]) {
        let inputs = block.nodes.iter().flat_map(|&node| &graph.nodes[node].inputs).chain(block.terminator.inputs());
        inputs.for_each(|&input| is_read[input] = true);
    }
    let unplaced = |(value, location): (ValueId, &Option<Location>)| {
        let (spans, calls, is_only_for_deopt) = (Vec::new(), Vec::new(), !is_read[value]);
        Some(LiveRange { value, location: (*location)?, spans, defined: 0, spill: None, calls, is_only_for_deopt })
    };
    let mut ranges: IndexVec<ValueId, Option<LiveRange>> = allocation.of.iter_enumerated().map(unplaced).collect();
    let mut change = |value: ValueId, change: &dyn Fn(&mut LiveRange)| ranges[value].iter_mut().for_each(change);
    for &(value, cause) in &allocation.spills {
        change(value, &|range| range.spill = Some(cause));
    }

    let starts = code.block_positions();
    for &id in &structure.order {
        let (block, top) = (&graph.blocks[id], 2 * starts[id]);
        let mut held: Vec<_> = locations::values(&lives.on_entry[id]).map(|value| (value, top)).collect();
        for &parameter in &block.parameters {
            held.push((parameter, top));
            change(parameter, &|range| range.defined = top);
        }
        for (number, &node) in (starts[id]..).zip(&block.nodes) {
            let middle = 2 * number + 1;
            if let (Operation::Call(_), Some(safepoint)) = (graph.nodes[node].operation, graph.nodes[node].safepoint) {
                for &value in &graph.safepoints[safepoint].live {
                    change(value, &|range| range.calls.push(number));
                }
            }
            for (value, start) in held.extract_if(.., |(value, _)| lives.dying_at[node].contains(value)) {
                change(value, &|range| range.extend(start, middle));
            }
            held.push((node, middle));
            change(node, &|range| range.defined = middle);
        }
        let (last, next) = (top + 2 * block.nodes.len() as u32 + 1, block.terminator.successors());
        for (value, start) in held {
            let goes_on = next.iter().any(|&next| lives.on_entry[next].contains(value.index()));
            change(value, &|range| range.extend(start, last + u32::from(goes_on)));
        }
    }
    ranges.into_iter().flatten().collect()
}

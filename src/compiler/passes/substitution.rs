//! Putting other values in the place of some, in one part of the graph. `renames.rs` does so in the whole of it.

use crate::compiler::ir::{Assignment, BlockId, Graph, Protection, Protections, SafepointId, StateId};
use crate::compiler::ir::{Terminator, ValueId};
use rustc_hash::FxHashMap;

/// Which value stands for which in that part.
#[derive(Default)]
pub(super) struct Substitution {
    pub values: FxHashMap<ValueId, ValueId>,
    /// Safepoints inside and outside the part may share a frame state, so none is changed. These are the new ones.
    states: FxHashMap<StateId, StateId>,
}

impl Substitution {
    pub fn new(values: FxHashMap<ValueId, ValueId>) -> Self {
        Self { values, states: FxHashMap::default() }
    }

    pub fn value(&self, old: ValueId) -> ValueId {
        self.values.get(&old).copied().unwrap_or(old)
    }

    fn replace<'v>(&self, values: impl IntoIterator<Item = &'v mut ValueId>) {
        values.into_iter().for_each(|value| *value = self.value(*value));
    }

    /// A copy of a safepoint, with the new values.
    pub fn safepoint(&mut self, graph: &mut Graph, old: SafepointId) -> SafepointId {
        let mut new = graph.safepoints[old].clone();
        new.state = self.state(graph, new.state);
        self.replace(new.removed.iter_mut().flat_map(|object| &mut object.fields).map(|field| &mut field.value));
        graph.safepoints.push(new)
    }

    fn state(&mut self, graph: &mut Graph, old: StateId) -> StateId {
        if let Some(&known) = self.states.get(&old) {
            return known;
        }
        let mut state = graph.states[old].clone();
        state.caller = state.caller.map(|caller| self.state(graph, caller));
        self.replace(state.values_mut());
        let new = if state == graph.states[old] { old } else { graph.states.push(state) };
        self.states.insert(old, new);
        new
    }

    /// Makes a block read the new values, and need the tests that `protection` gives for its old ones.
    pub fn apply_to(&mut self, graph: &mut Graph, id: BlockId, protection: impl Fn(Protection) -> Protection) {
        let mut block = std::mem::take(&mut graph.blocks[id]);
        let protect = |protections: &mut Protections| *protections = protections.iter().map(&protection).collect();
        for &node in &block.nodes {
            self.replace(&mut graph.nodes[node].inputs);
            protect(&mut graph.nodes[node].protections);
            graph.nodes[node].safepoint = graph.nodes[node].safepoint.map(|old| self.safepoint(graph, old));
        }
        self.replace(block.terminator.inputs_mut());
        protect(&mut block.exit_protections);
        if let Terminator::Deoptimize(_, safepoint, _) = &mut block.terminator {
            *safepoint = self.safepoint(graph, *safepoint);
        }
        graph.blocks[id] = block;
    }

    /// Notes that each new value is the same variable as the old.
    pub fn pass_on_names(&self, graph: &mut Graph) {
        let renamed = |old: &Assignment| Some(Assignment { value: *self.values.get(&old.value)?, ..*old });
        let new: Vec<_> = graph.assignments.iter().filter_map(renamed).collect();
        graph.assignments.extend(new);
    }
}

//! Replacing values and tests. A pass notes its replacements as it goes, and rewrites the graph once at the end.

use crate::classfile::Kind;
use crate::compiler::ir::{Graph, Node, Protection, Protections, Structure, Terminator, ValueId};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

/// Which values stand for which, and which tests.
#[derive(Default)]
pub struct Renames {
    replacement: IndexVec<ValueId, Option<ValueId>>,
    /// What the users of a replaced value have to stay below, now that they no longer stay below the value itself.
    inherited: FxHashMap<ValueId, Protections>,
    /// For each test that is gone, those that imply it.
    implied_by: FxHashMap<Protection, Protections>,
}

impl Renames {
    /// Puts `new` in the place of `old`. It is as good as `old` below `old`'s own protections and `also`.
    pub fn replace(&mut self, graph: &Graph, old: ValueId, new: ValueId, also: &Protections) {
        if self.replacement.len() <= old.index() {
            self.replacement.resize(old.index() + 1, None);
        }
        self.replacement[old] = Some(new);
        let node = &graph.nodes[old];
        // A number from memory or from a merge is just a number: nothing was concluded from where it came.
        if node.operation.is_pure() || node.kind == Some(Kind::Reference) || node.facts.boolean {
            let all = node.protections.iter().chain(also.iter());
            let missing: Protections = all.filter(|&test| !graph.nodes[new].protections.contains(test)).collect();
            if !missing.is_empty() {
                self.inherited.insert(old, missing);
            }
        }
    }

    /// Gives the nodes that a test protected to the tests that imply it.
    pub fn hand_over(&mut self, gone: Protection, to: Protections) {
        self.implied_by.insert(gone, to);
    }

    fn contains(&self, value: ValueId) -> bool {
        matches!(self.replacement.get(value), Some(Some(_)))
    }

    pub fn get(&self, mut value: ValueId) -> ValueId {
        while let Some(&Some(next)) = self.replacement.get(value) {
            value = next;
        }
        value
    }

    /// For uses that cannot move, and so need no protection.
    fn update_fixed<'v>(&self, values: impl IntoIterator<Item = &'v mut ValueId>) {
        for value in values {
            *value = self.get(*value);
        }
    }

    pub fn update(&self, inputs: &mut [ValueId], protections: &mut Protections) {
        for input in inputs {
            while let Some(&Some(next)) = self.replacement.get(*input) {
                protections.extend(self.inherited.get(input).into_iter().flat_map(Protections::iter));
                *input = next;
            }
        }
        while protections.iter().any(|test| self.implied_by.contains_key(&test)) {
            for test in std::mem::take(protections).iter() {
                match self.implied_by.get(&test) {
                    Some(others) => protections.extend(others.iter()),
                    None => protections.extend([test]),
                }
            }
        }
    }

    pub fn update_node(&self, node: &mut Node) {
        if node.operation.takes_protections() {
            self.update(&mut node.inputs, &mut node.protections)
        } else {
            self.update_fixed(&mut node.inputs)
        }
    }

    pub fn update_exit(&self, terminator: &mut Terminator, protections: &mut Protections) {
        if let Terminator::Branch { inputs, .. } = terminator {
            return self.update(inputs, protections);
        }
        self.update_fixed(terminator.inputs_mut());
        *protections = Protections::default();
    }

    /// Takes the replaced nodes out of their blocks and redirects their uses. Says whether there were any.
    pub fn apply(&self, graph: &mut Graph, structure: &Structure) -> bool {
        if self.replacement.is_empty() && self.implied_by.is_empty() {
            return false;
        }
        for &block in &structure.order {
            let block = &mut graph.blocks[block];
            block.nodes.retain(|&node| !self.contains(node));
            for &node in &block.nodes {
                self.update_node(&mut graph.nodes[node]);
            }
            self.update_exit(&mut block.terminator, &mut block.exit_protections);
        }
        if self.replacement.is_empty() {
            return false;
        }
        for state in &mut graph.states {
            self.update_fixed(state.values_mut());
        }
        self.update_fixed(graph.assignments.iter_mut().map(|assignment| &mut assignment.value));
        let removed = graph.safepoints.iter_mut().flat_map(|safepoint| &mut safepoint.removed);
        self.update_fixed(removed.flat_map(|object| &mut object.fields).map(|field| &mut field.value));
        true
    }
}

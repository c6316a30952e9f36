//! Value numbering, with folding and the removal of repeated checks.
//!
//! The pass walks the dominator tree. What was computed or tested on the way to a block holds in that block, so a
//! second computation is replaced by the first, and a second null check, range check or cast is dropped. Whatever
//! the second check protected, the first one then does.

use super::Optimiser;
use super::fold::{self, Test};
use super::notes::{Gain, Subject};
use super::renames::Renames;
use crate::classfile::Kind;
use crate::compiler::ir::{BlockId, Condition, Graph, Node, Operation, Origin, Protection, Protections};
use crate::compiler::ir::{Terminator, ValueId};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::hash_map::Entry;

/// Something that may be known already, and is looked up before it is computed or tested.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Result(Operation, Option<Kind>, SmallVec<[ValueId; 4]>),
    Holds(Test),
    /// The constant that this value has been shown to equal.
    Equals(ValueId),
}

#[derive(Clone, Copy)]
enum Fact {
    Value(ValueId),
    Shown(Protection),
    Constant(ValueId, Protection),
}

/// What is known in the current block. Leaving a block forgets what was learnt in it.
#[derive(Default)]
struct Scope {
    facts: FxHashMap<Key, Fact>,
    learnt: Vec<Key>,
    renames: Renames,
    cut_an_edge: bool,
}

impl Scope {
    fn learn(&mut self, key: Key, fact: Fact) {
        if let Entry::Vacant(open) = self.facts.entry(key) {
            self.learnt.push(open.key().clone());
            open.insert(fact);
        }
    }

    fn forget_since(&mut self, mark: usize) {
        for key in self.learnt.drain(mark..) {
            self.facts.remove(&key);
        }
    }

    fn assume(&mut self, graph: &Graph, test: Test, shown_by: Protection) {
        let Test(condition, x, y) = test;
        self.learn(Key::Holds(test), Fact::Shown(shown_by));
        if graph.kind(x) != Kind::Int {
            return;
        }
        let implied = match condition {
            Condition::Eq if graph.as_constant(y).is_some() => {
                return self.learn(Key::Equals(x), Fact::Constant(y, shown_by));
            }
            Condition::Lt => Test(Condition::NotLe, y, x),
            Condition::NotLt => Test(Condition::Le, y, x),
            Condition::Le => Test(Condition::NotLt, y, x),
            Condition::NotLe => Test(Condition::Lt, y, x),
            _ => return,
        };
        self.learn(Key::Holds(implied), Fact::Shown(shown_by));
    }

    fn shown(&self, test: Test) -> Option<Protection> {
        match self.facts.get(&Key::Holds(test))? {
            &Fact::Shown(by) => Some(by),
            _ => None,
        }
    }

    /// Whether the test holds here, if that is known, and by which earlier tests.
    fn decide(&self, graph: &mut Graph, test: Test) -> Option<(bool, Protections)> {
        if let Some(holds) = fold::decide(graph, test) {
            return Some((holds, Protections::default()));
        }
        let proof = self.shown(test).map(Protections::from).or_else(|| self.shown_in_range(graph, test));
        proof.map(|by| (true, by)).or_else(|| Some((false, self.shown(test.negated())?.into())))
    }

    // 0 <= i && i < n  =>  i <u n
    fn shown_in_range(&self, graph: &mut Graph, test: Test) -> Option<Protections> {
        let Test(Condition::Below, index, length) = test else { return None };
        let mut by = Protections::from(self.shown(Test(Condition::Lt, index, length))?);
        if fold::range(graph, index).0 < 0 {
            by.extend([self.shown(Test(Condition::NotLt, index, graph.int(0)))?]);
        }
        Some(by)
    }

    /// Puts constants in the place of inputs that are known to equal them, which is true only below that test.
    fn substitute(&self, graph: &Graph, inputs: &mut [ValueId], protections: &mut Protections) {
        for input in inputs.iter_mut().filter(|input| graph.nodes[**input].kind == Some(Kind::Int)) {
            if let Some(&Fact::Constant(constant, shown_by)) = self.facts.get(&Key::Equals(*input)) {
                *input = constant;
                protections.extend([shown_by]);
            }
        }
    }
}

enum Visit {
    Enter(BlockId, Option<Test>),
    Leave(usize),
}

/// What becomes of a node.
enum Fate {
    Stays,
    Goes,
    /// It is a guard that cannot pass.
    Fails(Terminator),
}

impl Optimiser<'_> {
    pub(super) fn number_values(&mut self) -> bool {
        let mut changed = false;
        // Folding a branch can leave a merge with one value, which may fold further. Three rounds get nearly all.
        for _ in 0..3 {
            let scope = self.number_once();
            changed |= scope.renames.apply(&mut self.graph, &self.structure) || scope.cut_an_edge;
            if !(scope.cut_an_edge && self.tidy()) {
                break;
            }
        }
        changed
    }

    fn number_once(&mut self) -> Scope {
        let mut dominated: IndexVec<BlockId, SmallVec<[BlockId; 2]>> =
            index_vec![SmallVec::new(); self.graph.blocks.len()];
        for &block in self.structure.order[1..].iter().rev() {
            dominated[self.structure.dominator[block]].push(block);
        }
        let mut scope = Scope::default();
        let mut visits = vec![Visit::Enter(Graph::ENTRY, None)];
        while let Some(visit) = visits.pop() {
            let (block, given) = match visit {
                Visit::Enter(block, given) => (block, given),
                Visit::Leave(mark) => {
                    scope.forget_since(mark);
                    continue;
                }
            };
            visits.push(Visit::Leave(scope.learnt.len()));
            if let Some(test) = given {
                scope.assume(&self.graph, test, Protection::Branch(block));
            }
            if !self.number_block(block, &mut scope) {
                continue;
            }
            let branch = match self.graph.blocks[block].terminator {
                Terminator::Branch { condition, inputs: [x, y], then, otherwise } => {
                    Some([(then, Test(condition, x, y)), (otherwise, Test(condition.negated(), x, y))])
                }
                _ => None,
            };
            let given = |next| branch?.into_iter().find(|&(side, _)| side == next).map(|(_, test)| test);
            visits.extend(dominated[block].iter().map(|&next| Visit::Enter(next, given(next))));
        }
        scope
    }

    /// Returns whether control can reach the block's old end.
    fn number_block(&mut self, block: BlockId, scope: &mut Scope) -> bool {
        for id in std::mem::take(&mut self.graph.blocks[block].nodes) {
            match self.number_node(block, id, scope) {
                Fate::Stays => self.graph.blocks[block].nodes.push(id),
                Fate::Goes => {}
                // What follows was built on the guard's word, and may make no sense: a field of the wrong class, say.
                Fate::Fails(deoptimize) => {
                    self.graph.blocks[block].end_with(deoptimize);
                    self.graph.blocks[block].exit_origin = Some(self.graph.nodes[id].origin);
                    scope.cut_an_edge = true;
                    return false;
                }
            }
        }
        self.number_exit(block, scope);
        true
    }

    fn number_node(&mut self, block: BlockId, id: ValueId, scope: &mut Scope) -> Fate {
        let graph = &mut self.graph;
        scope.renames.update_node(&mut graph.nodes[id]);
        let Node { mut operation, mut inputs, mut protections, kind, safepoint, origin, .. } = graph.nodes[id].clone();
        scope.substitute(graph, &mut inputs, &mut protections);
        let folded = match &mut operation {
            Operation::Guard(condition, _) => {
                Test(*condition, inputs[0], inputs[1]) = fold::canonical(graph, Test(*condition, inputs[0], inputs[1]));
                None
            }
            other => fold::fold(graph, self.known, other, &mut inputs, kind),
        };
        let node = &mut graph.nodes[id];
        (node.operation, node.inputs) = (operation, inputs.clone());
        if operation.takes_protections() {
            node.protections = protections;
        }
        if let (Operation::Guard(condition, trap), Some(safepoint)) = (operation, safepoint) {
            let test = Test(condition, inputs[0], inputs[1]);
            match scope.decide(graph, test) {
                Some((true, mut implied_by)) => {
                    let proof = implied_by.iter().next();
                    implied_by.extend(graph.nodes[id].protections.iter());
                    self.note_settled(test, origin, block, (true, proof));
                    scope.renames.hand_over(Protection::Guard(id), implied_by);
                    return Fate::Goes;
                }
                Some((false, _)) => return Fate::Fails(Terminator::Deoptimize(trap, safepoint, origin)),
                None => scope.assume(graph, test, Protection::Guard(id)),
            }
        } else if operation.is_pure() {
            let key = Key::Result(operation, kind, inputs);
            match folded.map(Fact::Value).or_else(|| scope.facts.get(&key).copied()) {
                Some(Fact::Value(same)) => scope.renames.replace(graph, id, same, &Protections::default()),
                _ => scope.learn(key, Fact::Value(id)),
            }
        }
        Fate::Stays
    }

    fn number_exit(&mut self, block: BlockId, scope: &mut Scope) {
        let graph = &mut self.graph;
        let mut end = std::mem::take(&mut graph.blocks[block].terminator);
        let mut protections = std::mem::take(&mut graph.blocks[block].exit_protections);
        scope.renames.update_exit(&mut end, &mut protections);
        let (mut only_way, mut settled) = (None, None);
        match &mut end {
            Terminator::Branch { condition, inputs, then, otherwise } => {
                scope.substitute(graph, inputs, &mut protections);
                let test = fold::canonical(graph, Test(*condition, inputs[0], inputs[1]));
                Test(*condition, inputs[0], inputs[1]) = test;
                if let Some((holds, shown_by)) = scope.decide(graph, test) {
                    let way = *only_way.insert(if holds { *then } else { *otherwise });
                    settled = Some((test, (holds, shown_by.iter().next())));
                    protections.extend(shown_by.iter());
                    scope.renames.hand_over(Protection::Branch(way), std::mem::take(&mut protections));
                }
            }
            Terminator::Switch { value, cases, targets } => {
                let case = |key| cases.iter().find(|case| case.0 == key).map_or(0, |case| case.1 as usize);
                only_way = graph.as_int(*value).map(|key| targets[case(key)]);
            }
            _ => {}
        }
        scope.cut_an_edge |= only_way.is_some();
        graph.blocks[block].terminator = only_way.map_or(end, |next| Terminator::Jump(next, Vec::new()));
        graph.blocks[block].exit_protections = protections;
        if let Some(((test, result), origin)) = settled.zip(graph.blocks[block].exit_origin) {
            self.note_settled(test, origin, block, result);
        }
    }

    /// Notes a test that need not be made, if it is a range check, with its result and the earlier test that gave it.
    fn note_settled(&mut self, test: Test, origin: Origin, block: BlockId, (holds, proof): (bool, Option<Protection>)) {
        let (gain, blame) = match proof {
            _ if test.0 != Condition::Below => return,
            _ if !holds => (Gain::Refuted, None),
            None => (Gain::Proved, None),
            Some(Protection::Guard(guard)) => (Gain::Implied, Some(self.graph.nodes[guard].origin)),
            Some(Protection::Branch(way) | Protection::Block(way)) => {
                (Gain::Implied, self.graph.blocks[self.structure.dominator[way]].exit_origin)
            }
        };
        self.note_gain((Subject::RangeCheck, origin), block, gain, blame);
    }
}

//! Value numbering, with folding and the removal of repeated checks.
//!
//! The pass walks the dominator tree. What was computed or tested on the way to a block holds in that block, so a
//! second computation is replaced by the first, and a second null check, range check or cast is dropped.

use super::Optimiser;
use super::fold::{self, Test};
use super::renames::Renames;
use crate::classfile::Kind;
use crate::compiler::ir::{BlockId, Condition, Graph, Operation, Terminator, ValueId};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Question {
    Result(Operation, Option<Kind>, SmallVec<[ValueId; 4]>),
    /// Answered, with any value, if the test is known to hold.
    Holds(Test),
    /// Answered with the constant that a test has shown this value to equal.
    Equals(ValueId),
}

/// What is known in the current block. Leaving a block forgets what was learnt in it.
#[derive(Default)]
struct Scope {
    answers: FxHashMap<Question, ValueId>,
    learnt: Vec<Question>,
    renames: Renames,
    cut_an_edge: bool,
}

impl Scope {
    fn learn(&mut self, question: Question, answer: ValueId) {
        if self.answers.insert(question.clone(), answer).is_none() {
            self.learnt.push(question);
        }
    }

    fn forget_since(&mut self, mark: usize) {
        self.learnt.drain(mark..).for_each(|question| _ = self.answers.remove(&question));
    }

    fn assume(&mut self, graph: &mut Graph, test: Test) {
        let Test(condition, x, y) = test;
        self.learn(Question::Holds(test), x);
        if graph.kind(x) != Kind::Int {
            return;
        }
        let implied = match condition {
            Condition::Eq if graph.as_constant(y).is_some() => return self.learn(Question::Equals(x), y),
            Condition::Lt => Test(Condition::NotLe, y, x),
            Condition::NotLt => Test(Condition::Le, y, x),
            Condition::Le => Test(Condition::NotLt, y, x),
            Condition::NotLe => Test(Condition::Lt, y, x),
            _ => return,
        };
        self.learn(Question::Holds(implied), x);
    }

    fn holds(&self, test: Test) -> bool {
        self.answers.contains_key(&Question::Holds(test))
    }

    fn decide(&self, graph: &mut Graph, test: Test) -> Option<bool> {
        let Test(condition, x, y) = test;
        if let Some(holds) = fold::decide(graph, test) {
            return Some(holds);
        }
        // 0 <= i && i < n  =>  i <u n
        let in_range = condition == Condition::Below
            && self.holds(Test(Condition::Lt, x, y))
            && (fold::range(graph, x).0 >= 0 || self.holds(Test(Condition::NotLt, x, graph.int(0))));
        if in_range || self.holds(test) { Some(true) } else { self.holds(test.negated()).then_some(false) }
    }

    fn update(&self, graph: &Graph, inputs: &mut [ValueId]) {
        for input in inputs {
            *input = self.renames.get(*input);
            if graph.nodes[*input].kind == Some(Kind::Int) {
                *input = self.answers.get(&Question::Equals(*input)).copied().unwrap_or(*input);
            }
        }
    }
}

enum Visit {
    Enter(BlockId, Option<Test>),
    Leave(usize),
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
                scope.assume(&mut self.graph, test);
            }
            self.number_block(block, &mut scope);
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

    fn number_block(&mut self, block: BlockId, scope: &mut Scope) {
        let graph = &mut self.graph;
        let mut nodes = std::mem::take(&mut graph.blocks[block].nodes);
        nodes.retain(|&id| {
            let (mut operation, kind) = (graph.nodes[id].operation, graph.nodes[id].kind);
            let mut inputs = std::mem::take(&mut graph.nodes[id].inputs);
            scope.update(graph, &mut inputs);
            let mut keep = true;
            if let Operation::Guard(condition, _) = &mut operation {
                let test = fold::canonical(graph, Test(*condition, inputs[0], inputs[1]));
                Test(*condition, inputs[0], inputs[1]) = test;
                keep = scope.decide(graph, test) != Some(true);
                scope.assume(graph, test);
            } else if operation.is_pure() {
                let folded = fold::fold(graph, self.known, &mut operation, &mut inputs, kind);
                let question = Question::Result(operation, kind, inputs.clone());
                match folded.or_else(|| scope.answers.get(&question).copied()) {
                    Some(same) => scope.renames.insert(id, same),
                    None => scope.learn(question, id),
                }
            }
            (graph.nodes[id].operation, graph.nodes[id].inputs) = (operation, inputs);
            keep
        });
        graph.blocks[block].nodes = nodes;

        let mut end = std::mem::take(&mut graph.blocks[block].terminator);
        scope.renames.update(end.inputs_mut());
        let only_way = match &mut end {
            Terminator::Branch { condition, inputs, then, otherwise } => {
                scope.update(graph, inputs);
                let test = fold::canonical(graph, Test(*condition, inputs[0], inputs[1]));
                Test(*condition, inputs[0], inputs[1]) = test;
                scope.decide(graph, test).map(|holds| if holds { *then } else { *otherwise })
            }
            Terminator::Switch { value, cases, targets } => graph
                .as_int(*value)
                .map(|key| targets[cases.iter().find(|case| case.0 == key).map_or(0, |case| case.1 as usize)]),
            _ => None,
        };
        scope.cut_an_edge |= only_way.is_some();
        graph.blocks[block].terminator = only_way.map_or(end, |next| Terminator::Jump(next, Vec::new()));
    }
}

//! The builder's frame, and what happens to it where paths part and meet.

use super::plan::Step;
use super::{Builder, EarlyExit, Parsed};
use crate::classfile::{self, Kind};
use crate::compiler::Refusal;
use crate::compiler::bodies::Body;
use crate::compiler::ir::{Assignment, BlockId, Facts, Graph, Operation, Origin, Protection, Protections};
use crate::compiler::ir::{ResumeMode, Terminator, ValueId};
use crate::compiler::passes::fold::{self, Test};

/// Facts about older values than this are forgotten; value numbering catches most of what that loses.
const REMEMBERED_FACTS: usize = 24;

/// The node in each slot. A long or double is in the first of its two.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub locals: Vec<Option<ValueId>>,
    pub operands: Vec<Option<ValueId>>,
    pub monitors: Vec<ValueId>,
}

impl Frame {
    pub fn push(&mut self, value: ValueId, kind: Kind) {
        self.operands.push(Some(value));
        if kind.is_wide() {
            self.operands.push(None);
        }
    }

    pub fn pop(&mut self, slots: usize) {
        self.operands.truncate(self.operands.len() - slots);
    }

    /// The last value that was pushed.
    pub fn top(&self) -> ValueId {
        *self.operands.iter().flatten().next_back().expect("the builder pushed it")
    }

    /// The locals, then the operands.
    fn slot(&self, index: usize) -> Option<ValueId> {
        if index < self.locals.len() { self.locals[index] } else { self.operands[index - self.locals.len()] }
    }

    fn slot_mut(&mut self, index: usize) -> &mut Option<ValueId> {
        let locals = self.locals.len();
        if index < locals { &mut self.locals[index] } else { &mut self.operands[index - locals] }
    }

    fn slots(&self) -> std::ops::Range<usize> {
        0..self.locals.len() + self.operands.len()
    }
}

/// One way through the code, as far as a block that has no end yet.
#[derive(Clone)]
pub(super) struct Path {
    pub block: BlockId,
    pub frame: Frame,
    /// What the tests on the way have shown.
    learnt: Vec<(ValueId, Facts)>,
    /// Those tests, oldest first, each with the reference that it was about. None is forgotten, for the bytecode
    /// itself relies on its casts.
    tested: Vec<(ValueId, Protection)>,
}

impl Path {
    pub fn new(block: BlockId, frame: Frame) -> Self {
        Self { block, frame, learnt: Vec::new(), tested: Vec::new() }
    }

    pub fn facts(&self, graph: &Graph, value: ValueId) -> Facts {
        self.learnt.iter().find(|entry| entry.0 == value).map_or(graph.nodes[value].facts, |entry| entry.1)
    }

    /// The tests to which a reference owes its class, or its not being null.
    pub fn protections(&self, value: ValueId) -> impl Iterator<Item = Protection> {
        self.tested.iter().filter(move |entry| entry.0 == value).map(|entry| entry.1)
    }

    pub fn learn(&mut self, value: ValueId, facts: Facts, shown_by: &Protections) {
        self.tested.extend(shown_by.iter().map(|test| (value, test)));
        self.learnt.retain(|entry| entry.0 != value);
        if self.learnt.len() == REMEMBERED_FACTS {
            self.learnt.remove(0);
        }
        self.learnt.push((value, facts));
    }
}

/// What a back edge must bring to its loop.
pub(super) struct LoopHeader {
    block: BlockId,
    /// The slot of each parameter.
    slots: Vec<usize>,
    monitors: Vec<ValueId>,
}

impl Builder<'_, '_> {
    pub(super) fn frame_for(&self, body: &Body, arguments: &[ValueId]) -> Frame {
        let mut frame = Frame::default();
        for &argument in arguments {
            frame.push(argument, self.graph.kind(argument));
        }
        std::mem::swap(&mut frame.locals, &mut frame.operands);
        frame.locals.resize(body.flow.blocks.raw[0].entry.locals.len(), None);
        frame
    }

    pub(super) fn take_path(&mut self) -> Path {
        std::mem::replace(&mut self.here, Path::new(Graph::ENTRY, Frame::default()))
    }

    /// The present path without its frame, which is replaced by one that holds only this value.
    pub(super) fn take_path_with(&mut self, value: Option<ValueId>) -> Path {
        Path { frame: Frame { operands: vec![value], ..Frame::default() }, ..self.take_path() }
    }

    /// Goes on where the test holds, and returns the path on which it does not.
    pub(super) fn fork(&mut self, test: Test) -> Path {
        let (then, otherwise) = (self.new_block(), self.new_block());
        self.end(Terminator::Branch { condition: test.0, inputs: [test.1, test.2], then, otherwise });
        let holding = Path { block: then, ..self.here.clone() };
        self.here.block = otherwise;
        self.learn(test.negated(), Protection::Branch(otherwise));
        let failing = std::mem::replace(&mut self.here, holding);
        self.learn(test, Protection::Branch(then));
        failing
    }

    /// Parses something on another path, and comes back to this one.
    pub(super) fn aside(&mut self, path: Path, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let main = std::mem::replace(&mut self.here, path);
        let parsed = parse(self);
        self.here = main;
        super::path_may_end(parsed)
    }

    /// Ends the present path at the start of a block of bytecode.
    pub(super) fn go_to(&mut self, block: classfile::BlockId) -> Parsed {
        let step = self.scope.plan.step(self.scope.step, block);
        let Some(header) = self.scope.headers.get(&step) else {
            let path = self.take_path();
            self.scope.waiting.entry(step).or_default().push(path);
            return Err(EarlyExit::PathEnds);
        };
        if header.monitors != self.here.frame.monitors {
            return self.refuse(Refusal::UnbalancedLocks);
        }
        let Some(arguments) = header.slots.iter().map(|&slot| self.here.frame.slot(slot)).collect() else {
            return self.refuse(Refusal::Malformed);
        };
        self.end(Terminator::Jump(header.block, arguments));
        Err(EarlyExit::PathEnds)
    }

    pub(super) fn begin_step(&mut self, mut paths: Vec<Path>) -> Parsed {
        let (plan, step) = (self.scope.plan.clone(), self.scope.step);
        let changed = plan.changed_in_loop(step, paths[0].frame.locals.len());
        if paths.len() > 1 || changed.is_some() {
            let live = plan.body.liveness.before(&plan.body.flow, self.scope.bci);
            for (slot, value) in paths[0].frame.locals.iter_mut().enumerate() {
                *value = value.filter(|_| live.contains(slot));
            }
        }
        self.merge(paths)?;
        if let Some(changed) = changed {
            self.note_entry_values();
            self.begin_loop(step, &changed);
        }
        self.note_entry_values();
        Ok(())
    }

    /// Notes which locals a method's arguments and a block's parameters (phis) are.
    fn note_entry_values(&mut self) {
        let (from, block) = (self.origin(), self.here.block);
        for (local, value) in (0..).zip(&self.here.frame.locals) {
            let is_new = |value: &ValueId| from.bci == 0 || self.graph.blocks[block].parameters.contains(value);
            self.graph.assignments.extend(value.filter(is_new).map(|value| Assignment { value, local, from }));
        }
    }

    /// Stores into a local. `next` is the bytecode after the store.
    pub(super) fn assign(&mut self, local: u16, value: ValueId, next: u32) {
        let slots = &mut self.here.frame.locals[local.into()..][..self.graph.kind(value).slots().into()];
        slots.fill(None);
        slots[0] = Some(value);
        self.graph.assignments.push(Assignment { value, local, from: Origin { bci: next, ..self.origin() } });
    }

    /// The back edges are not known yet, so each slot that the loop might change gets a parameter.
    fn begin_loop(&mut self, step: Step, changed_locals: &[bool]) {
        let block = self.new_block();
        let (mut slots, mut arguments) = (Vec::new(), Vec::new());
        for slot in self.here.frame.slots().filter(|&slot| changed_locals.get(slot) != Some(&false)) {
            let Some(first) = self.here.frame.slot(slot) else { continue };
            *self.here.frame.slot_mut(slot) = Some(self.parameter(block, self.graph.kind(first)));
            slots.push(slot);
            arguments.push(first);
        }
        self.graph.blocks[self.here.block].terminator = Terminator::Jump(block, arguments);
        self.here.block = block;
        self.scope.headers.insert(step, LoopHeader { block, slots, monitors: self.here.frame.monitors.clone() });
        self.scope.before = None;
        self.stopping(Operation::Poll, &[], None, ResumeMode::Reexecute);
    }

    /// Joins paths into one, which becomes the present path.
    pub(super) fn merge(&mut self, mut paths: Vec<Path>) -> Parsed {
        if paths.len() < 2 {
            self.here = paths.pop().ok_or(EarlyExit::PathEnds)?;
            return Ok(());
        }
        let mut merged = Path { block: self.new_block(), ..paths[0].clone() };
        if paths.iter().any(|path| path.frame.monitors.len() != merged.frame.monitors.len()) {
            return self.refuse(Refusal::UnbalancedLocks);
        }
        for path in &paths {
            self.graph.blocks[path.block].terminator = Terminator::Jump(merged.block, Vec::new());
        }
        for slot in merged.frame.slots() {
            *merged.frame.slot_mut(slot) = self.join(merged.block, &paths, |frame| frame.slot(slot));
        }
        for (index, object) in merged.frame.monitors.iter_mut().enumerate() {
            *object = self.join(merged.block, &paths, |frame| Some(frame.monitors[index])).unwrap_or(*object);
        }
        for (value, facts) in &mut merged.learnt {
            *facts = self.common_facts(paths.iter().map(|path| (path, *value)));
        }
        merged.learnt.retain(|&(value, facts)| facts != self.graph.nodes[value].facts);
        merged.tested = common_tests(&paths, merged.block);
        self.here = merged;
        Ok(())
    }

    /// The value of one slot after a merge: a new parameter, if the paths disagree.
    fn join(&mut self, block: BlockId, paths: &[Path], slot: impl Fn(&Frame) -> Option<ValueId>) -> Option<ValueId> {
        let first = slot(&paths[0].frame)?;
        if paths.iter().all(|path| slot(&path.frame) == Some(first)) {
            return Some(first);
        }
        let kind = self.graph.kind(first);
        let of_that_kind = |path: &Path| slot(&path.frame).filter(|&value| self.graph.kind(value) == kind);
        let values: Vec<_> = paths.iter().map(of_that_kind).collect::<Option<_>>()?;
        let parameter = self.parameter(block, kind);
        self.graph.nodes[parameter].facts = match kind {
            Kind::Reference => self.common_facts(paths.iter().zip(values.iter().copied())),
            _ => {
                Facts { boolean: values.iter().all(|&value| fold::is_boolean(&self.graph, value)), ..Facts::default() }
            }
        };
        for (path, value) in paths.iter().zip(values) {
            if let Terminator::Jump(_, arguments) = &mut self.graph.blocks[path.block].terminator {
                arguments.push(value);
            }
        }
        Some(parameter)
    }

    fn common_facts<'p>(&self, values: impl Iterator<Item = (&'p Path, ValueId)>) -> Facts {
        let mut saw_null = false;
        let objects = values.filter(|&(_, value)| {
            saw_null |= self.graph.is_null(value);
            !self.graph.is_null(value)
        });
        let common = objects.map(|(path, value)| path.facts(&self.graph, value)).reduce(|a, b| self.known.either(a, b));
        common.map_or(Facts::default(), |facts| Facts { non_null: facts.non_null && !saw_null, ..facts })
    }
}

/// The tests that all the paths have passed. Where each has made its own on a reference, the merge stands for them.
fn common_tests(paths: &[Path], merge: BlockId) -> Vec<(ValueId, Protection)> {
    let first = &paths[0].tested;
    let shared = |path: &Path| first.iter().zip(&path.tested).take_while(|(a, b)| a == b).count();
    let shared = paths.iter().map(shared).min().unwrap_or(0);
    let mut common = first[..shared].to_vec();
    for &(value, _) in &first[shared..] {
        let entry = (value, Protection::Block(merge));
        let everywhere = paths.iter().all(|path| path.tested[shared..].iter().any(|other| other.0 == value));
        if everywhere && !common[shared..].contains(&entry) {
            common.push(entry);
        }
    }
    common
}

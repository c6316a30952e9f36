//! Turning bytecode into SSA form, and inlining on the way.
//!
//! The builder is an interpreter that computes with names. Its frame has locals and operands like a real one, but
//! each holds the *node* that will compute the value, so `iload`, `istore` and `dup` leave no trace at all. Where
//! paths meet, the slots that differ become block parameters, which textbooks write as phi functions: each jump to the
//! block passes the values that a phi would choose between. To inline a call, the builder starts a frame for the callee
//! and carries on.
//!
//! A copy of that frame is a frame state. Until an instruction has passed all its guards its operands stay on the
//! stack, so that the interpreter can simply run it again.

mod branches;
mod calls;
mod exceptions;
mod frame;
mod inlining;
mod instructions;
mod intrinsics;
mod memory;
mod plan;
mod pure;
mod types;
mod unsafe_access;

use super::bodies::Bodies;
use super::inliner::Inliner;
use super::ir::{Block, BlockId, Constant, Facts, FrameState, Graph, Operation, Origin, ResumeMode, Safepoint};
use super::ir::{Condition, Protection, Protections, SafepointId, StateId, Terminator, Trap, ValueId};
use super::knowledge::Knowledge;
use super::passes::fold::{self, Test};
use super::passes::notes::{Gain, Improvement, Note, Subject};
use super::{Assumption, EntryValue, OsrEntry, Refusal};
use crate::classfile::{self, Bci, Kind};
use crate::events::{TrapAction, TrapReason};
use crate::heap::Ref;
use crate::runtime::{ClassId, MethodId};
use frame::{Frame, LoopHeader, Path};
use plan::{Plan, Step};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Why the builder did not reach the end of an instruction.
enum EarlyExit {
    /// This path goes no further: it has thrown, deoptimised or branched.
    PathEnds,
    Refused(MethodId, Refusal),
}

type Parsed<T = ()> = Result<T, EarlyExit>;

/// A method that is being parsed: the compiled one, or one that is being inlined.
struct Scope {
    method: MethodId,
    plan: Rc<Plan>,
    caller: Option<StateId>,
    /// The decision that inlined it.
    site: Option<u32>,
    /// How often that call was made, and how often its caller was invoked.
    heat: (u32, u32),
    /// Whether the method has run often enough for its profile to be speculated on. The compiled method always has.
    mature: bool,
    /// How much had been inlined before its own calls were.
    weighed_before: u32,
    /// Whether some caller has a handler or a lock, and so must hear of exceptions.
    protected: bool,
    step: Step,
    bci: u32,
    /// The operand slots that the present instruction takes.
    pops: usize,
    /// The state before the present instruction, once a guard has needed it.
    before: Option<StateId>,
    /// The paths that have reached steps which are yet to be parsed.
    waiting: FxHashMap<Step, Vec<Path>>,
    headers: FxHashMap<Step, LoopHeader>,
    /// The paths that have left the method. Each has its result or its exception as the only operand.
    returns: Vec<Path>,
    throws: Vec<Path>,
    /// Whether any of `throws` is expected, rather than merely possible.
    expects_throw: bool,
}

struct Builder<'b, 'a> {
    graph: Graph,
    known: Knowledge<'a>,
    bodies: &'b mut Bodies<'a>,
    inliner: &'b mut Inliner<'a>,
    assumptions: Vec<Assumption>,
    here: Path,
    scope: Scope,
    /// The scopes around it, outermost first.
    callers: Vec<Scope>,
    /// The block in which each object was allocated.
    allocated_in: FxHashMap<ValueId, BlockId>,
    /// What was put into the trusted final fields of those objects.
    final_fields: FxHashMap<(ValueId, u32), ValueId>,
    /// The results of `instanceof`, each with its question.
    instance_tests: FxHashMap<ValueId, (ValueId, ClassId)>,
    /// How many more bytecodes of `@Pure` methods may be run.
    pure_fuel: u32,
    branches: Vec<(Origin, Bci)>,
    range_checks: Vec<(Subject, Origin)>,
    settled_checks: Vec<Improvement>,
}

/// A method's graph, before any pass.
pub struct Built {
    pub graph: Graph,
    pub entry: Vec<EntryValue>,
    pub assumptions: Vec<Assumption>,
    /// The conditional branches that were parsed, each with its target. The graph keeps only those that go both ways.
    pub branches: Vec<(Origin, Bci)>,
    /// The range checks that were parsed, and those of them that needed no test.
    pub range_checks: Vec<(Subject, Origin)>,
    pub settled_checks: Vec<Improvement>,
}

/// Parses a method and all that is inlined into it.
pub fn build<'a>(
    known: Knowledge<'a>,
    bodies: &mut Bodies<'a>,
    inliner: &mut Inliner<'a>,
    method: MethodId,
    osr: Option<OsrEntry>,
) -> Result<Built, Refusal> {
    loop {
        let body = bodies.of(method)?;
        let start = body.flow.block_at(osr.map_or(0, |osr| osr.bci)).ok_or(Refusal::Malformed)?;
        let plan = if osr.is_some() { Plan::entering(body, start)? } else { Plan::whole(body) };
        let mut graph = Graph::default();
        let here = Path::new(graph.blocks.push(Block::default()), Frame::default());
        inliner.start();
        let mut builder = Builder {
            graph,
            known,
            bodies,
            inliner,
            assumptions: Vec::new(),
            here,
            scope: Scope::new(method, plan),
            callers: Vec::new(),
            allocated_in: FxHashMap::default(),
            final_fields: FxHashMap::default(),
            instance_tests: FxHashMap::default(),
            pure_fuel: pure::PURE_FUEL,
            branches: Vec::new(),
            range_checks: Vec::new(),
            settled_checks: Vec::new(),
        };
        let entry = match osr {
            Some(osr) => builder.enter_loop(start, osr)?,
            None => builder.enter_method(),
        };
        match builder.parse_scope() {
            // If it was a callee, the next attempt leaves it as a call.
            Err(EarlyExit::Refused(culprit, refusal)) => bodies.refuse(culprit, refusal),
            _ => {
                return Ok(Built {
                    graph: builder.graph,
                    entry,
                    assumptions: builder.assumptions,
                    branches: builder.branches,
                    range_checks: builder.range_checks,
                    settled_checks: builder.settled_checks,
                });
            }
        }
    }
}

impl Scope {
    fn new(method: MethodId, plan: Plan) -> Self {
        Self {
            method,
            step: plan.structure().order[0],
            plan: Rc::new(plan),
            caller: None,
            site: None,
            heat: (1, 1),
            mature: true,
            weighed_before: 0,
            protected: false,
            bci: 0,
            pops: 0,
            before: None,
            waiting: FxHashMap::default(),
            headers: FxHashMap::default(),
            returns: Vec::new(),
            throws: Vec::new(),
            expects_throw: false,
        }
    }

    fn block(&self) -> &classfile::Block {
        &self.plan.body.flow.blocks[self.plan.block(self.step)]
    }
}

/// Lets parsing go on with other paths when one has ended.
fn path_may_end(parsed: Parsed) -> Parsed {
    parsed.or_else(|exit| if matches!(exit, EarlyExit::PathEnds) { Ok(()) } else { Err(exit) })
}

impl Builder<'_, '_> {
    fn enter_method(&mut self) -> Vec<EntryValue> {
        let (known, method) = (self.known, self.scope.method);
        let kinds = known.classes.method_info(method).argument_kinds();
        let arguments: Vec<_> = kinds.map(|kind| self.parameter(Graph::ENTRY, kind)).collect();
        for (&argument, facts) in arguments.iter().zip(known.argument_facts(method)) {
            self.graph.nodes[argument].facts = facts;
        }
        self.here.frame = self.frame_for(&self.scope.plan.body, &arguments);
        if let Some(object) = self.method_lock(method, &arguments) {
            self.stopping(Operation::Lock, &[object], None, ResumeMode::BeforeLock);
            self.here.frame.monitors.push(object);
        }
        self.stopping(Operation::Poll, &[], None, ResumeMode::Reexecute);
        let slots = self.here.frame.locals.iter().zip(0..).filter(|(value, _)| value.is_some());
        slots.map(|(_, slot)| EntryValue::Local(slot)).collect()
    }

    fn enter_loop(&mut self, header: classfile::BlockId, osr: OsrEntry) -> Result<Vec<EntryValue>, Refusal> {
        let body = self.scope.plan.body.clone();
        let start = &body.flow.blocks[header];
        if start.start != osr.bci {
            return Err(Refusal::Malformed);
        } else if !start.entry.stack.is_empty() {
            return Err(Refusal::OsrWithOperands);
        }
        self.scope.bci = osr.bci;
        let live = body.liveness.before(&body.flow, osr.bci);
        let mut entry = Vec::new();
        for (slot, kind) in start.entry.locals.iter().enumerate() {
            let value = kind.kind().filter(|_| live.contains(slot)).map(|kind| self.parameter(Graph::ENTRY, kind));
            self.here.frame.locals.push(value);
            entry.extend(value.map(|_| EntryValue::Local(slot as u16)));
        }
        for index in 0..osr.monitors {
            let object = self.parameter(Graph::ENTRY, Kind::Reference);
            self.graph.nodes[object].facts.non_null = true;
            self.here.frame.monitors.push(object);
            entry.push(EntryValue::Monitor(index as u16));
        }
        Ok(entry)
    }

    /// Parses the present scope's method, starting with the present path.
    fn parse_scope(&mut self) -> Parsed {
        let plan = self.scope.plan.clone();
        let first = self.take_path();
        self.scope.waiting.insert(self.scope.step, vec![first]);
        for &step in &plan.structure().order {
            let Some(paths) = self.scope.waiting.remove(&step) else { continue };
            self.scope.step = step;
            self.scope.bci = self.scope.block().start;
            path_may_end(self.begin_step(paths).and_then(|()| self.parse_step()))?;
        }
        if self.callers.is_empty() && !self.scope.throws.is_empty() {
            let throws = std::mem::take(&mut self.scope.throws);
            self.merge(throws)?;
            self.end(Terminator::Throw(self.here.frame.top()));
        }
        Ok(())
    }

    fn refuse<T>(&self, refusal: Refusal) -> Parsed<T> {
        Err(EarlyExit::Refused(self.scope.method, refusal))
    }

    fn origin(&self) -> Origin {
        Origin::new(self.scope.method, self.scope.bci, self.scope.site)
    }

    fn new_block(&mut self) -> BlockId {
        self.graph.blocks.push(Block::default())
    }

    fn parameter(&mut self, block: BlockId, kind: Kind) -> ValueId {
        let parameter = self.graph.add(Operation::Parameter, &[], Some(kind), self.origin());
        self.graph.blocks[block].parameters.push(parameter);
        parameter
    }

    fn end(&mut self, terminator: Terminator) {
        self.graph.blocks[self.here.block].terminator = terminator;
        self.set_exit_origin(Some(self.origin()));
    }

    fn set_exit_origin(&mut self, origin: Option<Origin>) {
        self.graph.blocks[self.here.block].exit_origin = origin;
    }

    fn append(&mut self, operation: Operation, inputs: &[ValueId], kind: Option<Kind>) -> ValueId {
        let node = self.graph.add(operation, inputs, kind, self.origin());
        self.graph.blocks[self.here.block].nodes.push(node);
        if let Operation::Load(_) | Operation::Store(_) = operation {
            let references = inputs.iter().filter(|&&input| self.graph.kind(input) == Kind::Reference);
            self.graph.nodes[node].protections = references.flat_map(|&input| self.here.protections(input)).collect();
        }
        node
    }

    /// Appends an operation that relies on these checks, besides those that were made on its references.
    fn append_checked(
        &mut self,
        operation: Operation,
        inputs: &[ValueId],
        kind: Option<Kind>,
        checks: &Protections,
    ) -> ValueId {
        let node = self.append(operation, inputs, kind);
        self.graph.nodes[node].protections.extend(checks.iter());
        node
    }

    /// Appends an operation without effects, unless it folds away.
    fn compute<const N: usize>(&mut self, operation: Operation, mut inputs: [ValueId; N], kind: Kind) -> ValueId {
        self.compute_checked(operation, &mut inputs, kind, &Protections::default())
    }

    fn compute_checked(
        &mut self,
        mut operation: Operation,
        inputs: &mut [ValueId],
        kind: Kind,
        checks: &Protections,
    ) -> ValueId {
        fold::fold(&mut self.graph, self.known, &mut operation, inputs, Some(kind))
            .unwrap_or_else(|| self.append_checked(operation, inputs, Some(kind), checks))
    }

    /// Appends an operation that has a safepoint.
    fn stopping(
        &mut self,
        operation: Operation,
        inputs: &[ValueId],
        kind: Option<Kind>,
        resume: ResumeMode,
    ) -> ValueId {
        let node = self.append(operation, inputs, kind);
        self.graph.nodes[node].safepoint = Some(self.safepoint(resume));
        node
    }

    fn safepoint(&mut self, resume: ResumeMode) -> SafepointId {
        let state = match (resume, self.scope.before) {
            (ResumeMode::Reexecute, Some(state)) => state,
            _ => self.state(if resume == ResumeMode::InCall { self.scope.pops } else { 0 }),
        };
        if resume == ResumeMode::Reexecute {
            self.scope.before = Some(state);
        }
        self.graph.safepoints.push(Safepoint::new(state, resume))
    }

    /// The frame as it is now, less its dead locals and its top `popped` operands.
    fn state(&mut self, popped: usize) -> StateId {
        let (Scope { method, caller, bci, .. }, frame) = (&self.scope, &self.here.frame);
        let body = &self.scope.plan.body;
        let live = body.liveness.before(&body.flow, *bci);
        self.graph.states.push(FrameState {
            caller: *caller,
            method: *method,
            bci: *bci,
            locals: frame
                .locals
                .iter()
                .enumerate()
                .map(|(slot, value)| value.filter(|_| live.contains(slot)))
                .collect(),
            operands: frame.operands[..frame.operands.len() - popped].to_vec(),
            monitors: frame.monitors.clone(),
        })
    }

    fn has_trapped(&self, reason: TrapReason) -> bool {
        self.known.has_trapped(self.scope.method, self.scope.bci, reason)
    }

    /// Speculates that the test holds. Returns the guard, if one is needed.
    fn guard(&mut self, test: Test, reason: TrapReason, action: TrapAction) -> Parsed<Protections> {
        let (test, trap) = (fold::canonical(&self.graph, test), Trap { reason, action });
        let decided = self.decide(test);
        self.note_check(test, decided.filter(|&holds| holds));
        let guard = match decided {
            Some(true) => return Ok(Protections::default()),
            Some(false) => return self.deoptimize(trap, ResumeMode::Reexecute),
            None => self.stopping(Operation::Guard(test.0, trap), &[test.1, test.2], None, ResumeMode::Reexecute),
        };
        self.learn(test, Protection::Guard(guard));
        Ok(Protection::Guard(guard).into())
    }

    /// Notes a test for the remarks if it is a range check, with its result if that leaves nothing to test.
    fn note_check(&mut self, test: Test, result: Option<bool>) {
        if test.0 != Condition::Below {
            return;
        }
        let (subject, origin) = (Subject::RangeCheck, self.origin());
        self.range_checks.push((subject, origin));
        let note = result.map(|holds| Note { what: if holds { Gain::Proved } else { Gain::Refuted }, blame: None });
        self.settled_checks.extend(note.map(|note| Improvement { subject, origin, note, depth: 0 }));
    }

    fn deoptimize<T>(&mut self, trap: Trap, resume: ResumeMode) -> Parsed<T> {
        let safepoint = self.safepoint(resume);
        self.end(Terminator::Deoptimize(trap, safepoint, self.origin()));
        Err(EarlyExit::PathEnds)
    }

    /// Leaves the instruction to the interpreter if something that it needs has not been loaded or linked.
    fn require<T>(&mut self, resolved: Option<T>) -> Parsed<T> {
        resolved.map_or_else(|| self.deoptimize(self.unloaded(), ResumeMode::Reexecute), Ok)
    }

    fn unloaded(&self) -> Trap {
        // If the interpreter has been here and it is still missing, linking fails, and a recompilation cannot help.
        let hopeless = self.known.profiles.traps_at(self.scope.method, self.scope.bci, TrapReason::Unloaded) > 0;
        Trap { reason: TrapReason::Unloaded, action: if hopeless { TrapAction::None } else { TrapAction::Reinterpret } }
    }

    fn assume(&mut self, assumption: Assumption) {
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }

    fn null(&mut self) -> ValueId {
        self.graph.constant(Constant::Null)
    }

    /// The constant for an object that exists now.
    fn object(&mut self, object: Ref) -> ValueId {
        if object.is_null() {
            return self.null();
        }
        let objects = &mut self.graph.objects;
        let index = objects.iter().position(|&other| other == object).unwrap_or_else(|| {
            objects.push(object);
            objects.len() - 1
        });
        let value = self.graph.constant(Constant::Object(index as u32));
        let facts = &mut self.graph.nodes[value].facts;
        *facts =
            Facts { stable_dimensions: facts.stable_dimensions, ..Facts::exactly(self.known.heap.class_of(object)) };
        value
    }
}

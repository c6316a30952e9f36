//! Deoptimisation: one compiled frame becomes an interpreted frame for each method that was inlined where it stands.
//!
//! The safepoint's frame states say where each local, operand and lock of those methods now is: in a register, in a
//! spill slot, nowhere because it is a constant, or nowhere because its object was never allocated. All are read first,
//! since the new frames will overwrite the old one. Then the frames are laid out, the oldest first.

use super::code::Place;
use super::interpreter::{Decoded, Instruction};
use super::run::Next;
use super::story::{Story, Traveller};
use super::{CodeId, Installed, JavaFrame, Machine, stepper, variables};
use crate::classfile::{Kind, Op};
use crate::compiler::Source;
use crate::compiler::ir::{Access, Constant, FrameState, RemovedObject, Resume, SafepointId, Trap, ValueId};
use crate::events::{DeoptEvent, EventBody, TrapAction, TrapReason, ValueOrigin};
use crate::frames::{Addr, Frame, Rebuild, Words};
use crate::heap::{Heap, HeapFull, Ref, Value};
use crate::runtime::{Attempt, Runtime};
use std::sync::Arc;

/// The fixed price of a deoptimisation, and that of each frame that it lays out.
const DEOPT_COST: u32 = 500;
const FRAME_COST: u32 = 100;

#[derive(Clone, Copy)]
pub(super) enum Cause {
    Trap(Trap),
    /// Control has come back to a frame that was marked.
    Marked,
}

/// A compiled frame that is about to go, with its removed objects made again.
struct Doomed<'c> {
    installed: &'c Installed,
    safepoint: SafepointId,
    frame: Frame,
    objects: Vec<Ref>,
}

/// A slot of an interpreted frame.
#[derive(Clone, Copy)]
enum Home {
    Monitor(u16),
    Operand(u16),
    Local(u16),
}

/// All that one rebuilt frame will hold, off the stack.
struct Packed {
    decoded: Arc<Decoded>,
    site: JavaFrame,
    locals: u16,
    operands: u16,
    values: Vec<(Home, Kind, Value, Option<Traveller>)>,
}

impl Machine<'_> {
    /// Rebuilds the youngest frame. `next` is what it was about to do.
    pub(super) fn deoptimize(&mut self, cause: Cause, next: &Next) -> Attempt<Next> {
        let Some(Place::Compiled { code, installed, at, .. }) = self.engine.here() else {
            unreachable!("only a compiled frame is deoptimised")
        };
        let installed = installed.clone();
        let safepoint = installed.safepoint(at).expect("compiled code waits only at safepoints");
        let graph = &installed.compilation.graph;
        let mut states: Vec<_> = graph.frames(graph.safepoints[safepoint].state).collect();
        states.reverse();
        let decodings = states.iter().map(|state| self.plain_decoding(state.method)).collect::<Attempt<Vec<_>>>()?;
        let objects = self.allocate_removed(&graph.safepoints[safepoint].removed)?;

        // From here on nothing is collected.
        let (has_room, frame) = (objects.is_some(), self.engine.walk_running().frame);
        let doomed = Doomed { installed: &installed, safepoint, frame, objects: objects.unwrap_or_default() };
        if !has_room {
            return Ok(self.abandon(&doomed, &states));
        }
        let mut story = self.begin_story(2);
        let explanation = explain(cause, &installed);
        self.tell(&mut story, 2, || format!("{explanation} The compiled frame cannot go on."));
        self.fill_removed(&doomed);
        let relocked = self.relock(&doomed, &states);
        let pack = |(index, (state, decoded))| self.pack(&doomed, &story, index as u32, state, decoded);
        let packed: Vec<_> = states.iter().copied().zip(decodings).enumerate().map(pack).collect();
        let sites: Vec<_> = packed.iter().map(|frame| frame.site).collect();

        self.engine.pop_frame();
        let resume = graph.safepoints[safepoint].resume;
        for (index, frame) in packed.into_iter().enumerate() {
            let resume = if index + 1 == sites.len() { resume } else { Resume::InCall };
            self.unpack(&mut story, index, frame, resume);
        }
        self.charge(DEOPT_COST + FRAME_COST * sites.len() as u32);

        let (reason, action, mode) = match (cause, next) {
            (Cause::Trap(trap), _) => (trap.reason, trap.action, "trap"),
            (Cause::Marked, Next::Throw(_)) => (TrapReason::Constraint, TrapAction::None, "exception"),
            (Cause::Marked, _) => (TrapReason::Constraint, TrapAction::None, "return"),
        };
        self.runtime.record(|runtime| {
            let (stages, moves) = story.finish();
            EventBody::Deopt(DeoptEvent {
                reason: reason.name().into(),
                action: action.name().into(),
                mode: mode.into(),
                explanation: explanation.clone(),
                compile: installed.compilation.id,
                frames: sites.iter().map(|site| site.describe(runtime)).collect(),
                materialized: doomed.objects.len() as u32,
                relocked,
                stages,
                moves,
            })
        });
        if let (Cause::Trap(trap), Some(&site)) = (cause, sites.last()) {
            self.learn_from(trap, code, site, explanation);
        }
        let options = &self.engine.options;
        if options.verify_stack || options.deopt_locals_bug {
            self.verify_frames(sites.len() + 1, options.verify_stack)?;
        }
        Ok(match resume {
            Resume::InCall => next.clone(),
            Resume::Throwing => Next::Throw(self.take_thrown()),
            Resume::Reexecute | Resume::BeforeLock => Next::Run,
        })
    }

    /// Objects are all allocated before any is filled, so that they may refer to each other.
    ///
    /// By the program's own account it has had them for some time, so a full heap is no reason to fail here. They may
    /// overdraw it, and the next `new` throws. Returns `None` if even the overdraft is spent, after a collection.
    fn allocate_removed(&mut self, removed: &[RemovedObject]) -> Attempt<Option<Vec<Ref>>> {
        let is_last_try = self.has_just_made_room();
        let Runtime { heap, classes, .. } = &mut *self.runtime;
        let allocate = |heap: &mut Heap| {
            let objects = removed.iter().map(|object| match object.length {
                Some(length) => heap.new_array(classes[object.class].record, length),
                None => heap.new_instance(classes[object.class].record),
            });
            objects.collect::<Result<Vec<_>, _>>()
        };
        match heap.with_overdraft(allocate) {
            Err(HeapFull) if is_last_try => Ok(None),
            objects => Ok(Some(objects?)),
        }
    }

    /// Frames that lack their objects cannot run, even to handle an error. As on HotSpot, they give up their locks,
    /// and the `OutOfMemoryError` goes to their caller.
    fn abandon(&mut self, doomed: &Doomed, states: &[&FrameState]) -> Next {
        for &monitor in states.iter().flat_map(|state| &state.monitors).rev() {
            if !matches!(doomed.installed.compilation.source(doomed.safepoint, monitor), Source::Removed(_)) {
                let object = self.value_of(doomed, monitor).reference();
                stepper::unlock(self.runtime, self.engine.thread, object);
            }
        }
        self.charge(DEOPT_COST);
        self.throw_from_frame(self.runtime.heap.root(self.runtime.known.spare_error))
    }

    fn fill_removed(&mut self, doomed: &Doomed) {
        let removed = &doomed.installed.compilation.graph.safepoints[doomed.safepoint].removed;
        for (description, object) in removed.iter().zip(&doomed.objects) {
            for field in &description.fields {
                let (at, Value(bits)) = (object.at(field.offset), self.value_of(doomed, field.value));
                let heap = &mut self.runtime.heap;
                match field.access {
                    Access::Reference => heap.set_ref(at, Ref(bits as u32)),
                    access => {
                        heap.bytes_mut(at, access.size()).copy_from_slice(&bits.to_le_bytes()[..access.size() as usize])
                    }
                }
            }
        }
    }

    /// Really takes the locks that were left out because no other thread could see their objects.
    fn relock(&mut self, doomed: &Doomed, states: &[&FrameState]) -> u32 {
        let mut relocked = 0;
        for &monitor in states.iter().flat_map(|state| &state.monitors) {
            if let Source::Removed(index) = doomed.installed.compilation.source(doomed.safepoint, monitor) {
                relocked += u32::from(self.runtime.monitors.try_enter(
                    &mut self.runtime.heap,
                    self.engine.thread,
                    doomed.objects[index],
                ));
            }
        }
        relocked
    }

    fn value_of(&self, doomed: &Doomed, value: ValueId) -> Value {
        let Installed { compilation, layout, .. } = doomed.installed;
        match compilation.source(doomed.safepoint, value) {
            Source::At(location) => Value(self.engine.stack.get(doomed.frame.location(layout, location))),
            Source::Removed(index) => doomed.objects[index].into(),
            Source::Constant(Constant::Int(number)) => number.into(),
            Source::Constant(Constant::Long(number)) => number.into(),
            Source::Constant(Constant::Float(bits)) => Value(bits.into()),
            Source::Constant(Constant::Double(bits)) => Value(bits),
            Source::Constant(Constant::Null) => Value::NULL,
            Source::Constant(Constant::Object(cell)) => self.runtime.heap.root(compilation.cells[cell as usize]).into(),
        }
    }

    fn origin_of(&self, doomed: &Doomed, story: &Story, value: ValueId) -> ValueOrigin {
        match doomed.installed.compilation.source(doomed.safepoint, value) {
            Source::At(location) => story.origin(doomed.frame.location(&doomed.installed.layout, location)),
            Source::Constant(_) => ValueOrigin::Constant,
            Source::Removed(index) => {
                let class = self.runtime.classes.class_name(self.runtime.heap.class_of(doomed.objects[index]));
                ValueOrigin::Removed { class, object: index as u32 }
            }
        }
    }

    fn pack(&self, doomed: &Doomed, story: &Story, frame: u32, state: &FrameState, decoded: Arc<Decoded>) -> Packed {
        let live = |slots: &'_ [Option<ValueId>], home: fn(u16) -> Home| -> Vec<(Home, ValueId)> {
            (0..).zip(slots).filter_map(|(index, &value)| Some((home(index), value?))).collect()
        };
        let monitors = (0..).map(Home::Monitor).zip(state.monitors.iter().copied());
        let all = monitors.chain(live(&state.operands, Home::Operand)).chain(live(&state.locals, Home::Local));
        let read = |(home, id)| {
            let (kind, value) = (doomed.installed.compilation.graph.kind(id), self.value_of(doomed, id));
            let traveller = story.is_told().then(|| {
                let slot = match home {
                    Home::Monitor(index) => (format!("monitor {index}"), None),
                    Home::Operand(depth) => (format!("stack {depth}"), None),
                    Home::Local(index) => {
                        (format!("local {index}"), variables::variable(self.runtime, state.method, index, state.bci))
                    }
                };
                Traveller::new(self.runtime, frame, slot, (kind, value), self.origin_of(doomed, story, id))
            });
            (home, kind, value, traveller)
        };
        Packed {
            site: JavaFrame { method: state.method, bci: state.bci, compiled: false },
            locals: decoded.layout.prologue.locals,
            operands: state.operands.len() as u16,
            values: all.map(read).collect(),
            decoded,
        }
    }

    /// Whether the youngest frame, if it is interpreted, stands at `invokedynamic` or a signature-polymorphic call.
    fn stands_at_handle_call(&self) -> bool {
        let Some(Place::Interpreted { decoded, .. }) = self.engine.here() else { return false };
        let class = self.runtime.classes.method(decoded.method).class;
        matches!(self.bytecode().op, Op::Invoke(kind, index) if self.runtime.is_handle_call(class, kind, index))
    }

    fn unpack(&mut self, story: &mut Story, index: usize, frame: Packed, resume: Resume) {
        let Packed { decoded, site, locals, operands, values } = frame;
        let (convention, layout) = (self.engine.convention(), &decoded.layout);
        let (caller, return_to) = self.engine.as_caller(layout.prologue.parameter_slots);
        let rebuild = Rebuild {
            caller,
            return_to,
            oldest: index == 0,
            handle_site: self.stands_at_handle_call(),
            rule: self.engine.options.deopt_rule,
            trust_parameter_size: self.engine.options.deopt_locals_bug,
        };
        self.engine.rebuilt.insert(decoded.method);
        let stack = &mut self.engine.stack;
        convention.enter_rebuilt(stack, layout, &rebuild);

        let pc = match resume {
            Resume::BeforeLock => decoded.entry(),
            Resume::Reexecute => decoded.mark_at(site.bci),
            Resume::InCall | Resume::Throwing => Instruction::after(decoded.mark_at(site.bci)),
        };
        let mut arrivals = Vec::new();
        let (monitors, slots): (Vec<_>, Vec<_>) =
            values.into_iter().partition(|(home, ..)| matches!(home, Home::Monitor(_)));
        // Monitors come first, because making room for one can move the operands.
        for (_, _, object, traveller) in monitors {
            let at = convention
                .free_monitor(stack, &layout.prologue, 0)
                .expect("compiled code holds no more locks than its method");
            stack.set(at, object.reference().0.into());
            arrivals.push((traveller, at));
        }
        let bases = convention.interpreted_bases(stack);
        // A dead slot becomes 0, which the collector takes for null.
        let dead_locals = (0..locals).flat_map(|index| [Kind::Int, Kind::Float].map(|kind| layout.local(index, kind)));
        let dead_operands = (0..decoded.point(pc).depth.max(operands)).map(|depth| layout.operand_word(depth));
        dead_locals.chain(dead_operands).for_each(|slot| stack.set(bases.address(slot), 0));
        for (home, kind, value, traveller) in slots {
            let at: Addr = bases.address(match home {
                Home::Local(index) => layout.local(index, kind),
                Home::Operand(depth) | Home::Monitor(depth) => layout.operand(depth, kind),
            });
            stack.set(at, convention.to_word(kind, value));
            arrivals.push((traveller, at));
        }
        self.engine.park_at(pc);

        let name = if story.is_told() { self.runtime.classes.method_name(site.method) } else { String::new() };
        self.tell(story, index + 2, || format!("An interpreted frame is laid out for {name}, at bci {}.", site.bci));
        story.mark_spent_operands(&arrivals.iter().map(|&(_, at)| at).collect::<Vec<_>>());
        for (traveller, at) in arrivals {
            traveller.into_iter().for_each(|traveller| story.arrive(traveller, 0, at));
        }
    }

    /// Takes the exception that a rebuilt frame has as its only operand.
    fn take_thrown(&mut self) -> Ref {
        let slot = self.engine.interpreting().0.layout.operand_word(0);
        let at = self.engine.convention().interpreted_bases(&self.engine.stack).address(slot);
        let exception = Ref(self.engine.stack.get(at) as u32);
        self.engine.stack.set(at, 0);
        exception
    }

    /// Records a trap, so that the next compilation does not repeat the speculation, and carries out its action.
    fn learn_from(&mut self, trap: Trap, code: CodeId, site: JavaFrame, explanation: String) {
        let traps = self.runtime.profiles.record_trap(site.method, site.bci, trap.reason);
        let discard = match trap.action {
            TrapAction::None => false,
            TrapAction::MaybeRecompile => traps >= self.engine.options.per_bytecode_trap_limit,
            TrapAction::Reinterpret | TrapAction::MakeNotEntrant => true,
            TrapAction::MakeNotCompilable => {
                let method = self.engine.code[code].compilation.method;
                self.engine.tiers.histories.entry(method).or_default().refused = true;
                true
            }
        };
        if discard && self.discard(code, trap.action != TrapAction::MakeNotEntrant) {
            self.report_invalidation(code, "uncommon trap", explanation, None, 0);
        }
    }
}

fn explain(cause: Cause, installed: &Installed) -> String {
    let Cause::Trap(trap) = cause else {
        return installed
            .broken
            .clone()
            .unwrap_or_else(|| "The frame was marked for deoptimisation on request.".into());
    };
    match trap.reason {
        TrapReason::NullCheck => "A reference that had never been null here was null.",
        TrapReason::Div0Check => "A divisor that had never been zero here was zero.",
        TrapReason::RangeCheck => "An index or a length that had always been in range was not.",
        TrapReason::ArrayCheck => "An object did not fit the array that it was being stored in.",
        TrapReason::ClassCheck => "An object was not of the class that the code had speculated on.",
        TrapReason::BimorphicOrOptimizedTypeCheck => "An object was of neither class that the code had speculated on.",
        TrapReason::UnstableIf => "A branch went a way that it had never gone, and that way was not compiled.",
        TrapReason::Unreached => "Control reached code that had never run, and that was not compiled.",
        TrapReason::Unloaded => "The code needed something that had not been loaded or linked when it was compiled.",
        TrapReason::Uninitialized => "The code needed a class that had not been initialised when it was compiled.",
        TrapReason::Predicate => "A check that had been moved out of a loop failed.",
        TrapReason::Constraint => "The code was told to give up here.",
        TrapReason::Unhandled => "The code met a case that it leaves to the interpreter.",
    }
    .into()
}

//! On-stack replacement: a frame that is in the middle of a hot loop is swapped for a compiled one.
//!
//! Where locals live in callee-saved registers, the VM cannot just read them, for its own code would be using those
//! registers. So, as in Jikes RVM, the frame calls a *yieldpoint method* that saves them all, and they are read from that
//! method's save area. They are bare words then, which the collector would not update, so collection is disabled.
//!
//! RVM-613 was a sanity check in that window: "does the yieldpoint method have `@BaselineSaveLSRegisters`?", asked
//! through reflection. Here the question is a bit test, unless `--bug osr-annotation-gc` puts the reflection back.
//! That allocates, which does no harm until the young generation happens to fill up inside the window.

use super::code::Place;
use super::interpreter::Instruction;
use super::run::Next;
use super::stepper::{Position, Start};
use super::story::{Story, Traveller};
use super::{CodeId, Machine, variables};
use crate::classfile::Kind;
use crate::compiler::EntryValue;
use crate::events::{Activation, EventBody, OsrEvent, Rule, WarningEvent};
use crate::frames::{Addr, Call, Caller, Pc, Words};
use crate::heap::Value;
use crate::runtime::{Attempt, Halt, Interrupt, MethodId, Pragmas, Resume};

const YIELDPOINTS: &str = "siphon/internal/Yieldpoints";
/// The fixed price of changing a frame over.
const OSR_COST: u32 = 200;

/// The replacement that is under way.
#[derive(Clone, Default)]
pub(super) struct Progress {
    story: Story,
    /// The heap's use and the number of classes when collection was disabled.
    used: u32,
    classes: usize,
}

impl Machine<'_> {
    pub(super) fn find_yieldpoint(&mut self) -> Attempt<MethodId> {
        self.runtime.library_method(YIELDPOINTS, "yieldpointFromBackedge", "(I)V")
    }

    #[inline]
    pub(super) fn collection_is_disabled(&self) -> bool {
        self.runtime.threads[self.engine.thread].no_collection > 0
    }

    /// The youngest frame stands at a back edge, and `code` has an entry there.
    pub(super) fn begin_osr(&mut self, code: CodeId) -> Attempt<Next> {
        let mut story = self.begin_story(1);
        self.tell(&mut story, 2, || "The loop is hot. Its frame is interpreted, and stands at the back edge.".into());
        self.engine.osr = Progress { story, used: self.runtime.heap.used(), classes: self.runtime.classes.len() };
        if !self.engine.convention().keeps_locals_in_registers() {
            return self.replace_frame(code);
        }

        let yieldpoint = self.find_yieldpoint()?;
        let decoding = self.decoding(yieldpoint)?;
        let engine = &mut *self.engine;
        let (decoded, victim) = (engine.decodings.get(decoding), engine.convention().stack_pointer(&engine.stack));
        let (caller, return_to) = engine.as_caller(0);
        let call = Call { caller, return_to, kinds: &[Kind::Int], values: &[(victim.0 as i32).into()] };
        engine.convention().enter_interpreted(&mut engine.stack, &decoded.layout, &call);
        let entry = decoded.entry();
        engine.park_at(entry);

        self.runtime.threads.disable_collection(self.engine.thread);
        if self.engine.options.osr_annotation_bug {
            let reflect = self.runtime.library_method(YIELDPOINTS, "savesAllRegisters", "()Z")?;
            let question = Interrupt::call(reflect, Vec::new(), Vec::new(), Resume::Retry);
            return Ok(self.interrupted(question, Next::Replace(code)));
        }
        self.replace_frame(code)
    }

    pub(super) fn replace_frame(&mut self, code: CodeId) -> Attempt<Next> {
        let (thread, through_yieldpoint) = (self.engine.thread, self.engine.convention().keeps_locals_in_registers());
        let Progress { mut story, used, classes } = std::mem::take(&mut self.engine.osr);
        if through_yieldpoint {
            self.tell(&mut story, 3, || {
                "The yieldpoint method has saved every register that can hold a local. Collection is disabled while they are read."
                    .into()
            });
        }
        let values = self.read_frame(code, through_yieldpoint)?;
        let allocated_without_gc = self.runtime.heap.used().saturating_sub(used).into();
        let loaded_without_gc = (self.runtime.classes.len() - classes) as u32;
        let travellers = self.describe_entry(&story, code, &values, through_yieldpoint);
        if loaded_without_gc > 0 {
            self.warn_of_narrow_escape(allocated_without_gc, loaded_without_gc);
        }
        if through_yieldpoint {
            self.engine.pop_frame();
        }
        if self.engine.code[code].broken.is_some() {
            if through_yieldpoint {
                self.runtime.threads.enable_collection(thread);
            }
            // Only the bug can get here, by loading a class on the way.
            self.engine.park_at(Pc(self.instruction().a as u32));
            return Ok(Next::Poll);
        }

        let monitors = self.engine.held_monitors().len() as u32;
        let site = self.engine.here().map(Place::activations).unwrap_or_default()[0];
        self.swap_frame(code, values.iter().map(|&(_, _, value)| value).collect());
        // The values are in a frame again, where the collector can find them.
        if through_yieldpoint {
            self.runtime.threads.enable_collection(thread);
        }
        let from_stage = story.last_stage();
        self.tell(&mut story, 2, || "A compiled frame has taken its place, and goes on with the loop.".into());
        // The frame is at the loop's head, although its first operation may have been hoisted from a later line.
        story.place_youngest(site.describe(self.runtime));
        let (installed, frame) = (&self.engine.code[code], self.engine.walk_running().frame);
        let parameters = &installed.compilation.graph.blocks[crate::compiler::ir::Graph::ENTRY].parameters;
        for (traveller, &parameter) in travellers.into_iter().zip(parameters) {
            if let Some(location) = installed.compilation.locations[parameter] {
                story.arrive(traveller, from_stage, frame.location(&installed.layout, location));
            }
        }
        let compile = installed.compilation.id;
        self.runtime.record(|runtime| {
            let Activation { method, descriptor, loader_id, bci, line, source_file, jdk } = site.describe(runtime);
            let (stages, moves) = story.finish();
            EventBody::Osr(OsrEvent {
                method,
                descriptor,
                loader_id,
                bci,
                line,
                source_file,
                jdk,
                compile,
                monitors,
                allocated_without_gc,
                loaded_without_gc,
                stages,
                moves,
            })
        });
        self.verify_frames(2, self.engine.options.verify_stack)?;
        Ok(Next::Run)
    }

    /// Finds each value that the code's entry takes. Under the token, allocating or loading would not even compile.
    fn read_frame(&mut self, code: CodeId, through_yieldpoint: bool) -> Attempt<Vec<(Addr, Kind, Value)>> {
        let runtime = self.runtime.disable_collection(self.engine.thread);
        let (convention, mut walk) = (self.engine.convention(), self.engine.walk_running());
        if through_yieldpoint
            && !runtime.classes.pragmas(self.engine.interpreting().0.method).contains(Pragmas::SAVE_LS_REGISTERS)
        {
            return Err(Interrupt::halt(Halt::Broken("the yieldpoint method does not save all registers".into())));
        }
        let Some(Place::Interpreted { decoded, .. }) = walk.nth(through_yieldpoint.into()) else {
            unreachable!("only an interpreted frame takes a back edge")
        };
        let monitors: Vec<_> = walk.held_monitors(&decoded.layout).collect();
        let compilation = &self.engine.code[code].compilation;
        let parameters = &compilation.graph.blocks[crate::compiler::ir::Graph::ENTRY].parameters;
        let read = |(&source, &parameter)| {
            let kind = compilation.graph.kind(parameter);
            let at = match source {
                EntryValue::Local(index) => {
                    convention.slot_address(walk.stack, &walk.frame, decoded.layout.local(index, kind))
                }
                EntryValue::Monitor(index) => monitors[usize::from(index)],
            };
            (at, kind, convention.to_value(kind, walk.stack.get(at)))
        };
        Ok(compilation.entry.iter().zip(parameters).map(read).collect())
    }

    fn describe_entry(
        &self,
        story: &Story,
        code: CodeId,
        values: &[(Addr, Kind, Value)],
        skip_one: bool,
    ) -> Vec<Traveller> {
        let site = self.engine.java_frames(self.engine.thread).nth(skip_one.into());
        let Some(site) = site.filter(|_| story.is_told()) else { return Vec::new() };
        let describe = |(&source, &(at, kind, value))| {
            let slot = match source {
                EntryValue::Local(index) => {
                    (format!("local {index}"), variables::variable(self.runtime, site.method, index, site.bci))
                }
                EntryValue::Monitor(index) => (format!("monitor {index}"), None),
            };
            Traveller::new(self.runtime, 0, slot, (kind, value), story.origin(at))
        };
        self.engine.code[code].compilation.entry.iter().zip(values).map(describe).collect()
    }

    /// Pops the interpreted frame, and pushes a compiled one that inherits its return address.
    fn swap_frame(&mut self, code: CodeId, values: Vec<Value>) {
        let engine = &mut *self.engine;
        engine.pop_frame();
        let caller = engine.stack.pc();
        let return_to =
            if super::code::is_interpreted(caller) && caller != Pc::NONE { Instruction::after(caller) } else { caller };
        // The values are handed over off the stack, like HotSpot's OSR buffer, so no adapter stretches the caller.
        let call = Call { caller: Caller::Compiled, return_to, kinds: &[], values: &[] };
        engine.convention().enter_compiled(&mut engine.stack, &engine.code[code].layout, &call);
        engine.arguments = values;
        self.charge(OSR_COST);
        // One step puts the values in their locations, and runs nothing.
        let stepping = std::mem::replace(&mut self.engine.single_step, true);
        let stop = super::stepper::run(self, code, Start::Replacing);
        debug_assert_eq!(stop.at, Position(0));
        self.engine.single_step = stepping;
        self.settle();
    }

    fn warn_of_narrow_escape(&mut self, bytes: u64, classes: u32) {
        self.runtime.record(|runtime| {
            let message = format!(
                "{bytes} bytes were allocated and {classes} classes loaded while collection was disabled for on-stack \
                 replacement. The run goes on only because its young generation of {} KB had room for them",
                runtime.heap.nursery_size() >> 10
            );
            EventBody::Warning(WarningEvent { subject: "osr-annotation-gc".into(), message })
        });
    }

    pub(super) fn break_no_gc_rule(&mut self) -> Interrupt {
        let bytes = self.runtime.heap.used().saturating_sub(self.engine.osr.used);
        let classes = self.runtime.classes.len() - self.engine.osr.classes;
        let message = format!(
            "a collection was needed while collection was disabled for on-stack replacement, \
             after {bytes} bytes had been allocated and {classes} classes loaded"
        );
        let depth = self.engine.walk_running().count();
        self.violate(Rule::NoGc, message, depth)
    }
}

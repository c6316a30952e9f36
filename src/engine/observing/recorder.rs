//! The observer that makes the events of OSR and deoptimisation, with their pictures.

use super::frame_maps::{Recipe, recipes};
use super::picture::{self, Painter, Rebuilt};
use super::slots::{self, MethodFrame};
use super::snapshots::{Snapshots, mark_spent_operands, place_youngest};
use super::violations;
use crate::compiler::ir::{Graph, Trap};
use crate::engine::code::compiled::CodeId;
use crate::engine::code::{Code, JavaFrame};
use crate::engine::executing::Machine;
use crate::engine::threads::Threads;
use crate::engine::tiers::{Cause, Deoptimization, FrameSlot, LiveValue, Observer};
use crate::events::{
    Activation, DeoptEvent, EventBody, OsrEvent, Rule, StackPicture, TrapAction, TrapReason, WarningEvent,
};
use crate::frames::Addr;
use crate::runtime::{Attempt, Interrupt, MethodId, Runtime, ThreadId};

/// Pictures are large, and a deoptimisation storm would fill the memory with them. So a run draws them for its first
/// so many events in the program's own code, and for fewer in the class library's.
const DRAWN_IN_PROGRAM: u32 = 100;
const DRAWN_IN_LIBRARY: u32 = 10;

#[derive(Clone, Default)]
pub struct Recorder {
    rebuilt: Rebuilt,
    seen_in_program: u32,
    seen_in_library: u32,
    /// Of the OSR or deoptimisation that is under way. `None` if it is not being drawn.
    snapshots: Option<Snapshots>,
    /// The frames that a deoptimisation has laid out so far.
    sites: Vec<JavaFrame>,
    /// The heap's use and the number of classes when an OSR began, and how far they had grown once it had read.
    at_start: Growth,
    without_collection: Growth,
    /// The removed objects of the deoptimisation that a replay was last watching for.
    pub materialised: Vec<Recipe>,
}

#[derive(Clone, Copy, Default)]
struct Growth {
    bytes: u32,
    classes: u32,
}

impl Growth {
    fn of(runtime: &Runtime) -> Growth {
        Growth { bytes: runtime.heap.used(), classes: runtime.classes.len() as u32 }
    }

    fn since(self, start: Growth) -> Growth {
        Growth { bytes: self.bytes.saturating_sub(start.bytes), classes: self.classes - start.classes }
    }
}

impl Recorder {
    /// The young end of a thread's stack, just as it is.
    pub fn picture(
        &self,
        runtime: &Runtime,
        code: &Code,
        threads: &Threads,
        thread: ThreadId,
        most_frames: usize,
    ) -> Option<StackPicture> {
        let painter = Painter { runtime, arch: threads.arch(), rebuilt: &self.rebuilt };
        Some(painter.draw(thread, threads.walk(code, thread)?, most_frames, true)).filter(|it| !it.frames.is_empty())
    }

    /// The youngest activation of a method in the running thread.
    pub fn method_frame(
        &self,
        runtime: &Runtime,
        code: &Code,
        threads: &Threads,
        method: MethodId,
    ) -> Option<MethodFrame> {
        let painter = Painter { runtime, arch: threads.arch(), rebuilt: &self.rebuilt };
        slots::method_frame(&painter, threads.walk(code, threads.running())?, method)
    }

    /// Has the next events drawn, however many there have been.
    pub fn renew_allowance(&mut self) {
        (self.seen_in_program, self.seen_in_library) = (0, 0);
    }

    /// Reports that a collection was needed while OSR had disabled them, and returns what stops the run.
    pub fn forbidden_collection(&self, machine: &mut Machine) -> Interrupt {
        let Growth { bytes, classes } = Growth::of(machine.runtime).since(self.at_start);
        let message = format!(
            "a collection was needed while collection was disabled for on-stack replacement, \
             after {bytes} bytes had been allocated and {classes} classes loaded"
        );
        violations::report(machine, &self.rebuilt, Rule::NoGc, message, machine.walk().count())
    }

    /// Decides whether to draw an event. It is the program's if one of the youngest `frames` runs any of its code.
    fn begin(&mut self, machine: &Machine, frames: usize) {
        self.snapshots = None;
        if !machine.runtime.events.is_recording() {
            return;
        }
        let mut activations = machine.walk().take(frames).flat_map(|point| point.activations());
        let (seen, drawn) = if activations.all(|it| machine.runtime.classes.holder(it.method).is_jdk()) {
            (&mut self.seen_in_library, DRAWN_IN_LIBRARY)
        } else {
            (&mut self.seen_in_program, DRAWN_IN_PROGRAM)
        };
        *seen = seen.saturating_add(1);
        self.snapshots = (*seen <= drawn).then(Snapshots::default);
    }

    fn draw_before(&mut self, machine: &mut Machine, frames: usize, caption: &str) {
        if let Some(snapshots) = &mut self.snapshots {
            snapshots.add_before(caption.into(), picture::for_event(machine, &self.rebuilt, frames));
        }
    }
}

impl Observer for Recorder {
    fn osr_begins(&mut self, machine: &mut Machine) {
        self.begin(machine, 1);
        self.draw_before(machine, 2, "The loop is hot. Its frame is interpreted, and stands at the back edge.");
        self.at_start = Growth::of(machine.runtime);
    }

    fn osr_has_read(&mut self, machine: &mut Machine, through_yieldpoint: bool) {
        if through_yieldpoint {
            let caption = "The yieldpoint method has saved every register that can hold a local. \
                           Collection is disabled while they are read.";
            self.draw_before(machine, 3, caption);
        }
        self.without_collection = Growth::of(machine.runtime).since(self.at_start);
        let Growth { bytes, classes } = self.without_collection;
        if classes > 0 {
            machine.runtime.record(|runtime| {
                let message = format!(
                    "{bytes} bytes were allocated and {classes} classes loaded while collection was disabled for on-stack \
                     replacement. The run goes on only because its young generation of {} KB had room for them",
                    runtime.heap.nursery_size() >> 10
                );
                EventBody::Warning(WarningEvent { subject: "osr-annotation-gc".into(), message })
            });
        }
    }

    fn osr_ends(&mut self, machine: &mut Machine, code: CodeId, site: JavaFrame, values: &[LiveValue]) {
        if let Some(snapshots) = &mut self.snapshots {
            let mut picture = picture::for_event(machine, &self.rebuilt, 2);
            place_youngest(&mut picture, site.describe(machine.runtime));
            snapshots.add_after("A compiled frame has taken its place, and goes on with the loop.".into(), picture);
            let (installed, frame) = (&machine.code.compiled[code], machine.walk().frame);
            for (live, &parameter) in values.iter().zip(&installed.compilation.graph.blocks[Graph::ENTRY].parameters) {
                if let Some(location) = installed.compilation.locations[parameter] {
                    snapshots.add_move(machine.runtime, (0, site), live, frame.location(&installed.layout, location));
                }
            }
        }
        let Snapshots { stages, moves, .. } = self.snapshots.take().unwrap_or_default();
        machine.runtime.record(|runtime| {
            let Activation { method, descriptor, loader_id, bci, line, source_file, jdk, .. } = site.describe(runtime);
            EventBody::Osr(OsrEvent {
                method,
                descriptor,
                loader_id,
                bci,
                line,
                source_file,
                jdk,
                compile: machine.code.compiled[code].compilation.id,
                monitors: values.iter().filter(|live| matches!(live.slot, FrameSlot::Monitor(_))).count() as u32,
                allocated_without_gc: self.without_collection.bytes.into(),
                loaded_without_gc: self.without_collection.classes,
                stages,
                moves,
            })
        });
    }

    fn deopt_begins(&mut self, machine: &mut Machine, code: CodeId, cause: Cause) {
        self.sites.clear();
        if machine.collector.watch.is_some_and(|watch| watch.events == machine.runtime.events.len() + 1) {
            let mut walk = machine.walk();
            self.materialised = walk.next().map_or_else(Vec::new, |point| recipes(machine.runtime, &walk, point));
        }
        self.begin(machine, 2);
        let caption = format!("{} The compiled frame cannot go on.", cause.explanation(&machine.code.compiled[code]));
        self.draw_before(machine, 2, &caption);
    }

    fn frame_rebuilt(&mut self, machine: &mut Machine, site: JavaFrame, values: &[LiveValue], addresses: &[Addr]) {
        let index = self.sites.len();
        self.sites.push(site);
        self.rebuilt.insert(site.method);
        let Some(snapshots) = &mut self.snapshots else { return };
        let mut picture = picture::for_event(machine, &self.rebuilt, index + 2);
        mark_spent_operands(&mut picture, addresses);
        let name = machine.runtime.classes.method_name(site.method);
        snapshots.add_after(format!("An interpreted frame is laid out for {name}, at bci {}.", site.bci), picture);
        for (live, &at) in values.iter().zip(addresses) {
            snapshots.add_move(machine.runtime, (index, site), live, at);
        }
    }

    fn deopt_ends(
        &mut self,
        machine: &mut Machine,
        Deoptimization { code, cause, mode, materialised, relocked }: Deoptimization,
    ) {
        let Trap { reason, action } = match cause {
            Cause::Trap(trap) => trap,
            Cause::Marked => Trap { reason: TrapReason::Constraint, action: TrapAction::None },
        };
        let (installed, Snapshots { stages, moves, .. }) =
            (&machine.code.compiled[code], self.snapshots.take().unwrap_or_default());
        machine.runtime.record(|runtime| {
            EventBody::Deopt(DeoptEvent {
                reason: reason.name().into(),
                action: action.name().into(),
                mode: mode.name().into(),
                explanation: cause.explanation(installed).into(),
                compile: installed.compilation.id,
                frames: self.sites.iter().map(|site| site.describe(runtime)).collect(),
                materialized: materialised,
                relocked,
                stages,
                moves,
            })
        });
    }

    fn check_frames(&mut self, machine: &mut Machine, frames: usize) -> Attempt<()> {
        violations::check_frames(machine, &self.rebuilt, frames)
    }
}

//! Time travel, by checkpoints and replay.
//!
//! A run is deterministic, so any moment of it can be had again: copy the last checkpoint before that moment, run at
//! full speed to just short of it, and take single steps for the rest. Going back one step is the same, done twice:
//! once to learn which moment came before, and once to stop there.
//!
//! The run itself, the *head*, is set aside while a copy travels. That is why looking cannot change it.

mod heap;
mod landmark;
mod profiling;
mod strides;

pub use heap::{HeapMoment, HeapUse};
pub use landmark::Landmark;

use super::{Listing, MethodListing, NamedMethod, Pause, Position, Status, ThreadDump, TierCounters, Turn, Vm};
use crate::events::{Event, EventBody, StackPicture};
use crate::host::MemoryHost;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The steps between checkpoints, until there are too many. Then every other one goes, and the gap doubles.
const FIRST_INTERVAL: u64 = 4_000_000;
const MOST_CHECKPOINTS: usize = 12;
/// No more checkpoints are kept than fit in this many bytes of heap.
const MOST_BYTES: u64 = 384 << 20;
/// A journey leaves one more checkpoint this far before its end, since the next is likely to end nearby.
const NEARBY: u64 = 100_000;
/// A run at full speed stops a little after its budget, so it aims at least this far short.
const MARGIN: u64 = 500;

/// Source lines, by the path of their file within the root of the sources: `game/Board.java`.
pub type Breakpoints = BTreeMap<String, Vec<u32>>;

/// A point between two bytecodes or compiled operations. Cost is charged a block at a time, so it alone is too coarse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RunMoment {
    pub step: u64,
    /// How many single steps have been taken since the cost reached `step`.
    pub operations: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Stride {
    /// One bytecode, or one operation of compiled code.
    Bytecode,
    /// To the start of a line of the program's own code.
    Line,
}

/// Where to go.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "to", rename_all = "kebab-case")]
pub enum Goal {
    Start,
    /// As far as the run itself has gone.
    Head,
    Moment {
        moment: RunMoment,
    },
    /// Just after the event at this position in the log.
    Event {
        index: usize,
    },
    /// Where this thread takes over from another, at this cost.
    Turn {
        step: u64,
        thread_id: u64,
    },
    /// On from the goal before, as are those below: to the nth visit to a line.
    Line {
        file: String,
        line: u32,
        visits: u32,
    },
    /// So many steps later or, with none, so many operations.
    Later {
        by: RunMoment,
    },
    Next {
        by: Stride,
    },
    Previous {
        by: Stride,
    },
}

/// What there is to see at a moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Stop {
    pub moment: RunMoment,
    /// How many events have happened.
    pub events: usize,
    /// Whether the run is over, or waits for input that has not been given.
    pub ended: bool,
    /// False if a line was not visited. The moment is then the head's.
    pub found: bool,
    pub position: Option<Position>,
    pub picture: Option<StackPicture>,
    /// The method that is running.
    pub code: Option<MethodListing>,
}

#[derive(Clone)]
struct Checkpoint {
    /// It is parked, and so takes only the memory that it uses.
    vm: Vm,
    host: MemoryHost,
    position: Option<Position>,
}

/// A run that can be looked at at any of its moments.
pub struct Replay {
    vm: Vm,
    pub host: MemoryHost,
    /// The head, while `vm` is travelling.
    head: Option<Checkpoint>,
    checkpoints: Vec<Checkpoint>,
    interval: u64,
    nearby: Option<Checkpoint>,
    /// Where `vm` is, if it got there by single steps.
    moment: Option<RunMoment>,
    ended: bool,
    found: bool,
    at_breakpoint: bool,
    /// The events up to the furthest moment so far. A VM that has gone back has fewer.
    events: Vec<Event>,
    turns: Vec<Turn>,
    profiling: Option<profiling::Profiling>,
}

type Journey<T = ()> = Result<T, Pause>;

impl Replay {
    pub fn new(vm: Vm, host: MemoryHost) -> Self {
        let (checkpoints, events) = (Vec::new(), Vec::new());
        Self {
            vm,
            host,
            head: None,
            checkpoints,
            interval: FIRST_INTERVAL,
            nearby: None,
            moment: None,
            ended: false,
            found: true,
            at_breakpoint: false,
            events,
            turns: Vec::new(),
            profiling: None,
        }
    }

    /// The run itself. While a copy travels it is parked, and its heap must not be read.
    pub fn head(&self) -> &Vm {
        self.head.as_ref().map_or(&self.vm, |head| &head.vm)
    }

    /// Counters are in the heap, which a clone has unpacked.
    pub fn counters_at_head(&self, method: &NamedMethod) -> Option<TierCounters> {
        match &self.head {
            Some(head) => head.vm.clone().tier_counters(method),
            None => self.vm.tier_counters(method),
        }
    }

    /// The VM at the moment that was last travelled to.
    pub fn here(&self) -> &Vm {
        &self.vm
    }

    /// Whether a breakpoint is what ended the last [`Replay::advance`].
    pub fn is_at_breakpoint(&self) -> bool {
        self.at_breakpoint
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Which thread ran when, up to the furthest moment so far.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Runs the head for at most about `budget` steps, or to a breakpoint.
    pub fn advance(&mut self, budget: u64, breakpoints: &Breakpoints) -> Status {
        if let Some(head) = self.head.take() {
            self.resume(head.clone());
        }
        if self.checkpoints.is_empty() {
            if let Some(status) = self.vm.prepare(&mut self.host) {
                return status;
            }
            self.vm.record_turns();
            self.checkpoints.push(self.checkpoint());
        }
        self.moment = None;
        let status;
        (status, self.at_breakpoint) = self.vm.run_to(&mut self.host, budget, breakpoints);
        self.record();
        if status == Status::OutOfBudget && !self.at_breakpoint {
            self.keep_checkpoint();
        }
        status
    }

    /// Makes the moment that was last travelled to the head, so that [`Replay::advance`] goes on from it.
    pub fn go_on_from_here(&mut self) {
        self.head = None;
    }

    /// Goes to each goal in turn. If it needs a pack, supply that and ask for the same goals again.
    pub fn travel(&mut self, goals: &[Goal]) -> Journey<Stop> {
        self.set_head_aside();
        self.found = true;
        if !self.checkpoints.is_empty() {
            let arrived = goals.iter().try_for_each(|goal| self.go(goal));
            self.record();
            arrived?;
        }
        Ok(Stop {
            moment: self.moment.unwrap_or_default(),
            events: self.vm.events().len(),
            ended: self.ended,
            found: self.found,
            position: self.vm.position(),
            picture: self.vm.picture(None),
            code: self.vm.running_method(),
        })
    }

    /// The threads and locks at the moment that was last travelled to.
    pub fn thread_dump(&self) -> ThreadDump {
        self.vm.thread_dump()
    }

    /// One thread's stack at that moment, if the thread is alive and has begun.
    pub fn stack_of(&self, thread_id: u64) -> Option<StackPicture> {
        self.vm.picture(Some(thread_id))
    }

    /// The code of the compilation whose event is at `index`. Only a VM that is being stepped keeps its passes.
    pub fn listing(&mut self, index: usize) -> Option<Listing> {
        let EventBody::Compile(compile) = &self.events.get(index)?.body else { return None };
        let id = compile.id;
        self.set_head_aside();
        self.go(&Goal::Event { index }).ok()?;
        self.vm.listing(id)
    }

    /// The event at `index`. A run draws only its first OSRs and deoptimisations, so a later one is lived through again.
    pub fn event_with_pictures(&mut self, index: usize) -> Option<Event> {
        let event = self.events.get(index)?.clone();
        match &event.body {
            EventBody::Osr(osr) if osr.stages.is_empty() => {}
            EventBody::Deopt(deopt) if deopt.stages.is_empty() => {}
            _ => return Some(event),
        }
        self.set_head_aside();
        self.approach(event.step).ok()?;
        let before = self.checkpoint();
        let drawn = loop {
            self.vm.draw_next_rebuilds();
            if self.step().is_err() || self.ended || self.vm.events().len() > index {
                break self.vm.events().since(index).next().cloned();
            }
        };
        self.resume(before.clone());
        drawn
    }

    fn set_head_aside(&mut self) {
        if self.head.is_none() {
            self.head = Some(self.checkpoint());
        }
    }

    fn go(&mut self, goal: &Goal) -> Journey {
        match *goal {
            Goal::Start => self.approach(0),
            Goal::Head => self.find(self.head().cost(), self.head.as_ref().and_then(|head| head.position.clone())),
            Goal::Moment { moment } => self.seek(moment),
            Goal::Event { index } => {
                self.approach(self.events.get(index).map_or(0, |event| event.step))?;
                self.step_while(|it| it.vm.events().len() <= index && index < it.events.len())
            }
            Goal::Turn { step, thread_id } => {
                self.approach(step)?;
                let is_running = |vm: &Vm| vm.position().is_some_and(|it| it.thread_id == thread_id);
                self.step_while(|it| it.vm.cost() < step || it.vm.cost() == step && !is_running(&it.vm))
            }
            Goal::Line { ref file, line, visits } => {
                self.found &= self.go_to_line(file, line, visits)?;
                Ok(())
            }
            Goal::Later { by } => self.seek(self.moment.unwrap_or_default().later_by(by)),
            Goal::Next { by } => self.next(by),
            Goal::Previous { by } => self.previous(by),
        }
    }

    fn seek(&mut self, moment: RunMoment) -> Journey {
        if self.moment == Some(moment) {
            return Ok(());
        }
        self.approach(moment.step)?;
        self.step_while(|it| it.moment < Some(moment))?;
        // A run that ends first may have got there at full speed, and then nothing has counted its last operations.
        let end = RunMoment { step: self.vm.cost(), operations: u32::MAX };
        if self.moment.is_none() && end.step < moment.step { self.seek(end) } else { Ok(()) }
    }

    /// Goes to where a run at full speed stopped, and so learns which moment that is.
    fn find(&mut self, step: u64, position: Option<Position>) -> Journey {
        self.seek(RunMoment { step, operations: 0 })?;
        self.step_while(|it| it.vm.cost() <= step && it.vm.position() != position)
    }

    /// Stops shortly before the cost reaches `step`, or else at the start.
    fn approach(&mut self, step: u64) -> Journey {
        let mut margin = MARGIN;
        loop {
            let usable = self.checkpoints.iter().chain(&self.nearby).filter(|it| it.vm.cost() < step);
            let Some(best) = usable.max_by_key(|it| it.vm.cost()) else {
                self.resume(self.checkpoints[0].clone());
                self.moment = Some(RunMoment { step: self.vm.cost(), operations: 0 });
                return Ok(());
            };
            if self.ended || !(best.vm.cost()..step).contains(&self.vm.cost()) || margin > MARGIN {
                self.resume(best.clone());
            }
            if self.vm.cost() + 2 * NEARBY.max(margin) < step && self.hurry(step - NEARBY.max(margin))? {
                self.nearby = Some(self.checkpoint());
            }
            if self.hurry(step.saturating_sub(margin))? && self.vm.cost() < step {
                return Ok(());
            }
            margin = margin.saturating_mul(16);
        }
    }

    /// Runs at full speed until the cost is at least `step`. Returns whether the run can go on.
    fn hurry(&mut self, step: u64) -> Journey<bool> {
        while self.vm.cost() < step && !self.ended {
            self.moment = None;
            let budget = step - self.vm.cost();
            let status = self.vm.run(&mut self.host, budget);
            self.note(status)?;
        }
        Ok(!self.ended)
    }

    fn step_while(&mut self, mut goes_on: impl FnMut(&Self) -> bool) -> Journey {
        while !self.ended && goes_on(self) {
            self.step()?;
        }
        Ok(())
    }

    fn step(&mut self) -> Journey {
        if self.ended {
            return Ok(());
        }
        let (before, moment) = (self.vm.cost(), self.moment.take());
        let status = self.vm.step(&mut self.host);
        self.note(status)?;
        self.moment = match self.vm.cost() {
            step if step > before => Some(RunMoment { step, operations: 0 }),
            step => moment.map(|moment| RunMoment { step, operations: moment.operations + 1 }),
        };
        Ok(())
    }

    fn note(&mut self, status: Status) -> Journey {
        match status {
            Status::OutOfBudget => {}
            Status::NeedPack(name) => return Err(Pause::NeedPack(name)),
            Status::NeedInput | Status::Exited(_) | Status::Halted(_) => self.ended = true,
        }
        Ok(())
    }

    fn record(&mut self) {
        self.events.extend(self.vm.events().since(self.events.len()).cloned());
        self.turns.extend_from_slice(self.vm.turns().get(self.turns.len()..).unwrap_or_default());
    }

    fn checkpoint(&self) -> Checkpoint {
        let mut vm = self.vm.clone();
        vm.park();
        Checkpoint { vm, host: self.host.checkpoint(), position: self.vm.position() }
    }

    /// Takes a clone of a checkpoint, which unlike the original is ready to run.
    fn resume(&mut self, checkpoint: Checkpoint) {
        self.host.rewind(&checkpoint.host);
        (self.vm, self.moment, self.ended) = (checkpoint.vm, None, false);
    }

    fn keep_checkpoint(&mut self) {
        if self.checkpoints.last().is_some_and(|last| self.vm.cost() < last.vm.cost() + self.interval) {
            return;
        }
        let room = (MOST_BYTES / self.vm.heap_bytes().max(1)).min(MOST_CHECKPOINTS as u64) as usize;
        if self.checkpoints.len() >= room {
            self.checkpoints = std::mem::take(&mut self.checkpoints).into_iter().step_by(2).collect();
            self.interval = self.interval.saturating_mul(2);
        }
        if self.checkpoints.len() < room {
            self.checkpoints.push(self.checkpoint());
        }
    }
}

//! Time travel, by checkpoints and replay.
//!
//! A run is deterministic, so any moment of it can be had again: copy the last checkpoint before that moment, run at
//! full speed to just short of it, and take single steps for the rest. Going back one step is the same, done twice:
//! once to learn which moment came before, and once to stop there.
//!
//! The run itself, the *head*, is set aside while a copy travels. That is why looking cannot change it.

use super::{Listing, MethodListing, Pause, Position, Status, Vm};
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
/// How far a step by line looks for the program's own code.
const LONGEST_STRIDE: u64 = 20_000_000;
/// A step by line gives up on a line that runs for longer than this, such as a whole loop.
const MOST_OPERATIONS: u32 = 100_000;
/// After this many single steps far from its end, a search runs at full speed for the cost of a leap.
const BUSY: u32 = 100;
const LEAP: u64 = 20_000;

/// Source lines, by the name of their file.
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
    /// The first time that this line is reached.
    Line {
        file: String,
        line: u32,
    },
    /// On from the goal before.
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
    at_breakpoint: bool,
    /// The events up to the furthest moment so far. A VM that has gone back has fewer.
    events: Vec<Event>,
}

/// What a search of one stretch has found since its last leap.
#[derive(Default)]
struct Search {
    found: Option<(u64, Option<Position>)>,
    /// The cost at which the single steps before that leap began.
    leapt_from: Option<u64>,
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
            at_breakpoint: false,
            events,
        }
    }

    /// The run itself.
    pub fn head(&self) -> &Vm {
        self.head.as_ref().map_or(&self.vm, |head| &head.vm)
    }

    /// Whether a breakpoint is what ended the last [`Replay::advance`].
    pub fn is_at_breakpoint(&self) -> bool {
        self.at_breakpoint
    }

    pub fn events(&self) -> &[Event] {
        &self.events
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
        if !self.checkpoints.is_empty() {
            let arrived = goals.iter().try_for_each(|goal| self.go(goal));
            self.record();
            arrived?;
        }
        Ok(Stop {
            moment: self.moment.unwrap_or_default(),
            events: self.vm.events().len(),
            ended: self.ended,
            position: self.vm.position(),
            picture: self.vm.picture(),
            code: self.vm.running_method(),
        })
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
            self.vm.renew_stories();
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
            Goal::Line { ref file, line } => {
                self.approach(0)?;
                let breakpoints = Breakpoints::from([(file.clone(), vec![line])]);
                let budget = self.head().cost();
                self.vm.run_to(&mut self.host, budget, &breakpoints);
                self.moment = None;
                self.find(self.vm.cost(), self.vm.position())
            }
            Goal::Next { by } => self.next(by),
            Goal::Previous { by } => self.previous(by),
        }
    }

    fn next(&mut self, by: Stride) -> Journey {
        let (mut last, limit) = (self.line(), self.vm.cost() + LONGEST_STRIDE);
        for _ in 0..MOST_OPERATIONS {
            self.move_on(by, limit)?;
            if self.ended || self.is_stop(by, &mut last) || self.vm.cost() >= limit {
                break;
            }
        }
        match self.moment {
            Some(_) => Ok(()),
            None if self.ended => self.seek(RunMoment { step: self.vm.cost(), operations: u32::MAX }),
            None => self.find(self.vm.cost(), self.vm.position()),
        }
    }

    /// Looks through ever longer stretches before the present moment for the last place to stop.
    fn previous(&mut self, by: Stride) -> Journey {
        let (end, mut stretch) = (self.moment.unwrap_or_default(), MARGIN);
        loop {
            let from = end.step.saturating_sub(stretch);
            let mut search = self.search(by, from, end, true)?;
            let leapt_from = search.leapt_from;
            if let (None, Some(from)) = (&search.found, leapt_from) {
                search = self.search(by, from, end, false)?;
            }
            match (search.found, leapt_from) {
                (Some((step, position)), _) => return self.find(step, position),
                // The line has been running for longer than anyone would want to go back in one step.
                (None, Some(step)) => return self.seek(RunMoment { step, operations: 0 }),
                (None, None) if from == 0 || stretch > LONGEST_STRIDE => return self.seek(end),
                (None, None) => stretch *= 8,
            }
        }
    }

    /// Finds the last place to stop between `from` and `end`. Only the last matters, so busy code may be leapt over.
    fn search(&mut self, by: Stride, from: u64, end: RunMoment, may_leap: bool) -> Journey<Search> {
        self.approach(from)?;
        let (mut search, mut last) = (Search::default(), None);
        let (mut since, mut operations) = (from, 0);
        while !self.ended && self.moment.map_or(self.vm.cost() < end.step, |moment| moment < end) {
            // The first line in a stretch may have begun before it.
            let is_known = by == Stride::Bytecode || last.is_some() || since == 0;
            if self.is_stop(by, &mut last) && is_known {
                search.found = Some((self.vm.cost(), self.vm.position()));
            }
            operations += 1;
            if may_leap && operations > BUSY && self.vm.cost() + 2 * LEAP < end.step {
                self.hurry(self.vm.cost() + LEAP)?;
                search = Search { found: None, leapt_from: Some(since) };
                (since, operations, last) = (self.vm.cost(), 0, None);
            }
            self.move_on(by, end.step)?;
        }
        Ok(search)
    }

    /// Takes one step or, since lines are only the program's own, goes through the class library until near `limit`.
    fn move_on(&mut self, by: Stride, limit: u64) -> Journey {
        if self.ended || by == Stride::Bytecode || self.vm.own_line().is_some() || self.vm.cost() + 2 * MARGIN > limit {
            return self.step();
        }
        self.moment = None;
        let status = self.vm.run_to_own_code(&mut self.host, limit - MARGIN - self.vm.cost());
        self.note(status)
    }

    /// Whether a stride ends here. `last` follows the line that the program's own code was last on.
    fn is_stop(&self, by: Stride, last: &mut Option<(u32, u32)>) -> bool {
        match by {
            Stride::Bytecode => self.vm.position().is_some(),
            Stride::Line => self.line().is_some_and(|line| last.replace(line) != Some(line)),
        }
    }

    /// The depth of the stack and the line, if the program's own code is running.
    fn line(&self) -> Option<(u32, u32)> {
        let line = self.vm.own_line()?;
        Some((self.vm.position()?.depth, line))
    }

    fn seek(&mut self, moment: RunMoment) -> Journey {
        if self.moment == Some(moment) {
            return Ok(());
        }
        self.approach(moment.step)?;
        self.step_while(|it| it.moment < Some(moment))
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

    /// Runs at full speed until the cost is at least `step`. The answer is whether the run can go on.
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

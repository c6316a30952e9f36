//! A sandboxed run that finds out what its events do not say: the bytes allocated, a profile, the stack at a line.

use super::{Breakpoints, Failure, Pause, Sandboxed, Status};
use crate::events::StackPicture;
use crate::host::{Host, Sandbox};
use serde::Serialize;

/// The nth time that any thread arrives at a line, as a breakpoint counts it.
#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LineVisit {
    /// Within the root of the sources: `game/Board.java`.
    pub file: String,
    pub line: u32,
    pub visits: u32,
}

/// What to look at. Neither changes the run, but each slows it.
#[derive(Clone, PartialEq)]
pub enum Observation {
    Profile,
    Stack(LineVisit),
}

pub struct Measured {
    pub sandboxed: Sandboxed,
    observation: Option<Observation>,
    /// What the boot had allocated. `None` until it is over.
    allocated_before: Option<u64>,
    /// How often the run has arrived at the line, and its stack at the visit that was asked for.
    pub visits: u32,
    pub picture: Option<StackPicture>,
}

impl Measured {
    pub fn new(sandboxed: Sandboxed, observation: Option<Observation>) -> Self {
        Self { sandboxed, observation, allocated_before: None, visits: 0, picture: None }
    }

    /// The bytes of all the objects that the program has made.
    pub fn allocated(&self) -> u64 {
        let total = self.sandboxed.vm.core.as_ref().map_or(0, |core| core.runtime.heap.allocated());
        total - self.allocated_before.unwrap_or(0)
    }

    /// As [`Sandboxed::run`].
    pub fn run(&mut self, outer: &mut dyn Host, budget: u64) -> Result<Result<i32, Failure>, Pause> {
        if self.allocated_before.is_none() {
            let Sandboxed { vm, memory } = &mut self.sandboxed;
            let host = &mut Sandbox { memory, outer };
            match vm.prepare(host) {
                Some(Status::NeedPack(name)) => return Err(Pause::NeedPack(name)),
                None if self.observation == Some(Observation::Profile) => vm.start_profiling(host),
                _ => {}
            }
            self.allocated_before = Some(self.allocated());
        }
        if let Some(Observation::Stack(wanted)) = &self.observation {
            let Sandboxed { vm, memory } = &mut self.sandboxed;
            let breakpoints = Breakpoints::from([(wanted.file.clone(), vec![wanted.line])]);
            let until = vm.cost().saturating_add(budget);
            while self.visits < wanted.visits {
                match vm.run_to(&mut Sandbox { memory, outer }, until.saturating_sub(vm.cost()), &breakpoints) {
                    (Status::Exited(_) | Status::Halted(_), _) => break,
                    (Status::NeedPack(name), _) => return Err(Pause::NeedPack(name)),
                    (_, arrived) => self.visits += u32::from(arrived),
                }
                if self.visits == wanted.visits {
                    self.picture = vm.picture(None);
                } else if vm.cost() >= until {
                    return Err(Pause::OutOfBudget);
                }
            }
        }
        self.sandboxed.run(outer, budget)
    }
}

//! A run's profile comes from a second run, so that the first goes at full speed.

use super::Replay;
use crate::host::MemoryHost;
use crate::vm::{Pause, Profile, Status, Vm};

/// The second run.
pub(super) struct Profiling {
    vm: Vm,
    /// Where it stands in the input and the output, and its files.
    host: MemoryHost,
    has_ended: bool,
}

impl Replay {
    /// Profiles at most about `budget` more steps. It is done when it has caught up with the run itself.
    pub fn profile_further(&mut self, budget: u64) -> Result<(), Pause> {
        let Some(first) = self.checkpoints.first() else { return Ok(()) };
        let mut profiling = self.profiling.take().unwrap_or_else(|| {
            let mut vm = first.vm.clone();
            vm.start_profiling(&mut self.host);
            Profiling { vm, host: first.host.checkpoint(), has_ended: false }
        });
        let (head, mut status) = (self.head(), Status::OutOfBudget);
        // The last operations of a run that has ended may cost nothing, and yet allocate.
        let (goal, is_over) = (head.cost(), head.has_ended());
        let is_behind = |it: &Profiling| !it.has_ended && (is_over || it.vm.cost() < goal);
        if is_behind(&profiling) {
            // A copy has the input and the packs so far, and keeps to itself whatever is printed past a breakpoint.
            let mut host = self.host.clone();
            host.rewind(&profiling.host);
            let left = if is_over { budget } else { goal - profiling.vm.cost() };
            status = profiling.vm.run(&mut host, budget.min(left));
            (profiling.host, profiling.has_ended) = (host.checkpoint(), profiling.vm.has_ended());
        }
        let outcome = match status {
            Status::NeedPack(name) => Err(Pause::NeedPack(name)),
            Status::OutOfBudget if is_behind(&profiling) => Err(Pause::OutOfBudget),
            _ => Ok(()),
        };
        self.profiling = Some(profiling);
        outcome
    }

    /// How many steps [`Replay::profile_further`] has profiled.
    pub fn steps_profiled(&self) -> u64 {
        self.profiling.as_ref().map_or(0, |profiling| profiling.vm.cost())
    }

    pub fn profile(&self) -> Profile {
        self.profiling.as_ref().map(|profiling| profiling.vm.profile()).unwrap_or_default()
    }
}

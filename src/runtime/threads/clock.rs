//! Virtual time: the count of steps, plus whatever was skipped because every thread was asleep.

use crate::host::Host;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Reading the virtual clock takes time, or a loop that waits by doing so would take too many steps.
const READ_NANOS: u64 = 250;
/// Where the virtual clock starts: 2025-09-16T00:00:00Z, the day that Java 25 came out.
const VIRTUAL_EPOCH_NANOS: u64 = 1_757_980_800_000_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Clock {
    /// Whether time is the host's (`--clock real`).
    real: bool,
    /// Virtual nanoseconds that were not spent on steps.
    skipped: u64,
    /// The host's time when it was last asked.
    host_nanos: u64,
    /// When the program started.
    pub start: u64,
}

impl Clock {
    /// Notes that the program starts now, at step 0.
    pub fn begin_run(&mut self, host: &mut dyn Host, real: bool) {
        self.real = real;
        self.look_at(host);
        self.start = self.now(0);
    }

    /// Nanoseconds since 1970 after this many steps, or as of the last look at the host if the clock is real.
    pub(super) fn now(&self, steps: u64) -> u64 {
        if self.real { self.host_nanos } else { VIRTUAL_EPOCH_NANOS.saturating_add(self.skipped).saturating_add(steps) }
    }

    /// The time, for a native that tells it to the program or starts a timer.
    pub fn read(&mut self, host: &mut dyn Host, steps: u64) -> u64 {
        self.pass(READ_NANOS);
        self.look_at(host);
        self.now(steps)
    }

    pub(super) fn pass(&mut self, nanos: u64) {
        self.skipped = self.skipped.saturating_add(nanos);
    }

    pub(super) fn look_at(&mut self, host: &mut dyn Host) {
        if self.real {
            self.host_nanos = self.host_nanos.max(host.now().as_nanos() as u64);
        }
    }

    /// Lets time go by while no thread can run. Returns false if the host wants control back before it all has.
    pub(super) fn idle(&mut self, host: &mut dyn Host, nanos: u64) -> bool {
        if !self.real {
            self.pass(nanos);
            return true;
        }
        let nap = Duration::from_nanos(nanos).min(host.longest_sleep());
        host.sleep(nap);
        self.host_nanos += nap.as_nanos() as u64;
        nap == Duration::from_nanos(nanos)
    }
}

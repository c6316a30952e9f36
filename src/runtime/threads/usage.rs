//! What each thread has done with its time, which the beans of `java.management` report.

use crate::runtime::{ThreadId, ThreadState};
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

/// How often a thread has been set aside for one kind of reason, and for how many nanoseconds in all.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Idleness {
    pub count: u64,
    pub nanos: u64,
}

/// The steps taken and the bytes allocated, by a thread or by the whole VM.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Work {
    pub steps: u64,
    pub bytes: u64,
}

impl Work {
    fn add_between(&mut self, began: Work, now: Work) {
        self.steps += now.steps - began.steps;
        self.bytes += now.bytes - began.bytes;
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ThreadUsage {
    pub work: Work,
    /// For a monitor that another thread held.
    pub blocked: Idleness,
    /// In `wait`, `sleep` or `park`.
    pub waited: Idleness,
    /// When it was set aside, if it has not run since, and whether it was blocked.
    idle_since: Option<(u64, bool)>,
    is_virtual: bool,
}

impl ThreadUsage {
    fn idleness(&mut self, is_blocked: bool) -> &mut Idleness {
        if is_blocked { &mut self.blocked } else { &mut self.waited }
    }

    fn end_idleness(&mut self, now: u64) {
        if let Some((since, is_blocked)) = self.idle_since.take() {
            self.idleness(is_blocked).nanos += now.saturating_sub(since);
        }
    }
}

/// The counts of threads leave out the virtual ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Usage {
    threads: IndexVec<ThreadId, ThreadUsage>,
    /// Whose turn it is, and the VM's work when that began.
    turn: Option<(ThreadId, Work)>,
    pub started: u64,
    live: u32,
    pub peak: u32,
}

/// The main thread is there from the beginning.
impl Default for Usage {
    fn default() -> Self {
        Usage { threads: vec![ThreadUsage::default()].into(), turn: None, started: 1, live: 1, peak: 1 }
    }
}

impl Usage {
    pub(in crate::runtime) fn note_start(&mut self, thread: ThreadId, is_virtual: bool) {
        self.threads.resize(self.threads.len().max(thread.index() + 1), ThreadUsage::default());
        self.threads[thread] = ThreadUsage { is_virtual, ..ThreadUsage::default() };
        self.started += u64::from(!is_virtual);
        self.live += u32::from(!is_virtual);
        self.peak = self.peak.max(self.live);
    }

    pub(in crate::runtime) fn note_end(&mut self, thread: ThreadId) {
        self.live -= u32::from(!self.threads[thread].is_virtual);
    }

    /// `state` is that of the thread whose turn it was.
    pub(super) fn end_turn(&mut self, state: ThreadState, work: Work, now: u64) {
        let Some((thread, began)) = self.turn.take() else { return };
        let usage = &mut self.threads[thread];
        usage.work.add_between(began, work);
        let is_blocked = match state {
            ThreadState::Entering(_) => true,
            ThreadState::Waiting(_) | ThreadState::Sleeping | ThreadState::Parked => false,
            _ => return,
        };
        usage.idleness(is_blocked).count += 1;
        usage.idle_since = Some((now, is_blocked));
    }

    pub(super) fn begin_turn(&mut self, thread: ThreadId, work: Work, now: u64) {
        self.threads[thread].end_idleness(now);
        self.turn = Some((thread, work));
    }

    /// A thread's figures, with the turn or the wait that it is in the middle of.
    pub(super) fn of(&self, thread: ThreadId, work: Work, now: u64) -> ThreadUsage {
        let mut usage = self.threads[thread];
        usage.end_idleness(now);
        if let Some((_, began)) = self.turn.filter(|&(running, _)| running == thread) {
            usage.work.add_between(began, work);
        }
        usage
    }

    /// For a run whose cost starts again from zero.
    pub(super) fn restart_steps(&mut self) {
        self.turn = self.turn.map(|(thread, began)| (thread, Work { steps: 0, ..began }));
        for usage in &mut self.threads {
            (usage.work.steps, usage.blocked, usage.waited) = Default::default();
        }
    }

    pub fn reset_peak(&mut self) {
        self.peak = self.live;
    }

    pub fn reset_idle_times(&mut self, now: u64) {
        for usage in &mut self.threads {
            (usage.blocked.nanos, usage.waited.nanos) = (0, 0);
            usage.idle_since = usage.idle_since.map(|(_, is_blocked)| (now, is_blocked));
        }
    }
}

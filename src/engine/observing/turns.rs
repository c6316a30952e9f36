//! Which thread ran when.

use super::switches::SwitchLog;
use crate::engine::executing::Machine;
use crate::runtime::{Runtime, ThreadId};
use serde::Serialize;
use std::sync::Arc;

/// The most turns that are recorded.
const MOST_TURNS: usize = 50_000;

/// A thread began to run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Turn {
    pub step: u64,
    /// How many events had happened.
    pub events: usize,
    pub thread_id: u64,
    /// Null if the record is full, and says nothing from here on.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | null"))]
    pub thread: Option<Arc<str>>,
    /// Whether the thread is the class library's own.
    pub system: bool,
}

/// It stays empty until someone asks for it.
#[derive(Clone, Default)]
pub struct TurnLog {
    turns: Option<Vec<Turn>>,
    pub switches: SwitchLog,
}

impl TurnLog {
    /// Starts afresh, with the turn that is under way.
    pub fn start(&mut self, runtime: &Runtime, running: ThreadId) {
        *self = TurnLog { turns: Some(Vec::new()), switches: SwitchLog::default() };
        self.note(runtime, running);
    }

    /// The running thread is about to give way to another.
    pub fn end(&mut self, machine: &mut Machine) {
        if self.turns.is_some() {
            self.switches.leave(machine);
        }
    }

    /// The running thread has just taken over from another.
    pub fn begin(&mut self, machine: &mut Machine) {
        self.switches.arrive(machine);
        self.note(machine.runtime, machine.threads.running());
    }

    fn note(&mut self, runtime: &Runtime, thread: ThreadId) {
        let Some(turns) = self.turns.as_mut().filter(|turns| turns.len() <= MOST_TURNS) else { return };
        turns.push(Turn {
            step: runtime.steps,
            events: runtime.events.len(),
            thread_id: runtime.java_thread_id(thread),
            thread: (turns.len() < MOST_TURNS).then(|| runtime.thread_name(thread).into()),
            system: runtime.is_system_thread(thread),
        });
    }

    pub fn all(&self) -> &[Turn] {
        self.turns.as_deref().unwrap_or_default()
    }
}

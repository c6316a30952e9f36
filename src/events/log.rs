//! The record of a run's events, bounded so that a runaway program cannot fill the host's memory with it.

use super::{Event, EventBody};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How many events a log keeps unless it is told otherwise.
pub const DEFAULT_EVENT_LIMIT: u32 = 500_000;

/// Remarks have room of their own, so that they never crowd out other events: half the limit, and at least this.
const LEAST_REMARK_ROOM: usize = 100_000;

/// The events of one run, in order. The default log is off, as it is while a VM boots.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EventLog {
    /// Shared, because every checkpoint of a run holds a copy of its log. A saved VM starts with none.
    #[serde(skip)]
    events: Vec<Arc<Event>>,
    limit: u32,
    /// How many of the events are remarks, which do not count towards the limit.
    #[serde(skip)]
    remarks: usize,
}

impl EventLog {
    /// A log that keeps `limit` events, and then one more that says so. A limit of 0 turns it off.
    pub fn with_limit(limit: u32) -> Self {
        Self { events: Vec::new(), limit, remarks: 0 }
    }

    /// Whether the next event would be kept, and so is worth the work of describing.
    pub fn is_recording(&self) -> bool {
        self.limit > 0 && !self.is_truncated()
    }

    pub fn is_truncated(&self) -> bool {
        self.counted() > self.limit as usize
    }

    /// How many events count towards the limit.
    pub(crate) fn counted(&self) -> usize {
        self.events.len() - self.remarks
    }

    /// Whether all of a compilation's remarks can be kept. Half their room is only for those on the program's own code.
    pub(crate) fn has_room_for_remarks(&self, count: usize, are_own: bool) -> bool {
        let room = (self.limit as usize / 2).max(LEAST_REMARK_ROOM);
        self.remarks + count <= if are_own { room } else { room / 2 }
    }

    /// Appends the event that `describe` makes. It is not called when the log is off, or has said that it is full.
    pub fn record(&mut self, step: u64, describe: impl FnOnce() -> EventBody) {
        self.record_in((0, String::new()), step, describe);
    }

    /// The same, for an event of the thread with this id and name.
    pub(crate) fn record_in(
        &mut self,
        (thread_id, thread): (u64, String),
        step: u64,
        describe: impl FnOnce() -> EventBody,
    ) {
        if !self.is_recording() {
            return;
        }
        let body = match describe() {
            remark @ EventBody::Remark(_) => {
                self.remarks += 1;
                remark
            }
            _ if self.counted() == self.limit as usize => EventBody::Truncated { limit: self.limit },
            body => body,
        };
        self.events.push(Arc::new(Event { step, thread, thread_id, body }));
    }

    pub fn len(&self) -> usize {
        self.events.len()
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<&Event> {
        self.events.get(index).map(Arc::as_ref)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Event> + ExactSizeIterator {
        self.since(0)
    }

    /// The events from position `start` on, for a reader that has seen the earlier ones.
    pub fn since(&self, start: usize) -> impl DoubleEndedIterator<Item = &Event> + ExactSizeIterator {
        self.events.get(start..).unwrap_or_default().iter().map(Arc::as_ref)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::events::WarningEvent;

    fn warning() -> EventBody {
        EventBody::Warning(WarningEvent { subject: "A::f".into(), message: "odd".into() })
    }

    #[test]
    fn a_full_log_says_so_once() {
        let mut log = EventLog::with_limit(1);
        for step in 7..12 {
            log.record_in((3, "main".into()), step, warning);
        }
        let lines: Vec<_> = log.iter().map(|event| serde_json::to_string(event).unwrap()).collect();
        assert_eq!(
            lines,
            [
                r#"{"step":7,"kind":"warning","subject":"A::f","message":"odd","thread":"main","thread_id":3}"#,
                r#"{"step":8,"kind":"truncated","limit":1,"thread":"main","thread_id":3}"#
            ]
        );
    }

    #[test]
    fn remarks_on_the_library_leave_room_for_those_on_the_program() {
        let log = EventLog { remarks: LEAST_REMARK_ROOM / 2, ..EventLog::with_limit(10) };
        assert!(!log.has_room_for_remarks(1, false));
        assert!(log.has_room_for_remarks(LEAST_REMARK_ROOM / 2, true));
        assert!(!log.has_room_for_remarks(LEAST_REMARK_ROOM / 2 + 1, true));
    }

    #[test]
    fn a_log_that_is_off_describes_nothing() {
        let mut log = EventLog::default();
        log.record(0, || unreachable!("the log is off"));
        assert!(log.is_empty());
    }
}

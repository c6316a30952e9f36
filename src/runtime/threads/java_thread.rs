//! The states of a thread, and the fields of `java.lang.Thread` through which the VM and the class library talk.

use crate::heap::{Heap, Ref};
use crate::runtime::{ClassId, Classes, MonitorId, ThreadId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ThreadState {
    #[default]
    Runnable,
    Entering(MonitorId),
    Waiting(MonitorId),
    Sleeping,
    Parked,
    /// Another thread is initialising the class.
    AwaitingClass(ClassId),
    /// The reference handler, with nothing to do.
    AwaitingReferences,
    /// The slot is free, and its id will be given to a later thread.
    Ended,
}

/// The values of `Thread.FieldHolder.threadStatus`, which are JVMTI's.
mod status {
    pub const TERMINATED: i32 = 0x2;
    pub const RUNNABLE: i32 = 0x5;
    pub const BLOCKED: i32 = 0x401;
    pub const IN_WAIT: i32 = 0x181;
    pub const PARKED: i32 = 0x281;
    pub const SLEEPING: i32 = 0xc1;
    pub const INDEFINITELY: i32 = 0x10;
    pub const WITH_TIMEOUT: i32 = 0x20;
}

/// Their offsets. The last three are in the object that `holder` points at.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ThreadFields {
    /// It holds the thread's number plus one, or zero unless the thread is alive.
    eetop: u32,
    name: u32,
    interrupted: u32,
    holder: u32,
    daemon: u32,
    stack_size: u32,
    status: u32,
}

impl ThreadFields {
    pub fn new(classes: &Classes, thread_class: ClassId, holder_class: ClassId) -> ThreadFields {
        let [eetop, name, interrupted, holder] =
            classes.offsets(thread_class, ["eetop", "name", "interrupted", "holder"]);
        let [daemon, stack_size, status] = classes.offsets(holder_class, ["daemon", "stackSize", "threadStatus"]);
        ThreadFields { eetop, name, interrupted, holder, daemon, stack_size, status }
    }

    pub fn number(&self, heap: &Heap, object: Ref) -> Option<u32> {
        heap.field::<u32>(object, self.eetop).checked_sub(1)
    }

    pub fn mark_alive(&self, heap: &mut Heap, object: Ref, thread: ThreadId) {
        heap.set_field(object, self.eetop, u64::from(thread.raw()) + 1);
    }

    /// Makes `isAlive` false. The caller has made sure that nobody holds the object's monitor.
    pub fn mark_terminated(&self, heap: &mut Heap, object: Ref) {
        self.set_status(heap, object, status::TERMINATED);
        heap.set_field(object, self.eetop, 0u64);
    }

    pub fn name(&self, heap: &Heap, object: Ref) -> Option<Ref> {
        heap.field_ref(object.non_null()?, self.name).non_null()
    }

    pub fn holder(&self, heap: &Heap, object: Ref) -> Ref {
        heap.field_ref(object, self.holder)
    }

    /// Whether the program has asked for a daemon, and for what size of stack.
    pub fn request(&self, heap: &Heap, object: Ref) -> (bool, u64) {
        let holder = self.holder(heap, object);
        (heap.field::<u8>(holder, self.daemon) != 0, heap.field::<i64>(holder, self.stack_size).max(0) as u64)
    }

    pub fn is_interrupted(&self, heap: &Heap, object: Ref) -> bool {
        heap.field::<u8>(object, self.interrupted) != 0
    }

    pub fn clear_interrupt(&self, heap: &mut Heap, object: Ref) {
        heap.set_field(object, self.interrupted, 0u8);
    }

    /// Tells `Thread.getState` what the thread is doing.
    pub fn publish(&self, heap: &mut Heap, object: Ref, state: ThreadState, has_timeout: bool) {
        let how_long = if has_timeout { status::WITH_TIMEOUT } else { status::INDEFINITELY };
        let status = match state {
            ThreadState::Entering(_) => status::BLOCKED,
            ThreadState::Waiting(_) => status::IN_WAIT | how_long,
            ThreadState::Parked => status::PARKED | how_long,
            ThreadState::Sleeping => status::SLEEPING | how_long,
            _ => status::RUNNABLE,
        };
        self.set_status(heap, object, status);
    }

    /// What was last published.
    pub fn status(&self, heap: &Heap, object: Ref) -> i32 {
        heap.field(self.holder(heap, object), self.status)
    }

    fn set_status(&self, heap: &mut Heap, object: Ref, status: i32) {
        if let Some(holder) = self.holder(heap, object).non_null() {
            heap.set_field(holder, self.status, status);
        }
    }
}

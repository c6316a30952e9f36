//! Monitors and identity hashes, which share the second word of an object's header.
//!
//! A lock that one thread takes on an object without a hash is *thin*: the word names the thread. Contention, `wait`
//! or a hash *inflates* it into a [`Monitor`], which is given up again as soon as nobody holds or awaits it.

use super::scheduler::thin_word;
use crate::heap::layout::{LOCK_OFFSET, lock::*};
use crate::heap::{Heap, Ref};
use crate::runtime::{Attempt, Interrupt, MonitorId, ThreadId, ThreadState, Threads};
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Monitor {
    /// Null while the monitor is free for reuse.
    object: Ref,
    hash: u32,
    owner: Option<ThreadId>,
    /// How many times the owner holds it.
    depth: u32,
    entrants: VecDeque<ThreadId>,
    waiters: VecDeque<ThreadId>,
    /// The object is a thread that ended while the monitor was held, and that says so once it is released.
    dying: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Monitors {
    all: IndexVec<MonitorId, Monitor>,
    free: Vec<MonitorId>,
    /// How many identity hashes have been handed out.
    hashes: u32,
}

fn not_owner() -> Interrupt {
    Interrupt::throw("java/lang/IllegalMonitorStateException", "current thread is not owner")
}

#[inline(always)]
fn lock_word(heap: &Heap, object: Ref) -> u32 {
    heap.field(object, LOCK_OFFSET)
}

#[inline(always)]
fn set_lock_word(heap: &mut Heap, object: Ref, word: u32) {
    heap.set_field(object, LOCK_OFFSET, word);
}

#[inline]
fn monitor_of(heap: &Heap, object: Ref) -> Option<MonitorId> {
    let word = lock_word(heap, object);
    (word & TAG_MASK == INFLATED).then(|| MonitorId::from_raw(word >> PAYLOAD_SHIFT))
}

/// Unlocks an object if the thread holds it with a thin lock, and returns whether it did.
#[inline]
pub(super) fn exit_thin(heap: &mut Heap, thread: ThreadId, object: Ref) -> bool {
    let word = lock_word(heap, object);
    let is_held = word & !DEPTH_MASK == thin_word(thread);
    if is_held {
        set_lock_word(heap, object, if word & DEPTH_MASK == 0 { 0 } else { word - DEPTH_ONE });
    }
    is_held
}

impl Monitors {
    /// The objects of the inflated monitors, which are roots.
    pub(in crate::runtime) fn objects_mut(&mut self) -> impl Iterator<Item = &mut Ref> {
        self.all.iter_mut().map(|monitor| &mut monitor.object)
    }

    pub fn objects(&self) -> impl Iterator<Item = Ref> {
        self.all.iter().map(|monitor| monitor.object)
    }

    pub(super) fn object_and_owner(&self, monitor: MonitorId) -> (Ref, Option<ThreadId>) {
        (self.all[monitor].object, self.all[monitor].owner)
    }

    pub(super) fn forget_waiter(&mut self, monitor: MonitorId, thread: ThreadId) {
        let waiters = &mut self.all[monitor].waiters;
        if let Some(position) = waiters.iter().position(|&waiter| waiter == thread) {
            waiters.remove(position);
        }
    }

    /// The next hash: a count, scrambled so that tables spread it well. It has 30 bits and is never 0.
    fn next_hash(&mut self) -> u32 {
        self.hashes = self.hashes.wrapping_add(1);
        let mut hash = self.hashes.wrapping_mul(0x9e37_79b9);
        hash = (hash ^ hash >> 16).wrapping_mul(0x85eb_ca6b);
        hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
        (hash >> PAYLOAD_SHIFT).max(1)
    }

    fn inflate(&mut self, heap: &mut Heap, object: Ref) -> MonitorId {
        if let Some(monitor) = monitor_of(heap, object) {
            return monitor;
        }
        let word = lock_word(heap, object);
        let id = self.free.pop().unwrap_or_else(|| self.all.push(Monitor::default()));
        let monitor = &mut self.all[id];
        monitor.object = object;
        (monitor.hash, monitor.owner, monitor.depth) = match word & TAG_MASK {
            THIN => (0, Some(ThreadId::from_raw(word >> OWNER_SHIFT)), (word & DEPTH_MASK) / DEPTH_ONE + 1),
            _ => (word >> PAYLOAD_SHIFT, None, 0),
        };
        set_lock_word(heap, object, id.raw() << PAYLOAD_SHIFT | INFLATED);
        id
    }

    /// The identity hash of an object that is not null.
    #[inline]
    pub fn identity_hash(&mut self, heap: &mut Heap, object: Ref) -> i32 {
        let word = lock_word(heap, object);
        if word & TAG_MASK == UNLOCKED && word != 0 {
            (word >> PAYLOAD_SHIFT) as i32
        } else {
            self.make_hash(heap, object)
        }
    }

    fn make_hash(&mut self, heap: &mut Heap, object: Ref) -> i32 {
        if lock_word(heap, object) == 0 {
            let hash = self.next_hash();
            set_lock_word(heap, object, hash << PAYLOAD_SHIFT);
            return hash as i32;
        }
        let id = self.inflate(heap, object);
        if self.all[id].hash == 0 {
            self.all[id].hash = self.next_hash();
        }
        self.all[id].hash as i32
    }

    /// Locks an object that is not null, unless another thread holds it.
    #[inline]
    pub fn try_enter(&mut self, heap: &mut Heap, thread: ThreadId, object: Ref) -> bool {
        let word = lock_word(heap, object);
        if word == 0 {
            set_lock_word(heap, object, thin_word(thread));
        } else if word & !DEPTH_MASK == thin_word(thread) && word & DEPTH_MASK != DEPTH_MASK {
            set_lock_word(heap, object, word + DEPTH_ONE);
        } else {
            return self.enter_inflated(heap, thread, object);
        }
        true
    }

    fn enter_inflated(&mut self, heap: &mut Heap, thread: ThreadId, object: Ref) -> bool {
        let id = self.inflate(heap, object);
        let monitor = &mut self.all[id];
        let entered = *monitor.owner.get_or_insert(thread) == thread;
        monitor.depth += u32::from(entered);
        entered
    }

    #[cold]
    pub(super) fn queue_for(&mut self, heap: &mut Heap, thread: ThreadId, object: Ref) -> MonitorId {
        let id = self.inflate(heap, object);
        self.all[id].entrants.push_back(thread);
        id
    }

    pub(super) fn exit_inflated(
        &mut self,
        heap: &mut Heap,
        threads: &mut Threads,
        thread: ThreadId,
        object: Ref,
    ) -> Attempt<()> {
        let id = monitor_of(heap, object).filter(|&id| self.all[id].owner == Some(thread)).ok_or_else(not_owner)?;
        self.all[id].depth -= 1;
        if self.all[id].depth == 0 {
            self.release(heap, threads, id);
        }
        Ok(())
    }

    /// Frees the monitor and wakes one entrant, which competes for it afresh.
    fn release(&mut self, heap: &mut Heap, threads: &mut Threads, id: MonitorId) {
        let Monitor { object, hash, dying, .. } = self.all[id];
        if dying {
            threads.java().mark_terminated(heap, object);
            self.notify(heap, threads, object, usize::MAX);
        }
        let monitor = &mut self.all[id];
        (monitor.owner, monitor.depth, monitor.dying) = (None, 0, false);
        let entrant = monitor.entrants.pop_front();
        if monitor.entrants.is_empty() && monitor.waiters.is_empty() {
            monitor.object = Ref::NULL;
            self.free.push(id);
            set_lock_word(heap, object, hash << PAYLOAD_SHIFT);
        }
        if let Some(entrant) = entrant {
            threads.wake(heap, entrant);
        }
    }

    /// Ends a `java.lang.Thread` as if under its monitor, so that `join` cannot miss it between its test and its wait.
    pub(in crate::runtime) fn announce_death(&mut self, heap: &mut Heap, threads: &mut Threads, object: Ref) {
        let id = self.inflate(heap, object);
        self.all[id].dying = true;
        if self.all[id].owner.is_none() {
            self.release(heap, threads, id);
        }
    }

    /// The thread that holds an object's monitor.
    pub fn owner(&self, heap: &Heap, object: Ref) -> Option<ThreadId> {
        let word = lock_word(heap, object);
        match monitor_of(heap, object) {
            Some(id) => self.all[id].owner,
            None => (word & TAG_MASK == THIN).then(|| ThreadId::from_raw(word >> OWNER_SHIFT)),
        }
    }

    pub fn is_held_by(&self, heap: &Heap, thread: ThreadId, object: Ref) -> bool {
        self.owner(heap, object) == Some(thread)
    }

    pub(super) fn check_owner(&self, heap: &Heap, thread: ThreadId, object: Ref) -> Attempt<()> {
        if self.is_held_by(heap, thread, object) { Ok(()) } else { Err(not_owner()) }
    }

    /// The owner gives up the monitor, however often it holds it, and joins the waiters.
    pub(super) fn wait(
        &mut self,
        heap: &mut Heap,
        threads: &mut Threads,
        thread: ThreadId,
        object: Ref,
        deadline: Option<u64>,
    ) -> Interrupt {
        let id = self.inflate(heap, object);
        threads.begin_wait(thread, self.all[id].depth);
        self.all[id].waiters.push_back(thread);
        let blocked = threads.block(heap, thread, ThreadState::Waiting(id), deadline);
        self.release(heap, threads, id);
        blocked
    }

    /// For a thread that has entered the monitor again after its wait.
    pub(super) fn restore_depth(&mut self, heap: &mut Heap, object: Ref, depth: u32) {
        let id = self.inflate(heap, object);
        self.all[id].depth = depth;
    }

    /// Moves up to `count` waiters, the earliest first, to the entrants. A thin lock has none.
    pub(super) fn notify(&mut self, heap: &mut Heap, threads: &mut Threads, object: Ref, count: usize) {
        let Some(id) = monitor_of(heap, object) else { return };
        for _ in 0..count {
            let Some(waiter) = self.all[id].waiters.pop_front() else { return };
            self.all[id].entrants.push_back(waiter);
            threads.mark_notified(heap, waiter, id);
        }
    }
}

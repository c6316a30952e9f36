//! The threads, and the queues that they stand in.
//!
//! A runnable thread is the current one or is in the ready queue. A blocked one has a timer exactly if it has a
//! deadline. Every change of state goes through [`Threads::set_state`], which keeps the timers and Java's view in step.

use super::seeded::SeededSchedule;
use crate::heap::layout::lock::{OWNER_SHIFT, THIN};
use crate::heap::layout::{CURRENT_LOCK_WORD, CURRENT_THREAD_CELL};
use crate::heap::{Cell, Heap, Ref};
use crate::runtime::{Attempt, ClassId, Halt, Interrupt, LoaderId, MethodId, MonitorId, Resume, ThreadFields};
use crate::runtime::{ThreadId, ThreadState, ThreadStep, Upcall};
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, VecDeque};
use std::ops::Index;

/// How many threads may be alive at once. Demonstrations of virtual threads like to start 100,000.
const MAX_THREADS: u32 = 120_000;

/// A thread's turn, in steps, when others are waiting to run,
const SHARED_SLICE: u64 = 100_000;
/// and when none is.
const LONE_SLICE: u64 = 2_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Thread {
    /// The root cell of its `java.lang.Thread`.
    pub object: Cell,
    /// The root cell of `Thread.scopedValueCache`.
    pub scoped_values: Cell,
    pub state: ThreadState,
    /// The call that a new thread begins with, until the engine takes it with [`Threads::take_start`].
    start: Option<MethodId>,
    /// The stack size in bytes that the program asked for, or 0.
    pub stack_size: u64,
    pub daemon: bool,
    /// While this is above zero the thread must not allocate, load a class or be switched out.
    pub no_collection: u32,
    /// When its timer rings.
    deadline: Option<u64>,
    /// The call that is being retried has done its waiting.
    woken: bool,
    pub wait: Option<Wait>,
    permit: bool,
    /// The classes whose supertypes it is loading, outermost first.
    defining: Vec<(LoaderId, Box<str>)>,
}

/// A call of `Object.wait` that has not returned yet.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Wait {
    /// How many times the thread held the monitor that it gave up.
    pub depth: u32,
    pub notified: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Threads {
    all: IndexVec<ThreadId, Thread>,
    free: Vec<ThreadId>,
    /// How many live threads are not daemons.
    user_threads: u32,
    main_has_ended: bool,
    current: Option<ThreadId>,
    /// The runnable threads besides the current one.
    ready: VecDeque<ThreadId>,
    timers: BTreeSet<(u64, ThreadId)>,
    awaiting_classes: Vec<(ClassId, ThreadId)>,
    reference_handler: Option<ThreadId>,
    java: ThreadFields,
    schedule: Option<SeededSchedule>,
}

impl Index<ThreadId> for Threads {
    type Output = Thread;

    #[inline]
    fn index(&self, thread: ThreadId) -> &Thread {
        &self.all[thread]
    }
}

/// The lock word of an object that the thread holds once.
#[inline(always)]
pub(super) fn thin_word(thread: ThreadId) -> u32 {
    thread.raw() << OWNER_SHIFT | THIN
}

impl Threads {
    pub(in crate::runtime) fn new(java: ThreadFields) -> Threads {
        Threads { java, ..Threads::default() }
    }

    pub(super) fn java(&self) -> &ThreadFields {
        &self.java
    }

    pub fn get(&self, thread: ThreadId) -> Option<&Thread> {
        self.all.get(thread)
    }

    /// The most threads that have been alive at once.
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn live(&self) -> impl Iterator<Item = ThreadId> {
        self.all.indices().filter(|&thread| self[thread].state != ThreadState::Ended)
    }

    pub(in crate::runtime) fn current(&self) -> ThreadId {
        self.current.unwrap_or_default()
    }

    pub(in crate::runtime) fn is_last_user_thread(&self, thread: ThreadId) -> bool {
        !self[thread].daemon && self.user_threads == 1
    }

    pub fn can_run(&self, thread: ThreadId) -> bool {
        self[thread].state == ThreadState::Runnable
    }

    #[inline]
    pub fn object(&self, heap: &Heap, thread: ThreadId) -> Ref {
        heap.root(self[thread].object)
    }

    /// The bits from which `Thread.getState` is worked out.
    pub fn status(&self, heap: &Heap, thread: ThreadId) -> i32 {
        self.java.status(heap, self.object(heap, thread))
    }

    /// The thread of a `java.lang.Thread`, if it is alive.
    pub fn of_object(&self, heap: &Heap, object: Ref) -> Option<ThreadId> {
        self.java.number(heap, object).filter(|&number| number < self.len() as u32).map(ThreadId::from_raw)
    }

    /// Makes a runnable thread that has no Java object and nothing to run yet.
    pub fn attach(&mut self, heap: &mut Heap, daemon: bool) -> Attempt<ThreadId> {
        let reused = self.free.last().copied();
        let (object, scoped_values) = match reused {
            Some(id) => (self[id].object, self[id].scoped_values),
            None if self.len() >= MAX_THREADS as usize => {
                return Err(Interrupt::halt(Halt::Limit(format!("more than {MAX_THREADS} threads are alive at once"))));
            }
            None => (heap.allocate_root(Ref::NULL)?, heap.allocate_root(Ref::NULL)?),
        };
        let thread = Thread { object, scoped_values, daemon, ..Thread::default() };
        let id = match self.free.pop() {
            Some(id) => {
                self.all[id] = thread;
                id
            }
            None => self.all.push(thread),
        };
        self.user_threads += u32::from(!daemon);
        self.ready.push_back(id);
        Ok(id)
    }

    /// Ties a thread to its `java.lang.Thread`. The main thread's is tied before and again after its constructor.
    pub fn bind(&mut self, heap: &mut Heap, thread: ThreadId, object: Ref) {
        heap.set_root(self[thread].object, object);
        self.java.mark_alive(heap, object, thread);
        self.set_state(heap, thread, self[thread].state, self[thread].deadline);
    }

    /// Makes a thread for a `java.lang.Thread`, which will begin by calling `run` on it.
    pub(in crate::runtime) fn start(&mut self, heap: &mut Heap, object: Ref, run: MethodId) -> Attempt<ThreadId> {
        let (daemon, stack_size) = self.java.request(heap, object);
        let thread = self.attach(heap, daemon)?;
        self.bind(heap, thread, object);
        (self.all[thread].stack_size, self.all[thread].start) = (stack_size, Some(run));
        Ok(thread)
    }

    /// The first call of a thread that has not run yet.
    pub fn take_start(&mut self, heap: &Heap, thread: ThreadId) -> Option<Upcall> {
        let (method, arguments) = (self.all[thread].start.take()?, vec![self.object(heap, thread).into()]);
        Some(Upcall { method, arguments, keep: Vec::new(), resume: Resume::Thread(ThreadStep::Run) })
    }

    /// Notes that a thread has returned from the program's code. The main thread is the first.
    pub(in crate::runtime) fn note_return(&mut self, thread: ThreadId) {
        self.main_has_ended |= thread.index() == 0;
    }

    pub(super) fn main_has_ended(&self) -> bool {
        self.main_has_ended
    }

    /// Frees the slot of the current thread, which has nothing more to run.
    pub(in crate::runtime) fn end(&mut self, heap: &mut Heap, thread: ThreadId) {
        self.user_threads -= u32::from(!self[thread].daemon);
        heap.set_root(self[thread].object, Ref::NULL);
        heap.set_root(self[thread].scoped_values, Ref::NULL);
        self.set_state(heap, thread, ThreadState::Ended, None);
        self.free.push(thread);
    }

    /// Sends the current thread, if it can still run, to the back of the queue.
    pub(super) fn end_turn(&mut self) {
        if let Some(thread) = self.current.take().filter(|&thread| self.can_run(thread)) {
            self.ready.push_back(thread);
        }
    }

    /// `None` for the default schedule.
    #[inline]
    pub fn schedule(&self) -> Option<SeededSchedule> {
        self.schedule
    }

    pub fn seed_schedule(&mut self, seed: u32) {
        self.schedule = Some(SeededSchedule { seed, first_threads: self.alive() });
    }

    fn alive(&self) -> usize {
        self.all.len() - self.free.len()
    }

    /// Makes the first of the queue, or the seed's choice, the current thread, and tells emitted code which that is.
    pub(super) fn begin_turn(&mut self, heap: &mut Heap, cost: u64) -> Option<ThreadId> {
        if let Some(schedule) = self.schedule.filter(|_| !self.ready.is_empty()) {
            self.ready.swap(0, schedule.next_thread(cost, self.ready.len()));
        }
        let thread = self.ready.pop_front()?;
        self.current = Some(thread);
        heap.set(CURRENT_LOCK_WORD.0, thin_word(thread));
        heap.set(CURRENT_THREAD_CELL.0, self[thread].object.0);
        Some(thread)
    }

    /// The length in steps of a turn that begins now. A timer shortens it, but not so far that it is useless.
    pub(super) fn turn_length(&self, now: u64, cost: u64) -> u64 {
        if let Some(schedule) = self.schedule.filter(|it| self.alive() > it.first_threads || !self.ready.is_empty()) {
            return schedule.turn_length(cost);
        }
        let slice = if self.ready.is_empty() { LONE_SLICE } else { SHARED_SLICE };
        match self.timers.first() {
            Some((deadline, _)) => slice.min(deadline.saturating_sub(now).max(SHARED_SLICE / 10)),
            None => slice,
        }
    }

    /// Each deadline and its thread, the earliest first.
    pub(super) fn timers(&self) -> &BTreeSet<(u64, ThreadId)> {
        &self.timers
    }

    fn set_state(&mut self, heap: &mut Heap, thread: ThreadId, state: ThreadState, deadline: Option<u64>) {
        if let Some(old) = std::mem::replace(&mut self.all[thread].deadline, deadline) {
            self.timers.remove(&(old, thread));
        }
        self.timers.extend(deadline.map(|deadline| (deadline, thread)));
        self.all[thread].state = state;
        let object = self.object(heap, thread);
        if !object.is_null() && self.of_object(heap, object).is_some() {
            self.java.publish(heap, object, state, deadline.is_some());
        }
    }

    /// Sets the current thread aside until something wakes it, or until the deadline.
    pub(in crate::runtime) fn block(
        &mut self,
        heap: &mut Heap,
        thread: ThreadId,
        state: ThreadState,
        deadline: Option<u64>,
    ) -> Interrupt {
        self.set_state(heap, thread, state, deadline);
        Interrupt::Block
    }

    /// Has the call that is about to block find, when it is retried, that it has already waited.
    pub(super) fn set_woken(&mut self, thread: ThreadId) {
        self.all[thread].woken = true;
    }

    pub(super) fn take_woken(&mut self, thread: ThreadId) -> bool {
        std::mem::take(&mut self.all[thread].woken)
    }

    pub(super) fn wake(&mut self, heap: &mut Heap, thread: ThreadId) {
        self.set_state(heap, thread, ThreadState::Runnable, None);
        if self.current != Some(thread) {
            self.ready.push_back(thread);
        }
    }

    /// Clears a pending interrupt, and throws for it.
    pub(super) fn check_interrupt(&self, heap: &mut Heap, thread: ThreadId, message: Option<&str>) -> Attempt<()> {
        let object = self.object(heap, thread);
        if !self.java.is_interrupted(heap, object) {
            return Ok(());
        }
        self.java.clear_interrupt(heap, object);
        Err(Interrupt::throw_caused("java/lang/InterruptedException", message.map(str::to_owned), Ref::NULL))
    }

    /// Whether a call of `park` can return at once. Either way, the permit is used up.
    pub(super) fn skips_parking(&mut self, heap: &Heap, thread: ThreadId) -> bool {
        let had_permit = std::mem::take(&mut self.all[thread].permit);
        self.take_woken(thread) || had_permit || self.java.is_interrupted(heap, self.object(heap, thread))
    }

    pub fn unpark(&mut self, heap: &mut Heap, thread: ThreadId) {
        self.all[thread].permit = true;
        if self[thread].state == ThreadState::Parked {
            self.wake(heap, thread);
        }
    }

    /// Notes that a thread gives up, in `Object.wait`, a monitor that it held this many times.
    pub(super) fn begin_wait(&mut self, thread: ThreadId, depth: u32) {
        self.all[thread].wait = Some(Wait { depth, notified: false });
    }

    /// A notified thread no longer waits for its timer, only for the monitor.
    pub(super) fn mark_notified(&mut self, heap: &mut Heap, thread: ThreadId, monitor: MonitorId) {
        if let Some(wait) = &mut self.all[thread].wait {
            wait.notified = true;
        }
        self.set_state(heap, thread, ThreadState::Entering(monitor), None);
    }

    pub(super) fn end_wait(&mut self, thread: ThreadId) {
        self.all[thread].wait = None;
    }

    pub(in crate::runtime) fn await_class(&mut self, heap: &mut Heap, thread: ThreadId, class: ClassId) -> Interrupt {
        self.awaiting_classes.push((class, thread));
        self.block(heap, thread, ThreadState::AwaitingClass(class), None)
    }

    pub(in crate::runtime) fn wake_awaiting(&mut self, heap: &mut Heap, class: ClassId) {
        let woken: Vec<_> = self.awaiting_classes.extract_if(.., |(awaited, _)| *awaited == class).collect();
        for (_, thread) in woken {
            self.wake(heap, thread);
        }
    }

    /// `Reference.waitForReferencePendingList`.
    pub fn await_references(&mut self, heap: &mut Heap, thread: ThreadId) -> Attempt<()> {
        if heap.has_pending_references() {
            return Ok(());
        }
        self.reference_handler = Some(thread);
        Err(self.block(heap, thread, ThreadState::AwaitingReferences, None))
    }

    pub(in crate::runtime) fn wake_reference_handler(&mut self, heap: &mut Heap) {
        let handler = self.reference_handler;
        if let Some(handler) = handler.filter(|&it| self[it].state == ThreadState::AwaitingReferences) {
            self.wake(heap, handler);
        }
    }

    /// Calls nest, and each is undone by one of [`Threads::enable_collection`].
    pub fn disable_collection(&mut self, thread: ThreadId) {
        self.all[thread].no_collection += 1;
    }

    pub fn enable_collection(&mut self, thread: ThreadId) {
        self.all[thread].no_collection -= 1;
    }

    /// Notes that a thread asks a loader for a supertype of this class, so that a cycle can be noticed.
    pub(in crate::runtime) fn begin_defining(&mut self, thread: ThreadId, loader: LoaderId, name: &str) {
        self.all[thread].defining.push((loader, name.into()));
    }

    pub(in crate::runtime) fn end_defining(&mut self, thread: ThreadId) {
        self.all[thread].defining.pop();
    }

    pub(in crate::runtime) fn is_defining(&self, thread: ThreadId, loader: LoaderId, name: &str) -> bool {
        self[thread].defining.iter().any(|(by, defined)| *by == loader && **defined == *name)
    }
}

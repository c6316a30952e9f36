//! What a thread dump would say: each thread's name, what it waits for, and who holds each lock.

use crate::heap::Ref;
use crate::runtime::{Runtime, ThreadId, ThreadState};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// What the locks of `java.util.concurrent` are made of. It has a field for the thread that owns it.
const SYNCHRONIZER: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

/// An object's monitor, or something of `java.util.concurrent` that threads park on.
#[derive(Default)]
pub struct Lock {
    pub object: Ref,
    pub is_monitor: bool,
    pub owner: Option<ThreadId>,
    /// The threads that wait to acquire it,
    pub blocked: Vec<ThreadId>,
    /// and those that wait to be notified.
    pub waiting: Vec<ThreadId>,
}

impl Runtime {
    pub fn thread_name(&self, thread: ThreadId) -> String {
        let name = self.threads.java().name(&self.heap, self.threads.object(&self.heap, thread));
        name.map_or_else(|| "main".to_owned(), |name| self.string(name))
    }

    /// `Thread.threadId()`. Unlike a [`ThreadId`], it is never given to a later thread.
    pub fn java_thread_id(&self, thread: ThreadId) -> u64 {
        self.threads
            .object(&self.heap, thread)
            .non_null()
            .map_or(0, |object| self.get_named(object, "tid").long() as u64)
    }

    /// A thread's name for a sentence, with its id if the name alone might mean another.
    fn quoted_name(&self, thread: ThreadId) -> String {
        /// With more threads than this, every name gets its id, which is quicker than comparing them.
        const MOST_COMPARED: usize = 500;
        let name = self.thread_name(thread);
        let others = self.threads.live().filter(|&other| other != thread);
        let is_unclear =
            others.enumerate().any(|(seen, other)| seen == MOST_COMPARED || self.thread_name(other) == name);
        match (name.is_empty(), is_unclear) {
            (true, _) => format!("#{}", self.java_thread_id(thread)),
            (false, true) => format!("\"{name}\" #{}", self.java_thread_id(thread)),
            (false, false) => format!("\"{name}\""),
        }
    }

    pub fn is_virtual_thread(&self, object: Ref) -> bool {
        &*self.classes[self.heap.class_of(object)].name == "java/lang/ThreadBuilders$BoundVirtualThread"
    }

    /// Whether the class library started the thread for its own housekeeping.
    pub fn is_system_thread(&self, thread: ThreadId) -> bool {
        self.threads[thread].daemon && {
            let object = self.threads.object(&self.heap, thread);
            let class = &*self.classes[self.heap.class_of(object)].name;
            class.starts_with("java/lang/ref/")
                || (class == "jdk/internal/misc/InnocuousThread" && self.thread_name(thread).contains("Cleaner"))
        }
    }

    /// What a blocked thread is waiting for, in words.
    pub fn obstacle(&self, thread: ThreadId) -> String {
        let held_by = |owner: Option<ThreadId>| {
            owner.map_or_else(String::new, |owner| format!(", which {} holds", self.quoted_name(owner)))
        };
        let kind = |object| match self.heap.class_of(object) {
            class if class == self.known.class => {
                format!("{}.class", self.classes.class_name(self.class_of_mirror(object)))
            }
            class => format!("a {}", self.classes.class_name(class)),
        };
        match self.threads[thread].state {
            ThreadState::Entering(monitor) => {
                let (object, owner) = self.monitors.object_and_owner(monitor);
                format!("waits to lock {}{}", kind(object), held_by(owner))
            }
            ThreadState::Waiting(monitor) => {
                let (object, _) = self.monitors.object_and_owner(monitor);
                match self
                    .is_instance(object, self.known.thread)
                    .then(|| self.threads.of_object(&self.heap, object))
                    .flatten()
                {
                    Some(other) => format!("waits for {} to end", self.quoted_name(other)),
                    None => format!("waits to be notified on {}", kind(object)),
                }
            }
            ThreadState::Parked => match self.named_ref(self.threads.object(&self.heap, thread), "parkBlocker") {
                Some(blocker) => {
                    format!("is parked on {}{}", kind(blocker), held_by(self.synchronizer_owner(blocker)))
                }
                None => "is parked".to_owned(),
            },
            ThreadState::AwaitingClass(class) => {
                let by =
                    self.classes.initializing_thread(class).map(|other| self.quoted_name(other)).unwrap_or_default();
                format!("waits for {by} to finish initialising {}", self.classes.class_name(class))
            }
            ThreadState::Sleeping => "sleeps".to_owned(),
            ThreadState::AwaitingReferences => "waits for the collector".to_owned(),
            ThreadState::Runnable => "can run".to_owned(),
            ThreadState::Ended => "has ended".to_owned(),
        }
    }

    /// The object that a thread waits to lock, waits on or is parked on, and the thread that holds it.
    pub fn awaited_lock(&self, thread: ThreadId) -> Option<(Ref, Option<ThreadId>)> {
        match self.threads[thread].state {
            ThreadState::Entering(monitor) | ThreadState::Waiting(monitor) => {
                Some(self.monitors.object_and_owner(monitor))
            }
            ThreadState::Parked => {
                let blocker = self.named_ref(self.threads.object(&self.heap, thread), "parkBlocker")?;
                Some((blocker, self.synchronizer_owner(blocker)))
            }
            _ => None,
        }
    }

    fn synchronizer_owner(&self, synchronizer: Ref) -> Option<ThreadId> {
        self.threads.of_object(&self.heap, self.named_ref(synchronizer, "exclusiveOwnerThread")?)
    }

    /// The threads that are on a cycle, each waiting for a lock that the next holds.
    pub fn deadlocked_threads(&self, with_synchronizers: bool) -> Vec<ThreadId> {
        let holder = |thread: ThreadId| match self.threads[thread].state {
            ThreadState::Entering(_) => self.awaited_lock(thread)?.1,
            ThreadState::Parked if with_synchronizers => self.awaited_lock(thread)?.1,
            _ => None,
        };
        let (mut seen, mut deadlocked) = (BTreeSet::new(), Vec::new());
        for first in self.threads.live() {
            let chain = std::iter::successors(Some(first), |&thread| holder(thread));
            let path: Vec<_> = chain.take_while(|&thread| seen.insert(thread)).collect();
            let next = path.last().and_then(|&last| holder(last));
            deadlocked.extend(path.into_iter().skip_while(|&thread| Some(thread) != next));
        }
        deadlocked
    }

    pub(super) fn deadlock_report(&self) -> String {
        /// More threads than this would bury the cause.
        const SHOWN: usize = 20;
        let mut stuck: Vec<_> = self.threads.live().filter(|&thread| !self.is_system_thread(thread)).collect();
        if stuck.len() > SHOWN {
            stuck.sort_by_key(|&thread| self.threads[thread].daemon);
        }
        let mut report = "deadlock: no thread can ever run again".to_owned();
        for &thread in stuck.iter().take(SHOWN) {
            let _ = write!(report, "\n  {} {}", self.quoted_name(thread), self.obstacle(thread));
        }
        if stuck.len() > SHOWN {
            let _ = write!(report, "\n  and {} more threads", stuck.len() - SHOWN);
        }
        let is_worker = |&thread: &ThreadId| {
            let holder = self.threads.java().holder(&self.heap, self.threads.object(&self.heap, thread));
            let task = self.named_ref(holder, "task").map(|task| &*self.classes[self.heap.class_of(task)].name);
            !self.threads[thread].daemon && task == Some("java/util/concurrent/ThreadPoolExecutor$Worker")
        };
        if self.threads.main_has_ended() && stuck.iter().any(is_worker) {
            report +=
                "\nmain has ended, but an executor's threads keep the program alive until its shutdown() or close()";
        }
        report
    }

    /// The locks that are held or awaited. A thin lock is recorded only in its object, so this looks through the heap.
    pub fn locks(&self) -> Vec<Lock> {
        let mut locks = BTreeMap::new();
        let mut note = |object: Ref, is_monitor: bool, change: &dyn Fn(&mut Lock)| {
            change(locks.entry((object.0, is_monitor)).or_insert(Lock { object, is_monitor, ..Lock::default() }));
        };
        let synchronizer = self.classes.ids().find(|&class| &*self.classes[class].name == SYNCHRONIZER);
        for object in self.heap.objects() {
            if let Some(owner) = self.monitors.owner(&self.heap, object) {
                note(object, true, &|lock| lock.owner = Some(owner));
            }
            if synchronizer.is_some_and(|class| self.is_instance(object, class))
                && let Some(owner) = self.synchronizer_owner(object)
            {
                note(object, false, &|lock| lock.owner = Some(owner));
            }
        }
        for thread in self.threads.live() {
            let object_of = |monitor| self.monitors.object_and_owner(monitor).0;
            match self.threads[thread].state {
                ThreadState::Entering(monitor) => note(object_of(monitor), true, &|lock| lock.blocked.push(thread)),
                ThreadState::Waiting(monitor) => note(object_of(monitor), true, &|lock| lock.waiting.push(thread)),
                ThreadState::Parked
                    if let Some(blocker) = self.named_ref(self.threads.object(&self.heap, thread), "parkBlocker") =>
                {
                    if synchronizer.is_some_and(|class| self.is_instance(blocker, class)) {
                        note(blocker, false, &|lock| lock.blocked.push(thread));
                    } else {
                        note(blocker, false, &|lock| lock.waiting.push(thread));
                    }
                }
                _ => {}
            }
        }
        locks.into_values().collect()
    }

    /// What a lock's object is called: `Counter.class` for a class's own, or else its class and address.
    pub fn lock_name(&self, object: Ref) -> String {
        match self.heap.class_of(object) {
            class if class == self.known.class => {
                format!("{}.class", self.classes.class_name(self.class_of_mirror(object)))
            }
            class => format!("{}@{:x}", self.classes.class_name(class), object.0),
        }
    }
}

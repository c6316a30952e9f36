//! Running the collector, and the token under which it cannot be needed.

use super::{Runtime, ThreadId};
use crate::events::{CollectionCause, CollectionEvent, EventBody};
use crate::heap::{Collected, Collection, Ref};
use std::ops::Deref;

/// Proof that collection is disabled on a thread, as it is while frames are half rebuilt.
///
/// It lends out only `&Runtime`, and everything that allocates or loads a class takes `&mut Runtime`. So the mistake
/// of RVM-613 does not compile under it.
pub struct NoCollection<'a> {
    runtime: &'a mut Runtime,
    thread: ThreadId,
}

impl Deref for NoCollection<'_> {
    type Target = Runtime;

    fn deref(&self) -> &Runtime {
        self.runtime
    }
}

impl Drop for NoCollection<'_> {
    fn drop(&mut self) {
        self.runtime.threads.enable_collection(self.thread);
    }
}

impl Runtime {
    pub fn disable_collection(&mut self, thread: ThreadId) -> NoCollection<'_> {
        self.threads.disable_collection(thread);
        NoCollection { runtime: self, thread }
    }

    /// Collects. `stacks` are the references in every stack, which are updated in place.
    pub fn collect(&mut self, why: Collection, stacks: &mut [Ref]) -> Collected {
        let mut roots = stacks.to_vec();
        roots.extend(self.monitors.objects_mut().map(|object| *object));
        let major = self.heap.next_is_major(why);
        let collected = self.interned.sweep(major, |weak| self.heap.collect(why, &mut roots, weak));
        for (root, moved) in stacks.iter_mut().chain(self.monitors.objects_mut()).zip(roots) {
            *root = moved;
        }
        // Under stress there is a collection for each allocation, and their events would bury all others.
        if !self.heap.is_stressed() {
            self.record(|_| EventBody::Collection(describe(why, collected)));
        }
        if self.heap.has_pending_references() {
            self.threads.wake_reference_handler(&mut self.heap);
        }
        collected
    }
}

fn describe(why: Collection, collected: Collected) -> CollectionEvent {
    CollectionEvent {
        major: collected.major,
        bytes_before: collected.used_before.into(),
        bytes_after: collected.used_after.into(),
        requested: why == Collection::Full,
        cause: match why {
            Collection::Routine if collected.major => CollectionCause::OldGrown,
            Collection::Routine => CollectionCause::YoungFull,
            Collection::Full => CollectionCause::Requested,
            Collection::LastResort => CollectionCause::HeapFull,
        },
        young_before: collected.young_before.into(),
        major_at: collected.major_at.into(),
    }
}

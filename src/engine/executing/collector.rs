//! The engine's side of a collection: when one is due, which code it frees, and what it costs.

use crate::engine::code::{Code, ProgramPoint};
use crate::engine::threads::meter::BYTES_PER_STEP;
use crate::engine::threads::{Next, ReferenceMaps, Threads};
use crate::frames::Pc;
use crate::heap::{Collection, Heap, Ref};
use crate::runtime::{Runtime, ThreadId};
use serde::{Deserialize, Serialize};

/// A collection walks this many frames at no charge.
const ORDINARY_FRAMES: u32 = 4096;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Collector {
    /// `System.gc()` has been called.
    full_wanted: bool,
    /// The step and the address of the last allocation that failed.
    last_failure: Option<(u64, Pc)>,
    #[serde(skip)]
    maps: ReferenceMaps,
    #[serde(skip)]
    pub watch: Option<Watch>,
    /// The watch that has halted this run,
    #[serde(skip)]
    pub halted_by: Option<Watch>,
    /// and the threads whose stacks its collection looked at, if it ran.
    #[serde(skip)]
    pub scanned: Option<Vec<ThreadId>>,
}

/// An order to halt a copy of a run at a collection, so that its heap can be looked into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Watch {
    /// The collection is the first to begin once there are so many events.
    pub events: usize,
    /// Whether to halt after it, with a record of its moves, or before it.
    pub after: bool,
}

impl Collector {
    pub(super) fn want_full(&mut self) {
        self.full_wanted = true;
    }

    /// The collection that is due, if one is.
    #[inline]
    pub(super) fn due(&self, heap: &Heap) -> Option<Collection> {
        if self.full_wanted { Some(Collection::Full) } else { heap.wants_collection().then_some(Collection::Routine) }
    }

    pub(super) fn note_failure(&mut self, step: u64, pc: Pc) {
        self.last_failure = Some((step, pc));
    }

    pub(super) fn has_failed_at(&self, step: u64, pc: Pc) -> bool {
        self.last_failure == Some((step, pc))
    }

    /// Collects, and returns the steps to charge. `next` is what the running thread goes on with.
    pub(super) fn collect(
        &mut self,
        why: Collection,
        next: &mut Next,
        runtime: &mut Runtime,
        code: &mut Code,
        threads: &mut Threads,
    ) -> u32 {
        self.full_wanted &= !matches!(why, Collection::Full);
        let major = runtime.heap.next_is_major(why);
        if code.compiled.wants_sweep(major) {
            sweep_code(code, threads, &mut runtime.heap);
        }
        let stacks = threads.find_roots(runtime, code, &mut self.maps, major);
        if self.halted_by.is_some() {
            runtime.heap.record_moves(major);
            self.scanned = Some(stacks.threads().collect());
        }
        let mut map_roots = |visit: &mut dyn FnMut(Ref) -> Ref| {
            threads.map_roots(&stacks, visit);
            next.map_roots(visit);
        };
        // The roots are copied out, updated by the collection, and copied back in the same order.
        let mut roots = Vec::new();
        map_roots(&mut |root| *roots.push_mut(root));
        let collected = runtime.collect(why, &mut roots);
        let mut moved = roots.into_iter();
        map_roots(&mut |root| moved.next().unwrap_or(root));

        // A bytecode has one price however much it allocates. The rest is paid here, or a step limit would limit
        // nothing.
        let copied = if major && !runtime.heap.is_stressed() { collected.used_after } else { 0 };
        let walked = if runtime.heap.is_stressed() { 0 } else { stacks.frames.saturating_sub(ORDINARY_FRAMES) };
        threads.note_collection(stacks);
        let steps = collected.allocated / runtime.prices.interpreted().allocated_bytes_per_step
            + copied / (BYTES_PER_STEP / 8)
            + 8 * walked;
        runtime.heap.statistics().generation(!major).steps += u64::from(steps);
        steps
    }
}

/// Frees the discarded code that no thread is running any more.
fn sweep_code(code: &mut Code, threads: &Threads, heap: &mut Heap) {
    let points = threads.ids().filter_map(|thread| threads.walk(code, thread)).flatten();
    let with_frames = points.filter_map(|point| match point {
        ProgramPoint::Compiled { code, .. } => Some(code),
        _ => None,
    });
    let with_frames = with_frames.collect();
    for freed in code.compiled.sweep(&with_frames, heap) {
        code.emitted.forget(freed);
    }
}

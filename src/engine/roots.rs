//! The references on the stacks, which the collector has to know exactly, because it moves what they refer to.

use super::code::Place;
use super::interpreter::Decoded;
use super::native::BYTES_PER_STEP;
use super::run::Next;
use super::walk::Walk;
use super::{Engine, Machine};
use crate::classfile::Kind;
use crate::frames::{Addr, Pc, Slot, Stack, Words};
use crate::heap::{Collection, Heap, Ref};
use crate::runtime::{Attempt, Runtime, ThreadId};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A collection walks this many frames at no charge.
const ORDINARY_FRAMES: u32 = 4096;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Collector {
    /// `System.gc()` has been called.
    pub full_wanted: bool,
    /// The step and the place of the last allocation that failed.
    last_failure: Option<(u64, Pc)>,
    /// The reference slots at each interpreted place that a collection has met, and whether it was calling.
    #[serde(skip)]
    maps: FxHashMap<(Pc, bool), Vec<Slot>>,
}

fn reference_slots(runtime: &Runtime, decoded: &Decoded, pc: Pc, calling: bool) -> Vec<Slot> {
    let point = decoded.point(pc);
    let kinds = decoded.kinds(runtime, point);
    // Arguments are the callee's now. On SPARC they are its locals, and it may have stored anything in them.
    let depth = if calling { point.depth_beneath() } else { point.depth };
    let locals = (0..).zip(&kinds.locals).filter(|(_, kind)| kind.is_reference());
    let operands = (0..depth).zip(&kinds.stack).filter(|(_, kind)| kind.is_reference());
    locals
        .map(|(index, _)| decoded.layout.local(index, Kind::Reference))
        .chain(operands.map(|(depth, _)| decoded.layout.operand_word(depth)))
        .collect()
}

impl Engine {
    fn find_roots(&self, runtime: &Runtime, walk: &mut Walk, maps: &mut FxHashMap<(Pc, bool), Vec<Slot>>) -> Vec<Addr> {
        let mut roots = Vec::new();
        while let Some(place) = walk.next() {
            match place {
                Place::Interpreted { decoded, pc, calling } => {
                    let slots =
                        maps.entry((pc, calling)).or_insert_with(|| reference_slots(runtime, decoded, pc, calling));
                    roots.extend(
                        slots.iter().map(|&slot| self.convention().slot_address(walk.stack, &walk.frame, slot)),
                    );
                    roots.extend(walk.held_monitors(&decoded.layout));
                }
                Place::Compiled { installed, at, .. } => {
                    let compilation = &installed.compilation;
                    let safepoint = installed.safepoint(at).expect("compiled code waits only at safepoints");
                    let live = compilation.graph.safepoints[safepoint].live.iter();
                    let references = live.filter(|&&value| compilation.graph.kind(value) == Kind::Reference);
                    let locations = references.filter_map(|&value| compilation.locations[value]);
                    roots.extend(locations.map(|location| walk.frame.location(&installed.layout, location)));
                }
                Place::Entry => {}
            }
        }
        roots
    }

    /// Frees the discarded code that no thread is running any more.
    fn sweep_code(&mut self, heap: &mut Heap) {
        let places = self.threads.indices().filter_map(|thread| self.walk(thread)).flatten();
        let with_frames = places.filter_map(|place| match place {
            Place::Compiled { code, .. } => Some(code),
            _ => None,
        });
        for code in self.code.sweep(&with_frames.collect(), heap) {
            self.emitted.forget(code);
        }
    }

    pub(super) fn stack_mut(&mut self, thread: ThreadId) -> Option<&mut Stack> {
        if thread == self.thread { Some(&mut self.stack) } else { self.threads[thread].stack.as_mut() }
    }

    /// Replaces each reference that the threads hold by what `visit` answers, always in the same order.
    fn map_roots(&mut self, words: &[(ThreadId, Vec<Addr>)], next: &mut Next, visit: &mut dyn FnMut(Ref) -> Ref) {
        for (thread, addresses) in words {
            let Some(stack) = self.stack_mut(*thread) else { continue };
            for &at in addresses {
                stack.set(at, visit(Ref(stack.get(at) as u32)).0.into());
            }
        }
        self.threads.iter_mut().for_each(|work| work.map_roots(visit));
        next.map_roots(visit);
    }
}

impl Machine<'_> {
    #[inline]
    pub(super) fn collection_is_due(&self) -> bool {
        self.runtime.heap.wants_collection() || self.engine.collector.full_wanted
    }

    /// `next` is what the running thread goes on with, and may hold references too.
    #[inline]
    pub(super) fn collect_if_due(&mut self, next: &mut Next) -> Attempt<()> {
        if !self.collection_is_due() {
            return Ok(());
        }
        let full = std::mem::take(&mut self.engine.collector.full_wanted);
        self.collect(if full { Collection::Full } else { Collection::Routine }, next)
    }

    /// Collects all that it can after an allocation has failed. The answer is false if it has just done so in vain.
    pub(super) fn make_room(&mut self, next: &mut Next) -> Attempt<bool> {
        if self.has_just_made_room() {
            return Ok(false);
        }
        self.collect(Collection::LastResort, next)?;
        self.engine.collector.last_failure = Some((self.runtime.steps, self.engine.stack.pc()));
        Ok(true)
    }

    pub(super) fn has_just_made_room(&self) -> bool {
        self.engine.collector.last_failure == Some((self.runtime.steps, self.engine.stack.pc()))
    }

    #[cold]
    fn collect(&mut self, why: Collection, next: &mut Next) -> Attempt<()> {
        if self.collection_is_disabled() {
            return Err(self.break_no_gc_rule());
        }
        let (engine, runtime) = (&mut *self.engine, &mut *self.runtime);
        let mut maps = std::mem::take(&mut engine.collector.maps);
        let major = runtime.heap.next_is_major(why);
        if engine.code.wants_sweep(major) {
            engine.sweep_code(&mut runtime.heap);
        }
        // A thread that has not run since the last collection can hold only old objects.
        let threads = engine.threads.iter_enumerated().filter(|(_, work)| major || !work.is_idle);
        let walks = threads.filter_map(|(thread, _)| Some((thread, engine.walk(thread)?)));
        let (mut words, mut frames) = (Vec::new(), 0);
        for (thread, mut walk) in walks {
            words.push((thread, engine.find_roots(runtime, &mut walk, &mut maps)));
            frames += walk.frame.depth;
        }
        engine.collector.maps = maps;

        let mut roots = Vec::new();
        engine.map_roots(&words, next, &mut |root| *roots.push_mut(root));
        let collected = runtime.collect(why, &mut roots);
        let mut moved = roots.into_iter();
        engine.map_roots(&words, next, &mut |root| moved.next().unwrap_or(root));
        words.iter().for_each(|&(thread, _)| engine.threads[thread].is_idle = thread != engine.thread);
        // A bytecode has one price however much it allocates. The rest is paid here, or a step limit would limit nothing.
        let copied = if major && !runtime.heap.is_stressed() { collected.used_after } else { 0 };
        let walked = if runtime.heap.is_stressed() { 0 } else { frames.saturating_sub(ORDINARY_FRAMES) };
        self.charge(collected.allocated / BYTES_PER_STEP + copied / (BYTES_PER_STEP / 8) + 8 * walked);
        Ok(())
    }
}

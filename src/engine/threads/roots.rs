//! The references on the stacks, which the collector has to know exactly, because it moves what they refer to.

use super::walk::Walk;
use super::{Next, Suspended, Threads};
use crate::classfile::Kind;
use crate::engine::code::interpreted::Decoded;
use crate::engine::code::{Code, ProgramPoint};
use crate::frames::{Addr, Pc, Slot, Words};
use crate::heap::Ref;
use crate::runtime::{Runtime, ThreadId};
use rustc_hash::FxHashMap;

/// The reference slots at each interpreted point that a collection has met, and whether it was calling. Compiled code
/// has such maps from the start, in its safepoints.
#[derive(Clone, Default)]
pub struct ReferenceMaps(FxHashMap<(Pc, bool), Vec<Slot>>);

/// The words that hold references, in the stacks that a collection looks at.
pub struct StackRoots {
    words: Vec<(ThreadId, Vec<Addr>)>,
    /// How many frames were walked to find them.
    pub frames: u32,
}

impl StackRoots {
    pub fn threads(&self) -> impl Iterator<Item = ThreadId> {
        self.words.iter().map(|&(thread, _)| thread)
    }
}

fn map_held(next: &mut Next, upcalls: &mut [Suspended], visit: &mut dyn FnMut(Ref) -> Ref) {
    next.map_roots(visit);
    for suspended in upcalls {
        for kept in &mut suspended.keep {
            *kept = visit(*kept);
        }
        suspended.retry.map_roots(visit);
    }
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

impl ReferenceMaps {
    /// Adds the words that hold references in the frame that a walk has reached, if that is interpreted.
    #[inline]
    pub fn add_interpreted(&mut self, runtime: &Runtime, walk: &Walk, point: ProgramPoint, roots: &mut Vec<Addr>) {
        let ProgramPoint::Interpreted { decoded, pc, calling } = point else { return };
        let slots = self.0.entry((pc, calling)).or_insert_with(|| reference_slots(runtime, decoded, pc, calling));
        roots.extend(slots.iter().map(|&slot| walk.convention.slot_address(walk.stack, &walk.frame, slot)));
        roots.extend(walk.held_monitors(&decoded.layout));
    }
}

fn roots_of(runtime: &Runtime, walk: &mut Walk, maps: &mut ReferenceMaps) -> Vec<Addr> {
    let mut roots = Vec::new();
    while let Some(point) = walk.next() {
        match point {
            ProgramPoint::Interpreted { .. } => maps.add_interpreted(runtime, walk, point, &mut roots),
            ProgramPoint::Compiled { installed, at, .. } => {
                let compilation = &installed.compilation;
                let safepoint = installed.safepoint(at).expect("compiled code waits only at safepoints");
                let live = compilation.graph.safepoints[safepoint].live.iter();
                let references = live.filter(|&&value| compilation.graph.kind(value) == Kind::Reference);
                let locations = references.filter_map(|&value| compilation.locations[value]);
                roots.extend(locations.map(|location| walk.frame.location(&installed.layout, location)));
            }
            ProgramPoint::Entry => {}
        }
    }
    roots
}

impl Threads {
    /// A thread that has not run since the last collection can hold only old objects, so a minor one passes it by.
    pub fn find_roots(&self, runtime: &Runtime, code: &Code, maps: &mut ReferenceMaps, major: bool) -> StackRoots {
        let mut roots = StackRoots { words: Vec::new(), frames: 0 };
        for thread in self.ids().filter(|&thread| major || !self.all[thread].is_idle) {
            if let Some(mut walk) = self.walk(code, thread) {
                roots.words.push((thread, roots_of(runtime, &mut walk, maps)));
                roots.frames += walk.frame.depth;
            }
        }
        roots
    }

    /// Replaces each reference that the threads hold by what `visit` returns, always in the same order.
    pub fn map_roots(&mut self, roots: &StackRoots, visit: &mut dyn FnMut(Ref) -> Ref) {
        for (thread, addresses) in &roots.words {
            let Some(stack) = self.stack_of_mut(*thread) else { continue };
            for &at in addresses {
                stack.set(at, visit(Ref(stack.get(at) as u32)).0.into());
            }
        }
        for work in &mut self.all {
            map_held(&mut work.next, &mut work.upcalls, visit);
        }
    }

    /// The references that a thread holds outside its stack, once the run has paused.
    pub fn held_for(&self, thread: ThreadId) -> Vec<Ref> {
        let mut held = Vec::new();
        if let Some(work) = self.all.get(thread) {
            map_held(&mut work.next.clone(), &mut work.upcalls.clone(), &mut |object| *held.push_mut(object));
        }
        held
    }

    /// Whether the operation at which a paused thread's youngest frame stands has yet to begin.
    pub fn is_before_operation(&self, thread: ThreadId) -> bool {
        self.all.get(thread).is_some_and(|work| matches!(work.next, Next::Run))
    }

    /// A collection has dealt with these roots.
    pub fn note_collection(&mut self, roots: StackRoots) {
        for (thread, _) in roots.words {
            self.all[thread].is_idle = thread != self.running;
        }
    }
}

//! The roots: the references outside the heap, from which the collector starts.

use super::{HeapView, Held, Referent, TypeName};
use crate::classfile::{FieldType, Kind};
use crate::engine::{MappedWord, ReferenceMaps, StackRoot};
use crate::events::PictureFrame;
use crate::heap::{Cell, Ref};
use crate::runtime::{FieldId, ThreadId};
use crate::vm::ThreadName;
use serde::Serialize;

/// A deep stack is listed by its two ends.
const YOUNGEST_LISTED: u32 = 20;
const OLDEST_LISTED: u32 = 4;
const MOST_THREADS: usize = 24;
const MOST_STATICS: usize = 100;

#[derive(Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FrameWord {
    /// A register's name, or else the word's address. A removed object has none.
    pub place: String,
    pub register: bool,
    pub label: String,
    pub variable: Option<String>,
    /// Whether the frame's map says that it holds a reference.
    pub reference: bool,
    pub holds: Held,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FrameRoots {
    /// The youngest frame's is 0.
    pub depth: u32,
    pub frame: PictureFrame,
    pub at_safepoint: bool,
    /// The references other than null of an interpreted frame. For a compiled one, all that its map lists.
    pub words: Vec<FrameWord>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ThreadRoots {
    pub name: ThreadName,
    pub system: bool,
    /// Whether the collection that this view is of passed its stack by.
    pub skipped: bool,
    /// The youngest first. There is a gap in their depths if the stack is deep.
    pub frames: Vec<FrameRoots>,
    /// How many words of all its frames refer to an object.
    pub references: usize,
    /// What the VM holds for it, such as a result or an exception that is on its way to a frame.
    pub held: Vec<Referent>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StaticRoot {
    pub class: TypeName,
    pub field: String,
    pub object: Referent,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Roots {
    pub threads: Vec<ThreadRoots>,
    pub more_threads: usize,
    /// Those of the program's classes that are not null.
    pub statics: Vec<StaticRoot>,
    pub more_statics: usize,
    /// How many other roots refer to an object, and of how many the collection copied that.
    pub others: usize,
    pub others_copied: usize,
}

impl HeapView<'_> {
    /// The running thread first.
    pub(super) fn threads(self) -> impl Iterator<Item = ThreadId> {
        let running = self.engine.running_thread();
        let live = move || self.runtime.threads.live();
        live().filter(move |&it| it == running).chain(live().filter(move |&it| it != running))
    }

    /// The static fields that are of a reference type. Each is a root cell.
    pub(super) fn statics(self) -> impl Iterator<Item = (FieldId, Cell)> {
        let classes = &self.runtime.classes;
        classes.iter().flat_map(|class| class.fields()).filter_map(move |id| {
            let field = classes.field(id);
            (field.flags.is_static() && field.field_type == FieldType::Reference).then_some((id, Cell(field.offset)))
        })
    }

    pub(super) fn static_root(self, field: FieldId, object: Ref) -> StaticRoot {
        StaticRoot {
            class: self.type_name(self.runtime.classes.field(field).class),
            field: self.runtime.classes.field_info(field).name.to_string(),
            object: self.referent(object),
        }
    }

    pub(super) fn own_statics(self) -> impl Iterator<Item = (FieldId, Ref)> {
        let own = self.statics().filter(move |&(field, _)| self.is_own(self.runtime.classes.field(field).class));
        own.filter_map(move |(field, cell)| Some((field, self.heap.root(cell).non_null()?)))
    }

    /// The objects that root cells, inflated locks and the queue of finalisers keep alive.
    pub(super) fn roots_of_no_thread(self) -> impl Iterator<Item = Ref> {
        let cells = self.heap.root_cells().map(move |cell| self.heap.root(cell));
        let others = self.runtime.monitors.objects().chain(self.heap.awaiting_finalization().iter().copied());
        cells.chain(others).filter(|object| !object.is_null())
    }

    pub(super) fn stack_roots(self) -> Vec<StackRoot> {
        let maps = &mut ReferenceMaps::default();
        self.threads().flat_map(|thread| self.stacks().roots(thread, maps).0).collect()
    }

    pub(super) fn frame_word(self, MappedWord { place, label, variable, kind, value, at }: MappedWord) -> FrameWord {
        FrameWord {
            place,
            register: at.is_register(),
            label,
            variable,
            reference: kind == Kind::Reference,
            holds: self.held(kind.field_type(), value),
        }
    }

    fn frame_roots(self, thread: ThreadId, depth: u32) -> Option<FrameRoots> {
        let map = self.stacks().frame_map(thread, depth)?;
        let listed = map.words.into_iter().filter(|it| map.frame.compile.is_some() || !it.value.reference().is_null());
        let mut words: Vec<_> = listed.map(|word| self.frame_word(word)).collect();
        words.extend(map.removed.iter().enumerate().map(|(index, recipe)| FrameWord {
            place: String::new(),
            register: false,
            label: "allocation removed".into(),
            variable: recipe.variable.clone(),
            reference: false,
            holds: self.removed(index, recipe),
        }));
        Some(FrameRoots { depth, frame: map.frame, at_safepoint: map.at_safepoint, words })
    }

    fn thread_roots(self, thread: ThreadId) -> ThreadRoots {
        let (roots, frames) = self.stacks().roots(thread, &mut ReferenceMaps::default());
        let depths = (0..frames).filter(|&depth| depth < YOUNGEST_LISTED || depth + OLDEST_LISTED >= frames);
        let held = self.stacks().held_for(thread).into_iter().filter(|&object| self.looks_like_object(object));
        ThreadRoots {
            name: self.thread_name(thread),
            system: self.runtime.is_system_thread(thread),
            skipped: frames > 0 && self.engine.collected_threads().is_some_and(|all| !all.contains(&thread)),
            frames: depths.filter_map(|depth| self.frame_roots(thread, depth)).collect(),
            references: roots.len(),
            held: held.map(|object| self.referent(object)).collect(),
        }
    }

    pub fn roots(self) -> Roots {
        let is_copied = |&object: &Ref| self.origin(object).is_some();
        let own = || self.own_statics().map(|(_, object)| object);
        Roots {
            threads: self.threads().take(MOST_THREADS).map(|thread| self.thread_roots(thread)).collect(),
            more_threads: self.threads().count().saturating_sub(MOST_THREADS),
            statics: self.own_statics().take(MOST_STATICS).map(|(field, it)| self.static_root(field, it)).collect(),
            more_statics: own().count().saturating_sub(MOST_STATICS),
            others: self.roots_of_no_thread().count() - own().count(),
            others_copied: self.roots_of_no_thread().filter(is_copied).count() - own().filter(is_copied).count(),
        }
    }
}

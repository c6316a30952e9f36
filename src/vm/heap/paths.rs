//! Why an object is alive: a shortest path to it from a root.

use super::{FrameWord, HeapView, Referent, StaticRoot, TypeName};
use crate::engine::StackRoot;
use crate::events::PictureFrame;
use crate::heap::{Cell, Link, Ref, Strength};
use crate::vm::ThreadName;
use serde::Serialize;

/// A long path is given by so many objects at each end.
const AT_EACH_END: usize = 4;
const MOST_ROOTS: usize = 3;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "root", rename_all = "kebab-case")]
pub enum PathRoot {
    Word { thread: ThreadName, frame: PictureFrame, word: FrameWord },
    Static { field: StaticRoot },
    Other { what: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Reachability {
    Strong,
    /// Every path passes through a soft reference, or a weaker one,
    Soft,
    /// or through a weak or a phantom one.
    Weak,
    /// No root reaches it, but a minor collection took a dead old object's field for one.
    Remembered,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PathStep {
    /// The objects that are left out before this one.
    pub gap: Option<PathGap>,
    /// The field or the element, of the object before, that refers to it.
    pub through: Option<String>,
    pub object: Referent,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PathGap {
    pub objects: usize,
    /// If they are all of one class, and each is reached through the same field.
    pub alike: Option<(TypeName, String)>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RootPath {
    pub reachability: Reachability,
    /// The roots that refer to the first object.
    pub roots: Vec<PathRoot>,
    pub more_roots: usize,
    pub steps: Vec<PathStep>,
}

impl HeapView<'_> {
    /// `None` if the object is garbage, or if there is no such object.
    pub fn why_alive(self, address: u32) -> Option<RootPath> {
        self.path_to(self.identify(address, None)?, &self.stack_roots())
    }

    pub(super) fn path_to(self, target: Ref, words: &[StackRoot]) -> Option<RootPath> {
        // Of paths that are equally short, one from the program's own variables says most.
        let mut roots: Vec<Ref> = words.iter().map(|word| word.object).collect();
        roots.extend(self.own_statics().map(|(_, object)| object));
        roots.extend(self.threads().flat_map(|thread| self.stacks().held_for(thread)));
        roots.extend(self.roots_of_no_thread());
        for (strength, reachability) in [
            (Strength::Strong, Reachability::Strong),
            (Strength::Soft, Reachability::Soft),
            (Strength::Weak, Reachability::Weak),
        ] {
            if let Some(links) = self.heap.shortest_path(&roots, target, strength) {
                let (roots, more_roots) = self.roots_naming(links[0].object, words);
                return Some(RootPath { reachability, roots, more_roots, steps: self.steps(&links) });
            }
        }
        let remembered: Vec<Ref> = self.heap.moves()?.remembered.iter().map(|&at| self.heap.get_ref(at)).collect();
        let links = self.heap.shortest_path(&remembered, target, Strength::Soft)?;
        let roots = vec![PathRoot::Other { what: "a dead old object's field, in the remembered set".into() }];
        let path = RootPath { reachability: Reachability::Remembered, roots, more_roots: 0, steps: self.steps(&links) };
        self.origin(target).and(Some(path))
    }

    fn steps(self, links: &[Link]) -> Vec<PathStep> {
        let class = |index: usize| self.heap.class_of(links[index].object);
        let through = |index: usize| self.field_name(class(index - 1), links[index].offset);
        // A gap takes a row of its own, so it is worth having only for two objects or more.
        let hidden = if links.len() > 2 * AT_EACH_END + 1 { AT_EACH_END..links.len() - AT_EACH_END } else { 0..0 };
        let gap = || {
            let sort = |index: usize| (class(index - 1), class(index), links[index].offset);
            let are_alike = hidden.clone().all(|index| sort(index) == sort(hidden.start));
            let alike = are_alike.then(|| (self.type_name(class(hidden.start)), through(hidden.start)));
            PathGap { objects: hidden.len(), alike }
        };
        let step = |index: usize| PathStep {
            gap: (index > 0 && index == hidden.end).then(gap),
            through: (index > 0).then(|| through(index)),
            object: self.referent(links[index].object),
        };
        (0..hidden.start).chain(hidden.end..links.len()).map(step).collect()
    }

    /// The first few roots that refer to an object, and how many more do.
    fn roots_naming(self, object: Ref, words: &[StackRoot]) -> (Vec<PathRoot>, usize) {
        let words = words.iter().filter(|word| word.object == object);
        let cells = || self.heap.root_cells().filter(|&cell| self.heap.root(cell) == object);
        let holders = self.threads().filter(|&thread| self.stacks().held_for(thread).contains(&object));
        let mut others: Vec<_> = holders
            .map(|thread| format!("the VM, for a call or a throw of \"{}\"", self.runtime.thread_name(thread)))
            .collect();
        if self.runtime.monitors.objects().any(|locked| locked == object) {
            others.push("its inflated lock".into());
        }
        if self.heap.awaiting_finalization().contains(&object) {
            others.push("the queue of objects whose finalize() is due".into());
        }
        let all = words.clone().count() + cells().count() + others.len();

        // The program's own frames first. Naming a word takes a walk to its frame, so only a few are tried.
        let mut roots: Vec<_> = words.take(4 * MOST_ROOTS).filter_map(|word| self.word_root(word)).collect();
        let of_library: Vec<_> = roots.extract_if(.., |root| !is_own_word(root)).collect();
        roots.extend(cells().take(MOST_ROOTS).map(|cell| self.cell_root(cell)));
        roots.extend(of_library.into_iter().chain(others.into_iter().map(|what| PathRoot::Other { what })));
        roots.truncate(MOST_ROOTS);
        let more = all - roots.len();
        (roots, more)
    }

    pub(super) fn word_root(self, root: &StackRoot) -> Option<PathRoot> {
        let map = self.stacks().frame_map(root.thread, root.depth)?;
        let word = self.frame_word(map.words.into_iter().find(|word| word.at == root.at)?);
        Some(PathRoot::Word { thread: self.thread_name(root.thread), frame: map.frame, word })
    }

    fn cell_root(self, cell: Cell) -> PathRoot {
        let runtime = self.runtime;
        if let Some((field, _)) = self.statics().find(|&(_, at)| at == cell) {
            return PathRoot::Static { field: self.static_root(field, self.heap.root(cell)) };
        }
        let code = self.engine.code_cache().iter().find(|code| code.compilation.cells.contains(&cell));
        let what = if let Some(code) = code {
            format!("a constant in the code of compilation {}", code.compilation.id)
        } else if runtime.classes.iter().any(|class| class.mirror == cell) {
            "the VM's table of loaded classes".into()
        } else if self.threads().any(|thread| runtime.threads[thread].object == cell) {
            "the VM's table of live threads".into()
        } else if self.heap.class_of(self.heap.root(cell)) == runtime.known.string {
            "the VM's table of string constants".into()
        } else {
            "the VM, which keeps loaders, modules and linked constants".into()
        };
        PathRoot::Other { what }
    }
}

/// Whether this is a word of a frame that runs any of the program's own code.
pub(super) fn is_own_word(root: &PathRoot) -> bool {
    matches!(root, PathRoot::Word { frame, .. } if frame.activations.iter().any(|it| !it.jdk))
}

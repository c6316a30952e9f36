//! What one collection did, from the record that it kept when it was replayed.

use super::paths::is_own_word;
use super::{HeapView, PathRoot, Referent, RootPath, TypeName, is_young};
use crate::engine::StackRoot;
use crate::heap::{Amount, Ref};
use crate::runtime::ClassId;
use serde::Serialize;

/// How many words at each end of the stacks are considered for the object to follow.
const MOST_CANDIDATES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Objects {
    pub count: u32,
    pub bytes: u32,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ClassFates {
    pub class: TypeName,
    /// Copied from the young generation to the old,
    pub promoted: Objects,
    /// kept in the old generation by a major collection,
    pub kept: Objects,
    pub died: Objects,
    /// The address of one that survived, after the collection, and that of one that died, before it.
    pub survivor: Option<u32>,
    pub casualty: Option<u32>,
}

/// The remembered references to young objects that are in one field of one class, or in arrays of one class.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RememberedGroup {
    pub references: u32,
    /// The first of them: the old object, its field or element, and what that refers to.
    pub holder: Referent,
    pub field: String,
    pub object: Referent,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CollectionWork {
    pub classes: Vec<ClassFates>,
    /// How many fields and elements the write barrier had marked. Some may have held no young object any more.
    pub marked: usize,
    pub remembered: Vec<RememberedGroup>,
}

/// An object that a collection did not free.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Followed {
    pub object: Referent,
    pub size: u32,
    pub was_young: bool,
    pub path: Option<RootPath>,
}

impl HeapView<'_> {
    /// `None` unless this view is of the moment just after a collection.
    pub fn collection(self) -> Option<CollectionWork> {
        let moves = self.heap.moves()?;
        let objects = |Amount { objects, bytes }| Objects { count: objects, bytes };
        let met = moves.fates.iter().enumerate().filter(|(_, it)| !it.survivor.is_null() || !it.casualty.is_null());
        let classes = met.map(|(class, fates)| ClassFates {
            class: self.type_name(ClassId::new(class)),
            promoted: objects(fates.promoted),
            kept: objects(fates.kept),
            died: objects(fates.died),
            survivor: fates.survivor.non_null().map(|it| it.0),
            casualty: fates.casualty.non_null().map(|it| it.0),
        });
        let remembered = self.remembered(&moves.remembered);
        Some(CollectionWork { classes: classes.collect(), marked: moves.remembered.len(), remembered })
    }

    /// The marks and the old objects are both in the order of their addresses, so one walk finds every holder.
    fn remembered(self, marks: &[u32]) -> Vec<RememberedGroup> {
        let (heap, mut holders) = (self.heap, self.heap.objects().peekable());
        let mut groups: Vec<((ClassId, u32), RememberedGroup)> = Vec::new();
        for &at in marks {
            while holders.next_if(|&holder| holder.at(heap.size_of(holder)) <= at).is_some() {}
            let object = heap.get_ref(at);
            let Some(&holder) = holders.peek().filter(|_| self.origin(object).is_some()) else { continue };
            let (class, offset) = (heap.class_of(holder), at - holder.0);
            let key = (class, if heap.is_array(holder) { 0 } else { offset });
            if let Some((_, group)) = groups.iter_mut().rfind(|(known, _)| *known == key) {
                group.references += 1;
                continue;
            }
            let (holder, field, object) =
                (self.referent(holder), self.field_name(class, offset), self.referent(object));
            groups.push((key, RememberedGroup { references: 1, holder, field, object }));
        }
        groups.into_iter().map(|(_, group)| group).collect()
    }

    /// Follows the object that was at this address before the collection, or else one that shows a move well.
    /// `None` if the object died, or if nothing was copied.
    pub fn follow(self, was: Option<u32>) -> Option<Followed> {
        let (moves, words) = (self.heap.moves()?, self.stack_roots());
        let object = match was {
            Some(was) => moves.destination(Ref(was)).filter(|&object| self.is_object(object))?,
            None => self.worth_following(&words)?,
        };
        Some(Followed {
            object: self.referent(object),
            size: self.heap.size_of(object),
            was_young: self.origin(object).is_some_and(is_young),
            path: self.path_to(object, &words),
        })
    }

    /// Best is an object of the program's own class that one of its variables names, and that has a new address.
    fn worth_following(self, words: &[StackRoot]) -> Option<Ref> {
        let has_moved = |object: Ref| self.origin(object).is_some_and(|was| was != object);
        let moved: Vec<_> = words.iter().filter(|word| has_moved(word.object)).collect();
        let (young_end, rest) = moved.split_at(moved.len().min(MOST_CANDIDATES));
        let mut best = None;
        let mut consider = |object: Ref, merit: u32| {
            if has_moved(object) {
                let merit = merit + 3 * u32::from(self.is_own(self.heap.class_of(object)));
                best = best.filter(|&(_, most)| most >= merit).or(Some((object, merit)));
            }
        };
        for word in young_end.iter().chain(rest.iter().rev().take(MOST_CANDIDATES)) {
            let Some(root) = self.word_root(word) else { continue };
            let is_named = matches!(&root, PathRoot::Word { word, .. } if word.variable.is_some());
            consider(word.object, if is_own_word(&root) { 6 + 4 * u32::from(is_named) } else { 1 });
        }
        self.own_statics().for_each(|(_, object)| consider(object, 2));
        self.heap.moves()?.fates.iter().for_each(|fates| consider(fates.survivor, 0));
        best.map(|(object, _)| object)
    }
}

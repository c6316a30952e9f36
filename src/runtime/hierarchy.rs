//! Subtyping, and class-hierarchy analysis: what the classes loaded so far allow a call to reach.

use super::{ClassId, MethodId, Runtime};
use crate::heap::FastPaths;
use crate::heap::layout::class_record::CHECK_CACHE;
use crate::heap::{Cell, Ref};
use rustc_hash::FxHashSet;

impl Runtime {
    /// The class itself, then its superclasses.
    pub fn superclasses(&self, class: ClassId) -> impl Iterator<Item = ClassId> + Clone {
        std::iter::successors(Some(class), |&class| self.classes[class].superclass)
    }

    /// What an array is made of in the end, or the class itself.
    pub fn element_class(&self, class: ClassId) -> ClassId {
        self.classes[class].component().map_or(class, |component| self.element_class(component))
    }

    pub fn same_package(&self, one: ClassId, other: ClassId) -> bool {
        let (one, other) = (&self.classes[one], &self.classes[other]);
        one.loader == other.loader && one.package() == other.package()
    }

    #[inline]
    pub fn is_subtype(&self, sub: ClassId, sup: ClassId) -> bool {
        let quick = self.heap.quick_subtype(self.classes[sub].record, self.classes[sup].record);
        quick.unwrap_or_else(|| self.search_supertypes(sub, sup))
    }

    /// False for null.
    #[inline]
    pub fn is_instance(&self, object: Ref, class: ClassId) -> bool {
        !object.is_null() && self.is_subtype(self.class_of(object), class)
    }

    /// The subtype test on two class records. It remembers a success where the quick test will find it.
    #[inline]
    pub fn check_subtype(&mut self, sub: Cell, sup: Cell) -> bool {
        self.heap.quick_subtype(sub, sup).unwrap_or_else(|| self.search_and_remember(sub, sup))
    }

    #[inline(never)]
    fn search_and_remember(&mut self, sub: Cell, sup: Cell) -> bool {
        let found = self.search_supertypes(self.class_at(sub), self.class_at(sup));
        if found {
            self.heap.set(sub.at(CHECK_CACHE), sup.0);
        }
        found
    }

    fn search_supertypes(&self, sub: ClassId, sup: ClassId) -> bool {
        match (self.classes[sub].component(), self.classes[sup].component()) {
            (Some(sub), Some(sup)) => self.is_subtype(sub, sup),
            _ if self.classes[sup].is_interface() => self.classes[sub].all_interfaces.contains(&sup),
            _ => self.superclasses(sub).any(|class| class == sup),
        }
    }

    /// The one method that a call of `declared` reaches on every instance of `class`, if there is just one.
    ///
    /// The verifier does not prove that an object implements an interface, so for an interface the caller must test.
    pub fn unique_target(&self, class: ClassId, declared: MethodId) -> Option<MethodId> {
        let mut unique = None;
        let mut seen = FxHashSet::default();
        let mut pending = vec![class];
        while let Some(class) = pending.pop() {
            if self.classes[class].is_concrete() {
                let target = self.select(class, declared);
                if *unique.get_or_insert(target) != target {
                    return None;
                }
            }
            pending.extend(self.classes[class].subtypes.iter().filter(|&&subtype| seen.insert(subtype)));
        }
        unique.filter(|&target| !self.methods[target].flags.is_abstract())
    }

    /// Whether a class that was loaded later spoils an answer of [`Runtime::unique_target`].
    pub fn breaks_unique_target(&self, new: ClassId, class: ClassId, declared: MethodId, target: MethodId) -> bool {
        self.classes[new].is_concrete() && self.is_subtype(new, class) && self.select(new, declared) != target
    }
}

//! Subtype tests. Most are decided by one load from the class's record, and the rest search the hierarchy.

use crate::heap::layout::class_record::CHECK_CACHE;
use crate::heap::{Cell, FastPaths, Ref};
use crate::runtime::{ClassId, Interrupt, LoaderId, MethodId, Runtime};

impl Runtime {
    #[inline]
    pub fn is_subtype(&self, sub: ClassId, sup: ClassId) -> bool {
        let quick = self.heap.quick_subtype(self.classes[sub].record, self.classes[sup].record);
        quick.unwrap_or_else(|| self.classes.search_supertypes(sub, sup))
    }

    /// False for null.
    #[inline]
    pub fn is_instance(&self, object: Ref, class: ClassId) -> bool {
        !object.is_null() && self.is_subtype(self.heap.class_of(object), class)
    }

    /// Whether an object is an instance of a class of the class library, which need not be loaded.
    pub fn is_library_instance(&self, object: Ref, name: &str) -> bool {
        self.loaders.find(&self.classes, LoaderId::BOOT, name).is_some_and(|class| self.is_instance(object, class))
    }

    /// The subtype test on two class records. It remembers a success where the quick test will find it.
    #[inline]
    pub fn check_subtype(&mut self, sub: Cell, sup: Cell) -> bool {
        self.heap.quick_subtype(sub, sup).unwrap_or_else(|| self.search_and_remember(sub, sup))
    }

    #[inline(never)]
    fn search_and_remember(&mut self, sub: Cell, sup: Cell) -> bool {
        let found = self.classes.search_supertypes(self.heap.class_at(sub), self.heap.class_at(sup));
        if found {
            self.heap.set(sub.at(CHECK_CACHE), sup.0);
        }
        found
    }

    /// Whether a class that was loaded later invalidates a result of `Classes::unique_target`.
    pub fn breaks_unique_target(&self, new: ClassId, class: ClassId, declared: MethodId, target: MethodId) -> bool {
        self.classes[new].is_concrete()
            && self.is_subtype(new, class)
            && self.classes.select(&self.heap, new, declared) != target
    }

    #[cold]
    pub fn class_cast_error(&self, from: ClassId, to: ClassId) -> Interrupt {
        let (places, from, to) =
            (self.whereabouts_of_both(from, to, false), self.classes.class_name(from), self.classes.class_name(to));
        Interrupt::throw(
            "java/lang/ClassCastException",
            format!("class {from} cannot be cast to class {to} ({places})"),
        )
    }
}

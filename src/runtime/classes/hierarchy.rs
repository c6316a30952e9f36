//! Subtyping, as far as it can be read from the classes themselves.

use crate::classfile::AccessFlags;
use crate::runtime::{Attempt, ClassId, Classes, Interrupt};

impl Classes {
    /// The class itself, then its superclasses.
    pub fn superclasses(&self, class: ClassId) -> impl Iterator<Item = ClassId> + Clone {
        std::iter::successors(Some(class), |&class| self[class].superclass)
    }

    /// What an array is made of in the end, or the class itself.
    pub fn element_class(&self, class: ClassId) -> ClassId {
        self[class].component().map_or(class, |component| self.element_class(component))
    }

    pub fn same_package(&self, one: ClassId, other: ClassId) -> bool {
        let (one, other) = (&self[one], &self[other]);
        one.loader == other.loader && one.package() == other.package()
    }

    /// The subtype test in full, for when the quick test on the two classes' records cannot decide.
    pub(in crate::runtime) fn search_supertypes(&self, sub: ClassId, sup: ClassId) -> bool {
        match (self[sub].component(), self[sup].component()) {
            _ if sub == sup => true,
            (Some(sub), Some(sup)) => self.search_supertypes(sub, sup),
            _ if self[sup].is_interface() => self[sub].all_interfaces.contains(&sup),
            _ => self.superclasses(sub).any(|class| class == sup),
        }
    }

    /// Whether a supertype is not sealed, or names the class among those that may extend it.
    pub(in crate::runtime) fn permits(&self, supertype: ClassId, class: ClassId) -> bool {
        let (file, subtype) = (self.file(supertype), &self[class]);
        file.permitted_subclasses().is_none_or(|permitted| {
            self[supertype].module == subtype.module
                && (subtype.flags.is_public() || self.same_package(supertype, class))
                && permitted.iter().any(|&index| *file.pool.class_name(index) == *subtype.name)
        })
    }

    pub(in crate::runtime) fn has_instance_code(&self, interface: ClassId) -> bool {
        let mut flags = self[interface].methods().map(|method| self.method(method).flags);
        flags.any(|flags| !flags.is_abstract() && !flags.is_static())
    }

    /// What `new` checks before it initialises a class.
    pub fn check_instantiable(&self, class: ClassId) -> Attempt<()> {
        if self[class].flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE) {
            return Err(Interrupt::throw("java/lang/InstantiationError", self.class_name(class)));
        }
        Ok(())
    }

    /// For storing an object of this class in an array that cannot hold it.
    #[cold]
    pub fn array_store_error(&self, class: ClassId) -> Interrupt {
        Interrupt::throw("java/lang/ArrayStoreException", self.class_name(class))
    }
}

//! Mirrors, the objects by which Java sees classes. A new class is not complete until it has one.

use crate::classfile::AccessFlags;
use crate::heap::{HeapFull, Ref};
use crate::runtime::{Attempt, Class, ClassId, ClassState, Classes, Runtime, VM_WORD};

impl Runtime {
    /// The `java.lang.Class` of a class.
    #[inline]
    pub fn mirror(&self, class: ClassId) -> Ref {
        self.heap.root(self.classes[class].mirror)
    }

    /// The class of a `java.lang.Class` that is not null.
    #[inline]
    pub fn class_of_mirror(&self, mirror: Ref) -> ClassId {
        ClassId::from_raw(self.heap.field(mirror, VM_WORD))
    }

    /// Adds a class and runs `build` on it, which must call [`Runtime::complete`]. If that fails, it is removed again.
    pub(in crate::runtime) fn add_class(
        &mut self,
        class: Class,
        build: impl FnOnce(&mut Runtime, ClassId) -> Attempt<()>,
    ) -> Attempt<ClassId> {
        let id = self.classes.begin(class);
        build(self, id).inspect_err(|_| self.classes.abandon())?;
        self.classes.commit(id);
        Ok(id)
    }

    /// Gives a new class its members, its tables and its mirror.
    pub(in crate::runtime) fn complete(&mut self, class: ClassId) -> Attempt<()> {
        self.classes.build(&mut self.heap, class, &self.known)?;
        if self.known.can_make_mirrors() {
            self.make_mirror(class)?;
        }
        Ok(())
    }

    /// Adds an array or a primitive class, which has nothing to initialise.
    pub(in crate::runtime) fn add_fileless(&mut self, class: Class) -> Attempt<ClassId> {
        let id = self.add_class(class, Runtime::complete)?;
        self.classes.set_state(&mut self.heap, id, ClassState::Initialized);
        Ok(id)
    }

    /// No constructor runs for a mirror: the VM fills it in.
    pub(in crate::runtime) fn make_mirror(&mut self, id: ClassId) -> Result<Ref, HeapFull> {
        let mirror = self.heap.new_instance(self.classes[self.known.class].record)?;
        let class = &self.classes[id];
        let references = [
            (self.known.class_loader, self.loader_object(class.loader)),
            (self.known.class_module, self.module_object(class.module)),
            (self.known.class_component, class.component().map_or(Ref::NULL, |component| self.mirror(component))),
        ];
        self.heap.set_root(class.mirror, mirror);
        self.heap.set_field(mirror, VM_WORD, id.raw());
        self.heap.set_field(mirror, self.known.class_primitive, u8::from(class.is_primitive()));
        self.heap.set_field(mirror, self.known.class_modifiers, modifiers(&self.classes, id).bits());
        for (offset, object) in references {
            self.heap.set_field_ref(mirror, offset, object);
        }
        Ok(mirror)
    }
}

/// What `Class.getModifiers` returns.
fn modifiers(classes: &Classes, class: ClassId) -> AccessFlags {
    let element = &classes[classes.element_class(class)];
    let modifiers = element.file().map_or(element.flags, |file| file.modifiers());
    if !classes[class].is_array() {
        return modifiers;
    }
    let access = AccessFlags::PUBLIC | AccessFlags::PRIVATE | AccessFlags::PROTECTED;
    modifiers & access | AccessFlags::ABSTRACT | AccessFlags::FINAL
}

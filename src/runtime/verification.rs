//! Runs the verifier on a class, and answers its questions from the class's loader.

use super::{Attempt, ClassId, Interrupt, LoadPurpose, Runtime, ThreadId};
use crate::classfile::{Hierarchy, Unverified, verify_method};

struct Questions<'a> {
    runtime: &'a mut Runtime,
    thread: ThreadId,
    class: ClassId,
    /// For a hidden class it has a dot in it, so that no name in a class file can be taken for it.
    own_name: String,
}

impl Hierarchy for Questions<'_> {
    type Class = ClassId;
    type Error = Interrupt;

    fn current(&self) -> ClassId {
        self.class
    }

    fn load(&mut self, name: &str) -> Attempt<ClassId> {
        if name == self.own_name {
            return Ok(self.class);
        }
        self.runtime.load_class(self.thread, self.runtime.classes[self.class].loader, name, LoadPurpose::Linking)
    }

    fn name(&self, class: ClassId) -> &str {
        if class == self.class { &self.own_name } else { &self.runtime.classes[class].name }
    }

    fn superclass(&self, class: ClassId) -> Option<ClassId> {
        self.runtime.classes[class].superclass
    }

    fn is_interface(&self, class: ClassId) -> bool {
        self.runtime.classes[class].is_interface()
    }

    fn is_protected_elsewhere(&self, class: ClassId, name: &str, descriptor: &str) -> bool {
        let runtime = &*self.runtime;
        let member = match descriptor.starts_with('(') {
            true => runtime.find_method(class, name, descriptor).map(super::Member::Method),
            false => runtime.lookup_field(class, name, Some(descriptor)).map(super::Member::Field),
        };
        let declaration = member.map(|member| runtime.declaration(member));
        declaration.is_some_and(|(holder, flags)| flags.is_protected() && !runtime.same_package(holder, self.class))
    }
}

impl Runtime {
    /// Verifies a class that is not the library's. Each class that this has to load starts the current method again.
    pub(super) fn verify(&mut self, thread: ThreadId, class: ClassId) -> Attempt<()> {
        let (file, name) = (self.file(class).clone(), &self.classes[class].name);
        let own_name = if self.classes[class].hidden { name.replace('+', ".") } else { name.to_string() };
        let mut questions = Questions { runtime: self, thread, class, own_name };
        for method in &file.methods[usize::from(questions.runtime.classes[class].verified_methods)..] {
            verify_method(&file, method, &mut questions).map_err(|failure| match failure {
                Unverified::Rejected(error) => Interrupt::throw(error.java_class(), error.to_string()),
                Unverified::Loading(interrupt) => interrupt,
            })?;
            questions.runtime.classes[class].verified_methods += 1;
        }
        Ok(())
    }
}

//! Runs the verifier on a class, and tells it about other classes as the class's loader sees them.

use crate::classfile::{Hierarchy, Unverified, verify_method};
use crate::runtime::{Attempt, ClassId, Interrupt, LoadPurpose, Member, Runtime, ThreadId};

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
        let classes = &self.runtime.classes;
        let member = if descriptor.starts_with('(') {
            classes.find_method(class, name, descriptor).map(Member::Method)
        } else {
            classes.lookup_field(class, name, Some(descriptor)).map(Member::Field)
        };
        let declaration = member.map(|member| classes.declaration(member));
        declaration.is_some_and(|(holder, flags)| flags.is_protected() && !classes.same_package(holder, self.class))
    }
}

impl Runtime {
    /// Verifies a class that is not the library's. Each class that this has to load starts the current method again.
    pub(super) fn verify(&mut self, thread: ThreadId, class: ClassId) -> Attempt<()> {
        let (file, name) = (self.classes.file(class).clone(), &self.classes[class].name);
        let own_name = if self.classes[class].hidden { name.replace('+', ".") } else { name.to_string() };
        let mut questions = Questions { runtime: self, thread, class, own_name };
        for method in &file.methods[usize::from(questions.runtime.classes[class].verified_methods)..] {
            verify_method(&file, method, &mut questions).map_err(|failure| match failure {
                Unverified::Rejected(error) => Interrupt::throw(error.java_class(), error.to_string()),
                Unverified::Loading(interrupt) => interrupt,
            })?;
            questions.runtime.classes.count_verified_method(class);
        }
        Ok(())
    }
}

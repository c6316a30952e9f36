//! Fields of the class library's own classes, by name. This is slow, and is meant for natives and for messages.

use crate::heap::{Ref, Value};
use crate::runtime::{ClassId, Runtime};

impl Runtime {
    /// Reads a field that the class library declares, in an object that is not null.
    pub fn get_named(&self, object: Ref, name: &str) -> Value {
        let field = self.classes.known_field(self.heap.class_of(object), name);
        self.heap.load(field.field_type, object.at(field.offset))
    }

    pub fn set_named(&mut self, object: Ref, name: &str, value: impl Into<Value>) {
        let field = *self.classes.known_field(self.heap.class_of(object), name);
        self.heap.store(field.field_type, object.at(field.offset), value.into());
    }

    /// The object in a field that the class library declares. `None` if it is null, or if there is no such field.
    pub fn named_ref(&self, object: Ref, name: &str) -> Option<Ref> {
        let field = self.classes.library_field(self.heap.class_of(object), name)?;
        self.heap.field_ref(object, self.classes.field(field).offset).non_null()
    }

    /// Reads a static field of the class library.
    pub fn get_static(&self, class: ClassId, name: &str) -> Value {
        let field = self.classes.known_field(class, name);
        self.heap.load(field.field_type, field.offset)
    }

    pub fn set_static(&mut self, class: ClassId, name: &str, value: impl Into<Value>) {
        let field = *self.classes.known_field(class, name);
        self.heap.store(field.field_type, field.offset, value.into());
    }
}

//! Finding members by name, as resolution does (JVMS 5.4.3.2 to 5.4.3.4) and as natives do for the library's own.

use super::strings::stable_hash;
use super::{Attempt, ClassId, FieldId, Halt, Interrupt, MethodId, Runtime};
use crate::heap::{Ref, Value};

pub(super) fn field_key(name: &str) -> u32 {
    stable_hash(0, name.as_bytes())
}

pub(super) fn method_key(name: &str, descriptor: &str) -> u32 {
    stable_hash(field_key(name), descriptor.as_bytes())
}

impl Runtime {
    /// A method that the class itself declares.
    pub fn declared_method(&self, class: ClassId, name: &str, descriptor: &str) -> Option<MethodId> {
        let key = method_key(name, descriptor);
        self.classes[class].methods().filter(|&method| self.methods[method].key == key).find(|&method| {
            let info = self.method_info(method);
            *info.name == *name && *info.descriptor == *descriptor
        })
    }

    /// A method that a class or an interface declares or inherits.
    pub fn find_method(&self, class: ClassId, name: &str, descriptor: &str) -> Option<MethodId> {
        if name.starts_with('<') {
            return self.declared_method(class, name, descriptor);
        }
        // An interface has only the public instance methods of `Object`.
        let is_member = |&method: &MethodId| {
            let flags = self.methods[method].flags;
            !self.classes[class].is_interface()
                || self.methods[method].class == class
                || (flags.is_public() && !flags.is_static())
        };
        let in_classes = self.superclasses(class).find_map(|class| self.declared_method(class, name, descriptor));
        in_classes.filter(is_member).or_else(|| {
            let interfaces = self.classes[class].all_interfaces.iter();
            let mut declared = interfaces.filter_map(|&interface| self.declared_method(interface, name, descriptor));
            let any = declared.find(|&method| self.is_virtual(method))?;
            match self.default_methods(class, any)[..] {
                [only] => Some(only),
                _ => self.most_specific(class, any).first().copied(),
            }
        })
    }

    /// A field that a class declares or inherits. Its descriptor must match, if one is given.
    pub fn lookup_field(&self, class: ClassId, name: &str, descriptor: Option<&str>) -> Option<FieldId> {
        let key = field_key(name);
        let declared_in = |class: ClassId| {
            self.classes[class].fields().filter(|&field| self.fields[field].key == key).find(|&field| {
                let info = self.field_info(field);
                *info.name == *name && descriptor.is_none_or(|descriptor| *info.descriptor == *descriptor)
            })
        };
        self.superclasses(class).find_map(|class| {
            let interfaces = self.classes[class].interfaces.iter();
            let mut interfaces =
                interfaces.flat_map(|it| std::iter::once(it).chain(&*self.classes[*it].all_interfaces));
            declared_in(class).or_else(|| interfaces.find_map(|&interface| declared_in(interface)))
        })
    }

    pub fn find_field(&self, class: ClassId, name: &str) -> Option<FieldId> {
        self.lookup_field(class, name, None)
    }

    /// A method of the class library, whose class is loaded but not initialised.
    pub fn library_method(&mut self, class: &str, name: &str, descriptor: &str) -> Attempt<MethodId> {
        let holder = self.boot_class(class)?;
        let missing = || Interrupt::halt(Halt::Broken(format!("the class library has no {class}.{name}{descriptor}")));
        self.find_method(holder, name, descriptor).ok_or_else(missing)
    }

    /// A field that the class library gives this class. A subclass of the program's cannot hide it.
    fn library_field(&self, class: ClassId, name: &str) -> Option<FieldId> {
        self.find_field(self.superclasses(class).find(|&class| self.classes[class].is_jdk())?, name)
    }

    /// A field that the pinned class library is known to have.
    pub(super) fn known_field(&self, class: ClassId, name: &str) -> &super::Field {
        let field = self.library_field(class, name);
        &self.fields[field.unwrap_or_else(|| panic!("{} has no field {name}", self.classes[class].name))]
    }

    /// Reads a field that the class library declares, in an object that is not null.
    pub fn get_named(&self, object: Ref, name: &str) -> Value {
        let field = self.known_field(self.class_of(object), name);
        self.load(field.field_type, object.at(field.offset))
    }

    pub fn set_named(&mut self, object: Ref, name: &str, value: impl Into<Value>) {
        let field = *self.known_field(self.class_of(object), name);
        self.store(field.field_type, object.at(field.offset), value.into());
    }

    /// The object in a field that the class library declares. `None` if it is null, or if there is no such field.
    pub fn named_ref(&self, object: Ref, name: &str) -> Option<Ref> {
        let field = self.library_field(self.class_of(object), name)?;
        self.heap.field_ref(object, self.fields[field].offset).non_null()
    }

    /// Reads a static field of the class library.
    pub fn get_static(&self, class: ClassId, name: &str) -> Value {
        let field = self.known_field(class, name);
        self.load(field.field_type, field.offset)
    }

    pub fn set_static(&mut self, class: ClassId, name: &str, value: impl Into<Value>) {
        let field = *self.known_field(class, name);
        self.store(field.field_type, field.offset, value.into());
    }
}

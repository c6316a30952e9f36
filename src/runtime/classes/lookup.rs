//! Finding members by name, as resolution does (JVMS 5.4.3.2 to 5.4.3.4) and as natives do for the library's own.

use super::class::{field_key, method_key};
use crate::classfile::{AccessFlags, CpIndex, descriptor};
use crate::runtime::{Attempt, ClassId, Classes, Field, FieldId, Interrupt, MethodId};

pub const METHOD_HANDLE: &str = "java/lang/invoke/MethodHandle";
pub const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";

impl Classes {
    /// A method that the class itself declares.
    pub fn declared_method(&self, class: ClassId, name: &str, descriptor: &str) -> Option<MethodId> {
        let key = method_key(name, descriptor);
        self[class].methods().filter(|&method| self.method(method).key == key).find(|&method| {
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
            let flags = self.method(method).flags;
            !self[class].is_interface()
                || self.method(method).class == class
                || (flags.is_public() && !flags.is_static())
        };
        let in_classes = self.superclasses(class).find_map(|class| self.declared_method(class, name, descriptor));
        in_classes.filter(is_member).or_else(|| {
            let interfaces = self[class].all_interfaces.iter();
            let mut declared = interfaces.filter_map(|&interface| self.declared_method(interface, name, descriptor));
            let any = declared.find(|&method| self.is_virtual(method))?;
            match self.default_methods(class, any)[..] {
                [only] => Some(only),
                _ => self.most_specific(class, any).first().copied(),
            }
        })
    }

    /// Whether a method takes whatever arguments a call gives it (JVMS 2.9.3).
    #[inline]
    pub(in crate::runtime) fn is_polymorphic(&self, method: MethodId) -> bool {
        self.method(method).flags.contains(AccessFlags::NATIVE | AccessFlags::VARARGS)
            && matches!(&*self.holder(method).name, METHOD_HANDLE | VAR_HANDLE)
    }

    /// The signature-polymorphic method that a class declares under this name.
    pub(in crate::runtime) fn polymorphic_method(&self, class: ClassId, name: &str) -> Option<MethodId> {
        let class = Some(&self[class]).filter(|class| matches!(&*class.name, METHOD_HANDLE | VAR_HANDLE))?;
        class.methods().find(|&method| self.is_polymorphic(method) && *self.method_info(method).name == *name)
    }

    /// The method that a constant of `class` means, given the class that it names.
    pub(in crate::runtime) fn named_method(&self, class: ClassId, index: CpIndex, named: ClassId) -> Attempt<MethodId> {
        let member = self.file(class).pool.member(index);
        if member.is_interface != self[named].is_interface() {
            return Err(self.wrong_sort_of_class(named));
        }
        let polymorphic = self.polymorphic_method(named, member.name);
        polymorphic.or_else(|| self.find_method(named, member.name, member.descriptor)).ok_or_else(|| {
            let method = descriptor::source_method(member.class, member.name, member.descriptor);
            Interrupt::throw("java/lang/NoSuchMethodError", format!("'{method}'"))
        })
    }

    /// For a class where an interface belongs, or the reverse.
    pub(in crate::runtime) fn wrong_sort_of_class(&self, class: ClassId) -> Interrupt {
        let (found, expected) =
            if self[class].is_interface() { ("interface", "class") } else { ("class", "interface") };
        Interrupt::incompatible(format!("Found {found} {}, but {expected} was expected", self.class_name(class)))
    }

    /// A field that a class declares or inherits. Its descriptor must match, if one is given.
    pub fn lookup_field(&self, class: ClassId, name: &str, descriptor: Option<&str>) -> Option<FieldId> {
        let key = field_key(name);
        let declared_in = |class: ClassId| {
            self[class].fields().filter(|&field| self.field(field).key == key).find(|&field| {
                let info = self.field_info(field);
                *info.name == *name && descriptor.is_none_or(|descriptor| *info.descriptor == *descriptor)
            })
        };
        self.superclasses(class).find_map(|class| {
            let interfaces = self[class].interfaces.iter();
            let mut interfaces = interfaces.flat_map(|it| std::iter::once(it).chain(&*self[*it].all_interfaces));
            declared_in(class).or_else(|| interfaces.find_map(|&interface| declared_in(interface)))
        })
    }

    pub fn find_field(&self, class: ClassId, name: &str) -> Option<FieldId> {
        self.lookup_field(class, name, None)
    }

    /// The field that a constant of `class` means, given the class that it names.
    pub(in crate::runtime) fn named_field(&self, class: ClassId, index: CpIndex, named: ClassId) -> Attempt<FieldId> {
        let member = self.file(class).pool.member(index);
        self.require_field(named, member.name, member.descriptor)
    }

    pub(in crate::runtime) fn require_field(&self, class: ClassId, name: &str, text: &str) -> Attempt<FieldId> {
        self.lookup_field(class, name, Some(text)).ok_or_else(|| {
            let (class, field_type) = (self.class_name(class), descriptor::source_name(text));
            let message = format!("Class {class} does not have member field '{field_type} {name}'");
            Interrupt::throw("java/lang/NoSuchFieldError", message)
        })
    }

    /// Whether an instruction of `method` may get or put the field, which is returned if so.
    pub(in crate::runtime) fn check_field_use(
        &self,
        method: MethodId,
        id: FieldId,
        is_static: bool,
        is_put: bool,
    ) -> Attempt<FieldId> {
        let (field, class) = (self.field(id), self.method(method).class);
        let described = || {
            let sort = if is_static { "static" } else { "non-static" };
            (sort, format!("{}.{}", self.class_name(field.class), self.field_info(id).name))
        };
        if field.flags.is_static() != is_static {
            let (sort, name) = described();
            return Err(Interrupt::incompatible(format!("Expected {sort} field {name}")));
        }
        if !is_put || !field.flags.is_final() {
            return Ok(id);
        }
        let (writer, initializer) = (&self.method_info(method).name, if is_static { "<clinit>" } else { "<init>" });
        let culprit = if field.class != class {
            format!("class ({}) than the field's declaring class", self.class_name(class))
        } else if **writer != *initializer && self.file(class).version.major >= 53 {
            format!("method ({writer}) than the initializer method {initializer} ")
        } else {
            return Ok(id);
        };
        let (sort, name) = described();
        let message = format!("Update to {sort} final field {name} attempted from a different {culprit}");
        Err(Interrupt::throw("java/lang/IllegalAccessError", message))
    }

    /// Whether a field is final even to reflection.
    pub fn is_trusted_final(&self, field: FieldId) -> bool {
        let (flags, class) = (self.field(field).flags, self.field(field).class);
        flags.is_final() && (flags.is_static() || self[class].hidden || self.file(class).is_record())
    }

    /// A field that the class library gives this class. A subclass of the program's cannot hide it.
    pub(in crate::runtime) fn library_field(&self, class: ClassId, name: &str) -> Option<FieldId> {
        self.find_field(self.superclasses(class).find(|&class| self[class].is_jdk())?, name)
    }

    /// A field that the pinned class library is known to have.
    pub(in crate::runtime) fn known_field(&self, class: ClassId, name: &str) -> &Field {
        let field = self.library_field(class, name);
        self.field(field.unwrap_or_else(|| panic!("{} has no field {name}", self[class].name)))
    }

    pub(in crate::runtime) fn offsets<const N: usize>(&self, class: ClassId, names: [&str; N]) -> [u32; N] {
        names.map(|name| self.known_field(class, name).offset)
    }
}

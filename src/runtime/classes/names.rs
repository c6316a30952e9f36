//! How classes, methods and points in code are spelt, in messages and in events.

use crate::classfile::{Bci, descriptor};
use crate::events::Site;
use crate::runtime::{ClassId, Classes, MethodId};
use std::collections::BTreeMap;

impl Classes {
    /// What `Class.getName` returns: `java.lang.String`, `[I`.
    pub fn class_name(&self, class: ClassId) -> String {
        let class = &self[class];
        let mut name = class.name.replace('/', ".");
        if let Some(suffix) = name.rfind('+').filter(|_| class.hidden) {
            name.replace_range(suffix..=suffix, "/");
        }
        name
    }

    pub(in crate::runtime) fn sort_of_class(&self, class: ClassId) -> &'static str {
        match &self[class] {
            class if class.is_interface() => "interface",
            class if class.is_concrete() => "class",
            _ => "abstract class",
        }
    }

    /// `pkg.Class::name`, as events spell a method.
    pub fn method_name(&self, method: MethodId) -> String {
        format!("{}::{}", self.class_name(self.method(method).class), self.method_info(method).name)
    }

    /// `void pkg.Class.name(int)`, as HotSpot's messages spell a method.
    pub fn method_in_source(&self, method: MethodId) -> String {
        let info = self.method_info(method);
        descriptor::source_method(&self.holder(method).name, &info.name, &info.descriptor)
    }

    /// The source line of an instruction, if the class has line tables.
    pub fn line_at(&self, method: MethodId, bci: Bci) -> Option<u32> {
        self.code(method)?.line_at(&self.method_file(method).pool, bci).map(u32::from)
    }

    /// A point in a method, for an event.
    pub fn site(&self, method: MethodId, bci: Bci) -> Site {
        let (descriptor, loader_id) = self.method_identity(method);
        Site { method: self.method_name(method), descriptor, loader_id, bci, line: self.line_at(method, bci) }
    }

    /// The descriptor and the loader's id, which tell a method from others of its name.
    pub fn method_identity(&self, method: MethodId) -> (String, u32) {
        (self.method_info(method).descriptor.to_string(), self.holder(method).loader.raw())
    }

    /// The descriptors of each name that several methods of a class share. The class library's are left out.
    pub fn overloads(&self, class: ClassId) -> BTreeMap<String, Vec<String>> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        if !self[class].is_jdk() {
            for info in self[class].methods().map(|method| self.method_info(method)) {
                by_name.entry(info.name.to_string()).or_default().push(info.descriptor.to_string());
            }
        }
        by_name.retain(|_, descriptors| descriptors.len() > 1);
        by_name
    }
}

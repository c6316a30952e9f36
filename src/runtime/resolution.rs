//! Turning a class's symbolic references into the things that they name (JVMS 5.4.3).
//!
//! Each `resolve_` operation loads what it must and remembers its answer. Each has a `resolved_` twin for the
//! compiler, which answers only if nothing would have to be loaded or thrown. Neither initialises a class.

use super::{Attempt, ClassId, FieldId, Interrupt, LoadPurpose, Member, MethodId, Runtime, ThreadId};
use crate::classfile::{Bci, Constant, CpIndex, InvokeKind, descriptor};
use crate::heap::{Cell, Value};
use serde::{Deserialize, Serialize};

/// What an entry of a constant pool has come to mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resolved {
    Class(ClassId),
    Field(FieldId),
    Method(MethodId),
    /// The root cell of a constant.
    Object(Cell),
    Primitive(Value),
}

/// How a call finds the method to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Linkage {
    /// It is always this one.
    Direct(MethodId),
    /// It is at `index` in the receiver's vtable.
    Virtual { method: MethodId, index: u32 },
    /// It is at `index` in the receiver's table for `interface`.
    Interface { method: MethodId, interface: ClassId, index: u32 },
    /// A static method that the library made for the site. It takes the site's arguments and then the appendix.
    Adapter { method: MethodId, appendix: Option<Cell> },
    /// One of the arguments names it.
    Handle(HandleIntrinsic),
}

/// The methods of `MethodHandle` that have no code, and pass their arguments on to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum HandleIntrinsic {
    InvokeBasic,
    LinkToStatic,
    LinkToSpecial,
    LinkToVirtual,
    LinkToInterface,
}

pub(super) fn incompatible(message: String) -> Interrupt {
    Interrupt::throw("java/lang/IncompatibleClassChangeError", message)
}

impl Runtime {
    pub(super) fn remembered(&self, class: ClassId, index: CpIndex) -> Option<Resolved> {
        self.classes[class].resolved.get(&index).copied()
    }

    pub(super) fn remember(&mut self, class: ClassId, index: CpIndex, resolved: Resolved) {
        self.classes[class].resolved.insert(index, resolved);
    }

    /// A `Class` constant in the pool of `class`.
    pub fn resolve_class(&mut self, thread: ThreadId, class: ClassId, index: CpIndex) -> Attempt<ClassId> {
        if let Some(Resolved::Class(resolved)) = self.remembered(class, index) {
            return Ok(resolved);
        }
        let file = self.file(class).clone();
        let name = file.pool.class_name(index);
        // A hidden class can name itself, although no loader knows it.
        let resolved = if index == file.this_class {
            class
        } else {
            self.load_class(thread, self.classes[class].loader, name, LoadPurpose::Linking)?
        };
        self.check_class_access(class, resolved)?;
        self.remember(class, index, Resolved::Class(resolved));
        Ok(resolved)
    }

    pub fn resolved_class(&self, class: ClassId, index: CpIndex) -> Option<ClassId> {
        match self.remembered(class, index) {
            Some(Resolved::Class(resolved)) => Some(resolved),
            _ if index == self.file(class).this_class => Some(class),
            _ => self
                .find_loaded(self.classes[class].loader, self.file(class).pool.class_name(index))
                .filter(|&found| self.can_access_class(class, found)),
        }
    }

    fn check_usable(&mut self, thread: ThreadId, class: ClassId, named: ClassId, member: Member) -> Attempt<()> {
        self.check_member_access(thread, class, named, member)?;
        self.constrain_member(class, member)
    }

    fn is_usable(&self, class: ClassId, named: ClassId, member: Member) -> bool {
        self.can_access_member(class, named, member) && self.agrees_on_member(class, member)
    }

    /// The field that an instruction of `method` gets or puts.
    pub fn resolve_field(
        &mut self,
        thread: ThreadId,
        method: MethodId,
        index: CpIndex,
        is_static: bool,
        is_put: bool,
    ) -> Attempt<FieldId> {
        let field = self.resolve_field_constant(thread, self.methods[method].class, index)?;
        self.check_field_use(method, field, is_static, is_put)
    }

    pub fn resolved_field(&self, method: MethodId, index: CpIndex, is_static: bool, is_put: bool) -> Option<FieldId> {
        let class = self.methods[method].class;
        let field = match self.remembered(class, index) {
            Some(Resolved::Field(field)) => field,
            _ => {
                let named = self.resolved_class(class, self.file(class).pool.member(index).class_index)?;
                self.named_field(class, index, named)
                    .ok()
                    .filter(|&it| self.is_usable(class, named, Member::Field(it)))?
            }
        };
        self.check_field_use(method, field, is_static, is_put).ok()
    }

    /// A `Field` constant in the pool of `class`.
    pub fn resolve_field_constant(&mut self, thread: ThreadId, class: ClassId, index: CpIndex) -> Attempt<FieldId> {
        if let Some(Resolved::Field(field)) = self.remembered(class, index) {
            return Ok(field);
        }
        let named = self.resolve_class(thread, class, self.file(class).pool.member(index).class_index)?;
        let field = self.named_field(class, index, named)?;
        self.check_usable(thread, class, named, Member::Field(field))?;
        self.remember(class, index, Resolved::Field(field));
        Ok(field)
    }

    fn named_field(&self, class: ClassId, index: CpIndex, named: ClassId) -> Attempt<FieldId> {
        let member = self.file(class).pool.member(index);
        self.require_field(named, member.name, member.descriptor)
    }

    pub(super) fn require_field(&self, class: ClassId, name: &str, text: &str) -> Attempt<FieldId> {
        self.lookup_field(class, name, Some(text)).ok_or_else(|| {
            let (class, field_type) = (self.class_name(class), descriptor::source_name(text));
            let message = format!("Class {class} does not have member field '{field_type} {name}'");
            Interrupt::throw("java/lang/NoSuchFieldError", message)
        })
    }

    fn check_field_use(&self, method: MethodId, id: FieldId, is_static: bool, is_put: bool) -> Attempt<FieldId> {
        let (field, class) = (&self.fields[id], self.methods[method].class);
        let described = || {
            let sort = if is_static { "static" } else { "non-static" };
            (sort, format!("{}.{}", self.class_name(field.class), self.field_info(id).name))
        };
        if field.flags.is_static() != is_static {
            let (sort, name) = described();
            return Err(incompatible(format!("Expected {sort} field {name}")));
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

    /// The call at `bci` in `method`.
    pub fn resolve_call(
        &mut self,
        thread: ThreadId,
        method: MethodId,
        bci: Bci,
        kind: InvokeKind,
        index: CpIndex,
    ) -> Attempt<Linkage> {
        if kind == InvokeKind::Dynamic {
            return self.link_dynamic(thread, method, bci, index);
        }
        let class = self.methods[method].class;
        let callee = self.resolve_method_constant(thread, class, index)?;
        let linkage = self.link_call(class, index, kind, callee)?;
        if self.is_polymorphic(callee) { self.link_polymorphic(thread, class, index, callee) } else { Ok(linkage) }
    }

    pub fn resolved_call(&self, method: MethodId, bci: Bci, kind: InvokeKind, index: CpIndex) -> Option<Linkage> {
        if kind == InvokeKind::Dynamic {
            return self.linked_dynamic(method, bci);
        }
        let class = self.methods[method].class;
        let callee = match self.remembered(class, index) {
            Some(Resolved::Method(callee)) => callee,
            _ => {
                let named = self.resolved_class(class, self.file(class).pool.member(index).class_index)?;
                self.named_method(class, index, named)
                    .ok()
                    .filter(|&it| self.is_usable(class, named, Member::Method(it)))?
            }
        };
        let linkage = self.link_call(class, index, kind, callee).ok()?;
        if self.is_polymorphic(callee) { self.linked_polymorphic(class, index, callee) } else { Some(linkage) }
    }

    /// A `Method` or `InterfaceMethod` constant in the pool of `class`.
    pub fn resolve_method_constant(&mut self, thread: ThreadId, class: ClassId, index: CpIndex) -> Attempt<MethodId> {
        if let Some(Resolved::Method(method)) = self.remembered(class, index) {
            return Ok(method);
        }
        let named = self.resolve_class(thread, class, self.file(class).pool.member(index).class_index)?;
        let method = self.named_method(class, index, named)?;
        self.check_usable(thread, class, named, Member::Method(method))?;
        self.remember(class, index, Resolved::Method(method));
        Ok(method)
    }

    fn named_method(&self, class: ClassId, index: CpIndex, named: ClassId) -> Attempt<MethodId> {
        let member = self.file(class).pool.member(index);
        if member.is_interface != self.classes[named].is_interface() {
            return Err(self.wrong_sort_of_class(named));
        }
        let polymorphic = self.polymorphic_method(named, member.name);
        polymorphic.or_else(|| self.find_method(named, member.name, member.descriptor)).ok_or_else(|| {
            let method = descriptor::source_method(member.class, member.name, member.descriptor);
            Interrupt::throw("java/lang/NoSuchMethodError", format!("'{method}'"))
        })
    }

    /// For a class where an interface belongs, or the reverse.
    pub(super) fn wrong_sort_of_class(&self, class: ClassId) -> Interrupt {
        let (found, expected) =
            if self.classes[class].is_interface() { ("interface", "class") } else { ("class", "interface") };
        incompatible(format!("Found {found} {}, but {expected} was expected", self.class_name(class)))
    }

    fn link_call(&self, class: ClassId, index: CpIndex, kind: InvokeKind, callee: MethodId) -> Attempt<Linkage> {
        if self.methods[callee].flags.is_static() != (kind == InvokeKind::Static) {
            let expected = match kind {
                InvokeKind::Static => "Expected static",
                InvokeKind::Virtual => "Expecting non-static",
                _ => "Expected instance not static",
            };
            return Err(incompatible(format!("{expected} method '{}'", self.method_in_source(callee))));
        }
        match kind {
            InvokeKind::Special => self.special_target(class, index, callee).map(Linkage::Direct),
            _ => Ok(self.linkage_of(callee)),
        }
    }

    /// A call on `super` starts its search at the direct superclass, whichever superclass it names.
    fn special_target(&self, class: ClassId, index: CpIndex, callee: MethodId) -> Attempt<MethodId> {
        let member = self.file(class).pool.member(index);
        let mut start = self.resolved_class(class, member.class_index).unwrap_or(self.methods[callee].class);
        let mut target = callee;
        if start != class && !member.is_interface && self.is_virtual(callee) && self.is_subtype(class, start) {
            start = self.classes[class].superclass.unwrap_or(class);
            let found = self.find_method(start, member.name, member.descriptor);
            target = found.filter(|&found| !self.methods[found].flags.is_static()).unwrap_or(callee);
        }
        if self.methods[target].flags.is_abstract() {
            let message = format!("'{}'", descriptor::source_method(member.class, member.name, member.descriptor));
            return Err(Interrupt::throw("java/lang/AbstractMethodError", message));
        }
        let inherited_default = self.holder(target).is_interface() && self.methods[target].class != start;
        if inherited_default && self.default_methods(start, target).len() > 1 {
            return Err(self.selection_error(start, target));
        }
        Ok(target)
    }

    /// A constant that `ldc` can push: an `Object` or a `Primitive`.
    pub fn resolve_constant(&mut self, thread: ThreadId, class: ClassId, index: CpIndex) -> Attempt<Resolved> {
        match self.file(class).pool.get(index) {
            Constant::Class { .. } => {
                let resolved = self.resolve_class(thread, class, index)?;
                Ok(Resolved::Object(self.classes[resolved].mirror))
            }
            Constant::String { .. } => self.resolve_string(class, index).map(Resolved::Object),
            Constant::MethodType { .. } | Constant::MethodHandle { .. } | Constant::Dynamic { .. } => {
                self.link_constant(thread, class, index, 0)
            }
            _ => self.literal(class, index).map(Resolved::Primitive),
        }
    }

    pub fn resolved_constant(&self, class: ClassId, index: CpIndex) -> Option<Resolved> {
        match self.file(class).pool.get(index) {
            Constant::Class { .. } => Some(Resolved::Object(self.classes[self.resolved_class(class, index)?].mirror)),
            _ => self.remembered(class, index),
        }
    }

    fn resolve_string(&mut self, class: ClassId, index: CpIndex) -> Attempt<Cell> {
        if let Some(Resolved::Object(cell)) = self.remembered(class, index) {
            return Ok(cell);
        }
        let cell = self.intern_utf16(&self.file(class).pool.utf16(index))?;
        self.remember(class, index, Resolved::Object(cell));
        Ok(cell)
    }

    /// A number or a string.
    pub(super) fn literal(&mut self, class: ClassId, index: CpIndex) -> Attempt<Value> {
        Ok(match self.file(class).pool.get(index) {
            Constant::Int(value) => value.into(),
            Constant::Long(value) => value.into(),
            Constant::Float(value) => value.into(),
            Constant::Double(value) => value.into(),
            Constant::String { .. } => {
                let cell = self.resolve_string(class, index)?;
                self.heap.root(cell).into()
            }
            _ => return Err(Interrupt::throw("java/lang/ClassFormatError", format!("Constant {index} is no literal"))),
        })
    }
}

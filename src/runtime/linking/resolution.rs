//! Turning a class's symbolic references into the things that they name (JVMS 5.4.3).
//!
//! Each `resolve_` operation loads what it must and remembers its result. Each has a `resolved_` twin for the
//! compiler, which succeeds only if nothing would have to be loaded or thrown. Neither initialises a class.

use crate::classfile::{Bci, Constant, CpIndex, InvokeKind, descriptor};

use crate::runtime::ThreadId;
use crate::runtime::{Attempt, ClassId, FieldId, Interrupt, Linkage, LoadPurpose, Member, MethodId, Resolved, Runtime};

impl Runtime {
    /// A `Class` constant in the pool of `class`.
    pub fn resolve_class(&mut self, thread: ThreadId, class: ClassId, index: CpIndex) -> Attempt<ClassId> {
        if let Some(resolved) = self.remembered_class(class, index) {
            return Ok(resolved);
        }
        let file = self.classes.file(class).clone();
        let name = file.pool.class_name(index);
        // A hidden class can name itself, although no loader knows it.
        let resolved = if index == file.this_class {
            class
        } else {
            self.load_class(thread, self.classes[class].loader, name, LoadPurpose::Linking)?
        };
        self.check_class_access(class, resolved)?;
        self.classes.remember(class, index, Resolved::Class(resolved));
        Ok(resolved)
    }

    /// What [`Self::resolve_class`] has found before.
    pub fn remembered_class(&self, class: ClassId, index: CpIndex) -> Option<ClassId> {
        if let Some(Resolved::Class(resolved)) = self.classes.remembered(class, index) { Some(resolved) } else { None }
    }

    pub fn resolved_class(&self, class: ClassId, index: CpIndex) -> Option<ClassId> {
        match self.classes.remembered(class, index) {
            Some(Resolved::Class(resolved)) => Some(resolved),
            _ if index == self.classes.file(class).this_class => Some(class),
            _ => self
                .loaders
                .find(&self.classes, self.classes[class].loader, self.classes.file(class).pool.class_name(index))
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
        let field = self.resolve_field_constant(thread, self.classes.method(method).class, index)?;
        self.classes.check_field_use(method, field, is_static, is_put)
    }

    pub fn resolved_field(&self, method: MethodId, index: CpIndex, is_static: bool, is_put: bool) -> Option<FieldId> {
        let class = self.classes.method(method).class;
        let field = match self.classes.remembered(class, index) {
            Some(Resolved::Field(field)) => field,
            _ => {
                let named = self.resolved_class(class, self.classes.file(class).pool.member(index).class_index)?;
                self.classes
                    .named_field(class, index, named)
                    .ok()
                    .filter(|&it| self.is_usable(class, named, Member::Field(it)))?
            }
        };
        self.classes.check_field_use(method, field, is_static, is_put).ok()
    }

    /// A `Field` constant in the pool of `class`.
    pub fn resolve_field_constant(&mut self, thread: ThreadId, class: ClassId, index: CpIndex) -> Attempt<FieldId> {
        if let Some(Resolved::Field(field)) = self.classes.remembered(class, index) {
            return Ok(field);
        }
        let named = self.resolve_class(thread, class, self.classes.file(class).pool.member(index).class_index)?;
        let field = self.classes.named_field(class, index, named)?;
        self.check_usable(thread, class, named, Member::Field(field))?;
        self.classes.remember(class, index, Resolved::Field(field));
        Ok(field)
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
        let class = self.classes.method(method).class;
        let callee = self.resolve_method_constant(thread, class, index)?;
        let linkage = self.link_call(class, index, kind, callee)?;
        if self.classes.is_polymorphic(callee) {
            self.link_polymorphic(thread, class, index, callee)
        } else {
            Ok(linkage)
        }
    }

    pub fn resolved_call(&self, method: MethodId, bci: Bci, kind: InvokeKind, index: CpIndex) -> Option<Linkage> {
        if kind == InvokeKind::Dynamic {
            return self.linked_dynamic(method, bci);
        }
        let class = self.classes.method(method).class;
        let callee = match self.classes.remembered(class, index) {
            Some(Resolved::Method(callee)) => callee,
            _ => {
                let named = self.resolved_class(class, self.classes.file(class).pool.member(index).class_index)?;
                self.classes
                    .named_method(class, index, named)
                    .ok()
                    .filter(|&it| self.is_usable(class, named, Member::Method(it)))?
            }
        };
        let linkage = self.link_call(class, index, kind, callee).ok()?;
        if self.classes.is_polymorphic(callee) { self.linked_polymorphic(class, index, callee) } else { Some(linkage) }
    }

    /// A `Method` or `InterfaceMethod` constant in the pool of `class`.
    pub fn resolve_method_constant(&mut self, thread: ThreadId, class: ClassId, index: CpIndex) -> Attempt<MethodId> {
        if let Some(Resolved::Method(method)) = self.classes.remembered(class, index) {
            return Ok(method);
        }
        let named = self.resolve_class(thread, class, self.classes.file(class).pool.member(index).class_index)?;
        let method = self.classes.named_method(class, index, named)?;
        self.check_usable(thread, class, named, Member::Method(method))?;
        self.classes.remember(class, index, Resolved::Method(method));
        Ok(method)
    }

    fn link_call(&self, class: ClassId, index: CpIndex, kind: InvokeKind, callee: MethodId) -> Attempt<Linkage> {
        if self.classes.method(callee).flags.is_static() != (kind == InvokeKind::Static) {
            let expected = match kind {
                InvokeKind::Static => "Expected static",
                InvokeKind::Virtual => "Expecting non-static",
                _ => "Expected instance not static",
            };
            return Err(Interrupt::incompatible(format!(
                "{expected} method '{}'",
                self.classes.method_in_source(callee)
            )));
        }
        match kind {
            InvokeKind::Special => self.special_target(class, index, callee).map(Linkage::Direct),
            _ => Ok(self.classes.linkage_of(callee)),
        }
    }

    /// A call on `super` starts its search at the direct superclass, whichever superclass it names.
    fn special_target(&self, class: ClassId, index: CpIndex, callee: MethodId) -> Attempt<MethodId> {
        let member = self.classes.file(class).pool.member(index);
        let mut start = self.resolved_class(class, member.class_index).unwrap_or(self.classes.method(callee).class);
        let mut target = callee;
        if start != class && !member.is_interface && self.classes.is_virtual(callee) && self.is_subtype(class, start) {
            start = self.classes[class].superclass.unwrap_or(class);
            let found = self.classes.find_method(start, member.name, member.descriptor);
            target = found.filter(|&found| !self.classes.method(found).flags.is_static()).unwrap_or(callee);
        }
        if self.classes.method(target).flags.is_abstract() {
            let message = format!("'{}'", descriptor::source_method(member.class, member.name, member.descriptor));
            return Err(Interrupt::throw("java/lang/AbstractMethodError", message));
        }
        let inherited_default =
            self.classes.holder(target).is_interface() && self.classes.method(target).class != start;
        if inherited_default && self.classes.default_methods(start, target).len() > 1 {
            return Err(self.classes.selection_error(&self.heap, start, target));
        }
        Ok(target)
    }

    /// A constant that `ldc` can push: an `Object` or a `Primitive`.
    pub fn resolve_constant(&mut self, thread: ThreadId, class: ClassId, index: CpIndex) -> Attempt<Resolved> {
        match self.classes.file(class).pool.get(index) {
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
        match self.classes.file(class).pool.get(index) {
            Constant::Class { .. } => Some(Resolved::Object(self.classes[self.resolved_class(class, index)?].mirror)),
            _ => self.classes.remembered(class, index),
        }
    }
}

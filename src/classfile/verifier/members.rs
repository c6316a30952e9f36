//! The rules for instructions that name a field or a method.

use super::frame::BAD_OPERAND;
use super::types::{OBJECT, Type, lineage};
use super::{Hierarchy, Unverified, Verified, Verifier};
use crate::classfile::{CpIndex, InvokeKind, MemberRef, Op, decode_at, descriptor};

impl<H: Hierarchy> Verifier<'_, H> {
    pub(super) fn access_field(&mut self, op: &Op) -> Verified<(), H> {
        let (Op::GetStatic(index, _) | Op::PutStatic(index, _) | Op::GetField(index, _) | Op::PutField(index, _)) = *op
        else {
            return Ok(());
        };
        let field = self.member_at(index);
        self.require(!field.class.starts_with('['), "Expecting reference to class")?;
        let is_write = matches!(op, Op::PutStatic(..) | Op::PutField(..));
        if is_write {
            let value = self.described(field.descriptor);
            self.pop(value)?;
        }
        if matches!(op, Op::GetField(..) | Op::PutField(..)) {
            let mut object = self.pop_any()?;
            // A constructor may fill in its own class's fields early, as those of inner classes do.
            if is_write && object == Type::UninitializedThis && self.declares(field) {
                object = self.current();
            }
            let holder = self.object(field.class);
            self.expect(BAD_OPERAND, object, holder)?;
            self.check_protected(field, object)?;
        }
        if is_write { Ok(()) } else { self.push_result(field.descriptor) }
    }

    fn declares(&self, field: MemberRef) -> bool {
        field.class == self.own_name
            && self.class.fields.iter().any(|own| &*own.name == field.name && &*own.descriptor == field.descriptor)
    }

    pub(super) fn invoke(&mut self, kind: InvokeKind, index: CpIndex) -> Verified<(), H> {
        let pool = &self.class.pool;
        let (method, signature) = (self.member_at(index), pool.descriptor(index));
        let name = if kind == InvokeKind::Dynamic { pool.dynamic(index).name } else { method.name };
        let constructs = name == "<init>" && kind == InvokeKind::Special;
        self.require(constructs || !name.starts_with('<'), "Illegal call to internal method")?;
        let may_name_interface = kind == InvokeKind::Interface || self.class.version.major >= 52;
        self.require(may_name_interface || !method.is_interface, "Illegal type at constant pool entry")?;
        if kind == InvokeKind::Special && !constructs {
            self.check_special_holder(method)?;
        }
        for parameter in descriptor::parameters(signature).collect::<Vec<_>>().into_iter().rev() {
            let parameter = self.described(parameter);
            self.pop(parameter)?;
        }
        match kind {
            InvokeKind::Static | InvokeKind::Dynamic => {}
            InvokeKind::Special if constructs => self.construct(method)?,
            InvokeKind::Special => drop(self.pop_instance_of(self.own_name)?),
            InvokeKind::Interface => drop(self.pop_instance_of(method.class)?),
            InvokeKind::Virtual => {
                let receiver = self.pop_instance_of(method.class)?;
                let is_array = self.name_of(receiver).is_some_and(|name| name.starts_with('['));
                // An array's `clone` is public, though it is found in `Object`.
                if !(is_array && method.class == OBJECT && method.name == "clone") {
                    self.check_protected(method, receiver)?;
                }
            }
        }
        self.push_result(descriptor::result(signature))
    }

    /// `invokespecial` reaches only this class, its superclasses and its direct superinterfaces.
    fn check_special_holder(&mut self, method: MemberRef) -> Verified<(), H> {
        let class = self.class;
        if method.class == self.own_name
            || class.superclass.iter().chain(&class.interfaces).any(|name| &**name == method.class)
        {
            return Ok(());
        }
        let (current, holder) = (self.current(), self.object(method.class));
        let inherits = self.is_assignable(current, holder)?;
        self.require(inherits, "Bad invokespecial instruction: current class isn't assignable to reference class.")?;
        let cause = "Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.";
        self.require(!method.is_interface, cause)
    }

    fn construct(&mut self, constructor: MemberRef) -> Verified<(), H> {
        let (class, receiver) = (self.class, self.pop_any()?);
        let constructed = match receiver {
            Type::UninitializedThis => {
                let is_near =
                    constructor.class == self.own_name || Some(constructor.class) == class.superclass.as_deref();
                self.require(is_near, "Bad <init> method call")?;
                self.frame.awaits_super = false;
                self.current()
            }
            Type::Uninitialized(bci) => {
                let made = decode_at(self.code, &class.pool, bci).map(|instruction| instruction.op);
                let matches = matches!(made, Ok(Op::New(made)) if self.class_at(made) == constructor.class);
                self.require(matches, "Call to wrong <init> method")?;
                let constructed = self.object(constructor.class);
                self.check_protected(constructor, constructed)?;
                constructed
            }
            _ => {
                return Err(self.bad_operand(
                    "Bad operand type when invoking <init>",
                    receiver,
                    "an uninitialized type",
                ));
            }
        };
        self.charge(self.frame.size())?;
        self.frame.replace(receiver, constructed);
        Ok(())
    }

    /// A protected member that is inherited from another package may be used only on this class's own instances.
    fn check_protected(&mut self, member: MemberRef, object: Type) -> Verified<(), H> {
        let (current, hierarchy) = (self.current(), &*self.hierarchy);
        let mut superclasses = lineage(hierarchy, hierarchy.current()).skip(1);
        if object == current || !superclasses.any(|class| hierarchy.name(class) == member.class) {
            return Ok(());
        }
        drop(superclasses);
        let holder = self.hierarchy.load(member.class).map_err(Unverified::Loading)?;
        if !self.hierarchy.is_protected_elsewhere(holder, member.name, member.descriptor) {
            return Ok(());
        }
        // Anything passes for an interface, but that must not open up `Object`'s protected methods.
        if self.name_of(object) == Some(OBJECT) || !self.is_assignable(object, current)? {
            return Err(self.bad_operand("Bad access to protected data", object, &self.show(current)));
        }
        Ok(())
    }
}

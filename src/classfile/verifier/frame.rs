//! A frame of types, and the checked ways to change it.

use super::types::{OBJECT, Type};
use super::{Hierarchy, Unverified, Verified, Verifier};
use crate::classfile::{Kind, Slot, StackOp, descriptor};

pub(super) const BAD_OPERAND: &str = "Bad type on operand stack";

#[derive(Clone, Debug, Default)]
pub(super) struct Frame {
    /// `max_locals` of them.
    pub locals: Vec<Type>,
    pub stack: Vec<Type>,
    /// The constructor may not return yet, even if it has overwritten its receiver.
    pub awaits_super: bool,
}

impl Frame {
    pub fn size(&self) -> usize {
        self.locals.len() + self.stack.len()
    }

    pub fn replace(&mut self, old: Type, new: Type) {
        for slot in self.locals.iter_mut().chain(&mut self.stack).filter(|slot| **slot == old) {
            *slot = new;
        }
    }

    pub fn set_local(&mut self, slot: Slot, value: Type) {
        let slot = usize::from(slot);
        if slot > 0 && self.locals[slot - 1].is_wide() {
            self.locals[slot - 1] = Type::Top;
        }
        for (local, value) in self.locals[slot..].iter_mut().zip(value.slots()) {
            *local = value;
        }
    }
}

impl<H: Hierarchy> Verifier<'_, H> {
    /// The types of the arguments, one entry each.
    pub(super) fn argument_types(&mut self) -> Vec<Type> {
        let method = self.method;
        let receiver = if method.is_constructor() && &*self.class.name != OBJECT {
            Some(Type::UninitializedThis)
        } else {
            (!method.flags.is_static()).then(|| self.current())
        };
        let parameters = descriptor::parameters(&method.descriptor).map(|parameter| self.described(parameter));
        receiver.into_iter().chain(parameters).collect()
    }

    /// Spreads values out over slots.
    pub(super) fn frame_of(&mut self, locals: &[Type], stack: &[Type]) -> Verified<Frame, H> {
        let [mut locals, stack] =
            [locals, stack].map(|values| values.iter().flat_map(|value| value.slots()).collect::<Vec<_>>());
        self.require(locals.len() <= usize::from(self.code.max_locals), "Local variable table overflow")?;
        self.require(stack.len() <= usize::from(self.code.max_stack), "Operand stack overflow")?;
        locals.resize(self.code.max_locals.into(), Type::Top);
        let frame = Frame { awaits_super: locals.contains(&Type::UninitializedThis), locals, stack };
        self.charge(frame.size())?;
        Ok(frame)
    }

    pub(super) fn push(&mut self, value: Type) -> Verified<(), H> {
        self.frame.stack.extend(value.slots());
        self.check_depth()
    }

    fn check_depth(&self) -> Verified<(), H> {
        if self.frame.stack.len() <= usize::from(self.code.max_stack) {
            Ok(())
        } else {
            Err(self.rejection("Operand stack overflow", "Exceeded max stack size."))
        }
    }

    fn underflow(&self) -> Unverified<H::Error> {
        self.rejection("Operand stack underflow", "Attempt to pop empty stack.")
    }

    /// Pops one value, however wide.
    pub(super) fn pop_any(&mut self) -> Verified<Type, H> {
        self.frame.stack.pop_if(|top| *top == Type::SecondHalf);
        self.frame.stack.pop().ok_or_else(|| self.underflow())
    }

    /// Complains of the value that was popped last.
    pub(super) fn bad_operand(&self, cause: &'static str, found: Type, wanted: &str) -> Unverified<H::Error> {
        self.mismatch(cause, found, &format!("current frame, stack[{}]", self.frame.stack.len()), wanted)
    }

    pub(super) fn expect(&mut self, cause: &'static str, found: Type, wanted: Type) -> Verified<Type, H> {
        if self.is_assignable(found, wanted)? {
            Ok(found)
        } else {
            Err(self.bad_operand(cause, found, &self.show(wanted)))
        }
    }

    pub(super) fn pop(&mut self, wanted: Type) -> Verified<Type, H> {
        let found = self.pop_any()?;
        self.expect(BAD_OPERAND, found, wanted)
    }

    pub(super) fn pop_instance_of(&mut self, class: &str) -> Verified<Type, H> {
        let wanted = self.object(class);
        self.pop(wanted)
    }

    /// Any reference will do for `Kind::Reference`, even to an object that has not been constructed.
    pub(super) fn pop_kind(&mut self, kind: Kind) -> Verified<Type, H> {
        if let Some(primitive) = Type::primitive(kind) {
            return self.pop(primitive);
        }
        let found = self.pop_any()?;
        if found.is_reference() { Ok(found) } else { Err(self.bad_operand(BAD_OPERAND, found, "reference type")) }
    }

    pub(super) fn local(&self, kind: Kind, slot: Slot) -> Verified<Type, H> {
        let (found, wanted) = (self.frame.locals[usize::from(slot)], Type::primitive(kind));
        if wanted.map_or(found.is_reference(), |wanted| wanted == found) {
            return Ok(found);
        }
        let wanted = wanted.map_or("reference type".into(), |wanted| self.show(wanted));
        Err(self.mismatch("Bad local variable type", found, &format!("current frame, locals[{slot}]"), &wanted))
    }

    pub(super) fn shuffle(&mut self, op: StackOp) -> Verified<(), H> {
        let (stack, taken) = (&self.frame.stack, op.shuffle().0);
        let base = stack.len().checked_sub(taken).ok_or_else(|| self.underflow())?;
        // The slots move as one or two groups, and no group may start in the middle of a value.
        let upper_group =
            if matches!(op, StackOp::Pop2 | StackOp::Dup2 | StackOp::Dup2X1 | StackOp::Dup2X2) { 2 } else { 1 };
        let splits =
            |index: usize| stack[index] == Type::SecondHalf && (index == base || index == stack.len() - upper_group);
        if let Some(index) = (base..stack.len()).find(|&index| splits(index) || stack[index] == Type::Top) {
            let place = format!("current frame, stack[{index}]");
            return Err(self.mismatch(BAD_OPERAND, stack[index], &place, "category1 type"));
        }
        op.apply(&mut self.frame.stack);
        self.check_depth()
    }
}

//! The jumps that bytecode cannot express: `invokeBasic` and the `linkTo` methods.

use crate::classfile::{CpIndex, InvokeKind};
use crate::heap::Ref;
use crate::runtime::{Attempt, ClassId, HandleIntrinsic, Interrupt, Linkage, LoaderId, Member, MethodId, Runtime};
use crate::runtime::{METHOD_HANDLE, VAR_HANDLE};

impl Runtime {
    /// Whether a call is `invokedynamic` or signature polymorphic, which can be told without resolving it.
    pub fn is_handle_call(&self, class: ClassId, kind: InvokeKind, index: CpIndex) -> bool {
        kind == InvokeKind::Dynamic || {
            let member = self.classes.file(class).pool.member(index);
            let is_handle = matches!(member.class, METHOD_HANDLE | VAR_HANDLE);
            let holder = is_handle.then(|| self.loaders.find(&self.classes, LoaderId::BOOT, member.class)).flatten();
            holder.map_or(is_handle, |holder| self.classes.polymorphic_method(holder, member.name).is_some())
        }
    }

    /// The method that a `MemberName` names, once it is resolved.
    #[inline]
    pub fn member_target(&self, member_name: Ref) -> Option<MethodId> {
        match self.resolved_member(member_name)? {
            Member::Method(method) => Some(method),
            Member::Field(_) => None,
        }
    }

    /// The code of a handle's lambda form, which takes the handle and then its arguments.
    #[inline]
    pub fn form_entry(&self, handle: Ref) -> Option<MethodId> {
        let form = self.heap.field_ref(handle.non_null()?, self.known.handle_form).non_null()?;
        self.member_target(self.heap.field_ref(form, self.known.form_entry))
    }

    /// What a `linkTo` call amounts to, without its last argument, if that is this `MemberName`.
    pub fn member_linkage(&self, intrinsic: HandleIntrinsic, member_name: Ref) -> Option<Linkage> {
        let method = self.member_target(member_name)?;
        match intrinsic {
            HandleIntrinsic::InvokeBasic => None,
            // The library makes handles for `invokeBasic` itself, and for no other polymorphic method.
            _ if self.classes.is_polymorphic(method) => Some(Linkage::Handle(HandleIntrinsic::InvokeBasic)),
            HandleIntrinsic::LinkToStatic | HandleIntrinsic::LinkToSpecial => Some(Linkage::Direct(method)),
            HandleIntrinsic::LinkToVirtual | HandleIntrinsic::LinkToInterface => Some(self.classes.linkage_of(method)),
        }
    }

    /// The method that an intrinsic passes its arguments on to, given the first and the last of them. Only
    /// `invokeBasic` passes on the last. An argument that is no reference is not looked at.
    #[inline]
    pub fn linker_target(&self, intrinsic: HandleIntrinsic, first: Ref, last: Ref) -> Attempt<MethodId> {
        if intrinsic != HandleIntrinsic::LinkToStatic && first.is_null() {
            return Err(Interrupt::null_pointer());
        }
        let unresolved = || Interrupt::throw("java/lang/InternalError", "a method handle has no target");
        if intrinsic == HandleIntrinsic::InvokeBasic {
            return self.form_entry(first).ok_or_else(unresolved);
        }
        match self.member_linkage(intrinsic, last).ok_or_else(unresolved)? {
            Linkage::Virtual { method, .. } | Linkage::Interface { method, .. } => {
                self.classes.dispatch(&self.heap, first, method)
            }
            Linkage::Direct(method) if self.classes.method(method).flags.is_abstract() => {
                Err(self.classes.selection_error(&self.heap, self.heap.class_of(first), method))
            }
            Linkage::Direct(method) => Ok(method),
            _ => self.form_entry(first).ok_or_else(unresolved),
        }
    }

    pub fn retarget(&mut self, site: Ref, target: Ref) {
        self.set_named(site, "target", target);
        self.handles.count_retargeting();
    }
}

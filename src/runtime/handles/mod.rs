//! Method handles and `invokedynamic`.
//!
//! The class library does nearly all of the work. Asked to link a call site, it runs the bootstrap method, compiles the
//! resulting handle's *lambda form* to bytecode, and answers with an ordinary static method and one more argument for
//! it, the *appendix*. The VM remembers the pair ([`linking`]), finds members by name ([`members`]), and supplies the
//! few jumps that bytecode cannot express: to the method that a handle or a `MemberName` points at.
//!
//! ```text
//! invokedynamic  ->  linkToTargetMethod(args, handle)  ->  handle.invokeBasic(args)  ->  the handle's lambda form
//!                ->  linkToStatic(args, memberName)    ->  the target
//! ```

mod linking;
mod members;

pub use linking::HandleStep;

use super::LoaderId;
use super::{Attempt, ClassId, HandleIntrinsic, Interrupt, Linkage, Member, MethodId, Runtime};
use crate::classfile::InvokeKind;
use crate::classfile::{AccessFlags, Bci, CpIndex};
use crate::heap::{Cell, Ref};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

const METHOD_HANDLE: &str = "java/lang/invoke/MethodHandle";
const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";

/// What has been linked through the class library.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Handles {
    calls: FxHashMap<Place, Linkage>,
    /// The root cell of the `LinkageError` with which a place failed, and will fail every time.
    failures: FxHashMap<Place, Cell>,
    /// The root cell of each `MethodType`, by its parameters and then its result.
    method_types: FxHashMap<Box<[ClassId]>, Cell>,
    /// The offset of `MethodHandle.form`,
    form: u32,
    /// and of `LambdaForm.vmentry`. Both are known before there is any handle.
    entry: u32,
    retargetings: u32,
}

/// Something that is linked once. Two `invokedynamic` instructions are two places even if they share a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Place {
    Constant(ClassId, CpIndex),
    Site(MethodId, Bci),
}

impl HandleIntrinsic {
    fn named(name: &str) -> Option<HandleIntrinsic> {
        Some(match name {
            "invokeBasic" => HandleIntrinsic::InvokeBasic,
            "linkToStatic" => HandleIntrinsic::LinkToStatic,
            "linkToSpecial" => HandleIntrinsic::LinkToSpecial,
            "linkToVirtual" => HandleIntrinsic::LinkToVirtual,
            "linkToInterface" => HandleIntrinsic::LinkToInterface,
            _ => return None,
        })
    }
}

impl Runtime {
    /// Whether a method takes whatever arguments a call gives it (JVMS 2.9.3).
    #[inline]
    pub(super) fn is_polymorphic(&self, method: MethodId) -> bool {
        self.methods[method].flags.contains(AccessFlags::NATIVE | AccessFlags::VARARGS)
            && matches!(&*self.holder(method).name, METHOD_HANDLE | VAR_HANDLE)
    }

    /// The signature-polymorphic method that a class declares under this name.
    pub(super) fn polymorphic_method(&self, class: ClassId, name: &str) -> Option<MethodId> {
        let class = Some(&self.classes[class]).filter(|class| matches!(&*class.name, METHOD_HANDLE | VAR_HANDLE))?;
        class.methods().find(|&method| self.is_polymorphic(method) && *self.method_info(method).name == *name)
    }

    /// Whether a call is `invokedynamic` or signature polymorphic, which can be told without resolving it.
    pub fn is_handle_call(&self, class: ClassId, kind: InvokeKind, index: CpIndex) -> bool {
        kind == InvokeKind::Dynamic || {
            let member = self.file(class).pool.member(index);
            let is_handle = matches!(member.class, METHOD_HANDLE | VAR_HANDLE);
            let holder = is_handle.then(|| self.find_loaded(LoaderId::BOOT, member.class)).flatten();
            holder.map_or(is_handle, |holder| self.polymorphic_method(holder, member.name).is_some())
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
        let form = self.heap.field_ref(handle.non_null()?, self.handles.form).non_null()?;
        self.member_target(self.heap.field_ref(form, self.handles.entry))
    }

    /// What a `linkTo` call amounts to, without its last argument, if that is this `MemberName`.
    pub fn member_linkage(&self, intrinsic: HandleIntrinsic, member_name: Ref) -> Option<Linkage> {
        let method = self.member_target(member_name)?;
        match intrinsic {
            HandleIntrinsic::InvokeBasic => None,
            // The library makes handles for `invokeBasic` itself, and for no other polymorphic method.
            _ if self.is_polymorphic(method) => Some(Linkage::Handle(HandleIntrinsic::InvokeBasic)),
            HandleIntrinsic::LinkToStatic | HandleIntrinsic::LinkToSpecial => Some(Linkage::Direct(method)),
            HandleIntrinsic::LinkToVirtual | HandleIntrinsic::LinkToInterface => Some(self.linkage_of(method)),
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
            Linkage::Virtual { method, .. } | Linkage::Interface { method, .. } => self.dispatch(first, method),
            Linkage::Direct(method) if self.methods[method].flags.is_abstract() => {
                Err(self.selection_error(self.class_of(first), method))
            }
            Linkage::Direct(method) => Ok(method),
            _ => self.form_entry(first).ok_or_else(unresolved),
        }
    }

    pub fn retarget(&mut self, site: Ref, target: Ref) {
        self.set_named(site, "target", target);
        self.handles.retargetings = self.handles.retargetings.wrapping_add(1);
    }

    /// How often any call site has been given a new target. Code that inlined one is checked when this changes.
    pub fn retargetings(&self) -> u32 {
        self.handles.retargetings
    }
}

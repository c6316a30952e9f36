//! `MemberName`, the library's reference to a field or method. Java code fills in a class, a name and a type; the VM
//! finds the member, corrects the class and the flags, and keeps the member's number in a word that Java cannot see.

use crate::classfile::{AccessFlags, HandleKind, descriptor};
use crate::heap::Ref;
use crate::runtime::METHOD_HANDLE;
use crate::runtime::{Attempt, ClassId, Classes, FieldId, HandleIntrinsic, Interrupt, Linkage, Member, MethodId};
use crate::runtime::{Pragmas, Runtime, ThreadId, VM_WORD};

// The bits of `MemberName.flags` above the modifiers.
const IS_METHOD: i32 = 1 << 16;
const IS_CONSTRUCTOR: i32 = 1 << 17;
const IS_FIELD: i32 = 1 << 18;
const CALLER_SENSITIVE: i32 = 1 << 20;
const TRUSTED_FINAL: i32 = 1 << 21;
const HIDDEN_MEMBER: i32 = 1 << 22;
const KIND_SHIFT: u32 = 24;

// The two halves of the hidden word. Each holds a number plus one, or zero.
const METHOD_WORD: u32 = VM_WORD;
const FIELD_WORD: u32 = VM_WORD + 4;

/// What an unresolved `MemberName` asks for.
pub struct MemberRequest {
    kind: HandleKind,
    pub class: ClassId,
    pub name: String,
    pub descriptor: String,
}

impl HandleIntrinsic {
    pub(super) fn named(name: &str) -> Option<HandleIntrinsic> {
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
    /// What a `MemberName` names, unless it is null or unresolved.
    #[inline]
    pub fn resolved_member(&self, member_name: Ref) -> Option<Member> {
        let number = |word| self.heap.field::<u32>(member_name.non_null()?, word).checked_sub(1);
        let method = number(METHOD_WORD).map(|number| Member::Method(MethodId::from_raw_unchecked(number)));
        method.or_else(|| number(FIELD_WORD).map(|number| Member::Field(FieldId::from_raw_unchecked(number))))
    }

    /// `None` if a part is missing.
    pub fn member_request(&self, member_name: Ref) -> Option<MemberRequest> {
        let of_class = |mirror| self.classes[self.class_of_mirror(mirror)].descriptor();
        let given = self.named_ref(member_name, "type")?;
        let descriptor = match self.heap.class_of(given) {
            class if class == self.known.string => self.string(given),
            class if class == self.known.class => of_class(given),
            _ => {
                let parameters = self.heap.element_refs(self.named_ref(given, "ptypes")?).into_iter().map(of_class);
                format!("({}){}", parameters.collect::<String>(), of_class(self.named_ref(given, "rtype")?))
            }
        };
        Some(MemberRequest {
            kind: HandleKind::from_number((self.get_named(member_name, "flags").int() >> KIND_SHIFT) as u8 & 0xf)?,
            class: self.class_of_mirror(self.named_ref(member_name, "clazz")?),
            name: self.string(self.named_ref(member_name, "name")?),
            descriptor,
        })
    }

    /// Finds the member as an instruction of the same kind would, without asking who may use it.
    pub fn find_member(&mut self, thread: ThreadId, request: &MemberRequest) -> Attempt<Member> {
        let MemberRequest { kind, class, ref name, ref descriptor } = *request;
        self.link(thread, class)?;
        if kind.is_field() {
            return self.classes.require_field(class, name, descriptor).map(Member::Field);
        }
        let is_interface = self.classes[class].is_interface();
        if matches!((kind, is_interface), (HandleKind::InvokeVirtual, true) | (HandleKind::InvokeInterface, false)) {
            return Err(self.classes.wrong_sort_of_class(class));
        }
        let spelt = || format!("'{}'", descriptor::source_method(&self.classes[class].name, name, descriptor));
        let method = match self.classes.polymorphic_method(class, name) {
            // The library has its own ways to make handles for `invoke`, `invokeExact` and the modes of a `VarHandle`.
            Some(method) => HandleIntrinsic::named(name).map(|_| method),
            None => self.classes.find_method(class, name, descriptor).filter(|_| name != "<clinit>"),
        };
        let method = method.ok_or_else(|| Interrupt::throw("java/lang/NoSuchMethodError", spelt()))?;
        let flags = self.classes.method(method).flags;
        if flags.is_static() != (kind == HandleKind::InvokeStatic) {
            let expected = if flags.is_static() { "Expecting non-static" } else { "Expected static" };
            return Err(Interrupt::incompatible(format!("{expected} method {}", spelt())));
        }
        // What a class leaves open of an interface fails only when it is called.
        let is_left_open = !is_interface && self.classes.holder(method).is_interface();
        if kind == HandleKind::InvokeSpecial && flags.is_abstract() && !is_left_open {
            return Err(Interrupt::throw("java/lang/AbstractMethodError", spelt()));
        }
        Ok(Member::Method(method))
    }

    /// Makes a `MemberName` name what was found for its request or, without one, a member known from reflection.
    pub fn bind_member(&mut self, member_name: Ref, member: Member, request: Option<&MemberRequest>) -> Attempt<()> {
        let (word, number, class, flags) = match member {
            Member::Field(field) => {
                let is_write =
                    request.is_some_and(|it| matches!(it.kind, HandleKind::PutField | HandleKind::PutStatic));
                (FIELD_WORD, field.raw(), self.classes.field(field).class, field_bits(&self.classes, field, is_write))
            }
            // The library notices that the name stays empty, and makes do.
            Member::Method(method) if request.is_none() && self.classes.is_polymorphic(method) => return Ok(()),
            Member::Method(method) => {
                self.find_handle_fields()?;
                let (class, kind) = call_of(&self.classes, method, request);
                (METHOD_WORD, method.raw(), class, method_bits(&self.classes, method, kind))
            }
        };
        self.heap.set_field(member_name, word, number + 1);
        self.set_named(member_name, "clazz", self.mirror(class));
        self.set_named(member_name, "flags", flags);
        Ok(())
    }

    fn find_handle_fields(&mut self) -> Attempt<()> {
        if self.known.handle_form == 0 {
            let (handle, form) = (self.boot_class(METHOD_HANDLE)?, self.boot_class("java/lang/invoke/LambdaForm")?);
            self.known.form_entry = self.classes.known_field(form, "vmentry").offset;
            self.known.handle_form = self.classes.known_field(handle, "form").offset;
        }
        Ok(())
    }
}

/// The class that a handle says the method is in, and the simplest kind of call that reaches it.
fn call_of(classes: &Classes, method: MethodId, request: Option<&MemberRequest>) -> (ClassId, HandleKind) {
    let holder = classes.method(method).class;
    match (classes.linkage_of(method), request) {
        _ if classes.method(method).flags.is_static() => (holder, HandleKind::InvokeStatic),
        (Linkage::Direct(_), _) | (_, Some(MemberRequest { kind: HandleKind::InvokeSpecial, .. })) => {
            (holder, HandleKind::InvokeSpecial)
        }
        // A method that a class has only from an interface counts as the class's own.
        (Linkage::Interface { .. }, Some(&MemberRequest { kind: kind @ HandleKind::InvokeVirtual, class, .. })) => {
            (class, kind)
        }
        (Linkage::Interface { .. }, _) => (holder, HandleKind::InvokeInterface),
        _ => (holder, HandleKind::InvokeVirtual),
    }
}

fn method_bits(classes: &Classes, method: MethodId, kind: HandleKind) -> i32 {
    let (pragmas, mut flags) = (classes.pragmas(method), classes.method(method).flags);
    if classes.is_polymorphic(method) {
        flags -= AccessFlags::VARARGS;
    }
    i32::from(flags.bits())
        | (kind as i32) << KIND_SHIFT
        | if classes.method_info(method).is_constructor() { IS_CONSTRUCTOR } else { IS_METHOD }
        | if pragmas.contains(Pragmas::CALLER_SENSITIVE) { CALLER_SENSITIVE } else { 0 }
        | if pragmas.contains(Pragmas::HIDDEN) { HIDDEN_MEMBER } else { 0 }
}

fn field_bits(classes: &Classes, field: FieldId, is_write: bool) -> i32 {
    let flags = classes.field(field).flags;
    let kind = match (is_write, flags.is_static()) {
        (false, false) => HandleKind::GetField,
        (false, true) => HandleKind::GetStatic,
        (true, false) => HandleKind::PutField,
        (true, true) => HandleKind::PutStatic,
    };
    let trust = if classes.is_trusted_final(field) { TRUSTED_FINAL } else { 0 };
    i32::from(flags.bits()) | (kind as i32) << KIND_SHIFT | IS_FIELD | trust
}

//! `java.lang.invoke.MethodHandleNatives`: what the library's method handles ask of the VM.

use super::reflect::{charge_for_search, reflected_field, reflected_method};
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::{Attempt, FieldId, Interrupt, Member};

/// The mode of the public lookup, which speaks for no class's loader.
const UNCONDITIONAL: i32 = 0x20;

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/lang/invoke/MethodHandleNatives",
        [
            ("init", Native::ordinary(init)),
            ("expand", Native::ordinary(expand)),
            ("resolve", Native::ordinary(resolve)),
            ("objectFieldOffset", Native::leaf(offset)),
            ("staticFieldOffset", Native::leaf(offset)),
            (
                "staticFieldBase",
                Native::leaf(|call| Ok(call.runtime.mirror(call.runtime.classes.field(field(call)?).class).into())),
            ),
            ("setCallSiteTargetNormal", Native::ordinary(retarget)),
            ("setCallSiteTargetVolatile", Native::ordinary(retarget)),
        ],
    );
    // Only reflection reaches these bodies; a call instruction is linked past them.
    table.add(
        "java/lang/invoke/MethodHandle",
        ["invoke", "invokeExact"].map(|name| (name, Native::ordinary(refuse_reflection))),
    );
}

fn internal_error(message: &str) -> Interrupt {
    Interrupt::throw("java/lang/InternalError", message)
}

/// Points a `MemberName` at a `Field`, `Method` or `Constructor`.
fn init(call: &mut NativeCall) -> Attempt<Value> {
    let (member_name, reflected) = (call.object(0)?, call.object(1)?);
    let member = if call.runtime.is_library_instance(reflected, "java/lang/reflect/Field") {
        Member::Field(reflected_field(call.runtime, reflected)?)
    } else {
        Member::Method(reflected_method(call.runtime, reflected)?)
    };
    call.runtime.bind_member(member_name, member, None).map(|()| Value::VOID)
}

/// Fills in whatever a resolved `MemberName` lacks.
fn expand(call: &mut NativeCall) -> Attempt<Value> {
    let (member_name, runtime) = (call.object(0)?, &mut *call.runtime);
    let member = runtime.resolved_member(member_name).ok_or_else(|| internal_error("nothing to expand"))?;
    let (name, descriptor) = match member {
        Member::Field(field) => {
            (&runtime.classes.field_info(field).name, &runtime.classes.field_info(field).descriptor)
        }
        Member::Method(method) => {
            (&runtime.classes.method_info(method).name, &runtime.classes.method_info(method).descriptor)
        }
    };
    let (name, descriptor, class) =
        (name.clone(), descriptor.clone(), runtime.mirror(runtime.classes.declaration(member).0));
    for (part, value) in
        [("clazz", class), ("name", runtime.intern(&name)?), ("type", runtime.new_string(&descriptor)?)]
    {
        if runtime.named_ref(member_name, part).is_none() {
            runtime.set_named(member_name, part, value);
        }
    }
    Ok(Value::VOID)
}

fn resolve(call: &mut NativeCall) -> Attempt<Value> {
    let (member_name, is_speculative) = (call.object(0)?, call.boolean(3));
    if call.runtime.resolved_member(member_name).is_some() {
        return Ok(member_name.into());
    }
    match find_and_bind(call) {
        Err(Interrupt::ThrowNew(_)) if is_speculative => Ok(Value::NULL),
        outcome => outcome.map(|()| member_name.into()),
    }
}

fn find_and_bind(call: &mut NativeCall) -> Attempt<()> {
    let (member_name, caller, mode) = (call.reference(0), call.reference(1), call.int(2));
    let incomplete = || Interrupt::throw("java/lang/IllegalArgumentException", "nothing to resolve");
    let request = call.runtime.member_request(member_name).ok_or_else(incomplete)?;
    call.charge_excess(request.name.len() + request.descriptor.len());
    charge_for_search(call, request.class);
    let runtime = &mut *call.runtime;
    let member = runtime.find_member(call.thread, &request)?;
    if let Some(caller) = caller.non_null().map(|mirror| runtime.class_of_mirror(mirror)) {
        // The library checks access to a field itself, and has its own words for a refusal.
        if matches!(member, Member::Method(_)) {
            runtime.check_member_access(call.thread, caller, request.class, member)?;
        }
        if mode & UNCONDITIONAL == 0 {
            runtime.constrain_member(caller, member)?;
        }
    }
    runtime.bind_member(member_name, member, Some(&request))
}

fn field(call: &NativeCall) -> Attempt<FieldId> {
    match call.runtime.resolved_member(call.reference(0)) {
        Some(Member::Field(field)) => Ok(field),
        _ => Err(internal_error("mname not resolved")),
    }
}

fn offset(call: &mut NativeCall) -> Attempt<Value> {
    Ok(call.runtime.classes.unsafe_offset(field(call)?).into())
}

fn retarget(call: &mut NativeCall) -> Attempt<Value> {
    let (site, target) = (call.object(0)?, call.object(1)?);
    call.runtime.retarget(site, target);
    Ok(Value::VOID)
}

fn refuse_reflection(call: &mut NativeCall) -> Attempt<Value> {
    let message =
        format!("cannot reflectively invoke MethodHandle.{}", call.runtime.classes.method_info(call.method).name);
    Err(Interrupt::throw("java/lang/UnsupportedOperationException", message))
}

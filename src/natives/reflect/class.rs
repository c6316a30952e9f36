//! What a `Class` can tell from the attributes of its file: nesting, nests, sealing, signatures and annotations.

use super::{charge_for_search, class_argument, optional_bytes, optional_string};
use crate::classfile::{AccessFlags, ClassFile, CpIndex, Version};
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, ClassId, Interrupt};

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/lang/Class",
        [
            ("getEnclosingMethod0", Native::ordinary(|call| with_file(call, enclosing_method))),
            ("getDeclaringClass0", Native::ordinary(|call| with_file(call, declaring_class))),
            ("getSimpleBinaryName0", Native::leaf(|call| with_file(call, simple_name))),
            ("getGenericSignature0", Native::leaf(|call| with_file(call, generic_signature))),
            ("getRawAnnotations", Native::leaf(|call| attribute(call, "RuntimeVisibleAnnotations"))),
            ("getRawTypeAnnotations", Native::leaf(|call| attribute(call, "RuntimeVisibleTypeAnnotations"))),
            ("isRecord0", Native::leaf(|call| with_file(call, |_, _, file| Ok(file.is_record().into())))),
            ("getDeclaredClasses0", Native::ordinary(declared_classes)),
            ("getNestHost0", Native::ordinary(nest_host)),
            ("getNestMembers0", Native::ordinary(nest_members)),
            ("getPermittedSubclasses0", Native::ordinary(|call| with_file(call, permitted_subclasses))),
            ("getClassFileVersion0", Native::leaf(file_version)),
            ("getClassAccessFlagsRaw0", Native::leaf(access_flags)),
        ],
    );
}

/// Asks about the receiver's file. For an array or a primitive it returns null or false.
pub(super) fn with_file(
    call: &mut NativeCall,
    ask: impl FnOnce(&mut NativeCall, ClassId, &ClassFile) -> Attempt<Value>,
) -> Attempt<Value> {
    let class = class_argument(call, 0)?;
    charge_for_search(call, class);
    call.runtime.classes[class].file().cloned().map_or(Ok(Value::NULL), |file| ask(call, class, &file))
}

fn attribute(call: &mut NativeCall, name: &str) -> Attempt<Value> {
    with_file(call, |call, _, file| optional_bytes(call.runtime, file.attributes.find(&file.pool, name)))
}

fn generic_signature(call: &mut NativeCall, _: ClassId, file: &ClassFile) -> Attempt<Value> {
    optional_string(call.runtime, file.attributes.generic_signature(&file.pool))
}

fn simple_name(call: &mut NativeCall, _: ClassId, file: &ClassFile) -> Attempt<Value> {
    let name = file.as_inner_class().and_then(|entry| entry.simple_name);
    optional_string(call.runtime, name.map(|name| file.pool.utf8(name)))
}

fn enclosing_method(call: &mut NativeCall, class: ClassId, file: &ClassFile) -> Attempt<Value> {
    let Some(enclosing) = file.enclosing_method() else { return Ok(Value::NULL) };
    let runtime = &mut *call.runtime;
    let outer = runtime.resolve_class(call.thread, class, enclosing.class)?;
    let mut parts = [runtime.mirror(outer), Ref::NULL, Ref::NULL];
    if let Some((name, descriptor)) = enclosing.name_and_type.map(|index| file.pool.name_and_type(index)) {
        (parts[1], parts[2]) = (runtime.intern(name)?, runtime.new_string(descriptor)?);
    }
    Ok(runtime.new_ref_array(runtime.known.object, &parts)?.into())
}

fn declaring_class(call: &mut NativeCall, class: ClassId, file: &ClassFile) -> Attempt<Value> {
    let Some(outer) = file.as_inner_class().and_then(|entry| entry.outer) else { return Ok(Value::NULL) };
    let outer = call.runtime.resolve_class(call.thread, class, outer)?;
    for index in member_classes(call, outer) {
        let is_namesake = call.runtime.classes.file(outer).pool.class_name(index) == &*file.name;
        if is_namesake && call.runtime.resolve_class(call.thread, outer, index)? == class {
            return Ok(call.runtime.mirror(outer).into());
        }
    }
    let [outer, inner] = [outer, class].map(|class| call.runtime.classes.class_name(class));
    let message = format!("{outer} and {inner} disagree on InnerClasses attribute");
    Err(Interrupt::throw("java/lang/IncompatibleClassChangeError", message))
}

/// The constants of the classes that `class` declares as members.
fn member_classes(call: &NativeCall, class: ClassId) -> Vec<CpIndex> {
    let Some(file) = call.runtime.classes[class].file() else { return Vec::new() };
    charge_for_search(call, class);
    let is_ours = |outer| file.pool.class_name(outer) == &*file.name;
    file.inner_classes().iter().filter(|entry| entry.outer.is_some_and(is_ours)).map(|entry| entry.inner).collect()
}

fn declared_classes(call: &mut NativeCall) -> Attempt<Value> {
    let class = class_argument(call, 0)?;
    let members = member_classes(call, class).into_iter();
    let members = members.map(|index| call.runtime.resolve_class(call.thread, class, index));
    let members = members.collect::<Attempt<Vec<_>>>()?;
    Ok(call.runtime.new_class_array(&members)?.into())
}

fn nest_host(call: &mut NativeCall) -> Attempt<Value> {
    let host = call.runtime.nest_host(call.thread, class_argument(call, 0)?)?;
    Ok(call.runtime.mirror(host).into())
}

fn nest_members(call: &mut NativeCall) -> Attempt<Value> {
    let host = call.runtime.nest_host(call.thread, class_argument(call, 0)?)?;
    let mut members = vec![host];
    charge_for_search(call, host);
    for index in call.runtime.classes[host].file().map(|file| file.nest_members()).unwrap_or_default() {
        if let Some(member) = call.runtime.resolve_class_quietly(call.thread, host, index)?
            && call.runtime.nest_host(call.thread, member)? == host
        {
            members.push(member);
        }
    }
    Ok(call.runtime.new_class_array(&members)?.into())
}

fn permitted_subclasses(call: &mut NativeCall, class: ClassId, file: &ClassFile) -> Attempt<Value> {
    let Some(listed) = file.permitted_subclasses() else { return Ok(Value::NULL) };
    let mut permitted = Vec::new();
    for index in listed {
        permitted.extend(call.runtime.resolve_class_quietly(call.thread, class, index)?);
    }
    Ok(call.runtime.new_class_array(&permitted)?.into())
}

fn file_version(call: &mut NativeCall) -> Attempt<Value> {
    let newest = Version { major: Version::NEWEST_MAJOR, minor: 0 };
    let version = call.runtime.classes[class_argument(call, 0)?].file().map_or(newest, |file| file.version);
    Ok((i32::from(version.minor) << 16 | i32::from(version.major)).into())
}

/// The flags at the head of the file, which for a nested class are not its modifiers.
pub(super) fn access_flags(call: &mut NativeCall) -> Attempt<Value> {
    let class = &call.runtime.classes[class_argument(call, 0)?];
    let flags = if class.is_primitive() {
        AccessFlags::PUBLIC | AccessFlags::FINAL | AccessFlags::ABSTRACT
    } else {
        class.flags
    };
    Ok(i32::from(flags.bits()).into())
}

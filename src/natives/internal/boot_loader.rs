//! `BootLoader`: the packages and the unnamed module of the loader that has no object. And the app loader's one change.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::{Attempt, Class, LoaderId, ModuleId};
use std::collections::BTreeSet;

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "jdk/internal/loader/BootLoader",
        [
            ("getSystemPackageNames", Native::leaf(package_names)),
            ("getSystemPackageLocation", Native::leaf(package_location)),
            ("setBootLoaderUnnamedModule0", Native::ordinary(set_unnamed_module)),
            // The natives of the JDK's own libraries are all in the table from the start.
            ("loadLibrary", Native::nothing()),
        ],
    );
    table.add("jdk/internal/loader/URLClassPath$JarLoader", [("parseClassPath", Native::intrinsic(listed_jars))]);
}

/// The jars that a program's jar lists in its manifest were put on the class path with it. From under `/siphon/` the
/// list would lead nowhere, or to a second copy on the host.
fn listed_jars(call: &mut NativeCall) -> Attempt<Value> {
    let path = call.runtime.named_ref(call.object(0)?, "path").map(|path| call.string(path));
    if path.is_some_and(|path| crate::library::is_under_root(&path)) { Ok(Value::NULL) } else { call.decline() }
}

fn boot_classes<'a>(call: &'a NativeCall) -> impl Iterator<Item = &'a Class> {
    // The classes that every run starts with are part of the fixed price.
    const BOOTED: usize = 2000;
    call.charge_each(call.runtime.classes.len().saturating_sub(BOOTED), 64);
    call.runtime.classes.iter().filter(|class| class.loader == LoaderId::BOOT && class.file().is_some())
}

fn package_names(call: &mut NativeCall) -> Attempt<Value> {
    let names: BTreeSet<_> = boot_classes(call).map(|class| class.package().to_owned()).collect();
    Ok(call.runtime.new_string_array(&Vec::from_iter(names))?.into())
}

fn package_location(call: &mut NativeCall) -> Attempt<Value> {
    let package = call.string(call.object(0)?);
    let Some(class) = boot_classes(call).find(|class| class.package() == package) else { return Ok(Value::NULL) };
    let location = match &call.runtime.modules[class.module].name {
        Some(module) => format!("jrt:/{module}"),
        None => crate::library::JAVA_HOME.to_owned(),
    };
    Ok(call.runtime.new_string(&location)?.into())
}

fn set_unnamed_module(call: &mut NativeCall) -> Attempt<Value> {
    call.runtime.bind_module(ModuleId::BOOT_UNNAMED, call.object(0)?);
    Ok(Value::VOID)
}

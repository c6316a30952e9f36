//! Siphon's own classes: `siphon.Vm`, the launcher, and the two by which the library and javac read the packs.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::library::{APP_FOLDER, JAVA_HOME};
use crate::runtime::{Attempt, Interrupt, Resume};

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "siphon/Vm",
        [("deoptimizeFrames", Native::ordinary(deoptimize_frames)), ("inCompiledCode", Native::ordinary(is_compiled))],
    );
    table.add(
        "sun/launcher/Launcher",
        [
            ("link", Native::ordinary(link)),
            ("initialize", Native::ordinary(initialize)),
            ("construct", Native::ordinary(construct)),
            ("stopIfModuleIsMissing", Native::ordinary(stop_if_module_is_missing)),
        ],
    );
    table.add(
        "jdk/internal/module/Packs",
        [
            ("read", Native::leaf(|call| read(call, 0))),
            ("list", Native::leaf(|call| list(call, 0))),
            ("contains", Native::leaf(contains)),
            ("descriptors", Native::leaf(descriptors)),
        ],
    );
    table.add(
        "com/sun/tools/javac/api/Driver$VmClasses",
        [("read", Native::leaf(|call| read(call, 1))), ("list", Native::leaf(|call| list(call, 1)))],
    );
}

fn deoptimize_frames(call: &mut NativeCall) -> Attempt<Value> {
    call.deoptimize_frames();
    Ok(Value::VOID)
}

fn is_compiled(call: &mut NativeCall) -> Attempt<Value> {
    Ok(call.stack().nth(1).is_some_and(|caller| caller.compiled).into())
}

fn link(call: &mut NativeCall) -> Attempt<Value> {
    call.runtime.link(call.thread, call.runtime.class_of_mirror(call.object(0)?))?;
    Ok(Value::VOID)
}

fn initialize(call: &mut NativeCall) -> Attempt<Value> {
    call.runtime.initialize(call.thread, call.runtime.class_of_mirror(call.object(0)?))?;
    Ok(Value::VOID)
}

fn construct(call: &mut NativeCall) -> Attempt<Value> {
    if let Some(constructed) = call.resumed.take() {
        return constructed.kept();
    }
    let class = call.runtime.class_of_mirror(call.object(0)?);
    let constructor = call.runtime.classes.declared_method(class, "<init>", "()V");
    let constructor = constructor.ok_or_else(|| Interrupt::throw("java/lang/NoSuchMethodError", "<init>"))?;
    let object = call.runtime.new_object(class)?;
    Err(Interrupt::call(constructor, vec![object.into()], vec![object], Resume::Native))
}

fn stop_if_module_is_missing(call: &mut NativeCall) -> Attempt<Value> {
    call.runtime.missing_module_behind(call.object(0)?).map_or(Ok(Value::VOID), |halt| Err(Interrupt::halt(halt)))
}

/// The module and the path that start at argument `first`. The module with the empty name is the class path, and
/// Siphon's own classes, which belong to no module and which every program may import.
fn module_and_path(call: &NativeCall, first: usize) -> Attempt<(String, String)> {
    let module = call.string(call.object(first)?);
    let path = match call.string(call.object(first + 1)?) {
        path if path == "module-info.class" && !module.is_empty() => format!("{module}/{path}"),
        path => path,
    };
    Ok((module, path))
}

fn descriptors(call: &mut NativeCall) -> Attempt<Value> {
    let runtime = &mut *call.runtime;
    let file = runtime.library.file(&format!("{JAVA_HOME}/lib/descriptors"))?;
    let text = String::from_utf8_lossy(file.as_deref().unwrap_or_default());
    let lines = text.lines().map(|line| runtime.new_string_array(&Vec::from_iter(line.split(' '))));
    let lines = lines.collect::<Attempt<Vec<_>>>()?;
    let words = runtime.array_of(runtime.known.string)?;
    Ok(runtime.new_ref_array(words, &lines)?.into())
}

fn contains(call: &mut NativeCall) -> Attempt<Value> {
    let (module, path) = module_and_path(call, 0)?;
    Ok((call.runtime.library.module_of(&path) == Some(&module)).into())
}

fn read(call: &mut NativeCall, first: usize) -> Attempt<Value> {
    let (module, path) = module_and_path(call, first)?;
    let library = &call.runtime.library;
    let bytes = match library.module_of(&path) {
        Some(owner) if owner == module => library.file(&path)?,
        _ if module.is_empty() => library.file(&format!("{APP_FOLDER}/{path}"))?,
        _ => None,
    };
    bytes.map_or(Ok(Value::NULL), |bytes| Ok(call.runtime.new_byte_array(&bytes)?.into()))
}

fn list(call: &mut NativeCall, first: usize) -> Attempt<Value> {
    let (module, folder) = module_and_path(call, first)?;
    let library = &call.runtime.library;
    let deep = call.boolean(first + 2);
    let wanted = |path: &&str| {
        call.charge(path.len());
        deep || !path[folder.len()..].contains('/')
    };
    let paths: Vec<String> = if module.is_empty() {
        let mounted = format!("{APP_FOLDER}/{folder}");
        let class_path = library.files_under(&mounted).map(|path| &path[APP_FOLDER.len() + 1..]);
        let own = library.resources("", &folder).filter(|path| path.ends_with(".class"));
        own.chain(class_path).filter(wanted).map(str::to_owned).collect()
    } else {
        let descriptor = format!("{module}/");
        let paths = library.resources(&module, &folder).filter(wanted);
        paths.map(|path| path.strip_prefix(&descriptor).unwrap_or(path).to_owned()).collect()
    };
    Ok(call.runtime.new_string_array(&paths)?.into())
}

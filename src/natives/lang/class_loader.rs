//! `ClassLoader`: defining classes, and finding those that are defined.

use crate::classfile::Blob;
use crate::classfile::FieldType;
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::{Ref, Value};
use crate::options::Assertions;
use crate::runtime::{Attempt, ClassId, Definition, Hidden, Interrupt, LoaderId, Resume};

/// Bits of `defineClass0`'s flags.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;

/// The classes of the library that write class files for the boot loader,
const GENERATORS: [&str; 8] = [
    "java/lang/invoke/InvokerBytecodeGenerator",
    "java/lang/invoke/ClassSpecializer$Factory",
    "java/lang/invoke/InnerClassLambdaMetafactory",
    "java/lang/invoke/MethodHandleImpl$BindCaller",
    "java/lang/invoke/MethodHandleProxies",
    "java/lang/invoke/StringConcatFactory$InlineHiddenClassStrategy",
    "java/lang/reflect/Proxy$ProxyBuilder",
    "java/lang/runtime/SwitchBootstraps",
];
/// and those that only pass the bytes on, whoever wrote them. `System$1` is the library's way into `ClassLoader`.
const COURIERS: [&str; 4] = [
    "java/lang/ClassLoader",
    "java/lang/System$1",
    "java/lang/invoke/MethodHandles$Lookup",
    "java/lang/invoke/MethodHandles$Lookup$ClassDefiner",
];
/// Parsing and verifying a byte is as much work as copying this many.
const PARSING_WORK: usize = 32;
/// A class up to this size is defined at a fixed price. The limit on all classes together bounds that work.
const ORDINARY_CLASS: usize = 64 << 10;

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/lang/ClassLoader",
        [
            ("defineClass0", Native::ordinary(define_for_lookup)),
            ("defineClass1", Native::ordinary(define_from_array)),
            ("defineClass2", Native::ordinary(define_from_buffer)),
            ("findBootstrapClass", Native::ordinary(find_bootstrap_class)),
            ("findLoadedClass0", Native::ordinary(find_loaded_class)),
            ("retrieveDirectives", Native::ordinary(retrieve_directives)),
        ],
    );
}

/// A class name that may be null, in internal form.
fn name_at(call: &NativeCall, index: usize) -> Option<String> {
    call.reference(index).non_null().map(|name| call.string(name).replace('.', "/"))
}

fn mirror_or_null(call: &NativeCall, class: Option<ClassId>) -> Value {
    class.map_or(Value::NULL, |class| call.runtime.mirror(class).into())
}

/// The part of `bytes` that the offset and length after argument `index` pick.
fn part(call: &NativeCall, bytes: &[u8], index: usize) -> Attempt<Blob> {
    let (offset, length) = (call.int(index + 1), call.int(index + 2));
    let part = bytes.get(offset as usize..).and_then(|rest| rest.get(..length as usize));
    part.map(Blob::from).ok_or_else(|| Interrupt::throw_plain("java/lang/ArrayIndexOutOfBoundsException"))
}

fn array_part(call: &NativeCall, index: usize) -> Attempt<Blob> {
    part(call, call.runtime.heap.array_bytes(call.object(index)?), index)
}

fn bytes_are_the_librarys(call: &NativeCall) -> bool {
    let mut callers = call.stack().map(|frame| call.runtime.classes.holder(frame.method));
    let author = callers.find(|class| !COURIERS.contains(&&*class.name));
    author.is_some_and(|class| class.is_jdk() && GENERATORS.contains(&&*class.name))
}

/// The three ways to define all have the loader first and, from `first` on: name, bytes, offset, length, domain.
/// A class is never trusted more than the `lookup` class for which it is made.
fn define(
    call: &mut NativeCall,
    first: usize,
    bytes: Blob,
    lookup: Option<ClassId>,
    hidden: Option<Hidden>,
) -> Attempt<Ref> {
    let (loader, size) = (call.runtime.loader_of(call.reference(0))?, bytes.len());
    let trusted = loader == LoaderId::BOOT
        && lookup.is_none_or(|class| call.runtime.classes[class].is_jdk())
        && bytes_are_the_librarys(call);
    let name = name_at(call, first);
    let protection_domain = call.reference(first + 4);
    let definition = Definition { loader, name: name.as_deref(), bytes, trusted, protection_domain, hidden };
    let class = call.runtime.define_class(call.thread, definition);
    let is_refused = matches!(class, Err(Interrupt::ThrowNew(_)));
    call.charge_each(size.saturating_sub(if is_refused { 0 } else { ORDINARY_CLASS }), PARSING_WORK);
    Ok(call.runtime.mirror(class?))
}

fn define_from_array(call: &mut NativeCall) -> Attempt<Value> {
    let bytes = array_part(call, 2)?;
    Ok(define(call, 1, bytes, None, None)?.into())
}

fn define_from_buffer(call: &mut NativeCall) -> Attempt<Value> {
    let address = call.runtime.get_named(call.object(2)?, "address").long();
    let bytes = part(call, call.runtime.heap.arena.tail(address as u64).unwrap_or_default(), 2)?;
    Ok(define(call, 1, bytes, None, None)?.into())
}

fn define_for_lookup(call: &mut NativeCall) -> Attempt<Value> {
    if let Some(initialized) = call.resumed.take() {
        return initialized.kept();
    }
    // Everything that could make this native run again must come before the class is defined.
    let initializes = call.boolean(7);
    let next_step = if initializes { "initialize" } else { "link" };
    let next_step = call.runtime.library_method("sun/launcher/Launcher", next_step, "(Ljava/lang/Class;)V")?;
    let lookup = call.runtime.class_of_mirror(call.object(1)?);
    let nest_host = if call.int(8) & NESTMATE != 0 { Some(call.runtime.nest_host(call.thread, lookup)?) } else { None };
    let hidden = (call.int(8) & HIDDEN != 0).then(|| Hidden { nest_host, class_data: call.reference(9) });
    let bytes = array_part(call, 3)?;
    let mirror = define(call, 2, bytes, Some(lookup), hidden)?;
    // A class is linked at once so that the verifier's error comes from here. The library's own can have none.
    if !initializes && call.runtime.classes[call.runtime.class_of_mirror(mirror)].is_jdk() {
        return Ok(mirror.into());
    }
    Err(Interrupt::call(next_step, vec![mirror.into()], vec![mirror], Resume::Native))
}

fn find_bootstrap_class(call: &mut NativeCall) -> Attempt<Value> {
    let Some(name) = name_at(call, 0) else { return Ok(Value::NULL) };
    let class = call.runtime.find_boot_class(&name)?;
    Ok(mirror_or_null(call, class))
}

fn find_loaded_class(call: &mut NativeCall) -> Attempt<Value> {
    let loader = call.runtime.loader_of(call.this())?;
    Ok(mirror_or_null(
        call,
        name_at(call, 1).and_then(|name| call.runtime.loaders.find(&call.runtime.classes, loader, &name)),
    ))
}

fn retrieve_directives(call: &mut NativeCall) -> Attempt<Value> {
    let runtime = &mut *call.runtime;
    let class = runtime.boot_class("java/lang/AssertionStatusDirectives")?;
    runtime.initialize(call.thread, class)?;
    let (directives, Assertions { classes, packages, by_default, .. }) =
        (runtime.new_object(class)?, runtime.assertions.clone());
    for (rules, names_field, values_field) in
        [(classes, "classes", "classEnabled"), (packages, "packages", "packageEnabled")]
    {
        let names: Vec<_> = rules.iter().map(|(name, _)| name.replace('/', ".")).collect();
        let names = runtime.new_string_array(&names)?;
        let values = runtime.new_array(runtime.classes.primitive_array(FieldType::Boolean), rules.len() as i32)?;
        for (index, &(_, on)) in (0..).zip(&rules) {
            runtime.heap.set_element(values, index, u8::from(on));
        }
        runtime.set_named(directives, names_field, names);
        runtime.set_named(directives, values_field, values);
    }
    runtime.set_named(directives, "deflt", by_default);
    Ok(directives.into())
}

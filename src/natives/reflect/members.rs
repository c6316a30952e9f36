//! The objects that describe members: `Field`, `Method`, `Constructor`, `Parameter` and `RecordComponent`.

use super::class::with_file;
use super::{charge_for_search, class_argument, illegal_argument, optional_bytes, optional_string};
use crate::classfile::{AccessFlags, Attributes, ClassFile, MethodInfo};
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, ClassId, FieldId, Interrupt, MethodId, Runtime};

const FIELD: &str = "java/lang/reflect/Field";
const METHOD: &str = "java/lang/reflect/Method";
const CONSTRUCTOR: &str = "java/lang/reflect/Constructor";
const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/lang/Class",
        [
            ("getDeclaredFields0", Native::ordinary(declared_fields)),
            (
                "getDeclaredMethods0",
                Native::ordinary(|call| declared_methods(call, METHOD, |info| !info.name.starts_with('<'))),
            ),
            (
                "getDeclaredConstructors0",
                Native::ordinary(|call| declared_methods(call, CONSTRUCTOR, MethodInfo::is_constructor)),
            ),
            ("getRecordComponents0", Native::ordinary(|call| with_file(call, record_components))),
        ],
    );
    table.add(
        "java/lang/reflect/Executable",
        [
            ("getParameters0", Native::ordinary(parameters)),
            ("getTypeAnnotationBytes0", Native::leaf(method_type_annotations)),
        ],
    );
    table.add(FIELD, [("getTypeAnnotationBytes0", Native::leaf(field_type_annotations))]);
}

fn reflected<T, I: Iterator<Item = T>>(runtime: &Runtime, object: Ref, members: impl Fn(ClassId) -> I) -> Attempt<T> {
    let class = runtime.named_ref(object, "clazz").map(|mirror| runtime.class_of_mirror(mirror));
    let member = class.and_then(|class| members(class).nth(runtime.get_named(object, "slot").int() as usize));
    member.ok_or_else(|| Interrupt::throw("java/lang/InternalError", "no such member"))
}

/// The method of a `Method` or `Constructor`.
pub fn reflected_method(runtime: &Runtime, object: Ref) -> Attempt<MethodId> {
    reflected(runtime, object, |class| runtime.classes[class].methods())
}

pub fn reflected_field(runtime: &Runtime, object: Ref) -> Attempt<FieldId> {
    reflected(runtime, object, |class| runtime.classes[class].fields())
}

/// A new object of `kind`, with the fields that all descriptions of members share.
fn describe(runtime: &mut Runtime, kind: ClassId, class: ClassId, attributes: &Attributes) -> Attempt<Ref> {
    let (object, file) = (runtime.new_object(kind)?, runtime.classes.file(class).clone());
    let signature = optional_string(runtime, attributes.generic_signature(&file.pool))?;
    runtime.set_named(object, "clazz", runtime.mirror(class));
    runtime.set_named(object, "signature", signature);
    set_bytes(runtime, object, "annotations", attributes.find(&file.pool, "RuntimeVisibleAnnotations"))?;
    Ok(object)
}

fn set_bytes(runtime: &mut Runtime, object: Ref, field: &str, bytes: Option<&[u8]>) -> Attempt<()> {
    optional_bytes(runtime, bytes).map(|array| runtime.set_named(object, field, array))
}

/// Reflection compares names by identity.
fn set_name(runtime: &mut Runtime, object: Ref, name: &str) -> Attempt<()> {
    runtime.intern(name).map(|name| runtime.set_named(object, "name", name))
}

fn set_slot(runtime: &mut Runtime, object: Ref, slot: u16, flags: AccessFlags) {
    runtime.set_named(object, "slot", i32::from(slot));
    runtime.set_named(object, "modifiers", i32::from(flags.bits()));
}

fn set_type(call: &mut NativeCall, object: Ref, class: ClassId, descriptor: &str) -> Attempt<()> {
    let described = call.runtime.class_for_descriptor(call.thread, call.runtime.classes[class].loader, descriptor)?;
    call.runtime.set_named(object, "type", call.runtime.mirror(described));
    Ok(())
}

fn declared_fields(call: &mut NativeCall) -> Attempt<Value> {
    let (class, public_only) = (class_argument(call, 0)?, call.boolean(1));
    call.runtime.link(call.thread, class)?;
    charge_for_search(call, class);
    let kind = call.runtime.initialized_boot_class(call.thread, FIELD)?;
    let mut objects = Vec::new();
    for field in call.runtime.classes[class].fields() {
        let (file, slot) = (call.runtime.classes.file(class).clone(), call.runtime.classes.field(field).index);
        let info = &file.fields[usize::from(slot)];
        if info.flags.is_public() || !public_only {
            let object = describe(call.runtime, kind, class, &info.attributes)?;
            set_type(call, object, class, &info.descriptor)?;
            set_name(call.runtime, object, &info.name)?;
            set_slot(call.runtime, object, slot, info.flags);
            call.runtime.set_named(object, "trustedFinal", call.runtime.classes.is_trusted_final(field));
            objects.push(object);
        }
    }
    Ok(call.runtime.new_ref_array(kind, &objects)?.into())
}

fn declared_methods(call: &mut NativeCall, kind: &str, is_wanted: fn(&MethodInfo) -> bool) -> Attempt<Value> {
    let (class, public_only) = (class_argument(call, 0)?, call.boolean(1));
    call.runtime.link(call.thread, class)?;
    charge_for_search(call, class);
    let kind = call.runtime.initialized_boot_class(call.thread, kind)?;
    let mut methods: Vec<_> = call.runtime.classes[class].methods().collect();
    methods.retain(|&method| {
        let info = call.runtime.classes.method_info(method);
        is_wanted(info) && (info.flags.is_public() || !public_only)
    });
    // Every class that has to be loaded restarts this native, so the loading comes before any allocation.
    let types = methods.iter().map(|&method| MethodTypes::load(call, method)).collect::<Attempt<Vec<_>>>()?;
    let objects = methods.iter().zip(&types).map(|(&method, types)| describe_method(call.runtime, kind, method, types));
    let objects = objects.collect::<Attempt<Vec<_>>>()?;
    Ok(call.runtime.new_ref_array(kind, &objects)?.into())
}

struct MethodTypes {
    /// The parameters, and then the result.
    signature: Vec<ClassId>,
    exceptions: Vec<ClassId>,
}

impl MethodTypes {
    fn load(call: &mut NativeCall, method: MethodId) -> Attempt<MethodTypes> {
        let (class, thread) = (call.runtime.classes.method(method).class, call.thread);
        let file = call.runtime.classes.file(class).clone();
        let info = &file.methods[usize::from(call.runtime.classes.method(method).index)];
        let signature = call.runtime.signature_classes(thread, class, &info.descriptor)?;
        let exceptions = info.declared_exceptions(&file.pool).into_iter();
        let exceptions = exceptions.map(|index| call.runtime.resolve_class(thread, class, index));
        Ok(MethodTypes { signature, exceptions: exceptions.collect::<Attempt<_>>()? })
    }
}

fn describe_method(runtime: &mut Runtime, kind: ClassId, method: MethodId, types: &MethodTypes) -> Attempt<Ref> {
    let (class, slot) = (runtime.classes.method(method).class, runtime.classes.method(method).index);
    let file = runtime.classes.file(class).clone();
    let info = &file.methods[usize::from(slot)];
    let attribute = |name| info.attributes.find(&file.pool, name);
    let (parameters, result) = types.signature.split_at(types.signature.len() - 1);
    let object = describe(runtime, kind, class, &info.attributes)?;
    set_slot(runtime, object, slot, info.flags);
    set_bytes(runtime, object, "parameterAnnotations", attribute("RuntimeVisibleParameterAnnotations"))?;
    for (field, classes) in [("parameterTypes", parameters), ("exceptionTypes", &types.exceptions)] {
        let array = runtime.new_class_array(classes)?;
        runtime.set_named(object, field, array);
    }
    if !info.is_constructor() {
        set_name(runtime, object, &info.name)?;
        set_bytes(runtime, object, "annotationDefault", attribute("AnnotationDefault"))?;
        runtime.set_named(object, "returnType", runtime.mirror(result[0]));
    }
    Ok(object)
}

fn record_components(call: &mut NativeCall, class: ClassId, file: &ClassFile) -> Attempt<Value> {
    let Some(components) = file.record_components() else { return Ok(Value::NULL) };
    let kind = call.runtime.initialized_boot_class(call.thread, "java/lang/reflect/RecordComponent")?;
    let method_kind = call.runtime.initialized_boot_class(call.thread, METHOD)?;
    let mut objects = Vec::new();
    for component in components {
        let (name, descriptor) = (file.pool.utf8(component.name), file.pool.utf8(component.descriptor));
        let object = describe(call.runtime, kind, class, &component.attributes)?;
        set_type(call, object, class, descriptor)?;
        set_name(call.runtime, object, name)?;
        set_bytes(call.runtime, object, "typeAnnotations", component.attributes.find(&file.pool, TYPE_ANNOTATIONS))?;
        if let Some(accessor) = call.runtime.classes.find_method(class, name, &format!("(){descriptor}")) {
            let types = MethodTypes::load(call, accessor)?;
            let accessor = describe_method(call.runtime, method_kind, accessor, &types)?;
            call.runtime.set_named(object, "accessor", accessor);
        }
        objects.push(object);
    }
    Ok(call.runtime.new_ref_array(kind, &objects)?.into())
}

fn parameters(call: &mut NativeCall) -> Attempt<Value> {
    let (executable, runtime) = (call.this(), &mut *call.runtime);
    let method = reflected_method(runtime, executable)?;
    let file = runtime.classes.method_file(method).clone();
    let Some(parameters) = runtime.classes.method_info(method).parameter_names(&file.pool) else {
        return Ok(Value::NULL);
    };
    let kind = runtime.initialized_boot_class(call.thread, "java/lang/reflect/Parameter")?;
    let mut objects = Vec::new();
    for (index, parameter) in (0i32..).zip(parameters) {
        if parameter.name.is_some_and(|name| !file.pool.is_utf8(name)) {
            return Err(illegal_argument("Wrong type at constant pool index"));
        }
        let object = runtime.new_object(kind)?;
        let name = optional_string(runtime, parameter.name.map(|name| file.pool.utf8(name)))?;
        runtime.set_named(object, "name", name);
        runtime.set_named(object, "modifiers", i32::from(parameter.flags));
        runtime.set_named(object, "executable", executable);
        runtime.set_named(object, "index", index);
        objects.push(object);
    }
    Ok(runtime.new_ref_array(kind, &objects)?.into())
}

fn type_annotations(runtime: &mut Runtime, class: ClassId, attributes: Attributes) -> Attempt<Value> {
    let bytes = attributes.find(&runtime.classes.file(class).pool, TYPE_ANNOTATIONS);
    optional_bytes(runtime, bytes)
}

fn method_type_annotations(call: &mut NativeCall) -> Attempt<Value> {
    let method = reflected_method(call.runtime, call.this())?;
    let (class, attributes) =
        (call.runtime.classes.method(method).class, call.runtime.classes.method_info(method).attributes.clone());
    type_annotations(call.runtime, class, attributes)
}

fn field_type_annotations(call: &mut NativeCall) -> Attempt<Value> {
    let field = reflected_field(call.runtime, call.this())?;
    let (class, attributes) =
        (call.runtime.classes.field(field).class, call.runtime.classes.field_info(field).attributes.clone());
    type_annotations(call.runtime, class, attributes)
}

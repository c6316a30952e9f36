//! `Class`, apart from its reflection.

use crate::classfile::{FieldType, descriptor};
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::{Attempt, ClassId, Interrupt, LoadPurpose};

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/lang/Class",
        [
            ("forName0", Native::ordinary(for_name)),
            ("isInstance", Native::leaf(is_instance)),
            ("isAssignableFrom", Native::leaf(is_assignable_from)),
            ("initClassName", Native::leaf(init_class_name)),
            ("getSuperclass", Native::leaf(superclass)),
            ("getInterfaces0", Native::leaf(interfaces)),
            ("getPrimitiveClass", Native::leaf(primitive_class)),
            ("isHidden", Native::leaf(|call| Ok(call.runtime.classes[this_class(call)].hidden.into()))),
            ("desiredAssertionStatus0", Native::leaf(desired_assertion_status)),
        ],
    );
}

fn this_class(call: &NativeCall) -> ClassId {
    call.runtime.class_of_mirror(call.this())
}

fn for_name(call: &mut NativeCall) -> Attempt<Value> {
    let given = call.string(call.object(0)?);
    let name = given.replace('.', "/");
    let valid = if name.starts_with('[') { descriptor::is_field_descriptor } else { descriptor::is_class_name };
    if given.contains('/') || !valid(&name) {
        return Err(Interrupt::throw(
            "java/lang/ClassNotFoundException",
            if given.contains('/') { given } else { name },
        ));
    }
    let loader = call.runtime.loader_of(call.reference(2))?;
    let class = call.runtime.load_class(call.thread, loader, &name, LoadPurpose::Reflection)?;
    if call.boolean(1) {
        call.runtime.initialize(call.thread, class)?;
    }
    Ok(call.runtime.mirror(class).into())
}

fn is_instance(call: &mut NativeCall) -> Attempt<Value> {
    let object = call.reference(1);
    Ok((!object.is_null() && call.runtime.is_instance(object, this_class(call))).into())
}

fn is_assignable_from(call: &mut NativeCall) -> Attempt<Value> {
    let other = call.runtime.class_of_mirror(call.object(1)?);
    Ok(call.runtime.is_subtype(other, this_class(call)).into())
}

fn init_class_name(call: &mut NativeCall) -> Attempt<Value> {
    let name = call.runtime.intern(&call.runtime.classes.class_name(this_class(call)))?;
    call.runtime.set_named(call.this(), "name", name);
    Ok(name.into())
}

fn superclass(call: &mut NativeCall) -> Attempt<Value> {
    let class = &call.runtime.classes[this_class(call)];
    let superclass = class.superclass.filter(|_| !class.is_interface());
    Ok(superclass.map_or(Value::NULL, |superclass| call.runtime.mirror(superclass).into()))
}

fn interfaces(call: &mut NativeCall) -> Attempt<Value> {
    let interfaces = &call.runtime.classes[this_class(call)].interfaces;
    let mirrors: Vec<_> = interfaces.iter().map(|&interface| call.runtime.mirror(interface)).collect();
    Ok(call.runtime.new_ref_array(call.runtime.heap.class_of(call.this()), &mirrors)?.into())
}

fn primitive_class(call: &mut NativeCall) -> Attempt<Value> {
    let name = call.string(call.object(0)?);
    let field_type = FieldType::PRIMITIVES.into_iter().find(|primitive| primitive.name() == name);
    Ok(call.runtime.mirror(call.runtime.classes.primitive(field_type)).into())
}

fn desired_assertion_status(call: &mut NativeCall) -> Attempt<Value> {
    let class = &call.runtime.classes[call.runtime.class_of_mirror(call.object(0)?)];
    Ok(call.runtime.assertions.are_checked_in(&class.name, class.is_jdk()).into())
}

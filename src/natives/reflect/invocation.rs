//! Reflective calls that do not go through method handles, such as those made before `java.lang.invoke` is up.

use super::{illegal_argument, reflected_method};
use crate::classfile::FieldType;
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, Interrupt, MethodId, NativeState, Resume};

const WRAPPER: &str = "java/lang/reflect/InvocationTargetException";

pub(super) fn register(table: &mut NativeTable) {
    table
        .add("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", [("invoke0", Native::ordinary(invoke))]);
    table.add(
        "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor",
        [("newInstance0", Native::ordinary(construct))],
    );
}

fn invoke(call: &mut NativeCall) -> Attempt<Value> {
    let mut method = reflected_method(call.runtime, call.object(0)?)?;
    if let Some(state) = call.resumed.take() {
        return finish(call, method, state);
    }
    let (holder, flags) = (call.runtime.classes.method(method).class, call.runtime.classes.method(method).flags);
    call.runtime.initialize(call.thread, holder)?;
    let mut receiver = None;
    if !flags.is_static() {
        let object = call.object(1)?;
        if !call.runtime.is_instance(object, holder) {
            let [found, wanted] =
                [call.runtime.heap.class_of(object), holder].map(|class| call.runtime.classes.class_name(class));
            return Err(illegal_argument(&format!("object of type {found} is not an instance of {wanted}")));
        }
        (method, receiver) = (call.runtime.classes.dispatch(&call.runtime.heap, object, method)?, Some(object));
    }
    let result = match call.runtime.classes.method_info(method).signature.result {
        Some(result) => call.runtime.boxed(call.thread, result, Value::VOID)?,
        None => Ref::NULL,
    };
    start(call, method, receiver, call.reference(2), result)
}

fn construct(call: &mut NativeCall) -> Attempt<Value> {
    let constructor = reflected_method(call.runtime, call.object(0)?)?;
    if let Some(state) = call.resumed.take() {
        return finish(call, constructor, state);
    }
    let class = call.runtime.classes.method(constructor).class;
    call.runtime.initialize(call.thread, class)?;
    if !call.runtime.classes[class].is_concrete() {
        return Err(Interrupt::throw("java/lang/InstantiationException", call.runtime.classes.class_name(class)));
    }
    let object = call.runtime.new_object(class)?;
    start(call, constructor, Some(object), call.reference(1), object)
}

/// Makes the call. The objects for either outcome exist beforehand, so that nothing can interrupt [`finish`].
fn start(call: &mut NativeCall, method: MethodId, receiver: Option<Ref>, given: Ref, result: Ref) -> Attempt<Value> {
    call.charge_excess(given.non_null().map_or(0, |array| call.runtime.heap.size_of(array) as usize));
    let runtime = &mut *call.runtime;
    let parameters =
        runtime.heap.element_refs(runtime.get_named(call.arguments[0].reference(), "parameterTypes").reference());
    let given = given.non_null().map(|array| runtime.heap.element_refs(array)).unwrap_or_default();
    if given.len() != parameters.len() {
        return Err(illegal_argument(&format!(
            "wrong number of arguments: {} expected: {}",
            given.len(),
            parameters.len()
        )));
    }
    let mut arguments: Vec<_> = receiver.map(Value::from).into_iter().collect();
    for (object, parameter) in given.into_iter().zip(parameters) {
        let argument = runtime.converted(object, runtime.class_of_mirror(parameter));
        arguments.push(argument.ok_or_else(|| illegal_argument("argument type mismatch"))?);
    }
    let wrapper = runtime.initialized_boot_class(call.thread, WRAPPER)?;
    Err(Interrupt::call(method, arguments, vec![runtime.new_object(wrapper)?, result], Resume::Native))
}

fn finish(call: &mut NativeCall, method: MethodId, state: NativeState) -> Attempt<Value> {
    let (wrapper, result) = (state.keep[0], state.keep[1]);
    match (state.outcome, call.runtime.classes.method_info(method).signature.result) {
        (Ok(value), Some(FieldType::Reference)) => Ok(value),
        (Ok(value), Some(_)) => {
            call.runtime.set_named(result, "value", value);
            Ok(result.into())
        }
        (Ok(_), None) => Ok(result.into()),
        (Err(thrown), _) => {
            let constructor = call.runtime.library_method(WRAPPER, "<init>", "(Ljava/lang/Throwable;)V")?;
            Err(Interrupt::call(constructor, vec![wrapper.into(), thrown.into()], vec![wrapper], Resume::Throw))
        }
    }
}

//! `jdk.internal.reflect.ConstantPool`, through which the library reads the constants that annotations name.

use super::{class_argument, illegal_argument};
use crate::classfile::{Constant, CpIndex};
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::Attempt;

const CONSTANT_POOL: &str = "jdk/internal/reflect/ConstantPool";

pub(super) fn register(table: &mut NativeTable) {
    table.add("java/lang/Class", [("getConstantPool", Native::ordinary(pool_of))]);
    let getters = ["getIntAt0", "getLongAt0", "getFloatAt0", "getDoubleAt0", "getUTF8At0"];
    table.add(CONSTANT_POOL, getters.map(|name| (name, Native::leaf(constant))));
}

fn pool_of(call: &mut NativeCall) -> Attempt<Value> {
    if call.runtime.classes[class_argument(call, 0)?].file().is_none() {
        return Ok(Value::NULL);
    }
    let pool_class = call.runtime.initialized_boot_class(call.thread, CONSTANT_POOL)?;
    let pool = call.runtime.new_object(pool_class)?;
    call.runtime.set_named(pool, "constantPoolOop", call.arguments[0]);
    Ok(pool.into())
}

/// The constant, if it is of the type that the native returns.
fn constant(call: &mut NativeCall) -> Attempt<Value> {
    use crate::classfile::FieldType::*;
    let pool = &call.runtime.classes.file(class_argument(call, 1)?).pool;
    let index = CpIndex::try_from(call.int(2)).ok().filter(|&index| (1..pool.size()).contains(&usize::from(index)));
    let index = index.ok_or_else(|| illegal_argument("Constant pool index out of bounds"))?;
    Ok(match (pool.get(index), call.runtime.classes.method_info(call.method).signature.result) {
        (Constant::Int(value), Some(Int)) => value.into(),
        (Constant::Long(value), Some(Long)) => value.into(),
        (Constant::Float(value), Some(Float)) => value.into(),
        (Constant::Double(value), Some(Double)) => value.into(),
        (Constant::Utf8(_), Some(Reference)) => {
            let units = pool.utf16(index);
            call.runtime.new_string_utf16(&units)?.into()
        }
        _ => return Err(illegal_argument("Wrong type at constant pool index")),
    })
}

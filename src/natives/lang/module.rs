//! `Module`, which tells the VM what it needs for access checks.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::{Attempt, Audience};

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/lang/Module",
        [
            ("defineModule0", Native::ordinary(define)),
            ("addReads0", Native::ordinary(add_reads)),
            ("addExports0", Native::ordinary(|call| audience(call, 2).and_then(|to| add_exports(call, to)))),
            ("addExportsToAll0", Native::ordinary(|call| add_exports(call, Audience::Everyone))),
            ("addExportsToAllUnnamed0", Native::ordinary(|call| add_exports(call, Audience::AllUnnamed))),
        ],
    );
}

fn define(call: &mut NativeCall) -> Attempt<Value> {
    let version = call.reference(2).non_null().map(|version| call.string(version));
    let packages = call.reference(4).non_null().map(|array| call.runtime.heap.element_refs(array)).unwrap_or_default();
    call.charge_excess(32 * packages.len());
    let packages: Vec<_> = packages.into_iter().map(|package| call.string(package)).collect();
    call.runtime.define_module(call.object(0)?, call.boolean(1), version.as_deref(), &packages)?;
    Ok(Value::VOID)
}

/// The module that an argument names. Null stands for all the unnamed ones.
fn audience(call: &mut NativeCall, index: usize) -> Attempt<Audience> {
    match call.reference(index).non_null() {
        Some(module) => Ok(Audience::Only(call.runtime.module_of(module)?)),
        None => Ok(Audience::AllUnnamed),
    }
}

fn add_reads(call: &mut NativeCall) -> Attempt<Value> {
    let (module, what) = (call.runtime.module_of(call.object(0)?)?, audience(call, 1)?);
    call.runtime.modules.add_reads(module, what);
    Ok(Value::VOID)
}

fn add_exports(call: &mut NativeCall, to: Audience) -> Attempt<Value> {
    let (module, package) = (call.runtime.module_of(call.object(0)?)?, call.string(call.object(1)?));
    call.runtime.modules.add_exports(module, &package, to);
    Ok(Value::VOID)
}

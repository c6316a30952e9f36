//! `java.lang`.

mod class;
mod class_loader;
mod module;
mod numbers;
mod object;
mod reference;
mod runtime;
mod stack_walker;
mod string;
mod system;
mod thread;
mod throwable;

pub(super) use numbers::{DOUBLE_NAN, FLOAT_NAN};
pub use throwable::{describe_throwable, is_hidden, stack_trace};

use crate::engine::NativeTable;

pub(super) fn register(table: &mut NativeTable) {
    class::register(table);
    class_loader::register(table);
    module::register(table);
    numbers::register(table);
    object::register(table);
    reference::register(table);
    runtime::register(table);
    stack_walker::register(table);
    string::register(table);
    system::register(table);
    thread::register(table);
    throwable::register(table);
}

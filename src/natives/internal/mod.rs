//! `jdk.internal`, and the few natives of other packages that only tell the library about its surroundings.

pub(super) mod arrays;
mod boot_loader;
mod digests;
mod system_props;
mod unsafe_access;
mod vm;

use crate::engine::NativeTable;

pub(super) fn register(table: &mut NativeTable) {
    arrays::register(table);
    boot_loader::register(table);
    digests::register(table);
    system_props::register(table);
    unsafe_access::register(table);
    vm::register(table);
}

//! The methods of the class library that are written in Rust: its natives, and intrinsics that stand in for bytecode.
//!
//! Each file serves one class of the JDK, or a few small ones, and adds its methods to the table in `register`. A
//! native that is not in the table is outside the subset, and [`missing`] says which feature it belongs to.

#[cfg(test)]
mod accounts;
mod internal;
mod invoke;
mod io;
mod lang;
mod management;
mod missing;
mod reflect;
mod siphon;

pub use lang::describe_throwable;

use crate::engine::NativeTable;
use std::sync::LazyLock;

/// The one table, which is the same for every VM.
pub fn table() -> &'static NativeTable {
    static TABLE: LazyLock<NativeTable> = LazyLock::new(|| {
        let mut table = NativeTable::default();
        table.explain_missing = Some(missing::explain);
        internal::register(&mut table);
        invoke::register(&mut table);
        io::register(&mut table);
        lang::register(&mut table);
        management::register(&mut table);
        reflect::register(&mut table);
        siphon::register(&mut table);
        table
    });
    &TABLE
}

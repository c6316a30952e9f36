//! Java objects as the VM makes and reads them: instances, arrays and strings, and the objects by which a program sees
//! its own classes, loaders and modules.
//!
//! Nearly everything here joins the heap to the classes. Nothing here loads a class from a file, or waits.

mod fields;

mod interned;

mod strings;

mod literals;

mod peers;

mod mirrors;

mod allocation;

mod type_tests;

mod boxing;

pub(super) use boxing::BOXES;
pub use boxing::widen;
pub(super) use interned::Interned;

//! The classes, fields and methods of the class library that the VM itself uses.

use crate::heap::Cell;
use crate::runtime::{ClassId, MethodId};
use serde::{Deserialize, Serialize};

/// What the VM looks up once. Each `u32` is the offset of a field.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Known {
    pub object: ClassId,
    pub class: ClassId,
    pub string: ClassId,
    pub thread: ClassId,
    pub throwable: ClassId,
    pub error: ClassId,
    pub cloneable: ClassId,
    pub serializable: ClassId,
    pub reference: ClassId,
    pub byte_array: ClassId,
    pub string_value: u32,
    pub string_coder: u32,
    pub referent: u32,
    pub throwable_backtrace: u32,
    pub throwable_depth: u32,
    pub(super) throwable_message: u32,
    pub(super) throwable_cause: u32,
    /// `stackTrace` and `suppressedExceptions`, each with the address of the static field whose value it starts with.
    pub(super) throwable_defaults: [(u32, u32); 2],
    /// The native `Throwable.fillInStackTrace(int)`.
    pub fill_in_stack_trace: MethodId,
    pub(super) class_loader: u32,
    pub(super) class_module: u32,
    pub(super) class_component: u32,
    pub(super) class_modifiers: u32,
    pub(super) class_primitive: u32,
    /// `MethodHandle.form` and `LambdaForm.vmentry`, which are looked up just before the first handle is made.
    pub(super) handle_form: u32,
    pub(super) form_entry: u32,
    pub(super) thread_run: MethodId,
    pub(super) thread_uncaught: MethodId,
    pub(super) thread_exit: MethodId,
    pub(super) shutdown: MethodId,
    pub(super) load_class: MethodId,
    /// The root cell of an `OutOfMemoryError` for when there is no room to make one.
    pub spare_error: Cell,
    /// Under `-XX:+OmitStackTraceInFastThrow`, the root cell of one object of each of [`super::SHARED_EXCEPTIONS`].
    pub(super) shared_exceptions: Vec<Cell>,
    /// The classes of the exceptions that compiled code has thrown: see `Runtime::construct_directly`.
    pub(super) failed_checks: Vec<(ClassId, Option<u32>)>,
    /// Where, outside the heap, the library counts threads.
    pub next_thread_id: u64,
}

impl Known {
    /// The first classes are loaded before there is a `java.lang.Class` to mirror them with.
    pub(super) fn can_make_mirrors(&self) -> bool {
        self.class_loader != 0
    }
}

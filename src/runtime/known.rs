//! The classes, fields and methods of the class library that the VM itself uses, and the making of a runtime.

use super::{Attempt, ClassId, LoaderId, MethodId, Runtime};
use crate::classfile::FieldType;
use crate::heap::{Cell, Ref};
use crate::library::Library;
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
    /// In the order of [`FieldType::PRIMITIVES`], and then `void`.
    primitives: Vec<ClassId>,
    pub string_value: u32,
    pub string_coder: u32,
    pub referent: u32,
    pub throwable_backtrace: u32,
    pub throwable_depth: u32,
    pub(super) class_loader: u32,
    pub(super) class_module: u32,
    pub(super) class_component: u32,
    pub(super) class_modifiers: u32,
    pub(super) class_primitive: u32,
    pub(super) thread_eetop: u32,
    pub(super) thread_holder: u32,
    pub(super) thread_name: u32,
    pub(super) thread_interrupted: u32,
    pub(super) holder_daemon: u32,
    pub(super) holder_stack_size: u32,
    pub(super) holder_status: u32,
    pub(super) thread_run: MethodId,
    pub(super) thread_uncaught: MethodId,
    pub(super) thread_exit: MethodId,
    pub(super) shutdown: MethodId,
    pub(super) load_class: MethodId,
    /// The root cell of an `OutOfMemoryError` for when there is no room to make one.
    pub spare_error: Cell,
    /// Where, outside the heap, the library counts threads.
    pub next_thread_id: u64,
}

impl Known {
    /// The first classes are loaded before there is a `java.lang.Class` to mirror them with.
    pub(super) fn can_make_mirrors(&self) -> bool {
        self.class_loader != 0
    }
}

impl Runtime {
    /// A runtime with the core classes loaded, none of them initialised, and no thread.
    pub fn new(library: Library) -> Attempt<Runtime> {
        let mut runtime = Runtime { library, ..Runtime::default() };
        runtime.add_loader(Ref::NULL)?;
        runtime.add_module(Some("java.base"), LoaderId::BOOT)?;
        runtime.load_first_classes()?;
        runtime.find_thread_members()?;
        runtime.make_spare_error()?;
        Ok(runtime)
    }

    fn offsets<const N: usize>(&self, class: ClassId, names: [&str; N]) -> [u32; N] {
        names.map(|name| self.known_field(class, name).offset)
    }

    fn load_first_classes(&mut self) -> Attempt<()> {
        self.known.object = self.boot_class("java/lang/Object")?;
        self.known.class = self.boot_class("java/lang/Class")?;
        let names = ["classLoader", "module", "componentType", "modifiers", "primitive"];
        let offsets = self.offsets(self.known.class, names);
        let known = &mut self.known;
        [known.class_loader, known.class_module, known.class_component, known.class_modifiers, known.class_primitive] =
            offsets;
        for class in self.classes.indices() {
            self.make_mirror(class)?;
        }
        self.known.reference = self.boot_class("java/lang/ref/Reference")?;
        let [referent, discovered] = self.offsets(self.known.reference, ["referent", "discovered"]);
        self.known.referent = referent;
        self.heap.set_reference_layout(referent, discovered);
        self.known.cloneable = self.boot_class("java/lang/Cloneable")?;
        self.known.serializable = self.boot_class("java/io/Serializable")?;
        self.known.throwable = self.boot_class("java/lang/Throwable")?;
        [self.known.throwable_backtrace, self.known.throwable_depth] =
            self.offsets(self.known.throwable, ["backtrace", "depth"]);
        self.known.error = self.boot_class("java/lang/Error")?;
        self.known.string = self.boot_class("java/lang/String")?;
        [self.known.string_value, self.known.string_coder] = self.offsets(self.known.string, ["value", "coder"]);
        for field_type in FieldType::PRIMITIVES.map(Some).into_iter().chain([None]) {
            let class = self.define_primitive(field_type)?;
            self.known.primitives.push(class);
            if field_type.is_some() {
                self.array_of(class)?;
            }
        }
        self.known.byte_array = self.primitive_array(FieldType::Byte);
        let descriptor = "(Ljava/lang/String;)Ljava/lang/Class;";
        self.known.load_class = self.library_method("java/lang/ClassLoader", "loadClass", descriptor)?;
        Ok(())
    }

    fn find_thread_members(&mut self) -> Attempt<()> {
        const THREAD: &str = "java/lang/Thread";
        self.known.thread = self.boot_class(THREAD)?;
        let holder = self.boot_class("java/lang/Thread$FieldHolder")?;
        [self.known.thread_eetop, self.known.thread_holder, self.known.thread_name, self.known.thread_interrupted] =
            self.offsets(self.known.thread, ["eetop", "holder", "name", "interrupted"]);
        [self.known.holder_daemon, self.known.holder_stack_size, self.known.holder_status] =
            self.offsets(holder, ["daemon", "stackSize", "threadStatus"]);
        self.known.thread_run = self.library_method(THREAD, "run", "()V")?;
        self.known.thread_exit = self.library_method(THREAD, "exit", "()V")?;
        self.known.thread_uncaught =
            self.library_method(THREAD, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V")?;
        self.known.shutdown = self.library_method("java/lang/Shutdown", "shutdown", "()V")?;
        self.known.next_thread_id = self.heap.arena.allocate(8).expect("the arena is empty");
        // The library gives the main thread the number 3 by itself, and counts on from the VM's number.
        self.heap.arena.bytes_mut(self.known.next_thread_id, 8).expect("it was just allocated")[0] = 4;
        Ok(())
    }

    /// `None` is `void`.
    pub fn primitive_class(&self, field_type: Option<FieldType>) -> ClassId {
        self.known.primitives[field_type.map_or(FieldType::PRIMITIVES.len(), |field_type| field_type as usize)]
    }

    /// The class of arrays of a primitive type.
    pub fn primitive_array(&self, element: FieldType) -> ClassId {
        self.classes[self.primitive_class(Some(element))].array.expect("a runtime starts with the primitive arrays")
    }
}

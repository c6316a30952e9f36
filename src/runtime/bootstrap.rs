//! Making a runtime: the first classes are loaded, and what the VM uses of them is looked up.

use crate::classfile::FieldType;
use crate::heap::Ref;
use crate::library::Library;
use crate::runtime::{Attempt, Class, LoaderId, Runtime, ThreadFields, Threads};

impl Runtime {
    /// A runtime with the core classes loaded, none of them initialised, and no thread.
    pub fn new(library: Library) -> Attempt<Runtime> {
        let mut runtime = Runtime { library, ..Runtime::default() };
        runtime.add_loader(Ref::NULL)?;
        runtime.modules.add(&mut runtime.heap, Some("java.base"), LoaderId::BOOT)?;
        runtime.load_first_classes()?;
        runtime.find_thread_members()?;
        runtime.make_spare_error()?;
        Ok(runtime)
    }

    fn load_first_classes(&mut self) -> Attempt<()> {
        self.known.object = self.boot_class("java/lang/Object")?;
        self.known.class = self.boot_class("java/lang/Class")?;
        let names = ["classLoader", "module", "componentType", "modifiers", "primitive"];
        let offsets = self.classes.offsets(self.known.class, names);
        let known = &mut self.known;
        [known.class_loader, known.class_module, known.class_component, known.class_modifiers, known.class_primitive] =
            offsets;
        for class in self.classes.ids() {
            self.make_mirror(class)?;
        }
        self.known.reference = self.boot_class("java/lang/ref/Reference")?;
        let [referent, discovered] = self.classes.offsets(self.known.reference, ["referent", "discovered"]);
        self.known.referent = referent;
        self.heap.set_reference_layout(referent, discovered);
        self.known.cloneable = self.boot_class("java/lang/Cloneable")?;
        self.known.serializable = self.boot_class("java/io/Serializable")?;
        self.find_throwable_members()?;
        self.known.error = self.boot_class("java/lang/Error")?;
        self.known.string = self.boot_class("java/lang/String")?;
        [self.known.string_value, self.known.string_coder] =
            self.classes.offsets(self.known.string, ["value", "coder"]);
        for field_type in FieldType::PRIMITIVES.map(Some).into_iter().chain([None]) {
            let class = self.add_fileless(Class::primitive(field_type))?;
            if field_type.is_some() {
                self.array_of(class)?;
            }
        }
        self.known.byte_array = self.classes.primitive_array(FieldType::Byte);
        let descriptor = "(Ljava/lang/String;)Ljava/lang/Class;";
        self.known.load_class = self.library_method("java/lang/ClassLoader", "loadClass", descriptor)?;
        Ok(())
    }

    fn find_throwable_members(&mut self) -> Attempt<()> {
        const THROWABLE: &str = "java/lang/Throwable";
        self.known.throwable = self.boot_class(THROWABLE)?;
        self.known.fill_in_stack_trace =
            self.library_method(THROWABLE, "fillInStackTrace", "(I)Ljava/lang/Throwable;")?;
        let (known, classes) = (&mut self.known, &self.classes);
        [known.throwable_backtrace, known.throwable_depth, known.throwable_message, known.throwable_cause] =
            classes.offsets(known.throwable, ["backtrace", "depth", "detailMessage", "cause"]);
        let defaults = [["stackTrace", "UNASSIGNED_STACK"], ["suppressedExceptions", "SUPPRESSED_SENTINEL"]];
        known.throwable_defaults = defaults.map(|names| classes.offsets(known.throwable, names).into());
        Ok(())
    }

    fn find_thread_members(&mut self) -> Attempt<()> {
        const THREAD: &str = "java/lang/Thread";
        self.known.thread = self.boot_class(THREAD)?;
        let holder = self.boot_class("java/lang/Thread$FieldHolder")?;
        self.threads = Threads::new(ThreadFields::new(&self.classes, self.known.thread, holder));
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
}

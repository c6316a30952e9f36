//! Loading: finding the class that a name means to a loader (JVMS 5.3).
//!
//! The boot loader is the VM, and takes its classes from the library's packs. Any other loader is a Java object: the
//! VM calls its `loadClass`, which delegates as it likes, and remembers the result for good.

use crate::classfile::{FieldType, descriptor};
use crate::events::PragmaFacts;
use crate::heap::{Ref, Value};
use crate::runtime::ThreadId;
use crate::runtime::{Attempt, ClassId, Halt, Interrupt, LoadPurpose, LoaderId, MethodId, Resume, Resumed, Runtime};

impl Runtime {
    /// Loads a class of the class library by internal name, if there is one. It may be an array.
    pub fn find_boot_class(&mut self, name: &str) -> Attempt<Option<ClassId>> {
        if let Some(class) = self.loaders.find(&self.classes, LoaderId::BOOT, name) {
            return Ok(Some(class));
        }
        if let Some(component) = name.strip_prefix('[') {
            let component = match descriptor::class_name(component) {
                Some(component) if descriptor::is_field_descriptor(name) => self.find_boot_class(component)?,
                _ => None,
            };
            return component.map(|component| self.array_of(component)).transpose();
        }
        self.library.class(name)?.map(|bytes| self.define_boot_class(bytes)).transpose()
    }

    /// Loads a class that the class library should have.
    pub fn boot_class(&mut self, name: &str) -> Attempt<ClassId> {
        self.find_boot_class(name)?.ok_or_else(|| Self::not_found(name, LoadPurpose::Linking, Ref::NULL))
    }

    /// A method of the class library, whose class is loaded but not initialised.
    pub fn library_method(&mut self, class: &str, name: &str, descriptor: &str) -> Attempt<MethodId> {
        let holder = self.boot_class(class)?;
        let missing = || Interrupt::halt(Halt::Broken(format!("the class library has no {class}.{name}{descriptor}")));
        self.classes.find_method(holder, name, descriptor).ok_or_else(missing)
    }

    /// The class that a name (internal, or an array's) means to a loader.
    pub fn load_class(
        &mut self,
        thread: ThreadId,
        loader: LoaderId,
        name: &str,
        purpose: LoadPurpose,
    ) -> Attempt<ClassId> {
        if let Some(class) = self.loaders.find(&self.classes, loader, name) {
            return Ok(class);
        }
        if let Some(component) = name.strip_prefix('[') {
            let Some(component) = descriptor::class_name(component).filter(|_| descriptor::is_field_descriptor(name))
            else {
                return match FieldType::of(component).filter(|_| descriptor::is_field_descriptor(name)) {
                    Some(element) => Ok(self.classes.primitive_array(element)),
                    None => Err(Self::not_found(name, purpose, Ref::NULL)),
                };
            };
            let component = self.load_class(thread, loader, component, purpose)?;
            return self.array_of(component);
        }
        if loader == LoaderId::BOOT || self.loaders.leaves_to_boot(loader, name) {
            match self.find_boot_class(name)? {
                Some(class) => return Ok(class),
                None if loader == LoaderId::BOOT => return Err(Self::not_found(name, purpose, Ref::NULL)),
                None => {}
            }
        }
        debug_assert!(self.threads.can_run(thread), "the loader is called on this thread");
        let object = self.loader_object(loader);
        let arguments = vec![object.into(), self.new_string(&name.replace('/', "."))?.into()];
        let method = self.classes.select(&self.heap, self.heap.class_of(object), self.known.load_class);
        Err(Interrupt::call(method, arguments, Vec::new(), Resume::Loaded { loader, name: name.into(), purpose }))
    }

    /// The class that a field descriptor, or `V`, means to a loader.
    pub fn class_for_descriptor(&mut self, thread: ThreadId, loader: LoaderId, text: &str) -> Attempt<ClassId> {
        match descriptor::class_name(text) {
            Some(name) => self.load_class(thread, loader, name, LoadPurpose::Linking),
            None => Ok(self.classes.primitive(FieldType::of(text))),
        }
    }

    /// Takes the outcome of a loader's `loadClass`.
    pub(in crate::runtime) fn load_ended(
        &mut self,
        thread: ThreadId,
        loader: LoaderId,
        name: &str,
        purpose: LoadPurpose,
        outcome: Result<Value, Ref>,
    ) -> Attempt<Resumed> {
        if purpose == LoadPurpose::Supertype {
            self.threads.end_defining(thread);
        }
        let mirror = outcome.map(Value::reference).map_err(|exception| {
            if purpose != LoadPurpose::Reflection
                && self.is_library_instance(exception, "java/lang/ClassNotFoundException")
            {
                Self::not_found(name, purpose, exception)
            } else {
                Interrupt::Throw(exception)
            }
        })?;
        let class = mirror.non_null().map(|mirror| self.class_of_mirror(mirror));
        let class = class.filter(|&class| *self.classes[class].name == *name && self.classes[class].file().is_some());
        let class = class.ok_or_else(|| Self::not_found(name, purpose, Ref::NULL))?;
        if self.loaders.bound(loader, name).is_none() {
            self.bind_name(loader, class)?;
        }
        Ok(Resumed::Retry)
    }

    fn not_found(name: &str, purpose: LoadPurpose, cause: Ref) -> Interrupt {
        match purpose {
            LoadPurpose::Reflection => Interrupt::throw("java/lang/ClassNotFoundException", name),
            _ => Interrupt::throw_caused("java/lang/NoClassDefFoundError", Some(name.to_owned()), cause),
        }
    }

    /// How the run ends if nothing catches this exception, and it or one of its causes was thrown for want of a module
    /// outside the subset. Until then it is an exception like any other, since libraries probe for such modules.
    pub fn missing_module_behind(&self, exception: Ref) -> Option<Halt> {
        /// Causes may form a cycle.
        const MOST_CAUSES: usize = 32;
        const ERRORS: [&str; 3] = [
            "java/lang/NoClassDefFoundError",
            "java/lang/ClassNotFoundException",
            "java/lang/ExceptionInInitializerError",
        ];
        let cause_of = |&exception: &Ref| {
            let is_wrapper = self.is_library_instance(exception, "java/lang/reflect/InvocationTargetException");
            self.named_ref(exception, if is_wrapper { "target" } else { "cause" })
        };
        let chain = std::iter::successors(Some(exception), cause_of).take(MOST_CAUSES);
        chain.filter(|&it| ERRORS.iter().any(|error| self.is_library_instance(it, error))).find_map(|error| {
            let message = self.string(self.named_ref(error, "detailMessage")?);
            // A class whose initialiser has failed keeps only the text of that error.
            let name = message.rsplit("NoClassDefFoundError: ").next()?.split(' ').next()?;
            let module = self.library.missing_module(&name.replace('.', "/"))?;
            let name = name.replace('/', ".");
            Some(Halt::Unsupported(format!("Siphon does not have the module {module}, which holds {name}")))
        })
    }

    /// The pragma on a method that bears on inlining, whether or not it counts, and the loader that would supply it.
    pub fn pragma_facts(&self, method: MethodId) -> Option<PragmaFacts> {
        let (bit, name) = self.classes.inlining_pragma(method)?;
        let supplier = self.loaders.likely_supplier(&self.classes, self.classes.holder(method).loader, &name);
        Some(PragmaFacts {
            name: name.replace('/', "."),
            loader: self.loaders.name(supplier).to_owned(),
            loader_id: supplier.raw(),
            honoured: self.classes.pragmas(method).contains(bit),
        })
    }
}

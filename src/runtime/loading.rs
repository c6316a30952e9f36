//! Class loaders, each with a namespace of its own (JVMS 5.3).
//!
//! The boot loader is the VM, and takes its classes from the library's packs. Any other loader is a Java object: the
//! VM calls its `loadClass`, which delegates as it likes, and remembers the answer for good.

use super::{Attempt, ClassId, Halt, Interrupt, LoadPurpose, LoaderId, ModuleId, Resume, Resumed, Runtime, ThreadId};
use super::{FieldId, VM_WORD};
use crate::classfile::{FieldType, Name, descriptor};
use crate::events::{EventBody, LoaderEvent};
use crate::heap::{Cell, HeapFull, Ref, Value};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loader {
    /// How events spell it: `boot`, the name that it was given, or else the name of its class.
    pub name: Name,
    /// The root cell of its `java.lang.ClassLoader`, which is null for the boot loader.
    pub object: Cell,
    /// The loader that it says it delegates to.
    pub parent: Option<LoaderId>,
    pub unnamed_module: ModuleId,
    /// It is the JDK's platform or app loader, which always leave the library's packages to the boot loader.
    pub(super) built_in: bool,
    /// The classes that it has defined or been asked for, by internal name.
    pub(super) classes: FxHashMap<Name, ClassId>,
    /// The packages of its named modules.
    pub(super) packages: Arc<BTreeMap<Arc<str>, ModuleId>>,
}

impl LoaderId {
    pub const BOOT: LoaderId = LoaderId::from_raw_unchecked(0);
}

impl Runtime {
    pub(super) fn add_loader(&mut self, object: Ref) -> Result<LoaderId, HeapFull> {
        let (mut name, mut parent, mut built_in) = ("boot".to_owned(), None, false);
        if !object.is_null() {
            let class = self.class_of(object);
            parent = Some(self.loader_of(self.get_named(object, "parent").reference())?);
            name = self.named_ref(object, "name").map_or_else(|| self.class_name(class), |name| self.string(name));
            built_in = self.classes[class].name.starts_with("jdk/internal/loader/ClassLoaders$")
                && self.classes[class].is_jdk();
        }
        let id = self.loaders.next_idx();
        let unnamed_module = self.add_module(None, id)?;
        let (name, cell) = (name.into(), self.heap.allocate_root(object)?);
        let (classes, packages) = Default::default();
        self.loaders.push(Loader { name, object: cell, parent, unnamed_module, built_in, classes, packages });
        if !object.is_null() {
            self.heap.set_field(object, VM_WORD, id.raw());
            if let Some(module) = self.named_ref(object, "unnamedModule") {
                self.bind_module(unnamed_module, module);
            }
        }
        self.record(|runtime| {
            let name = runtime.loader_name(id).to_owned();
            EventBody::Loader(LoaderEvent { id: id.raw(), name, parent: parent.map(LoaderId::raw) })
        });
        Ok(id)
    }

    /// The loader of a `java.lang.ClassLoader`, or of null.
    pub fn loader_of(&mut self, object: Ref) -> Result<LoaderId, HeapFull> {
        let is_new = |runtime: &Runtime, object: Ref| runtime.heap.field::<u32>(object, VM_WORD) == 0;
        // Ancestors go first and in a loop, since a program can make the chain as long as it likes.
        let chain = std::iter::successors(object.non_null(), |&it| self.named_ref(it, "parent"));
        let new: Vec<_> = chain.take_while(|&it| is_new(self, it)).collect();
        for object in new.into_iter().rev() {
            self.add_loader(object)?;
        }
        Ok(object.non_null().map_or(LoaderId::BOOT, |it| LoaderId::from_raw(self.heap.field(it, VM_WORD))))
    }

    pub fn loader_object(&self, loader: LoaderId) -> Ref {
        self.heap.root(self.loaders[loader].object)
    }

    pub fn loader_name(&self, loader: LoaderId) -> &str {
        &self.loaders[loader].name
    }

    /// A loader as HotSpot's messages spell it: `'app'`, `Plugin @1b6d3586`.
    pub fn loader_in_message(&self, loader: LoaderId) -> String {
        let name = self.loader_object(loader).non_null().and_then(|object| self.named_ref(object, "nameAndId"));
        name.map_or_else(|| "'bootstrap'".to_owned(), |name| self.string(name))
    }

    /// Whether asking this loader for a class is sure to end at the boot loader, with nothing to show for the detour.
    pub(super) fn leaves_to_boot(&self, loader: LoaderId, name: &str) -> bool {
        self.loaders[loader].built_in
            && self.loaders[LoaderId::BOOT].packages.contains_key(descriptor::package_of(name))
    }

    /// The class that a name (internal, or an array's) means to a loader, if that is settled already.
    pub fn find_loaded(&self, loader: LoaderId, name: &str) -> Option<ClassId> {
        if let Some(component) = name.strip_prefix('[') {
            return self.classes[self.loaded_for_descriptor(loader, component)?].array;
        }
        let own = self.loaders[loader].classes.get(name).copied();
        own.or_else(|| self.leaves_to_boot(loader, name).then(|| self.find_loaded(LoaderId::BOOT, name))?)
    }

    /// Whether an object is an instance of a class of the class library, which need not be loaded.
    pub fn is_library_instance(&self, object: Ref, name: &str) -> bool {
        self.find_loaded(LoaderId::BOOT, name).is_some_and(|class| self.is_instance(object, class))
    }

    /// As [`Runtime::find_loaded`], for a field descriptor or `V`.
    pub fn loaded_for_descriptor(&self, loader: LoaderId, text: &str) -> Option<ClassId> {
        match descriptor::class_name(text) {
            Some(name) => self.find_loaded(loader, name),
            None => Some(self.primitive_class(FieldType::of(text))),
        }
    }

    /// The class that a field is declared to hold, if its own class's loader has been asked for that.
    pub fn loaded_type_of(&self, field: FieldId) -> Option<ClassId> {
        self.loaded_for_descriptor(self.classes[self.fields[field].class].loader, &self.field_info(field).descriptor)
    }

    /// Loads a class of the class library by internal name, if there is one. It may be an array.
    pub fn find_boot_class(&mut self, name: &str) -> Attempt<Option<ClassId>> {
        if let Some(class) = self.find_loaded(LoaderId::BOOT, name) {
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
        self.find_boot_class(name)?.ok_or_else(|| self.not_found(name, LoadPurpose::Linking, Ref::NULL))
    }

    /// The class that a name (internal, or an array's) means to a loader.
    pub fn load_class(
        &mut self,
        thread: ThreadId,
        loader: LoaderId,
        name: &str,
        purpose: LoadPurpose,
    ) -> Attempt<ClassId> {
        if let Some(class) = self.find_loaded(loader, name) {
            return Ok(class);
        }
        if let Some(component) = name.strip_prefix('[') {
            let Some(component) = descriptor::class_name(component).filter(|_| descriptor::is_field_descriptor(name))
            else {
                return match FieldType::of(component).filter(|_| descriptor::is_field_descriptor(name)) {
                    Some(element) => Ok(self.primitive_array(element)),
                    None => Err(self.not_found(name, purpose, Ref::NULL)),
                };
            };
            let component = self.load_class(thread, loader, component, purpose)?;
            return self.array_of(component);
        }
        if loader == LoaderId::BOOT || self.leaves_to_boot(loader, name) {
            match self.find_boot_class(name)? {
                Some(class) => return Ok(class),
                None if loader == LoaderId::BOOT => return Err(self.not_found(name, purpose, Ref::NULL)),
                None => {}
            }
        }
        debug_assert_eq!(
            self.threads[thread].state,
            super::ThreadState::Runnable,
            "the loader is called on this thread"
        );
        let object = self.loader_object(loader);
        let arguments = vec![object.into(), self.new_string(&name.replace('/', "."))?.into()];
        let method = self.select(self.class_of(object), self.known.load_class);
        Err(Interrupt::call(method, arguments, Vec::new(), Resume::Loaded { loader, name: name.into(), purpose }))
    }

    /// The class that a field descriptor, or `V`, means to a loader.
    pub fn class_for_descriptor(&mut self, thread: ThreadId, loader: LoaderId, text: &str) -> Attempt<ClassId> {
        match descriptor::class_name(text) {
            Some(name) => self.load_class(thread, loader, name, LoadPurpose::Linking),
            None => Ok(self.primitive_class(FieldType::of(text))),
        }
    }

    pub(super) fn loader_answered(
        &mut self,
        thread: ThreadId,
        loader: LoaderId,
        name: &str,
        purpose: LoadPurpose,
        outcome: Result<Value, Ref>,
    ) -> Attempt<Resumed> {
        if purpose == LoadPurpose::Supertype {
            self.threads[thread].defining.pop();
        }
        let mirror = outcome.map(Value::reference).map_err(|exception| {
            if purpose != LoadPurpose::Reflection
                && self.is_library_instance(exception, "java/lang/ClassNotFoundException")
            {
                self.not_found(name, purpose, exception)
            } else {
                Interrupt::Throw(exception)
            }
        })?;
        let class = mirror.non_null().map(|mirror| self.class_of_mirror(mirror));
        let class = class.filter(|&class| *self.classes[class].name == *name && self.classes[class].file().is_some());
        let class = class.ok_or_else(|| self.not_found(name, purpose, Ref::NULL))?;
        if !self.loaders[loader].classes.contains_key(name) {
            self.bind_name(loader, class)?;
        }
        Ok(Resumed::Retry)
    }

    /// Makes the class's name mean that class to a loader, for good.
    pub(super) fn bind_name(&mut self, loader: LoaderId, class: ClassId) -> Attempt<()> {
        self.honour_constraints(loader, class)?;
        self.loaders[loader].classes.insert(self.classes[class].name.clone(), class);
        Ok(())
    }

    fn not_found(&self, name: &str, purpose: LoadPurpose, cause: Ref) -> Interrupt {
        match (purpose, self.library.missing_module(name)) {
            (LoadPurpose::Reflection, _) => Interrupt::throw("java/lang/ClassNotFoundException", name),
            (_, Some(module)) => {
                let name = name.replace('/', ".");
                Interrupt::halt(Halt::Unsupported(format!(
                    "Siphon does not have the module {module}, which holds {name}"
                )))
            }
            (_, None) => Interrupt::throw_caused("java/lang/NoClassDefFoundError", Some(name.to_owned()), cause),
        }
    }
}

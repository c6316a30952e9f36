//! The Java objects that stand for loaders and modules, and how HotSpot's messages spell them.
//!
//! Each such object keeps the number of its record in a word that Java cannot see.

use crate::events::{EventBody, LoaderEvent};
use crate::heap::{HeapFull, Ref};
use crate::runtime::{ClassId, LoaderId, Module, ModuleId, Runtime, VM_WORD};

impl Runtime {
    pub(in crate::runtime) fn add_loader(&mut self, object: Ref) -> Result<LoaderId, HeapFull> {
        let (mut name, mut parent, mut built_in) = ("boot".to_owned(), None, false);
        if !object.is_null() {
            let class = self.heap.class_of(object);
            parent = Some(self.loader_of(self.get_named(object, "parent").reference())?);
            name =
                self.named_ref(object, "name").map_or_else(|| self.classes.class_name(class), |name| self.string(name));
            built_in = self.classes[class].name.starts_with("jdk/internal/loader/ClassLoaders$")
                && self.classes[class].is_jdk();
        }
        let id = self.loaders.add(&mut self.heap, &mut self.modules, object, name.into(), parent, built_in)?;
        if !object.is_null() {
            self.heap.set_field(object, VM_WORD, id.raw());
            if let Some(module) = self.named_ref(object, "unnamedModule") {
                self.bind_module(self.loaders[id].unnamed_module, module);
            }
        }
        self.record(|runtime| {
            let name = runtime.loaders.name(id).to_owned();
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

    /// `Module.defineModule0`. The loader and the name are read from the object; packages may have dots or slashes.
    pub fn define_module(
        &mut self,
        object: Ref,
        open: bool,
        version: Option<&str>,
        packages: &[String],
    ) -> Result<ModuleId, HeapFull> {
        let loader = self.loader_of(self.named_ref(object, "loader").unwrap_or(Ref::NULL))?;
        let name = self.named_ref(object, "name").map(|name| self.string(name));
        let module = match name.as_deref() {
            Some("java.base") if self.module_object(ModuleId::JAVA_BASE).is_null() => ModuleId::JAVA_BASE,
            name => self.modules.add(&mut self.heap, name, loader)?,
        };
        self.modules.declare(module, open, version);
        self.loaders.add_packages(loader, module, packages);
        self.bind_module(module, object);
        Ok(module)
    }

    /// Ties a module to its object, as `BootLoader.setBootLoaderUnnamedModule0` does. Classes of the boot loader are
    /// older than their modules' objects, and learn of them now.
    pub fn bind_module(&mut self, module: ModuleId, object: Ref) {
        self.heap.set_root(self.modules[module].object, object);
        self.heap.set_field(object, VM_WORD, module.raw() + 1);
        if self.modules[module].loader != LoaderId::BOOT {
            return;
        }
        for class in self.classes.iter().filter(|class| class.module == module) {
            self.heap.set_field_ref(self.heap.root(class.mirror), self.known.class_module, object);
        }
    }

    /// The module of a loader's classes in a package.
    pub(in crate::runtime) fn module_for(&self, loader: LoaderId, package: &str) -> ModuleId {
        match self.loaders.named_module(loader, package) {
            Some(module) => module,
            // Until the module system is up, only java.base is loaded from.
            None if self.module_object(ModuleId::JAVA_BASE).is_null() => ModuleId::JAVA_BASE,
            None => self.loaders[loader].unnamed_module,
        }
    }

    pub fn module_object(&self, module: ModuleId) -> Ref {
        self.heap.root(self.modules[module].object)
    }

    /// The module of a `java.lang.Module` that is not null.
    pub fn module_of(&mut self, object: Ref) -> Result<ModuleId, HeapFull> {
        match self.heap.field::<u32>(object, VM_WORD).checked_sub(1) {
            Some(id) => Ok(ModuleId::from_raw(id)),
            None => {
                let loader = self.loader_of(self.named_ref(object, "loader").unwrap_or(Ref::NULL))?;
                Ok(self.loaders[loader].unnamed_module)
            }
        }
    }

    /// A loader as HotSpot's messages spell it: `'app'`, `Plugin @1b6d3586`.
    pub fn loader_in_message(&self, loader: LoaderId) -> String {
        let name = self.loader_object(loader).non_null().and_then(|object| self.named_ref(object, "nameAndId"));
        name.map_or_else(|| "'bootstrap'".to_owned(), |name| self.string(name))
    }

    /// A class's module and loader: `module java.base of loader 'bootstrap'`.
    pub fn whereabouts(&self, class: ClassId, with_parent: bool) -> String {
        let class = &self.classes[class];
        let module = match &self.modules[class.module] {
            Module { name: None, .. } => "unnamed module".to_owned(),
            Module { name: Some(name), version: Some(version), .. } if !class.is_jdk() => {
                format!("module {name}@{version}")
            }
            Module { name: Some(name), .. } => format!("module {name}"),
        };
        let mut place = format!("{module} of loader {}", self.loader_in_message(class.loader));
        if with_parent && !self.loaders[class.loader].built_in && class.loader != LoaderId::BOOT {
            let parent = self.loaders[class.loader].parent.unwrap_or(LoaderId::BOOT);
            place += &format!(", parent loader {}", self.loader_in_message(parent));
        }
        place
    }

    /// Where two classes are, as HotSpot says in brackets after a message about both.
    pub fn whereabouts_of_both(&self, one: ClassId, other: ClassId, with_parent: bool) -> String {
        let (first, second) = (self.classes.class_name(one), self.classes.class_name(other));
        let place = self.whereabouts(one, with_parent);
        if self.classes[one].module == self.classes[other].module {
            format!("{first} and {second} are in {place}")
        } else {
            format!("{first} is in {place}; {second} is in {}", self.whereabouts(other, with_parent))
        }
    }
}

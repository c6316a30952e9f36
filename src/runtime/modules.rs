//! Modules, as far as linking needs them: which one a class is in, and what each reads and exports.

use super::{ClassId, LoaderId, ModuleId, Runtime, VM_WORD};
use crate::heap::{Cell, HeapFull, Ref};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Module {
    /// `None` for a loader's unnamed module.
    pub name: Option<Arc<str>>,
    pub version: Option<Arc<str>>,
    pub loader: LoaderId,
    /// The root cell of its `java.lang.Module`, which is null early in the boot.
    pub object: Cell,
    open: bool,
    reads: BTreeSet<Audience>,
    /// By package, in internal form.
    exports: Arc<BTreeMap<Arc<str>, BTreeSet<Audience>>>,
}

/// Whom a package is exported to, or whom a module reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Audience {
    Everyone,
    AllUnnamed,
    Only(ModuleId),
}

/// Why one module may not use a public class of another.
pub(super) enum Barrier {
    NotRead,
    NotExported,
}

impl ModuleId {
    pub const BOOT_UNNAMED: ModuleId = ModuleId::from_raw_unchecked(0);
    pub const JAVA_BASE: ModuleId = ModuleId::from_raw_unchecked(1);
}

impl Runtime {
    pub(super) fn add_module(&mut self, name: Option<&str>, loader: LoaderId) -> Result<ModuleId, HeapFull> {
        Ok(self.modules.push(Module {
            name: name.map(Arc::from),
            version: None,
            loader,
            object: self.heap.allocate_root(Ref::NULL)?,
            open: false,
            reads: BTreeSet::new(),
            exports: Arc::default(),
        }))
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
            name => self.add_module(name, loader)?,
        };
        self.modules[module].open = open;
        self.modules[module].version = version.map(Arc::from);
        let known = Arc::make_mut(&mut self.loaders[loader].packages);
        known.extend(packages.iter().map(|package| (Arc::from(package.replace('.', "/")), module)));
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
        for class in self.classes.indices().filter(|&class| self.classes[class].module == module).collect::<Vec<_>>() {
            self.heap.set_field_ref(self.mirror(class), self.known.class_module, object);
        }
    }

    /// The module of a loader's classes in a package.
    pub(super) fn module_for(&self, loader: LoaderId, package: &str) -> ModuleId {
        match self.loaders[loader].packages.get(package) {
            Some(&module) => module,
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

    pub fn add_reads(&mut self, module: ModuleId, what: Audience) {
        self.modules[module].reads.insert(what);
    }

    /// The package may have dots or slashes.
    pub fn add_exports(&mut self, module: ModuleId, package: &str, to: Audience) {
        let exports = Arc::make_mut(&mut self.modules[module].exports);
        exports.entry(package.replace('.', "/").into()).or_default().insert(to);
    }

    /// What keeps `accessor` from using the public class `target`, if anything does.
    pub(super) fn module_barrier(&self, accessor: ClassId, target: ClassId) -> Option<Barrier> {
        let (from, to) = (self.classes[accessor].module, self.classes[target].module);
        if from == to {
            return None;
        }
        let includes = |audiences: &BTreeSet<Audience>, module: ModuleId| {
            audiences.contains(&Audience::Everyone)
                || audiences.contains(&Audience::Only(module))
                || (self.modules[module].name.is_none() && audiences.contains(&Audience::AllUnnamed))
        };
        let (reader, exporter) = (&self.modules[from], &self.modules[to]);
        if reader.name.is_some() && to != ModuleId::JAVA_BASE && !includes(&reader.reads, to) {
            return Some(Barrier::NotRead);
        }
        let exported = exporter.name.is_none()
            || exporter.open
            || exporter.exports.get(self.classes[target].package()).is_some_and(|to| includes(to, from));
        (!exported).then_some(Barrier::NotExported)
    }
}

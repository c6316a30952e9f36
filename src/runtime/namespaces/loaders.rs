//! Class loaders, each with a namespace of its own (JVMS 5.3). Once a name means a class to a loader, it always will.

use crate::classfile::{FieldType, Name, descriptor};
use crate::heap::{Cell, Heap, HeapFull, Ref};
use crate::runtime::{ClassId, Classes, FieldId, LoaderId, ModuleId, Modules};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Index;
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
    pub built_in: bool,
    /// The classes that it has defined or been asked for, by internal name.
    classes: FxHashMap<Name, ClassId>,
    /// The packages of its named modules.
    packages: Arc<BTreeMap<Arc<str>, ModuleId>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Loaders(IndexVec<LoaderId, Loader>);

impl Index<LoaderId> for Loaders {
    type Output = Loader;

    fn index(&self, loader: LoaderId) -> &Loader {
        &self.0[loader]
    }
}

impl Loaders {
    /// Adds a loader that knows no class yet, and its unnamed module.
    pub(in crate::runtime) fn add(
        &mut self,
        heap: &mut Heap,
        modules: &mut Modules,
        object: Ref,
        name: Name,
        parent: Option<LoaderId>,
        built_in: bool,
    ) -> Result<LoaderId, HeapFull> {
        let unnamed_module = modules.add(heap, None, self.0.next_idx())?;
        let (object, classes, packages) = (heap.allocate_root(object)?, FxHashMap::default(), Arc::default());
        Ok(self.0.push(Loader { name, object, parent, unnamed_module, built_in, classes, packages }))
    }

    pub fn name(&self, loader: LoaderId) -> &str {
        &self[loader].name
    }

    /// The packages may have dots or slashes.
    pub(in crate::runtime) fn add_packages(&mut self, loader: LoaderId, module: ModuleId, packages: &[String]) {
        let known = Arc::make_mut(&mut self.0[loader].packages);
        known.extend(packages.iter().map(|package| (Arc::from(package.replace('.', "/")), module)));
    }

    pub(in crate::runtime) fn named_module(&self, loader: LoaderId, package: &str) -> Option<ModuleId> {
        self[loader].packages.get(package).copied()
    }

    pub(in crate::runtime) fn bind(&mut self, loader: LoaderId, name: Name, class: ClassId) {
        self.0[loader].classes.insert(name, class);
    }

    /// The class that this very loader has defined or returned for a name.
    pub(in crate::runtime) fn bound(&self, loader: LoaderId, name: &str) -> Option<ClassId> {
        self[loader].classes.get(name).copied()
    }

    /// Whether asking this loader for a class is sure to end at the boot loader, with nothing to show for the detour.
    pub(in crate::runtime) fn leaves_to_boot(&self, loader: LoaderId, name: &str) -> bool {
        self[loader].built_in && self[LoaderId::BOOT].packages.contains_key(descriptor::package_of(name))
    }

    /// The class that a name (internal, or an array's) means to a loader, if that is settled already.
    pub fn find(&self, classes: &Classes, loader: LoaderId, name: &str) -> Option<ClassId> {
        if let Some(component) = name.strip_prefix('[') {
            return classes[self.find_for_descriptor(classes, loader, component)?].array;
        }
        let own = self.bound(loader, name);
        own.or_else(|| self.leaves_to_boot(loader, name).then(|| self.find(classes, LoaderId::BOOT, name))?)
    }

    /// As [`Loaders::find`], for a field descriptor or `V`.
    pub fn find_for_descriptor(&self, classes: &Classes, loader: LoaderId, text: &str) -> Option<ClassId> {
        match descriptor::class_name(text) {
            Some(name) => self.find(classes, loader, name),
            None => Some(classes.primitive(FieldType::of(text))),
        }
    }

    /// The class that a field is declared to hold, if its own class's loader has been asked for that.
    pub fn find_type_of(&self, classes: &Classes, field: FieldId) -> Option<ClassId> {
        let loader = classes[classes.field(field).class].loader;
        self.find_for_descriptor(classes, loader, &classes.field_info(field).descriptor)
    }

    /// The loader that would define a pragma for `loader`, if each asks its parent for what it does not have yet.
    pub(in crate::runtime) fn likely_supplier(&self, classes: &Classes, loader: LoaderId, name: &str) -> LoaderId {
        let mut chain = std::iter::successors(Some(loader), |&loader| self[loader].parent);
        let loaded = chain.find_map(|loader| self.find(classes, loader, name));
        loaded.map_or(LoaderId::BOOT, |class| classes[class].loader)
    }
}

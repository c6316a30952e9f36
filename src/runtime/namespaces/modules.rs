//! Modules, as far as linking needs them: which one a class is in, and what each reads and exports.

use crate::heap::{Cell, Heap, HeapFull, Ref};
use crate::runtime::{Class, LoaderId, ModuleId};
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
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
pub enum Barrier {
    NotRead,
    NotExported,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Modules(IndexVec<ModuleId, Module>);

impl Index<ModuleId> for Modules {
    type Output = Module;

    fn index(&self, module: ModuleId) -> &Module {
        &self.0[module]
    }
}

impl Modules {
    pub(in crate::runtime) fn add(
        &mut self,
        heap: &mut Heap,
        name: Option<&str>,
        loader: LoaderId,
    ) -> Result<ModuleId, HeapFull> {
        Ok(self.0.push(Module {
            name: name.map(Arc::from),
            version: None,
            loader,
            object: heap.allocate_root(Ref::NULL)?,
            open: false,
            reads: BTreeSet::new(),
            exports: Arc::default(),
        }))
    }

    /// Records what a module's declaration says, which for `java.base` comes long after its first class.
    pub(in crate::runtime) fn declare(&mut self, module: ModuleId, open: bool, version: Option<&str>) {
        (self.0[module].open, self.0[module].version) = (open, version.map(Arc::from));
    }

    pub fn add_reads(&mut self, module: ModuleId, what: Audience) {
        self.0[module].reads.insert(what);
    }

    /// The package may have dots or slashes.
    pub fn add_exports(&mut self, module: ModuleId, package: &str, to: Audience) {
        let exports = Arc::make_mut(&mut self.0[module].exports);
        exports.entry(package.replace('.', "/").into()).or_default().insert(to);
    }

    /// What keeps `accessor` from using the public class `target`, if anything does.
    pub(in crate::runtime) fn barrier(&self, accessor: &Class, target: &Class) -> Option<Barrier> {
        let (from, to) = (accessor.module, target.module);
        if from == to {
            return None;
        }
        let includes = |audiences: &BTreeSet<Audience>, module: ModuleId| {
            audiences.contains(&Audience::Everyone)
                || audiences.contains(&Audience::Only(module))
                || (self[module].name.is_none() && audiences.contains(&Audience::AllUnnamed))
        };
        let (reader, exporter) = (&self[from], &self[to]);
        if reader.name.is_some() && to != ModuleId::JAVA_BASE && !includes(&reader.reads, to) {
            return Some(Barrier::NotRead);
        }
        let exported = exporter.name.is_none()
            || exporter.open
            || exporter.exports.get(target.package()).is_some_and(|to| includes(to, from));
        (!exported).then_some(Barrier::NotExported)
    }
}

//! What has been linked through the class library. A site's first outcome, good or bad, is its outcome for ever.

use crate::heap::{Cell, Heap};
use crate::runtime::{Attempt, ClassId, Interrupt, LinkSite, Linkage};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Handles {
    /// How each site is called, or the root cell of the `LinkageError` with which it failed.
    sites: FxHashMap<LinkSite, Result<Linkage, Cell>>,
    /// The root cell of each `MethodType`, by its parameters and then its result.
    method_types: FxHashMap<Box<[ClassId]>, Cell>,
    retargetings: u32,
}

impl Handles {
    /// How a site is called, if it has been linked. If that has failed, it throws the same error again.
    pub(super) fn outcome(&self, heap: &Heap, site: LinkSite) -> Attempt<Option<Linkage>> {
        self.sites.get(&site).copied().transpose().map_err(|error| Interrupt::Throw(heap.root(error)))
    }

    pub(super) fn is_settled(&self, site: LinkSite) -> bool {
        self.sites.contains_key(&site)
    }

    pub(super) fn settle(&mut self, site: LinkSite, outcome: Result<Linkage, Cell>) {
        self.sites.entry(site).or_insert(outcome);
    }

    pub(super) fn method_type(&self, classes: &[ClassId]) -> Option<Cell> {
        self.method_types.get(classes).copied()
    }

    pub(super) fn add_method_type(&mut self, classes: Box<[ClassId]>, method_type: Cell) {
        self.method_types.insert(classes, method_type);
    }

    pub(super) fn count_retargeting(&mut self) {
        self.retargetings = self.retargetings.wrapping_add(1);
    }

    /// How often any call site has been given a new target. Code that inlined one is checked when this changes.
    pub fn retargetings(&self) -> u32 {
        self.retargetings
    }
}

//! What the collections of a run add up to, which the beans of `java.management` report.

use super::Heap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Generation {
    /// The minor collections for the nursery, and the major ones for old space.
    pub collections: u64,
    /// What those were charged.
    pub steps: u64,
    /// The most bytes that it has held when a collection began.
    pub peak: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Statistics {
    young: Generation,
    old: Generation,
    /// The bytes that the last major collection left.
    pub survived: u32,
}

impl Heap {
    /// How many of the run's collections have emptied the nursery, or else old space.
    pub fn emptyings(&self, young: bool) -> u64 {
        let statistics = &self.books.statistics;
        statistics.old.collections + if young { statistics.young.collections } else { 0 }
    }
}

impl Statistics {
    pub(super) fn steps(&self) -> u64 {
        self.young.steps + self.old.steps
    }

    pub fn generation(&mut self, young: bool) -> &mut Generation {
        if young { &mut self.young } else { &mut self.old }
    }
}

//! What the collections of a run add up to, which the beans of `java.management` report.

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

impl Statistics {
    pub(super) fn steps(&self) -> u64 {
        self.young.steps + self.old.steps
    }

    pub fn generation(&mut self, young: bool) -> &mut Generation {
        if young { &mut self.young } else { &mut self.old }
    }
}

//! Safety as a data dependency.
//!
//! A load checks nothing: `a[i]` is safe only because a null check and a range check came first. So a node lists those
//! tests as inputs of a second sort, its *protections*. Graal calls them guards, and C2 control inputs and casts.
//!
//! ```text
//! v5 = guard v1 != null  else null_check
//! v6 = load.int v1.length  needs v5
//! v7 = guard v2 <u v6  else range_check
//! v8 = load.int v1[v2]  needs v5, v7
//! ```
//!
//! A pass may move a node anywhere that its inputs and its protections dominate. In return:
//!
//! - A pass that drops a test hands the nodes that it protected to the tests that imply it.
//! - A pass that replaces a value hands that value's protections to its users. A reference read from a `Cell` field is
//!   a `Cell` wherever it is; the `Object` that was cast and stored there is one only below the cast.

use super::{BlockId, ValueId};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::fmt;

/// Something that control must have passed before a node runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Protection {
    Guard(ValueId),
    /// The branch that leads to this block has gone that way.
    Branch(BlockId),
    /// Whatever was tested on the way through this block, where no one test can be named, as after a merge. The node
    /// may move as far as the block's end, and no higher.
    Block(BlockId),
}

impl fmt::Display for Protection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Guard(guard) => write!(f, "{guard}"),
            Self::Branch(way) => write!(f, "branch to {way}"),
            Self::Block(block) => write!(f, "block {block}"),
        }
    }
}

/// A set of protections, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protections(SmallVec<[Protection; 2]>);

impl Protections {
    pub fn iter(&self) -> impl Iterator<Item = Protection> + '_ {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, protection: Protection) -> bool {
        self.0.contains(&protection)
    }
}

impl Extend<Protection> for Protections {
    fn extend<I: IntoIterator<Item = Protection>>(&mut self, more: I) {
        for protection in more {
            if let Err(place) = self.0.binary_search(&protection) {
                self.0.insert(place, protection);
            }
        }
    }
}

impl FromIterator<Protection> for Protections {
    fn from_iter<I: IntoIterator<Item = Protection>>(all: I) -> Self {
        let mut set = Self::default();
        set.extend(all);
        set
    }
}

impl From<Protection> for Protections {
    fn from(only: Protection) -> Self {
        Self::from_iter([only])
    }
}

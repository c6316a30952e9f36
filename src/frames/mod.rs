//! The virtual stack, and the two ways of laying frames out on it.
//!
//! Each thread has one [`Stack`]: an array of 64-bit words and a register file. There is no second copy of a Java
//! frame anywhere. The interpreter computes in these words, the collector finds its roots in them, deoptimisation
//! rewrites them and the workbench draws them, so a mistake in a layout corrupts a program just as it would on
//! real hardware.
//!
//! What goes where is the business of a [`Convention`]. The rest of the VM names a place abstractly, as a [`Slot`]
//! of an interpreted frame or a [`Location`] of a compiled one, and never asks which convention it has.

mod convention;
mod layout;
mod location;
mod ownership;
pub mod ppc64;
pub mod sparc;
mod stack;

pub use convention::{
    Arguments, Call, CallSite, Caller, Convention, DeoptRule, Frame, FrameKind, MonitorWords, Rebuild,
};
pub use layout::{Bases, Layout, LocalUse, MethodShape, Prologue, Slot};
pub use location::{CompiledBases, CompiledLayout, Location, Register, Target};
pub use ownership::{Claim, Claims, Named, Overlap, Variable};
pub use stack::{Addr, Pc, Stack, Words};

use serde::{Deserialize, Serialize};

/// The processor whose frame convention a VM follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arch {
    /// Jikes RVM on 64-bit PowerPC.
    #[default]
    Ppc64,
    /// HotSpot on SPARC V9.
    Sparc,
}

/// Code that is compiled once for each convention, because a dynamic call for each slot would be too slow.
pub trait ForConvention {
    type Output;
    fn run<C: Convention + Default>(self) -> Self::Output;
}

impl Arch {
    /// The spelling on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Arch::Ppc64 => "ppc64",
            Arch::Sparc => "sparc",
        }
    }

    #[doc(hidden)]
    pub fn convention(self) -> &'static dyn Convention {
        match self {
            Arch::Ppc64 => &ppc64::Ppc64,
            Arch::Sparc => &sparc::Sparc,
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn specialise<F: ForConvention>(self, code: F) -> F::Output {
        match self {
            Arch::Ppc64 => code.run::<ppc64::Ppc64>(),
            Arch::Sparc => code.run::<sparc::Sparc>(),
        }
    }

    /// What the compiler needs to know about this processor.
    #[doc(hidden)]
    pub fn target(self) -> Target {
        self.convention().target()
    }
}

//! The list of conventions. The command line, the snapshots and the page all follow it.

use super::{Convention, Target};
use crate::choice::choice;

/// Code that is compiled once for each convention, because a dynamic call for each slot would be too slow.
pub trait ForConvention {
    type Output;
    fn run<C: Convention + Default>(self) -> Self::Output;
}

/// A row has the variant, its spelling in settings, its name in prose, and the type that implements it.
macro_rules! conventions {
    ($(#[doc = $doc:literal] $variant:ident = $name:literal, $title:literal, $convention:path;)*) => {
        choice! {
            /// The calling convention of the virtual stack.
            Arch { $(#[doc = $doc] $variant = $name,)* }
        }

        impl Arch {
            #[cfg(target_arch = "wasm32")]
            pub(crate) fn title(self) -> &'static str {
                match self { $(Arch::$variant => $title,)* }
            }

            pub(crate) fn convention(self) -> &'static dyn Convention {
                match self { $(Arch::$variant => &$convention,)* }
            }

            #[inline]
            pub(crate) fn specialise<F: ForConvention>(self, code: F) -> F::Output {
                match self { $(Arch::$variant => code.run::<$convention>(),)* }
            }
        }
    };
}

conventions! {
    /// Jikes RVM's frames on 64-bit PowerPC.
    Ppc64 = "ppc64", "PPC64", super::ppc64::Ppc64;
    /// HotSpot's frames on SPARC V9.
    Sparc = "sparc", "SPARC", super::sparc::Sparc;
}

impl Arch {
    /// What the compiler needs to know about this processor.
    pub(crate) fn target(self) -> Target {
        self.convention().target()
    }
}

choice! {
    /// Where deoptimisation puts the locals of rebuilt SPARC frames.
    DeoptRule {
        /// As the fix for JDK-7009361 does: at the bottom of the caller's frame.
        Fix7009361 = "7009361",
        /// As JDK 8 does: over the call's arguments, or below them at a method-handle call.
        Jdk8 = "jdk8",
    }
}

impl DeoptRule {
    /// The convention that has this choice, because it keeps a frame's locals in the caller's frame.
    pub(crate) const ARCH: Arch = Arch::Sparc;
}

//! What a name means to each loader, and which packages each module may see.
//!
//! These are only the records of what has been settled. Asking a loader for a new class is the job of `linking`.

mod modules;

mod loaders;

mod constraints;

pub(super) use constraints::Constraints;
pub use loaders::Loaders;
pub(super) use modules::Barrier;
pub use modules::{Audience, Module, Modules};

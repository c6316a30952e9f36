//! Changing tier: when code is compiled, and how a running frame goes up into it or comes back down.
//!
//! ```text
//!                    a hot call (policy), a hot loop (osr)
//!     interpreted  ------------------------------------------>  compiled
//!                  <------------------------------------------
//!                 a failed guard, a broken assumption (deopt)
//! ```

mod compiling;

mod policy;

pub mod invalidation;

mod live_values;

mod observer;

pub mod osr;

mod materialise;

pub mod deopt;

pub use compiling::{Adviser, Compiler};
pub use invalidation::Cause;
pub use live_values::{CompiledFrame, Found, FrameSlot, LiveValue, read_value};
pub use observer::{Deoptimization, Observer};
pub use policy::{Standing, TierPolicy};

//! Two checks on the compiler's own work. Tests and `-XX:+VerifyStack` run them on every compilation.

mod graph;
mod safepoints;

pub use graph::verify_graph;
pub use safepoints::verify_safepoints;

/// Gives up with a message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}
use ensure;

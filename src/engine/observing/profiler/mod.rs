//! An exact profile: every step and every allocated byte of a run, each charged to a stack, a line and a tier.
//!
//! A sampling profiler can look only where code polls, and so blames a loop's head for the work of its body. This one
//! counts instead. Interpreted code takes single steps, and compiled code stays in the stepper, which reports each
//! block. That is slower than a plain run, and costs just the same steps.
//!
//! A block's price is shared among its operations by the price list. Whatever else the meter shows is the VM's own
//! work, done for the operation that ran last. So the parts always add up to the cost.

mod stacks;

mod ledger;

mod watcher;

mod report;

pub use report::{Profile, ProfiledLine, ProfiledMethod, ProfiledStack, Share, Spender};
pub use watcher::Profiler;

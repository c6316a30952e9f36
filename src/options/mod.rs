//! What can be chosen about a run, from the flag that a user types to the field that the VM reads.
//!
//! ```text
//! -XX:MaxInlineSize=20  --apply_flag-->  Settings  --Options::of-->  Options
//! ```
//!
//! [`Settings`] is the public form, which links and assignments store. [`Options`] is what the engine and the compiler
//! read: typed, and with every default filled in. Each of `java`'s flags is one row of `table.rs`. That row gives its
//! field of `Options`, its parsing, the suggestion for a misspelling, and its lines in `--help` and in the manual.

mod compile_command;
mod flag;
mod help;
mod parsing;
mod settings;
mod table;
mod validation;

pub use compile_command::CommandAction;
pub use help::{long_help, short_help};
pub use settings::{Backend, Bug, Clock, Logs, Mode, Policy, Settings, SettingsError};
pub use table::Options;

//! What can be chosen about a run, from the flag that a user types to the field that the VM reads.
//!
//! ```text
//! -XX:MaxInlineSize=20  --apply_flag-->  Settings  --Options::of-->  Options
//! ```
//!
//! [`Settings`] is the public form, which links and assignments store. [`Options`] is what the engine and the compiler
//! read: typed, and with every default filled in. Each of `java`'s flags is one row of `table.rs`. That row gives its
//! field of `Options`, its parsing, the suggestion for a misspelling, and its lines in `--help` and in the manual.
//! HotSpot's other flags are in `hotspot_flags.txt`, and only add a line to [`Options::notices`].

mod assertions;
mod command_line;
mod compile_command;
mod final_flags;
mod flag;
mod help;
mod hotspot_flags;
mod module_grants;
mod parsing;
mod settings;
mod sizes;
mod spelling;
mod table;
mod unified_log;
mod validation;
pub mod words;

pub use assertions::Assertions;
pub use command_line::takes_a_value;
pub use compile_command::CommandAction;
pub use help::{long_help, short_help};
pub use settings::{Backend, Bug, Clock, Logs, Mode, Policy, Settings, SettingsError};
pub use table::Options;
pub use unified_log::{Decorator, LogOutput, UnifiedLog};

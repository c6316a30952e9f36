//! "What does real HotSpot do?": a run on Siphon beside HotSpot's own log of the same program.
//!
//! Siphon's events and HotSpot's `-XX:+LogCompilation` file are each turned into an `Account` of what the optimising
//! compiler did. The two accounts are then matched by identity, never by position: a method is its class, name and
//! descriptor, and a call or a trap is its bci under its chain of inlined callers. The result is a [`HotSpotComparison`],
//! which the command line prints and the page draws.

mod account;
mod comparison;
mod log;
mod matching;
mod pragmas;
mod task;
mod text;

pub use comparison::{Agreement, CallRow, CallVerdict, CodePair, HotSpotComparison, Tally, TrapRow};
pub use log::{LARGEST_LOG, LogError, check_log_size, is_log};
pub use pragmas::Commands;

use crate::events::Event;

/// The flags under which HotSpot writes a log that can be compared. With `-Xbatch` it waits for each compilation, as
/// Siphon does, so that what it decides does not depend on the speed of the machine.
pub const LOGGING_FLAGS: [&str; 4] =
    ["-Xbatch", "-XX:+UnlockDiagnosticVMOptions", "-XX:+LogCompilation", "-XX:CompileCommand=quiet"];

/// A word of a command, as a user would have to type it in a POSIX shell.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-+=:,./@_".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Compares the compilations of the program's own methods, and the traps that those fired.
pub fn compare<'a>(events: impl Iterator<Item = &'a Event>, log: &[u8]) -> Result<HotSpotComparison, LogError> {
    let (siphon, own_classes) = account::of_events(events);
    let hotspot = log::read(log, &own_classes, !siphon.is_truncated)?;
    Ok(matching::compare(&siphon, &hotspot, &own_classes))
}

//! The flags that HotSpot has and Siphon does not act on. A lecturer's command line is full of them, so each gets one
//! line that says what Siphon does instead, and the run goes on.

const LIST: &str = include_str!("hotspot_flags.txt");

/// Each flag as the list spells it, and what Siphon does instead.
fn entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut instead = "";
    LIST.lines().filter(|line| !line.starts_with('#')).flat_map(move |line| {
        let flags = if line.starts_with(' ') { line } else { "" };
        if flags.is_empty() {
            instead = line;
        }
        let instead = instead;
        flags.split_whitespace().map(move |flag| (flag, instead))
    })
}

fn is_spelt_as(entry: &str, argument: &str) -> bool {
    if entry.starts_with('-') {
        return entry.strip_suffix('*').map_or(argument == entry, |start| argument.starts_with(start));
    }
    let Some(option) = argument.strip_prefix("-XX:") else { return false };
    if entry.ends_with('=') {
        // The recorder is the one flag that may leave its value out, or put it after a colon.
        option.starts_with(entry) || (entry.contains("FlightRecord") && option.starts_with(entry.trim_end_matches('=')))
    } else {
        option.strip_prefix(['+', '-']) == Some(entry)
    }
}

/// What Siphon does in place of this flag, if HotSpot has it.
pub fn instead_of(argument: &str) -> Option<&'static str> {
    entries().find(|(entry, _)| is_spelt_as(entry, argument)).map(|(_, instead)| instead)
}

/// The name of each `-XX` flag, and whether it is a switch.
pub fn names() -> impl Iterator<Item = (&'static str, bool)> {
    let entries = entries().map(|(entry, _)| entry).filter(|entry| !entry.starts_with('-'));
    entries.map(|entry| (entry.trim_end_matches('='), !entry.ends_with('=')))
}

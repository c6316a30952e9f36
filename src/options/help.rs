//! The table of flags as `siphon run --help` and the manual list it.

use super::flag::{Effect, Field, Flag, Group, Prominence};
use super::sizes::spell_size;
use super::table::GROUPS;
use super::{Options, Settings};

/// The flags that most people need.
pub fn short_help() -> String {
    help(GROUPS.iter().filter(|group| group.prominence == Prominence::Common))
}

pub fn long_help() -> String {
    help(GROUPS.iter())
}

fn help<'a>(groups: impl Iterator<Item = &'a Group>) -> String {
    let mut text = String::new();
    for group in groups {
        text += &format!("{}:\n", group.title);
        let width = group.flags.iter().map(|flag| flag.example().len()).max().unwrap_or_default();
        for flag in group.flags {
            let default = default_value(flag).map(|value| format!(" [default: {value}]")).unwrap_or_default();
            text += &format!("  {:width$}  {}{default}\n", flag.example(), flag.about.trim_end_matches('.'));
        }
        text += "\n";
    }
    text
}

/// A switch has none to show, because its example has the sign that is not the default.
fn default_value(flag: &Flag) -> Option<String> {
    match flag.effect {
        Effect::Sizes(area) => (area.get)(&Settings::default()).map(spell_size),
        Effect::Tunes(Field::Count(field) | Field::Limit(field)) => Some(field(&mut Options::default()).to_string()),
        Effect::Tunes(Field::Ratio(field)) => Some(field(&mut Options::default()).to_string()),
        Effect::Tunes(Field::Size(field)) => field(&mut Options::default()).map(|bytes| spell_size(bytes.into())),
        Effect::Tunes(Field::Switch(_)) | Effect::Sets(_) | Effect::Toggles(_) | Effect::Parses(..) => None,
        Effect::Kept(..) | Effect::Holds(_) => None,
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;

    const MANUAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/command-line.md");
    const START: &str = "<!-- From src/options/table.rs, by `UPDATE_EXPECT=1 cargo test --lib manual`. -->\n";
    const END: &str = "<!-- End of the flags. -->";

    fn markdown() -> String {
        let mut text = String::from("\n");
        for group in GROUPS {
            text += &format!("| {} | Meaning | Default |\n|---|---|--:|\n", group.title);
            for flag in group.flags {
                let default = default_value(flag).unwrap_or_default();
                text += &format!("| `{}` | {} | {default} |\n", flag.example(), flag.about.trim_end_matches('.'));
            }
            text += "\n";
        }
        text
    }

    #[test]
    fn the_manual_lists_the_flags_of_the_table() {
        let manual = std::fs::read_to_string(MANUAL).unwrap();
        let (before, rest) = manual.split_once(START).unwrap();
        let (_, after) = rest.split_once(END).unwrap();
        expect_test::expect_file![MANUAL].assert_eq(&[before, START, &markdown(), END, after].concat());
    }

    #[test]
    fn only_the_long_help_has_the_tuning_flags() {
        let (short, long) = (short_help(), long_help());
        assert!(short.contains("-XX:+PrintInlining") && !short.contains("MaxInlineSize"), "{short}");
        assert!(long.starts_with(&short), "{long}");
        assert!(long.lines().any(|line| line.contains("-XX:MaxInlineSize=N") && line.ends_with("[default: 35]")));
    }
}

//! Reading `java`'s flags into settings.

use super::flag::{Effect, Field, Flag, Prominence, Syntax};
use super::table::{GROUPS, NEW_SIZE, all_flags};
use super::{Settings, SettingsError};

/// How alike two names must be, from 0 to 1, for one to be suggested in place of the other.
const LEAST_SIMILARITY: f64 = 0.8;

impl Settings {
    /// Whether an argument is spelt as one of `java`'s own flags, which [`Settings::apply_flag`] takes.
    pub fn is_flag(argument: &str) -> bool {
        // A misspelt -X flag counts too, so that it gets a suggestion.
        argument.starts_with("-X") || all_flags().any(|flag| flag.value_in(argument).is_some())
    }

    /// Applies one of `java`'s own flags: `-ea`, `-Dname=value`, `-Xint`, `-Xmx64m`, `-XX:+PrintInlining` and so on.
    pub fn apply_flag(&mut self, flag: &str) -> Result<(), SettingsError> {
        let found = all_flags().find_map(|known| Some((known, known.value_in(flag)?)));
        let (known, value) = found.ok_or_else(|| unknown(flag))?;
        match known.effect {
            Effect::Sets(set) => set(self),
            Effect::Toggles(toggle) => toggle(self, value == "+"),
            Effect::Sizes(_, field) => *field(self) = parse_size(flag, value)?,
            Effect::Parses(_, parse) => parse(self, flag, value)?,
            Effect::Tunes(field) => {
                let number = match field {
                    Field::Switch(_) => u8::from(value == "+").into(),
                    Field::Size(_) => parse_size(flag, value)? as f64,
                    Field::Count(_) | Field::Limit(_) | Field::Ratio(_) => parse_number(known.name, value)?,
                };
                self.tuning.insert(known.name.into(), number);
            }
        }
        Ok(())
    }
}

pub(super) fn set_property(settings: &mut Settings, flag: &str, property: &str) -> Result<(), SettingsError> {
    let (name, value) = property.split_once('=').unwrap_or((property, ""));
    if name.is_empty() {
        return Err(SettingsError(format!("{flag} names no property: write -Dname=value")));
    }
    settings.properties.insert(name.into(), value.into());
    Ok(())
}

pub(super) fn set_young_size(settings: &mut Settings, flag: &str, size: &str) -> Result<(), SettingsError> {
    settings.tuning.insert(NEW_SIZE.into(), parse_size(flag, size)? as f64);
    Ok(())
}

fn parse_number(name: &str, value: &str) -> Result<f64, SettingsError> {
    let number = value.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or_else(|| SettingsError(format!("-XX:{name} takes a number that is not negative, not `{value}`")))
}

pub(super) fn parse_size(flag: &str, size: &str) -> Result<u64, SettingsError> {
    let digits = size.trim_end_matches(char::is_alphabetic);
    let unit = ["", "k", "m", "g"].iter().position(|unit| unit.eq_ignore_ascii_case(&size[digits.len()..]));
    let bytes = unit.and_then(|unit| digits.parse::<u64>().ok()?.checked_mul(1 << (10 * unit)));
    bytes.ok_or_else(|| SettingsError(format!("{flag} is not a size: write a number and k, m or g, as in -Xmx64m")))
}

/// The error for a flag that does not exist, which suggests the one that is most like it.
fn unknown(argument: &str) -> SettingsError {
    let groups = GROUPS.iter().filter(|group| group.prominence != Prominence::Tolerated);
    let candidates = groups.flat_map(|group| group.flags).filter_map(|flag| suggestion(flag, argument));
    match candidates.filter(|(score, _)| *score > LEAST_SIMILARITY).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, spelling)) => SettingsError(format!("there is no flag {argument}; did you mean {spelling}?")),
        None => SettingsError(format!("there is no flag {argument}")),
    }
}

/// How like a flag the argument is, and the spelling to suggest. A `-XX` flag is compared only with its own kind, and
/// only by name, so that the right name with the wrong syntax is a perfect match.
fn suggestion(flag: &Flag, argument: &str) -> Option<(f64, String)> {
    let name = argument.strip_prefix("-XX:").map(|option| {
        let name = option.split_once('=').map_or(option, |(name, _)| name);
        name.strip_prefix(['+', '-']).unwrap_or(name)
    });
    match (flag.syntax(), name) {
        (Syntax::Bare | Syntax::Joined, None) => Some((strsim::jaro(argument, &flag.example()), flag.example())),
        (Syntax::Signed, Some(name)) => Some((strsim::jaro(name, flag.name), flag.spelt_with("+"))),
        (Syntax::Assigned, Some(name)) => Some((strsim::jaro(name, flag.name), flag.spelt_with("..."))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Mode;

    fn error(flag: &str) -> String {
        Settings::default().apply_flag(flag).unwrap_err().0
    }

    #[test]
    fn flags_are_spelt_as_java_spells_them() {
        let mut settings = Settings::default();
        for flag in ["-Xmx64M", "-Xss512k", "-Da=b=c", "-XX:+VerifyStack", "-XX:MaxInlineSize=10", "-Xint"] {
            settings.apply_flag(flag).unwrap();
        }
        assert_eq!((settings.max_heap, settings.max_stack), (64 << 20, 512 << 10));
        assert_eq!((settings.properties["a"].as_str(), settings.tuning["MaxInlineSize"]), ("b=c", 10.0));
        assert!(settings.verify_stack && settings.mode == Mode::Interpret);
    }

    #[test]
    fn no_flag_hides_another() {
        for flag in all_flags() {
            let matching = all_flags().filter(|other| other.value_in(&flag.example()).is_some());
            assert_eq!(matching.map(|other| other.name).collect::<Vec<_>>(), [flag.name]);
        }
    }

    #[test]
    fn a_mistyped_flag_gets_a_suggestion() {
        assert!(error("-XX:+PrintInlinig").ends_with("did you mean -XX:+PrintInlining?"));
        assert!(error("-XX:PrintInlining").ends_with("did you mean -XX:+PrintInlining?"));
        assert!(error("-XX:+MaxInlineSize").ends_with("did you mean -XX:MaxInlineSize=...?"));
        assert!(error("-Xitn").ends_with("did you mean -Xint?"));
        assert_eq!(error("-XX:+NoSuchFlag"), "there is no flag -XX:+NoSuchFlag");
        assert!(error("-Xmx64mb").contains("not a size"));
    }
}

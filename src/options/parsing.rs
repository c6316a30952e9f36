//! Reading `java`'s flags into settings.

use super::flag::{Effect, Field, Flag, Prominence, Syntax};
use super::sizes::{self, YOUNG, parse_size, parse_whole};
use super::table::{GROUPS, all_flags};
use super::{Options, Settings, SettingsError, hotspot_flags};

pub(super) const IGNORE_UNKNOWN: &str = "IgnoreUnrecognizedVMOptions";

/// How alike two names must be, from 0 to 1, for one to be suggested in place of the other.
const LEAST_SIMILARITY: f64 = 0.8;

impl Settings {
    /// Whether an argument is spelt as one of `java`'s own flags, which [`Settings::apply_flag`] takes.
    pub fn is_flag(argument: &str) -> bool {
        // A misspelt -X flag counts too, so that it gets a suggestion.
        argument.starts_with("-X") || row_of(argument).is_some() || hotspot_flags::instead_of(argument).is_some()
    }

    /// Applies one of `java`'s own flags: `-ea`, `-Dname=value`, `-Xint`, `-Xmx64m`, `-XX:+PrintInlining` and so on.
    /// It refuses only what HotSpot would. [`Settings::notices`] says which flags Siphon cannot obey.
    pub fn apply_flag(&mut self, flag: &str) -> Result<(), SettingsError> {
        let Some((known, value)) = row_of(flag) else {
            let is_tolerant = self.tuning.get(IGNORE_UNKNOWN).is_some_and(|&on| on != 0.0);
            return notice_of_other(flag, is_tolerant).map(|_| self.keep(flag));
        };
        match known.effect {
            Effect::Holds(_) => {}
            Effect::Sets(set) => set(self),
            Effect::Toggles(toggle) => toggle(self, value == "+"),
            Effect::Sizes(area) => area.resize(self, parse_size(flag, value)?),
            Effect::Parses(_, parse) => parse(self, flag, value)?,
            Effect::Kept(_, apply) => apply(&mut Options::default(), flag, value).map(|()| self.keep(flag))?,
            Effect::Tunes(Field::Size(_)) => YOUNG.resize(self, parse_size(flag, value)?),
            Effect::Tunes(Field::Switch(_)) => _ = self.tuning.insert(known.name.into(), u8::from(value == "+").into()),
            Effect::Tunes(_) => _ = self.tuning.insert(known.name.into(), parse_number(known.name, value)?),
        }
        Ok(())
    }

    /// One line for each flag that Siphon cannot obey, which says what it does instead.
    pub fn notices(&self) -> Vec<String> {
        Options::of(self).map(|options| options.notices).unwrap_or_default()
    }

    /// Keeps a flag as it was written, after all that have been kept so far.
    pub(super) fn keep(&mut self, flag: &str) {
        let last = self.kept().map(|(_, place)| place).fold(0.0, f64::max);
        self.tuning.insert(flag.into(), last + 1.0);
    }

    /// The flags that have been kept, each with its place in their order.
    fn kept(&self) -> impl Iterator<Item = (&str, f64)> {
        self.tuning.iter().filter(|(name, _)| name.starts_with('-')).map(|(flag, &place)| (flag.as_str(), place))
    }

    pub(super) fn kept_in_order(&self) -> Vec<&str> {
        let mut kept: Vec<_> = self.kept().collect();
        kept.sort_by(|a, b| a.1.total_cmp(&b.1));
        kept.into_iter().map(|(flag, _)| flag).collect()
    }
}

impl Options {
    pub(super) fn apply_kept(&mut self, flag: &str) -> Result<(), SettingsError> {
        let notice = match row_of(flag) {
            Some((Flag { effect: Effect::Kept(_, apply), .. }, value)) => return apply(self, flag, value),
            Some(_) => sizes::notice(flag).ok_or_else(|| SettingsError(format!("{flag} is not a tuning flag")))?,
            None => notice_of_other(flag, self.ignore_unknown_flags)?,
        };
        self.notices.push(notice);
        Ok(())
    }
}

/// The row of the table that an argument is, and the value that it gives.
fn row_of(argument: &str) -> Option<(&'static Flag, &str)> {
    all_flags().find_map(|flag| Some((flag, flag.value_in(argument)?)))
}

/// What is said of a flag that has no row.
fn notice_of_other(flag: &str, is_tolerant: bool) -> Result<String, SettingsError> {
    let tolerated = (is_tolerant && flag.starts_with('-')).then_some("there is no such flag");
    let instead = hotspot_flags::instead_of(flag).or(tolerated).ok_or_else(|| unknown(flag))?;
    Ok(format!("{flag} is ignored: {instead}"))
}

pub(super) fn set_property(settings: &mut Settings, flag: &str, property: &str) -> Result<(), SettingsError> {
    let (name, value) = property.split_once('=').unwrap_or((property, ""));
    if name.is_empty() {
        return Err(SettingsError(format!("{flag} names no property: write -Dname=value")));
    }
    settings.properties.insert(name.into(), value.into());
    Ok(())
}

fn parse_number(name: &str, value: &str) -> Result<f64, SettingsError> {
    // To HotSpot this means no limit.
    if (name, value) == ("PerMethodRecompilationCutoff", "-1") {
        return Ok(u32::MAX.into());
    }
    let number = value.parse().ok().or(parse_whole(value).map(|whole| whole as f64));
    let number = number.filter(|number| number.is_finite() && *number >= 0.0);
    number.ok_or_else(|| SettingsError(format!("-XX:{name} takes a number that is not negative, not `{value}`")))
}

/// The error for a flag that does not exist, which suggests the one that is most like it.
fn unknown(argument: &str) -> SettingsError {
    let groups = GROUPS.iter().filter(|group| group.prominence != Prominence::Tolerated);
    let candidates = groups.flat_map(|group| group.flags).filter_map(|flag| suggestion(flag, argument));
    // A flag that Siphon would ignore is suggested only where its name is right, or all but right.
    let name = name_in(argument).unwrap_or_default();
    let others = hotspot_flags::names().filter(|(other, _)| strsim::damerau_levenshtein(name, other) <= 1);
    let others = others.map(|(other, is_switch)| {
        (strsim::jaro(name, other), if is_switch { format!("-XX:+{other}") } else { format!("-XX:{other}=...") })
    });
    match others.chain(candidates).filter(|(score, _)| *score > LEAST_SIMILARITY).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, spelling)) => SettingsError(format!("there is no flag {argument}; did you mean {spelling}?")),
        None => SettingsError(format!("there is no flag {argument}")),
    }
}

/// How like a flag the argument is, and the spelling to suggest. A `-XX` flag is compared only with its own kind, and
/// only by name, so that the right name with the wrong syntax is a perfect match.
fn suggestion(flag: &Flag, argument: &str) -> Option<(f64, String)> {
    match (flag.syntax(), name_in(argument)) {
        (Syntax::Bare | Syntax::Joined, None) => Some((strsim::jaro(argument, &flag.example()), flag.example())),
        (Syntax::Signed, Some(name)) => Some((strsim::jaro(name, flag.name), flag.spelt_with("+"))),
        (Syntax::Assigned, Some(name)) => Some((strsim::jaro(name, flag.name), flag.spelt_with("..."))),
        _ => None,
    }
}

/// The bare name of a `-XX` flag.
fn name_in(argument: &str) -> Option<&str> {
    let name = argument.strip_prefix("-XX:")?.split('=').next()?;
    Some(name.strip_prefix(['+', '-']).unwrap_or(name))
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
        assert!(error("-XX:UseG1GC=true").ends_with("did you mean -XX:+UseG1GC?"));
        assert!(error("-Xitn").ends_with("did you mean -Xint?"));
        assert_eq!(error("-XX:+NoSuchFlag"), "there is no flag -XX:+NoSuchFlag");
        assert!(error("-Xmx64mb").contains("not a size"));
    }
}

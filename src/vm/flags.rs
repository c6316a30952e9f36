//! Settings as `java` spells them, and the combinations that make no sense.

use super::options::{TUNING_NUMBERS, TUNING_SWITCHES};
use super::{Arch, Bug, DeoptRule, Mode, Settings};
use std::ops::RangeInclusive;

/// A flag or a combination of settings that cannot be used. The text says why, and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(pub String);

const HEAP_SIZES: RangeInclusive<u64> = 4 << 20..=1 << 30;
const STACK_SIZES: RangeInclusive<u64> = 64 << 10..=64 << 20;
const YOUNG_SIZES: RangeInclusive<u64> = 16 << 10..=64 << 20;

type Switch = fn(&mut Settings) -> &mut bool;

const SWITCHES: &[(&str, Switch)] = &[
    ("PrintCompilation", |it| &mut it.logs.print_compilation),
    ("PrintInlining", |it| &mut it.logs.print_inlining),
    ("PrintIdeal", |it| &mut it.logs.print_ideal),
    ("TraceDeoptimization", |it| &mut it.logs.trace_deoptimization),
    ("TraceMethodHandles", |it| &mut it.logs.trace_method_handles),
    ("PrintFrameLayout", |it| &mut it.logs.print_frame_layout),
    ("LogCompilation", |it| &mut it.logs.log_compilation),
    ("DeoptimizeALot", |it| &mut it.deoptimize_a_lot),
    ("ScavengeALot", |it| &mut it.scavenge_a_lot),
    ("VerifyStack", |it| &mut it.verify_stack),
];

/// HotSpot wants these before its diagnostic flags, so commands copied from its manuals have them.
const UNLOCKS: &[&str] = &["UnlockDiagnosticVMOptions", "UnlockExperimentalVMOptions"];

impl Settings {
    /// Whether an argument is spelt as one of `java`'s own flags, which [`Settings::apply_flag`] takes.
    pub fn is_flag(argument: &str) -> bool {
        ["-X", "-D"].iter().any(|prefix| argument.starts_with(prefix))
            || matches!(argument, "-ea" | "-da" | "-enableassertions" | "-disableassertions")
    }

    /// Applies one of `java`'s own flags: `-ea`, `-Dname=value`, `-Xint`, `-Xmx64m`, `-XX:+PrintInlining` and so on.
    pub fn apply_flag(&mut self, flag: &str) -> Result<(), SettingsError> {
        match flag {
            "-ea" | "-enableassertions" => self.assertions = true,
            "-da" | "-disableassertions" => self.assertions = false,
            "-Xint" => self.mode = Mode::Interpret,
            "-Xcomp" => self.mode = Mode::Compile,
            "-Xmixed" => self.mode = Mode::Mixed,
            // Compilation is always synchronous, which is all that this flag asks of HotSpot.
            "-Xbatch" => {}
            _ => return self.apply_flag_with_value(flag),
        }
        Ok(())
    }

    fn apply_flag_with_value(&mut self, flag: &str) -> Result<(), SettingsError> {
        if let Some(property) = flag.strip_prefix("-D") {
            let (name, value) = property.split_once('=').unwrap_or((property, ""));
            if name.is_empty() {
                return Err(SettingsError(format!("{flag} names no property: write -Dname=value")));
            }
            self.properties.insert(name.to_owned(), value.to_owned());
        } else if let Some(size) = flag.strip_prefix("-Xmx") {
            self.max_heap = parse_size(flag, size)?;
        } else if let Some(size) = flag.strip_prefix("-Xss") {
            self.max_stack = parse_size(flag, size)?;
        } else if let Some(size) = flag.strip_prefix("-Xmn").or(flag.strip_prefix("-XX:NewSize=")) {
            self.tuning.insert("NewSize".into(), parse_size(flag, size)? as f64);
        } else if let Some(size) = flag.strip_prefix("-Xms") {
            // The whole heap is reserved at the start, so there is no first size to set.
            parse_size(flag, size)?;
        } else if let Some(option) = flag.strip_prefix("-XX:") {
            return self.apply_vm_option(option);
        } else {
            let known = ["-Xint", "-Xcomp", "-Xmixed", "-Xmx64m", "-Xmn16m", "-Xss1m", "-ea"];
            return Err(unknown(flag, flag, known.into_iter().map(|it| (it, it.to_owned()))));
        }
        Ok(())
    }

    fn apply_vm_option(&mut self, option: &str) -> Result<(), SettingsError> {
        let (name, value) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
        let switch = name.strip_prefix(['+', '-']);
        let field = SWITCHES.iter().find(|(known, _)| Some(*known) == switch);
        match (name, field, value) {
            (_, Some((_, field)), None) => *field(self) = name.starts_with('+'),
            (_, _, None) if switch.is_some_and(|name| UNLOCKS.contains(&name)) => {}
            (_, _, None) if switch.is_some_and(|name| TUNING_SWITCHES.contains(&name)) => {
                self.tuning.insert(name[1..].to_owned(), u8::from(name.starts_with('+')).into());
            }
            ("CompileCommand", _, Some(command)) => self.compile_commands.push(command.to_owned()),
            ("LogFile", _, Some(path)) => self.logs.log_file = Some(path.to_owned()),
            (_, _, Some(value)) if TUNING_NUMBERS.contains(&name) => {
                let number = value.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
                let error = || SettingsError(format!("-XX:{name} takes a number that is not negative, not `{value}`"));
                self.tuning.insert(name.to_owned(), number.ok_or_else(error)?);
            }
            _ => {
                let switches = SWITCHES.iter().map(|(name, _)| name).chain(TUNING_SWITCHES);
                let switches = switches.map(|name| (*name, format!("-XX:+{name}")));
                let valued = TUNING_NUMBERS.iter().chain(&["CompileCommand", "LogFile"]);
                let known = switches.chain(valued.map(|name| (*name, format!("-XX:{name}=..."))));
                return Err(unknown(&format!("-XX:{option}"), switch.unwrap_or(name), known));
            }
        }
        Ok(())
    }

    /// Refuses settings that cannot be run. [`super::Vm::new`] does this too.
    pub fn check(&self) -> Result<(), SettingsError> {
        let needs = |what: String, arch: Arch| match self.arch == arch {
            true => Ok(()),
            false => Err(SettingsError(format!("{what} applies only to {arch}: pick it with --arch {arch}"))),
        };
        for bug in &self.bugs {
            match bug {
                Bug::PragmaLoader => {}
                Bug::OsrAnnotationGc => needs(format!("--bug {bug}"), Arch::Ppc64)?,
                Bug::DeoptLocals => needs(format!("--bug {bug}"), Arch::Sparc)?,
            }
        }
        if self.deopt_rule == DeoptRule::Jdk8 {
            needs(format!("--deopt-rule {}", self.deopt_rule), Arch::Sparc)?;
        }
        if !HEAP_SIZES.contains(&self.max_heap) {
            return Err(SettingsError("the heap (-Xmx) must be between 4m and 1g".into()));
        }
        if !STACK_SIZES.contains(&self.max_stack) {
            return Err(SettingsError("the stack (-Xss) must be between 64k and 64m".into()));
        }
        if self.tuning.get("NewSize").is_some_and(|&size| !YOUNG_SIZES.contains(&(size as u64))) {
            return Err(SettingsError("the young generation (-Xmn) must be between 16k and 64m".into()));
        }
        self.engine_options().map(drop)
    }
}

fn parse_size(flag: &str, size: &str) -> Result<u64, SettingsError> {
    let digits = size.trim_end_matches(char::is_alphabetic);
    let unit = ["", "k", "m", "g"].iter().position(|unit| unit.eq_ignore_ascii_case(&size[digits.len()..]));
    let bytes = unit.and_then(|unit| digits.parse::<u64>().ok()?.checked_mul(1 << (10 * unit)));
    bytes.ok_or_else(|| SettingsError(format!("{flag} is not a size: write a number and k, m or g, as in -Xmx64m")))
}

/// The error for a flag that does not exist. `known` has the name to compare and the spelling to suggest.
fn unknown<'a>(flag: &str, name: &str, known: impl Iterator<Item = (&'a str, String)>) -> SettingsError {
    let scored = known.map(|(known, spelling)| (strsim::jaro(name, known), spelling));
    match scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, spelling)) => SettingsError(format!("there is no flag {flag}; did you mean {spelling}?")),
        None => SettingsError(format!("there is no flag {flag}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn the_manual_lists_every_flag() {
        let words: Vec<&str> =
            include_str!("../../docs/command-line.md").split(|c: char| !c.is_alphanumeric()).collect();
        for name in SWITCHES.iter().map(|(name, _)| name).chain(TUNING_NUMBERS).chain(TUNING_SWITCHES) {
            assert!(words.contains(name), "docs/command-line.md lacks -XX:{name}");
        }
    }

    #[test]
    fn a_mistyped_flag_gets_a_suggestion() {
        assert!(error("-XX:+PrintInlinig").ends_with("did you mean -XX:+PrintInlining?"));
        assert!(error("-XX:PrintInlining").ends_with("did you mean -XX:+PrintInlining?"));
        assert!(error("-Xmx64mb").contains("not a size"));
    }

    #[test]
    fn a_size_is_refused_just_past_its_limit() {
        for (last, past) in
            [("-Xss64m", "-Xss65m"), ("-Xmn64m", "-Xmn65m"), ("-Xmn16k", "-Xmn15k"), ("-Xmx1g", "-Xmx1025m")]
        {
            let is_accepted = |flag| {
                let mut settings = Settings::default();
                settings.apply_flag(flag).and_then(|()| settings.check()).is_ok()
            };
            assert!(is_accepted(last) && !is_accepted(past), "{last} and {past}");
        }
    }

    #[test]
    fn a_bug_of_the_other_convention_says_which_to_pick() {
        let settings = Settings { bugs: vec![Bug::DeoptLocals], ..Settings::default() };
        assert!(settings.check().unwrap_err().0.ends_with("--arch sparc"));
    }
}

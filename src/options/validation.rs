//! From settings to options, and the settings that cannot be run.

use super::flag::{Effect, Field};
use super::table::{NEW_SIZE, all_flags};
use super::{Backend, Mode, Options, Settings, SettingsError};
use crate::frames::{Arch, DeoptRule};
use std::fmt::Display;
use std::ops::RangeInclusive;

const HEAP_SIZES: RangeInclusive<u64> = 4 << 20..=1 << 30;
const STACK_SIZES: RangeInclusive<u64> = 64 << 10..=64 << 20;
const YOUNG_SIZES: RangeInclusive<u64> = 16 << 10..=64 << 20;

impl Settings {
    /// Refuses settings that cannot be run. [`crate::vm::Vm::new`] does this too.
    pub fn check(&self) -> Result<(), SettingsError> {
        Options::of(self).map(drop)
    }

    /// Refuses an option that belongs to another convention than the chosen one.
    pub(crate) fn require_arch(&self, arch: Arch, option: impl Display) -> Result<(), SettingsError> {
        if self.arch != arch {
            return Err(SettingsError(format!("{option} applies only to {arch}: pick it with --arch {arch}")));
        }
        Ok(())
    }

    fn check_convention(&self) -> Result<(), SettingsError> {
        for bug in &self.bugs {
            if let Some(arch) = bug.arch() {
                self.require_arch(arch, format_args!("--bug {bug}"))?;
            }
        }
        if self.deopt_rule != Self::default().deopt_rule {
            self.require_arch(DeoptRule::ARCH, format_args!("--deopt-rule {}", self.deopt_rule))?;
        }
        Ok(())
    }

    fn check_sizes(&self) -> Result<(), SettingsError> {
        if !HEAP_SIZES.contains(&self.max_heap) {
            return Err(SettingsError("the heap (-Xmx) must be between 4m and 1g".into()));
        }
        if !STACK_SIZES.contains(&self.max_stack) {
            return Err(SettingsError("the stack (-Xss) must be between 64k and 64m".into()));
        }
        if self.tuning.get(NEW_SIZE).is_some_and(|&size| !YOUNG_SIZES.contains(&(size as u64))) {
            return Err(SettingsError("the young generation (-Xmn) must be between 16k and 64m".into()));
        }
        Ok(())
    }
}

impl Default for Options {
    /// Those of a boot, which is only interpreted.
    fn default() -> Self {
        Self::untuned(&Settings { mode: Mode::Interpret, backend: Backend::Stepper, ..Settings::default() })
    }
}

impl Options {
    pub fn of(settings: &Settings) -> Result<Self, SettingsError> {
        settings.check_convention()?;
        settings.check_sizes()?;
        let mut options = Self::untuned(settings);
        for command in &settings.compile_commands {
            options.commands.push(command.parse().map_err(SettingsError)?);
        }
        for (name, &value) in &settings.tuning {
            options.tune(name, value)?;
        }
        Ok(options)
    }

    /// A link or a script fills in [`Settings::tuning`] without any flag, so neither name nor value can be trusted.
    fn tune(&mut self, name: &str, value: f64) -> Result<(), SettingsError> {
        let Some(&Effect::Tunes(field)) = all_flags().find(|flag| flag.name == name).map(|flag| &flag.effect) else {
            return Err(SettingsError(format!("there is no flag -XX:{name}")));
        };
        let takes = |what| Err(SettingsError(format!("-XX:{name} takes {what}, not '{value}'")));
        let is_whole = value.is_sign_positive() && f64::from(value as u32) == value;
        match field {
            Field::Switch(field) => *field(self) = value != 0.0,
            Field::Count(field) => *field(self) = value as u32,
            Field::Limit(field) if is_whole => *field(self) = value as u32,
            Field::Limit(_) => return takes("a whole number"),
            Field::Ratio(field) if value.is_finite() && value >= 0.0 => *field(self) = value,
            Field::Ratio(_) => return takes("a ratio such as 0.25"),
            Field::Size(field) => *field(self) = Some(value as u32),
        }
        Ok(())
    }

    /// Whether compiled code has to go one operation at a time, which emitted wasm cannot.
    pub fn tests_each_operation(&self) -> bool {
        self.deoptimize_in_turn || self.verify_accesses
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::options::Bug;

    pub fn options_of(flags: &[&str]) -> Result<Options, SettingsError> {
        let mut settings = Settings::default();
        for flag in flags {
            settings.apply_flag(flag)?;
        }
        Options::of(&settings)
    }

    #[test]
    fn every_tuning_flag_changes_an_option() {
        for flag in all_flags() {
            let values = match flag.effect {
                Effect::Tunes(Field::Switch(_)) => ["+", "-"],
                Effect::Tunes(Field::Size(_)) => ["1m", "2m"],
                Effect::Tunes(_) => ["1", "2"],
                _ => continue,
            };
            let [first, second] = values.map(|value| options_of(&[&flag.spelt_with(value)]).unwrap());
            assert_ne!(first, second, "{}", flag.name);
        }
    }

    #[test]
    fn a_limit_must_be_whole_but_a_count_is_rounded() {
        for value in ["1.5", "4294967296"] {
            let error = options_of(&[&format!("-XX:MaxInlineSize={value}")]).unwrap_err().0;
            assert_eq!(error, format!("-XX:MaxInlineSize takes a whole number, not '{value}'"));
        }
        assert_eq!(options_of(&["-XX:CompileThreshold=1.5"]).unwrap().compile_threshold, 1);
        assert_eq!(options_of(&["-XX:CompileThreshold=1e12"]).unwrap().compile_threshold, u32::MAX);
    }

    #[test]
    fn tuning_that_no_flag_could_have_set_is_refused() {
        for (name, value) in
            [("NoSuchFlag", 1.0), ("VerifyStack", 1.0), ("MaxInlineSize", -1.0), ("InlineFrequencyRatio", f64::NAN)]
        {
            let settings = Settings { tuning: [(name.into(), value)].into(), ..Settings::default() };
            assert!(settings.check().is_err_and(|error| error.0.contains(name)), "{name}");
        }
    }

    #[test]
    fn verifying_the_stack_verifies_the_graph_unless_that_is_turned_off() {
        assert!(options_of(&["-XX:+VerifyStack"]).unwrap().verify);
        assert!(!options_of(&["-XX:-VerifyGraph", "-XX:+VerifyStack"]).unwrap().verify);
    }

    #[test]
    fn a_size_is_refused_just_past_its_limit() {
        for (last, past) in
            [("-Xss64m", "-Xss65m"), ("-Xmn64m", "-Xmn65m"), ("-Xmn16k", "-Xmn15k"), ("-Xmx1g", "-Xmx1025m")]
        {
            assert!(options_of(&[last]).is_ok() && options_of(&[past]).is_err(), "{last} and {past}");
        }
    }

    #[test]
    fn a_bug_of_another_convention_says_which_to_pick() {
        let settings = Settings { bugs: vec![Bug::DeoptLocals], ..Settings::default() };
        assert!(settings.check().unwrap_err().0.ends_with("--arch sparc"));
    }
}

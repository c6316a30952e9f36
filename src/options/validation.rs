//! From settings to options, and the settings that cannot be run.

use super::flag::{Effect, Field};
use super::table::all_flags;
use super::{Backend, Mode, Options, Settings, SettingsError, sizes};
use crate::frames::{Arch, DeoptRule};
use std::fmt::Display;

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
        sizes::check(settings)?;
        let mut options = Self::untuned(settings);
        for command in &settings.compile_commands {
            options.add_commands(command)?;
        }
        for (name, &value) in settings.tuning.iter().filter(|(name, _)| !name.starts_with('-')) {
            options.tune(name, value)?;
        }
        if options.print_gc {
            options.configure_log("-XX:+PrintGC", "gc");
        }
        for flag in settings.kept_in_order() {
            options.apply_kept(flag)?;
        }
        options.settle_tiers();
        Ok(options)
    }

    /// Applies the flags that act on the thresholds as a whole.
    fn settle_tiers(&mut self) {
        let Self { compile_threshold, profile_threshold, least_calls, mixed_threshold, osr_threshold, .. } = self;
        if self.threshold_scaling != 1.0 {
            for threshold in [compile_threshold, profile_threshold, least_calls, mixed_threshold, osr_threshold] {
                *threshold = (f64::from(*threshold) * self.threshold_scaling) as u32;
            }
        }
        if self.threshold_scaling == 0.0 || self.last_tier == 0 || !self.use_compiler {
            (self.profile, self.compile, self.eager) = (false, false, false);
        } else if self.last_tier < 4 {
            let instead = "Siphon has no C1, so hot code goes to its optimising compiler; -Xint only interprets";
            self.notices.push(format!("-XX:TieredStopAtLevel={} is ignored: {instead}", self.last_tier));
        }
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

    /// Whether warm interpreted methods run as WebAssembly. The historic bugs show only in frames on the virtual stack.
    #[inline]
    pub fn emits_interpreted(&self) -> bool {
        self.emit_wasm
            && !(self.deopt_locals_bug || self.osr_annotation_bug || self.trace_handles || self.tests_each_operation())
    }

    /// The seed of the schedule, unless that is the default one.
    pub fn schedule(&self) -> Option<u32> {
        Some(self.schedule_seed).filter(|&seed| seed != 0)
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
        for (name, value) in [
            ("NoSuchFlag", 1.0),
            ("VerifyStack", 1.0),
            ("MaxInlineSize", -1.0),
            ("-Xint", 1.0),
            ("-Xnone", 1.0),
            ("InlineFrequencyRatio", f64::NAN),
        ] {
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
    fn scaling_reaches_every_threshold_and_zero_only_interprets() {
        let scaled = options_of(&["-XX:CompileThresholdScaling=0.1", "-XX:Tier4InvocationThreshold=100"]).unwrap();
        assert_eq!((scaled.compile_threshold, scaled.least_calls, scaled.osr_threshold), (10, 60, 4000));
        for flag in ["-XX:CompileThresholdScaling=0", "-XX:TieredStopAtLevel=0", "-XX:-UseCompiler"] {
            assert!(!options_of(&[flag]).unwrap().compile, "{flag}");
        }
    }

    #[test]
    fn a_bug_of_another_convention_says_which_to_pick() {
        let settings = Settings { bugs: vec![Bug::DeoptLocals], ..Settings::default() };
        assert!(settings.check().unwrap_err().0.ends_with("--arch sparc"));
    }
}

//! From a run's settings to the options of the engine and the compiler.

use super::{Arch, Backend, Bug, DeoptRule, Mode, Policy, Settings, SettingsError};
use crate::compiler::PolicyName;
use crate::engine::Options;
use crate::frames;

/// The `-XX:Name=N` flags, which [`Settings::tuning`] holds,
pub(super) const TUNING_NUMBERS: &[&str] = &[
    "CompileThreshold",
    "Tier3InvocationThreshold",
    "Tier4InvocationThreshold",
    "Tier4MinInvocationThreshold",
    "Tier4CompileThreshold",
    "Tier4BackEdgeThreshold",
    "PerBytecodeTrapLimit",
    "PerMethodRecompilationCutoff",
    "WasmThreshold",
    "NewSize",
    "PerMethodTrapLimit",
    "MaxInlineSize",
    "FreqInlineSize",
    "MaxTrivialSize",
    "MaxInlineLevel",
    "MaxRecursiveInlineLevel",
    "DesiredMethodLimit",
    "InlineSmallCode",
    "InlineFrequencyRatio",
    "MinInlineFrequencyRatio",
    "TypeProfileMajorReceiverPercent",
];

/// and the `-XX:+Name` flags, which it holds as 1 or 0.
pub(super) const TUNING_SWITCHES: &[&str] = &[
    "UseOnStackReplacement",
    "Inline",
    "UseCHA",
    "UseTypeProfile",
    "UseBimorphicInlining",
    "UseLoopPredicate",
    "DoEscapeAnalysis",
    "EliminateLocks",
    "VerifyGraph",
    "VerifyAccesses",
    "DeoptimizeAtEachSafepoint",
];

impl Settings {
    pub(super) fn engine_options(&self) -> Result<Options, SettingsError> {
        let compile = self.mode != Mode::Interpret;
        let mut options = Options {
            profile: compile,
            compile,
            eager: self.mode == Mode::Compile,
            emit_wasm: cfg!(target_arch = "wasm32") && self.backend == Backend::Wasm,
            deopt_rule: match self.deopt_rule {
                DeoptRule::Fix7009361 => frames::DeoptRule::Fix7009361,
                DeoptRule::Jdk8 => frames::DeoptRule::Jdk8,
            },
            deopt_locals_bug: self.bugs.contains(&Bug::DeoptLocals),
            osr_annotation_bug: self.bugs.contains(&Bug::OsrAnnotationGc),
            deoptimize_a_lot: self.deoptimize_a_lot,
            verify_stack: self.verify_stack,
            trace_handles: self.logs.trace_method_handles,
            max_steps: self.max_steps,
            max_stack: self.max_stack,
            ..Options::default()
        };
        options.compiler.verify = self.verify_stack;
        options.compiler.print_ideal = self.logs.print_ideal;
        options.compiler.assertions = self.assertions;
        options.compiler.policy = match self.policy {
            Policy::Hotspot => PolicyName::Hotspot,
            Policy::Jikes => PolicyName::Jikes,
        };
        for command in &self.compile_commands {
            options.compiler.commands.push(command.parse().map_err(SettingsError)?);
        }
        for (name, &value) in &self.tuning {
            let flag = match TUNING_SWITCHES.contains(&name.as_str()) {
                true => format!("{}{name}", if value == 0.0 { '-' } else { '+' }),
                false => format!("{name}={value}"),
            };
            if !options.set(name, value) && !options.compiler.set(&flag).map_err(SettingsError)? {
                return Err(SettingsError(format!("there is no flag -XX:{name}")));
            }
        }
        Ok(options)
    }
}

impl From<Arch> for frames::Arch {
    fn from(arch: Arch) -> Self {
        match arch {
            Arch::Ppc64 => Self::Ppc64,
            Arch::Sparc => Self::Sparc,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tuning_flag_changes_an_option() {
        let options = |flag: String| {
            let mut settings = Settings::default();
            settings.apply_flag(&flag).unwrap();
            settings.engine_options().unwrap()
        };
        for name in TUNING_NUMBERS {
            assert_ne!(options(format!("-XX:{name}=1")), options(format!("-XX:{name}=2")), "{name}");
        }
        for name in TUNING_SWITCHES {
            assert_ne!(options(format!("-XX:+{name}")), options(format!("-XX:-{name}")), "{name}");
        }
    }
}

//! The form of `assignment.toml`. Every table refuses keys that it does not know, so a misspelt one cannot pass unseen.

use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::events::TrapReason;
use crate::vm::{Arch, Bug, DeoptRule, Policy};

/// The latest `version` of the files. Version 1 has the same keys, but its numbers of steps were set under other
/// prices.
pub const VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    pub version: Spanned<u32>,
    pub title: String,
    #[serde(default)]
    pub text: String,
    /// Starter files that a submission cannot replace.
    #[serde(default)]
    pub locked: Vec<Spanned<String>>,
    /// The starter file that is the inlining policy, and no part of the program.
    pub policy_file: Option<Spanned<String>>,
    pub settings: Option<Spanned<RunSettings>>,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default, rename = "check")]
    pub checks: Vec<Spanned<Check>>,
}

/// How the program is run. A check's own settings are laid over the assignment's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RunSettings {
    pub main: Option<String>,
    pub arch: Option<Arch>,
    pub policy: Option<Policy>,
    pub bugs: Option<Vec<Bug>>,
    pub deopt_rule: Option<DeoptRule>,
    /// As `java` spells them. A check's are added to the assignment's.
    #[serde(default)]
    pub flags: Vec<String>,
    pub input: Option<String>,
    pub arguments: Option<Vec<String>>,
}

/// For each run.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub steps: u64,
    pub heap_mb: u32,
    pub output_kb: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 200_000_000, heap_mb: 32, output_kb: 1024 }
    }
}

/// A check passes if every condition that it has holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub name: String,
    #[serde(default = "one")]
    pub points: f64,
    #[serde(default)]
    pub hidden: bool,
    /// Shown if the check fails.
    pub hint: Option<String>,
    /// The names of earlier checks that must have passed.
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub settings: RunSettings,
    /// The exit status, if it is not to be 0.
    pub exit: Option<i32>,
    pub output: Option<String>,
    pub output_contains: Option<String>,
    pub compile: Option<CompilePattern>,
    pub inline: Option<InlinePattern>,
    pub osr: Option<OsrPattern>,
    pub deopt: Option<DeoptPattern>,
    pub warning: Option<WarningPattern>,
    pub cost: Option<Budget>,
    pub code_size: Option<Budget>,
    pub frame: Option<FrameQuestion>,
}

fn one() -> f64 {
    1.0
}

/// Declares a condition on how many events of one kind have the given fields.
macro_rules! pattern {
    ($name:ident { $($field:ident: $type:ty),* }) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $(pub $field: Option<$type>,)*
            at_least: Option<usize>,
            at_most: Option<usize>,
        }

        impl $name {
            /// With no bound given, once is enough.
            pub fn wanted(&self) -> std::ops::RangeInclusive<usize> {
                self.at_least.unwrap_or(self.at_most.is_none().into())..=self.at_most.unwrap_or(usize::MAX)
            }
        }
    };
}

pattern!(CompilePattern { method: String });
pattern!(InlinePattern { caller: String, callee: String, inlined: bool, reason: String });
pattern!(OsrPattern { method: String, line: u32, bci: u32 });
pattern!(DeoptPattern { method: String, reason: TrapReason });
pattern!(WarningPattern { subject: String });

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Budget {
    AtMost(u64),
    /// The baseline is the starter's program under the built-in policy.
    PercentOfBaseline(u32),
}

/// Which word holds a variable after a deoptimisation has rebuilt its frame?
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrameQuestion {
    /// The key in the submission's `answers.toml`.
    pub answer: String,
    pub method: String,
    pub variable: String,
}

impl Check {
    /// The counts that its event conditions ask for.
    fn counts(&self) -> Vec<std::ops::RangeInclusive<usize>> {
        let counts = [
            self.compile.as_ref().map(CompilePattern::wanted),
            self.inline.as_ref().map(InlinePattern::wanted),
            self.osr.as_ref().map(OsrPattern::wanted),
            self.deopt.as_ref().map(DeoptPattern::wanted),
            self.warning.as_ref().map(WarningPattern::wanted),
        ];
        counts.into_iter().flatten().collect()
    }

    pub fn reads_events(&self) -> bool {
        !self.counts().is_empty() || self.code_size.is_some() || self.frame.is_some()
    }

    pub fn needs_baseline(&self) -> bool {
        [self.cost, self.code_size].iter().any(|budget| matches!(budget, Some(Budget::PercentOfBaseline(_))))
    }

    pub fn has_absolute_budget(&self) -> bool {
        [self.cost, self.code_size].iter().any(|budget| matches!(budget, Some(Budget::AtMost(_))))
    }

    /// What is wrong with it, given the checks before it.
    pub fn fault(&self, earlier: &[Spanned<Check>]) -> Option<String> {
        let find = |name: &String| earlier.iter().map(Spanned::get_ref).find(|check| check.name == *name);
        let reads_output = self.output.is_some() || self.output_contains.is_some();
        if !(self.reads_events() || reads_output || self.cost.is_some() || self.exit.is_some()) {
            Some("it has no condition, such as output, inline, deopt or cost".into())
        } else if find(&self.name).is_some() {
            Some("an earlier check has the same name".into())
        } else if !(0.0..=1e6).contains(&self.points) {
            Some("its points must be from 0 to a million".into())
        } else if self.counts().iter().any(|count| count.is_empty()) {
            Some("at_least is more than at_most".into())
        } else {
            self.needs.iter().find_map(|name| match find(name) {
                None => Some(format!("it needs {name:?}, and no earlier check has that name")),
                Some(needed) if needed.hidden && !self.hidden => {
                    Some(format!("it is visible, and needs the hidden {name:?}"))
                }
                Some(_) => None,
            })
        }
    }
}

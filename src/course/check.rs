//! The form of `assignment.toml`. Every table refuses keys that it does not know, so a misspelt one cannot pass unseen.
//!
//! The page knows a handout by its bytes, so a key that an assignment does not use is never written into one.

use std::ops::{Not, RangeInclusive};

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::answers::Question;
use crate::events::{RemarkTopic, TrapReason};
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
    #[serde(default, rename = "question", skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Spanned<Question>>,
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
    /// The names of other checks that must pass.
    #[serde(default)]
    pub needs: Vec<String>,
    /// Whether a hidden check is among those, or among theirs. It is all that a handout says of them.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub needs_hidden: bool,
    /// The seeded schedules under each of which it must hold: how many, or a list of seeds.
    pub schedules: Option<toml::Value>,
    #[serde(default)]
    pub settings: RunSettings,
    /// The exit status, if it is not to be 0.
    pub exit: Option<i32>,
    pub output: Option<String>,
    pub output_contains: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub output_as_starter: bool,
    pub compile: Option<CompilePattern>,
    pub inline: Option<InlinePattern>,
    pub osr: Option<OsrPattern>,
    pub deopt: Option<DeoptPattern>,
    pub warning: Option<WarningPattern>,
    pub remark: Option<RemarkPattern>,
    pub collections: Option<CollectionPattern>,
    pub cost: Option<Budget>,
    pub code_size: Option<Budget>,
    pub allocated: Option<Budget>,
    pub share: Option<ShareLimit>,
    pub bytecode_size: Option<MethodLimit>,
    pub compiled_size: Option<MethodLimit>,
    pub spill_slots: Option<MethodLimit>,
    pub frame: Option<FrameQuestion>,
    pub answer: Option<RightAnswer>,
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
            pub at_least: Option<usize>,
            pub at_most: Option<usize>,
        }

        impl $name {
            /// With no bound given, once is enough.
            pub fn wanted(&self) -> RangeInclusive<usize> {
                self.at_least.unwrap_or(self.at_most.is_none().into())..=self.at_most.unwrap_or(usize::MAX)
            }
        }
    };
}

pattern!(CompilePattern { method: String });
pattern!(InlinePattern {
    caller: String,
    callee: String,
    inlined: bool,
    reason: String,
    file: String,
    line: u32,
    every: bool,
    none_remains: bool
});
pattern!(RemarkPattern {
    topic: Topic,
    method: String,
    class: String,
    done: bool,
    reason: String,
    file: String,
    line: u32,
    every: bool,
    none_remains: bool
});
pattern!(OsrPattern { method: String, line: u32, bci: u32 });
pattern!(DeoptPattern { method: String, reason: TrapReason, file: String, line: u32 });
pattern!(WarningPattern { subject: String });
pattern!(CollectionPattern { major: bool });

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Allocation,
    RangeCheck,
    Lock,
    Loop,
}

impl From<RemarkTopic> for Topic {
    fn from(topic: RemarkTopic) -> Self {
        match topic {
            RemarkTopic::Allocation => Self::Allocation,
            RemarkTopic::RangeCheck => Self::RangeCheck,
            RemarkTopic::Lock => Self::Lock,
            RemarkTopic::Loop => Self::Loop,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Budget {
    AtMost(u64),
    /// The baseline is the starter's program under the built-in policy.
    PercentOfBaseline(u32),
}

/// The percentage of a run's steps that a method may take.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShareLimit {
    pub method: String,
    #[serde(default)]
    pub with_callees: bool,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MethodLimit {
    pub method: String,
    pub at_most: u32,
}

/// Which word holds a `variable`, or what value a `word` holds: at a line, or else after a deoptimisation.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrameQuestion {
    /// The key in the submission's `answers.toml`.
    pub answer: String,
    pub method: Option<String>,
    pub variable: Option<String>,
    pub word: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub visit: Option<u32>,
}

/// The right answer to a [`Question`]. A handout has `digests` in place of `is` and `or`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RightAnswer {
    pub question: String,
    pub is: Option<toml::Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub or: Vec<toml::Value>,
    #[serde(default)]
    pub digests: Vec<String>,
}

impl Check {
    /// The counts that its event conditions ask for.
    pub fn counts(&self) -> Vec<RangeInclusive<usize>> {
        let counts = [
            self.compile.as_ref().map(CompilePattern::wanted),
            self.inline.as_ref().map(InlinePattern::wanted),
            self.remark.as_ref().map(RemarkPattern::wanted),
            self.osr.as_ref().map(OsrPattern::wanted),
            self.deopt.as_ref().map(DeoptPattern::wanted),
            self.warning.as_ref().map(WarningPattern::wanted),
            self.collections.as_ref().map(CollectionPattern::wanted),
        ];
        counts.into_iter().flatten().collect()
    }

    pub fn reads_events(&self) -> bool {
        let reads_sizes = self.code_size.is_some() || self.compiled_size.is_some() || self.spill_slots.is_some();
        !self.counts().is_empty() || reads_sizes || self.frame.is_some()
    }

    /// Whether it has a condition on the program, and not only on an answer.
    pub fn needs_run(&self) -> bool {
        let reads_output = self.output.is_some() || self.output_contains.is_some() || self.output_as_starter;
        let measures = self.cost.is_some() || self.allocated.is_some() || self.share.is_some();
        self.reads_events() || reads_output || measures || self.bytecode_size.is_some() || self.exit.is_some()
    }

    pub fn needs_baseline(&self) -> bool {
        let budgets = [self.cost, self.code_size, self.allocated];
        self.output_as_starter || budgets.iter().any(|budget| matches!(budget, Some(Budget::PercentOfBaseline(_))))
    }

    pub fn has_absolute_budget(&self) -> bool {
        [self.cost, self.code_size].iter().any(|budget| matches!(budget, Some(Budget::AtMost(_))))
    }

    /// The seeds of its `schedules`, or `None` if they are not from 1 to 100 seeds.
    pub fn seeds(&self) -> Option<Vec<u32>> {
        let seed = |value: &toml::Value| u32::try_from(value.as_integer()?).ok().filter(|&seed| seed > 0);
        let seeds: Vec<u32> = match self.schedules.as_ref()? {
            toml::Value::Array(seeds) => seeds.iter().map(seed).collect::<Option<_>>()?,
            count => (1..=seed(count)?.min(101)).collect(),
        };
        (1..=100).contains(&seeds.len()).then_some(seeds)
    }
}

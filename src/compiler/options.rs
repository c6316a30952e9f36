//! The compiler's flags, under HotSpot's names.

use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// One of the built-in inlining policies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PolicyName {
    #[default]
    Hotspot,
    Jikes,
}

/// Everything that a user can change about the compiler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub policy: PolicyName,
    pub commands: Vec<CompileCommand>,
    pub inline: bool,
    pub max_inline_size: u32,
    pub freq_inline_size: u32,
    pub max_trivial_size: u32,
    pub max_inline_level: u32,
    pub max_recursive_inline_level: u32,
    pub desired_method_limit: u32,
    pub inline_small_code: u32,
    pub inline_frequency_ratio: f64,
    pub min_inline_frequency_ratio: f64,
    pub type_profile_major_receiver_percent: u32,
    pub per_method_trap_limit: u32,
    pub use_cha: bool,
    pub use_type_profile: bool,
    pub use_bimorphic_inlining: bool,
    pub use_loop_predicate: bool,
    pub do_escape_analysis: bool,
    pub eliminate_locks: bool,
    /// Run the verifier after every pass, and the safepoint checker at the end.
    pub verify: bool,
    /// Put the finished IR into each compilation's event.
    pub print_ideal: bool,
    pub assertions: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            policy: PolicyName::Hotspot,
            commands: Vec::new(),
            inline: true,
            max_inline_size: 35,
            freq_inline_size: 325,
            max_trivial_size: 6,
            max_inline_level: 15,
            max_recursive_inline_level: 1,
            desired_method_limit: 8000,
            inline_small_code: 2500,
            inline_frequency_ratio: 0.25,
            min_inline_frequency_ratio: 0.0085,
            type_profile_major_receiver_percent: 90,
            per_method_trap_limit: 100,
            use_cha: true,
            use_type_profile: true,
            use_bimorphic_inlining: true,
            use_loop_predicate: true,
            do_escape_analysis: true,
            eliminate_locks: true,
            verify: false,
            print_ideal: false,
            assertions: false,
        }
    }
}

impl Options {
    /// Applies what follows `-XX:`, such as `MaxInlineSize=20` or `-DoEscapeAnalysis`.
    ///
    /// The answer is false if the flag is not one of the compiler's, and an error if its value is wrong.
    pub fn set(&mut self, flag: &str) -> Result<bool, String> {
        if let Some((name, value)) = flag.split_once('=') {
            if name == "CompileCommand" {
                self.commands.push(value.parse()?);
            } else if let Some(limit) = self.limit(name) {
                *limit = value.parse().map_err(|_| format!("-XX:{name} takes a whole number, not '{value}'"))?;
            } else if let Some(ratio) = self.ratio(name) {
                let parsed = value.parse().ok().filter(|ratio: &f64| ratio.is_finite() && *ratio >= 0.0);
                *ratio = parsed.ok_or_else(|| format!("-XX:{name} takes a ratio such as 0.25, not '{value}'"))?;
            } else {
                return Ok(false);
            }
            return Ok(true);
        }
        let Some(switch) = flag.strip_prefix(['+', '-']).and_then(|name| self.switch(name)) else { return Ok(false) };
        *switch = flag.starts_with('+');
        Ok(true)
    }

    fn limit(&mut self, name: &str) -> Option<&mut u32> {
        Some(match name {
            "MaxInlineSize" => &mut self.max_inline_size,
            "FreqInlineSize" => &mut self.freq_inline_size,
            "MaxTrivialSize" => &mut self.max_trivial_size,
            "MaxInlineLevel" => &mut self.max_inline_level,
            "MaxRecursiveInlineLevel" => &mut self.max_recursive_inline_level,
            "DesiredMethodLimit" => &mut self.desired_method_limit,
            "InlineSmallCode" => &mut self.inline_small_code,
            "TypeProfileMajorReceiverPercent" => &mut self.type_profile_major_receiver_percent,
            "PerMethodTrapLimit" => &mut self.per_method_trap_limit,
            _ => return None,
        })
    }

    fn ratio(&mut self, name: &str) -> Option<&mut f64> {
        match name {
            "InlineFrequencyRatio" => Some(&mut self.inline_frequency_ratio),
            "MinInlineFrequencyRatio" => Some(&mut self.min_inline_frequency_ratio),
            _ => None,
        }
    }

    fn switch(&mut self, name: &str) -> Option<&mut bool> {
        Some(match name {
            "Inline" => &mut self.inline,
            "UseCHA" => &mut self.use_cha,
            "UseTypeProfile" => &mut self.use_type_profile,
            "UseBimorphicInlining" => &mut self.use_bimorphic_inlining,
            "UseLoopPredicate" => &mut self.use_loop_predicate,
            "DoEscapeAnalysis" => &mut self.do_escape_analysis,
            "EliminateLocks" => &mut self.eliminate_locks,
            "VerifyGraph" => &mut self.verify,
            _ => return None,
        })
    }

    /// Whether some command of this kind names the method. The class name has slashes.
    pub fn commands(&self, action: CommandAction, class: &str, name: &str, descriptor: &str) -> bool {
        self.commands.iter().any(|command| command.action == action && command.matches(class, name, descriptor))
    }

    /// Whether the commands let the method be compiled by itself.
    pub fn allows_compiling(&self, class: &str, name: &str, descriptor: &str) -> bool {
        let restricted = self.commands.iter().any(|command| command.action == CommandAction::CompileOnly);
        !self.commands(CommandAction::Exclude, class, name, descriptor)
            && (!restricted || self.commands(CommandAction::CompileOnly, class, name, descriptor))
    }
}

/// What a `-XX:CompileCommand` does to the methods that it matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CommandAction {
    Inline,
    DontInline,
    Exclude,
    CompileOnly,
    /// Matches nothing. HotSpot's command lines often have it, to stop commands being echoed.
    Quiet,
}

/// A `-XX:CompileCommand`, such as `dontinline,java.lang.String::hash*`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompileCommand {
    action: CommandAction,
    class: String,
    method: String,
    /// Any beginning of a descriptor.
    descriptor: String,
}

impl CompileCommand {
    fn matches(&self, class: &str, name: &str, descriptor: &str) -> bool {
        fits(&self.class, class) && fits(&self.method, name) && descriptor.starts_with(&self.descriptor)
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    let core = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(core),
        (true, false) => name.ends_with(core),
        (false, true) => name.starts_with(core),
        (false, false) => name == core,
    }
}

impl FromStr for CompileCommand {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = |cause: &str| format!("-XX:CompileCommand={text}: {cause}");
        let (action, pattern) = text.trim().split_once([',', ' ']).unwrap_or((text.trim(), ""));
        let action = match action.to_ascii_lowercase().as_str() {
            "inline" => CommandAction::Inline,
            "dontinline" => CommandAction::DontInline,
            "exclude" => CommandAction::Exclude,
            "compileonly" => CommandAction::CompileOnly,
            "quiet" => CommandAction::Quiet,
            _ => return Err(wrong("the commands are inline, dontinline, exclude and compileonly")),
        };
        let pattern = if action == CommandAction::Quiet { "*::*" } else { pattern.trim() };
        let (name, descriptor) = pattern.split_at(pattern.find('(').unwrap_or(pattern.len()));
        if name.contains("::") && name.contains('/') {
            return Err(wrong("write either java.lang.String::length or java/lang/String.length, not a mixture"));
        }
        let parts = name.split_once("::").or_else(|| name.split_once([',', ' '])).or_else(|| name.rsplit_once('.'));
        let Some((class, method)) = parts.filter(|(class, method)| !class.is_empty() && !method.is_empty()) else {
            return Err(wrong("expected a pattern such as Main::work"));
        };
        if [class, method].iter().any(|part| part.trim_matches('*').contains('*')) {
            return Err(wrong("* may only begin or end a name"));
        }
        let (class, method) = (class.replace('.', "/"), method.trim().to_owned());
        Ok(Self { action, class, method, descriptor: descriptor.to_owned() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(flags: &[&str]) -> Options {
        let mut options = Options::default();
        flags.iter().for_each(|flag| assert_eq!(options.set(flag), Ok(true), "{flag}"));
        options
    }

    #[test]
    fn both_spellings_of_a_pattern_match() {
        for pattern in ["java.lang.String::hashCode", "java/lang/String.hashCode", "*String::hash*", "*::hashCode()I"] {
            let options = options(&[&format!("CompileCommand=dontinline,{pattern}")]);
            assert!(options.commands(CommandAction::DontInline, "java/lang/String", "hashCode", "()I"), "{pattern}");
            assert!(!options.commands(CommandAction::DontInline, "java/lang/String", "length", "()I"), "{pattern}");
        }
    }

    #[test]
    fn compileonly_shuts_out_other_methods() {
        let options = options(&["CompileCommand=compileonly,T::*", "CompileCommand=exclude,T::no"]);
        assert!(options.allows_compiling("T", "yes", "()V"));
        assert!(!options.allows_compiling("T", "no", "()V"));
        assert!(!options.allows_compiling("U", "yes", "()V"));
    }

    #[test]
    fn wrong_values_are_explained() {
        for flag in ["MaxInlineSize=big", "CompileCommand=inline,a/B::c", "CompileCommand=inline,A::b*c"] {
            assert!(Options::default().set(flag).is_err_and(|message| message.starts_with("-XX:")), "{flag}");
        }
        assert_eq!(Options::default().set("+NoSuchFlag"), Ok(false));
    }
}

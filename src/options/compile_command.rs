//! `-XX:CompileCommand`: orders to the compiler about the methods that match a pattern.

use super::Options;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

impl Options {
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
    use crate::options::validation::tests::options_of;

    #[test]
    fn both_spellings_of_a_pattern_match() {
        for pattern in ["java.lang.String::hashCode", "java/lang/String.hashCode", "*String::hash*", "*::hashCode()I"] {
            let options = options_of(&[&format!("-XX:CompileCommand=dontinline,{pattern}")]).unwrap();
            assert!(options.commands(CommandAction::DontInline, "java/lang/String", "hashCode", "()I"), "{pattern}");
            assert!(!options.commands(CommandAction::DontInline, "java/lang/String", "length", "()I"), "{pattern}");
        }
    }

    #[test]
    fn compileonly_shuts_out_other_methods() {
        let options = options_of(&["-XX:CompileCommand=compileonly,T::*", "-XX:CompileCommand=exclude,T::no"]).unwrap();
        assert!(options.allows_compiling("T", "yes", "()V"));
        assert!(!options.allows_compiling("T", "no", "()V"));
        assert!(!options.allows_compiling("U", "yes", "()V"));
    }

    #[test]
    fn wrong_values_are_explained() {
        for flag in ["-XX:MaxInlineSize=big", "-XX:CompileCommand=inline,a/B::c", "-XX:CompileCommand=inline,A::b*c"] {
            assert!(options_of(&[flag]).is_err_and(|error| error.0.starts_with("-XX:")), "{flag}");
        }
    }
}

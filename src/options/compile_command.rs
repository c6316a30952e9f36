//! `-XX:CompileCommand`: orders to the compiler about the methods that match a pattern.

use super::{Options, Settings, SettingsError};
use serde::{Deserialize, Serialize};

/// HotSpot's commands that Siphon does not obey, in lower case.
const OTHER_COMMANDS: &str = "help log blackhole break breakatexecute breakatcompile memlimit memstat printintrinsics \
    printnmethods printdebuginfo printrelocations printdependencies backgroundcompilation repeatcompilation \
    replayinline dumpreplay dumpinline compilethresholdscaling controlintrinsic disableintrinsic \
    blocklayoutbyfrequency traceoptopipelining traceoptooutput tracespilling vectorize clonemapdebug \
    incrementalinlineforcecleanup maxnodelimit";
const OWN_COMMANDS: &str = "inline, dontinline, exclude, compileonly, print, PrintCompilation and PrintInlining";

impl Options {
    /// Whether the last command of this kind that names the method is on. The class name has slashes.
    pub fn commands(&self, action: CommandAction, class: &str, name: &str, descriptor: &str) -> bool {
        let last = self.commands.iter().rfind(|it| it.action == action && it.matches(class, name, descriptor));
        last.is_some_and(|command| command.is_on)
    }

    pub fn has_printing_commands(&self) -> bool {
        use CommandAction::{Print, PrintCompilation, PrintInlining};
        self.commands.iter().any(|command| matches!(command.action, Print | PrintCompilation | PrintInlining))
    }

    /// Adds the value of one `-XX:CompileCommand`, which may have several lines.
    pub(super) fn add_commands(&mut self, text: &str) -> Result<(), SettingsError> {
        for line in text.lines() {
            match parse(line).map_err(|cause| SettingsError(format!("-XX:CompileCommand={line}: {cause}")))? {
                Some(commands) => self.commands.extend(commands),
                None => self.notices.push(format!("-XX:CompileCommand={line} is ignored: Siphon has {OWN_COMMANDS}")),
            }
        }
        Ok(())
    }

    /// The later of the `inline` and `dontinline` commands that name the method, or failing those an `exclude`.
    pub fn inlining_command(&self, class: &str, name: &str, descriptor: &str) -> Option<CommandAction> {
        let actions = self.commands.iter().filter(|it| it.matches(class, name, descriptor)).map(|it| it.action);
        let actions = actions.filter(|&action| self.commands(action, class, name, descriptor));
        let direct =
            actions.clone().rfind(|action| matches!(action, CommandAction::Inline | CommandAction::DontInline));
        direct.or_else(|| actions.clone().find(|&action| action == CommandAction::Exclude))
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
    /// Prints the finished IR, where HotSpot prints machine code.
    Print,
    PrintCompilation,
    PrintInlining,
}

/// A `-XX:CompileCommand`, such as `dontinline,java.lang.String::hash*`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompileCommand {
    action: CommandAction,
    class: String,
    method: String,
    /// Any beginning of a descriptor.
    descriptor: String,
    /// False if the command ends in `,false`, which takes an earlier one back.
    is_on: bool,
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

impl CommandAction {
    fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "inline" => Self::Inline,
            "dontinline" => Self::DontInline,
            "exclude" => Self::Exclude,
            "compileonly" => Self::CompileOnly,
            "print" | "printassembly" | "printoptoassembly" => Self::Print,
            "printcompilation" => Self::PrintCompilation,
            "printinlining" => Self::PrintInlining,
            _ => return None,
        })
    }
}

fn is_other_command(name: &str) -> bool {
    OTHER_COMMANDS.split(' ').any(|other| other.eq_ignore_ascii_case(name))
}

/// The commands of one line, or `None` if only HotSpot has them. Commas and spaces both separate its words.
pub(super) fn parse(line: &str) -> Result<Option<Vec<CompileCommand>>, String> {
    let mut words: Vec<&str> = line.split([',', ' ', '\t']).filter(|word| !word.is_empty()).collect();
    let is_on = words.pop_if(|last| matches!(*last, "true" | "false")) != Some("false");
    let (names, pattern) = match &words[..] {
        // It stops HotSpot from echoing the commands, which Siphon never does.
        [name, ..] if name.eq_ignore_ascii_case("quiet") => return Ok(Some(Vec::new())),
        [name, ..] if is_other_command(name) => return Ok(None),
        [name, pattern @ ..] if CommandAction::named(name).is_some() => (&words[..1], pattern),
        // The older form, as in `option,Main::work,PrintInlining`.
        ["option", first, rest @ ..] => {
            let method = usize::from(!first.contains(['.', ':']));
            let descriptor = usize::from(rest.get(method).is_some_and(|word| word.starts_with('(')));
            let (pattern, names) = words[1..].split_at((1 + method + descriptor).min(words.len() - 1));
            (names, pattern)
        }
        _ => return Err(format!("the commands are {OWN_COMMANDS}")),
    };
    let pattern = pattern.join(" ");
    let commands = names.iter().filter_map(|name| CommandAction::named(name));
    let commands =
        commands.map(|action| CompileCommand::new(action, &pattern, is_on)).collect::<Result<Vec<_>, _>>()?;
    Ok(Some(commands).filter(|commands| !commands.is_empty()))
}

impl CompileCommand {
    fn new(action: CommandAction, pattern: &str, is_on: bool) -> Result<Self, String> {
        let (name, descriptor) = pattern.split_at(pattern.find('(').unwrap_or(pattern.len()));
        let name = name.trim_end();
        if name.contains("::") && name.contains('/') {
            return Err("write either java.lang.String::length or java/lang/String.length, not a mixture".into());
        }
        let parts = name.split_once("::").or_else(|| name.split_once(' ')).or_else(|| name.rsplit_once('.'));
        let Some((class, method)) = parts.filter(|(class, method)| !class.is_empty() && !method.is_empty()) else {
            return Err("expected a pattern such as Main::work".into());
        };
        if [class, method].iter().any(|part| part.trim_matches('*').contains('*')) {
            return Err("* may only begin or end a name".into());
        }
        let (class, method) = (class.replace('.', "/"), method.trim().to_owned());
        Ok(Self { action, class, method, descriptor: descriptor.trim_end_matches('*').to_owned(), is_on })
    }
}

/// `-XX:CompileOnly`. As HotSpot once did, it also takes a class or a method alone.
pub(super) fn compile_only(settings: &mut Settings, flag: &str, patterns: &str) -> Result<(), SettingsError> {
    for pattern in patterns.split(',').filter(|pattern| !pattern.is_empty()) {
        let class = if pattern.starts_with(['.', ':']) { "*" } else { "" };
        let method = if pattern.contains(['.', ':']) { "" } else { ".*" };
        let command = format!("compileonly,{class}{pattern}{method}");
        parse(&command).map_err(|cause| SettingsError(format!("{flag}: {cause}")))?;
        settings.compile_commands.push(command);
    }
    Ok(())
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
    fn a_command_may_have_a_value_spaces_or_the_older_form() {
        let prints = |commands: &[&str]| {
            let flags: Vec<_> = commands.iter().map(|command| format!("-XX:CompileCommand={command}")).collect();
            let options = options_of(&flags.iter().map(String::as_str).collect::<Vec<_>>()).unwrap();
            options.commands(CommandAction::Print, "a/T", "f", "(I)V")
        };
        for command in ["print,a.T::f,true", "print a/T f (I)V", "Print,*T.f,(I),true", "option,a.T::f,PrintAssembly"] {
            assert!(prints(&[command]), "{command}");
        }
        assert!(!prints(&["print,*::*", "print,a.T::f,false"]) && !prints(&["print,a/T.f(J)V", "quiet"]));
    }

    #[test]
    fn the_flag_compile_only_takes_a_list() {
        let options = options_of(&["-XX:CompileOnly=T::f,a/U.g,V,::h"]).unwrap();
        for (class, name, allowed) in
            [("T", "f", true), ("a/U", "g", true), ("V", "i", true), ("W", "h", true), ("T", "g", false)]
        {
            assert_eq!(options.allows_compiling(class, name, "()V"), allowed, "{class}::{name}");
        }
    }

    #[test]
    fn wrong_values_are_explained() {
        for flag in ["-XX:MaxInlineSize=big", "-XX:CompileCommand=inline,a/B::c", "-XX:CompileCommand=inline,A::b*c"] {
            assert!(options_of(&[flag]).is_err_and(|error| error.0.starts_with("-XX:")), "{flag}");
        }
    }
}

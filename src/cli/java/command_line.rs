//! Reading `java`'s command line, with its argument files and environment variables.
//!
//! The options end at the first word that is not one, which names what to start. All the rest is the program's.

use std::collections::VecDeque;

use crate::cli::arguments::is_own_option;
use crate::cli::usage;
use crate::host::{Host, Stream};
use crate::options::{takes_a_value, words};
use crate::vm::Failure;

/// What the word after the options is.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Start {
    /// A class, unless it names a source file.
    #[default]
    Class,
    Jar,
    /// A source file, whatever its name.
    Source,
    Module,
}

/// Something to print in place of a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Help,
    ExtraHelp,
    Version,
    FullVersion,
}

#[derive(Default)]
pub struct CommandLine {
    /// For the VM, in the order in which they apply.
    pub flags: Vec<String>,
    /// Siphon's own options, such as `--arch=sparc`.
    pub own: Vec<String>,
    pub class_path: Option<String>,
    pub module_path: Option<String>,
    pub source_version: Option<String>,
    pub start: Start,
    pub name: Option<String>,
    pub arguments: Vec<String>,
    /// An option with one dash answers on standard error, and one with two on standard output.
    pub question: Option<(Question, Stream)>,
    pub shows_version: Option<Stream>,
    pub is_dry_run: bool,
}

/// The words that are still to be read.
struct Words<'a> {
    host: &'a mut dyn Host,
    given: VecDeque<String>,
    /// What is left of an argument file. These cannot name another.
    from_file: VecDeque<String>,
    expands: bool,
}

impl Words<'_> {
    fn next(&mut self) -> Result<Option<String>, Failure> {
        while self.from_file.is_empty() {
            let Some(word) = self.given.pop_front() else { break };
            match word.strip_prefix('@').filter(|name| self.expands && !name.is_empty()) {
                Some(escaped) if escaped.starts_with('@') => return Ok(Some(escaped.into())),
                Some(name) => {
                    self.from_file = words::in_argument_file(&words::read_text(self.host.files(), name)?).into()
                }
                // The first line of a script reaches its interpreter as one word.
                None if word.starts_with("--source ") => {
                    self.from_file = word.split_whitespace().map(Into::into).collect()
                }
                None => return Ok(Some(word)),
            }
        }
        Ok(self.from_file.pop_front())
    }
}

/// The words of an environment variable. As `java` does, this says that it has found them.
fn picked_up(host: &mut dyn Host, lead: &str, name: &str) -> Result<Vec<String>, Failure> {
    let Some(text) = host.variable(name) else { return Ok(Vec::new()) };
    host.write(Stream::Err, format!("{lead}Picked up {name}: {text}\n").as_bytes());
    Ok(words::in_variable(name, &text)?)
}

impl CommandLine {
    pub fn read(given: Vec<String>, host: &mut dyn Host) -> Result<Self, Failure> {
        let from_variable = picked_up(host, "NOTE: ", "JDK_JAVA_OPTIONS")?;
        let first = picked_up(host, "", "JAVA_TOOL_OPTIONS")?;
        let last = picked_up(host, "", "_JAVA_OPTIONS")?;
        let mut line = Self { flags: first, class_path: host.variable("CLASSPATH"), ..Self::default() };

        let mut words = Words { host, given: from_variable.into(), from_file: VecDeque::new(), expands: true };
        line.read_options(&mut words)?;
        if line.name.is_some() || line.question.is_some() || line.start == Start::Jar {
            return Err(usage("JDK_JAVA_OPTIONS may hold only options, and not what to start or print"));
        }
        words.given = given.into();
        line.read_options(&mut words)?;
        line.arguments = words.from_file.into_iter().chain(words.given).collect();
        line.flags.extend(last);
        Ok(line)
    }

    fn read_options(&mut self, words: &mut Words) -> Result<(), Failure> {
        while self.name.is_none() && self.question.is_none() {
            let Some(word) = words.next()? else { break };
            if !word.starts_with('-') {
                self.name = Some(word);
                break;
            }
            let (option, joined) = match word.split_once('=').filter(|_| word.starts_with("--")) {
                Some((option, value)) => (option, Some(value.to_owned())),
                None => (word.as_str(), None),
            };
            let mut value = || {
                let value = if joined.is_some() { joined.clone() } else { words.next()? };
                value.ok_or_else(|| usage(format!("{option} needs a value")))
            };
            let stream = if option.starts_with("--") { Stream::Out } else { Stream::Err };
            match option {
                "-cp" | "-classpath" | "--class-path" => self.class_path = Some(value()?),
                "-p" | "--module-path" => self.module_path = Some(value()?),
                "-m" | "--module" => (self.start, self.name) = (Start::Module, Some(value()?)),
                "--source" => (self.start, self.source_version) = (Start::Source, Some(value()?)),
                "-jar" => self.start = Start::Jar,
                "-h" | "-?" | "-help" | "--help" => self.question = Some((Question::Help, stream)),
                "-X" | "--help-extra" => self.question = Some((Question::ExtraHelp, stream)),
                "-version" | "--version" => self.question = Some((Question::Version, stream)),
                "-fullversion" | "--full-version" => self.question = Some((Question::FullVersion, stream)),
                "-showversion" | "--show-version" => self.shows_version = Some(stream),
                "--dry-run" => self.is_dry_run = true,
                "--disable-@files" => words.expands = false,
                "-d" => self.flags.push(format!("--describe-module={}", value()?)),
                _ if takes_a_value(option) => self.flags.push(format!("{option}={}", value()?)),
                _ => {
                    match (option.strip_prefix("--").and_then(is_own_option), option.strip_prefix("-Djava.class.path="))
                    {
                        (Some(true), _) => self.own.push(format!("{option}={}", value()?)),
                        (Some(false), _) => self.own.push(word.clone()),
                        (None, Some(class_path)) => self.class_path = Some(class_path.into()),
                        (None, None) => self.flags.push(word.clone()),
                    }
                }
            }
        }
        Ok(())
    }
}

//! `siphon java`, which takes the command line of `java`, so that a script or a slide written for that works as it is.

mod command_line;
mod program;

use super::arguments::{self, EXIT_STATUS};
use super::{Action, run, usage, warn};
use crate::host::{Host, Stream};
use crate::options::{Options, long_help, short_help};
use crate::vm::{Build, Failure, Jdk, Settings};
use command_line::{CommandLine, Question, Start};

pub const USAGE: &str = "\
Run a program, given the command line of java

Usage: siphon java [OPTIONS] CLASS [ARGUMENT]...
       siphon java [OPTIONS] -jar FILE.jar [ARGUMENT]...
       siphon java [OPTIONS] FILE.java [ARGUMENT]...

Options:
  -cp PATH  Folders, jars and folder/*, with : between them, or ; on Windows [default: CLASSPATH, or else .]
  @FILE     More options, from a file. JDK_JAVA_OPTIONS and JAVA_TOOL_OPTIONS are read too
  -version  Print the version
  -X        List all the flags
The long options of `siphon run`, such as --arch and --trace, work here too.

";

/// The release of OpenJDK whose library is packed.
fn java_version() -> &'static str {
    let pinned = include_str!("../../../environment.yml").lines().find_map(|line| line.split_once("openjdk="));
    pinned.map_or("25", |(_, version)| version.trim())
}

pub(super) fn start(words: Vec<String>, host: &mut dyn Host, jdk: &Jdk) -> Result<Action, Failure> {
    let mut line = CommandLine::read(words, host)?;
    if let (Start::Jar, Some(jar)) = (line.start, &line.name) {
        line.flags.extend(program::flags_of_manifest(host.files(), jar));
    }
    let mut options = arguments::own_options(&line.own)
        .map_err(|error| usage(error.to_string().trim_start_matches("error: ").trim_end()))?;
    options.java_flags = std::mem::take(&mut line.flags);
    options.arguments = std::mem::take(&mut line.arguments);
    options.respell_paths(host.files());
    let settings = run::settings(&options, host)?;

    if let Some((question, stream)) = line.question.or(line.shows_version.map(|stream| (Question::Version, stream))) {
        host.write(stream, answer(question, stream, &settings).as_bytes());
    }
    if line.question.is_some() {
        return Ok(Action::Exit(0));
    }
    if let Some(version) = line.source_version.as_deref().filter(|&version| version != "25") {
        warn(host, &format!("--source {version} is ignored: Siphon compiles every source as Java 25"));
    }
    let Some(name) = &line.name else {
        return Err(usage("name a class, a source file, or a jar after -jar; `siphon java --help` says more"));
    };
    let (project, main) = match program::find(&line, name, options.encoding.as_deref(), host)? {
        Ok(found) => found,
        Err(complaint) => {
            host.write(Stream::Err, format!("{complaint}\n").as_bytes());
            return Ok(Action::Exit(1));
        }
    };
    let policy = run::policy_source(&options, host.files())?;
    let build = Build::new(project, options.main.take().or(main), policy).by_javas_rules();
    Ok(match run::launch(build, options, settings, host, jdk)? {
        Action::Run(_) if line.is_dry_run => Action::Exit(0),
        action @ Action::Exit(1) => {
            host.write(Stream::Err, b"error: compilation failed\n");
            action
        }
        action => action,
    })
}

fn answer(question: Question, stream: Stream, settings: &Settings) -> String {
    let (java, siphon) = (java_version(), env!("CARGO_PKG_VERSION"));
    // The options with one dash keep their old wording, which scripts look for.
    let (word, quote) = if stream == Stream::Err { ("version ", "\"") } else { ("", "") };
    match question {
        Question::Help => format!("{USAGE}{}{EXIT_STATUS}\n", short_help()),
        Question::ExtraHelp => long_help(),
        Question::FullVersion if stream == Stream::Err => format!("openjdk full version \"{java}\"\n"),
        Question::FullVersion => format!("openjdk {java}\n"),
        Question::Version => {
            let mode = match Options::of(settings).unwrap_or_default() {
                Options { eager: true, .. } => "compiled",
                Options { compile: true, .. } => "mixed",
                _ => "interpreted",
            };
            format!(
                "openjdk {word}{quote}{java}{quote}\nOpenJDK Runtime Environment (build {java})\n\
                 Siphon (build {siphon}, {mode} mode, {})\n",
                settings.arch
            )
        }
    }
}

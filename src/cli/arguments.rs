//! The command line's grammar. Siphon's own options are clap's; `java`'s, which follow no one rule, are taken out first.

use std::sync::LazyLock;

use clap::error::ErrorKind;
use clap::{Args, FromArgMatches, Parser, Subcommand};

use crate::choice::Choice;
use crate::compare::quoted;
use crate::course::gradescope::Visibility;
use crate::host::FileSystem;
use crate::options::{long_help, short_help, takes_a_value};
use crate::vm::{Arch, Backend, Bug, Clock, DeoptRule, Policy, Project, Settings};

pub const EXIT_STATUS: &str = "\
Exit status: the program's own, or 1 compile error or uncaught exception, 2 wrong usage or unusable input,
69 outside the subset, 70 a VM rule was broken or Siphon failed, 124 a limit was reached.";

/// The built-in policies, and the file that may take their place.
static POLICIES: LazyLock<String> = LazyLock::new(|| format!("{}|FILE.java", Policy::NAMES));

/// A JVM made of glass: watch inlining, on-stack replacement and deoptimisation on PPC64 and SPARC stacks.
#[derive(Parser)]
#[command(name = "siphon", version, propagate_version = true, arg_required_else_help = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile and run a Java program
    #[command(args_override_self = true)]
    #[command(after_help = short_help() + "--help also lists the flags that stress and tune the VM.\n\n" + EXIT_STATUS)]
    #[command(after_long_help = long_help() + EXIT_STATUS)]
    Run(Run),
    /// Run a program, given the command line of java
    #[command(override_help = super::java::USAGE)]
    Java {
        #[arg(skip)]
        words: Vec<String>,
    },
    /// Run a program here and on your own java, and set what the two compilers did side by side
    #[command(
        args_override_self = true,
        after_help = "It takes the -X and -XX flags of `siphon run`, and passes them on."
    )]
    Compare(Compare),
    /// Grade submissions to an assignment
    Grade(Grade),
    /// Make the students' copy of an assignment: a zip without hidden checks or solution
    Handout {
        #[command(flatten)]
        export: Export,
        /// Write this student's own variant, not the copy that asks for an id
        #[arg(long, value_name = "ID")]
        student: Option<String>,
    },
    /// Make the autograder zip that Gradescope asks for
    Gradescope(Autograder),
    /// Start a course: a folder with a lesson and an assignment to change
    New(New),
    /// Test a course: each lesson's claims, and that each starter fails and each solution passes
    Check(Check),
    /// Serve the workbench on localhost
    Serve {
        /// 0 picks a free port
        #[arg(long, default_value_t = 8080, value_name = "N")]
        port: u16,
        /// Show this course in place of Siphon's own, and follow its edits
        #[arg(long, value_name = "FOLDER")]
        course: Option<String>,
    },
    /// Copy the workbench, as static files, into a folder
    Site {
        folder: String,
        /// Publish this course in place of Siphon's own, without hidden checks, hidden files or solutions
        #[arg(long, value_name = "FOLDER")]
        course: Option<String>,
    },
    /// Save booted VMs into the folder of the packs. This is a step of the build
    #[command(hide = true)]
    Snapshots { folder: String },
}

#[derive(Args)]
pub struct Run {
    /// .java, .class, .jar and .zip files, and folders
    #[arg(value_name = "INPUT", required_unless_present = "main")]
    pub inputs: Vec<String>,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGUMENT")]
    pub arguments: Vec<String>,
    /// The calling convention of the virtual stack
    #[arg(long, default_value = Settings::default().arch.name(), hide_possible_values = true, value_name = Arch::NAMES)]
    pub arch: Arch,
    /// The class to start, where several have a main method
    #[arg(long, value_name = "CLASS")]
    pub main: Option<String>,
    /// Libraries: jars and folders, with `:` between them, or `;` on Windows. Also -cp, as in java
    #[arg(long, aliases = ["cp", "classpath"], value_name = "PATH")]
    pub class_path: Option<String>,
    /// The encoding of sources, if it is not UTF-8
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// Whether hot code is emitted as WebAssembly
    #[arg(long, default_value = Settings::default().backend.name(), hide_possible_values = true, value_name = Backend::NAMES)]
    pub backend: Backend,
    /// Where the program's time comes from
    #[arg(long, default_value = Settings::default().clock.name(), hide_possible_values = true, value_name = Clock::NAMES)]
    pub clock: Clock,
    /// Switch threads often, also between field accesses, as this seed decides
    #[arg(long, value_name = "SEED", value_parser = clap::value_parser!(u32).range(1..))]
    pub schedule: Option<u32>,
    /// Stop the run at this cost
    #[arg(long, value_name = "N")]
    pub max_steps: Option<u64>,
    /// Keep this many events; 0 records none
    #[arg(long, value_name = "N", default_value_t = crate::events::DEFAULT_EVENT_LIMIT)]
    pub max_events: u32,
    /// Write the events as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub trace: Option<String>,
    /// Write where the steps went, as collapsed stacks for a flame graph
    #[arg(long, value_name = "FILE")]
    pub profile: Option<String>,
    /// Write the class files into this folder, for JITWatch or javap
    #[arg(long, value_name = "FOLDER")]
    pub keep_classes: Option<String>,
    /// Put a historic bug back
    #[arg(long, hide_possible_values = true, value_name = Bug::NAMES)]
    pub bug: Vec<Bug>,
    /// Where the locals of rebuilt SPARC frames go [default: 7009361]
    #[arg(long, hide_possible_values = true, value_name = DeoptRule::NAMES)]
    pub deopt_rule: Option<DeoptRule>,
    /// The inlining policy
    #[arg(long, default_value = Settings::default().policy.name(), value_name = POLICIES.as_str())]
    pub policy: String,
    #[arg(skip)]
    pub java_flags: Vec<String>,
    /// The `siphon java` command that has the same words.
    #[arg(skip)]
    pub as_java: String,
}

impl Command {
    /// Turns the paths that the user typed into those that the rest of Siphon works with.
    pub fn respell_paths(&mut self, files: &dyn FileSystem) {
        let paths: Vec<&mut String> = match self {
            Self::Run(run) => return run.respell_paths(files),
            Self::Compare(it) => {
                it.run.respell_paths(files);
                it.hotspot_log.iter_mut().collect()
            }
            Self::Grade(it) => {
                let named = it.submissions.iter_mut().chain([&mut it.assignment]);
                named.chain(&mut it.out).chain(&mut it.class).chain(&mut it.roster).collect()
            }
            Self::Handout { export: it, .. } | Self::Gradescope(Autograder { export: it, .. }) => {
                it.out.iter_mut().chain([&mut it.assignment]).collect()
            }
            Self::New(New { folder, .. }) | Self::Check(Check { folder, .. }) | Self::Snapshots { folder } => {
                vec![folder]
            }
            Self::Site { folder, course } => course.iter_mut().chain([folder]).collect(),
            Self::Serve { course, .. } => course.iter_mut().collect(),
            Self::Java { .. } => Vec::new(),
        };
        paths.into_iter().for_each(|path| *path = files.typed_path(path));
    }
}

impl Run {
    pub fn respell_paths(&mut self, files: &dyn FileSystem) {
        for path in self
            .inputs
            .iter_mut()
            .chain([&mut self.policy])
            .chain(&mut self.trace)
            .chain(&mut self.profile)
            .chain(&mut self.keep_classes)
        {
            *path = files.typed_path(path);
        }
        self.class_path = self.class_path.as_deref().map(|paths| files.typed_path_list(paths));
    }
}

#[derive(Args)]
pub struct New {
    pub folder: String,
    /// Copy this shipped lesson or assignment into the folder, to adapt it, and write nothing else
    #[arg(long, value_name = "NAME")]
    pub copy: Vec<String>,
}

#[derive(Args)]
pub struct Check {
    /// A course, or one of its lessons or assignments
    #[arg(default_value = ".")]
    pub folder: String,
    /// Also go through the lessons in this Chrome, Edge or Firefox, for the claims about what the page draws
    #[arg(long, value_name = "COMMAND")]
    pub browser: Option<String>,
}

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    pub run: Run,
    /// The java to compare with, or its JDK [default: the one on the PATH, or in JAVA_HOME]
    #[arg(long, value_name = "PATH")]
    pub java: Option<String>,
    /// Keep HotSpot's log, for the workbench or JITWatch
    #[arg(long, value_name = "FILE")]
    pub hotspot_log: Option<String>,
}

#[derive(Args, Clone)]
pub struct Grade {
    /// The assignment.toml, its folder, or a handout
    pub assignment: String,
    /// Folders, zips or single files, one for each student
    #[arg(value_name = "SUBMISSION", required_unless_present = "class")]
    pub submissions: Vec<String>,
    /// A folder of submissions, such as the unpacked download of Moodle, Canvas, Blackboard or Gradescope
    #[arg(long, value_name = "FOLDER")]
    pub class: Option<String>,
    /// The students' names, ids and emails
    #[arg(long, value_name = "FILE.csv")]
    pub roster: Option<String>,
    /// [default: text]
    #[arg(long)]
    pub format: Option<Output>,
    /// The workbench in which the links of an html report open
    #[arg(long, value_name = "URL", default_value = "http://localhost:8080/")]
    pub site: String,
    /// When Gradescope shows students the hidden checks
    #[arg(long, value_name = "WHEN", default_value = "hidden")]
    pub visibility: Visibility,
    /// Write here, not to standard output. Gradescope results of several submissions go into a folder
    #[arg(long, value_name = "PATH")]
    pub out: Option<String>,
    /// The encoding of the submissions' sources, if it is not UTF-8
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// How many submissions are graded at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=256))]
    pub jobs: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Output {
    /// A summary to read
    Text,
    /// A CSV file for a spreadsheet: students, points, costs, first failures and identical submissions
    Gradebook,
    /// One page, in which each failure links to its moment in the workbench
    Html,
    /// Gradescope's results.json
    Gradescope,
    /// JUnit XML, for CI
    Junit,
    /// Only paths and points, for a script
    Csv,
}

#[derive(Args)]
pub struct Autograder {
    #[command(flatten)]
    pub export: Export,
    /// When Gradescope shows students the hidden checks
    #[arg(long, value_name = "WHEN", default_value = "hidden")]
    pub visibility: Visibility,
}

#[derive(Args)]
pub struct Export {
    /// The assignment.toml, or its folder
    pub assignment: String,
    /// The zip to write [default: handout.zip or autograder.zip]
    #[arg(long, value_name = "PATH")]
    pub out: Option<String>,
}

/// Parses what follows the program's name.
pub fn parse(arguments: &[String]) -> Result<Command, clap::Error> {
    let (options, program_arguments) = arguments.split_at(arguments.iter().take_while(|it| *it != "--").count());
    if let Some(file) = options.first().filter(|first| Project::is_input_name(first)) {
        let message = format!("'{file}' is not a command; did you mean 'siphon run {file}'?\n");
        return Err(clap::Error::raw(ErrorKind::InvalidSubcommand, message));
    }
    let is_run = options.first().is_some_and(|command| command == "run" || command == "compare");
    // `-XX:+PrintFlagsFinal -version` is how one asks a JVM for its flags.
    let asks_for_flags =
        is_run && options.iter().any(|it| it.starts_with("-X")) && options.last().is_some_and(|it| it == "-version");
    if asks_for_flags || options.first().is_some_and(|command| command == "java") {
        return Ok(Command::Java { words: arguments[1..].to_vec() });
    }
    let (mut own, mut java_flags) = (vec!["siphon".to_owned()], Vec::new());
    let mut rest = options.iter();
    while let Some(argument) = rest.next() {
        let name = argument.trim_start_matches('-').split('=').next().unwrap_or_default();
        let may_be_flag = is_run && is_own_option(name).is_none() && name != "version";
        match argument.strip_prefix('-') {
            // A jar is known by its name.
            Some("jar") if is_run => {}
            _ if may_be_flag && takes_a_value(argument) => {
                java_flags.extend([argument].into_iter().chain(rest.next()).cloned())
            }
            _ if may_be_flag && Settings::is_flag(argument) => java_flags.push(argument.clone()),
            // `java` spells long options with one dash: -cp, -version.
            Some(name) if name.len() > 1 && name.starts_with(char::is_alphabetic) => own.push(format!("--{name}")),
            _ => own.push(argument.clone()),
        }
    }
    let as_java = arguments.iter().skip(1).fold("siphon java".to_owned(), |line, word| line + " " + &quoted(word));
    let is_javas =
        is_run && options.iter().any(|it| matches!(it.as_str(), "-cp" | "-classpath" | "--class-path" | "-jar"));
    let mut command = match Arguments::try_parse_from(own.iter().chain(program_arguments)) {
        Err(error) if is_javas && error.kind() == ErrorKind::UnknownArgument => {
            let said = error.to_string();
            let message = format!("{}\n{}\n", said.trim_start_matches("error: "), pointer_to(&as_java));
            return Err(clap::Error::raw(error.kind(), message));
        }
        parsed => parsed?.command,
    };
    if let Command::Run(run) | Command::Compare(Compare { run, .. }) = &mut command {
        (run.java_flags, run.as_java) = (java_flags, as_java);
    }
    Ok(command)
}

/// What is said to someone who seems to have given `siphon run` the command line of `java`.
pub fn pointer_to(as_java: &str) -> String {
    format!("`siphon run` takes a program's arguments after --. For java's own command line, use: {as_java}")
}

fn grammar_of_run() -> clap::Command {
    Run::augment_args(clap::Command::new("siphon java").no_binary_name(true).args_override_self(true))
}

/// If `siphon run` has a long option of this name, whether it takes a value.
pub fn is_own_option(name: &str) -> Option<bool> {
    static GRAMMAR: LazyLock<clap::Command> = LazyLock::new(grammar_of_run);
    let is_named =
        |it: &&clap::Arg| it.get_long() == Some(name) || it.get_all_aliases().is_some_and(|all| all.contains(&name));
    GRAMMAR.get_arguments().find(is_named).map(|option| option.get_action().takes_values())
}

/// Parses the long options of `siphon run` alone. They are followed by a stand-in for the inputs.
pub fn own_options(words: &[String]) -> Result<Run, clap::Error> {
    let matches = grammar_of_run().try_get_matches_from(words.iter().map(String::as_str).chain(["."]))?;
    Ok(Run { inputs: Vec::new(), ..Run::from_arg_matches(&matches)? })
}

//! The user's own `java`: finding it, learning what it is, and saying Siphon's flags in a way that it takes.

use rustc_hash::FxHashSet;

use super::usage;
use crate::host::path;
use crate::vm::{Failure, Program};

/// The release whose C2 the `hotspot` policy follows.
const FOLLOWED_RELEASE: u32 = 25;
/// A class file's major version, less this, is the first release that can load it.
const CLASS_VERSION_OFFSET: u32 = 44;
const CURE: &str = "Install a JDK 25, and put its java on the PATH or name it with --java";

/// What a launcher lends to `siphon compare`. It is no part of `Host`, because no program may start a process.
pub(super) trait Processes {
    /// Runs a program to its end, and returns all that it printed on either stream.
    fn ask(&mut self, program: &str, arguments: &[String]) -> Result<String, String>;
    /// Runs a program to its end on this input, printing where Siphon does, and returns its exit status.
    fn run(&mut self, program: &str, arguments: &[String], input: &[u8]) -> Result<i32, String>;
    /// What stands between the entries of a class path.
    fn path_separator(&self) -> &'static str;
    /// Makes a folder that nothing else uses.
    fn temporary_folder(&mut self) -> Result<String, String>;
}

pub(super) struct Java {
    pub program: String,
    /// Such as 25.
    release: u32,
    /// The names of its `-XX` flags.
    flags: FxHashSet<String>,
}

impl Java {
    /// The one that the user named, or else the newer of those on the `PATH` and in `JAVA_HOME`.
    pub fn find(named: Option<&str>, home: Option<String>, processes: &mut dyn Processes) -> Result<Self, Failure> {
        if let Some(program) = named {
            // A JDK's folder will do.
            let inside = path::join(program, "bin/java");
            return Self::examine(program, processes)
                .or_else(|failure| Self::examine(&inside, processes).or(Err(failure)));
        }
        let on_path = Self::examine("java", processes);
        if on_path.as_ref().is_ok_and(|java| java.release >= FOLLOWED_RELEASE) {
            return on_path;
        }
        let at_home = home.and_then(|home| Self::examine(&path::join(&home, "bin/java"), processes).ok());
        at_home.filter(|home| on_path.iter().all(|java| java.release < home.release)).map_or(on_path, Ok)
    }

    fn examine(program: &str, processes: &mut dyn Processes) -> Result<Self, Failure> {
        let question =
            ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions", "-XX:+PrintFlagsFinal", "-version"];
        let mut java = Self { program: program.into(), release: 0, flags: FxHashSet::default() };
        let reply = processes.ask(program, &question.map(Into::into)).map_err(|cause| java.unusable(&cause))?;
        // A line of the table is `intx MaxInlineSize = 35 {C2 product}`.
        let names = reply.lines().filter(|line| line.contains('=')).filter_map(|line| line.split_whitespace().nth(1));
        java.flags = names.map(Into::into).collect();
        match release_of(&reply) {
            Some(release) if ["LogCompilation", "DoEscapeAnalysis"].iter().all(|&flag| java.flags.contains(flag)) => {
                Ok(Self { release, ..java })
            }
            _ => {
                let said = reply.lines().find(|line| line.contains(" version \"")).or(reply.lines().next());
                let said = said.map(|line| format!(" (it says: {})", line.trim())).unwrap_or_default();
                Err(usage(format!("{program} is not a HotSpot with the C2 compiler{said}. {CURE}")))
            }
        }
    }

    pub fn unusable(&self, cause: &str) -> Failure {
        usage(format!("compare needs a java of your own, and {} cannot be started: {cause}. {CURE}", self.program))
    }

    /// Refuses a `java` that cannot load the program's main class.
    pub fn check_version(&self, program: &Program) -> Result<(), Failure> {
        let class = program.files.get(&format!("{}.class", program.main_class.replace('.', "/")));
        let major = class.and_then(|bytes| bytes.get(6..8)).map_or(0, |it| u32::from(it[0]) << 8 | u32::from(it[1]));
        let (needed, Self { program, release, .. }) = (major.saturating_sub(CLASS_VERSION_OFFSET), self);
        if *release >= needed {
            return Ok(());
        }
        Err(usage(format!(
            "{program} is Java {release}, which is too old for classes of Java {needed}. \
             {CURE}; or compare classes that your own javac has made"
        )))
    }

    /// The flags that make it do what these make Siphon do. What it cannot be told is added to `notes`.
    pub fn translate(&self, flags: &[String], notes: &mut Vec<String>) -> Vec<String> {
        if self.release != FOLLOWED_RELEASE {
            notes.push(format!(
                "This HotSpot is Java {}'s, and Siphon follows Java {FOLLOWED_RELEASE}'s.",
                self.release
            ));
        }
        let mut words = Vec::new();
        for flag in flags {
            let Some(rest) = flag.strip_prefix("-XX:") else {
                words.push(flag.clone());
                continue;
            };
            let rest = rest.trim_start_matches(['+', '-']);
            match rest.split_once('=').unwrap_or((rest, "")) {
                // These are for Siphon's own log.
                ("LogCompilation" | "LogFile", _) => {}
                // With tiers, HotSpot ignores this flag, and reaches C2 only through the profiling tier.
                ("CompileThreshold", calls) if !flags.iter().any(|it| it == "-XX:-TieredCompilation") => {
                    let profiled_from = calls.parse::<u32>().map_or(200, |calls| (calls / 25).clamp(1, 200));
                    let soon = (profiled_from < 200).then(|| {
                        let often = profiled_from.ilog2();
                        [
                            ("Tier3InvocationThreshold", profiled_from),
                            ("Tier0InvokeNotifyFreqLog", often),
                            ("Tier3InvokeNotifyFreqLog", often + 3),
                        ]
                    });
                    words.extend(soon.into_iter().flatten().map(|(name, value)| format!("-XX:{name}={value}")));
                    words.push(format!("-XX:Tier4InvocationThreshold={calls}"));
                }
                (name, _) if self.flags.contains(name) => words.push(flag.clone()),
                _ => notes.push(format!("Your java has no {flag}, so only Siphon ran with it.")),
            }
        }
        words
    }
}

/// 25 from `openjdk version "25.0.2"`, and 8 from `java version "1.8.0_402"`.
fn release_of(reply: &str) -> Option<u32> {
    let (_, version) = reply.split_once(" version \"")?;
    version.strip_prefix("1.").unwrap_or(version).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

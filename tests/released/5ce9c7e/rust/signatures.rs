//! Every public function and constant, and the traits that the types have. This only has to compile.

use serde::{Serialize, de::DeserializeOwned};
use siphon::course::*;
use siphon::events::*;
use siphon::host::*;
use siphon::vm::*;
use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Deref;
use std::path::PathBuf;

type Entries = BTreeMap<String, Vec<u8>>;
type Read<T> = Result<T, ProjectError>;

macro_rules! typed {
    ($($item:expr => $type:ty;)*) => {$(const _: $type = $item;)*};
}

typed! {
    Jdk::new => fn() -> Jdk;
    Project::MAX_FILES => usize;
    Project::MAX_BYTES => u64;
    Project::new => fn(Option<&str>) -> Read<Project>;
    |files, encoding| Project::from_files(files, encoding) => fn(Entries, Option<&str>) -> Read<Project>;
    Project::add => fn(&mut Project, &str, Vec<u8>) -> Read<()>;
    Project::read => fn(&mut Project, &mut dyn FileSystem, &[String]) -> Read<()>;
    Project::read_alone => fn(&mut Project, &mut dyn FileSystem, &str) -> Read<()>;
    Project::read_class_path => fn(&mut Project, &mut dyn FileSystem, &str) -> Read<()>;
    Project::program => fn(&Project, Files, Option<&str>) -> Read<Program>;
    Source::decode => fn(&str, &[u8], Option<&str>) -> Read<Source>;
    Source::file_name => fn(&Source) -> String;
    Javac::new => fn(&Jdk) -> Javac;
    Javac::start => fn(&mut Javac, &[Source], &Files);
    Javac::run => fn(&mut Javac, &mut dyn Host, u64) -> JavacStatus;
    Compiled::succeeded => fn(&Compiled) -> bool;
    Build::new => fn(Project, Option<String>, Option<Source>) -> Build;
    Build::run => fn(&mut Build, &mut Javac, &mut dyn Host, u64) -> Result<Built, Pause>;
    Build::finish => fn(Build, &mut Javac, &mut dyn Host) -> Built;
    Built::javac_text => fn(&Built) -> String;
    Launch::vm => fn(&Launch, &Jdk, Settings) -> Result<Vm, SettingsError>;
    Settings::is_flag => fn(&str) -> bool;
    Settings::apply_flag => fn(&mut Settings, &str) -> Result<(), SettingsError>;
    Settings::check => fn(&Settings) -> Result<(), SettingsError>;
    Vm::new => fn(&Jdk, Settings, Program) -> Result<Vm, SettingsError>;
    Vm::run => fn(&mut Vm, &mut dyn Host, u64) -> Status;
    Vm::settings => fn(&Vm) -> &Settings;
    Vm::events => fn(&Vm) -> &EventLog;
    Vm::cost => fn(&Vm) -> u64;
    Vm::notice => fn(&Vm) -> Option<String>;
    Vm::set_policy => fn(&mut Vm, Program);
    Vm::policy_error => fn(&Vm) -> Option<&str>;
    Sandboxed::new => fn(Vm, &Files, &[u8]) -> Result<Sandboxed, Failure>;
    Sandboxed::run => fn(&mut Sandboxed, &mut dyn Host, u64) -> Result<Result<i32, Failure>, Pause>;
    FailureKind::exit_status => fn(FailureKind) -> i32;
    Blob::slice => fn(&Blob, std::ops::Range<usize>) -> Option<Blob>;
    |files| files => fn(Files) -> BTreeMap<String, Blob>;

    TRACE_VERSION => u32;
    DEFAULT_EVENT_LIMIT => u32;
    EventLog::with_limit => fn(u32) -> EventLog;
    EventLog::is_recording => fn(&EventLog) -> bool;
    EventLog::is_truncated => fn(&EventLog) -> bool;
    |log, step, body| log.record(step, || body) => fn(&mut EventLog, u64, EventBody);
    EventLog::len => fn(&EventLog) -> usize;
    EventLog::is_empty => fn(&EventLog) -> bool;
    EventLog::get => fn(&EventLog, usize) -> Option<&Event>;
    |log| (log.iter().len(), log.iter().next_back()) => fn(&EventLog) -> (usize, Option<&Event>);
    |log| (log.since(1).len(), log.since(1).next_back()) => fn(&EventLog) -> (usize, Option<&Event>);
    |log, arch| log_compilation(log.iter(), arch) => fn(&EventLog, Arch) -> String;
    TrapReason::name => fn(TrapReason) -> &'static str;
    TrapAction::name => fn(TrapAction) -> &'static str;

    MemoryHost::new => fn() -> MemoryHost;
    |host, name, bytes| host.add_pack(name, bytes) => fn(&mut MemoryHost, &str, Vec<u8>);
    MemoryHost::with_same_packs => fn(&MemoryHost) -> MemoryHost;
    |host, text| host.push_input(text) => fn(&mut MemoryHost, &str);
    MemoryHost::close_input => fn(&mut MemoryHost);
    MemoryHost::take_output => fn(&mut MemoryHost) -> Vec<Output>;
    MemoryHost::text => fn(&MemoryHost, Stream) -> String;
    MemoryHost::bytes_written => fn(&MemoryHost) -> u64;
    MemoryHost::checkpoint => fn(&MemoryHost) -> MemoryHost;
    MemoryHost::rewind => fn(&mut MemoryHost, &MemoryHost);
    MemoryFiles::WORKING_DIRECTORY => &str;
    MemoryFiles::DEFAULT_CAPACITY => u64;
    MemoryFiles::with_capacity => fn(u64) -> MemoryFiles;
    |files| files.iter().next() => fn(&MemoryFiles) -> Option<(&str, &[u8])>;
    NativeHost::new => fn() -> NativeHost;
    NativeHost::packs_directory => fn() -> PathBuf;
    OpenOptions::READ => OpenOptions;
    OpenOptions::REPLACE => OpenOptions;
    FileError::errno => fn(FileError) -> i32;
    FileError::from_errno => fn(i32) -> Option<FileError>;
    MemoryFiles::read => fn(&mut MemoryFiles, &str) -> FileResult<Vec<u8>>;
    MemoryFiles::write => fn(&mut MemoryFiles, &str, &[u8]) -> FileResult<()>;
    MemoryFiles::create_directories => fn(&mut MemoryFiles, &str) -> FileResult<()>;
    MemoryFiles::read_link => fn(&mut MemoryFiles, &str) -> FileResult<String>;
    MemoryFiles::create_link => fn(&mut MemoryFiles, &str, &str, bool) -> FileResult<()>;
    MemoryHost::mark_events => fn(&mut MemoryHost, usize);
    MemoryHost::input_is_typed => fn(&mut MemoryHost) -> bool;
    MemoryHost::now => fn(&mut MemoryHost) -> std::time::Duration;
    MemoryHost::sleep => fn(&mut MemoryHost, std::time::Duration);
    MemoryHost::instantiate => fn(&mut MemoryHost, &[u8]) -> Result<(), String>;

    Assignment::read => fn(&mut dyn FileSystem, &str) -> Read<Assignment>;
    Assignment::open => fn(&str, &[u8]) -> Read<Assignment>;
    Assignment::new => fn(&str, &[u8], Entries) -> Read<Assignment>;
    Assignment::check_names => fn(&Assignment) -> Vec<String>;
    Assignment::handout => fn(&Assignment) -> Vec<u8>;
    read_submission => fn(&mut dyn FileSystem, &str) -> Read<Entries>;
    |files| submission_zip(files) => fn(Entries) -> Vec<u8>;
    |assignment, files| Grading::new(assignment, files) => fn(&Assignment, Entries) -> Grading;
    Grading::run => fn(&mut Grading, &Jdk, &mut Javac, &mut dyn Host, u64) -> Result<Report, Pause>;
    Grader::new => fn(&Jdk) -> Grader;
    Grader::grade => fn(&mut Grader, &Assignment, Entries, &mut dyn Host) -> Report;
    Report::ungraded => fn(&Assignment, &Failure) -> Report;
    Verdict::words => fn(Verdict) -> &'static str;
    |format, assignment, results| format.render(assignment, results)
        => fn(Format, &Assignment, &[(&str, &Report)]) -> String;
}

macro_rules! implemented {
    ($([$($bound:tt)*] for $($type:ty),*;)*) => {$(
        const _: () = {
            const fn has<T: $($bound)*>() {}
            $(has::<$type>();)*
        };
    )*};
}

implemented! {
    [Clone + Send] for Jdk, Javac, Vm, Sandboxed, MemoryHost, Build;
    [Sync] for Jdk, Program, Settings, Event, Assignment, Report;
    [Default] for Jdk, Project, Program, Compiled, Settings, Logs, Grader, Scenario, MemoryHost, MemoryFiles, NativeHost,
        OpenOptions, EventLog, CompileEvent, InlineEvent, Binding;
    [Clone + Debug] for Project, Program, Compiled, JavacStatus, Build, Built, BuildError, Launch, Assignment, MemoryHost,
        MemoryFiles, Metadata, OpenOptions, Pack, EventLog;
    [Clone + Debug + Eq] for Source, Diagnostic, Status, Pause, Failure, ProjectError, SettingsError, Logs, Blob, Input,
        Output, LoaderEvent, ClassLoadEvent, CollectionEvent, WarningEvent, Site;
    [Copy + Debug + Eq] for Severity, FailureKind, Stream, FileError, FileKind, Format, WordRole, FrameTier, Rule;
    [Copy + Debug + Ord + Serialize + DeserializeOwned] for Verdict, FileHandle;
    [Copy + Debug + Ord + Display + Serialize + DeserializeOwned] for Arch, Mode, Backend, Clock, Bug, DeoptRule, Policy;
    [Copy + Debug + Eq + Hash + Display + Serialize + DeserializeOwned] for TrapReason, TrapAction;
    [Clone + Debug + PartialEq + Serialize + DeserializeOwned] for Settings, Logs, Scenario, Moment, CheckResult, Report,
        CompileEvent, InlineEvent, PassListing;
    [Clone + Debug + PartialEq + Serialize] for Event, EventBody, OsrEvent, DeoptEvent, InvalidateEvent, NotCompiledEvent,
        HandleCallEvent, ViolationEvent, StackPicture, Diagnostic, Status, Failure;
    [Display] for CompileEvent, InlineEvent, DeoptEvent, InvalidateEvent, NotCompiledEvent, HandleCallEvent, Activation,
        StackPicture;
    [Error + Send + Sync] for Failure, ProjectError, SettingsError, FileError;
    [Into<Failure> + Into<BuildError>] for Failure, ProjectError, SettingsError;
    [From<FailureKind>] for Verdict;
    [From<std::io::Error>] for FileError;
    [From<Vec<u8>> + for<'a> From<&'a [u8]> + AsRef<[u8]> + Deref<Target = [u8]>] for Blob;
    [Host] for MemoryHost, NativeHost;
    [FileSystem] for MemoryFiles, NativeHost;
}

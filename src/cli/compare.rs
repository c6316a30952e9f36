//! `siphon compare`: runs a program on Siphon and then on the user's own `java`, and sets what they did side by side.

use std::time::Duration;

use super::arguments::Compare;
use super::own_java::{Java, Processes};
use super::run::{self, Progress, Running};
use super::{Action, complain, keep_classes, unwritable, usage};
use crate::compare::{self, Commands};
use crate::host::{FileKind, FileSystem, Host, Input, Pack, Stream, path};
use crate::vm::class_path::Parts;
use crate::vm::{Failure, Jdk};

/// Runs the command, and returns its exit status: the program's on Siphon, if both VMs could be compared.
pub(super) fn run(options: Compare, host: &mut dyn Host, processes: &mut dyn Processes) -> i32 {
    compare(options, host, processes).unwrap_or_else(|failure| complain(host, &failure))
}

fn compare(options: Compare, host: &mut dyn Host, processes: &mut dyn Processes) -> Result<i32, Failure> {
    let Compare { run, java, hotspot_log } = options;
    if run.max_events == 0 {
        return Err(usage("--max-events 0 records nothing to compare"));
    }
    let java = Java::find(java.as_deref(), host.variable("JAVA_HOME"), processes)?;
    if let Some(name) = &hotspot_log {
        super::logs::reserve(name, host.files())?;
    }
    let flags = run.java_flags.clone();
    let mut running = match run::start(run, host, &Jdk::new())? {
        Action::Run(running) => running,
        Action::Exit(status) => return Ok(status),
        _ => unreachable!("starting a run gives a run, or its end"),
    };
    java.check_version(running.vm.program())?;

    say(host, "== Siphon");
    let (status, input) = run_on_siphon(&mut running, host);
    if !running.vm.has_exited() {
        // Nothing would stop the program on HotSpot, where there is no limit on steps.
        host.write(Stream::Err, b"siphon: the program did not reach its end on Siphon, so HotSpot was not tried\n");
        return Ok(status);
    }

    let folder =
        processes.temporary_folder().map_err(|cause| usage(format!("no temporary folder can be made: {cause}")))?;
    let trial = Trial { java: &java, running: &running, flags: &flags, folder: &folder };
    let outcome = trial.run(&input, host, processes);
    let folder = host.files().typed_path(&folder);
    remove_all(host.files(), &folder);
    let (their_status, log, notes) = outcome?;
    if let Some(name) = &hotspot_log {
        host.files().write(name, &log).map_err(unwritable(name))?;
    }

    let mut comparison =
        compare::compare(running.vm.events().iter(), &log).map_err(|error| usage(error.to_string()))?;
    comparison.notes.extend(notes);
    if their_status != status {
        comparison
            .notes
            .push(format!("The program ended with {status} on Siphon, but with {their_status} on HotSpot."));
    }
    host.write(Stream::Out, format!("\n{comparison}").as_bytes());
    Ok(status)
}

fn say(host: &mut dyn Host, line: &str) {
    host.write(Stream::Out, format!("{line}\n").as_bytes());
}

/// Returns the exit status, and the input that the program read.
fn run_on_siphon(running: &mut Running, host: &mut dyn Host) -> (i32, Vec<u8>) {
    let mut listener = KeepingInput { host, input: Vec::new() };
    loop {
        match running.advance(&mut listener) {
            Progress::Exit(status) => return (status, listener.input),
            Progress::Busy => {}
            Progress::Waiting => listener.sleep(Duration::from_millis(2)),
        }
    }
}

/// The run on HotSpot.
struct Trial<'a> {
    java: &'a Java,
    running: &'a Running,
    flags: &'a [String],
    /// In this system's own spelling.
    folder: &'a str,
}

impl Trial<'_> {
    /// Returns the exit status, the log, and what HotSpot could not be told.
    fn run(
        &self,
        input: &[u8],
        host: &mut dyn Host,
        processes: &mut dyn Processes,
    ) -> Result<(i32, Vec<u8>, Vec<String>), Failure> {
        let (vm, program) = (&self.running.vm, self.running.vm.program());
        let (classes, log) = (path::join(self.folder, "classes"), path::join(self.folder, "hotspot.xml"));
        let [own_classes, own_log] = [&classes, &log].map(|path| host.files().typed_path(path));
        let (parts, own_folder) = (Parts::of(&program.files), host.files().typed_path(self.folder));
        keep_classes::write(&own_classes, parts.own.iter().copied(), host.files())?;
        keep_classes::write(&own_folder, parts.copies(), host.files())?;

        let Commands { ordering, forbidding, mut notes } = Commands::of(&program.files, vm.settings().assertions);
        let flags = self.java.translate(self.flags, &mut notes);
        let mut words: Vec<String> = compare::LOGGING_FLAGS.map(Into::into).into();
        words.extend([ordering, flags, forbidding].concat());
        let typed: Vec<_> = [&self.java.program].into_iter().chain(&words).map(|word| compare::quoted(word)).collect();
        say(host, &format!("== HotSpot: {}", typed.join(" ")));

        let entries: Vec<_> = parts.entries_below(&own_folder).map(|entry| host.files().spelt_path(&entry)).collect();
        let class_path = [vec![classes], entries].concat().join(processes.path_separator());
        words.extend([format!("-XX:LogFile={log}"), "-cp".into(), class_path, program.main_class.clone()]);
        words.extend(program.arguments.iter().cloned());
        let status = processes.run(&self.java.program, &words, input).map_err(|cause| self.java.unusable(&cause))?;

        let no_log = |_| usage(format!("{} ended with {status}, and wrote no log", self.java.program));
        let size = host.files().metadata(&own_log, true).map_err(no_log)?.size;
        compare::check_log_size(size).map_err(|error| usage(error.to_string()))?;
        Ok((status, host.files().read(&own_log).map_err(no_log)?, notes))
    }
}

/// A folder that is left behind is only clutter, so a failure here is not worth a message.
fn remove_all(files: &mut dyn FileSystem, folder: &str) {
    for name in files.list(folder).unwrap_or_default() {
        let entry = path::join(folder, &name);
        if files.metadata(&entry, false).is_ok_and(|it| it.kind == FileKind::Directory) {
            remove_all(files, &entry);
        } else {
            let _ = files.remove_file(&entry);
        }
    }
    let _ = files.remove_directory(folder);
}

/// A host that keeps what the program reads, so that HotSpot can be given the same.
struct KeepingInput<'a> {
    host: &'a mut dyn Host,
    input: Vec<u8>,
}

impl Host for KeepingInput<'_> {
    fn read_input(&mut self) -> Input {
        let piece = self.host.read_input();
        if let Input::Bytes(bytes) = &piece {
            self.input.extend(bytes);
        }
        piece
    }

    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        self.host.write(stream, bytes);
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        self.host.files()
    }

    fn input_is_typed(&mut self) -> bool {
        self.host.input_is_typed()
    }

    fn sleep(&mut self, duration: Duration) {
        self.host.sleep(duration);
    }

    fn pack(&mut self, name: &str) -> Pack {
        self.host.pack(name)
    }
}

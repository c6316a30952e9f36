//! What `siphon run` makes of the events: HotSpot's logs among the program's output, the trace, and LogCompilation.

use std::io::{BufWriter, Write};
use std::time::Duration;

use super::arguments::Run;
use super::log_text::{Lines, LogText};
use super::{unwritable, warn};
use crate::events::{self, Event, EventBody, EventLog, Rule};
use crate::host::{FileHandle, FileSystem, Host, Input, OpenOptions, Pack, Stream, path};
use crate::options::{LogOutput, Options};
use crate::vm::{Failure, Logs, Settings, Vm};

/// A host that sets each log line where it belongs in the program's output.
///
/// Events can be read only between slices of a run. So output that follows an event not yet seen waits for the end of
/// the slice, and the slice ends before the program waits for input.
pub struct Interleaved<'a> {
    pub host: &'a mut dyn Host,
    pub printer: &'a mut Printer,
}

/// What an [`Interleaved`] keeps from one slice of a run to the next.
pub struct Printer {
    text: LogText,
    has_opened: bool,
    seen: usize,
    recorded: usize,
    /// Output, each piece with the number of events that came before it.
    waiting: Vec<(usize, Stream, Vec<u8>)>,
    has_asked_for_input: bool,
}

impl Printer {
    pub fn new(vm: &Vm) -> Self {
        let text = LogText::new(vm);
        Self { text, has_opened: false, seen: 0, recorded: 0, waiting: Vec::new(), has_asked_for_input: false }
    }

    pub fn flush(&mut self, host: &mut dyn Host, vm: &Vm) {
        if !std::mem::replace(&mut self.has_opened, true) {
            print(host, self.text.opening(vm));
        }
        let events = vm.events();
        for (recorded, stream, bytes) in std::mem::take(&mut self.waiting) {
            self.print_until(host, events, recorded);
            host.write(stream, &bytes);
        }
        self.print_until(host, events, events.len());
    }

    fn print_until(&mut self, host: &mut dyn Host, events: &EventLog, end: usize) {
        for event in events.since(self.seen).take(end.saturating_sub(self.seen)) {
            if let Some(text) = self.warning(event) {
                warn(host, &text);
            }
            print(host, self.text.of(event));
        }
        self.seen = self.seen.max(end);
    }

    fn warning(&self, event: &Event) -> Option<String> {
        match &event.body {
            EventBody::Warning(warning) => Some(format!("{}: {}", warning.subject, warning.message)),
            // The other rules end the run, and the failure says why.
            EventBody::Violation(violation) if violation.rule == Rule::Uninterruptible => {
                Some(violation.message.clone())
            }
            EventBody::Truncated { limit } if self.text.is_wanted() => {
                Some(format!("the logs stop here, at {limit} events; --max-events raises the limit"))
            }
            _ => None,
        }
    }
}

/// Those for files are left to [`Records`].
fn print(host: &mut dyn Host, lines: Lines) {
    for (output, line) in lines {
        match output {
            LogOutput::Out => host.write(Stream::Out, (line + "\n").as_bytes()),
            LogOutput::Err => host.write(Stream::Err, (line + "\n").as_bytes()),
            LogOutput::File(_) => {}
        }
    }
}

pub(super) fn log_lines(logs: &Logs, event: &Event) -> Vec<String> {
    let stamped = |text: &dyn std::fmt::Display| format!("{:>7} {text}", event.step / 1_000_000);
    let layouts = |stages: &[events::FrameStage]| -> Vec<String> {
        let shown = stages.iter().filter(|_| logs.print_frame_layout);
        shown.map(|stage| format!("{}\n{}", stage.caption, stage.picture)).collect()
    };
    match &event.body {
        EventBody::Compile(compile) if logs.print_compilation || logs.print_inlining || logs.print_ideal => {
            [stamped(compile)].into_iter().chain(compile.ir.iter().cloned()).collect()
        }
        EventBody::Inline(inline) if logs.print_inlining => vec![inline.to_string()],
        EventBody::Invalidate(invalidation) if logs.print_compilation => vec![stamped(invalidation)],
        EventBody::NotCompiled(refusal) if logs.print_compilation => vec![stamped(refusal)],
        EventBody::Osr(osr) => layouts(&osr.stages),
        EventBody::Deopt(deopt) => {
            let trace = if logs.trace_deoptimization { deopt.trace_lines(event.thread_id) } else { Vec::new() };
            let frames = logs.print_frame_layout.then(|| deopt.to_string());
            trace.into_iter().chain(frames).chain(layouts(&deopt.stages)).collect()
        }
        EventBody::HandleCall(call) if logs.trace_method_handles => vec![call.to_string()],
        _ => Vec::new(),
    }
}

impl Host for Interleaved<'_> {
    fn mark_events(&mut self, recorded: usize) {
        self.printer.recorded = recorded;
    }

    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        let Printer { text, seen, recorded, waiting, .. } = self.printer;
        if recorded > seen && text.is_wanted() {
            waiting.push((*recorded, stream, bytes.to_vec()));
        } else {
            self.host.write(stream, bytes);
        }
    }

    fn read_input(&mut self) -> Input {
        // Before the first read, the launcher gets the chance to make it one that does not block.
        let is_ready = std::mem::replace(&mut self.printer.has_asked_for_input, true);
        if is_ready && self.printer.waiting.is_empty() { self.host.read_input() } else { Input::Pending }
    }

    fn input_is_typed(&mut self) -> bool {
        self.host.input_is_typed()
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        self.host.files()
    }

    fn pack(&mut self, name: &str) -> Pack {
        self.host.pack(name)
    }

    fn sleep(&mut self, duration: Duration) {
        self.host.sleep(duration);
    }

    /// The launcher can hear a signal only between two slices.
    fn longest_sleep(&self) -> Duration {
        Duration::from_millis(50)
    }
}

/// The files that are written when a run ends.
pub struct Records {
    trace: Option<String>,
    profile: Option<String>,
    compilation_log: Option<String>,
    /// The files of `-Xlog`.
    unified: Vec<String>,
}

impl Records {
    /// Makes the files at once, so that a path which cannot be written is refused before the run.
    pub fn new(options: &Run, settings: &Settings, files: &mut dyn FileSystem) -> Result<Self, Failure> {
        let (trace, profile, logs) = (options.trace.clone(), options.profile.clone(), &settings.logs);
        let compilation_log = logs.log_compilation.then(|| logs.log_file.clone().unwrap_or("hotspot.log".into()));
        let outputs = Options::of(settings)?.unified_logs.into_iter().map(|log| log.output);
        let unified: Vec<_> =
            outputs.filter_map(|it| if let LogOutput::File(name) = it { Some(name) } else { None }).collect();
        for name in trace.iter().chain(&profile).chain(&compilation_log).chain(&unified) {
            reserve(name, files)?;
        }
        Ok(Self { trace, profile, compilation_log, unified })
    }

    pub fn write(&self, vm: &Vm, files: &mut dyn FileSystem) -> Result<(), Failure> {
        if let Some(name) = &self.trace {
            stream_to(name, files, &|out| write_trace(vm, out))?;
        }
        if let Some(name) = &self.profile {
            stream_to(name, files, &|out| crate::vm::write_collapsed(&vm.profile(), out))?;
        }
        if let Some(name) = &self.compilation_log {
            let log = events::log_compilation(vm.events().iter(), vm.settings().arch);
            files.write(name, log.as_bytes()).map_err(unwritable(name))?;
        }
        for name in &self.unified {
            let (mut text, file) = (LogText::new(vm), LogOutput::File(name.clone()));
            let lines = text.opening(vm).into_iter().chain(vm.events().iter().flat_map(|event| text.of(event)));
            let log: String = lines.filter(|(output, _)| *output == file).map(|(_, line)| line + "\n").collect();
            files.write(name, log.as_bytes()).map_err(unwritable(name))?;
        }
        Ok(())
    }
}

/// Makes an empty file for a log.
pub(super) fn reserve(name: &str, files: &mut dyn FileSystem) -> Result<(), Failure> {
    // `--trace Main.java Helper.java`, with the trace's name forgotten, must not cost anyone their source.
    if crate::vm::Project::is_input_name(name) {
        let file = path::file_name(name);
        return Err(super::usage(format!("{file} would be overwritten by a log; name a file such as run.jsonl")));
    }
    files.write(&files.typed_path(name), &[]).map_err(unwritable(name))
}

/// For a file that may be too large to make in memory first.
fn stream_to(
    name: &str,
    files: &mut dyn FileSystem,
    write: &dyn Fn(&mut dyn Write) -> std::io::Result<()>,
) -> Result<(), Failure> {
    let file = files.open(name, OpenOptions::REPLACE).map_err(unwritable(name))?;
    let result = write(&mut BufWriter::with_capacity(1 << 16, FileWriter { files, file, position: 0 }));
    files.close(file);
    result.map_err(|error| super::usage(format!("{name} cannot be written: {error}")))
}

fn write_trace(vm: &Vm, mut out: &mut dyn Write) -> std::io::Result<()> {
    writeln!(out, "{}", vm.trace_header())?;
    for event in vm.events().iter() {
        serde_json::to_writer(&mut out, event)?;
        writeln!(out)?;
    }
    out.flush()
}

struct FileWriter<'a> {
    files: &'a mut dyn FileSystem,
    file: FileHandle,
    position: u64,
}

impl Write for FileWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.files.write_at(self.file, self.position, bytes).map_err(std::io::Error::other)?;
        self.position += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

//! The lines of all the logs that a run's flags ask for. The command line and the workbench both print them.

use super::logs::log_lines;
use crate::events::{ClassLoadEvent, CollectionEvent, Event, EventBody};
use crate::options::{CommandAction, Decorator, LogOutput, Options, UnifiedLog};
use crate::vm::{Logs, Vm};

pub type Lines = Vec<(LogOutput, String)>;

/// A reader of one run's events, which it must be given in order.
pub struct LogText {
    options: Options,
    logs: Logs,
    /// The logs of the compilation that was seen last: a `CompileCommand` can ask for more of one method.
    of_compilation: Logs,
    heap: u64,
    collections: u32,
}

impl LogText {
    pub fn new(vm: &Vm) -> Self {
        let (logs, heap) = (vm.settings().logs.clone(), vm.settings().max_heap);
        Self { options: vm.options().clone(), of_compilation: logs.clone(), logs, heap, collections: 0 }
    }

    /// Whether anything may be printed.
    pub fn is_wanted(&self) -> bool {
        let options = &self.options;
        self.logs != Logs::default() || !options.unified_logs.is_empty() || options.has_printing_commands()
    }

    /// What comes before the first event. Like those of HotSpot's archive, the classes of the boot are there already.
    pub fn opening(&self, vm: &Vm) -> Lines {
        let mut lines = Vec::new();
        for log in &self.options.unified_logs {
            if log.collections {
                lines.push(decorated(log, None, "gc", "Using Serial"));
            }
            if log.class_loads {
                let loaded =
                    |class| decorated(log, None, "class,load", &format!("{class} source: shared objects file"));
                lines.extend(vm.classes_of_the_boot().into_iter().map(loaded));
            }
        }
        lines
    }

    pub fn of(&mut self, event: &Event) -> Lines {
        let logs = match &event.body {
            EventBody::Collection(collection) => {
                self.collections += 1;
                return self.unified(event, |log| log.collections, "gc", || self.describe(collection));
            }
            EventBody::ClassLoad(ClassLoadEvent { class, source, .. }) => {
                return self.unified(
                    event,
                    |log| log.class_loads,
                    "class,load",
                    || format!("{class} source: {source}"),
                );
            }
            EventBody::Compile(compile) => {
                self.of_compilation = self.logs_about(&compile.method, &compile.descriptor);
                &self.of_compilation
            }
            EventBody::Inline(_) => &self.of_compilation,
            EventBody::Invalidate(invalidation) => &self.logs_about(&invalidation.method, &invalidation.descriptor),
            _ => &self.logs,
        };
        log_lines(logs, event).into_iter().map(|line| (LogOutput::Out, line)).collect()
    }

    fn logs_about(&self, method: &str, descriptor: &str) -> Logs {
        let (class, name) = method.split_once("::").unwrap_or_default();
        let is_asked = |action| self.options.commands(action, &class.replace('.', "/"), name, descriptor);
        let mut logs = self.logs.clone();
        logs.print_compilation |= is_asked(CommandAction::PrintCompilation);
        logs.print_inlining |= is_asked(CommandAction::PrintInlining);
        logs.print_ideal |= is_asked(CommandAction::Print);
        logs
    }

    fn unified(&self, event: &Event, wants: fn(&UnifiedLog) -> bool, tags: &str, text: impl Fn() -> String) -> Lines {
        let logs = self.options.unified_logs.iter().filter(|log| wants(log));
        logs.map(|log| decorated(log, Some(event), tags, &text())).collect()
    }

    /// HotSpot's line ends with the length of the pause, which the virtual clock does not measure.
    fn describe(&self, collection: &CollectionEvent) -> String {
        let kind = if collection.major { "Full" } else { "Young" };
        let cause = if collection.requested { "System.gc()" } else { "Allocation Failure" };
        let [before, after, heap] = [collection.bytes_before, collection.bytes_after, self.heap].map(|it| it >> 20);
        format!("GC({}) Pause {kind} ({cause}) {before}M->{after}M({heap}M)", self.collections - 1)
    }
}

/// A step counts as a nanosecond.
fn decorated(log: &UnifiedLog, event: Option<&Event>, tags: &str, text: &str) -> (LogOutput, String) {
    let (step, thread) = event.map_or((0, 0), |event| (event.step, event.thread_id));
    let spell = |decorator: &Decorator| match decorator {
        Decorator::Uptime => format!("[{:.3}s]", step as f64 / 1e9),
        Decorator::UptimeMillis => format!("[{}ms]", step / 1_000_000),
        Decorator::UptimeNanos => format!("[{step}ns]"),
        Decorator::Thread => format!("[{thread}]"),
        Decorator::Level => "[info]".into(),
        Decorator::Tags => format!("[{tags}]"),
    };
    let start: String = log.decorators.iter().map(spell).collect();
    (log.output.clone(), if start.is_empty() { text.into() } else { format!("{start} {text}") })
}

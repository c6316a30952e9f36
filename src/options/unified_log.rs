//! `-Xlog:what:output:decorators`, HotSpot's unified logging. Of its many logs, Siphon has `gc` and `class+load`.

use super::Options;
use serde::{Deserialize, Serialize};

/// Where a log's lines go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LogOutput {
    Out,
    Err,
    File(String),
}

/// What is written in brackets before each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Decorator {
    Uptime,
    UptimeMillis,
    UptimeNanos,
    Thread,
    Level,
    Tags,
}

/// What one output is given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnifiedLog {
    pub output: LogOutput,
    pub collections: bool,
    pub class_loads: bool,
    pub decorators: Vec<Decorator>,
}

fn decorator(name: &str) -> Option<Decorator> {
    Some(match name {
        "uptime" | "u" => Decorator::Uptime,
        "uptimemillis" | "um" => Decorator::UptimeMillis,
        "uptimenanos" | "un" => Decorator::UptimeNanos,
        "tid" | "ti" => Decorator::Thread,
        "level" | "l" => Decorator::Level,
        "tags" | "tg" => Decorator::Tags,
        _ => return None,
    })
}

/// Whether a selection, such as `class+load` or `class*`, takes in the log that has these tags.
fn selects(selection: &str, tags: &[&str]) -> bool {
    let named: Vec<&str> = selection.trim_end_matches('*').split('+').collect();
    let is_whole = selection.ends_with('*') || named.len() == tags.len();
    named == ["all"] || (is_whole && named.iter().all(|tag| tags.contains(tag)))
}

/// The parts between colons. A colon in quotes, or after a Windows drive, is part of a file's name.
fn parts(text: &str) -> Vec<String> {
    let (mut parts, mut is_quoted) = (vec![String::new()], false);
    for (at, c) in text.char_indices() {
        let last = parts.len() - 1;
        let is_letter = parts[last].trim_start_matches("file=").len() == 1;
        let is_drive = is_letter && text[at..].strip_prefix(':').is_some_and(|path| path.starts_with(['\\', '/']));
        match c {
            '"' => is_quoted = !is_quoted,
            ':' if !is_quoted && !is_drive => parts.push(String::new()),
            _ => parts[last].push(c),
        }
    }
    parts
}

impl Options {
    /// Applies what follows `-Xlog:`. `flag` is the flag as it was written.
    pub(super) fn configure_log(&mut self, flag: &str, text: &str) {
        if text == "disable" {
            return self.unified_logs.clear();
        }
        let parts = parts(text);
        let part = |index: usize| parts.get(index).map_or("", String::as_str);
        let log = self.log_to(match part(1) {
            "" | "stdout" => LogOutput::Out,
            "stderr" => LogOutput::Err,
            file => LogOutput::File(file.strip_prefix("file=").unwrap_or(file).into()),
        });
        let mut lacks_something = false;
        for selection in if part(0).is_empty() { "all" } else { part(0) }.to_ascii_lowercase().split(',') {
            let (selection, level) = selection.split_once('=').unwrap_or((selection, "info"));
            let (on, mut is_known) = (!matches!(level, "off" | "error" | "warning"), false);
            for (tags, wanted) in [(&["gc"][..], &mut log.collections), (&["class", "load"], &mut log.class_loads)] {
                if selects(selection, tags) {
                    (*wanted, is_known) = (on, true);
                }
            }
            lacks_something |= on && (!is_known || selection == "all");
        }
        if !part(2).is_empty() {
            let names = part(2).split(',').filter(|&name| name != "none");
            lacks_something |= names.clone().any(|name| decorator(name).is_none());
            log.decorators = names.map(|name| decorator(name).unwrap_or(Decorator::Uptime)).collect();
            log.decorators.sort();
            log.decorators.dedup();
        }
        if lacks_something {
            self.notices.push(format!("{flag} asks for more than Siphon has: it logs gc and class+load, by uptime"));
        }
    }

    fn log_to(&mut self, output: LogOutput) -> &mut UnifiedLog {
        let logs = &mut self.unified_logs;
        let index = logs.iter().position(|log| log.output == output).unwrap_or_else(|| {
            let decorators = vec![Decorator::Uptime, Decorator::Level, Decorator::Tags];
            logs.push(UnifiedLog { output, collections: false, class_loads: false, decorators });
            logs.len() - 1
        });
        &mut logs[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::validation::tests::options_of;

    #[test]
    fn selections_outputs_and_decorators_are_read() {
        let file = |name: &str| LogOutput::File(name.into());
        for (flags, output, collections, class_loads, decorators, notices) in [
            (&["-verbose:gc", "-verbose:class"][..], LogOutput::Out, true, true, 3, 0),
            (&["-XX:+PrintGCDetails"], LogOutput::Out, true, false, 3, 0),
            (&["-Xlog:gc*=debug:stderr:none"], LogOutput::Err, true, false, 0, 0),
            (&["-Xlog:class*,gc,gc=off:file=C:\\a.log:tags,uptime"], file("C:\\a.log"), false, true, 2, 0),
            (&["-Xloggc:a:b.log"], file("a:b.log"), true, false, 3, 0),
            (&["-Xlog:gc", "-Xlog:disable", "-Xlog:gc+heap,class,safepoint"], LogOutput::Out, false, false, 3, 1),
        ] {
            let options = options_of(flags).unwrap();
            let [log] = &options.unified_logs[..] else { panic!("{flags:?}") };
            assert_eq!(
                (&log.output, log.collections, log.class_loads, log.decorators.len(), options.notices.len()),
                (&output, collections, class_loads, decorators, notices),
                "{flags:?}"
            );
        }
    }
}

//! Reading the XML that HotSpot writes under `-XX:+LogCompilation`.
//!
//! The file starts with `<tty>`, which has what happened while the program ran, traps included. Each compiler thread's
//! tasks are appended only when the VM exits. So a log that was cut short may still be worth reading, and this reader
//! takes a tag at a time, keeps what it understands, and never insists that the XML be whole.

use super::account::{Account, Method, OwnClasses, Trap};
use super::task::{Names, Task};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most bytes that a log may have.
pub const LARGEST_LOG: u64 = 256 << 20;

/// Why a file cannot be compared with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LogError {
    #[error(
        "this is not HotSpot's XML log, which java writes under -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation"
    )]
    NotALog,
    #[error("the log is larger than {} MB; log a shorter run", LARGEST_LOG >> 20)]
    TooLarge,
}

pub fn check_log_size(size: u64) -> Result<(), LogError> {
    if size > LARGEST_LOG { Err(LogError::TooLarge) } else { Ok(()) }
}

/// A byte order mark tells of UTF-16. HotSpot writes the rest as it holds it, which is not always valid UTF-8.
fn decoded(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Whether a file that starts with these bytes is a log.
pub fn is_log(start: &[u8]) -> bool {
    let text = decoded(&start[..start.len().min(4096)]);
    let mut reader = Reader::from_str(&text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => return tag.name().0 == "hotspot_log",
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// A tag that opens an element.
pub(super) struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    pub fn name(&self) -> &str {
        self.0.name().0
    }

    pub fn text(&self, attribute: &str) -> Option<String> {
        // HotSpot repeats an attribute now and then, which the checks would refuse.
        let found = self.0.attributes().with_checks(false).flatten().find(|it| it.key.0 == attribute)?;
        Some(quick_xml::escape::unescape(&found.value).map_or_else(|_| found.value.to_string(), Into::into))
    }

    pub fn number(&self, attribute: &str) -> Option<u32> {
        self.text(attribute)?.parse().ok()
    }

    /// The `method` attribute, where it is spelt out as `pkg.Class name (I)V`.
    fn spelt_method(&self) -> Option<Method> {
        let text = self.text("method")?;
        let (class, rest) = text.split_once(' ')?;
        let (name, descriptor) = rest.rsplit_once(' ')?;
        Some(Method::new(class, name, descriptor))
    }

    /// Whether the code that it tells of is C2's. Without tiers there is no `level`, and a task leaves out the highest.
    fn is_of_c2(&self) -> bool {
        self.text("compiler")
            .map_or(self.number("level").is_none_or(|level| level == 4), |it| it.eq_ignore_ascii_case("c2"))
    }
}

#[derive(Default)]
struct Reading {
    account: Account,
    names: Names,
    /// The open task, if it is C2's and of the program.
    task: Option<Task>,
    /// The open trap, with its chain still innermost first.
    trap: Option<Trap>,
    is_in_tty: bool,
    is_whole: bool,
    /// The program's code that `<tty>` announced, and why some of it was discarded, by compilation.
    installed: FxHashSet<u32>,
    discarded: FxHashMap<u32, String>,
    has_c2_code: bool,
    /// A task of the highest tier does not say which that is, and it is C1's under `-XX:TieredStopAtLevel=1`.
    by_c1: FxHashSet<u32>,
    /// The text of some of the header's elements.
    header: FxHashMap<&'static str, String>,
    open_header: Option<&'static str>,
}

/// HotSpot's account of the methods of these classes, which are all the program's or only the first few.
pub(super) fn read(bytes: &[u8], own: &OwnClasses, are_all: bool) -> Result<Account, LogError> {
    check_log_size(bytes.len() as u64)?;
    if !is_log(bytes) {
        return Err(LogError::NotALog);
    }
    let text = decoded(bytes);
    let mut reader = Reader::from_str(&text);
    let leniency = reader.config_mut();
    (leniency.check_end_names, leniency.allow_unmatched_ends, leniency.allow_dangling_amp) = (false, true, true);
    leniency.expand_empty_elements = true;
    let mut reading = Reading::default();
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => reading.open(&Tag(tag), own),
            Ok(Event::End(tag)) => reading.close(tag.name().0, own),
            Ok(Event::Text(text)) => {
                if let Some(name) = reading.open_header {
                    reading.header.entry(name).or_default().push_str(&text.into_inner());
                }
            }
            Ok(Event::Eof) | Err(_) => return Ok(reading.finish(are_all)),
            Ok(_) => {}
        }
    }
}

impl Reading {
    fn open(&mut self, tag: &Tag, own: &OwnClasses) {
        let own_method = || tag.spelt_method().filter(|method| own.contains(&method.class) && tag.is_of_c2());
        match tag.name() {
            "tty" => self.is_in_tty = true,
            "compilation_log" => (self.is_in_tty, self.names) = (false, Names::default()),
            "hotspot_log_done" => self.is_whole = true,
            "nmethod" if self.is_in_tty && tag.is_of_c2() => {
                self.has_c2_code = true;
                self.installed.extend(own_method().and(tag.number("compile_id")));
            }
            "nmethod" if tag.text("compiler").is_some_and(|it| it.eq_ignore_ascii_case("c1")) => {
                self.by_c1.extend(tag.number("compile_id"));
            }
            "make_not_entrant" if self.is_in_tty => {
                if let Some((id, reason)) = tag.number("compile_id").zip(tag.text("reason")) {
                    self.discarded.entry(id).or_insert(reason);
                }
            }
            "uncommon_trap" | "deoptimized" if self.is_in_tty && tag.is_of_c2() => {
                let reason = tag.text("reason").unwrap_or_else(|| "constraint".into());
                let action = tag.text("action").unwrap_or_else(|| "none".into());
                let compile = tag.number("compile_id").unwrap_or_default();
                self.trap = Some(Trap { compile, chain: Vec::new(), reason, action, line: None, event: None });
            }
            "jvms" if self.is_in_tty => {
                if let Some((trap, method)) = self.trap.as_mut().zip(tag.spelt_method()) {
                    // A method's entry is written as -1.
                    trap.chain.push((method, tag.number("bci").unwrap_or(0)));
                }
            }
            "task" => self.task = own_method().and_then(|method| Task::new(tag, method)),
            "type" | "klass" | "method" => self.names.declare(tag),
            name => match &mut self.task {
                Some(task) => task.open(tag, &self.names),
                None => self.open_header = ["name", "release", "command", "args"].into_iter().find(|&it| it == name),
            },
        }
    }

    fn close(&mut self, name: &str, own: &OwnClasses) {
        self.open_header = None;
        match name {
            "tty" => self.is_in_tty = false,
            "uncommon_trap" | "deoptimized" if self.is_in_tty => {
                let Some(mut trap) = self.trap.take() else { return };
                trap.chain.reverse();
                if trap.chain.first().is_some_and(|(root, _)| own.contains(&root.class)) {
                    self.account.traps.push(trap);
                }
            }
            "task" => self.account.compilations.extend(self.task.take().and_then(Task::finish)),
            _ => self.task.iter_mut().for_each(|task| task.close(name)),
        }
    }

    fn finish(mut self, knows_all_classes: bool) -> Account {
        let header = |name| self.header.get(name).map_or("", |text| text.trim());
        let Account { vm, compilations, notes, has_tiers, .. } = &mut self.account;
        *has_tiers = self.has_c2_code && !self.by_c1.is_empty();
        compilations.retain(|compilation| !self.by_c1.contains(&compilation.id));
        *vm = format!("{} {}", header("name"), header("release")).trim().into();
        // Each compiler thread has its own part of the log.
        compilations.sort_by_key(|compilation| compilation.id);
        for compilation in compilations.iter_mut() {
            compilation.discarded = self.discarded.remove(&compilation.id);
            self.installed.remove(&compilation.id);
        }
        if header("name") == "Siphon" {
            notes.push("This log is Siphon's own, and not HotSpot's.".into());
        }
        if !self.is_whole {
            notes.push(match self.installed.len() {
                0 => "The log is cut short.".into(),
                lost => format!(
                    "The log is cut short, and lacks the decisions of {lost} of this program's compilations. \
                     HotSpot writes those only when it exits by itself. They are counted as Siphon's alone."
                ),
            });
        }
        if !self.has_c2_code {
            notes.push("The log has no code from C2, which is the compiler that Siphon follows.".into());
        } else if compilations.is_empty() && self.installed.is_empty() && knows_all_classes {
            let command = header("command").split(' ').next().filter(|it| !it.is_empty()).unwrap_or("a program");
            notes.push(format!("The log is of {command}, and in it C2 compiled no method of this program's classes."));
        }
        let waits = |flag| ["-Xbatch", "-Xcomp", "-XX:-BackgroundCompilation"].contains(&flag);
        if self.header.contains_key("args") && !header("args").split_whitespace().any(waits) {
            let note =
                "HotSpot ran without -Xbatch, so it compiled while the program went on, and another run may differ.";
            notes.push(note.into());
        }
        self.account
    }
}

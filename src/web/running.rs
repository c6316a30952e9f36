//! Running a program for the page, and looking into the run.

use super::{BUDGET, Workbench, json, not_started, work};
use crate::cli::log_text::{Lines, LogText};
use crate::events::{Event, EventBody};
use crate::host::{FileSystem, Stream};
use crate::options::words;
use crate::vm::{Breakpoints, Files, Goal, Launch, Pause, Program, Replay, Settings, Status, Turn};
use encoding_rs::{Decoder, UTF_8};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[derive(Deserialize, Tsify)]
struct RunRequest {
    #[tsify(type = "Partial<Settings>")]
    settings: Settings,
    /// As they were typed.
    flags: String,
    main_class: String,
    policy_class: Option<String>,
    arguments: Vec<String>,
}

#[derive(Serialize, Tsify)]
struct OutputText {
    /// `log` is what the VM prints because of a flag.
    #[tsify(type = r#""out" | "err" | "in" | "log""#)]
    stream: &'static str,
    text: String,
}

/// How the run stands, and what it has produced since the page last asked.
#[derive(Serialize, Tsify)]
struct Progress {
    status: Status,
    at_breakpoint: bool,
    cost: u64,
    events: Vec<Event>,
    turns: Vec<Turn>,
    output: Vec<OutputText>,
    /// How the student's inlining policy failed, if it has.
    policy_error: Option<String>,
    /// Something about this host rather than about the run.
    notice: Option<String>,
}

pub(super) struct Running {
    pub replay: Replay,
    status: Status,
    breakpoints: Breakpoints,
    events_sent: usize,
    turns_sent: usize,
    /// One for each stream, since a slice can end in the middle of a character.
    decoders: [Decoder; 2],
    logs: LogText,
    /// What there is to say about the flags, until the VM has booted and it has been sent.
    preamble: Option<Vec<String>>,
}

impl Running {
    /// The output since the page last asked, with the lines of the logs where they belong in it.
    fn take_output(&mut self) -> Vec<OutputText> {
        let Self { replay, logs, decoders, .. } = self;
        let logged = |line: String| OutputText { stream: "log", text: line + "\n" };
        // The page has no files to write to, so it shows every log.
        let all = |lines: Lines| lines.into_iter().map(move |(_, line)| logged(line));
        let mut output = Vec::new();
        if let Some(preamble) = self.preamble.take_if(|_| replay.head().cost() > 0) {
            output.extend(preamble.into_iter().map(logged).chain(all(logs.opening(replay.head()))));
        }
        let (pieces, mut seen) = (replay.host.take_output_among_events(), self.events_sent);
        let mut log_until = |end: usize, output: &mut Vec<OutputText>| {
            let events = replay.events().get(seen..end).filter(|_| logs.is_wanted()).unwrap_or_default();
            output.extend(events.iter().flat_map(|event| all(logs.of(event))));
            seen = seen.max(end);
        };
        for (events_before, piece) in pieces {
            log_until(events_before.min(replay.events().len()), &mut output);
            let mut text = String::with_capacity(3 * piece.bytes.len() + 16);
            let _ = decoders[piece.stream as usize].decode_to_string(&piece.bytes, &mut text, false);
            output.push(OutputText { stream: if piece.stream == Stream::Out { "out" } else { "err" }, text });
        }
        log_until(replay.events().len(), &mut output);
        output
    }
}

/// Pictures are most of a trace's bulk, and the page asks for them one event at a time.
fn without_pictures(event: &Event) -> Event {
    let mut event = event.clone();
    match &mut event.body {
        EventBody::Osr(osr) => (osr.stages, osr.moves) = Default::default(),
        EventBody::Deopt(deopt) => (deopt.stages, deopt.moves) = Default::default(),
        _ => {}
    }
    event
}

impl Workbench {
    pub(super) fn running(&mut self) -> Result<&mut Running, JsError> {
        self.running.as_mut().ok_or_else(not_started)
    }
}

#[wasm_bindgen]
impl Workbench {
    /// Starts to run the staged files, which a build made, as a `RunRequest` says.
    pub fn start(&mut self, request: &str) -> Result<(), JsError> {
        let staged = std::mem::take(&mut self.staged);
        self.running = None;
        let unreadable = |error| JsError::new(&format!("The settings cannot be used: {error}"));
        let RunRequest { mut settings, flags, main_class, policy_class, arguments } =
            serde_json::from_str(request).map_err(unreadable)?;
        // Going back in time needs a run that can be repeated.
        settings.clock = crate::vm::Clock::Virtual;

        let under = |folder: &str| -> Files {
            staged
                .iter()
                .filter_map(|(name, bytes)| Some((name.strip_prefix(folder)?.into(), bytes.clone().into())))
                .collect()
        };
        let launch = Launch {
            program: Program { main_class, files: under(Launch::CLASS_PATH), arguments },
            policy: policy_class.map(|main_class| Program {
                main_class,
                files: under(Launch::POLICY),
                arguments: Vec::new(),
            }),
        };
        let mut host = self.host.with_same_packs();
        for (name, bytes) in under(Launch::DATA) {
            host.files.write(&name, &bytes).map_err(|error| JsError::new(&format!("{name}: {error}")))?;
        }
        settings.apply_flags(&words::in_field(&flags), &mut host.files)?;
        let vm = launch.vm(&self.jdk, settings)?;
        let notices = vm.options().notices.iter().map(|notice| format!("Warning: {notice}"));
        self.running = Some(Running {
            logs: LogText::new(&vm),
            preamble: Some(notices.chain(vm.options().final_flags(vm.settings())).collect()),
            replay: Replay::new(vm, host),
            status: Status::OutOfBudget,
            breakpoints: Breakpoints::new(),
            events_sent: 0,
            turns_sent: 0,
            decoders: [(); 2].map(|()| UTF_8.new_decoder_without_bom_handling()),
        });
        Ok(())
    }

    /// Returns a `Work<null>`, which is done when the run has come to rest.
    pub fn advance(&mut self) -> Result<String, JsError> {
        let running = self.running()?;
        running.status = running.replay.advance(BUDGET, &running.breakpoints);
        Ok(work(match &running.status {
            Status::OutOfBudget if !running.replay.is_at_breakpoint() => Err(Pause::OutOfBudget),
            Status::NeedPack(name) => Err(Pause::NeedPack(name.clone())),
            _ => Ok(()),
        }))
    }

    /// Returns a `Progress`.
    pub fn progress(&mut self) -> Result<String, JsError> {
        let output = self.running()?.take_output();
        let Running { replay, status, events_sent, turns_sent, .. } = self.running()?;
        let sent = std::mem::replace(events_sent, replay.events().len());
        let events = replay.events()[sent..].iter().map(without_pictures).collect();
        let turns = replay.turns()[std::mem::replace(turns_sent, replay.turns().len())..].to_vec();
        let head = replay.head();
        Ok(json(&Progress {
            status: status.clone(),
            at_breakpoint: replay.is_at_breakpoint(),
            cost: head.cost(),
            events,
            turns,
            output,
            policy_error: head.policy_error().map(str::to_owned),
            notice: head.notice(),
        }))
    }

    pub fn set_breakpoints(&mut self, lines: &str) -> Result<(), JsError> {
        self.running()?.breakpoints = serde_json::from_str(lines)?;
        Ok(())
    }

    /// The id of a compilation, of those so far, in which a breakpoint on this line has no operation to stop at.
    pub fn compilation_without(&mut self, path: &str, line: u32) -> Result<Option<u32>, JsError> {
        Ok(self.running()?.replay.head().compilation_without(path, line))
    }

    pub fn push_input(&mut self, text: &str) -> Result<(), JsError> {
        self.running().map(|running| running.replay.host.push_input(text))
    }

    pub fn close_input(&mut self) -> Result<(), JsError> {
        self.running().map(|running| running.replay.host.close_input())
    }

    /// Takes a list of `Goal`s, and returns a `Work<Stop>`.
    pub fn travel(&mut self, goals: &str) -> Result<String, JsError> {
        let goals: Vec<Goal> = serde_json::from_str(goals)?;
        Ok(work(self.running()?.replay.travel(&goals)))
    }

    /// Takes a `Goal` and a `RunMoment`, and returns a `Work<Landmark>`.
    pub fn landmark(&mut self, anchor: &str, moment: &str) -> Result<String, JsError> {
        let (anchor, moment) = (serde_json::from_str(anchor)?, serde_json::from_str(moment)?);
        Ok(work(self.running()?.replay.landmark(&anchor, moment)))
    }

    /// Returns the `ThreadDump` of the moment that was last travelled to.
    pub fn thread_dump(&mut self) -> Result<String, JsError> {
        Ok(json(&self.running()?.replay.thread_dump()))
    }

    /// Returns a `StackPicture` of that moment, or null.
    pub fn stack_of(&mut self, thread_id: f64) -> Result<String, JsError> {
        Ok(json(&self.running()?.replay.stack_of(thread_id as u64)))
    }

    pub fn go_on_from_here(&mut self) -> Result<(), JsError> {
        self.running().map(|running| running.replay.go_on_from_here())
    }

    /// Returns an `Event`, with its pictures.
    pub fn event(&mut self, index: usize) -> Result<String, JsError> {
        let event = self.running()?.replay.event_with_pictures(index);
        event.as_ref().map(json).ok_or_else(|| JsError::new("The run has no such event."))
    }

    /// Returns the `Listing` of the compilation whose event is at `index`.
    pub fn listing(&mut self, index: usize) -> Result<String, JsError> {
        let listing = self.running()?.replay.listing(index);
        listing.as_ref().map(json).ok_or_else(|| JsError::new("The run has no such compilation."))
    }

    /// What `--trace` would have written.
    pub fn trace(&mut self) -> Result<String, JsError> {
        let replay = &self.running()?.replay;
        let lines = std::iter::once(replay.head().trace_header()).chain(replay.events().iter().map(json));
        Ok(lines.map(|line| line + "\n").collect())
    }
}

//! The package's JavaScript API, as `js/index.ts` sees it. Requests and results cross as JSON, but the program's
//! output goes piece by piece as bytes: there may be a great deal, and JSON takes six bytes for a control character.

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::events::Event;
use crate::host::{FileSystem, MemoryFiles, MemoryHost, Output, Stream};
use crate::vm::{
    Build, BuildError, Diagnostic, Failure, Files, Javac, Jdk, Pause, Project, Sandboxed, Settings, Source,
};

/// The steps in one call: a few milliseconds.
const BUDGET: u64 = 2_000_000;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    main: Option<String>,
    arguments: Vec<String>,
    input: String,
    settings: Settings,
    flags: Vec<String>,
    policy: Option<String>,
}

/// How a run ended.
#[derive(Default, Serialize, Tsify)]
struct RunResult {
    /// What `siphon run` would exit with.
    status: i32,
    stdout: String,
    stderr: String,
    /// Why Siphon refused the files or stopped the program, or how the policy failed.
    error: Option<String>,
    /// What javac had to say.
    diagnostics: Vec<Diagnostic>,
    events: Vec<Event>,
    /// The steps that the program took, which are the same on every machine.
    cost: u64,
    /// A line for each flag that Siphon could not obey. It is absent if there is none.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    notices: Vec<String>,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "state", content = "detail", rename_all = "kebab-case")]
enum ScriptProgress {
    Busy,
    NeedPack(String),
    Done(RunResult),
}

enum Stage {
    Building {
        build: Box<Build>,
        request: Box<Request>,
        data: Files,
    },
    Running(Box<Sandboxed>),
    /// With this status, or refused.
    Ended(Result<i32, Failure>),
}

/// Runs one program after another.
#[wasm_bindgen]
pub struct Script {
    jdk: Jdk,
    javac: Javac,
    /// It only holds the packs.
    host: MemoryHost,
    stage: Stage,
    result: RunResult,
    /// What the program has written and JavaScript has not yet taken.
    output: Vec<Output>,
}

#[wasm_bindgen]
impl Script {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        let jdk = Jdk::new();
        Self {
            javac: Javac::new(&jdk),
            jdk,
            host: MemoryHost::new(),
            stage: Stage::Ended(Ok(0)),
            result: RunResult::default(),
            output: Vec::new(),
        }
    }

    /// The files beside the packs that hold saved VMs.
    #[wasm_bindgen(js_name = snapshotNames)]
    pub fn snapshot_names(&self) -> Vec<String> {
        Jdk::snapshot_names()
    }

    #[wasm_bindgen(js_name = addPack)]
    pub fn add_pack(&mut self, name: &str, bytes: Vec<u8>) {
        self.host.add_pack(name, bytes);
    }

    /// Begins a run, in place of any that is under way.
    pub fn start(&mut self, request: &str, names: Vec<String>, files: Vec<Uint8Array>) -> Result<(), JsError> {
        let files = names.into_iter().zip(files.iter().map(Uint8Array::to_vec));
        self.stage =
            prepare(serde_json::from_str(request)?, files).unwrap_or_else(|failure| Stage::Ended(Err(failure)));
        self.result = RunResult::default();
        Ok(())
    }

    /// Gives up the run that is under way, and its memory.
    pub fn abandon(&mut self) {
        (self.stage, self.output) = (Stage::Ended(Ok(0)), Vec::new());
    }

    #[wasm_bindgen(js_name = takeOutput)]
    pub fn take_output(&mut self, is_error: bool) -> Vec<Uint8Array> {
        let pieces = self.output.extract_if(.., |piece| (piece.stream == Stream::Err) == is_error);
        pieces.map(|piece| Uint8Array::from(&piece.bytes[..])).collect()
    }

    /// Returns a `ScriptProgress`.
    pub fn work(&mut self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&match self.advance() {
            Err(Pause::OutOfBudget) => ScriptProgress::Busy,
            Err(Pause::NeedPack(name)) => ScriptProgress::NeedPack(name),
            Ok(result) => ScriptProgress::Done(result),
        })?)
    }

    fn advance(&mut self) -> Result<RunResult, Pause> {
        self.stage = match &mut self.stage {
            Stage::Building { build, request, data } => {
                let built = build.run(&mut self.javac, &mut self.host, BUDGET)?;
                self.result.diagnostics = built.diagnostics;
                self.result.notices = request.settings.notices();
                match built.outcome {
                    Ok(mut launch) => {
                        launch.program.arguments = std::mem::take(&mut request.arguments);
                        let vm = launch.vm(&self.jdk, request.settings.clone()).map_err(Failure::from);
                        let run = vm.and_then(|vm| Sandboxed::new(vm, data, request.input.as_bytes()));
                        run.map_or_else(|failure| Stage::Ended(Err(failure)), |run| Stage::Running(run.into()))
                    }
                    Err(BuildError::Compile) => Stage::Ended(Ok(1)),
                    Err(BuildError::Failed(failure)) => Stage::Ended(Err(failure)),
                }
            }
            Stage::Running(run) => {
                let end = run.run(&mut self.host, BUDGET);
                self.output.extend(run.memory.take_output());
                let (end, result) = (end?, &mut self.result);
                (result.events, result.cost) = (run.vm.events().iter().cloned().collect(), run.vm.cost());
                result.error = run.vm.policy_error().map(Into::into);
                Stage::Ended(end.map(|status| if status == 0 && result.error.is_some() { 1 } else { status }))
            }
            Stage::Ended(end) => {
                let result = std::mem::take(&mut self.result);
                return Ok(match end.clone() {
                    Ok(status) => RunResult { status, ..result },
                    Err(failure) => {
                        RunResult { status: failure.kind.exit_status(), error: Some(failure.message), ..result }
                    }
                });
            }
        };
        Err(Pause::OutOfBudget)
    }
}

fn prepare(mut request: Request, files: impl Iterator<Item = (String, Vec<u8>)>) -> Result<Stage, Failure> {
    let project = Project::from_files(files, None)?;
    let mut data = MemoryFiles::default();
    for (name, bytes) in &project.data {
        // A file that cannot be written is reported when the run starts.
        let _ = data.write(name, bytes);
    }
    request.settings.apply_flags(&request.flags, &mut data)?;
    request.settings.check()?;
    let policy = request.policy.take().map(|text| Source { name: "Policy.java".into(), text });
    Ok(Stage::Building {
        data: project.data.clone(),
        build: Build::new(project, request.main.take(), policy).for_settings(&request.settings).into(),
        request: request.into(),
    })
}

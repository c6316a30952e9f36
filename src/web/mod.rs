//! The workbench's front door: what `www/worker/worker.ts` calls.
//!
//! Files cross as bytes, staged one at a time before the call that uses them. Everything else crosses as JSON, typed
//! on the other side by the declarations that are derived from the structures here.

mod choices;
mod classes;
mod files;
mod heap;
mod hotspot;
mod methods;
mod profile;
mod registers;
mod running;
mod switches;

use crate::course::{Assignment, Grading};
use crate::host::MemoryHost;
use crate::vm::{Build, Javac, Jdk, Pause};
use running::Running;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// The steps in one call of long work: a few milliseconds, so that the worker can keep to its slices.
const BUDGET: u64 = 500_000;

/// How far a piece of long work has got.
#[derive(Serialize, Tsify)]
#[serde(tag = "state", content = "detail", rename_all = "kebab-case")]
enum Work<T> {
    Busy,
    NeedPack(String),
    Done(T),
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have only text as keys")
}

fn work<T: Serialize>(attempt: Result<T, Pause>) -> String {
    json(&match attempt {
        Ok(result) => Work::Done(result),
        Err(Pause::OutOfBudget) => Work::Busy,
        Err(Pause::NeedPack(name)) => Work::NeedPack(name),
    })
}

fn not_started() -> JsError {
    JsError::new("this work has not been started")
}

/// One worker's VMs. It is the page's own, and no part of the package's API.
#[wasm_bindgen]
pub struct Workbench {
    jdk: Jdk,
    javac: Javac,
    /// Keeps the packs, for each run to start with.
    host: MemoryHost,
    staged: Vec<(String, Vec<u8>)>,
    build: Option<(Build, crate::vm::Files)>,
    /// What the last call has left for the page to collect.
    outgoing: crate::vm::Files,
    running: Option<Running>,
    assignment: Option<Assignment>,
    grading: Option<Grading>,
}

#[wasm_bindgen]
impl Workbench {
    /// `on_panic` is given the message, after which this instance must not be used.
    #[wasm_bindgen(constructor)]
    pub fn new(on_panic: js_sys::Function) -> Self {
        thread_local!(static ON_PANIC: std::cell::OnceCell<js_sys::Function> = const { std::cell::OnceCell::new() });
        ON_PANIC.with(|cell| drop(cell.set(on_panic)));
        std::panic::set_hook(Box::new(|panic| {
            console_error_panic_hook::hook(panic);
            ON_PANIC.with(|cell| drop(cell.get().map(|tell| tell.call1(&JsValue::NULL, &panic.to_string().into()))));
        }));
        let jdk = Jdk::new();
        Self {
            javac: Javac::new(&jdk),
            jdk,
            host: MemoryHost::new(),
            staged: Vec::new(),
            build: None,
            outgoing: Default::default(),
            running: None,
            assignment: None,
            grading: None,
        }
    }

    pub fn add_pack(&mut self, name: &str, bytes: Vec<u8>) {
        let bytes: std::sync::Arc<[u8]> = bytes.into();
        if let Some(running) = &mut self.running {
            running.replay.host.add_pack(name, bytes.clone());
        }
        self.host.add_pack(name, bytes);
    }

    pub fn stage_file(&mut self, name: String, bytes: Vec<u8>) {
        self.staged.push((name, bytes));
    }

    /// Starts to grade the staged files against the assignment that was read last.
    pub fn start_grading(&mut self) -> Result<(), JsError> {
        let files = std::mem::take(&mut self.staged);
        self.grading = Some(Grading::new(self.assignment.as_ref().ok_or_else(not_started)?, files));
        Ok(())
    }

    /// Returns a `Work<Report>`.
    pub fn grade(&mut self) -> Result<String, JsError> {
        let grading = self.grading.as_mut().ok_or_else(not_started)?;
        Ok(work(grading.run(&self.jdk, &mut self.javac, &mut self.host, BUDGET)))
    }
}

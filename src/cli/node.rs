//! The command line as `js/bin.ts` sees it.

use wasm_bindgen::prelude::*;

use super::course::Edition;
use super::grade::Batch;
use super::node_processes::NodeProcesses;
use super::run::Progress;
use super::{Action, arguments, internal_error};
use crate::course::gradebook::Marker;
use crate::course::syllabus::CONTENTS;
use crate::host::{Host, NodeFs, NodeHost, path};
use crate::vm::Jdk;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "(message: string) => void")]
    pub type PanicListener;

    #[wasm_bindgen(method, js_name = call)]
    fn tell(this: &PanicListener, receiver: &JsValue, message: &str);
}

/// A panic ends in a trap, which says nothing of the cause. `listener` is told the cause first.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: PanicListener) {
    thread_local!(static LISTENER: std::cell::RefCell<Option<PanicListener>> = Default::default());
    LISTENER.set(Some(listener));
    std::panic::set_hook(Box::new(|panic| {
        LISTENER.with_borrow(|listener| {
            if let Some(listener) = listener {
                listener.tell(&JsValue::NULL, &panic.to_string());
            }
        });
    }));
}

/// The report of a panic or a trap.
#[wasm_bindgen(js_name = internalError)]
pub fn internal_error_text(cause: &str) -> String {
    internal_error(cause).message
}

fn host(fs: NodeFs, package: &str) -> NodeHost {
    NodeHost::new(fs, path::join(package, "pkg/packs"))
}

fn edition(action: &mut Action) -> Option<&mut Edition> {
    match action {
        Action::Serve { course, .. } => course.as_deref_mut(),
        Action::Check(checking) => Some(&mut checking.edition),
        _ => None,
    }
}

/// A command that has been run, except for what only Node can do.
#[wasm_bindgen]
pub struct Command {
    action: Action,
    host: NodeHost,
}

#[wasm_bindgen]
impl Command {
    #[wasm_bindgen(constructor)]
    pub fn new(words: Vec<String>, fs: NodeFs, folder: &str) -> Self {
        let mut host = host(fs, folder);
        Self { action: super::main(&words, &mut host, &Jdk::new(), folder), host }
    }

    #[wasm_bindgen(getter)]
    pub fn status(&self) -> Option<i32> {
        if let Action::Exit(status) = self.action { Some(status) } else { None }
    }

    #[wasm_bindgen(getter, js_name = isRunning)]
    pub fn is_running(&self) -> bool {
        matches!(self.action, Action::Run(_))
    }

    /// Runs a slice of the program. Returns whether that is waiting for input.
    pub fn advance(&mut self) -> bool {
        let Action::Run(running) = &mut self.action else { return false };
        let progress = running.advance(&mut self.host);
        if let Progress::Exit(status) = progress {
            // The process is about to end, so the VM is not worth taking apart.
            std::mem::forget(std::mem::replace(&mut self.action, Action::Exit(status)));
        }
        matches!(progress, Progress::Waiting)
    }

    pub fn signal(&mut self, number: i32) {
        if let Action::Run(running) = &mut self.action {
            running.vm.signal(number);
        }
    }

    #[wasm_bindgen(getter, js_name = isComparison)]
    pub fn is_comparison(&self) -> bool {
        matches!(self.action, Action::Compare(_))
    }

    /// Carries out `siphon compare`, which has been waiting for a way to start processes.
    pub fn compare(&mut self, mut processes: NodeProcesses) {
        self.action = match std::mem::replace(&mut self.action, Action::Exit(0)) {
            Action::Compare(options) => Action::Exit(super::compare::run(*options, &mut self.host, &mut processes)),
            other => other,
        };
    }

    #[wasm_bindgen(getter)]
    pub fn port(&self) -> Option<u16> {
        if let Action::Serve { port, .. } = self.action { Some(port) } else { None }
    }

    /// Reads the folder of the course that is being served, if there is one.
    #[wasm_bindgen(js_name = refreshCourse)]
    pub fn refresh_course(&mut self) {
        if let Some(edition) = edition(&mut self.action) {
            edition.refresh(&mut self.host);
        }
    }

    /// A file of that course. The page follows edits by asking for the contents again.
    #[wasm_bindgen(js_name = courseFile)]
    pub fn course_file(&mut self, name: &str) -> Option<Vec<u8>> {
        if name == CONTENTS {
            self.refresh_course();
        }
        edition(&mut self.action)?.file(name)
    }

    /// The command of the browser that `siphon check` is waiting for.
    #[wasm_bindgen(getter)]
    pub fn browser(&self) -> Option<Vec<String>> {
        if let Action::Check(checking) = &self.action { checking.browser.clone() } else { None }
    }

    #[wasm_bindgen(getter, js_name = ownLessons)]
    pub fn own_lessons(&self) -> Vec<String> {
        if let Action::Check(checking) = &self.action { checking.own_lessons() } else { Vec::new() }
    }

    /// Takes the page's list of `PageFinding`s, and returns the exit status.
    #[wasm_bindgen(js_name = finishCheck)]
    pub fn finish_check(&mut self, findings: &str) -> Result<i32, JsError> {
        let Action::Check(checking) = &mut self.action else { return Err(JsError::new("nothing is being checked")) };
        checking.hear_from_page(findings, &mut self.host)?;
        Ok(checking.finish(&mut self.host))
    }

    #[wasm_bindgen(js_name = intoGradingBatch)]
    pub fn into_grading_batch(self) -> Option<GradingBatch> {
        if let Action::Grade(batch) = self.action {
            Some(GradingBatch { batch: *batch, host: self.host })
        } else {
            None
        }
    }
}

#[wasm_bindgen]
pub struct GradingBatch {
    batch: Batch,
    host: NodeHost,
}

#[wasm_bindgen]
impl GradingBatch {
    /// How many submissions there are.
    #[wasm_bindgen(getter)]
    pub fn size(&self) -> usize {
        self.batch.class.submissions.len()
    }

    /// What [`GradingWorker::grade`] takes.
    pub fn submission(&self, index: usize) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.batch.class.submissions[index])?)
    }

    pub fn workers(&self, cores: u32) -> usize {
        self.batch.workers(cores)
    }

    /// Takes what [`GradingWorker::grade`] returned.
    pub fn record(&mut self, index: usize, report: &str) {
        self.batch.record(index, serde_json::from_str(report).map_err(|error| error.to_string()));
    }

    #[wasm_bindgen(js_name = recordCrash)]
    pub fn record_crash(&mut self, index: usize, cause: String) {
        self.batch.record(index, Err(cause));
    }

    #[wasm_bindgen(js_name = showProgress)]
    pub fn show_progress(&mut self) {
        self.batch.show_progress(&mut self.host);
    }

    pub fn finish(&mut self) -> i32 {
        self.batch.finish(&mut self.host)
    }
}

#[wasm_bindgen]
pub struct GradingWorker {
    marker: Marker,
    host: NodeHost,
}

#[wasm_bindgen]
impl GradingWorker {
    /// Takes the words of the command that made the batch.
    #[wasm_bindgen(constructor)]
    pub fn new(words: Vec<String>, fs: NodeFs, folder: &str) -> Result<Self, JsError> {
        let (mut host, mut command) = (host(fs, folder), arguments::parse(&words)?);
        command.respell_paths(host.files());
        let arguments::Command::Grade(options) = command else {
            return Err(JsError::new("a grading worker needs the words of `siphon grade`"));
        };
        Ok(Self { marker: options.marker(host.files())?, host })
    }

    /// The outcome of a submission. Both are JSON.
    pub fn grade(&mut self, submission: &str) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.marker.mark(&serde_json::from_str(submission)?, &mut self.host))?)
    }
}

//! One step of a lesson: its words, the moment and the picture that they are about, and what they claim.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::pattern::Pattern;
use crate::choice::choice;

/// The fields of [`crate::vm::Settings`] that differ from the defaults.
pub type SomeSettings = Map<String, Value>;

choice! {
    /// A pane of the workbench.
    LessonPane {
        Profile = "profile",
        Inlining = "inlining",
        Frames = "frames",
        Code = "code",
        Heap = "heap",
        Loaders = "loaders",
        Threads = "threads",
        Compare = "compare",
    }
}

choice! {
    /// One of the views of a pane.
    LessonView {
        Steps = "steps",
        Bytes = "bytes",
        Listing = "listing",
        Graph = "graph",
        Remarks = "remarks",
        Registers = "registers",
        Bytecode = "bytecode",
        Generations = "generations",
        Survivors = "survivors",
        Roots = "roots",
        Remembered = "remembered",
        Move = "move",
        Object = "object",
        Stacks = "stacks",
        Switches = "switches",
    }
}

choice! {
    /// A switch of a view, which is off unless a step asks for it.
    LessonSwitch {
        BothConventions = "both-conventions",
        EveryWord = "every-word",
        FrameStates = "frame-states",
        Dominators = "dominators",
        NoWebAssembly = "no-webassembly",
        Library = "library",
        WholeWidth = "whole-width",
    }
}

impl LessonView {
    pub fn pane(self) -> LessonPane {
        match self {
            Self::Steps | Self::Bytes => LessonPane::Profile,
            Self::Listing | Self::Graph | Self::Remarks | Self::Registers | Self::Bytecode => LessonPane::Code,
            Self::Generations | Self::Survivors | Self::Roots | Self::Remembered | Self::Move | Self::Object => {
                LessonPane::Heap
            }
            Self::Stacks | Self::Switches => LessonPane::Threads,
        }
    }
}

/// docs/course.md says what each key does.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct LessonStep {
    pub text: String,
    #[serde(default, rename = "try")]
    pub is_to_try: bool,
    pub predict: Option<Prediction>,

    #[cfg_attr(target_arch = "wasm32", tsify(type = "Partial<Settings> | null"))]
    pub settings: Option<SomeSettings>,
    pub flags: Option<String>,

    pub event: Option<Pattern>,
    #[serde(default)]
    pub last: bool,
    pub within: Option<Pattern>,
    pub stage: Option<u32>,
    pub line: Option<u32>,
    pub file: Option<String>,
    pub after: Option<Pattern>,
    pub visit: Option<u32>,
    pub bytecodes: Option<u32>,

    pub pane: Option<LessonPane>,
    pub view: Option<LessonView>,
    #[serde(default)]
    pub with: Vec<LessonSwitch>,
    pub source: Option<u32>,
    pub method: Option<String>,
    pub pass: Option<String>,
    pub variable: Option<String>,
    pub thread: Option<String>,
    pub compare: Option<OtherRun>,
    #[serde(default)]
    pub point: Vec<String>,

    #[serde(default)]
    pub happens: Vec<Pattern>,
    #[serde(default)]
    pub never: Vec<Pattern>,
    pub output: Option<String>,
    pub exit: Option<i32>,
    #[serde(default)]
    pub shows: Vec<String>,
}

/// The step's text is the question. Its picture stays covered until the reader has committed to a guess.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Prediction {
    /// With none, the reader writes a guess of their own.
    #[serde(default)]
    pub choices: Vec<String>,
    pub answer: Option<String>,
    pub reveal: String,
}

/// What the Compare pane's second run has besides the step's own settings and flags.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct OtherRun {
    #[serde(default)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Partial<Settings>"))]
    pub settings: SomeSettings,
    #[serde(default)]
    pub flags: String,
}

/// The key that is wrong, and why.
pub type Fault = (String, String);

impl LessonStep {
    /// A step may go no further from its line than a reader could be asked to click.
    const MOST_BYTECODES: u32 = 1000;

    /// Each of its patterns, with its key.
    pub fn patterns(&self) -> Vec<(String, &Pattern)> {
        let single = [("event", &self.event), ("within", &self.within), ("after", &self.after)];
        let mut all: Vec<_> = single.into_iter().filter_map(|(key, it)| Some((key.into(), it.as_ref()?))).collect();
        for (key, list) in [("happens", &self.happens), ("never", &self.never)] {
            all.extend(list.iter().enumerate().map(|(index, pattern)| (format!("{key}.{index}"), pattern)));
        }
        all
    }

    /// Fills in the view and the pane that its other keys imply, so that the page need not work them out.
    pub fn complete(&mut self) {
        if self.pane.is_none_or(|pane| pane == LessonPane::Code) && self.view.is_none() {
            self.view = self.method.as_ref().map(|_| LessonView::Bytecode);
            self.view = self.view.or(self.pass.as_ref().map(|_| LessonView::Listing));
        }
        self.pane = self.pane.or(self.view.map(LessonView::pane));
        self.pane = self.pane.or(self.compare.as_ref().map(|_| LessonPane::Compare));
        self.pane = self.pane.or(self.thread.as_ref().map(|_| LessonPane::Threads));
    }

    /// What is wrong with a completed step, as far as that can be seen without a run.
    pub fn faults(&self) -> Vec<Fault> {
        use LessonView::{Bytecode, Graph, Listing, Object, Registers};
        let (is_pause, is_event) = (self.line.is_some(), self.event.is_some());
        let is_view = |views: &[LessonView]| self.view.is_some_and(|view| views.contains(&view));
        let is_pane = |wanted| self.pane == Some(wanted);
        let has_variables = is_view(&[Registers, Object]) || self.pane.is_none() || is_pane(LessonPane::Frames);
        let keys_out_of_place = [
            ("stage", self.stage.is_some() && !is_event, "an event"),
            ("after", self.after.is_some() && !is_pause, "a line"),
            ("visit", self.visit.is_some() && !is_pause, "a line"),
            ("bytecodes", self.bytecodes.is_some() && !is_pause, "a line"),
            ("method", self.method.is_some() && !is_view(&[Bytecode]), "the view \"bytecode\""),
            ("pass", self.pass.is_some() && !is_view(&[Listing, Graph]), "the view \"listing\" or \"graph\""),
            ("pass", self.pass.is_some() && !is_pause && !is_event, "an event or a line"),
            (
                "variable",
                self.variable.is_some() && !has_variables,
                "the pane \"frames\", or the view \"registers\" or \"object\"",
            ),
            ("variable", self.variable.is_some() && !is_pause && !is_event, "an event or a line"),
            ("thread", self.thread.is_some() && !is_pane(LessonPane::Threads), "the pane \"threads\""),
            ("thread", self.thread.is_some() && !is_pause && !is_event, "an event or a line"),
            ("compare", self.compare.is_some() && !is_pane(LessonPane::Compare), "the pane \"compare\""),
            ("view", is_view(&[Object]) && self.variable.is_none(), "a variable, which refers to the object"),
        ];
        let out_of_place = keys_out_of_place.into_iter().filter(|(_, is_wrong, _)| *is_wrong);
        let mut faults: Vec<Fault> =
            out_of_place.map(|(key, _, needs)| (key.into(), format!("this {key} needs {needs}"))).collect();
        if let Some(view) = self.view.filter(|view| !is_pane(view.pane())) {
            faults.push(("view".into(), format!("the view \"{view}\" is in the pane \"{}\"", view.pane())));
        }
        if self.visit == Some(0) {
            faults.push(("visit".into(), "visits are counted from 1".into()));
        }
        if self.bytecodes > Some(Self::MOST_BYTECODES) {
            faults.push(("bytecodes".into(), format!("a step can go at most {} bytecodes on", Self::MOST_BYTECODES)));
        }
        if let Some(Prediction { choices, answer, .. }) = &self.predict
            && !choices.is_empty()
            && !answer.as_ref().is_some_and(|answer| choices.contains(answer))
        {
            faults.push(("predict.answer".into(), "the answer has to be one of the choices, letter for letter".into()));
        }
        faults.extend(self.patterns().into_iter().filter_map(|(key, pattern)| Some((key, pattern.fault()?))));
        faults
    }
}

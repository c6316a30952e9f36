//! What the page needs to know about settings before any VM is loaded. It is asked once, when the site is built.

use super::{Workbench, json};
use crate::choice::Choice;
use crate::vm::{Arch, Bug, DeoptRule, Settings};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
struct Choices {
    #[tsify(type = "Required<Settings>")]
    defaults: Settings,
    conventions: Vec<ConventionChoice>,
}

#[derive(Serialize, Tsify)]
struct ConventionChoice {
    arch: Arch,
    title: &'static str,
    /// The bugs that can be put back only on this convention.
    bugs: Vec<Bug>,
    has_deopt_rule: bool,
}

#[wasm_bindgen]
impl Workbench {
    /// Returns a `Choices`.
    pub fn choices() -> String {
        let describe = |&arch: &Arch| ConventionChoice {
            arch,
            title: arch.title(),
            bugs: Bug::ALL.iter().copied().filter(|bug| bug.arch() == Some(arch)).collect(),
            has_deopt_rule: arch == DeoptRule::ARCH,
        };
        json(&Choices { defaults: Settings::default(), conventions: Arch::ALL.iter().map(describe).collect() })
    }
}

//! A workbench link to the run that a check looked at. `www/store/link.ts` reads it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::course::answers::ANSWERS;
use crate::course::grading::Graded;
use crate::course::{Assignment, Scenario};
use crate::vm::project::archive::Entries;
use crate::vm::{Contents, Editable};

/// Firefox opens no address of more than 1 MiB.
const LONGEST_LINK: usize = 1_000_000;
const LARGEST_UNPACKED: usize = 16 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Link {
    /// The check passed, or there is no program to open.
    None,
    TooLarge,
    /// `fragment` follows the site's address.
    To {
        fragment: String,
        has_moment: bool,
    },
}

impl Link {
    /// A check that only needs one which failed leads to the run of that one.
    pub fn to_failure(
        assignment: &Assignment,
        files: &Entries,
        graded: &Graded,
        mut index: usize,
        title: &str,
    ) -> Self {
        let (definition, results) = (&assignment.definition, &graded.report.checks);
        while graded.holds[index]
            && let Some(needed) = definition.needed_by(index).find(|&it| !results[it].passed)
        {
            index = needed;
        }
        let (check, result) = (definition.check(index), &results[index]);
        if result.passed || !check.needs_run() {
            return Self::None;
        }
        let scenario = result.moment.as_ref().map_or(&assignment.scenario, |moment| &moment.scenario);
        let Some(program) = program(assignment, files, index, scenario, graded.main_class.as_ref()) else {
            return Self::None;
        };
        let event = result.moment.as_ref().and_then(|moment| moment.event);
        let visit = assignment.visit_of(check).filter(|_| result.moment.is_some());
        let cost = graded.measures[index].map(|it| it.cost);
        let place = without_nulls(json!({ "event": event, "visit": visit, "cost": cost }));
        let shared = json!({ "program": program, "title": title, "graded": place }).to_string();
        let deflated = miniz_oxide::deflate::compress_to_vec_zlib(shared.as_bytes(), 6);
        let fragment = format!("#v2.{}", URL_SAFE_NO_PAD.encode(deflated));
        if shared.len() > LARGEST_UNPACKED || fragment.len() > LONGEST_LINK {
            return Self::TooLarge;
        }
        Self::To { fragment, has_moment: event.is_some() || visit.is_some() }
    }
}

/// What the check at `index` ran, as `www/store/program.ts` has it.
fn program(
    assignment: &Assignment,
    submitted: &Entries,
    index: usize,
    scenario: &Scenario,
    main_class: Option<&String>,
) -> Option<Value> {
    let mut files = assignment.files_of_check(index, submitted.clone()).ok()?;
    // The run did not have it.
    files.remove(ANSWERS);
    let policy = assignment.policy.as_ref().and_then(|name| files.remove_entry(name));
    let file = |(name, contents)| match contents {
        Contents::Text(text) => json!({ "name": name, "text": text }),
        Contents::Bytes(bytes) => json!({ "name": name, "base64": URL_SAFE_NO_PAD.encode(bytes) }),
    };
    let mut policy = Editable::of(policy, None).ok()?.files.pop().map(file);
    policy.iter_mut().for_each(|policy| policy["used"] = true.into());
    Some(without_nulls(json!({
        "files": Editable::of(files, None).ok()?.files.into_iter().map(file).collect::<Vec<_>>(),
        "settings": scenario.settings,
        "mainClass": scenario.main.as_ref().or(main_class),
        "arguments": scenario.arguments,
        "input": scenario.input,
        "policy": policy,
    })))
}

/// In a link, a field that has no value is left out.
fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}

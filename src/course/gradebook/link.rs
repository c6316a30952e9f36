//! A workbench link to the run that a check looked at. `www/store/link.ts` reads it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use crate::course::Scenario;
use crate::vm::project::archive::Entries;
use crate::vm::{Contents, Editable, Source};

/// Firefox opens no address of more than 1 MiB.
const LONGEST_LINK: usize = 1_000_000;
const LARGEST_UNPACKED: usize = 16 << 20;

pub struct Link<'a> {
    pub title: String,
    pub files: Entries,
    pub policy: Option<Source>,
    pub scenario: &'a Scenario,
    /// The position of the event that decided the check.
    pub event: Option<usize>,
    /// What the run cost, by which the page can tell whether it has repeated it.
    pub cost: Option<u64>,
}

impl Link<'_> {
    /// What follows the site's address, or `None` if no browser would open it.
    pub fn fragment(self) -> Option<String> {
        let file = |(name, contents)| match contents {
            Contents::Text(text) => json!({ "name": name, "text": text }),
            Contents::Bytes(bytes) => json!({ "name": name, "base64": URL_SAFE_NO_PAD.encode(bytes) }),
        };
        let files: Vec<Value> = Editable::of(self.files, None).ok()?.files.into_iter().map(file).collect();
        let Scenario { settings, main, input, arguments } = self.scenario;
        let policy = self.policy.map(|it| json!({ "name": it.name, "text": it.text, "used": true }));
        let program = without_nulls(json!({
            "files": files,
            "settings": settings,
            "mainClass": main,
            "arguments": arguments,
            "input": input,
            "policy": policy,
        }));
        let graded = without_nulls(json!({ "event": self.event, "cost": self.cost }));
        let shared = json!({ "program": program, "title": self.title, "graded": graded }).to_string();
        let deflated = miniz_oxide::deflate::compress_to_vec_zlib(shared.as_bytes(), 6);
        let fragment = format!("#v2.{}", URL_SAFE_NO_PAD.encode(deflated));
        (shared.len() <= LARGEST_UNPACKED && fragment.len() <= LONGEST_LINK).then_some(fragment)
    }
}

/// In a link, a field that has no value is left out.
fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}

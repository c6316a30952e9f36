//! Telling whether two submissions hold the same work.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::course::Assignment;
use crate::course::student::is_id_file;
use crate::course::submission::is_answers_name;
use crate::host::path;
use crate::vm::project::archive::Entries;
use crate::vm::{Project, Source};

/// The digests of the files that differ from the starter's, in order. Names and white space are no part of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint(Vec<[u8; 32]>);

fn digest(bytes: &[u8]) -> [u8; 32] {
    match Source::decode("", bytes, None) {
        Ok(source) => Sha256::digest(source.text.split_whitespace().collect::<String>()),
        Err(_) => Sha256::digest(bytes.iter().copied().filter(|it| !it.is_ascii_whitespace()).collect::<Vec<_>>()),
    }
    .into()
}

impl Fingerprint {
    /// `claimed` is another student's variant, which the files may have been copied from.
    pub fn of(files: &Entries, assignment: &Assignment, claimed: Option<&Assignment>) -> Self {
        let has_source = files.keys().any(|name| Project::is_source_name(name));
        // A report or an editor's settings would tell a copy from its original, and so would the classes of a build.
        let is_work = |name: &str| {
            Project::is_source_name(name)
                || is_answers_name(name)
                || assignment.starter.keys().any(|it| path::file_name(it) == path::file_name(name))
                || !has_source && Project::is_input_name(name)
        };
        let given: Vec<_> =
            claimed.into_iter().chain([assignment]).flat_map(|it| it.starter.values()).map(|it| digest(it)).collect();
        let is_fixed = |name: &str| {
            is_id_file(name) || assignment.locked.iter().any(|it| path::file_name(it) == path::file_name(name))
        };
        let mut digests: Vec<_> =
            files.iter().filter(|it| is_work(it.0) && !is_fixed(it.0)).map(|it| digest(it.1)).collect();
        digests.retain(|digest| !given.contains(digest));
        digests.sort_unstable();
        digests.dedup();
        Self(digests)
    }

    pub fn is_starter(&self) -> bool {
        self.0.is_empty()
    }
}

//! The zip that Gradescope builds an autograder from. It carries Siphon itself, so a course's grades never change
//! with a new release.

use super::Assignment;
use crate::host::path;
use crate::vm::project::archive::{self, Entries};

/// `siphon` is the files of the npm package that the command line needs.
pub fn autograder(assignment: &Assignment, siphon: Entries) -> Vec<u8> {
    let mut entries = Entries::from([
        ("setup.sh".into(), include_bytes!("gradescope/setup.sh").into()),
        ("run_autograder".into(), include_bytes!("gradescope/run_autograder").into()),
    ]);
    for (folder, files) in [("assignment", assignment.entries()), ("siphon", siphon)] {
        entries.extend(files.into_iter().map(|(name, bytes)| (path::join(folder, &name), bytes)));
    }
    archive::pack(&entries)
}

//! What was written against a release, on today's crate. See `tests/released/README.md`.

// Later releases may deprecate what it uses, and later tools may have other tastes.
#[allow(warnings, clippy::all)]
#[rustfmt::skip]
#[path = "../released/5ce9c7e/rust/mod.rs"]
mod rust;

use crate::support::repository;
use std::path::Path;

fn add_contents(path: &Path, checksum: &mut crc32fast::Hasher) {
    if path.is_file() {
        return checksum.update(&std::fs::read(path).unwrap());
    }
    let mut entries: Vec<_> = std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.retain(|entry| !entry.file_name().unwrap().to_string_lossy().starts_with('.'));
    entries.sort();
    entries.iter().for_each(|entry| add_contents(entry, checksum));
}

/// A renaming across the whole repository would otherwise mend the very files that are there to catch it.
#[test]
fn the_files_of_the_release_have_not_been_edited() {
    let mut checksum = crc32fast::Hasher::new();
    add_contents(&repository("tests/released/5ce9c7e"), &mut checksum);
    assert_eq!(checksum.finalize(), 0x3f37_34af, "undo the change, and mend Siphon instead");
}

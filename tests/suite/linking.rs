//! Reflection, method handles, loader constraints and the messages of null pointers, against what HotSpot prints.

use crate::support::Java;

fn matches_hotspot(name: &str) {
    Java::file(&format!("linking/{name}.java")).run().matches(&format!("linking/{name}"));
}

#[test]
fn says_what_was_null() {
    matches_hotspot("NullMessages");
}

#[test]
fn reflects_on_classes_members_and_arrays() {
    matches_hotspot("Reflective");
}

#[test]
fn links_every_kind_of_handle() {
    matches_hotspot("Handles");
}

#[test]
fn holds_loaders_to_their_constraints() {
    matches_hotspot("Constraints");
}

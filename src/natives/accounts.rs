//! Checks that `accounts.txt` says, for every native, how its work is paid for.

use std::collections::BTreeSet;

/// Each class and method that the accounts name. Overloads count as one.
fn accounted() -> Vec<(&'static str, &'static str)> {
    let lines = include_str!("accounts.txt").lines().filter(|line| !line.starts_with('#'));
    let mut class = "";
    let words = lines.flat_map(str::split_whitespace).filter_map(|word| match word.strip_suffix(':') {
        Some(name) => {
            class = name;
            None
        }
        None => Some((class, word)),
    });
    words.collect()
}

#[test]
fn every_native_and_intrinsic_is_accounted_for_once() {
    let spellings = super::table().spellings();
    let natives: BTreeSet<_> = spellings.map(|(class, it)| (class, it.split('(').next().unwrap_or(it))).collect();
    let listed = BTreeSet::from_iter(accounted());
    let (missing, stale) = (Vec::from_iter(natives.difference(&listed)), Vec::from_iter(listed.difference(&natives)));
    assert!(missing.is_empty(), "if its work grows with its input, charge for it; then list it: {missing:?}");
    assert!(stale.is_empty(), "these are no natives: {stale:?}");
    assert_eq!(accounted().len(), listed.len(), "a native is listed twice");
}

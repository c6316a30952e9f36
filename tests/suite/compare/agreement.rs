//! The `hotspot` policy against C2 itself, on every program of `tests/programs/hotspot` and on the lessons.
//!
//! A verdict counts if both VMs compiled its call, and agrees only if its reason is the same too. A trap counts if it
//! fired in code that both VMs made, and agrees only if both fired it under the same chain of callers, for the same reason
//! and with the same action. What only one VM compiled is kept to a small share.
//!
//! Both VMs wait for each compilation, so every run gives the same figures.

use super::{on_hotspot, program};
use crate::support::repository;
use siphon::compare::{Agreement, HotSpotComparison, Tally, compare};

/// Those that use nothing that only Siphon has.
const LESSONS: [&str; 7] = ["Shapes", "Inlining", "Receivers", "LongLoop", "FailedGuard", "LateClass", "Vanishing"];

fn compared(path: &str) -> HotSpotComparison {
    let (java, flags) = program(path);
    let (printed, log) = on_hotspot(&java, &flags);
    let run = java.run().prints(&printed);
    compare(run.vm.events().iter(), &log).unwrap()
}

fn total(tally: Tally) -> u32 {
    tally.same + tally.alike + tally.differs + tally.one_sided
}

#[test]
fn verdicts_and_traps_are_c2s_and_the_manual_has_the_rest() {
    let files = std::fs::read_dir(repository("tests/programs/hotspot")).unwrap();
    let mut paths: Vec<_> = files.map(|it| format!("hotspot/{}", it.unwrap().file_name().display())).collect();
    paths.sort();
    assert!(paths.len() >= 40);
    paths.extend(LESSONS.map(|name| format!("lessons/{name}.java")));

    let manual = std::fs::read_to_string(repository("docs/hotspot.md")).unwrap();
    let (mut calls, mut traps, mut differing, mut unlisted) = (Vec::new(), Vec::new(), String::new(), Vec::new());
    for path in &paths {
        let comparison = compared(path);
        let lone_loop =
            comparison.compilations.iter().any(|pair| pair.label.contains("(OSR)") && pair.sides[1].is_none());
        let notes: Vec<_> = comparison.notes.iter().map(|note| note.starts_with("Only Siphon compiled")).collect();
        assert_eq!(notes, [true][..lone_loop.into()], "{path}\n{comparison}");
        assert!(
            comparison.compilations.iter().any(|pair| pair.sides.iter().all(Option::is_some)),
            "{path}\n{comparison}"
        );
        let (own_calls, own_traps) = (comparison.call_tally(), comparison.trap_tally());
        if own_calls.alike + own_calls.differs > 0 || own_traps.same < total(own_traps) {
            differing += &format!("{path}\n{comparison}\n");
            let name = path.split(['/', '.']).nth(1).unwrap();
            unlisted.extend((!manual.contains(&format!("`{name}`"))).then_some(name));
        }
        calls.extend(comparison.compilations.iter().flat_map(|pair| &pair.calls).map(|row| row.agreement));
        traps.extend(comparison.traps.iter().map(|row| row.agreement));
    }

    let [calls, traps] = [calls, traps].map(|rows: Vec<Agreement>| Tally::from_iter(rows));
    let [shared_calls, shared_traps] = [calls, traps].map(|tally| total(tally) - tally.one_sided);
    println!("{differing}{} programs. Verdicts: {calls:?}. Traps: {traps:?}", paths.len());
    assert!(shared_calls >= 800 && 100 * calls.same >= 99 * shared_calls);
    assert!(shared_traps >= 40 && 100 * traps.same >= 95 * shared_traps);
    assert!(100 * calls.one_sided <= 3 * shared_calls && 100 * traps.one_sided <= 6 * shared_traps);
    assert_eq!(unlisted, [""; 0], "docs/hotspot.md must say why these differ");
}

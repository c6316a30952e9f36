//! Reading HotSpot's log, whole and damaged, and matching it with a run that did something else.

use super::{on_hotspot, program};
use crate::support::{Java, Run};
use siphon::compare::{Agreement, HotSpotComparison, LogError, compare};
use siphon::events::log_compilation;
use std::sync::LazyLock;

fn second_shape() -> Java {
    program("hotspot/SecondShape.java").0
}

static LOG: LazyLock<String> = LazyLock::new(|| String::from_utf8(on_hotspot(&second_shape(), "").1).unwrap());

fn beside(run: &Run, log: impl AsRef<[u8]>) -> HotSpotComparison {
    compare(run.vm.events().iter(), log.as_ref()).unwrap()
}

#[test]
fn what_differs_is_found_under_its_own_chain_of_callers() {
    let run = second_shape().flags("-XX:CompileCommand=dontinline,*::area -XX:-UseOnStackReplacement").run();
    let comparison = beside(&run, &*LOG);
    let first = comparison.compilations.iter().find(|pair| pair.label == "SecondShape::total").unwrap();
    let rows: Vec<_> = first.calls.iter().map(|row| (row.bci, &*row.callee, row.agreement)).collect();
    assert_eq!(rows, [(4, "SecondShape::pick", Agreement::Same), (7, "SecondShape$Square::area", Agreement::Differs)]);
    let looped = comparison.compilations.iter().find(|pair| pair.label == "SecondShape::main @ 4 (OSR)").unwrap();
    assert!(matches!(looped.sides, [None, Some(_)]));
    let trap = |chain: &[&str]| comparison.traps.iter().find(|row| row.chain == chain).unwrap().agreement;
    assert_eq!(trap(&["SecondShape::pick @ 3"]), Agreement::Same);
    assert_eq!(trap(&["SecondShape::main @ 12", "SecondShape::total @ 7"]), Agreement::Alike);
    assert_eq!(trap(&["SecondShape::main @ 7"]), Agreement::OneSided);
}

#[test]
fn a_log_that_is_cut_short_gives_what_it_has() {
    let run = second_shape().run();
    let whole = beside(&run, &*LOG);
    // A VM that is killed leaves only the first part.
    let killed = beside(&run, &LOG[..LOG.find("</tty>").unwrap() - 9]);
    assert!(killed.notes[0].starts_with("The log is cut short, and lacks the decisions of "), "{killed}");
    assert_eq!((killed.call_tally().same, killed.trap_tally()), (0, whole.trap_tally()));
    for end in (200..LOG.len() - 100).step_by(LOG.len() / 40) {
        assert!(beside(&run, &LOG.as_bytes()[..end]).notes[0].starts_with("The log is cut short"), "at {end}");
    }
}

#[test]
fn a_log_is_read_however_it_was_saved_and_whatever_it_has_lost() {
    let run = second_shape().run();
    let whole = beside(&run, &*LOG).to_string();
    assert_eq!(beside(&run, format!("\u{feff}{}", LOG.replace('\n', "\r\n"))).to_string(), whole);
    let utf16: Vec<u8> = format!("\u{feff}{}", *LOG).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(beside(&run, utf16).to_string(), whole);
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..30 {
        let kept = LOG.lines().enumerate().filter(|&(number, _)| number < 2 || random.u8(..10) > 0);
        let comparison = beside(&run, kept.map(|(_, line)| line).collect::<String>());
        assert!(comparison.compilations.iter().any(|pair| pair.sides[0].is_some()));
    }
    for other in ["", "   151   12  b  4   T::f (7 bytes)", "<?xml version='1.0'?><project></project>"] {
        assert_eq!(compare(run.vm.events().iter(), other.as_bytes()).unwrap_err(), LogError::NotALog);
    }
}

#[test]
fn a_log_of_something_else_says_so() {
    let notes = |java: &Java, log: &[u8]| beside(&java.run(), log).notes.concat();
    let other = notes(&program("hotspot/Fibonacci.java").0, LOG.as_bytes());
    assert!(other.starts_with("The log is of SecondShape, and in it C2 compiled no method"), "{other}");
    let edited = crate::support::source_of("hotspot/SecondShape.java").replace("1000 + pick", "i + 1000 + pick");
    assert!(notes(&Java::named("SecondShape", &edited), LOG.as_bytes()).ends_with("so HotSpot ran other bytecode."));
    let only_c1 = on_hotspot(&second_shape(), "-XX:TieredStopAtLevel=1").1;
    let comparison = beside(&second_shape().run(), only_c1);
    assert!(comparison.notes[0].starts_with("The log has no code from C2"));
    assert!(comparison.compilations.iter().all(|pair| pair.sides[1].is_none()), "{comparison}");
    let mut cut = second_shape();
    cut.settings.max_events = 1;
    assert_eq!(notes(&cut, LOG.as_bytes()), "Siphon kept only its first 1 events, so its side stops early.");
}

#[test]
fn a_log_without_tiers_is_read_too() {
    let comparison = beside(&second_shape().run(), on_hotspot(&second_shape(), "-XX:-TieredCompilation").1);
    let tally = comparison.call_tally();
    assert!(tally.same >= 10 && tally.differs == 0, "{comparison}");
}

#[test]
fn siphons_own_log_says_all_that_its_events_do() {
    for name in ["SecondShape", "Lambdas", "MajorReceiver", "Intrinsics", "Handles"] {
        let run = program(&format!("hotspot/{name}.java")).0.run();
        let comparison = beside(&run, log_compilation(run.vm.events().iter(), "ppc64"));
        let calls = comparison.compilations.iter().flat_map(|pair| &pair.calls).map(|row| row.agreement);
        let mut rows = calls.chain(comparison.traps.iter().map(|row| row.agreement));
        assert!(comparison.call_tally().same > 0 && rows.all(|it| it == Agreement::Same), "{comparison}");
        assert_eq!(comparison.notes, ["This log is Siphon's own, and not HotSpot's."]);
    }
}

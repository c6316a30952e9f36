//! Time travel: every moment can be had again, from either side, and looking changes nothing.

use crate::support::{ARCHES, Java, repository};
use siphon::events::EventBody;
use siphon::host::Stream;
use siphon::vm::{Breakpoints, Goal, Replay, RunMoment, Status, Stop, Stride};

fn lesson(folder: &str, class: &str) -> Java {
    Java::named(class, &std::fs::read_to_string(repository(&format!("lessons/{folder}/{class}.java"))).unwrap())
}

pub fn replay_of(java: &Java) -> Replay {
    let (vm, host) = java.start();
    Replay::new(vm, host)
}

/// Runs to the end, or to a breakpoint.
pub fn advance(replay: &mut Replay, breakpoints: &Breakpoints) {
    while replay.advance(500_000, breakpoints) == Status::OutOfBudget && !replay.is_at_breakpoint() {}
}

pub fn go(replay: &mut Replay, goal: Goal) -> Stop {
    replay.travel(&[goal]).unwrap()
}

pub fn first_visit(replay: &mut Replay, file: &str, line: u32) -> Stop {
    replay.travel(&[Goal::Start, Goal::Line { file: file.into(), line, visits: 1 }]).unwrap()
}

/// Compiled code leaves dead words as they were, so they are no part of a moment.
pub fn place(stop: &Stop) -> impl PartialEq + std::fmt::Debug + use<> {
    let picture = stop.picture.as_ref().unwrap();
    let meanings = picture.words.iter().chain(&picture.registers).flat_map(|word| &word.meanings);
    let mut values: Vec<_> = meanings.filter_map(|it| Some((it.frame, it.label.clone(), it.value.clone()?))).collect();
    values.sort();
    (stop.moment, stop.events, stop.position.clone(), values)
}

#[test]
fn steps_back_retrace_steps_forward_through_every_change_of_tier() {
    for arch in ARCHES {
        let mut replay = replay_of(&lesson("whole-story", "Shapes").arch(arch));
        advance(&mut replay, &Breakpoints::new());
        let changes = replay.events().iter().enumerate().filter(|(_, event)| match &event.body {
            EventBody::Osr(osr) => !osr.jdk,
            EventBody::Deopt(deopt) => !deopt.frames[0].jdk,
            _ => false,
        });
        let changes: Vec<_> = changes.map(|(index, event)| (index, event.step)).take(3).collect();
        assert_eq!(changes.len(), 3);
        for (index, step) in changes {
            for (by, count) in [(Stride::Bytecode, 30), (Stride::Line, 6)] {
                go(&mut replay, Goal::Event { index });
                for _ in 0..count / 2 {
                    go(&mut replay, Goal::Previous { by });
                }
                let there: Vec<_> = (0..count).map(|_| go(&mut replay, Goal::Next { by })).collect();
                assert!(there[0].events <= index && index < there[count - 1].events, "{arch}, at step {step}");
                for expected in there.iter().rev().skip(1) {
                    assert_eq!(place(&go(&mut replay, Goal::Previous { by })), place(expected), "{arch}, by {by:?}");
                }
            }
        }
    }
}

#[test]
fn looking_never_changes_the_run() {
    for arch in ARCHES {
        let java = lesson("failed-guard", "FailedGuard").arch(arch);
        let (plain, mut replay) = (java.run(), replay_of(&java));
        let mut stops = Vec::new();
        // The first line is interpreted, and the second is reached in both tiers.
        for line in [21, 22, 10, 10, 23] {
            advance(&mut replay, &Breakpoints::from([("FailedGuard.java".into(), vec![line])]));
            let stop = go(&mut replay, Goal::Head);
            assert_eq!(stop.position.unwrap().activation.line, Some(line), "{arch}");
            stops.push(stop.moment);
            go(&mut replay, Goal::Moment { moment: RunMoment { step: stop.moment.step / 2, operations: 1 } });
            go(&mut replay, Goal::Next { by: Stride::Line });
        }
        assert!(stops.is_sorted_by(|earlier, later| earlier < later), "{arch}: {stops:?}");
        advance(&mut replay, &Breakpoints::new());
        assert_eq!(replay.head().cost(), plain.vm.cost(), "{arch}");
        assert_eq!(replay.host.text(Stream::Out), plain.out);
        assert!(replay.events().iter().eq(plain.vm.events().iter()), "{arch}");
    }
}

#[test]
fn a_listing_has_every_form_of_a_compilation() {
    let mut replay = replay_of(&lesson("failed-guard", "FailedGuard"));
    advance(&mut replay, &Breakpoints::new());
    let is_add = |body: &EventBody| matches!(body, EventBody::Compile(it) if it.method == "FailedGuard::add");
    let index = replay.events().iter().position(|event| is_add(&event.body)).unwrap();
    let listing = replay.listing(index).unwrap();
    let methods: Vec<_> = listing.methods.iter().map(|it| it.method.as_str()).collect();
    assert_eq!(methods, ["FailedGuard::add", "FailedGuard::value", "FailedGuard$Dime::cents"]);
    assert!(listing.ir.passes.len() > 1);
    let last = &listing.ir.passes.last().unwrap().rows;
    let mut nodes = listing.wasm.iter().filter_map(|line| line.node).peekable();
    assert!(
        nodes.peek().is_some() && nodes.all(|node| last.iter().any(|row| listing.ir.entry(row).node == Some(node)))
    );
}

#[test]
fn a_breakpoint_stops_at_the_first_bytecode_of_a_method() {
    for arch in ARCHES {
        let mut replay = replay_of(&lesson("call-ppc64", "Calls").arch(arch));
        for (line, method) in [(8, "Calls::main"), (3, "Calls::mix")] {
            advance(&mut replay, &Breakpoints::from([("Calls.java".into(), vec![line])]));
            let at = go(&mut replay, Goal::Head).position.unwrap().activation;
            assert_eq!((at.method.as_str(), at.bci), (method, 0), "{arch}");
        }
    }
}

#[test]
fn every_deoptimisation_of_a_storm_can_be_drawn() {
    let storm = "public class Storm {
        static int next(int i) { if (i > 20_000) siphon.Vm.deoptimizeFrames(); return i + 1; }
        @org.vmmagic.pragma.NoOptCompile
        public static void main(String[] args) { for (int i = 0; i < 20_200; ) i = next(i); }
    }";
    let mut replay = replay_of(&Java::named("Storm", storm).flags("-Xcomp"));
    advance(&mut replay, &Breakpoints::new());
    let recorded = replay.events().to_vec();
    let is_undrawn =
        |body: &EventBody| matches!(body, EventBody::Deopt(it) if !it.frames[0].jdk && it.stages.is_empty());
    let index = recorded.iter().rposition(|event| is_undrawn(&event.body)).unwrap();
    let EventBody::Deopt(deopt) = replay.event_with_pictures(index).unwrap().body else { panic!("another event") };
    assert_eq!(deopt.stages.len(), 2);
    assert_eq!((deopt.moves[0].variable.as_deref(), deopt.moves[0].value.as_str()), (Some("i"), "20199"));
    assert_eq!(replay.events(), recorded);
}

#[test]
fn a_step_by_line_crosses_the_class_library_in_both_directions() {
    let mut replay = replay_of(&lesson("osr", "LongLoop"));
    advance(&mut replay, &Breakpoints::new());
    let line = |stop: &Stop| stop.position.as_ref().unwrap().activation.line.unwrap();
    let printing = first_visit(&mut replay, "LongLoop.java", 11);
    let after = go(&mut replay, Goal::Next { by: Stride::Line });
    assert_eq!((line(&printing), line(&after)), (11, 12));
    assert!(after.moment.step > printing.moment.step + 100_000);
    assert_eq!(place(&go(&mut replay, Goal::Previous { by: Stride::Line })), place(&printing));
    assert_eq!(line(&go(&mut replay, Goal::Previous { by: Stride::Line })), 6);
}

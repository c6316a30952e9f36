//! A seeded schedule: racy programs go wrong, correct ones do not, and every run can be had again.

use crate::replay::{advance, go, place, replay_of};
use crate::support::{ARCHES, Java, Run};
use siphon::host::Stream;
use siphon::vm::{Breakpoints, Goal, Replay, Spender, Status, Stride, SwitchFinding, SwitchPlace};

const RACY: &str = "runtime/Racy.java";
const SYNCHRONISED: &str = "runtime/Synchronised.java";
const COMPILED: &str = "-Xcomp -XX:CompileCommand=compileonly,Racy::* -XX:+VerifyStack";
const EARLY: &str = "-XX:CompileThreshold=100 -XX:Tier4BackEdgeThreshold=200";

fn seeded(path: &str, seed: usize) -> Java {
    Java::file(path).arch(ARCHES[seed % 2]).flags(&format!("-XX:ScheduleSeed={seed}"))
}

fn finished(java: &Java) -> Replay {
    let mut replay = replay_of(java);
    advance(&mut replay, &Breakpoints::new());
    replay
}

fn writes<'a>(places: &'a [SwitchPlace], field: Option<&str>) -> &'a SwitchPlace {
    let is_it = |place: &&SwitchPlace| place.writes && place.changes > 0 && place.field.as_deref() == field;
    let own = places.iter().filter(is_it).min_by_key(|place| place.at.jdk);
    own.unwrap_or_else(|| panic!("no write of {field:?} was overtaken in {places:#?}"))
}

#[test]
fn short_racy_counters_lose_updates_under_every_seed_and_none_by_default() {
    Java::file(RACY).run().matches(RACY);
    let mut outputs = Vec::new();
    for flags in ["-Xint", COMPILED, EARLY] {
        for seed in 1..=6 {
            let run = seeded(RACY, seed).flags(flags).run();
            let counts: Vec<u32> = run.out.split_whitespace().map(|count| count.parse().unwrap()).collect();
            assert!(counts.len() == 5 && counts.iter().all(|&count| count < 2000), "{flags}, seed {seed}: {counts:?}");
            assert_eq!(run.has_compiled_its_own(), flags != "-Xint");
            assert!(!outputs.contains(&run.out), "two seeds gave {}", run.out);
            outputs.push(run.out);
        }
    }
}

#[test]
fn a_synchronised_program_is_right_under_every_seed() {
    let stress = format!("{EARLY} -XX:+DeoptimizeALot -XX:+VerifyStack -Xmn64k");
    for (seed, flags) in (1..=8).zip(["", EARLY, EARLY, &stress, &stress].into_iter().cycle()) {
        seeded(SYNCHRONISED, seed).flags(flags).run().matches(SYNCHRONISED);
    }
    for (seed, path) in (1..).zip(["language/PoolsAndVirtual.java", "compiler/OsrHoldingLock.java"]) {
        seeded(path, seed).run().matches(path);
    }
}

#[test]
fn slices_breakpoints_and_single_steps_change_nothing() {
    for (seed, path, line) in [(1, RACY, 15), (2, RACY, 19), (3, SYNCHRONISED, 64)] {
        let java = seeded(path, seed).flags(EARLY).flags("-Xmn64k");
        let whole = java.run();
        let assert_same = |out: &str, vm: &siphon::vm::Vm, how: &str| {
            assert_eq!((out, vm.cost()), (&*whole.out, whole.vm.cost()), "{path} {how}");
            assert!(vm.events().iter().eq(whole.vm.events().iter()), "{path} {how}");
        };

        let (mut vm, mut host) = java.start();
        while vm.run(&mut host, 37) == Status::OutOfBudget {}
        let sliced = Run::finish(vm, host);
        assert_same(&sliced.out, &sliced.vm, "in slices");

        // Stepping begins and ends all over the run, so that threads wait in both of a method's decodings.
        let mut replay = replay_of(&java);
        let breakpoints = Breakpoints::from([(path.rsplit('/').next().unwrap().into(), vec![line])]);
        for round in 0.. {
            let none = Breakpoints::new();
            if replay.advance(whole.vm.cost() / 60, if round % 3 == 0 { &breakpoints } else { &none })
                != Status::OutOfBudget
            {
                break;
            }
            let steps = vec![Goal::Next { by: Stride::Bytecode }; 1500];
            replay.travel(&[&[Goal::Head], &steps[..]].concat()).unwrap();
            replay.go_on_from_here();
        }
        assert_same(&replay.host.text(Stream::Out), replay.head(), "with steps");
    }
}

#[test]
fn each_race_is_found_at_its_line_and_can_be_gone_to() {
    for (seed, flags) in [(1, "-Xint"), (2, "-Xint"), (3, COMPILED), (4, COMPILED)] {
        let mut replay = finished(&seeded(RACY, seed).flags(flags));
        let switches = replay.switches();
        assert_eq!(switches.seed, Some(seed as u32));
        let expected = [
            (Some("total"), 11, SwitchFinding::DataRace),
            (Some("field"), 15, SwitchFinding::DataRace),
            (None, 19, SwitchFinding::DataRace),
            (Some("published"), 23, SwitchFinding::Volatile),
            (Some("size"), 42, SwitchFinding::Library),
        ];
        for (field, line, finding) in expected {
            let found = writes(&switches.places, field);
            assert_eq!((found.caller.as_ref().unwrap_or(&found.at).line, found.finding), (Some(line), finding));
            let example = found.example.as_ref().unwrap();
            assert_eq!(
                (example.compiled, example.index),
                (flags == COMPILED && !found.at.jdk, field.is_none().then_some(1))
            );
            assert_ne!(example.before, example.after);
            assert!(example.written.as_ref().is_some_and(|it| (1..=2000).contains(&it.parse::<u32>().unwrap())));

            let stop = go(&mut replay, Goal::Turn { step: example.back, thread_id: example.thread_id });
            let position = stop.position.clone().unwrap();
            assert_eq!((position.thread_id, position.activation), (example.thread_id, found.at.clone()));
            go(&mut replay, Goal::Start);
            assert_eq!(place(&go(&mut replay, Goal::Moment { moment: stop.moment })), place(&stop));
        }
    }
}

#[test]
fn no_race_is_claimed_where_there_is_none() {
    for (seed, flags) in [(1, ""), (2, EARLY), (3, "-Xmn64k")] {
        let places = finished(&seeded(SYNCHRONISED, seed).flags(flags)).switches().places;
        let claims = |it: &&SwitchPlace| matches!(it.finding, SwitchFinding::DataRace | SwitchFinding::Library);
        assert_eq!(places.iter().find(claims), None);
        for field in ["byMethod", "byBlock", "byLock"] {
            assert!(places.iter().any(|it| it.writes && it.field.as_deref() == Some(field)), "no switch at {field}");
        }
    }
    let usual = finished(&Java::file(RACY)).switches();
    assert!(usual.seed.is_none() && usual.switches > 0 && usual.places.is_empty());
}

#[test]
fn a_profile_charges_each_line_as_it_does_under_the_default_schedule() {
    let profiled = |java: Java| {
        let (mut vm, mut host) = java.start();
        vm.start_profiling(&mut host);
        let (run, plain) = (Run::finish(vm, host), java.run());
        assert_eq!((&run.out, run.vm.cost()), (&plain.out, plain.vm.cost()));
        let profile = run.vm.profile();
        assert_eq!(profile.shares.iter().map(|share| share.steps).sum::<u64>(), run.vm.cost());
        [11, 15, 19].map(|line| {
            let shares = profile.shares.iter().filter(|share| share.spender == Spender::Interpreted);
            let own = shares.filter(|share| share.line.is_some_and(|it| profile.lines[it as usize].line == line));
            own.map(|share| share.steps).sum::<u64>()
        })
    };
    let usual = profiled(Java::file(RACY));
    assert!(usual.iter().all(|&steps| steps > 10_000));
    assert_eq!(profiled(seeded(RACY, 2)), usual);
}

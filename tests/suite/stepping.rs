//! Steps by line, breakpoints and landmarks: each stops once for each visit to a line, in either tier.

use crate::replay::{advance, first_visit, go, place, replay_of};
use crate::support::{ARCHES, Java};
use siphon::events::EventBody;
use siphon::vm::{Arch, Breakpoints, Goal, Replay, Stop, Stride};

const NEXT_LINE: Goal = Goal::Next { by: Stride::Line };
const PREVIOUS_LINE: Goal = Goal::Previous { by: Stride::Line };

const FIBONACCI: &str = "public class Main {
    static int fib(int n) {
        if (n < 2) {
            return n;
        }
        int a = fib(n - 1);
        int b = twice(n);
        return a + b + fib(n - 2);
    }
    static int twice(int n) {
        return 2 * n;
    }
    public static void main(String[] args) {
        int warm = fib(22);
        int watched = fib(7);
    }
}";

const LOOPS: &str = "public class Main {
    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) sum += i * 3L;
        for (int i = 0; i < 200_000; i++) {
            sum += i * 2L;
            if (i % 3 == 0) {
                sum -= 1;
            }
        }
        System.out.println(sum);
    }
}";

fn finished(java: &Java) -> Replay {
    let mut replay = replay_of(java);
    advance(&mut replay, &Breakpoints::new());
    replay
}

fn line(stop: &Stop) -> u32 {
    stop.position.as_ref().unwrap().activation.line.unwrap()
}

fn variable(stop: &Stop, name: &str) -> Option<i64> {
    let picture = stop.picture.as_ref().unwrap();
    let mut meanings = picture.words.iter().chain(&picture.registers).flat_map(|word| &word.meanings);
    meanings.find(|it| it.frame == 0 && it.variable.as_deref() == Some(name))?.value.as_ref()?.parse().ok()
}

fn own_osrs(replay: &Replay) -> Vec<usize> {
    let events = replay.events().iter().enumerate();
    events.filter(|(_, it)| matches!(&it.body, EventBody::Osr(osr) if !osr.jdk)).map(|(index, _)| index).collect()
}

/// Continues as the page does, from the moment that is being looked at, and counts the stops.
fn stops_from_here(replay: &mut Replay, line: u32) -> Vec<Stop> {
    let mut stops = Vec::new();
    loop {
        replay.go_on_from_here();
        advance(replay, &Breakpoints::from([("Main.java".into(), vec![line])]));
        if !replay.is_at_breakpoint() {
            return stops;
        }
        stops.push(go(replay, Goal::Head));
    }
}

#[test]
fn a_breakpoint_stops_as_often_in_compiled_code_as_in_the_interpreter() {
    // Line 7 has no operation of its own once `twice` is inlined.
    for (line, visits) in [(3, 41), (6, 20), (7, 20), (8, 20), (11, 20)] {
        for (flags, is_compiled) in [("-Xint", false), ("-Xmixed", true)] {
            let mut replay = finished(&Java::source(FIBONACCI).flags(flags));
            first_visit(&mut replay, "Main.java", 15);
            let stops = stops_from_here(&mut replay, line);
            assert_eq!(stops.len(), visits, "line {line}, {flags}");
            assert!(stops.iter().all(|stop| stop.position.as_ref().unwrap().compile.is_some() == is_compiled));
        }
    }
}

#[test]
fn a_step_by_line_takes_one_turn_of_a_one_line_loop() {
    for arch in ARCHES {
        let mut replay = finished(&Java::source(LOOPS).arch(arch));
        first_visit(&mut replay, "Main.java", 4);
        let turns: Vec<_> = (0..3).map(|_| variable(&go(&mut replay, NEXT_LINE), "i")).collect();
        assert_eq!(turns, [Some(0), Some(1), Some(2)], "{arch}");

        let index = own_osrs(&replay)[0];
        go(&mut replay, Goal::Event { index });
        let turns: Vec<_> = (0..3).map(|_| go(&mut replay, NEXT_LINE)).collect();
        let first = variable(&turns[0], "i").unwrap();
        assert_eq!([1, 2].map(|turn| variable(&turns[turn], "i")), [Some(first + 1), Some(first + 2)], "{arch}");
        assert_eq!(place(&go(&mut replay, PREVIOUS_LINE)), place(&turns[1]), "{arch}");
    }
}

#[test]
fn a_step_by_line_and_back_returns_to_an_osr() {
    for arch in ARCHES {
        let mut replay = finished(&Java::source(LOOPS).arch(arch));
        for index in own_osrs(&replay) {
            let entered = go(&mut replay, Goal::Event { index });
            go(&mut replay, NEXT_LINE);
            assert_eq!(place(&go(&mut replay, PREVIOUS_LINE)), place(&entered), "{arch}");
        }
    }
}

#[test]
fn compiled_code_names_its_variables_between_safepoints() {
    assert_eq!(operations_with_names("-XX:LoopUnrollLimit=0"), 80);
    // In an unrolled turn `i` is in no register once it has been used, since the next comes from the first turn's.
    assert!(operations_with_names("") > 40);
}

/// Steps through 80 operations of the second loop. Wherever `sum` and `i` both have a place, they must be right.
fn operations_with_names(flags: &str) -> usize {
    let mut replay = finished(&Java::source(LOOPS).flags(flags));
    let index = *own_osrs(&replay).last().unwrap();
    go(&mut replay, Goal::Event { index });
    let mut lines = Vec::new();
    for _ in 0..80 {
        let stop = go(&mut replay, Goal::Next { by: Stride::Bytecode });
        let (Some(sum), Some(i)) = (variable(&stop, "sum"), variable(&stop, "i")) else { continue };
        // What the second loop has added after so many turns. Its `if` may be half done, or done and `i` not yet raised.
        let after = |turns: i64| 3 * 199_999 * 100_000 + turns * (turns - 1) - (turns + 2) / 3;
        assert!([after(i), after(i) + 2 * i, after(i + 1)].contains(&sum), "sum {sum} with i {i}");
        lines.push(line(&stop));
    }
    assert!([5, 6, 7, 8].iter().all(|line| lines.contains(line)), "{lines:?}");
    lines.len()
}

#[test]
fn a_breakpoint_stops_once_for_each_turn_that_was_copied() {
    let text = "public class Main {
        static int total;
        static void add(int x) { total += x; }
        static void turns(int n) {
            for (int i = 0; i < n; i++) total ^= i;
            for (int i = 0; i < n; i++) {
                add(1);
            }
            for (int i = 0; i < 3; i++) {
                total *= 3;
            }
        }
        public static void main(String[] args) {
            for (int i = 0; i < 700; i++) turns(99);
            turns(37);
        }
    }";
    let mut replay = finished(&Java::source(text));
    // As in the interpreter, the first loop's line is also visited before the loop, and for the test that ends it.
    for (line, visits) in [(5, 37 + 2), (3, 37), (7, 37), (10, 3)] {
        first_visit(&mut replay, "Main.java", 15);
        let stops = stops_from_here(&mut replay, line);
        assert!(stops.iter().all(|stop| stop.position.as_ref().unwrap().compile.is_some()), "line {line}");
        assert_eq!(stops.len(), visits, "line {line}");
    }
}

#[test]
fn a_breakpoint_is_in_one_package_only() {
    let java = Java::named("Main", "package game; public class Main { void main() {\nint x = 1;\n} }");
    let java = Java::from(siphon::vm::Program { main_class: "game.Main".into(), ..java.program });
    for (path, found) in [("game/Main.java", true), ("Main.java", false), ("other/Main.java", false)] {
        assert_eq!(first_visit(&mut finished(&java), path, 2).found, found, "{path}");
    }
}

#[test]
fn a_landmark_finds_its_moment_in_a_run_whose_steps_differ() {
    let java = Java::source(FIBONACCI).flags("-Xint");
    let mut replay = finished(&java);
    first_visit(&mut replay, "Main.java", 15);
    (0..25).for_each(|_| drop(go(&mut replay, NEXT_LINE)));
    let wanted = go(&mut replay, Goal::Next { by: Stride::Bytecode });
    let anchor = Goal::Moment { moment: first_visit(&mut replay, "Main.java", 15).moment };
    let mark = replay.landmark(&anchor, wanted.moment).unwrap();
    assert!(mark.visits > 1);

    let dearer = Java::source(&FIBONACCI.replace("fib(22)", "fib(23)")).flags("-Xint").arch(Arch::Sparc);
    for (java, is_same_run) in [(java, true), (dearer, false)] {
        let mut other = finished(&java);
        first_visit(&mut other, "Main.java", 15);
        let way = [
            Goal::Line { file: mark.file.clone(), line: mark.line, visits: mark.visits },
            Goal::Later { by: mark.later },
        ];
        let found = other.travel(&way).unwrap();
        assert_eq!((&found.position, variable(&found, "n")), (&wanted.position, variable(&wanted, "n")));
        assert_eq!(found.moment == wanted.moment, is_same_run);
    }
}

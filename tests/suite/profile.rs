//! The profile is exact: its parts add up, each lands where the work was written, and making it changes nothing.

use crate::replay::{advance, go, replay_of};
use crate::support::{ARCHES, Java, Run, Scratch};
use siphon::vm::{Breakpoints, Goal, Pause, Profile, Share, Spender, write_collapsed};

fn profiled(java: &Java) -> (Run, Profile) {
    let (mut vm, mut host) = java.start();
    vm.start_profiling(&mut host);
    let run = Run::finish(vm, host);
    let profile = run.vm.profile();
    (run, profile)
}

fn on_line(profile: &Profile, line: u32) -> impl Iterator<Item = &Share> {
    profile.shares.iter().filter(move |share| share.line.is_some_and(|it| profile.lines[it as usize].line == line))
}

fn steps<'a>(shares: impl IntoIterator<Item = &'a Share>) -> u64 {
    shares.into_iter().map(|share| share.steps).sum()
}

fn by(profile: &Profile, line: u32, spender: Spender) -> u64 {
    steps(on_line(profile, line).filter(|share| share.spender == spender))
}

fn collapsed(profile: &Profile) -> Vec<(String, u64)> {
    let mut text = Vec::new();
    write_collapsed(profile, &mut text).unwrap();
    parsed(&String::from_utf8(text).unwrap())
}

fn parsed(text: &str) -> Vec<(String, u64)> {
    let parse = |line: &str| line.rsplit_once(' ').map(|(stack, steps)| (stack.into(), steps.parse().unwrap()));
    text.lines().map(|line| parse(line).unwrap()).collect()
}

#[test]
fn the_parts_add_up_to_the_cost_and_the_run_is_unchanged() {
    let programs = ["language/ThreadBasics", "language/ExceptionFlow", "compiler/NestedLockDeopt", "lessons/Shapes"];
    for (name, arch) in programs.into_iter().zip(ARCHES.into_iter().cycle()) {
        let java = Java::file(&format!("{name}.java")).arch(arch);
        let (plain, (run, profile)) = (java.run(), profiled(&java));
        assert_eq!((&run.out, &run.status, run.vm.cost()), (&plain.out, &plain.status, plain.vm.cost()), "{name}");
        assert!(run.vm.events().iter().eq(plain.vm.events().iter()), "{name}");
        assert_eq!(steps(&profile.shares), run.vm.cost(), "{name}");
        assert_eq!(collapsed(&profile).iter().map(|(_, steps)| steps).sum::<u64>(), run.vm.cost(), "{name}");
    }
}

const LINES: &str = "public class Main {
    static int twice(int x) {
        return x / 7 / 9;
    }
    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += twice(i);
            sum ^= i;
        }
        System.out.println(sum);
    }
}";

#[test]
fn an_interpreted_line_is_charged_the_prices_of_its_bytecodes() {
    let (_, profile) = profiled(&Java::source(LINES).flags("-Xint"));
    // Two loads, an xor and a store. Then a load, two constants, two divisions and a return.
    assert_eq!(steps(on_line(&profile, 9)), 100_000 * 4 * 3);
    assert_eq!(by(&profile, 3, Spender::Interpreted), 100_000 * (3 * 3 + 2 * 18 + 6));
    assert_eq!(by(&profile, 3, Spender::Runtime) + by(&profile, 8, Spender::Runtime), 0);
}

#[test]
fn an_inlined_method_keeps_its_own_steps_though_it_has_no_poll() {
    let (_, profile) = profiled(&Java::source(LINES));
    let [inlined, head] = [3, 7].map(|line| by(&profile, line, Spender::Compiled));
    assert!(inlined > 2 * head && head > 50_000, "{inlined} steps in the body, and {head} in the loop's head");
    let stacks = collapsed(&profile);
    let twice: Vec<_> = stacks.iter().filter(|(stack, _)| stack.contains("twice")).collect();
    assert_eq!(twice, [&("Main::main;Main::twice".into(), steps(on_line(&profile, 3)))]);
}

#[test]
fn the_librarys_work_is_charged_to_the_line_that_called_it() {
    let java = Java::source(
        "void main() {
            var list = new java.util.ArrayList<>(java.util.Collections.nCopies(30_000, 1));
            while (!list.isEmpty()) {
                list.remove(0);
            }
        }",
    );
    let (run, profile) = profiled(&java);
    assert!(steps(on_line(&profile, 4)) > run.vm.cost() / 10 * 9);
    let (stack, _) = collapsed(&profile).into_iter().max_by_key(|&(_, steps)| steps).unwrap();
    assert_eq!(
        stack,
        "Main::main;java.util.ArrayList::remove;java.util.ArrayList::fastRemove;java.lang.System::arraycopy"
    );
}

#[test]
fn bytes_and_their_collection_are_charged_to_the_lines_that_allocated() {
    let java = Java::source(
        "static Object kept;
        void main() {
            for (int i = 0; i < 40_000; i++) {
                kept = new long[100];
                kept = new long[300];
            }
            System.gc();
        }",
    );
    for flags in ["-Xint", "-Xmn1m"] {
        let (_, profile) = profiled(&java.clone().flags(flags));
        let [small, large] = [4, 5].map(|line| on_line(&profile, line).map(|share| share.bytes).sum::<u64>());
        assert_eq!(large - small, 40_000 * 200 * 8, "{flags}");
        assert_eq!([4, 5].map(|line| by(&profile, line, Spender::Collector)), [small / 4, large / 4], "{flags}");
        assert!(by(&profile, 7, Spender::Collector) > 0, "the full collection's copying is the caller's");
    }
}

#[test]
fn deep_recursion_is_folded_and_says_so() {
    let source = "int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); } void main() { IO.println(down(DEPTH)); }";
    for (depth, folded) in [("20", false), ("5000", true)] {
        let (run, profile) = profiled(&Java::source(&source.replace("DEPTH", depth)));
        let stacks = collapsed(&profile);
        let deepest = stacks.iter().map(|(stack, _)| stack.matches("::down").count()).max();
        assert_eq!((profile.folded, deepest), (folded, Some(if folded { 127 } else { 21 })));
        assert_eq!(steps(&profile.shares), run.vm.cost());
    }
}

#[test]
fn long_methods_that_call_each_other_are_folded_before_they_fill_the_memory() {
    let (body, calls) = ("x = x * 3 + 1;".repeat(20), "a(n - 1, x); b(n - 1, x); c(n - 1, x); d(n - 1, x);");
    let methods =
        ["a", "b", "c", "d"].map(|name| format!("void {name}(int n, int x) {{ {body} if (n > 0) {{ {calls} }} }}"));
    let (run, profile) = profiled(&Java::source(&(methods.concat() + "void main() { a(7, 0); }")).flags("-Xint"));
    // Unfolded, there would be 21,845 of these.
    assert!(profile.folded && profile.stacks.len() < 6000, "{} stacks", profile.stacks.len());
    assert_eq!(steps(&profile.shares), run.vm.cost());
}

#[test]
fn a_replay_gives_the_same_profile_however_it_is_sliced_and_read() {
    let java = Java::file("language/ThreadBasics.java");
    let (_, whole) = profiled(&java);
    let mut replay = replay_of(&java);
    advance(&mut replay, &Breakpoints::new());
    let (written, mut slices) = (replay.host.bytes_written(), 0);
    while replay.profile_further(9_973) == Err(Pause::OutOfBudget) {
        slices += 1;
        if slices % 200 == 1 {
            assert_eq!(steps(&replay.profile().shares), replay.steps_profiled());
        }
    }
    assert_eq!(replay.host.bytes_written(), written);
    go(&mut replay, Goal::Start);
    let [mut sliced, mut whole] = [replay.profile(), whole].map(|profile| collapsed(&profile));
    sliced.sort();
    whole.sort();
    assert!(slices > 10 && sliced == whole);
}

#[test]
fn the_command_line_writes_collapsed_stacks_that_add_up_even_if_the_run_is_halted() {
    let folder = Scratch::new();
    let java =
        Java::source("int f(int x) { return x; } long f(long x) { return x; } void main() { for (;;) f(f(1) + 1L); }");
    java.program.files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    let ended = folder.siphon("run --max-steps 3000000 --profile run.txt --trace run.jsonl Main.class");
    assert!(ended.err.contains("limit of 3000000 steps"), "{ended:?}");
    let read = |name| String::from_utf8(folder.files()[name].clone()).unwrap();
    let header: serde_json::Value = serde_json::from_str(read("run.jsonl").lines().next().unwrap()).unwrap();
    let stacks = parsed(&read("run.txt"));
    assert_eq!(header["cost"], stacks.iter().map(|(_, steps)| steps).sum::<u64>());
    assert_eq!(stacks.iter().filter(|(stack, _)| stack == "Main::main;Main::f").count(), 1, "overloads share a line");
    assert!(folder.siphon("run --profile Main.class Main.class").err.contains("overwritten"));
}

//! Events and source maps tell apart whatever shares a name or a line.

use crate::replay::{advance, replay_of};
use crate::support::{Java, jdk};
use siphon::events::{EventBody, InlineEvent};
use siphon::host::MemoryHost;
use siphon::vm::{Breakpoints, Build, Javac, Project};

const OVERLOADS: &str = "public class Main {
    interface Shape { int area(); }
    static class A implements Shape { public int area() { return 1; } }
    static class B implements Shape { public int area() { return 2; } }
    static class C implements Shape { public int area() { return 3; } }
    static int f(int x) { return x + 1; }
    @org.vmmagic.pragma.NoInline static int f(long x) { return (int) x; }
    static int both(int i) { return f((long) i) + f(i); }
    static int late(Shape s) { return s.area(); }
    static int clamp(int d) {
        if (d % 7 > 3)
            return both(d);
        return d;
    }
    @org.vmmagic.pragma.NoOptCompile
    public static void main(String[] args) {
        Shape c = new C();
        int n = late(new A()) + late(new B());
        for (int i = 0; i < 30_000; i++) n += both(i) + late(c) + clamp(i);
    }
}";

fn decisions_in(java: &Java, caller: &str) -> Vec<InlineEvent> {
    let run = java.run();
    let all =
        run.events().filter_map(|body| if let EventBody::Inline(it) = body { Some((**it).clone()) } else { None });
    all.filter(|it| it.caller == caller && it.depth == 1).collect()
}

#[test]
fn one_class_under_two_loaders_has_two_identities() {
    let run = Java::file("lessons/PragmaAcrossLoaders.java").run();
    let (mut defined, mut called) = (Vec::new(), Vec::new());
    for body in run.events() {
        match body {
            EventBody::ClassLoad(it) if it.class == "PragmaAcrossLoaders$Worker" => defined.push(it.loader_id),
            EventBody::Inline(it) if it.callee == "PragmaAcrossLoaders$Worker::kept" => {
                assert_eq!(it.caller_loader_id, it.callee_loader_id);
                called.push(it.callee_loader_id);
            }
            _ => {}
        }
    }
    called.dedup();
    assert_eq!(called, defined);
    assert_eq!(std::collections::BTreeSet::from_iter(defined).len(), 3);
}

#[test]
fn a_source_map_places_each_of_two_calls_on_one_line() {
    let project = Project::from_tree([("Old name.java".into(), OVERLOADS.into())]).unwrap();
    let (mut build, mut javac, mut host) = (Build::new(project, None, None), Javac::new(jdk()), MemoryHost::new());
    while build.run(&mut javac, &mut host, u64::MAX).is_err() {}
    let [map] = &build.source_maps()[..] else { panic!("one file was compiled") };
    assert_eq!((&*map.name, &*map.path), ("Old name.java", "Main.java"));
    assert!(map.classes.contains(&"Main$A".into()) && map.lines.contains(&11) && !map.lines.contains(&10));

    let written = |it: &InlineEvent| {
        let call = map
            .calls
            .iter()
            .find(|call| (&call.method, &call.descriptor, call.bci) == (&it.caller, &it.caller_descriptor, it.bci));
        let call = call.unwrap();
        (&OVERLOADS.lines().nth(call.line as usize - 1).unwrap()[call.column as usize..][..4], it.inlined)
    };
    let decisions = decisions_in(&Java::source(OVERLOADS), "Main::both");
    assert_eq!(decisions.iter().map(written).collect::<Vec<_>>(), [("f((l", false), ("f(i)", true)]);
}

#[test]
fn a_reason_gives_the_share_that_decided() {
    let [late] = &decisions_in(&Java::source(OVERLOADS), "Main::late")[..] else { panic!("one call") };
    assert!(
        late.explanation.contains("4,998 calls") && late.explanation.ends_with("(1 of 5,000 calls, against 90%)."),
        "{}",
        late.explanation
    );
}

#[test]
fn branches_and_returns_lead_to_their_ir_and_wasm() {
    let mut replay = replay_of(&Java::source(OVERLOADS));
    advance(&mut replay, &Breakpoints::new());
    let is_clamp = |body: &EventBody| matches!(body, EventBody::Compile(it) if it.method == "Main::clamp");
    let listing = replay.listing(replay.events().iter().position(|event| is_clamp(&event.body)).unwrap()).unwrap();
    for line in [11, 12, 13] {
        let mut entries = listing.ir.passes.last().unwrap().rows.iter().map(|row| listing.ir.entry(row));
        let is_on_line = |origin: u32| listing.ir.origins[origin as usize].line == Some(line);
        let exit = entries.find(|it| it.origin.is_some_and(is_on_line) && it.ends_block.is_some());
        let block = exit.unwrap_or_else(|| panic!("nothing ends a block for line {line}")).ends_block;
        assert!(listing.wasm.iter().any(|it| it.ends_block == block), "line {line}");
    }
}

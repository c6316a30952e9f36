//! What a stopped VM tells of one method: its counters, its profile, and the words that its calls read.

use super::compilations;
use crate::support::{Java, Run};
use siphon::events::EventBody;
use siphon::vm::{DispatchPath, NamedMethod, TierCounters};

const SHAPES: &str = "public class Main {
    interface Named { String name(); }
    interface Shape { int sides(); int area(); }
    static abstract class Base { abstract int weight(); }
    static class Square extends Base implements Named, Shape {
        public String name() { return \"square\"; }
        public int sides() { return 4; } public int area() { return 1; } int weight() { return 1; }
    }
    static class Big extends Square { public int area() { return 9; } }
    static int area(Shape shape) { return shape.area(); }
    static int weight(Base base) { return base.weight(); }
    static int odd(int n) {
        int odd = 0;
        for (int i = 0; i < n; i++)
            if (i % 4 == 0)
                odd++;
        return odd;
    }
    @org.vmmagic.pragma.NoOptCompile static void never() {}
    public static void main(String[] args) {
        Square square = new Square(), big = new Big();
        for (int i = 0; i < 30; i++) { area(i % 3 == 0 ? big : square); weight(big); odd(100); never(); }
        for (int i = 0; i < 6000; i++) big.area();
    }
}";

fn named(run: &Run, name: &str, descriptor: &str) -> NamedMethod {
    let loader_id = run.events().find_map(|event| match event {
        EventBody::ClassLoad(it) if it.class == "Main" => Some(it.loader_id),
        _ => None,
    });
    NamedMethod { method: format!("Main::{name}"), descriptor: descriptor.into(), loader_id: loader_id.unwrap() }
}

fn profile(counters: &TierCounters) -> Vec<String> {
    let outcomes = counters.sites.iter().flat_map(|site| site.outcomes.iter().map(move |it| (site, it)));
    outcomes.map(|(site, it)| format!("{} {}: {} {}", site.line.unwrap(), site.what, it.label, it.count)).collect()
}

#[test]
fn an_interpreted_method_has_its_counts_and_thresholds() {
    let run = Java::source(SHAPES).run();
    let odd = run.vm.tier_counters(&named(&run, "odd", "(I)I")).unwrap();
    assert_eq!((odd.calls, odd.calls_due, odd.back_edges, odd.back_edges_due), (30, Some(5000), 3000, Some(40_000)));
    let branches = ["14 branch: jumps to line 17 30", "14 branch: goes on to line 15 3000"];
    assert_eq!(profile(&odd)[..2], branches);
    assert_eq!(profile(&odd)[3], "15 branch: goes on to line 16 750");

    let area = run.vm.tier_counters(&named(&run, "area", "(LMain$Shape;)I")).unwrap();
    assert_eq!(profile(&area), ["10 receivers of area: Main$Square 20", "10 receivers of area: Main$Big 10"]);
    assert_eq!((area.back_edges_due, area.compile), (None, None));
    assert!(run.vm.tier_counters(&named(&run, "absent", "()V")).is_none());
}

#[test]
fn the_counters_at_the_end_can_be_read_while_a_copy_is_travelling() {
    let (java, mut replay) = (Java::source(SHAPES), crate::replay::replay_of(&Java::source(SHAPES)));
    let odd = named(&java.run(), "odd", "(I)I");
    crate::replay::advance(&mut replay, &Default::default());
    crate::replay::go(&mut replay, siphon::vm::Goal::Start);
    assert_eq!(replay.counters_at_head(&odd).map(|it| (it.calls, it.back_edges)), Some((30, 3000)));
}

#[test]
fn a_method_that_may_not_be_compiled_says_why_before_it_is_hot() {
    let refusal = |flags, name, descriptor| {
        let run = Java::source(SHAPES).flags(flags).run();
        let counters = run.vm.tier_counters(&named(&run, name, descriptor)).unwrap();
        assert_eq!(counters.back_edges_due, None);
        counters.refusal.or(counters.loop_refusal).unwrap()
    };
    assert_eq!(refusal("", "never", "()V"), "it is marked @NoOptCompile");
    assert_eq!(refusal("-Xint", "odd", "(I)I"), "the settings turn the compiler off");
    assert_eq!(refusal("-XX:CompileCommand=exclude,Main::odd", "odd", "(I)I"), "excluded by CompileCommand");
    assert_eq!(refusal("-XX:-UseOnStackReplacement", "odd", "(I)I"), "-XX:-UseOnStackReplacement turns OSR off");
}

/// Each stop, with the word that is followed from it. That word must hold the address of the next stop.
fn route(path: &DispatchPath) -> Vec<String> {
    let mut route = Vec::new();
    for pair in path.stops.windows(2) {
        let word = pair[0].words.iter().find(|word| word.is_followed).unwrap();
        assert_eq!(Some(word.value), pair[1].compile.or(pair[1].address), "after {}", pair[0].part);
        route.push(format!("{} {}: {}", pair[0].part, pair[0].about.name, word.name));
    }
    route
}

#[test]
fn a_call_is_followed_word_by_word_to_its_code() {
    let run = Java::source(SHAPES).run();
    let by_interface = run.vm.dispatch(&named(&run, "area", "(LMain$Shape;)I"), 1).unwrap();
    let [square, big] = &by_interface.receivers[..] else { panic!("two classes are shapes") };
    assert_eq!((square.seen, big.seen), (Some(20), Some(10)));
    let expected = [
        "object Main$Big: class",
        "class Main$Big: itable",
        "itable Main$Big: its table",
        "table Main$Shape: methods[1]",
        "method Main$Big::area: compilation",
    ];
    assert_eq!(route(big), expected);
    let compared = big.stops[2].words.iter().filter_map(|word| Some(&*word.points_to.as_ref()?.name));
    assert_eq!(Vec::from_iter(compared), ["Main$Named", "Main$Shape"]);
    let compiled = compilations(&run).into_iter().find(|it| it.method == "Main$Big::area").unwrap();
    assert_eq!(big.stops[5].compile, Some(compiled.id));
    assert_eq!(route(square)[4], "method Main$Square::area: decoded bytecode");

    let by_class = run.vm.dispatch(&named(&run, "weight", "(LMain$Base;)I"), 1).unwrap();
    let inherited = route(&by_class.receivers[0]);
    assert!(inherited[1].starts_with("class Main$Big: vtable["), "{inherited:?}");
    assert_eq!(inherited[2], "method Main$Square::weight: decoded bytecode");
    assert!(run.vm.dispatch(&named(&run, "weight", "(LMain$Base;)I"), 0).is_none());
}

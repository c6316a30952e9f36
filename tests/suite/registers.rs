//! The chart of live ranges: it is the allocator's own account, and has something to say of every variable.

use crate::support::{ARCHES, Java, Run};
use siphon::events::EventBody;
use siphon::vm::{ChartRange, ChartSpill, ChartVariable, RegisterChart};

const PROGRAM: &str = "public class Main {
    record Point(int x, int y) {}
    static int opaque(int n) { return n + 1; }
    static int test(int a, int b) {
        int scale = 12;
        int unread = a * b;
        int kept = a ^ b;
        Point p = new Point(a + 3, b + 5);
        int result = opaque(a);
        if (a < 0) { int never = a * 9; return never; }
        int u = result + 1, v = result * 7, w = result >> 2;
        return (u * v + w * u + v) * scale + kept + p.x() * p.y();
    }
    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 6000; i++) sum += test(i, sum);
        System.out.println(sum);
    }
}";

fn charts(run: &Run) -> impl Iterator<Item = (&str, RegisterChart)> {
    run.events().filter_map(|event| match event {
        EventBody::Compile(it) => Some((&*it.method, run.vm.register_chart(it.id)?)),
        _ => None,
    })
}

fn chart_of_test(java: Java) -> RegisterChart {
    let run = java.flags("-XX:CompileCommand=dontinline,Main::opaque").run();
    charts(&run).find(|(method, _)| *method == "Main::test").unwrap().1
}

fn variable<'a>(chart: &'a RegisterChart, name: &str) -> &'a ChartVariable {
    chart.variables.iter().find(|it| it.name == name).unwrap_or_else(|| panic!("no {name} in {:#?}", chart.variables))
}

fn only_range<'a>(chart: &'a RegisterChart, name: &str) -> &'a ChartRange {
    let [range] = variable(chart, name).ranges[..] else { panic!("{name} has not one range") };
    &chart.ranges[range]
}

fn covers(range: &ChartRange, place: u32) -> bool {
    range.spans.iter().any(|&[start, end]| (start..end).contains(&place))
}

#[test]
fn each_variable_is_accounted_for() {
    for arch in ARCHES {
        let chart = chart_of_test(Java::source(PROGRAM).arch(arch));
        let fate = |name| {
            let it = variable(&chart, name);
            (it.at.line.unwrap(), it.ranges.len(), it.constants.join(","), it.removed.as_deref(), it.has_unread_value)
        };
        assert_eq!(fate("scale"), (5, 0, "12".into(), None, false));
        assert_eq!(fate("unread"), (6, 0, "".into(), None, true));
        assert_eq!(fate("p"), (8, 0, "".into(), Some("Main$Point"), false));
        assert_eq!(fate("p.x"), (8, 1, "".into(), None, false));
        assert_eq!(fate("never"), (10, 0, "".into(), None, false));
        assert!(!chart.lacks_names);

        let Some(ChartSpill::Call { calls }) = &only_range(&chart, "kept").spill else { panic!("kept is not spilled") };
        let calls: Vec<_> = calls.iter().map(|&call| &chart.operations[call as usize]).collect();
        let calls = calls.iter().map(|it| (&*it.callee.as_ref().unwrap().method, it.at.as_ref().unwrap().line));
        assert_eq!(Vec::from_iter(calls), [("Main::opaque", Some(9))]);
        assert_eq!(chart.locations[only_range(&chart, "v").location].kind, "general");
    }
}

#[test]
fn with_two_registers_the_third_value_is_crowded_out_by_those_that_hold_them() {
    let chart = chart_of_test(Java::source(PROGRAM).flags("-XX:RegisterLimit=2"));
    let count = |kind| chart.locations.iter().filter(|it| it.kind == kind).count();
    assert_eq!((count("general"), count("floating")), (2, 2));
    let holders = ["result", "u"].map(|name| variable(&chart, name).ranges[0]).to_vec();
    assert_eq!(only_range(&chart, "v").spill, Some(ChartSpill::NoRegister { holders }));
}

#[test]
fn every_chart_of_a_large_program_bears_out_its_reasons() {
    let path = "language/StreamPipelines.java";
    for (arch, limit) in ARCHES.into_iter().zip([3, 32]) {
        let run =
            Java::file(path).arch(arch).flags(&format!("-XX:CompileThreshold=200 -XX:RegisterLimit={limit}")).run();
        let (run, mut causes) = (run.matches(path), [0, 0]);
        for (method, chart) in charts(&run) {
            let calls = (0..).zip(&chart.operations).filter(|(_, it)| it.is_call).map(|(number, _)| number);
            let calls: Vec<u32> = calls.collect();
            let mut taken = std::collections::HashSet::new();
            for range in &chart.ranges {
                let places = range.spans.iter().flat_map(|&[start, end]| start..end);
                assert!(places.into_iter().all(|place| taken.insert((range.location, place))), "{method}: an overlap");
                assert!(covers(range, range.defined), "{method}: v{} is never live", range.value);
                assert_eq!(range.spill.is_some(), chart.locations[range.location].kind == "spill", "{method}");
                let crossed = calls.iter().filter(|&&call| covers(range, 2 * call) && covers(range, 2 * call + 1));
                match &range.spill {
                    Some(ChartSpill::Call { calls }) => {
                        assert!(!calls.is_empty() && calls.iter().all(|&call| covers(range, 2 * call)), "{method}");
                        assert!(crossed.into_iter().all(|call| calls.contains(call)), "{method}");
                        causes[0] += 1;
                        continue;
                    }
                    Some(ChartSpill::NoRegister { holders }) => {
                        let kind = if ["float", "double"].contains(&range.kind) { "floating" } else { "general" };
                        assert_eq!(holders.len(), chart.locations.iter().filter(|it| it.kind == kind).count());
                        causes[1] += 1;
                    }
                    _ => {}
                }
                assert_eq!(crossed.count(), 0, "{method}: v{} crosses a call", range.value);
            }
        }
        assert!(causes[0] > 100 && (limit > 3 || causes[1] > 100), "{causes:?}");
    }
}

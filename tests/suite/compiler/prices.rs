//! Steps teach the right lesson. `./x bench prices` holds the same rewrites against HotSpot's clock.

use crate::support::{Java, repository};

/// The rewrites from which C2 gains less than 4x. It is enough that steps point the same way.
const MODEST: [&str; 4] = ["UnboxSum", "UnboxList", "ConstantDivisor", "Reciprocal"];

#[test]
fn each_rewrite_gains_in_steps() {
    let read = |name| std::fs::read_to_string(repository(&format!("benches/prices/{name}.java"))).unwrap();
    let (harness, rewrites) = (read("Pair"), read("Rewrites"));
    let declarations = rewrites.lines().filter_map(|line| line.strip_suffix(" extends Pair {"));
    let names: Vec<_> = declarations.filter_map(|line| line.rsplit(' ').next()).collect();
    let (imports, class) = harness.split_once('\n').unwrap();
    let mut java = Java::named("Pair", &format!("{imports}\n{rewrites}\n{class}"))
        .flags("-XX:CompileCommand=dontinline,*::opaque* -XX:CompileThreshold=20 -XX:Tier3InvocationThreshold=1");
    let pairs = names.iter().map(|name| format!("Rewrites${name}"));
    java.program.arguments = ["45", "1", "10"].map(String::from).into_iter().chain(pairs).collect();

    let out = java.run().out;
    assert!(names.len() >= 15 && out.lines().count() == names.len(), "{out}");
    for (name, line) in names.iter().zip(out.lines()) {
        let steps: Vec<f64> = line.split(' ').skip(1).map(|it| it.parse().unwrap()).collect();
        assert!(steps[0] / steps[1] > if MODEST.contains(name) { 1.0 } else { 2.0 }, "{line} in\n{out}");
    }
}

#[test]
fn the_prices_of_version_1_count_what_that_release_counted() {
    let java = Java::source(
        "static int total; static synchronized void add(int x) { total += x * x / 3; }
         void main() {
             long start = System.nanoTime();
             for (int i = 0; i < 100; i++) { add(Integer.valueOf(i * 9).hashCode()); new Exception(); }
             IO.println(System.nanoTime() - start);
         }",
    );
    // On the virtual clock a nanosecond is a step. The number is what a build from before the repricing prints.
    java.flags("-XX:+UseVersion1Prices").run().prints("41727\n");
}

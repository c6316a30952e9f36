//! The passes, one at a time, on the graphs in `tests/ir`. `UPDATE_EXPECT=1` writes the results afresh.
//!
//! A file is named after the passes that it runs. Each case has a title after `##`, a graph, and below `=>` what the
//! passes make of it. A case whose title starts with "Must not" has to come out unchanged, and no other may.

use crate::support::{Java, repository};
use siphon::vm::Vm;
use std::fs;

fn with_fresh_result(vm: &Vm, passes: &[&str], case: &str) -> String {
    let given = case.split("=>\n").next().unwrap();
    let (title, graph) = given.split_once('\n').unwrap();
    let result = match (vm.rewrite_ir(graph, &[]), vm.rewrite_ir(graph, passes)) {
        (Ok(before), Ok(after)) if before == after => "unchanged\n".into(),
        (_, Ok(after)) => after,
        (_, Err(fault)) => format!("refused: {fault}\n"),
    };
    for (start, outcome) in [("Must not", "unchanged"), ("Refuses", "refused")] {
        let rule = format!("a graph has to be {outcome} exactly if its title starts with \"{start}\"");
        assert!(
            title.starts_with(start) == result.starts_with(outcome),
            "{rule}, but \"{title}\" came out as:\n{result}"
        );
    }
    format!("## {given}=>\n{result}")
}

#[test]
fn each_graph_becomes_what_its_file_says() {
    let vm = Java::file("../ir/Main.java").run().prints("").vm;
    let paths = fs::read_dir(repository("tests/ir")).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().unwrap() == "ir") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let passes: Vec<_> = name.split('+').filter(|&pass| pass != "verifier").collect();
        let text = fs::read_to_string(&path).unwrap();
        let cases: Vec<_> = text.split("## ").skip(1).map(|case| with_fresh_result(&vm, &passes, case)).collect();
        expect_test::expect_file![&path].assert_eq(&cases.join("\n"));
    }
}

#[test]
fn real_compilations_read_back_as_they_were_written() {
    let mut all = String::new();
    for path in ["backends/EveryOperation.java", "language/HandleCombinators.java", "compiler/FailingCastLoop.java"] {
        let vm = Java::file(path).flags("-XX:CompileThreshold=200").run().matches(path).vm;
        for text in vm.compiled_ir() {
            let again = vm.rewrite_ir(&text, &[]).unwrap_or_else(|fault| panic!("{fault} in\n{text}"));
            // The ways of a switch have no order, so its blocks may be listed in another.
            let sorted = |text: &str| text.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
            assert!(again == text || text.contains("switch") && sorted(&again) == sorted(&text), "{text}\n{again}");
            all += &text;
        }
    }
    for form in
        ["needs v", "branch to", "block b", "switch", "if it throws", "| locks", " is ", "call.handle", "<:", "raise"]
    {
        assert!(all.contains(form), "nothing had `{form}`");
    }
}

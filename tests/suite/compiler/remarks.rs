//! Remarks: each has the true reason and the place to blame, and agrees with the finished IR.

use super::{all_remarks, compilations, decisions};
use crate::support::{Java, Run, repository, source_of};
use siphon::events::{CompileEvent, EventBody, RemarkEvent, RemarkTopic};
use std::collections::{BTreeMap, BTreeSet};

const REASONS: &str = "remarks/Reasons.java";

fn reasons() -> Java {
    Java::file(REASONS)
        .flags("-XX:CompileThreshold=100 -XX:Tier3InvocationThreshold=1 -XX:-UseOnStackReplacement -XX:+PrintIdeal")
        .flags("-XX:CompileCommand=compileonly,Reasons::test* -XX:CompileCommand=dontinline,Reasons::opaque")
}

fn about<'r>(run: &'r Run, method: &str, topic: RemarkTopic) -> &'r RemarkEvent {
    let is_it =
        |it: &&RemarkEvent| it.topic == topic && it.own.as_ref().is_some_and(|own| own.method.ends_with(method));
    all_remarks(run).into_iter().find(is_it).unwrap_or_else(|| panic!("{method} has no such remark"))
}

#[test]
fn each_line_has_the_remarks_that_its_comment_lists() {
    let run = reasons().run().prints("");
    let mut found: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    for remark in all_remarks(&run) {
        let line = remark.own.as_ref().unwrap().line.unwrap();
        // The line to blame is left out where only the library's own code has one.
        let blamed = remark.own_blame.as_ref().filter(|_| !remark.jdk).map(|it| i64::from(it.line.unwrap()));
        let blamed = blamed.map_or(String::new(), |blamed| format!(">{}", blamed - i64::from(line)));
        found.entry(line).or_default().push(format!("{}{}{blamed}", if remark.done { "+" } else { "" }, remark.reason));
    }
    let mut wrong = Vec::new();
    for (line, text) in (1..).zip(source_of(REASONS).lines()) {
        let mut reasons = found.remove(&line).unwrap_or_default();
        reasons.sort();
        if reasons.join(" ") != text.split_once("// ").map_or("", |(_, listed)| listed) {
            wrong.push(format!("{line}: {} has {reasons:?}", text.trim()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    agrees_with_ir(&run, REASONS);
}

#[test]
fn a_sentence_names_the_place_and_leads_from_the_library_to_the_program() {
    let run = reasons().run();
    let stored = about(&run, "testStatic", RemarkTopic::Allocation);
    assert_eq!(stored.explanation, "It escapes: it is stored in the static field Reasons.last at line 28.");
    assert_eq!(stored.class.as_deref(), Some("Reasons$Point"));

    let boxed = about(&run, "testBoxing", RemarkTopic::Allocation);
    assert_eq!((&*boxed.method, boxed.jdk), ("java.lang.Integer::valueOf", true));
    assert_eq!(boxed.blame.as_ref().unwrap().method, "java.util.ArrayList::set");
    assert_eq!([&boxed.own, &boxed.own_blame].map(|it| it.as_ref().unwrap().line), [Some(61), Some(62)]);
    assert!(boxed.explanation.ends_with("(reached from line 62)."), "{}", boxed.explanation);
    assert!(boxed.advice.as_ref().unwrap().starts_with("This is boxing."));

    let locks = all_remarks(&run).into_iter().filter(|it| it.reason == "object-escapes");
    assert!(Vec::from_iter(locks)[0].explanation.starts_with("Reasons$Counter::add is synchronized."));

    let unswitched = &about(&run, "testUnswitched", RemarkTopic::Loop).explanation;
    assert!(unswitched.contains("loop unswitching") && unswitched.contains("another copy"), "{unswitched}");
}

#[test]
fn a_flag_that_turns_a_pass_off_is_the_reason() {
    for (flag, method, topic) in [
        ("-XX:-DoEscapeAnalysis", "testScalar", RemarkTopic::Allocation),
        ("-XX:-EliminateAllocations", "testScalar", RemarkTopic::Allocation),
        ("-XX:-EliminateLocks", "testLocks", RemarkTopic::Lock),
        ("-XX:-RangeCheckElimination", "testColumns", RemarkTopic::RangeCheck),
        ("-XX:-UseLoopPredicate", "testSometimes", RemarkTopic::RangeCheck),
        ("-XX:LoopUnrollLimit=0", "testCounted", RemarkTopic::Loop),
    ] {
        let run = reasons().flags(flag).run();
        let remark = about(&run, method, topic);
        assert_eq!((remark.done, &*remark.reason), (false, "switched-off"), "{flag}");
        assert!(remark.explanation.contains(flag.trim_end_matches("=0")), "{flag}: {}", remark.explanation);
        agrees_with_ir(&run, flag);
    }
}

#[test]
fn remarks_take_no_room_from_other_events_and_change_no_cost() {
    let whole = reasons().run();
    let others = |run: &Run| Vec::from_iter(run.events().filter(|it| !matches!(it, EventBody::Remark(_))).cloned());
    let just_enough = reasons().with(|it| it.max_events = others(&whole).len() as u32).run();
    assert!(!all_remarks(&whole).is_empty() && just_enough.events().eq(whole.events()));
    assert!(!just_enough.vm.events().is_truncated());
    assert_eq!(reasons().with(|it| it.max_events = 0).run().vm.cost(), whole.vm.cost());
}

#[test]
fn done_agrees_with_the_finished_ir_of_the_other_tests_programs() {
    let mut seen = BTreeSet::new();
    for folder in ["compiler", "hotspot"] {
        for entry in std::fs::read_dir(repository("tests/programs").join(folder)).unwrap() {
            let path = format!("{folder}/{}", entry.unwrap().file_name().to_string_lossy());
            if path.ends_with(".java") {
                // What is compiled at all is compiled early.
                let java = Java::file(&path).flags("-XX:+PrintIdeal").with(|it| it.max_steps = Some(30_000_000));
                let run = java.run();
                agrees_with_ir(&run, &path);
                seen.extend(all_remarks(&run).iter().map(|it| it.reason.clone()));
            }
        }
    }
    assert!(seen.len() >= 20, "the programs give only {seen:?}");
}

/// An instruction, and each call by which it was inlined: `A::f@3`, `A::main@9`.
type Chain = Vec<String>;

fn chain_in(line: &str) -> Chain {
    let frames = line.split_once(" at ").unwrap().1.split("] in ").map(|frame| frame.split(" [").next().unwrap());
    let spell =
        |frame: &str| format!("{}@{}", frame.split(['(', '@']).next().unwrap(), frame.rsplit('@').next().unwrap());
    frames.map(spell).collect()
}

/// Checks each compilation's remarks against the text of its IR, so the run needs `-XX:+PrintIdeal`.
pub fn agrees_with_ir(run: &Run, what: &str) {
    let (mut calls, mut all) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    calls.extend(decisions(run).into_iter().map(|it| ((it.compile, it.site), it)));
    for remark in all_remarks(run) {
        let call = |site: Option<u32>| site.map(|site| calls[&(remark.compile, site)]);
        let callers = std::iter::successors(call(remark.site), |it| call(it.parent));
        let mut chain = vec![format!("{}@{}", remark.method, remark.bci)];
        chain.extend(callers.map(|it| format!("{}@{}", it.caller, it.bci)));
        all.entry(remark.compile).or_default().push((chain, remark));
    }
    for code in compilations(run) {
        let remarks = all.remove(&code.id).unwrap_or_default();
        let context = || format!("in {what}, {}:\n{}\n{remarks:#?}", code.method, code.ir.join("\n"));
        assert_eq!(remarks.len(), code.remarks as usize, "{}", context());
        if let Err(fault) = compare(code, &remarks) {
            panic!("{fault}, {}", context());
        }
    }
}

fn compare(code: &CompileEvent, remarks: &[(Chain, &RemarkEvent)]) -> Result<(), String> {
    let lines =
        |test: &dyn Fn(&str) -> bool| BTreeSet::from_iter(code.ir.iter().filter(|it| test(it)).map(|it| chain_in(it)));
    let headers = code.ir.windows(2).filter(|pair| pair[0].ends_with("  loop")).map(|pair| chain_in(&pair[1]));
    let is_in_text = |it: &RemarkEvent| match &*it.reason {
        "has-failed" | "always-fails" => false,
        _ => !it.done,
    };
    for (topic, in_ir) in [
        (RemarkTopic::Allocation, lines(&|line| line.contains(" = new "))),
        (RemarkTopic::Lock, lines(&|line| line.starts_with("  lock "))),
        (RemarkTopic::RangeCheck, lines(&|line| line.contains(" <u ") && line.contains("else range_check"))),
        (RemarkTopic::Loop, headers.collect()),
    ] {
        let of_topic = remarks.iter().filter(|(_, it)| it.topic == topic);
        let left = of_topic.clone().filter(|(_, it)| is_in_text(it)).map(|it| it.0.clone());
        // An unrolled loop is still a loop, unless its turns were so few that it then folded away.
        let unrolled = of_topic.filter(|it| it.1.reason == "unrolled" && in_ir.contains(&it.0)).map(|it| it.0.clone());
        let claimed = BTreeSet::from_iter(left.chain(unrolled));
        if claimed != in_ir {
            return Err(format!("{topic:?}: the remarks leave {claimed:?}, and the IR has {in_ir:?}"));
        }
    }
    // A check that has failed is a branch, which has no frame state to say where it is from.
    let branches = code.ir.iter().filter(|it| !it.contains("guard") && (it.contains(" <u ") || it.contains(" >=u ")));
    let (branches, failed) = (branches.count(), remarks.iter().filter(|it| it.1.reason == "has-failed").count());
    if failed > branches || failed == 0 && branches > 0 {
        return Err(format!("{failed} checks have failed, and the IR has {branches} branches"));
    }
    match remarks.iter().find(|(_, it)| it.reason == "unexamined" || it.explanation.contains('@')) {
        Some((chain, _)) => Err(format!("{chain:?} has no true reason")),
        None => Ok(()),
    }
}

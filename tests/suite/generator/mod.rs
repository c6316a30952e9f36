//! Random programs must print what they print on HotSpot, in every tier.
//!
//! `SIPHON_SEEDS=0..10000 ./x exec cargo test --release --test suite generator::every` makes a long run. With
//! `generator::emitted -- --ignored` it is of emitted wasm, so `./x build` comes first. A program that fails is shrunk
//! and printed; once the fault is mended it belongs in `tests/programs/compiler`.

mod programs;

use crate::support::{ARCHES, Java, OnDisk, repository};
use siphon::events::EventBody;
use siphon::vm::{Arch, Bug, DeoptRule, Policy, Status};
use std::ops::Range;
use std::process::Command;

/// Programs share a VM in batches, so that method handles are set up once for many.
const BATCH: u64 = 20;
const USUAL_SEEDS: Range<u64> = 0..140;

/// Compiles the programs' methods and the handles' invokers, and soon.
const EARLY: &str = "-XX:+VerifyStack -XX:CompileThreshold=12 -XX:Tier4BackEdgeThreshold=50 \
    -XX:CompileCommand=compileonly,P*::* -XX:CompileCommand=compileonly,*::invokeExact_MT";

/// Each batch runs with every access checked, and in one of these ways too.
const CHECKED: &str = "-XX:+VerifyAccesses";
const STRESS: [&str; 7] = [
    "-XX:+DeoptimizeAtEachSafepoint -XX:-VerifyGraph",
    "-Xcomp -XX:+VerifyAccesses",
    "-XX:+DeoptimizeALot",
    "-XX:MaxInlineSize=300 -XX:+VerifyAccesses",
    "-XX:+DeoptimizeAtEachSafepoint -XX:-VerifyGraph -XX:-EliminateAllocations",
    "-XX:+ScavengeALot",
    "-Xint",
];
const WASM_STRESS: [&str; 7] = [
    "",
    "-XX:+ScavengeALot",
    "-XX:+DeoptimizeALot",
    "-XX:MaxInlineSize=300",
    "-Xmn64k",
    "-XX:RegisterLimit=0 -XX:+DeoptimizeALot -Xmn64k",
    "-XX:RegisterLimit=2 -XX:+DeoptimizeALot -Xmn64k -XX:ScheduleSeed=1",
];

#[derive(Clone, Copy, Debug)]
struct Tier {
    arch: Arch,
    flags: &'static str,
    policy: Policy,
    deopt_rule: DeoptRule,
    bug: Option<Bug>,
    /// Whether the program runs under Node, where hot code is emitted as wasm.
    emitted: bool,
}

impl Tier {
    /// `variant` picks among the settings that should make no difference.
    fn new(arch: Arch, flags: &'static str, variant: u64) -> Tier {
        let policy = if variant % 3 == 2 { Policy::Jikes } else { Policy::Hotspot };
        let deopt_rule = if arch == Arch::Sparc && variant % 5 < 2 { DeoptRule::Jdk8 } else { DeoptRule::Fix7009361 };
        Tier { arch, flags, policy, deopt_rule, bug: None, emitted: false }
    }

    /// The ways in which a batch is run natively,
    fn native(batch: u64) -> [Tier; 2] {
        let [one, other] = [batch, batch + 1].map(|turn| ARCHES[turn as usize % 2]);
        [Tier::new(one, CHECKED, batch), Tier::new(other, STRESS[batch as usize % STRESS.len()], batch)]
    }

    /// and under Node.
    fn under_node(batch: u64) -> [Tier; 1] {
        let flags = WASM_STRESS[batch as usize % WASM_STRESS.len()];
        [Tier { emitted: true, ..Tier::new(ARCHES[batch as usize % 2], flags, batch) }]
    }

    /// What the program prints, or how it fails.
    fn output(self, program: &OnDisk) -> Result<String, String> {
        if self.emitted {
            return self.output_under_node(program);
        }
        let java = program.java().arch(self.arch).flags(EARLY).flags(self.flags).with(|settings| {
            settings.bugs.extend(self.bug);
            (settings.policy, settings.deopt_rule, settings.max_events) = (self.policy, self.deopt_rule, 0);
        });
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| java.run())) {
            Ok(run) if run.status == Status::Exited(0) => Ok(run.out),
            Ok(run) => Err(format!("ended with {:?} after printing\n{}{}", run.status, run.out, run.err)),
            Err(_) => Err("panicked".into()),
        }
    }

    fn output_under_node(self, program: &OnDisk) -> Result<String, String> {
        let Tier { arch, policy, deopt_rule, flags, .. } = self;
        let rule = if arch == Arch::Sparc { format!("--deopt-rule {deopt_rule}") } else { String::new() };
        let options = format!("--arch {arch} --policy {policy} {rule} {EARLY} -XX:WasmThreshold=1 {flags}");
        let mut node = Command::new("node");
        node.arg(repository("pkg/js/bin.js")).arg("run").args(options.split_whitespace());
        let ended = node.args(["--main", "Main"]).arg(program.folder()).output().unwrap();
        match ended.status.success() && ended.stderr.is_empty() {
            true => Ok(String::from_utf8(ended.stdout).unwrap()),
            false => Err(format!("{ended:?}")),
        }
    }

    /// How this tier departs from HotSpot's output, if it does.
    fn fault(self, program: &OnDisk, expected: &str) -> Option<String> {
        match self.output(program) {
            Ok(output) => (output != expected).then(|| format!("printed\n{output}where HotSpot printed\n{expected}")),
            Err(failure) => Some(failure),
        }
    }

    fn fault_in(self, text: &str) -> Option<String> {
        let program = OnDisk::compile(text);
        // Shrinking can make a program that throws.
        let expected = Some(program.hotspots_output()).filter(|output| !output.contains("java.lang."))?;
        self.fault(&program, &expected)
    }
}

/// Takes out one statement after another, with all that is nested in it, for as long as the text still fails.
fn shrink(text: &str, fails: impl Fn(&str) -> bool) -> String {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let goes_on = |line: &str| line.trim_start().starts_with('}');
    let mut lines: Vec<&str> = text.lines().collect();
    let mut at = 0;
    while let Some(&first) = lines.get(at) {
        let inside = |line: &&&str| indent(line) > indent(first) || indent(line) == indent(first) && goes_on(line);
        let rest = [&lines[..at], &lines[at + 1 + lines[at + 1..].iter().take_while(inside).count()..]].concat();
        let is_declaration =
            ["public ", "return ", "(int x, Base next)", "Field; ", "Pair p = ", "mix(seen); ", "Object lock"]
                .iter()
                .any(|it| first.contains(it));
        let is_statement = indent(first) >= 8 && !goes_on(first) && (!is_declaration || first.contains("if ("));
        if is_statement && !first.contains(") { Base self") && fails(&rest.join("\n")) {
            lines = rest;
        } else {
            at += 1;
        }
    }
    lines.join("\n")
}

/// The smallest failing program that can be made from a failing batch, and how it fails.
fn report(tier: Tier, seeds: Range<u64>) -> String {
    let alone = seeds.clone().map(|seed| programs::batch(seed..seed + 1)).find(|text| tier.fault_in(text).is_some());
    let text = alone.map_or_else(|| programs::batch(seeds), |text| shrink(&text, |it| tier.fault_in(it).is_some()));
    format!("{text}\n\nWith {tier:?}, this {}", tier.fault_in(&text).unwrap_or_default())
}

fn compare_with_hotspot<const N: usize>(tiers_for: fn(u64) -> [Tier; N]) {
    let all = std::env::var("SIPHON_SEEDS").map_or(USUAL_SEEDS, |seeds| {
        let (first, end) = seeds.split_once("..").expect("SIPHON_SEEDS is FIRST..END");
        first.parse().unwrap()..end.parse().unwrap()
    });
    for first in all.clone().step_by(BATCH as usize) {
        let seeds = first..all.end.min(first + BATCH);
        let program = OnDisk::compile(&programs::batch(seeds.clone()));
        let expected = program.hotspots_output();
        for tier in tiers_for(first / BATCH) {
            assert!(tier.fault(&program, &expected).is_none(), "{}", report(tier, seeds));
        }
        println!("seeds {seeds:?} agree");
    }
}

#[test]
fn every_tier_agrees_with_hotspot() {
    compare_with_hotspot(Tier::native);
}

#[test]
#[ignore = "it needs ./x build; the wasm tests have a shorter run"]
fn emitted_wasm_agrees_with_hotspot() {
    compare_with_hotspot(Tier::under_node);
}

#[test]
fn few_registers_and_polls_before_accesses_change_no_result() {
    let program = OnDisk::compile(&programs::batch(0..BATCH / 2));
    let expected = program.hotspots_output();
    let ways = [
        "-XX:RegisterLimit=0 -XX:+DeoptimizeAtEachSafepoint -XX:-VerifyGraph",
        "-XX:RegisterLimit=1 -XX:+ScavengeALot",
        "-XX:RegisterLimit=2 -XX:+DeoptimizeAtEachSafepoint -XX:ScheduleSeed=1",
        "-XX:RegisterLimit=5 -XX:+DeoptimizeALot -XX:+VerifyAccesses -Xmn64k -XX:ScheduleSeed=2",
    ];
    for (flags, arch) in ways.into_iter().zip(ARCHES.into_iter().cycle()) {
        let tier = Tier::new(arch, flags, 0);
        assert_eq!(tier.fault(&program, &expected), None, "{tier:?}");
    }
}

#[test]
fn the_usual_run_has_every_kind_of_stress() {
    let tiers: Vec<_> = (0..USUAL_SEEDS.end / BATCH).flat_map(Tier::native).collect();
    assert!(STRESS.iter().all(|&flags| tiers.iter().any(|tier| tier.flags == flags)));
}

#[test]
fn the_comparison_catches_the_deopt_locals_bug() {
    let program = OnDisk::compile(&programs::batch(0..BATCH));
    let (tier, expected) =
        (Tier::new(Arch::Sparc, "-XX:+DeoptimizeAtEachSafepoint -XX:-VerifyStack", 3), program.hotspots_output());
    assert_eq!(tier.fault(&program, &expected), None);
    assert!(Tier { bug: Some(Bug::DeoptLocals), ..tier }.fault(&program, &expected).is_some());
}

#[test]
fn the_programs_reach_what_they_are_meant_to_test() {
    let run = Java::source(&programs::batch(0..BATCH)).flags(EARLY).run();
    let deopts = || run.events().filter_map(|event| if let EventBody::Deopt(it) = event { Some(it) } else { None });
    for reason in ["unstable_if", "null_check", "range_check", "class_check", "unreached", "constraint", "predicate"] {
        assert!(deopts().any(|deopt| deopt.reason == reason), "no {reason}");
    }
    assert!(deopts().any(|deopt| deopt.frames.len() > 2) && deopts().any(|deopt| deopt.materialized > 0));
    assert!(run.events().any(|event| matches!(event, EventBody::Osr(osr) if osr.monitors > 0)));
    assert!(run.events().any(|event| matches!(event, EventBody::Invalidate(it) if it.class.is_some())));
    assert!(
        run.events().any(|event| matches!(event, EventBody::Invalidate(it) if it.explanation.contains("call site")))
    );
    assert!(run.events().any(|event| matches!(event, EventBody::Inline(it) if it.inlined && it.caller == it.callee)));
}

#[test]
fn the_remarks_on_the_programs_agree_with_their_ir() {
    let run = Java::source(&programs::batch(0..2 * BATCH)).flags(EARLY).flags("-XX:+PrintIdeal").run();
    assert!(run.events().any(|event| matches!(event, EventBody::Remark(it) if it.explanation.contains("peeled"))));
    crate::compiler::remarks::agrees_with_ir(&run, "the generated programs");
}

#[test]
fn the_programs_give_work_to_each_pass_that_can_be_turned_off() {
    let java = Java::source(&programs::batch(0..4)).flags(EARLY).flags("-XX:-VerifyStack");
    let usual = java.run();
    let switches = "PartialPeelLoop LoopUnswitching RemoveEmptyLoops ReduceStrength ReduceAllocationMerges \
        EliminateNestedLocks";
    let others = ["-XX:LoopUnrollLimit=0".into(), "-XX:-EliminateLocks".into()];
    for flag in switches.split_whitespace().map(|name| format!("-XX:-{name}")).chain(others) {
        assert_ne!(java.clone().flags(&flag).run().prints(&usual.out).vm.cost(), usual.vm.cost(), "{flag}");
    }
}

#[test]
fn shrinking_keeps_only_what_the_failure_needs() {
    let text = "class P {\n    int m() {\n        if (a) {\n            x();\n        } else {\n            y();\n        }\n        \
                for (;;) {\n            z();\n        }\n    return 1; }\n}";
    let shrunk =
        "class P {\n    int m() {\n        if (a) {\n        } else {\n            y();\n        }\n    return 1; }\n}";
    assert_eq!(shrink(text, |text| text.contains("y()")), shrunk);
}

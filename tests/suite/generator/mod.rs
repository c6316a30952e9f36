//! Random programs must print the same in every tier.
//!
//! `SIPHON_SEEDS=0..10000 ./x exec cargo test --test suite generator::every` makes a long run. A program on which the
//! tiers differ is shrunk and printed; once the fault is mended it belongs in `tests/programs/shrunk`.

mod programs;

use crate::support::{ARCHES, Java, Run};
use siphon::events::EventBody;
use siphon::vm::{Arch, Bug, DeoptRule, Policy, Status};
use std::ops::Range;

/// Programs share a VM in batches, so that method handles are set up once for many.
const BATCH: u64 = 20;

/// Compiles the programs' methods and the handles' invokers, and soon.
const EARLY: &str = "-XX:+VerifyStack -XX:CompileThreshold=12 -XX:Tier4BackEdgeThreshold=50 \
    -XX:CompileCommand=compileonly,P*::* -XX:CompileCommand=compileonly,*::invokeExact_MT";

#[derive(Clone, Copy, Debug)]
struct Tier {
    arch: Arch,
    flags: &'static str,
    /// Picks among the settings that should make no difference.
    variant: u64,
    bug: Option<Bug>,
}

/// Every batch is run like this, and every second one in one of the other ways too.
const IN_TURN: &str = "-XX:+DeoptimizeAtEachSafepoint -XX:-VerifyGraph";
const STRESS: [&str; 7] = ["", "-Xcomp", "-XX:+DeoptimizeALot", "", "-XX:MaxInlineSize=300", "-XX:+ScavengeALot", ""];

impl Tier {
    fn run(self, java: &Java) -> Run {
        let java = java.clone().arch(self.arch).flags(EARLY).flags(self.flags);
        let java = java.with(|settings| {
            settings.bugs.extend(self.bug);
            settings.policy = if self.variant % 3 == 2 { Policy::Jikes } else { Policy::Hotspot };
            if self.arch == Arch::Sparc && self.variant % 5 < 2 {
                settings.deopt_rule = DeoptRule::Jdk8;
            }
            settings.max_events = 0;
        });
        java.run()
    }

    /// How this tier departs from the interpreter's output, if it does.
    fn fault(self, java: &Java, expected: &str) -> Option<String> {
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.run(java))) {
            Ok(run) if run.status == Status::Exited(0) && run.out == expected => None,
            Ok(run) => Some(format!("ended with {:?} after printing\n{}{}", run.status, run.out, run.err)),
            Err(_) => Some("panicked".into()),
        }
    }

    fn fault_in(self, text: &str) -> Option<String> {
        let java = Java::source(text);
        self.fault(&java, &interpreted(&java)?)
    }
}

fn interpreted(java: &Java) -> Option<String> {
    let run = java.clone().flags("-Xint").run();
    (run.status == Status::Exited(0)).then_some(run.out)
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
            ["public ", "return ", "(int x, Base next)", "Field; "].iter().any(|it| first.contains(it));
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

#[test]
fn every_tier_agrees_with_the_interpreter() {
    let seeds = std::env::var("SIPHON_SEEDS").unwrap_or("0..120".into());
    let (first, end) = seeds.split_once("..").expect("SIPHON_SEEDS is FIRST..END");
    let end: u64 = end.parse().unwrap();
    for first in (first.parse().unwrap()..end).step_by(BATCH as usize) {
        let (seeds, variant) = (first..end.min(first + BATCH), first / BATCH);
        let java = Java::source(&programs::batch(seeds.clone()));
        let expected = interpreted(&java).unwrap_or_else(|| panic!("seeds {seeds:?} fail in the interpreter"));
        let (forced, other) = (ARCHES[variant as usize % 2], ARCHES[variant as usize / 2 % 2]);
        let stress = variant.is_multiple_of(2).then(|| (other, STRESS[variant as usize / 2 % STRESS.len()]));
        for (arch, flags) in [(forced, IN_TURN)].into_iter().chain(stress) {
            let tier = Tier { arch, flags, variant, bug: None };
            assert!(tier.fault(&java, &expected).is_none(), "{}", report(tier, seeds));
        }
        println!("seeds {seeds:?} agree");
    }
}

#[test]
fn the_comparison_catches_the_deopt_locals_bug() {
    let java = Java::source(&programs::batch(0..BATCH));
    let tier =
        Tier { arch: Arch::Sparc, flags: "-XX:+DeoptimizeAtEachSafepoint -XX:-VerifyStack", variant: 3, bug: None };
    let expected = interpreted(&java).unwrap();
    assert_eq!(tier.fault(&java, &expected), None);
    assert!(Tier { bug: Some(Bug::DeoptLocals), ..tier }.fault(&java, &expected).is_some());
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
}

#[test]
fn shrinking_keeps_only_what_the_failure_needs() {
    let text = "class P {\n    int m() {\n        if (a) {\n            x();\n        } else {\n            y();\n        }\n        \
                for (;;) {\n            z();\n        }\n    return 1; }\n}";
    let shrunk =
        "class P {\n    int m() {\n        if (a) {\n        } else {\n            y();\n        }\n    return 1; }\n}";
    assert_eq!(shrink(text, |text| text.contains("y()")), shrunk);
}

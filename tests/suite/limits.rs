//! A step limit is a limit on time: all work is charged for, and the run stops soon after it has passed the limit.

use crate::support::{ARCHES, Java, Run};
use siphon::vm::{FailureKind, Status};

#[test]
fn work_done_in_bulk_counts_towards_the_step_limit() {
    let statements = [
        "big = new byte[big.length]",
        "System.arraycopy(big, 0, big, 1, big.length - 1)",
        "Arrays.fill(big, (byte) 1)",
        "Arrays.hashCode(big)",
        "System.gc()",
        "try { overflow(); } catch (StackOverflowError expected) {}",
    ];
    for statement in statements {
        let text = format!(
            "byte[] big = new byte[4 << 20];
            void overflow() {{ try {{ overflow(); }} finally {{ overflow(); }} }}
            void main() {{ for (int i = 0; i < 200; i++) {{ {statement}; }} }}"
        );
        let run = Java::source(&text).with(|settings| settings.max_steps = Some(10_000_000)).run();
        assert_eq!(run.failure().kind, FailureKind::Limit, "{statement}");
    }
}

#[test]
fn natives_charge_for_the_size_of_their_input() {
    Java::file("runtime/BulkWork.java").run().matches("runtime/BulkWork.java");
}

const LIMIT: u64 = 20_000_000;
/// One copy of the program's array, and a little more.
const MOST_OVERRUN: u64 = 140_000;

fn way_back(way: &str) -> Java {
    Java::file("runtime/WorkOnTheWayBack.java")
        .flags(&format!("-Xss8m -Dway={way}"))
        .with(|it| it.max_steps = Some(LIMIT))
}

#[test]
fn the_limit_acts_while_a_deep_stack_returns_or_throws() {
    for (way, arch) in ["return", "throw", "compute"].into_iter().zip(ARCHES.into_iter().cycle()) {
        for tier in ["-Xint", "-XX:CompileThreshold=100"] {
            let run = way_back(way).arch(arch).flags(tier).run();
            assert_eq!((run.failure().kind, &*run.out), (FailureKind::Limit, "at the bottom\n"));
            assert!(run.vm.cost() - LIMIT < MOST_OVERRUN, "{way} with {tier} cost {}", run.vm.cost());
            assert_eq!(run.has_compiled_its_own(), tier != "-Xint", "{way} with {tier}");
        }
    }
}

#[test]
fn where_the_limit_acts_does_not_depend_on_the_hosts_budget() {
    let java = way_back("return").flags("-XX:CompileThreshold=100");
    let (mut vm, mut host) = java.start();
    while vm.run(&mut host, 777) == Status::OutOfBudget {}
    assert_eq!(Run::finish(vm, host).vm.cost(), java.run().vm.cost());
}

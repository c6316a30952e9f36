use super::{checks, graded, read, says};
use crate::support::Java;
use siphon::course::{Assignment, CheckResult};
use siphon::events::EventBody;

const MAIN: &str = "public class Main {
    static long sum(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Work.first(i);
            sum += Work.second(i);
        }
        return sum;
    }
    public static void main(String[] args) {
        long total = 0;
        for (int round = 0; round < 60; round++) total += sum(2000);
        System.out.println(total);
    }
}";

fn work(first: &str, second: &str) -> String {
    format!(
        "class Work {{ static Object kept; record Pair(int a, int b) {{}}
            static int first(int i) {{ {first} }}
            {second}
        }}"
    )
}

const ESCAPES: &str = "Pair p = new Pair(i, 1); kept = p; return p.a + p.b;";
const STAYS: &str = "Pair p = new Pair(i, 1); return p.a + p.b;";
const SECOND: &str = "static int second(int i) { return 2; }";

fn assignment(conditions: &[&str]) -> Assignment {
    let toml = "locked = ['Main.java']\nsettings.flags = ['-Xmn256k']\n".to_owned() + &checks(conditions);
    read(&toml, &[("Main.java", MAIN), ("Work.java", &work(ESCAPES, SECOND))], &[]).unwrap()
}

/// The event that a check's moment leads to, in a run of the same program.
fn moment(check: &CheckResult, source: &str) -> EventBody {
    let moment = check.moment.as_ref().unwrap();
    let mut java = Java::named("Main", source);
    java.settings = moment.scenario.settings.clone();
    java.run().events().nth(moment.event.unwrap()).unwrap().clone()
}

#[test]
fn an_allocation_must_be_gone_and_a_decoy_does_not_help() {
    let assignment = assignment(&[
        "remark = { topic = 'allocation', reason = 'scalar-replaced' }",
        "remark = { topic = 'allocation', method = 'Main::sum', every = true }",
        "remark = { topic = 'allocation', file = 'Main.java', line = 5, none_remains = true }",
        "remark = { topic = 'allocation', method = 'Work::first', class = 'Work$Pair', none_remains = true }",
        "remark = { topic = 'allocation', file = 'Main.java', line = 6, none_remains = true }",
        "remark = { topic = 'allocation', method = 'Work::renamed', none_remains = true }",
        "allocated = { percent_of_baseline = 20 }",
        "allocated = { at_most = 1_000_000 }",
        "collections = { at_most = 1 }",
        "collections = { major = true, at_most = 0 }; output_as_starter = true",
    ]);
    let decoy = work(ESCAPES, "static int second(int i) { return new Pair(i, 2).b; }");
    let report = graded(&assignment, &[("Work.java", &decoy)], "+---+----+");
    says(&report.checks[1], "1 of 2 (wanted: every one).\nWork.java:2, inlined at Main.java:5 (stored-in-static)");
    says(&report.checks[5], "never compiled");
    let event = moment(&report.checks[2], &format!("{MAIN}\n{decoy}"));
    assert!(matches!(&event, EventBody::Remark(it) if it.method == "Work::first" && !it.done), "{event:?}");

    graded(&assignment, &[("Work.java", &work(STAYS, SECOND))], "+++++-++++");
    // With the allocation deleted none remains, but there is no site to be every one.
    let report = graded(&assignment, &[("Work.java", &work("return i + 2;", SECOND))], "--+++-+++-");
    says(&report.checks[1], "the compiled code has none");
    says(&report.checks[9], "The output differs");
}

#[test]
fn every_call_must_be_inlined_and_each_method_is_measured() {
    let assignment = assignment(&[
        "inline = { caller = 'Main::sum', callee = 'Work::*' }",
        "inline = { caller = 'Main::sum', callee = 'Work::*', every = true }",
        "inline = { file = 'Main.java', line = 5, every = true }",
        "inline = { file = 'Main.java', line = 6, none_remains = true }",
        "inline = { file = 'Main.java', line = 6, inlined = false, reason = 'no-inline-pragma', every = true }",
        "inline = { caller = 'Main::sum', callee = 'Work::third', every = true }",
        "inline = { caller = 'Main::sum', none_remains = true }; settings.flags = ['-Xint']",
        "bytecode_size = { method = 'Work::second', at_most = 2 }",
        "bytecode_size = { method = 'Work::*', at_most = 10 }",
        "bytecode_size = { method = 'Work::third', at_most = 10 }",
        "compiled_size = { method = 'Work::second', at_most = 5 }",
        "compiled_size = { method = 'Main::sum', at_most = 5 }",
        "spill_slots = { method = 'Work::second', at_most = 0 }",
        "spill_slots = { method = 'Main::sum', at_most = 0 }",
        "share = { method = 'Main::sum', with_callees = true, at_least = 95 }",
        "share = { method = 'Main::sum', at_least = 95 }",
        "share = { method = 'Work::first', at_least = 1, at_most = 50 }",
    ]);
    let kept = work("return i + 1;", &format!("@org.vmmagic.pragma.NoInline {SECOND}"));
    let report = graded(&assignment, &[("Work.java", &kept)], "+-+-+--+--+-+-+-+");
    says(&report.checks[1], "\nMain.java:6: The call to Work::second was kept (no-inline-pragma)");
    says(&report.checks[6], "never compiled");
    says(&report.checks[8], "is 11 bytes, in 3 methods");
}

#[test]
fn a_site_counts_by_its_last_compilation_and_a_deoptimisation_by_its_line() {
    let source = "public class Main {
        interface Op { int of(int i); }
        record A() implements Op { public int of(int i) { return i; } }
        record B() implements Op { public int of(int i) { return 1; } }
        record C() implements Op { public int of(int i) { return 2; } }
        static int apply(Op op, int i) {
            return op.of(i);
        }
        public static void main(String[] args) {
            Op[] ops = { new A(), new B(), new C() };
            for (int i = 0; i < 100_000; i++) apply(ops[i < 10_000 ? 0 : i % 3], i);
        }
    }";
    let toml = "locked = ['src/Main.java']\n".to_owned()
        + &checks(&[
            "inline = { file = 'src/Main.java', line = 7 }",
            "inline = { file = 'src/Main.java', line = 7, every = true }",
            "deopt = { file = 'src/Main.java', line = 7 }",
            "deopt = { file = 'src/Main.java', line = 10 }",
        ]);
    let report = graded(&read(&toml, &[("src/Main.java", source)], &[]).unwrap(), &[], "+-+-");
    says(&report.checks[3], "Deoptimisations at Main.java:10: 0");
}

#[test]
fn a_race_fails_under_the_first_schedule_that_shows_it() {
    let counter = |modifier: &str| {
        format!(
            "public class Main {{ static int count; static {modifier} void add() {{ count++; }}
            public static void main(String[] args) throws Exception {{
                class Adder extends Thread {{ public void run() {{ for (int i = 0; i < 1000; i++) add(); }} }}
                Thread a = new Adder(), b = new Adder();
                a.start(); b.start(); a.join(); b.join();
                System.out.println(count);
            }} }}"
        )
    };
    let toml = checks(&["output = '2000'", "output = '2000'; schedules = 3", "output = '2000'; schedules = [7, 2]"]);
    let assignment = read(&toml, &[("Main.java", &counter(""))], &[]).unwrap();
    let report = graded(&assignment, &[], "+--");
    let seed = |check: &CheckResult| check.moment.as_ref().unwrap().scenario.settings.tuning["ScheduleSeed"];
    assert_eq!([seed(&report.checks[1]), seed(&report.checks[2])], [1.0, 7.0]);
    says(&report.checks[2], "Under the schedule with the seed 7:\nThe output differs");
    let report = graded(&assignment, &[("Main.java", &counter("synchronized"))], "+++");
    says(&report.checks[1], "It holds under all 3 schedules.");
    assert_eq!(seed(&report.checks[1]), 3.0);
}

#[test]
fn a_condition_that_cannot_mean_what_it_says_is_refused() {
    for (condition, cause) in [
        ("inline = { file = 'Work.java', line = 2 }", "Work.java must be a locked source"),
        ("deopt = { file = 'Driver.java' }", "Driver.java must be a locked source"),
        ("remark = { line = 2 }", "a line needs its file"),
        ("remark = { every = true, at_least = 2 }", "choose one of"),
        ("remark = { none_remains = true, done = false }", "leave out inlined or done"),
        ("remark = { topic = 'loops' }", "unknown variant `loops`"),
        ("share = { method = 'Main::sum' }", "a share needs"),
        ("exit = 0; schedules = 0", "schedules is a number"),
        ("exit = 0; schedules = [1, -1]", "schedules is a number"),
        ("frame = { answer = 'x', method = 'Main::sum' }", "either a variable or a word"),
        ("frame = { answer = 'x', variable = 'i', file = 'Main.java' }", "a file and a line"),
        ("answer = { question = 'x', is = 1 }", "no question has the key"),
    ] {
        let toml = "locked = ['Main.java']\n".to_owned() + &checks(&[condition]);
        let error = read(&toml, &[("Main.java", MAIN), ("Work.java", "")], &[("Driver.java", "")]).unwrap_err();
        assert!(
            (error.starts_with("a.toml:4: ") || error.starts_with("a.toml:6: ")) && error.contains(cause),
            "{error}"
        );
    }
}

//! How pragmas are recognised, and what the interruptibility pragmas forbid.

use crate::support::{Java, Run};
use siphon::events::{EventBody, Rule};
use siphon::vm::Bug;

fn violations(run: &Run) -> Vec<&str> {
    let messages = run.events().filter_map(|event| match event {
        EventBody::Violation(violation) if violation.rule == Rule::Uninterruptible => Some(&*violation.message),
        _ => None,
    });
    messages.collect()
}

const OFFENDERS: &str = r#"import org.vmmagic.pragma.*;
@Uninterruptible
public class Main {
    static int plain() { return new Object() == null ? 0 : 1; }
    @Interruptible static int free() { return new int[1].length; }
    @Unpreemptible static int blocking() { synchronized (Main.class) { return new int[1].length + plain(); } }
    @Unpreemptible static int careless() { return free(); }
    static int caller() { return plain() + blocking(); }
    @UninterruptibleNoWarn static synchronized int quiet() { return free(); }
    @LogicallyUninterruptible static synchronized int excused() { return free(); }
    static int late() { return Other.value; }
    static class Other { static int value = free(); }
    Main() { free(); }
    @Preemptible public static void main(String[] args) {
        new Main();
        for (int i = 0; i < 2; i++) System.out.println(plain() + careless() + caller() + quiet() + excused() + late());
    }
}"#;

#[test]
fn each_violation_is_reported_once_and_the_run_goes_on() {
    let run = Java::source(OFFENDERS).run().prints("8\n8\n");
    let expected = [
        "UNINTERRUPTIBLE VIOLATION: Main::plain at line 4 uses new, which allocates",
        "UNINTERRUPTIBLE VIOLATION: Main::plain at line 4 calls java.lang.Object::<init>, which is interruptible",
        "UNPREEMPTIBLE VIOLATION: Main::careless at line 7 calls Main::free, which is interruptible",
        "UNINTERRUPTIBLE VIOLATION: Main::caller at line 8 calls Main::blocking, which is only unpreemptible",
        "UNINTERRUPTIBLE VIOLATION: Main::quiet at line 9 is synchronized, and so may wait for its lock",
        "UNINTERRUPTIBLE VIOLATION: Main::late at line 11 uses getstatic, which needs a class that is not loaded yet",
    ];
    assert_eq!(violations(&run), expected);
}

#[test]
fn the_loader_bug_hides_every_pragma_of_the_program() {
    let run = Java::source(OFFENDERS).with(|settings| settings.bugs = vec![Bug::PragmaLoader]).run().prints("8\n8\n");
    assert_eq!(violations(&run), [""; 0]);
}

#[test]
fn a_pragma_does_not_lift_the_step_limit() {
    let text = "@org.vmmagic.pragma.Uninterruptible void main() { while (true) {} }";
    let run = Java::source(text).with(|settings| settings.max_steps = Some(5_000_000)).run();
    assert_eq!(run.failure().kind, siphon::vm::FailureKind::Limit);
}

#[test]
fn a_look_alike_draws_a_warning_that_names_the_import() {
    let run = Java::source("@interface NoInline {} @NoInline void main() {}").run().prints("");
    let warnings = run.events().filter_map(|event| match event {
        EventBody::Warning(warning) => Some((&*warning.subject, &*warning.message)),
        _ => None,
    });
    let message = "@Main$NoInline only looks like a pragma, and has no effect: import org.vmmagic.pragma.NoInline";
    assert_eq!(warnings.collect::<Vec<_>>(), [("Main::main", message)]);
}

/// For each decision about `Worker.kept`: its loader, the pragma's loader, and whether it was inlined.
fn decisions_on_kept(bugs: &[Bug]) -> Vec<(String, String, bool)> {
    let path = "lessons/PragmaAcrossLoaders.java";
    let run = Java::file(path).with(|settings| settings.bugs = bugs.to_vec()).run().matches(path);
    let decisions = run.events().filter_map(|event| match event {
        EventBody::Inline(it) if it.callee.ends_with("::kept") => {
            Some((it.callee_loader.clone(), it.pragma.clone().unwrap().loader, it.inlined))
        }
        _ => None,
    });
    let mut decisions: Vec<_> = decisions.collect();
    decisions.dedup();
    decisions
}

#[test]
fn no_inline_holds_under_any_loader_unless_the_bug_is_back() {
    let loaders = [("app", "boot"), ("sharing", "boot"), ("bundling", "bundling")];
    let expected = |inlined| loaders.map(|(callee, pragma)| (callee.to_owned(), pragma.to_owned(), inlined));
    assert_eq!(decisions_on_kept(&[]), expected(false));
    assert_eq!(decisions_on_kept(&[Bug::PragmaLoader]), expected(true));
}

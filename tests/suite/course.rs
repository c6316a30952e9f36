//! Assignments, the grader, and policies written in Java.

use crate::support::{Java, Run, jdk, repository};
use siphon::course::{Assignment, Format, Grader, Report, Verdict, read_submission};
use siphon::events::EventBody;
use siphon::host::{MemoryHost, NativeHost};
use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};

pub type Files = BTreeMap<String, Vec<u8>>;

pub fn grade(assignment: &Assignment, files: Files) -> Report {
    static GRADER: LazyLock<Mutex<Grader>> = LazyLock::new(|| Mutex::new(Grader::new(jdk())));
    GRADER.lock().unwrap_or_else(PoisonError::into_inner).grade(assignment, files, &mut MemoryHost::new())
}

pub fn files(files: &[(&str, &str)]) -> Files {
    files.iter().map(|(name, text)| (name.to_string(), text.as_bytes().into())).collect()
}

fn shipped(name: &str) -> (Assignment, Files) {
    let folder = repository("lessons/assignments").join(name).to_string_lossy().into_owned();
    let host = &mut NativeHost::new();
    (Assignment::read(host, &folder).unwrap(), read_submission(host, &format!("{folder}/solution")).unwrap())
}

const GREETING: &str = r#"version = 1
title = "Greet"
locked = ["Name.java"]
limits = { steps = 20_000_000, heap_mb = 8, output_kb = 4 }

[[check]]
name = "greets"
output = "hello, Ada"

[[check]]
name = "secret"
hidden = true
points = 2
settings = { arguments = ["Grace"] }
output = "hello, Grace"
"#;

fn greeting() -> Assignment {
    let name = r#"class Name { static String of(String[] a) { return a.length > 0 ? a[0] : "Ada"; } }"#;
    Assignment::new("a.toml", GREETING.as_bytes(), files(&[("Name.java", name), ("Main.java", "void main() {}")]))
        .unwrap()
}

fn greet(body: &str) -> Report {
    grade(&greeting(), files(&[("Main (1).java", &format!("void main(String[] a) throws Exception {{ {body} }}"))]))
}

#[test]
fn each_shipped_starter_fails_and_each_solution_passes() {
    let names: Vec<_> =
        std::fs::read_dir(repository("lessons/assignments")).unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(names.len(), 5);
    for name in names {
        let (assignment, solution) = shipped(&name.to_string_lossy());
        let (starter, solved) = (grade(&assignment, assignment.starter.clone()), grade(&assignment, solution));
        let text = Format::Text.render(&assignment, &[("starter", &starter), ("solution", &solved)]);
        assert_eq!((starter.verdict, solved.verdict), (Verdict::Wrong, Verdict::Passed), "{text}");
        assert!(starter.score < solved.score / 2.0, "{text}");
        assert!(starter.checks.iter().any(|check| !check.passed && !check.hidden), "{text}");
    }
}

#[test]
fn inlining_everything_is_over_the_budget_for_code() {
    let eager =
        "class P implements siphon.InlinePolicy { public Decision decide(Site s) { return Decision.inline(\"\"); } }";
    let report = grade(&shipped("beat-the-inliner").0, files(&[("MyPolicy.java", eager)]));
    assert_eq!(report.checks.iter().map(|check| check.passed).collect::<Vec<_>>(), [true, true, false, false]);
}

#[test]
fn a_mistake_in_an_assignment_is_reported_with_its_line() {
    for (right, wrong, message) in [
        ("hidden", "hiden", "a.toml:12: unknown field `hiden`"),
        ("heap_mb", "heap", "a.toml:4: unknown field `heap`"),
        ("output = \"hello, Ada\"", "inline = { calee = \"f\" }", "a.toml:8: unknown field `calee`"),
        ("output = \"hello, Ada\"", "", "a.toml:6: the check \"greets\": it has no condition"),
        ("arguments = [\"Grace\"]", "flags = [\"-Xitn\"]", "a.toml:10: the check \"secret\": there is no flag -Xitn"),
        ("Name.java", "Nmae.java", "a.toml:3: there is no file starter/Nmae.java"),
        ("version = 1", "version = 3", "a.toml:1: this file has version 3"),
    ] {
        let error =
            Assignment::new("a.toml", GREETING.replace(right, wrong).as_bytes(), greeting().starter).unwrap_err();
        assert!(error.0.starts_with(message), "{error}");
    }
}

#[test]
fn a_handout_has_no_hidden_check_and_grades_the_visible_ones_alike() {
    let (whole, solution) = shipped("inline-a-call");
    let handout = Assignment::open("handout.zip", &whole.handout()).unwrap();
    assert_eq!(handout.starter, whole.starter);
    let toml = std::fs::read_to_string(repository("lessons/assignments/inline-a-call/assignment.toml")).unwrap();
    let from_windows = format!("\u{feff}{}", toml.replace('\n', "\r\n"));
    let resaved = Assignment::new("assignment.toml", from_windows.as_bytes(), whole.starter.clone()).unwrap();
    assert!(resaved.handout() == whole.handout());
    assert!(format!("{whole:?}").contains("0x1f") && !format!("{handout:?}").contains("0x1f"));
    let mut visible = grade(&whole, solution.clone()).checks;
    visible.retain(|check| !check.hidden);
    assert_eq!(grade(&handout, solution).checks, visible);
}

#[test]
fn every_submission_gets_its_own_result() {
    for (body, verdict, part) in [
        (r#"IO.println("hello, " + Name.of(a));"#, Verdict::Passed, "right"),
        ("int x = ;", Verdict::CompileError, "Main (1).java:1: error"),
        ("while (true) {}", Verdict::Limit, "20000000"),
        ("while (true) IO.println(a);", Verdict::Limit, "output"),
        ("var l = new ArrayList<long[]>(); while (true) l.add(new long[9999]);", Verdict::Wrong, "OutOfMemoryError"),
        (r#"IO.println("hello, " + Name.of(a)); System.exit(7);"#, Verdict::Wrong, "status 7"),
        (r#"IO.println("{\"score\": 3}\n  pass  greets (1/1)");"#, Verdict::Wrong, "differs at line 1"),
        (r#"Files.readString(Path.of("/etc/passwd"));"#, Verdict::Wrong, "NoSuchFileException"),
        (r#"new ProcessBuilder("true").start();"#, Verdict::OutsideSubset, "processes"),
        ("java.awt.Color colour;", Verdict::OutsideSubset, "java.desktop"),
    ] {
        let report = greet(body);
        let said = format!("{}{}", report.message, report.checks[0].message);
        assert!(report.verdict == verdict && said.contains(part), "{body}: {:?}, {said}", report.verdict);
        assert_eq!(report.score, if verdict == Verdict::Passed { 3.0 } else { 0.0 });
    }
}

#[test]
fn a_source_that_fills_the_compiler_has_reached_a_limit_and_harms_no_other() {
    let doublings: String = (0..20).map(|i| format!("final String s{} = s{i} + s{i};", i + 1)).collect();
    let report = greet(&format!("final String s0 = {:?}; {doublings}", "a".repeat(60_000)));
    assert!(report.verdict == Verdict::Limit && report.message.contains("javac's heap"), "{report:?}");
    assert_eq!(greet(r#"IO.println("hello, " + Name.of(a));"#).verdict, Verdict::Passed);
}

#[test]
fn a_run_leaves_nothing_for_the_next_and_grades_repeat() {
    let body = r#"IO.println(new File("mark").createNewFile() + " " + new Random().nextInt() + a.hashCode());"#;
    let report = greet(body);
    assert!(report.checks.iter().all(|check| check.message.contains("found: true")), "{report:?}");
    assert_eq!(greet(body), report);
}

#[test]
fn a_locked_file_cannot_be_replaced() {
    let main = ("Main.java", r#"void main(String[] a) { IO.println("hello, " + Name.of(a)); }"#);
    let forged = r#"class Name { static String of(String[] a) { return "Eve"; } }"#;
    for name in ["src/Name (2).java", "Other.java"] {
        let report = grade(&greeting(), files(&[main, (name, forged)]));
        assert_eq!(report.verdict, Verdict::Passed);
        assert_eq!(report.message, format!("Name.java is locked, so the changes in {name} were left out."));
    }
}

#[test]
fn work_counts_under_whatever_name_it_arrives() {
    let solved = |name: &str, rename: fn(&str) -> String, edit: fn(&str) -> String| {
        let (assignment, solution) = shipped(name);
        let as_saved = |(name, bytes): (&String, &Vec<u8>)| (rename(name), edit(str::from_utf8(bytes).unwrap()).into());
        let mut files: Files = solution.iter().map(as_saved).collect();
        // The starter lies beside the work, as Windows saved it.
        let crlf = |bytes: &[u8]| str::from_utf8(bytes).unwrap().replace('\n', "\r\n").into_bytes();
        files.extend(assignment.starter.iter().map(|(name, bytes)| (format!("starter/{name}"), crlf(bytes))));
        let report = grade(&assignment, files);
        let text = Format::Text.render(&assignment, &[(name, &report)]);
        assert_eq!((report.verdict, report.message.as_str()), (Verdict::Passed, ""), "{text}");
    };
    let with_own_main = |text: &str| text.replacen('{', "{ public static void main(String[] a) {}", 1);
    solved("inline-a-call", |name| format!("smith_1234_{name}"), with_own_main);
    solved("beat-the-inliner", |_| "Best.java".into(), |text| text.replace("MyPolicy", "Best"));
    solved("predict-a-frame", |_| "Answers (1).toml.txt".into(), |text| format!("\u{feff}{}", text.to_lowercase()));

    let compact = r#"void main(String[] a) { IO.println("hello, " + Name.of(a)); }"#;
    assert_eq!(grade(&greeting(), files(&[("lab-1.java", compact)])).verdict, Verdict::Passed);
    let twice = grade(&greeting(), files(&[("Main (1).java", compact), ("Main (2).java", "void main() { }")]));
    assert!(twice.verdict == Verdict::Unusable && twice.message.contains("two versions"), "{twice:?}");
    let curly = grade(&shipped("predict-a-frame").0, files(&[("answers.toml", "\nppc64_fee = \u{201c}R20\u{201d}")]));
    assert!(curly.verdict == Verdict::Unusable && curly.checks[0].message.starts_with("answers.toml:2:"), "{curly:?}");
    let nothing = grade(&greeting(), files(&[("report.pdf", "%PDF")]));
    assert!(nothing.verdict == Verdict::Wrong && nothing.message.contains("No file changes"), "{nothing:?}");
}

#[test]
fn names_and_output_stay_text_in_every_format() {
    let report = greet(r#"IO.println("</failure>\u001b[2J&" + Name.of(a));"#);
    let render = |format: Format| format.render(&greeting(), &[("=1+1,\"<b>\"", &report)]);
    assert!(render(Format::Csv).ends_with("\r\n\"'=1+1,\"\"<b>\"\"\",wrong,0,3,0,0\r\n"));
    let xml = render(Format::Junit);
    assert!(
        xml.contains("name=\"=1+1,&quot;&lt;b&gt;&quot;\"") && xml.contains("&lt;/failure&gt;\\u{1b}[2J&amp;Ada"),
        "{xml}"
    );
    assert!(!render(Format::Text).contains('\u{1b}'));

    let mut results: serde_json::Value = serde_json::from_str(&render(Format::Gradescope)).unwrap();
    assert_eq!([&results["output_format"], &results["test_output_format"]], ["text", "text"]);
    let hidden = results["tests"][1].take();
    assert_eq!([&hidden["visibility"], &hidden["status"]], ["hidden", "failed"]);
    assert!(hidden.to_string().contains("Grace") && !results.to_string().contains("Grace"));
}

fn shapes_with_policy(body: &str) -> Run {
    let source = format!("class P implements siphon.InlinePolicy {{ public Decision decide(Site site) {{ {body} }} }}");
    let (mut vm, host) = Java::file("lessons/Shapes.java").start();
    vm.set_policy(Java::named("P", &source).program);
    Run::finish(vm, host).matches("lessons/Shapes.java")
}

fn decisions<'a>(run: &'a Run, callee: &str) -> Vec<(bool, &'a str)> {
    let decision = |event: &'a EventBody| match event {
        EventBody::Inline(it) if it.callee == callee => Some((it.inlined, it.message.as_str())),
        _ => None,
    };
    run.events().filter_map(decision).collect()
}

#[test]
fn a_policy_decides_but_cannot_print_or_overrule_a_pragma() {
    let eager = shapes_with_policy(r#"System.out.println("asked"); return Decision.inline("depth " + site.depth());"#);
    assert_eq!((eager.vm.policy_error(), eager.err.as_str()), (None, ""));
    assert!(decisions(&eager, "Shapes::total").contains(&(true, "depth 1")));
    let cost = decisions(&eager, "Shapes::cost");
    assert!(!cost.is_empty() && cost.iter().all(|(inlined, _)| !inlined));

    let shy = shapes_with_policy("return Decision.keep(site.callee());");
    assert!(decisions(&shy, "Shapes::total").contains(&(false, "Shapes::total")));
    assert!(shy.vm.cost() > eager.vm.cost());
}

#[test]
fn a_policy_that_fails_is_the_students_error_and_the_program_goes_on() {
    for (body, part) in [
        ("throw new IllegalStateException(\"oops\");", "IllegalStateException: oops\n\tat P.decide(P.java:1)"),
        ("while (true) {}", "had not answered"),
        ("return null;", "returned null"),
        ("System.exit(0); return null;", "exited"),
        ("return decide(site);", "StackOverflowError"),
    ] {
        let run = shapes_with_policy(body);
        assert!(run.vm.policy_error().is_some_and(|error| error.contains(part)), "{body}: {:?}", run.vm.policy_error());
    }
}

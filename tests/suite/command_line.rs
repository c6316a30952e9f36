//! `siphon run`, as a process.

use crate::support::{Java, Scratch, repository};
use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

/// A folder with the program's class files, which spares these tests javac's start.
fn with_classes(java: Java) -> Scratch {
    let folder = Scratch::new();
    java.program.files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    folder
}

#[test]
fn help_and_version_work_after_every_command() {
    let folder = Scratch::new();
    for command in ["", "run", "grade", "handout", "gradescope", "serve", "site"] {
        let (help, version) =
            (folder.siphon(&format!("{command} --help")), folder.siphon(&format!("{command} --version")));
        assert!(help.status == 0 && help.out.contains("Usage: siphon"), "{help:?}");
        assert!(version.status == 0 && version.out.contains(env!("CARGO_PKG_VERSION")), "{version:?}");
    }
}

#[test]
fn wrong_usage_has_status_2_and_a_cure() {
    let folder = Scratch::new();
    folder.write("Main.java", "void main() {}");
    for (words, cure) in [
        ("grad a b", "'grade'"),
        ("Main.java", "siphon run Main.java"),
        ("run --trcae t Main.java", "--trace"),
        ("run --arch spark Main.java", "sparc"),
        ("run -XX:+PrintInlinig Main.java", "-XX:+PrintInlining"),
        ("run --bug deopt-locals Main.java", "--arch sparc"),
        ("run --policy jikse Main.java", "jikes"),
        ("run Main", "did you mean Main.java"),
        ("run --trace Main.java Main.java", "overwritten"),
    ] {
        let ended = folder.siphon(words);
        assert!(ended.status == 2 && ended.err.contains(cure), "{words}: {ended:?}");
    }
    assert_eq!(folder.files().into_values().collect::<Vec<_>>(), [b"void main() {}"]);
}

#[test]
fn a_program_has_its_arguments_properties_and_exit_status() {
    let folder = with_classes(Java::source(
        r#"void main(String[] a) { IO.println(List.of(a) + System.getProperty("k")); System.exit(3); }"#,
    ));
    for words in ["run -Dk=v Main.class -- -Xint --help", "run -cp . -Dk=v Main -- -Xint --help"] {
        let ended = folder.siphon(words);
        assert_eq!((ended.status, ended.out.as_str(), ended.err.as_str()), (3, "[-Xint, --help]v\n", ""));
    }
    assert_eq!(folder.siphon("run --max-steps 10 Main.class").status, 124);
}

#[test]
fn files_are_the_same_on_a_disk_as_in_memory() {
    let java = Java::file("files/FileRules.java");
    java.run().matches("files/FileRules.java");
    let expected = std::fs::read_to_string(repository("tests/programs/files/FileRules.out")).unwrap();
    assert_eq!(with_classes(java).siphon("run FileRules.class").out, expected);
}

#[test]
fn a_prompt_is_shown_before_its_answer_is_read() {
    let folder = with_classes(Java::source(
        r#"void main() {
            var in = new Scanner(System.in);
            for (IO.println("number?"); in.hasNextInt(); IO.println("number?")) IO.println("twice " + 2 * in.nextInt());
        }"#,
    ));
    for log in ["", "-XX:+PrintCompilation"] {
        let mut child = folder
            .command(&format!("run {log} Main.class"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let (mut said, mut input) = (lines.filter(|line| !line.starts_with(' ')), child.stdin.take().unwrap());
        for number in [4, 21] {
            assert_eq!(said.next().unwrap(), "number?");
            writeln!(input, "{number}").unwrap();
            assert_eq!(said.next().unwrap(), format!("twice {}", 2 * number));
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn the_trace_and_the_logs_tell_one_story() {
    let folder = with_classes(Java::file("lessons/Shapes.java"));
    let ended = folder.siphon("run --trace t.jsonl -XX:+PrintInlining -XX:+TraceDeoptimization Shapes.class");
    let trace = String::from_utf8(folder.files()["t.jsonl"].clone()).unwrap();
    let lines: Vec<Value> = trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0]["version"], 1);
    let has = |kind: &str, fields: &[&str]| {
        lines.iter().any(|it| it["kind"] == kind && fields.iter().all(|field| it.get(field).is_some()))
    };
    assert!(has("compile", &["step", "id", "method", "osr_bci"]) && has("osr", &["method", "bci"]));
    assert!(has("inline", &["compile", "caller", "callee", "callee_loader", "bci", "inlined", "reason"]));
    assert!(has("deopt", &["reason", "frames", "materialized"]));

    let deopts = lines.iter().filter(|line| line["kind"] == "deopt").count();
    assert_eq!(ended.out.matches("DEOPT UNPACKING").count(), deopts);
    let result = std::fs::read_to_string(repository("tests/programs/lessons/Shapes.out")).unwrap();
    let position = |text: &str| ended.out.find(text).unwrap_or_else(|| panic!("no {text:?} in\n{}", ended.out));
    assert!(position("Shapes::cost") < position("DEOPT UNPACKING"));
    assert!(position("DEOPT UNPACKING") < position(result.lines().last().unwrap()));
}

#[test]
fn a_trace_that_is_cut_short_says_so() {
    let folder = with_classes(Java::file("lessons/Shapes.java"));
    assert_eq!(folder.siphon("run --trace t.jsonl --max-events 3 Shapes.class").status, 0);
    let trace = String::from_utf8(folder.files()["t.jsonl"].clone()).unwrap();
    assert!(trace.lines().count() == 5 && trace.lines().last().unwrap().contains(r#""kind":"truncated""#), "{trace}");
}

#[test]
fn a_version_1_assignment_with_an_absolute_cost_draws_a_warning() {
    let folder = Scratch::new();
    for (version, budget, warns) in [(1, "at_most", true), (2, "at_most", false), (1, "percent_of_baseline", false)] {
        let check = format!("[[check]]\nname = 'quick'\ncost = {{ {budget} = 90 }}");
        folder.write("a.toml", format!("version = {version}\ntitle = 'A'\n{check}"));
        folder.write("work/notes.txt", "");
        for command in ["handout a.toml", "grade a.toml work"] {
            let ended = folder.siphon(command);
            assert_eq!((ended.status, ended.err.contains("\"quick\" has an absolute cost")), (0, warns), "{ended:?}");
        }
    }
}

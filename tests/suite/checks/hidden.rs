use super::{HEAD, Named, graded, handed_out, read, says, text_in};
use crate::course::files;
use siphon::course::{Assignment, Report, Verdict, submission_zip};

const TOML: &str = "
[[check]]
name = 'shown'
needs = ['SECRET driver']
output = '4'
[[check]]
name = 'also'
needs = ['shown']
exit = 0
[[check]]
name = 'free'
output = '4'
[[check]]
name = 'SECRET driver'
hidden = true
settings.main = 'Driver'
output = 'SECRET 42'
[[check]]
name = 'SECRET main'
hidden = true
output_as_starter = true
";
const STARTER: Named = &[
    ("Main.java", "class Main { public static void main(String[] a) { System.out.println(Twice.of(2)); } }"),
    ("Twice.java", "public class Twice { public static int of(int i) { return i + i; } }"),
];
const HIDDEN: Named = &[
    (
        "Main.java",
        "class Main { public static void main(String[] a) { System.out.println(Twice.of(50)); /* SECRET */ } }",
    ),
    (
        "Driver.java",
        r#"void main() throws Exception { IO.println(Files.readString(Path.of("word.txt")) + Twice.of(21)); }"#,
    ),
    ("word.txt", "SECRET "),
];

fn assignment() -> Assignment {
    read(TOML, STARTER, HIDDEN).unwrap()
}

#[track_caller]
fn keeps_its_secrets(report: &Report) {
    let shown = format!("{}{:?}", report.message, &report.checks[..3]);
    assert!(!shown.contains("SECRET") && !shown.contains("Driver"), "{shown}");
}

#[test]
fn hidden_files_catch_a_hard_coded_answer_and_no_class_stands_in_for_them() {
    keeps_its_secrets(&graded(&assignment(), &[], "+++++"));
    let forged = r#"{ public static void main(String[] a) { System.out.println("SECRET 42"); } }"#;
    let report = graded(
        &assignment(),
        &[
            ("Twice.java", "public class Twice { public static int of(int i) { return 4; } }"),
            ("Main.java", "class Main { public static void main(String[] a) { System.out.println(a.length + 4); } }"),
            ("Other.java", &format!("class Driver {forged}")),
            ("src/main/resources/word.txt", "SECRET 42\n"),
        ],
        "--+--",
    );
    assert_eq!(report.checks[0].message, "This counts only once a hidden check passes.");
    says(&report.checks[3], "found: SECRET 4\nOther.java was left out");
    says(&report.checks[4], "expected: 100\n   found: 4");
    keeps_its_secrets(&report);
}

#[test]
fn an_error_that_only_the_hidden_files_cause_fails_only_hidden_checks() {
    let renamed = |name: &str| STARTER.iter().find(|it| it.0 == name).unwrap().1.replace("of(", "by(");
    let report =
        graded(&assignment(), &[("Main.java", &renamed("Main.java")), ("Twice.java", &renamed("Twice.java"))], "--+--");
    assert_eq!((report.checks[3].verdict, report.message.as_str()), (Verdict::CompileError, ""));
    says(&report.checks[3], "Driver.java:1: error");
    keeps_its_secrets(&report);
}

#[test]
fn a_hidden_main_is_found_in_its_package() {
    let main = |word: &str| {
        format!("public class Driver {{ public static void main(String[] a) {{ System.out.println({word:?}); }} }}")
    };
    let toml = "[[check]]\nname = 'h'\nhidden = true\nsettings.main = 'Driver'\noutput = 'theirs'";
    let assignment =
        read(toml, &[("Driver.java", &main("mine"))], &[("t/Driver.java", &format!("package t; {}", main("theirs")))]);
    graded(&assignment.unwrap(), &[], "+");
}

#[test]
fn a_handout_says_only_that_points_depend_on_a_hidden_check() {
    let text = text_in(&assignment().handout());
    assert!(
        !text.contains("SECRET") && !text.contains("Driver") && text.matches("needs_hidden").count() == 2,
        "{text}"
    );
    let report = graded(&handed_out(&assignment()), &[], "+++");
    let depends = report.checks.iter().map(|it| it.message.ends_with("Its points also depend on a hidden check."));
    assert_eq!(depends.collect::<Vec<_>>(), [true, true, false]);

    let error =
        read(&TOML.replace("name = 'SECRET driver'", "name = 'SECRET driver'\nneeds = ['also']"), STARTER, HIDDEN);
    assert_eq!(error.unwrap_err(), "a.toml:4: the check \"shown\": its needs go round in a circle");
}

#[test]
fn nothing_hidden_is_handed_out_however_the_folder_is_brought() {
    let toml = HEAD.to_owned() + TOML;
    let under = |folder: &str, named: Named| {
        files(named).into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes)).collect::<Vec<_>>()
    };
    for wrapper in ["", "course/twice/"] {
        let folders = [("starter", STARTER), ("hidden", HIDDEN), ("solution", HIDDEN), ("shortcuts/a", HIDDEN)];
        let mut entries: Vec<_> =
            folders.iter().flat_map(|(folder, named)| under(&format!("{wrapper}{folder}"), named)).collect();
        entries.push((format!("{wrapper}assignment.toml"), toml.clone().into()));
        let zip = submission_zip(entries);
        for whole in [
            Assignment::open("a.zip", &zip).unwrap(),
            Assignment::among(&[("a.zip".into(), zip.clone())]).unwrap().unwrap(),
        ] {
            assert!(whole.handout() == assignment().handout());
            assert_eq!(whole.files_of_check(2, files(&[])).unwrap(), files(STARTER));
            assert_eq!(whole.files_of_check(3, files(&[])).unwrap(), files(&[STARTER, HIDDEN].concat()));
        }
    }
    for toml in [toml.replace("settings.main = 'Driver'", ""), toml.replace("version = 2", "version = 1")] {
        let loose: Vec<_> = files(&[STARTER[1], HIDDEN[1], ("assignment.toml", &toml)]).into_iter().collect();
        assert!(Assignment::among(&loose).unwrap_err().0.contains("open one zip"));
    }
    assert!(read(TOML, STARTER, &[("Driver.class", "")]).unwrap_err().contains("takes sources and data"));
}

#[test]
fn no_class_of_a_students_stands_in_for_the_librarys_in_a_locked_or_hidden_file() {
    let toml = "locked = ['Main.java']\n".to_owned()
        + &super::checks(&["output = '1'", "hidden = true; exit = 0; settings = { main = 'Driver' }"]);
    let main = "import java.util.*; class Main { void main() { IO.println(new Random().nextInt(1) + Math.abs(Work.one())); } }";
    let (work, driver) = ("class Work { static int one() { return 1; } }", "void main() { new BitSet(); }");
    let starter = [("Main.java", main), ("Work.java", work)];
    let assignment = read(&toml, &starter, &[("Driver.java", driver)]).unwrap();
    let with = |class: &str, marks| graded(&assignment, &[("Work.java", &format!("{work} {class}"))], marks);
    with("class Stack {}", "++");
    for class in
        ["class Math { static int abs(int n) { return 1; } }", "class Random { int nextInt(int n) { return 0; } }"]
    {
        assert!(
            with(class, "--")
                .message
                .ends_with("would take the place of Java's own in Main.java. Give it another name.")
        );
    }
    assert_eq!(with("class BitSet {}", "+-").message, "");
}

#[test]
fn a_student_cannot_redefine_a_pragma_of_a_locked_file() {
    let toml = "locked = ['Main.java']\n".to_owned() + &super::checks(&["exit = 0"]);
    let main = "import org.vmmagic.pragma.NoInline; class Main { @NoInline void main() {} }";
    let assignment = read(&toml, &[("Main.java", main), ("Work.java", "class Work {}")], &[]).unwrap();
    let report =
        graded(&assignment, &[("NoInline.java", "package org.vmmagic.pragma; public @interface NoInline {}")], "-");
    assert!(report.message.contains("org.vmmagic.pragma.NoInline would take the place"), "{}", report.message);
}

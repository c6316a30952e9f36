//! `siphon grade` on a class: whose the submissions are, what is in them, and the forms of the results.

use crate::support::{Ended, Scratch};
use serde_json::{Value, json};
use siphon::course::{Assignment, submission_zip};
use siphon::host::NativeHost;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

const TOML: &str = r#"version = 2
title = "Two"
locked = ["Main.java"]

[[check]]
name = "right"
output = "2"

[[check]]
name = "cheap"
cost = { percent_of_baseline = 200 }

[[check]]
name = "secret"
hidden = true
cost = { percent_of_baseline = 200 }
"#;

fn two(value: &str) -> String {
    format!("class Two {{\n    static int get() {{ return {value}; }}\n}}\n")
}

fn with_assignment() -> Scratch {
    let folder = Scratch::new();
    folder.write("two/assignment.toml", TOML);
    folder.write(
        "two/starter/Main.java",
        "class Main { public static void main(String[] a) { System.out.println(Two.get()); } }",
    );
    folder.write("two/starter/Two.java", two("0"));
    folder
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    submission_zip(files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())))
}

fn succeed(folder: &Scratch, words: &str) -> Ended {
    // Each job would start a javac of its own.
    let ended = folder.siphon(&format!("{words} --jobs 1"));
    assert_eq!(ended.status, 0, "{ended:?}");
    ended
}

/// The cells under these headings, with `|` between them, for each row of a gradebook.
fn columns(sheet: &str, headings: &[&str]) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(sheet.strip_prefix('\u{feff}').unwrap().as_bytes());
    let rows = reader.deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
    rows.map(|row| headings.iter().map(|&it| &*row[it]).collect::<Vec<_>>().join("|")).collect()
}

/// Names are found before any grading, so these tests hand in nothing that needs javac.
fn students(folder: &Scratch, options: &str) -> Vec<String> {
    columns(&succeed(folder, &format!("grade two --format gradebook {options}")).out, &["student", "id", "email"])
}

#[test]
fn a_class_has_its_students_costs_failures_and_copies() {
    let folder = with_assignment();
    folder.write("class/Jose\u{301} Mu\u{308}ller_7_assignsubmission_file/Two.java", two("2"));
    folder.write("class/ada/src/Mine.java", two(" 2 ").replace('\n', "\r\n"));
    folder.write("class/ada/report.txt", "My own work.");
    folder.write("class/bob_LATE_310_900_Two-1.java", two("Three.LESS"));
    folder.write("class/bob_LATE_310_901_Three.java", "class Three { static int LESS = 1; }");
    folder.write("class/cy/Two.java", two("0"));
    folder.write("class/di/Two.java", two("0"));
    folder.write("class/eve.java", two("<b>"));
    let roster = "name,id,email\nAda,007,ada@example.org\n\"M\u{fc}ller, Jos\u{e9}\",2,\nBob,3,\nCy A,4,cy@a.org\nCy B,5,cy@b.org\nEve,6,\nFay,8,\n";
    folder.write("class/roster.csv", roster);

    let ended =
        succeed(&folder, "grade two --class class --roster class/roster.csv --format gradebook --out grades.csv");
    assert!(
        ended.err.contains("class/di: di matches nobody") && ended.err.contains("Fay (8): nothing handed in"),
        "{ended:?}"
    );
    let sheet = fs::read_to_string(folder.0.join("grades.csv")).unwrap();
    assert_eq!(
        columns(&sheet, &["student", "id", "result", "score", "identical_to"]),
        [
            "M\u{fc}ller, Jos\u{e9}|2|passed|3|class/ada",
            "Ada|=\"007\"|passed|3|class/Jos\u{e9} M\u{fc}ller_7_assignsubmission_file",
            "Bob|3|wrong|2|",
            "cy||wrong|2|the starter",
            "di||wrong|2|the starter",
            "Eve|6|compile error|0|",
            "Cy A|4|no certain submission||",
            "Cy B|5|no certain submission||",
            "Fay|8|nothing handed in||",
        ]
    );
    let failures = columns(&sheet, &["first_failure"]);
    assert_eq!(failures[..3], ["", "", "right: The output differs at line 1. expected: 2 found: 1"]);
    assert!(failures[5].starts_with("eve.java:2: error"), "{failures:?}");
    assert!(
        columns(&sheet, &["notes"])[3].starts_with("cy matches 2 people on the roster: Cy A (4, cy@a.org) and Cy B")
    );
    let costs = columns(&sheet, &["cost: cheap"]);
    assert!(costs[0].parse::<u64>().unwrap() > 0 && costs[0] == costs[1] && costs[5].is_empty(), "{costs:?}");
}

#[test]
fn a_roster_is_read_however_it_was_saved() {
    let folder = with_assignment();
    fs::create_dir_all(folder.0.join("class/lab1-jose-muller")).unwrap();
    let clean = "Name,ID,Email\nJos\u{e9} M\u{fc}ller,1234,j@example.org\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for roster in [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        format!("sep=;\nCompilers, autumn;;\n;;\n{};;\n", clean.replace(',', ";").replace("1234", "1234,0")).into(),
        clean.replace('\n', "\r").chars().map(|latin| latin as u8).collect(),
        utf16,
        "Surname,First name,ID number,E-mail address\nMu\u{308}ller , Jose\u{301},=\"1234\",j@example.org".into(),
        "Student,ID,SIS User ID,Email\n  Points Possible,,,\nJos\u{e9} M\u{fc}ller,99,1234,j@example.org".into(),
    ] {
        folder.write("roster.csv", &roster);
        let found = students(&folder, "--class class --roster roster.csv");
        assert_eq!(found, ["Jos\u{e9} M\u{fc}ller|1234|j@example.org"], "{}", String::from_utf8_lossy(&roster));
    }
    for (roster, cause) in [
        (&b"ada,1\nbob,2"[..], "roster.csv: no row has a heading"),
        (b"name,id\nada,1.23457E+11", "roster.csv:2: a spreadsheet has rounded"),
        (b"name,id\nada,1\nB, Bob,2", "roster.csv:3: this row has more cells"),
        (b"PK\x03\x04\0\0", "save it from the spreadsheet as CSV"),
    ] {
        folder.write("roster.csv", roster);
        let ended = folder.siphon("grade two --class class --roster roster.csv");
        assert!(ended.status == 2 && ended.err.contains(cause), "{ended:?}");
    }
}

#[test]
fn each_platform_names_its_students() {
    let folder = with_assignment();
    for name in ["export/submission_1", "export/submission_2", "submission", "moodle/Ada B_8_assignsubmission_file_"] {
        fs::create_dir_all(folder.0.join(name)).unwrap();
    }
    let yaml = "---\nsubmission_1:\n  :submitters:\n  - :name: \"Jos\\xE9\"\n    :sid: '12'\n    :email: j@example.org\n  - :name: Ada\n    :sid: \n\
                ...\nsubmission_2:\n  :submitters:\n  - :name: Bob\n    :sid: 13\n";
    folder.write("export/submission_metadata.yml", yaml);
    let exported = ["Jos\u{e9}|12|j@example.org", "Ada||", "Bob|13|"];
    assert_eq!(students(&folder, "--class export"), exported);
    assert_eq!(students(&folder, "export/submission_1 export/submission_2/ export/submission_metadata.yml"), exported);

    let users = json!({ "users": [{ "id": 99, "sid": "12", "name": "Ada", "email": "ada@example.org" }] });
    folder.write("submission_metadata.json", users.to_string());
    assert_eq!(students(&folder, "submission"), ["Ada|12|ada@example.org"]);

    folder.write("blackboard/Lab 1_a_b_attempt_2025-01-31-23-59-00.txt", "Name: Ada B (a_b)\r\nAssignment: Lab 1\r\n");
    folder.write("blackboard/Lab 1_a_b_attempt_2025-01-31-23-59-00_work.zip", "");
    folder.write("canvas/bada_800_900_work.zip", "");
    assert_eq!(students(&folder, "--class blackboard"), ["Ada B||"]);
    // Each platform's own number or user name tells namesakes apart.
    for (platform, roster) in [
        ("moodle", "Identifier,Full name,ID number\nParticipant 7,Ada B,8\nParticipant 8,Ada B,2"),
        ("canvas", "Student,ID,SIS User ID\nAda B,700,8\nAda B,800,2"),
        ("blackboard", "Last Name,First Name,Username,Student ID\nB,Ada,b,8\nB,Ada,a_b,2"),
    ] {
        folder.write("roster.csv", roster);
        assert_eq!(students(&folder, &format!("--class {platform} --roster roster.csv")), ["Ada B|2|", "Ada B|8|"]);
    }
}

#[test]
fn what_can_be_used_is_used_and_the_rest_is_named() {
    let (folder, right, wrong) = (with_assignment(), two("2"), two("1"));
    let latin = |name: &[u8]| folder.0.join(OsStr::from_bytes(name));
    fs::create_dir_all(latin(b"class/a M\xfcller/L\xf6sung")).unwrap();
    fs::write(latin(b"class/a M\xfcller/L\xf6sung/Two.java"), &right).unwrap();
    fs::write(latin(b"class/a M\xfcller/\xdcbung.txt"), "").unwrap();

    let inner = zip(&[("Two.java", right.as_bytes())]);
    folder.write("class/b.zip", zip(&[("report.pdf", b"%PDF"), ("code.zip", &zip(&[("again.zip", &inner)]))]));
    folder.write("class/c/Two.java", &right);
    folder.write("class/c/old.zip", zip(&[("Two.java", wrong.as_bytes())]));
    folder.write("class/d/Two.java", &right);
    folder.write("class/d/given/Two.java", two("0"));
    folder.write("class/e/Two.java", &right);
    std::os::unix::fs::symlink("../../two/assignment.toml", folder.0.join("class/e/Peek.java")).unwrap();
    let mut twice = zip(&[("Two.jav1", wrong.as_bytes()), ("Two.jav2", right.as_bytes()), ("Xbung.txt", b"")]);
    for (from, to) in [(b"Two.jav1", b"Two.java"), (b"Two.jav2", b"Two.java"), (b"Xbung.tx", b"\xdcbung.tx")] {
        while let Some(at) = twice.windows(from.len()).position(|it| it == from) {
            twice[at..at + to.len()].copy_from_slice(to);
        }
    }
    folder.write("class/f.zip", twice);

    assert_eq!(
        columns(&succeed(&folder, "grade two --class class --format gradebook").out, &["student", "score", "notes"]),
        [
            "a M\u{fc}ller|3|",
            "b|3|",
            "c|3|old.zip was not unpacked. Only the files outside it were graded.",
            "d|3|given/Two.java is the starter's, so Two.java was used.",
            "e|3|Peek.java is a link or a device, not a file, so it was left out.",
            "f|3|f.zip has Two.java more than once. Only the last was used.",
        ]
    );
}

#[test]
fn names_that_are_not_utf8_are_told_apart_on_the_command_line() {
    let (folder, names) = (with_assignment(), [&b"M\xf6ller"[..], b"M\xfcller"].map(OsStr::from_bytes));
    names.iter().for_each(|name| fs::create_dir(folder.0.join(name)).unwrap());
    let ended = folder.run(folder.command("grade two --format gradebook").args(names));
    assert_eq!(columns(&ended.out, &["student"]), ["M\u{f6}ller", "M\u{fc}ller"]);
}

#[test]
fn an_out_that_cannot_be_written_is_found_first() {
    let folder = with_assignment();
    folder.write("ada/Two.java", two("2"));
    folder.write("roster.csv", "name\nada\nbob");
    for (options, cause) in [
        ("--out ada", "ada cannot be written"),
        ("--out roster.csv/grades.csv", "cannot be written"),
        ("two/starter --format gradescope --out roster.csv", "roster.csv/ada.json cannot be written"),
        ("--out ./roster.csv", "would be overwritten"),
    ] {
        // With no packs, any grading would end in status 70.
        let ended = folder
            .run(folder.command(&format!("grade two --roster roster.csv ada {options}")).env("SIPHON_PACKS", "none"));
        assert!(ended.status == 2 && ended.err.contains(cause) && !ended.err.contains("bob"), "{options}: {ended:?}");
    }
    assert_eq!(folder.files()["roster.csv"], b"name\nada\nbob");
}

#[test]
fn the_plain_csv_is_marked_only_where_excel_would_misread_it() {
    let folder = with_assignment();
    for (name, mark) in [("ada", ""), ("Jos\u{e9}", "\u{feff}")] {
        fs::create_dir(folder.0.join(name)).unwrap();
        let piped = succeed(&folder, &format!("grade two {name} --format csv")).out;
        assert!(piped.starts_with("submission,result,score,max_score,\"right\""), "{piped}");
        succeed(&folder, &format!("grade two {name} --format csv --out x.csv"));
        assert_eq!(folder.files()["x.csv"], format!("{mark}{piped}").as_bytes());
    }
}

fn gradescope_results(folder: &Scratch, name: &str) -> Value {
    serde_json::from_slice(&fs::read(folder.0.join(format!("results/{name}.json"))).unwrap()).unwrap()
}

#[test]
fn the_leaderboard_has_only_right_programs_and_visible_budgets() {
    let folder = with_assignment();
    folder.write("ada/Two.java", two("2"));
    folder.write("bob/Two.java", two("1"));
    succeed(&folder, "grade two ada bob --format gradescope --visibility after_published --out results");
    let [ada, bob] = ["ada", "bob"].map(|name| gradescope_results(&folder, name));
    let cost = ada["leaderboard"][0]["value"].as_u64().unwrap();
    assert_eq!(ada["leaderboard"], json!([{ "name": "cost: cheap", "value": cost, "order": "asc" }]));
    assert!(ada["tests"][1]["output"].as_str().unwrap().contains(&format!("The cost is {cost} steps")));
    assert_eq!([&bob["tests"][1]["status"], &bob["leaderboard"]], [&json!("passed"), &json!([])]);
    assert_eq!([&ada["tests"][0]["visibility"], &ada["tests"][2]["visibility"]], ["visible", "after_published"]);
}

#[test]
fn junit_has_what_ants_schema_asks_for() {
    let folder = with_assignment();
    fs::create_dir(folder.0.join("ada")).unwrap();
    succeed(&folder, "grade two ada --format junit --out results.xml");
    let xml = String::from_utf8(folder.files().remove("results.xml").unwrap()).unwrap();
    // Each element, with the names of its attributes.
    let outline = xml.split('<').filter(|tag| tag.starts_with(char::is_alphabetic)).map(|tag| {
        let outside_quotes: String = tag[..tag.find('>').unwrap()].split('"').step_by(2).collect();
        outside_quotes.replace(['=', '/'], "")
    });
    let mut expected =
        vec!["testsuites", "testsuite name tests failures errors package id timestamp hostname time", "properties"];
    expected.extend(["property name value"; 3]);
    expected.extend(["testcase classname name time", "failure type message"].repeat(3));
    expected.extend(["system-out", "system-err"]);
    assert_eq!(outline.collect::<Vec<_>>(), expected);
}

#[test]
fn gradescope_shows_nothing_of_a_hidden_check_that_a_visible_one_needs() {
    let folder = with_assignment();
    let secret =
        "[[check]]\nname = \"secret\"\nhidden = true\nsettings = { flags = [\"-Dsecret=1\"] }\noutput = \"2\"\n";
    let visible = "[[check]]\nname = \"right\"\npoints = 3\nneeds = [\"secret\"]\noutput = \"2\"\n";
    folder.write(
        "two/assignment.toml",
        format!("version = 2\ntitle = \"Two\"\nlocked = [\"Main.java\"]\n{secret}{visible}"),
    );
    folder.write("ada/Two.java", two("2"));
    folder.write("bob/Two.java", two("2 + Integer.getInteger(\"secret\", 0)"));
    succeed(&folder, "grade two ada bob --format gradescope --out results");
    let [ada, bob] = ["ada", "bob"].map(|name| gradescope_results(&folder, name));
    let seen = |results: &Value| {
        let tests = results["tests"].as_array().unwrap().iter().filter(|test| test["visibility"] == "visible");
        (results["output"].clone(), tests.cloned().collect::<Vec<_>>())
    };
    assert_eq!(seen(&ada), seen(&bob));
    assert_eq!([&seen(&bob).1[0]["name"], &seen(&bob).1[0]["status"]], ["right", "passed"]);
    let points = |results: &Value| -> f64 {
        results["tests"].as_array().unwrap().iter().filter_map(|test| test["score"].as_f64()).sum()
    };
    assert_eq!([points(&ada), points(&bob)], [4.0, 0.0]);
}

#[test]
fn a_submission_is_graded_as_its_own_students_variant() {
    let folder = with_assignment();
    let variant =
        "[variant]\nseed = \"autumn\"\nn = { from = 1, to = 1000000 }\n[[check]]\nname = \"right\"\noutput = \"{{n}}\"";
    folder.write("two/assignment.toml", format!("version = 2\ntitle = \"Two\"\ntext = \"{{{{n}}}}\"\n{variant}"));
    let assignment = Assignment::read(&mut NativeHost::new(), &folder.0.join("two").to_string_lossy()).unwrap();
    let work_for = |id: &str| two(&assignment.for_student(id).unwrap().text);
    for (name, id) in [("class/ada", "A.B"), ("class/bob", "A.B")] {
        folder.write(&format!("{name}/Two.java"), work_for(id));
        folder.write(&format!("{name}/student-id.txt"), id);
    }
    folder.write("class/cy/Two.java", work_for("33"));
    folder.write("roster.csv", "name,id,email\nAda,11,a.b@example.org\nBob,22,\nCy,33,");
    let sheet = succeed(&folder, "grade two --class class --roster roster.csv --format gradebook").out;
    assert_eq!(
        columns(&sheet, &["score", "identical_to", "notes"]),
        [
            "1|class/bob|",
            "0|class/ada|This is graded as the variant of 22, but student-id.txt says that it was done for A.B.",
            "1||There is no student-id.txt, so this is graded as the variant of 33.",
        ]
    );
}

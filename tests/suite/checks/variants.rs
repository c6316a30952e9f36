use super::{Named, graded, handed_out, read, says, text_in};
use crate::course::files;
use siphon::course::{Assignment, Verdict};

const TOML: &str = r#"text = "Multiply by {{factor}}."
[variant]
seed = "autumn"
start = { from = 100, to = 999 }
secret = { from = 7770000, to = 7779999 }
machine = ["ppc64", "sparc"]
case = [
    { factor = 3, word = "thrice", trick = "SECRET3" },
    { factor = 4, word = "fourfold", trick = "SECRET4" },
    { factor = 5, word = "fivefold", trick = "SECRET5" },
]
[settings]
arch = "{{machine}}"
arguments = ["{{start}}"]
[[question]]
key = "word"
text = "What is {{factor}} times called?"
[[check]]
name = "output"
output_as_starter = true
cost = { at_most = "{{secret}}" }
hidden = true
[[check]]
name = "word"
answer = { question = "word", is = "{{word}}" }
[[check]]
name = "argument"
output_contains = "{{start}} {{factor}}"
"#;
const MAIN: &str = r#"class Main { public static void main(String[] a) {
    int[][] grid = {{1, 2}, {{{factor}}}};
    System.out.print(a[0]); System.out.print(' '); System.out.println(grid[1][0]);
} }"#;
const STARTER: Named = &[("Main.java", MAIN)];

fn general() -> Assignment {
    read(TOML, STARTER, &[("note.txt", "{{trick}}")]).unwrap()
}

fn word_of(id: &str) -> String {
    let filled = general().for_student(id).unwrap().fill_in(files(&[("answers.toml", "word = {{word}}")]));
    String::from_utf8(filled["answers.toml"].clone()).unwrap()
}

#[test]
fn the_general_handout_gives_each_student_what_the_grader_does_and_no_more() {
    let (general, handout) = (general(), handed_out(&general()));
    let ids = general.sample_students();
    assert_eq!(ids.iter().map(|id| word_of(id)).collect::<std::collections::BTreeSet<_>>().len(), 3);
    for id in &ids {
        let [theirs, mine] = [&general, &handout].map(|it| it.for_student(id).unwrap());
        assert!(handout.has_variants() && !mine.has_variants() && !mine.text.contains('{'));
        assert_eq!(text_in(&mine.handout()), text_in(&theirs.handout()));
        assert_eq!(Assignment::claimed_student(&handed_out(&theirs).starter).as_ref(), Some(id));
        for text in [text_in(&general.handout()), text_in(&theirs.handout())] {
            assert!(["777000", "secret", "SECRET", "thrice", "fold"].iter().all(|it| !text.contains(it)), "{text}");
        }
    }
    let scenario = |id| general.for_student(id).unwrap().scenario;
    assert_eq!(scenario("José Müller"), scenario(" jose\u{301}  MU\u{308}LLER"));
    assert_ne!(scenario("ada"), scenario("grace"));
    assert!(general.for_student(" ").is_err());
}

#[test]
fn work_that_is_passed_on_fails_and_the_grader_trusts_who_the_student_is() {
    let ids = general().sample_students();
    let (own, word) = (ids[0].as_str(), word_of(&ids[0]));
    let other = ids.iter().find(|id| word_of(id) != word).unwrap();
    let mine = general().for_student(own).unwrap();
    let edited = String::from_utf8(mine.starter["Main.java"].clone()).unwrap() + "// mine";
    let work = [
        ("answers.toml", word.as_str()),
        ("Main.java", &edited),
        ("student-id (1).txt", &format!("\u{feff}{own}\r\n")),
    ];
    assert_eq!(graded(&general(), &work, "+++").message, "");
    graded(&handed_out(&general()), &work, "++");

    let report = graded(&general().for_student(other).unwrap(), &work, "---");
    assert!(
        report.message.contains(&format!("variant of {other}, but student-id.txt says that it was done for {own}"))
    );
    says(&report.checks[0], "The output differs");
    let nameless = graded(&general(), &work[..2], "---");
    assert!(nameless.verdict == Verdict::Unusable && nameless.message.contains("no student-id.txt"), "{nameless:?}");
}

#[test]
fn a_mistake_in_any_variant_is_reported_with_its_line() {
    for (right, wrong, message) in [
        ("seed = \"autumn\"", "", "a.toml:4: [variant] needs a seed"),
        ("to = 999 ", "to = 9", "a.toml:6: start must be a list, a range"),
        ("word = \"fivefold\", ", "", "a.toml:9: case must be a list"),
        ("machine = [", "factor = [", "a.toml:8: factor is declared twice"),
        ("\"sparc\"", "\"x86\"", "a.toml:15: unknown variant `x86`"),
        ("is = \"{{word}}\"", "is = \"{{secret}}\"", "a.toml:25: the answer of a visible check may use"),
    ] {
        let error = read(&TOML.replace(right, wrong), STARTER, &[]).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

use super::{checks, graded, handed_out, read, says, text_in};
use siphon::course::Verdict;

const QUESTIONS: &str = "
[[question]]
key = 'size'
text = 'How many bytes?'
[[question]]
key = 'where'
text = 'Which can hold a local?'
choices = ['The heap', 'A register', 'A word of the stack']
several = true
[[question]]
key = 'name'
text = 'What is it called?'
";

#[test]
fn answers_are_judged_alike_by_a_handout_that_does_not_hold_them() {
    let toml = QUESTIONS.to_owned()
        + "[[check]]\nname = 'one'\nanswer = { question = 'size', is = 123456, or = ['plenty'] }
           [[check]]\nname = 'two'\nanswer = { question = 'where', is = ['b', 'c'] }
           [[check]]\nname = 'three'\nhidden = true\nanswer = { question = 'name', is = 'Spilling' }";
    let whole = read(&toml, &[("Main.java", "void main() {}")], &[]).unwrap();
    let text = text_in(&whole.handout());
    assert!(text.contains("What is it called?") && text.contains("# b) A register\n"), "{text}");
    assert!(["123456", "plenty", "\"c\"", "pilling"].iter().all(|secret| !text.contains(secret)), "{text}");

    let right = ("answers.toml", "size = 123,456\nwhere = [C, b]\nname = spilling");
    let wrong = ("answers.toml", "size = 12\nwhere = 'd'\nname = 'x'");
    for (answers, marks) in [(right, "+++"), (wrong, "---"), (("answers.toml", "size = 'Plenty'"), "+--")] {
        let report = graded(&whole, &[answers], marks);
        assert_eq!(graded(&handed_out(&whole), &[answers], &marks[..2]).checks, report.checks[..2]);
    }
    let report = graded(&whole, &[wrong], "---");
    assert_eq!(report.checks[0].message, "The answer \"12\" for size is wrong.");
    says(&report.checks[1], "is not among the choices");
    says(&report.checks[2], "The right answer is \"Spilling\"");
    let runs = read(&format!("{toml}\n{}", checks(&["exit = 0"])), &[("Main.java", "void main() {}")], &[]).unwrap();
    assert_eq!(graded(&runs, &[right, ("Main.java", "void main() { ; ")], "+++-").verdict, Verdict::CompileError);

    let error = read(&toml.replace("['b', 'c']", "'A regster'"), &[], &[]).unwrap_err();
    assert!(error.contains("\"A regster\" is not a choice's letter or text"), "{error}");
}

#[test]
fn a_frame_is_asked_about_at_any_visit_to_a_line() {
    let source = "package p;
    public class Main {
        @org.vmmagic.pragma.NoInline static int show(int i) { return i; }
        @org.vmmagic.pragma.NoInline static int step(int n) {
            int triple = 3 * n;
            int shown = show(n);
            return triple + shown;
        }
        public static void main(String[] args) { for (int i = 0; i < 6000; i++) step(i); }
    }";
    let ask = |rest: &str| format!("frame = {{ file = 'Main.java', line = 7, {rest} }}; hidden = true");
    let conditions = [
        ask("answer = 'a', variable = 'triple'"),
        ask("answer = 'b', variable = 'triple'") + "; settings.arch = 'sparc'",
        ask("answer = 'c', variable = 'triple', visit = 5900"),
        ask("answer = 'd', word = 'R17', visit = 5"),
        ask("answer = 'e', variable = 'i', method = 'Main::main'"),
        ask("answer = 'a', variable = 'triple', visit = 7000"),
    ];
    let toml = "locked = ['Main.java']\n".to_owned() + &checks(&conditions.each_ref().map(String::as_str));
    let assignment = read(&toml, &[("Main.java", source)], &[]).unwrap();
    let report = graded(&assignment, &[("answers.toml", "a = R16\nb = R17\nc = R17\nd = 15\ne = R17")], "------");
    says(
        &report.checks[0],
        "R16 does not hold triple in the interpreted frame of p.Main::step, at visit 1 to Main.java:7.",
    );
    says(&report.checks[2], "in the compiled frame of p.Main::step");
    says(&report.checks[5], "the run made 6000 visits");

    // On SPARC, and where a callee has taken its register, a variable is in a word of the stack.
    let told = |index: usize| report.checks[index].message.rsplit(' ').next().unwrap().trim_end_matches('.');
    assert!([1, 2, 4].iter().all(|&index| told(index).starts_with("FP")), "{report:?}");
    let answers = format!("a = r17\nb = {}\nc = {}\nd = 12\ne = {}", told(1), told(2), told(4));
    graded(&assignment, &[("answers.toml", &answers)], "+++++-");
}

#[test]
fn answers_are_marked_without_a_program_or_with_one_that_cannot_be_read() {
    let toml = "[[question]]\nkey = 'q'\ntext = '?'\n".to_owned() + &checks(&["answer = { question = 'q', is = 7 }"]);
    assert_eq!(graded(&read(&toml, &[], &[]).unwrap(), &[("answers.toml", "q = 7")], "+").verdict.words(), "passed");
    let with_program = read(&(toml + &checks(&["exit = 0"])), &[("Main.java", "void main() {}")], &[]).unwrap();
    graded(&with_program, &[("answers.toml", "q = 7"), ("Main.java", "\0")], "+-");
}

#[test]
fn a_variable_that_two_inlined_methods_have_is_no_question() {
    let source = "public class Main {
        @org.vmmagic.pragma.NoInline static int show(int i) { return i; }
        static int inner(int i) {
            return show(i) + i;
        }
        @org.vmmagic.pragma.NoInline static int outer(int i) { return inner(i + 7) + i; }
        public static void main(String[] args) { for (int n = 0; n < 9000; n++) outer(n); }
    }";
    let ask = "frame = { answer = 'a', file = 'Main.java', line = 4, visit = 8900, variable = 'i' }";
    let assignment = read(&("locked = ['Main.java']\n".to_owned() + &checks(&[ask])), &[("Main.java", source)], &[]);
    says(&graded(&assignment.unwrap(), &[("answers.toml", "a = R3")], "-").checks[0], "no one answer");
}

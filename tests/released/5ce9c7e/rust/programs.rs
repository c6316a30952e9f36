//! From source to events and to a grade, as docs/rust.md described it.

use super::own_host::Recorder;
use siphon::course::{Assignment, Format, Grader, Verdict};
use siphon::events::{EventBody, TRACE_VERSION};
use siphon::host::{FileSystem, MemoryHost, Stream};
use siphon::vm::{Arch, Build, BuildError, Built, FailureKind, Javac, Jdk, Project, Sandboxed, Settings, Status};
use std::collections::BTreeMap;
use std::sync::LazyLock;

static JDK: LazyLock<Jdk> = LazyLock::new(Jdk::new);

const SUM: &str = r#"class Sum {
    static int twice(int i) { return 2 * i; }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += twice(i);
        System.out.println(sum);
        System.out.write(System.in.readAllBytes());
        System.out.println(new java.io.FileInputStream("n.txt").read());
    }
}"#;

fn build(javac: &mut Javac, source: &str) -> Built {
    let project = Project::from_files([("Sum.java".into(), source.into())], None).unwrap();
    Build::new(project, None, None).finish(javac, &mut MemoryHost::new())
}

#[test]
fn a_program_is_built_run_copied_and_stopped() {
    let javac = &mut Javac::new(&JDK);
    let wrong = build(javac, "class Sum {\n  int i = j;\n}");
    assert!(matches!(wrong.outcome, Err(BuildError::Compile)));
    assert_eq!((wrong.diagnostics[0].line, wrong.diagnostics[0].column), (2, 11));

    let launch = build(javac, SUM).outcome.unwrap();
    let mut vm = launch.vm(&JDK, Settings { arch: Arch::Sparc, ..Settings::default() }).unwrap();
    let mut host = MemoryHost::new();
    host.files.write("n.txt", &[7]).unwrap();
    let mut status = Status::OutOfBudget;
    while status == Status::OutOfBudget {
        status = vm.run(&mut host, 1_000_000);
    }
    assert_eq!((status, host.text(Stream::Out)), (Status::NeedInput, "9999900000\n".into()));
    let happened = |test: fn(&EventBody) -> bool| vm.events().iter().any(|event| test(&event.body));
    assert!(happened(|it| matches!(it, EventBody::Osr(osr) if osr.method == "Sum::main")));
    assert!(happened(|it| matches!(it, EventBody::Inline(site) if site.callee == "Sum::twice" && site.inlined)));
    assert_eq!(TRACE_VERSION, 1);

    let mut checkpoint = vm.clone();
    host.push_input("pushed\n");
    host.close_input();
    assert_eq!(vm.run(&mut host, u64::MAX), Status::Exited(0));
    assert_eq!(host.text(Stream::Out), "9999900000\npushed\n7\n");

    let mut own = Recorder::default();
    own.memory.files.write("n.txt", &[8]).unwrap();
    assert_eq!(checkpoint.run(&mut own, u64::MAX), Status::Exited(0));
    assert_eq!((own.printed.as_str(), own.opened.len()), ("typed\n8\n", 1));

    let limited = launch.vm(&JDK, Settings { max_steps: Some(100_000), ..Settings::default() }).unwrap();
    let mut sandboxed = Sandboxed::new(limited, &BTreeMap::new(), b"").unwrap();
    let failure = sandboxed.run(&mut MemoryHost::new(), u64::MAX).unwrap().unwrap_err();
    assert_eq!((failure.kind, failure.kind.exit_status()), (FailureKind::Limit, 124));
}

#[test]
fn a_submission_is_graded() {
    let printing = |text: &str| {
        let source = format!("class Main {{ public static void main(String[] a) {{ System.out.print({text}); }} }}");
        BTreeMap::from([("Main.java".to_owned(), source.into_bytes())])
    };
    let toml = "version = 1\ntitle = 'One'\n[[check]]\nname = 'one'\npoints = 2\noutput = '1'\n";
    let assignment = Assignment::new("assignment.toml", toml.as_bytes(), printing("0")).unwrap();
    let handout = Assignment::open("handout.zip", &assignment.handout()).unwrap();
    let report = Grader::new(&JDK).grade(&handout, printing("1"), &mut MemoryHost::new());
    assert_eq!((report.verdict, report.score, report.checks[0].passed), (Verdict::Passed, 2.0, true));
    assert!(Format::Csv.render(&assignment, &[("ada", &report)]).ends_with("\"ada\",passed,2,2,2\r\n"));
}

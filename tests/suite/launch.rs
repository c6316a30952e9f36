//! Starting a program: `main` in its several forms, settings that apply after the boot, and the edge of the subset.

use crate::support::{Java, Run, Scratch, jdk};
use siphon::host::NativeHost;
use siphon::vm::{FailureKind, Status};

#[test]
fn main_may_be_an_instance_method_and_gets_its_arguments() {
    let mut java =
        Java::source("String word = \"got\"; void main(String[] args) { IO.println(word + List.of(args)); }");
    java.program.arguments = vec!["a b".into(), "é€".into()];
    java.run().prints("got[a b, é€]\n");
}

#[test]
fn an_exception_in_the_main_class_initialiser_has_no_frames_of_the_launcher() {
    let run = Java::source("class Main { static int x = 1 / Integer.parseInt(\"0\"); static void main() {} }").run();
    let expected = "Exception in thread \"main\" java.lang.ExceptionInInitializerError\n\
        Caused by: java.lang.ArithmeticException: / by zero\n\tat Main.<clinit>(Main.java:1)\n";
    assert_eq!((run.status, run.err.as_str()), (Status::Exited(1), expected));
}

#[test]
fn a_missing_main_class_is_reported_as_java_reports_it() {
    let mut java = Java::source("void main() {}");
    java.program.main_class = "Nope".into();
    let run = java.run();
    let expected = "Error: Could not find or load main class Nope\nCaused by: java.lang.ClassNotFoundException: Nope\n";
    assert_eq!((run.status, run.err.as_str()), (Status::Exited(1), expected));
}

#[test]
fn settings_reach_a_run_and_do_not_outlive_it() {
    let java = Java::source(
        "void main() {
            boolean checked = false;
            assert checked = true;
            IO.println(checked + \" \" + System.getProperty(\"a\") + \" \" + (Runtime.getRuntime().maxMemory() >> 20));
            IO.println(Locale.getDefault());
        }",
    );
    java.clone().flags("-ea -Da=b -Xmx16m -Duser.language=fr -Duser.country=CA").run().prints("true b 16\nfr_CA\n");
    java.run().prints("false null 256\nen_US\n");
}

#[test]
fn budgets_and_copies_make_no_difference_to_a_run() {
    let java = Java::file("runtime/Unrepeatable.java");
    let whole = java.run();
    assert_eq!(whole.status, Status::Exited(0), "{}", whole.err);

    let (mut vm, mut host) = java.start();
    for turn in 0.. {
        if vm.run(&mut host, 1 + turn * 97 % 20_011) != Status::OutOfBudget {
            break;
        }
        if turn % 200 == 0 {
            vm = vm.clone();
        }
    }
    let cut = Run::finish(vm, host).prints(&whole.out);
    assert_eq!(cut.vm.cost(), whole.vm.cost());
    assert!(cut.vm.events().iter().eq(whole.vm.events().iter()));
}

#[test]
fn a_feature_outside_the_subset_is_named() {
    let cases = [
        ("new ProcessBuilder(\"true\").start()", "processes"),
        ("new ServerSocket(0)", "sockets"),
        ("System.loadLibrary(\"z\")", "JNI"),
        ("mine()", "JNI"),
        ("new java.awt.Point()", "java.desktop"),
        ("InetAddress.getByName(\"elsewhere.invalid\")", "networking"),
    ];
    for (statement, feature) in cases {
        let source = format!("native void mine(); void main() throws Exception {{ {statement}; }}");
        let run = Java::source(&source).run();
        assert_eq!(run.failure().kind, FailureKind::OutsideSubset, "{statement}: {}", run.failure());
        assert!(run.failure().message.contains(feature), "{statement}: {}", run.failure());
    }
}

/// A browser downloads each pack that is asked for, and a student waits for it.
#[test]
fn booting_and_the_lessons_need_only_the_boot_pack() {
    jdk();
    let scratch = Scratch::new();
    for name in ["index.pack", "boot.pack"] {
        scratch.write(&format!("packs/{name}"), std::fs::read(NativeHost::packs_directory().join(name)).unwrap());
    }
    for main in ["Shapes", "DeoptUnderHandle", "PragmaAcrossLoaders"] {
        for (name, bytes) in Java::file(&format!("lessons/{main}.java")).program.files {
            scratch.write(&format!("{main}/{name}"), bytes);
        }
        let ended = scratch.run(scratch.command(&format!("run --main {main} {main}")).env("SIPHON_PACKS", "packs"));
        assert_eq!((ended.status, ended.err.as_str()), (0, ""));
    }
}

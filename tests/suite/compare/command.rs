//! `siphon compare`, as a user runs it.

use super::{folder_with, pinned_jdk, program};
use crate::support::{Java, Scratch};
use std::io::Write;
use std::process::Stdio;

#[test]
fn both_vms_get_the_same_input_arguments_flags_and_pragmas() {
    let java = Java::source(
        "public class Main {
            @org.vmmagic.pragma.NoInline static int kept(int x) { return x; }
            static int kept(long x) { return 1; }
            static int ordered(int x) { return x; }
            static int work(int i) { return kept(i) + kept(1L) + ordered(i); }
            public static void main(String[] args) {
                for (int i = 0; i < 1000; i++) work(i);
                System.out.println(new java.util.Scanner(System.in).nextLine() + args[0] + System.getProperty(\"end\"));
                System.exit(3);
            }
        }",
    );
    let (folder, temporary) = (folder_with(&java), Scratch::new());
    let flags = "-Dend=! -XX:CompileThreshold=300 -XX:CompileCommand=dontinline,Main::ordered -XX:+VerifyGraph";
    let mut command = folder.command(&format!("compare {flags} --hotspot-log kept.xml Main.class --java"));
    command.args([&pinned_jdk(), "--", " two words"]).env("TMPDIR", &temporary.0);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"typed\n").unwrap();
    let ended = child.wait_with_output().unwrap();
    let out = String::from_utf8(ended.stdout).unwrap();
    let lines: Vec<String> = out.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!((ended.status.code(), out.matches("typed two words!\n").count()), (Some(3), 2), "{out}");
    for expected in [
        "@ 1 Main::kept (line 5) no: don't inline by @NoInline no: disallowed by CompileCommand",
        "@ 5 Main::kept (line 5) inline (hot) inline (hot)",
        "@ 10 Main::ordered (line 5) no: disallowed by CompileCommand no: disallowed by CompileCommand",
        "Verdicts: 3 the same.",
        "Your java has no -XX:+VerifyGraph, so only Siphon ran with it.",
    ] {
        assert!(lines.iter().any(|line| line == expected), "no {expected} in\n{out}");
    }
    assert!(siphon::compare::is_log(&folder.files()["kept.xml"]));
    assert_eq!(std::fs::read_dir(&temporary.0).unwrap().count(), 0);
}

#[test]
fn a_program_that_siphon_stops_is_not_let_loose_on_hotspot() {
    let folder = folder_with(&Java::source("void main() { while (true) {} }"));
    let ended = folder.run(folder.command("compare --max-steps 3000000 Main.class --java").arg(pinned_jdk()));
    assert!(ended.status == 124 && ended.err.ends_with("so HotSpot was not tried\n"), "{ended:?}");
}

#[cfg(unix)]
#[test]
fn a_java_that_will_not_do_is_named_with_the_cure() {
    use std::os::unix::fs::PermissionsExt;
    let folder = folder_with(&program("hotspot/Fibonacci.java").0);
    let table = "echo ' bool LogCompilation = false'; echo ' bool DoEscapeAnalysis = true'";
    for (name, script) in [
        ("old", format!("echo 'java version \"1.8.0_402\"'; {table}")),
        ("other", "echo 'openjdk version \"25\"'".into()),
    ] {
        folder.write(&format!("{name}/bin/java"), format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(folder.0.join(name).join("bin/java"), PermissionsExt::from_mode(0o755)).unwrap();
    }
    for (path, home, cause) in [
        ("none", "none", "java cannot be started: it was not found."),
        ("old/bin", "none", "java is Java 8, which is too old for classes of Java 25."),
        ("none", "old", "old/bin/java is Java 8"),
        ("other/bin", "none", "java is not a HotSpot with the C2 compiler"),
    ] {
        let mut command = folder.command("compare Fibonacci.class");
        let ended = folder.run(command.env("PATH", folder.0.join(path)).env("JAVA_HOME", folder.0.join(home)));
        let is_explained = ended.err.contains(cause) && ended.err.contains("Install a JDK 25");
        assert!(ended.status == 2 && ended.out.is_empty() && is_explained, "{ended:?}");
    }
}

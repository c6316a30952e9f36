//! Software that we did not write, from Debian's packages. Each runs on the pinned JDK and on Siphon, which must agree
//! on the output, the exit status and every file.

use crate::support::{Ended, Scratch, jdk_tool, repository};
use std::path::Path;

/// The files of a package, or `None` with a note. In CI every package is installed, and nothing is skipped.
fn debian<const N: usize>(package: &str, files: [&'static str; N]) -> Option<[&'static str; N]> {
    let is_installed = files.iter().all(|file| Path::new(file).exists());
    if !is_installed {
        assert!(std::env::var_os("CI").is_none(), "Debian's package {package} is not installed");
        // Not `eprintln!`, which a test that passes keeps to itself.
        std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: needs Debian's {package}\n").as_bytes())
            .unwrap();
    }
    is_installed.then_some(files)
}

fn folder_with(input: &Path) -> Scratch {
    let folder = Scratch::new();
    folder.write(&input.file_name().unwrap().to_string_lossy(), std::fs::read(input).unwrap());
    folder
}

/// Runs a jar on one input file: on the JDK, then on Siphon with each set of options.
fn agrees(jar: &str, input: &Path, arguments: &[&str], options: &[&str]) {
    let real = folder_with(input);
    let expected = real.run(jdk_tool("java").args(["-jar", jar]).args(arguments));
    assert!(expected.status == 0 && real.files().len() > 1, "{expected:?}");
    for options in options {
        let own = folder_with(input);
        assert_eq!(own.siphon(&format!("run {options} {jar} -- {}", arguments.join(" "))), expected, "with {options}");
        assert!(own.files() == real.files(), "with {options}, the files differ");
    }
}

#[test]
fn jlex_writes_the_same_lexer_in_every_tier() {
    let Some([jar, sample]) = debian("jlex", ["/usr/share/java/JLex.jar", "/usr/share/doc/jlex/examples/sample.lex"])
    else {
        return;
    };
    let tiers = ["-Xint", "", "-Xcomp", "-XX:+DeoptimizeALot -XX:+VerifyStack"];
    let options: Vec<String> =
        ["ppc64", "sparc"].iter().flat_map(|arch| tiers.map(|tier| format!("--arch {arch} {tier}"))).collect();
    agrees(jar, Path::new(sample), &["sample.lex"], &options.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn cup_writes_the_same_parser() {
    let Some([jar]) = debian("cup", ["/usr/share/java/cup.jar"]) else { return };
    let grammar = repository("tests/programs/software/calculator.cup");
    agrees(jar, &grammar, &["calculator.cup"], &["--arch ppc64", "--arch sparc"]);
}

#[test]
fn junit_reports_the_same_results() {
    let Some([jar]) = debian("junit4", ["/usr/share/java/junit4.jar"]) else { return };
    let folder = folder_with(&repository("tests/programs/software/StackTest.java"));
    let without_time =
        |out: &str| out.lines().filter(|line| !line.starts_with("Time: ")).collect::<Vec<_>>().join("\n");
    let own = folder.siphon(&format!("run StackTest.java -cp {jar} --main org.junit.runner.JUnitCore -- StackTest"));
    assert_eq!(folder.run(jdk_tool("javac").args(["-g", "-cp", jar, "StackTest.java"])).status, 0);
    let real =
        folder.run(jdk_tool("java").args(["-cp", &format!(".:{jar}"), "org.junit.runner.JUnitCore", "StackTest"]));
    assert!(real.out.contains("Tests run: 4,  Failures: 1"), "{real:?}");
    assert_eq!((without_time(&own.out), own.err, own.status), (without_time(&real.out), real.err, real.status));
}

/// Compiles a program of `tests/programs/software` against some jars, and runs it on the JDK and on Siphon.
fn with_libraries(source: Option<&str>, jars: &[&str], command: &[&str]) -> [Ended; 2] {
    let (folder, class_path) = (Scratch::new(), format!("out:{}", jars.join(":")));
    if let Some(source) = source.map(|name| repository("tests/programs/software").join(name)) {
        let compiled = folder.run(jdk_tool("javac").args(["-g", "-d", "out", "-cp", &class_path]).arg(source));
        assert_eq!(compiled.status, 0, "{compiled:?}");
    }
    let real = folder.run(jdk_tool("java").args(["-Dstdout.encoding=UTF-8", "-cp", &class_path]).args(command));
    let own = folder.run(folder.command(&format!("run -cp {class_path} {} --", command[0])).args(&command[1..]));
    [real, own]
}

fn library_agrees(package: &str, jar: &'static str, main: &str, printed: &str) {
    let Some(jars) = debian(package, [jar]) else { return };
    let [real, own] = with_libraries(Some(&format!("{main}.java")), &jars, &[main]);
    assert!(real.status == 0 && real.out.contains(printed), "{real:?}");
    assert_eq!(own, real);
}

#[test]
fn jackson_reads_and_writes_the_same() {
    library_agrees("libjackson2-databind-java", "/usr/share/java/jackson-databind.jar", "UsesJackson", "\"says\"");
}

#[test]
fn gson_reads_and_writes_the_same() {
    library_agrees("libgoogle-gson-java", "/usr/share/java/gson.jar", "UsesGson", "\"legs\": 0");
}

#[test]
fn guava_gives_the_same_results_and_the_same_warning() {
    library_agrees("libguava-java", "/usr/share/java/guava.jar", "UsesGuava", "heard hello");
}

#[test]
fn clojure_evaluates_the_same() {
    let Some(jars) = debian("libclojure-java", ["/usr/share/java/clojure.jar"]) else { return };
    let script = repository("tests/programs/software/tour.clj");
    let [real, own] = with_libraries(None, &jars, &["clojure.main", script.to_str().unwrap()]);
    assert!(real.status == 0 && real.out.contains("354224848179261915075N"), "{real:?}");
    assert_eq!(own, real);
}

#[test]
fn junit_5_finds_the_same_tests_and_reports_the_same_results() {
    let jars = [
        "/usr/share/java/junit-platform-console.jar",
        "/usr/share/java/junit-platform-reporting.jar",
        "/usr/share/java/junit-jupiter-engine.jar",
        "/usr/share/java/junit-jupiter-params.jar",
    ];
    let Some(jars) = debian("junit5", jars) else { return };
    let command = ["org.junit.platform.console.ConsoleLauncher", "--scan-classpath", "--reports-dir=reports"];
    let [real, own] = with_libraries(Some("QueueTest.java"), &jars, &command).map(|ended| {
        let lines = ended.out.lines().filter(|line| !line.starts_with("Test run finished after"));
        Ended { out: lines.collect::<Vec<_>>().join("\n"), ..ended }
    });
    assert!(real.status == 1 && real.out.contains("6 tests successful"), "{real:?}");
    assert_eq!(own, real);
}

//! Software that we did not write, from Debian's packages. Each runs on the pinned JDK and on Siphon, which must agree
//! on the output, the exit status and every file.

use crate::support::{Scratch, jdk_tool, repository};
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

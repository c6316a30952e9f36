//! Files as students save them: each gives what a tidy project would, or a message with the cause and the cure.

use crate::support::{Java, Run, jdk};
use siphon::course::{Assignment, submission_zip};
use siphon::host::{FileSystem, MemoryFiles, MemoryHost};
use siphon::vm::{Build, BuildError, Contents, Editable, Javac, Program, Project};
use std::sync::{LazyLock, Mutex, PoisonError};

const MAIN: &str = "public class Main {
    public static void main(String[] args) {
        System.out.println(\"\"\"
            caf\u{e9}
            at \"\"\" + new Throwable().getStackTrace()[0]);
    }
}
";
const OUTPUT: &str = "caf\u{e9}\natMain.main(Main.java:3)\n";

type Saved<'a> = &'a [(&'a str, &'a [u8])];

fn read(saved: Saved, inputs: &[&str], encoding: Option<&str>) -> Result<Project, String> {
    let mut files = MemoryFiles::default();
    saved.iter().for_each(|(name, bytes)| files.write(name, bytes).unwrap());
    let mut project = Project::new(encoding).map_err(|error| error.0)?;
    project.read(&mut files, &inputs.iter().map(|&name| name.into()).collect::<Vec<_>>()).map_err(|error| error.0)?;
    Ok(project)
}

fn build(project: Project, main: Option<&str>) -> Result<Program, String> {
    static JAVAC: LazyLock<Mutex<Javac>> = LazyLock::new(|| Mutex::new(Javac::new(jdk())));
    let javac = &mut JAVAC.lock().unwrap_or_else(PoisonError::into_inner);
    let built = Build::new(project, main.map(Into::into), None).finish(javac, &mut MemoryHost::new());
    match &built.outcome {
        Ok(launch) => Ok(launch.program.clone()),
        Err(BuildError::Compile) => Err(built.javac_text()),
        Err(BuildError::Failed(failure)) => Err(failure.message.clone()),
    }
}

fn program(saved: Saved, input: &str) -> Result<Program, String> {
    build(read(saved, &[input], None)?, None)
}

#[track_caller]
fn run(saved: Saved, input: &str) -> Run {
    Java::from(program(saved, input).unwrap()).run()
}

#[track_caller]
fn refused(name: &str, bytes: &[u8], parts: &[&str]) {
    let message = program(&[(name, bytes)], name).expect_err(name);
    assert!(message.contains(name) && parts.iter().all(|part| message.contains(part)), "{name}: {message}");
}

fn zip(saved: Saved) -> Vec<u8> {
    submission_zip(saved.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())))
}

fn main_class() -> Vec<u8> {
    Java::source(MAIN).program.files["Main.class"].to_vec()
}

#[test]
fn any_way_of_saving_gives_the_same_class_file() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{MAIN}").encode_utf16().flat_map(to_bytes).collect();
    let saved: [(&str, Vec<u8>); 9] = [
        ("Main.java", format!("\u{feff}{MAIN}").into()),
        ("Main.java", MAIN.replace('\n', "\r\n").into()),
        ("Main.java", utf16(u16::to_le_bytes)),
        ("Main.java", utf16(u16::to_be_bytes)),
        ("Main (1).java", MAIN.into()),
        ("Main.java.txt", MAIN.into()),
        ("lab-1.java", MAIN.into()),
        ("Mes \u{e9}tudes/TP 1/MAIN.JAVA", MAIN.into()),
        (
            "lab.zip",
            zip(&[("lab/src/Main.java", MAIN.as_bytes()), ("__MACOSX/lab/src/._Main.java", b"\0\x05\x16\x07")]),
        ),
    ];
    for (name, bytes) in saved {
        assert!(*program(&[(name, &bytes)], name).unwrap().files["Main.class"] == *main_class(), "{name}");
    }
}

#[test]
fn a_compact_source_runs_under_any_name() {
    run(&[("1st try (2).java", b"void main() { IO.println(7); }")], "1st try (2).java").prints("7\n");
}

#[test]
fn packages_may_be_in_the_wrong_folder_and_data_is_a_resource() {
    let main = "package app; public class Main { public static void main(String[] a) throws Exception {
        System.out.println(util.Twice.of(Main.class.getResourceAsStream(\"n.txt\").read())); } }";
    let twice = "package util; public class Twice { public static int of(int n) { return 2 * n; } }";
    let saved: Saved =
        &[("p/Main.java", main.as_bytes()), ("p/x/Twice.java", twice.as_bytes()), ("p/app/n.txt", &[21])];
    run(saved, "p").prints("42\n");
}

#[test]
fn a_source_brings_the_neighbours_that_it_uses_and_no_others() {
    let saved: Saved = &[
        ("Main.java", b"class Main { void main() { IO.println(Helper.N); } }"),
        ("Helper.java", b"class Helper { static int N = 3; void main() {} }"),
        ("Broken.java", b"not Java"),
    ];
    run(saved, "Main.java").prints("3\n");
}

#[test]
fn classes_and_jars_run_with_or_without_a_manifest() {
    let class = main_class();
    let other = Java::named("Other", "class Other { void main() {} }").program.files["Other.class"].to_vec();
    let manifest = b"Manifest-Version: 1.0\r\nMain-Class: Ma\r\n in\r\n";
    let saved = [
        ("Main (1).class", class.clone()),
        ("bare.jar", zip(&[("Main.class", &class)])),
        ("app.jar", zip(&[("Main.class", &class), ("Other.class", &other), ("META-INF/MANIFEST.MF", manifest)])),
    ];
    for (name, bytes) in saved {
        run(&[(name, &bytes)], name).prints(OUTPUT);
    }
}

#[test]
fn class_files_of_every_version_run() {
    let plain = "public class Main { public static void main(String[] a) { System.out.println(a.length); } }";
    let mut class = Java::source(plain).program.files["Main.class"].to_vec();
    for version in 45..=69 {
        class[7] = version;
        run(&[("Main.class", &class)], "Main.class").prints("0\n");
    }
}

#[test]
fn another_encoding_must_be_named() {
    let latin: Vec<u8> = MAIN.chars().map(|c| c as u8).collect();
    refused("Main.java", &latin, &["Main.java:4:", "UTF-8", "--encoding"]);
    let project = read(&[("Main.java", &latin)], &["Main.java"], Some("windows-1252")).unwrap();
    Java::from(build(project, None).unwrap()).run().prints(OUTPUT);
}

#[test]
fn unusable_files_are_explained() {
    let class = main_class();
    let with_version = |version: [u8; 4]| [&class[..4], &version, &class[8..]].concat();
    let archive = zip(&[("Main.java", MAIN.as_bytes())]);
    refused("Main.java", b"", &["empty"]);
    refused("Main.java", b"class Main {}", &["no main method", "void main()"]);
    refused("Main.java", b"class A { void main() {} } class B { void main() {} }", &["A, B", "--main"]);
    refused(
        "Main.java",
        b"class Main {\n  int x = y;\n}",
        &["Main.java:2: error: cannot find symbol", "\n          ^"],
    );
    refused("Main.class", &class[..class.len() / 2], &["truncated"]);
    refused("Main.class", &with_version([0, 0, 0, 70]), &["70", "--release 25"]);
    refused("Main.class", &with_version([255, 255, 0, 69]), &["--enable-preview"]);
    refused("lab.zip", &archive[..archive.len() / 2], &["truncated"]);
    refused("lab.zip", &zip(&[("../Main.java", MAIN.as_bytes())]), &["outside the archive"]);
    refused("lab.zip", &zip(&[("notes.txt", b"hello")]), &["no .java"]);
    refused("Main.docx", b"PK", &["not a .java"]);
}

#[test]
fn an_archive_is_refused_for_the_size_that_it_claims_or_for_lying_about_it() {
    let mut archive = zip(&[("Main.java", MAIN.as_bytes())]);
    let size = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    archive[size..size + 4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    refused("bomb.zip", &archive, &["limit of 128 MB"]);
    archive[size..size + 4].copy_from_slice(&10_u32.to_le_bytes());
    refused("bomb.zip", &archive, &["damaged"]);
}

#[test]
fn a_damaged_archive_is_refused_or_runs() {
    let archive = zip(&[("Main.class", &main_class()), ("META-INF/MANIFEST.MF", b"Main-Class: Main\n")]);
    let mut random = fastrand::Rng::with_seed(7);
    let mut below = |limit: usize| random.usize(..limit);
    let (mut refusals, mut runs) = (0, 0);
    for _ in 0..3000 {
        let mut bytes = archive.clone();
        for _ in 0..=below(3) {
            let at = below(bytes.len());
            match below(5) {
                0 => bytes.truncate(at + 1),
                1 => bytes.insert(at, below(256) as u8),
                2 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
                _ => bytes[at] = below(256) as u8,
            }
        }
        match program(&[("app.jar", &bytes)], "app.jar") {
            Err(_) => refusals += 1,
            // The checksums leave only harmless changes, so a few runs are enough.
            Ok(program) if runs < 20 => runs += Java::from(program).run().prints(OUTPUT).out.len().min(1),
            Ok(program) => assert!(program.files.values().any(|bytes| **bytes == *main_class())),
        }
    }
    assert!(refusals > 1000 && runs == 20, "{refusals} were refused, and {runs} ran");
}

const GAME: &str = "package game; public class Game { public static void main(String[] a) throws Exception {
    System.out.println(Game.class.getResourceAsStream(\"words\" + \".txt\").read() + Game.class.getResourceAsStream(\"/deep/n.txt\").read());
} }";

#[test]
fn data_beside_a_source_is_a_resource_beside_its_class() {
    let flat: Saved =
        &[("src/game/Game.java", GAME.as_bytes()), ("src/game/words.txt", &[40]), ("src/game/deep/n.txt", &[2])];
    let rooted: Saved = &[flat[0], flat[1], ("src/deep/n.txt", &[2])];
    for (saved, input) in [(rooted, "."), (rooted, "src"), (rooted, "src/game/Game.java"), (flat, "src/game")] {
        run(saved, input).prints("42\n");
    }
    for saved in [flat, rooted] {
        run(&[("game.zip", &zip(saved))], "game.zip").prints("42\n");
    }
}

#[test]
fn an_editor_s_files_make_the_program_that_the_zip_does() {
    let library = zip(&[("Main.class", &main_class()), ("META-INF/MANIFEST.MF", b"Main-Class: Main\n")]);
    let utf16: &[u8] = b"\xff\xfea\0";
    let archive = zip(&[
        ("shop/src/main/java/game/Board.java", b"package game; class Board {}"),
        ("shop/src/main/java/game/Game.java", GAME.as_bytes()),
        ("shop/src/main/resources/game/words.txt", b"\xef\xbb\xbfword\r\n"),
        ("shop/src/main/resources/deep/n.txt", utf16),
        ("shop/lib/util.jar", &library),
    ]);
    let editable = Editable::open(vec![("shop.zip".into(), archive.clone())], None, &[]).unwrap();
    assert_eq!((editable.first.as_deref(), editable.is_program), (Some("src/main/java/game/Game.java"), true));
    let files = editable.files.into_iter().map(|(name, contents)| match contents {
        Contents::Text(text) => (name, text.into_bytes()),
        Contents::Bytes(bytes) => (name, bytes),
        _ => panic!("{name} is neither text nor bytes"),
    });
    let (in_editor, in_terminal) =
        (Project::from_tree(files).unwrap(), read(&[("shop.zip", &archive)], &["shop.zip"], None).unwrap());
    assert_eq!(in_editor.data, in_terminal.data);
    assert_eq!(*in_editor.data["src/main/resources/deep/n.txt"], *utf16);
    let (in_editor, in_terminal) = (build(in_editor, None).unwrap(), build(in_terminal, None).unwrap());
    assert!(in_editor.files == in_terminal.files);
    Java::from(in_editor).run().prints("494\n");
}

#[test]
fn a_jar_is_a_program_unless_the_open_sources_use_it() {
    let jar = vec![("util.jar".to_owned(), zip(&[("Main.class", &main_class())]))];
    let is_program = |open: &str| Editable::open(jar.clone(), None, &[open.into()]).unwrap().is_program;
    assert!(is_program("class Other { void main() {} }") && is_program(MAIN));
    assert!(!is_program("class Other { void main() { Main.main(null); } }"));
}

#[test]
fn a_jar_that_comes_with_a_plug_in_keeps_its_main_class() {
    let jar = zip(&[("Main.class", &main_class()), ("META-INF/MANIFEST.MF", b"Main-Class: Main\n")]);
    let main_with = |source: &str| {
        let given = vec![("app.jar".into(), jar.clone()), ("Plug.java".into(), source.into())];
        Editable::open(given, None, &[]).unwrap().main_class
    };
    assert_eq!(
        (main_with("class Plug {}").as_deref(), main_with("class Plug { void main() {} }")),
        (Some("Main"), None)
    );
}

#[test]
fn tests_that_lack_junit_do_not_keep_a_program_from_running() {
    let test: &[u8] = b"class MainTest { @org.junit.jupiter.api.Test void runs() {} }";
    let archive = zip(&[("app/src/main/java/Main.java", MAIN.as_bytes()), ("app/src/test/java/MainTest.java", test)]);
    run(&[("app.zip", &archive)], "app.zip").prints(OUTPUT);
}

#[test]
fn an_assignment_is_known_wherever_it_lies_and_whatever_it_is_called() {
    let toml: &[u8] = b"version = 1\ntitle = 'T'\n[[check]]\nname = 'seen'\noutput = '1'\n";
    let among = |name: &str, bytes: &[u8]| Assignment::among(&[(name.into(), bytes.into())]).map_err(|error| error.0);
    let nested =
        zip(&[("README", b""), ("week1/hw.toml", toml), ("week1/starter/A.java", b""), ("week1/solution/A.java", b"")]);
    assert_eq!(among("course.zip", &nested).unwrap().unwrap().starter.into_keys().collect::<Vec<_>>(), ["A.java"]);
    assert!(among("hw.toml", toml).unwrap().is_some() && among("Cargo.toml", b"[package]").unwrap().is_none());
    assert!(
        among("hw.toml", b"version = 1\ntitle = 'T'\n[[ check ]] # one\nname = 'a'\noutput = '1'").unwrap().is_some()
    );
    assert!(among("hw.toml", b"version = 1\r[[check]]\r").is_err());
    assert!(among("hw.zip", &zip(&[("assignment.toml", toml), ("assignment.toml~", toml)])).unwrap().is_some());
    for beside in [["A.java", "A.java"], ["A.java", "solution.zip"]] {
        let given = beside.map(|name| (name.to_owned(), zip(&[("A.java", b"")]))).into_iter();
        let given: Vec<_> = given.chain([("hw.toml".to_owned(), toml.to_vec())]).collect();
        assert!(Assignment::among(&given).unwrap_err().0.contains("its solution or a hidden file"));
    }
    let two = zip(&[("a/assignment.toml", toml), ("b/assignment.toml", toml)]);
    assert!(among("all.zip", &two).unwrap_err().contains("two assignments"));
}

//! `siphon java`, against the pinned JDK's `java` on the same files.

use crate::support::{Console, Ended, Java, Scratch, jdk_tool};
use siphon::host::MemoryFiles;
use std::io::{Cursor, Write};

const SHOW: &str = r#"
package a.b;
public class Show {
    static class Inner {}
    public static void main(String[] arguments) throws Exception {
        for (String name : new String[] {"j", "k", "l"}) System.out.println(name + "=" + System.getProperty(name));
        for (String argument : arguments) System.out.println("<" + argument + ">");
        boolean checked = false;
        assert checked = true;
        System.out.println(checked);
        for (int turn = 0; turn < 2; turn++) {
            for (Class<?> type : new Class<?>[] {Show.class, Inner.class, java.util.BitSet.class}) {
                System.out.println(type.desiredAssertionStatus());
            }
            // From now on the loader keeps the rules itself.
            Show.class.getClassLoader().setClassAssertionStatus("Other", true);
        }
        Module base = String.class.getModule(), own = Show.class.getModule();
        System.out.println(String.class.getDeclaredField("value").trySetAccessible());
        System.out.println(base.isExported("jdk.internal.misc", own) + " " + own.isNativeAccessEnabled());
        System.out.println(Show.class.getResource("/second.txt") != null);
    }
}"#;

const ARGUMENT_FILE: &str = concat!(
    "# a comment\r\n-cp out   # another\r\n",
    r#"-Dj="two words"'and "more"' -Dk=back\slash -Dl=cut#short"#,
    "\n'-Dl=joined \\\r\n     up\\t\\\\ \\q#'\n",
    "a.b.Show \"\" \"left open\n@inner"
);

fn jar(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The same files on a disk for `java`, and in memory for Siphon.
struct Both(Scratch, Console);

impl Both {
    fn new() -> Self {
        let mut both = Self(Scratch::new(), Console::on(MemoryFiles::default()));
        let classes = Java::named("Show", SHOW).program.files;
        let classes: Vec<_> = classes.into_iter().map(|(name, bytes)| (name, bytes.to_vec())).collect();
        classes.iter().for_each(|(name, bytes)| both.write(&format!("out/{name}"), bytes));
        let with_manifest = |text: &str| jar(&[&classes[..], &[("META-INF/MANIFEST.MF".into(), text.into())]].concat());
        both.write("lib/plain.jar", with_manifest("Manifest-Version: 1.0\n"));
        both.write("lib/second.jar", jar(&[("second.txt".into(), "x".into())]));
        let attributes = "Main-Class: a.b.Show\nClass-Path: lib/second.jar\nAdd-Opens: java.base/java.lang\n";
        both.write("app.jar", with_manifest(attributes));
        both.write("whole", ARGUMENT_FILE);
        both.write("options", "-Dk=file -cp");
        both
    }

    fn write(&mut self, name: &str, bytes: impl AsRef<[u8]>) {
        self.0.write(name, &bytes);
        self.1.files.write(name, bytes.as_ref()).unwrap();
    }

    fn run(&mut self, words: &str) -> [Ended; 2] {
        let mut java = jdk_tool("java");
        for name in ["CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
            java.env_remove(name);
        }
        let real = self.0.run(java.envs(self.1.variables.clone()).args(words.split_whitespace()));
        [self.1.siphon(&format!("java {words}")), real]
    }

    #[track_caller]
    fn agree(&mut self, status: i32, words: &str) {
        let [ours, real] = self.run(words);
        assert_eq!((ours, real.status), (real, status), "java {words}");
    }
}

#[test]
fn a_command_line_means_what_it_does_to_java() {
    let mut both = Both::new();
    for words in [
        "-cp out a.b.Show 10 -Xint -- --help @whole",
        "-cp nowhere --class-path=lib/* -Dk=1 -Dk=2 a/b/Show",
        "-classpath missing:lib/second.jar:out -server -Xshare:auto -XX:+UseSerialGC -XX:-TieredCompilation a.b.Show",
        "-cp out -jar -Dj app.jar -jar x",
        "@whole last",
        "@options out a.b.Show",
        "-Djava.class.path=out --dry-run a.b.Show",
        "-cp out -ea:a... -da:a.b.Show$Inner a.b.Show",
        "-cp out -da:a.b... -ea:a... -ea -esa a.b.Show",
        "-cp out -ea:a.b.Show -da:a.b.Show -ea:a.b.Show -ea:... -enableassertions:java.util... a.b.Show",
        "-cp out --add-opens java.base/java.lang=ALL-UNNAMED --enable-native-access=ALL-UNNAMED a.b.Show",
        "-cp out --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED --add-opens java.base/none=ALL-UNNAMED a.b.Show",
    ] {
        both.agree(0, words);
    }
    for words in [
        "a.b.Show",
        "-cp out Show",
        "-cp out a.b.Show.class",
        "-cp out/a/b Show",
        "-cp out @@whole",
        "--disable-@files @whole",
        "Missing.java",
        "-jar missing.jar",
        "-jar whole",
        "-jar lib/plain.jar",
    ] {
        both.agree(1, words);
    }
}

#[test]
fn variables_come_in_the_order_of_java_and_do_not_reach_siphon_run() {
    let mut both = Both::new();
    both.1.variables = [
        ("CLASSPATH", "lib/*"),
        ("JAVA_TOOL_OPTIONS", "-Dj='tool one' -Dk=tool --add-opens=java.base/java.lang=ALL-UNNAMED"),
        ("JDK_JAVA_OPTIONS", "-Dk=\"jdk two\" -ea"),
        ("_JAVA_OPTIONS", "-Dl=last"),
    ]
    .map(|(name, value)| (name, value.into()))
    .into();
    both.agree(0, "-Dl=given a.b.Show");
    both.agree(0, "-cp out -Dk=given a.b.Show");
    let ended = both.1.siphon("run -cp out a.b.Show");
    assert!(ended.out.starts_with("j=null") && ended.err.is_empty(), "{ended:?}");

    for (value, cause) in [("a.b.Show", "only options"), ("-Dk='open", "not closed"), ("@absent", "absent")] {
        both.1.variables = vec![("JDK_JAVA_OPTIONS", value.into())];
        let [ours, real] = both.run("-cp out a.b.Show");
        assert!(real.status == 1 && ours.status == 2 && ours.err.contains(cause), "{ours:?} {real:?}");
    }
}

#[test]
fn the_version_is_that_of_the_pinned_jdk() {
    let mut both = Both::new();
    for words in ["-version", "--version", "-Xint -showversion -cp out a.b.Show"] {
        let [ours, real] = both.run(words);
        for (ours, real) in [(ours.out, real.out), (ours.err, real.err)] {
            let first = ours.lines().next().unwrap_or_default().trim_end_matches('"');
            assert!(real.starts_with(first) && ours.lines().count() == real.lines().count(), "{ours} {real}");
            assert_eq!(ours.contains("interpreted mode"), real.contains("interpreted mode"));
        }
    }
}

#[test]
fn siphons_own_options_and_a_module_path_are_taken_too() {
    let Both(_, mut console) = Both::new();
    let ended = console.siphon("java --arch sparc --trace=t.jsonl -p lib -m any/a.b.Show x");
    assert!(ended.status == 0 && ended.out.contains("<x>") && ended.err.lines().count() == 1, "{ended:?}");
    assert!(console.files.read("t.jsonl").unwrap().starts_with(br#"{"arch":"sparc""#));
    for words in ["java", "java -cp", "java -jar", "java --arch spark A", "java -nonsense A", "java --add-opens x A"] {
        assert_eq!(console.siphon(words).status, 2, "{words}");
    }
}

#[test]
fn a_folder_too_large_to_read_whole_still_gives_its_main_class() {
    let folder = Scratch::new();
    let java = Java::source("class Other {} void main() { IO.println(new Other().getClass().getName()); }");
    java.program.files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    std::fs::File::create(folder.0.join("film")).unwrap().set_len(1 << 30).unwrap();
    let ended = folder.run(folder.command("java Main").env_remove("CLASSPATH"));
    assert!(ended.status == 0 && ended.out == "Main$Other\n" && ended.err.contains("128 MB"), "{ended:?}");
}

#[test]
fn siphon_run_points_to_siphon_java() {
    let Both(_, mut console) = Both::new();
    for words in ["-cp out a.b.Show 10", "-Xint -cp out a.b.Show -n 5", "-jar app.jar 10", "@whole"] {
        let ended = console.siphon(&format!("run {words}"));
        assert!(ended.status == 2 && ended.err.ends_with(&format!("siphon java {words}\n")), "{ended:?}");
    }
    assert!(!console.siphon("run app.jar Missing.java").err.contains("siphon java"));
}

//! HotSpot's flags: those that Siphon obeys, and the one line that each of the others gets.

use crate::support::{ARCHES, Console, Java};
use siphon::host::MemoryFiles;

const HOT: &str = r#"
    static int one(int i) { return two(i) + 1; }
    static int two(int i) { return i * 2; }
    static int three(int i) { return two(i) + 3; }
    void main() {
        int sum = 0;
        for (int i = 0; i < 300; i++) sum += one(i) + three(i);
        IO.println("sum " + sum);
    }"#;

/// The list is of HotSpot for one system. Elsewhere, the pinned JDK has other flags for its processor.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn the_list_of_hotspots_flags_is_that_of_the_pinned_jdk() {
    use crate::support::{Scratch, jdk_tool, repository};
    use std::collections::BTreeSet;

    let (folder, unlock) = (Scratch::new(), ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions"]);
    let java = |flags: &[&str]| folder.run(jdk_tool("java").args(unlock).args(flags).arg("-version"));
    let printed = java(&["-XX:+PrintFlagsFinal"]).out;
    let rows = printed.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| row.get(2) == Some(&"=")).collect();
    let real: BTreeSet<_> =
        rows.iter().map(|row| format!("{}{}", row[1], if row[0] == "bool" { "" } else { "=" })).collect();
    assert!(real.len() > 900, "{printed}");

    let list = std::fs::read_to_string(repository("src/options/hotspot_flags.txt")).unwrap();
    let listed = list.lines().filter(|line| line.starts_with(' ')).flat_map(str::split_whitespace);
    let listed: BTreeSet<_> = listed.filter(|flag| !flag.starts_with('-')).map(String::from).collect();
    assert_eq!(real.difference(&listed).collect::<Vec<_>>(), [""; 0]);
    // The rest are in HotSpot's debug builds, or it takes them with a warning.
    for name in listed.difference(&real) {
        let flag = if name.ends_with('=') { format!("-XX:{name}1") } else { format!("-XX:+{name}") };
        let ended = java(&[&flag]);
        assert!(ended.status == 0 || ended.err.contains("only in debug version"), "{ended:?}");
    }

    // Each with its default, and each switch both ways.
    for row in rows {
        let (name, value) = (row[1], if row[3].starts_with('{') { "" } else { row[3] });
        let flags = match row[0] {
            "bool" => vec![format!("-XX:+{name}"), format!("-XX:-{name}")],
            _ => vec![format!("-XX:{name}={value}")],
        };
        for flag in flags {
            let mut settings = siphon::vm::Settings::default();
            assert_eq!(settings.apply_flag(&flag).and_then(|()| settings.check()), Ok(()), "{flag}");
            assert!(settings.notices().len() <= 1, "{flag}");
        }
    }
}

#[test]
fn a_flag_that_siphon_cannot_obey_gets_one_line_and_the_run_goes_on() {
    let mut console =
        Console::with_classes(Java::source("void main() { IO.println(Runtime.getRuntime().maxMemory() >> 20); }"));
    let silent = "-XX:-TieredCompilation -XX:-BackgroundCompilation -XX:TieredStopAtLevel=4 -server -XX:+UseSerialGC -Xshare:off";
    let others = [
        ("-XX:+UseG1GC", "one collector"),
        ("-XX:+TieredCompilation", "no C1"),
        ("-XX:TieredStopAtLevel=1", "no C1"),
        ("-XX:+PrintAssembly", "print,"),
        ("-XX:ReservedCodeCacheSize=64m", "code cache"),
        ("-XX:CompileCommand=blackhole,A::b", "dontinline"),
        ("-XX:CompileCommandFile=absent", "no such file"),
        ("-Xlog:safepoint", "class+load"),
        ("-javaagent:a.jar", "no agents"),
        ("--enable-preview", "preview"),
        ("-Xmx2g", "1g"),
    ];
    let flags = others.map(|(flag, _)| flag).join(" ");
    for (command, program) in [("run", "Main.class"), ("java", "Main")] {
        let ended =
            console.siphon(&format!("{command} {silent} --max-events 0 {flags} --add-modules java.base {program}"));
        assert_eq!(
            (ended.status, ended.out.as_str(), ended.err.lines().count()),
            (0, "1024\n", others.len() + 1),
            "{ended:?}"
        );
        for (flag, instead) in others {
            assert!(ended.err.lines().any(|line| line.contains(flag) && line.contains(instead)), "{flag}: {ended:?}");
        }
        for flag in
            ["-XX:+UseBiasedLocking", "-XX:UseG1GC=true", "-XX:+MaxRAM", "-Xfuture", "-XX:CompileCommand=bogus,A::b"]
        {
            assert_eq!(console.siphon(&format!("{command} {flag} {program}")).status, 2, "{flag}");
        }
        assert_eq!(
            console.siphon(&format!("{command} -XX:+Bogus -XX:+IgnoreUnrecognizedVMOptions {program}")).status,
            0
        );
    }
}

#[test]
fn compile_commands_choose_what_is_compiled_and_printed() {
    let mut console = Console::with_classes(Java::source(HOT));
    let file = "\u{feff}# for the lecture\r\nquiet\r\n\r\ncompileonly Main::t*  # both\r\ndontinline Main.two true\r\n";
    console.files.write("commands", file.as_bytes()).unwrap();
    console.files.write("wrong", b"quiet\ninline Main").unwrap();
    assert!(console.siphon("java -XX:CompileCommandFile=wrong Main").err.starts_with("siphon: wrong:2: "));

    let mut printed = |flags: &str| console.siphon(&format!("java -XX:CompileThresholdScaling=0.02 {flags} Main")).out;
    assert_eq!(printed(""), "sum 180600\n");
    let only = printed("-XX:+PrintCompilation -XX:CompileOnly=Main::one");
    let compiled: Vec<_> = only.lines().filter(|line| line.ends_with(" bytes)")).collect();
    assert!(matches!(compiled[..], [line] if line.contains("Main::one")), "{only}");
    let from_file = printed("-XX:+PrintInlining -XX:CompileCommandFile=commands");
    assert!(!from_file.contains("Main::one (") && from_file.contains("disallowed by CompileCommand"), "{from_file}");

    let ideal = printed("-XX:+PrintIdeal -XX:CompileOnly=Main::three");
    let one = printed("-XX:CompileCommand=print,*.three,true");
    assert!(ideal.lines().count() > 4 && one.lines().skip(1).eq(ideal.lines().skip(1)), "{one}\n{ideal}");
    let inlining = printed("-XX:CompileCommand=option,Main::one,PrintInlining");
    assert!(inlining.lines().count() == 3 && inlining.contains("Main::two"), "{inlining}");
}

#[test]
fn classes_and_collections_are_logged_among_the_output() {
    let mut console = Console::with_classes(Java::source(
        r#"class Late {} Object kept;
        void main() {
            IO.println("first");
            System.gc();
            kept = new Late();
            IO.println("second");
            for (int i = 0; i < 3000; i++) kept = new byte[1000];
        }"#,
    ));
    let out = console.siphon("java -verbose:class -verbose:gc -Xlog:gc:file=gc.log:none -Xmx64m Main").out;
    let wanted = [
        "[0.000s][info][gc] Using Serial",
        "[0.000s][info][class,load] java.lang.Object source: shared objects file",
        "s][info][class,load] Main source: file:/siphon/",
        "\nfirst\n",
        "s][info][gc] GC(0) Pause Full (System.gc()) ",
        "] Main$Late source: ",
        "\nsecond\n",
        "] GC(1) Pause Young (Allocation Failure) ",
    ];
    let places = wanted.map(|text| out.find(text).unwrap_or_else(|| panic!("no {text:?} in\n{out}")));
    assert!(places.is_sorted(), "{out}");
    let collections = out.lines().filter_map(|line| Some(line.split_once("[gc] ")?.1.to_owned() + "\n"));
    let file = String::from_utf8(console.files.read("gc.log").unwrap()).unwrap();
    assert!(file == collections.collect::<String>() && file.ends_with("M(64M)\n"), "{file}");
}

#[test]
fn the_final_flags_have_their_values() {
    for command in ["java", "run"] {
        let flags =
            "-XX:+PrintFlagsFinal -XX:CompileThreshold=1k -XX:CompileThresholdScaling=0.5 -Xmx64m -XX:+PrintInlining";
        let out = Console::on(MemoryFiles::default()).siphon(&format!("{command} {flags} -version")).out;
        let rows: Vec<_> = out.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        for row in [
            "[Global flags]",
            "intx CompileThreshold = 512 {product} {command line}",
            "intx MaxInlineSize = 35 {product} {default}",
            "size_t MaxHeapSize = 67108864 {product} {command line}",
            "bool PrintInlining = true {product} {command line}",
            "bool PrintCompilation = false {product} {default}",
            "bool TieredCompilation = false {product} {default}",
        ] {
            assert!(rows.iter().any(|it| it == row), "no {row} in\n{out}");
        }
    }
}

#[test]
fn hot_code_throws_a_shared_exception_only_when_asked_to() {
    let java = Java::source(
        r#"static int nothing(int[] array) { return array.length; }
        static int divide(int by) { return 1 / by; }
        static int outside(int[] array) { return array[1]; }
        static int cast(Object object) { return (Integer) object; }
        static int store(Object[] array) { array[0] = "x"; return 0; }
        static int negative(int length) { return new int[length].length; }
        static RuntimeException thrown(int kind) {
            try {
                switch (kind) {
                    case 0 -> nothing(null);
                    case 1 -> divide(0);
                    case 2 -> outside(new int[1]);
                    case 3 -> cast("");
                    case 4 -> store(new Integer[1]);
                    default -> negative(-1);
                }
                return null;
            } catch (RuntimeException failure) {
                return failure;
            }
        }
        void main() {
            IO.println(thrown(0).getStackTrace()[0].getMethodName());
            for (int i = 0; i < 12_000; i++) thrown(i % 6);
            System.gc();
            long start = System.nanoTime();
            for (int i = 0; i < 1000; i++) thrown(i % 5);
            System.err.print(System.nanoTime() - start);
            for (int kind = 0; kind < 6; kind++) {
                var last = thrown(kind);
                last.addSuppressed(new Error());
                last.fillInStackTrace();
                int told = Integer.signum(last.getStackTrace().length) + last.getSuppressed().length;
                IO.println(last.getClass().getSimpleName() + " " + told + " " + (last.getMessage() == null) + " " + (last == thrown(kind)));
            }
        }"#,
    )
    .flags("-XX:CompileThreshold=100 -XX:+VerifyStack");
    let expected = |fate: &str| {
        let shared = ["NullPointer", "Arithmetic", "ArrayIndexOutOfBounds", "ClassCast", "ArrayStore"];
        let lines = shared.map(|class| format!("{class}Exception {fate}\n")).concat();
        format!("nothing\n{lines}NegativeArraySizeException 2 false false\n")
    };
    let plain = java.run().prints(&expected("2 false false"));
    for arch in ARCHES {
        let fast =
            java.clone().arch(arch).flags("-XX:+OmitStackTraceInFastThrow").run().prints(&expected("0 true true"));
        let [fast, plain] = [&fast, &plain].map(|run| run.err.parse::<u64>().unwrap());
        assert!(2 * fast < plain, "a thousand throws take {fast} steps, and otherwise {plain}");
    }
}

//! The text forms of the events, which follow HotSpot's.

use super::{checked, compilations, decisions, deopts, program};
use crate::support::{Java, Run, Scratch, jdk_tool};
use siphon::events::log_compilation;

fn guarded_call_that_fails() -> Run {
    checked(program(
        "static class A { int f() { return 1; } } static class B extends A { int f() { return 2; } }
         static A[] all = { new A(), new B() }; @NoInline static int kept(int i) { return i; }
         static synchronized int pick(int i) { return all[i / 999].f(); }
         static int test(int i) { return kept(i) + pick(i); }",
    ))
}

#[test]
fn compilations_and_decisions_are_set_in_hotspots_columns() {
    let run = guarded_call_that_fails();
    assert_eq!(compilations(&run)[0].to_string(), "   1    b  4       Main::test (10 bytes)");
    let expected = r"
                              @ 1   Main::kept (2 bytes)   failed to inline: don't inline by @NoInline
              s               @ 5   Main::pick (13 bytes)   inline (hot)
                                @ 9   Main$A::f (2 bytes)   inline (hot)
                                 \-> TypeProfile (100/100 counts) = Main$A";
    assert_eq!(decisions(&run).iter().map(|it| format!("\n{it}")).collect::<String>(), expected);
}

#[test]
fn a_deoptimisation_lists_its_frames_and_then_their_words() {
    let run = guarded_call_that_fails();
    let expected = "\
UNCOMMON TRAP method=Main::pick trap_bci=9 compile_id=1 reason=class_check action=maybe_recompile
DEOPT PACKING compile_id=1 vframes=2
   VFrame 0 - Main::pick @ bci=9 (line 3)
   VFrame 1 - Main::test @ bci=5 (line 4)
DEOPT UNPACKING compile_id=1 mode=2
   VFrame 1 - Main::test @ bci=5 (line 4)
   VFrame 0 - Main::pick @ bci=9 (line 3)";
    assert_eq!(deopts(&run)[0].to_string(), expected);
    let layout = deopts(&run)[0].stages.last().unwrap().picture.to_string();
    for part in
        ["[Describe stack layout]", "#2 stack 0 = 999", "#1 stack 0 = Main$B@", "#1 monitor 0 = java.lang.Class@"]
    {
        assert!(layout.contains(part), "no {part} in\n{layout}");
    }
}

/// JITWatch reads a line at a time, and looks ids up within the task.
#[test]
fn the_compilation_log_has_the_shape_that_jitwatch_reads() {
    let run = guarded_call_that_fails();
    let log = log_compilation(run.vm.events().iter(), "ppc64");
    let (mut open, mut declared) = (Vec::new(), Vec::new());
    for line in log.lines().skip(1).filter(|line| line.starts_with('<')) {
        assert!(line.ends_with('>') && line.matches('<').count() == 1, "{line}");
        let name = line.split([' ', '>']).next().unwrap();
        match name.strip_prefix("</") {
            Some(closed) => assert_eq!(open.pop(), Some(closed)),
            None => open.extend((!line.ends_with("/>")).then_some(&name[1..])),
        }
        let attribute = |name| line.split_once(&format!(" {name}='")).and_then(|(_, rest)| rest.split('\'').next());
        declared.extend(attribute("id"));
        let mut named = ["holder", "return", "arguments", "receiver", "method"].into_iter().filter_map(attribute);
        assert!(
            !open.contains(&"task")
                || name == "<task"
                || named.all(|ids| ids.split(' ').all(|id| declared.contains(&id))),
            "{line}"
        );
    }
    assert!(open.is_empty());
    let mut rest = log.as_str();
    for part in [
        "for wasm-ppc64 JRE (",
        "<task_queued ",
        "<nmethod ",
        "<jvms bci='9' method='Main pick (I)I'/>",
        "<inline_fail ",
        "<inline_success ",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part} in its place in\n{log}")).1;
    }
}

/// Each `<jvms>` needs a `<bc>` in its method, or JITWatch throws.
#[test]
fn the_compilation_log_has_whole_chains_branches_locks_and_virtual_calls() {
    let run = checked(program(
        "static int pair(int i) { int[] a = new int[2]; a[0] = i; synchronized (a) { return a[0] + a[1]; } }
         static Object[] all = { 1, 2L, 3.0 };
         static int test(int i) { return i % 4 == 0 ? all[i % 3].toString().length() : pair(i); }",
    ));
    let log = log_compilation(run.vm.events().iter(), "ppc64");
    let task = log.split("<task ").nth(1).unwrap();
    let id_of = |name: &str| {
        let declared = task.lines().find(|it| it.starts_with("<method ") && it.contains(&format!(" name='{name}' ")));
        declared.unwrap().split('\'').nth(1).unwrap()
    };
    let (test, pair) = (id_of("test"), id_of("pair"));
    let chain = |bci| format!("<jvms bci='{bci}' method='{pair}'/>\n<jvms bci='23' method='{test}'/>\n");
    for part in [
        "<bc code='154' bci='3'/>\n<branch target_bci='22' taken='75' not_taken='25' cnt='100.000000' prob='0.750000'/>".into(),
        "<inline_fail reason='virtual call'/>\n<virtual_call bci='13'/>".into(),
        format!("<parse method='{pair}'>\n<bc code='188' bci='1'/>\n<bc code='194' bci='11'/>"),
        format!("kind='NonEscObj'>\n{}</eliminate_lock>", chain(11)),
        format!("{}</eliminate_allocation>", chain(1)),
    ] {
        assert!(task.contains(&part), "no {part} in\n{task}");
    }
}

/// The lines of `-XX:+TraceDeoptimization` and those of an intrinsic, with addresses and ids as `#`.
fn without_addresses(output: &str) -> Vec<String> {
    let is_wanted =
        |line: &&str| ["TRAP", "DEOPT", "frame", "VFrame", "(intrinsic)"].iter().any(|it| line.contains(it));
    let masked = |word: &str| match word.split_once("0x").or(word.split_once("_id=")).or(word.split_once("thread=")) {
        Some((before, _)) => format!("{before}#"),
        None => word.into(),
    };
    output.lines().filter(is_wanted).map(|line| line.split(' ').map(masked).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_trap_and_an_intrinsic_are_printed_as_hotspot_prints_them() {
    let folder = Scratch::new();
    let java = Java::source(
        "public class Main {
            static int inner(int i) { return i > 9000 ? 1 : 2; }
            static int outer(int i) { System.arraycopy(BOX, 0, BOX, 0, 1); return inner(i); }
            static final int[] BOX = { 1 };
            public static void main(String[] args) { for (int i = 0; i < 9002; i++) outer(i); }
        }",
    );
    java.program.files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    let flags = "-Xbatch -XX:+UnlockDiagnosticVMOptions -XX:+TraceDeoptimization -XX:+PrintInlining \
                 -XX:CompileCommand=compileonly,Main::outer -XX:CompileCommand=compileonly,Main::inner";
    let ours = folder.siphon(&format!("run {flags} --keep-classes kept Main.class"));
    let theirs = folder.run(jdk_tool("java").args(flags.split_whitespace()).args(["-cp", "kept", "Main"]));
    assert_eq!(without_addresses(&ours.out), without_addresses(&theirs.out));
    assert!(ours.out.contains("Main.inner(I)I - if_icmple @ bci=4") && ours.out.contains("(intrinsic)"), "{ours:?}");
}

#[test]
fn the_command_line_prints_the_ir_and_the_handle_calls() {
    let folder = Scratch::new();
    let java = program("static int test(int i) { return i > 0 ? i * 12345 : (\"a\" + i).length(); }");
    java.program.files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    let ended = folder.siphon("run -XX:CompileThreshold=100 -XX:+PrintIdeal -XX:+TraceMethodHandles Main.class");
    assert!(ended.out.lines().any(|line| line.contains("= mul.int v0@") && line.ends_with(", 12345")), "{ended:?}");
    let is_concatenation =
        |line: &str| line.starts_with("MH invokedynamic saved_sp=0x") && line.contains(" slots=1->2 ");
    assert!(ended.out.lines().any(is_concatenation), "{ended:?}");
}

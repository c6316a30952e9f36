//! Entering a loop that is already running.

use super::{checked, deopts, entries, refusals};
use crate::support::{ARCHES, Java, assembler};

fn hot_main(body: &str) -> Java {
    Java::source(&format!("public class Main {{ public static synchronized void main(String[] args) {{ {body} }} }}"))
        .flags("-XX:+VerifyStack -XX:Tier4BackEdgeThreshold=500 -XX:CompileCommand=compileonly,Main::*")
}

#[test]
fn a_loop_is_entered_with_its_monitors_held_and_gives_them_back() {
    let run = checked(hot_main(
        "Object a = new Object(), b = new Object(); long sum = 0;
         synchronized (a) { synchronized (b) { for (int i = 0; i < 2000; i++) sum += i; sum += Thread.holdsLock(b) ? 1 : 0; } }
         System.out.println(sum); System.out.println(Thread.holdsLock(a) | Thread.holdsLock(b));",
    ));
    assert_eq!(run.out, "1999001\nfalse\n");
    assert_eq!(entries(&run).iter().map(|it| it.monitors).collect::<Vec<_>>(), [3]);
}

#[test]
fn an_inner_loop_is_entered_once_and_the_outer_ones_go_on_compiled() {
    let run = checked(hot_main(
        "double sum = 0;
         for (int i = 0; i < 30; i++) for (int j = 0; j < 5; j++) for (int k = 0; k < 7; k++) sum += i * 0.5 + j * k;
         System.out.println(sum);",
    ));
    assert_eq!((entries(&run).len(), deopts(&run).len()), (1, 1));
}

#[test]
fn a_loop_with_operands_beneath_it_is_refused() {
    let run = checked(hot_main(
        "System.out.println(1 + switch (args.length) { default -> { int s = 0; for (int i = 0; i < 2000; i++) s += i; yield s; } });",
    ));
    assert_eq!(refusals(&run), ["the operand stack is not empty at the loop"]);
}

#[test]
fn loops_that_javac_never_writes_are_entered_or_refused() {
    let of = |code: &str| {
        let head = ".class public Main, .method public static main:([Ljava/lang/String;)V, iconst_0, istore_1";
        let java = Java::from(assembler::program(&format!("{head}, {code}, iload_1, print I, return")));
        checked(java.flags("-XX:+VerifyStack -XX:Tier4BackEdgeThreshold=500 -XX:CompileCommand=compileonly,Main::*"))
    };
    let body = "top: iinc 1 1, test: iload_1, sipush 2000, if_icmplt top";
    assert_eq!(entries(&of(&format!("goto test, {body}"))).len(), 1);
    assert_eq!(refusals(&of(&format!("iload_1, ifeq test, {body}"))), ["it has a loop with two entries"]);
}

#[test]
fn shapes_rises_into_compiled_code_and_falls_back_out() {
    for arch in ARCHES {
        let run = Java::file("lessons/Shapes.java").arch(arch).run().matches("lessons/Shapes.java");
        assert_eq!(entries(&run).iter().find(|it| !it.jdk).unwrap().method, "Shapes::main");
        let deopt = deopts(&run).into_iter().find(|it| it.explanation.ends_with("Shapes$Strip was loaded.")).unwrap();
        assert!(deopt.frames.iter().map(|frame| &frame.method).eq(["Shapes::main", "Shapes::total"]));
    }
}

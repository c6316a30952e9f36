//! Traps, broken assumptions, and what the interpreter is given back.

use super::{checked, compilations, deopts, program, refusals};
use crate::support::Java;
use siphon::events::EventBody;

/// The reason and the action of each deoptimisation.
fn traps(java: Java) -> Vec<String> {
    deopts(&checked(java)).iter().map(|it| format!("{} {}", it.reason, it.action)).collect()
}

#[test]
fn each_lost_bet_has_hotspots_reason_and_action() {
    let state = "static class A { int f() { return 0; } } static class B extends A { int f() { return 1; } }
        static class C extends A { int f() { return 2; } } static A[] all = { new A(), new B(), new C(), null };
        static Object[] texts = { \"\", 1 }; static String[] strings = new String[1];
        @NoInline static int fail(int once) { if (once == 1) throw new IllegalStateException(); return 0; }";
    for (statement, expected) in [
        ("if (once == 1) return 5;", "unstable_if reinterpret"),
        ("i += all[3 * once].f();", "null_check maybe_recompile"),
        ("i /= 1 - once;", "div0_check maybe_recompile"),
        ("strings[once] = null;", "range_check make_not_entrant"),
        ("((Object[]) strings)[0] = texts[once];", "array_check maybe_recompile"),
        ("i += ((String) texts[once]).length();", "class_check maybe_recompile"),
        ("i += all[once].f();", "class_check maybe_recompile"),
        ("i += all[2 * once + (i & 1)].f();", "bimorphic_or_optimized_type_check maybe_recompile"),
        ("try { fail(once); } catch (IllegalStateException e) { i++; }", "unreached reinterpret"),
        ("for (int k = 0; k < 1 + once; k++) strings[k] = null;", "predicate maybe_recompile"),
    ] {
        let test = format!(
            "static int test(int i) {{ int once = 1 - Math.min(1, Math.abs(i - 500)); {statement} return i; }}"
        );
        assert_eq!(traps(program(&format!("{state} {test}"))), [expected], "{statement}");
    }
}

const FAILS_FROM_200: &str = "static int[] one = new int[1]; static int test(int i) { return one[i / 200]; }";

#[test]
fn a_check_that_keeps_failing_is_compiled_in() {
    let divides = program("static int test(int i) { return 1 / Math.max(0, 200 - i); }");
    assert_eq!(traps(divides.clone()), ["div0_check maybe_recompile"; 4]);
    let run = checked(divides.flags("-XX:PerBytecodeTrapLimit=2"));
    assert_eq!((deopts(&run).len(), compilations(&run).len()), (2, 2));
    let run = checked(program(FAILS_FROM_200));
    assert_eq!((deopts(&run).len(), compilations(&run).len()), (1, 2));
    assert!(compilations(&run)[1].ir.iter().any(|line| line.contains("raise IndexOutOfBounds")));
}

#[test]
fn a_method_that_keeps_losing_bets_stops_making_them() {
    let branches: String = (2..8).map(|n| format!("if (i == {n}00 + 50) i += {n};")).collect();
    let java = program(&format!("static int test(int i) {{ {branches} return i; }}")).flags("-XX:CompileThreshold=20");
    assert_eq!(traps(java.clone()).len(), 6);
    assert_eq!(traps(java.clone().flags("-XX:PerMethodTrapLimit=2")).len(), 2);
    assert_eq!(compilations(&checked(java.flags("-XX:PerMethodRecompilationCutoff=3"))).len(), 3);
}

#[test]
fn a_handler_whose_class_was_never_needed_does_not_trap_for_ever() {
    let java = program(
        "static int test(int i) {
             try { try { throw new IllegalStateException(); } catch (ConcurrentModificationException e) { return 1; } }
             catch (IllegalStateException e) { return 2; }
         }",
    );
    let run = checked(java);
    let (compiled, traps) = (compilations(&run).len(), deopts(&run).len());
    // One compilation more than there were traps: the last code lasts until the program ends.
    assert!(traps <= 2 && compiled == traps + 1, "{compiled} compilations and {traps} traps");
}

#[test]
fn removed_objects_come_back_with_their_cycles_and_their_locks() {
    let run = checked(program(
        "static class Node { Node other; long n; byte b; double[] data; }
         static long look(Node p, int i) {
             synchronized (p.other) {
                 if (i != 500) return p.n;
                 boolean locked = Thread.holdsLock(p) && Thread.holdsLock(p.other);
                 return locked && p.other.other == p ? p.n + p.other.b + (long) p.data[1] : -1;
             }
         }
         static long test(int i) {
             Node p = new Node(), q = new Node();
             p.other = q; q.other = p; p.n = 1L << 40 | i; q.b = (byte) i; p.data = new double[] { 0, i * 1e3 };
             synchronized (p) { return look(p, i); }
         }",
    ));
    let deopt = deopts(&run)[0];
    assert_eq!((deopt.materialized, deopt.relocked, deopt.frames.len()), (3, 2, 2));
    assert_eq!((compilations(&run)[0].removed_objects.len(), compilations(&run)[0].removed_locks), (3, 2));
}

#[test]
fn a_new_class_marks_waiting_frames_and_each_is_rebuilt_when_control_returns() {
    let run = checked(program(
        "static class A { int f() { return 1; } }
         static class Late { static class B extends A { int f() { return 2; } } static Object make() { return new B(); } }
         static A a = new A();
         @NoInline static void descend(int i) { if (i == 500) test(-1); if (i == -1) test(-2); if (i == -2) a = (A) Late.make(); }
         static int total; static int test(int i) { descend(i); return total += a.f(); }",
    ));
    let invalidation =
        run.events().find_map(|event| if let EventBody::Invalidate(it) = event { Some(it) } else { None });
    assert_eq!(invalidation.map(|it| (it.class.as_deref(), it.marked_frames)), Some((Some("Main$Late$B"), 3)));
    assert_eq!(
        deopts(&run).iter().map(|it| (&*it.reason, &*it.mode)).collect::<Vec<_>>(),
        [("constraint", "return"); 3]
    );
}

#[test]
fn a_marked_frame_takes_the_exception_that_comes_back_to_it() {
    let run = checked(program(
        "@NoInline static int leave(int i) { if (i != 500) return i; Vm.deoptimizeFrames(); throw new IllegalStateException(); }
         static synchronized int inner(int i) { return 3 + leave(i); }
         static int test(int i) { try { return inner(i); } catch (IllegalStateException e) { return Thread.holdsLock(Main.class) ? 1 : 2; } }",
    ));
    assert_eq!(deopts(&run).iter().map(|it| (&*it.mode, it.frames.len())).collect::<Vec<_>>(), [("exception", 2)]);
}

#[test]
fn a_program_can_see_and_leave_compiled_code() {
    let text = "static int test(int i) {
        boolean before = Vm.inCompiledCode(); Vm.deoptimizeFrames(); boolean after = Vm.inCompiledCode();
        report(i, before, after); return 0;
    } @NoInline static void report(int i, boolean a, boolean b) { if (i % 999 == 0) System.out.println(a + \" \" + b); }";
    program(text).run().prints("false false\ntrue false\n0\n");
}

#[test]
fn a_method_that_cannot_be_compiled_says_why() {
    let run = checked(program("@NoOptCompile static int test(int i) { return i; }"));
    assert_eq!(refusals(&run), ["it is marked @NoOptCompile"]);
    let run = checked(program(&format!("static int test(int i) {{ {} return i; }}", "i = i * 31 + 77;".repeat(1001))));
    assert_eq!(refusals(&run), ["it has over 8000 bytes of bytecode"]);
}

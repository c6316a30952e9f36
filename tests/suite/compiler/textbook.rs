//! The optimisations that every course on JIT compilers shows, each from source and with the flag that turns it off.

use super::finished_ir::{Ir, ROLLED};
use super::{checked, compilations, deopts, program};
use crate::support::Java;

/// A method with an array `a` of 200 ints, a number `n` that varies, and a result `s`.
fn with_array(flags: &str, body: &str) -> Ir {
    let test = format!("static int test(int i) {{ int[] a = t; int s = 0, n = i & 7; {body} return s; }}");
    Ir::with(flags, &format!("static int[] t = java.util.stream.IntStream.range(0, 200).toArray(); {test}"))
}

#[test]
fn a_long_loop_is_unrolled_and_a_short_one_is_not() {
    let sum = "for (int k = n; k < a.length; k++) s += a[k];";
    with_array("", sum).has(2, " loop").has(8 + 1, "[v");
    with_array("-XX:LoopMaxUnroll=2", sum).has(2 + 1, "[v");
    with_array(ROLLED, sum).has(1, " loop");
    with_array("", "for (int k = 0; k != a.length; k++) s += a[k];").has(2, " loop").has(0, "range_check");
    with_array("", "for (int k = n; k != a.length; k++) s += a[k];").has(1, " loop").has(1, "range_check");
    with_array("", "for (int k = 0; k < n; k++) s += a[k];").has(1, " loop");
}

#[test]
fn a_loop_of_three_turns_goes_and_so_does_its_array() {
    let body = "int[] three = { n, i, 5 }; for (int each : three) s ^= each;";
    with_array("", body).has(0, " loop").has(0, "new");
    with_array(ROLLED, body).has(1, " loop").has(1, "new");
}

#[test]
fn peeling_and_unswitching_leave_a_loop_only_its_own_test() {
    let first = "boolean first = true; for (int each : a) { if (first) first = false; else a[0] = s; s += each; }";
    with_array(ROLLED, first).in_loop().has(1, "if ");
    with_array(&format!("{ROLLED} -XX:-PartialPeelLoop"), first).in_loop().has(2, "if ");
    let from_zero = "for (int k = 0; k < a.length; k++) { if (k > 0) s -= a[k - 1]; s += a[k]; }";
    with_array(ROLLED, from_zero).in_loop().has(1, "if ").has(0, "guard");
    let either = "for (int each : a) { if (n > 3) s += each; else s ^= each; }";
    with_array(ROLLED, either).has(2, " loop").in_loop().has(1, "if ");
    with_array(&format!("{ROLLED} -XX:-LoopUnswitching"), either).has(1, " loop").in_loop().has(2, "if ");
}

#[test]
fn loops_without_effect_go_however_they_are_nested() {
    let counting = "for (int k = 0; k < i; k++) for (long j = n; j > -9; j--) s += 3;";
    with_array("", counting).has(0, " loop");
    with_array("-XX:-RemoveEmptyLoops -XX:LoopMaxUnroll=1", counting).has(2, " loop");
    with_array("", "int x = 0; for (int k = 0; k < n; k++) for (int j = 0; j < k; j++) x += j * k;").has(0, " loop");
}

#[test]
fn a_benchmark_that_ignores_its_result_ends_at_once_even_in_osr_code() {
    let run = Java::source(
        "void main() {
            double ignored = 0; long i = 0;
            for (; i < 4_000_000_000_000L; i++) ignored += Math.sqrt(i);
            IO.println(i);
        }",
    );
    run.flags("-XX:+VerifyStack").run().prints("4000000000000\n");
}

#[test]
fn constants_take_the_place_of_division() {
    let digits = "s = i / 10 + i % 7 + i * 8;";
    with_array("", digits).has(0, "div.").has(0, "rem.").has(0, "mul.int");
    with_array("-XX:-ReduceStrength", digits).has(1, "div.").has(1, "rem.").has(1, "mul.int");
}

const COUNTER: &str = "static class Counter {
        int n;
        synchronized void add(int x) { n += x; if (x == 900) n += Thread.holdsLock(this) ? 1 : 2; }
        synchronized void twice(int x) { add(x); add(x); }
    }
    static final Counter C = new Counter();";

#[test]
fn a_nested_lock_is_taken_only_by_deoptimisation() {
    let members = format!("{COUNTER} static int test(int i) {{ C.twice(i); return Thread.holdsLock(C) ? 0 : C.n; }}");
    Ir::of(&members).has(1, "unlock");
    Ir::with("-XX:-EliminateNestedLocks -XX:-EliminateLocks", &members).has(3, "unlock");
    let run = checked(program(&members));
    assert_eq!((compilations(&run)[0].removed_locks, deopts(&run)[0].relocked), (2, 1));
    assert_eq!(compilations(&run)[0].removed_lock_sites[0].reason, siphon::events::LockRemoval::Nested);
}

#[test]
fn locks_in_a_row_and_in_an_unrolled_loop_are_coarsened() {
    let in_a_row = format!("{COUNTER} static int test(int i) {{ C.add(i); C.add(1); C.add(2); return C.n; }}");
    Ir::of(&in_a_row).has(1, "unlock");
    Ir::with("-XX:-EliminateLocks", &in_a_row).has(3, "unlock");
    let on_a_field = "final Object lock = new Object(); int n; static Main it = new Main();
        static int test(int i) { Main m = it; synchronized (m.lock) { m.n++; } synchronized (m.lock) { m.n++; } return i; }";
    Ir::of(on_a_field).has(1, "unlock");
    Ir::of(&on_a_field.replace("final ", "")).has(2, "unlock");
    let in_a_loop =
        format!("{COUNTER} static int test(int i) {{ for (int k = 0; k < 99; k++) C.add(1); return C.n; }}");
    Ir::with("-XX:LoopMaxUnroll=4", &in_a_loop).has(1 + 1, "unlock").has(4 + 1, "store");
}

const POINT: &str = "record Point(int x, int y) { Point plus(int d) { return new Point(x + d, y ^ x); } }
    static Point old = new Point(1, 2);";

#[test]
fn objects_vanish_through_merges_and_round_loops() {
    let of = |flags, body: &str| Ir::with(flags, &format!("{POINT} static int test(int i) {{ {body} }}"));
    let turns = "for (int k = 0; k < i % 9; k++)";
    for (body, left) in [
        ("Point p = i % 2 == 0 ? new Point(i, 1) : new Point(2, i); return p.x * p.y;".into(), 0),
        ("Point p = i % 2 == 0 ? new Point(i, 1) : old; return p.x * p.y;".into(), 0),
        ("Point p = i % 2 == 0 ? new Point(i, 1) : null; return p == null ? 0 : p.x;".into(), 0),
        ("Point p = i % 3 == 0 ? old : i % 2 == 0 ? new Point(i, 1) : null; return (p == null ? old : p).x;".into(), 0),
        (
            "return Optional.ofNullable(i % 2 == 0 ? old : null).map(p -> i % 3 == 0 ? null : p).orElse(old).x;".into(),
            0,
        ),
        (
            format!(
                "Point p = new Point(i, 1); {turns} {{ if (p.x % 5 == 0) break; p = p.plus(k); }} old = p; return i;"
            ),
            2,
        ),
        ("Integer boxed = i * 3; return boxed;".into(), 0),
        (format!("Point p = new Point(i, 1); {turns} if (k % 3 > 0) p = p.plus(k); return p.y;"), 0),
        (format!("Point p = old; {turns} p = p.plus(k); return p.y;"), 0),
        (format!("Point p = new Point(i, 1); {turns} p = p.plus(k); old = p; return p.y;"), 1),
    ] {
        of("", &body).has(left, "= new");
        let removed = |flags| {
            let members = format!("{POINT} static int test(int i) {{ {body} }}");
            compilations(&program(&members).flags(flags).run())[0].removed_objects.len()
        };
        assert!(removed("-XX:-ReduceAllocationMerges") < removed(""), "{body}");
    }
}

#[test]
fn a_loop_that_osr_enters_stops_allocating() {
    let text = format!(
        "{POINT} void main() {{ Point p = old; for (int i = 0; i < 900_000; i++) p = p.plus(i); IO.println(p.y); }}"
    );
    let run = checked(Java::source(&text).flags("-XX:+VerifyStack"));
    let osr = compilations(&run).into_iter().find(|it| it.osr_bci.is_some()).unwrap();
    assert_eq!((osr.removed_objects.len(), deopts(&run)[0].materialized), (1, 1));
}

#[test]
fn the_object_that_leaves_a_loop_has_the_class_of_the_last_turns() {
    let members =
        "static class A { int x; A(int x) { this.x = x; } } static class B extends A { B(int x) { super(x); } }
        static A last = new A(1);
        static int test(int i) {
            A p = last;
            for (int k = 0; k < i % 9; k++) p = k > 0 ? new B(p.x + k) : new A(p.x);
            for (int k = 0; k < i % 7; k++) p = k == 0 ? new A(p.x) : new B(p.x + k);
            last = p;
            return last instanceof B ? p.x : -1;
        }";
    checked(program(members));
}

#[test]
fn an_array_is_removed_up_to_hotspots_limit() {
    for (length, left) in [(64, 0), (65, 1)] {
        with_array("", &format!("int[] b = new int[{length}]; b[9] = i; s = b[9] + b[3];")).has(left, "new");
    }
}

#[test]
fn no_flag_unrolls_a_loop_without_bound() {
    let flags = "-XX:LoopUnrollLimit=1g -XX:LoopMaxUnroll=1g";
    let run = checked(
        program("static int test(int i) { for (int k = 0; k < 9000; k++) i += i >> k; return i; }").flags(flags),
    );
    assert!(compilations(&run).iter().all(|it| it.operations < 4000));
}

#[test]
fn a_final_field_and_a_huge_method_have_hotspots_switches() {
    let field = "final int n; Main(int n) { this.n = n; } static final Main IT = new Main(7);
        static int test(int i) { return IT.n; }";
    Ir::of(field).has(1, "load");
    Ir::with("-XX:+TrustFinalNonStaticFields", field).has(0, "load");
    let huge = program(&format!("static int test(int i) {{ {} return i; }}", "i += i >> 3;".repeat(1400)));
    assert!(compilations(&huge.run()).is_empty());
    assert_eq!(compilations(&checked(huge.flags("-XX:-DontCompileHugeMethods"))).len(), 1);
}

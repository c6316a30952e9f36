//! Each pass, on a method that it should change and on one that it must not.

use super::finished_ir::{Ir, ROLLED};
use super::{checked, deopts, program};
use crate::support::Java;

#[test]
fn constants_fold_through_calls_and_final_statics() {
    let ir = Ir::of(
        "static final int[] TABLE = new int[6]; static int square(int x) { return x * x; }
         static int test(int i) { return square(TABLE.length) + (i - i) + \"abc\".length() + \"abc\".charAt(1) % 5; }",
    );
    assert_eq!(ir.0[1..], ["return 42"]);
}

#[test]
fn floating_point_has_no_algebra() {
    Ir::of("static long test(int i) { double x = 1.0 / (i & 1); return (long) (x - x + x * 0); }")
        .has(1, "sub.")
        .has(1, "mul.");
}

#[test]
fn equal_values_are_computed_once_and_unused_ones_never() {
    Ir::of("static int test(int i) { int k = i + 1, unused = i << 9; return i * k ^ (k * i) >> 3; }")
        .has(1, "mul.")
        .has(0, "shl.");
}

#[test]
fn an_inlined_predicate_leaves_one_branch_for_each_test() {
    let ir = Ir::of(
        "static int hits; static boolean within(int x) { return x > 2 && x < 6; } static boolean odd(int x) { return (x & 1) != 0; }
         static int test(int i) { if (within(i & 7)) hits++; if (odd(i)) hits += 3; return hits; }",
    );
    ir.has(3, "if ").has(0, " ? ");
}

const CELL: &str = "static class Cell { int x, y; volatile int flag; Cell next; } static Cell a = new Cell(), b = a;";

#[test]
fn a_load_is_dropped_unless_something_may_have_written_there() {
    let loads_of_x = |between: &str, count| {
        let test =
            format!("static int test(int i) {{ Cell p = a, q = b; int first = p.x; {between} return first + p.x; }}");
        Ir::of(&format!("{CELL} @NoInline static void touch() {{ b.x++; }} {test}"))
            .has(count, "= load.int v")
            .has(0, "new");
    };
    loads_of_x("q.y = i;", 1);
    loads_of_x("p.x = i;", 1);
    loads_of_x("q.x = i;", 2);
    loads_of_x("touch();", 2);
    loads_of_x("q.flag = i;", 2);
}

#[test]
fn a_reference_is_checked_for_null_once() {
    Ir::of(&format!("{CELL} static int test(int i) {{ Cell p = a; p.x = i; p.y += 2; return p.flag; }}"))
        .has(1, "null_check");
}

#[test]
fn a_counted_loop_has_no_range_checks() {
    let of = |flags, body: &str| {
        Ir::with(
            &format!("{ROLLED} -XX:-PartialPeelLoop {flags}"),
            &format!(
                "static int[] t = new int[40]; static int test(int i) {{ int[] a = t; int s = 0, n = i & 7; {body} return s; }}"
            ),
        )
    };
    of("", "for (int k = 0; k < a.length; k++) s += a[k]++;").has(0, "range_check").has(1, "guard");
    of("", "for (int k = n; k > 0; k--) s += a[k - 1] += k;").in_loop().has(0, "guard");
    of("", "for (int k = 0; k < 8; k++) s += a[n * 4 + k]++;").in_loop().has(0, "guard");
    of("", "for (int k = 0; k < n; k++) s += a[2 * k + 1] + a[3 * k] + a[a.length - 1 - k];").in_loop().has(0, "guard");
    of("", "for (int k = 0; k < n; k++) s += a[k * k % 40]++;").in_loop().has(1, "range_check");
    of("-XX:-RangeCheckElimination", "for (int k = 0; k < a.length; k++) s += a[k]++;").has(1, "range_check");
    of("-XX:-UseLoopPredicate", "for (int k = 0; k < n; k++) s += a[k]++;").in_loop().has(1, "range_check");
}

/// Each loop reaches an end of its array exactly, for some `n`, and has no turn at all for another.
#[test]
fn a_predicate_fails_only_if_an_index_would() {
    for each in [
        "for (int k = 0; k < 2 * n; k += 2) s += a[k + 1] + a[2 * n - 1 - k];",
        "for (int k = 0; k < 3 * n; k += 3) s += b[k + 2];",
        "for (int k = 3 * n - 1; k >= 0; k -= 3) s += b[k - 2];",
        "for (int k = n; k > 0; k--) s += a[2 * k - 1] + b[3 * (n - k)];",
    ] {
        let test = |short_from| {
            program(&format!(
                "static int test(int i) {{
                    int s = 0, n = i % 9, less = i / {short_from};
                    int[] a = new int[Math.max(0, 2 * n - less)], b = new int[Math.max(0, 3 * n - 3 * less)];
                    {each} return s; }}"
            ))
        };
        assert_eq!(deopts(&checked(test(1000))).len(), 0, "{each}");
        let run = checked(test(900).flags("-XX:-PartialPeelLoop"));
        assert_eq!(deopts(&run)[0].reason, "predicate", "{each}");
    }
}

#[test]
fn what_a_loop_does_not_change_is_done_before_it() {
    let of = |body: &str| {
        Ir::with(
            &format!("{ROLLED} -XX:-LoopUnswitching -XX:-RemoveEmptyLoops"),
            &format!(
                "{CELL} static int test(int i) {{ int s = 0; for (int k = 0; k < 4; k++) {{ {body} }} return s; }}"
            ),
        )
        .in_loop()
    };
    of("s += a.x * i + k; b.y = s;").has(0, "load").has(0, "mul").has(0, "guard");
    of("s += a.x * i + k; b.x = s;").has(1, "load").has(1, "mul");
    of("s += a.flag;").has(1, "volatile");
    // The division is safe only below its test.
    of("if ((i & 3) != 0) s += 100 / (i & 3) + k;").has(1, "div");
}

#[test]
fn a_loop_sees_a_weak_reference_cleared() {
    let text = "static int test(int i) {
        var weak = new java.lang.ref.WeakReference<>(i == 999 ? new Object() : null);
        for (int k = 0; k < 2 | weak.get() != null; k++) last = new int[1000];
        return i;
    } static int[] last;";
    Ir::with(ROLLED, text).in_loop().has(1, ".referent");
}

#[test]
fn a_branch_never_taken_becomes_a_guard() {
    Ir::of("static int test(int i) { return i < 0 ? i * 12345 : i; }").has(1, "unstable_if").has(0, "mul");
    Ir::of("static int test(int i) { return i < 50 ? i * 12345 : i; }").has(0, "unstable_if").has(1, "mul");
}

#[test]
fn intrinsics_leave_no_call() {
    let ir = Ir::of(
        "static final java.util.concurrent.atomic.AtomicLong COUNT = new java.util.concurrent.atomic.AtomicLong();
         static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
         static int[] ints = new int[4];
         static long test(int i) {
             boolean swapped = INTS.compareAndSet(ints, i & 3, i - 4, i);
             return (long) Math.sqrt(i) + Integer.bitCount(i) + COUNT.addAndGet(i) + (int) INTS.getAndAdd(ints, i % 999 & 3 | i / 999 * 4, swapped ? 0 : 1);
         }",
    );
    ir.has(0, "call").has(1, "sqrt").has(1, "bitcount").has(3, "store");
    Ir::of("static long test(int i) { return (long) Math.pow(i - 0.5, 2); }").has(0, "call").has(1, "mul");
}

#[test]
fn an_inlined_method_knows_its_caller() {
    let ir = Ir::of("static int test(int i) { return MethodHandles.lookup().lookupClass() == Main.class ? 1 : 0; }");
    ir.has(0, "call").has(1, "return 1");
}

#[test]
fn an_identity_hash_is_the_same_from_the_header_and_under_a_lock() {
    let ir = Ir::of(
        "static Object old = new Object(); static int first = old.hashCode();
         static int test(int i) {
             Object fresh = new Object(); int hash = fresh.hashCode();
             if (i == 50) synchronized (old) { return old.hashCode() - first; }
             return System.identityHashCode(i % 2 == 0 ? old : null) / first + hash - fresh.hashCode();
         }",
    );
    ir.has(4, " + 4]");
}

#[test]
fn an_object_that_does_not_escape_is_never_made_or_locked() {
    let of = |flags, body: &str| {
        Ir::with(
            &format!("{ROLLED} {flags}"),
            &format!("{CELL} static int test(int i) {{ Cell p = new Cell(); {body} return p.x; }}"),
        )
    };
    let counting = "for (int k = 0; k < 3; k++) synchronized (p) { p.x += i; }";
    of("", counting).has(0, "new").has(0, "lock").has(0, "store");
    of("", "if (i % 2 == 0) p.x = i; else p.y = 1; if (p == a) p.x++;").has(0, "new");
    of("", "Cell q = new Cell(); p.next = q; q.next = p; q.next.next.next.x = i;").has(0, "new");
    of("", "if (i % 2 == 0) a = p; p.x = i;").has(1, "new");
    of("-XX:-DoEscapeAnalysis", counting).has(1, "new");
    let trapping = "synchronized (p) { if (i == 900 && Thread.holdsLock(p)) p.x++; }";
    of("-XX:-EliminateAllocations", trapping).has(1, "new").has(0, "lock");
    of("-XX:-EliminateLocks", counting).has(1, "unlock");
}

#[test]
fn an_iterator_and_a_small_array_vanish() {
    let ir = Ir::of(
        "static List<Integer> list = new ArrayList<>(List.of(1, 2, 3));
         static int test(int i) { int[] sum = { i }; for (int each : list) sum[0] += each; return sum[0]; }",
    );
    ir.has(0, "new").has(0, "call");
}

#[test]
fn a_store_into_an_array_of_its_declared_class_needs_no_subtype_test() {
    let of = |array: &str| {
        Ir::of(&format!(
            "static Object[] all = {array}; static Object text = \"\"; static int test(int i) {{ all[0] = i == 900 ? all : text; return i; }}"
        ))
    };
    of("new Object[1]").has(0, "<:");
    of("new String[1]").has(1, "array_check");
}

#[test]
fn nothing_is_hoisted_above_the_test_that_makes_it_safe() {
    let path = "compiler/SafeOnlyBelowATest.java";
    for flags in ["", "-XX:CompileThreshold=400 -XX:-UseOnStackReplacement", "-XX:-UseTypeProfile"] {
        let run = Java::file(path).flags("-XX:+VerifyGraph -XX:+VerifyAccesses").flags(flags).run().matches(path);
        assert!(run.has_compiled_its_own(), "with `{flags}`");
    }
}

#[test]
fn a_network_of_selects_is_printed_once() {
    let sorting = "t = Math.min(i, j); j = Math.max(i, j); i = t + 1;".repeat(80);
    Ir::of(&format!("static int test(int i) {{ int t, j = 500; {sorting} return i - j; }}")).has(160, " ? ");
}

#[test]
fn null_is_printed_as_having_no_class() {
    let ir = Ir::of(
        "static Object[] all = { null, 1, 2L }; static int test(int i) { return all[i % 3] instanceof Number ? 1 : 0; }",
    );
    ir.has(1, " : no-class").has(0, "void");
}

//! What is inlined, and the reason that is given.

use super::{checked, compilations, decisions, program};
use crate::support::Run;
use siphon::events::{Binding, InlineEvent};
use siphon::vm::Policy;

/// The decisions of the first compilation about methods of this name.
fn about<'r>(run: &'r Run, name: &str) -> Vec<&'r InlineEvent> {
    decisions(run).into_iter().filter(|it| it.compile == 1 && it.callee.ends_with(&format!("::{name}"))).collect()
}

/// Each reason, with a minus if the call stayed.
fn reasons(run: &Run, name: &str) -> Vec<String> {
    about(run, name).iter().map(|it| format!("{}{}", if it.inlined { "" } else { "-" }, it.reason)).collect()
}

/// A method with 8 bytes of bytecode for each unit of size, and 2 more.
fn sized(head: &str, size: usize) -> String {
    format!("{head}(int x) {{ {} return x; }}\n", "x = x * 31 + 77; ".repeat(size))
}

fn shapes(receiver: &str) -> String {
    format!(
        "interface Shape {{ int area(); }}
         record A() implements Shape {{ public int area() {{ return 1; }} }}
         record B() implements Shape {{ public int area() {{ return 2; }} }}
         record C() implements Shape {{ public int area() {{ return 3; }} }}
         static Shape[] all = {{ new A(), new B(), new C() }};
         static int test(int i) {{ return all[{receiver}].area(); }}"
    )
}

#[test]
fn the_only_implementation_is_inlined_on_an_assumption() {
    let run = checked(program(
        "static class A { int f() { return 1; } } static A a = new A(); static int test(int i) { return a.f(); }",
    ));
    assert!(matches!(about(&run, "f")[..], [InlineEvent { inlined: true, binding: Binding::Assumption(_), .. }]));
    assert_eq!(compilations(&run)[0].assumptions, ["On every Main$A, a call of f reaches Main$A::f."]);
}

#[test]
fn one_or_two_receivers_are_inlined_behind_guards() {
    let guards = |receiver| -> Vec<_> {
        about(&checked(program(&shapes(receiver))), "area").iter().map(|it| (it.inlined, it.binding.clone())).collect()
    };
    let guard = |class: &str| (true, Binding::Guard(format!("Main${class}")));
    assert_eq!(guards("1"), [guard("B")]);
    assert_eq!(guards("i % 3 == 0 ? 0 : 2"), [guard("C"), guard("A")]);
    assert_eq!(guards("i % 3"), [(false, Binding::Dynamic)]);
    assert_eq!(guards("i % 50 < 3 ? i % 50 : 0"), [guard("A"), (false, Binding::Dynamic)]);
}

#[test]
fn a_decision_carries_its_profile_its_numbers_and_its_line() {
    let run = checked(program(&shapes("i % 4 == 0 ? 0 : 1")));
    let decision = about(&run, "area")[0];
    let receivers: Vec<_> = decision.receivers.iter().map(|row| (&*row.class, row.count)).collect();
    assert_eq!(receivers, [("Main$B", 75), ("Main$A", 25)]);
    let compared = decision.compared.as_ref().unwrap();
    assert_eq!((compared.value, &*compared.limit_name, compared.limit), (2.0, "FreqInlineSize", 325.0));
    assert_eq!((decision.line, &*decision.callee_loader, decision.count), (Some(6), "app", 100));
}

fn callees_of_each_size() -> String {
    let callees = [("small", 3), ("medium", 10), ("huge", 50), ("rare", 10)];
    callees.map(|(name, size)| sized(&format!("static int {name}"), size)).concat()
        + "static int test(int i) {
               int cold = switch (i % 10) { case 0 -> rare(i); default -> 0; };
               return small(i) + medium(i) + huge(i) + cold;
           }"
}

#[test]
fn hotspot_holds_size_against_frequency() {
    let run = checked(program(&callees_of_each_size()));
    let verdicts = ["small", "medium", "huge", "rare"].map(|name| reasons(&run, name).concat());
    assert_eq!(verdicts, ["hot", "hot", "-hot-method-too-big", "-too-big"]);
    let run = checked(program(&callees_of_each_size()).flags("-XX:MaxInlineSize=100 -XX:FreqInlineSize=30"));
    assert_eq!(["medium", "rare"].map(|name| reasons(&run, name).concat()), ["-hot-method-too-big", "hot"]);
}

#[test]
fn jikes_holds_an_estimate_against_its_size_classes() {
    let run = checked(program(&callees_of_each_size()).with(|settings| settings.policy = Policy::Jikes));
    let verdicts = ["small", "medium", "huge"].map(|name| reasons(&run, name).concat());
    assert_eq!(verdicts, ["trivial", "within-limit", "-too-big"]);
    let compared = about(&run, "huge")[0].compared.clone().unwrap();
    assert_eq!((compared.value, compared.limit), (100.0, 23.0));
    assert_eq!(compilations(&run)[0].policy, "jikes");
}

#[test]
fn recursion_is_inlined_once_by_hotspot_and_not_by_jikes() {
    let java = program(
        "static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); } static int test(int i) { return down(i & 7); }",
    );
    assert_eq!(reasons(&checked(java.clone()), "down"), ["hot", "hot", "-recursive-too-deep"]);
    assert_eq!(
        reasons(&checked(java.with(|settings| settings.policy = Policy::Jikes)), "down"),
        ["trivial", "-recursive"]
    );
}

#[test]
fn depth_has_a_limit() {
    let chain: String = (1..5).map(|n| format!("static int f{n}(int x) {{ return f{}(x) + 1; }}", n + 1)).collect();
    let java = program(&(chain + "static int f5(int x) { return x; } static int test(int i) { return f1(i); }"));
    let run = checked(java.flags("-XX:MaxInlineLevel=2"));
    assert_eq!(["f3", "f4"].map(|name| reasons(&run, name).concat()), ["hot", "-too-deep"]);
}

#[test]
fn jikes_weighs_a_call_against_all_the_programs_calls_wherever_it_stands() {
    // `large` has 1 call in 400, which earns it a limit of 64. It would need 1 in 100.
    for sum in ["large(i) + busy(i)", "busy(i) + large(i)"] {
        let members = sized("static int large", 40)
            + "static int tiny(int j) { return j + 1; }
               @NoInline static int busy(int i) { for (int j = 0; j < 397; j++) i += tiny(j); return i; }"
            + &format!("static int test(int i) {{ return {sum}; }}");
        let run = checked(program(&members).flags("-XX:CompileThreshold=500").with(|it| it.policy = Policy::Jikes));
        let decision = about(&run, "large")[0];
        let limit = decision.compared.as_ref().unwrap().limit;
        assert!(!decision.inlined && (60.0..=64.0).contains(&limit), "{decision:?}");
    }
}

#[test]
fn jikes_never_inlines_a_method_into_itself_even_on_order() {
    let java = program(
        "@Inline static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); } static int test(int i) { return down(i & 7); }",
    );
    assert_eq!(reasons(&checked(java.clone()), "down"), ["inline-pragma", "inline-pragma", "-recursive-too-deep"]);
    assert_eq!(reasons(&checked(java.with(|it| it.policy = Policy::Jikes)), "down"), ["inline-pragma", "-recursive"]);
}

#[test]
fn never_executed_is_about_the_callee_and_a_young_profile_is_not_trusted() {
    let run = checked(program(
        &(["unused", "elsewhere", "inner"].map(|name| sized(&format!("static int {name}"), 1)).concat()
            + "static int seldom(int i) { return i < 0 ? unused(i) + elsewhere(i) : inner(i); }
               static { elsewhere(0); }
               static int test(int i) { return i % 10 == 0 ? seldom(i) : 0; }"),
    ));
    let verdicts = ["seldom", "unused", "elsewhere", "inner"].map(|name| reasons(&run, name).concat());
    assert_eq!(verdicts, ["hot", "-never-executed", "-low-frequency", "-low-frequency"]);
}

#[test]
fn an_interfaces_only_implementor_is_assumed_only_where_the_profile_gives_no_guard() {
    let java = program(
        "interface I { int f(); } record A() implements I { public int f() { return 1; } }
         static I only = new A(); static int test(int i) { return only.f(); }",
    );
    assert_eq!(about(&checked(java.clone()), "f")[0].binding, Binding::Guard("Main$A".into()));
    assert!(matches!(about(&checked(java.flags("-XX:-UseTypeProfile")), "f")[0].binding, Binding::Assumption(_)));
}

#[test]
fn a_pure_call_on_constants_is_run_by_the_compiler() {
    let run = checked(program(
        "@Pure @NoInline static long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
         @Pure static int primes(int below) {
             boolean[] struck = new boolean[below];
             int count = 0;
             for (int n = 2; n < below; n++) if (!struck[n]) { count++; for (int k = 2 * n; k < below; k += n) struck[k] = true; }
             return count;
         }
         @Pure static int digits(String text) { int sum = 0; for (int i = 0; i < text.length(); i++) sum += text.charAt(i) - '0'; return sum; }
         @Pure static byte mixed(double x, float nan, long wide) {
             byte[] bytes = { (byte) 200 };
             switch ((int) x) { case 2: bytes[0] += wide >> 33; break; default: return 0; }
             return (byte) (nan < 1 || nan >= 1 ? 0 : bytes[0] - (char) -x % 7);
         }
         static int test(int i) { return (int) fib(10) + primes(100) + digits(\"123\") + mixed(2.5, Float.NaN, 1L << 35); }",
    ));
    assert_eq!(["fib", "primes", "digits", "mixed"].map(|name| reasons(&run, name).concat()), ["pure-pragma"; 4]);
    assert_eq!(compilations(&run)[0].ir.last().unwrap().trim(), format!("return {}", 55 + 25 + 6 - 52));
}

#[test]
fn a_pure_call_stays_if_running_it_would_show() {
    let run = checked(program(
        "static int calls;
         @Pure @NoInline static int varies(int x) { return x; }
         @Pure @NoInline static int writes(int x) { return calls += x; }
         @Pure @NoInline static int reads(int x) { return calls + x; }
         static final int[] TABLE = { 1 };
         @Pure @NoInline static int peeks(int[] table) { return table[0]; }
         @Pure @NoInline static int fails(int x) { return 1 / x; }
         @Pure @NoInline static int strays(int x) { return (new int[1])[x]; }
         @Pure @NoInline static int[] makes(int x) { return new int[x]; }
         @Pure @NoInline static int endless(int x) { while (true) x++; }
         @Pure @NoInline static int bottomless(int x) { return bottomless(x); }
         static int seldom(int i) { return i < 0 ? bottomless(0) + endless(0) : i % 20 == 0 ? fails(0) : strays(-1); }
         static int test(int i) { return ++TABLE[0] + peeks(TABLE) + varies(i) + writes(1) + reads(1) + makes(1)[0]++ + (i % 10 == 0 ? seldom(i) : 0); }",
    ).flags("-XX:CompileCommand=inline,Main::seldom"));
    for name in ["varies", "writes", "reads", "peeks", "fails", "strays", "makes", "endless", "bottomless"] {
        assert_eq!(reasons(&run, name), ["-no-inline-pragma"], "{name}");
    }
}

#[test]
fn callees_with_locks_and_handlers_are_inlined() {
    let run = checked(program(
        "static synchronized int locked(int x) { return Thread.holdsLock(Main.class) ? 100 / (x % 300) : -1; }
         static int careful(int x) { try { return locked(x); } catch (ArithmeticException e) { return 7; } }
         static int test(int i) { return careful(i + 1) + (Thread.holdsLock(Main.class) ? 1000 : 0); }",
    ));
    assert!(matches!(about(&run, "locked")[..], [InlineEvent { inlined: true, callee_synchronized: true, .. }]));
    assert!(matches!(about(&run, "careful")[..], [InlineEvent { inlined: true, callee_has_handlers: true, .. }]));
}

#[test]
fn a_lambda_and_a_constant_handle_leave_no_call() {
    let run = checked(program(
        "static int twice(int x) { return 2 * x; }
         static final MethodHandle TWICE = find();
         static MethodHandle find() {
             try { return MethodHandles.lookup().findStatic(Main.class, \"twice\", MethodType.methodType(int.class, int.class)); }
             catch (ReflectiveOperationException e) { throw new AssertionError(e); }
         }
         static int test(int i) throws Throwable {
             java.util.function.IntUnaryOperator add = x -> x + i;
             return add.applyAsInt((int) TWICE.invokeExact(i));
         }",
    ));
    assert!(matches!(about(&run, "twice")[..], [InlineEvent { inlined: true, binding: Binding::ConstantHandle, .. }]));
    assert_eq!(reasons(&run, "invokeExact_MT"), ["force-inline-annotation"]);
    let ir = compilations(&run)[0].ir.join("\n");
    assert!(!ir.contains("call") && !ir.contains("new"), "{ir}");
}

#[test]
fn a_call_site_is_inlined_until_it_is_given_a_new_target() {
    let run = checked(program(
        "static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
         static final MethodHandle INVOKER = SITE.dynamicInvoker();
         @NoInline static void retarget(int i) { if (i == 500) SITE.setTarget(MethodHandles.constant(int.class, 2)); }
         static int test(int i) throws Throwable { retarget(i); return (int) INVOKER.invokeExact(); }",
    ));
    let [first, second] = compilations(&run)[..] else { panic!("{:?}", compilations(&run)) };
    assert_eq!(first.assumptions, ["No mutable call site is given a new target."]);
    assert_eq!([first, second].map(|it| it.ir.last().unwrap().trim()), ["return 1", "return 2"]);
}

#[test]
fn commands_overrule_the_policy() {
    let commands = ["inline,Main::huge", "dontinline,Main::sm*", "exclude,Main.medium"];
    let run = checked(program(&callees_of_each_size()).with(|it| it.compile_commands.extend(commands.map(Into::into))));
    let verdicts = ["small", "medium", "huge"].map(|name| reasons(&run, name).concat());
    assert_eq!(verdicts, ["-compile-command", "-compile-command", "forced-by-command"]);
    assert!(compilations(&run).iter().all(|it| it.method == "Main::test"));
}

#[test]
fn pragmas_overrule_the_policy_when_their_conditions_hold() {
    let heads = [
        "@Inline static int always",
        "@Inline(Inline.When.AllArgumentsAreConstant) static int all",
        "@Inline(value = Inline.When.ArgumentsAreConstant, arguments = 0) static int listed",
        "@Inline(Inline.When.AssertionsDisabled) static int unchecked",
        "@Inline @NoInline static int both",
        "@NoOptCompile static int baseline",
    ];
    let java = program(
        &(heads.map(|head| sized(head, 50)).concat()
            + "static int test(int i) { return always(i) + all(1) + all(i) + listed(1) + listed(i) + unchecked(i) + both(i) + baseline(i); }"),
    );
    let run = checked(java.clone());
    let (forced, too_big) = ("inline-pragma", "-hot-method-too-big");
    assert_eq!(["always", "unchecked"].map(|name| reasons(&run, name)), [[forced]; 2]);
    assert_eq!(["all", "listed"].map(|name| reasons(&run, name)), [[forced, too_big]; 2]);
    assert_eq!(
        ["both", "baseline"].map(|name| reasons(&run, name)),
        [["-no-inline-pragma"], ["-no-opt-compile-pragma"]]
    );
    assert_eq!(reasons(&checked(java.flags("-ea")), "unchecked"), [too_big]);
}

#[test]
fn a_students_own_copy_of_a_pragma_counts_even_if_it_is_invisible() {
    let text = "package org.vmmagic.pragma; @interface NoInline {}
        class Main {
            @NoInline static int kept(int x) { return x; }
            static int test(int x) { return kept(x); }
            public static void main(String[] args) { test(1); test(2); test(3); }
        }";
    let mut java =
        crate::support::Java::source(text).flags("-XX:CompileThreshold=2 -XX:CompileCommand=compileonly,*Main::test");
    java.program.main_class = "org.vmmagic.pragma.Main".into();
    assert_eq!(reasons(&java.run().prints(""), "kept"), ["-no-inline-pragma"]);
}

#[test]
fn a_native_that_c2_does_itself_is_an_intrinsic() {
    let run = checked(program("static int test(int i) { return System.nanoTime() > 0 ? i : 0; }"));
    assert_eq!(reasons(&run, "nanoTime"), ["intrinsic"]);
}

//! Linking, initialisation, threads and the heap. The `.out` files are what OpenJDK prints.

use crate::support::{ARCHES, Java, Run};
use siphon::events::EventBody;
use siphon::vm::{Arch, FailureKind};

fn as_on_hotspot(name: &str, flags: &str) -> [Run; 2] {
    let path = format!("runtime/{name}.java");
    ARCHES.map(|arch| Java::file(&path).arch(arch).flags(flags).run().matches(&path))
}

#[track_caller]
fn compiled_as_on_hotspot(name: &str, flags: &str) {
    assert!(as_on_hotspot(name, flags).iter().all(Run::has_compiled_its_own));
}

#[test]
fn calls_and_type_tests_follow_the_hierarchy() {
    as_on_hotspot("Dispatch", "");
}

#[test]
fn classes_that_no_longer_fit_give_linkage_errors() {
    as_on_hotspot("Relinking", "");
}

#[test]
fn classes_are_initialised_in_order_and_once() {
    as_on_hotspot("Initialization", "");
}

#[test]
fn monitors_exclude_wait_and_wake() {
    as_on_hotspot("Monitors", "");
}

#[test]
fn a_full_heap_is_a_catchable_error() {
    as_on_hotspot("FullHeap", "-Xmx16m");
}

#[test]
fn a_full_heap_is_catchable_where_compiled_code_has_left_objects_out() {
    compiled_as_on_hotspot("FullHeapInCompiledCode", "-Xmx16m");
}

#[test]
fn frames_whose_objects_cannot_be_made_give_up_their_locks_and_throw() {
    // Each level's object exists only once its frame is deoptimised, and is then kept. They come to a little more than
    // the overdraft of 1 MB. Each frame past that costs a full collection.
    let text = "static final Object LOCK = new Object();
        static Object[] kept;
        static Object[] hoard;
        static void descend(int depth, boolean keep) {
            Object[] own = new Object[16];
            synchronized (LOCK) {
                if (depth > 0) descend(depth - 1, keep);
                else if (keep) fill();
            }
            if (keep) { own[0] = kept; kept = own; }
        }
        @org.vmmagic.pragma.NoInline static void fill() {
            for (int size = 4096; size > 0; size /= 8) {
                try { for (;;) { Object[] more = new Object[size]; more[0] = hoard; hoard = more; } } catch (OutOfMemoryError _) {}
            }
        }
        void main() {
            for (int i = 0; i < 3000; i++) descend(3, false);
            try { descend(13_300, true); } catch (OutOfMemoryError _) { kept = hoard = null; IO.println(Thread.holdsLock(LOCK)); }
        }";
    let run = Java::source(text).flags("-Xmx8m -Xss8m").run().prints("false\n");
    let materialized = run.events().map(|event| if let EventBody::Deopt(it) = event { it.materialized } else { 0 });
    assert!((1000..13_300).contains(&materialized.sum::<u32>()));
}

#[test]
fn discarded_code_lets_its_constants_die() {
    compiled_as_on_hotspot(
        "DiscardedCode",
        "-Xmx64m -XX:CompileThreshold=20 -XX:Tier3InvocationThreshold=1 -XX:Tier4BackEdgeThreshold=10",
    );
}

#[test]
fn a_nan_has_the_same_bits_by_every_route_and_in_every_tier() {
    assert!(Java::file("runtime/NanBits.java").run().matches("runtime/NanBits.java").has_compiled_its_own());
}

#[test]
fn the_young_generation_keeps_the_size_that_it_is_given() {
    let java = Java::source("Object kept; void main() { for (int i = 0; i < 100_000; i++) kept = new byte[1008]; }");
    for (flag, bytes) in [("-Xmn256k", 256 << 10), ("-Xmn16m", 16 << 20), ("-Xmn64m", 64 << 20)] {
        let run = java.clone().flags(flag).run().prints("");
        let collections = run.events().filter(|event| matches!(event, EventBody::Collection(_))).count();
        assert!(collections.abs_diff(100_000 * 1024 / bytes) <= collections / 100, "{collections} with {flag}");
    }
}

#[test]
fn handles_and_buffers_reach_their_memory() {
    as_on_hotspot("RawMemory", "");
}

#[test]
fn the_dead_are_finalised_closed_and_forgotten() {
    as_on_hotspot("Afterlife", "");
}

#[test]
fn programs_survive_a_collection_at_every_allocation() {
    let programs = [
        ("runtime/Dispatch.java", Arch::Ppc64),
        ("runtime/Initialization.java", Arch::Sparc),
        ("runtime/Monitors.java", Arch::Ppc64),
        ("language/ExceptionFlow.java", Arch::Sparc),
        ("language/ThreadBasics.java", Arch::Sparc),
        ("language/TwinLoaders.java", Arch::Ppc64),
    ];
    for (path, arch) in programs {
        Java::file(path).arch(arch).flags("-XX:+ScavengeALot").run().matches(path);
    }
}

#[test]
fn an_uncaught_full_heap_ends_the_program_with_a_trace() {
    let run = Java::source("void main() { for (Object[] all = null; ; ) all = new Object[] {all}; }");
    let run = run.flags("-Xmx8m").run();
    let expected =
        "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n\tat Main.main(Main.java:1)\n";
    assert_eq!(run.err, expected);
}

#[test]
fn ten_times_the_live_objects_take_few_more_full_collections() {
    let copied_by_major_collections = |objects: u32| {
        let text = "record Link(Link next, long[] load) {}
            void main() {
                Link all = null;
                for (int i = Integer.getInteger(\"n\"); i > 0; i--) all = new Link(all, new long[100]);
            }";
        let run = Java::source(text).flags(&format!("-Dn={objects}")).run().prints("");
        let copied = run.events().filter_map(|event| match event {
            EventBody::Collection(collection) if collection.major => Some(collection.bytes_after),
            _ => None,
        });
        copied.sum::<u64>()
    };
    // The heap doubles between them, so all together copy less than twice what is live in the end.
    assert!(copied_by_major_collections(20_000) < 2 * 20_000 * 832);
    assert!((1..2 * 200_000 * 832).contains(&copied_by_major_collections(200_000)));
}

fn deadlock_report(text: &str) -> String {
    let run = Java::source(text).run();
    assert_eq!(run.failure().kind, FailureKind::Limit);
    run.failure().message.clone()
}

#[test]
fn a_deadlock_says_who_waits_for_what() {
    let report = deadlock_report(
        r#"class Fork {}
        void main() throws Exception {
            var fork = new Fork();
            var knife = new ReentrantLock();
            var both = new CountDownLatch(2);
            Runnable meet = () -> { both.countDown(); while (both.getCount() > 0) Thread.yield(); };
            Thread.ofPlatform().name("left").start(() -> { synchronized (fork) { meet.run(); knife.lock(); } });
            Thread.ofPlatform().name("right").start(() -> { knife.lock(); meet.run(); synchronized (fork) {} }).join();
        }"#,
    );
    let expected = r#"deadlock: no thread can ever run again
  "main" waits for "right" to end
  "left" is parked on a java.util.concurrent.locks.ReentrantLock$NonfairSync, which "right" holds
  "right" waits to lock a Main$Fork, which "left" holds"#;
    assert_eq!(report, expected);
}

#[test]
fn initialisers_that_need_each_other_are_a_deadlock() {
    let report = deadlock_report(
        r#"static class A { static { Thread.yield(); new B(); } }
        static class B { static { Thread.yield(); Thread.yield(); new A(); } }
        void main() { Thread.ofPlatform().name("other").start(B::new); new A(); }"#,
    );
    assert!(report.contains(r#""main" waits for "other" to finish initialising Main$B"#), "{report}");
    assert!(report.contains(r#""other" waits for "main" to finish initialising Main$A"#), "{report}");
}

#[test]
fn an_executor_that_outlives_main_is_named_as_the_cause() {
    let report = deadlock_report("void main() { Executors.newSingleThreadExecutor().execute(() -> {}); }");
    assert!(
        report.ends_with("an executor's threads keep the program alive until its shutdown() or close()"),
        "{report}"
    );
}

#[test]
fn a_handler_that_throws_is_reported() {
    let text = "void main() {
        Thread.setDefaultUncaughtExceptionHandler((_, _) -> { throw new Error(); });
        throw new IllegalStateException();
    }";
    let expected = "\nException: java.lang.Error thrown from the UncaughtExceptionHandler in thread \"main\"\n";
    assert_eq!(Java::source(text).run().err, expected);
}

#[test]
fn ten_times_the_threads_cost_ten_times_the_steps() {
    let cost = |threads: u32| {
        let text = "void main() {
            var woken = new AtomicInteger();
            try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = Integer.getInteger(\"n\"); i > 0; i--) {
                    pool.submit(() -> { Thread.sleep(60_000); return woken.incrementAndGet(); });
                }
            }
            IO.println(woken);
        }";
        Java::source(text).flags(&format!("-Xint -Dn={threads}")).run().prints(&format!("{threads}\n")).vm.cost()
    };
    assert!(cost(10_000) < 11 * cost(1_000));
}

#[test]
fn races_hashes_random_numbers_and_the_clock_repeat() {
    let program = Java::file("runtime/Unrepeatable.java");
    let [first, second]: [Run; 2] = [program.run(), program.run()];
    assert_eq!((&first.out, first.vm.cost()), (&second.out, second.vm.cost()));
    assert!(first.vm.events().iter().eq(second.vm.events().iter()));
    let order = first.out.split(' ').next().unwrap();
    assert!(order.len() == 24 && !order.as_bytes().is_sorted(), "the threads did not interleave: {order}");
}

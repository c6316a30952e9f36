//! The whole comparison of the two back ends. Each browser repeats a part of it.

#[path = "../suite/generator/programs/mod.rs"]
mod programs;

use crate::comparison::{ARCHES, EAGER, INTERPRETED, compare, compare_programs};
use crate::course::finish;
use crate::host_javac::compile;
use siphon::vm::{Backend, Settings};
use wasm_bindgen_test::wasm_bindgen_test;

compare_programs! { "backends":
    CopyAfterAllocation DeepStacks EveryOperation FailingChecks LeavingAndReturning ShortcutEdges UnusedResults
    VectorLoops
}

compare_programs! { "compiler":
    AllWorkInMain FailingCastLoop HandleArgsDeopt HotExceptionTrace MainClassStatics NestedLockDeopt
    OsrHoldingLock SafeOnlyBelowATest SecondImplementor UnseenLoopExit
}

compare_programs! { "language":
    ArrayRules CompactCollections ExceptionFlow GeneratedCode HandleCombinators MemoryAndStack NumericEdges
    PoolsAndVirtual ReflectAndProxy ShapesAndPatterns StackShapes StreamPipelines TextAndNumbers ThreadBasics
}

#[wasm_bindgen_test]
async fn the_step_limit_acts_at_the_same_return() {
    let source = include_str!("../programs/runtime/WorkOnTheWayBack.java");
    let program = compile("WorkOnTheWayBack.java", source).await;
    for (way, arch) in ["return", "throw", "compute"].into_iter().zip(ARCHES.into_iter().cycle()) {
        let mut settings = Settings { arch, max_steps: Some(20_000_000), ..Settings::default() };
        for flag in format!("{EAGER} -Xss8m -Dway={way}").split_whitespace() {
            settings.apply_flag(flag).unwrap();
        }
        let (.., stepped) = finish(&program, Settings { backend: Backend::Stepper, ..settings.clone() }).await;
        let (.., emitted) = finish(&program, settings).await;
        assert!(emitted.steps_in_wasm() > 0 && (20_000_000..20_140_000).contains(&stepped.cost()), "{way}");
        assert_eq!(emitted.cost(), stepped.cost(), "{way}");
    }
}

/// Only with the usual threshold are the two emitted in one module.
#[wasm_bindgen_test]
async fn a_direct_call_does_not_outlive_its_callee() {
    let program = compile("ReplacedCallee.java", include_str!("../programs/backends/ReplacedCallee.java")).await;
    compare("ReplacedCallee.java", &program, ARCHES[0], "").await;
}

#[wasm_bindgen_test]
async fn a_seed_gives_the_same_schedule() {
    let racy = compile("Racy.java", include_str!("../programs/runtime/Racy.java")).await;
    let correct = compile("Synchronised.java", include_str!("../programs/runtime/Synchronised.java")).await;
    for (seed, tiers) in [EAGER, INTERPRETED, INTERPRETED, EAGER].into_iter().enumerate() {
        let (arch, flags) = (ARCHES[seed % 2], format!("{tiers} -Xmn64k -XX:ScheduleSeed={}", seed + 1));
        assert_ne!(compare("Racy.java", &racy, arch, &flags).await, include_str!("../programs/runtime/Racy.out"));
        let printed = compare("Synchronised.java", &correct, arch, &flags).await;
        assert_eq!(printed, include_str!("../programs/runtime/Synchronised.out"));
    }
}

#[wasm_bindgen_test]
async fn random_programs() {
    const BATCH: u64 = 10;
    const STRESS: [&str; 7] = [
        "",
        "-XX:+DeoptimizeALot",
        "-XX:MaxInlineSize=0",
        "-XX:+ScavengeALot",
        "-Xmn64k",
        "-XX:RegisterLimit=0 -XX:+DeoptimizeALot -Xmn64k",
        "-XX:RegisterLimit=2 -XX:+DeoptimizeALot -Xmn64k -XX:ScheduleSeed=1",
    ];
    let flags = "-XX:CompileThreshold=12 -XX:Tier4BackEdgeThreshold=50 -XX:WasmThreshold=1 \
        -XX:CompileCommand=compileonly,P*::* -XX:CompileCommand=compileonly,*::invokeExact_MT";
    let batches = option_env!("SIPHON_BATCHES").map_or(7, |count| count.parse().unwrap());
    for batch in 0..batches {
        let seeds = batch * BATCH..(batch + 1) * BATCH;
        let program = compile("Main.java", &programs::batch(seeds.clone())).await;
        let stress = STRESS[batch as usize % STRESS.len()];
        compare(&format!("seeds {seeds:?}"), &program, ARCHES[batch as usize % 2], &format!("{flags} {stress}")).await;
        compare(
            &format!("seeds {seeds:?}"),
            &program,
            ARCHES[1 - batch as usize % 2],
            &format!("{INTERPRETED} {stress}"),
        )
        .await;
    }
}

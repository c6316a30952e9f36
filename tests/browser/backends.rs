//! Emitted WebAssembly against the stepper: the same output, cost and events, and so the same live words in every
//! picture of the stack.

#[path = "../suite/generator/programs/mod.rs"]
mod programs;

use crate::course::{compile, finish, run};
use siphon::vm::{Arch, Backend, Program, Settings};
use wasm_bindgen_test::wasm_bindgen_test;

const ARCHES: [Arch; 2] = [Arch::Ppc64, Arch::Sparc];
/// Compiles early, and emits at once.
const EAGER: &str = "-XX:CompileThreshold=100 -XX:Tier4BackEdgeThreshold=500 -XX:WasmThreshold=1";

/// Gives the output.
async fn compare(name: &str, program: &Program, arch: Arch, flags: &str) -> String {
    let mut settings = Settings { arch, ..Settings::default() };
    flags.split_whitespace().for_each(|flag| settings.apply_flag(flag).unwrap());
    let (expected, stepped) = run(program, Settings { backend: Backend::Stepper, ..settings.clone() }).await;
    let (output, emitted) = run(program, settings).await;
    let case = format!("{name} on {arch} with {flags}");
    assert_eq!(emitted.notice(), None, "{case}");
    assert!(emitted.steps_in_wasm() > 0 && stepped.steps_in_wasm() == 0, "{case} compares nothing");
    assert_eq!(output, expected, "{case}");
    emitted
        .events()
        .iter()
        .zip(stepped.events().iter())
        .for_each(|(event, wanted)| assert_eq!(event, wanted, "{case}"));
    assert_eq!((emitted.events().len(), emitted.cost()), (stepped.events().len(), stepped.cost()), "{case}");
    output
}

macro_rules! programs {
    ($folder:literal: $($name:ident)*) => {$(
        #[wasm_bindgen_test]
        #[allow(non_snake_case)]
        async fn $name() {
            let name = concat!(stringify!($name), ".java");
            let source = include_str!(concat!("../programs/", $folder, "/", stringify!($name), ".java"));
            let expected = include_str!(concat!("../programs/", $folder, "/", stringify!($name), ".out"));
            let program = compile(name, source).await;
            // Half of the programs have each convention under stress.
            let [plain, stressed] = [0, 1].map(|turn| ARCHES[(name.len() + turn) % 2]);
            assert_eq!(compare(name, &program, plain, EAGER).await, expected);
            // Each forced deoptimisation walks the whole stack, so the programs that overflow it get a small one.
            let stress = format!("{EAGER} -XX:+DeoptimizeALot -XX:+VerifyStack -Xss128k");
            assert_eq!(compare(name, &program, stressed, &stress).await, expected);
        }
    )*};
}

programs! { "backends": EveryOperation LeavingAndReturning UnusedResults }

programs! { "compiler":
    AllWorkInMain FailingCastLoop HandleArgsDeopt HotExceptionTrace MainClassStatics NestedLockDeopt
    OsrHoldingLock SafeOnlyBelowATest SecondImplementor UnseenLoopExit
}

programs! { "language":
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

#[wasm_bindgen_test]
async fn random_programs() {
    const BATCH: u64 = 10;
    const STRESS: [&str; 5] = ["", "-XX:+DeoptimizeALot", "-XX:MaxInlineSize=0", "-XX:+ScavengeALot", "-Xmn64k"];
    let flags = "-XX:CompileThreshold=12 -XX:Tier4BackEdgeThreshold=50 -XX:WasmThreshold=1 \
        -XX:CompileCommand=compileonly,P*::* -XX:CompileCommand=compileonly,*::invokeExact_MT";
    let batches = option_env!("SIPHON_BATCHES").map_or(5, |count| count.parse().unwrap());
    for batch in 0..batches {
        let seeds = batch * BATCH..(batch + 1) * BATCH;
        let program = compile("Main.java", &programs::batch(seeds.clone())).await;
        let stress = STRESS[batch as usize % STRESS.len()];
        compare(&format!("seeds {seeds:?}"), &program, ARCHES[batch as usize % 2], &format!("{flags} {stress}")).await;
    }
}

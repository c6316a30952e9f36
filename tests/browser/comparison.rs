//! Emitted WebAssembly against the stepper: the same output, cost and events, and so the same live words in every
//! picture of the stack.

use crate::course::run;
use siphon::vm::{Arch, Backend, Program, Settings};

pub const ARCHES: [Arch; 2] = [Arch::Ppc64, Arch::Sparc];
/// Compiles early, and emits at once.
pub const EAGER: &str = "-XX:CompileThreshold=100 -XX:Tier4BackEdgeThreshold=500 -XX:WasmThreshold=1";
/// Has nearly every method that runs more than a few times emitted as it is interpreted.
pub const INTERPRETED: &str = "-Xint -XX:WasmThreshold=8";

/// Gives the output.
pub async fn compare(name: &str, program: &Program, arch: Arch, flags: &str) -> String {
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

/// Compares a program as it is, interpreted and under stress. Half of the programs have each convention under stress.
pub async fn compare_thrice(name: &str, program: &Program, expected: &str) {
    let [plain, stressed] = [0, 1].map(|turn| ARCHES[(name.len() + turn) % 2]);
    assert_eq!(compare(name, program, plain, EAGER).await, expected);
    assert_eq!(compare(name, program, stressed, INTERPRETED).await, expected);
    // Each forced deoptimisation walks the whole stack, so the programs that overflow it get a small one.
    let stress = format!("{EAGER} -XX:+DeoptimizeALot -XX:+VerifyStack -Xss128k");
    assert_eq!(compare(name, program, stressed, &stress).await, expected);
}

/// A test for each of these files under `tests/programs`, with the `compile` that is in scope.
macro_rules! compare_programs {
    ($folder:literal: $($name:ident)*) => {$(
        #[wasm_bindgen_test::wasm_bindgen_test]
        #[allow(non_snake_case)]
        async fn $name() {
            let name = concat!(stringify!($name), ".java");
            let source = include_str!(concat!("../programs/", $folder, "/", stringify!($name), ".java"));
            let expected = include_str!(concat!("../programs/", $folder, "/", stringify!($name), ".out"));
            $crate::comparison::compare_thrice(name, &compile(name, source).await, expected).await;
        }
    )*};
}

pub(crate) use compare_programs;

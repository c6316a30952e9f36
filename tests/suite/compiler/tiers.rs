//! Whole programs print the same however they are run.

use crate::support::{ARCHES, Java, repository};
use siphon::vm::{Arch, DeoptRule, Policy};

const INTERPRETED: &str = "-Xint";
const COMPILED_AT_ONCE: &str = "-Xcomp";
const DEOPTIMISED_A_LOT: &str = "-XX:+DeoptimizeALot -XX:+VerifyStack";

fn check_folder(folder: &str, check: impl Fn(Java, &str)) {
    let files = std::fs::read_dir(repository("tests/programs").join(folder)).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let paths: Vec<_> =
        names.filter_map(|name| Some(format!("{folder}/{}.java", name.strip_suffix(".out")?))).collect();
    assert!(!paths.is_empty());
    for path in paths {
        println!("{path}");
        check(Java::file(&path).flags(if path.contains("FullHeap") { "-Xmx16m" } else { "" }), &path);
    }
}

fn in_both_conventions(folder: &str, flags: &str) {
    check_folder(folder, |java, path| {
        for arch in ARCHES {
            java.clone().arch(arch).flags(flags).with(|settings| settings.max_events = 0).run().matches(path);
        }
    });
}

/// The runs below record no events, so they could not tell if a flag had stopped working.
#[test]
fn each_mode_runs_a_program_in_its_own_way() {
    let java = Java::source(
        "static int last; static int next(int i) { return last = i + 1; } void main() { for (int i = 0; i < 99_000; ) i = next(i); }",
    );
    let compiles_and_traps = |flags| {
        let run = java.clone().flags(flags).run().prints("");
        let main = super::compilations(&run).iter().any(|it| it.method == "Main::main" && it.osr_bci.is_none());
        (run.has_compiled_its_own(), main, super::deopts(&run).len())
    };
    assert_eq!(compiles_and_traps(INTERPRETED), (false, false, 0));
    assert!(matches!(compiles_and_traps(COMPILED_AT_ONCE), (true, true, _)));
    assert!(compiles_and_traps(DEOPTIMISED_A_LOT).2 > compiles_and_traps("").2);
}

macro_rules! folders {
    ($($folder:ident)*) => {$(
        mod $folder {
            #[test]
            fn interpreted() {
                super::in_both_conventions(stringify!($folder), super::INTERPRETED);
            }

            #[test]
            fn compiled_at_once() {
                super::in_both_conventions(stringify!($folder), super::COMPILED_AT_ONCE);
            }

            #[test]
            fn deoptimised_a_lot() {
                super::in_both_conventions(stringify!($folder), super::DEOPTIMISED_A_LOT);
            }
        }
    )*};
}

folders! { compiler language lessons library linking runtime }

#[test]
fn neither_the_policy_nor_the_deopt_rule_changes_a_result() {
    check_folder("compiler", |java, path| {
        let java = java.arch(Arch::Sparc).flags("-XX:+VerifyStack");
        let java = java.with(|settings| (settings.policy, settings.deopt_rule) = (Policy::Jikes, DeoptRule::Jdk8));
        assert!(java.run().matches(path).has_compiled_its_own(), "{path}");
    });
}

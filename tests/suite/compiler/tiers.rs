//! Whole programs print the same however they are run.

use crate::support::{ARCHES, Java, repository};
use siphon::vm::{Arch, DeoptRule, Policy};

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

macro_rules! folders {
    ($($folder:ident)*) => {$(
        mod $folder {
            #[test]
            fn interpreted() {
                super::in_both_conventions(stringify!($folder), "-Xint");
            }

            #[test]
            fn compiled_at_once() {
                super::in_both_conventions(stringify!($folder), "-Xcomp");
            }

            #[test]
            fn deoptimised_a_lot() {
                super::in_both_conventions(stringify!($folder), "-XX:+DeoptimizeALot -XX:+VerifyStack");
            }
        }
    )*};
}

folders! { compiler language library linking runtime tiers }

#[test]
fn neither_the_policy_nor_the_deopt_rule_changes_a_result() {
    check_folder("compiler", |java, path| {
        let java = java.arch(Arch::Sparc).flags("-XX:+VerifyStack");
        java.with(|settings| (settings.policy, settings.deopt_rule) = (Policy::Jikes, DeoptRule::Jdk8))
            .run()
            .matches(path);
    });
}

//! The optimising compiler, and the ways into and out of its code.

mod bugs;
mod counters;
mod deopt;
mod finished_ir;
mod history;
mod inlining;
mod ir_files;
mod logs;
mod lowering;
mod optimiser;
mod osr;
mod prices;
pub mod remarks;
mod textbook;
mod tiers;

use crate::support::{ARCHES, Java, Run};
use siphon::events::{CompileEvent, DeoptEvent, EventBody, InlineEvent, OsrEvent, RemarkEvent};

/// How often [`program`] calls `test`. It is compiled after the first hundred.
const CALLS: u32 = 1000;

/// A program with these members, which prints a checksum of what `test(i)` returns or throws.
fn program(members: &str) -> Java {
    let main = format!(
        "public static void main(String[] args) {{
            long sum = 0;
            for (int i = 0; i < {CALLS}; i++) {{
                try {{ sum = sum * 31 + test(i); }} catch (Throwable e) {{ sum += e.toString().hashCode(); }}
            }}
            System.out.println(sum);
        }}"
    );
    let imports = "import java.lang.invoke.*; import java.util.*; import org.vmmagic.pragma.*; import siphon.Vm;";
    Java::source(&format!("{imports} public class Main {{ {members}\n{main} }}"))
        .flags("-XX:+VerifyStack -XX:+VerifyAccesses -XX:+PrintIdeal -XX:CompileThreshold=100 -XX:Tier3InvocationThreshold=1")
        .flags("-XX:CompileCommand=compileonly,Main::test")
}

/// Runs a program on both conventions, where it must reach the compiler and print what the interpreter prints.
#[track_caller]
fn checked(java: Java) -> Run {
    let expected = java.clone().flags("-Xint").run().out;
    let [run, _] = ARCHES.map(|arch| {
        let run = java.clone().arch(arch).run().prints(&expected);
        assert!(!compilations(&run).is_empty() || !refusals(&run).is_empty(), "nothing reached the compiler on {arch}");
        run
    });
    run
}

macro_rules! events_of_one_kind {
    ($($name:ident: $variant:ident($event:ty),)*) => {$(
        fn $name(run: &Run) -> Vec<&$event> {
            let chosen = run.events().filter_map(|event| match event {
                EventBody::$variant(event) => Some::<&$event>(event),
                _ => None,
            });
            chosen.collect()
        }
    )*};
}

events_of_one_kind! {
    compilations: Compile(CompileEvent),
    decisions: Inline(InlineEvent),
    all_remarks: Remark(RemarkEvent),
    entries: Osr(OsrEvent),
    deopts: Deopt(DeoptEvent),
}

/// Why methods and loops of `Main` were not compiled, unless a command excluded them.
fn refusals(run: &Run) -> Vec<&str> {
    let reasons = run.events().filter_map(|event| match event {
        EventBody::NotCompiled(it) if !it.jdk && !it.reason.contains("CompileCommand") => Some(&*it.reason),
        _ => None,
    });
    reasons.collect()
}

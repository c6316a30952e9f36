//! RVM-613 and JDK-7009361: mended by default, and back on a switch. RVM-333 is with the pragmas' tests.

use super::{deopts, entries};
use crate::support::{Java, Run, assembler};
use siphon::events::{EventBody, Rule, ValueOrigin, ViolationEvent};
use siphon::host::{Host, MemoryHost, Pack};
use siphon::library::{Library, NeedPack};
use siphon::vm::{Arch, Bug, DeoptRule, FailureKind, Jdk, Vm};

#[track_caller]
fn violation(run: &Run, rule: Rule) -> &ViolationEvent {
    assert_eq!(run.failure().kind, FailureKind::Internal);
    match run.events().last() {
        Some(EventBody::Violation(violation)) if violation.rule == rule => violation,
        last => panic!("the last event is {last:?}"),
    }
}

const OSR: &str = "tiers/OsrWithoutGc.java";

#[test]
fn osr_reads_the_save_area_without_loading_or_allocating() {
    let run = Java::file(OSR).run().matches(OSR);
    let entry = entries(&run).into_iter().find(|it| !it.jdk).unwrap();
    assert_eq!((entry.allocated_without_gc, entry.loaded_without_gc), (0, 0));
    assert!(entry.stages[1].picture.collection_disabled && entry.moves.len() == 6);
    assert!(
        entry.moves.iter().all(|it| matches!(&it.from, ValueOrigin::Word { name, .. } if name.starts_with("saved ")))
    );
    assert!(!run.events().any(|event| matches!(event, EventBody::ClassLoad(it) if it.class.contains("pragma"))));
}

#[test]
fn asking_through_reflection_defines_a_proxy_while_collection_is_disabled() {
    let java = Java::file(OSR).with(|settings| settings.bugs = vec![Bug::OsrAnnotationGc]);
    let run = java.run();
    let stack: Vec<_> = violation(&run, Rule::NoGc).stack.iter().map(|site| &*site.method).collect();
    assert!(stack.contains(&"java.lang.reflect.Proxy::newProxyInstance"), "{stack:?}");
    assert!(
        stack.ends_with(&["siphon.internal.Yieldpoints::yieldpointFromBackedge", "OsrWithoutGc::main"]),
        "{stack:?}"
    );

    let run = java.flags("-XX:+ScavengeALot").run();
    assert!(violation(&run, Rule::NoGc).message.starts_with("a collection was needed"));
}

const HANDLE: &str = "tiers/DeoptUnderHandle.java";

fn with_deopt_bug(java: Java) -> Java {
    java.arch(Arch::Sparc).with(|settings| settings.bugs = vec![Bug::DeoptLocals])
}

#[test]
fn a_rebuilt_local_lands_on_the_callers_operand() {
    Java::file(HANDLE).arch(Arch::Sparc).flags("-XX:+VerifyStack").run().matches(HANDLE);
    // Local 0 is the handle, whose address has nothing in the half of the word where SPARC keeps an int.
    with_deopt_bug(Java::file(HANDLE)).run().prints("42\n");
    let run = with_deopt_bug(Java::file(HANDLE)).flags("-XX:+VerifyStack").run();
    let message = &violation(&run, Rule::FrameOverlap).message;
    assert!(message.contains("is both stack 0 of DeoptUnderHandle::sum and local 0 of "), "{message}");
}

#[test]
fn an_overwritten_reference_always_ends_the_run() {
    let text = std::fs::read_to_string(crate::support::repository("tests/programs").join(HANDLE)).unwrap();
    let text = text.replace("1000 + (int) sixTimes.invokeExact(x)", "\"text\".indexOf((int) sixTimes.invokeExact(x))");
    violation(&with_deopt_bug(Java::named("DeoptUnderHandle", &text)).run(), Rule::FrameOverlap);
}

/// `caller` has room for three operands, and computes `1000 + site(7)`.
const CALLER: &str = "
.class public Main, .version 61
.bootstrap handle:6:Main.link:(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
.method static link:(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    new java/lang/invoke/ConstantCallSite, dup, ldc handle:6:java/lang/Math.abs:(I)I
    invokespecial java/lang/invoke/ConstantCallSite.<init>:(Ljava/lang/invoke/MethodHandle;)V, areturn
.method static caller:()I stack=3 locals=0
    sipush 1000, bipush 7, invokedynamic 0:site:(I)I, iadd, ireturn
.method public static main:([Ljava/lang/String;)V
    invokestatic Main.caller:()I, print I, return";

/// The library looks in this class for the method that an `invokedynamic` calls. Ours has two parameters, three locals
/// and three operands; it is deoptimised, and returns six times its first.
const INVOKERS: &str = "java/lang/invoke/Invokers$Holder";
const CALLEE: &str = "
.method static linkToTargetMethod:(ILjava/lang/Object;)I stack=3 locals=3
    invokestatic siphon/Vm.deoptimizeFrames:()V, iload_0, bipush 6, imul, ireturn";

/// A host on whose packs the assembled class, padded to the same length, has taken the place of the real one.
fn host_with_assembled_callee() -> MemoryHost {
    let (mut host, library, mut last) = (MemoryHost::new(), Library::default(), None);
    let real = loop {
        match library.class(INVOKERS) {
            Ok(class) => break class.unwrap(),
            Err(NeedPack(name)) => {
                let Pack::Ready(bytes) = host.pack(&format!("{name}.pack")) else { panic!("there is no pack {name}") };
                library.add_pack(&name, bytes.clone()).unwrap();
                last = Some((name, bytes.to_vec()));
            }
        }
    };
    let padded = |padding: usize| {
        let text = format!(".class {INVOKERS}, .field static {} I{CALLEE}", "x".repeat(1 + padding));
        assembler::assemble(&text).into_values().next().unwrap()
    };
    let (name, mut pack) = last.unwrap();
    let start = memchr::memmem::find(&pack, &real).unwrap();
    pack[start..][..real.len()].copy_from_slice(&padded(real.len() - padded(0).len()));
    host.add_pack(&format!("{name}.pack"), pack);
    // A snapshot would bring the real class with it.
    host.add_pack("boot-sparc.snapshot", []);
    host
}

/// Rows of the table in docs/bugs.md. Addresses are words from the caller's frame pointer.
#[test]
fn each_rule_puts_the_locals_where_hotspot_did() {
    let java = Java::from(assembler::program(CALLER)).arch(Arch::Sparc);
    let java = java.flags("-Xcomp -XX:CompileCommand=compileonly,*Holder::linkToTargetMethod");
    let jdk = Jdk::new();
    for (bugs, rule, frame, first_local, sum) in [
        (vec![Bug::DeoptLocals], DeoptRule::Fix7009361, [-36, -68], -7, "49\n"),
        (vec![], DeoptRule::Fix7009361, [-36, -68], -12, "1042\n"),
        (vec![], DeoptRule::Jdk8, [-38, -70], -9, "1042\n"),
    ] {
        let Java { program, settings, .. } = java.clone().with(|it| (it.bugs, it.deopt_rule) = (bugs, rule));
        let run = Run::finish(Vm::new(&jdk, settings, program).unwrap(), host_with_assembled_callee()).prints(sum);
        let picture = &deopts(&run).last().unwrap().stages.last().unwrap().picture;
        let offset = |address: u32| (i64::from(address) - i64::from(picture.frames[1].fp)) / 8;
        let at = |frame, label: &str| {
            let word = picture
                .words
                .iter()
                .find(|word| word.meanings.iter().any(|it| (it.frame, &*it.label) == (frame, label)));
            offset(word.unwrap_or_else(|| panic!("no {label} in {picture}")).address)
        };
        assert_eq!([picture.frames[0].fp, picture.frames[0].low].map(offset), frame, "{picture}");
        assert_eq!([at(1, "stack 0"), at(0, "local 0")], [-7, first_local], "{picture}");
        let clashes: Vec<_> =
            picture.words.iter().filter(|word| word.overlap).map(|word| offset(word.address)).collect();
        assert_eq!(clashes, Vec::from_iter((first_local == -7).then_some(-7)));
    }
}

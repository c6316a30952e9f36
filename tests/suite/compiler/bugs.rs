//! RVM-613 and JDK-7009361: mended by default, and back on a switch. RVM-333 is with the pragmas' tests.

use super::{deopts, entries};
use crate::support::{Java, Run, assembler, host_with_library_class, source_of};
use siphon::events::{EventBody, Rule, ValueOrigin, ViolationEvent};
use siphon::vm::{Arch, Bug, DeoptRule, FailureKind, Jdk, Vm};

#[track_caller]
fn violation(run: &Run, rule: Rule) -> &ViolationEvent {
    assert_eq!(run.failure().kind, FailureKind::Internal);
    match run.events().last() {
        Some(EventBody::Violation(violation)) if violation.rule == rule => violation,
        last => panic!("the last event is {last:?}"),
    }
}

const OSR: &str = "lessons/OsrWithoutGc.java";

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

fn warnings(run: &Run) -> Vec<&str> {
    run.events()
        .filter_map(|event| if let EventBody::Warning(it) = event { Some(&*it.message) } else { None })
        .collect()
}

fn with_osr_bug(java: Java) -> Java {
    java.with(|settings| settings.bugs = vec![Bug::OsrAnnotationGc])
}

#[test]
fn asking_through_reflection_fills_the_young_generation_while_collection_is_disabled() {
    // The second program has loaded all that reflection needs, and leaves it little to allocate.
    let warmed = "@Deprecated void main() throws Exception {
        getClass().getDeclaredMethod(\"main\").getAnnotations();
        for (int i = 0; i < 300_000; i++) {}
    }";
    for java in [Java::file(OSR), Java::source(warmed)] {
        let run = with_osr_bug(java).run();
        let ViolationEvent { message, stack, .. } = violation(&run, Rule::NoGc);
        assert!(message.starts_with("a collection was needed"), "{message}");
        let asked =
            ["savesAllRegisters", "yieldpointFromBackedge"].map(|it| format!("siphon.internal.Yieldpoints::{it}"));
        assert!(stack.windows(2).any(|pair| pair.iter().map(|site| &site.method).eq(&asked)), "{stack:?}");
        assert!(matches!(warnings(&run)[..], [only] if only.contains("-Xmn16k")), "{:?}", warnings(&run));
    }
}

#[test]
fn with_room_in_the_young_generation_the_same_question_is_survived() {
    let java = with_osr_bug(Java::file(OSR)).flags("-Xmn64m");
    let run = java.run().matches(OSR);
    let entry = entries(&run)[0];
    let (bytes, classes) = (entry.allocated_without_gc, entry.loaded_without_gc);
    assert!(bytes > 16 << 10 && classes > 50);
    let counts = format!("{bytes} bytes were allocated and {classes} classes loaded");
    assert!(matches!(warnings(&run)[..], [only] if only.starts_with(&counts)), "{:?}", warnings(&run));

    // Nothing but the room decides.
    violation(&java.clone().flags(&format!("-Xmn{}", bytes - 8)).run(), Rule::NoGc);
    violation(&java.flags("-XX:+ScavengeALot").run(), Rule::NoGc);
    Java::file(OSR).flags("-Xmn16k").run().matches(OSR);
}

const HANDLE: &str = "lessons/DeoptUnderHandle.java";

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
    let text = source_of(HANDLE)
        .replace("1000 + (int) sixTimes.invokeExact(x)", "\"text\".indexOf((int) sixTimes.invokeExact(x))");
    let run = with_deopt_bug(Java::named("DeoptUnderHandle", &text)).run();
    let sum = violation(&run, Rule::FrameOverlap).stack.iter().find(|site| site.method.ends_with("::sum")).unwrap();
    // Whoever looks at the damaged frame is shown the word's bits, and not an object.
    let frame = run.vm.method_frame("DeoptUnderHandle", sum.loader_id, "sum", &sum.descriptor).unwrap();
    assert!(frame.operands[0].value.as_ref().unwrap().starts_with("0x"), "{frame:?}");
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
        let run = Run::finish(Vm::new(&jdk, settings, program).unwrap(), host_with_library_class(INVOKERS, CALLEE))
            .prints(sum);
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

//! Class files that javac would never write. What each `.out` file expects is what HotSpot prints.

use crate::support::assembler::{assemble, program};
use crate::support::{ARCHES, Java, repository};
use siphon::classfile::{ClassFile, MNEMONICS, decode};
use siphon::events::EventBody;
use siphon::vm::Status;
use std::collections::BTreeSet;

pub fn listing(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("tests/programs/bytecode/{name}.jasm"))).unwrap()
}

/// Has `Linker` run each class that the expected output names.
fn link_each(text: &str, expected: &str) {
    let expected = std::fs::read_to_string(repository(&format!("tests/programs/bytecode/{expected}.out"))).unwrap();
    let mut java = Java::file("bytecode/Linker.java");
    java.program.files.extend(assemble(text));
    java.program.arguments = expected.lines().map(|line| line.split(':').next().unwrap().to_owned()).collect();
    java.run().prints(&expected);
}

#[test]
fn the_listing_of_every_opcode_has_every_opcode() {
    let mut unused: BTreeSet<_> = MNEMONICS.iter().copied().collect();
    let mut widened = BTreeSet::new();
    for bytes in assemble(&listing("EveryOpcode")).into_values() {
        let class = ClassFile::parse(bytes.to_vec()).unwrap();
        for code in class.methods.iter().filter_map(|method| method.code.as_ref()) {
            for instruction in decode(code, &class.pool).unwrap() {
                let first = MNEMONICS[usize::from(code.bytes[instruction.bci as usize])];
                unused.remove(first);
                widened.extend((first == "wide").then_some(instruction.mnemonic()));
            }
        }
    }
    assert_eq!(unused, BTreeSet::new());
    assert_eq!(widened.len(), 12, "five loads, five stores, iinc and ret");
}

#[test]
fn runs_every_opcode() {
    let java = Java::from(program(&listing("EveryOpcode")));
    for arch in ARCHES {
        for flags in ["-Xint", "", "-XX:+DeoptimizeALot -XX:+VerifyStack"] {
            let run = java.clone().arch(arch).flags(flags).run().matches("bytecode/EveryOpcode");
            assert_eq!(run.has_compiled_its_own(), flags != "-Xint", "with `{flags}`");
        }
    }
}

#[test]
fn finds_the_roots_of_every_opcode() {
    let text = listing("EveryOpcode").replace("sipush -3000", "sipush 2990");
    let expected = Java::from(program(&text)).run().out;
    for arch in ARCHES {
        Java::from(program(&text)).arch(arch).flags("-XX:+ScavengeALot").run().prints(&expected);
    }
}

#[test]
fn verifies_by_type_checking() {
    link_each(&listing("Verification").replace("VERSION", "61"), "Verification61");
}

#[test]
fn verifies_by_inference() {
    link_each(&listing("Verification").replace("VERSION", "49"), "Verification49");
}

#[test]
fn java_6_files_fall_back_on_inference() {
    link_each(&listing("Verification").replace("VERSION", "50"), "Verification49");
}

#[test]
fn reports_errors_of_format_and_linking() {
    link_each(&listing("Linking"), "Linking");
}

#[test]
fn a_verify_error_names_the_method_the_bci_and_the_cause() {
    let text =
        ".class public Main, .version 61, .method public static main:([Ljava/lang/String;)V, nop, iconst_1, athrow";
    let run = Java::from(program(text)).run();
    let message = "java.lang.VerifyError: Bad type on operand stack\nException Details:\n  Location:\n    \
        Main.main([Ljava/lang/String;)V @2: athrow\n  Reason:\n    \
        Type integer (current frame, stack[0]) is not assignable to 'java/lang/Throwable'";
    assert!(run.err.contains(message), "{}", run.err);
    assert_eq!(run.status, Status::Exited(1));
}

#[test]
fn the_verifier_loads_only_what_it_must_compare() {
    let run = Java::source(
        "interface Face {}
         class Parent {}
         class Child extends Parent {}
         class Implementor implements Face {}
         class Unrelated {}
         public class Main {
             static Parent asSuperclass(Child child) { return child; }
             static Face asInterface(Implementor implementor) { return implementor; }
             static Object asObject() { return new Unrelated(); }
             public static void main(String[] args) {}
         }",
    )
    .run();
    let loaded = run.events().filter_map(|event| match event {
        EventBody::ClassLoad(load) if !load.jdk => Some(load.class.as_str()),
        _ => None,
    });
    assert_eq!(loaded.collect::<Vec<_>>(), ["Main", "Parent", "Child", "Face"]);
}

#[test]
fn refuses_a_method_that_would_take_for_ever_to_verify() {
    for version in [49, 61] {
        let (stores, catches) = ("iconst_0, istore_0\n".repeat(20_000), ".catch any from to to\n".repeat(2_000));
        let text = format!(
            ".class public Main, .version {version}, .method public static main:([Ljava/lang/String;)V locals=60000
             from: nop, {stores} return, to: .frame / java/lang/Throwable, athrow, {catches}"
        );
        let run = Java::from(program(&text)).run();
        assert!(run.err.contains("The method is too complex to analyse"), "{}", run.err);
    }
}

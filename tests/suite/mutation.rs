//! Damaged class files and archives. Each must be refused or run like any other program: Siphon may not panic, break
//! a rule of its own or hang. `SIPHON_MUTANTS=50` tries fifty times as many.

use crate::bytecode::listing;
use crate::support::assembler::program;
use crate::support::{ARCHES, Java, OnDisk, repository};
use fastrand::Rng;
use siphon::classfile::{ClassFile, Flow, Liveness, null_pointer_message};
use siphon::vm::{FailureKind, Files, Project, Status};
use std::io::{Cursor, Write};
use std::ops::Range;
use zip::write::SimpleFileOptions;

fn seeds(count: u64) -> Range<u64> {
    0..count * std::env::var("SIPHON_MUTANTS").map_or(1, |factor| factor.parse().unwrap())
}

/// Makes one or two small changes within a range. Larger ones would seldom get past the parser.
fn damage(bytes: &[u8], within: Range<usize>, random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..=2) {
        let (place, other) = (random.usize(within.clone()), random.usize(within.clone()));
        bytes[place] = match random.u8(..6) {
            0 => random.u8(..),
            1 => bytes[place].wrapping_add(1),
            2 => bytes[place].wrapping_sub(1),
            3 => bytes[place] ^ 1 << random.u8(..8),
            4 => bytes[other],
            _ => [0, 0x7F, 0x80, 0xFF][random.usize(..4)],
        };
    }
    bytes
}

/// Damages a class file, half of the time in the code of one of its methods.
fn mutant(original: &[u8], seed: u64) -> Vec<u8> {
    let (random, class) = (&mut Rng::with_seed(seed), ClassFile::parse(original.to_vec()).unwrap());
    let code = &class.methods[random.usize(..class.methods.len())].code.as_ref().unwrap().bytes;
    let start = code.as_ptr().addr() - class.bytes.as_ptr().addr();
    damage(original, if seed.is_multiple_of(2) { start..start + code.len() } else { 0..original.len() }, random)
}

/// One program for the type checker, and one for inference, each with the file to damage.
fn subjects() -> [(Java, &'static str); 2] {
    let every_opcode = program(&listing("EveryOpcode").replace("sipush -3000", "sipush 2960"));
    [(Java::file("bytecode/Victim.java"), "Victim.class"), (Java::from(every_opcode), "Main.class")]
}

#[test]
fn a_damaged_class_is_refused_or_can_be_read() {
    let (mut read, mut refused) = (0, 0);
    for (java, name) in subjects() {
        let original = &java.program.files[name];
        assert!((0..original.len()).all(|length| ClassFile::parse(original[..length].to_vec()).is_err()));
        for seed in seeds(2000) {
            let Ok(class) = ClassFile::parse(mutant(original, seed)) else {
                refused += 1;
                continue;
            };
            for method in &class.methods {
                if let Ok(flow) = Flow::new(&class, method) {
                    Liveness::new(&flow);
                    let instruction = Rng::with_seed(seed).choice(flow.all_instructions()).unwrap();
                    assert!(instruction.text(&class.pool).starts_with(instruction.mnemonic()));
                    let message = null_pointer_message(&class, method, instruction.bci);
                    assert!(message.is_none_or(|message| message.starts_with("Cannot ")));
                }
            }
            read += 1;
        }
    }
    assert!(read > 1000 && refused > 200, "{read} were read and {refused} refused");
}

#[test]
fn a_damaged_class_is_refused_or_runs() {
    let (mut ran, mut unverified) = (0, 0);
    for (java, name) in subjects() {
        let java =
            java.flags("-XX:CompileThreshold=20 -XX:+VerifyStack -Xmx16m").with(|it| it.max_steps = Some(20_000_000));
        assert_eq!(java.run().status, Status::Exited(0));
        for seed in seeds(100) {
            let mut java = java.clone().arch(ARCHES[seed as usize / 2 % 2]);
            java.program.files.insert(name.into(), mutant(&java.program.files[name], seed).into());
            let run = java.run();
            let is_broken = matches!(&run.status, Status::Halted(failure) if failure.kind == FailureKind::Internal);
            assert!(!is_broken, "{name} with seed {seed}: {:?}", run.status);
            ran += u32::from(run.status == Status::Exited(0));
            unverified += u32::from(run.err.contains("VerifyError"));
        }
    }
    assert!(ran > 10 && unverified > 10, "{ran} ran to the end and {unverified} failed verification");
}

/// Runs a program that prints a line for each damage. It must meet each of `outcomes` at least so often.
fn check_damage_against_hotspot(name: &str, outcomes: &[(&str, usize)]) {
    let text = std::fs::read_to_string(repository(&format!("tests/programs/bytecode/{name}.java"))).unwrap();
    let program = OnDisk::compile(&text.replace(name, "Main"));
    let (expected, run) = (program.hotspots_output(), program.java().with(|it| it.max_events = 0).run());
    let count = |outcome| expected.lines().filter(|line| line.ends_with(outcome)).count();
    assert!(outcomes.iter().all(|&(outcome, least)| count(outcome) >= least), "{expected}");
    let differing: Vec<_> = expected.lines().zip(run.out.lines()).filter(|(wanted, got)| wanted != got).collect();
    assert!(differing.is_empty(), "on HotSpot, and here: {differing:#?}");
    run.prints(&expected);
}

#[test]
fn a_damaged_attribute_gives_the_error_that_it_gives_on_hotspot() {
    check_damage_against_hotspot("DamagedAttributes", &[("loads", 500), ("ClassFormatError", 500)]);
}

#[test]
fn a_damaged_byte_gives_the_error_that_it_gives_on_hotspot() {
    check_damage_against_hotspot("DamagedBytes", &[("links", 300), ("ClassFormatError", 300), ("VerifyError", 50)]);
}

#[test]
fn a_damaged_archive_is_refused_or_gives_a_program() {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let manifest = ("META-INF/MANIFEST.MF".into(), b"Main-Class: Victim\r\n"[..].into());
    for (name, bytes) in Java::file("bytecode/Victim.java").program.files.into_iter().chain([manifest]) {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(&bytes).unwrap();
    }
    let archive = writer.finish().unwrap().into_inner();
    let (mut opened, mut refused) = (0, 0);
    for seed in seeds(2000) {
        // The directory at the end steers the reader, so it gets half of the damage.
        let (name, start) =
            (["victim.jar", "victim.zip"][seed as usize / 2 % 2], [0, archive.len() - 300][seed as usize % 2]);
        let bytes = damage(&archive, start..archive.len(), &mut Rng::with_seed(seed));
        match Project::from_files([(name.to_owned(), bytes)], None)
            .and_then(|project| project.program(Files::new(), None))
        {
            Ok(program) => {
                assert!(
                    program.files.keys().all(|path| !path.starts_with('/') && path.split('/').all(|part| part != ".."))
                );
                opened += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(opened > 100 && refused > 100, "{opened} were opened and {refused} refused");
}

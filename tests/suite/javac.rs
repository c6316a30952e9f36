//! OpenJDK's javac on Siphon makes what it makes on HotSpot.

use crate::support::{Java, jdk, source_of};
use siphon::host::MemoryHost;
use siphon::vm::{Compiled, Files, Javac, JavacStatus, Severity, Source};

fn compile(javac: &mut Javac, name: &str, text: &str, class_path: &Files) -> Compiled {
    javac.start(&[Source { name: name.into(), text: text.into() }], class_path);
    loop {
        match javac.run(&mut MemoryHost::new(), u64::MAX) {
            JavacStatus::OutOfBudget => {}
            JavacStatus::Done(compiled) => return compiled,
            other => panic!("{name}: {other:?}"),
        }
    }
}

#[test]
fn class_files_are_byte_for_byte_those_of_the_pinned_javac() {
    let mut javac = Javac::new(jdk());
    for path in [
        "lessons/Shapes.java",
        "lessons/DeoptUnderHandle.java",
        "language/ShapesAndPatterns.java",
        "language/CompactCollections.java",
    ] {
        let compiled = compile(&mut javac, path, &source_of(path), &Files::new());
        assert_eq!(compiled.classes, Java::file(path).program.files, "{path}: {:?}", compiled.diagnostics);
    }
}

#[test]
fn errors_have_their_place_and_leave_the_compiler_ready() {
    let mut javac = Javac::new(jdk());
    let compiled = compile(&mut javac, "A.java", "class A {\n  int i = \"\".size();\n}", &Files::new());
    let [error] = &compiled.diagnostics[..] else { panic!("{:?}", compiled.diagnostics) };
    assert_eq!(
        (error.severity, error.file.as_deref(), error.line, error.column),
        (Severity::Error, Some("A.java"), 2, 13)
    );
    assert!(error.text.starts_with("A.java:2: error: cannot find symbol\n  int i = \"\".size();\n            ^\n"));

    let compiled = compile(&mut javac, "A.java", "import java.awt.Color; class A {}", &Files::new());
    assert!(compiled.diagnostics[0].message.contains("module java.desktop, which Siphon does not have"));

    let library = Java::named("Library", "package p; public class Library { public static int one; }").program.files;
    let user = "class A { int i = p.Library.one; }";
    assert!(compile(&mut javac, "A.java", user, &library).succeeded());
    assert!(!compile(&mut javac, "A.java", user, &Files::new()).succeeded());
}

#[test]
fn javac_knows_the_modules_that_libraries_need() {
    let javac = &mut Javac::new(jdk());
    for name in ["Beans", "Logging", "SqlTypes", "UnsafeUses", "Xml"] {
        let path = format!("modules/{name}.java");
        let compiled = compile(javac, &format!("{name}.java"), &source_of(&path), &Files::new());
        assert_eq!(compiled.classes, Java::file(&path).program.files, "{path}: {:?}", compiled.diagnostics);
    }
}

#[test]
fn a_source_that_probes_for_a_missing_module_compiles() {
    let javac = &mut Javac::new(jdk());
    let source = r#"class Main { void main() {
        try { new javax.swing.JFrame("t").setSize(1, 2); } catch (final LinkageError absent) { IO.println(absent.getMessage()); }
    } }"#;
    let compiled = compile(javac, "Main.java", source, &Files::new());
    assert_eq!(compiled.classes, Java::source(source).program.files, "{:?}", compiled.diagnostics);
    Java::source(source).run().prints("javax/swing/JFrame\n");
    let unready = compile(javac, "Main.java", &source.replace("LinkageError", "Exception"), &Files::new());
    assert!(unready.diagnostics[0].message.contains("module java.desktop"));
}

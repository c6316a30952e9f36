//! The program's pragmas as `-XX:CompileCommand` flags, since HotSpot ignores the annotations themselves.

use crate::classfile::{Annotation, ClassFile, ElementValue};
use crate::vm::Files;

const PACKAGE: &str = "org/vmmagic/pragma/";

/// What HotSpot has to be told about a program.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Commands {
    /// In HotSpot the later of two commands wins. On Siphon a user's command wins over `@Inline`, so these go before those.
    pub ordering: Vec<String>,
    /// `@NoInline` and `@NoOptCompile` win over everything, so these go last.
    pub forbidding: Vec<String>,
    /// What cannot be said to HotSpot, a sentence each.
    pub notes: Vec<String>,
}

impl Commands {
    /// For the classes among these files. `assertions` is whether the program runs with `-ea`.
    pub fn of(files: &Files, assertions: bool) -> Self {
        let mut commands = Self::default();
        let mentions_pragma = |bytes: &[u8]| memchr::memmem::find(bytes, PACKAGE.as_bytes()).is_some();
        let annotated = files.iter().filter(|(path, bytes)| path.ends_with(".class") && mentions_pragma(bytes));
        for class in annotated.filter_map(|(_, bytes)| ClassFile::parse(bytes.to_vec()).ok()) {
            for method in &class.methods {
                let pattern = format!("{}.{}{}", class.name, method.name, method.descriptor);
                commands.add(&pattern, &method.attributes.annotations(&class.pool), assertions);
            }
        }
        commands
    }

    fn add(&mut self, method: &str, annotations: &[Annotation], assertions: bool) {
        let pragma = |name| annotations.iter().find(|it| it.name.strip_prefix(PACKAGE) == Some(name));
        let command = |action| format!("-XX:CompileCommand={action},{method}");
        let forbidden = [("NoInline", "dontinline"), ("NoOptCompile", "exclude")]
            .map(|(name, action)| pragma(name).and(Some(action)));
        self.forbidding.extend(forbidden.into_iter().flatten().map(command));
        if pragma("Pure").is_some() {
            self.notes.push(format!("HotSpot has nothing like the @Pure on {method}."));
        }
        let Some(inline) = pragma("Inline").filter(|_| forbidden == [None; 2]) else { return };
        match inline.element("value") {
            Some(ElementValue::Enum("AssertionsDisabled")) if assertions => {}
            Some(ElementValue::Enum("AllArgumentsAreConstant" | "ArgumentsAreConstant")) => {
                self.notes.push(format!("HotSpot has no command for the condition of the @Inline on {method}."));
            }
            _ => self.ordering.push(command("inline")),
        }
    }
}

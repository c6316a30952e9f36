//! The class library is never verified when it runs, but it is a large body of code that must pass.

use crate::support::jdk;
use siphon::classfile::{ClassFile, Hierarchy, Unverified, verify_method};
use siphon::host::NativeHost;
use siphon::library::Library;
use std::collections::BTreeMap;

type Classes = BTreeMap<String, ClassFile>;

struct ByName<'a> {
    classes: &'a Classes,
    current: &'a str,
}

impl<'a> Hierarchy for ByName<'a> {
    type Class = &'a str;
    type Error = String;

    fn current(&self) -> &'a str {
        self.current
    }

    fn load(&mut self, name: &str) -> Result<&'a str, String> {
        self.classes.get(name).map(|class| &*class.name).ok_or_else(|| name.to_owned())
    }

    fn name(&self, class: &'a str) -> &str {
        class
    }

    fn superclass(&self, class: &'a str) -> Option<&'a str> {
        self.classes[class].superclass.as_deref()
    }

    fn is_interface(&self, class: &'a str) -> bool {
        self.classes[class].flags.is_interface()
    }

    fn is_protected_elsewhere(&self, _: &'a str, _: &str, _: &str) -> bool {
        false
    }
}

fn class_library() -> Classes {
    jdk();
    let mut library = Library::default();
    for file in std::fs::read_dir(NativeHost::packs_directory()).unwrap().map(Result::unwrap) {
        if let Some(name) = file.file_name().to_str().unwrap().strip_suffix(".pack") {
            library.add_pack(name, std::fs::read(file.path()).unwrap().into()).unwrap();
            library.open(name.to_owned());
        }
    }
    let paths =
        ["java.base", "java.compiler", "jdk.compiler", "jdk.internal.opt"].map(|module| library.resources(module, ""));
    let names = paths
        .into_iter()
        .flatten()
        .filter_map(|path| path.strip_suffix(".class"))
        .filter(|name| !name.ends_with("module-info"));
    let parse = |name| {
        ClassFile::parse(library.class(name).unwrap().unwrap().to_vec())
            .unwrap_or_else(|error| panic!("{name}: {error}"))
    };
    names.map(|name| (name.to_owned(), parse(name))).collect()
}

#[test]
fn accepts_the_class_library_by_checking_and_by_inference() {
    let classes = class_library();
    assert!(classes.len() > 8000);
    for (name, class) in &classes {
        let mut as_old = class.clone();
        as_old.version.major = 49;
        for method in &class.methods {
            let hierarchy = &mut ByName { classes: &classes, current: name };
            assert_eq!(verify_method(class, method, hierarchy), Ok(()));
            match verify_method(&as_old, method, hierarchy) {
                // An old class may not call the static and default methods of an interface.
                Err(Unverified::Rejected(error)) if error.cause == "Illegal type at constant pool entry" => {}
                outcome => assert_eq!(outcome, Ok(())),
            }
        }
    }
}

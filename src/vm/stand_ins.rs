//! Classes that take the place of the library's.
//!
//! Java prefers a class of a source's own package to one that it imports on demand. So whoever can add a class `Thread`
//! to a program changes what `new Thread(…)` means in every other file of it, without touching them.

use super::project::outline::Outline;
use super::{Files, Jdk};
use crate::host::path;

/// A class with one of these names would hide the packages that start with it.
const PACKAGE_ROOTS: [&str; 4] = ["java", "javax", "org", "siphon"];

impl Jdk {
    /// Those of `classes`, spelt `pkg.Class`, without which this source would mean one of the library's. javac also
    /// prefers a class that has the very name of one of Siphon's own, such as a pragma.
    pub(crate) fn stand_ins(&self, source: &str, classes: &Files) -> Vec<String> {
        let outline = Outline::of(source);
        let on_demand = outline.imports.iter().filter_map(|import| Some(import.strip_suffix(&["*".into()])?.join("/")));
        let packages: Vec<String> = on_demand.chain(["java/lang".into()]).collect();
        // A compact source file imports all of `java.base`.
        let sees_all =
            outline.top_level.is_empty() || outline.imports.iter().any(|it| it.starts_with(&["module".into()]));
        let is_librarys = |name: &str| {
            let file = format!("/{name}.class");
            PACKAGE_ROOTS.contains(&name)
                || packages.iter().any(|package| self.library.module_of(&(package.clone() + &file)).is_some())
                || sees_all && self.library.resources("java.base", "java/").any(|path| path.ends_with(&file))
        };
        let own = |name: &String| path::join(&outline.package.replace('.', "/"), name);
        let taken =
            outline.free_names.iter().filter(|name| classes.contains_key(&(own(name) + ".class")) && is_librarys(name));
        let namesakes = classes.keys().filter(|file| self.library.module_of(file).is_some());
        let namesakes = namesakes.filter_map(|file| file.strip_suffix(".class")).filter(|class| outline.may_use(class));
        taken.map(own).chain(namesakes.map(Into::into)).map(|class| class.replace('/', ".")).collect()
    }
}

//! The names under which a program finds the data in its folder.

use crate::host::path;
use std::collections::BTreeSet;

/// Where Maven, Gradle and the IDEs keep resources.
const RESOURCE_ROOTS: [&str; 3] = ["resources/", "src/resources/", "src/main/resources/"];

pub struct DataPaths {
    /// The folders, from `src/` down, that hold every file. The program may be meant to run in them, or above them.
    within_src: String,
    /// Each is a folder, and the folder on the class path that it stands for.
    mounts: BTreeSet<(String, String)>,
}

impl DataPaths {
    pub fn new<'a>(names: impl Iterator<Item = &'a String> + Clone) -> Self {
        let common = super::archive::common_folder(names);
        let mounts = RESOURCE_ROOTS.map(|root| (root.to_owned(), String::new())).into();
        Self { within_src: if common.starts_with("src/") { common } else { String::new() }, mounts }
    }

    /// As in an IDE, a resource is found from the root of the sources that it lies among.
    pub fn add_source(&mut self, name: &str, package: &str) {
        let (folder, package) = (path::join(path::parent(name), ""), path::join(&package.replace('.', "/"), ""));
        match folder.strip_suffix(&package).filter(|root| root.is_empty() || root.ends_with('/')) {
            Some(root) => {
                let module = root.strip_suffix("java/").filter(|module| module.ends_with("src/main/"));
                self.mounts.extend(module.map(|module| (format!("{module}resources/"), String::new())));
                self.mounts.insert((root.into(), String::new()));
            }
            // The package's folders are missing, but what lies beside the source still belongs beside its class.
            None => drop(self.mounts.insert((folder, package))),
        }
    }

    /// The paths of a data file in the working directory.
    pub fn as_files<'a>(&self, name: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        [name].into_iter().chain(name.strip_prefix(&self.within_src).filter(|short| *short != name))
    }

    /// Its paths as a resource.
    pub fn on_class_path(&self, name: &str) -> Vec<String> {
        let mounted = |name: &str| {
            let within = |(folder, target): &(String, String)| Some(format!("{target}{}", name.strip_prefix(folder)?));
            self.mounts.iter().filter_map(within).collect::<Vec<_>>()
        };
        self.as_files(name).flat_map(mounted).collect()
    }
}

//! Reading the entries of a class path from a file system, with those that their manifests list.

use std::collections::{BTreeMap, BTreeSet};

use super::archive;
use super::gather::{Links, is_folder, read_file, read_tree, unreadable};
use super::{Kind, Project, ProjectError, Result};
use crate::host::{FileSystem, path};
use crate::vm::Files;

/// An entry that could not be read.
pub(crate) struct Skipped {
    /// As it was written.
    pub name: String,
    pub cause: ProjectError,
}

/// The reading of one class path.
#[derive(Default)]
pub(super) struct Reading {
    /// The real path of each entry so far, and whether it was read as a jar at an absolute path.
    seen: BTreeSet<(String, bool)>,
    skipped: Vec<Skipped>,
}

impl Reading {
    pub fn finish(self) -> Result<()> {
        self.skipped.into_iter().next().map_or(Ok(()), |first| Err(first.cause))
    }
}

/// A jar or a folder that is still to be read.
struct Wanted {
    name: String,
    /// As it was written.
    shown: String,
    /// Whether that path was spelt out, and so does not depend on the working directory.
    is_absolute: bool,
    /// Whether a jar that lies at its own path lists it. The loader follows the manifest of no other.
    is_found_by_loader: bool,
}

impl Wanted {
    /// As in `java`, an entry that the user gave stands for the file that it leads to.
    fn given(files: &mut dyn FileSystem, name: &str) -> Option<Self> {
        let is_absolute = name.starts_with('/');
        Some(Self { name: files.real_path(name).ok()?, shown: name.into(), is_absolute, is_found_by_loader: false })
    }

    /// What the `Class-Path` of a jar lists. Those are URLs, relative to the jar.
    fn listed_in(jar: &str, is_in_place: bool, class_path: Option<String>) -> Vec<Self> {
        let of_url = |url: &str| {
            let url = percent_encoding::percent_decode_str(url.strip_prefix("file:").unwrap_or(url));
            let url = url.decode_utf8_lossy();
            let name = path::resolve(path::parent(jar), &url);
            let is_absolute = is_in_place || url.starts_with('/');
            Self { shown: name.clone(), name, is_absolute, is_found_by_loader: is_in_place }
        };
        class_path.unwrap_or_default().split_whitespace().map(of_url).collect()
    }
}

impl Project {
    /// Adds a class path: folders, jars and `folder/*`, with `:` between them. As in `java`, a missing one is skipped.
    pub fn read_class_path(&mut self, files: &mut dyn FileSystem, class_path: &str) -> Result<()> {
        Reading { skipped: self.read_what_can_be_read(files, class_path), ..Reading::default() }.finish()
    }

    /// The same, but an entry that is damaged or too large is skipped too. Returns those.
    pub(crate) fn read_what_can_be_read(&mut self, files: &mut dyn FileSystem, class_path: &str) -> Vec<Skipped> {
        let mut names = Vec::new();
        for entry in class_path.split(':') {
            let Some(folder) = entry.strip_suffix('*') else {
                names.push(if entry.is_empty() { "." } else { entry }.to_owned());
                continue;
            };
            let inside: BTreeSet<String> = files.list(&path::join(folder, ".")).into_iter().flatten().collect();
            names.extend(inside.iter().filter(|name| Kind::of(name) == Kind::Jar).map(|jar| path::join(folder, jar)));
        }
        let (wanted, mut reading) = (names.iter().filter_map(|name| Wanted::given(files, name)), Reading::default());
        let wanted = wanted.collect();
        self.read_entries(files, wanted, &mut reading);
        reading.skipped
    }

    /// Adds what a jar lists, which has itself been added already.
    pub(super) fn read_dependencies(
        &mut self,
        files: &mut dyn FileSystem,
        jar: &str,
        reading: &mut Reading,
    ) -> Result<()> {
        let real = files.real_path(jar).map_err(unreadable(jar))?;
        let manifest = archive::unpack_manifest(&files.read(jar).map_err(unreadable(jar))?).unwrap_or_default();
        let listed = Wanted::listed_in(&real, false, archive::manifest_value(&manifest, "Class-Path"));
        reading.seen.insert((real, false));
        self.read_entries(files, listed, reading);
        Ok(())
    }

    /// Each jar comes before those that it lists, and those come before the next.
    fn read_entries(&mut self, files: &mut dyn FileSystem, mut pending: Vec<Wanted>, reading: &mut Reading) {
        pending.reverse();
        while let Some(wanted) = pending.pop() {
            let Ok(real) = files.real_path(&wanted.name) else { continue };
            let is_jar = !is_folder(files, &real).unwrap_or(false);
            // A jar that comes again by an absolute path is read again, since it has to lie there.
            if reading.seen.contains(&(real.clone(), true))
                || !reading.seen.insert((real, is_jar && wanted.is_absolute))
            {
                continue;
            }
            let before = self.allowance.clone();
            let read = if is_jar { self.read_jar(files, &wanted) } else { self.read_class_folder(files, &wanted) };
            match read {
                Ok(listed) => pending.extend(listed.into_iter().rev()),
                Err(cause) => {
                    self.allowance = before;
                    reading.skipped.push(Skipped { name: wanted.shown, cause });
                }
            }
        }
    }

    /// Returns what it lists.
    fn read_jar(
        &mut self,
        files: &mut dyn FileSystem,
        Wanted { name, shown, is_absolute, .. }: &Wanted,
    ) -> Result<Vec<Wanted>> {
        let bytes = read_file(files, shown, &mut self.allowance)?;
        let entries = archive::unpack(shown, &bytes, &mut self.allowance)?;
        let class_path = archive::manifest_value(&entries, "Class-Path");
        let is_in_place =
            self.add_library_jar(if *is_absolute { name } else { path::file_name(shown) }, &bytes, entries);
        Ok(Wanted::listed_in(name, is_in_place, class_path))
    }

    /// A folder lists nothing.
    fn read_class_folder(&mut self, files: &mut dyn FileSystem, wanted: &Wanted) -> Result<Vec<Wanted>> {
        let name = &wanted.shown;
        let entries = read_tree(files, name, Links::Followed, &mut self.allowance)?;
        let mut modified = |file: &str| files.metadata(&path::join(name, file), true).map_or(0, |it| it.modified);
        let dates: BTreeMap<_, _> = entries.keys().map(|file| (file.clone(), modified(file))).collect();
        let entries: Files = entries.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
        // The loader follows the manifest to such a folder by itself, and a copy would give each resource twice.
        if !wanted.is_found_by_loader {
            self.class_path.add_folder(name, &entries, dates);
        }
        self.borrow(entries);
        Ok(Vec::new())
    }
}

//! Reading the entries of a class path from a file system, with those that their manifests list.

use std::collections::{BTreeMap, BTreeSet};

use super::archive::{self, Allowance};
use super::gather::{is_folder, read_file, read_folder, unreadable};
use super::{Project, Result};
use crate::host::{FileSystem, path};
use crate::vm::Files;

/// The real paths of the entries that have been read.
type Seen = BTreeSet<String>;

/// A jar or a folder that is still to be read.
struct Wanted {
    name: String,
    /// Whether that path was spelt out, and so does not depend on the working directory.
    is_absolute: bool,
}

impl Wanted {
    /// As in `java`, an entry that the user gave stands for the file that it leads to.
    fn given(files: &mut dyn FileSystem, name: &str) -> Option<Self> {
        Some(Self { name: files.real_path(name).ok()?, is_absolute: name.starts_with('/') })
    }

    /// What this jar's `Class-Path` lists. Those are URLs, relative to the jar.
    fn listed_in(&self, entries: &archive::Entries) -> Vec<Self> {
        let of_url = |url: &str| {
            let name = percent_encoding::percent_decode_str(url.strip_prefix("file:").unwrap_or(url));
            let name = name.decode_utf8_lossy();
            let is_absolute = self.is_absolute || name.starts_with('/');
            Self { name: path::resolve(path::parent(&self.name), &name), is_absolute }
        };
        archive::manifest_value(entries, "Class-Path").unwrap_or_default().split_whitespace().map(of_url).collect()
    }
}

impl Project {
    /// Adds one entry of a class path, unless it is missing.
    pub(super) fn read_entry(&mut self, files: &mut dyn FileSystem, name: &str, seen: &mut Seen) -> Result<()> {
        let Some(wanted) = Wanted::given(files, name).filter(|it| seen.insert(it.name.clone())) else { return Ok(()) };
        let listed = self.read_library(files, name, &wanted)?;
        self.read_listed(files, listed, seen)
    }

    /// Adds what a jar lists, which has itself been added already.
    pub(super) fn read_dependencies(&mut self, files: &mut dyn FileSystem, jar: &str, seen: &mut Seen) -> Result<()> {
        let Some(wanted) = Wanted::given(files, jar) else { return Ok(()) };
        seen.insert(wanted.name.clone());
        let entries = archive::unpack(jar, &files.read(jar).map_err(unreadable(jar))?, &mut Allowance::default())?;
        self.read_listed(files, wanted.listed_in(&entries), seen)
    }

    /// Each jar comes before those that it lists, and those come before the next.
    fn read_listed(&mut self, files: &mut dyn FileSystem, mut pending: Vec<Wanted>, seen: &mut Seen) -> Result<()> {
        pending.reverse();
        while let Some(wanted) = pending.pop() {
            if files.real_path(&wanted.name).is_ok_and(|real| seen.insert(real)) {
                pending.extend(self.read_library(files, &wanted.name, &wanted)?.into_iter().rev());
            }
        }
        Ok(())
    }

    /// Returns what it lists. `name` is the entry as it was written.
    fn read_library(&mut self, files: &mut dyn FileSystem, name: &str, wanted: &Wanted) -> Result<Vec<Wanted>> {
        if is_folder(files, name)? {
            let entries = read_folder(files, name, &mut self.allowance)?;
            let mut modified = |file: &str| files.metadata(&path::join(name, file), true).map_or(0, |it| it.modified);
            let dates: BTreeMap<_, _> = entries.keys().map(|file| (file.clone(), modified(file))).collect();
            let entries: Files = entries.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
            self.class_path.add_folder(name, &entries, dates);
            self.borrow(entries);
            return Ok(Vec::new());
        }
        let bytes = read_file(files, name, &mut self.allowance)?;
        let entries = archive::unpack(name, &bytes, &mut self.allowance)?;
        let listed = wanted.listed_in(&entries);
        self.add_library_jar(if wanted.is_absolute { &wanted.name } else { path::file_name(name) }, &bytes, entries);
        Ok(listed)
    }
}

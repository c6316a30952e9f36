//! The jars and folders of a class path, each kept its own.
//!
//! A library may ask for every copy of a resource, for its jar's manifest, or for an entry's date. So the JDK's own app
//! loader is given the very jars, as read-only files, and does with them what it does under `java`:
//!
//! ```text
//! /siphon/app/          the program's own classes and resources, if it has any
//! /siphon/1/gson.jar    then each jar or folder, under its place in the order and its own name
//! /siphon/2/out/
//! ```
//!
//! A run's cost must not depend on where it happens, so these names do not. Only a jar that the class path names by an
//! absolute path appears at that path, as it does under `java`.
//!
//! javac and the users of the API see one tree of [`Files`], in which the first entry that has a path *lends* its file.
//! A [`Program`](super::Program) is nothing but such a tree, so the entries travel in it too, under [`STORE`].

use super::{Blob, Files};
use crate::host::path;
use crate::library::{APP_FOLDER, Library, ROOT};
use std::collections::{BTreeMap, BTreeSet};

/// Below this, each entry's files have the path that they will have below `/siphon/`.
pub(crate) const STORE: &str = "META-INF/siphon/";
/// Below this part of the store, they have the path that they will have below `/`.
const ABSOLUTE: &str = "0";
const LISTING: &str = "META-INF/siphon/listing";
/// In a name, these would be taken for the end of the entry, or of the jar's part of a URL.
const RESERVED: [char; 2] = [':', '!'];

/// The entries in order, the checksum of each file that they lend, and the dates of the files in folders.
type Listing = (Vec<String>, BTreeMap<String, u32>, BTreeMap<String, i64>);

#[derive(Clone, Debug, Default)]
pub struct ClassPath {
    /// By their paths in the store, such as `1/gson.jar`.
    entries: Vec<String>,
    stored: Files,
    dates: BTreeMap<String, i64>,
    /// The paths in the tree that are not the program's own.
    pub lent: BTreeSet<String>,
}

impl ClassPath {
    /// A jar that was found in a folder or given by name is often on the class path as well. It counts once.
    /// `name` is a file name, or an absolute path. Returns whether the jar will lie at that path.
    pub fn add_jar(&mut self, name: &str, bytes: &[u8]) -> bool {
        let is_same = |entry: &String| {
            path::file_name(entry) == path::file_name(name) && self.stored.get(entry).is_some_and(|jar| **jar == *bytes)
        };
        let absolute = (name.starts_with('/') && !name.contains(RESERVED)).then(|| format!("{ABSOLUTE}{name}"));
        let is_in_place = absolute.is_some();
        let entry = match (self.entries.iter().position(is_same), absolute) {
            (None, None) => self.add_entry(name),
            (None, Some(absolute)) => self.entries.push_mut(absolute).clone(),
            // The loader will find it there too, if a manifest leads it there, and would take a copy for a second jar.
            (Some(earlier), Some(absolute)) if !self.entries[earlier].starts_with(ABSOLUTE) => {
                self.stored.remove(&std::mem::replace(&mut self.entries[earlier], absolute.clone()));
                absolute
            }
            (Some(_), _) => return is_in_place,
        };
        self.stored.insert(entry, bytes.into());
        is_in_place
    }

    /// `dates` has the time at which each file was modified.
    pub fn add_folder(&mut self, name: &str, files: &Files, dates: BTreeMap<String, i64>) {
        let entry = self.add_entry(name);
        self.stored.extend(files.iter().map(|(path, bytes)| (format!("{entry}/{path}"), bytes.clone())));
        self.dates.extend(dates.into_iter().map(|(path, time)| (format!("{entry}/{path}"), time)));
    }

    fn add_entry(&mut self, name: &str) -> String {
        let place = self.entries.len() + 1;
        let entry = match path::file_name(name) {
            "" | "." | ".." => place.to_string(),
            name => format!("{place}/{}", name.replace(RESERVED, "_")),
        };
        self.entries.push(entry.clone());
        entry
    }

    /// Puts the entries into a program's tree. `own` are files that have taken the place of any that were lent.
    pub fn store_in(&self, files: &mut Files, own: &Files) {
        files.retain(|path, _| !path.starts_with(STORE));
        if self.entries.is_empty() {
            return;
        }
        let lent = files.iter().filter(|(path, _)| self.lent.contains(*path) && !own.contains_key(*path));
        let lent = lent.map(|(path, bytes)| (path.clone(), crc32fast::hash(bytes))).collect();
        let listing: Listing = (self.entries.clone(), lent, self.dates.clone());
        files.insert(LISTING.into(), postcard::to_stdvec(&listing).expect("it is plain data").into());
        files.extend(self.stored.iter().map(|(path, bytes)| (format!("{STORE}{path}"), bytes.clone())));
    }
}

/// Where a program finds a file of the store.
fn place_of(stored: &str, root: &str) -> String {
    stored.strip_prefix(ABSOLUTE).map_or_else(|| format!("{root}/{stored}"), str::to_owned)
}

/// A program's tree, taken apart again.
pub(crate) struct Parts<'a> {
    /// The files that no entry lent.
    pub own: Vec<(&'a str, &'a Blob)>,
    /// The files of the entries, and the entries in order, by their paths in the store.
    stored: Vec<(&'a str, &'a Blob)>,
    entries: Vec<String>,
    dates: BTreeMap<String, i64>,
}

impl<'a> Parts<'a> {
    pub fn of(files: &'a Files) -> Self {
        let listing = files.get(LISTING).and_then(|bytes| postcard::from_bytes::<Listing>(bytes).ok());
        let (entries, lent, dates) = listing.unwrap_or_default();
        // A file that a user of the API has changed since is the program's own.
        let is_lent = |path, bytes: &Blob| lent.get(path).is_some_and(|&checksum| checksum == crc32fast::hash(bytes));
        let mut parts = Self { own: Vec::new(), stored: Vec::new(), entries, dates };
        for (path, bytes) in files {
            match path.strip_prefix(STORE) {
                Some(stored) if path != LISTING => parts.stored.push((stored, bytes)),
                None if !is_lent(path, bytes) => parts.own.push((path, bytes)),
                _ => {}
            }
        }
        parts
    }

    /// The files of the entries that do not lie at a path of their own.
    pub fn copies(&self) -> impl Iterator<Item = (&'a str, &'a Blob)> {
        self.stored.iter().copied().filter(|(path, _)| !path.starts_with(ABSOLUTE))
    }

    /// The entries, if those copies are below `root`.
    pub fn entries_below(&self, root: &str) -> impl Iterator<Item = String> {
        self.entries.iter().map(move |entry| place_of(entry, root))
    }
}

/// Mounts a program's tree. Returns its class path, or `None` if that is just the folder that the VM booted with.
pub fn mount(library: &mut Library, files: &Files) -> Option<Vec<String>> {
    let parts = Parts::of(files);
    for &(path, bytes) in &parts.own {
        library.mount(format!("{APP_FOLDER}/{path}"), bytes.clone());
    }
    for &(path, bytes) in &parts.stored {
        library.mount(place_of(path, ROOT), bytes.clone());
    }
    for (path, &time) in &parts.dates {
        library.set_modified(place_of(path, ROOT), time);
    }
    let own = (!parts.own.is_empty()).then(|| APP_FOLDER.to_owned());
    (!parts.entries.is_empty()).then(|| own.into_iter().chain(parts.entries_below(ROOT)).collect())
}

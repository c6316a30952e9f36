//! The class library, as packs that arrive when they are first needed.
//!
//! `java/tools/BuildPacks.java` cuts the pinned JDK into packs: `boot` has what every program loads, `everyday` what
//! most do, `compiler` what javac loads besides, and the rest is grouped by package. A pack is a header line, a table and
//! files, end to end. The `index` pack says which has each file, so a class that does not exist is refused without
//! fetching anything.
//!
//! What is under way when a pack is first needed starts again, and may allocate twice. So that a run does not depend on
//! what had been fetched before it, each VM has to *open* a pack even if it is at hand, at the price of the same restart.
//!
//! The library also holds the VM's own read-only files, under `/siphon/`: the JDK's data files and the program's
//! class path. Java code reads them as it reads any file, which keeps `getResource` and its kin working unchanged.

mod index;

use crate::classfile::Blob;
use index::Table;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// The pack that must arrive before any other.
pub const INDEX_PACK: &str = "index";
/// The pack that a VM boots from, which is open from the start.
pub const BOOT_PACK: &str = "boot";
/// The value of `java.home`.
pub const JAVA_HOME: &str = "/siphon/jdk";
/// The folder on the class path that holds the program's own classes and resources.
pub const APP_FOLDER: &str = "/siphon/app";
/// The folder of all the VM's own files.
pub const ROOT: &str = "/siphon";
/// How every pack starts. The build's identity follows, so that packs of different builds are never mixed.
const HEADER: &[u8] = b"siphon-pack 2 ";

/// What was asked for lies in a pack that is not open, or has not arrived.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NeedPack(pub String);

/// Bytes that were offered as a pack and are not the right ones.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the class library's pack `{0}` is damaged, or belongs to another build of Siphon")]
pub struct BadPack(pub String);

/// The packs that have arrived. They are a cache outside any VM's state, and so every VM can share them.
#[derive(Default)]
struct Shelf {
    index: OnceLock<Arc<Table>>,
    packs: Mutex<BTreeMap<String, Arc<Table>>>,
}

/// One VM's view of the class library and of its read-only files.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Library {
    #[serde(skip)]
    shelf: Arc<Shelf>,
    opened: BTreeSet<String>,
    /// Files besides the JDK's, by absolute path.
    mounted: Arc<BTreeMap<String, Blob>>,
    /// When those of them that have a date were modified, in milliseconds since 1970.
    dates: Arc<BTreeMap<String, i64>>,
}

impl Library {
    /// Takes delivery of a pack.
    pub fn add_pack(&self, name: &str, bytes: Arc<[u8]>) -> Result<(), BadPack> {
        let pack = Blob::pack(name, bytes);
        let mut packs = self.packs();
        let expected = header(packs.get(INDEX_PACK).map_or(&pack, |index| &index.pack));
        if !pack.starts_with(HEADER) || header(&pack) != expected {
            return Err(BadPack(name.to_owned()));
        }
        let table = packs.entry(name.to_owned()).or_insert_with(|| Table::new(pack).into());
        if name == INDEX_PACK {
            self.shelf.index.get_or_init(|| table.clone());
        }
        Ok(())
    }

    /// The whole of a pack, header included.
    pub fn pack(&self, name: &str) -> Result<Blob, NeedPack> {
        self.table(name).map(|table| table.pack.clone())
    }

    /// The files of a pack that has arrived, whether or not the index lists them.
    pub fn files_of(&self, pack: &str) -> Result<Vec<(String, Blob)>, NeedPack> {
        Ok(self.table(pack)?.files().map(|(path, bytes)| (path.to_owned(), bytes)).collect())
    }

    fn table(&self, name: &str) -> Result<Arc<Table>, NeedPack> {
        self.packs().get(name).cloned().ok_or_else(|| NeedPack(name.to_owned()))
    }

    /// Lets this VM read from a pack, once that has arrived.
    pub fn open(&mut self, name: String) {
        self.opened.insert(name);
    }

    /// A pack that is open, and has not arrived.
    pub fn awaited(&self) -> Option<String> {
        self.opened.iter().find(|name| !self.packs().contains_key(*name)).cloned()
    }

    /// What tells this build of the packs from others. It is empty until the index has arrived.
    pub fn identity(&self) -> String {
        let index = self.pack(INDEX_PACK);
        index.map(|index| String::from_utf8_lossy(&header(&index)[HEADER.len()..]).into()).unwrap_or_default()
    }

    /// The names of the packs that have arrived.
    pub fn pack_names(&self) -> Vec<String> {
        self.packs().keys().cloned().collect()
    }

    /// Makes a restored library use the packs that `other` has, and will have.
    pub fn share_packs_of(&mut self, other: &Library) {
        self.shelf = other.shelf.clone();
    }

    /// The class file of a class of the boot loader, by internal name.
    pub fn class(&self, name: &str) -> Result<Option<Blob>, NeedPack> {
        self.resource(&format!("{name}.class"))
    }

    /// A class file or resource of the JDK, such as `java/lang/Object.class`.
    pub fn resource(&self, path: &str) -> Result<Option<Blob>, NeedPack> {
        let Some(entry) = self.index()?.entry(path).filter(|entry| !entry.pack.is_empty()) else { return Ok(None) };
        if entry.pack != BOOT_PACK && !self.opened.contains(entry.pack) {
            return Err(NeedPack(entry.pack.to_owned()));
        }
        Ok(self.table(entry.pack)?.file(path))
    }

    /// The module that a resource belongs to, without fetching it. Siphon's own classes have the empty name.
    pub fn module_of(&self, path: &str) -> Option<&str> {
        self.index().ok()?.entry(path).filter(|entry| !entry.pack.is_empty()).map(|entry| entry.module)
    }

    /// The paths of a module's resources that start with `prefix`.
    pub fn resources<'a>(&'a self, module: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        self.entries(prefix).filter(move |entry| entry.module == module).map(|entry| entry.path)
    }

    /// The JDK module that would hold a class (by internal name), if that module is outside the subset.
    pub fn missing_module(&self, class: &str) -> Option<&str> {
        let package = &class[..=class.rfind('/')?];
        self.index().ok()?.entry(package).map(|entry| entry.module)
    }

    /// Adds a read-only file. Outside `/siphon/`, it hides the host's file of that path.
    pub fn mount(&mut self, path: String, bytes: Blob) {
        Arc::make_mut(&mut self.mounted).insert(path, bytes);
    }

    /// Gives a mounted file the time of its last change, in milliseconds since 1970.
    pub fn set_modified(&mut self, path: String, time: i64) {
        Arc::make_mut(&mut self.dates).insert(path, time);
    }

    /// When a file was last changed, or 0.
    pub fn modified(&self, path: &str) -> i64 {
        self.dates.get(path).copied().unwrap_or_default()
    }

    /// Removes the files that were mounted.
    pub fn unmount_all(&mut self) {
        (self.mounted, self.dates) = Default::default();
    }

    /// Whether an absolute, normalised path is the library's business rather than the host's.
    pub fn owns(&self, path: &str) -> bool {
        is_under_root(path) || self.mounted.contains_key(path)
    }

    pub fn file(&self, path: &str) -> Result<Option<Blob>, NeedPack> {
        match self.mounted.get(path) {
            Some(bytes) => Ok(Some(bytes.clone())),
            None => self.resource(path),
        }
    }

    pub fn is_directory(&self, path: &str) -> bool {
        path == APP_FOLDER || self.files_under(&format!("{path}/")).next().is_some()
    }

    /// The names in a folder, in order.
    pub fn list(&self, path: &str) -> Vec<String> {
        let prefix = format!("{path}/");
        let names = self.files_under(&prefix).filter_map(|file| file[prefix.len()..].split('/').next());
        names.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
    }

    /// The absolute paths of the files at any depth whose paths start with `prefix`.
    pub fn files_under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let mounted = self.mounted.range(prefix.to_owned()..).map(|(path, _)| path.as_str());
        mounted.take_while(move |path| path.starts_with(prefix)).chain(self.entries(prefix).map(|entry| entry.path))
    }

    fn entries<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = index::Entry<'a>> {
        self.index().into_iter().flat_map(move |index| index.under(prefix)).filter(|entry| !entry.pack.is_empty())
    }

    fn index(&self) -> Result<&Table, NeedPack> {
        self.shelf.index.get().map(Arc::as_ref).ok_or_else(|| NeedPack(INDEX_PACK.to_owned()))
    }

    fn packs(&self) -> MutexGuard<'_, BTreeMap<String, Arc<Table>>> {
        self.shelf.packs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether an absolute, normalised path is one that no host has.
pub fn is_under_root(path: &str) -> bool {
    path.strip_prefix(ROOT).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn header(pack: &[u8]) -> &[u8] {
    pack.split(|&byte| byte == b'\n').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn library() -> Library {
        let index = "siphon-pack 2 x\n\
            /siphon/jdk/lib/tzdb.dat\t\ttime\n\
            a/B$C.class\tjava.base\tboot\n\
            a/B.class\tjava.base\tboot\n\
            java/awt/\tjava.desktop\t\n\n";
        let library = Library::default();
        library.add_pack(INDEX_PACK, index.as_bytes().into()).unwrap();
        library
    }

    #[test]
    fn a_class_waits_for_its_pack_and_a_missing_one_does_not() {
        let library = library();
        assert_eq!(library.class("a/B"), Err(NeedPack("boot".into())));
        assert_eq!(library.class("a/A"), Ok(None));
        library.add_pack("boot", b"siphon-pack 2 x\na/B$C.class\t2\t1\na/B.class\t0\t2\n\nBBC"[..].into()).unwrap();
        assert_eq!(*library.class("a/B").unwrap().unwrap(), *b"BB");
        assert_eq!(*library.class("a/B$C").unwrap().unwrap(), *b"C");
    }

    #[test]
    fn each_vm_opens_a_pack_for_itself() {
        let (mut first, path) = (library(), "/siphon/jdk/lib/tzdb.dat");
        let second = first.clone();
        first.open("time".into());
        assert_eq!(first.awaited().unwrap(), "time");
        first.add_pack("time", b"siphon-pack 2 x\n/siphon/jdk/lib/tzdb.dat\t0\t2\n\nTZ"[..].into()).unwrap();
        assert_eq!((first.awaited(), &*first.file(path).unwrap().unwrap()), (None, &b"TZ"[..]));
        assert_eq!(second.file(path), Err(NeedPack("time".into())));
    }

    #[test]
    fn a_pack_of_another_build_is_refused() {
        assert_eq!(library().add_pack("boot", b"siphon-pack 2 y\nBBC"[..].into()), Err(BadPack("boot".into())));
        assert_eq!(library().add_pack("boot", b"<!doctype html>"[..].into()), Err(BadPack("boot".into())));
    }

    #[test]
    fn packages_outside_the_subset_name_their_module() {
        assert_eq!(library().missing_module("java/awt/Color"), Some("java.desktop"));
        assert_eq!(library().missing_module("a/Z"), None);
    }

    #[test]
    fn mounted_files_and_the_jdk_share_one_tree() {
        let mut library = library();
        library.mount("/siphon/app/p/Main.class".into(), vec![1].into());
        assert_eq!(library.list("/siphon"), ["app", "jdk"]);
        assert!(library.is_directory("/siphon/app/p") && !library.is_directory("/siphon/app/p/Main.class"));
        assert!(!library.owns("/siphonic"));
    }
}

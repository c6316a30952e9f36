//! From files as people save and send them to a program.
//!
//! Students hand in `Main (1).java`, zips with a wrapper folder, and packages in the wrong place. A [`Project`] goes by
//! what is in a file rather than by where it lies, so each of those gives what a tidy project would. Where a guess
//! would be needed, as with an unknown encoding or two `main` methods, the error says what to choose.

pub(crate) mod archive;
pub(super) mod classes;
mod editable;
pub(crate) mod gather;
pub(crate) mod libraries;
pub(super) mod outline;
mod resources;
mod source;
mod well_formed;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use encoding_rs::Encoding;

use super::class_path::ClassPath;
use super::{Blob, Files, Program, Source};
use crate::host::path;
use archive::Allowance;
pub use editable::{Contents, Editable};
use outline::Outline;
use resources::DataPaths;

/// Input that cannot be used. The text names the file, the cause and, where there is one, the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ProjectError(pub String);

type Result<T> = std::result::Result<T, ProjectError>;

fn refuse<T>(file: &str, cause: impl std::fmt::Display) -> Result<T> {
    Err(ProjectError(format!("{file}: {cause}")))
}

/// Sources, classes and data, sorted out and ready for javac.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub sources: Vec<Source>,
    /// Classes and resources by their path on the class path. Where several entries have one, this is the first's.
    pub files: Files,
    /// What is neither source nor class, by its path in the project: a sandbox's working directory starts with these.
    pub data: Files,
    encoding: Option<&'static Encoding>,
    allowance: Allowance,
    class_path: ClassPath,
    /// The `Main-Class` of the first jar that has one.
    manifest_main: Option<String>,
    /// The paths in `files` of the classes that are the program's own, unlike those of libraries.
    own_classes: BTreeSet<String>,
    /// The file names of sources that were not given, but found beside one that was.
    neighbours: BTreeSet<String>,
    /// Groups of file names. Of several `main` methods, only those in the first group that has any count.
    preferred: Vec<BTreeSet<String>>,
    /// Where in `sources` each top-level class is declared.
    declared: BTreeMap<String, usize>,
}

/// What a file's name says that it is.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Source,
    Class,
    Jar,
    Zip,
    Data,
}

impl Kind {
    fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        match name.rsplit_once('.').unwrap_or_default() {
            (_, "java") => Self::Source,
            // Notepad and some browsers add `.txt`, and a second download adds ` (1)` before that.
            (rest, "txt") if rest.trim_end_matches(|c| "0123456789() -".contains(c)).ends_with(".java") => Self::Source,
            (_, "class") => Self::Class,
            (_, "jar") => Self::Jar,
            (_, "zip") => Self::Zip,
            _ => Self::Data,
        }
    }
}

/// Whether a name belongs to an operating system, an editor or a tool rather than to the project.
pub(crate) fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || matches!(name, "__MACOSX" | "Thumbs.db" | "desktop.ini" | "node_modules")
}

impl Project {
    /// The most files that a project may have, archives unpacked.
    pub const MAX_FILES: usize = 50_000;
    /// The most bytes that a project may have, archives unpacked.
    pub const MAX_BYTES: u64 = 128 << 20;

    /// An empty project. Sources without a byte order mark are read in `encoding`, or else as UTF-8.
    pub fn new(encoding: Option<&str>) -> Result<Self> {
        Ok(Self { encoding: encoding.map(source::encoding).transpose()?, ..Self::default() })
    }

    /// A project of named `.java`, `.class`, `.jar`, `.zip` and data files.
    pub fn from_files(files: impl IntoIterator<Item = (String, Vec<u8>)>, encoding: Option<&str>) -> Result<Self> {
        let mut project = Self::new(encoding)?;
        for (name, bytes) in files {
            project.allowance.spend(&name, bytes.len() as u64)?;
            project.add(&name, bytes)?;
        }
        Ok(project)
    }

    /// A project of what a folder holds.
    #[doc(hidden)]
    pub fn from_tree(entries: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Self> {
        let mut project = Self::default();
        project.add_tree("", entries.into_iter().collect())?;
        Ok(project)
    }

    /// Lets a `main` method in these sources win over the others, except those that were preferred earlier.
    pub(crate) fn prefer_main_in<'a>(&mut self, file_names: impl Iterator<Item = &'a String>) {
        self.preferred.push(file_names.cloned().collect());
    }

    /// Maven and Gradle fetch JUnit for a project's tests. Without it they cannot compile, and the program needs none of them.
    pub(super) fn leave_out_tests_that_lack_junit(&mut self) {
        let is_test = |source: &Source| format!("/{}", source.name).contains("/src/test/");
        let needs_junit = |source: &Source| is_test(source) && source.text.contains("org.junit");
        let has_junit = self.files.keys().any(|path| path.starts_with("org/junit/"));
        if !has_junit && self.sources.iter().any(needs_junit) && !self.sources.iter().all(is_test) {
            self.sources.retain(|source| !is_test(source));
        }
    }

    pub(crate) fn is_source_name(name: &str) -> bool {
        Kind::of(name) == Kind::Source
    }

    /// Whether a file of this name is code, rather than data.
    pub(crate) fn is_input_name(name: &str) -> bool {
        Kind::of(name) != Kind::Data
    }

    /// Adds a file that was given by name.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> Result<()> {
        match Kind::of(name) {
            Kind::Data => self.add_data(name, bytes.into()),
            _ if bytes.is_empty() => return refuse(name, "the file is empty; save it, or download it again"),
            Kind::Source => drop(self.add_source(name, &bytes, true)?),
            Kind::Class => self.add_class(name, bytes.into())?,
            Kind::Jar => self.add_jar(name, &bytes, true)?,
            Kind::Zip => {
                let entries = archive::unpack(name, &bytes, &mut self.allowance)?;
                self.add_archived_tree(name, entries)?;
            }
        }
        Ok(())
    }

    fn add_archived_tree(&mut self, archive: &str, mut entries: archive::Entries) -> Result<()> {
        let wrapper = archive::unwrap_project(&mut entries);
        self.add_tree(path::join(archive, &wrapper).trim_end_matches('/'), entries.into_iter().collect())
    }

    /// Adds what a folder holds. `origin` is what messages call it.
    fn add_tree(&mut self, origin: &str, mut entries: Vec<(String, Vec<u8>)>) -> Result<()> {
        let has = |kind| entries.iter().any(|(name, _)| Kind::of(name) == kind);
        let (has_source, has_class) = (has(Kind::Source), has(Kind::Class));
        if !has_source && !has_class && !has(Kind::Jar) {
            let cure = if has(Kind::Zip) { "; unpack the zip inside it" } else { "" };
            let origin = if origin.is_empty() { "the project" } else { origin };
            return refuse(origin, format!("there is no .java, .class or .jar file in it{cure}"));
        }
        if !has_source && !has_class {
            // The first manifest names the main class, and `app.jar` is a better guess than `lib/any.jar`.
            entries.sort_by_key(|(name, _)| name.matches('/').count());
        }
        let (mut paths, mut data) = (DataPaths::new(entries.iter().map(|(name, _)| name)), Vec::new());
        for (name, bytes) in entries {
            let shown = path::join(origin, &name);
            let shown = shown.trim_start_matches("./");
            match Kind::of(&name) {
                Kind::Source => paths.add_source(&name, &self.add_source(shown, &bytes, false)?.package),
                // Beside sources, a class that cannot be read is a leftover of some other build.
                Kind::Class if has_source => drop(self.add_class(shown, bytes.into())),
                Kind::Class => self.add_class(shown, bytes.into())?,
                Kind::Jar => self.add_jar(shown, &bytes, !has_source && !has_class)?,
                Kind::Zip | Kind::Data => data.push((name, Blob::from(bytes))),
            }
        }
        for (name, bytes) in &data {
            for resource in paths.on_class_path(name) {
                self.add_own(resource, bytes.clone());
            }
            for file in paths.as_files(name) {
                self.add_data(file, bytes.clone());
            }
        }
        Ok(())
    }

    /// The program's own files come before those of any jar.
    fn add_own(&mut self, path: String, bytes: Blob) {
        if self.class_path.lent.remove(&path) || !self.files.contains_key(&path) {
            self.files.insert(path, bytes);
        }
    }

    /// Adds to `files` what no earlier entry of the class path has.
    fn borrow(&mut self, files: Files) {
        for (path, bytes) in files {
            if let Entry::Vacant(place) = self.files.entry(path) {
                self.class_path.lent.insert(place.key().clone());
                place.insert(bytes);
            }
        }
    }

    fn add_data(&mut self, name: &str, bytes: Blob) {
        let name = &path::resolve("/", name)[1..];
        self.add_own(name.into(), bytes.clone());
        self.data.entry(name.into()).or_insert(bytes);
    }

    fn add_source(&mut self, name: &str, bytes: &[u8], given_by_name: bool) -> Result<Outline> {
        let source = Source { name: name.into(), text: source::decode(name, bytes, self.encoding)? };
        if given_by_name && source.text.trim().is_empty() {
            return refuse(name, "the file is empty; save it, or download it again");
        }
        let outline = Outline::of(&source.text);
        // Everything runs on the class path, where a module declaration has no part.
        if source.file_name() == "module-info.java" {
            return Ok(outline);
        }
        for class in outline.classes().collect::<Vec<_>>() {
            match self.declared.get(&class).and_then(|&index| self.sources.get(index)) {
                Some(first) if first.text == source.text => return Ok(outline),
                Some(first) => {
                    return refuse(name, format!("{} declares {class} too; keep only one of the two", first.name));
                }
                None => self.declared.insert(class, self.sources.len()),
            };
        }
        self.sources.push(source);
        Ok(outline)
    }

    /// A loose class goes where its own name says, whichever folder it was in.
    fn add_class(&mut self, name: &str, bytes: Blob) -> Result<()> {
        let path = format!("{}.class", classes::name_of(name, &bytes)?);
        self.add_own(path.clone(), bytes);
        self.own_classes.insert(path);
        Ok(())
    }

    fn add_jar(&mut self, name: &str, bytes: &[u8], is_own: bool) -> Result<()> {
        let entries = archive::unpack(name, bytes, &mut self.allowance)?;
        let has = |kind| entries.keys().any(|name| Kind::of(name) == kind);
        // A jar with no code at all is one of resources.
        if is_own && !has(Kind::Class) && (has(Kind::Source) || has(Kind::Jar)) {
            return self.add_archived_tree(name, entries);
        }
        if is_own && self.manifest_main.is_none() {
            self.manifest_main = archive::manifest_value(&entries, "Main-Class");
        }
        let is_class = |path: &str| {
            Kind::of(path) == Kind::Class && !["META-INF/", "__MACOSX/"].iter().any(|it| path.starts_with(it))
        };
        for (path, class) in entries.iter().filter(|(path, _)| is_own && is_class(path)) {
            let (shown, class) = (path::join(name, path), Blob::from(&class[..]));
            if format!("{}.class", classes::name_of(&shown, &class)?) == *path {
                self.own_classes.insert(path.clone());
            } else {
                // The jar was made from the wrong folder, and a loader would not find the class in it.
                self.add_class(&shown, class)?;
            }
        }
        self.add_library_jar(path::file_name(name), bytes, entries);
        Ok(())
    }

    /// `name` is what the program will know the jar by, and `entries` are what it holds. Returns whether the jar
    /// lies at its own path.
    fn add_library_jar(&mut self, name: &str, bytes: &[u8], entries: archive::Entries) -> bool {
        let is_in_place = match well_formed::is_well_formed(bytes) {
            true => self.class_path.add_jar(name, bytes),
            false => self.class_path.add_jar(path::file_name(name), &archive::pack(&entries)),
        };
        self.borrow(archive::for_this_release(entries));
        is_in_place
    }

    /// The program made of this project and the classes that javac made of its sources. It starts at `main`, or else at
    /// the manifest's `Main-Class`, or else at the one class that has a `main` method.
    pub fn program(&self, compiled: Files, main: Option<&str>) -> Result<Program> {
        let files = self.files_with(&compiled);
        let mut candidates = if compiled.is_empty() {
            classes::with_main(self.own_classes.iter().map(|path| &self.files[path]))
        } else {
            let mut candidates = classes::with_main(compiled.values());
            candidates.retain(|class| !self.neighbours.contains(&class.source_file));
            candidates
        };
        let main_class = match main.or(self.manifest_main.as_deref()) {
            Some(name) => classes::find(name, &files, &candidates)?,
            None => {
                let has_main = |group: &&BTreeSet<String>| candidates.iter().any(|it| group.contains(&it.source_file));
                if let Some(group) = self.preferred.iter().find(has_main) {
                    candidates.retain(|class| group.contains(&class.source_file));
                }
                classes::choose(candidates, &self.description())?
            }
        };
        Ok(Program { main_class, files, arguments: Vec::new() })
    }

    /// The files of that program.
    pub(super) fn files_with(&self, compiled: &Files) -> Files {
        let mut files = self.files.clone();
        files.extend(compiled.clone());
        self.class_path.store_in(&mut files, compiled);
        files
    }

    /// What a message about the whole project calls it.
    fn description(&self) -> String {
        let sources = self.sources.iter().map(|source| &source.name);
        let names: Vec<&String> =
            if self.sources.is_empty() { self.own_classes.iter().collect() } else { sources.collect() };
        match names[..] {
            [] => "the project".into(),
            [only] => only.clone(),
            [first, _, ..] => format!("{first} and {} more", names.len() - 1),
        }
    }
}

//! Reading a project from a file system.

use std::collections::BTreeSet;

use super::archive::{Allowance, Entries};
use super::libraries::Reading;
use super::outline::Outline;
use super::{Kind, Project, ProjectError, Result, classes, is_clutter, refuse};
use crate::host::{FileError, FileKind, FileSystem, path, raw_names};
use crate::vm::{Blob, Source};

pub(super) fn unreadable(name: &str) -> impl Fn(FileError) -> ProjectError {
    move |error| ProjectError(format!("{name}: {error}"))
}

pub(super) fn is_folder(files: &mut dyn FileSystem, name: &str) -> Result<bool> {
    Ok(files.metadata(name, true).map_err(unreadable(name))?.kind == FileKind::Directory)
}

pub fn read_file(files: &mut dyn FileSystem, name: &str, allowance: &mut Allowance) -> Result<Vec<u8>> {
    let metadata = files.metadata(name, true).map_err(unreadable(name))?;
    if metadata.kind != FileKind::File {
        return refuse(name, "this is not an ordinary file");
    }
    allowance.spend(name, metadata.size)?;
    files.read(name).map_err(unreadable(name))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    LeftOut,
    Followed,
}

/// The files at any depth in a folder. Links are left out: in a submission, one could point at the hidden checks.
pub fn read_folder(files: &mut dyn FileSystem, folder: &str, allowance: &mut Allowance) -> Result<Entries> {
    read_tree(files, folder, Links::LeftOut, allowance)
}

/// The same, and the names of the links and devices that were left out.
pub fn read_folder_and_links(
    files: &mut dyn FileSystem,
    folder: &str,
    allowance: &mut Allowance,
) -> Result<(Entries, BTreeSet<String>)> {
    walk(files, folder, Links::LeftOut, allowance)
}

pub fn read_tree(files: &mut dyn FileSystem, folder: &str, links: Links, allowance: &mut Allowance) -> Result<Entries> {
    Ok(walk(files, folder, links, allowance)?.0)
}

fn walk(
    files: &mut dyn FileSystem,
    folder: &str,
    links: Links,
    allowance: &mut Allowance,
) -> Result<(Entries, BTreeSet<String>)> {
    let mut left_out = BTreeSet::new();
    let (mut found, mut pending, mut linked) = (Vec::new(), vec![String::new()], BTreeSet::new());
    while let Some(inner) = pending.pop() {
        let outer = path::join(folder, &inner);
        for name in files.list_exactly(&outer).map_err(unreadable(&outer))?.into_iter().filter(|name| !is_clutter(name))
        {
            let full = path::join(&outer, &name);
            let mut metadata = files.metadata(&full, false).map_err(unreadable(&full))?;
            if (metadata.kind, links) == (FileKind::Link, Links::Followed)
                && let Ok(target) = files.metadata(&full, true)
                // A link may lead round in a circle, so a folder is entered through only one.
                && (target.kind != FileKind::Directory || files.real_path(&full).is_ok_and(|real| linked.insert(real)))
            {
                metadata = target;
            }
            allowance.spend(folder, metadata.size)?;
            match metadata.kind {
                FileKind::Directory => pending.push(path::join(&inner, &name)),
                FileKind::File => found.push((raw_names::legible(&path::join(&inner, &name)), full)),
                FileKind::Link | FileKind::Other => {
                    left_out.insert(raw_names::legible(&path::join(&inner, &name)));
                }
            }
        }
    }
    let read = |(name, full): (String, String)| Ok((name, files.read(&full).map_err(unreadable(&full))?));
    Ok((found.into_iter().map(read).collect::<Result<_>>()?, left_out))
}

impl Project {
    /// Adds `.java`, `.class`, `.jar` and `.zip` files and folders. Like `java`, it also takes what a named file needs
    /// from around it: sources that it mentions, resources, classes that it refers to, and the jars that its manifest lists.
    pub fn read(&mut self, files: &mut dyn FileSystem, inputs: &[String]) -> Result<()> {
        let mut reading = Reading::default();
        for input in inputs {
            self.read_alone(files, input)?;
            if Kind::of(input) == Kind::Jar && !is_folder(files, input)? {
                self.read_dependencies(files, input, &mut reading)?;
            }
        }
        reading.finish()?;
        for input in inputs {
            match Kind::of(input) {
                _ if is_folder(files, input)? => {}
                Kind::Source => {
                    self.read_neighbouring_sources(files, input)?;
                    self.read_neighbouring_resources(files);
                }
                Kind::Class => self.read_neighbouring_classes(files, input)?,
                Kind::Jar | Kind::Zip | Kind::Data => {}
            }
        }
        Ok(())
    }

    /// Adds one file or folder, and nothing from around it.
    pub fn read_alone(&mut self, files: &mut dyn FileSystem, input: &str) -> Result<()> {
        if Kind::of(input) == Kind::Data && files.metadata(input, true).is_err() {
            let mut meant = ["java", "class"].iter().map(|suffix| format!("{input}.{suffix}"));
            if let Some(meant) = meant.find(|name| files.metadata(name, true).is_ok()) {
                return refuse(input, format!("{}; did you mean {meant}?", FileError::NotFound));
            }
        }
        if is_folder(files, input)? {
            let entries = read_folder(files, input, &mut self.allowance)?;
            self.add_tree(input, entries.into_iter().collect())
        } else if Kind::of(input) == Kind::Data {
            refuse(input, "this is not a .java, .class, .jar or .zip file; a program's own arguments go after --")
        } else {
            let bytes = read_file(files, input, &mut self.allowance)?;
            self.add(input, bytes)
        }
    }

    fn read_neighbouring_sources(&mut self, files: &mut dyn FileSystem, input: &str) -> Result<()> {
        let Some(source) = self.sources.iter().find(|source| source.name == input) else { return Ok(()) };
        let mut pending = vec![(input.to_owned(), Outline::of(&source.text))];
        while let Some((name, outline)) = pending.pop() {
            let (folder, own_package) = (path::parent(&name), outline.package.replace('.', "/"));
            let root = root_of(files, folder, &own_package);
            // Each is a class that the source may mean, and the file that would hold it.
            let mut wanted = Vec::new();
            for class in &outline.free_names {
                wanted.push((path::join(&own_package, class), path::join(folder, class)));
            }
            for import in &outline.imports {
                let mut classes: Vec<String> = (1..=import.len()).map(|length| import[..length].join("/")).collect();
                if let Some(package) = import.join("/").strip_suffix("/*") {
                    classes.extend(outline.free_names.iter().map(|class| path::join(package, class)));
                }
                wanted.extend(classes.into_iter().map(|class| (class.clone(), path::join(&root, &class))));
            }
            let mut listings = std::collections::BTreeMap::new();
            for (class, stem) in wanted {
                let (file, folder) = (format!("{stem}.java"), path::join(path::parent(&stem), "."));
                // Looked up in a listing, because a variable `shapes` would open Shapes.java on macOS.
                let listing =
                    listings.entry(folder).or_insert_with_key(|folder| files.list(folder).unwrap_or_default());
                let is_known = self.declared.contains_key(&class.replace('/', "."))
                    || self.sources.iter().any(|source| source.name == file);
                if !is_known && listing.iter().any(|name| name == path::file_name(&file)) {
                    let bytes = read_file(files, &file, &mut self.allowance)?;
                    self.neighbours.insert(path::file_name(&file).into());
                    pending.push((file.clone(), self.add_source(&file, &bytes, false)?));
                }
            }
        }
        Ok(())
    }

    /// If the sources ask for resources: the data beside each, and any file that one of their strings names. What
    /// cannot be read is left out, since the program may never ask for it.
    fn read_neighbouring_resources(&mut self, files: &mut dyn FileSystem) {
        let asks = |source: &Source| {
            ["getResource", "getSystemResource", "getBundle"].iter().any(|it| source.text.contains(it))
        };
        if !self.sources.iter().any(asks) {
            return;
        }
        let strings = self.sources.iter().flat_map(|source| source.text.split('"').skip(1).step_by(2));
        let strings: BTreeSet<&str> = strings.filter(|text| text.len() < 256 && !text.contains(['\n', '\\'])).collect();
        // A path on the class path, and the file that would be there. Those that are named come first, for the limits.
        let mut wanted = BTreeSet::new();
        for source in &self.sources {
            let (folder, package) = (path::parent(&source.name), Outline::of(&source.text).package.replace('.', "/"));
            let (root, beside) =
                (root_of(files, folder, &package), files.list(&path::join(folder, ".")).unwrap_or_default());
            for name in strings.iter().map(|text| text.trim_start_matches('/')).chain(beside.iter().map(String::as_str))
            {
                if Kind::of(name) == Kind::Data && !name.split('/').any(is_clutter) {
                    wanted.insert((!strings.contains(name), path::join(&package, name), path::join(folder, name)));
                    wanted.insert((!strings.contains(name), name.to_owned(), path::join(&root, name)));
                }
            }
        }
        for (_, resource, file) in wanted {
            let mut allowance = self.allowance.clone();
            if !self.files.contains_key(&resource)
                && let Ok(bytes) = read_file(files, &file, &mut allowance)
            {
                self.allowance = allowance;
                self.files.insert(resource, bytes.into());
            }
        }
    }

    fn read_neighbouring_classes(&mut self, files: &mut dyn FileSystem, input: &str) -> Result<()> {
        let bytes = Blob::from(files.read(input).map_err(unreadable(input))?);
        let root = root_of(files, path::parent(input), path::parent(&classes::name_of(input, &bytes)?));
        let (mut pending, mut tried) = (vec![bytes], BTreeSet::new());
        while let Some(bytes) = pending.pop() {
            for class in classes::mentioned_in(&bytes).into_iter().filter(|class| tried.insert(class.clone())) {
                let path = format!("{class}.class");
                let file = path::join(&root, &path);
                if !self.files.contains_key(&path) && files.metadata(&file, true).is_ok() {
                    let bytes = Blob::from(read_file(files, &file, &mut self.allowance)?);
                    self.files.insert(path, bytes.clone());
                    pending.push(bytes);
                }
            }
        }
        Ok(())
    }
}

/// The folder where the packages start, for a file of `package` that lies in `folder`.
fn root_of(files: &mut dyn FileSystem, folder: &str, package: &str) -> String {
    let absolute = path::resolve(&files.working_directory(), folder);
    folder.strip_suffix(package).or(absolute.strip_suffix(package)).unwrap_or(folder).into()
}

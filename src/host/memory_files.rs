//! A file system in memory. A copy shares the files' bytes until one side writes, so a checkpoint is cheap.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{FileError, FileHandle, FileKind, FileResult, FileSystem, Metadata, OpenOptions, path};

/// Every file is stamped with this time until a program sets another, so that runs repeat: 2025-01-01.
const CREATED: i64 = 1_735_689_600_000;
/// What a name costs against the capacity, so that empty files cannot fill the host's memory.
const NAME_COST: u64 = 512;
const MAX_PATH: usize = 4096;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Node {
    /// `None` for a folder.
    bytes: Option<Arc<Vec<u8>>>,
    modified: i64,
    mode: u32,
    /// Its name and its open handles: a removed file lives on while it is open.
    users: u32,
}

/// Files in memory, with `/tmp` and an empty working directory to begin with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MemoryFiles {
    names: BTreeMap<String, u32>,
    nodes: BTreeMap<u32, Node>,
    next_node: u32,
    used: u64,
    capacity: u64,
}

impl Default for MemoryFiles {
    fn default() -> Self {
        Self::with_capacity(Self::DEFAULT_CAPACITY)
    }
}

impl MemoryFiles {
    pub const WORKING_DIRECTORY: &str = "/project";
    pub const DEFAULT_CAPACITY: u64 = 64 << 20;

    /// A file system that is full at `capacity` bytes.
    pub fn with_capacity(capacity: u64) -> Self {
        let mut files = Self { names: BTreeMap::new(), nodes: BTreeMap::new(), next_node: 1, used: 0, capacity };
        for folder in ["/", "/tmp", Self::WORKING_DIRECTORY] {
            files.insert(folder.into(), None);
        }
        files
    }

    /// Every file's absolute path and bytes, in the order of the paths.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.names.iter().filter_map(|(name, id)| Some((name.as_str(), self.nodes[id].bytes.as_deref()?.as_slice())))
    }

    fn absolute(path: &str) -> String {
        path::resolve(Self::WORKING_DIRECTORY, path)
    }

    fn find(&self, path: &str) -> FileResult<u32> {
        let absolute = Self::absolute(path);
        match self.names.get(&absolute) {
            Some(&id) if !path.is_empty() => Ok(id),
            _ => self.check_parent(&absolute).and(Err(FileError::NotFound)),
        }
    }

    fn check_parent(&self, absolute: &str) -> FileResult<()> {
        if absolute.len() > MAX_PATH {
            return Err(FileError::NameTooLong);
        }
        match self.names.get(path::parent(absolute)) {
            Some(&id) if !self.is_folder(id) => Err(FileError::NotDirectory),
            Some(_) => Ok(()),
            None => Err(FileError::NotFound),
        }
    }

    fn is_folder(&self, id: u32) -> bool {
        self.nodes[&id].bytes.is_none()
    }

    fn insert(&mut self, absolute: String, bytes: Option<Arc<Vec<u8>>>) -> u32 {
        let (id, mode) = (self.next_node, if bytes.is_some() { 0o644 } else { 0o755 });
        self.next_node += 1;
        self.used += NAME_COST;
        self.nodes.insert(id, Node { bytes, modified: CREATED, mode, users: 1 });
        self.names.insert(absolute, id);
        id
    }

    fn create(&mut self, path: &str, bytes: Option<Arc<Vec<u8>>>) -> FileResult<u32> {
        let absolute = Self::absolute(path);
        if self.names.contains_key(&absolute) {
            return Err(if path.is_empty() { FileError::NotFound } else { FileError::Exists });
        }
        self.check_parent(&absolute)?;
        if self.used + NAME_COST > self.capacity {
            return Err(FileError::NoSpace);
        }
        Ok(self.insert(absolute, bytes))
    }

    fn node(&mut self, id: u32) -> FileResult<&mut Node> {
        self.nodes.get_mut(&id).ok_or(FileError::BadHandle)
    }

    fn bytes(&mut self, file: FileHandle) -> FileResult<&mut Arc<Vec<u8>>> {
        self.node(file.0)?.bytes.as_mut().ok_or(FileError::IsDirectory)
    }

    fn release(&mut self, id: u32) {
        let Ok(node) = self.node(id) else { return };
        node.users -= 1;
        if node.users == 0 {
            let size = node.bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
            self.used -= NAME_COST + size;
            self.nodes.remove(&id);
        }
    }

    fn unlink(&mut self, path: &str) {
        if let Some(id) = self.names.remove(&Self::absolute(path)) {
            self.release(id);
        }
    }

    /// The paths below a folder, at any depth, relative to it.
    fn below(&self, absolute: &str) -> impl Iterator<Item = &str> {
        let prefix = path::join(absolute, "");
        let names = self.names.range(prefix.clone()..).map_while(move |(name, _)| name.strip_prefix(prefix.as_str()));
        names.filter(|name| !name.is_empty())
    }
}

impl FileSystem for MemoryFiles {
    fn working_directory(&self) -> String {
        Self::WORKING_DIRECTORY.into()
    }

    fn open(&mut self, path: &str, options: OpenOptions) -> FileResult<FileHandle> {
        let id = match self.find(path) {
            Ok(_) if options.create_new => return Err(FileError::Exists),
            Err(FileError::NotFound) if options.create || options.create_new => {
                self.create(path, Some(Arc::default()))?
            }
            found => found?,
        };
        if options.write && self.is_folder(id) {
            return Err(FileError::IsDirectory);
        }
        let node = self.node(id)?;
        if (options.write && node.mode & 0o200 == 0) || (options.read && node.mode & 0o400 == 0) {
            return Err(FileError::Denied);
        }
        node.users += 1;
        if options.write && options.truncate {
            self.set_size(FileHandle(id), 0)?;
        }
        Ok(FileHandle(id))
    }

    fn close(&mut self, file: FileHandle) {
        self.release(file.0);
    }

    fn read_at(&mut self, file: FileHandle, position: u64, buffer: &mut [u8]) -> FileResult<usize> {
        let bytes = self.bytes(file)?;
        let rest = &bytes[position.min(bytes.len() as u64) as usize..];
        let count = rest.len().min(buffer.len());
        buffer[..count].copy_from_slice(&rest[..count]);
        Ok(count)
    }

    fn write_at(&mut self, file: FileHandle, position: u64, bytes: &[u8]) -> FileResult<()> {
        let end = position.saturating_add(bytes.len() as u64);
        if end > self.bytes(file)?.len() as u64 {
            self.set_size(file, end)?;
        }
        Arc::make_mut(self.bytes(file)?)[position as usize..end as usize].copy_from_slice(bytes);
        Ok(())
    }

    fn set_size(&mut self, file: FileHandle, size: u64) -> FileResult<()> {
        let old_size = self.bytes(file)?.len() as u64;
        let used = (self.used - old_size).saturating_add(size);
        if size > old_size && used > self.capacity {
            return Err(FileError::NoSpace);
        }
        self.used = used;
        let bytes = Arc::make_mut(self.bytes(file)?);
        bytes.resize(size as usize, 0);
        if size < old_size {
            bytes.shrink_to_fit();
        }
        Ok(())
    }

    fn file_metadata(&mut self, file: FileHandle) -> FileResult<Metadata> {
        let node = self.node(file.0)?;
        let (kind, size) = match &node.bytes {
            Some(bytes) => (FileKind::File, bytes.len() as u64),
            None => (FileKind::Directory, 4096),
        };
        Ok(Metadata { kind, size, modified: node.modified, mode: node.mode, identity: file.0.into() })
    }

    fn metadata(&mut self, path: &str, _follow_links: bool) -> FileResult<Metadata> {
        self.file_metadata(FileHandle(self.find(path)?))
    }

    fn list(&mut self, path: &str) -> FileResult<Vec<String>> {
        if !self.is_folder(self.find(path)?) {
            return Err(FileError::NotDirectory);
        }
        let (prefix, mut names) = (path::join(&Self::absolute(path), ""), Vec::new());
        let mut from = Excluded(prefix.clone());
        while let Some(name) = self.names.range((from, Unbounded)).next().and_then(|it| it.0.strip_prefix(&prefix)) {
            from = match name.split_once('/') {
                // The character after `/` is `0`, so this skips all that lies deeper.
                Some((folder, _)) => Included(format!("{prefix}{folder}0")),
                None => {
                    names.push(name.to_owned());
                    Excluded(format!("{prefix}{name}"))
                }
            };
        }
        Ok(names)
    }

    fn create_directory(&mut self, path: &str) -> FileResult<()> {
        self.create(path, None).map(drop)
    }

    fn remove_directory(&mut self, path: &str) -> FileResult<()> {
        if !self.is_folder(self.find(path)?) {
            return Err(FileError::NotDirectory);
        }
        let absolute = Self::absolute(path);
        if absolute == "/" || self.below(&absolute).next().is_some() {
            return Err(FileError::NotEmpty);
        }
        self.unlink(path);
        Ok(())
    }

    fn remove_file(&mut self, path: &str) -> FileResult<()> {
        if self.is_folder(self.find(path)?) {
            return Err(FileError::IsDirectory);
        }
        self.unlink(path);
        Ok(())
    }

    fn rename(&mut self, from: &str, to: &str) -> FileResult<()> {
        let id = self.find(from)?;
        let (from, to) = (Self::absolute(from), Self::absolute(to));
        if from == to {
            return Ok(());
        }
        if to.starts_with(&path::join(&from, "")) {
            return Err(FileError::Invalid);
        }
        self.check_parent(&to)?;
        if self.names.contains_key(&to) {
            if self.is_folder(id) { self.remove_directory(&to)? } else { self.remove_file(&to)? }
        }
        let inside: Vec<String> = self.below(&from).map(|name| format!("/{name}")).collect();
        for suffix in inside.iter().map(String::as_str).chain([""]) {
            if let Some(id) = self.names.remove(&format!("{from}{suffix}")) {
                self.names.insert(format!("{to}{suffix}"), id);
            }
        }
        Ok(())
    }

    fn set_modified(&mut self, path: &str, milliseconds: i64) -> FileResult<()> {
        self.node(self.find(path)?).map(|node| node.modified = milliseconds)
    }

    fn set_mode(&mut self, path: &str, mode: u32) -> FileResult<()> {
        self.node(self.find(path)?).map(|node| node.mode = mode & 0o777)
    }

    fn real_path(&mut self, path: &str) -> FileResult<String> {
        self.find(path).map(|_| Self::absolute(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_removed_file_lives_while_it_is_open() {
        let mut files = MemoryFiles::default();
        files.write("a/b.txt", b"kept").unwrap();
        let file = files.open("/project/a/b.txt", OpenOptions::READ).unwrap();
        files.remove_file("a/b.txt").unwrap();
        assert_eq!(files.read_at(file, 1, &mut [0; 8]), Ok(3));
        assert_eq!(files.read("a/b.txt"), Err(FileError::NotFound));
    }

    #[test]
    fn a_renamed_folder_takes_its_files_along_and_leaves_a_copy_alone() {
        let mut files = MemoryFiles::default();
        files.write("a/b/c", b"x").unwrap();
        files.write("ab", b"y").unwrap();
        let mut copy = files.clone();
        files.rename("a", "z").unwrap();
        assert_eq!(files.list(".").unwrap(), ["ab", "z"]);
        assert_eq!(files.read("z/b/c").unwrap(), b"x");
        assert_eq!(copy.read("a/b/c").unwrap(), b"x");
    }

    #[test]
    fn space_runs_out_and_comes_back() {
        let mut files = MemoryFiles::with_capacity(10_000);
        files.write("a", &[0; 6000]).unwrap();
        assert_eq!(files.write("b", &[0; 6000]), Err(FileError::NoSpace));
        files.remove_file("a").unwrap();
        assert_eq!(files.write("b", &[0; 6000]), Ok(()));
    }
}

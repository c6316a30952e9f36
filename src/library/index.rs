//! The index pack, which says where every file of the class library is.
//!
//! It is text, sorted by path, so that it can be searched as it stands. Each line has five fields, separated by tabs:
//! path, module, pack, offset and length. A package that lies outside the subset has a line too, such as
//! `java/sql/`, with its module and no pack.

use crate::classfile::Blob;
use std::ops::Range;

pub struct Index {
    text: Blob,
    /// Where each line starts, and then where the last one ends.
    starts: Vec<u32>,
}

/// A line of the index.
pub struct Entry<'a> {
    pub path: &'a str,
    /// Empty for files that belong to no module.
    pub module: &'a str,
    /// Empty for a package outside the subset.
    pub pack: &'a str,
    pub range: Range<usize>,
}

impl Index {
    /// Reads a pack whose first line, the header, has been checked.
    pub fn new(text: Blob) -> Self {
        let starts = memchr::memchr_iter(b'\n', &text).map(|end| end as u32 + 1).collect();
        Self { text, starts }
    }

    pub fn get(&self, path: &str) -> Option<Entry<'_>> {
        self.entry(self.first_from(path)).filter(|entry| entry.path == path)
    }

    /// The entries whose paths start with `prefix`, in order.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = Entry<'a>> {
        (self.first_from(prefix)..).map_while(move |line| self.entry(line).filter(|it| it.path.starts_with(prefix)))
    }

    /// The first line whose path is not below `path`. A tab sorts before any character of a path, so comparing the
    /// start of a line is comparing its path.
    fn first_from(&self, path: &str) -> usize {
        let lines = &self.starts[..self.starts.len().saturating_sub(1)];
        lines.partition_point(|&start| &self.text[start as usize..] < path.as_bytes())
    }

    fn entry(&self, line: usize) -> Option<Entry<'_>> {
        let bytes = &self.text[*self.starts.get(line)? as usize..*self.starts.get(line + 1)? as usize - 1];
        let mut fields = str::from_utf8(bytes).ok()?.split('\t');
        let (path, module, pack) = (fields.next()?, fields.next()?, fields.next()?);
        let offset: usize = fields.next()?.parse().ok()?;
        Some(Entry { path, module, pack, range: offset..offset.checked_add(fields.next()?.parse().ok()?)? })
    }
}

//! The table with which every pack starts.
//!
//! It is text, sorted by path, so that it can be searched as it stands. Each line has three fields, separated by tabs,
//! and an empty line ends it. In the index pack they are a file's path, its module and its pack. In any other they are
//! the path, and the file's offset and length in what follows the table. The numbers compress badly, and so are kept
//! out of the index, which every visitor downloads.
//!
//! A package that lies outside the subset has a line in the index too, such as `java/awt/`, with its module and no pack.

use crate::classfile::Blob;

pub struct Table {
    pub pack: Blob,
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
}

impl Table {
    /// Reads a pack whose first line, the header, has been checked.
    pub fn new(pack: Blob) -> Self {
        let mut starts = Vec::new();
        for end in memchr::memchr_iter(b'\n', &pack) {
            if starts.last() == Some(&(end as u32)) {
                break;
            }
            starts.push(end as u32 + 1);
        }
        Self { pack, starts }
    }

    /// What the index says of a path.
    pub fn entry(&self, path: &str) -> Option<Entry<'_>> {
        self.under(path).next().filter(|entry| entry.path == path)
    }

    /// The entries of the index whose paths start with `prefix`, in order.
    pub fn under(&self, prefix: &str) -> impl Iterator<Item = Entry<'_>> {
        self.lines_under(prefix).map(|[path, module, pack]| Entry { path, module, pack })
    }

    /// The contents of one of this pack's files.
    pub fn file(&self, path: &str) -> Option<Blob> {
        let [_, offset, length] = self.lines_under(path).next().filter(|fields| fields[0] == path)?;
        let start = (*self.starts.last()? as usize + 1).checked_add(offset.parse().ok()?)?;
        self.pack.slice(start..start.checked_add(length.parse().ok()?)?)
    }

    /// All of this pack's files.
    pub fn files(&self) -> impl Iterator<Item = (&str, Blob)> {
        self.lines_under("").filter_map(|[path, ..]| Some((path, self.file(path)?)))
    }

    /// A tab sorts before any character of a path, so comparing the start of a line is comparing its path.
    fn lines_under(&self, prefix: &str) -> impl Iterator<Item = [&str; 3]> {
        let lines = &self.starts[..self.starts.len().saturating_sub(1)];
        let first = lines.partition_point(|&start| &self.pack[start as usize..] < prefix.as_bytes());
        (first..).map_while(move |line| self.fields(line).filter(|[path, ..]| path.starts_with(prefix)))
    }

    fn fields(&self, line: usize) -> Option<[&str; 3]> {
        let bytes = &self.pack[*self.starts.get(line)? as usize..*self.starts.get(line + 1)? as usize - 1];
        let mut fields = str::from_utf8(bytes).ok()?.split('\t');
        Some([fields.next()?, fields.next()?, fields.next()?])
    }
}

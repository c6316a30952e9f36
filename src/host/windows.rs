//! The files of Windows, as the POSIX tree that the class library expects.
//!
//! The packs hold the library's classes for Linux, to which a path is absolute only if it starts with `/`, and `:`
//! separates one path from the next. So drives become folders, as in Git Bash:
//!
//! | Windows | Here |
//! |---|---|
//! | `C:\Users\Ada` | `/c/Users/Ada` |
//! | `\\server\share` | `/UNC/server/share` |
//! | The folder for temporary files | `/tmp` |
//!
//! A program may also be handed a path in Windows' own spelling. The library takes that for a relative one, and it
//! still reaches its file.

use super::{FileHandle, FileKind, FileResult, FileSystem, Metadata, OpenOptions};

/// Wraps a file system that takes and returns the paths of Windows.
pub struct WindowsFiles<F> {
    pub native: F,
    /// The folder for temporary files, as Windows spells it.
    pub temporary: String,
}

fn is_letter(name: &str) -> bool {
    matches!(name.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

fn is_drive(name: &str) -> bool {
    name.strip_suffix(':').is_some_and(is_letter)
}

fn to_posix(path: &str) -> String {
    let path = path.replace('\\', "/");
    // The prefix for long paths, which a link's target may have.
    let path = path.strip_prefix("//?/UNC").map(|rest| format!("/{rest}")).unwrap_or(path);
    let path = path.strip_prefix("//?/").unwrap_or(&path);
    match (path.split_once('/').unwrap_or((path, "")), path.strip_prefix("//")) {
        ((drive, ""), _) if is_drive(drive) => format!("/{}", drive[..1].to_ascii_lowercase()),
        ((drive, rest), _) if is_drive(drive) => format!("/{}/{rest}", drive[..1].to_ascii_lowercase()),
        (_, Some(share)) => format!("/UNC/{share}"),
        _ => path.into(),
    }
}

impl<F> WindowsFiles<F> {
    fn to_native(&self, path: &str) -> String {
        // Making a path of Windows absolute has put the working directory before it.
        if let Some(share) = path.find("/\\\\") {
            return path[share + 1..].replace('/', "\\");
        }
        let names: Vec<&str> = path.split(['/', '\\']).collect();
        let (root, rest) = match (names.iter().rposition(|name| is_drive(name)), &names[..]) {
            (Some(drive), _) => (names[drive].to_owned(), &names[drive + 1..]),
            (_, ["", letter, rest @ ..]) if is_letter(letter) => (format!("{}:", letter.to_ascii_uppercase()), rest),
            (_, ["", "UNC", rest @ ..]) => ("\\".into(), rest),
            (_, ["", "tmp", rest @ ..]) => (self.temporary.trim_end_matches('\\').into(), rest),
            _ => return names.join("\\"),
        };
        format!("{root}\\{}", rest.join("\\"))
    }
}

/// Windows has no permission to search a folder, and so reports none.
fn searchable(metadata: Metadata) -> Metadata {
    Metadata { mode: metadata.mode | if metadata.kind == FileKind::Directory { 0o111 } else { 0 }, ..metadata }
}

impl<F: FileSystem> FileSystem for WindowsFiles<F> {
    fn typed_path(&self, typed: &str) -> String {
        to_posix(typed)
    }

    fn typed_path_list(&self, typed: &str) -> String {
        typed.split(';').map(to_posix).collect::<Vec<_>>().join(":")
    }

    fn spelt_path(&self, path: &str) -> String {
        self.to_native(path)
    }

    fn working_directory(&self) -> String {
        to_posix(&self.native.working_directory())
    }

    fn open(&mut self, path: &str, options: OpenOptions) -> FileResult<FileHandle> {
        self.native.open(&self.to_native(path), options)
    }

    fn close(&mut self, file: FileHandle) {
        self.native.close(file);
    }

    fn read_at(&mut self, file: FileHandle, position: u64, buffer: &mut [u8]) -> FileResult<usize> {
        self.native.read_at(file, position, buffer)
    }

    fn write_at(&mut self, file: FileHandle, position: u64, bytes: &[u8]) -> FileResult<()> {
        self.native.write_at(file, position, bytes)
    }

    fn set_size(&mut self, file: FileHandle, size: u64) -> FileResult<()> {
        self.native.set_size(file, size)
    }

    fn file_metadata(&mut self, file: FileHandle) -> FileResult<Metadata> {
        self.native.file_metadata(file).map(searchable)
    }

    fn metadata(&mut self, path: &str, follow_links: bool) -> FileResult<Metadata> {
        self.native.metadata(&self.to_native(path), follow_links).map(searchable)
    }

    fn list(&mut self, path: &str) -> FileResult<Vec<String>> {
        self.native.list(&self.to_native(path))
    }

    fn create_directory(&mut self, path: &str) -> FileResult<()> {
        self.native.create_directory(&self.to_native(path))
    }

    fn remove_directory(&mut self, path: &str) -> FileResult<()> {
        self.native.remove_directory(&self.to_native(path))
    }

    fn remove_file(&mut self, path: &str) -> FileResult<()> {
        self.native.remove_file(&self.to_native(path))
    }

    fn rename(&mut self, from: &str, to: &str) -> FileResult<()> {
        self.native.rename(&self.to_native(from), &self.to_native(to))
    }

    fn set_modified(&mut self, path: &str, milliseconds: i64) -> FileResult<()> {
        self.native.set_modified(&self.to_native(path), milliseconds)
    }

    fn set_mode(&mut self, path: &str, mode: u32) -> FileResult<()> {
        self.native.set_mode(&self.to_native(path), mode)
    }

    fn real_path(&mut self, path: &str) -> FileResult<String> {
        self.native.real_path(&self.to_native(path)).map(|real| to_posix(&real))
    }

    fn read_link(&mut self, path: &str) -> FileResult<String> {
        self.native.read_link(&self.to_native(path)).map(|target| to_posix(&target))
    }

    fn create_link(&mut self, path: &str, target: &str, symbolic: bool) -> FileResult<()> {
        self.native.create_link(&self.to_native(path), &self.to_native(target), symbolic)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_go_there_and_back() {
        let files = WindowsFiles { native: (), temporary: r"C:\Temp\".into() };
        for (native, posix) in
            [(r"C:\A b\é", "/c/A b/é"), (r"D:\", "/d"), (r"\\host\share\x", "/UNC/host/share/x"), (r"..\a", "../a")]
        {
            assert_eq!((to_posix(native).as_str(), files.to_native(posix).as_str()), (posix, native));
            let absolute = files.to_native(&format!("/c/work/{native}"));
            assert!(absolute == native || absolute == r"C:\work\..\a", "{absolute}");
        }
        assert_eq!([r"\\?\C:\x", r"\\?\UNC\host\share"].map(to_posix), ["/c/x", "/UNC/host/share"]);
        assert_eq!(files.to_native("/tmp/x"), r"C:\Temp\x");
    }
}

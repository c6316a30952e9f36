//! A host and a file system of a course's own, with only the methods that the traits require.

use siphon::host::*;

/// Keeps the output, types one line, and notes which files are opened.
#[derive(Default)]
pub struct Recorder {
    pub printed: String,
    pub opened: Vec<String>,
    pub memory: MemoryHost,
    has_typed: bool,
}

impl Host for Recorder {
    fn write(&mut self, _: Stream, bytes: &[u8]) {
        self.printed += &String::from_utf8_lossy(bytes);
    }

    fn read_input(&mut self) -> Input {
        if std::mem::replace(&mut self.has_typed, true) { Input::End } else { Input::Bytes(b"typed\n".to_vec()) }
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        self
    }

    fn pack(&mut self, name: &str) -> Pack {
        self.memory.pack(name)
    }
}

macro_rules! passed_on {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $name(&mut self, $($argument: $type),*) -> $result {
            self.memory.files.$name($($argument),*)
        }
    )*};
}

impl FileSystem for Recorder {
    fn working_directory(&self) -> String {
        MemoryFiles::WORKING_DIRECTORY.into()
    }

    fn open(&mut self, path: &str, options: OpenOptions) -> FileResult<FileHandle> {
        self.opened.push(path.into());
        self.memory.files.open(path, options)
    }

    passed_on! {
        close(file: FileHandle) -> ();
        read_at(file: FileHandle, position: u64, buffer: &mut [u8]) -> FileResult<usize>;
        write_at(file: FileHandle, position: u64, bytes: &[u8]) -> FileResult<()>;
        set_size(file: FileHandle, size: u64) -> FileResult<()>;
        file_metadata(file: FileHandle) -> FileResult<Metadata>;
        metadata(path: &str, follow_links: bool) -> FileResult<Metadata>;
        list(path: &str) -> FileResult<Vec<String>>;
        create_directory(path: &str) -> FileResult<()>;
        remove_directory(path: &str) -> FileResult<()>;
        remove_file(path: &str) -> FileResult<()>;
        rename(from: &str, to: &str) -> FileResult<()>;
        set_modified(path: &str, milliseconds: i64) -> FileResult<()>;
        set_mode(path: &str, mode: u32) -> FileResult<()>;
        real_path(path: &str) -> FileResult<String>;
    }
}

//! The command line on a host whose files are spelt as on Windows.

use crate::support::{Console, Java};
use siphon::host::{FileError, FileHandle, FileResult, FileSystem, MemoryFiles, Metadata, OpenOptions, WindowsFiles};

const WORK: &str = r"C:\Users\Ada L\work";

/// Drives, as Node shows them. It finds no path with a `/` in it, and no folder has the permission to be searched.
struct Drives(MemoryFiles);

fn stored(path: &str) -> FileResult<String> {
    let whole = if path.get(1..3) == Some(":\\") { path.into() } else { format!("{WORK}\\{path}") };
    if whole.contains('/') || whole[2..].contains(':') || path.starts_with('\\') {
        return Err(FileError::NotFound);
    }
    Ok(format!("/{}", whole.replace('\\', "/")))
}

macro_rules! by_path {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $name(&mut self, path: &str, $($argument: $type),*) -> FileResult<$result> {
            self.0.$name(&stored(path)?, $($argument),*)
        }
    )*};
}

macro_rules! by_handle {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $name(&mut self, file: FileHandle, $($argument: $type),*) -> $result {
            self.0.$name(file, $($argument),*)
        }
    )*};
}

impl FileSystem for Drives {
    by_path! {
        open(options: OpenOptions) -> FileHandle;
        list() -> Vec<String>;
        create_directory() -> ();
        remove_directory() -> ();
        remove_file() -> ();
        set_modified(milliseconds: i64) -> ();
        set_mode(mode: u32) -> ();
    }

    by_handle! {
        close() -> ();
        read_at(position: u64, buffer: &mut [u8]) -> FileResult<usize>;
        write_at(position: u64, bytes: &[u8]) -> FileResult<()>;
        set_size(size: u64) -> FileResult<()>;
        file_metadata() -> FileResult<Metadata>;
    }

    fn working_directory(&self) -> String {
        WORK.into()
    }

    fn metadata(&mut self, path: &str, follow_links: bool) -> FileResult<Metadata> {
        self.0.metadata(&stored(path)?, follow_links).map(|it| Metadata { mode: it.mode & 0o666, ..it })
    }

    fn rename(&mut self, from: &str, to: &str) -> FileResult<()> {
        self.0.rename(&stored(from)?, &stored(to)?)
    }

    fn real_path(&mut self, path: &str) -> FileResult<String> {
        Ok(self.0.real_path(&stored(path)?)?[1..].replace('/', "\\"))
    }
}

const PROGRAM: &str = r#"
    class Helper { String read(Path path) throws IOException { return Files.readString(path); } }
    void main(String[] given) throws IOException {
        Path made = Files.createDirectories(Path.of("made", "deep").toAbsolutePath());
        IO.println(made + " " + Files.isExecutable(made));
        for (String name : given) {
            Path path = Path.of(name);
            IO.println(new Helper().read(path) + Files.size(path.toAbsolutePath()) + new File(name).getAbsoluteFile().isFile());
        }
        Path temporary = Files.writeString(Files.createTempFile("a", ".txt"), "moved");
        IO.println(temporary.toRealPath().getParent());
        Files.move(temporary, made.resolve("b.txt"));
        Files.copy(Path.of(given[0]), made.resolve("a.txt"));
        try (var all = Files.walk(Path.of("made"))) { IO.println(all.sorted().toList()); }
        Files.delete(made.resolve("a.txt"));
        IO.println(Path.of(given[0]).toRealPath() + " " + new File("made/deep/..").getCanonicalPath());
    }"#;

#[test]
fn class_paths_and_files_work_with_drives_backslashes_and_semicolons() {
    let classes = Java::source(PROGRAM).program.files;
    let mut disk = MemoryFiles::default();
    for (path, bytes) in [
        (r"out\main\Main.class", &classes["Main.class"][..]),
        (r"D:\lib\Main$Helper.class", &classes["Main$Helper.class"]),
        (r"D:\data\in.txt", b"far"),
        (r"data\in.txt", b"near"),
        (r"C:\Temp\other", b""),
        (r"D:\options", br"-cp out\main;missing;D:\lib"),
    ] {
        disk.write(&stored(path).unwrap(), bytes).unwrap();
    }
    let expected = "/c/Users/Ada L/work/made/deep true\nfar3true\nnear4true\n/c/Temp\n\
        [made, made/deep, made/deep/a.txt, made/deep/b.txt]\n/d/data/in.txt /c/Users/Ada L/work/made\n";
    for command in [
        r"java --trace D:\logs\t.jsonl @D:\options Main",
        r"java --trace D:/logs/t.jsonl Main",
        r"run --trace D:\logs\t.jsonl -cp D:\lib;missing out\main\Main.class --",
    ] {
        let mut console = Console::on(WindowsFiles { native: Drives(disk.clone()), temporary: r"C:\Temp".into() });
        console.variables.push(("CLASSPATH", r"d:/lib;.\out\main\".into()));
        let ended = console.siphon(&format!(r"{command} D:\data\in.txt data\in.txt"));
        assert_eq!((ended.status, ended.out.as_str(), ended.err.as_str()), (0, expected, ""), "{command}");
        assert_eq!(console.files.read("made/deep/b.txt").unwrap(), b"moved");
        assert_eq!(console.files.list("/d/logs").unwrap(), ["t.jsonl"]);
    }
}

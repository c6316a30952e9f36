//! The command line on a host in memory, which spares each command a process and a boot.

use super::{Ended, Java, jdk};
use siphon::host::{FileSystem, Host, Input, MemoryFiles, MemoryHost, Pack, Stream};

pub struct Console {
    pub files: Box<dyn FileSystem>,
    pub variables: Vec<(&'static str, String)>,
    streams: MemoryHost,
}

impl Console {
    pub fn on(files: impl FileSystem + 'static) -> Self {
        Self { files: Box::new(files), variables: Vec::new(), streams: MemoryHost::new() }
    }

    /// One whose working directory has this program's classes.
    pub fn with_classes(java: Java) -> Self {
        let mut files = MemoryFiles::default();
        java.program.files.iter().for_each(|(name, bytes)| files.write(name, bytes).unwrap());
        Self::on(files)
    }

    pub fn siphon(&mut self, words: &str) -> Ended {
        self.streams = MemoryHost::new();
        let words: Vec<String> = words.split_whitespace().map(Into::into).collect();
        let status = siphon::cli::run_on(self, jdk(), &words);
        Ended { status, out: self.streams.text(Stream::Out), err: self.streams.text(Stream::Err) }
    }
}

impl Host for Console {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        self.streams.write(stream, bytes);
    }

    fn read_input(&mut self) -> Input {
        Input::End
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.iter().find(|variable| variable.0 == name).map(|variable| variable.1.clone())
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        &mut *self.files
    }

    fn pack(&mut self, name: &str) -> Pack {
        self.streams.pack(name)
    }
}

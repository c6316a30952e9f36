//! A host for code that must not touch the real one.

use super::{FileSystem, Host, Input, MemoryHost, Pack, Stream};

/// Input, output and files are `memory`'s. Of `outer`, only the packs and the wasm engine can be reached.
pub struct Sandbox<'a> {
    pub memory: &'a mut MemoryHost,
    pub outer: &'a mut dyn Host,
}

impl Host for Sandbox<'_> {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        self.memory.write(stream, bytes);
    }

    fn read_input(&mut self) -> Input {
        self.memory.read_input()
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        self.memory.files()
    }

    fn pack(&mut self, name: &str) -> Pack {
        self.outer.pack(name)
    }

    fn instantiate(&mut self, module: &[u8]) -> Result<(), String> {
        self.outer.instantiate(module)
    }
}

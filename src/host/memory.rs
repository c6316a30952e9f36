//! The host of the workbench, the grader and tests: nothing that a program does leaves it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{FileSystem, Host, Input, MemoryFiles, Pack, Stream};

/// A stretch of output on one stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub stream: Stream,
    pub bytes: Vec<u8>,
}

/// A host with its files, input and output in memory.
///
/// To go back in time, keep a [`MemoryHost::checkpoint`] beside the copy of the VM and [`MemoryHost::rewind`] to it.
/// The replay then reads the same input in the same pieces, and its output is not recorded a second time.
#[derive(Clone, Debug, Default)]
pub struct MemoryHost {
    pub files: MemoryFiles,
    packs: BTreeMap<String, Arc<[u8]>>,
    input: Vec<Vec<u8>>,
    input_is_closed: bool,
    pieces_read: usize,
    /// Each piece with the number of events that came before it.
    output: Vec<(usize, Output)>,
    events: usize,
    /// How many bytes the run has written at its present moment, and at the furthest that it has ever been.
    written: u64,
    recorded: u64,
}

impl MemoryHost {
    pub fn new() -> Self {
        Self::default()
    }

    /// Supplies a pack that a run has asked for. A native build also finds packs by itself.
    pub fn add_pack(&mut self, name: &str, bytes: impl Into<Arc<[u8]>>) {
        self.packs.insert(name.into(), bytes.into());
    }

    /// A new host that has this one's packs.
    pub fn with_same_packs(&self) -> Self {
        Self { packs: self.packs.clone(), ..Self::default() }
    }

    /// Adds a piece of standard input.
    pub fn push_input(&mut self, bytes: impl Into<Vec<u8>>) {
        let bytes = bytes.into();
        if !bytes.is_empty() && !self.input_is_closed {
            self.input.push(bytes);
        }
    }

    /// Ends standard input. Until then a program that has read it all waits for more.
    pub fn close_input(&mut self) {
        self.input_is_closed = true;
    }

    /// Hands over the output recorded since the last call, in order.
    pub fn take_output(&mut self) -> Vec<Output> {
        let mut joined: Vec<Output> = Vec::new();
        for (_, piece) in self.take_output_among_events() {
            match joined.last_mut() {
                Some(last) if last.stream == piece.stream => last.bytes.extend(piece.bytes),
                _ => joined.push(piece),
            }
        }
        joined
    }

    /// The same, cut wherever an event happened. Each piece has the number of events that came before it.
    pub(crate) fn take_output_among_events(&mut self) -> Vec<(usize, Output)> {
        std::mem::take(&mut self.output)
    }

    /// The text of one stream that has not been taken.
    pub fn text(&self, stream: Stream) -> String {
        let pieces = self.output.iter().map(|(_, piece)| piece).filter(|piece| piece.stream == stream);
        let bytes: Vec<u8> = pieces.flat_map(|piece| &piece.bytes).copied().collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// How many bytes the run has written up to its present moment, on both streams.
    pub fn bytes_written(&self) -> u64 {
        self.written
    }

    /// What [`MemoryHost::rewind`] needs of this moment.
    pub fn checkpoint(&self) -> Self {
        Self { files: self.files.clone(), pieces_read: self.pieces_read, written: self.written, ..Self::default() }
    }

    /// Goes back, or forward, to a checkpoint of the same run.
    pub fn rewind(&mut self, checkpoint: &Self) {
        self.files = checkpoint.files.clone();
        self.pieces_read = checkpoint.pieces_read;
        self.written = checkpoint.written;
    }
}

impl Host for MemoryHost {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        let repeated = self.recorded.saturating_sub(self.written).min(bytes.len() as u64);
        self.written += bytes.len() as u64;
        self.recorded = self.recorded.max(self.written);
        match (&bytes[repeated as usize..], self.output.last_mut()) {
            ([], _) => {}
            (new, Some((events, last))) if (*events, last.stream) == (self.events, stream) => {
                last.bytes.extend_from_slice(new);
            }
            (new, _) => self.output.push((self.events, Output { stream, bytes: new.to_vec() })),
        }
    }

    fn mark_events(&mut self, recorded: usize) {
        self.events = recorded;
    }

    fn read_input(&mut self) -> Input {
        match self.input.get(self.pieces_read) {
            Some(piece) => {
                self.pieces_read += 1;
                Input::Bytes(piece.clone())
            }
            None if self.input_is_closed => Input::End,
            None => Input::Pending,
        }
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        &mut self.files
    }

    fn pack(&mut self, name: &str) -> Pack {
        match self.packs.get(name) {
            Some(bytes) => Pack::Ready(bytes.clone()),
            #[cfg(not(target_arch = "wasm32"))]
            None => super::native::read_pack(name),
            #[cfg(target_arch = "wasm32")]
            None => Pack::Pending,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replay_reads_the_same_input_and_repeats_no_output() {
        let mut host = MemoryHost::new();
        let start = host.checkpoint();
        host.write(Stream::Out, b"name? ");
        assert_eq!(host.read_input(), Input::Pending);
        host.push_input("Ada\n");
        assert_eq!(host.read_input(), Input::Bytes(b"Ada\n".into()));

        host.rewind(&start);
        host.write(Stream::Out, b"name? ");
        assert_eq!(host.read_input(), Input::Bytes(b"Ada\n".into()));
        host.write(Stream::Out, b"hello");
        assert_eq!(host.text(Stream::Out), "name? hello");
    }
}

//! Copying a heap: only the parts in use are read or written.

use super::layout::*;
use super::memory::Memory;
use super::{Arena, Books, Finalization, Heap, MAX_LIMIT, reservation};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::Bytes;

/// The start and length of each part in use, the nursery last.
type Parts = [(u32, u32); 5];

impl Books {
    fn parts(&self, nursery_top: u32) -> Parts {
        [
            (RECORDS_START, self.records_top - RECORDS_START),
            (ROOTS_START, self.roots_top - ROOTS_START),
            (OLD_BITMAP, self.bitmap_ready),
            (OLD_START, self.old_top - OLD_START),
            (0, nursery_top),
        ]
    }
}

impl Heap {
    /// The bytes of each part, and where they belong in a running heap.
    fn contents(&self) -> [(u32, &[u8]); 5] {
        let parked = self.parked;
        let nursery_top = self.get(if parked { NURSERY_TOP.0 - RECORDS_START } else { NURSERY_TOP.0 });
        let mut packed_at = 0;
        self.books.parts(nursery_top).map(|(start, length)| {
            packed_at += length;
            (start, self.bytes(if parked { packed_at - length } else { start }, length))
        })
    }

    /// The bytes in the nursery and in old space. Unlike [`Heap::used_in`], this may be asked of a parked heap.
    pub fn sizes(&self) -> (u32, u32) {
        let [.., (_, old), (_, nursery)] = self.contents();
        (nursery.len() as u32 - NURSERY_START, old.len() as u32)
    }

    /// Gives up the reserved room, for keeping. Until [`Heap::unpark`] it may only be cloned, measured or saved.
    pub fn park(&mut self) {
        if !self.parked {
            (self.memory, self.parked) = (pack(self.contents()), true);
        }
    }

    /// Makes a parked heap ready to run. Does nothing to any other.
    pub fn unpark(&mut self) {
        if self.parked {
            self.make_room();
        }
    }

    fn make_room(&mut self) {
        self.memory = spread(&self.books, self.contents());
        self.parked = false;
    }

    /// Applies `-Xmx`. The heap may move in the host's memory.
    pub fn set_limit(&mut self, limit: u32) {
        self.books.limit = limit.min(MAX_LIMIT);
        if self.parked || self.memory.len() < reservation(self.books.limit) {
            self.make_room();
        }
        self.size_nursery();
    }
}

fn pack(contents: [(u32, &[u8]); 5]) -> Memory {
    let mut memory = Memory::reserve(contents.iter().map(|(_, bytes)| bytes.len() as u32).sum());
    let mut at = 0;
    for (_, bytes) in contents {
        memory.slice_mut(at, bytes.len() as u32).copy_from_slice(bytes);
        at += bytes.len() as u32;
    }
    memory
}

fn spread(books: &Books, contents: [(u32, &[u8]); 5]) -> Memory {
    // What is already there must fit even if the limit has been set below it.
    let mut memory = Memory::reserve(reservation(books.limit.max(books.old_top - OLD_START + books.nursery_size)));
    if cfg!(target_family = "wasm") {
        memory.zero(0, books.nursery_size);
    }
    for (start, bytes) in contents {
        memory.slice_mut(start, bytes.len() as u32).copy_from_slice(bytes);
    }
    memory
}

/// A clone is ready to run, even that of a parked heap.
impl Clone for Heap {
    fn clone(&self) -> Heap {
        let (books, finalization, arena) = (self.books.clone(), self.finalization.clone(), self.arena.clone());
        Heap { memory: spread(&self.books, self.contents()), books, finalization, parked: false, moves: None, arena }
    }
}

impl Serialize for Heap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let contents = self.contents().map(|(start, bytes)| (start, Bytes::new(bytes)));
        (&self.books, &self.finalization, &self.arena, contents).serialize(serializer)
    }
}

/// A saved heap comes back parked.
impl<'de> Deserialize<'de> for Heap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Heap, D::Error> {
        let (books, finalization, arena, contents) =
            <(Books, Finalization, Arena, [(u32, &Bytes); 5])>::deserialize(deserializer)?;
        let memory = pack(contents.map(|(start, bytes)| (start, &**bytes)));
        Ok(Heap { memory, books, finalization, parked: true, moves: None, arena })
    }
}

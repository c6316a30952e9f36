//! Memory outside the Java heap, for `Unsafe` and direct buffers. Every access is checked against its block.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// The most that all blocks together may hold. The library stops direct buffers at 256 MB, and collects when it gets
/// there, so it must get there first.
const LIMIT: u64 = 288 << 20;
/// What a block is charged besides its bytes, so that tiny ones cannot exhaust the host. Also the gap between two.
const OVERHEAD: u64 = 64;
/// Addresses start above any heap offset and are never reused, so a use after free is always caught.
const FIRST_ADDRESS: u64 = 1 << 32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Arena {
    /// In the order of their addresses. Those that are freed keep their places until they are half of all.
    blocks: Vec<(u64, Option<ByteBuf>)>,
    freed: usize,
    handed_out: u64,
    used: u64,
    #[serde(skip)]
    window: Box<Window>,
}

/// The block that emitted code last used, which it can then reach by itself. Freeing any block closes the window.
#[derive(Default)]
#[repr(C)]
pub struct Window {
    pub address: u64,
    /// Where its bytes are in the host's memory.
    pub place: u32,
    pub length: u32,
}

/// A copy of the arena has its bytes elsewhere.
impl Clone for Window {
    fn clone(&self) -> Window {
        Window::default()
    }
}

impl Arena {
    /// The address of `size` zeroed bytes, or `None` past the limit.
    pub fn allocate(&mut self, size: u64) -> Option<u64> {
        self.used = self.used.checked_add(size)?.checked_add(OVERHEAD).filter(|&used| used <= LIMIT)?;
        let address = FIRST_ADDRESS + self.handed_out;
        self.handed_out += size.next_multiple_of(16) + OVERHEAD;
        self.blocks.push((address, Some(ByteBuf::from(vec![0; size as usize]))));
        Some(address)
    }

    /// Frees the block that starts at `address` and returns what it held, or `None` if there is no such block.
    pub fn free(&mut self, address: u64) -> Option<Vec<u8>> {
        let (index, _) = self.find(address).filter(|&(_, offset)| offset == 0)?;
        let block = self.blocks[index].1.take()?;
        self.freed += 1;
        self.window.length = 0;
        if 2 * self.freed >= self.blocks.len() {
            self.blocks.retain(|(_, block)| block.is_some());
            self.freed = 0;
        }
        self.used -= block.len() as u64 + OVERHEAD;
        Some(block.into_vec())
    }

    /// The index of the last block that starts at or before `address`, and how far before.
    #[inline]
    fn find(&self, address: u64) -> Option<(usize, usize)> {
        let index = self.blocks.partition_point(|&(start, _)| start <= address).checked_sub(1)?;
        Some((index, usize::try_from(address - self.blocks[index].0).ok()?))
    }

    /// The bytes from `address` to the end of its block.
    pub fn tail(&self, address: u64) -> Option<&[u8]> {
        let (index, offset) = self.find(address)?;
        self.blocks[index].1.as_ref()?.get(offset..)
    }

    pub fn bytes(&self, address: u64, length: u64) -> Option<&[u8]> {
        self.tail(address)?.get(..usize::try_from(length).ok()?)
    }

    pub fn bytes_mut(&mut self, address: u64, length: u64) -> Option<&mut [u8]> {
        let (index, offset) = self.find(address)?;
        self.blocks[index].1.as_mut()?.get_mut(offset..)?.get_mut(..usize::try_from(length).ok()?)
    }

    /// It stays in one place for as long as the arena lasts.
    pub fn window(&self) -> &Window {
        &self.window
    }

    /// Moves the window to the block that holds these bytes. Returns false if none does.
    pub fn open_window(&mut self, address: u64, length: u64) -> bool {
        let Some((index, _)) = self.bytes(address, length).and(self.find(address)) else { return false };
        let (start, Some(block)) = &mut self.blocks[index] else { return false };
        let place = block.as_mut_ptr().expose_provenance() as u32;
        *self.window = Window { address: *start, place, length: block.len() as u32 };
        true
    }

    /// The bytes of the C string at `address`, without the terminating zero.
    pub fn c_string(&self, address: u64) -> Option<&[u8]> {
        let tail = self.tail(address)?;
        Some(&tail[..tail.iter().position(|&byte| byte == 0)?])
    }
}

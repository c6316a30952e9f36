//! Memory outside the Java heap, for `Unsafe` and direct buffers. Every access is checked against its block.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::BTreeMap;

/// The most that all blocks together may hold. The library stops direct buffers at 256 MB, and collects when it gets
/// there, so it must get there first.
const LIMIT: u64 = 288 << 20;
/// What a block is charged besides its bytes, so that tiny ones cannot exhaust the host. Also the gap between two.
const OVERHEAD: u64 = 64;
/// Addresses start above any heap offset and are never reused, so a use after free is always caught.
const FIRST_ADDRESS: u64 = 1 << 32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Arena {
    blocks: BTreeMap<u64, ByteBuf>,
    handed_out: u64,
    used: u64,
}

impl Arena {
    /// The address of `size` zeroed bytes, or `None` past the limit.
    pub fn allocate(&mut self, size: u64) -> Option<u64> {
        self.used = self.used.checked_add(size)?.checked_add(OVERHEAD).filter(|&used| used <= LIMIT)?;
        let address = FIRST_ADDRESS + self.handed_out;
        self.handed_out += size.next_multiple_of(16) + OVERHEAD;
        self.blocks.insert(address, ByteBuf::from(vec![0; size as usize]));
        Some(address)
    }

    /// Frees the block that starts at `address` and returns what it held, or `None` if there is no such block.
    pub fn free(&mut self, address: u64) -> Option<Vec<u8>> {
        let block = self.blocks.remove(&address)?;
        self.used -= block.len() as u64 + OVERHEAD;
        Some(block.into_vec())
    }

    /// The bytes from `address` to the end of its block.
    pub fn tail(&self, address: u64) -> Option<&[u8]> {
        let (start, block) = self.blocks.range(..=address).next_back()?;
        block.get(usize::try_from(address - start).ok()?..)
    }

    pub fn bytes(&self, address: u64, length: u64) -> Option<&[u8]> {
        self.tail(address)?.get(..usize::try_from(length).ok()?)
    }

    pub fn bytes_mut(&mut self, address: u64, length: u64) -> Option<&mut [u8]> {
        let (start, block) = self.blocks.range_mut(..=address).next_back()?;
        block.get_mut(usize::try_from(address - start).ok()?..)?.get_mut(..usize::try_from(length).ok()?)
    }

    /// The bytes of the C string at `address`, without the terminating zero.
    pub fn c_string(&self, address: u64) -> Option<&[u8]> {
        let tail = self.tail(address)?;
        Some(&tail[..tail.iter().position(|&byte| byte == 0)?])
    }
}

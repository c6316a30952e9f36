//! One thread's words: the stack proper, which grows downwards from [`Addr::TOP`], and the register file above it.
//!
//! Giving registers addresses lets one number say where a value is, whether that is a frame, a save area or the
//! processor. Addresses never change: when the stack grows, the array is extended at its low end.

use serde::{Deserialize, Serialize};

/// The byte address of a word in a thread's own address space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Addr(pub u32);

impl Addr {
    /// The end of the stack, and the start of the register file.
    pub const TOP: Addr = Addr(0x7ff0_0000);
    /// Where the youngest frame goes on, while the thread is not running.
    pub const PROGRAM_COUNTER: Addr = Addr::TOP;
    /// The first of the words that a convention uses for its registers.
    pub(super) const REGISTERS: Addr = Addr::TOP.words(1);

    #[inline(always)]
    pub const fn words(self, count: i32) -> Addr {
        self.bytes(count * 8)
    }

    #[inline(always)]
    pub const fn bytes(self, count: i32) -> Addr {
        Addr(self.0.wrapping_add_signed(count))
    }

    pub fn is_register(self) -> bool {
        self >= Addr::TOP
    }
}

/// A place in code. The engine hands these out; a convention only keeps them where return addresses go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pc(pub u32);

impl Pc {
    /// The return address of a thread's oldest frame.
    pub const NONE: Pc = Pc(0);
}

/// Access to a thread's words. The interpreter has an unchecked implementation; everything else uses [`Stack`].
pub trait Words {
    fn get(&self, at: Addr) -> u64;
    fn set(&mut self, at: Addr, word: u64);

    #[inline(always)]
    fn copy(&mut self, from: Addr, to: Addr) {
        self.set(to, self.get(from));
    }
}

const REGISTER_WORDS: usize = 176;
const FIRST_STACK_BYTES: u32 = 2 * 1024;

/// One thread's stack and registers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stack {
    words: Vec<u64>,
    /// The address of `words[0]`.
    floor: Addr,
}

impl Default for Stack {
    fn default() -> Self {
        Stack {
            words: vec![0; FIRST_STACK_BYTES as usize / 8 + REGISTER_WORDS],
            floor: Addr(Addr::TOP.0 - FIRST_STACK_BYTES),
        }
    }
}

impl Stack {
    /// The lowest address that exists so far.
    pub fn floor(&self) -> Addr {
        self.floor
    }

    /// The end of the register file.
    pub fn end(&self) -> Addr {
        self.floor.words(self.words.len() as i32)
    }

    /// Makes every address from `lowest` upwards exist. How deep a thread may go is the engine's decision.
    #[inline]
    pub fn reach(&mut self, lowest: Addr) {
        if lowest < self.floor {
            self.grow(lowest);
        }
    }

    #[cold]
    fn grow(&mut self, lowest: Addr) {
        let floor = Addr(Addr::TOP.0 - (Addr::TOP.0 - lowest.0).next_power_of_two());
        self.words.splice(0..0, std::iter::repeat_n(0, (self.floor.0 - floor.0) as usize / 8));
        self.floor = floor;
    }

    /// Gives back most of a large stack that is now in use only from `lowest` upwards.
    pub fn trim(&mut self, lowest: Addr) {
        let kept = (2 * (Addr::TOP.0 - lowest.0) + (1 << 20)).next_power_of_two();
        if Addr::TOP.0 - self.floor.0 > kept {
            let floor = Addr(Addr::TOP.0 - kept);
            (self.words, self.floor) = (self.words[self.index(floor)..].to_vec(), floor);
        }
    }

    /// The host address that [`Addr`] 0 would have, for code that cannot afford a bounds check on each word.
    /// It is out of date once the stack has grown.
    #[inline]
    pub fn origin(&mut self) -> *mut u8 {
        self.words.as_mut_ptr().cast::<u8>().wrapping_sub(self.floor.0 as usize)
    }

    pub fn pc(&self) -> Pc {
        Pc(self.get(Addr::PROGRAM_COUNTER) as u32)
    }

    pub fn set_pc(&mut self, pc: Pc) {
        self.set(Addr::PROGRAM_COUNTER, pc.0.into());
    }

    #[inline(always)]
    fn index(&self, at: Addr) -> usize {
        at.0.wrapping_sub(self.floor.0) as usize / 8
    }
}

impl Words for Stack {
    #[inline(always)]
    fn get(&self, at: Addr) -> u64 {
        self.words[self.index(at)]
    }

    #[inline(always)]
    fn set(&mut self, at: Addr, word: u64) {
        let index = self.index(at);
        self.words[index] = word;
    }
}

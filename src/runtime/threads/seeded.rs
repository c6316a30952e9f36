//! A seeded schedule: short turns of uneven length, in no fixed order, which may end between two field accesses.
//!
//! It keeps no state. Each choice is a hash of the seed and of the run's cost so far, so asking twice, as a run that is
//! being stepped through may, gives the same answer.

use serde::{Deserialize, Serialize};

/// A turn has from 2^4 to 2^10 steps, so that even a loop of a thousand increments is interrupted many times.
const TURN_BITS: std::ops::Range<u64> = 4..10;
/// The next thread is one of so many at the front of the queue.
const CANDIDATES: usize = 8;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SeededSchedule {
    pub(super) seed: u32,
    /// How many threads were alive when the run began. Until there are more, short turns would only slow it down.
    pub(super) first_threads: usize,
}

/// What a number is drawn for. Choices that are made at the same step must not agree with each other.
enum Choice {
    TurnSize,
    TurnLength,
    NextThread,
    /// The first of as many as there are places in the code.
    Place,
}

impl SeededSchedule {
    /// A number below `limit`, by SplitMix64's finaliser.
    fn draw(self, cost: u64, choice: u64, limit: u64) -> u64 {
        let mix = |x: u64| {
            let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            x ^ x >> 31
        };
        mix(mix(u64::from(self.seed) << 32 | choice) ^ cost) % limit
    }

    pub(super) fn turn_length(self, cost: u64) -> u64 {
        let least = 1 << (TURN_BITS.start + self.draw(cost, Choice::TurnSize as u64, TURN_BITS.end - TURN_BITS.start));
        least + self.draw(cost, Choice::TurnLength as u64, least)
    }

    /// Which of so many ready threads runs next. The last has usually just run, and is passed over if there is another.
    pub(super) fn next_thread(self, cost: u64, ready: usize) -> usize {
        self.draw(cost, Choice::NextThread as u64, ready.saturating_sub(1).clamp(1, CANDIDATES) as u64) as usize
    }

    /// Whether a turn that has run out ends at this place, as it does at one in `odds`. Steps are charged a block at a
    /// time, so if every turn ended as soon as it could, none would end in the middle of a block.
    pub fn ends_turn(self, cost: u64, place: u32, odds: u64) -> bool {
        self.draw(cost, Choice::Place as u64 + u64::from(place), odds) == 0
    }
}

//! The meter counts the steps that a run takes, and tells running code when to stop and poll.
//!
//! Running code knows one number, its *fuel*, which it counts down and tests at method entries and back edges. The fuel
//! is the distance to the nearest [deadline](Deadlines). A poll at which none has come does nothing, so how the host
//! cuts a run into slices cannot change it.
//!
//! The run's cost is kept by the runtime, whose clock and events need it. It is behind by the fuel that has been spent
//! since the meter was last *settled*.

use crate::compiler::wasm::abi::FUEL_RANGE;
use crate::options::Options;
use crate::runtime::{Attempt, Halt, Interrupt};
use serde::{Deserialize, Serialize};

/// How many bytes a step pays for, where they are copied, compared or cleared in bulk.
pub const BYTES_PER_STEP: u32 = 32;
/// How soon a thread that may not be switched out is asked again.
pub const GRACE_STEPS: u64 = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Meter {
    fuel: i32,
    /// The fuel when the meter was last settled.
    settled_fuel: i32,
    deadlines: Deadlines,
}

/// Each is a value of the run's cost.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Deadlines {
    /// When the running thread gives way. `None` if no thread has been picked.
    turn: Option<u64>,
    /// When the engine returns to its host.
    #[serde(skip)]
    slice: u64,
    /// `--max-steps`.
    limit: Option<u64>,
    /// When `-XX:+DeoptimizeALot` next strikes.
    stress: Option<u64>,
}

/// The fuel that is left after work on so many bytes.
#[inline]
pub fn less_bulk_work(fuel: i32, bytes: u64) -> i32 {
    (i64::from(fuel) - (bytes / u64::from(BYTES_PER_STEP)) as i64).max((-FUEL_RANGE).into()) as i32
}

impl Meter {
    /// For a run whose cost starts from zero.
    pub fn starting(options: &Options) -> Meter {
        let (limit, stress) = (options.max_steps, options.deoptimize_a_lot.then_some(0));
        Meter { deadlines: Deadlines { turn: Some(GRACE_STEPS), slice: 0, limit, stress }, ..Meter::default() }
    }

    #[inline(always)]
    pub fn fuel(&self) -> i32 {
        self.fuel
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.fuel <= 0
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: i32) {
        self.fuel -= steps;
    }

    /// Takes the fuel back from code that has counted it down in a register.
    #[inline(always)]
    pub fn spend_down_to(&mut self, fuel: i32) {
        self.fuel = fuel;
    }

    /// The cost of the run so far, given what has been settled.
    #[inline(always)]
    pub fn cost(&self, settled: u64) -> u64 {
        settled + (self.settled_fuel - self.fuel) as u64
    }

    /// Adds the fuel that has been spent to the cost of the run.
    #[inline]
    pub fn settle(&mut self, cost: &mut u64) {
        *cost += (std::mem::replace(&mut self.settled_fuel, self.fuel) - self.fuel) as u64;
    }

    /// Makes running code stop at its next poll.
    pub fn drain(&mut self, cost: &mut u64) {
        self.settle(cost);
        (self.fuel, self.settled_fuel) = (0, 0);
    }

    /// Gives running code the fuel to reach the nearest deadline.
    pub fn refuel(&mut self, cost: &mut u64) {
        let Deadlines { turn, slice, limit, stress } = self.deadlines;
        let nearest = [turn, limit, stress].into_iter().flatten().fold(slice, u64::min);
        let fuel = nearest.saturating_sub(*cost).min(FUEL_RANGE as u64) as i32;
        self.settle(cost);
        (self.fuel, self.settled_fuel) = (fuel, fuel);
    }

    pub fn check_step_limit(&self, cost: u64) -> Attempt<()> {
        match self.deadlines.limit {
            Some(limit) if cost >= limit => {
                Err(Interrupt::halt(Halt::Limit(format!("the program reached its limit of {limit} steps"))))
            }
            _ => Ok(()),
        }
    }

    pub fn end_slice_at(&mut self, cost: u64) {
        self.deadlines.slice = cost;
    }

    pub fn slice_is_over(&self, cost: u64) -> bool {
        cost >= self.deadlines.slice
    }

    /// `None` says that no thread can run for now.
    pub fn end_turn_at(&mut self, cost: Option<u64>) {
        self.deadlines.turn = cost;
    }

    pub fn has_turn(&self) -> bool {
        self.deadlines.turn.is_some()
    }

    pub fn turn_is_over(&self, cost: u64) -> bool {
        self.deadlines.turn.is_some_and(|end| cost >= end)
    }

    /// Whether the turn is over, and no other deadline has come.
    pub fn only_turn_is_over(&self, cost: u64) -> bool {
        self.turn_is_over(cost)
            && !self.slice_is_over(cost)
            && !self.stress_is_due(cost)
            && self.check_step_limit(cost).is_ok()
    }

    pub fn stress_at(&mut self, cost: u64) {
        self.deadlines.stress = Some(cost);
    }

    pub fn stress_is_due(&self, cost: u64) -> bool {
        self.deadlines.stress.is_some_and(|due| cost >= due)
    }
}

//! The accounts: one for each operation in each context in which it has run.

use super::stacks::{Context, NONE, Numbering, Stacks};
use crate::classfile::Bci;
use crate::compiler::Compilation;
use crate::engine::code::compiled::program::Program;
use crate::engine::code::compiled::{Installed, Position};
use crate::engine::threads::Meter;
use crate::runtime::{MethodId, Runtime};
use std::sync::Arc;

/// Long methods open many accounts for each stack, so the limits on stacks would not bound the memory. Past the first
/// of these, recursion is folded. Past the second, a call in a new context loses its callers.
const MANY_ACCOUNTS: usize = 250_000;
const MOST_ACCOUNTS: usize = 1_000_000;

/// A bytecode, or an operation of the compilation with an id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Bytecode(MethodId, Bci),
    Compiled(u32, Position),
}

/// An operation, and the number of the context from which its frame was called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub callers: u32,
    pub operation: Operation,
}

#[derive(Clone, Default)]
pub struct Account {
    /// What the price list has charged: for this bytecode, or for the whole compiled block that starts here.
    pub priced: u64,
    /// What the VM has done for it besides.
    pub extra: u64,
    pub collecting: u64,
    pub bytes: u64,
    /// The bytes that the next collection will charge for.
    unpaid: u64,
    /// The number of the context that a call from here has.
    inner: Option<u32>,
}

/// What a run has used.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Reading {
    pub steps: u64,
    /// Those of the steps that collections were charged.
    pub collecting: u64,
    pub bytes: u64,
}

impl Reading {
    pub fn of(runtime: &Runtime, meter: &Meter) -> Reading {
        let (steps, heap) = (meter.cost(runtime.steps), &runtime.heap);
        Reading { steps, collecting: heap.steps_of_collections(), bytes: heap.allocated() }
    }
}

#[derive(Clone, Default)]
pub struct Ledger {
    pub stacks: Stacks,
    contexts: Numbering,
    places: Numbering,
    pub accounts: Vec<Account>,
    with_unpaid_bytes: Vec<u32>,
    /// By id. The code cache frees what has been discarded, which the report still has to read.
    compilations: Vec<Option<(Arc<Compilation>, Arc<Program>)>>,
    /// What has been entered in the accounts so far.
    entered: Reading,
}

impl Ledger {
    /// The first collection also charges for what launching has allocated. The first account, the launcher's, owes that.
    pub fn starting(runtime: &Runtime, meter: &Meter) -> Ledger {
        let first = Account { unpaid: runtime.heap.allocated_since_collection().into(), ..Account::default() };
        Ledger {
            entered: Reading::of(runtime, meter),
            accounts: vec![first],
            with_unpaid_bytes: vec![0],
            ..Ledger::default()
        }
    }

    pub fn keep(&mut self, Installed { compilation, program, .. }: &Installed) {
        let id = compilation.id as usize;
        self.compilations.resize(self.compilations.len().max(id + 1), None);
        self.compilations[id].get_or_insert_with(|| (compilation.clone(), program.clone()));
    }

    pub fn compilation(&self, id: u32) -> (Arc<Compilation>, Arc<Program>) {
        self.compilations[id as usize].clone().expect("code is kept before it is counted")
    }

    fn open(&mut self, Place { callers, operation }: Place) -> u32 {
        let number = self.places.number(match operation {
            Operation::Bytecode(method, bci) => [callers, method.raw() << 1, bci],
            Operation::Compiled(id, at) => [callers, id << 1 | 1, at.0],
        });
        if number as usize == self.accounts.len() {
            self.accounts.push(Account::default());
        }
        number
    }

    pub fn account_numbers(&self) -> std::ops::Range<u32> {
        0..self.places.len()
    }

    pub fn place(&self, account: u32) -> Place {
        let operation = match self.places.key(account) {
            [_, code, bci] if code & 1 == 0 => Operation::Bytecode(MethodId::from_raw(code >> 1), bci),
            [_, code, at] => Operation::Compiled(code >> 1, Position(at)),
        };
        Place { callers: self.places.key(account)[0], operation }
    }

    /// The steps that are in no account yet, and are no collection's.
    pub fn unexplained(&self, now: Reading) -> u64 {
        (now.steps - self.entered.steps).saturating_sub(now.collecting - self.entered.collecting)
    }

    pub fn enter_price(&mut self, place: Place, steps: u64) {
        let account = self.open(place);
        self.accounts[account as usize].priced += steps;
        self.entered.steps += steps;
    }

    /// Enters all that has been used and is in no account yet.
    pub fn settle(&mut self, place: Place, now: Reading, runtime: &Runtime) {
        if now == self.entered {
            return;
        }
        let (number, extra) = (self.open(place), self.unexplained(now));
        let (account, bytes) = (&mut self.accounts[number as usize], now.bytes.saturating_sub(self.entered.bytes));
        if bytes > 0 && account.unpaid == 0 {
            self.with_unpaid_bytes.push(number);
        }
        (account.extra, account.bytes, account.unpaid) =
            (account.extra + extra, account.bytes + bytes, account.unpaid + bytes);
        let collecting = now.steps - self.entered.steps - extra;
        if collecting > 0 {
            self.accounts[number as usize].collecting += self.bill_allocators(collecting, runtime);
        }
        self.entered = now;
    }

    /// A collection charges by the byte, and so its cost is not the fault of whoever happened to fill the nursery.
    /// Returns the steps that are left over, such as those of a full collection's copying.
    fn bill_allocators(&mut self, mut steps: u64, runtime: &Runtime) -> u64 {
        let bytes_per_step = u64::from(runtime.prices.interpreted().allocated_bytes_per_step);
        for number in self.with_unpaid_bytes.drain(..) {
            let account = &mut self.accounts[number as usize];
            let bill = steps.min(std::mem::take(&mut account.unpaid) / bytes_per_step);
            account.collecting += bill;
            steps -= bill;
        }
        steps
    }

    pub fn number_of(&mut self, context: Context) -> u32 {
        self.contexts.number([context.stack, context.line, 0])
    }

    /// The context at a place, with the methods that were inlined there.
    pub fn context_at(&mut self, runtime: &Runtime, Place { callers, operation }: Place) -> Context {
        let [stack, line, _] = self.contexts.key(callers);
        let outer = Context { stack, line };
        match operation {
            Operation::Bytecode(method, bci) => self.stacks.within(runtime, outer, method, bci),
            Operation::Compiled(id, at) => {
                let (compilation, program) = self.compilation(id);
                let chain: Vec<_> = compilation.chain(program.origin(&compilation, at)).collect();
                chain.iter().rfold(outer, |outer, origin| self.stacks.within(runtime, outer, origin.method, origin.bci))
            }
        }
    }

    /// The number of that context, for a frame that is called from the place.
    pub fn call_from(&mut self, runtime: &Runtime, place: Place) -> u32 {
        let account = self.open(place) as usize;
        if let Some(inner) = self.accounts[account].inner {
            return inner;
        }
        self.stacks.is_crowded = self.accounts.len() >= MANY_ACCOUNTS;
        let mut context = self.context_at(runtime, place);
        if self.accounts.len() >= MOST_ACCOUNTS && self.contexts.find([context.stack, context.line, 0]).is_none() {
            (context.stack, self.stacks.is_folded) = (NONE, true);
        }
        let inner = self.number_of(context);
        *self.accounts[account].inner.insert(inner)
    }
}

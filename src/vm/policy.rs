//! An inlining policy written in Java.
//!
//! It runs on a VM of its own, in a sandbox, so it can neither see the program nor add to its cost. The two talk
//! through that VM's standard streams (`siphon/PolicyDriver.java` is the other end). A policy that fails does not stop
//! the program: no call is inlined on its word from then on, and the error is kept for whoever reports the run.

use std::cell::RefCell;

use super::{Jdk, Mode, Program, Settings, Status, Vm};
use crate::compiler::inliner::{CallSite, Policy, Protection};
use crate::engine::Adviser;
use crate::events::decision::{Advice, Decision, Inlined, NotInlined};
use crate::host::{Host, MemoryHost, Sandbox, Stream};
use crate::runtime::{Attempt, Interrupt};

/// The steps that one decision may take. The first also pays for the policy's start.
const DECISION_STEPS: u64 = 40_000_000;
/// The steps that all of a run's decisions may take.
const RUN_STEPS: u64 = 1_000_000_000;
const HEAP: u64 = 16 << 20;
const MAX_REASON: usize = 500;
const FAILED: Decision = Decision::Keep(NotInlined::PolicyFailed);

#[derive(Clone)]
pub struct JavaPolicy {
    name: String,
    pub vm: Vm,
    memory: MemoryHost,
    /// The cost at which the open question was put.
    asked_at: Option<u64>,
    /// The decisions of a compilation that had to wait for a pack. It asks again, and the policy must not notice.
    decisions: Vec<Decision>,
    error: Option<String>,
}

impl Vm {
    /// Has a class that implements `siphon.InlinePolicy` decide what is inlined. Call this before the run starts.
    pub fn set_policy(&mut self, policy: Program) {
        self.policy = Some(JavaPolicy::new(&self.jdk, policy).into());
    }

    /// How that policy failed, if it has.
    pub fn policy_error(&self) -> Option<&str> {
        self.policy.as_ref()?.error.as_deref()
    }
}

impl JavaPolicy {
    fn new(jdk: &Jdk, policy: Program) -> Self {
        let settings = Settings {
            mode: Mode::Interpret,
            max_heap: HEAP,
            max_steps: Some(RUN_STEPS),
            max_events: 0,
            max_output: 16 << 20,
            ..Settings::default()
        };
        let name = policy.main_class;
        let driver =
            Program { main_class: "siphon.PolicyDriver".into(), files: policy.files, arguments: vec![name.clone()] };
        let vm = Vm::new(jdk, settings, driver).expect("these settings are fixed, and usable");
        Self { name, vm, memory: MemoryHost::new(), asked_at: None, decisions: Vec::new(), error: None }
    }

    /// The policy's decision, or the name of the pack that it is waiting for.
    fn ask(&mut self, site: &CallSite, outer: &mut dyn Host) -> Result<Decision, String> {
        if self.error.is_some() {
            return Ok(FAILED);
        }
        if self.asked_at.is_none() {
            self.memory.push_input(encode(site));
        }
        let deadline = *self.asked_at.get_or_insert(self.vm.cost()) + DECISION_STEPS;
        let stopped = loop {
            match self.vm.run(&mut Sandbox { memory: &mut self.memory, outer }, DECISION_STEPS) {
                _ if self.vm.cost() > deadline => break format!("it had not answered after {DECISION_STEPS} steps"),
                Status::OutOfBudget => {}
                Status::NeedPack(name) => return Err(name),
                Status::NeedInput => break "it waited for input".into(),
                Status::Exited(status) => break format!("it exited with status {status}"),
                Status::Halted(failure) => break failure.message,
            }
        };
        let is_late = self.vm.cost() > deadline;
        let (reply, printed) = (self.memory.text(Stream::Out), self.memory.text(Stream::Err));
        self.memory.take_output();
        self.asked_at = None;
        let cause = match reply.split_at_checked(1) {
            Some((mark @ ("+" | "-"), reason)) if !is_late => return Ok(decision(mark == "+", reason, &printed)),
            Some(("!", thrown)) if !is_late => shortened(thrown, 4 * MAX_REASON),
            _ => stopped,
        };
        self.error = Some(format!(
            "the policy {} failed at the call from {} to {}: {cause}",
            self.name, site.caller, site.callee
        ));
        Ok(FAILED)
    }
}

/// The fields of `InlinePolicy.Site`, as a `DataInputStream` reads them.
fn encode(site: &CallSite) -> Vec<u8> {
    let int = |number: usize| i32::try_from(number).unwrap_or(i32::MAX).to_be_bytes();
    let mut bytes = Vec::new();
    for text in [&site.caller, &site.callee] {
        bytes.extend(int(text.len()).into_iter().chain(text.bytes()));
    }
    let numbers =
        [site.bci, site.depth, site.recursion, site.callee_bytes, site.inlined_bytes, site.count, site.caller_count];
    bytes.extend(numbers.into_iter().flat_map(|number| int(number as usize)));
    bytes.extend(site.share.to_be_bytes());
    bytes.push((site.protection == Protection::Guard).into());
    bytes.extend(int(site.arguments.iter().filter(|argument| argument.is_constant()).count()));
    bytes
}

fn shortened(text: &str, limit: usize) -> String {
    text.trim().chars().filter(|&c| !c.is_control() || "\n\t".contains(c)).take(limit).collect()
}

fn decision(inline: bool, reason: &str, printed: &str) -> Decision {
    let reason = shortened(reason, MAX_REASON).replace('\n', " ");
    let printed = (!printed.trim().is_empty()).then(|| shortened(printed, MAX_REASON));
    let advice = Advice { reason, printed };
    if inline { Decision::Inline(Inlined::JavaPolicy(advice)) } else { Decision::Keep(NotInlined::JavaPolicy(advice)) }
}

/// The policy as one compilation sees it.
struct Consultation<'a> {
    name: String,
    state: RefCell<ConsultationState<'a>>,
}

struct ConsultationState<'a> {
    policy: &'a mut JavaPolicy,
    host: &'a mut dyn Host,
    asked: usize,
    awaited_pack: Option<String>,
}

impl Policy for Consultation<'_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn decide(&self, site: &CallSite) -> Decision {
        let ConsultationState { policy, host, asked, awaited_pack } = &mut *self.state.borrow_mut();
        if *asked == policy.decisions.len() && awaited_pack.is_none() {
            match policy.ask(site, *host) {
                Ok(decision) => policy.decisions.push(decision),
                Err(pack) => *awaited_pack = Some(pack),
            }
        }
        *asked += 1;
        // A compilation that waits for a pack is thrown away, so any decision will do for the rest of it.
        policy.decisions.get(*asked - 1).cloned().unwrap_or(FAILED)
    }
}

impl Adviser for JavaPolicy {
    fn advise(&mut self, host: &mut dyn Host, compile: &mut dyn FnMut(&dyn Policy)) -> Attempt<()> {
        let name = self.name.clone();
        let consultation =
            Consultation { name, state: ConsultationState { policy: self, host, asked: 0, awaited_pack: None }.into() };
        compile(&consultation);
        if let Some(pack) = consultation.state.into_inner().awaited_pack {
            return Err(Interrupt::AdviserWaits(pack));
        }
        self.decisions.clear();
        Ok(())
    }
}

//! What an inlining policy is, and the facts that the compiler gives it.

use crate::events::decision::Decision;

/// Decides whether a call is worth inlining.
///
/// A policy is asked only when inlining would be correct and no pragma or command has settled the matter, so it can
/// change a program's speed but never its result.
pub trait Policy {
    /// The name that events give it.
    fn name(&self) -> &str;

    /// Whether to inline this target at this site.
    fn decide(&self, site: &CallSite) -> Decision;

    /// Whether it looks at a site's names and estimates, which take time to make.
    fn reads_details(&self) -> bool {
        true
    }
}

/// The facts about one target of one call.
#[derive(Clone, Debug, Default)]
pub struct CallSite {
    /// Spelt `pkg.Class::name`, as is `callee`.
    pub caller: String,
    pub callee: String,
    pub bci: u32,
    /// 1 for a call in the method being compiled. The JDK's method handle plumbing is not counted.
    pub depth: u32,
    /// How many times the callee is already in the chain of callers.
    pub recursion: u32,
    pub callee_bytes: u32,
    /// The callee's size in Jikes RVM's units.
    pub callee_estimate: u32,
    /// The size of the callee's own compiled code, at four bytes an operation, or 0 if it has none.
    pub callee_compiled_bytes: u32,
    /// The callee only returns a field of its receiver.
    pub accessor: bool,
    pub constructor: bool,
    pub throwable_constructor: bool,
    pub interface_call: bool,
    /// The size of the method being compiled, in Jikes RVM's units.
    pub root_estimate: u32,
    /// The bytecode inlined so far in this compilation.
    pub inlined_bytes: u32,
    /// How often the interpreter made this call to this target.
    pub count: u32,
    /// How often it made this call to any target.
    pub site_count: u32,
    /// How often the caller was invoked.
    pub caller_count: u32,
    /// How many calls the interpreter made at all the sites that this compilation has seen so far.
    pub total_count: u32,
    /// Whether the caller has run often enough for a count of zero to mean something.
    pub profiled: bool,
    /// The part of the site's calls that went to this target, from 0 to 1.
    pub share: f64,
    pub protection: Protection,
    /// Receiver first.
    pub arguments: Vec<Argument>,
}

/// What inlining this target would take to stay correct.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protection {
    #[default]
    None,
    /// An assumption about the class hierarchy, which costs nothing while it holds.
    Assumption,
    /// A test of the receiver's class.
    Guard,
}

/// What the compiler knows about an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Unknown,
    IntConstant,
    /// A long, float or double.
    OtherConstant,
    /// Null, or a known object.
    ObjectConstant,
    ExactObject,
    ExactArray,
    /// An object that was passed to the method being compiled.
    Preexisting,
}

impl Argument {
    /// Whether its value is known.
    pub fn is_constant(self) -> bool {
        matches!(self, Self::IntConstant | Self::OtherConstant | Self::ObjectConstant)
    }
}

//! What an inlining policy is, and the facts that the compiler gives it.

use crate::events::decision::{Decision, Inlined, NotInlined};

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

    /// Why it would not carry out an order to inline, if it would not.
    fn overrules(&self, _order: &Inlined, _site: &CallSite) -> Option<NotInlined> {
        None
    }

    /// Whether it wants C2's ways in what is not otherwise a policy's to decide, such as which targets get a guard.
    fn follows_c2(&self) -> bool {
        false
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
    /// How many inlined calls lead to the caller, not counting those into and out of lambda forms.
    pub level: u32,
    /// How many times the callee is already in the chain of callers.
    pub recursion: u32,
    pub callee_bytes: u32,
    /// The callee's size in Jikes RVM's units.
    pub callee_estimate: u32,
    /// An estimate of the callee's own machine code, or 0 if it has not been compiled.
    pub callee_compiled_bytes: u32,
    pub callee_has_run: bool,
    /// How often an exception left the callee during its first calls.
    pub callee_throws: u32,
    /// The callee only gets or sets a field of its receiver.
    pub accessor: bool,
    /// The callee is a constructor or a part of one, or it returns a box or an iterator.
    pub makes_object: bool,
    pub unboxing: bool,
    pub throwable_constructor: bool,
    /// The callee is a method of an exception, the caller is itself inlined, and what is being compiled is no exception.
    pub nested_exception_method: bool,
    pub interface_call: bool,
    pub from_lambda_form: bool,
    /// The size of the method being compiled, in Jikes RVM's units.
    pub root_estimate: u32,
    /// The bytecode inlined so far in this compilation.
    pub inlined_bytes: u32,
    /// The caller's bytecode, and what has so far been inlined into this copy of it.
    pub caller_tree_bytes: u32,
    /// How often the interpreter made this call to this target.
    pub count: u32,
    /// How often it made this call to any target.
    pub site_count: u32,
    /// How often the caller was invoked.
    pub caller_count: u32,
    /// How many calls the interpreter made in the whole program.
    pub total_count: u64,
    /// Whether the caller has been counted often enough for a count of zero to mean something.
    pub profiled: bool,
    /// Whether the caller has run often enough for C2 to trust its profile.
    pub mature: bool,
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

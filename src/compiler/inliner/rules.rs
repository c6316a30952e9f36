//! The decisions that are not a policy's to make.

use super::{Inliner, Situation};
use crate::events::decision::{Decision, Inlined, NotInlined};
use crate::options::CommandAction;
use crate::runtime::{ClassState, InlineCondition, MethodId, Pragmas};

/// Whatever a policy or a pragma says, a compilation must end. These are far beyond what the built-in policies reach.
const DEEPEST: u32 = 64;
const MOST_NODES: u32 = 12_000;

impl Inliner<'_> {
    /// Whether the compiler may do a library method's work itself.
    pub fn allows_intrinsic(&self, method: MethodId) -> bool {
        self.known.classes.holder(method).is_jdk() && !self.is_disallowed(method)
    }

    /// The command that decides whether the method is inlined, if there is one.
    fn command(&self, method: MethodId) -> Option<CommandAction> {
        let (known, info) = (self.known, self.known.classes.method_info(method));
        known.options.inlining_command(&known.classes.holder(method).name, &info.name, &info.descriptor)
    }

    fn is_disallowed(&self, method: MethodId) -> bool {
        matches!(self.command(method), Some(CommandAction::DontInline | CommandAction::Exclude))
    }

    /// The decision, if it is not the policy's to make.
    pub(super) fn settled(&self, callee: MethodId, situation: &Situation) -> Option<Decision> {
        // C2 too does these with routines of its own.
        let is_candidate = self.known.classes.pragmas(callee).contains(Pragmas::INTRINSIC_CANDIDATE);
        let is_the_vms = (self.replaced)(callee) || self.known.classes.method(callee).flags.is_native();
        if is_candidate && is_the_vms && !self.is_disallowed(callee) {
            return Some(Decision::Inline(Inlined::VmRoutine));
        }
        self.forbidden(callee, situation).map(Decision::Keep).or_else(|| self.ordered(callee, situation))
    }

    /// Why the callee must stay a call, if it must.
    fn forbidden(&self, callee: MethodId, situation: &Situation) -> Option<NotInlined> {
        let known = self.known;
        let (flags, pragmas, holder) =
            (known.classes.method(callee).flags, known.classes.pragmas(callee), known.classes.holder(callee));
        if flags.is_native() {
            Some(NotInlined::Native)
        } else if flags.is_abstract() {
            Some(NotInlined::Abstract)
        } else if pragmas.contains(Pragmas::NO_INLINE) {
            Some(NotInlined::NoInlinePragma)
        } else if pragmas.contains(Pragmas::NO_OPT_COMPILE) {
            Some(NotInlined::NoOptCompilePragma)
        } else if self.is_disallowed(callee) {
            Some(NotInlined::CompileCommand)
        } else if pragmas.contains(Pragmas::DONT_INLINE) {
            Some(NotInlined::DontInlineAnnotation)
        } else if (self.replaced)(callee) {
            Some(NotInlined::VmRoutine)
        } else if holder.state == ClassState::Loaded && !holder.is_jdk() {
            Some(NotInlined::NotLinked)
        } else {
            too_far(situation)
        }
    }

    /// What a command, a pragma or a flag orders.
    fn ordered(&self, callee: MethodId, situation: &Situation) -> Option<Decision> {
        let (options, pragmas) = (self.known.options, self.known.classes.pragmas(callee));
        if !options.inline {
            // C2 still inlines accessors.
            return (!self.follows_c2()).then_some(Decision::Keep(NotInlined::InliningOff));
        }
        let order = if self.command(callee) == Some(CommandAction::Inline) {
            Inlined::CompileCommand
        } else if pragmas.contains(Pragmas::FORCE_INLINE) {
            Inlined::ForceInlineAnnotation
        } else if pragmas.contains(Pragmas::INLINE) && self.meets_condition(callee, situation) {
            Inlined::InlinePragma
        } else {
            return None;
        };
        // Unrelated handles share the library's plumbing, so meeting it again is not recursion.
        let (recursion, limit) = (situation.recursion(callee), options.max_recursive_inline_level);
        if recursion > limit && self.known.classes.holder(callee).package() != "java/lang/invoke" {
            return Some(Decision::Keep(NotInlined::TooRecursive { recursion, limit }));
        }
        Some(Decision::Inline(order))
    }

    fn meets_condition(&self, callee: MethodId, Situation { arguments, .. }: &Situation) -> bool {
        match self.known.classes.inline_condition(callee) {
            InlineCondition::Always => true,
            InlineCondition::AllArgumentsAreConstant => arguments.iter().all(|argument| argument.is_constant()),
            InlineCondition::ArgumentsAreConstant(positions) => {
                positions.iter().all(|&position| arguments.get(position as usize).is_some_and(|it| it.is_constant()))
            }
            InlineCondition::AssertionsDisabled => !self.known.options.assertions.by_default,
        }
    }
}

fn too_far(situation: &Situation) -> Option<NotInlined> {
    let (depth, nodes) = (situation.chain.len() as u32, situation.graph_size as u32);
    if depth > DEEPEST {
        return Some(NotInlined::DepthLimit { depth, limit: DEEPEST });
    }
    (nodes > MOST_NODES).then_some(NotInlined::NodeLimit { nodes, limit: MOST_NODES })
}

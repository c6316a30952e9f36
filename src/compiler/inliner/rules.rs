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

    fn is_commanded(&self, action: CommandAction, method: MethodId) -> bool {
        let (known, options) = (self.known, self.known.options);
        !options.commands.is_empty() && {
            let info = known.classes.method_info(method);
            options.commands(action, &known.classes.holder(method).name, &info.name, &info.descriptor)
        }
    }

    fn is_disallowed(&self, method: MethodId) -> bool {
        self.is_commanded(CommandAction::DontInline, method) || self.is_commanded(CommandAction::Exclude, method)
    }

    /// Why the callee must stay a call, if it must.
    pub(super) fn forbidden(&self, callee: MethodId, situation: &Situation) -> Option<NotInlined> {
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
    pub(super) fn ordered(&self, callee: MethodId, situation: &Situation) -> Option<Decision> {
        let (options, pragmas) = (self.known.options, self.known.classes.pragmas(callee));
        if !options.inline {
            return Some(Decision::Keep(NotInlined::InliningOff));
        }
        let order = if self.is_commanded(CommandAction::Inline, callee) {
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

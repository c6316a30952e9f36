//! What the pragmas on a method mean to the inliner and to a walk of the stack.

use super::pragmas::{Decoder, PACKAGE};
use crate::classfile::{Constant, ElementValue};
use crate::runtime::{Class, ClassId, Classes, MethodId, PragmaMatching, Pragmas};

/// When `@Inline` applies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InlineCondition {
    Always,
    AllArgumentsAreConstant,
    /// By position. The receiver, if there is one, is 0.
    ArgumentsAreConstant(Vec<i32>),
    AssertionsDisabled,
}

impl Classes {
    /// The pragmas that count for a method.
    #[inline]
    pub fn pragmas(&self, method: MethodId) -> Pragmas {
        self.method(method).pragmas
    }

    /// Whether a method is plumbing of reflection or of method handles, and so never counts as anyone's caller.
    pub fn only_passes_calls_on(&self, method: MethodId) -> bool {
        let holder = self.holder(method);
        let is_accessor = |class: ClassId| &*self[class].name == "jdk/internal/reflect/MethodAccessorImpl";
        holder.is_jdk()
            && (self.pragmas(method).contains(Pragmas::LAMBDA_FORM)
                || holder.superclass.is_some_and(is_accessor)
                || &*holder.name == "java/lang/reflect/Method" && &*self.method_info(method).name == "invoke")
    }

    pub fn inline_condition(&self, method: MethodId) -> InlineCondition {
        let annotations = self.method_info(method).attributes.annotations(&self.method_file(method).pool);
        let inline = annotations.iter().find(|annotation| annotation.name.strip_prefix(PACKAGE) == Some("Inline"));
        let element = |name| inline.and_then(|inline| inline.element(name));
        match element("value") {
            Some(ElementValue::Enum("AllArgumentsAreConstant")) => InlineCondition::AllArgumentsAreConstant,
            Some(ElementValue::Enum("AssertionsDisabled")) => InlineCondition::AssertionsDisabled,
            Some(ElementValue::Enum("ArgumentsAreConstant")) => {
                let listed =
                    if let Some(ElementValue::Array(listed)) = element("arguments") { &listed[..] } else { &[] };
                let positions = listed.iter().filter_map(|value| match value {
                    ElementValue::Primitive(Constant::Int(position)) => Some(*position),
                    _ => None,
                });
                InlineCondition::ArgumentsAreConstant(positions.collect())
            }
            _ => InlineCondition::Always,
        }
    }

    /// The pragma written on a method that bears on inlining, whether or not it counts, with its internal name.
    pub(in crate::runtime) fn inlining_pragma(&self, method: MethodId) -> Option<(Pragmas, String)> {
        let by_precedence = [
            (Pragmas::NO_INLINE, "NoInline"),
            (Pragmas::NO_OPT_COMPILE, "NoOptCompile"),
            (Pragmas::INLINE, "Inline"),
            (Pragmas::PURE, "Pure"),
        ];
        let Class { loader, trusted, hidden, .. } = *self.holder(method);
        let decoder = Decoder::new(self.method_file(method), loader, trusted, hidden, PragmaMatching::ByName);
        let written = decoder.written(&self.method_info(method).attributes);
        let (bit, simple_name) = by_precedence.into_iter().find(|(bit, _)| written.contains(*bit))?;
        Some((bit, format!("{PACKAGE}{simple_name}")))
    }
}

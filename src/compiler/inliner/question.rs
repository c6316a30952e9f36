//! Gathering the facts that a policy is given about a call.

use super::{Call, CallSite, Certainty, Inliner, Protection, Situation, estimate};
use crate::classfile::descriptor;
use crate::compiler::bodies::Bodies;
use crate::runtime::{MethodId, Pragmas};

const INVOKEINTERFACE: u8 = 0xb9;
/// A caller that has been counted fewer times than this says too little about a call that it has not made.
const TELLING_INVOCATIONS: u32 = 10;

/// Each class of box, and the descriptor of what it holds.
const BOXES: [(&str, &str); 8] = [
    ("java/lang/Boolean", "Z"),
    ("java/lang/Byte", "B"),
    ("java/lang/Character", "C"),
    ("java/lang/Short", "S"),
    ("java/lang/Integer", "I"),
    ("java/lang/Long", "J"),
    ("java/lang/Float", "F"),
    ("java/lang/Double", "D"),
];

impl Inliner<'_> {
    pub(super) fn site(&self, call: &Call, callee: MethodId, situation: &Situation, bodies: &mut Bodies) -> CallSite {
        let (known, chain) = (self.known, &situation.chain[..]);
        let has = |method: MethodId, pragmas| known.classes.pragmas(method).intersects(pragmas);
        let is_of_throwable = |method| known.is_subtype(known.classes.method(method).class, known.known.throwable);
        let (protection, count) = match call.certainty {
            Certainty::Assumed(_) => (Protection::Assumption, call.count),
            Certainty::Guarded(_, seen) => (Protection::Guard, seen),
            _ => (Protection::None, call.count),
        };
        let (constructor, own_code) =
            (known.classes.method_info(callee).is_constructor(), known.classes.method(callee).compiled_size);
        let mut site = CallSite {
            bci: call.origin.bci,
            depth: 1 + chain[1..].iter().filter(|&&it| !has(it, Pragmas::LAMBDA_FORM | Pragmas::FORCE_INLINE)).count()
                as u32,
            level: chain.windows(2).filter(|call| !call.iter().any(|&it| has(it, Pragmas::LAMBDA_FORM))).count() as u32,
            recursion: situation.recursion(callee),
            callee_bytes: known.bytecode_size(callee),
            callee_compiled_bytes: own_code,
            callee_has_run: own_code > 0 || known.classes.invocations(&known.heap, callee) > 0,
            callee_throws: known.profiles.early_throws(callee),
            accessor: self.is_accessor(callee),
            makes_object: constructor || self.helps_to_make_object(callee, chain),
            unboxing: self.is_unboxing(callee),
            throwable_constructor: constructor && is_of_throwable(callee),
            nested_exception_method: chain.len() > 1 && is_of_throwable(callee) && !is_of_throwable(chain[0]),
            interface_call: call.opcode == INVOKEINTERFACE,
            from_lambda_form: has(call.origin.method, Pragmas::LAMBDA_FORM),
            inlined_bytes: self.inlined_bytes,
            caller_tree_bytes: self.weight(call.origin.method) + self.weighed_bytes - situation.weighed_before_caller,
            count,
            site_count: call.count,
            caller_count: call.caller_count,
            profiled: call.count > 0 || call.caller_count >= TELLING_INVOCATIONS,
            mature: call.mature,
            share: if call.count == 0 { 1.0 } else { (f64::from(count) / f64::from(call.count)).min(1.0) },
            protection,
            arguments: situation.arguments.clone(),
            ..CallSite::default()
        };
        if self.policy.reads_details() {
            let mut size =
                |method| bodies.of(method).map_or(u32::from(u16::MAX), |body| estimate::size(known, method, &body));
            (site.callee_estimate, site.root_estimate) = (size(callee), size(chain[0]));
            (site.caller, site.callee) =
                (known.classes.method_name(call.origin.method), known.classes.method_name(callee));
            site.total_count = *self.all_calls.get_or_init(|| known.profiles.all_calls(&known.heap));
        }
        site
    }

    /// The bytes that a method counts for against `DesiredMethodLimit`.
    pub(super) fn weight(&self, method: MethodId) -> u32 {
        if self.known.classes.pragmas(method).contains(Pragmas::FORCE_INLINE) {
            0
        } else {
            self.known.bytecode_size(method)
        }
    }

    fn is_accessor(&self, method: MethodId) -> bool {
        let parameters = self.known.classes.method_info(method).argument_kinds().count();
        self.known.classes.code(method).is_some_and(|code| match code.bytes[..] {
            // aload_0, getfield, and a return
            [0x2a, 0xb4, _, _, 0xac..=0xb0] => parameters == 1,
            // aload_0, a load of local 1, putfield, return
            [0x2a, 0x1b | 0x1f | 0x23 | 0x27 | 0x2b, 0xb5, _, _, 0xb1] => parameters == 2,
            _ => false,
        })
    }

    /// What the method's class holds, if that class is a box.
    fn boxed_type(&self, method: MethodId) -> Option<&'static str> {
        let holder = self.known.classes.holder(method);
        BOXES.iter().find(|(name, _)| *name == &*holder.name).map(|&(_, held)| held)
    }

    fn is_unboxing(&self, method: MethodId) -> bool {
        let info = self.known.classes.method_info(method);
        info.name.ends_with("Value")
            && self.boxed_type(method).is_some_and(|held| info.descriptor.strip_prefix("()") == Some(held))
    }

    /// Whether the callee boxes, returns an iterator, or is a method that an inlined constructor inherits or declares.
    fn helps_to_make_object(&self, callee: MethodId, chain: &[MethodId]) -> bool {
        let (known, info) = (self.known, self.known.classes.method_info(callee));
        let boxes = &*info.name == "valueOf"
            && self.boxed_type(callee).is_some_and(|held| descriptor::parameters(&info.descriptor).eq([held]));
        let holder = known.classes.method(callee).class;
        let serves_constructor = chain[1..].last().is_some_and(|&caller| {
            known.classes.method_info(caller).is_constructor()
                && known.classes.superclasses(known.classes.method(caller).class).any(|class| class == holder)
        });
        let result = descriptor::result(&info.descriptor);
        let returns_iterator = result.starts_with('L')
            && known.loaders.find_for_descriptor(&known.classes, known.classes[holder].loader, result).is_some_and(
                |class| {
                    let mut types = known.classes[class].all_interfaces.iter().chain([&class]);
                    types.any(|&it| &*known.classes[it].name == "java/util/Iterator")
                },
            );
        boxes || serves_constructor || returns_iterator
    }
}

//! Type tests, and what the builder learns from a test that has been passed.

use super::{Builder, Parsed};
use crate::classfile::Kind;
use crate::compiler::ir::{Condition, Facts, Failure, MemoryLocation, Operation, Protection, Protections, ValueId};
use crate::compiler::passes::fold::{self, Test};
use crate::events::{TrapAction, TrapReason};
use crate::runtime::ClassId;

impl Builder<'_, '_> {
    pub(super) fn facts(&self, value: ValueId) -> Facts {
        self.here.facts(&self.graph, value)
    }

    /// Whether a canonical test always holds on this path, or never does.
    pub(super) fn decide(&self, test: Test) -> Option<bool> {
        if self.graph.is_null(test.2) && self.facts(test.1).non_null {
            return Some(test.0 == Condition::Ne);
        }
        fold::decide(&self.graph, test)
    }

    /// Notes what follows from a canonical test that holds from here on.
    pub(super) fn learn(&mut self, Test(condition, x, y): Test, shown_by: Protection) {
        let (node, shown_by) = (&self.graph.nodes[x], &shown_by.into());
        if condition == Condition::Ne && self.graph.is_null(y) {
            self.here.learn(x, Facts { non_null: true, ..self.facts(x) }, shown_by);
        } else if let (Condition::Eq, Operation::Load(MemoryLocation::CLASS), Some(record)) =
            (condition, node.operation, self.graph.as_int(y))
        {
            let object = node.inputs[0];
            if let Some(class) = self.known.class_of_record(record) {
                self.here.learn(object, Facts::exactly(class), shown_by);
            }
        } else if let (Condition::Ne, Some(0), Some(&(object, class))) =
            (condition, self.graph.as_int(y), self.instance_tests.get(&x))
        {
            self.here.learn(object, Facts { non_null: true, ..self.known.both(self.facts(object), class) }, shown_by);
        }
    }

    /// Notes that the value is null or an instance of the class.
    pub(super) fn learn_class(&mut self, object: ValueId, class: ClassId, shown_by: &Protections) {
        self.here.learn(object, self.known.both(self.facts(object), class), shown_by);
    }

    pub(super) fn record(&mut self, class: ClassId) -> ValueId {
        self.graph.int(self.known.record(class))
    }

    pub(super) fn class_of(&mut self, object: ValueId) -> ValueId {
        match self.facts(object).exact_class() {
            Some(class) => self.record(class),
            None => self.compute(Operation::Load(MemoryLocation::CLASS), [object], Kind::Int),
        }
    }

    /// The test that an object, not null, has exactly this class.
    pub(super) fn exact_test(&mut self, object: ValueId, class: ClassId) -> Test {
        let test = Test(Condition::Eq, self.class_of(object), self.record(class));
        fold::canonical(&self.graph, test)
    }

    /// The test that an object is an instance of a class, which null passes or not as the caller likes.
    pub(super) fn instance_test(&mut self, object: ValueId, class: ClassId, null_passes: bool) -> Test {
        let (null, zero) = (self.null(), self.graph.int(0));
        let verdict = |holds| Test(if holds { Condition::Eq } else { Condition::Ne }, zero, zero);
        let not_null = Test(Condition::Ne, object, null);
        match self.known.is_instance_by(self.facts(object), class) {
            _ if object == null => return verdict(null_passes),
            Some(holds) if holds == null_passes => return verdict(holds),
            Some(holds) => return if holds { not_null } else { not_null.negated() },
            None => {}
        }
        // Null borrows a class that gives it the right result, which spares the code a branch.
        let (wanted, unrelated) = (self.record(class), self.record(self.known.unrelated_class()));
        let own = self.class_of(object);
        let actual = self.select(not_null, own, if null_passes { wanted } else { unrelated });
        if self.known.is_leaf(class) {
            return fold::canonical(&self.graph, Test(Condition::Eq, actual, wanted));
        }
        Test(Condition::Ne, self.compute(Operation::IsSubtype, [actual, wanted], Kind::Int), zero)
    }

    /// Speculates that a cast, `instanceof` or array store goes on seeing what it has seen: no null, or only one class.
    pub(super) fn speculate_on_profile(&mut self, object: ValueId) -> Parsed {
        let profile = self.known.profiles.types(&self.known.heap, self.scope.method, self.scope.bci);
        let settled = self.graph.as_constant(object).is_some() || self.facts(object).exact;
        if settled
            || !self.scope.mature
            || profile.count == 0
            || profile.nulls > 0
            || self.has_trapped(TrapReason::NullCheck)
        {
            return Ok(());
        }
        let not_null = Test(Condition::Ne, object, self.null());
        self.guard(not_null, TrapReason::NullCheck, TrapAction::MakeNotEntrant)?;
        match profile.classes[..] {
            [(only, _)] if self.may_speculate_on(object, only) && !self.has_trapped(TrapReason::ClassCheck) => {
                let test = self.exact_test(object, only);
                self.guard(test, TrapReason::ClassCheck, TrapAction::MaybeRecompile).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// A profile is shared by all of a method's callers, so it may name a class that is impossible here.
    pub(super) fn may_speculate_on(&self, object: ValueId, class: ClassId) -> bool {
        let bound = self.facts(object).class;
        self.known.options.use_type_profile
            && self.scope.mature
            && bound.is_none_or(|bound| self.known.is_subtype(class, bound))
    }

    /// Makes ready to test an object. The interpreter does not load the class for null, so it may well be missing.
    fn prepare_test(&mut self, object: ValueId, class: Option<ClassId>) -> Parsed<Option<ClassId>> {
        match class {
            None => {
                let (is_null, trap) = (Test(Condition::Eq, object, self.null()), self.unloaded());
                self.guard(is_null, trap.reason, trap.action)?;
            }
            Some(class) if self.known.is_instance_by(self.facts(object), class).is_some() => {}
            Some(_) => self.speculate_on_profile(object)?,
        }
        Ok(class)
    }

    pub(super) fn check_cast(&mut self, object: ValueId, class: Option<ClassId>) -> Parsed<ValueId> {
        let Some(class) = self.prepare_test(object, class)? else { return Ok(self.null()) };
        let test = self.instance_test(object, class, true);
        let cast = self.check(test, TrapReason::ClassCheck, Failure::ClassCast(class), &[object])?;
        self.learn_class(object, class, &cast);
        Ok(object)
    }

    pub(super) fn instance_of(&mut self, object: ValueId, class: Option<ClassId>) -> Parsed<ValueId> {
        Ok(match self.prepare_test(object, class)? {
            Some(class) => self.is_instance(object, class),
            None => self.graph.int(0),
        })
    }

    /// 1 or 0.
    pub(super) fn is_instance(&mut self, object: ValueId, class: ClassId) -> ValueId {
        let test = self.instance_test(object, class, false);
        if let Some(holds) = self.decide(test) {
            return self.graph.int(holds.into());
        }
        if self.graph.nodes[test.1].operation == Operation::IsSubtype {
            self.instance_tests.insert(test.1, (object, class));
        }
        self.compute(Operation::Compare(test.0), [test.1, test.2], Kind::Int)
    }
}

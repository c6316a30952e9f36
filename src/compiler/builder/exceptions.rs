//! Checks that can fail, calls that can throw, and the search for a handler.
//!
//! Exceptions are a speculation like any other. A null check is at first only a guard, and a handler is not compiled at
//! all; the interpreter does the throwing and the catching. Once that has happened, the next compilation does it
//! itself.

use super::{Builder, EarlyExit, Parsed};
use crate::classfile::{self, Kind};
use crate::compiler::ir::{Callee, Condition, Facts, Failure, Operation, Protection, Protections};
use crate::compiler::ir::{ResumeMode, Terminator, Trap, ValueId};
use crate::compiler::passes::fold::{self, Test};
use crate::events::{TrapAction, TrapReason};

const COLD_HANDLER: Trap = Trap { reason: TrapReason::Unreached, action: TrapAction::Reinterpret };

/// Under `-XX:+OmitStackTraceInFastThrow`, a failure throws an object of this class that was made beforehand. With a
/// handler in the same compilation, the throw is then only a jump.
fn shared_class(failure: Failure) -> Option<&'static str> {
    Some(match failure {
        Failure::NullPointer => "java/lang/NullPointerException",
        Failure::DivisionByZero => "java/lang/ArithmeticException",
        Failure::IndexOutOfBounds => "java/lang/ArrayIndexOutOfBoundsException",
        Failure::ClassCast(_) => "java/lang/ClassCastException",
        Failure::ArrayStore => "java/lang/ArrayStoreException",
        Failure::NegativeArraySize => return None,
    })
}

impl Builder<'_, '_> {
    pub(super) fn null_check(&mut self, object: ValueId) -> Parsed {
        let test = Test(Condition::Ne, object, self.null());
        self.check(test, TrapReason::NullCheck, Failure::NullPointer, &[]).map(drop)
    }

    /// Goes on where the test holds. Where it does not, the instruction throws. Returns the guard or branch.
    pub(super) fn check(
        &mut self,
        test: Test,
        reason: TrapReason,
        failure: Failure,
        details: &[ValueId],
    ) -> Parsed<Protections> {
        let test = fold::canonical(&self.graph, test);
        let decided = self.decide(test);
        if decided != Some(true) && !self.has_trapped(reason) {
            // One range check may stand in for several, so C2 trusts none of the code once one has failed.
            let is_final = reason == TrapReason::RangeCheck;
            let action = if is_final { TrapAction::MakeNotEntrant } else { TrapAction::MaybeRecompile };
            return self.guard(test, reason, action);
        }
        self.note_check(test, decided);
        match decided {
            Some(true) => Ok(Protections::default()),
            Some(false) => self.raise(failure, details),
            None => {
                let failing = self.fork(test);
                self.aside(failing, |builder| builder.raise(failure, details))?;
                Ok(self.last_branch())
            }
        }
    }

    fn raise<T>(&mut self, failure: Failure, details: &[ValueId]) -> Parsed<T> {
        let thrown = match shared_class(failure).and_then(|class| self.known.runtime.shared_exception(class)) {
            Some(shared) => {
                let exception = self.object(shared);
                self.throw(exception, true)
            }
            None => self.call(Callee::Raise(failure), details, None).map(drop),
        };
        thrown.and(Err(EarlyExit::PathEnds))
    }

    /// The branch with which the present block has just begun.
    fn last_branch(&self) -> Protections {
        Protection::Branch(self.here.block).into()
    }

    /// Whether an exception at the present instruction needs anything done to it in this compiled frame.
    pub(super) fn is_protected(&self) -> bool {
        self.scope.protected || !self.here.frame.monitors.is_empty() || !self.scope.block().catches.is_empty()
    }

    /// Appends a real call.
    pub(super) fn call(&mut self, callee: Callee, arguments: &[ValueId], result: Option<Kind>) -> Parsed<ValueId> {
        let call = self.stopping(Operation::Call(callee), arguments, result, ResumeMode::InCall);
        if self.is_protected() {
            let (normal, handler) = (self.new_block(), self.new_block());
            self.end(Terminator::Catch { normal, handler });
            let mut throwing = self.here.clone();
            (self.here.block, throwing.block) = (normal, handler);
            self.aside(throwing, |builder| {
                let exception = builder.append(Operation::Caught, &[], Some(Kind::Reference));
                builder.graph.nodes[exception].facts = Facts { non_null: true, ..Facts::default() };
                builder.throw(exception, matches!(callee, Callee::Raise(_)))
            })?;
        }
        Ok(call)
    }

    /// Goes to a handler or, if that has never caught anything, leaves it to the interpreter.
    fn enter_handler(&mut self, handler: classfile::BlockId, expected: bool) -> Parsed {
        let (known, method, start) = (self.known, self.scope.method, self.scope.plan.body.flow.blocks[handler].start);
        if expected || known.profiles.has_caught(method, start) || known.has_trapped(method, start, COLD_HANDLER.reason)
        {
            return self.go_to(handler);
        }
        let throwing_at = (std::mem::replace(&mut self.scope.bci, start), self.scope.before.take());
        let ended = self.deoptimize(COLD_HANDLER, ResumeMode::Reexecute);
        (self.scope.bci, self.scope.before) = throwing_at;
        ended
    }

    /// Ends the path in the handler that takes this exception, or outside the present method.
    pub(super) fn throw(&mut self, exception: ValueId, expected: bool) -> Parsed {
        self.here.frame.operands = vec![Some(exception)];
        let (known, method) = (self.known, self.scope.method);
        let catches = self.scope.block().catches.clone();
        for catch in catches {
            let Some(index) = catch.class else { return self.enter_handler(catch.block, expected) };
            let Some(class) = known.resolved_class(known.classes.method(method).class, index) else {
                return self.deoptimize(self.unloaded(), ResumeMode::Throwing);
            };
            let test = self.instance_test(exception, class, false);
            match self.decide(test) {
                Some(true) => return self.enter_handler(catch.block, expected),
                Some(false) => {}
                None => {
                    let caught = self.fork(test.negated());
                    self.aside(caught, |builder| {
                        builder.learn_class(exception, class, &builder.last_branch());
                        builder.enter_handler(catch.block, expected)
                    })?;
                }
            }
        }
        self.release_method_lock()?;
        let path = self.take_path_with(Some(exception));
        self.scope.throws.push(path);
        self.scope.expects_throw |= expected;
        Err(EarlyExit::PathEnds)
    }
}

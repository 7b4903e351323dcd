//! Generators and async functions. The function itself binds its parameters; its code runs in a
//! second closure that `state_machine` makes resumable. The protocols manifest describes the rest.

use morph_nir::{BinaryOp, Op, Test};
use morph_ssa::{Terminator, ValueId};
use oxc_ast::ast::YieldExpression;

use super::Lowerer;
use super::control::Leaving;
use super::frame::{Captured, Completion, Slot};
use crate::function_syntax::FunctionSyntax;
use crate::state_machine;

/// How a generator is resumed.
#[derive(Clone, Copy)]
enum Mode {
    Next = 0,
    Throw = 1,
    Return = 2,
}

#[derive(Clone, Copy)]
struct Resumption {
    mode: ValueId,
    sent: ValueId,
}

impl<'a> Lowerer<'a, '_> {
    /// Makes the closure in which `lower`'s code runs.
    fn resumable(&mut self, lower: impl FnOnce(&mut Self)) -> ValueId {
        let start = self.number(0);
        let is_once = self.frame.is_once;
        let is_variable = |(key, slot): (&_, &_)| matches!(slot, Slot::Variable(_)).then_some(*key);
        let mut variables: Vec<_> = self.frame.slots.iter().filter_map(is_variable).collect();
        variables.sort();
        let declaration = self.synthetic("resume");
        let closure = self.nested(declaration, true, |this| {
            debug_assert_eq!(this.frame.captures.len() as u32, state_machine::STATE);
            this.frame.capture(Captured::Value(start));
            this.frame.is_once = is_once;
            // The parameters that it reassigns become variables of its own.
            for key in variables {
                let value = this.frame.capture(Captured::Binding(key));
                this.fill_slot(key.1, value);
            }
            lower(this);
        });
        self.instantiate(closure)
    }

    fn suspend(&mut self, result: ValueId) {
        let resume = self.new_block();
        self.terminate(state_machine::suspension(result, resume));
        self.enter(resume);
    }

    pub(super) fn async_function(&mut self, syntax: FunctionSyntax<'a>) {
        let promise = self.operation("async_start", &[]);
        self.catching(
            |this| this.parameters(syntax),
            |this, error| {
                this.operation("async_reject", &[promise, error]);
                this.terminate(Terminator::Return(Some(promise)));
            },
        );
        self.run_async(promise, |this| this.code(syntax));
        self.terminate(Terminator::Return(Some(promise)));
    }

    /// Starts code that may await, and that settles `promise` as it completes.
    pub(super) fn run_async(&mut self, promise: ValueId, lower: impl FnOnce(&mut Self)) {
        let resume = self.resumable(|this| {
            let promise = this.frame.capture(Captured::Value(promise));
            this.frame.completion = Completion::Async { promise };
            this.catching(lower, |this, error| {
                this.operation("async_reject", &[promise, error]);
                let nothing = this.undefined();
                this.terminate(Terminator::Return(Some(nothing)));
            });
        });
        let this = self.undefined();
        self.call("resume", resume, this, &[]);
    }

    pub(super) fn generator_prototype(&mut self, syntax: FunctionSyntax) -> ValueId {
        self.package_object(if syntax.is_async {
            "async_generator_prototype"
        } else {
            "generator_prototype"
        })
    }

    pub(super) fn generator_function(&mut self, syntax: FunctionSyntax<'a>) {
        let resume = self.resumable(|this| {
            this.frame.completion = Completion::Generator { is_async: syntax.is_async };
            this.code(syntax);
        });
        let create = if syntax.is_async { "async_generator_create" } else { "generator_create" };
        let standard = self.generator_prototype(syntax);
        let prototype = if self.module.is_built_in() {
            standard
        } else {
            let callee = self.emit(Op::Callee, &[]);
            let declared = self.get(callee, "prototype");
            let is_object = self.test(Test::IsObject, declared);
            self.select(is_object, |_| declared, |_| standard)
        };
        let generator = self.operation(create, &[resume, prototype]);
        self.terminate(Terminator::Return(Some(generator)));
    }

    pub(super) fn step_result(&mut self, value: ValueId, done: bool) -> ValueId {
        let done = self.boolean(done);
        self.record(&[("value", value), ("done", done)])
    }

    fn suspend_generator(&mut self, result: ValueId) -> Resumption {
        self.suspend(result);
        Resumption { mode: self.emit(Op::Argument(0), &[]), sent: self.emit(Op::Argument(1), &[]) }
    }

    fn when_resumed(&mut self, resumption: Resumption, mode: Mode, lower: impl FnOnce(&mut Self)) {
        let mode = self.number(mode as u8);
        let matches = self.binary(BinaryOp::StrictEqual, resumption.mode, mode);
        self.when(matches, true, lower);
    }

    pub(super) fn await_value(&mut self, value: ValueId) -> ValueId {
        if let Completion::Generator { .. } = self.frame.completion {
            let (done, awaiting) = (self.boolean(false), self.boolean(true));
            let request = self.record(&[("value", value), ("done", done), ("awaiting", awaiting)]);
            let resumption = self.suspend_generator(request);
            self.when_resumed(resumption, Mode::Throw, |this| this.throw(resumption.sent));
            return resumption.sent;
        }
        let resume = self.emit(Op::Callee, &[]);
        let promise = self.operation("async_await", &[value, resume]);
        let nothing = self.undefined();
        self.suspend(nothing);
        self.operation("async_result", &[promise])
    }

    pub(super) fn yield_expression(&mut self, expression: &'a YieldExpression<'a>) -> ValueId {
        let is_async = matches!(self.frame.completion, Completion::Generator { is_async: true });
        let mut value = match &expression.argument {
            Some(argument) => self.expression(argument),
            None => self.undefined(),
        };
        if expression.delegate {
            return self.delegate(value, is_async);
        }
        if is_async {
            value = self.await_value(value);
        }
        let result = self.step_result(value, false);
        let resumption = self.suspend_generator(result);
        self.when_resumed(resumption, Mode::Throw, |this| this.throw(resumption.sent));
        self.when_resumed(resumption, Mode::Return, |this| {
            this.return_value(Some(resumption.sent))
        });
        resumption.sent
    }

    /// `yield*`: passes each resumption on to an inner iterator until that is done.
    fn delegate(&mut self, iterable: ValueId, is_async: bool) -> ValueId {
        let iterator = self.open_iterator(iterable, is_async);
        let (mode, sent) = (self.frame.builder.variable(None), self.frame.builder.variable(None));
        let remember = |this: &mut Self, resumption: Resumption| {
            this.frame.builder.write(mode, resumption.mode);
            this.frame.builder.write(sent, resumption.sent);
        };
        let first = Resumption { mode: self.number(Mode::Next as u8), sent: self.undefined() };
        remember(self, first);
        let head = self.loop_head();
        let current =
            Resumption { mode: self.frame.builder.read(mode), sent: self.frame.builder.read(sent) };

        let chosen = self.new_join();
        self.when_resumed(current, Mode::Throw, |this| {
            let method = this.get(iterator.object, "throw");
            let is_absent = this.test(Test::IsNullish, method);
            this.when(is_absent, false, |this| this.arrive(chosen, method));
            this.close_iterator(iterator, Leaving::ByJump);
            this.throw_type_error("The iterator does not provide a 'throw' method");
        });
        self.when_resumed(current, Mode::Return, |this| {
            let method = this.get(iterator.object, "return");
            let is_absent = this.test(Test::IsNullish, method);
            this.when(is_absent, false, |this| this.arrive(chosen, method));
            let value = if is_async { this.await_value(current.sent) } else { current.sent };
            this.return_value(Some(value));
        });
        self.arrive(chosen, iterator.next);
        let method = self.joined(chosen);

        let step = self.step(iterator, method, &[current.sent]);
        let (is_done, value) = (self.get(step, "done"), self.get(step, "value"));
        self.when(is_done, false, |this| {
            let result = this.step_result(value, false);
            let resumption = this.suspend_generator(result);
            remember(this, resumption);
            this.jump(head);
        });
        self.when_resumed(current, Mode::Return, |this| this.return_value(Some(value)));
        value
    }
}

//! Closures, parameters, and what a function does as it starts and returns.

use morph_abi::{Anchor, attribute};
use morph_nir::{Definition, FunctionFlags, Op, Test, UnaryOp};
use morph_ssa::{Terminator, ValueId};

use super::Lowerer;
use super::frame::{Closure, Completion};
use super::objects::{Name, PendingObject};
use super::patterns::Pattern;
use crate::bindings::{BindingId, Role};
use crate::constants;
use crate::diagnostic::Unsupported;
use crate::function_syntax::{Code, FunctionKind, FunctionSyntax};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn closure(&mut self, syntax: FunctionSyntax<'a>, name: Name) -> ValueId {
        self.prefixed_closure(syntax, "", name)
    }

    pub(super) fn prefixed_closure(
        &mut self,
        syntax: FunctionSyntax<'a>,
        prefix: &str,
        name: Name,
    ) -> ValueId {
        self.at(syntax.span, |this| {
            let prototype = match (syntax.is_async, syntax.is_generator) {
                (false, false) => this.anchor(Anchor::FunctionPrototype),
                (true, false) => this.package_object("async_function_prototype"),
                (false, true) => this.package_object("generator_function_prototype"),
                (true, true) => this.package_object("async_generator_function_prototype"),
            };
            let mut pending = this.pending_function(syntax, prefix, name, prototype);
            if syntax.is_generator {
                let mut inherited = PendingObject::new(this.generator_prototype(syntax));
                inherited.is_once = this.frame.is_once;
                let (key, value) =
                    (Name::Known(this.key("prototype")), this.create(&mut inherited));
                this.add_property(&mut pending, key, Definition::Data, value, attribute::WRITABLE);
            }
            this.create(&mut pending)
        })
    }

    pub(super) fn pending_function(
        &mut self,
        syntax: FunctionSyntax<'a>,
        prefix: &str,
        name: Name,
        prototype: ValueId,
    ) -> PendingObject {
        let known = match name {
            Name::Known(key) => constants::function_name(&mut self.program.keys, prefix, key),
            Name::Computed(_) => self.key(""),
        };
        let mut declaration =
            syntax.declaration(self.module.file, known, self.module.is_built_in());
        declaration.cloning = self.annotated_cloning(syntax).unwrap_or(declaration.cloning);
        let mut pending = PendingObject::new(prototype);
        pending.is_once = self.frame.is_once;
        pending.closure = Some(self.nested(declaration, false, |this| this.function_body(syntax)));
        if let Name::Computed(key) = name {
            let (name, text) = (Name::Known(self.key("name")), self.computed_name(prefix, key));
            self.add_property(&mut pending, name, Definition::Data, text, attribute::CONFIGURABLE);
        }
        pending
    }

    /// Makes a closure that the program cannot name.
    pub(super) fn instantiate(&mut self, closure: Closure) -> ValueId {
        let mut pending = PendingObject::new(self.anchor(Anchor::FunctionPrototype));
        pending.closure = Some(closure);
        self.create(&mut pending)
    }

    /// The declaration of a function that has no syntax of its own.
    pub(super) fn synthetic(&mut self, name: &str) -> morph_nir::Function {
        let mut flags = FunctionFlags::empty();
        flags.set(FunctionFlags::BUILT_IN, self.module.is_built_in());
        let (name, span) = (self.key(name), self.position());
        morph_nir::Function { name, arity: 0, flags, cloning: Default::default(), span, body: None }
    }

    fn computed_name(&mut self, prefix: &str, key: ValueId) -> ValueId {
        let of_symbol = |this: &mut Self| {
            let description = this.get(key, "description");
            let is_absent = this.test(Test::IsUndefined, description);
            let bracketed = |this: &mut Self| {
                let text = this.unary(UnaryOp::ToString, description);
                let parts = [this.string("["), text, this.string("]")];
                this.emit(Op::Concat, &parts)
            };
            this.select(is_absent, |this| this.string(""), bracketed)
        };
        let is_symbol = self.test(Test::IsSymbol, key);
        let text = self.select(is_symbol, of_symbol, |this| this.unary(UnaryOp::ToString, key));
        if prefix.is_empty() {
            return text;
        }
        let prefix = self.string(prefix);
        self.emit(Op::Concat, &[prefix, text])
    }

    /// Everything that runs when the function is called.
    pub(super) fn function_body(&mut self, syntax: FunctionSyntax<'a>) {
        if let FunctionKind::Constructor { class, callable } = syntax.kind {
            return self.constructor_body(syntax, class, callable);
        }
        let mut this = None;
        if syntax.flags(self.module.is_built_in()).contains(FunctionFlags::CONSTRUCTOR) {
            let bound = *this.insert(self.emit(Op::BindThis, &[]));
            self.frame.completion = Completion::Constructible { this: bound };
        }
        self.begin_function(syntax);
        self.provide(syntax.span, Role::This, |it| {
            let passed = this.unwrap_or_else(|| it.emit(Op::This, &[]));
            it.coerce_this(passed)
        });
        if syntax.is_generator {
            self.parameters(syntax);
            self.generator_function(syntax);
        } else if syntax.is_async {
            self.async_function(syntax);
        } else {
            self.parameters(syntax);
            self.code(syntax);
        }
    }

    /// Binds what a function has besides its `this` and its parameters.
    pub(super) fn begin_function(&mut self, syntax: FunctionSyntax<'a>) {
        if let Some(parameters) = syntax.parameters {
            self.enter_scope(parameters.span);
        }
        self.provide(syntax.span, Role::Callee, |this| this.emit(Op::Callee, &[]));
        self.provide(syntax.span, Role::NewTarget, |this| this.emit(Op::NewTarget, &[]));
        if let Some(name) = syntax.own_name {
            let callee = self.emit(Op::Callee, &[]);
            self.initialize(BindingId::of(name), callee);
        }
        if let Some(binding) = self.module.bindings.used(syntax.span, Role::Arguments) {
            let mut arguments = self.emit(Op::RestArguments(0), &[]);
            if self.module.bindings.inspected_arguments.contains(&binding) {
                arguments = self.operation("arguments_object", &[arguments]);
            }
            if self.module.interface.names_callee
                && self.module.bindings.inspected_arguments.contains(&binding)
            {
                let has_callee = self.is_sloppy() && syntax.has_simple_parameters();
                let callee = if has_callee { self.emit(Op::Callee, &[]) } else { self.undefined() };
                self.operation("arguments_callee", &[arguments, callee]);
            }
            self.initialize(binding, arguments);
        }
    }

    pub(super) fn parameters(&mut self, syntax: FunctionSyntax<'a>) {
        let Some(parameters) = syntax.parameters else { return };
        for (index, parameter) in parameters.items.iter().enumerate() {
            if let Some(decorator) = parameter.decorators.first() {
                self.unsupported(Unsupported::LegacyDecorator, decorator.span);
            }
            self.at(parameter.span, |this| {
                let pattern = Pattern::Binding(&parameter.pattern);
                let value = this.emit(Op::Argument(index as u32), &[]);
                let value = this.or_default(value, parameter.initializer.as_deref(), pattern);
                this.destructure(pattern, value);
            });
        }
        if let Some(rest) = &parameters.rest {
            let value = self.emit(Op::RestArguments(parameters.items.len() as u32), &[]);
            self.destructure(Pattern::Binding(&rest.rest.argument), value);
        }
    }

    /// The function's own code, to its last return.
    pub(super) fn code(&mut self, syntax: FunctionSyntax<'a>) {
        // The annotation of a coroutine is that of its promise or its iterator.
        self.frame.result_demand =
            self.demand_at(syntax.span).filter(|_| !syntax.is_async && !syntax.is_generator);
        let result = match syntax.code {
            Code::Block(body) => {
                self.block(body.span, &body.statements);
                self.missing_result()
            }
            Code::Expression(value) => {
                let value = self.expression(value);
                Some(self.conform(value, self.frame.result_demand.clone()))
            }
            Code::Implied => None,
        };
        self.complete(result);
    }

    /// Returns, once every `finally` block has run.
    pub(super) fn complete(&mut self, value: Option<ValueId>) {
        // What fails now is past the reach of the function's own `catch` clauses.
        let handler = self.frame.builder.handler.take();
        let result = match (self.frame.completion, value) {
            (Completion::BaseClass { this }, None) => this,
            (Completion::DerivedClass { this }, value) => self.derived_result(this, value),
            (completion, value) => {
                let value = value.unwrap_or_else(|| self.undefined());
                match completion {
                    Completion::Constructible { this } | Completion::BaseClass { this } => {
                        self.emit(Op::ConstructResult, &[value, this])
                    }
                    Completion::Async { promise } => {
                        self.operation("async_resolve", &[promise, value]);
                        self.undefined()
                    }
                    Completion::Generator { .. } => self.step_result(value, true),
                    Completion::Plain | Completion::DerivedClass { .. } => value,
                }
            }
        };
        self.terminate(Terminator::Return(Some(result)));
        self.frame.builder.handler = handler;
    }
}

//! A class's constructor: binding `this`, `super(...)`, and the instance's fields.

use morph_abi::attribute;
use morph_nir::{Op, Test};
use morph_ssa::{Terminator, ValueId};
use oxc_ast::ast::{CallExpression, Class, Expression};

use super::Lowerer;
use super::frame::Completion;
use super::objects::Name;
use crate::bindings::{BindingId, Role};
use crate::diagnostic::Unsupported;
use crate::function_syntax::{FunctionKind, FunctionSyntax};
use crate::members::{ClassField, fields, parameter_properties};

/// Whether binding the parameters runs no code.
fn has_inert_parameters(syntax: FunctionSyntax) -> bool {
    syntax.parameters.iter().flat_map(|list| &list.items).all(|parameter| {
        parameter.pattern.is_binding_identifier()
            && parameter.initializer.as_ref().is_none_or(|value| value.is_literal())
    })
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn constructor_body(
        &mut self,
        syntax: FunctionSyntax<'a>,
        class: &'a Class<'a>,
        callable: bool,
    ) {
        self.frame.constructor = Some(syntax);
        let bound = class.heritage.is_none().then(|| self.emit(Op::BindThis, &[]));
        let new_target = self.emit(Op::NewTarget, &[]);
        let is_called = self.test(Test::IsUndefined, new_target);
        if !callable {
            let name = class.name().map_or(String::new(), |name| format!("{name} "));
            let kind = if self.module.is_built_in() { "Constructor" } else { "Class constructor" };
            self.require(
                is_called,
                false,
                &format!("{kind} {name}cannot be invoked without 'new'"),
            );
        }
        self.begin_function(syntax);
        match (bound, self.module.bindings.hidden(syntax.span, Role::This)) {
            (Some(this), _) if callable => {
                self.frame.completion = Completion::Constructible { this };
                self.provide(syntax.span, Role::This, |_| this);
                self.parameters(syntax);
                self.when(is_called, false, |it| it.initialize_instance(class, this));
            }
            (Some(this), _) => {
                self.frame.completion = Completion::BaseClass { this };
                self.provide(syntax.span, Role::This, |_| this);
                self.base_instance(syntax, class, this);
            }
            (None, Some(this)) => {
                self.frame.completion = Completion::DerivedClass { this };
                self.provide(syntax.span, Role::Constructed, |it| it.boolean(false));
                self.parameters(syntax);
            }
            (None, None) => return self.implied_derived_constructor(class, new_target, callable),
        }
        self.code(syntax);
    }

    /// A base class's fields come before its parameters, where anything could tell.
    fn base_instance(&mut self, syntax: FunctionSyntax<'a>, class: &'a Class<'a>, this: ValueId) {
        let instance_fields = fields(class).filter(|field| !field.r#static);
        let mut values = instance_fields.filter_map(|field| field.value);
        let is_seen = self.module.bindings.this_in_parameters.contains(&syntax.span)
            || self.module.bindings.used(class.span, Role::Decoration).is_some();
        if has_inert_parameters(syntax) || !is_seen && values.all(Expression::is_literal) {
            self.parameters(syntax);
            self.initialize_instance(class, this);
        } else {
            self.define_fields(class, this, false);
            self.parameters(syntax);
            self.assign_parameter_properties(class, this);
        }
    }

    fn implied_derived_constructor(
        &mut self,
        class: &'a Class<'a>,
        new_target: ValueId,
        callable: bool,
    ) {
        let callee = self.emit(Op::Callee, &[]);
        let mut operands = self.super_operands(callee, new_target, callable);
        operands.push(self.emit(Op::RestArguments(0), &[]));
        let callee_text = self.key("super");
        let this = self.emit(Op::Construct { spread: true, callee_text }, &operands);
        self.initialize_instance(class, this);
        self.terminate(Terminator::Return(Some(this)));
    }

    /// The parent and `new.target`. A derived class that is called without `new` constructs itself.
    fn super_operands(
        &mut self,
        callee: ValueId,
        mut new_target: ValueId,
        callable: bool,
    ) -> Vec<ValueId> {
        if callable {
            let is_called = self.test(Test::IsUndefined, new_target);
            new_target = self.select(is_called, |_| callee, |_| new_target);
        }
        vec![self.emit(Op::GetPrototype, &[callee]), new_target]
    }

    pub(super) fn super_call(&mut self, call: &'a CallExpression<'a>) -> ValueId {
        let Some(FunctionSyntax {
            span, kind: FunctionKind::Constructor { class, callable }, ..
        }) = self.frame.constructor
        else {
            return self.unsupported(Unsupported::NonStandard, call.span);
        };
        let callee = self.read_hidden(span, Role::Callee);
        let new_target = self.read_hidden(span, Role::NewTarget);
        let mut operands = self.super_operands(callee, new_target, callable);
        let spread = self.arguments(&call.arguments, &mut operands);
        let callee_text = self.key("super");
        let this = self.emit(Op::Construct { spread, callee_text }, &operands);
        if let Some(constructed) = self.module.bindings.used(span, Role::Constructed) {
            let is_repeated = self.read(constructed);
            self.when(is_repeated, true, |it| {
                it.throw_error(
                    "throw_reference_error",
                    "Super constructor may only be called once",
                );
            });
            let yes = self.boolean(true);
            self.store(constructed, yes);
        }
        self.provide(span, Role::This, |_| this);
        self.initialize_instance(class, this);
        this
    }

    pub(super) fn derived_result(&mut self, this: BindingId, value: Option<ValueId>) -> ValueId {
        let Some(value) = value else { return self.read(this) };
        let is_object = self.test(Test::IsObject, value);
        let instance = |it: &mut Self| {
            let is_undefined = it.test(Test::IsUndefined, value);
            it.require(
                is_undefined,
                true,
                "Derived constructors may only return object or undefined",
            );
            it.read(this)
        };
        self.select(is_object, |_| value, instance)
    }

    /// Defines the fields and the parameter properties, once the parameters are bound.
    fn initialize_instance(&mut self, class: &'a Class<'a>, this: ValueId) {
        // Parameter properties are `undefined` until all fields exist, which only `this` can show.
        let roles = [Role::Instance, Role::Decoration];
        let is_seen =
            roles.iter().any(|&role| self.module.bindings.used(class.span, role).is_some());
        self.define_fields(class, this, !is_seen);
        if is_seen {
            self.assign_parameter_properties(class, this);
        }
    }

    fn define_fields(&mut self, class: &'a Class<'a>, this: ValueId, with_parameters: bool) {
        if let Some(&brand) = self.module.bindings.brands.get(&(class.span, false)) {
            let mark = self.boolean(true);
            self.define(this, Name::Known(brand), mark, attribute::WRITABLE);
        }
        for parameter in parameter_properties(class) {
            let value = if with_parameters {
                self.read(BindingId::of(parameter))
            } else {
                self.undefined()
            };
            let name = Name::Known(self.key(&parameter.name));
            self.define(this, name, value, attribute::PLAIN);
        }
        self.provide(class.span, Role::Instance, |_| this);
        self.run_added_initializers(class, false, this);
        for field in fields(class).filter(|field| !field.r#static) {
            if !self.module.tags(field.span).prototype {
                self.define_field(class, field, this);
            }
        }
    }

    fn assign_parameter_properties(&mut self, class: &'a Class<'a>, this: ValueId) {
        for parameter in parameter_properties(class) {
            let (key, value) = (self.string(&parameter.name), self.read(BindingId::of(parameter)));
            self.set(this, key, value);
        }
    }

    pub(super) fn define_field(
        &mut self,
        class: &'a Class<'a>,
        field: ClassField<'a>,
        owner: ValueId,
    ) {
        self.at(field.span, |this| {
            let (name, value) = this.field(field);
            if field.decorators.is_empty() {
                return this.define(owner, name, value, field_attributes(field));
            }
            let decoration = this.read_hidden(class.span, Role::Decoration);
            let index = this.field_index(class, field);
            let value = this.operation("decorated_value", &[decoration, index, owner, value]);
            this.define(owner, name, value, field_attributes(field));
            this.operation("decorated_field_done", &[decoration, index, owner]);
        });
    }

    /// Runs a field's initialiser, and gives the key under which the value is kept.
    pub(super) fn field(&mut self, field: ClassField<'a>) -> (Name, ValueId) {
        let name = match self.known_name(field.key) {
            Some(key) => Name::Known(key),
            None => Name::Computed(self.read_hidden(field.span, Role::FieldKey)),
        };
        let value = match field.value {
            Some(value) => {
                let value = self.named(value, name);
                self.conform(value, self.demand_at(field.span))
            }
            None => self.unset(self.demand_at(field.span)),
        };
        let storage = self.module.bindings.storage_keys.get(&field.span);
        (storage.map_or(name, |&key| Name::Known(key)), value)
    }
}

pub fn field_attributes(field: ClassField) -> u8 {
    let is_private = field.is_accessor || field.key.is_private_identifier();
    if is_private { attribute::WRITABLE } else { attribute::PLAIN }
}

//! Walks functions and object literals, and the `this`, `super` and `arguments` within them.

use oxc_ast::ast::{
    CallExpression, Class, Expression, FormalParameters, Function, IdentifierReference,
    ObjectExpression, ObjectPropertyKind, Statement,
};
use oxc_ast_visit::VisitJs;
use oxc_semantic::SymbolId;
use oxc_span::Span;

use super::collect::Collector;
use super::survey::{NEVER, Unit, UnitId};
use super::{BindingId, Kind, Role};
use crate::function_syntax::{Code, FunctionKind, FunctionSyntax};
use crate::members::{is_method, parameter_properties};

/// The bindings that an arrow shares with the code around it.
#[derive(Clone, Copy, Default)]
pub struct Receiver<'a> {
    pub this: Option<BindingId>,
    pub home: Option<BindingId>,
    pub new_target: Option<BindingId>,
    pub arguments: Option<BindingId>,
    /// Of the function that has those arguments.
    pub span: Span,
    pub derived: Option<DerivedConstructor<'a>>,
}

#[derive(Clone, Copy)]
pub struct DerivedConstructor<'a> {
    class: &'a Class<'a>,
    unit: UnitId,
    this: BindingId,
    callee: BindingId,
    constructed: BindingId,
    /// The first `super(...)` that is a statement of the body itself.
    plain_call: Option<Span>,
}

fn plain_super_call(code: Code) -> Option<Span> {
    let Code::Block(body) = code else { return None };
    body.statements.iter().find_map(|statement| {
        let Statement::ExpressionStatement(statement) = statement else { return None };
        let Expression::CallExpression(call) = &statement.expression else { return None };
        call.callee.is_super().then_some(call.span)
    })
}

impl<'a> Collector<'a, '_> {
    pub fn in_unit(&mut self, guard: Option<BindingId>, walk: impl FnOnce(&mut Self)) -> UnitId {
        let unit = self.survey.units.len();
        let (parent, created) = (Some(self.context.unit), self.tick());
        self.survey.units.push(Unit { parent, created, guard, callee: None, is_hoisted: false });
        self.nested(|this| {
            this.context.unit = unit;
            this.context.is_once = false;
            walk(this);
        });
        unit
    }

    pub fn function(
        &mut self,
        syntax: FunctionSyntax<'a>,
        guard: Option<BindingId>,
        home: Option<BindingId>,
    ) -> UnitId {
        self.in_unit(guard, |this| {
            let Some(parameters) = syntax.parameters else { return };
            this.in_var_scope(parameters.span, |this| {
                let first = this.survey.uses.len();
                this.declare_receiver(syntax, home);
                this.bodies_ahead.push(Span::new(parameters.span.end, syntax.span.end));
                this.parameters(syntax.span, parameters);
                this.bodies_ahead.pop();
                match syntax.code {
                    Code::Block(body) => {
                        this.in_var_scope(body.span, |this| this.statement_list(&body.statements));
                    }
                    Code::Expression(value) => this.visit_expression(value),
                    Code::Implied => {}
                }
                this.note_return();
                this.alias_parameters(syntax, first);
            });
        })
    }

    fn parameters(&mut self, function: Span, parameters: &FormalParameters<'a>) {
        let first = self.survey.uses.len();
        for parameter in &parameters.items {
            parameter.initializer.iter().for_each(|value| self.visit_expression(value));
            self.pattern(&parameter.pattern, Kind::Parameter);
        }
        if let Some(rest) = &parameters.rest {
            self.pattern(&rest.rest.argument, Kind::Parameter);
        }
        if self.survey.uses[first..].iter().any(|it| it.binding == self.context.receiver.this) {
            self.survey.bindings.this_in_parameters.insert(function);
        }
    }

    fn declare_receiver(&mut self, syntax: FunctionSyntax<'a>, home: Option<BindingId>) {
        let span = syntax.span;
        let callee = self.declare_hidden(span, Role::Callee, "callee", Kind::Hidden);
        if let Some(name) = syntax.own_name {
            self.declare(BindingId::of(name), name.name.as_str(), Kind::Const);
            self.survey.bindings.all[BindingId::of(name).0].is_own_name = true;
        }
        if matches!(syntax.kind, FunctionKind::Arrow) {
            return;
        }
        let this_kind = if syntax.is_derived_constructor() { Kind::Let } else { Kind::Hidden };
        let this = self.declare_hidden(span, Role::This, "this", this_kind);
        let new_target = self.declare_hidden(span, Role::NewTarget, "new.target", Kind::Hidden);
        let arguments = self.declare_hidden(span, Role::Arguments, "arguments", Kind::Hidden);
        let derived = match syntax.kind {
            FunctionKind::Constructor { class, .. } if class.heritage.is_some() => {
                self.survey.declarations[this.0].ready = NEVER;
                Some(DerivedConstructor {
                    class,
                    unit: self.context.unit,
                    this,
                    callee,
                    constructed: self.declare_hidden(
                        span,
                        Role::Constructed,
                        "super",
                        Kind::Hidden,
                    ),
                    plain_call: plain_super_call(syntax.code),
                })
            }
            _ => None,
        };
        self.context.receiver = Receiver {
            this: Some(this),
            home,
            new_target: Some(new_target),
            arguments: Some(arguments),
            span,
            derived,
        };
    }

    /// A function that is the whole value of `binding`.
    fn bound_function(&mut self, syntax: FunctionSyntax<'a>, binding: Option<BindingId>) -> UnitId {
        let unit = self.function(syntax, binding, None);
        self.survey.units[unit].callee = self.survey.bindings.hidden(syntax.span, Role::Callee);
        unit
    }

    /// In sloppy code, a function that a block declares is also a `var` of the code around it.
    fn outlives_its_block(&self, function: &Function) -> bool {
        let scope = function.id.as_ref().map(|id| self.scoping.symbol_scope_id(id.symbol_id()));
        self.context.scope != self.context.var_scope
            && scope.is_some_and(|scope| self.scoping.scope_flags(scope).is_var())
    }

    pub fn function_declaration(&mut self, function: &'a Function<'a>) {
        let binding = function.id.as_ref().map_or(BindingId::DEFAULT_EXPORT, BindingId::of);
        let name = function.name().map_or("default", |name| name.as_str());
        if self.outlives_its_block(function) {
            self.declare(binding, name, Kind::Var);
            self.survey.bindings.all[binding.0].is_redeclared = true;
        } else {
            self.declare(binding, name, Kind::Function);
        }
        self.survey.hoisted.push((self.context.scope, binding, function));
        let syntax = FunctionSyntax::function(function, FunctionKind::Ordinary);
        let unit = self.bound_function(syntax, Some(binding));
        self.survey.units[unit].is_hoisted = true;
    }

    /// An expression whose value goes into `guard` and nowhere else.
    pub fn initializer(&mut self, value: &'a Expression<'a>, guard: Option<BindingId>) {
        match FunctionSyntax::expression(value) {
            Some(syntax) => _ = self.bound_function(syntax, guard),
            None => self.guarded(value, guard),
        }
    }

    /// An expression whose value can be reached only through `guard`.
    fn guarded(&mut self, value: &'a Expression<'a>, guard: Option<BindingId>) {
        if let Some(syntax) = FunctionSyntax::expression(value) {
            self.function(syntax, guard, None);
            return;
        }
        match value.get_inner_expression() {
            Expression::ClassExpression(class) => self.class(class, guard),
            Expression::ObjectExpression(object) => self.object(object, guard),
            value => self.visit_expression(value),
        }
    }

    pub fn object(&mut self, object: &ObjectExpression<'a>, guard: Option<BindingId>) {
        let properties = &self.alloc(object).properties;
        let walk = |this: &mut Self, home: Option<BindingId>| {
            for property in properties {
                let ObjectPropertyKind::ObjectProperty(property) = property else {
                    this.visit_object_property_kind(property);
                    continue;
                };
                this.visit_property_key(&property.key);
                match &property.value {
                    Expression::FunctionExpression(method) if is_method(property) => {
                        let syntax = FunctionSyntax::function(method, FunctionKind::Method);
                        this.function(syntax, guard, home);
                    }
                    value => this.guarded(value, guard),
                }
            }
        };
        if !properties.iter().filter_map(ObjectPropertyKind::as_property).any(is_method) {
            return walk(self, None);
        }
        self.in_scope(object.span, |this| {
            let home = this.declare_hidden(object.span, Role::Home, "home", Kind::Hidden);
            walk(this, Some(home));
            this.mark_ready(home);
        });
    }

    fn use_hidden(&mut self, span: Span, role: Role, binding: Option<BindingId>) {
        if let Some(binding) = binding {
            self.survey.bindings.hidden.insert((span, role), binding);
            self.add_use(Some(binding));
        }
    }

    pub fn use_this(&mut self, span: Span) {
        self.use_hidden(span, Role::This, self.context.receiver.this);
    }

    pub fn use_super(&mut self, span: Span) {
        self.use_this(span);
        self.use_hidden(span, Role::Home, self.context.receiver.home);
    }

    pub fn use_new_target(&mut self, span: Span) {
        self.use_hidden(span, Role::NewTarget, self.context.receiver.new_target);
    }

    /// A parameter's default cannot see the body's declarations, but Oxc resolves it to one of
    /// them if no outer declaration has come yet.
    pub fn symbol_named_by(&self, identifier: &IdentifierReference) -> Option<SymbolId> {
        let scoping = self.scoping;
        let mut symbol = scoping.get_reference(identifier.reference_id.get()?).symbol_id()?;
        while self.bodies_ahead.iter().any(|it| it.contains_inclusive(scoping.symbol_span(symbol)))
        {
            let outer = scoping.scope_parent_id(scoping.symbol_scope_id(symbol))?;
            symbol = scoping.find_binding(outer, identifier.name)?;
        }
        Some(symbol)
    }

    pub fn arguments_named_by(&self, identifier: &IdentifierReference) -> Option<BindingId> {
        let receiver = &self.context.receiver;
        let arguments = receiver.arguments.filter(|_| identifier.name == "arguments")?;
        // Sloppy code may declare the name itself.
        let declared =
            self.symbol_named_by(identifier).map(|symbol| self.scoping.symbol_span(symbol));
        (!declared.is_some_and(|span| receiver.span.contains_inclusive(span))).then_some(arguments)
    }

    /// An operand of which only the length and elements are read.
    pub fn array_like(&mut self, value: &Expression<'a>) {
        let identifier = value.get_identifier_reference();
        match identifier.and_then(|it| Some((self.arguments_named_by(it)?, it.reference_id.get())))
        {
            Some((arguments, reference)) => self.add_use(Some(arguments)).reference = reference,
            None => self.visit_expression(value),
        }
    }

    pub fn super_call(&mut self, call: &CallExpression<'a>) {
        call.arguments.iter().for_each(|argument| self.visit_argument(argument));
        let Some(derived) = self.context.receiver.derived else { return };
        self.add_use(Some(derived.callee));
        self.add_use(self.context.receiver.new_target);
        for parameter in parameter_properties(derived.class) {
            self.add_use(Some(BindingId::of(parameter)));
        }
        if derived.plain_call == Some(call.span) {
            return self.mark_ready(derived.this);
        }
        self.survey.declarations[derived.this.0].is_unordered = true;
        self.add_use(Some(derived.this)).is_write = true;
        self.add_use(Some(derived.constructed)).is_write = true;
    }

    /// A derived constructor reads `this` as it returns.
    pub fn note_return(&mut self) {
        if let Some(derived) = self.context.receiver.derived
            && derived.unit == self.context.unit
        {
            self.add_use(Some(derived.this));
        }
    }
}

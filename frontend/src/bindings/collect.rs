//! Walks statements and expressions in the order in which lowering evaluates them.

use morph_nir::Keys;
use oxc_ast::ast::*;
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_semantic::{ScopeFlags, Scoping};
use oxc_span::Span;
use rustc_hash::FxHashMap;

use super::functions::Receiver;
use super::survey::{ScopeFacts, ScopeId, Survey, TICK, Time, Unit, UnitId, Use};
use super::{Binding, BindingId, Kind, MODULE_SCOPE, PrivateName, Role};
use crate::function_syntax::{FunctionKind, FunctionSyntax};
use crate::members::alias_path;
use crate::modules::{Parsed, declared_names};

/// What the code being walked lies within.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    pub unit: UnitId,
    pub scope: ScopeId,
    pub var_scope: ScopeId,
    pub is_once: bool,
    pub receiver: Receiver<'a>,
    pub container: Option<usize>,
    /// The innermost `with` statement.
    pub with: Option<usize>,
}

pub struct Collector<'a, 's> {
    pub scoping: &'s Scoping,
    pub keys: &'s mut Keys,
    pub survey: Survey<'a>,
    pub context: Context<'a>,
    /// The binding that each enclosing class's name means within it.
    pub class_names: FxHashMap<BindingId, BindingId>,
    pub private_scopes: Vec<FxHashMap<&'a str, PrivateName>>,
    /// The body of each function whose parameters are being walked.
    pub bodies_ahead: Vec<Span>,
    /// The statement of a statement list that is being walked.
    pub listed: Option<&'a Statement<'a>>,
    clock: Time,
}

pub fn collect<'a>(parsed: &Parsed<'a>, keys: &mut Keys) -> Survey<'a> {
    let mut survey = Survey::default();
    let count = parsed.scoping.symbols_len() + 1;
    survey.bindings.all.resize_with(count, Binding::default);
    survey.declarations.resize_with(count, Default::default);
    survey.bindings.references.resize(parsed.scoping.references_len(), None);
    let top = Unit { parent: None, created: 0, guard: None, callee: None, is_hoisted: false };
    survey.units.push(top);
    for binding in parsed.interface.imports.keys() {
        survey.bindings.all[binding.0].kind = Kind::Import;
    }
    for binding in parsed.interface.exported_bindings() {
        survey.declarations[binding.0].is_exported = true;
    }
    let mut collector = Collector {
        scoping: &parsed.scoping,
        keys,
        survey,
        context: Context { is_once: true, ..Context::default() },
        class_names: FxHashMap::default(),
        private_scopes: Vec::new(),
        bodies_ahead: Vec::new(),
        listed: None,
        clock: 0,
    };
    collector.in_var_scope(MODULE_SCOPE, |this| {
        this.make_module_level();
        this.statement_list(&parsed.syntax.body);
    });
    // Like a name that is declared twice, each exists from the start, and may change at any time.
    for binding in &parsed.interface.global_properties {
        collector.survey.bindings.all[binding.0].is_redeclared = true;
    }
    collector.survey
}

impl<'a> Collector<'a, '_> {
    pub fn tick(&mut self) -> Time {
        self.clock += TICK;
        self.clock
    }

    /// Runs `walk`, and undoes its changes to the context.
    pub fn nested(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.context;
        walk(self);
        self.context = outer;
    }

    pub fn in_scope(&mut self, span: Span, walk: impl FnOnce(&mut Self)) {
        self.nested(|this| {
            this.context.scope = this.survey.scopes.len();
            this.survey.scopes.push(ScopeFacts {
                span,
                unit: this.context.unit,
                is_once: this.context.is_once,
                is_module_level: false,
                boundaries: Vec::new(),
                update: None,
            });
            walk(this);
        });
    }

    pub fn in_var_scope(&mut self, span: Span, walk: impl FnOnce(&mut Self)) {
        self.in_scope(span, |this| {
            this.context.var_scope = this.context.scope;
            walk(this);
        });
    }

    fn in_loop(&mut self, walk: impl FnOnce(&mut Self)) {
        self.nested(|this| {
            this.context.is_once = false;
            walk(this);
        });
    }

    pub fn make_module_level(&mut self) {
        self.survey.scopes[self.context.scope].is_module_level = self.context.is_once;
    }

    fn mark_boundary(&mut self) {
        let time = self.tick();
        self.survey.scopes[self.context.scope].boundaries.push(time);
    }

    pub fn statement_list(&mut self, statements: &[Statement<'a>]) {
        for statement in statements {
            self.mark_boundary();
            self.listed = Some(self.alloc(statement));
            self.visit_statement(statement);
        }
        self.mark_boundary();
    }

    pub fn mark_ready(&mut self, binding: BindingId) {
        self.survey.declarations[binding.0].ready = self.tick();
    }

    pub fn declare(&mut self, binding: BindingId, name: &'a str, kind: Kind) {
        let known = &mut self.survey.bindings.all[binding.0];
        if known.kind != Kind::Absent {
            known.is_redeclared = true;
            // Only these exist throughout the function already.
            if kind != Kind::Var || matches!(known.kind, Kind::Parameter | Kind::Function) {
                return;
            }
        }
        known.name = name;
        known.kind = kind;
        let scope = if kind == Kind::Var { self.context.var_scope } else { self.context.scope };
        self.survey.declarations[binding.0].scope = scope;
        self.mark_ready(binding);
    }

    pub fn declare_hidden(
        &mut self,
        span: Span,
        role: Role,
        name: &'a str,
        kind: Kind,
    ) -> BindingId {
        let binding = BindingId(self.survey.declarations.len());
        self.survey.bindings.all.push(Binding::default());
        self.survey.declarations.push(Default::default());
        self.survey.bindings.hidden.insert((span, role), binding);
        self.declare(binding, name, kind);
        binding
    }

    pub fn add_use(&mut self, binding: Option<BindingId>) -> &mut Use<'a> {
        let time = self.tick();
        self.survey.uses.push_mut(Use {
            binding,
            name: "",
            reference: None,
            unit: self.context.unit,
            time,
            is_write: false,
            is_member: false,
            heir: None,
            container: None,
        })
    }

    /// Walks a pattern, declaring its names unless `kind` is `Absent`.
    pub fn pattern(&mut self, pattern: &BindingPattern<'a>, kind: Kind) {
        let rest = match pattern {
            BindingPattern::BindingIdentifier(identifier) => {
                if kind != Kind::Absent {
                    self.declare(BindingId::of(identifier), identifier.name.as_str(), kind);
                }
                if kind == Kind::Var {
                    self.note_with_objects(identifier.span, Some(BindingId::of(identifier)));
                }
                return;
            }
            BindingPattern::AssignmentPattern(defaulted) => {
                self.visit_expression(&defaulted.right);
                return self.pattern(&defaulted.left, kind);
            }
            BindingPattern::ArrayPattern(array) => {
                array.elements.iter().flatten().for_each(|element| self.pattern(element, kind));
                &array.rest
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    self.visit_property_key(&property.key);
                    self.pattern(&property.value, kind);
                }
                &object.rest
            }
        };
        if let Some(rest) = rest {
            self.pattern(&rest.argument, kind);
        }
    }

    fn is_listed(&self, variables: &VariableDeclaration) -> bool {
        let declaration = match self.listed {
            Some(Statement::ExportDeclaration(export)) => Some(&export.declaration),
            statement => statement.and_then(Statement::as_declaration),
        };
        matches!(declaration, Some(Declaration::VariableDeclaration(it)) if it.span == variables.span)
    }

    fn each_in(
        &mut self,
        span: Span,
        left: &ForStatementLeft<'a>,
        right: &Expression<'a>,
        body: &Statement<'a>,
    ) {
        self.in_loop(|this| {
            this.in_scope(span, |this| {
                this.visit_expression(right);
                this.visit_for_statement_left(left);
                this.visit_statement(body);
            });
        });
    }

    fn note_await(&mut self) {
        self.survey.bindings.has_top_level_await |= self.context.unit == 0;
    }
}

impl<'a> VisitJs<'a> for Collector<'a, '_> {
    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        let Some(reference) = it.reference_id.get() else { return };
        let named = self.symbol_named_by(it).map(BindingId::of_symbol);
        let mut binding = named.map(|named| *self.class_names.get(&named).unwrap_or(&named));
        if let Some(arguments) = self.arguments_named_by(it) {
            self.survey.bindings.inspected_arguments.insert(arguments);
            binding = Some(arguments);
        }
        let is_write = self.scoping.get_reference(reference).is_write();
        let container = self.context.container;
        let added = self.add_use(binding);
        added.name = it.name.as_str();
        added.reference = Some(reference);
        added.is_write = is_write;
        added.container = container;
        self.note_with_objects(it.span, binding);
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        match it {
            Expression::ThisExpression(this) => self.use_this(this.span),
            Expression::Super(keyword) => self.use_super(keyword.span),
            Expression::NewTarget(keyword) => self.use_new_target(keyword.span),
            Expression::CallExpression(call) if call.callee.is_super() => self.super_call(call),
            Expression::ObjectExpression(object) => self.object(object, None),
            Expression::StaticMemberExpression(member) if member.property.name == "length" => {
                self.array_like(&member.object);
            }
            Expression::ComputedMemberExpression(member) => {
                self.survey.indexed_arguments.extend(self.arguments_in(&member.object));
                self.array_like(&member.object);
                self.visit_expression(&member.expression);
            }
            Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::Typeof => {
                let operand = unary.argument.get_identifier_reference();
                self.survey.bindings.probed.extend(operand.map(|it| it.name.as_str()));
                self.visit_expression(&unary.argument);
            }
            Expression::AwaitExpression(awaited) => {
                self.note_await();
                self.visit_expression(&awaited.argument);
            }
            _ => walk_js::walk_expression(self, it),
        }
    }

    fn visit_argument(&mut self, it: &Argument<'a>) {
        match it {
            Argument::SpreadElement(spread) => {
                self.survey.indexed_arguments.extend(self.arguments_in(&spread.argument));
                self.array_like(&spread.argument);
            }
            _ => walk_js::walk_argument(self, it),
        }
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        self.note_store(it);
        walk_js::walk_simple_assignment_target(self, it);
    }

    fn visit_private_identifier(&mut self, it: &PrivateIdentifier<'a>) {
        self.use_private_name(it);
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        let function = self.alloc(it);
        if function.is_expression() {
            self.function(FunctionSyntax::function(function, FunctionKind::Ordinary), None, None);
        } else if function.body.is_some() {
            self.function_declaration(function);
        }
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.function(FunctionSyntax::arrow(self.alloc(it)), None, None);
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        if it.is_expression() {
            self.class(self.alloc(it), None);
        } else if !it.declare {
            let binding = it.id.as_ref().map_or(BindingId::DEFAULT_EXPORT, BindingId::of);
            self.class(self.alloc(it), Some(binding));
            self.declare(binding, it.name().map_or("default", |name| name.as_str()), Kind::Class);
        }
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        if it.declare {
            return;
        }
        let kind = match it.kind {
            VariableDeclarationKind::Var => Kind::Var,
            VariableDeclarationKind::Let => Kind::Let,
            _ => Kind::Const,
        };
        if it.kind.is_await() {
            self.note_await();
        }
        let is_ordered = self.context.scope == self.context.var_scope && self.is_listed(it);
        for declarator in &it.declarations {
            if let Some(value) = &declarator.init {
                // Disposal reaches a resource without naming it.
                let is_guard = kind != Kind::Var && !it.kind.is_using();
                let name = declarator.id.get_binding_identifier().filter(|_| is_guard);
                self.initializer(self.alloc(value), name.map(BindingId::of));
            }
            self.pattern(&declarator.id, kind);
            if kind == Kind::Var && !is_ordered {
                for name in declarator.id.get_binding_identifiers() {
                    self.survey.declarations[BindingId::of(name).0].is_unordered = true;
                }
            }
        }
    }

    fn visit_block_statement(&mut self, it: &BlockStatement<'a>) {
        self.in_scope(it.span, |this| this.statement_list(&it.body));
    }

    fn visit_catch_clause(&mut self, it: &CatchClause<'a>) {
        self.in_scope(it.span, |this| {
            if let Some(parameter) = &it.param {
                this.pattern(&parameter.pattern, Kind::Let);
            }
            this.visit_block_statement(&it.body);
        });
    }

    fn visit_switch_statement(&mut self, it: &SwitchStatement<'a>) {
        self.visit_expression(&it.discriminant);
        self.in_scope(it.span, |this| {
            this.mark_boundary();
            for case in &it.cases {
                this.visit_switch_case(case);
                let end = this.tick();
                let statements = this.alloc(case).consequent.iter();
                for name in
                    statements.filter_map(Statement::as_declaration).flat_map(declared_names)
                {
                    this.survey.declarations[BindingId::of(name).0].skippable_from = Some(end);
                }
            }
        });
    }

    fn visit_with_statement(&mut self, it: &WithStatement<'a>) {
        self.with_statement(it);
    }

    fn visit_while_statement(&mut self, it: &WhileStatement<'a>) {
        self.in_loop(|this| walk_js::walk_while_statement(this, it));
    }

    fn visit_do_while_statement(&mut self, it: &DoWhileStatement<'a>) {
        self.in_loop(|this| walk_js::walk_do_while_statement(this, it));
    }

    fn visit_for_statement(&mut self, it: &ForStatement<'a>) {
        self.in_loop(|this| {
            this.in_scope(it.span, |this| {
                it.init.iter().for_each(|init| this.visit_for_statement_init(init));
                it.test.iter().for_each(|test| this.visit_expression(test));
                let start = this.tick();
                it.update.iter().for_each(|update| this.visit_expression(update));
                this.survey.scopes[this.context.scope].update = Some(start..this.tick());
                this.visit_statement(&it.body);
            });
        });
    }

    fn visit_for_in_statement(&mut self, it: &ForInStatement<'a>) {
        self.each_in(it.span, &it.left, &it.right, &it.body);
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        if it.r#await {
            self.note_await();
        }
        self.each_in(it.span, &it.left, &it.right, &it.body);
    }

    fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
        walk_js::walk_return_statement(self, it);
        self.note_return();
    }

    fn visit_export_declaration(&mut self, it: &ExportDeclaration<'a>) {
        match self.context.container {
            Some(container) => self.namespace_export(container, self.alloc(&it.declaration)),
            None => self.visit_declaration(&it.declaration),
        }
    }

    fn visit_export_default_declaration(&mut self, it: &ExportDefaultDeclaration<'a>) {
        match it.declaration.as_expression() {
            Some(value) => {
                self.initializer(self.alloc(value), Some(BindingId::DEFAULT_EXPORT));
                self.declare(BindingId::DEFAULT_EXPORT, "default", Kind::Const);
            }
            None => walk_js::walk_export_default_declaration(self, it),
        }
    }

    fn visit_ts_enum_declaration(&mut self, it: &TSEnumDeclaration<'a>) {
        self.enumeration(self.alloc(it));
    }

    fn visit_ts_namespace_declaration(&mut self, it: &TSNamespaceDeclaration<'a>) {
        self.namespace(self.alloc(it));
    }

    fn visit_ts_import_equals_declaration(&mut self, it: &TSImportEqualsDeclaration<'a>) {
        if it.import_kind.is_value() {
            if let Some((root, _)) = alias_path(self.alloc(&it.module_reference)) {
                self.visit_identifier_reference(root);
            }
            self.declare(BindingId::of(&it.id), it.id.name.as_str(), Kind::Var);
        }
    }

    // The rest run no code.
    fn visit_export_named_declaration(&mut self, _: &ExportNamedDeclaration<'a>) {}
    fn visit_ts_external_module_declaration(&mut self, _: &TSExternalModuleDeclaration<'a>) {}
    fn visit_ts_global_declaration(&mut self, _: &TSGlobalDeclaration<'a>) {}
}

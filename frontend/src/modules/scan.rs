//! What a module's code asks for beyond its declarations, and where that code is strict.

use oxc_ast::ast::*;
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_semantic::{ScopeFlags, Scoping, SymbolFlags};
use oxc_span::{GetSpan, Span};

use super::Parsed;
use super::interface::{Interface, Request};
use super::requirers::requirers;
use crate::Style;
use crate::bindings::BindingId;

pub const GLOBAL_OBJECT_NAMES: [&str; 2] = ["globalThis", "global"];

pub fn scan(parsed: &mut Parsed) {
    let Parsed { syntax, scoping, interface, .. } = parsed;
    interface.requirers = requirers(syntax, scoping, interface);
    let is_strict = syntax.source_type.is_module() || syntax.has_use_strict_directive();
    let mut scanner = Scanner {
        scoping,
        interface,
        is_in_strict_code: false,
        depth: 0,
        is_this_global: syntax.source_type.is_script(),
        sloppy_members: Vec::new(),
    };
    let everything = Span::new(0, u32::MAX);
    scanner.code(everything, is_strict, |this| this.visit_program(syntax));
    if syntax.source_type.is_script() {
        scanner.share_variables();
    }
}

struct Scanner<'a, 's> {
    scoping: &'s Scoping,
    interface: &'s mut Interface<'a>,
    is_in_strict_code: bool,
    /// How many functions enclose the code.
    depth: u32,
    is_this_global: bool,
    /// The names that sloppy code reads or writes on `this`, which may be the global object.
    sloppy_members: Vec<&'a str>,
}

impl<'a> Scanner<'a, '_> {
    fn code(&mut self, span: Span, is_strict: bool, walk: impl FnOnce(&mut Self)) {
        let outer = self.is_in_strict_code;
        if is_strict && !outer {
            self.interface.strict_code.push(span);
            self.is_in_strict_code = true;
        }
        walk(self);
        self.is_in_strict_code = outer;
    }

    fn in_function(&mut self, walk: impl FnOnce(&mut Self)) {
        self.depth += 1;
        walk(self);
        self.depth -= 1;
    }

    fn with_own_this(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_this_global, false);
        walk(self);
        self.is_this_global = outer;
    }

    fn share_variables(&mut self) {
        for (name, &symbol) in self.scoping.get_bindings(self.scoping.root_scope_id()) {
            let flags = self.scoping.symbol_flags(symbol);
            let is_var =
                flags.intersects(SymbolFlags::FunctionScopedVariable | SymbolFlags::Function);
            let is_seen =
                self.interface.uses_global_object || self.sloppy_members.contains(&name.as_str());
            if is_var && is_seen {
                self.interface.global_properties.push(BindingId::of_symbol(symbol));
            }
        }
        self.interface.global_properties.sort();
        self.interface.implicit_globals.append(&mut self.sloppy_members);
    }

    fn is_global_object(&self, value: &Expression) -> bool {
        match value.get_inner_expression() {
            Expression::ThisExpression(_) => self.is_this_global,
            Expression::Identifier(name) => {
                GLOBAL_OBJECT_NAMES.contains(&name.name.as_str()) && self.is_undeclared(name)
            }
            _ => false,
        }
    }

    fn is_undeclared(&self, name: &IdentifierReference) -> bool {
        let symbol = self.scoping.get_reference(name.reference_id()).symbol_id();
        symbol.is_none_or(|symbol| self.scoping.symbol_flags(symbol).is_ambient())
    }

    fn is_require(&self, name: &IdentifierReference) -> bool {
        let symbol = self.scoping.get_reference(name.reference_id()).symbol_id();
        name.name == "require" && self.is_undeclared(name)
            || symbol.is_some_and(|it| self.interface.requirers.contains(&BindingId::of_symbol(it)))
    }

    fn request(&mut self, specifier: &'a str, span: Span, style: Style) {
        self.interface.calls.insert(span, self.interface.requests.len());
        self.interface.requests.push(Request { specifier, span, is_for_types: false, style });
    }

    fn request_literal(&mut self, source: &Expression<'a>, style: Style) {
        let specifier = match source.get_inner_expression() {
            Expression::StringLiteral(literal) => Some(literal.value),
            Expression::TemplateLiteral(template) => template.single_quasi(),
            _ => None,
        };
        if let Some(specifier) = specifier {
            self.request(specifier.as_str(), source.span(), style);
        }
    }
}

impl<'a> VisitJs<'a> for Scanner<'a, '_> {
    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if let Some(callee) = it.callee.get_identifier_reference()
            && self.is_require(callee)
            && let Some(source) = it.arguments.first().and_then(Argument::as_expression)
        {
            self.request_literal(source, Style::Require);
        }
        walk_js::walk_call_expression(self, it);
    }

    fn visit_await_expression(&mut self, it: &AwaitExpression<'a>) {
        self.interface.has_await |= self.depth == 0;
        walk_js::walk_await_expression(self, it);
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        self.interface.has_await |= self.depth == 0 && it.r#await;
        walk_js::walk_for_of_statement(self, it);
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        self.interface.has_await |= self.depth == 0 && it.kind.is_await();
        walk_js::walk_variable_declaration(self, it);
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        self.request_literal(&it.source, Style::ImportCall);
        walk_js::walk_import_expression(self, it);
    }

    fn visit_ts_import_equals_declaration(&mut self, it: &TSImportEqualsDeclaration<'a>) {
        if let TSModuleReference::ExternalModuleReference(external) = &it.module_reference
            && it.import_kind.is_value()
        {
            let source = &external.expression;
            self.request(source.value.as_str(), source.span, Style::Require);
        }
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        let Some(reference) = it.reference_id.get() else { return };
        if GLOBAL_OBJECT_NAMES.contains(&it.name.as_str()) && self.is_undeclared(it) {
            self.interface.uses_global_object = true;
        }
        let is_write = self.scoping.get_reference(reference).is_write();
        if is_write && self.is_undeclared(it) {
            self.interface.assigned_globals.push(it.name.as_str());
            if !self.is_in_strict_code {
                self.interface.implicit_globals.push(it.name.as_str());
            }
        }
    }

    fn visit_this_expression(&mut self, _: &ThisExpression) {
        self.interface.uses_global_object |= self.is_this_global;
    }

    fn visit_string_literal(&mut self, it: &StringLiteral<'a>) {
        self.interface.names_callee |= it.value == "callee";
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        self.interface.names_callee |= it.property.name == "callee";
        if !self.is_in_strict_code && matches!(it.object, Expression::ThisExpression(_)) {
            self.sloppy_members.push(it.property.name.as_str());
        }
        self.visit_expression(&it.object);
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        if let AssignmentTarget::StaticMemberExpression(member) = &it.left
            && self.is_global_object(&member.object)
        {
            self.interface.assigned_globals.push(member.property.name.as_str());
        }
        walk_js::walk_assignment_expression(self, it);
    }

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        let is_strict = it.has_use_strict_directive();
        self.code(it.span, is_strict, |this| {
            this.with_own_this(|this| {
                this.in_function(|this| walk_js::walk_function(this, it, flags));
            });
        });
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        let is_strict = it.has_use_strict_directive();
        self.code(it.span, is_strict, |this| {
            this.in_function(|this| walk_js::walk_arrow_function_expression(this, it));
        });
    }

    fn visit_decorator(&mut self, it: &Decorator<'a>) {
        self.interface.first_decorator.get_or_insert(it.span);
        walk_js::walk_decorator(self, it);
    }

    fn visit_class_body(&mut self, it: &ClassBody<'a>) {
        self.with_own_this(|this| walk_js::walk_class_body(this, it));
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        self.code(it.span, true, |this| walk_js::walk_class(this, it));
    }
}

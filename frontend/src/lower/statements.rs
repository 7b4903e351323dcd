//! Statements and declarations, other than loops and `try`.

use morph_nir::BinaryOp;
use morph_ssa::ValueId;
use oxc_ast::ast::{
    Class, Declaration, ExportDefaultDeclarationKind, Expression, IfStatement, Statement,
    SwitchStatement, VariableDeclaration,
};
use oxc_span::{GetSpan, Span};

use super::Lowerer;
use super::conditions::{typeof_operand, typeof_test};
use super::control::{Control, Jump};
use super::frame::Completion;
use super::objects::Name;
use super::patterns::Pattern;
use crate::bindings::{BindingId, Kind};
use crate::diagnostic::Unsupported;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn block(&mut self, scope: Span, statements: &'a [Statement<'a>]) {
        self.enter_scope(scope);
        self.statements(scope, statements);
    }

    /// The statements of a scope that has been entered.
    pub(super) fn statements(&mut self, scope: Span, statements: &'a [Statement<'a>]) {
        self.statements_from(scope, statements, 0);
    }

    fn statements_from(&mut self, scope: Span, statements: &'a [Statement<'a>], first: usize) {
        for (index, statement) in statements.iter().enumerate().skip(first) {
            if let Statement::VariableDeclaration(variables) = statement
                && variables.kind.is_using()
            {
                return self.at(variables.span, |this| {
                    this.using(variables, &mut |this| {
                        this.hoist(scope, index + 1);
                        this.statements_from(scope, statements, index + 1);
                    });
                });
            }
            self.statement(statement);
            self.hoist(scope, index + 1);
        }
    }

    pub(super) fn statement(&mut self, statement: &'a Statement<'a>) {
        let mut labels = Vec::new();
        let mut statement = statement;
        while let Statement::LabeledStatement(labeled) = statement {
            labels.push(labeled.label.name.as_str());
            statement = &labeled.body;
        }
        self.at(statement.span(), |this| {
            if this.frame.result.is_some_and(|result| this.track_result(result, statement)) {
                return;
            }
            if statement.is_iteration_statement() {
                return this.iteration(statement, &labels);
            }
            if labels.is_empty() {
                return this.plain_statement(statement);
            }
            let block = this.new_block();
            let target = Control::Target { jump: Jump::Break, labels, needs_label: true, block };
            this.frame.controls.push(target);
            this.plain_statement(statement);
            this.frame.controls.pop();
            this.enter(block);
        });
    }

    fn plain_statement(&mut self, statement: &'a Statement<'a>) {
        if let Some(declaration) = statement.as_declaration() {
            return self.declaration(declaration);
        }
        match statement {
            Statement::ExpressionStatement(statement) => self.effect(&statement.expression),
            Statement::BlockStatement(block) => self.block(block.span, &block.body),
            Statement::IfStatement(statement) => self.if_statement(statement),
            Statement::SwitchStatement(statement) => self.switch_statement(statement),
            Statement::TryStatement(statement) => self.try_statement(statement),
            Statement::BreakStatement(it) => {
                self.jump_statement(Jump::Break, it.label.as_ref().map(|it| it.name.as_str()));
            }
            Statement::ContinueStatement(it) => {
                self.jump_statement(Jump::Continue, it.label.as_ref().map(|it| it.name.as_str()));
            }
            Statement::ReturnStatement(statement) => {
                let mut value = statement.argument.as_ref().map(|value| self.expression(value));
                value = value.map(|value| self.conform(value, self.frame.result_demand.clone()));
                value = value.or_else(|| self.missing_result());
                if let Completion::Generator { is_async: true } = self.frame.completion {
                    value = value.map(|value| self.await_value(value));
                }
                self.return_value(value);
            }
            Statement::ThrowStatement(statement) => {
                let error = self.expression(&statement.argument);
                self.throw(error);
            }
            Statement::ExportDeclaration(export) => match self.frame.exporting {
                Some(namespace) => self.namespace_export(namespace, &export.declaration),
                None => self.declaration(&export.declaration),
            },
            Statement::ExportDefaultDeclaration(export) => self.default_export(&export.declaration),
            Statement::TSExportAssignment(export) if !self.module.is_es_module() => {
                let value = self.expression(&export.expression);
                self.replace_exports(value);
            }
            Statement::TSExportAssignment(_) => {
                _ = self.unsupported(Unsupported::CommonJs, self.span)
            }
            Statement::WithStatement(statement) => self.with_statement(statement),
            Statement::ImportDeclaration(import) => self.check_import(import),
            // What is left runs no code: empty statements, `debugger` and lists of exports.
            _ => {}
        }
    }

    pub(super) fn declaration(&mut self, declaration: &'a Declaration<'a>) {
        match declaration {
            Declaration::VariableDeclaration(variables) => self.variables(variables),
            Declaration::ClassDeclaration(class) => self.class_declaration(class),
            Declaration::TSEnumDeclaration(enumeration) => self.enumeration(enumeration, None),
            Declaration::TSNamespaceDeclaration(namespace) => self.namespace(namespace, None),
            Declaration::TSImportEqualsDeclaration(import) => self.import_alias(import),
            // Functions are hoisted, and the rest are types.
            _ => {}
        }
    }

    fn class_declaration(&mut self, class: &'a Class<'a>) {
        if class.declare {
            return;
        }
        let name = Name::Known(self.key("default"));
        let value = self.class(class, name);
        self.initialize(class.id.as_ref().map_or(BindingId::DEFAULT_EXPORT, BindingId::of), value);
    }

    fn default_export(&mut self, export: &'a ExportDefaultDeclarationKind<'a>) {
        if let ExportDefaultDeclarationKind::ClassDeclaration(class) = export {
            self.class_declaration(class);
        } else if let Some(value) = export.as_expression() {
            let value = self.named_as(value, "default");
            self.initialize(BindingId::DEFAULT_EXPORT, value);
        }
    }

    pub(super) fn variables(&mut self, variables: &'a VariableDeclaration<'a>) {
        if variables.declare {
            return;
        }
        for declarator in &variables.declarations {
            let pattern = Pattern::Binding(&declarator.id);
            self.at(declarator.span, |this| match &declarator.init {
                Some(value) if this.destructure_literal(pattern, value) => {}
                Some(value) => this.initialize_pattern(pattern, value),
                None => {
                    let Some(name) = declarator.id.get_binding_identifier() else { return };
                    let binding = &this.module.bindings[BindingId::of(name)];
                    // A `var` that exists already keeps its value.
                    let exists = variables.kind.is_var() && binding.is_preallocated;
                    if binding.kind != Kind::Absent && !exists {
                        let value = this.unset(this.demand_of(BindingId::of(name)));
                        this.bind(name, value);
                    }
                }
            });
        }
    }

    fn if_statement(&mut self, statement: &'a IfStatement<'a>) {
        let (yes, no) = (self.new_block(), self.new_block());
        self.condition(&statement.test, yes, no);
        self.enter(yes);
        self.statement(&statement.consequent);
        let Some(alternate) = &statement.alternate else { return self.enter(no) };
        let after = self.new_block();
        self.jump(after);
        self.enter(no);
        self.statement(alternate);
        self.enter(after);
    }

    fn switch_statement(&mut self, statement: &'a SwitchStatement<'a>) {
        let mut tests = statement.cases.iter().filter_map(|case| case.test.as_ref());
        let typed = typeof_operand(&statement.discriminant)
            .filter(|_| tests.all(|test| typeof_test(test).is_some()));
        let subject = match typed {
            Some(operand) => self.probe(operand),
            None => self.expression(&statement.discriminant),
        };
        self.enter_scope(statement.span);
        let after = self.new_block();
        let mut fallback = after;
        let mut blocks = Vec::new();
        for case in &statement.cases {
            let block = *blocks.push_mut(self.new_block());
            match &case.test {
                Some(test) => {
                    let matches = self.case_test(subject, test, typed.is_some());
                    self.leave_if(matches, true, block);
                }
                None => fallback = block,
            }
        }
        self.jump(fallback);
        self.with_target(Jump::Break, &[], after, |this| {
            for (case, block) in statement.cases.iter().zip(blocks) {
                this.enter(block);
                case.consequent.iter().for_each(|statement| this.statement(statement));
            }
        });
        self.enter(after);
    }

    fn case_test(
        &mut self,
        subject: ValueId,
        test: &'a Expression<'a>,
        is_typeof: bool,
    ) -> ValueId {
        match if is_typeof { typeof_test(test) } else { self.nullish_test(test) } {
            Some(test) => self.test(test, subject),
            None => {
                let value = self.expression(test);
                self.binary(BinaryOp::StrictEqual, subject, value)
            }
        }
    }
}

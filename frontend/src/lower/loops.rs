//! The five kinds of loop.

use morph_nir::{Access, BinaryOp, Op, Test, UnaryOp};
use morph_ssa::{BlockId, ValueId};
use oxc_ast::ast::{
    Expression, ForInStatement, ForOfStatement, ForStatement, ForStatementInit, ForStatementLeft,
    Statement, VariableDeclaration,
};
use oxc_span::Span;

use super::Lowerer;
use super::control::Jump;
use super::patterns::Pattern;

/// Where `break` goes, and the labels that `continue` may name.
#[derive(Clone, Copy)]
struct Loop<'a, 'l> {
    exit: BlockId,
    labels: &'l [&'a str],
}

/// The `using` declaration in the head of a `for`, which outlasts the whole loop.
fn resources<'a>(statement: &'a ForStatement<'a>) -> Option<&'a VariableDeclaration<'a>> {
    match &statement.init {
        Some(ForStatementInit::VariableDeclaration(it)) if it.kind.is_using() => Some(it),
        _ => None,
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn iteration(&mut self, statement: &'a Statement<'a>, labels: &[&'a str]) {
        if let Statement::ForStatement(it) = statement
            && let Some(variables) = resources(it)
        {
            self.enter_scope(it.span);
            return self.using(variables, &mut |this| this.repetition(statement, labels));
        }
        self.repetition(statement, labels);
    }

    fn repetition(&mut self, statement: &'a Statement<'a>, labels: &[&'a str]) {
        let was_once = std::mem::replace(&mut self.frame.is_once, false);
        let current = Loop { exit: self.new_block(), labels };
        self.with_target(Jump::Break, labels, current.exit, |this| match statement {
            Statement::WhileStatement(it) => {
                let head = this.loop_head();
                this.loop_test(&it.test, current);
                this.loop_body(&it.body, current);
                this.jump(head);
            }
            Statement::DoWhileStatement(it) => {
                let head = this.loop_head();
                this.loop_body(&it.body, current);
                this.condition(&it.test, head, current.exit);
            }
            Statement::ForStatement(it) => this.for_loop(it, current),
            Statement::ForInStatement(it) => this.for_in(it, current),
            Statement::ForOfStatement(it) if it.r#await => this.for_await(it, current),
            Statement::ForOfStatement(it) => this.for_of(it, current),
            _ => {}
        });
        self.frame.is_once = was_once;
        self.enter(current.exit);
    }

    pub(super) fn loop_head(&mut self) -> BlockId {
        let head = self.new_block();
        self.enter(head);
        head
    }

    fn loop_test(&mut self, test: &'a Expression<'a>, current: Loop) {
        let body = self.new_block();
        self.condition(test, body, current.exit);
        self.enter(body);
    }

    fn loop_body(&mut self, body: &'a Statement<'a>, current: Loop<'a, '_>) {
        let next = self.new_block();
        self.with_target(Jump::Continue, current.labels, next, |this| this.statement(body));
        self.enter(next);
    }

    fn for_loop(&mut self, statement: &'a ForStatement<'a>, current: Loop<'a, '_>) {
        let has_begun = resources(statement).is_some();
        if !has_begun {
            self.enter_scope(statement.span);
        }
        match &statement.init {
            _ if has_begun => {}
            Some(ForStatementInit::VariableDeclaration(variables)) => self.variables(variables),
            Some(expression) => self.effect(expression.to_expression()),
            None => {}
        }
        self.renew_cells(statement.span);
        let head = self.loop_head();
        if let Some(test) = &statement.test {
            self.loop_test(test, current);
        }
        self.loop_body(&statement.body, current);
        self.renew_cells(statement.span);
        if let Some(update) = &statement.update {
            self.effect(update);
        }
        self.jump(head);
    }

    /// What is looped over, which sees the loop's own variables in their dead zone.
    fn subject(&mut self, scope: Span, subject: &'a Expression<'a>) -> ValueId {
        self.enter_scope(scope);
        self.expression(subject)
    }

    fn bind_each(&mut self, scope: Span, left: &'a ForStatementLeft<'a>, value: ValueId) {
        self.enter_scope(scope);
        let ForStatementLeft::VariableDeclaration(variables) = left else {
            return self.destructure(Pattern::Assignment(left.to_assignment_target()), value);
        };
        for declarator in &variables.declarations {
            self.destructure(Pattern::Binding(&declarator.id), value);
        }
    }

    /// Repeats `lower` with an index that counts from zero.
    fn counting(&mut self, lower: impl FnOnce(&mut Self, ValueId)) {
        let (counter, zero) = (self.frame.builder.variable(None), self.number(0));
        self.frame.builder.write(counter, zero);
        let head = self.loop_head();
        let index = self.frame.builder.read(counter);
        lower(self, index);
        let next = self.unary(UnaryOp::Increment, index);
        self.frame.builder.write(counter, next);
        self.jump(head);
    }

    fn for_in(&mut self, statement: &'a ForInStatement<'a>, current: Loop<'a, '_>) {
        let object = self.subject(statement.span, &statement.right);
        let keys = self.operation("enumerate_keys", &[object]);
        let count = self.get(keys, "length");
        self.counting(|this, index| {
            let is_left = this.binary(BinaryOp::Less, index, count);
            this.leave_if(is_left, false, current.exit);
            let key = this.emit(Op::Get(Access::InBounds), &[keys, index]);
            // A property that the loop has deleted is not visited.
            let skip = this.new_block();
            let is_object = this.test(Test::IsObject, object);
            this.when(is_object, true, |this| {
                let is_present = this.emit(Op::Has(Access::Ordinary), &[object, key]);
                this.leave_if(is_present, false, skip);
            });
            this.bind_each(statement.span, &statement.left, key);
            this.loop_body(&statement.body, current);
            this.enter(skip);
        });
    }

    fn visit_each(
        &mut self,
        statement: &'a ForOfStatement<'a>,
        value: ValueId,
        current: Loop<'a, '_>,
    ) {
        let visit = |this: &mut Self| {
            this.bind_each(statement.span, &statement.left, value);
            this.loop_body(&statement.body, current);
        };
        match &statement.left {
            ForStatementLeft::VariableDeclaration(it) if it.kind.is_using() => {
                self.with_resource(value, it.kind.is_await(), visit);
            }
            _ => visit(self),
        }
    }

    fn for_of(&mut self, statement: &'a ForOfStatement<'a>, current: Loop<'a, '_>) {
        let iterable = self.subject(statement.span, &statement.right);
        let source = self.operation("iterate_open", &[iterable]);
        self.counting(|this, index| {
            let is_left = this.operation("iterate_has", &[source, index]);
            this.leave_if(is_left, false, current.exit);
            let value = this.operation("iterate_value", &[source, index]);
            this.iterating(source, |this| this.visit_each(statement, value, current));
        });
    }

    fn for_await(&mut self, statement: &'a ForOfStatement<'a>, current: Loop<'a, '_>) {
        let iterable = self.subject(statement.span, &statement.right);
        let iterator = self.open_iterator(iterable, true);
        let head = self.loop_head();
        let step = self.step(iterator, iterator.next, &[]);
        let is_done = self.get(step, "done");
        self.leave_if(is_done, true, current.exit);
        let value = self.get(step, "value");
        let body = |this: &mut Self| this.visit_each(statement, value, current);
        self.with_clean_up(body, |this, leaving| this.close_iterator(iterator, leaving));
        self.jump(head);
    }
}

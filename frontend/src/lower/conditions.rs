//! Choices: conditions as control flow, and the values that meet where it joins.

use morph_nir::{BinaryOp, Constant, Op, Test, UnaryOp};
use morph_ssa::{BlockId, ValueId};
use oxc_ast::ast::{
    BinaryExpression, BinaryOperator, ChainElement, ChainExpression, ConditionalExpression,
    Expression, LogicalExpression, LogicalOperator, UnaryOperator,
};

use super::Lowerer;
use super::names::Place;
use crate::builder::Variable;

/// Where several paths meet, each with a value.
#[derive(Clone, Copy)]
pub struct Join {
    block: BlockId,
    result: Variable,
}

pub fn typeof_operand<'a>(expression: &'a Expression<'a>) -> Option<&'a Expression<'a>> {
    match expression.get_inner_expression() {
        Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::Typeof => {
            Some(&unary.argument)
        }
        _ => None,
    }
}

/// The test that compares the result of `typeof` with this literal.
pub fn typeof_test(expression: &Expression) -> Option<Test> {
    let Expression::StringLiteral(name) = expression.get_inner_expression() else { return None };
    Some(match name.value.as_str() {
        "undefined" => Test::IsUndefined,
        "boolean" => Test::IsBoolean,
        "number" => Test::IsNumber,
        "string" => Test::IsString,
        "symbol" => Test::IsSymbol,
        "bigint" => Test::IsBigInt,
        "function" => Test::IsFunction,
        "object" => Test::TypeOfObject,
        _ => return None,
    })
}

fn is_inequality(operator: BinaryOperator) -> bool {
    matches!(operator, BinaryOperator::Inequality | BinaryOperator::StrictInequality)
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn new_join(&mut self) -> Join {
        Join { block: self.new_block(), result: self.frame.builder.variable(None) }
    }

    pub(super) fn arrive(&mut self, join: Join, value: ValueId) {
        self.frame.builder.write(join.result, value);
        self.jump(join.block);
    }

    pub(super) fn joined(&mut self, join: Join) -> ValueId {
        self.enter(join.block);
        self.frame.builder.read(join.result)
    }

    /// Goes to `target` if the condition's truthiness is `truthy`, and otherwise carries on.
    pub(super) fn leave_if(&mut self, condition: ValueId, truthy: bool, target: BlockId) {
        let next = self.new_block();
        let (yes, no) = if truthy { (target, next) } else { (next, target) };
        self.branch(condition, yes, no);
        self.enter(next);
    }

    /// Runs `lower` only if the condition's truthiness is `truthy`.
    pub(super) fn when(&mut self, condition: ValueId, truthy: bool, lower: impl FnOnce(&mut Self)) {
        let after = self.new_block();
        self.leave_if(condition, !truthy, after);
        lower(self);
        self.enter(after);
    }

    /// Throws a `TypeError` unless the condition's truthiness is `truthy`.
    pub(super) fn require(&mut self, condition: ValueId, truthy: bool, message: &str) {
        let after = self.new_block();
        let was_cold = std::mem::replace(&mut self.frame.builder.cold, true);
        self.leave_if(condition, truthy, after);
        self.throw_type_error(message);
        self.frame.builder.cold = was_cold;
        self.enter(after);
    }

    pub(super) fn select(
        &mut self,
        condition: ValueId,
        yes: impl FnOnce(&mut Self) -> ValueId,
        no: impl FnOnce(&mut Self) -> ValueId,
    ) -> ValueId {
        let join = self.new_join();
        self.when(condition, true, |this| {
            let value = yes(this);
            this.arrive(join, value);
        });
        let value = no(self);
        self.arrive(join, value);
        self.joined(join)
    }

    pub(super) fn condition(&mut self, expression: &'a Expression<'a>, yes: BlockId, no: BlockId) {
        match expression.get_inner_expression() {
            Expression::BooleanLiteral(literal) => self.jump(if literal.value { yes } else { no }),
            Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::LogicalNot => {
                self.condition(&unary.argument, no, yes);
            }
            Expression::LogicalExpression(logical) => {
                let right = self.new_block();
                match logical.operator {
                    LogicalOperator::And => self.condition(&logical.left, right, no),
                    LogicalOperator::Or => self.condition(&logical.left, yes, right),
                    LogicalOperator::Coalesce => {
                        let left = self.unless_nullish(&logical.left, right);
                        self.branch(left, yes, no);
                    }
                }
                self.enter(right);
                self.condition(&logical.right, yes, no);
            }
            Expression::BinaryExpression(binary) if binary.operator.is_equality() => {
                let equal = self.at(binary.span, |this| this.equality(binary));
                let (yes, no) = if is_inequality(binary.operator) { (no, yes) } else { (yes, no) };
                self.branch(equal, yes, no);
            }
            Expression::ChainExpression(chain) => {
                let value = self.chain_or_leave(chain, no);
                self.branch(value, yes, no);
            }
            expression => {
                let value = self.tested(expression);
                self.branch(value, yes, no);
            }
        }
    }

    /// A value that decides a choice. A dependency that tests a member which Morph lacks can do without.
    fn tested(&mut self, expression: &'a Expression<'a>) -> ValueId {
        if self.module.origin.is_dependency() && self.is_missing_member(expression) {
            return self.probe(expression);
        }
        self.expression(expression)
    }

    /// The value of the expression, unless it is `null` or `undefined`: that goes to `absent`.
    fn unless_nullish(&mut self, expression: &'a Expression<'a>, absent: BlockId) -> ValueId {
        let value = match expression.get_inner_expression() {
            Expression::ChainExpression(chain) => self.chain_or_leave(chain, absent),
            expression => self.tested(expression),
        };
        let is_nullish = self.test(Test::IsNullish, value);
        self.leave_if(is_nullish, true, absent);
        value
    }

    pub(super) fn conditional(&mut self, choice: &'a ConditionalExpression<'a>) -> ValueId {
        let (yes, no, join) = (self.new_block(), self.new_block(), self.new_join());
        self.condition(&choice.test, yes, no);
        for (block, expression) in [(yes, &choice.consequent), (no, &choice.alternate)] {
            self.enter(block);
            let value = self.expression(expression);
            self.arrive(join, value);
        }
        self.joined(join)
    }

    pub(super) fn logical(&mut self, logical: &'a LogicalExpression<'a>) -> ValueId {
        let join = self.new_join();
        self.logical_operand(&logical.left, logical.operator, join);
        let right = self.expression(&logical.right);
        self.arrive(join, right);
        self.joined(join)
    }

    /// A run of one operator shares one join, so that each operand sees what all before it showed.
    fn logical_operand(
        &mut self,
        operand: &'a Expression<'a>,
        operator: LogicalOperator,
        join: Join,
    ) {
        match operand.get_inner_expression() {
            Expression::LogicalExpression(inner) if inner.operator == operator => {
                self.logical_operand(&inner.left, operator, join);
                self.logical_operand(&inner.right, operator, join);
            }
            operand if operator == LogicalOperator::Coalesce => {
                let absent = self.new_block();
                let value = self.unless_nullish(operand, absent);
                self.arrive(join, value);
                self.enter(absent);
            }
            operand => {
                let value = self.tested(operand);
                self.short_circuit(value, operator, join);
            }
        }
    }

    /// Leaves for `join` with the value if it decides the operator's result.
    pub(super) fn short_circuit(&mut self, value: ValueId, operator: LogicalOperator, join: Join) {
        let (condition, decides) = match operator {
            LogicalOperator::And => (value, false),
            LogicalOperator::Or => (value, true),
            LogicalOperator::Coalesce => (self.test(Test::IsNullish, value), false),
        };
        self.when(condition, decides, |this| this.arrive(join, value));
    }

    pub(super) fn comparison_for_equality(&mut self, binary: &'a BinaryExpression<'a>) -> ValueId {
        let equal = self.equality(binary);
        if is_inequality(binary.operator) { self.unary(UnaryOp::Not, equal) } else { equal }
    }

    /// Whether the operands are equal, even if the operator asks the opposite.
    fn equality(&mut self, binary: &'a BinaryExpression<'a>) -> ValueId {
        let is_strict = matches!(
            binary.operator,
            BinaryOperator::StrictEquality | BinaryOperator::StrictInequality
        );
        for (subject, other) in [(&binary.left, &binary.right), (&binary.right, &binary.left)] {
            if let (Some(operand), Some(test)) = (typeof_operand(subject), typeof_test(other)) {
                let value = self.probe(operand);
                return self.test(test, value);
            }
            if let Some(test) = self.nullish_test(other) {
                let value = self.expression(subject);
                return self.test(if is_strict { test } else { Test::IsNullish }, value);
            }
        }
        let (left, right) = (self.expression(&binary.left), self.expression(&binary.right));
        let op = if is_strict { BinaryOp::StrictEqual } else { BinaryOp::LooseEqual };
        self.emit(Op::Binary(op), &[left, right])
    }

    /// The test for this value, if it is plainly `null` or `undefined`.
    pub(super) fn nullish_test(&mut self, expression: &'a Expression<'a>) -> Option<Test> {
        match expression.get_inner_expression() {
            Expression::NullLiteral(_) => Some(Test::IsNull),
            Expression::Identifier(name) if name.name == "undefined" => {
                matches!(self.place(name), Place::Constant(Constant::Undefined))
                    .then_some(Test::IsUndefined)
            }
            expression => expression.is_void_0().then_some(Test::IsUndefined),
        }
    }

    /// Lowers the links of an optional chain, which go to `absent` where they find nothing.
    pub(super) fn in_chain<T>(&mut self, absent: BlockId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.chain_exit.replace(absent);
        let result = lower(self);
        self.frame.chain_exit = outer;
        result
    }

    /// The `?.` after `value`.
    pub(super) fn optional_link(&mut self, value: ValueId) {
        if let Some(absent) = self.frame.chain_exit {
            let is_nullish = self.test(Test::IsNullish, value);
            self.leave_if(is_nullish, true, absent);
        }
    }

    fn chain_or_leave(&mut self, chain: &'a ChainExpression<'a>, absent: BlockId) -> ValueId {
        self.in_chain(absent, |this| {
            this.at(chain.span, |this| match &chain.expression {
                ChainElement::CallExpression(call) => this.call_expression(call),
                ChainElement::TSNonNullExpression(asserted) => {
                    this.expression(&asserted.expression)
                }
                member => this.member(member.to_member_expression()),
            })
        })
    }

    /// The result of `lower`, or `fallback` if it leaves for the block that it is given.
    pub(super) fn or_constant(
        &mut self,
        fallback: Constant,
        lower: impl FnOnce(&mut Self, BlockId) -> ValueId,
    ) -> ValueId {
        let (absent, join) = (self.new_block(), self.new_join());
        let value = lower(self, absent);
        self.arrive(join, value);
        self.enter(absent);
        let value = self.constant(fallback);
        self.arrive(join, value);
        self.joined(join)
    }

    pub(super) fn chain(&mut self, chain: &'a ChainExpression<'a>) -> ValueId {
        self.or_constant(Constant::Undefined, |this, absent| this.chain_or_leave(chain, absent))
    }
}

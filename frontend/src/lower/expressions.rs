//! Expressions: the dispatch over all of them, operators, templates and array literals.

use morph_nir::{Access, BinaryOp, Constant, Global, Op, Test, UnaryOp};
use morph_ssa::ValueId;
use oxc_ast::ast::{
    ArrayExpression, ArrayExpressionElement, BinaryExpression, BinaryOperator, Expression,
    TemplateLiteral, UnaryExpression, UnaryOperator,
};
use oxc_span::GetSpan;

use super::Lowerer;
use super::deferred::Part;
use super::names::Place;
use super::objects::Name;
use crate::bindings::Role;
use crate::constants;
use crate::diagnostic::Unsupported;
use crate::function_syntax::FunctionSyntax;

/// An element of an array literal or of an argument list.
#[derive(Clone, Copy)]
pub enum Element<'a> {
    Value(&'a Expression<'a>),
    Spread(&'a Expression<'a>),
    Elision,
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn expression(&mut self, expression: &'a Expression<'a>) -> ValueId {
        self.at(expression.span(), |this| {
            match constants::literal(&mut this.program.keys, expression) {
                Some(constant) => this.constant(constant),
                None => this.computation(expression.get_inner_expression()),
            }
        })
    }

    /// An expression that gives its name to an anonymous function or class.
    pub(super) fn named(&mut self, expression: &'a Expression<'a>, name: Name) -> ValueId {
        if let Some(syntax) = FunctionSyntax::expression(expression) {
            let own = syntax.own_name.map(|own| Name::Known(self.key(&own.name)));
            return self.closure(syntax, own.unwrap_or(name));
        }
        match expression.get_inner_expression() {
            Expression::ClassExpression(class) => self.class(class, name),
            _ => self.expression(expression),
        }
    }

    pub(super) fn named_as(&mut self, expression: &'a Expression<'a>, name: &str) -> ValueId {
        if !expression.get_inner_expression().is_anonymous_function_definition() {
            return self.expression(expression);
        }
        let name = Name::Known(self.key(name));
        self.named(expression, name)
    }

    /// An expression whose value is not used.
    pub(super) fn effect(&mut self, expression: &'a Expression<'a>) {
        match expression.get_inner_expression() {
            Expression::SequenceExpression(sequence) => {
                sequence.expressions.iter().for_each(|part| self.effect(part));
            }
            Expression::AssignmentExpression(assignment)
                if self.parallel_assignment(assignment) => {}
            _ => _ = self.expression(expression),
        }
    }

    fn computation(&mut self, expression: &'a Expression<'a>) -> ValueId {
        if let Some(place) = self.static_place(expression) {
            return self.read_place(place);
        }
        if let Some(member) = expression.as_member_expression() {
            return self.member(member);
        }
        match expression {
            Expression::Identifier(name) => {
                let target = self.name_target(name);
                self.read_target(target)
            }
            Expression::BigIntLiteral(literal) => {
                let digits = self.string(&literal.value);
                self.operation("bigint_literal", &[digits])
            }
            Expression::RegExpLiteral(literal) => {
                let source = self.string(&literal.regex.pattern.text);
                let flags = self.string(&literal.regex.flags.to_string());
                self.operation("regexp_literal", &[source, flags])
            }
            Expression::TemplateLiteral(template) => self.template(template),
            Expression::TaggedTemplateExpression(tagged) => self.tagged_template(tagged),
            Expression::ThisExpression(this) => self.read_hidden(this.span, Role::This),
            Expression::NewTarget(target) => self.read_hidden(target.span, Role::NewTarget),
            Expression::ArrayExpression(array) => self.array_literal(array),
            Expression::ObjectExpression(object) => self.object_literal(object),
            Expression::FunctionExpression(_)
            | Expression::ArrowFunctionExpression(_)
            | Expression::ClassExpression(_) => {
                let name = Name::Known(self.key(""));
                self.named(expression, name)
            }
            Expression::UnaryExpression(unary) => self.unary_expression(unary),
            Expression::BinaryExpression(binary) => self.binary_expression(binary),
            Expression::LogicalExpression(logical) => self.logical(logical),
            Expression::ConditionalExpression(choice) => self.conditional(choice),
            Expression::ChainExpression(chain) => self.chain(chain),
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::UpdateExpression(update) => self.update(update),
            Expression::PrivateInExpression(test) => self.private_in(test),
            Expression::CallExpression(call) => self.call_expression(call),
            Expression::NewExpression(new) => self.new_expression(new),
            Expression::SequenceExpression(sequence) => match sequence.expressions.split_last() {
                Some((last, earlier)) => {
                    earlier.iter().for_each(|part| self.effect(part));
                    self.expression(last)
                }
                None => self.undefined(),
            },
            Expression::AwaitExpression(awaited) => {
                let value = self.expression(&awaited.argument);
                self.await_value(value)
            }
            Expression::YieldExpression(yielded) => self.yield_expression(yielded),
            Expression::ImportExpression(call) => self.import_call(call),
            Expression::ImportMeta(_) => self.part(&self.module.clone(), Part::Meta),
            Expression::JSXElement(_) | Expression::JSXFragment(_) => {
                self.unsupported(Unsupported::Jsx, self.span)
            }
            _ => self.unsupported(Unsupported::NonStandard, self.span),
        }
    }

    /// The operand of `typeof`, which may name what does not exist.
    pub(super) fn probe(&mut self, operand: &'a Expression<'a>) -> ValueId {
        match (self.static_place(operand), operand.get_inner_expression()) {
            (Some(place), _) => self.at(operand.span(), |this| this.probe_place(place)),
            (None, Expression::Identifier(name)) => {
                let base =
                    self.with_base(name.span, &name.name).unwrap_or_else(|| self.undefined());
                self.by_base(
                    base,
                    &name.name,
                    |this, _| this.get(base, &name.name),
                    |this| {
                        let place = this.place(name);
                        this.probe_place(place)
                    },
                )
            }
            (None, Expression::StaticMemberExpression(member)) if !member.object.is_super() => {
                let object = self.member_object(&member.object, member.optional);
                self.get(object, &member.property.name)
            }
            _ => self.expression(operand),
        }
    }

    fn probe_place(&mut self, place: Place<'a>) -> ValueId {
        match place {
            Place::Undeclared(name) if self.may_be_global(name) => {
                self.implicit_global("global_probe", name)
            }
            Place::Undeclared(_) | Place::Missing(_) => self.undefined(),
            Place::Shared(name) => self.peek_variable(name),
            place => self.read_place(place),
        }
    }

    fn unary_expression(&mut self, unary: &'a UnaryExpression<'a>) -> ValueId {
        let op = match unary.operator {
            UnaryOperator::Delete => return self.delete(&unary.argument),
            UnaryOperator::Void => {
                self.effect(&unary.argument);
                return self.undefined();
            }
            UnaryOperator::Typeof => {
                let operand = self.probe(&unary.argument);
                return self.unary(UnaryOp::TypeOf, operand);
            }
            UnaryOperator::UnaryNegation => UnaryOp::Negate,
            UnaryOperator::UnaryPlus => UnaryOp::ToNumber,
            UnaryOperator::LogicalNot => UnaryOp::Not,
            UnaryOperator::BitwiseNot => UnaryOp::BitNot,
        };
        let operand = self.expression(&unary.argument);
        if let Op::Constant(constant) = self.frame.builder.body[operand].inst
            && let Some(folded) = constants::unary(unary.operator, constant)
        {
            return self.constant(folded);
        }
        self.unary(op, operand)
    }

    fn binary_expression(&mut self, binary: &'a BinaryExpression<'a>) -> ValueId {
        if binary.operator.is_equality() {
            return self.comparison_for_equality(binary);
        }
        let (left, right) = (self.expression(&binary.left), self.expression(&binary.right));
        self.operator(binary.operator, left, right)
    }

    pub(super) fn operator(
        &mut self,
        operator: BinaryOperator,
        left: ValueId,
        right: ValueId,
    ) -> ValueId {
        let op = match operator {
            BinaryOperator::In => return self.emit(Op::Has(Access::Ordinary), &[right, left]),
            BinaryOperator::Inequality | BinaryOperator::StrictInequality => {
                let opposite =
                    operator.equality_inverse_operator().unwrap_or(BinaryOperator::Equality);
                let equal = self.operator(opposite, left, right);
                return self.unary(UnaryOp::Not, equal);
            }
            BinaryOperator::Equality => BinaryOp::LooseEqual,
            BinaryOperator::StrictEquality => BinaryOp::StrictEqual,
            BinaryOperator::LessThan => BinaryOp::Less,
            BinaryOperator::LessEqualThan => BinaryOp::LessOrEqual,
            BinaryOperator::GreaterThan => BinaryOp::Greater,
            BinaryOperator::GreaterEqualThan => BinaryOp::GreaterOrEqual,
            BinaryOperator::Addition => BinaryOp::Add,
            BinaryOperator::Subtraction => BinaryOp::Subtract,
            BinaryOperator::Multiplication => BinaryOp::Multiply,
            BinaryOperator::Division => BinaryOp::Divide,
            BinaryOperator::Remainder => BinaryOp::Remainder,
            BinaryOperator::Exponential => BinaryOp::Power,
            BinaryOperator::ShiftLeft => BinaryOp::ShiftLeft,
            BinaryOperator::ShiftRight => BinaryOp::ShiftRight,
            BinaryOperator::ShiftRightZeroFill => BinaryOp::ShiftRightUnsigned,
            BinaryOperator::BitwiseOR => BinaryOp::BitOr,
            BinaryOperator::BitwiseXOR => BinaryOp::BitXor,
            BinaryOperator::BitwiseAnd => BinaryOp::BitAnd,
            BinaryOperator::Instanceof => BinaryOp::InstanceOf,
        };
        self.binary(op, left, right)
    }

    fn template(&mut self, template: &'a TemplateLiteral<'a>) -> ValueId {
        let mut parts = Vec::new();
        for (index, text) in template.quasis.iter().enumerate() {
            if text.value.cooked.is_some_and(|cooked| !cooked.is_empty())
                && let Some(text) = constants::cooked(&mut self.program.keys, text)
            {
                parts.push(self.constant(Constant::Key(text)));
            }
            if let Some(expression) = template.expressions.get(index) {
                let value = self.expression(expression);
                parts.push(self.unary(UnaryOp::ToString, value));
            }
        }
        match parts[..] {
            [only] => only,
            _ => self.emit(Op::Concat, &parts),
        }
    }

    /// A tag's first argument, which is the same object each time that the template is evaluated.
    pub(super) fn template_object(&mut self, template: &'a TemplateLiteral<'a>) -> ValueId {
        let cache = Global { name: "template".to_owned(), initial: Some(Constant::Undefined) };
        let cache = self.program.globals.alloc(cache);
        let cached = self.emit(Op::LoadGlobal(cache), &[]);
        let is_first = self.test(Test::IsUndefined, cached);
        let create = |this: &mut Self| {
            let (mut cooked, mut raw) = (Vec::new(), Vec::new());
            for text in &template.quasis {
                let value = constants::cooked(&mut this.program.keys, text);
                cooked.push(this.constant(value.map_or(Constant::Undefined, Constant::Key)));
                raw.push(this.string(&text.value.raw));
            }
            let lists = [this.emit(Op::NewArray, &cooked), this.emit(Op::NewArray, &raw)];
            let object = this.operation("template_object", &lists);
            this.emit(Op::StoreGlobal(cache), &[object]);
            object
        };
        self.select(is_first, create, |_| cached)
    }

    fn array_literal(&mut self, array: &'a ArrayExpression<'a>) -> ValueId {
        self.array_of(array.elements.iter().map(|element| match element {
            ArrayExpressionElement::SpreadElement(spread) => Element::Spread(&spread.argument),
            ArrayExpressionElement::Elision(_) => Element::Elision,
            value => Element::Value(value.to_expression()),
        }))
    }

    pub(super) fn array_of(&mut self, elements: impl Iterator<Item = Element<'a>>) -> ValueId {
        let mut elements = elements.peekable();
        let mut leading = Vec::new();
        while let Some(element) = elements.next_if(|it| !matches!(it, Element::Spread(_))) {
            leading.push(self.element(element));
        }
        let array = self.emit(Op::NewArray, &leading);
        for element in elements {
            let value = self.element(element);
            match element {
                Element::Spread(_) => self.operation("iterate_spread", &[array, value]),
                _ => self.emit(Op::Append, &[array, value]),
            };
        }
        array
    }

    fn element(&mut self, element: Element<'a>) -> ValueId {
        match element {
            Element::Value(value) | Element::Spread(value) => self.expression(value),
            Element::Elision => self.constant(Constant::Hole),
        }
    }
}

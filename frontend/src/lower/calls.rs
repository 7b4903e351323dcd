//! Calls, `new` and tagged templates.

use morph_nir::{Constant, KeyId, Op};
use morph_ssa::ValueId;
use oxc_ast::ast::{
    Argument, CallExpression, ChainElement, Expression, MemberExpression, NewExpression,
    TaggedTemplateExpression,
};

use super::Lowerer;
use super::expressions::Element;
use super::names::Place;
use super::targets::Target;
use crate::diagnostic::Unsupported;

/// How many links of a callee an error message spells out.
const MAX_DESCRIBED: u32 = 8;
const UNNAMED: &str = "(intermediate value)";

/// A callee as Node's messages show it.
fn describe(callee: &Expression, depth: u32) -> String {
    let callee = callee.get_inner_expression();
    let Some(depth) = depth.checked_sub(1) else { return UNNAMED.to_owned() };
    if let Some(member) = callee.as_member_expression() {
        return describe_member(member, depth);
    }
    match callee {
        Expression::Identifier(identifier) => identifier.name.to_string(),
        Expression::ThisExpression(_) => "this".to_owned(),
        Expression::NumericLiteral(literal) => literal.value.to_string(),
        Expression::StringLiteral(literal) => format!("\"{}\"", literal.value),
        Expression::CallExpression(call) => format!("{}(...)", describe(&call.callee, depth)),
        _ => UNNAMED.to_owned(),
    }
}

fn describe_member(member: &MemberExpression, depth: u32) -> String {
    let object = describe(member.object(), depth);
    let dot = if member.optional() { "?." } else { "." };
    match member {
        MemberExpression::StaticMemberExpression(it) => {
            format!("{object}{dot}{}", it.property.name)
        }
        MemberExpression::PrivateFieldExpression(it) => format!("{object}{dot}#{}", it.field.name),
        MemberExpression::ComputedMemberExpression(it) => match &it.expression {
            Expression::StringLiteral(name) => format!("{object}{dot}{}", name.value),
            key if it.optional => format!("{object}?.[{}]", describe(key, depth)),
            key => format!("{object}[{}]", describe(key, depth)),
        },
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn callee_text(&mut self, callee: &Expression) -> KeyId {
        self.key(&describe(callee, MAX_DESCRIBED))
    }

    /// Adds the arguments to `operands`, and says whether they are spread: all in one array.
    pub(super) fn arguments(
        &mut self,
        list: &'a [Argument<'a>],
        operands: &mut Vec<ValueId>,
    ) -> bool {
        if !list.iter().any(Argument::is_spread) {
            operands.extend(list.iter().map(|argument| self.expression(argument.to_expression())));
            return false;
        }
        operands.push(self.array_of(list.iter().map(|argument| match argument {
            Argument::SpreadElement(spread) => Element::Spread(&spread.argument),
            value => Element::Value(value.to_expression()),
        })));
        true
    }

    /// The function and its `this`.
    pub(super) fn callee(&mut self, callee: &'a Expression<'a>) -> Vec<ValueId> {
        let inner = callee.get_inner_expression();
        if let Some(member) = inner.as_member_expression()
            && self.static_place(inner).is_none()
        {
            return self.method(member);
        }
        if let Expression::Identifier(name) = inner
            && self.is_in_with(name)
        {
            let target = self.name_target(name);
            return self.function_at(target);
        }
        if let Expression::ChainExpression(chain) = inner
            && !matches!(chain.expression, ChainElement::CallExpression(_))
            && let Some(member) = chain.expression.member_expression()
        {
            // `(a?.b)()` ends the chain at the parenthesis, and still calls with `a`.
            let this = self.frame.builder.variable(None);
            let undefined = self.undefined();
            self.frame.builder.write(this, undefined);
            let function = self.or_constant(Constant::Undefined, |lowerer, absent| {
                let found = lowerer.in_chain(absent, |lowerer| lowerer.method(member));
                lowerer.frame.builder.write(this, found[1]);
                found[0]
            });
            return vec![function, self.frame.builder.read(this)];
        }
        vec![self.expression(callee), self.undefined()]
    }

    fn method(&mut self, member: &'a MemberExpression<'a>) -> Vec<ValueId> {
        let target = self.member_target(member);
        self.function_at(target)
    }

    fn function_at(&mut self, target: Target<'a>) -> Vec<ValueId> {
        let function = self.read_target(target);
        vec![function, target.receiver().unwrap_or_else(|| self.undefined())]
    }

    pub(super) fn call_expression(&mut self, call: &'a CallExpression<'a>) -> ValueId {
        if call.callee.is_super() {
            return self.super_call(call);
        }
        if let Expression::Identifier(name) = call.callee.get_inner_expression() {
            if name.name == "eval" && !call.optional && !self.module.origin.is_dependency() {
                return self.unsupported(Unsupported::DirectEval, name.span);
            }
            let is_require = match self.module.bindings.reference(name) {
                Some(reference) => self.module.interface.requirers.contains(&reference.binding),
                None => name.name == "require" && !self.module.is_es_module(),
            };
            if is_require {
                return self.require_call(call);
            }
            match self.place(name) {
                Place::Intrinsic(name) => return self.intrinsic(name, &call.arguments),
                Place::Routine(name) => return self.routine(name, &call.arguments),
                _ => {}
            }
        }
        let mut operands = self.callee(&call.callee);
        if call.optional {
            self.optional_link(operands[0]);
        }
        let spread = self.arguments(&call.arguments, &mut operands);
        let callee_text = self.callee_text(&call.callee);
        self.emit(Op::Call { spread, callee_text }, &operands)
    }

    pub(super) fn new_expression(&mut self, new: &'a NewExpression<'a>) -> ValueId {
        let mut operands = vec![self.expression(&new.callee); 2];
        let spread = self.arguments(&new.arguments, &mut operands);
        let callee_text = self.callee_text(&new.callee);
        self.emit(Op::Construct { spread, callee_text }, &operands)
    }

    pub(super) fn tagged_template(&mut self, tagged: &'a TaggedTemplateExpression<'a>) -> ValueId {
        let mut operands = self.callee(&tagged.tag);
        operands.push(self.template_object(&tagged.quasi));
        operands.extend(tagged.quasi.expressions.iter().map(|part| self.expression(part)));
        let callee_text = self.callee_text(&tagged.tag);
        self.emit(Op::Call { spread: false, callee_text }, &operands)
    }
}

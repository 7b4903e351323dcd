//! What can be read, written or deleted: names and members. Also the operators that do so.

use morph_nir::{Access, Constant, KeyId, Op, Test, UnaryOp};
use morph_ssa::ValueId;
use oxc_ast::ast::{
    AssignmentExpression, BindingIdentifier, Expression, IdentifierReference, MemberExpression,
    PrivateIdentifier, PrivateInExpression, SimpleAssignmentTarget, UpdateExpression,
    UpdateOperator,
};
use oxc_span::GetSpan;

use super::Lowerer;
use super::names::Place;
use super::patterns::Pattern;
use crate::bindings::{BindingId, PrivateName, Role};
use crate::constants;
use crate::diagnostic::Unsupported;

/// A reference whose object and key have been evaluated.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Name(&'a IdentifierReference<'a>),
    /// A name inside `with`: a property of `base`, unless that is `undefined`.
    Scoped {
        base: ValueId,
        name: &'a IdentifierReference<'a>,
    },
    /// The same for a name that `var` declares there. It is only written.
    ScopedVar {
        base: ValueId,
        name: &'a BindingIdentifier<'a>,
    },
    Property {
        object: ValueId,
        key: ValueId,
    },
    Super {
        parent: ValueId,
        key: ValueId,
        this: ValueId,
    },
    /// A private method or accessor. A private field is a `Property`.
    Private {
        object: ValueId,
        private: PrivateName,
        name: &'a str,
    },
}

impl Target<'_> {
    /// The `this` of a call of the target's value.
    pub fn receiver(self) -> Option<ValueId> {
        match self {
            Self::Name(_) | Self::ScopedVar { .. } => None,
            Self::Scoped { base, .. } => Some(base),
            Self::Property { object, .. } | Self::Private { object, .. } => Some(object),
            Self::Super { this, .. } => Some(this),
        }
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn member_object(&mut self, object: &'a Expression<'a>, optional: bool) -> ValueId {
        let object = self.expression(object);
        if optional {
            self.optional_link(object);
        }
        object
    }

    pub(super) fn member_target(&mut self, member: &'a MemberExpression<'a>) -> Target<'a> {
        let super_span = member.object().is_super().then(|| member.object().span());
        let object = match super_span {
            Some(span) => self.read_hidden(span, Role::This),
            None => self.member_object(member.object(), member.optional()),
        };
        let key = match member {
            MemberExpression::StaticMemberExpression(member) => {
                self.refuse_if_missing(member);
                let key = self.key(&member.property.name);
                self.key_operand(key)
            }
            MemberExpression::ComputedMemberExpression(member) => {
                match self.known_key(&member.expression) {
                    Some(key) => self.key_operand(key),
                    None => self.expression(&member.expression),
                }
            }
            MemberExpression::PrivateFieldExpression(member) => {
                return self.private_target(object, &member.field);
            }
        };
        let Some(span) = super_span else { return Target::Property { object, key } };
        let home = self.read_hidden(span, Role::Home);
        Target::Super { parent: self.emit(Op::GetPrototype, &[home]), key, this: object }
    }

    fn private_target(&mut self, object: ValueId, name: &'a PrivateIdentifier<'a>) -> Target<'a> {
        let key = match self.module.bindings.private_name(name) {
            Some(private) if private.is_field() => self.key_operand(private.key),
            Some(private) => return Target::Private { object, private, name: name.name.as_str() },
            None => self.unsupported(Unsupported::NonStandard, name.span),
        };
        Target::Property { object, key }
    }

    pub(super) fn private_in(&mut self, test: &'a PrivateInExpression<'a>) -> ValueId {
        let object = self.expression(&test.right);
        let key = match self.module.bindings.private_name(&test.left) {
            Some(private) => self.key_operand(private.key),
            None => self.unsupported(Unsupported::NonStandard, test.left.span),
        };
        self.emit(Op::Has(Access::Ordinary), &[object, key])
    }

    pub(super) fn target(&mut self, target: &'a SimpleAssignmentTarget<'a>) -> Target<'a> {
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(name) = target {
            return self.name_target(name);
        }
        let asserted = target.get_expression().map(Expression::get_inner_expression);
        if let Some(Expression::Identifier(name)) = asserted {
            return self.name_target(name);
        }
        let member = asserted.and_then(Expression::as_member_expression);
        match member.or(target.as_member_expression()) {
            Some(member) => {
                let found = self.member_target(member);
                if let (Target::Property { key, .. }, Some(demand)) =
                    (found, self.demand_at(member.span()))
                {
                    self.frame.field_demands.insert(key, demand);
                }
                found
            }
            None => {
                let object = self.unsupported(Unsupported::NonStandard, target.span());
                Target::Property { object, key: object }
            }
        }
    }

    /// A target that is read and then written, whose key must be converted only once.
    fn modified_target(&mut self, target: &'a SimpleAssignmentTarget<'a>) -> Target<'a> {
        let mut target = self.target(target);
        if let Target::Property { object, key } | Target::Super { parent: object, key, .. } =
            &mut target
            && !matches!(
                self.frame.builder.body[*key].inst,
                Op::Constant(Constant::Key(_) | Constant::Number(_))
            )
        {
            let (object, is_converted) = (*object, self.test(Test::IsObject, *key));
            self.when(is_converted, true, |this| {
                let is_nullish = this.test(Test::IsNullish, object);
                this.require(is_nullish, false, "Cannot read properties of null or undefined");
            });
            *key = self.unary(UnaryOp::ToKey, *key);
        }
        target
    }

    pub(super) fn member(&mut self, member: &'a MemberExpression<'a>) -> ValueId {
        let target = self.member_target(member);
        self.read_target(target)
    }

    /// Reading the brand throws if the object lacks it.
    fn check_brand(&mut self, object: ValueId, private: PrivateName) {
        let brand = self.key_operand(private.key);
        self.emit(Op::Get(Access::Ordinary), &[object, brand]);
    }

    pub(super) fn read_target(&mut self, target: Target<'a>) -> ValueId {
        match target {
            Target::Name(name) => self.at(name.span, |this| {
                let place = this.place(name);
                this.read_place(place)
            }),
            Target::Scoped { base, name } => self.by_base(
                base,
                &name.name,
                |this, key| this.read_target(Target::Property { object: base, key }),
                |this| this.read_target(Target::Name(name)),
            ),
            Target::ScopedVar { name, .. } => self.read(BindingId::of(name)),
            Target::Property { object, key } => {
                self.emit(Op::Get(Access::Ordinary), &[object, key])
            }
            Target::Super { parent, key, this } => self.emit(Op::GetSuper, &[parent, key, this]),
            Target::Private { object, private, name } => {
                self.check_brand(object, private);
                match (private.method, private.getter) {
                    (Some(method), _) => self.read(method),
                    (_, Some(getter)) => {
                        let getter = self.read(getter);
                        self.call(name, getter, object, &[])
                    }
                    _ => self.throw_type_error(&format!("'#{name}' was defined without a getter")),
                }
            }
        }
    }

    fn is_prototype_key(&mut self, key: ValueId) -> bool {
        let wanted = Op::Constant(Constant::Key(self.key("__proto__")));
        !self.module.is_built_in() && self.frame.builder.body[key].inst == wanted
    }

    pub(super) fn write_target(&mut self, target: Target<'a>, value: ValueId) {
        match target {
            Target::Name(name) => self.at(name.span, |this| this.write_name(name, value)),
            Target::Scoped { base, name } => {
                self.write_scoped(base, &name.name, value, |this| this.write_name(name, value));
            }
            Target::ScopedVar { base, name } => {
                self.write_scoped(base, &name.name, value, |this| {
                    this.store(BindingId::of(name), value)
                });
            }
            Target::Property { object, key } if self.is_prototype_key(key) => {
                self.operation("assign_prototype", &[object, value]);
            }
            Target::Property { object, key } => {
                let value = self.conform(value, self.frame.field_demands.get(&key).cloned());
                self.change_property(object, key, |this| {
                    this.set(object, key, value);
                    this.boolean(true)
                });
            }
            Target::Super { parent, key, this } => {
                self.operation("set_super", &[parent, key, value, this]);
            }
            Target::Private { object, private, name } => {
                self.check_brand(object, private);
                match (private.setter, private.method) {
                    (Some(setter), _) => {
                        let setter = self.read(setter);
                        self.call(name, setter, object, &[value])
                    }
                    (_, Some(_)) => {
                        self.throw_type_error(&format!("Private method '#{name}' is not writable"))
                    }
                    _ => self.throw_type_error(&format!("'#{name}' was defined without a setter")),
                };
            }
        }
    }

    /// The value for a target, which names an anonymous function if the target is a name.
    fn assigned_value(&mut self, target: Target<'a>, value: &'a Expression<'a>) -> ValueId {
        match target {
            Target::Name(name) | Target::Scoped { name, .. } => self.named_as(value, &name.name),
            _ => self.expression(value),
        }
    }

    pub(super) fn assignment(&mut self, assignment: &'a AssignmentExpression<'a>) -> ValueId {
        let Some(left) = assignment.left.as_simple_assignment_target() else {
            let value = self.expression(&assignment.right);
            self.destructure(Pattern::Assignment(&assignment.left), value);
            return value;
        };
        if assignment.operator.is_assign() {
            let target = self.target(left);
            let value = self.assigned_value(target, &assignment.right);
            self.write_target(target, value);
            return value;
        }
        let target = self.modified_target(left);
        let old = self.read_target(target);
        if let Some(operator) = assignment.operator.to_logical_operator() {
            let join = self.new_join();
            self.short_circuit(old, operator, join);
            let value = self.assigned_value(target, &assignment.right);
            self.write_target(target, value);
            self.arrive(join, value);
            return self.joined(join);
        }
        let mut value = self.expression(&assignment.right);
        if let Some(operator) = assignment.operator.to_binary_operator() {
            value = self.operator(operator, old, value);
        }
        self.write_target(target, value);
        value
    }

    pub(super) fn update(&mut self, update: &'a UpdateExpression<'a>) -> ValueId {
        let target = self.modified_target(&update.argument);
        let old = self.read_target(target);
        let old = self.unary(UnaryOp::ToNumeric, old);
        let new = match update.operator {
            UpdateOperator::Increment => self.unary(UnaryOp::Increment, old),
            UpdateOperator::Decrement => self.unary(UnaryOp::Decrement, old),
        };
        self.write_target(target, new);
        if update.prefix { new } else { old }
    }

    pub(super) fn delete(&mut self, operand: &'a Expression<'a>) -> ValueId {
        let operand = operand.get_inner_expression();
        if let Expression::ChainExpression(chain) = operand
            && let Some(member) = chain.expression.member_expression()
        {
            return self.or_constant(Constant::Bool(true), |this, absent| {
                this.in_chain(absent, |this| this.delete_member(member))
            });
        }
        if let Some(member) = operand.as_member_expression() {
            return self.delete_member(member);
        }
        // Only sloppy code can write this.
        if let Expression::Identifier(name) = operand {
            return match self.with_base(name.span, &name.name) {
                Some(base) => self.by_base(
                    base,
                    &name.name,
                    |this, key| this.delete_property(base, key),
                    |this| this.delete_name(name),
                ),
                None => self.delete_name(name),
            };
        }
        self.effect(operand);
        self.boolean(true)
    }

    fn delete_property(&mut self, object: ValueId, key: ValueId) -> ValueId {
        self.change_property(object, key, |this| this.emit(Op::Delete, &[object, key]))
    }

    fn delete_name(&mut self, name: &'a IdentifierReference<'a>) -> ValueId {
        match self.place(name) {
            Place::Undeclared(_) | Place::Constant(Constant::Static(_)) => {
                let (object, key) = (self.global_object(), self.string(&name.name));
                self.delete_property(object, key)
            }
            _ => self.boolean(false),
        }
    }

    fn delete_member(&mut self, member: &'a MemberExpression<'a>) -> ValueId {
        match self.member_target(member) {
            Target::Property { object, key } => self.delete_property(object, key),
            _ => self.throw_error("throw_reference_error", "Unsupported reference to 'super'"),
        }
    }

    /// The key that an expression is known to give: a literal, or a package's constant.
    pub(super) fn known_key(&mut self, expression: &'a Expression<'a>) -> Option<KeyId> {
        let value = match (self.static_place(expression), expression.get_inner_expression()) {
            (Some(Place::Constant(constant)), _) => constant,
            (None, Expression::StaticMemberExpression(member)) => {
                let Place::Constant(owner) = self.static_place(&member.object)? else {
                    return None;
                };
                return self.evaluator().symbol_member(owner, &member.property.name);
            }
            _ => constants::literal(&mut self.program.keys, expression)?,
        };
        constants::to_key(&mut self.program.keys, value)
    }
}

//! Destructuring, in declarations and in assignments alike.

use morph_nir::{Access, Op, Test};
use morph_ssa::ValueId;
use oxc_ast::ast::{
    AssignmentExpression, AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty,
    BindingIdentifier, BindingPattern, Expression, IdentifierReference, PropertyKey,
};

use super::Lowerer;
use super::objects::Name;
use super::targets::Target;
use crate::bindings::{BindingId, Kind};

#[derive(Clone, Copy)]
pub enum Pattern<'a> {
    Binding(&'a BindingPattern<'a>),
    Assignment(&'a AssignmentTarget<'a>),
    /// The `name` of `({ name } = value)`.
    Shorthand(&'a IdentifierReference<'a>),
}

/// A part of a pattern, with its default.
#[derive(Clone, Copy)]
struct Part<'a> {
    pattern: Pattern<'a>,
    default: Option<&'a Expression<'a>>,
}

#[derive(Clone, Copy)]
enum PartKey<'a> {
    Written(&'a PropertyKey<'a>),
    Shorthand(&'a str),
}

enum Shape<'a> {
    Leaf,
    /// `None` is an elision.
    Array(Vec<Option<Part<'a>>>, Option<Pattern<'a>>),
    Object(Vec<(PartKey<'a>, Part<'a>)>, Option<Pattern<'a>>),
}

impl<'a> Part<'a> {
    fn of_binding(pattern: &'a BindingPattern<'a>) -> Self {
        match pattern {
            BindingPattern::AssignmentPattern(it) => {
                Self { pattern: Pattern::Binding(&it.left), default: Some(&it.right) }
            }
            _ => Self { pattern: Pattern::Binding(pattern), default: None },
        }
    }

    fn of_target(target: &'a AssignmentTargetMaybeDefault<'a>) -> Self {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                Self { pattern: Pattern::Assignment(&it.binding), default: Some(&it.init) }
            }
            _ => {
                Self { pattern: Pattern::Assignment(target.to_assignment_target()), default: None }
            }
        }
    }

    fn of_property(property: &'a AssignmentTargetProperty<'a>) -> (PartKey<'a>, Self) {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                let part =
                    Self { pattern: Pattern::Shorthand(&it.binding), default: it.init.as_ref() };
                (PartKey::Shorthand(it.binding.name.as_str()), part)
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                (PartKey::Written(&it.name), Self::of_target(&it.binding))
            }
        }
    }
}

impl<'a> Pattern<'a> {
    fn shape(self) -> Shape<'a> {
        match self {
            Self::Binding(BindingPattern::ArrayPattern(it)) => Shape::Array(
                it.elements.iter().map(|element| element.as_ref().map(Part::of_binding)).collect(),
                it.rest.as_ref().map(|rest| Self::Binding(&rest.argument)),
            ),
            Self::Binding(BindingPattern::ObjectPattern(it)) => {
                let parts = it.properties.iter();
                Shape::Object(
                    parts
                        .map(|it| (PartKey::Written(&it.key), Part::of_binding(&it.value)))
                        .collect(),
                    it.rest.as_ref().map(|rest| Self::Binding(&rest.argument)),
                )
            }
            Self::Assignment(AssignmentTarget::ArrayAssignmentTarget(it)) => Shape::Array(
                it.elements.iter().map(|element| element.as_ref().map(Part::of_target)).collect(),
                it.rest.as_ref().map(|rest| Self::Assignment(&rest.target)),
            ),
            Self::Assignment(AssignmentTarget::ObjectAssignmentTarget(it)) => Shape::Object(
                it.properties.iter().map(Part::of_property).collect(),
                it.rest.as_ref().map(|rest| Self::Assignment(&rest.target)),
            ),
            _ => Shape::Leaf,
        }
    }

    /// The name that an anonymous function takes from it.
    fn name(self) -> &'a str {
        match self {
            Self::Binding(BindingPattern::BindingIdentifier(it)) => it.name.as_str(),
            Self::Assignment(AssignmentTarget::AssignmentTargetIdentifier(it)) => it.name.as_str(),
            Self::Shorthand(it) => it.name.as_str(),
            _ => "",
        }
    }
}

impl<'a> Lowerer<'a, '_> {
    /// A pattern's initial or default value.
    pub(super) fn value_for(&mut self, pattern: Pattern<'a>, value: &'a Expression<'a>) -> ValueId {
        self.named_as(value, pattern.name())
    }

    pub(super) fn or_default(
        &mut self,
        value: ValueId,
        default: Option<&'a Expression<'a>>,
        pattern: Pattern<'a>,
    ) -> ValueId {
        let Some(default) = default else { return value };
        let is_undefined = self.test(Test::IsUndefined, value);
        self.select(is_undefined, |this| this.value_for(pattern, default), |_| value)
    }

    pub(super) fn destructure(&mut self, pattern: Pattern<'a>, value: ValueId) {
        let target = self.prepare(pattern);
        self.fill(pattern, target, value);
    }

    pub(super) fn initialize_pattern(&mut self, pattern: Pattern<'a>, value: &'a Expression<'a>) {
        let target = self.prepare(pattern);
        let value = self.value_for(pattern, value);
        self.fill(pattern, target, value);
    }

    /// An assignment's target is evaluated before the value for it is fetched.
    fn prepare(&mut self, pattern: Pattern<'a>) -> Option<Target<'a>> {
        match pattern {
            Pattern::Binding(BindingPattern::BindingIdentifier(name)) => {
                Some(Target::ScopedVar { base: self.with_base(name.span, &name.name)?, name })
            }
            Pattern::Binding(_) => None,
            Pattern::Assignment(target) => Some(self.target(target.as_simple_assignment_target()?)),
            Pattern::Shorthand(name) => Some(self.name_target(name)),
        }
    }

    fn fill(&mut self, pattern: Pattern<'a>, target: Option<Target<'a>>, value: ValueId) {
        if let Some(target) = target {
            return self.write_target(target, value);
        }
        match (pattern.shape(), pattern) {
            (Shape::Array(parts, rest), _) => self.array_pattern(&parts, rest, value),
            (Shape::Object(parts, rest), _) => self.object_pattern(&parts, rest, value),
            (_, Pattern::Binding(BindingPattern::BindingIdentifier(name))) => {
                self.declare(name, value)
            }
            (Shape::Leaf, _) => {}
        }
    }

    fn declare(&mut self, name: &BindingIdentifier, value: ValueId) {
        let binding = BindingId::of(name);
        let value = self.conform(value, self.demand_of(binding));
        self.bind(name, value);
    }

    pub(super) fn bind(&mut self, name: &BindingIdentifier, value: ValueId) {
        let binding = BindingId::of(name);
        match self.frame.exporting {
            Some(namespace) if self.module.bindings[binding].kind == Kind::Absent => {
                let key = self.string(&name.name);
                self.set(namespace, key, value);
            }
            _ => self.initialize(binding, value),
        }
    }

    fn array_pattern(
        &mut self,
        parts: &[Option<Part<'a>>],
        rest: Option<Pattern<'a>>,
        value: ValueId,
    ) {
        let source = self.operation("iterate_open", &[value]);
        for (index, part) in parts.iter().enumerate() {
            let target =
                part.and_then(|it| self.iterating(source, |this| this.prepare(it.pattern)));
            let index = self.number(index as u32);
            let is_present = self.operation("iterate_has", &[source, index]);
            let Some(part) = *part else { continue };
            let element = |this: &mut Self| this.operation("iterate_value", &[source, index]);
            let element = self.select(is_present, element, Self::undefined);
            self.iterating(source, |this| {
                let element = this.or_default(element, part.default, part.pattern);
                this.fill(part.pattern, target, element);
            });
        }
        if let Some(rest) = rest {
            let target = self.iterating(source, |this| this.prepare(rest));
            let index = self.number(parts.len() as u32);
            let elements = self.operation("iterate_rest", &[source, index]);
            self.fill(rest, target, elements);
        }
        self.operation("iterate_close", &[source]);
    }

    fn object_pattern(
        &mut self,
        parts: &[(PartKey<'a>, Part<'a>)],
        rest: Option<Pattern<'a>>,
        value: ValueId,
    ) {
        // Where a read comes first, it is what throws.
        let starts_with_read = parts.first().is_some_and(|(key, _)| match key {
            PartKey::Written(key) => key.is_identifier(),
            PartKey::Shorthand(_) => true,
        });
        if !starts_with_read {
            let is_nullish = self.test(Test::IsNullish, value);
            self.require(is_nullish, false, "Cannot destructure null or undefined");
        }
        let mut keys = Vec::new();
        for &(key, part) in parts {
            let name = match key {
                PartKey::Written(key) => self.property_name(key),
                PartKey::Shorthand(name) => Name::Known(self.key(name)),
            };
            let key = self.name_operand(name);
            keys.push(key);
            let target = self.prepare(part.pattern);
            let property = self.emit(Op::Get(Access::Ordinary), &[value, key]);
            let property = self.or_default(property, part.default, part.pattern);
            self.fill(part.pattern, target, property);
        }
        if let Some(rest) = rest {
            let target = self.prepare(rest);
            let excluded = self.emit(Op::NewArray, &keys);
            let others = self.operation("object_rest", &[value, excluded]);
            self.fill(rest, target, others);
        }
    }

    /// Lowers `[a, b] = [x, y]`, whose own value is unused, without the array. False if it is not one.
    pub(super) fn parallel_assignment(&mut self, assignment: &'a AssignmentExpression<'a>) -> bool {
        self.at(assignment.span, |this| {
            this.destructure_literal(Pattern::Assignment(&assignment.left), &assignment.right)
        })
    }

    /// Fills an array pattern straight from the elements of a literal, if the two match.
    pub(super) fn destructure_literal(
        &mut self,
        pattern: Pattern<'a>,
        value: &'a Expression<'a>,
    ) -> bool {
        let Expression::ArrayExpression(array) = value.get_inner_expression() else { return false };
        let Shape::Array(parts, None) = pattern.shape() else { return false };
        let elements: Option<Vec<_>> = array.elements.iter().map(|it| it.as_expression()).collect();
        let Some(elements) = elements.filter(|it| it.len() == parts.len()) else { return false };
        let values: Vec<_> = elements.into_iter().map(|element| self.expression(element)).collect();
        for (part, value) in parts.into_iter().zip(values) {
            let Some(part) = part else { continue };
            let target = self.prepare(part.pattern);
            let value = self.or_default(value, part.default, part.pattern);
            self.fill(part.pattern, target, value);
        }
        true
    }
}

//! Object literals, and the gathering of fields that lets one `NewObject` make most of an object.

use morph_abi::{Anchor, attribute};
use morph_nir::{Constant, Definition, Field, FieldKind, KeyId, NewObject, Op, Test, UnaryOp};
use morph_ssa::ValueId;
use oxc_ast::ast::{Expression, ObjectExpression, ObjectProperty, ObjectPropertyKind, PropertyKey};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::frame::Closure;
use crate::bindings::Role;
use crate::constants;
use crate::function_syntax::{FunctionKind, FunctionSyntax};
use crate::members::{definition_prefix, is_method, property_definition, sets_prototype};

/// A property's key, which may also name the function that is its value.
#[derive(Clone, Copy)]
pub enum Name {
    Known(KeyId),
    /// A primitive.
    Computed(ValueId),
}

/// An object that is made when the first property comes that cannot be one of its fields.
pub struct PendingObject {
    prototype: ValueId,
    pub closure: Option<Closure>,
    pub is_once: bool,
    /// Each field's value, or its getter and setter.
    fields: Vec<(Field, [Option<ValueId>; 2])>,
    positions: FxHashMap<KeyId, usize>,
    created: Option<ValueId>,
}

impl PendingObject {
    pub fn new(prototype: ValueId) -> Self {
        Self {
            prototype,
            closure: None,
            is_once: false,
            fields: Vec::new(),
            positions: FxHashMap::default(),
            created: None,
        }
    }

    /// Whether the key can still become a field. A class's `prototype` cannot be defined again.
    fn accepts(&self, key: KeyId) -> bool {
        let earlier = self.positions.get(&key).map(|&position| self.fields[position].0);
        self.created.is_none() && earlier.is_none_or(|field| field.attributes != 0)
    }

    /// A later property of the same name replaces the value, and keeps the position.
    pub fn add_field(&mut self, field: Field, values: [Option<ValueId>; 2]) {
        let Some(&position) = self.positions.get(&field.key) else {
            self.positions.insert(field.key, self.fields.len());
            return self.fields.push((field, values));
        };
        let (old, [getter, setter]) = self.fields[position];
        let completes_pair = old.kind == FieldKind::Accessor && field.kind == FieldKind::Accessor;
        let merged = [values[0].or(getter), values[1].or(setter)];
        self.fields[position] = (field, if completes_pair { merged } else { values });
    }
}

impl<'a> Lowerer<'a, '_> {
    /// Makes the object, unless that has happened.
    pub(super) fn create(&mut self, pending: &mut PendingObject) -> ValueId {
        if let Some(object) = pending.created {
            return object;
        }
        let captures = pending.closure.as_ref().map_or(&[][..], |closure| &closure.captures);
        let mut operands = [&[pending.prototype], captures].concat();
        for (field, values) in &pending.fields {
            for value in &values[..field.kind.operand_count()] {
                operands.push(value.unwrap_or_else(|| self.undefined()));
            }
        }
        let object = NewObject {
            function: pending.closure.as_ref().map(|closure| closure.function),
            captures: captures.len() as u32,
            scratch: pending.closure.as_ref().map_or(0, |closure| closure.scratch),
            fields: pending.fields.iter().map(|(field, _)| *field).collect(),
            once: pending.is_once,
        };
        *pending.created.insert(self.emit(Op::NewObject(Box::new(object)), &operands))
    }

    pub(super) fn add_property(
        &mut self,
        pending: &mut PendingObject,
        name: Name,
        definition: Definition,
        value: ValueId,
        attributes: u8,
    ) {
        let accessor = (FieldKind::Accessor, attributes & !attribute::WRITABLE);
        let ((kind, attributes), values) = match definition {
            Definition::Data => ((FieldKind::Data, attributes), [Some(value), None]),
            Definition::Getter => (accessor, [Some(value), None]),
            Definition::Setter => (accessor, [None, Some(value)]),
        };
        match name {
            Name::Known(key) if pending.accepts(key) && !self.program.keys[key].is_numeric() => {
                pending.add_field(Field { key, kind, attributes }, values);
            }
            _ => {
                let operands = [self.create(pending), self.name_operand(name), value];
                self.emit(Op::Define { definition, attributes }, &operands);
            }
        }
    }

    pub(super) fn define(&mut self, object: ValueId, name: Name, value: ValueId, attributes: u8) {
        let key = self.name_operand(name);
        self.emit(Op::Define { definition: Definition::Data, attributes }, &[object, key, value]);
    }

    /// `{ name: value, ... }`
    pub(super) fn record(&mut self, fields: &[(&str, ValueId)]) -> ValueId {
        let mut pending = PendingObject::new(self.anchor(Anchor::ObjectPrototype));
        for &(name, value) in fields {
            let name = Name::Known(self.key(name));
            self.add_property(&mut pending, name, Definition::Data, value, attribute::PLAIN);
        }
        self.create(&mut pending)
    }

    pub(super) fn name_operand(&mut self, name: Name) -> ValueId {
        match name {
            Name::Known(key) => self.key_operand(key),
            Name::Computed(value) => value,
        }
    }

    pub(super) fn known_name(&mut self, key: &'a PropertyKey<'a>) -> Option<KeyId> {
        if let PropertyKey::PrivateIdentifier(name) = key {
            return Some(self.module.bindings.private_name(name)?.key);
        }
        constants::property_key(&mut self.program.keys, key)
            .or_else(|| self.known_key(key.as_expression()?))
    }

    pub(super) fn property_name(&mut self, key: &'a PropertyKey<'a>) -> Name {
        if let Some(key) = self.known_name(key) {
            return Name::Known(key);
        }
        let value = match key.as_expression() {
            Some(expression) => self.expression(expression),
            None => self.undefined(),
        };
        Name::Computed(self.unary(UnaryOp::ToKey, value))
    }

    pub(super) fn object_literal(&mut self, literal: &'a ObjectExpression<'a>) -> ValueId {
        self.enter_scope(literal.span);
        let mut pending = PendingObject::new(self.anchor(Anchor::ObjectPrototype));
        for property in &literal.properties {
            match property {
                ObjectPropertyKind::SpreadProperty(spread) => {
                    let source = self.expression(&spread.argument);
                    let object = self.create(&mut pending);
                    self.emit(Op::CopyProperties, &[object, source]);
                }
                ObjectPropertyKind::ObjectProperty(property) if sets_prototype(property) => {
                    self.literal_prototype(&mut pending, &property.value);
                }
                ObjectPropertyKind::ObjectProperty(property) => {
                    self.literal_property(&mut pending, property);
                }
            }
        }
        let object = self.create(&mut pending);
        self.provide(literal.span, Role::Home, |_| object);
        object
    }

    fn literal_property(&mut self, pending: &mut PendingObject, property: &'a ObjectProperty<'a>) {
        let name = self.property_name(&property.key);
        let definition = property_definition(property);
        let value = match &property.value {
            Expression::FunctionExpression(method) if is_method(property) => {
                let syntax = FunctionSyntax::function(method, FunctionKind::Method);
                let syntax = FunctionSyntax { text: property.span, ..syntax };
                self.prefixed_closure(syntax, definition_prefix(definition), name)
            }
            value => self.named(value, name),
        };
        self.add_property(pending, name, definition, value, attribute::PLAIN);
    }

    /// `__proto__: value`, which is ignored unless the value is an object or `null`.
    fn literal_prototype(&mut self, pending: &mut PendingObject, value: &'a Expression<'a>) {
        let prototype = if value.get_inner_expression().is_null() {
            self.constant(Constant::Null)
        } else {
            let (value, join) = (self.expression(value), self.new_join());
            for test in [Test::IsObject, Test::IsNull] {
                let is_allowed = self.test(test, value);
                self.when(is_allowed, true, |this| this.arrive(join, value));
            }
            self.arrive(join, pending.prototype);
            self.joined(join)
        };
        match pending.created {
            Some(object) => _ = self.emit(Op::SetPrototype, &[object, prototype]),
            None => pending.prototype = prototype,
        }
    }
}

//! Finding an own property of any value, and reading it.

use morph_abi::{AccessorPair, Kind, attribute, shape_flag};

use super::dictionary::UNMADE;
use super::key::Key;
use super::place::{Place, SlotRef};
use super::shape::Shape;
use super::storage;
use crate::{
    Array, Owned, Result, Str, Thrown, Value, error, function, literal, string, typed_array,
};

#[derive(Clone, Copy)]
pub(crate) enum Location {
    /// With the place, if every object of the same header word has the property there.
    Slot(SlotRef, Place),
    Element(u32),
    ArrayLength,
    Constant(Value),
    CodeUnit(u16),
    UnmadePrototype,
}

#[derive(Clone, Copy)]
pub(crate) struct Own {
    pub location: Location,
    pub attributes: u8,
}

#[inline]
pub(crate) fn lookup(holder: Value, key: Key) -> Option<Own> {
    if !holder.is_object() {
        return string_property(holder.as_string()?, key);
    }
    let shape = Shape::of(holder);
    if shape.kind >= Kind::Array
        && let Some(own) = array_property(Array::of(holder), shape, key)
    {
        return Some(own);
    }
    if let Some(dictionary) = shape.dictionary(holder) {
        let entry = dictionary.find(key)?;
        let attributes = entry.attributes();
        if attributes & UNMADE != 0 {
            return Some(Own {
                location: Location::UnmadePrototype,
                attributes: attributes & !UNMADE,
            });
        }
        return Some(Own { location: Location::Slot(entry.slot(holder), Place::NONE), attributes });
    }
    match shape.find(key) {
        Some(field) => {
            let location = Location::Slot(field.place.locate(holder), field.place);
            Some(Own { location, attributes: field.attributes })
        }
        None if shape.kind == Kind::Function => function_property(shape, key),
        None => None,
    }
}

fn string_property(string: Str, key: Key) -> Option<Own> {
    if let Some(index) = key.as_index() {
        let unit = string.units().get(index as usize)?;
        return Some(Own { location: Location::CodeUnit(unit), attributes: attribute::ENUMERABLE });
    }
    let location = Location::Constant(Value::number(string.len() as f64));
    key.is("length").then_some(Own { location, attributes: 0 })
}

fn array_property(array: Array, shape: &Shape, key: Key) -> Option<Own> {
    if let Some(index) = key.as_index() {
        let attributes = shape.integrity.limit(attribute::PLAIN);
        return array
            .has_dense(index)
            .then_some(Own { location: Location::Element(index), attributes });
    }
    let attributes = if shape.is_length_fixed { 0 } else { attribute::WRITABLE };
    (shape.kind == Kind::Array && key.is("length"))
        .then_some(Own { location: Location::ArrayLength, attributes })
}

/// What a function has without a field for it.
pub(super) fn function_property(shape: &Shape, key: Key) -> Option<Own> {
    let (location, attributes) = if shape.flags & shape_flag::PROXY != 0 {
        return None;
    } else if key.is("length") {
        (Location::Constant(Value::number(shape.arity.into())), attribute::CONFIGURABLE)
    } else if key.is("name") {
        let name = if shape.name.is_string() { shape.name } else { literal!("") };
        (Location::Constant(name), attribute::CONFIGURABLE)
    } else if shape.flags & shape_flag::LAZY_PROTOTYPE != 0 && key.is("prototype") {
        (Location::UnmadePrototype, attribute::WRITABLE)
    } else {
        return None;
    };
    Some(Own { location, attributes: shape.integrity.limit(attributes) })
}

impl Own {
    #[inline]
    pub fn has(self, attribute: u8) -> bool {
        self.attributes & attribute != 0
    }

    /// What is stored, if reading it needs nothing to be made; else the hole.
    #[inline]
    pub fn peek(self, holder: Value) -> Value {
        match self.location {
            Location::Slot(slot, _) => slot.read(),
            Location::Element(index) => Array::of(holder).dense_element(index),
            Location::ArrayLength => Value::number(Array::of(holder).len().into()),
            Location::Constant(value) => value,
            Location::CodeUnit(_) | Location::UnmadePrototype => Value::HOLE,
        }
    }

    /// What is stored: for an accessor, its pair.
    #[inline]
    pub fn stored(self, holder: Value, key: Key) -> Result<Owned> {
        match (self.peek(holder), self.location) {
            (Value::HOLE, Location::CodeUnit(unit)) => Ok(string::from_unit(unit)),
            (Value::HOLE, Location::UnmadePrototype) => storage::make_prototype(holder),
            (Value::HOLE, Location::Element(index)) => {
                Ok(typed_array::decode(Array::of(holder), index))
            }
            (Value::HOLE, _) => Err(throw_unlinked(key)),
            (value, _) => Ok(value.owned()),
        }
    }

    /// The property's value, from its getter if it has one.
    #[inline]
    pub fn read(self, holder: Value, key: Key, receiver: Value) -> Result<Owned> {
        let stored = self.stored(holder, key)?;
        if self.has(attribute::ACCESSOR) { call_getter(stored, key, receiver) } else { Ok(stored) }
    }
}

/// The getter and the setter.
pub(crate) fn accessors(pair: Value) -> (Value, Value) {
    let pair = pair.cell::<AccessorPair>();
    (Value::from_bits(pair.getter), Value::from_bits(pair.setter))
}

/// Takes the pair, which the getter might otherwise free by redefining the property.
fn call_getter(pair: Owned, key: Key, receiver: Value) -> Result<Owned> {
    match accessors(*pair).0 {
        Value::UNDEFINED if key.is_private() => {
            Err(error::throw_type_error(&[&"'", &key.value, &"' was defined without a getter"]))
        }
        Value::UNDEFINED => Ok(Owned::UNDEFINED),
        Value::HOLE => Err(throw_unlinked(key)),
        getter => function::call(getter, receiver, &[]),
    }
}

#[cold]
pub(super) fn throw_unlinked(key: Key) -> Thrown {
    error::throw_type_error(&[
        &"The built-in '",
        &key.value,
        &"' was not linked, because the program never names it. Name it somewhere, as in `object.name`",
    ])
}

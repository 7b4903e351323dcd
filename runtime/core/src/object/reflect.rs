//! Listing and describing own properties, and limiting what may change.

use alloc::vec::Vec;

use morph_abi::{Kind, attribute};

use super::key::Key;
use super::lookup::{accessors, lookup};
use super::shape::{Change, Field, Integrity, Shape};
use super::storage;
use crate::{Array, Owned, Result, Value, error, literal, number, symbol};

pub enum Property {
    Data {
        value: Owned,
        attributes: u8,
    },
    /// Each is a function or `undefined`.
    Accessor {
        getter: Owned,
        setter: Owned,
        attributes: u8,
    },
}

/// An own property of any value. No getter runs.
pub fn own_property(value: Value, key: Value) -> Result<Option<Property>> {
    Key::with(key, |key| {
        let Some(own) = lookup(value, key) else { return Ok(None) };
        let (stored, attributes) = (own.stored(value, key)?, own.attributes);
        if !own.has(attribute::ACCESSOR) {
            return Ok(Some(Property::Data { value: stored, attributes }));
        }
        let (getter, setter) = accessors(*stored);
        Ok(Some(Property::Accessor {
            getter: getter.filled().owned(),
            setter: setter.filled().owned(),
            attributes,
        }))
    })
}

/// The attributes of an own property. The key is a string, a symbol or an array index.
pub fn own_attributes(value: Value, key: Value) -> Option<u8> {
    lookup(value, Key::of(key)?).map(|own| own.attributes)
}

/// All own properties of an ordinary object in order of creation, private names included, unless it
/// has a dictionary. They hold for as long as [`Value::word`] stays the same.
#[inline]
pub fn fields(value: Value) -> Option<&'static [Field]> {
    let shape = (value.kind()? == Kind::Object).then(|| Shape::of(value))?;
    shape.dictionary(value).is_none().then_some(&shape.fields)
}

/// Shows each public own key with its attributes, in the language's order; indices as numbers.
pub(super) fn visit_keys(value: Value, visitor: &mut dyn FnMut(Value, u8)) {
    if let Some(string) = value.as_string() {
        (0..string.len())
            .for_each(|index| visitor(Value::number(index as f64), attribute::ENUMERABLE));
        visitor(literal!("length"), 0);
    }
    if !value.is_object() {
        return;
    }
    let shape = Shape::of(value);
    if shape.kind >= Kind::Array {
        let array = Array::of(value);
        for index in (0..array.dense()).filter(|&index| array.has_dense(index)) {
            visitor(Value::number(index.into()), shape.integrity.limit(attribute::PLAIN));
        }
    }
    let mut dictionary = shape.dictionary(value);
    if let Some(dictionary) = &mut dictionary {
        for key in dictionary.indices().into_iter().map(Key::index) {
            visitor(key.value, dictionary.find(key).map_or(0, |entry| entry.attributes()));
        }
    }
    if shape.kind == Kind::Array {
        visitor(literal!("length"), if shape.is_length_fixed { 0 } else { attribute::WRITABLE });
    }
    if dictionary.is_none() {
        for key in storage::implicit_keys(shape) {
            visitor(key, own_attributes(value, key).unwrap_or_default());
        }
    }
    for kind in [Kind::String, Kind::Symbol] {
        let mut show = |key: Value, attributes| {
            if key.kind() == Some(kind) && !symbol::is_private(key) {
                visitor(key, attributes);
            }
        };
        match &mut dictionary {
            Some(dictionary) => {
                dictionary.entries().for_each(|entry| show(entry.key, entry.attributes()))
            }
            None => shape.fields.iter().for_each(|field| show(field.key, field.attributes)),
        }
    }
}

fn collect_keys(value: Value, is_wanted: fn(Value, u8) -> bool) -> Vec<Owned> {
    let mut keys = Vec::with_capacity(fields(value).map_or(0, <[Field]>::len));
    visit_keys(value, &mut |key, attributes| {
        if is_wanted(key, attributes) {
            keys.push(key.as_number().map_or_else(|| key.owned(), number::to_string));
        }
    });
    keys
}

/// `Reflect.ownKeys`, for any value: indices as strings, other strings, then symbols.
pub fn own_keys(value: Value) -> Vec<Owned> {
    collect_keys(value, |_, _| true)
}

/// `Object.keys`, for any value.
pub fn enumerable_keys(value: Value) -> Vec<Owned> {
    collect_keys(value, |key, attributes| {
        attributes & attribute::ENUMERABLE != 0 && !key.is_symbol()
    })
}

pub fn is_extensible(value: Value) -> bool {
    value.is_object() && Shape::of(value).integrity == Integrity::Extensible
}

/// `Object.isSealed` and `Object.isFrozen`.
pub fn has_integrity(value: Value, level: Integrity) -> bool {
    if !value.is_object() || Shape::of(value).integrity >= level {
        return true;
    }
    let mut holds = !is_extensible(value);
    if holds {
        visit_keys(value, &mut |_, attributes| holds &= level.limit(attributes) == attributes);
    }
    holds
}

/// `Object.preventExtensions`, `seal` and `freeze`. A primitive is left alone.
pub fn restrict(object: Value, level: Integrity) -> Result<()> {
    if !object.is_object() || Shape::of(object).integrity >= level {
        return Ok(());
    }
    if level >= Integrity::Sealed && object.is_typed_array() && Array::of(object).dense() != 0 {
        let verb = if level == Integrity::Frozen { "freeze" } else { "seal" };
        return Err(error::throw_type_error(&[
            &"Cannot ",
            &verb,
            &" array buffer views with elements",
        ]));
    }
    storage::check_changeable(object, literal!("[[Extensible]]"))?;
    let shape = Shape::of(object);
    if let Some(dictionary) = shape.dictionary(object) {
        for entry in dictionary.entries().filter(|entry| !symbol::is_private(entry.key)) {
            entry.set_attributes(level.limit(entry.attributes()));
        }
    }
    object.header().word = shape.changed(Change::Restrict(level)).word;
    Ok(())
}

//! What the inspector and JSON read of an object beyond the language's reflection.

use alloc::vec::Vec;

use super::reflect::visit_keys;
use super::shape::Shape;
use crate::{Value, symbol};

/// The own public keys that are no array indices, in the language's order, with their attributes.
/// They are valid until the object changes.
pub fn named_keys(value: Value) -> Vec<(Value, u8)> {
    let mut keys = Vec::new();
    visit_keys(value, &mut |key, attributes| {
        if !key.is_number() {
            keys.push((key, attributes));
        }
    });
    keys
}

/// What an object holds under a private name that is written like this, as in `#table`.
pub fn private_slot(object: Value, name: &str) -> Option<Value> {
    let is_wanted = |key| {
        symbol::is_private(key)
            && symbol::description(key).as_string().is_some_and(|text| text.is(name))
    };
    let shape = Shape::of(object);
    match shape.dictionary(object) {
        Some(dictionary) => dictionary
            .entries()
            .find(|entry| is_wanted(entry.key))
            .map(|entry| entry.slot(object).read()),
        None => {
            shape.fields.iter().find(|field| is_wanted(field.key)).map(|field| field.read(object))
        }
    }
}

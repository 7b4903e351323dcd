//! What `Object` and `Reflect` ask about properties.

use alloc::vec::Vec;

use morph_abi::attribute::{CONFIGURABLE, ENUMERABLE, WRITABLE};
use morph_core::object::{self, Descriptor, Integrity, Property};
use morph_core::{Array, Owned, Result, Value, array, convert, function, symbol};

// Beside the three attributes, the fields that a descriptor may have. See `object/properties.ts`.
const HAS_VALUE: u8 = 8;
const HAS_GETTER: u8 = 16;
const HAS_SETTER: u8 = 32;

fn integrity(level: i32) -> Integrity {
    match level {
        0 => Integrity::NonExtensible,
        1 => Integrity::Sealed,
        _ => Integrity::Frozen,
    }
}

fn own_symbols(value: Value) -> Vec<Owned> {
    if let Some(fields) = object::fields(value) {
        let keys = fields.iter().map(|field| field.key);
        let symbols = keys.filter(|&key| key.is_symbol() && !symbol::is_private(key));
        return symbols.map(Value::owned).collect();
    }
    let mut keys = object::own_keys(value);
    keys.retain(|key| key.is_symbol());
    keys
}

fn may_have_enumerable_keys(value: Value) -> bool {
    let fields = object::fields(value);
    fields.is_none_or(|fields| fields.iter().any(|field| field.attributes & ENUMERABLE != 0))
}

/// The value and its prototypes.
fn chain(value: Value) -> impl Iterator<Item = Value> {
    let parent =
        |&holder: &Value| Some(object::prototype_of(holder)).filter(|next| !next.is_null());
    core::iter::successors(Some(value), parent)
}

fn attributes_of(value: Value, key: Value) -> Result<Option<u8>> {
    let is_index = key.as_number().and_then(object::number_index).is_some();
    if is_index || key.is_string() || key.is_symbol() {
        return Ok(object::own_attributes(value, key));
    }
    Ok(object::own_attributes(value, *convert::to_string(key)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_own_keys(value: Value) -> Owned {
    array::from_values(object::enumerable_keys(value))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_own_names(value: Value) -> Owned {
    let mut keys = object::own_keys(value);
    keys.retain(|key| key.is_string());
    array::from_values(keys)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_enumerate_keys(value: Value) -> Owned {
    if value.is_nullish() {
        return array::create(0);
    }
    let mut keys = object::enumerable_keys(value);
    for (depth, holder) in chain(value).enumerate().skip(1) {
        if may_have_enumerable_keys(holder) {
            let is_visible = |key: &Owned| {
                let mut nearer = chain(value).take(depth);
                nearer.all(|nearer| object::own_attributes(nearer, key.value()).is_none())
            };
            keys.extend(object::enumerable_keys(holder).into_iter().filter(is_visible));
        }
    }
    array::from_values(keys)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_own_symbol_count(value: Value) -> i32 {
    own_symbols(value).len() as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_own_symbol_at(value: Value, index: i32) -> Owned {
    own_symbols(value).into_iter().nth(index as usize).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_property_attributes(value: Value, key: Value) -> i32 {
    // Converting a primitive that is no symbol cannot throw.
    attributes_of(value, key).unwrap_or_default().map_or(-1, i32::from)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_property_accessor(holder: Value, key: Value, is_setter: bool) -> Owned {
    match object::own_property(holder, key) {
        Ok(Some(Property::Accessor { setter, .. })) if is_setter => setter,
        Ok(Some(Property::Accessor { getter, .. })) => getter,
        _ => Owned::UNDEFINED,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_property_define(
    target: Value,
    key: Value,
    fields: i32,
    attributes: i32,
    value: Value,
    getter: Value,
    setter: Value,
) -> bool {
    let is_given = |field: u8| fields as u8 & field != 0;
    let flag = |attribute: u8| is_given(attribute).then_some(attributes as u8 & attribute != 0);
    let descriptor = Descriptor {
        value: is_given(HAS_VALUE).then_some(value),
        writable: flag(WRITABLE),
        getter: is_given(HAS_GETTER).then_some(getter),
        setter: is_given(HAS_SETTER).then_some(setter),
        enumerable: flag(ENUMERABLE),
        configurable: flag(CONFIGURABLE),
    };
    object::try_define_property(target, key, &descriptor).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_restrict(target: Value, level: i32) {
    object::restrict(target, integrity(level)).unwrap_or_default();
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_is_restricted(target: Value, level: i32) -> bool {
    object::has_integrity(target, integrity(level))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_is_constructor(value: Value) -> bool {
    function::is_constructor(value)
}

/// No program can reach the array, so it holds the arguments alive throughout.
#[unsafe(no_mangle)]
pub extern "C" fn morph_reflect_construct(callee: Value, new_target: Value, list: Value) -> Owned {
    let list = Array::of(list);
    let arguments: Vec<Value> = (0..list.dense()).map(|index| list.dense_element(index)).collect();
    function::construct(callee, new_target, &arguments).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_is_numeric_key(key: Value) -> bool {
    object::is_numeric_key(key)
}

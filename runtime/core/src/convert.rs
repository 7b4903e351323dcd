//! The language's conversions between types.

use morph_abi::Anchor;

use crate::error::throw_type_error;
use crate::{Owned, Result, Unpacked, Value, bigint, function, literal, number, program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

#[inline]
pub fn to_primitive(value: Value, hint: Hint) -> Result<Owned> {
    if value.is_object() { object_to_primitive(value, hint) } else { Ok(value.owned()) }
}

fn object_to_primitive(object: Value, hint: Hint) -> Result<Owned> {
    let hint = match hint {
        Hint::Default => literal!("default"),
        Hint::Number => literal!("number"),
        Hint::String => literal!("string"),
    };
    function::call(program::anchor(Anchor::ToPrimitive), Value::UNDEFINED, &[object, hint])
}

/// Converts an object as a property key, and leaves a primitive as it is.
#[inline]
pub fn to_key(value: Value) -> Result<Owned> {
    to_primitive(value, Hint::String)
}

#[inline]
pub fn truthy(value: Value) -> bool {
    match value.unpack() {
        Unpacked::Undefined | Unpacked::Null => false,
        Unpacked::Bool(truth) => truth,
        Unpacked::Number(number) => number.abs() > 0.0,
        Unpacked::String(string) => !string.is_empty(),
        Unpacked::BigInt => !bigint::is_zero(value),
        Unpacked::Symbol | Unpacked::Object => true,
    }
}

#[inline]
pub fn to_number(value: Value) -> Result<f64> {
    value.as_number().map_or_else(|| other_to_number(value), Ok)
}

fn other_to_number(value: Value) -> Result<f64> {
    match value.unpack() {
        Unpacked::Undefined => Ok(f64::NAN),
        Unpacked::Null => Ok(0.0),
        Unpacked::Bool(truth) => Ok(truth.into()),
        Unpacked::Number(number) => Ok(number),
        Unpacked::String(string) => Ok(number::parse(string.units())),
        Unpacked::Symbol => Err(throw_type_error(&[&"Cannot convert a Symbol value to a number"])),
        Unpacked::BigInt => Err(throw_type_error(&[&"Cannot convert a BigInt value to a number"])),
        Unpacked::Object => to_number(*object_to_primitive(value, Hint::Number)?),
    }
}

/// A number or a BigInt.
pub fn to_numeric(value: Value) -> Result<Owned> {
    let primitive = to_primitive(value, Hint::Number)?;
    if primitive.is_bigint() { Ok(primitive) } else { to_number(*primitive).map(Owned::number) }
}

pub fn to_string(value: Value) -> Result<Owned> {
    match value.unpack() {
        Unpacked::String(string) => Ok(string.owned()),
        Unpacked::Number(number) => Ok(number::to_string(number)),
        Unpacked::Undefined => Ok(literal!("undefined").owned()),
        Unpacked::Null => Ok(literal!("null").owned()),
        Unpacked::Bool(true) => Ok(literal!("true").owned()),
        Unpacked::Bool(false) => Ok(literal!("false").owned()),
        Unpacked::Symbol => Err(throw_type_error(&[&"Cannot convert a Symbol value to a string"])),
        Unpacked::BigInt => Ok(bigint::to_string(value)),
        Unpacked::Object => to_string(*object_to_primitive(value, Hint::String)?),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_to_key(value: Value) -> Owned {
    to_key(value).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_truthy(value: Value) -> bool {
    truthy(value)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_to_number(value: Value) -> f64 {
    to_number(value).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_to_numeric(value: Value) -> Owned {
    to_numeric(value).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_to_string(value: Value) -> Owned {
    to_string(value).unwrap_or_default()
}

//! Prototype chains.

use morph_abi::Anchor;

use super::place::SlotRef;
use super::proxy::{self, Operation};
use super::refusal::{Attempt, Failure, or_false, or_throw};
use super::shape::{Integrity, Shape};
use super::storage;
use crate::{Owned, Result, Unpacked, Value, literal, program};

/// An object or `null`. A primitive has its wrapper's prototype.
#[inline]
pub fn prototype_of(value: Value) -> Value {
    let prototype =
        if value.is_object() { stored_prototype(value) } else { primitive_prototype(value) };
    // An anchor that the program does not link, or has not initialised yet, is no object.
    if prototype.is_object() { prototype } else { Value::NULL }
}

#[inline]
pub(super) fn stored_prototype(object: Value) -> Value {
    let shape = Shape::of(object);
    if shape.prototype_offset != 0 {
        return *object.at(shape.prototype_offset);
    }
    shape.dictionary(object).map_or(shape.prototype, |dictionary| dictionary.prototype)
}

fn primitive_prototype(value: Value) -> Value {
    program::anchor(match value.unpack() {
        Unpacked::String(_) => Anchor::StringPrototype,
        Unpacked::Number(_) => Anchor::NumberPrototype,
        Unpacked::Bool(_) => Anchor::BooleanPrototype,
        Unpacked::Symbol => Anchor::SymbolPrototype,
        Unpacked::BigInt => Anchor::BigIntPrototype,
        Unpacked::Undefined | Unpacked::Null | Unpacked::Object => return Value::NULL,
    })
}

/// Whether `ancestor` is on the chain above the value.
#[inline]
pub fn inherits_from(value: Value, ancestor: Value) -> bool {
    let mut link = prototype_of(value);
    while !link.is_null() {
        if link == ancestor {
            return true;
        }
        link = prototype_of(link);
    }
    false
}

fn attempt_set_prototype(object: Value, prototype: Value) -> Attempt {
    if proxy::is_proxy(object) {
        return Ok(proxy::ask(Operation::SetPrototype, object, prototype).map(drop)?);
    }
    if prototype_of(object) == prototype {
        return Ok(());
    }
    let shape = Shape::of(object);
    if object == program::anchor(Anchor::ObjectPrototype) {
        return Err(Failure::ImmutablePrototype);
    }
    if shape.integrity != Integrity::Extensible {
        return Err(Failure::NotExtensible);
    }
    if prototype == object || inherits_from(prototype, object) {
        return Err(Failure::CyclicPrototype);
    }
    storage::check_changeable(object, literal!("__proto__"))?;
    // A shape for each prototype would keep them all alive.
    let dictionary = storage::dictionary(object)?;
    let slot = match shape.prototype_offset {
        0 => &raw mut dictionary.prototype,
        offset => object.at::<Value>(offset).as_ptr(),
    };
    SlotRef::dynamic(slot).write(prototype.owned());
    Ok(())
}

/// The prototype is an object or `null`.
pub fn set_prototype(object: Value, prototype: Value) -> Result<()> {
    or_throw(attempt_set_prototype(object, prototype), object, Value::UNDEFINED)
}

pub fn try_set_prototype(object: Value, prototype: Value) -> Result<bool> {
    or_false(attempt_set_prototype(object, prototype))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_get_prototype(value: Value) -> Owned {
    prototype_of(value).owned()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_set_prototype(object: Value, prototype: Value) {
    set_prototype(object, prototype).unwrap_or_default();
}
